"""Reading a file that stands in for a node, strictly, as the columns that the flow saved."""

import io
import json
import math
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, time
from itertools import pairwise
from pathlib import Path
from typing import Any

import polars as pl

from parity.failure import CAUGHT
from parity.flow.setup import FILE_TYPES
from parity.flow.shapes import FileSpec
from parity.flow.tables import parse_dtype

SavedTypes = dict[str, pl.DataType | None]  # None for a type that only Flowfile knows

_SEPARATORS = ",;\t|"
_OR_PARQUET = "or give a Parquet file, which carries its own types"
_DAY, _CLOCK = r"\d{4}-\d\d-\d\d", r"\d\d:\d\d(:\d\d(\.\d+)?)?"
_INFERRED = (pl.Int64(), pl.Float64(), pl.Boolean(), pl.Date(), pl.Datetime(), pl.Time())
# A date or a number whose meaning depends on the country.
_LOCAL_SPELLING = r"^\s*(\d{1,4}[./-]\d{1,2}[./-]\d{1,4}([T ].*)?|[-+$€£]?[\d.' ]*,[\d,.]+)\s*$"
_TOTAL = r"\s*(grand )?(totals?|sum)\W*"
_FRACTION_DIGITS = {"ms": 3, "us": 6, "ns": 9}


class UnclearError(Exception):
    """The file could be read in more than one way, or not as the flow expects. The message has cause and remedy."""


@dataclass
class UntypedTable:
    """A table before its columns have types."""

    names: list[Any]
    columns: list[pl.Series] | list[list[Any]]  # text from a CSV file, and otherwise Python's values
    points_may_group: bool = False  # where semicolons part the cells, 1.234 is often more than a thousand


def read_stand_in(source: Path, spec: FileSpec) -> pl.DataFrame:
    saved = _saved_types(spec)
    file_type, content = FILE_TYPES[source.suffix.lower()], source.read_bytes()
    if file_type not in _TEXT_READERS:
        frame: pl.DataFrame = getattr(pl, f"read_{file_type}")(content)
        _check_names(frame.columns, saved)
        return pl.DataFrame({name: _recast(frame[name], saved.get(name)) for name in saved or frame.columns})
    cells = _TEXT_READERS[file_type](content)
    if file_type in ("json", "ndjson") and not cells.names:  # without a row, JSON names no column
        cells = UntypedTable(list(saved), [[] for _ in saved])
    _check_names(cells.names, saved)
    columns: dict[str, Any] = dict(zip(cells.names, cells.columns, strict=True))
    typed = {name: _typed(name, columns[name], saved.get(name), cells.points_may_group) for name in saved or columns}
    frame = pl.DataFrame(typed)
    _check_last_row(frame)
    return frame


def _saved_types(spec: FileSpec) -> SavedTypes:
    types: SavedTypes = {}
    for field in spec.get("fields", []):
        types[field["name"]] = None
        with suppress(*CAUGHT):
            types[field["name"]] = parse_dtype(field["data_type"])
    return types


def _check_names(names: list[Any], saved: SavedTypes) -> None:
    remedy = "a stand-in holds one table, whose first row names its columns, with no title above it"
    if saved and Counter(names) != Counter(saved.keys()):
        raise UnclearError(f"its columns are {names}, and the flow saved {list(saved)}; {remedy}")
    if not names or not all(isinstance(name, str) and name for name in names) or len(set(names)) < len(names):
        raise UnclearError(f"its columns are {names}, but each needs a name of its own; {remedy}")


def _check_last_row(frame: pl.DataFrame) -> None:
    """A spreadsheet's row of totals would pass for one more row of data."""
    last = frame.row(-1) if frame.height > 1 else ()
    if any(isinstance(cell, str) and re.fullmatch(_TOTAL, cell, re.IGNORECASE) for cell in last):
        numbers = [column.cast(pl.Float64) for column in frame if column.dtype.is_numeric()]
        if any(column[-1] and math.isclose(column[-1], column.head(-1).sum(), rel_tol=1e-6) for column in numbers):
            raise UnclearError(f"its last row holds the totals of the rows above; delete it, {_OR_PARQUET}")


