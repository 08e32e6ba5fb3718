"""The files that a case carries, and the files that it writes.

A carried file is described by its `format`:
- csv, excel, parquet, ipc, ipc_stream, ndjson, avro: a `table` in the shape of a manual input, and options
- sqlite: a `table` under the name `table_name`; the file's stem is the name of its stored connection
- text, custom_node: `text`; flow: a subflow's content under `flow`
- bytes: `base64`; copy: the path of a `source`
"""

import base64
import csv
import gzip
import io
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

import polars as pl

from parity.errors import InputError
from parity.flow.case import Settings
from parity.worker.failure import CAUGHT
from parity.worker.tables import to_frame

RAW_LINES = "line of the file"  # the one column of a written text that is no table
_SQLITE_TYPES = {"Int64": "INTEGER", "Float64": "REAL", "Boolean": "BOOLEAN", "Date": "DATE"}


def write_file(path: Path, spec: Settings) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _write(path, spec)
    except CAUGHT as error:
        raise InputError(f"the carried file {path.name} cannot be made: {error!r}") from error


def _write(path: Path, spec: Settings) -> None:
    match spec["format"]:
        case "text" | "custom_node":
            path.write_bytes(spec["text"].encode(spec.get("encoding", "utf-8")))
        case "flow":
            path.write_text(json.dumps(spec["flow"]), encoding="utf-8")
        case "bytes":
            path.write_bytes(base64.b64decode(spec["base64"]))
        case "copy":
            shutil.copyfile(spec["source"], path)
        case "csv":
            path.write_bytes(_csv(spec).encode(spec.get("encoding", "utf-8"), "replace"))
        case "excel":
            _write_excel(path, spec)
        case "sqlite":
            _write_sqlite(path, spec)
        case "parquet" | "ipc" | "ipc_stream" | "ndjson" | "avro" as name:
            getattr(to_frame(spec["table"]), f"write_{name}")(path)
        case unknown:
            raise ValueError(f"unknown format {unknown!r}")


def _rows(spec: Settings) -> list[Any]:
    header = [[column["name"] for column in spec["table"]["columns"]]] if spec.get("header", True) else []
    return [*([line] for line in spec.get("preamble", [])), *header, *zip(*spec["table"]["data"], strict=True)]


def _csv(spec: Settings) -> str:
    text = io.StringIO()
    dialect = {"delimiter": spec.get("delimiter", ","), "quotechar": spec.get("quote", '"')}
    writer = csv.writer(text, lineterminator=spec.get("newline", "\n"), **dialect)
    writer.writerows([*_rows(spec), *spec.get("ragged", [])])
    return text.getvalue()


def _write_excel(path: Path, spec: Settings) -> None:
    import xlsxwriter  # type: ignore[import-untyped]

    frame = to_frame(spec["table"])
    rows = _rows({**spec, "table": {**spec["table"], "data": [column.to_list() for column in frame]}})
    options = {"default_date_format": "yyyy-mm-dd", "nan_inf_to_errors": True, "strings_to_formulas": False}
    with xlsxwriter.Workbook(path, {**options, "in_memory": True}) as book:
        for name in spec.get("sheets_before", []):
            book.add_worksheet(name).write_column(0, 0, ["other", 1])
        sheet = book.add_worksheet(spec.get("sheet", "Sheet1"))
        for place, row in enumerate(rows):
            sheet.write_row(place, 0, row)


def _write_sqlite(path: Path, spec: Settings) -> None:
    columns, name = spec["table"]["columns"], spec.get("table_name", "t")
    fields = ", ".join(f"{_quoted(c['name'])} {_SQLITE_TYPES.get(c['data_type'], 'TEXT')}" for c in columns)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("pragma synchronous = off")
        database.execute(f"create table {_quoted(name)} ({fields})")
        marks = ", ".join("?" * len(columns))
        database.executemany(f"insert into {_quoted(name)} values ({marks})", zip(*spec["table"]["data"], strict=True))


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def read_output(folder: Path, settings: Settings) -> dict[str, pl.DataFrame]:
    """The tables in an output node's folder, by file and sheet. Quoting and compression are not data."""
    tables: dict[str, pl.DataFrame] = {}
    for path in sorted(folder.glob("*")):
        try:
            found = _read_tables(path, settings)
        except CAUGHT as error:
            found = {"": pl.DataFrame({"unreadable": [type(error).__name__]})}
        tables |= {f"{path.name} {part}".strip(): table for part, table in found.items()}
    return tables


def _read_tables(path: Path, settings: Settings) -> dict[str, pl.DataFrame]:
    content = path.read_bytes()
    if settings["file_type"] == "csv":
        text = (gzip.decompress(content) if content[:2] == b"\x1f\x8b" else content).decode("utf-8", "backslashreplace")
        delimiter = (settings.get("table_settings") or {}).get("delimiter", ",")
        return {
            "": _text_table([row or [""] for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)])
        }
    if settings["file_type"] == "excel":
        import openpyxl

        sheets = openpyxl.load_workbook(io.BytesIO(content)).worksheets
        return {s.title: _text_table([["" if c is None else str(c) for c in row] for row in s.values]) for s in sheets}
    return {"": getattr(pl, f"read_{settings['file_type']}")(io.BytesIO(content))}


def read_database(path: Path) -> dict[str, pl.DataFrame]:
    tables = {}
    with closing(sqlite3.connect(path)) as database:
        for (name,) in database.execute("select name from sqlite_master where type = 'table'").fetchall():
            cursor = database.execute(f"select * from {_quoted(name)}")
            rows = [[repr(value) for value in row] for row in cursor]
            tables[f"table {name}"] = _text_table([[column[0] for column in cursor.description], *rows])
    return tables


def _text_table(rows: list[list[str]]) -> pl.DataFrame:
    if rows and all(len(row) == len(set(rows[0])) == len(rows[0]) for row in rows):
        return pl.DataFrame(rows[1:], schema=dict.fromkeys(rows[0], pl.String), orient="row")
    return pl.DataFrame({RAW_LINES: [repr(row) for row in rows]}, schema={RAW_LINES: pl.String})
