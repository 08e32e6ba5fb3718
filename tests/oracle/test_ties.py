"""A tie in a sort leaves its own rows open, and excuses no others."""

import polars as pl
import pytest
from flows import code, formula, group_by, head, read_csv, record_id, sort, sql, unique, where, write_csv
from helpers import chain, save, source
from hypothesis import given, settings
from hypothesis import strategies as st

from parity.check.checker import Checker
from parity.check.status import Status
from parity.flow.case import Case, Edge, Node, Port
from parity.flow.loading import load_case
from parity.flow.setup import Setup
from parity.oracle.promise import Flow, Promise
from parity.oracle.steady import breach_of_steady
from parity.outcome import Request
from parity.sides import Side

# In descending order, d and e tie for the fifth place, and c and h for the last.
ROWS = {"k": list("abcdefghijkl"), "g": list("xy" * 6), "v": [5, 9, 1, 7, 7, 3, 12, 1, 8, 2, 11, 4], "n": range(12)}
SORT = sort("v", how="desc")
DROP = ("select", {"select_input": [{"old_name": "v", "keep": False}], "keep_missing": True})
ONLY = ("select", {"select_input": [{"old_name": "k"}], "keep_missing": False})
ONLY_K = {"enabled": True, "validation_mode_behavior": "select_only", "fields": [{"name": "k", "data_type": "String"}]}
RUNNING = {"column": "n", "function": "cum_sum", "new_column_name": "c"}
WINDOW = {"order_by": [{"column": "v", "how": "desc"}], "window_functions": [RUNNING]}
LIMITED = "input_df.group_by('k').agg(pl.col('v').max()).sort('v', descending=True).head(5).drop('v')"

# The steps of each flow, and what a script does with the sorted rows.
FLOWS = {
    "top rows without the key": ([SORT, DROP, head(3)], "drop('v').head(3)"),
    "top rows with another key": ([SORT, formula("v", "[v] * 0"), head(3)], "with_columns(pl.col('v') * 0).head(3)"),
    "a cut inside a tie": ([SORT, head(5), DROP], "head(5).drop('v')"),
    "a filter without the key": ([SORT, DROP, where("n", ">", "1")], "drop('v').filter(pl.col('n') > 1)"),
    "the first of a group": ([SORT, DROP, unique("g", keep="first")], "drop('v').unique('g', keep='first')"),
    "the first key": ([SORT, DROP, group_by("g", k="first")], "group_by('g').agg(pl.col('k').first())"),
    "a sort that drops its key": ([("sort", SORT[1] | {"output_field_config": ONLY_K})], "select('k')"),
    "a running total": ([("window_functions", {"window_input": WINDOW})], "with_columns(c=pl.col('n').cum_sum())"),
    "floats alone": ([SORT, formula("k", "[n] + 0.5"), ONLY, head(3)], "select(k=pl.col('n') + 0.5).head(3)"),
    "code below the sort": ([SORT, DROP, code("input_df.head(3)")], "drop('v').head(3)"),
    "code that drops the key": ([SORT, code("input_df.drop('v')")], "drop('v')"),
    "an order in SQL": (
        [sql("SELECT k FROM (SELECT k, MAX(v) AS m FROM input_1 GROUP BY k) AS t ORDER BY m DESC")],
        "select('k')",
    ),
    "a limit in code": ([code(LIMITED)], "head(5).select('k')"),
}
TIE_BREAKS = ("sort('v', 'k', descending=True)", "sort('v', 'k', descending=[True, False])")


def status_of(worker, folder, steps, calls, rows=ROWS):
    pl.DataFrame(rows).write_csv(folder / "in.csv")
    (folder / "mine.py").write_text(f"import polars as pl\npl.read_csv('in.csv').{calls}.write_csv('out.csv')\n")
    flow = save(chain(read_csv("in.csv"), *steps, write_csv(folder / "out.csv")), folder / "flow.yaml")
    case = load_case(flow, Setup(script=folder / "mine.py"))
    return Checker(worker).check(case, Request((Side.SCRIPT,))).status(Side.SCRIPT)


