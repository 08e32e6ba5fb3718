"""`parity fuzz FLOW` and the strategy behind it."""

import gzip
import json
import re
import sqlite3
import time
import zlib
from contextlib import closing
from pathlib import Path

import duckdb
import polars as pl
import pytest
import xlsxwriter
from click.testing import CliRunner
from helpers import chain, parity, save, source
from hypothesis import HealthCheck, given, settings

from parity import assert_parity
from parity.check.checker import Checker
from parity.cli.fuzz import fuzz as fuzz_command
from parity.findings.scoreboard import RunSummary, Scoreboard
from parity.flow.case import Case, Edge, Node, Port
from parity.flow.catalog import CATALOG_FILE, add_record
from parity.flow.inputs import height, input_tables
from parity.flow.loading import load_case
from parity.flow.setup import Setup
from parity.fuzz.flows.run import FlowsRun
from parity.fuzz.loop import Budget
from parity.fuzz.record import RunRecord
from parity.ledger.entries import Ledger
from parity.outcome import Request
from parity.sides import Side
from parity.strategies import example, variations
from parity.strategies.nearby.changes import changed, in_words
from parity.strategies.varying import Variations

pytestmark = pytest.mark.slow

LATENT = Path(__file__).with_name("latent")
COUNT = (
    "pivot",
    {"pivot_input": {"index_columns": ["k"], "pivot_column": "c", "value_col": "v", "aggregations": ["count"]}},
)
ROWS = {"v": [1, 2, 3], "k": ["a", "b", "a"], "c": ["x", "x", "y"]}
CASES = 6  # the edge cases come first and find each of these bugs, so no test rests on its seed


@pytest.fixture
def fuzz(worker, tmp_path):
    def run(*flows, cases=CASES, most=None, sides=(Side.POLARS,)):
        board = Scoreboard(flowfile=worker.about.version, run=RunSummary(seed=1, flows=list(map(str, flows))))
        checkers = [Checker(worker, Ledger.load().for_worker(worker))]
        record = RunRecord(board, tmp_path / "run", time.monotonic(), most)
        FlowsRun(load_case, sides, Budget(cases=cases), checkers, record).run()
        assert board.broken == [], (tmp_path / "run" / board.broken[0]).with_suffix(".txt").read_text()
        return board

    return run


def reading(path, file_type, node_id=1, **options):
    received = {"path": str(path), "file_type": file_type, "table_settings": {"file_type": file_type, **options}}
    return Node(node_id, "read", {"received_file": received})


def graph_of(case):
    return [(node.id, node.type, node.inputs, node.settings if node.inputs else None) for node in case.nodes]


@pytest.mark.parametrize(
    ("name", "until", "known"),
    [
        ("append-to-new-file", "`log.csv` already exists", "output-write-mode-ignored"),
        ("boolean-parameter", "the parameter `p` is true", "filter-parameter-not-converted"),
        ("pivot-count-without-nulls", "`v` holds a null", "pivot-count-includes-nulls"),
    ],
)
def test_a_latent_bug_is_found_told_in_words_and_shrunk_in_its_data_alone(fuzz, worker, tmp_path, name, until, known):
    flow = LATENT / f"{name}.yaml"
    (finding,) = (finding for finding in fuzz(flow).findings if finding.until == until)
    assert finding.known == known
    assert finding.title.startswith(f"{name}.yaml agrees until {until}: then node 2")
    repro = tmp_path / "run" / finding.flow
    assert graph_of(load_case(repro)) == graph_of(load_case(flow))
    assert set(map(height, input_tables(load_case(repro)).values())) == {
        1 + ("null" in until)
    }  # which is a further row
    for path, diverges in ((repro, True), (repro.with_name("passing.yaml"), False)):
        assert worker.diagnose(load_case(path), Request((Side.POLARS,))).outcomes["polars"].verdict.diverges == diverges


def test_a_sound_flow_passes_every_plain_change_and_invented_ones(fuzz, tmp_path):
    keep = {"filter_input": {"mode": "basic", "basic_filter": {"field": "v", "operator": "greater_than", "value": "1"}}}
    total = {"groupby_input": {"agg_cols": [{"old_name": "k", "agg": "groupby"}, {"old_name": "v", "agg": "max"}]}}
    flow = save(
        chain(source(k=["a", "b", "a"], v=[1, 2, 3]), ("filter", keep), ("group_by", total)), tmp_path / "f.yaml"
    )
    board = fuzz(flow, cases=50, sides=(Side.POLARS, Side.FLOWFRAME))
    assert (board.findings, board.flaky, board.gaps) == ([], [], [])
    assert board.stats.verdicts["match"] >= 90
    assert board.run.varied[0] == f"{flow}: 49 variations of the rows of node 1"
    assert re.fullmatch(r"  (\d+) of \1 systematic runs, with \d+ edge cases", *board.run.varied[1:])


