"""Chance excuses the place where it arises, and nothing else."""

import json
from pathlib import Path

import pytest
from flows import code, formula, group_by, head, sort, sql, unique, verdicts, where, write_csv
from helpers import ROOT, chain, copy_flowfile, source
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st
from planting import CHANCES, PLACES, PLANT, Planted, planted_flows

from parity.flow.case import Edge, Node, Port
from parity.flow.loading import load_case
from parity.outcome import Request
from parity.runner.client import Worker
from parity.runner.target import find_target
from parity.sides import Side

CASES = ROOT / "tests/cases"
POLARS = (Side.POLARS,)
ROWS = {"k": ["b", "a", "c", "a", "d", "b"], "n": [4, 2, 6, 1, 3, 5], "x": [0.1, 1e8, 0.7, 0.2, 0.3, -1e8]}
GROUPED = group_by("k", n="sum")


def flows_in(folder):
    return pytest.mark.parametrize("path", sorted((CASES / folder).glob("*.yaml")), ids=lambda path: path.stem)


def outcome_of(worker, case, side=Side.POLARS, **options):
    return worker.diagnose(case, Request((side,), **options)).outcomes[side]


@flows_in("must-diverge")
def test_a_wrong_result_does_not_pass_for_chance(worker, path):
    assert any(verdict.diverges for verdict in verdicts(worker, load_case(path)).values())


@flows_in("must-match")
def test_code_that_leaves_nothing_to_chance_matches(worker, path):
    assert set(verdicts(worker, load_case(path)).values()) == {"match"}


@flows_in("must-not-alarm")
def test_code_that_picks_from_unordered_rows_raises_no_alarm(worker, path):
    case = load_case(path)
    seen = {outcome_of(worker, case).verdict for _ in range(20)}
    # Now and then every run of the experiment, and both sides, happen to pick the same row. That is a match.
    assert seen - {"match"} == {"undetermined"}


def test_a_sort_that_polars_skips_for_the_code_below_it_promises_nothing(worker):
    ties = sql("SELECT l.k, r.n FROM input_1 l LEFT JOIN input_2 r ON l.k = r.x ORDER BY n DESC NULLS LAST")
    case = chain(source(k=[0.75, 1.75, 0.75]), sql("SELECT DISTINCT k FROM input_1 ORDER BY k DESC"), ties)
    case.nodes.insert(0, source(9, x=[2.5, 4.25, 4.25], n=[11, 12, 12]))
    case.nodes[-1].inputs.append(Edge(Port(9)))
    assert {outcome_of(worker, case).verdict for _ in range(20)} == {"match"}


@pytest.mark.parametrize(("nested", "verdict"), [(False, "match"), (True, "undetermined")])
def test_a_wide_json_file_is_read_in_an_order_that_differs_between_processes(worker, tmp_path, nested, verdict):
    row = {f"c{number}": number for number in range(40)}
    (tmp_path / "wide.ndjson").write_text(json.dumps({"all": row} if nested else row))
    file = {"path": str(tmp_path / "wide.ndjson"), "file_type": "ndjson", "table_settings": {"file_type": "ndjson"}}
    outcome = outcome_of(worker, chain(Node(1, "read", {"received_file": file})))
    assert (outcome.verdict, outcome.causes) == (verdict, [])


@pytest.fixture(scope="module")
def planting_worker(tmp_path_factory):
    with Worker(find_target(str(copy_flowfile(tmp_path_factory.mktemp("planting"), PLANT)))) as started:
        yield started


@pytest.mark.slow
@pytest.mark.parametrize(
    ("chance", "place"),
    [  # each kind of chance and each place is met at once, and every pair of them at night
        pytest.param(chance, place, marks=() if row % len(PLACES) == column else pytest.mark.nightly)
        for row, chance in enumerate(CHANCES)
        for column, place in enumerate(PLACES)
    ],
)
@settings(max_examples=2, phases=[Phase.generate])
@given(st.data())
def test_a_planted_value_is_reported_at_its_node(planting_worker, chance, place, data):
    planted = data.draw(planted_flows(chance, place, lossy=False))
    assume(planted.reaches_the_output(planting_worker))
    assert outcome_of(planting_worker, planted.sound).verdict.agrees
    outcome = outcome_of(planting_worker, planted.case)
    assert (outcome.verdict, outcome.cause.node) == ("mismatch", planted.node)


@pytest.mark.parametrize(
    ("steps", "node", "reason", "compared", "not_compared"),
    [
        ([formula("t", "random_int(0, 999)"), sort("n")], 2, "another result on each run", ["k", "n", "x"], ["t"]),
        ([GROUPED, head(2), sort("n")], 3, "so the choice of its rows was not compared", ["k", "n"], []),
        ([code("input_df.select('k', pl.col('n').shuffle())")], 2, "another result on each run", ["k"], ["n"]),
    ],
    ids=["random", "order", "code"],
)
def test_undetermined_says_where_why_and_what_was_compared(worker, steps, node, reason, compared, not_compared):
    outcome = outcome_of(worker, chain(source(**ROWS), *steps))
    (note,) = outcome.unchecked
    assert (outcome.verdict, outcome.compared, note.node) == ("undetermined", True, node)
    assert (note.compared, note.not_compared) == (compared, not_compared)
    assert reason in outcome.reason