@pytest.mark.parametrize(("steps", "calls"), FLOWS.values(), ids=FLOWS)
def test_a_script_may_break_a_tie_either_way_and_may_not_turn_the_sort(worker, tmp_path, steps, calls):
    for tie_break in TIE_BREAKS:
        assert status_of(worker, tmp_path, steps, f"{tie_break}.{calls}") is not Status.FAILED
    assert status_of(worker, tmp_path, steps, f"sort('v').{calls}") is Status.FAILED


@pytest.mark.parametrize("values", [ROWS["v"], [1, 2, 3] * 4], ids=["few ties", "every row is tied"])
def test_rows_are_numbered_after_their_sort(worker, tmp_path, values):
    steps, rows = [SORT, record_id()], ROWS | {"v": values}
    for tie_break in TIE_BREAKS:
        assert status_of(worker, tmp_path, steps, f"{tie_break}.with_row_index('id', 1)", rows) is Status.PASSED
    assert status_of(worker, tmp_path, steps, f"with_row_index('id', 1).{TIE_BREAKS[0]}", rows) is Status.FAILED


def test_a_total_stays_below_the_groups(worker, tmp_path):
    total = Node(3, *code("input_df.select(g=pl.lit('all'), n=pl.col('n').sum())"), [Edge(Port(1))])
    both = Node(4, "union", {"union_input": {"mode": "relaxed"}}, [Edge(Port(2)), Edge(Port(3))])
    flow = Case([*chain(source(g=ROWS["g"], n=list(ROWS["n"])), group_by("g", n="sum")).nodes, total, both])

    def verdict(rows):
        (tmp_path / "mine.py").write_text(
            f"import polars as pl\ndef run_etl_pipeline():\n    return pl.DataFrame({rows}, ['g', 'n'], orient='row')"
        )
        case = load_case(save(flow, tmp_path / "flow.yaml"), Setup(script=tmp_path / "mine.py"))
        return worker.diagnose(case, Request((Side.SCRIPT,))).outcomes[Side.SCRIPT].verdict

    x, y, everything = ("x", 30), ("y", 36), ("all", 66)
    orders = ([x, y, everything], [y, x, everything], [everything, x, y])
    assert list(map(verdict, orders)) == ["match", "match", "mismatch"]


def test_a_rare_value_may_win_a_large_tie(worker, tmp_path):
    rows = {"k": ["b"] * 2_000 + ["a"] + ["b"] * 2_000, "v": [1] * 4_001}
    assert status_of(worker, tmp_path, [SORT, head(1)], "sort('v', 'k').head(1)", rows) is Status.PASSED


def test_a_file_that_is_the_engines_own_passes_though_a_tie_could_have_changed_it(worker, tmp_path):
    steps = [SORT, record_id(), where("id", "<", "4")]
    assert status_of(worker, tmp_path, steps, f"{TIE_BREAKS[0]}.with_row_index('id', 1).head(3)") is Status.PASSED


@pytest.mark.parametrize("above", [[], [unique("k", keep="first")]], ids=["ordered", "unordered"])
def test_a_random_sample_that_is_written_must_still_be_random(worker, tmp_path, above):
    steps = [*above, head(6, sample_method="random"), DROP]
    assert status_of(worker, tmp_path, steps, "sample(6).drop('v')") is Status.PASSED
    by_the_clock = "sample(6, seed=int(__import__('time').time())).drop('v')"
    assert status_of(worker, tmp_path, steps, by_the_clock) is Status.PASSED
    assert status_of(worker, tmp_path, steps, "head(6).drop('v')") is Status.FAILED


@settings(max_examples=10)
@given(st.lists(st.integers(0, 4), min_size=1, max_size=12), st.integers(1, 12), st.integers(0, 10**6))
def test_one_more_order_of_the_ties_breaks_nothing_that_is_steady(values, limit, seed):
    def result(seed):
        rows = pl.DataFrame({"v": values}).with_row_index("k").sample(fraction=1, shuffle=True, seed=seed)
        return rows.sort("v", maintain_order=True).head(limit).with_row_index("id").drop("v")

    results = list(map(result, range(200)))
    assert breach_of_steady(results, result(200 + seed), ["id", "k"], frozenset("k"), has_an_order=True) is None


def test_a_frame_without_columns_is_in_order_whatever_it_is_sorted_by():
    below_closed_gates = Flow(Port(1), Promise(total=False), pl.DataFrame)
    assert below_closed_gates.sorted_by(["a"]).total