@pytest.mark.parametrize("file_type", ["csv", "parquet", "excel", "ndjson"])
def test_the_rows_of_a_large_file_are_varied_and_the_file_stays_as_it_is(fuzz, worker, tmp_path, file_type):
    data = tmp_path / f"data.{'xlsx' if file_type == 'excel' else file_type}"
    getattr(pl.concat([pl.DataFrame(ROWS)] * 400), f"write_{file_type}")(data)
    before = data.read_bytes()
    flow = save(chain(reading(data, file_type), COUNT), tmp_path / "flow.yaml")
    (table,) = input_tables(Variations(load_case(flow), worker).case).values()
    assert 3 <= height(table) <= 40
    assert [finding.until for finding in fuzz(flow, most=1).findings] == ["`v` holds a null"]
    assert data.read_bytes() == before


def test_the_rows_of_a_database_are_varied_under_their_declared_types(fuzz, worker, tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as database, database:
        database.execute("create table sales (v integer, k text, c text, day date, paid boolean)")
        database.execute("create table private (secret text)")
        database.executemany("insert into sales values (?, ?, ?, '2024-01-05', 1)", zip(*ROWS.values(), strict=True))
    before = (tmp_path / "shop.db").read_bytes()
    reader = {"connection_mode": "reference", "database_connection_name": "shop", "table_name": "sales"}
    case = chain(Node(1, "database_reader", {"database_settings": reader}), COUNT)
    case.files["files/shop.sqlite"] = {"format": "sqlite", "source": str(tmp_path / "shop.db")}
    small = Variations(case, worker).case
    assert list(small.files["files/shop.sqlite"]["tables"]) == ["sales"]
    assert worker.tables(small, [Port(1)]) == worker.tables(case, [Port(1)])
    assert [finding.until for finding in fuzz(save(case, tmp_path / "f.yaml"), most=1).findings] == ["`v` holds a null"]
    assert (tmp_path / "shop.db").read_bytes() == before


def verdict_on_the_sample(worker, folder, flow, code):
    (folder / "mine.py").write_text(code)
    case = load_case(save(flow, folder / "flow.yaml"), Setup(script=folder / "mine.py"))
    small = Variations(case, worker).case
    assert not [spec for spec in small.files.values() if "source" in spec]
    return worker.diagnose(small, Request((Side.SCRIPT,))).outcomes[Side.SCRIPT].verdict


@pytest.mark.parametrize("declared", ["double", "decimal(10, 2)", ""])
def test_a_sample_keeps_the_numbers_of_an_empty_table_and_the_scripts_own_tables(worker, tmp_path, declared):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as database:
        database.executescript(f"create table totals (x {declared}); create table runs (n integer)")
    connection = {"database_type": "sqlite", "database": str(tmp_path / "shop.db")}
    target = {"connection_mode": "inline", "database_connection": connection, "table_name": "totals"}
    flow = chain(source(x=[1.5]), ("database_writer", {"database_write_settings": target | {"if_exists": "replace"}}))
    statements = "delete from totals; insert into totals values (1.5); insert into runs values (1)"
    code = f"import sqlite3\nsqlite3.connect('shop.db').executescript({statements!r})"
    assert verdict_on_the_sample(worker, tmp_path, flow, code) == "match"


KEYED = [
    "create table totals (k bigint primary key, x double)",
    "create table totals (k bigint, x double, unique (k))",
    "create table totals (k bigint, x double); create unique index one on totals (k)",
]


@pytest.mark.parametrize("schema", KEYED)
@pytest.mark.parametrize("module", [sqlite3, duckdb])
def test_a_sample_keeps_the_keys_that_an_upsert_needs(worker, tmp_path, module, schema):
    with closing(module.connect(tmp_path / "shop.db")) as database:
        for statement in [*schema.split(";"), "insert into totals values (1, 0.5), (2, 0.5)"]:
            database.execute(statement)
        database.commit()
    connection = {"database_type": module.__name__.rstrip("3"), "database": str(tmp_path / "shop.db")}
    target = {"connection_mode": "inline", "database_connection": connection, "table_name": "totals"}
    writer = ("database_writer", {"database_write_settings": target | {"if_exists": "replace"}})
    flow = chain(source(k=[1, 2], x=[1.5, 2.5]), writer)
    for action, verdict in [("update set x = excluded.x", "match"), ("nothing", "mismatch")]:
        upsert = f"insert into totals values (1, 1.5), (2, 2.5) on conflict (k) do {action}"
        steps = f"shop = connect('shop.db')\nshop.execute({upsert!r})\nshop.commit()\nshop.close()"
        code = f"from {module.__name__} import connect\n{steps}"
        assert verdict_on_the_sample(worker, tmp_path, flow, code) == verdict


def test_a_script_may_count_on_sqlite_to_number_its_rows(worker, tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as database:
        database.execute("create table totals (k integer primary key, x double)")
    connection = {"database_type": "sqlite", "database": str(tmp_path / "shop.db")}
    target = {"connection_mode": "inline", "database_connection": connection, "table_name": "totals"}
    writer = ("database_writer", {"database_write_settings": target | {"if_exists": "append"}})
    code = "import sqlite3\nsqlite3.connect('shop.db').executescript('insert into totals (x) values (1.5)')"
    assert verdict_on_the_sample(worker, tmp_path, chain(source(k=[1], x=[1.5]), writer), code) == "match"


def test_a_sample_keeps_the_sheets_of_a_workbook_that_a_script_updates(worker, tmp_path):
    pl.DataFrame({"n": [1]}).write_excel(tmp_path / "o.xlsx")
    output = {"name": "o.xlsx", "directory": str(tmp_path), "file_type": "excel", "write_mode": "update"}
    cells = "sheet = book['Sheet1']\nsheet.delete_rows(1, 9)\nsheet['A1'], sheet['A2'] = 'n', 7"
    code = f"import openpyxl\nbook = openpyxl.load_workbook('o.xlsx')\n{cells}\nbook.save('o.xlsx')"
    flow = chain(source(n=[7]), ("output", {"output_settings": output}))
    assert verdict_on_the_sample(worker, tmp_path, flow, code) == "match"


@pytest.mark.parametrize(
    ("sheets", "choice"),
    [([None], "sheet_name='North'"), (["South"], "sheet_id=3"), (["North", "South"], "sheet_name=['North', 'South']")],
)
def test_a_script_finds_the_sheets_of_a_sample_as_it_finds_the_real_ones(worker, tmp_path, sheets, choice):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        for number, name in enumerate(["North", "Secret", "South"]):
            book.add_worksheet(name).write_column(0, 0, ["n", number + 10])
    readers = [reading(tmp_path / "in.xlsx", "excel", at, sheet_name=name) for at, name in enumerate(sheets, start=1)]
    union = Node(3, "union", {"union_input": {}}, [Edge(Port(node.id)) for node in readers])
    read = f"pl.read_excel('in.xlsx', {choice})"
    frame = f"pl.concat({read}.values())" if len(sheets) > 1 else read
    (script := tmp_path / "mine.py").write_text(f"import polars as pl\ndef run_etl_pipeline(): return {frame}")
    flow = save(Case([*readers, union] if len(sheets) > 1 else readers), tmp_path / "flow.yaml")
    found = Variations(load_case(flow, Setup(script=script)), worker)
    assert len(found.inputs) == len(sheets)
    assert "Secret" not in str(found.case.files)
    assert worker.diagnose(found.case, Request((Side.SCRIPT,))).outcomes[Side.SCRIPT].verdict == "match"


@pytest.mark.parametrize(("title", "column"), [("title", 0), ("title", 2), (None, 0), (None, 1)])
def test_a_sample_has_the_rows_of_a_sheets_range_in_their_place(worker, tmp_path, title, column):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, title)
        for place, row in enumerate([["k", "n"], ["a", 1], ["b", 2], ["total", 3]], start=1):
            sheet.write_row(place, column, row)
    case = chain(reading(tmp_path / "in.xlsx", "excel", start_row=1, end_row=3, start_column=column))
    small = Variations(case, worker).case
    assert [table["data"] for table in small.tables()] == [[["a", "b"], [1, 2]]]
    assert [bool(spec["preamble"][0]) for spec in small.files.values()] == [bool(title)]
    assert worker.tables(small, [Port(1)]) == worker.tables(case, [Port(1)])


def test_a_compressed_csv_file_is_varied(worker, tmp_path):
    (tmp_path / "data.csv.gz").write_bytes(gzip.compress(b"a\n1\n"))
    found = Variations(chain(reading(tmp_path / "data.csv.gz", "csv")), worker)
    assert [source.name for source in found.inputs] == ["`data.csv.gz`"]
    assert worker.tables(found.case, [Port(1)])[Port(1)]["data"] == [[1]]


def test_a_catalog_table_a_stand_in_and_nested_columns_are_sampled_too(worker, tmp_path):
    rows = pl.DataFrame({"n": range(100), "tags": [["a", "b"]] * 100})
    rows.write_delta(tmp_path / "orders")
    rows.write_parquet(tmp_path / "rows.parquet")
    case = Case([Node(1, "catalog_reader", {"catalog_table_name": "orders"}), Node(2, "kafka_source", {})])
    case.files["out/catalog/1"] = {"format": "delta", "source": str(tmp_path / "orders")}
    add_record(case, "catalog_tables", {"id": 1, "name": "orders", "file_path": "out/catalog/1"})
    Setup(inputs={"2": tmp_path / "rows.parquet"}).apply(case)
    found = Variations(case, worker)
    assert found.left_alone == []
    assert [source.name for source in found.inputs] == ["catalog table `orders`", "the stand-in for node 2"]
    for table in input_tables(found.case).values():
        assert height(table) <= 40
        assert table["data"][1][0] == ["a", "b"]


@pytest.mark.parametrize("where", ["database", "catalog"])
def test_a_table_that_exists_already_is_a_variation(worker, where):
    target = {"table_name": "log", "connection_mode": "reference", "database_connection_name": "sink"}
    modes = {"if_exists": "fail", "write_mode": "error", "namespace_full_name": "General.default"}
    case = chain(source(a=[1]), (f"{where}_writer", {f"{where}_write_settings": target | modes}))
    case.files["out/sink.sqlite"] = {"format": "sqlite"}
    case.files[CATALOG_FILE] = {"format": "catalog", "records": {}}
    add_record(case, "catalog_namespaces", {"id": 1, "name": "General", "level": 0})
    add_record(case, "catalog_namespaces", {"id": 2, "name": "default", "level": 1, "parent_id": 1})
    found = Variations(case, worker)
    assert in_words(found.case, found.existing_outputs).endswith("table `log` already exists")
    first, second = (changed(found.case, changes) for changes in ([], found.existing_outputs))
    verdicts = [worker.diagnose(run, Request((Side.ENGINE,))).outcomes["engine"].verdict for run in (first, second)]
    assert verdicts == ["match", "both-error"]  # these modes refuse to write over a table


def test_an_input_that_cannot_be_varied_is_named(worker, tmp_path):
    (tmp_path / "data.csv.z").write_bytes(zlib.compress(b"a\n1\n"))
    found = Variations(chain(reading(tmp_path / "data.csv.z", "csv")), worker)
    assert [reason.partition(":")[0] for reason in found.left_alone] == ["the file of node 1"]
    assert worker.tables(found.case, [Port(1)])[Port(1)]["data"] == [[1]]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (b'\xef\xbb\xbf"k",v\r\n"a,\r\nb",007\r\n\xc3\xa9,\r\n', {}),
        (b"title\nk;v\n\xe9;1.50\n", {"delimiter": ";", "encoding": "latin1", "starting_from_line": 1}),
        (b"a,05-01-2024\nb,06-01-2024\n", {"has_headers": False}),
    ],
)
def test_a_csv_file_as_users_save_it_gives_the_engine_the_same_rows(worker, tmp_path, content, options):
    (tmp_path / "data.csv").write_bytes(content)
    case = chain(reading(tmp_path / "data.csv", "csv", **options))
    found = Variations(case, worker)
    assert [source.name for source in found.inputs] == ["`data.csv`"]
    assert worker.tables(found.case, [Port(1)])[Port(1)] == worker.tables(case, [Port(1)])[Port(1)]


