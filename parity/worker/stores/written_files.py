"""Reading a written file back as its reader sees it. A codec, and quotes that change no cell, are not data."""

import gzip
import hashlib
import io
import json
import re
from pathlib import Path
from typing import Any

import polars as pl

from parity.failure import CAUGHT
from parity.flow.shapes import GZIP_START
from parity.oracle.frames import take
from parity.oracle.json_keys import KEYS_IN_ORDER, with_sorted_fields

Tables = dict[str, pl.DataFrame]

RAW_LINES = "line of the file"  # the one column of a written text that is no table
RAW_BYTES = "bytes of the file"  # the one column of a file that cannot be read as its type at all
SETTINGS = "setting of what was written"  # the one column of a table that describes another, or a model
STORED_TYPES, LINE_ENDS = "(stored types)", "(line ends)"  # how the names of such tables end, for Parquet and for CSV
_END_NAMES = {"\r\n": "CR LF", "\n": "LF", "\r": "CR"}


def read_folder(folder: Path, file_type: str, delimiter: str = ",") -> Tables:
    """The tables in a folder, by file and sheet."""
    tables = {}
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            for sheet, table in read_file(path.read_bytes(), file_type, delimiter).items():
                tables[f"{path.relative_to(folder)} {sheet}".strip()] = table
    return tables


def read_file(content: bytes, file_type: str, delimiter: str = ",") -> Tables:
    """By sheet, with a table for what no cell shows. A file that cannot be read is described by its bytes."""
    try:
        if file_type == "excel":
            return _read_excel(content)
        if file_type == "csv":
            return _read_csv(content, delimiter)
        if file_type == "parquet":
            return {"": pl.read_parquet(io.BytesIO(content)), STORED_TYPES: _stored_types(content)}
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


def settings_table(settings: dict[str, Any]) -> pl.DataFrame:
    return pl.DataFrame({SETTINGS: [f"{key}: {value}" for key, value in settings.items()]}, {SETTINGS: pl.String})


def _stored_types(content: bytes) -> pl.DataFrame:
    """Polars goes by a schema of its own that it adds to a Parquet file. Other readers go by these types."""
    import pyarrow.parquet  # type: ignore[import-untyped]

    try:
        columns = list(pyarrow.parquet.read_metadata(io.BytesIO(content)).schema)
    except CAUGHT:
        return settings_table({"types": "only Polars can read them"})
    types = {}
    for column in columns:
        # Writers differ in what they call the items of a list, and in whether they say that an integer is signed.
        name = re.sub(r"\.list\.(item|element)\b", "[]", column.path)
        logical = re.sub(r", is_from_converted_type.*(?=\))", "", str(column.logical_type))
        says_nothing = re.fullmatch(r"None|Int\(bitWidth=(32|64), isSigned=true\)", logical)
        types[name] = column.physical_type if says_nothing else logical
    return settings_table(types)


def _read_csv(content: bytes, delimiter: str) -> Tables:
    """The cells as text. One with nothing in it is null, and a pair of quotes is an empty text."""
    if is_compressed := content.startswith(GZIP_START):
        content = gzip.decompress(content)
    text = content.decode("utf-8", "backslashreplace")
    table = _rectangle(text, delimiter)
    if table is None:
        table = _raw_lines(_csv_rows(text, delimiter))
    compression = {"(compression)": settings_table({"compressed with": "gzip"})} if is_compressed else {}
    return {"": table, LINE_ENDS: _line_ends(text), **compression}


def _line_ends(text: str) -> pl.DataFrame:
    outside_quotes = re.sub(r'"[^"]*"', "", text) if "\r" in text else "\n"
    used = sorted({_END_NAMES[end] for end in re.findall(r"\r\n|\n|\r", outside_quotes)})
    ends_last_line = not text or text.endswith(("\n", "\r"))
    return settings_table({"lines end in": " and ".join(used), "the last line is ended": ends_last_line})


def _csv_rows(text: str, delimiter: str) -> list[list[str | None]]:
    """Python's own reader cannot tell a null from an empty text."""
    between = re.escape(delimiter)
    cell = rf'(?:"([^"]*(?:""[^"]*)*)"|([^{between}\r\n]*))({between}|\r\n|\n|\r|\Z)'
    rows: list[list[str | None]] = [[]]
    for found in re.finditer(cell, text):
        quoted, bare, end = found.groups()
        if found[0] or rows[-1]:
            rows[-1].append((bare or None) if quoted is None else quoted.replace('""', '"'))
        if end != delimiter:
            rows.append([])
    return [row for row in rows if row]


def _rectangle(text: str, delimiter: str) -> pl.DataFrame | None:
    """The cells as text, if every line has as many as the header and no two columns have one name."""
    if text.startswith("\ufeff"):  # Polars would drop the mark unseen
        return None
    try:
        cells = pl.read_csv(text.encode(), separator=delimiter, has_header=False, infer_schema=False)
    except (pl.exceptions.PolarsError, ValueError):
        return None
    names = [name or "" for name in cells.row(0)]
    # Polars skips some blank lines and pads a short one, so count what stands between the cells.
    within = "".join(column.str.join().item() for column in cells) if '"' in text else ""
    between_lines = text.removesuffix("\n").count("\n") - within.count("\n")
    between_cells = text.count(delimiter) - within.count(delimiter)
    regular = between_lines == cells.height - 1 and between_cells == cells.height * (cells.width - 1)
    if not regular or len(set(names)) < len(names):
        return None
    return pl.DataFrame(dict(zip(names, cells.slice(1), strict=True)))


def _read_excel(content: bytes) -> Tables:
    import openpyxl

    tables = {}
    for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True).worksheets:
        cells = list(sheet.iter_rows())
        rows = [list(map(_typed_text, row)) for row in cells]
        names = {cell.value for cell in cells[0] if cell.data_type == "s"} if cells else set()
        if names and all(len(row) == len(names) for row in rows):
            texts = pl.DataFrame(rows[1:], schema={cell.value: pl.String for cell in cells[0]}, orient="row")
            tables[sheet.title] = pl.DataFrame({one.name: one.to_frame("cell").to_struct() for one in texts})
        else:
            tables[sheet.title] = _raw_lines(rows)
    return tables


def _typed_text(cell: Any) -> str | None:
    """Each cell has a type of its own. A text stands in quotes, and any other value as the sheet shows it."""
    if cell.value is None:
        return None
    value = getattr(cell.value, "text", cell.value)  # an array formula is an object
    return repr(value) if cell.data_type == "s" else str(value)


def _raw_lines(rows: list[list[str | None]]) -> pl.DataFrame:
    return pl.DataFrame({RAW_LINES: [repr(row) for row in rows]}, schema={RAW_LINES: pl.String})