def test_chance_that_only_a_closer_look_shows_hides_nothing_below_other_chance(planting_worker):
    ordered_groups = code("input_df.group_by('k', maintain_order=True).first()[:2]")
    case = chain(source(k=list("abca"), v=[1, 2, 3, 4]), unique(), ordered_groups, formula("y", "[v]"))
    for node in (3, 4):
        outcome = outcome_of(planting_worker, Planted(case, node).case)
        assert (outcome.verdict, outcome.cause.node) == ("mismatch", node)


def test_a_node_that_names_a_missing_column_may_stand_above_one_that_is_skipped(worker):
    case = chain(source(**ROWS), sort("missing"), code("input_df_1"))
    closed = {"gate_input": {"condition_source": "formula", "formula": "[n] < 0"}}
    case.nodes.insert(1, Node(4, "gate", closed, [Edge(Port(1))]))
    case.node(3).inputs.append(Edge(Port(4)))
    case.settings["execution_mode"] = "Development"
    assert not outcome_of(worker, case, Side.ENGINE).verdict.diverges


def test_a_flow_of_nothing_but_chance_is_not_checked(worker):
    kind, random = code("pl.LazyFrame({'a': range(50)}).select(pl.col('a').sample(3))")
    outcome = outcome_of(worker, chain(Node(1, kind, random)))
    assert (outcome.verdict, outcome.compared) == ("undetermined", False)


@pytest.mark.parametrize(
    "step",
    [
        code("input_df.sort('n').head(2)"),
        code("input_df.select(pl.col('n').sum(), sample=pl.col('k').max())"),
        code("output_df = input_df\nfor name in ['n', 'x']:\n    output_df = output_df.filter(pl.col(name) > 0)"),
        sql("select k, n, row_number() over (order by n) as place from input_1"),
        sql("select k, sum(x) as x from input_1 group by k having count(*) > 1"),
    ],
    ids=["top rows", "aggregates", "loop", "window", "float sum"],
)
def test_code_whose_result_is_the_same_for_every_order_matches(worker, step):
    assert outcome_of(worker, chain(source(**ROWS), unique(), step)).verdict == "match"


def test_a_difference_that_reaches_no_output_is_none(edited_worker):
    case = chain(source(**ROWS), sort("n"), group_by("k", n="sum"))  # the edited export reverses the sort
    assert outcome_of(edited_worker, case).verdict == "match"


def test_an_error_that_comes_and_goes_with_the_rows_is_excused(worker):
    rows = source(k=["1", "x"], n=[1, 2])
    case = chain(rows, GROUPED, code("output_df = input_df.head(1).collect().cast(int)"))
    assert {outcome_of(worker, case).verdict for _ in range(12)} <= {"undetermined", "both-error"}


@pytest.mark.parametrize("above", [[GROUPED], [GROUPED, head(2)], [formula("t", "random_int(0, 999)")], [unique("k")]])
def test_an_error_on_every_row_is_not_excused_by_chance_above_it(worker, above):
    outcome = outcome_of(worker, chain(source(**ROWS), *above, where("k", "equals", "1")))
    assert (outcome.verdict, outcome.cause.node) == ("code-error", len(above) + 2)


def test_chance_in_a_written_file_excuses_no_node_above_it(edited_worker, tmp_path):
    steps = [sort("n"), head(3), formula("t", "random_int(0, 999)"), code("input_df"), write_csv(tmp_path / "a.csv")]
    case = chain(source(**ROWS), *steps)
    case.nodes[-1].settings["output_settings"]["directory"] = "out/6"
    assert outcome_of(edited_worker, case).cause.node == 2


def test_a_gate_that_chance_closes_raises_no_alarm(worker):
    gate = ("gate", {"gate_input": {"condition_source": "formula", "formula": "[n] = 1"}})
    case = chain(source(k=["a", "b"], n=[1, 2]), GROUPED, head(1), gate, sort("n"))
    case.nodes.append(Node(6, *sort("k"), [Edge(Port(1))]))
    assert {outcome_of(worker, case).verdict for _ in range(8)} == {"undetermined"}


def test_a_float_sum_in_a_file_that_is_no_table_is_compared(worker):
    case = chain(source(**ROWS), group_by("k", x="sum"), write_csv(Path("out/3/a.csv"), "append"))
    case.files["out/3/a.csv"] = {"format": "text", "text": "one column\n"}
    outcome = outcome_of(worker, case, Side.ENGINE)
    assert (outcome.verdict, outcome.compared) == ("match", True)
