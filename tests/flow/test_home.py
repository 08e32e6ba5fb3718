"""A user's flow runs with what their Flowfile home holds, and that home stays as it was."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from flows import formula, read_csv, sort, write_csv
from helpers import chain, save, source

from parity.errors import InputError
from parity.flow.carried import used_files
from parity.flow.case import Case, Edge, Node, Port
from parity.flow.loading import load_case
from parity.flow.needs import needed_service
from parity.flow.setup import Setup
from parity.outcome import Request
from parity.sides import Side

ROWS = source(n=[3, 1, 2])


def run_flow(node_id, name, below):
    reference = {"registration_id": 0, "flow_uuid": f"{name}-uuid", "flow_path": "/moved/since/it/was/saved.yaml"}
    settings = {"flow_reference": reference, "input_slots": ["rows"], "output_slots": ["result"]}
    return Node(node_id, "run_flow", settings, [Edge(Port(below), "input-1")])


def subflow(middle, *others):
    first = Node(1, "flow_input", {"input_name": "rows", **ROWS.settings})
    return Case([first, middle, Node(3, "flow_output", {"output_name": "result"}, [Edge(Port(2))]), *others])


def database_reader(connection):
    settings = {"connection_mode": "reference", "database_connection_name": connection, "table_name": "orders"}
    return Node(1, "database_reader", {"database_settings": settings})


def database_writer(connection, mode="append"):
    settings = {"connection_mode": "reference", "database_connection_name": connection, "table_name": "orders"}
    return "database_writer", {"database_write_settings": {**settings, "if_exists": mode}}


def catalog_reader(**settings):
    return Node(1, "catalog_reader", settings or {"catalog_table_name": "orders", "catalog_namespace_id": 41})


def catalog_writer(name="orders", namespace="Sales.raw", mode="append", **more):
    settings = {"table_name": name, "namespace_full_name": namespace, "write_mode": mode, **more}
    return "catalog_writer", {"catalog_write_settings": settings}


def calling(name):
    return Case([ROWS, run_flow(2, name, 1), Node(3, *sort("n"), [Edge(Port(2))])])


FLOWS = {
    "nested subflows": calling("outer"),
    "custom node": chain(ROWS, ("double_it", {"is_user_defined": True, "settings": {}}), sort("n")),
    "catalog table": chain(catalog_reader(), sort("n")),
    "catalog query": chain(catalog_reader(sql_query="select n from orders"), sort("n")),
    "stored model": chain(ROWS, ("apply_model", {"apply_input": {"source": "catalog", "model_name": "line"}})),
    "sqlite": chain(database_reader("my shop"), sort("n")),
    "duckdb": chain(database_reader("lake"), sort("n")),
    "into the catalog": chain(catalog_reader(), sort("n"), catalog_writer()),
    "into a new table": chain(ROWS, sort("n"), catalog_writer("new")),
    "into sqlite": chain(database_reader("my shop"), sort("n"), database_writer("my shop")),
    "into duckdb": chain(ROWS, sort("n"), database_writer("lake")),
}


# Linux 5.15 has only Landlock's first rules, under which no file can be linked or renamed into another folder.
ON_LINUX_5_15 = """
import ctypes, os, sys
from parity.cli import main

