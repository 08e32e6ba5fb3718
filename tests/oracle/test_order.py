"""The model of order: what a flow promises must be compared, and nothing else."""

import pickle
from pathlib import Path

import pytest
from flows import code, formula, group_by, head, record_id, sort, unique, verdicts, where, write_csv
from helpers import chain, source

from parity.flow.case import Edge, Node, Port
from parity.outcome import Request
from parity.sides import Side

ROWS = {"k": ["b", "a", "c", "a", "d", "b"], "n": [4, 2, 6, 1, 3, 5], "x": [0.1, 1e8, 0.7, 0.2, 0.3, -1e8]}
GROUPED = group_by("k", n="sum")
RANDOM = {"sample_method": "random", "seed": None}
ORDER_BY = ("sql_query", {"sql_query_input": {"sql_code": "SELECT * FROM input_1 ORDER BY n"}})


def against(worker, steps, other_steps):
    """The outcome if another side gave what the engine gives for `other_steps`."""
    reference = worker.snapshot(chain(source(**ROWS), *other_steps))
    return worker.diagnose(chain(source(**ROWS), *steps), Request((Side.ENGINE,), reference=reference)).outcomes[
        Side.ENGINE
    ]


CAUGHT = {
    "reversed sort": ([sort("n")], [sort("n", how="desc")], "order"),
    "reversed sort with ties": ([sort("k")], [sort("k", how="Descending")], "order"),
    "second sort key": ([sort("k", "n")], [sort("k", "x", how="desc")], "order"),
    "sort after a group by": ([GROUPED, sort("k")], [GROUPED, sort("k", how="desc")], "order"),
    "sort above a filter": ([sort("n"), where("n", ">", "1")], [sort("x"), where("n", ">", "1")], "order"),
    "sort above a formula": ([sort("k"), formula("y", "1")], [sort("n"), formula("y", "1")], "order"),
    "order of the input": ([formula("n", "[n]")], [sort("n")], "order"),
    "sort in code": ([code("input_df.sort('n')")], [code("input_df.sort('x')")], "order"),
    "order by in SQL": ([ORDER_BY], [sort("x")], "order"),
    "top rows": ([GROUPED, sort("k"), head(2)], [GROUPED, sort("k", how="desc"), head(2)], "order"),
    "first of a group": ([group_by("k", n="first")], [group_by("k", n="last")], "values"),
    "kept duplicate": ([unique("k", keep="first")], [unique("k", keep="last")], "values"),
    "keys of keep any": ([unique("k")], [unique("n")], "rows"),
    "size of a random sample": ([head(2, **RANDOM)], [head(3, **RANDOM)], "rows"),
    "seed of a sample": ([head(3, **RANDOM | {"seed": 1})], [head(3, **RANDOM | {"seed": 2})], "values"),
    "sum of floats": ([group_by("k", x="sum")], [group_by("k", x="max")], "values"),
    "ids of unordered rows": ([GROUPED, record_id()], [GROUPED, formula("id", "1")], "types"),
    "column beside the clock": (
        [formula("t", "now()"), formula("y", "1")],
        [formula("t", "now()"), formula("y", "2")],
        "values",
    ),
}


@pytest.mark.parametrize(("steps", "wrong", "kind"), CAUGHT.values(), ids=CAUGHT)
def test_what_the_flow_defines_is_compared(worker, steps, wrong, kind):
    outcome = against(worker, steps, wrong)
    assert (outcome.verdict, outcome.cause.kind) == ("mismatch", kind)


CHANCE = {
    "group by": ([GROUPED], "match"),
    "unique rows": ([unique()], "match"),
    "sort with ties": ([GROUPED, formula("t", "1"), sort("t")], "match"),
    "sum of floats": ([formula("k", '"a"'), group_by("k", x="sum")], "match"),
    "count of a sample": ([head(2, **RANDOM), ("record_count", {})], "match"),
    "head of groups": ([GROUPED, head(2)], "undetermined"),
    "head inside a tie": ([sort("k"), head(1)], "undetermined"),
    "ids of groups": ([GROUPED, record_id()], "undetermined"),
    "keep any": ([unique("k")], "undetermined"),
    "first after unique": ([unique(), group_by("k", n="first")], "undetermined"),
    "filter on a loose column": ([unique("k"), where("n", ">", "4")], "undetermined"),
    "unseeded sample": ([head(3, **RANDOM)], "undetermined"),
    "seeded sample of groups": ([GROUPED, head(2, **RANDOM | {"seed": 1})], "undetermined"),
    "clock": ([formula("t", "now()")], "match"),
    "head of groups in code": ([code("input_df.group_by('k').agg(pl.len()).head(2)")], "undetermined"),
}


