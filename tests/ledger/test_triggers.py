"""The ledger's trigger language, and the features that it is written in."""

import pytest
from flows import formula, where
from helpers import chain, source
from hypothesis import given
from hypothesis import strategies as st

from parity.ledger.features import Features, node_features
from parity.ledger.triggers import holds

words = st.sampled_from(["a", "a.b", "a+", "how=desc", "value~leading-zero", "fn:round.2=column", "inputs#2", "n>1"])
rows = st.lists(st.sets(words), min_size=1, max_size=3)
features = rows.map(lambda rows: Features(set().union(*rows), dict(enumerate(rows))))


@given(words, features)
def test_a_word_holds_if_the_case_has_it(word, found):
    assert holds([word], found) == (word in found.words) != holds([f"!{word}"], found)


@given(words, words, features)
def test_terms_are_joined_by_and_and_alternatives_by_or(a, b, found):
    assert holds([a, b], found) == ({a, b} <= found.words)
    assert holds([f"{a} | {b}"], found) == bool({a, b} & found.words)


@given(words, words, features)
def test_an_ampersand_asks_for_one_and_the_same_row(a, b, found):
    assert holds([f"{a} & {b}"], found) == any({a, b} <= row for row in found.items.values())
    assert holds([f"{a}&!{b}"], found) == any(a in row and b not in row for row in found.items.values())


@given(words, st.integers(1, 6), features)
def test_only_the_star_is_a_wildcard(word, length, found):
    assert holds([f"{word[:length]}*"], found) == any(other.startswith(word[:length]) for other in found.words)


def selecting(*rows):
    return "select", {"select_input": list(rows)}


def left_over(basic):
    return "filter", {"filter_input": {**basic[1]["filter_input"], "mode": "advanced", "advanced_filter": "[a] > 1"}}


@pytest.mark.parametrize(
    ("trigger", "matching", "other"),
    [
        (["value~leading-zero"], where("a", "equals", "007"), where("a", "equals", "7")),
        (["value~leading-zero"], where("a", "equals", "007"), left_over(where("a", "equals", "007"))),
        (["operator=greater_than"], where("a", ">", "1"), where("a", ">=", "1")),
        (["field:String", "field:null"], where("b", "equals", "1"), where("a", "equals", "1")),
        (["fn:length"], formula("x", "1 + length([b])"), formula("x", '"length([b])"')),
        (["literal~module"], formula("x", '"pl.x"'), formula("x", '"apl.x"')),
        (
            ["row:renamed & old_name:String"],
            selecting({"old_name": "a"}, {"old_name": "b", "new_name": "x"}),
            selecting({"old_name": "a", "new_name": "x"}, {"old_name": "b"}),
        ),
    ],
)
def test_a_trigger_tells_two_near_flows_apart(worker, trigger, matching, other):
    rows = source(a=[1, 7], b=["x", None])
    inputs = worker.peek(chain(rows))
    cases = (chain(rows, step) for step in (matching, other))
    assert [holds(trigger, node_features(case, case.nodes[-1], inputs)) for case in cases] == [True, False]
