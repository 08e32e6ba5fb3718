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
# A row for each column of each key: the table, the key and the column.
_LIST_KEYS = {
    "sqlite": """
        select t.name, '', c.name from sqlite_master t, pragma_table_info(t.name) c where t.type = 'table' and c.pk
        union all
        select t.name, i.name, c.name from sqlite_master t, pragma_index_list(t.name) i, pragma_index_info(i.name) c
        where t.type = 'table' and i."unique" and not i.partial and i.origin != 'pk'
    """,
    "duckdb": """
        select if(schema_name = 'main', table_name, schema_name || '.' || table_name), key, trim(unnest(names), '"')
        from (
            select schema_name, table_name, constraint_name as key, constraint_column_names as names
            from duckdb_constraints() where constraint_type in ('PRIMARY KEY', 'UNIQUE')
            union all
            select schema_name, table_name, index_name, expressions::varchar[] from duckdb_indexes() where is_unique
        )
    """,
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
        for name, table in tables.items():
            columns = {column["name"] for column in table["columns"]}
            keys = list(filter(columns.issuperset, spec.get("unique", {}).get(name, [])))
            if spec["format"] == "sqlite":
                _add_to_sqlite(database, name, table, keys, spec.get("row_ids", {}).get(name))
            else:
                _add_to_duckdb(database, name, table, keys)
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


def _add_to_sqlite(
    database: sqlite3.Connection, name: str, table: InlineTable, keys: list[list[str]], row_id: str | None
) -> None:
    fields = [f"{_quoted(c['name'])} {_SQLITE_TYPES.get(c['data_type'], 'TEXT')}" for c in table["columns"]]
    marks = ", ".join("?" for _ in fields)
    fields += [f"unique ({', '.join(map(_quoted, key))})" for key in keys]
    rows = list(zip(*table["data"], strict=True))
    for place, column in enumerate(table["columns"]):
        if column["name"] == row_id:  # SQLite numbers a row that has a null there
            fields[place] = f"{_quoted(column['name'])} integer primary key"
            rows = [row for row in rows if isinstance(row[place], int | None)]
    with database:
        database.execute(f"create table {_quoted(name)} ({', '.join(fields)})")
        database.executemany(f"insert or ignore into {_quoted(name)} values ({marks})", rows)


def _add_to_duckdb(database: Any, name: str, table: InlineTable, keys: list[list[str]]) -> None:
    schema, _, _ = name.rpartition(".")
    if schema:
        database.execute(f"create schema if not exists {_quoted(schema)}")
    rows = to_frame(table)
    for key in keys:
        rows = rows.filter(pl.struct(key).is_first_distinct() | pl.any_horizontal(pl.col(key).is_null()))
    database.register("given_rows", rows)
    database.execute(f"create table {_in_duckdb(name)} as select * from given_rows")
    for number, key in enumerate(keys):
        index = _quoted(f"key {number} of {name}")
        database.execute(f"create unique index {index} on {_in_duckdb(name)} ({', '.join(map(_quoted, key))})")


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


def read_keys(path: Path, spec: FileSpec) -> dict[str, list[list[str]]]:
    """The primary and unique keys of each table that the spec holds. One on an expression is left out."""
    keys: dict[str, dict[str, list[str]]] = {name: {} for name in spec["tables"]}
    with connect(path, spec) as database:
        for name, key, column in database.execute(_LIST_KEYS[spec["format"]]).fetchall():
            keys.get(name, {}).setdefault(key, []).append(column)
    found = {}
    for name, table in spec["tables"].items():
        columns = {column["name"] for column in table["columns"]}
        found[name] = list(filter(columns.issuperset, keys[name].values()))
    return found


def read_row_ids(path: Path, spec: FileSpec) -> dict[str, str]:
    """The `integer primary key` of each SQLite table that the spec holds. It is the one primary key with no index."""
    query = """
        select t.name, c.name from sqlite_master t, pragma_table_info(t.name) c
        where t.type = 'table' and c.pk and not exists (select 1 from pragma_index_list(t.name) where origin = 'pk')
    """
    with connect(path, spec) as database:
        return {name: column for name, column in database.execute(query) if name in spec["tables"]}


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
