"""What generators and ledger rules are told about a frame."""

import math
from typing import Any

import polars as pl

from parity.failure import CAUGHT
from parity.flow.case import Port
from parity.flow.edits import CELL_TRAITS
from parity.flow.tables import plain_values
from parity.oracle.model import Model
from parity.outcome import Column, Profile

PROFILE_VALUES = 8
PROFILE_ROWS = 10_000  # a profile of a user's large frame looks at this many rows


def profile(frame: pl.DataFrame, model: Model, port: Port) -> Profile:
    """Only what the flow fixes, so that the same seed always draws the same next node."""
    promise = model.promise(port)
    by_chance = promise.loose.union(*model.roundings(port).values())
    columns = tuple(_column(column, promise.rows_free or column.name in by_chance) for column in frame)
    return Profile(columns, None if promise.rows_free else frame.height, promise.total and promise.determined)


def _column(whole: pl.Series, by_chance: bool) -> Column:
    column = whole.head(PROFILE_ROWS) if whole.len() > PROFILE_ROWS else whole
    name, dtype = column.name, str(column.dtype)
    if by_chance:
        return Column(name, dtype, (), frozenset({"chance"}))
    distinct = _distinct_values(column)
    nulls = whole.null_count()
    traits = {
        "null": nulls > 0,
        "all-null": nulls == whole.len() > 0,
        "nan": any(map(CELL_TRAITS["nan"], distinct)),
        "huge": any(map(CELL_TRAITS["huge"], distinct)),
        "duplicates": 0 < len(distinct) < column.count(),
    }
    values = sorted(value for value in distinct if value == value)  # without NaN
    step = math.ceil(len(values) / PROFILE_VALUES) or 1
    return Column(name, dtype, tuple(values[::step]), frozenset(trait for trait, holds in traits.items() if holds))


def _distinct_values(column: pl.Series) -> set[Any]:
    if column.dtype.is_nested():
        return set()
    try:
        values = set(plain_values(column)) - {None}
    except CAUGHT:
        return set()
    if column.dtype.is_float():  # 0.0 stands for -0.0 too, and one NaN for all
        return {value + 0.0 if value == value else math.nan for value in values}
    return values