def test_the_few_rows_still_meet_in_a_join_and_keep_a_late_type(worker, tmp_path):
    pl.DataFrame({"id": range(500), "price": ["1"] * 499 + ["2.5"]}).write_csv(tmp_path / "left.csv")
    pl.DataFrame({"id": range(499, -1, -1)}).sort(pl.col("id") % 100 != 50).write_parquet(tmp_path / "right.parquet")
    mapping = {
        "join_mapping": [{"left_col": "id", "right_col": "id"}],
        "how": "semi",
        "left_select": [],
        "right_select": [],
    }
    join = Node(3, "join", {"join_input": mapping}, [Edge(Port(1)), Edge(Port(2), "right")])
    case = Case([reading(tmp_path / "left.csv", "csv"), reading(tmp_path / "right.parquet", "parquet", 2), join])
    joined = worker.tables(Variations(case, worker).case, [Port(3)])[Port(3)]
    assert 4 <= height(joined) <= 40
    assert joined["columns"][1] == {"name": "price", "data_type": "Float64"}


def test_a_type_that_changes_late_in_a_csv_file_is_found(fuzz, tmp_path):
    (tmp_path / "data.csv").write_text("amount\n1\n2\n")
    board = fuzz(save(chain(reading(tmp_path / "data.csv", "csv")), tmp_path / "flow.yaml"), cases=14)
    assert "`amount` holds 1.5 after 100 rows of another type" in [finding.until for finding in board.findings]


