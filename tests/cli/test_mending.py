"""`parity export` mends known bugs, each at its own node, and all advice has been tried."""

import re
import runpy

import polars as pl
import pytest
from case_folders import assert_gives_its_result, each_case_in
from helpers import chain, parity, save, source

from parity.check.checker import Checker
from parity.check.explaining import explain
from parity.check.mended_export import needed_mends
from parity.findings.real_paths import export_with_real_paths
from parity.flow.case import Case, Edge, Node, Port
from parity.flow.loading import load_case
from parity.flow.setup import Setup
from parity.ledger.entries import Ledger
from parity.ledger.mending import mended
from parity.outcome import Request
from parity.sides import Side


@pytest.mark.nightly
@each_case_in("mend")
def test_a_case_gives_its_result(folder, tmp_path):
    assert_gives_its_result(folder, tmp_path)


@pytest.fixture(scope="module")
def checker(worker):
    return Checker(worker, Ledger.load().for_worker(worker))


@pytest.fixture
def shipped(checker, tmp_path, monkeypatch):
    """The mended script of a flow, which must agree with the engine. It is left in the flow's folder."""
    monkeypatch.chdir(tmp_path)

    def script_of(flow, side=Side.POLARS):
        case = load_case(save(flow, tmp_path / "flow.yaml"), Setup())
        mends, agrees = needed_mends(checker, case, side)
        case = mended(case, mends)
        assert agrees, explain(case, checker.check(case, Request((side,))), checker)
        (tmp_path / "pipeline.py").write_text(text := export_with_real_paths(checker.worker, case, side)["pipeline.py"])
        return text

    return script_of


def run(**arguments):
    return runpy.run_path("pipeline.py")["run_etl_pipeline"](**arguments)


def reader(path, node=1, **options):
    file = {"path": str(path), "file_type": "csv", "table_settings": {"file_type": "csv", **options}}
    return Node(node, "read", {"received_file": file})


def writer(name, directory=".", write_mode="overwrite"):
    kind = name.rpartition(".")[2]
    output = {"name": name, "directory": directory, "file_type": kind, "write_mode": write_mode}
    return "output", {"output_settings": output | {"table_settings": {"file_type": kind}}}


def formula(name, text):
    return "formula", {"function": {"field": {"name": name, "data_type": "Auto"}, "function": text}}


def basic_filter(field, operator, value, **more):
    return "filter", {"filter_input": {"basic_filter": {"field": field, "operator": operator, "value": value, **more}}}


def pivot(*aggregations, index=("shop",)):
    settings = {"index_columns": list(index), "pivot_column": "month", "value_col": "n"}
    return "pivot", {"pivot_input": settings | {"aggregations": list(aggregations)}}


def with_parameter(case, default, kind="string"):
    case.settings["parameters"] = [{"name": "p", "type": kind, "default_value": default}]
    return case


SALES = "shop,month,n,day,code,open\nb,10,1,2024-01-05,7x,true\na,2,,2024-03-01,12,false\na,2,5,2024-02-01,3,true\n"
UNPIVOT = {"index_columns": ["shop"], "data_type_selector": "numeric", "data_type_selector_mode": "data_type"}
CASTS = [{"old_name": "code", "new_name": "number", "data_type": "Int64", "data_type_change": True}]
TO_DATE = [{"old_name": "text", "data_type": "Date", "data_type_change": True}]
ORDINARY = {
    "several aggregations": [pivot("sum", "count", "n_unique", "mean"), writer("o.csv")],
    "several aggregations without an index": [pivot("min", "max", index=()), writer("o.csv")],
    "distinct values": [pivot("n_unique"), writer("o.parquet")],
    "a count": [pivot("count"), writer("o.csv")],
    "a cast": [("select", {"select_input": CASTS}), writer("o.ndjson")],
    "a date in a text": [formula("text", '"05/01/2024"'), ("select", {"select_input": TO_DATE})],
    "a column that is gone": [("select", {"select_input": [{"old_name": "x"}, *CASTS], "keep_missing": False})],
    "columns by type": [("unpivot", {"unpivot_input": UNPIVOT}), writer("o.ipc")],
    "a number as text": [basic_filter("code", "equals", "12")],
    "numbers as texts": [basic_filter("code", "in", "12, 3")],
    "a range of texts": [basic_filter("code", "between", "12", value2="3")],
}