# From a file to its cells


def _csv_cells(content: bytes) -> UntypedTable:
    from pyarrow import ArrowInvalid, csv, string  # type: ignore[import-untyped]

    try:
        text = content.decode("utf-8-sig").lstrip("\r\n")
    except UnicodeDecodeError as error:
        raise UnclearError(f"byte {error.start} is not UTF-8; save the file as UTF-8") from error
    header = re.split(r"[\r\n]", re.sub(r'"[^"]*"', "", text[:1_000_000]), maxsplit=1)[0]
    separator = max(_SEPARATORS, key=header.count)
    width = header.count(separator) + 1
    if width > 1 and sum(header.count(other) == width - 1 for other in _SEPARATORS) > 1:
        raise UnclearError("its first line could be split at two separators; put the columns' names in quotes")
    names = [str(place) for place in range(width)]
    try:
        table = csv.read_csv(
            io.BytesIO(text.encode() if text.endswith(("\n", "\r")) else f"{text}\n".encode()),
            csv.ReadOptions(column_names=names, use_threads=False),
            csv.ParseOptions(delimiter=separator, newlines_in_values=True, ignore_empty_lines=width > 1),
            csv.ConvertOptions(
                column_types=dict.fromkeys(names, string()),
                null_values=[""],
                strings_can_be_null=True,
                quoted_strings_can_be_null=False,
            ),
        )
    except ArrowInvalid as error:
        raise UnclearError(f"{error}; each line needs as many cells as the first, which names the columns") from error
    frame = pl.DataFrame(table)
    if width > 1 and (empty := frame.select(pl.all_horizontal(pl.all().is_null())).to_series().arg_true()).len():
        raise UnclearError(_empty_row(empty[0] + 1))
    return UntypedTable(list(frame.row(0)), frame.slice(1).get_columns(), points_may_group=separator == ";")


def _empty_row(number: int) -> str:
    return f"row {number} is empty, which may or may not mean a row of nulls; delete it, {_OR_PARQUET}"


def _json_cells(content: bytes) -> UntypedTable:
    return _record_cells(json.loads(content, object_pairs_hook=_record))


def _ndjson_cells(content: bytes) -> UntypedTable:
    return _record_cells([json.loads(line, object_pairs_hook=_record) for line in content.splitlines() if line.strip()])