@pytest.mark.parametrize(("steps", "verdict"), CHANCE.values(), ids=CHANCE)
def test_what_is_left_to_chance_raises_no_alarm(worker, steps, verdict):
    assert {against(worker, steps, steps).verdict for _ in range(4)} == {verdict}
    assert all(verdict.agrees for verdict in verdicts(worker, chain(source(**ROWS), *steps)).values())


@pytest.mark.parametrize("name", ["group by", "sum of floats", "head inside a tie", "keep any", "first after unique"])
def test_the_other_legal_result_raises_no_alarm(worker, name):
    """Reversing the input forces the result that reruns may never happen to give."""
    steps, verdict = CHANCE[name]
    case, last = chain(source(**ROWS), *steps), Port(len(steps) + 1)
    reversed_case = chain(source(**{key: cells[::-1] for key, cells in ROWS.items()}), *steps)
    other = pickle.loads(worker.snapshot(case))
    other.values[last] = pickle.loads(worker.snapshot(reversed_case)).values[last]
    request = Request((Side.ENGINE,), reference=pickle.dumps(other))
    assert worker.diagnose(case, request).outcomes[Side.ENGINE].verdict == verdict


@pytest.mark.parametrize(("ours", "theirs", "verdict"), [(0.0, -0.0, "match"), ("0.0", "-0.0", "mismatch")])
def test_written_zeros_are_equal_only_as_numbers(worker, ours, theirs, verdict):
    one, other = (chain(source(x=[cell]), write_csv(Path("out/2/a.csv"))) for cell in (ours, theirs))
    assert (
        worker.diagnose(one, Request((Side.ENGINE,), reference=worker.snapshot(other))).outcomes[Side.ENGINE].verdict
        == verdict
    )


@pytest.mark.parametrize(("limit", "verdict"), [("0", "match"), ("3", "mismatch")])
def test_a_closed_final_gate_may_give_its_input_and_nothing_else(worker, limit, verdict):
    closed = ("gate", {"gate_input": {"condition_source": "formula", "formula": "[n] > 9"}})
    assert against(worker, [closed], [where("n", ">", limit)]).verdict == verdict


def test_a_reversed_export_is_labelled_as_row_order_on_every_exporter(edited_worker):
    outcomes = edited_worker.diagnose(chain(source(**ROWS), GROUPED, sort("n", "k"), formula("y", "1"))).outcomes
    assert [outcome.cause.signature for outcome in outcomes.values()] == ["sort/mismatch/order"] * 4


def test_every_final_node_is_compared(edited_worker):
    for wrong in (2, 3):
        case = chain(source(**ROWS), *(sort("n") if node == wrong else head(2) for node in (2, 3)))
        case.nodes[2].inputs = case.nodes[1].inputs
        assert edited_worker.diagnose(case).outcomes["polars"].cause.node == wrong


def test_rows_that_the_engine_lets_through_a_closed_gate_have_no_order(worker):
    closed = {"gate_input": {"parameter": "p", "operator": "equals", "value": "${p}x"}}
    gates = [("gate", closed), ("gate", {**closed, "else_output": True})]
    case = chain(source(k=list(range(30))), group_by("k"), *gates)
    case.settings["parameters"] = [{"name": "p", "type": "string", "default_value": "a"}]
    case.nodes.append(Node(5, "union", {"union_input": {"mode": "relaxed"}}, [Edge(Port(1)), Edge(Port(4, 1))]))
    for _ in range(3):
        assert worker.diagnose(case, Request((Side.ENGINE,))).outcomes[Side.ENGINE].verdict == "match"