libc, only_block_devices = ctypes.CDLL(None), ctypes.c_uint64(1 << 11)
libc.prctl(38, 1, 0, 0, 0)  # no new privileges
assert libc.syscall(446, libc.syscall(444, ctypes.byref(only_block_devices), 8, 0), 0) == 0
main()
"""


def contents(folder):
    return {path: path.read_bytes() if path.is_file() else None for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def user(tmp_path_factory):
    """A folder with a Flowfile home and the user's own data. Nothing in it may change."""
    folder = tmp_path_factory.mktemp("user")
    home, data = folder / ".flowfile", folder / "data"
    data.mkdir()
    environment = {name: value for name, value in os.environ.items() if not name.startswith("FLOWFILE_")}
    environment |= {"HOME": str(folder), "XDG_CONFIG_HOME": str(folder / "config")}
    environment |= {"FLOWFILE_TELEMETRY": "0", "FLOWFILE_OFFLOAD_TO_WORKER": "0"}
    script = Path(__file__).with_name("build_home.py")
    done = subprocess.run([sys.executable, script, home, data], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    (data / "log.csv").write_text("n\n0\n")
    log = Node(4, *write_csv(data / "log.csv"), [Edge(Port(1))])
    save(subflow(Node(2, *formula("m", "[n] + 1"), [Edge(Port(1))]), log), home / "flows/inner.yaml")
    save(subflow(run_flow(2, "inner", 1)), home / "flows/outer.yaml")
    before = contents(folder)
    yield folder
    assert contents(folder) == before


def load(case, user, folder):
    return load_case(save(case, folder / "flow.yaml"), Setup(home=user / ".flowfile"))


def outcomes(worker, case):
    """Of the exports that can write to a database, or else of those that can use the catalog."""
    to_database = case.nodes[-1].type == "database_writer"
    sides = (Side.POLARS,) if to_database else (Side.FLOWFRAME, Side.PROJECT)
    return worker.diagnose(case, Request(sides)).outcomes


@pytest.mark.slow
@pytest.mark.parametrize("name", FLOWS)
def test_a_flow_that_uses_the_home_gets_a_real_verdict(worker, user, tmp_path, name):
    before = contents(user)
    case = load(FLOWS[name], user, tmp_path)
    for outcome in outcomes(worker, case).values():
        assert outcome.verdict == "match", outcome.reason
    assert contents(user) == before
    assert used_files(case) == case.files
    assert "secret" not in str(case.to_flow())
    assert "s3://private" not in str(case.to_flow())


@pytest.mark.slow
@pytest.mark.parametrize("writer", [catalog_writer(), database_writer("my shop"), database_writer("lake")])
def test_what_a_writer_wrote_is_compared(edited_worker, user, tmp_path, writer):
    case = load(chain(ROWS, sort("n"), ("sample", {"sample_size": 1}), writer), user, tmp_path)
    assert {outcome.verdict for outcome in outcomes(edited_worker, case).values()} == {"mismatch"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "writer"),
    [
        (source(n=[1, 2, 3], y=[2.0, 4.5, 6.0]), catalog_writer(mode="overwrite")),
        (source(n=[1, 2]), database_writer("my shop", "replace")),
        (source(n=[1, 2]), database_writer("lake", "replace")),
    ],
)
def test_a_table_that_holds_the_result_already_must_still_be_written(worker, user, tmp_path, rows, writer):
    before = contents(user)
    exports = outcomes(worker, load(chain(rows, writer), user, tmp_path))
    assert {outcome.verdict for outcome in exports.values()} == {"match"}
    (idle := tmp_path / "mine.py").write_text("print('done')")
    case = load_case(tmp_path / "flow.yaml", Setup(home=user / ".flowfile", script=idle))
    assert worker.diagnose(case, Request((Side.SCRIPT,))).outcomes[Side.SCRIPT].verdict == "mismatch"
    assert contents(user) == before


@pytest.mark.slow
def test_a_script_may_not_empty_a_table_of_a_stored_connection(worker, user, tmp_path):
    emptying = f"sqlite3.connect({str(user / 'data/shop.db')!r}).executescript('delete from orders')"
    (script := tmp_path / "mine.py").write_text(f"import sqlite3\n{emptying}")
    case = load_case(save(FLOWS["sqlite"], tmp_path / "flow.yaml"), Setup(home=user / ".flowfile", script=script))
    outcome = worker.diagnose(case, Request((Side.SCRIPT,))).outcomes[Side.SCRIPT]
    assert "a changed table orders" in outcome.cause.message


@pytest.mark.slow
def test_a_saved_case_needs_the_home_no_more(worker, user, tmp_path):
    case = load(FLOWS["nested subflows"], user, tmp_path)
    again = load_case(save(case, tmp_path / "again.yaml"), Setup(home=tmp_path))
    assert again.files == case.files
    assert outcomes(worker, again)[Side.PROJECT].verdict == "match"


@pytest.mark.slow
def test_rows_that_are_still_in_the_log_are_read_and_no_lock_file_changes(worker, user, tmp_path):
    home = shutil.copytree(user / ".flowfile", tmp_path / "open/.flowfile")
    shop = shutil.copy(user / "data/shop.db", tmp_path / "open")
    catalog = sqlite3.connect(home / "database/flowfile_catalog.db", isolation_level=None)
    database = sqlite3.connect(shop, isolation_level=None)
    with closing(catalog), closing(database):
        catalog.execute("update database_connections set database = ? where database_type = 'sqlite'", [shop])
        database.execute("pragma journal_mode = wal")
        database.execute("insert into orders values (99)")
        before = contents(tmp_path / "open")
        case = load(FLOWS["sqlite"], tmp_path / "open", tmp_path)
        assert worker.tables(case, [Port(2)])[Port(2)]["data"] == [[1, 2, 99]]
        assert contents(tmp_path / "open") == before
    assert tmp_path / "open/shop.db-wal" in before


