"""The first rows of a user's file, as a carried file that is read in the same way."""

import codecs
import csv
import gzip
import io
import json
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from parity.failure import CAUGHT
from parity.flow.case import Settings
from parity.flow.shapes import FileSpec, InlineColumn, InlineTable
from parity.flow.tables import to_frame, to_table

SCANNED_ROWS = 10_000  # of each input: as many as the engine infers a CSV file's types from
_TOP_ROWS = 50  # of a table on a sheet, which tell in which column it starts


class CannotSampleError(Exception):
    """A carried table cannot stand for this input."""


def read_head(path: Path, file_type: str, options: Settings) -> FileSpec:
    match file_type:
        case "csv":
            return _csv_head(path, options)
        case "excel":
            return _excel_head(path, options)
        case "parquet":
            frame = pl.read_parquet(path, n_rows=SCANNED_ROWS, glob=False)
        case "ipc" | "ipc_stream" | "ndjson" | "avro":
            with path.open("rb") as file:
                frame = getattr(pl, f"read_{file_type}")(file, n_rows=SCANNED_ROWS)
        case _:
            raise CannotSampleError(f"{file_type} files cannot be varied")
    return {"format": file_type, "table": as_table(frame)}


def _csv_head(path: Path, options: Settings) -> FileSpec:
    """Cells stay the text that they are, so that each side still has to parse them."""
    delimiter, quote = options.get("delimiter", ","), options.get("quote_char", '"')
    encoding, errors = options.get("encoding", "utf-8"), "strict"
    if encoding.lower().endswith("lossy"):
        encoding, errors = "utf-8", "replace"
    open_file = gzip.open if path.suffix.lower() == ".gz" else open
    with open_file(path, "rb") as raw:
        first_line = raw.readline()
    if first_line.startswith(codecs.BOM_UTF8):
        encoding = "utf-8-sig"
    with open_file(path, "rt", encoding=encoding, errors=errors, newline="") as file:
        preamble = [line.rstrip("\r\n") for line in islice(file, options.get("starting_from_line", 0))]
        rows = list(islice(filter(None, csv.reader(file, delimiter=delimiter, quotechar=quote)), SCANNED_ROWS))
    if not rows:
        raise CannotSampleError("it is empty")
    has_header = options.get("has_headers", True)
    names = rows.pop(0) if has_header else [f"column_{place + 1}" for place in range(len(rows[0]))]
    data = [[_cell(row, place) for row in rows] for place in range(len(names))]
    columns = [InlineColumn(name=name, data_type=_inferred(cells)) for name, cells in zip(names, data, strict=True)]
    return {
        "format": "csv",
        "table": {"columns": columns, "data": data},
        "header": has_header,
        "preamble": preamble,
        "delimiter": delimiter,
        "quote": quote,
        "newline": "\r\n" if first_line.endswith(b"\r\n") else "\n",
        "encoding": encoding,
    }


def _cell(row: list[str], place: int) -> str | None:
    if place >= len(row):
        return None
    return row[place] or None


def _inferred(cells: Sequence[str | None]) -> str:
    """The type of the values that a column of text holds."""
    text = io.BytesIO()
    pl.DataFrame({"cells": cells}, {"cells": pl.String}).write_csv(text)
    frame = pl.read_csv(text.getvalue(), try_parse_dates=True, infer_schema_length=None, ignore_errors=True)
    return str(frame.dtypes[0])


def _excel_head(path: Path, options: Settings) -> FileSpec:
    """The table keeps its place. Above it, a row is blank where it was, since a reader may skip those by itself."""
    import openpyxl

    skipped, has_header = options.get("start_row") or 0, options.get("has_headers", True)
    sheet, last_row = options.get("sheet_name") or None, options.get("end_row") or SCANNED_ROWS
    book = openpyxl.load_workbook(path, read_only=True)
    top = list((book[sheet] if sheet else book.worksheets[0]).iter_rows(max_row=skipped + _TOP_ROWS, values_only=True))
    margin = min((place for row in top[skipped:] for place, cell in enumerate(row) if cell is not None), default=0)

    reading: Settings = {"header_row": skipped} if has_header else {"header_row": None, "skip_rows": skipped}
    reading["n_rows"] = min(last_row + 1 - skipped - has_header, SCANNED_ROWS)
    frame = pl.read_excel(
        path,
        sheet_name=sheet,
        has_header=has_header,
        read_options=reading,
        drop_empty_cols=False,
        infer_schema_length=None,
    )
    spec: FileSpec = {"format": "excel", "table": as_table(frame), "header": has_header, "margin": margin}
    spec["preamble"] = ["above the table" if any(row) else "" for row in top[:skipped]]
    return {**spec, "sheet": sheet} if sheet else spec


def as_table(frame: pl.DataFrame) -> InlineTable:
    columns = [InlineColumn(name=name, data_type=str(dtype)) for name, dtype in frame.schema.items()]
    return {"columns": columns, "data": [_cells(column, frame[column["name"]]) for column in columns]}


def _cells(column: InlineColumn, values: pl.Series) -> list[Any]:
    """A file can hold more than a manual input can: lists and structs too."""
    if inline := to_table(values.to_frame()):
        return list(inline["data"][0])
    with suppress(*CAUGHT):
        cells: list[Any] = json.loads(json.dumps(values.to_list(), default=str))
        if to_frame({"columns": [column], "data": [cells]}).to_series().equals(values, check_dtypes=True):
            return cells
    raise CannotSampleError(f"a flow file cannot hold the values of {values.name!r}")