def test_a_parameter_that_names_a_file_keeps_its_value(worker, tmp_path):
    (tmp_path / "may.csv").write_text("a\n1\n")
    case = chain(reading(tmp_path / "${month}.csv", "csv"))
    case.settings["parameters"] = [{"name": "month", "default_value": "may"}, {"name": "free", "default_value": ""}]
    found = Variations(case, worker)
    assert [parameter["name"] for parameter in found.parameters] == ["free"]
    assert found.case.node(1).settings["received_file"]["path"] == "files/1/${month}.csv"
    assert worker.tables(found.case, [Port(1)])[Port(1)]["data"] == [[1]]


def test_a_flow_that_diverges_as_it_is_says_so_once(fuzz, tmp_path):
    flow = save(chain(source(k=["a", "a"], c=["x", "x"], v=[None, 1]), COUNT), tmp_path / "flow.yaml")
    (finding,) = fuzz(flow).findings
    assert (finding.until, finding.title.partition(":")[0]) == ("", "flow.yaml diverges on its own rows")


def test_a_bad_flow_is_named_and_keeps_no_other_from_its_turn(fuzz, tmp_path):
    (tmp_path / "bad.yaml").write_text("nodes: 1")
    failing = save(chain(source(a=[1]), COUNT), tmp_path / "failing.yaml")
    board = fuzz(tmp_path / "bad.yaml", failing, LATENT / "boolean-parameter.yaml", cases=3)
    assert [gap.split(": ")[1] for gap in board.gaps] == ["not a Flowfile flow", "nothing could be compared"]
    assert len(board.findings) == 1


