"""Checking a user's flow leaves their files, databases, services and home alone."""

import os
import select
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import deltalake
import duckdb
import pyarrow as pa
import pytest
from flows import code, counted_nulls, read_csv, verdicts, write_csv
from helpers import chain, parity, save, source

from parity.flow.case import Case, Node
from parity.flow.loading import load_case
from parity.outcome import Request
from parity.sides import Side

ROWS = source(a=[1, 2])
FLOWS = Path(__file__).with_name("flows")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="about Landlock and seccomp")


def checked(worker, case, folder):
    """The verdicts of a saved flow, as `parity check` gets them."""
    return set(verdicts(worker, load_case(save(case, folder / "flow.yaml"))).values())


def error_of(worker, statement):
    """What a statement raises inside the worker."""
    return worker.diagnose(Case([], program=[statement]), Request((Side.API,))).outcomes[Side.API].reason


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def real(tmp_path):
    """A folder of the user's, which must be the same afterwards."""
    folder = tmp_path / "real"
    folder.mkdir()
    (folder / "old.csv").write_text("a\n7\n")
    with closing(sqlite3.connect(folder / "old.db")) as database:
        database.execute("create table t (a)")
    before = contents(folder)
    yield folder
    assert contents(folder) == before


@pytest.fixture
def server():
    """The address of a server of our own, which nothing may connect to."""
    with socket.create_server(("127.0.0.1", 0)) as listening:
        yield f"127.0.0.1:{listening.getsockname()[1]}"
        assert select.select([listening], [], [], 0)[0] == []


@pytest.mark.parametrize(("name", "mode"), [("new.csv", "overwrite"), ("old.csv", "overwrite"), ("old.csv", "append")])
def test_an_output_node_writes_to_scratch(worker, real, name, mode):
    assert checked(worker, chain(ROWS, write_csv(real / name, mode)), real.parent) <= {"match", "mismatch"}


def test_an_output_path_from_a_parameter_goes_to_scratch_too(worker, real):
    case = chain(ROWS, write_csv(real / "old.csv"))
    case.settings["parameters"] = [{"name": "target", "default_value": str(real / "old.csv")}]
    case.nodes[1].settings["output_settings"] |= {"name": "${target}", "abs_file_path": str(real / "old.csv")}
    flow = load_case(save(case, real.parent / "flow.yaml"))
    assert verdicts(worker, flow, (Side.POLARS, Side.FLOWFRAME)) == {"polars": "match", "flowframe": "match"}


def test_a_case_built_in_code_cannot_write_outside_either(worker, real):
    assert set(verdicts(worker, chain(ROWS, write_csv(real / "old.csv"))).values()) == {"needs-service"}


@pytest.mark.parametrize(
    "statement",
    [
        "input_df.collect().write_csv('{}/old.csv')",
        "input_df.collect().write_parquet(file='{}/new.parquet')",
        "input_df.collect().write_excel('{}/new.xlsx')",
        "input_df.sink_ipc('{}/sub/new.arrow', mkdir=True)",
        "input_df.sink_csv('{}/old.csv', lazy=True).collect()",
        "input_df.sink_parquet(pl.PartitionBy('{}/parts', key='a'), mkdir=True)",
        "import pyarrow.parquet as pq; pq.write_table(input_df.collect().to_arrow(), '{}/old.csv')",
        "import sqlite3; sqlite3.connect('{}/old.db').execute('drop table t')",
        "import shutil; shutil.rmtree('{}')",
        "import os; os.truncate('{}/old.csv', 0)",
    ],
)
def test_polars_code_cannot_write_a_real_file(worker, real, statement):
    case = chain(ROWS, code(f"{statement.format(real)}\noutput_df = input_df"))
    flow = load_case(save(case, real.parent / "flow.yaml"))
    assert verdicts(worker, flow, (Side.POLARS,)) == {Side.POLARS: "needs-service"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "refused"),
    [
        ("duckdb", "write to {real}/shop.duckdb"),
        ("deltalake", "write to {real}/table"),
        pytest.param("url-in-sql", "reach {url}", marks=pytest.mark.nightly),  # Polars tries again for several seconds
    ],
)
def test_native_code_is_stopped_and_the_reason_says_from_what(worker, server, tmp_path, name, refused):
    real = tmp_path / "real"
    deltalake.write_deltalake(real / "table", pa.table({"k": ["old"], "v": [7]}))
    with duckdb.connect(real / "shop.duckdb") as database:
        database.execute("create table t as select 7")
    before = contents(real)
    text = (FLOWS / f"{name}.yaml").read_text().replace("__REAL__", str(real)).replace("127.0.0.1:__PORT__", server)
    (tmp_path / "flow.yaml").write_text(text)
    outcome = worker.diagnose(load_case(tmp_path / "flow.yaml"), Request()).outcomes[Side.POLARS]
    assert contents(real) == before
    assert outcome.verdict == "needs-service"
    assert refused.format(real=real, url=f"http://{server}") in outcome.reason