def _record(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if repeated := [key for key, times in Counter(key for key, _ in pairs).items() if times > 1]:
        raise UnclearError(f"one object has the key {repeated[0]!r} twice; keep one of them")
    return dict(pairs)


def _record_cells(records: object) -> UntypedTable:
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise UnclearError("it is no list of objects; write one object for each row, with a key for each column")
    names = list(dict.fromkeys(name for record in records for name in record))
    return UntypedTable(names, [[record.get(name) for record in records] for name in names])


def _excel_cells(content: bytes) -> UntypedTable:
    import openpyxl

    # The one holds the values that Excel last worked out, and the other shows which cells are formulas.
    book, formulas = (openpyxl.load_workbook(io.BytesIO(content), data_only=only) for only in (True, False))
    sheets = [sheet for sheet in formulas.worksheets if any(cell is not None for row in sheet.values for cell in row)]
    if len(sheets) != 1:
        raise UnclearError(f"it has {len(sheets)} sheets with cells in them; keep just the one that holds the table")
    sheet = book[sheets[0].title]
    if sheet.merged_cells.ranges:
        raise UnclearError(f"the cells {sheet.merged_cells} are merged; unmerge them, and give each its value")
    for cell in (cell for row in sheet.iter_rows() for cell in row):
        if cell.data_type == "e" or (cell.value is None and sheets[0][cell.coordinate].data_type == "f"):
            raise UnclearError(f"cell {cell.coordinate} holds an error, or a formula with no value; give it a value")

    filled = [(number, row) for number, row in enumerate(sheet.values, 1) if any(cell is not None for cell in row)]
    for (above, _), (number, _) in pairwise(filled):
        if number > above + 1:
            raise UnclearError(_empty_row(above + 1))
    columns = [list(column) for column in zip(*(row for _, row in filled), strict=True)]
    columns = [column for column in columns if any(cell is not None for cell in column)]
    return UntypedTable([column[0] for column in columns], [column[1:] for column in columns])


_TEXT_READERS = {"csv": _csv_cells, "json": _json_cells, "ndjson": _ndjson_cells, "excel": _excel_cells}


# From cells to typed columns


def _typed(name: str, cells: pl.Series | list[Any], dtype: pl.DataType | None, points_may_group: bool) -> pl.Series:
    if isinstance(cells, list):
        kinds = {type(cell) for cell in cells if cell is not None}
        if kinds & {list, dict} or (dtype is not None and dtype.is_nested()):
            return _nested(name, cells, dtype)
        if dtype is None and str in kinds:
            dtype = pl.String()
        if dtype is not None and _is_text(dtype) and kinds - {str}:
            row, cell = next((row, cell) for row, cell in enumerate(cells, 1) if not isinstance(cell, str | None))
            raise UnclearError(f"column {name!r} is text, but its row {row} holds {cell}; store that as text")
        cells = pl.Series([_as_text(cell, dtype) for cell in cells], dtype=pl.String)
    texts = cells.alias(name)
    if dtype is None:
        dtype = _inferred(texts)
    if _is_text(dtype) and dtype != pl.Enum:
        return texts.cast(dtype)
    texts = texts.replace("", None) if dtype != pl.Enum else texts
    values = _parsed(texts, dtype)
    if (unread := (values.is_null() & texts.is_not_null()).arg_true()).len():
        found = f"column {name!r} is {dtype}, but its row {unread[0] + 1} holds {texts[unread[0]]!r}"
        raise UnclearError(f"{found}; write it as {_spelling(dtype)}, {_OR_PARQUET}")
    if points_may_group and dtype.is_numeric():
        _check_points(texts)
    return values


def _is_text(dtype: pl.DataType) -> bool:
    return dtype in (pl.String, pl.Categorical, pl.Enum)


def _nested(name: str, cells: list[Any], dtype: pl.DataType | None) -> pl.Series:
    with suppress(*CAUGHT):
        column = pl.Series(name, cells, dtype)
        if column.to_list() == cells:
            return column
    raise UnclearError(f"column {name!r} does not hold one type, {dtype or 'list or object'}; mend it, {_OR_PARQUET}")


def _as_text(cell: Any, dtype: pl.DataType | None) -> str | None:
    if isinstance(cell, date | time):
        return cell.isoformat()
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53 and dtype and dtype.is_integer():
        return str(int(cell))
    return None if cell is None else str(cell)


def _inferred(texts: pl.Series) -> pl.DataType:
    """For a flow that saved no type: the first that reads every cell and changes none."""
    given = texts.replace("", None).drop_nulls()
    if given.is_empty() or given.str.contains(r"^[-+]?0\d+$|^\d{19,}$").any():  # codes, such as 007
        return pl.String()
    for dtype in _INFERRED:
        if not _parsed(given, dtype).has_nulls():
            return dtype
    is_plain = _parsed(given, pl.Float64()).is_not_null() | _parsed(given, pl.Datetime()).is_not_null()
    if (is_plain | given.str.contains(_LOCAL_SPELLING)).sum() > given.len() / 2:
        odd = next(iter(given.filter(~is_plain)), given[0])
        found = f"column {texts.name!r} may be text, or numbers or dates, and holds {odd!r}"
        raise UnclearError(f"{found}; write dates as 2024-03-31 and numbers as 1234.5, {_OR_PARQUET}")
    return pl.String()


def _parsed(texts: pl.Series, dtype: pl.DataType) -> pl.Series:
    """Null wherever a text is not a value of the type, to its last digit."""
    if dtype == pl.Boolean:
        truths = {"true": True, "false": False, "1": True, "0": False}
        return texts.str.to_lowercase().replace_strict(truths, default=None, return_dtype=pl.Boolean)
    if dtype == pl.Date:
        return _matching(texts, rf"{_DAY}([T ]00:00(:00)?)?").str.head(10).str.to_date("%F", strict=False)
    if dtype == pl.Time:
        return _first_that_parses(_matching(texts, _CLOCK), pl.Time(), ["%T%.f", "%R"])
    if isinstance(dtype, pl.Datetime):
        return _datetimes(texts, dtype)
    if isinstance(dtype, pl.Decimal):
        return _matching(texts, rf"[-+]?\d*(\.\d{{0,{dtype.scale}}}0*)?").cast(dtype, strict=False)
    if dtype.is_numeric() or dtype == pl.Enum:
        return texts.cast(dtype, strict=False)
    return pl.Series(texts.name, [None] * texts.len(), dtype)


def _datetimes(texts: pl.Series, dtype: pl.Datetime) -> pl.Series:
    """A time has an offset just where its type has a time zone."""
    clock = rf"\d\d:\d\d(:\d\d(\.\d{{1,{_FRACTION_DIGITS[dtype.time_unit]}}}0*)?)?"
    pattern = rf"{_DAY}[T ]{clock}(Z|[-+]\d\d(:?\d\d)?)" if dtype.time_zone else rf"{_DAY}([T ]{clock})?"
    texts = _matching(texts, pattern).str.replace("T", " ")
    formats = ["%F %T%.f%#z", "%F %R%#z"] if dtype.time_zone else ["%F %T%.f", "%F %R", "%F"]
    return _first_that_parses(texts, dtype, formats)


def _first_that_parses(texts: pl.Series, dtype: Any, formats: list[str]) -> pl.Series:
    return pl.select(pl.coalesce(texts.str.strptime(dtype, form, strict=False) for form in formats)).to_series()


def _matching(texts: pl.Series, pattern: str) -> pl.Series:
    return texts.str.extract(f"^({pattern})$")


def _spelling(dtype: pl.DataType) -> str:
    if isinstance(dtype, pl.Datetime):
        return "2024-03-31 23:59:00" + ("+01:00" if dtype.time_zone else "")
    if dtype.is_numeric():
        return "1234, within the type's range" if dtype.is_integer() else "1234.5, within the type's digits"
    spellings: dict[object, str] = {pl.Date: "2024-03-31", pl.Time: "23:59:00", pl.Boolean: "true or false"}
    return spellings.get(dtype.base_type(), "a value of that type")


def _check_points(texts: pl.Series) -> None:
    pointed = texts.filter(texts.str.contains(".", literal=True))
    if pointed.len() and pointed.str.contains(r"^[-+]?[1-9]\d{0,2}\.\d{3}$").all():
        found = f"in {pointed[0]!r} of column {texts.name!r}, the point may mark decimals or thousands"
        raise UnclearError(f"{found}; part the cells with commas, {_OR_PARQUET}")


def _recast(column: pl.Series, dtype: pl.DataType | None) -> pl.Series:
    """A saved type often leaves out its unit, its zone or its scale, so the file's own then counts."""
    if dtype is None or column.dtype.base_type() == dtype.base_type():
        return column
    are_alike = (column.dtype.is_numeric() and dtype.is_numeric()) or (_is_text(column.dtype) and _is_text(dtype))
    if are_alike or column.null_count() == column.len():
        cast = column.cast(dtype, strict=False)
        if cast.cast(column.dtype, strict=False).equals(column):
            return cast
    raise UnclearError(f"column {column.name!r} is {column.dtype}, and the flow saved {dtype}; store it as that type")
