"""Checking a user's flow leaves their files, databases, services and home alone."""

import os
import select
import socket
import sqlite3
from contextlib import closing

import pytest
from flows import code, counted_nulls, read_csv, verdicts, write_csv
from helpers import chain, parity, save, source

from parity.flow.case import Case, Node
from parity.flow.loading import load_case
from parity.sides import Side

ROWS = source(a=[1, 2])


def checked(worker, case, folder):
    """The verdicts of a saved flow, as `parity check` gets them."""
    return set(verdicts(worker, load_case(save(case, folder / "flow.yaml")), strict=True).values())


@pytest.fixture
def real(tmp_path):
    """A folder of the user's, which must be the same afterwards."""
    folder = tmp_path / "real"
    folder.mkdir()
    (folder / "old.csv").write_text("a\n7\n")
    with closing(sqlite3.connect(folder / "old.db")) as database:
        database.execute("create table t (a)")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    yield folder
    assert {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")} == before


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
    assert checked(worker, case, real.parent) == {"match"}


def test_a_case_built_in_code_cannot_write_outside_either(worker, real):
    assert set(verdicts(worker, chain(ROWS, write_csv(real / "old.csv"))).values()) == {"needs-service"}


@pytest.mark.parametrize(
    "statement",
    [
        "input_df.collect().write_csv('{}/old.csv')",
        "input_df.collect().write_parquet(file='{}/new.parquet')",
        "input_df.collect().write_excel('{}/new.xlsx')",
        "input_df.collect().write_database('t', 'sqlite:///{}/old.db', if_table_exists='replace')",
        "input_df.sink_ipc('{}/sub/new.arrow', mkdir=True)",
        "input_df.sink_csv('{}/old.csv', lazy=True).collect()",
        "input_df.sink_parquet(pl.PartitionBy('{}/parts', key='a'), mkdir=True)",
        "input_df.collect().write_parquet('{}/parts', partition_by='a')",
    ],
)
def test_polars_code_cannot_write_a_real_file(worker, real, statement):
    case = chain(ROWS, code(f"{statement.format(real)}\noutput_df = input_df"))
    assert checked(worker, case, real.parent) == {"needs-service"}


def test_a_database_writer_does_not_open_the_database(worker, real):
    connection = {"database_type": "sqlite", "database": str(real / "old.db")}
    settings = {"connection_mode": "inline", "database_connection": connection, "table_name": "t"}
    case = chain(ROWS, ("database_writer", {"database_write_settings": settings}))
    assert checked(worker, case, real.parent) == {"needs-service"}


@pytest.mark.parametrize(
    "make",
    [
        lambda at: chain(read_csv(f"http://{at}/a.csv")),
        lambda at: chain(Node(1, "rest_api_reader", {"rest_api_settings": {"url": f"http://{at}/rows"}})),
        lambda at: chain(ROWS, code(f"pl.scan_parquet('http://{at}/a.parquet')")),
        lambda at: chain(ROWS, code(f"pl.scan_csv(source=['http://{at}/a.csv'])")),
        lambda at: chain(ROWS, code(f"pl.read_csv('http://{at}/a.csv')")),
        lambda at: chain(ROWS, code(f"pl.read_database_uri('select 1', 'postgresql://user@{at}/db')")),
        lambda at: chain(ROWS, code(f"pl.sql(\"select * from read_parquet('http://{at}/a.parquet')\")")),
        lambda at: chain(ROWS, code(f"input_df.sql(\"select * from read_csv('http://{at}/a.csv')\")")),
        lambda at: chain(
            ROWS, ("sql_query", {"sql_query_input": {"sql_code": f"select * from read_csv('http://{at}/a.csv')"}})
        ),
    ],
    ids=["read", "rest", "scan", "scan-list", "eager-read", "database", "polars-sql", "frame-sql", "sql-node"],
)
def test_a_flow_reaches_no_server(worker, server, tmp_path, monkeypatch, make):
    monkeypatch.setattr(worker, "limits", type(worker.limits)(seconds=10))  # the server would never answer
    assert checked(worker, make(server), tmp_path) == {"needs-service"}


def test_python_code_reaches_no_server(worker, server):
    case = Case([], program=[f"import urllib.request as r; df = r.urlopen('http://{server}/', timeout=1)"])
    assert verdicts(worker, case, (Side.API,)) == {Side.API: "both-error"}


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
