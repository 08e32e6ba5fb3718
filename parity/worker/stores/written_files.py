"""Reading a written file back as tables. Quoting and compression are not data."""

import csv
import gzip
import hashlib
import io
import json
import sys
from pathlib import Path

import polars as pl

from parity.oracle.frames import take
from parity.oracle.json_keys import KEYS_IN_ORDER, with_sorted_fields
from parity.worker.running.failure import CAUGHT

Tables = dict[str, pl.DataFrame]

RAW_LINES = "line of the file"  # the one column of a written text that is no table
RAW_BYTES = "bytes of the file"  # the one column of a file that cannot be read as its type at all
_GZIP_START = b"\x1f\x8b"


def read_folder(folder: Path, file_type: str, delimiter: str = ",") -> Tables:
    """The tables in a folder, by file and sheet."""
    tables = {}
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            for sheet, table in read_file(path.read_bytes(), file_type, delimiter).items():
                tables[f"{path.relative_to(folder)} {sheet}".strip()] = table
    return tables


def read_file(content: bytes, file_type: str, delimiter: str = ",") -> Tables:
    """By sheet. A file that cannot be read is described by its bytes."""
    try:
        if file_type == "excel":
            return _read_excel(content)
        if file_type == "csv":
            return {"": _read_csv(content, delimiter)}
        if file_type == "ndjson":
            return {"": _read_ndjson(content)}
        return {"": getattr(pl, f"read_{file_type}")(io.BytesIO(content))}
    except CAUGHT:
        summary = f"{len(content):,} bytes with the SHA-256 {hashlib.sha256(content).hexdigest()}"
        return {"": pl.DataFrame({RAW_BYTES: [summary]})}


def _read_ndjson(content: bytes) -> pl.DataFrame:
    """With the columns in the order of the first line, and with types that every process agrees on."""
    table = pl.read_ndjson(content, infer_schema_length=None)
    schema = {name: with_sorted_fields(dtype) for name, dtype in table.schema.items()}
    if schema != dict(table.schema):
        table = pl.read_ndjson(content, schema=schema)
    if table.width <= KEYS_IN_ORDER:
        return table
    # Read as CSV, so that Polars decompresses it. JSON holds no bare control character, so each line is one cell.
    first_line = pl.read_csv(content, separator="\x01", quote_char=None, has_header=False, n_rows=1).item()
    first = list(json.loads(first_line))
    later = sorted(set(table.columns).difference(first))
    return take(table, [*first, *later])


def _read_csv(content: bytes, delimiter: str) -> pl.DataFrame:
    if content.startswith(_GZIP_START):
        content = gzip.decompress(content)
    text = content.decode("utf-8", "backslashreplace")
    table = _rectangle(text, delimiter)
    if table is not None:
        return table
    limit = csv.field_size_limit(sys.maxsize)
    try:
        return _raw_lines([row or [""] for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)])
    finally:
        csv.field_size_limit(limit)  # the setting is global, and Flowfile is to run with its own


def _rectangle(text: str, delimiter: str) -> pl.DataFrame | None:
    """The cells as text, if every line has as many as the header and no two columns have one name."""
    if text.startswith("\ufeff"):  # Polars would drop the mark unseen
        return None
    try:
        cells = pl.read_csv(text.encode(), separator=delimiter, has_header=False, infer_schema=False)
    except (pl.exceptions.PolarsError, ValueError):
        return None
    cells = cells.fill_null("")  # an empty field is the same with quotes and without
    names = cells.row(0)
    # Polars skips some blank lines and pads a short one, so count what stands between the cells.
    between_lines = text.removesuffix("\n").count("\n") - _count_within(cells, "\n", text)
    between_cells = text.count(delimiter) - _count_within(cells, delimiter, text)
    regular = between_lines == cells.height - 1 and between_cells == cells.height * (cells.width - 1)
    if not regular or len(set(names)) < len(names):
        return None
    return pl.DataFrame(dict(zip(names, cells.slice(1), strict=True)))


def _count_within(cells: pl.DataFrame, character: str, text: str) -> int:
    if '"' not in text:
        return 0
    return sum(int(column.str.count_matches(character, literal=True).sum()) for column in cells)


def _read_excel(content: bytes) -> Tables:
    import openpyxl

    tables = {}
    for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True).worksheets:
        rows = [["" if cell is None else str(cell) for cell in row] for row in sheet.values]
        if rows and len(set(rows[0])) == len(rows[0]) and all(len(row) == len(rows[0]) for row in rows):
            tables[sheet.title] = pl.DataFrame(rows[1:], schema=dict.fromkeys(rows[0], pl.String), orient="row")
        else:
            tables[sheet.title] = _raw_lines(rows)
    return tables


def _raw_lines(rows: list[list[str]]) -> pl.DataFrame:
    return pl.DataFrame({RAW_LINES: [repr(row) for row in rows]}, schema={RAW_LINES: pl.String})
