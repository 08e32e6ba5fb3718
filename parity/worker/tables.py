"""Between Polars frames and the inline tables of a flow file."""

import ast
import json
import math
from typing import Any

import polars as pl

from parity.flow.case import PARAMETER
from parity.flow.shapes import InlineTable
from parity.flow.vocabulary import SCALARS, SYNONYMS
from parity.oracle.promise import Promise
from parity.outcome import Column, Profile
from parity.worker.running.failure import CAUGHT

_INLINE_TYPES = (*SCALARS, "Categorical", "Enum", "Null")
PROFILE_VALUES = 8
PROFILE_ROWS = 10_000  # a profile of a user's large frame looks at this many rows


def parse_dtype(text: str) -> pl.DataType:
    """A type from the text that Polars prints for it."""
    dtype: pl.DataType = _evaluated(ast.parse(SYNONYMS.get(text, text), mode="eval").body)
    return dtype


def _evaluated(tree: ast.expr) -> Any:
    """Only Polars' types are called, since the text can come from a user's file."""
    match tree:
        case ast.Name():
            return _evaluated(ast.Call(tree, [], []))
        case ast.Call(func=ast.Name(id=name)):
            make = getattr(pl, name)
            if not (isinstance(make, type) and issubclass(make, pl.DataType)):
                raise ValueError(f"{name} is not a column type")
            options = {str(keyword.arg): _evaluated(keyword.value) for keyword in tree.keywords}
            return make(*map(_evaluated, tree.args), **options)
        case ast.Dict():
            fields = zip(tree.keys, tree.values, strict=True)
            return {ast.literal_eval(name): _evaluated(inner) for name, inner in fields if name}
    return ast.literal_eval(tree)


def to_frame(table: InlineTable) -> pl.DataFrame:
    pairs = zip(table["columns"], table["data"], strict=True)
    return pl.DataFrame(
        [pl.Series(c["name"], values, parse_dtype(c["data_type"]), strict=False) for c, values in pairs]
    )


def to_table(frame: pl.DataFrame) -> InlineTable | None:
    """The frame as a manual input's table, if one can hold it exactly."""
    if any(str(dtype.base_type()) not in _INLINE_TYPES for dtype in frame.dtypes):
        return None
    table = to_carried_table(frame)
    return None if PARAMETER.search(str(table)) else table  # in a setting, such a text is a reference


def to_carried_table(frame: pl.DataFrame) -> InlineTable | None:
    """The same for the table of a carried file, which can also hold nested types and any text."""
    if not frame.width:
        return None
    try:
        table: InlineTable = {
            "columns": [{"name": name, "data_type": str(dtype)} for name, dtype in frame.schema.items()],
            "data": [_plain_values(_in_utc(column)) for column in frame],
        }
        json.dumps([cells for cells, dtype in zip(table["data"], frame.dtypes, strict=True) if dtype.is_nested()])
        again = to_frame(table)
    except CAUGHT:
        return None
    return table if again.schema == frame.schema and again.equals(frame) else None


def _in_utc(column: pl.Series) -> pl.Series:
    """Text holds an offset only to the minute, and a century ago many zones had offsets with seconds."""
    has_zone = isinstance(column.dtype, pl.Datetime) and column.dtype.time_zone is not None
    return column.dt.convert_time_zone("UTC") if has_zone else column


def _plain_values(column: pl.Series) -> list[Any]:
    if column.dtype == pl.Duration:
        column = column.to_physical()
    elif column.dtype == pl.Time:  # a cast would drop the fraction of a second
        column = column.dt.to_string("%H:%M:%S%.f")
    elif column.dtype.is_temporal() or column.dtype in (pl.Decimal, pl.Binary, pl.Categorical):
        column = column.cast(pl.String)
    return column.to_list()


def profile(frame: pl.DataFrame, promise: Promise) -> Profile:
    """Only what the promise fixes, so that the same seed always draws the same next node."""
    sample = frame.head(PROFILE_ROWS) if frame.height > PROFILE_ROWS else frame
    columns = tuple(_column(column, promise.rows_free or column.name in promise.unstable) for column in sample)
    return Profile(columns, None if promise.rows_free else frame.height, promise.total and promise.determined)


def _column(column: pl.Series, by_chance: bool) -> Column:
    name, dtype = column.name, str(column.dtype)
    if by_chance:
        return Column(name, dtype, (), frozenset({"chance"}))
    distinct = _distinct_values(column)
    nulls = column.null_count()
    traits = {
        "null": nulls > 0,
        "all-null": nulls == column.len() > 0,
        "nan": any(isinstance(value, float) and not math.isfinite(value) for value in distinct),
        "huge": any(isinstance(value, int | float) and abs(value) >= 2**31 for value in distinct),
        "duplicates": 0 < len(distinct) < column.len() - nulls,
    }
    values = sorted(value for value in distinct if value == value)  # without NaN
    step = math.ceil(len(values) / PROFILE_VALUES) or 1
    return Column(name, dtype, tuple(values[::step]), frozenset(trait for trait, holds in traits.items() if holds))


def _distinct_values(column: pl.Series) -> set[Any]:
    if column.dtype.is_nested():
        return set()
    try:
        values = set(_plain_values(column)) - {None}
    except CAUGHT:
        return set()
    if column.dtype.is_float():  # 0.0 stands for -0.0 too, and one NaN for all
        return {value + 0.0 if value == value else math.nan for value in values}
    return values
