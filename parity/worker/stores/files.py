"""Making the files that a case carries. `FileSpec` lists their formats."""

import base64
import csv
import gzip
import io
import json
import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl

from parity.errors import InputError
from parity.failure import CAUGHT, Failure
from parity.flow.shapes import FileSpec, InlineTable
from parity.flow.tables import to_frame
from parity.worker.stores.databases import write_database
from parity.worker.stores.stand_ins import UnclearError, read_stand_in

_EXCEL_OPTIONS = {
    "default_date_format": "yyyy-mm-dd",
    "in_memory": True,
    "nan_inf_to_errors": True,
    "strings_to_formulas": False,
}


def write_file(path: Path, spec: FileSpec) -> None:
    """A Delta table is a folder, and every other format one file."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _write(path, spec)
    except InputError:
        raise
    except UnclearError as error:
        raise InputError(f"{spec['source']} cannot stand in for {spec.get('replaces', 'a node')}: {error}") from error
    except CAUGHT as error:
        if "source" in spec:
            raise InputError(f"{spec['source']} cannot be read: {Failure.of(error)}") from error
        raise InputError(f"the carried file {path.name} cannot be made: {Failure.of(error)}") from error


def file_contents(files: dict[str, FileSpec], folder: Path) -> dict[str, bytes]:
    """Carried files as they are on disk, made in `folder`. A Delta table gives an entry for each file in it."""
    for name, spec in files.items():
        write_file(folder / name, spec)
    made = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in made}


def _write(path: Path, spec: FileSpec) -> None:
    match spec["format"]:
        case "text" | "custom_node":
            path.write_bytes(spec["text"].encode(spec.get("encoding", "utf-8")))
        case "flow":
            path.write_text(json.dumps(spec["flow"], default=str), encoding="utf-8")
        case "catalog" | "api" | "s3":
            path.write_text(json.dumps(spec), encoding="utf-8")
        case "bytes":
            path.write_bytes(base64.b64decode(spec["base64"]))
        case "copy":
            shutil.copyfile(spec["source"], path)
            if "overwritten" in spec:
                _double_the_last_rows(path, spec["overwritten"])
            os.utime(path, (0, os.path.getmtime(spec["source"])))  # which tells whether a side has written it again
        case "stand_in":
            read_stand_in(Path(spec["source"]), spec).write_parquet(path)
        case "csv":
            text = _csv(spec).encode(spec.get("encoding", "utf-8"), "replace")
            path.write_bytes(gzip.compress(text, mtime=0) if path.suffix.lower() == ".gz" else text)
        case "excel":
            path.write_bytes(_excel(spec))
        case "sqlite" | "duckdb":
            write_database(path, spec)
        case "delta":
            _write_delta(path, spec)
        case "parquet" | "ipc" | "ipc_stream" | "ndjson" | "avro" as name:
            content = io.BytesIO()  # on a full disk, Polars loses the cause for Avro, and the error itself for NDJSON
            getattr(to_frame(spec["table"]), f"write_{name}")(content)
            path.write_bytes(content.getvalue())
        case unknown:
            raise ValueError(f"unknown format {unknown!r}")


def _double_the_last_rows(workbook: Path, sheets: list[str]) -> None:
    import openpyxl

    with suppress(*CAUGHT):  # both sides then meet the file as it is
        book = openpyxl.load_workbook(workbook)
        for sheet in [book[name] for name in sheets if name in book]:
            sheet.append([cell.value for cell in sheet[sheet.max_row]])
        book.save(workbook)


def _rows(spec: FileSpec, table: InlineTable, columns: list[list[Any]]) -> list[Any]:
    rows: list[Any] = [[line] for line in spec.get("preamble", [])]
    if spec.get("header", True):
        rows.append([column["name"] for column in table["columns"]])
    rows.extend(zip(*columns, strict=True))
    return rows


def _csv(spec: FileSpec) -> str:
    text = io.StringIO()
    writer = csv.writer(
        text,
        delimiter=spec.get("delimiter", ","),
        quotechar=spec.get("quote", '"'),
        lineterminator=spec.get("newline", "\n"),
    )
    writer.writerows(_rows(spec, spec["table"], spec["table"]["data"]))
    writer.writerows(spec.get("ragged", []))
    return text.getvalue()


def _excel(spec: FileSpec) -> bytes:
    import xlsxwriter  # type: ignore[import-untyped]

    tables = {spec.get("sheet", "Sheet1"): spec["table"]} if "table" in spec else spec.get("tables", {})
    sheets: dict[str, list[Any]] = {name: [["other"], [1]] for name in spec.get("sheets_before", [])}
    for name, table in tables.items():
        sheets[name] = _rows(spec, table, [column.to_list() for column in to_frame(table)])
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, _EXCEL_OPTIONS) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for place, row in enumerate(rows):
                sheet.write_row(place, spec.get("margin", 0), row)
    return content.getvalue()


def _write_delta(path: Path, spec: FileSpec) -> None:
    if "source" in spec:
        shutil.copytree(spec["source"], path)
        for folder in (path, *filter(Path.is_dir, path.rglob("*"))):
            folder.chmod(0o700)  # the original may be read-only
        if spec.get("overwritten"):
            pl.scan_delta(path).head(1).collect().write_delta(path, mode="append")
        return
    mode = spec.get("history", "overwrite")
    options: dict[str, Any] = {"schema_mode": "overwrite" if mode == "overwrite" else "merge"}
    if spec.get("track_changes"):
        options["configuration"] = {"delta.enableChangeDataFeed": "true"}
    for table in [*spec.get("earlier", []), spec["table"]]:
        to_frame(table).write_delta(path, mode=mode, delta_write_options=options)
