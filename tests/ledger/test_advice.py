"""All that the bundled ledger tells a user to do is tried on its pinned flows, and each place to mend is looked up."""

from functools import cache

import pytest
from flows import counted_nulls
from ledgers import POLARS, entry, ledger_of, rule

from parity.check.checker import Checker
from parity.check.explaining import explain
from parity.findings.source_lines import definitions
from parity.ledger.classifying import known_causes
from parity.ledger.corpus_folders import bundled_corpus
from parity.ledger.deriving import derive
from parity.ledger.entries import Ledger
from parity.ledger.experiments import Experiments
from parity.ledger.mending import Mend, cure, mended
from parity.ledger.undo.context import Drop, Underived
from parity.outcome import Likeness, Request

LEDGER = Ledger.load([bundled_corpus()])
RULES = [(bug, found) for bug in LEDGER.entries if bug.affects(LEDGER.pinned_on) for found in bug.rules]
MAX_PINS = 3  # of one rule; one has fifty flows that all fail in their first line


def rules_with(field):
    chosen = [(bug, found) for bug, found in RULES if getattr(found, field)]
    return pytest.mark.parametrize("advised", [found for _, found in chosen], ids=[bug.id for bug, _ in chosen])


@pytest.fixture(scope="module")
def checker(worker):
    return Checker(worker, LEDGER.for_worker(worker))


@pytest.fixture(scope="module")
def causes_of(checker):
    """The known causes in a rule's pinned flows, as far as the rule explains them."""

    @cache
    def examined(flow, sides):
        return checker.check(LEDGER.load_flow(flow), Request(sides))

    def causes(wanted):
        pins = list(wanted.flows.items())[:MAX_PINS]
        explained = (found for flow, sides in pins for found in examined(flow, tuple(sides)).explained.values())
        return [known for found in explained for known in found if known.rule is wanted]

    return causes


def test_no_bundled_rule_excuses_without_an_experiment():
    rules = [(bug.id, found) for bug in LEDGER.entries for found in bug.rules]
    assert [name for name, found in rules if isinstance(found.undo, Drop | Underived)] == []


@pytest.mark.parametrize("name", ["header-below-blank-row", "repeated-header", "number-header"])
def test_one_excel_bug_does_not_excuse_another(worker, name):
    case = LEDGER.load_flow(f"known/excel-{name}.yaml")
    others = Ledger([bug for bug in LEDGER.for_worker(worker).entries if bug.id != f"excel-{name}"])
    assert Checker(worker, others).check(case, POLARS).known == {}


@pytest.mark.nightly
def test_each_place_to_mend_is_one_definition_in_flowfile(worker):
    for bug in LEDGER.entries:
        for side in bug.exporters:
            name, _, word = bug.source_for(side).partition(" ")
            found = definitions(worker, name)
            assert len(found) == 1, f"{bug.id} on {side}"
            assert word.strip("()") in "\n".join(found[0].lines), bug.id


@pytest.mark.slow
@rules_with("workaround")
def test_a_workaround_cures_the_export_and_keeps_the_engines_result(checker, causes_of, advised):
    causes = causes_of(advised)
    assert causes
    for known in causes:
        assert known.experiment.had_effect
    for known in {known.cause.case.fingerprint(): known for known in causes}.values():
        assert checker.experiments().keeps_result(known.experiment)


@pytest.mark.slow
@rules_with("in_script")
def test_a_change_to_the_script_gives_the_engines_result(checker, causes_of, advised):
    # Where the engine fails, there is no result for the script to give.
    causes = [
        k for k in causes_of(advised) if advised.script_changes(k.cause.side) and k.cause.verdict != "engine-error"
    ]
    assert causes
    experiments = checker.experiments(tuple(dict.fromkeys(known.cause.side for known in causes)))
    for known in causes:
        if not cure([known], experiments):  # a pin may show other known bugs too
            mends = [Mend("", one, known.node, known.cause.inputs) for one in advised.script_changes(known.cause.side)]
            outcome = experiments.diagnosis(mended(known.cause.case, mends), known.cause.side)
            others = known_causes(checker.worker, checker.ledger, left := outcome.find(known.cause, Likeness.PLACE))
            assert others, f"{left.side}: {left.message}"
            assert advised not in [other.rule for other in others], f"{left.side}: {left.message}"


@rules_with("in_script")
def test_a_change_to_the_script_is_not_fitted_to_the_columns_of_its_pins(advised):
    tables = [table for flow in advised.flows for table in LEDGER.load_flow(flow).tables()]
    quoted = [f"{quote}{column['name']}{quote}" for table in tables for column in table["columns"] for quote in "'\""]
    texts = [text for change in advised.in_script for pair in change.replace.items() for text in pair]
    assert [name for name in quoted if len(name) > 2 and any(name in text for text in texts)] == []


def test_no_advice_shows_a_regular_expression():
    assert [bug.id for bug in LEDGER.entries if "\\" in bug.workaround or "a certain text" in bug.workaround] == []


def test_an_edit_that_changes_the_result_is_no_workaround():
    assert LEDGER.entry("join-full-leaks-key").workaround.startswith("It occurs when its how is full")
    assert LEDGER.entry("join-full-leaks-key").workaround.endswith("No workaround is known.")
    assert LEDGER.entry("deprecated-outer-join").workaround == 'In the Polars script, write how="full".'


def printed(worker, case, *entries):
    ledger = ledger_of(*entries)
    checker = Checker(worker, ledger)
    return explain(case, checker.check(case, POLARS), checker)


def test_check_offers_no_workaround_that_changes_the_result_of_this_flow(worker):
    text = printed(worker, counted_nulls(), entry(rule(workaround="Fill the nulls.")))
    assert "to avoid it" not in text
    assert "its value_col holds a null; no workaround is known" in text


def test_check_offers_a_workaround_that_keeps_the_result(worker):
    text = printed(worker, LEDGER.load_flow("known/select-column-parameter.yaml"), *dumped("select-column-parameter"))
    assert "to avoid it, and keep the engine's result: node 2 has 'b' written out for '${p1}'" in text


def dumped(entry_id):
    return [LEDGER.entry(entry_id).model_dump(by_alias=True, exclude_defaults=True)]


def test_check_tells_the_user_of_an_intended_difference(worker):
    text = printed(worker, counted_nulls(), entry(intended="A null is a row too."))
    assert "known: own-pivot" in text
    assert "this is intended: A null is a row too." in text


def test_a_derived_rule_has_a_workaround_only_if_it_keeps_the_result(worker):
    def derived(case):
        return derive(Experiments(worker), worker.diagnose(case, POLARS).outcomes["polars"].cause)

    assert derived(counted_nulls()).workaround == ""
    assert derived(LEDGER.load_flow("known/select-column-parameter.yaml")).workaround.startswith("Write")


def test_what_a_mended_script_leaves_is_reported_on_the_flow_as_it_is(worker):
    half_mended = rule(undo={"edit": "export", "replace": {"'count'": "pl.element().count().cast(pl.Int8)"}})
    examination = Checker(worker, ledger_of(entry(half_mended))).check(counted_nulls(), POLARS)
    assert examination.known == {}
    assert examination.new["polars"].cause.case.export_changes == ()


def test_a_stored_rule_that_drops_the_node_still_holds(worker):
    dropping = entry(rule(undo={"edit": "drop"}))
    assert Checker(worker, ledger_of(dropping)).check(counted_nulls(), POLARS).known_id("polars") == "own-pivot"
