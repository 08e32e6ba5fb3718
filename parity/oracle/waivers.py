"""What a user accepts as equal. flow/waiver_file.py reads it from their file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from parity.flow.shapes import Waiver
from parity.oracle.frames import CELLS, as_numbers, texts_in
from parity.oracle.promise import Promise
from parity.oracle.tolerance import Margin

_IDLE_ZEROS = r"( 00:00:00)?(\.0+)?$|(\.\d*[1-9])0+$"  # at the end of a date or a time


def ignored(waivers: Sequence[Waiver]) -> list[str]:
    return [waiver["column"] for waiver in waivers if waiver["kind"] == "ignore" and waiver["column"] is not None]


def by_value(waivers: Sequence[Waiver], column: str | None = None) -> bool:
    """For this column, or with none for the whole output."""
    return any(waiver["kind"] == "by_value" and waiver["column"] in (None, column) for waiver in waivers)


def with_waivers(
    tables: Sequence[pl.DataFrame],
    promise: Promise,
    waivers: Sequence[Waiver],
    types: Mapping[str, pl.DataType],
    is_text: bool = False,
) -> tuple[list[pl.DataFrame], Promise]:
    """Several results for one table, as they are to be compared. `types` are those of the engine's frame.

    With `is_text`, the tables were read from files that hold their cells as text.
    """
    if not (waivers or promise.inexact):
        return list(tables), promise
    left_out = ignored(waivers)
    converted = [{column.name: column for column in table if column.name not in left_out} for table in tables]
    inexact = dict(promise.inexact)
    for name in [name for name in converted[0] if all(name in table for table in converted)]:
        columns = [table[name] for table in converted]
        dtype = types.get(name, columns[0].dtype)
        if by_value(waivers, name):
            columns = _parsed(columns, dtype) if is_text else _in_one_type(columns)
        if margin := _margin(waivers, name, dtype):
            inexact[name] = margin
        if name in inexact:
            columns = _as_floats(columns)
        for table, column in zip(converted, columns, strict=True):
            table[name] = column
    return list(map(pl.DataFrame, converted)), replace(promise, inexact=inexact).without(left_out)


def _margin(waivers: Sequence[Waiver], column: str, dtype: pl.DataType) -> Margin | None:
    """A whole output's tolerance is not meant for its counts and its ids."""
    has_fractions = dtype.is_float() or dtype.is_decimal()
    own = [waiver for waiver in waivers if waiver["column"] == column or (waiver["column"] is None and has_fractions)]
    amounts = {waiver["kind"]: waiver["value"] for waiver in own}  # the most specific one comes last
    margin = Margin(absolute=amounts.get("tolerance", 0), relative=amounts.get("relative_tolerance", 0))
    return margin if margin.absolute or margin.relative else None


def _as_floats(columns: list[pl.Series]) -> list[pl.Series]:
    """Unless they differ in type, or in the cells that are no numbers."""
    if len({column.dtype for column in columns}) > 1:
        return columns
    numbers = list(map(as_numbers, columns))
    texts = [text for column in columns if (text := texts_in(column)) is not None]
    words = [set(text.filter(number.is_null()).drop_nulls()) for text, number in zip(texts, numbers, strict=False)]
    if not any(words) or any(own != words[0] for own in words):
        return _unless_lossy(columns, numbers)
    # A file spells a null as "", or NaN as #NUM!. Each such word becomes a value that no other cell holds.
    cells = pl.concat(texts)
    held = as_numbers(cells.filter(cells.is_null() | ~cells.is_in(words[0])))
    unused = [spare for spare in (None, "NaN", "inf", "-inf") if not held.eq_missing(spare and float(spare)).any()]
    if len(unused) < len(words[0]):
        return columns
    stand_ins = dict(zip(sorted(words[0]), unused, strict=False))
    return [as_numbers(text.replace(stand_ins)) for text in texts]


def _unless_lossy(columns: list[pl.Series], converted: list[pl.Series]) -> list[pl.Series]:
    def nulls(column: pl.Series) -> int:
        return (column.struct.field("cell") if column.dtype == CELLS else column).null_count()

    return converted if list(map(nulls, columns)) == list(map(nulls, converted)) else columns


def _in_one_type(columns: list[pl.Series]) -> list[pl.Series]:
    dtypes = {column.dtype for column in columns if column.null_count() < column.len()} or {columns[0].dtype}
    common = _common_type(dtypes)
    return _unless_lossy(columns, [column.cast(common, strict=False) for column in columns]) if common else columns


def _common_type(dtypes: set[pl.DataType]) -> pl.DataType | None:
    if len(dtypes) == 1:
        return dtypes.pop()
    if all(dtype.is_numeric() for dtype in dtypes):
        return pl.Int128() if all(dtype.is_integer() for dtype in dtypes) else pl.Float64()
    if all(dtype == pl.Date or (isinstance(dtype, pl.Datetime) and not dtype.time_zone) for dtype in dtypes):
        return pl.Datetime("ns" if pl.Datetime("ns") in dtypes else "us")
    return pl.String() if all(dtype in (pl.String, pl.Categorical, pl.Enum) for dtype in dtypes) else None


def _parsed(columns: list[pl.Series], dtype: pl.DataType) -> list[pl.Series]:
    """Written columns as values of this type, or else as texts. An empty text counts as null."""
    texts = [
        text.replace({"": None, "''": None} if one.dtype == CELLS else {"": None})
        for one in columns
        if (text := texts_in(one)) is not None
    ]
    if dtype.is_integer():  # pandas writes 1.0 in a column that has a null
        values = [text.str.replace(r"\.0*$", "").cast(pl.Int128, strict=False) for text in texts]
    elif dtype.is_numeric():
        values = [text.cast(pl.Float64, strict=False) for text in texts]
    elif dtype == pl.Boolean:
        values = [text.str.to_lowercase() for text in texts]
    elif dtype in (pl.Date, pl.Datetime):
        values = [text.str.replace("T", " ").str.replace(_IDLE_ZEROS, "$3") for text in texts]
    else:
        return texts
    return _unless_lossy(texts, values)