def test_a_program_that_a_flow_starts_is_confined_too(worker, real):
    statement = f"import subprocess; subprocess.run(['touch', '{real}/new'], check=True)"
    assert "CalledProcessError" in error_of(worker, statement)


def test_words_of_refusal_in_the_data_excuse_nothing(worker, tmp_path):
    case = chain(source(a=["Permission denied"]), code("input_df.select(pl.col('a').cast(pl.Int64))"))
    assert checked(worker, case, tmp_path) == {"both-error"}


def test_a_database_writer_does_not_open_the_database(worker, real):
    connection = {"database_type": "sqlite", "database": str(real / "old.db")}
    settings = {"connection_mode": "inline", "database_connection": connection, "table_name": "t"}
    case = chain(ROWS, ("database_writer", {"database_write_settings": settings}))
    assert checked(worker, case, real.parent) == {"refused"}


@pytest.mark.parametrize(
    "make",
    [
        pytest.param(lambda at: chain(read_csv(f"http://{at}/a.csv")), id="read"),
        pytest.param(
            lambda at: chain(Node(1, "rest_api_reader", {"rest_api_settings": {"url": f"http://{at}/rows"}})), id="rest"
        ),
        pytest.param(lambda at: chain(ROWS, code(f"pl.read_csv('http://{at}/a.csv')")), id="urllib"),
        pytest.param(
            lambda at: chain(ROWS, code(f"import psycopg2; psycopg2.connect('postgresql://user@{at}/db')")), id="libpq"
        ),
        pytest.param(  # Polars tries again for several seconds
            lambda at: chain(ROWS, code(f"pl.io.scan_csv('http://{at}/a.csv')")), id="scan", marks=pytest.mark.nightly
        ),
    ],
)
def test_a_flow_reaches_no_server(worker, server, tmp_path, monkeypatch, make):
    monkeypatch.setattr(worker, "limits", type(worker.limits)(seconds=120))  # the server would never answer
    flow = load_case(save(make(server), tmp_path / "flow.yaml"))
    assert verdicts(worker, flow, (Side.POLARS,)) == {Side.POLARS: "needs-service"}


def test_python_code_reaches_no_server(worker, server):
    case = Case([], program=[f"import urllib.request as r; df = r.urlopen('http://{server}/', timeout=1)"])
    assert verdicts(worker, case, (Side.API,)) == {Side.API: "both-error"}


@on_linux
@pytest.mark.parametrize("kind", ["socket.AF_INET, socket.SOCK_DGRAM", "socket.AF_UNIX"], ids=["udp", "unix"])
def test_no_other_kind_of_socket_can_be_opened(worker, kind):
    assert "PermissionError" in error_of(worker, f"import socket; socket.socket({kind})")


WITHOUT_LANDLOCK = """
import errno, os, sys, pyseccomp, pytest
from parity import load_case
from parity.errors import InputError
from parity.runner.client import Worker

old_kernel = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
old_kernel.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
old_kernel.load()
with Worker() as worker:
    with_code, without_code = (load_case(path) for path in sys.argv[1:])
    worker.admit(lambda: without_code)
    with pytest.raises(InputError, match="cannot confine it.*PARITY_UNCONFINED=1"):
        worker.admit(lambda: with_code)
    assert worker.diagnose(with_code).outcomes["polars"].verdict == "match"  # as a generated flow is checked
    os.environ["PARITY_UNCONFINED"] = "1"
    worker.admit(lambda: with_code)
"""


@on_linux
@pytest.mark.slow
@pytest.mark.nightly
def test_without_confinement_a_users_own_code_needs_their_consent():
    flows = [FLOWS / "sql-count.yaml", FLOWS / "record-id.yaml"]
    done = subprocess.run([sys.executable, "-c", WITHOUT_LANDLOCK, *flows], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.slow
def test_a_run_leaves_home_and_the_users_flowfile_settings_alone(real, server, tmp_path):
    (tmp_path / "tmp").mkdir()
    theirs = {
        "HOME": str(real),
        "XDG_CONFIG_HOME": str(real / "config"),
        "FLOWFILE_STORAGE_DIR": str(real / "storage"),
        "FLOWFILE_DATABASE_URL": f"sqlite:///{real}/old.db",
        "FLOWFILE_WORKER_PORT": server.partition(":")[2],  # a pivot dials the worker service
        "WORKER_HOST": "127.0.0.1",
        "TMPDIR": str(tmp_path / "tmp"),
    }
    done = parity("check", save(counted_nulls(), tmp_path / "flow.yaml"), cwd=tmp_path, env=os.environ | theirs)
    assert done.returncode == 1, done.stderr
    assert list((tmp_path / "tmp").iterdir()) == []
