"""The public strategies and `assert_parity`, used as in a user's own tests."""

import os
import subprocess
import sys
from collections import Counter

import pytest
from flows import counted_nulls, formula, own_project, pivot_entry, sort, sorted_rows
from helpers import chain, save, source
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st

from parity import ParityError, assert_parity
from parity.check.checker import Checker
from parity.errors import InputError
from parity.flow.case import Node
from parity.flow.loading import case_from_program
from parity.fuzz.plan import Plan
from parity.ledger.entries import Ledger
from parity.outcome import Request
from parity.sides import EXPORTERS, Side
from parity.strategies import cases, formulas, programs, tables
from parity.strategies.recipes import weights_for

FLOWFRAME_USER = """
import flowfile as ff
from parity import ParityError, assert_parity

base = ff.from_dict({"a": [2, 3, 1], "b": ["x", "y", "z"]})
filtered, ordered = base.filter(ff.col("a") > 1), base.sort("a")
for subject in (filtered, ordered, base.flow_graph):
    try:
        print("result:", set(assert_parity(subject).values()))
    except ParityError as error:
        print("result:", "row order only" in str(error))
"""


@settings(max_examples=25)
@given(st.data())
def test_generated_sorts_and_counts_agree(data):
    case = data.draw(cases(["sort", "record_count"], features=["nulls"]))
    assert {node.type for node in case.nodes} <= {"manual_input", "sort", "record_count"}
    assert assert_parity(case) == dict.fromkeys(EXPORTERS, "match")


@settings(max_examples=15)
@given(tables(["nulls"]))
def test_a_table_is_a_manual_input(table):
    assert set(assert_parity(chain(Node(1, "manual_input", {"raw_data_format": table}))).values()) == {"match"}


def prices(amounts):
    return {"columns": [{"name": "price", "data_type": "Int64"}], "data": [amounts]}


@settings(max_examples=15)
@given(st.data())
def test_a_users_own_strategy_gives_the_tables(data):
    own = st.lists(st.integers(1_000, 2_000), min_size=1, max_size=5).map(prices)
    case = data.draw(cases(["sort", "union"], features=[], tables=own))
    for node in case.nodes:
        if not node.inputs:
            table = node.settings["raw_data_format"]
            assert table == prices([amount for amount in table["data"][0] if 1_000 <= amount <= 2_000])


@settings(max_examples=25)
@given(formulas({"n": "Int64", "s": "String"}, "bool"))
def test_a_formula_has_the_type_that_was_asked_for(worker, text):
    profiles = worker.peek(chain(source(n=[1, 2], s=["a", "b"]), formula("x", text)))
    assume(profiles)
    assert profiles[0].columns[-1].dtype == "Boolean"


@settings(max_examples=10)
@given(st.data())
def test_a_program_comes_with_the_flow_that_it_builds(worker, data):
    case = data.draw(programs(features=[]))
    assume(case.nodes)
    assert case.program[0].startswith(("df1 = ff.from_dict(", "df1 = ff.FlowFrame("))
    assert case_from_program(case.program, worker.build(case.program)).nodes == case.nodes
    # Only the first statement is free of Flowfile's known bugs.
    first = case.program[:1]
    (built,) = worker.peek(case_from_program(first, worker.build(first)))
    on_polars = worker.peek_program(first, on_polars=True)
    assert (built.names, built.rows) == (on_polars.names, on_polars.rows)


def test_hypothesis_finds_and_reports_a_bug_in_a_users_test():
    @settings(max_examples=200, phases=[Phase.generate], report_multiple_bugs=False)
    @given(cases(["pivot"], features=["nulls"]))
    def users_test(case):
        assert_parity(case)

    with pytest.raises(ParityError, match=r"first at node \d+ \(pivot\)"):
        users_test()


def test_a_saved_flow_is_checked_on_the_chosen_exporters(tmp_path):
    path = save(counted_nulls(), tmp_path / "flow.yaml")
    assert assert_parity(path, ["flowframe"]) == {"flowframe": "match"}
    with pytest.raises(ParityError, match=r"polars +mismatch"):
        assert_parity(str(path))


def test_a_known_divergence_passes_only_if_allowed(tmp_path, monkeypatch):
    save(counted_nulls(), own_project(tmp_path, pivot_entry()) / "known/own-pivot.yaml")
    monkeypatch.chdir(tmp_path)
    assert assert_parity(counted_nulls(), allow_known=True)["polars"] == "mismatch"
    with pytest.raises(ParityError):
        assert_parity(counted_nulls())


def test_a_flow_that_fails_on_both_sides_does_not_pass():
    with pytest.raises(ParityError, match="nothing could be compared"):
        assert_parity(chain(source(a=[1]), sort("gone")))


def test_a_wrong_argument_names_the_right_ones():
    with pytest.raises(ValueError, match="polars, flowframe, project"):
        assert_parity(sorted_rows(), ["pandas"])
    with pytest.raises(TypeError, match="FlowGraph"):
        assert_parity({"nodes": []})
    with pytest.raises(InputError, match="unpivot"):
        cases(["melt"])
    with pytest.raises(ValueError, match="nulls"):
        tables(["nuls"])


@pytest.mark.slow
@pytest.mark.nightly
def test_a_flowframe_is_checked_up_to_its_node_and_a_graph_as_a_whole(edited, tmp_path):
    (tmp_path / "user.py").write_text(FLOWFRAME_USER)
    private = {name: value for name, value in os.environ.items() if not name.startswith(("FLOWFILE_", "XDG_"))}
    private |= {"HOME": str(tmp_path), "FLOWFILE_TELEMETRY": "0", "FLOWFILE_OFFLOAD_TO_WORKER": "0"}
    private["PARITY_FLOWFILE"] = str(edited)
    done = subprocess.run([sys.executable, "user.py"], cwd=tmp_path, env=private, capture_output=True, text=True)
    results = [line for line in done.stdout.splitlines() if line.startswith("result:")]
    assert results == ["result: {'match'}", "result: True", "result: True"], done.stderr


@pytest.mark.nightly
@pytest.mark.parametrize("first", [0, 1000], ids=["single nodes", "whole flows"])
def test_the_engine_agrees_with_itself(worker, first):
    plan, found = Plan(7, weights_for(worker.about), EXPORTERS, Ledger(), worker.about), Counter()
    for number in range(first, first + 100):
        case, _ = plan.draw(number, worker)
        if case.nodes:
            result = Checker(worker).diagnose(case, Request((Side.ENGINE,)))
            assert result.outcomes[Side.ENGINE].cause is None, number
            found.update([result.outcomes[Side.ENGINE].verdict, *["empty"] * result.empty])
    assert found["match"] >= 75
    assert found["empty"] <= 20