@pytest.mark.parametrize("steps", ORDINARY.values(), ids=ORDINARY)
def test_an_ordinary_flow_gets_a_right_script(shipped, tmp_path, steps):
    (tmp_path / "in.csv").write_text(SALES)
    assert "try_parse_dates=True" in shipped(chain(reader("in.csv"), *steps))


@pytest.mark.parametrize(
    ("step", "default", "other", "shops"),
    [
        (basic_filter("day", "greater_than", "${p}"), "2024-01-10", "2024-02-10", ["a"]),
        (basic_filter("month", "in", "${p}"), "2", "10, 11", ["b"]),
        (basic_filter("shop", "in", "${p}"), "a", "a,b", ["b", "a", "a"]),
        (basic_filter("open", "equals", "${p}"), "false", "true", ["b", "a"]),
        (("filter", {"filter_input": {"mode": "advanced", "advanced_filter": "[shop] = ${p}"}}), "a", "b", ["b"]),
    ],
)
def test_a_mended_script_still_takes_other_arguments(shipped, tmp_path, step, default, other, shops):
    (tmp_path / "in.csv").write_text(SALES)
    shipped(with_parameter(chain(reader("in.csv"), step), default))
    assert run(p=other).collect()["shop"].to_list() == shops


def test_a_script_is_ready_for_other_rows_and_for_a_missing_folder(shipped, tmp_path):
    (tmp_path / "in.csv").write_text("n\n1\n")
    shipped(chain(reader("in.csv"), writer("o.parquet", "new/deeper")))
    assert not (tmp_path / "new").exists()
    (tmp_path / "in.csv").write_text("n\n" + "1\n" * 20_000 + "2.5\n")
    run()
    assert pl.read_parquet("new/deeper/o.parquet")["n"][-1] == 2.5


@pytest.mark.parametrize(("mode", "lines"), [("append", 4), ("create", 2)])
def test_a_script_keeps_what_its_output_holds_already(shipped, tmp_path, mode, lines):
    shipped(chain(source(n=[1]), writer("o.csv", write_mode=mode)))
    run()
    first = (tmp_path / "o.csv").stat().st_mtime_ns
    run()
    assert len((tmp_path / "o.csv").read_text().splitlines()) == lines
    assert ((tmp_path / "o.csv").stat().st_mtime_ns == first) or mode == "append"


def test_a_change_reaches_only_its_own_node(shipped, tmp_path):
    (tmp_path / "in.csv").write_text(SALES)
    code = "output_df = pl.scan_csv('in.csv', skip_rows=0,).with_row_count(name='i')"
    nodes = [reader("in.csv"), reader("in.csv", 2, infer_schema=False)]
    text = shipped(Case([*nodes, Node(3, "polars_code", {"polars_code_input": {"polars_code": code}})]))
    assert code in text
    assert (text.count("try_parse_dates"), text.count("infer_schema=False")) == (1, 1)


@pytest.mark.parametrize("side", [Side.POLARS, Side.PROJECT])
def test_no_text_of_the_users_is_changed(shipped, tmp_path, side):
    texts = ['how="outer"', ".with_row_count(name=", ".cast(pl.Int64)", f"{tmp_path}/in.csv", "out/disk/x", r"\1 $n"]
    rows = [{"old_name": text, "new_name": f"{text} "} for text in texts]
    numbered = "record_id", {"record_id_input": {"output_column_name": f"{texts[1]}1", "offset": 1}}
    table = source(**{text: [text] for text in texts})
    shipped(chain(table, ("select", {"select_input": rows}), numbered, writer("o.parquet", str(tmp_path / "to"))), side)
    if side is Side.POLARS:
        run()
        assert pl.read_parquet("to/o.parquet").drop(f"{texts[1]}1").to_dicts() == [{f"{text} ": text for text in texts}]
    assert (tmp_path / "pipeline.py").read_text().count(str(tmp_path)) >= 3