@pytest.mark.parametrize(
    ("words", "message"), [(["flow.yaml", "--node", "sort"], "take no FLOW"), (["--param", "p=1"], "need a FLOW")]
)
def test_an_option_that_would_do_nothing_is_refused(words, message):
    done = CliRunner().invoke(fuzz_command, words)
    assert done.exit_code == 2
    assert message in done.output


def test_variations_keep_the_graph_and_the_schema(worker):
    flow = LATENT / "boolean-parameter.yaml"
    strategy, own = variations(flow), load_case(flow)
    drawn = [example(strategy, seed) for seed in range(60)]
    assert len(set(map(repr, drawn))) > 30
    for case in drawn:
        assert graph_of(case) == graph_of(own)
        (table,), (own_table,) = input_tables(case).values(), input_tables(own).values()
        assert table["columns"] == own_table["columns"]
        assert {len(cells) for cells in table["data"]} == {height(table)}


def test_hypothesis_finds_a_latent_bug_and_says_what_it_changed(worker):
    @settings(max_examples=500, deadline=None, database=None, derandomize=True, suppress_health_check=list(HealthCheck))
    @given(variations(LATENT / "append-to-new-file.yaml"))
    def holds(case):
        assert_parity(case, "polars")

    with pytest.raises(AssertionError) as failure:
        holds()
    assert "In this variation, `log.csv` already exists." in failure.value.__notes__


def test_the_command_exits_1_for_a_known_bug_and_writes_nothing_beside_the_flow(tmp_path):
    flows = tmp_path / "flows"
    (flows / "out").mkdir(parents=True)
    (flows / "out/log.csv").write_text("k,v\nz,9\n")
    (flows / "append.yaml").write_bytes((LATENT / "append-to-new-file.yaml").read_bytes())
    before = {path: path.read_bytes() for path in flows.rglob("*.*")}
    done = parity("fuzz", "flows", "--cases", 2, "--jobs", 1, "--exporter", "polars", "--out", "run", cwd=tmp_path)
    assert done.returncode == 1, done.stderr
    assert done.stdout.count("append.yaml agrees until `log.csv` already exists") == 1
    assert {path: path.read_bytes() for path in flows.rglob("*.*")} == before
    (finding,) = json.loads((tmp_path / "run/scoreboard.json").read_text())["findings"]
    assert f"Next:   parity check run/{finding['flow']}" in done.stdout
    assert "already exists" in (tmp_path / "run/report.html").read_text()
