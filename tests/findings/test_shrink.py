"""The shrinker ends at the exact minimum, and `parity shrink` gives a repro that can be moved."""

import json
import re
import shutil

import pytest
from flows import counted_nulls, formula, group_by, head, pivot, read_csv, sort, verdicts, where
from helpers import chain, parity, save, source
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from parity.check.checker import Checker
from parity.findings.reducing import spans
from parity.findings.shrink import shrink
from parity.flow.case import Case
from parity.flow.loading import load_case
from parity.outcome import Request
from parity.sides import Side
from parity.strategies import cases

pytestmark = pytest.mark.slow

WIDE = {"id": [5, 3, 9, 1, 7, 2], "my name": ["it's", "b", None, "d", "é", "f"], "x": [0.5, 1.5, 2.0, 0.1, 9.0, 4.0]}


def shrunk(worker, case, side="polars"):
    checker = Checker(worker)
    failure = checker.check(case, Request((side,))).new[side]
    result = shrink(checker, failure)
    assert result.cause.signature == failure.cause.signature
    return result


@pytest.mark.parametrize(
    "steps",
    [
        [sort("id")],
        [where("id", ">", "1"), formula("y", "[id] * 2"), sort("x", "y", how="Descending"), head(5)],
        [group_by("my name", id="sum"), sort("id", how="desc")],
    ],
)
def test_every_reversed_sort_ends_in_the_same_repro(edited_worker, steps):
    case = shrunk(edited_worker, chain(source(**WIDE), *steps)).case
    assert [node.type for node in case.nodes] == ["manual_input", "sort"]
    ((table,), (key,)) = case.tables(), case.nodes[1].settings["sort_input"]
    assert table["columns"] == [{"name": key["column"], "data_type": "Int64"}]
    assert (len(key["column"]), key.get("how", "asc"), sorted(table["data"][0])) == (1, "asc", [1, 2])


@settings(max_examples=8)
@given(st.data())
@pytest.mark.nightly
def test_a_generated_failure_shrinks_to_two_nodes_and_two_rows(edited_worker, data):
    case = data.draw(cases(["sort", "union"], ["nulls", "descriptions", "groups", "shuffled-ids"]))
    cause = edited_worker.diagnose(case, Request(("polars",))).outcomes["polars"].cause
    assume(cause and cause.signature == "sort/mismatch/order")
    small = shrunk(edited_worker, case).case
    assert ([node.id for node in small.nodes], small.groups) == ([1, 2], [])
    assert [[len(cells) for cells in table["data"]] for table in small.tables()] == [[2]]


def test_the_rows_and_the_setting_that_matter_stay(worker):
    result = shrunk(worker, counted_nulls(sort("k")))
    assert [table["data"] for table in result.case.tables()] == [[[1], [None]]]
    assert result.case.nodes[1].settings["pivot_input"]["aggregations"] == ["count"]
    assert "aggregations" in result.nearest[0].setting
    assert verdicts(worker, result.nearest[0].case)["polars"] == "match"


def test_a_formula_loses_all_but_the_part_at_fault(worker):
    text = 'if [id] > 2 then trim(replace(lowercase([my name]), "b", "www.pl.com")) else "b" endif'
    case = shrunk(worker, chain(source(**WIDE), formula("y", text)), "flowframe").case
    assert re.fullmatch(r'replace\(\[\w\], "\w", "[^"]*pl\.[^"]*"\)', case.nodes[1].settings["function"]["function"])


def test_a_bug_that_needs_two_nodes_keeps_both(worker):
    rows = source(a=[1, 2], b=["x", "y"], c=[1, 2])
    rows.settings["raw_data_format"]["data"][1] = [None, None]
    cleansing = (
        "data_cleansing",
        {"cleansing_input": {"remove_null_columns": True, "replace_nulls_with_blank": False}},
    )
    select = ("select", {"select_input": [{"old_name": "a", "new_name": "z"}], "keep_missing": True})
    case = shrunk(worker, chain(rows, head(9), cleansing, select, head(9))).case
    assert [node.type for node in case.nodes] == ["manual_input", "data_cleansing", "select"]


def test_a_program_shrinks_as_a_program(edited_worker):
    program = [
        "df1 = ff.from_dict({'a': [1, 2, 3, 4], 'b': ['w', 'x', 'y', 'z']})",
        "df2 = df1.filter(ff.col('a') > 0)",
        "df3 = df2.head(1)",
        "df4 = df3.select('a')",
    ]
    first, last = shrunk(edited_worker, Case([], program=program), Side.API).program
    assert (first.count(":"), first.count(","), last) == (1, 1, "df3 = df1.head(1)")


@given(st.integers(0, 70))
def test_spans_reach_each_single_item_and_never_all(length):
    cuts = [range(length)[span] for span in spans(length)]
    assert {cut[0] for cut in cuts if len(cut) == 1} == set(range(length if length > 1 else 0))
    assert all(0 < len(cut) < length for cut in cuts)


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    """The repro of a user's flow, after their flow and its CSV file are gone."""
    theirs, elsewhere = tmp_path_factory.mktemp("theirs"), tmp_path_factory.mktemp("elsewhere")
    lines = [f"k{n % 7},c{n % 3},{'' if n == 31 else n},private{n}" for n in range(60)]
    (theirs / "sales.csv").write_text("\n".join(["k,c,v,note", *lines]))
    flow = save(chain(read_csv(theirs / "sales.csv"), pivot("count"), sort("k")), theirs / "flow.yaml")
    before = flow.read_bytes()
    done = parity("shrink", flow, "--out", "out", cwd=theirs)
    assert (done.returncode, flow.read_bytes()) == (1, before), done.stderr
    (finding,) = json.loads((theirs / "out/scoreboard.json").read_text())["findings"]
    shutil.move((theirs / "out" / finding["flow"]).parent, elsewhere / "repro")
    shutil.rmtree(theirs)
    return elsewhere / "repro", theirs


def test_a_users_repro_can_be_moved(worker, moved):
    folder, theirs = moved
    case = load_case(folder / "flow.yaml")
    assert (len(case.nodes), verdicts(worker, case)["polars"]) == (2, "mismatch")
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        assert str(theirs) not in path.read_text()
        assert "private3" not in path.read_text()


def test_show_prints_the_repro_as_a_bug_report(moved):
    done = parity("show", moved[0], cwd=moved[0].parent)
    assert (done.returncode, done.stdout.strip()) == (0, (moved[0] / "report.md").read_text().strip())
    for part in ("node 2 (`pivot`)", "aggregations", "_handle_pivot", "aggregate_function=", "| flowframe | match |"):
        assert part in done.stdout


def test_a_reader_at_fault_takes_its_shrunk_file_along(worker, tmp_path):
    (tmp_path / "orders.csv").write_text("id,day\n" + "".join(f"{n},2024-01-{n:02}\n" for n in range(1, 20)))
    case = shrunk(worker, load_case(save(chain(read_csv("orders.csv"), head(5)), tmp_path / "flow.yaml"))).case
    (tmp_path / "orders.csv").unlink()
    ((path, content),) = worker.contents(case).items()
    assert (path, len(content.split()), b"," in content) == ("files/1/orders.csv", 2, False)
    assert verdicts(worker, case)["polars"] == "mismatch"