@pytest.mark.parametrize(("looked_at", "passed"), [(10_000, []), (2, ["2"])])
def test_a_precaution_that_is_wrong_on_these_rows_gives_way(shipped, tmp_path, looked_at, passed):
    """The engine takes a column for text if it is empty in all the rows that it looks at."""
    (tmp_path / "in.csv").write_text("n,late\n" + "1,\n" * looked_at + "1,2\n")
    text = shipped(chain(reader("in.csv", infer_schema_length=looked_at)))
    assert re.findall(r"infer_schema_length=(\d+)", text) == passed


def test_a_cross_join_gets_its_own_renames(shipped):
    left = {"select": [{"old_name": "a", "new_name": "it's"}, {"old_name": "b", "keep": False}]}
    settings = {"cross_join_input": {"left_select": left, "right_select": {"select": [{"old_name": "c"}]}}}
    tables = [source(a=[1], b=[2]), Node(2, "manual_input", source(c=[3]).settings)]
    shipped(Case([*tables, Node(3, "cross_join", settings, [Edge(Port(1)), Edge(Port(2), "right")])]))
    assert run().collect().columns == ["it's", "c"]


@pytest.mark.parametrize("how", ["inner", "right", "outer"])
def test_a_join_gets_the_engines_columns(shipped, how):
    left = {"select": [{"old_name": "k", "keep": False}, {"old_name": "v"}]}
    right = {"select": [{"old_name": "k"}, {"old_name": "j", "keep": False}]}
    join = {"join_mapping": [{"left_col": "k", "right_col": "j"}], "left_select": left, "right_select": right}
    tables = [source(k=[1, 2], v=[3, 4]), Node(2, "manual_input", source(k=[5, 6], j=[2, 7], v=[8, 9]).settings)]
    joined = Node(3, "join", {"join_input": join | {"how": how}}, [Edge(Port(1)), Edge(Port(2), "right")])
    shipped(Case([*tables, joined]))
    assert run().collect().filter(v=4).to_dicts() == [{"v": 4, "k": 5, "v_right": 8}]


@pytest.mark.parametrize(
    ("written", "advice"),
    [
        ("pl.scan_csv('in.csv').sink_parquet('o.parquet')", ["pass try_parse_dates=True to scan_csv"]),
        ("pl.scan_csv('in.csv').head(1).sink_parquet('o.parquet')", []),
    ],
)
def test_an_edited_script_gets_only_advice_that_cures_it(checker, tmp_path, written, advice):
    (tmp_path / "in.csv").write_text(SALES)
    (tmp_path / "mine.py").write_text(f"import polars as pl\n{written}\n")
    flow = save(chain(reader("in.csv"), writer("o.parquet")), tmp_path / "flow.yaml")
    case = load_case(flow, Setup(script=tmp_path / "mine.py"))
    examination = checker.check(case, Request((Side.SCRIPT,)))
    lines = explain(case, examination, checker).split("\n")
    assert [line.partition("in the script: ")[2] for line in lines if "in the script: " in line] == advice
    assert examination.failures


@pytest.mark.slow
@pytest.mark.nightly
def test_an_export_can_be_handed_over_unmended(tmp_path):
    (tmp_path / "in.csv").write_text(SALES)
    save(chain(reader("in.csv")), tmp_path / "flow.yaml")
    done = parity("export", "flow.yaml", "--out", "shipped", "--unmended", cwd=tmp_path)
    assert (done.returncode, "in the script: pass try_parse_dates" in done.stdout) == (1, True), done.stdout
    assert "try_parse_dates" not in (tmp_path / "shipped/pipeline.py").read_text()
