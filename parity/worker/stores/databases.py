"""The SQLite and DuckDB files that a case carries."""

import sqlite3
from collections.abc import Collection
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import polars as pl

from parity.flow.database_copy import copy_database
from parity.flow.shapes import FileSpec, InlineTable
from parity.flow.tables import to_frame

_SQLITE_TYPES = {
    "Int64": "INTEGER",
    "Float64": "REAL",
    "Boolean": "BOOLEAN",
    "Date": "DATE",
    "Datetime": "DATETIME",
    "Null": "NUMERIC",  # a column of text would turn the numbers that are written into it into text
}
_LIST_TABLES = {
    "sqlite": "select name from sqlite_master where type in ('table', 'view') and name not like 'sqlite!_%' escape '!'",
    "duckdb": "select if(table_schema = 'main', table_name, table_schema || '.' || table_name) "
    "from information_schema.tables",
}


def connect(path: Path, spec: FileSpec) -> "closing[Any]":
    if spec["format"] == "sqlite":
        return closing(sqlite3.connect(path))
    import duckdb

    return closing(duckdb.connect(path))


def write_database(path: Path, spec: FileSpec) -> None:
    tables = dict(spec.get("tables", {}))
    if "table" in spec:
        tables[spec.get("table_name", "t")] = spec["table"]
    if "source" in spec:
        copy_database(Path(spec["source"]), path)
    with connect(path, spec) as database:
        if spec["format"] == "sqlite":
            database.execute("pragma synchronous = off")
            database.execute("pragma journal_mode = delete")  # takes in a copied log, so that one file holds all
        add_table = _add_to_sqlite if spec["format"] == "sqlite" else _add_to_duckdb
        for name, table in tables.items():
            add_table(database, name, table)
        for name in spec.get("overwritten", []) if "source" in spec else []:
            _double_a_row(database, _quoted(name) if spec["format"] == "sqlite" else _in_duckdb(name))


def _double_a_row(database: Any, table: str) -> None:
    """Where a key forbids that, a row is deleted. A table that is not there stays so."""
    doubling = f"insert into {table} select * from {table} limit 1"
    deleting = f"delete from {table} where rowid = (select min(rowid) from {table})"
    for statement in (doubling, deleting):
        with suppress(Exception):
            database.execute(statement)
            database.commit()
            return


def _add_to_sqlite(database: sqlite3.Connection, name: str, table: InlineTable) -> None:
    fields = [f"{_quoted(c['name'])} {_SQLITE_TYPES.get(c['data_type'], 'TEXT')}" for c in table["columns"]]
    marks = ", ".join("?" for _ in fields)
    with database:
        database.execute(f"create table {_quoted(name)} ({', '.join(fields)})")
        database.executemany(f"insert into {_quoted(name)} values ({marks})", zip(*table["data"], strict=True))


def _add_to_duckdb(database: Any, name: str, table: InlineTable) -> None:
    schema, _, _ = name.rpartition(".")
    if schema:
        database.execute(f"create schema if not exists {_quoted(schema)}")
    database.register("given_rows", to_frame(table))
    database.execute(f"create table {_in_duckdb(name)} as select * from given_rows")


def read_tables(path: Path, spec: FileSpec, limit: int) -> dict[str, pl.DataFrame]:
    """Every table and view with its types, by name. A DuckDB table outside the main schema is "schema.table"."""
    tables = {}
    with connect(path, spec) as database:
        for name in _table_names(database, spec):
            if spec["format"] == "duckdb":
                tables[name] = database.execute(f"select * from {_in_duckdb(name)} limit {limit}").pl()
            else:
                columns = _sqlite_columns(database, f"select * from {_quoted(name)} limit {limit}")
                tables[name] = pl.DataFrame(columns, strict=False)
    return tables


def read_written_table(path: Path, spec: FileSpec, name: str) -> pl.DataFrame | None:
    """One table, if it is there. A cell of SQLite's has a type of its own, so each is given as its `repr`."""
    with connect(path, spec) as database:
        if name.lower() not in map(str.lower, _table_names(database, spec)):
            return None
        if spec["format"] == "duckdb":
            frame: pl.DataFrame = database.execute(f"select * from {_in_duckdb(name)}").pl()
            return frame
        columns = _sqlite_columns(database, f"select * from {_quoted(name)}")
    texts = {name: list(map(repr, cells)) for name, cells in columns.items()}
    return pl.DataFrame(texts, schema=dict.fromkeys(texts, pl.String))


def damaged_tables(path: Path, original: Path, spec: FileSpec, read: Collection[str]) -> dict[str, str]:
    """Each table that is gone, and each that has other rows and is among the lower-case names in `read`.

    Any other table may be a log or a state of the script's own.
    """
    damage = {}
    with connect(original, spec) as before, connect(path, spec) as after:
        remaining = _table_names(after, spec)
        for name in _table_names(before, spec):
            if name not in remaining:
                damage[name] = "dropped"
            elif name.lower() in read and _checksum(before, spec, name) != _checksum(after, spec, name):
                damage[name] = "changed"
    return damage


def _checksum(database: Any, spec: FileSpec, name: str) -> object:
    if spec["format"] == "duckdb":
        return database.execute(f"select sum(hash(whole_row)) from {_in_duckdb(name)} as whole_row").fetchone()
    return sum(map(hash, database.execute(f"select * from {_quoted(name)}")))


def _table_names(database: Any, spec: FileSpec) -> list[str]:
    return [name for (name,) in database.execute(_LIST_TABLES[spec["format"]]).fetchall()]


def _sqlite_columns(database: sqlite3.Connection, query: str) -> dict[str, list[Any]]:
    cursor = database.execute(query)
    names, rows = [column[0] for column in cursor.description], cursor.fetchall()
    return {name: [row[place] for row in rows] for place, name in enumerate(names)}


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _in_duckdb(name: str) -> str:
    return ".".join(map(_quoted, name.rsplit(".", 1)))