@pytest.mark.slow
def test_a_copied_home_is_read_and_not_its_original(user, tmp_path):
    home = shutil.copytree(user / ".flowfile", tmp_path / ".flowfile")
    case = load(FLOWS["catalog table"], tmp_path, tmp_path)
    [table] = [spec["source"] for spec in case.files.values() if spec["format"] == "delta"]
    assert Path(table).is_relative_to(home)


@pytest.mark.slow
def test_the_home_is_where_flowfile_would_look(user, tmp_path, monkeypatch):
    monkeypatch.delenv("FLOWFILE_DB_PATH", raising=False)
    monkeypatch.setenv("FLOWFILE_STORAGE_DIR", str(user / ".flowfile"))
    case = load_case(save(FLOWS["sqlite"], tmp_path / "flow.yaml"))
    assert needed_service(case, case.nodes[0]) is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("case", "node", "words"),
    [
        (chain(database_reader("remote")), 1, "the database 'remote'.*--input 1=FILE"),
        (chain(ROWS, database_writer("remote")), 2, "the database 'remote'"),
        (chain(catalog_reader(catalog_table_name="gone")), 1, "a catalog table.*--flowfile-home.*--input 1=FILE"),
        (chain(ROWS, catalog_writer(namespace="Lake")), 2, "cloud storage"),
        (calling("gone"), 2, "a subflow.*--input 2=FILE"),
        (chain(ROWS, ("gone", {"is_user_defined": True})), 2, "a custom node.*--input 2=FILE"),
    ],
)
def test_what_is_not_on_this_machine_is_named_with_the_option_to_use(user, tmp_path, case, node, words):
    case = load(case, user, tmp_path)
    assert re.search(words, needed_service(case, case.node(node)))


def beside(name):
    """A node whose subflow no catalog knows, so that its saved path counts."""
    node = run_flow(2, name, 1)
    node.settings["flow_reference"]["flow_path"] = f"{name}.yaml"
    return node


def test_a_service_inside_a_subflow_is_needed_by_the_node_that_runs_it(tmp_path):
    save(subflow(Node(2, "python_script", {}, [Edge(Port(1))])), tmp_path / "child.yaml")
    case = load(Case([ROWS, beside("child")]), tmp_path, tmp_path)
    assert "a kernel in Docker, for node 2 (python_script) of its subflow" in needed_service(case, case.node(2))
    assert case.holds_code


def test_a_subflow_reads_files_beside_itself(tmp_path):
    save(chain(read_csv("rows.csv")), tmp_path / "parts/child.yaml")
    (tmp_path / "parts/rows.csv").write_text("n\n1\n")
    case = load(Case([ROWS, beside("parts/child")]), tmp_path, tmp_path)
    assert str(tmp_path / "parts/rows.csv") in str(case.files)


def test_a_subflow_that_runs_itself_is_refused(tmp_path):
    save(subflow(beside("child")), tmp_path / "child.yaml")
    with pytest.raises(InputError, match="already running it"):
        load(Case([ROWS, beside("child")]), tmp_path, tmp_path)


def test_a_damaged_catalog_is_named(tmp_path):
    (tmp_path / ".flowfile/database").mkdir(parents=True)
    (tmp_path / ".flowfile/database/flowfile_catalog.db").write_text("no database" * 100)
    with pytest.raises(InputError, match=r"flowfile_catalog\.db cannot be read"):
        load(FLOWS["sqlite"], tmp_path, tmp_path)


@pytest.mark.nightly
@pytest.mark.skipif(sys.platform != "linux", reason="Landlock is Linux's")
def test_a_catalog_flow_needs_no_link_across_folders(user, tmp_path):
    flow = save(FLOWS["into the catalog"], tmp_path / "flow.yaml")
    words = ["check", flow, "--exporter", "flowframe", "--flowfile-home", user / ".flowfile"]
    done = subprocess.run([sys.executable, "-c", ON_LINUX_5_15, *words], capture_output=True, text=True)
    assert (done.returncode, "flowframe  match" in done.stdout) == (0, True), done.stdout + done.stderr


@pytest.mark.nightly
@pytest.mark.parametrize("name", ["custom node", "into the catalog"])
def test_a_script_of_the_users_finds_the_private_catalog(worker, user, tmp_path, name):
    case = load(FLOWS[name], user, tmp_path)
    (script := tmp_path / "mine.py").write_text(worker.exported(case, Side.FLOWFRAME)["pipeline.py"])
    case = load_case(tmp_path / "flow.yaml", Setup(home=user / ".flowfile", script=script))
    outcome = worker.diagnose(case, Request((Side.SCRIPT,))).outcomes[Side.SCRIPT]
    assert outcome.verdict == "match", outcome.cause
