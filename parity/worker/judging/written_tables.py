"""What a promise about a frame says about the table that was written from it. Standalone tests embed this."""

from dataclasses import replace

import polars as pl

from parity.oracle.promise import UNORDERED, Promise
from parity.worker.stores.written_files import RAW_LINES, SETTINGS, Tables


def as_compared(
    ours: pl.DataFrame, theirs: pl.DataFrame, promise: Promise
) -> tuple[pl.DataFrame, pl.DataFrame, Promise]:
    """Two written tables, and the promise that holds for them. `promise` is that of the frame that was written."""
    if ours.columns == [SETTINGS]:  # no chance in the rows touches these
        return ours, theirs, UNORDERED
    holds_the_frame = promise.unstable.union(promise.keys) <= set(ours.columns)
    if holds_the_frame:
        if set(ours.columns) == set(theirs.columns):
            ours, theirs = _as_numbers(ours, promise), _as_numbers(theirs, promise)
        return ours, theirs, promise.on_other_rows()  # a file that is appended to holds more than the frame
    if promise.unstable:  # raw lines, or another sheet: no telling which cells are left to chance
        return ours, theirs, replace(UNORDERED, loose=frozenset(ours.columns), rows_free=promise.rows_free)
    return ours, theirs, replace(UNORDERED, total=promise.total, rows_free=promise.rows_free)


def _as_numbers(table: pl.DataFrame, promise: Promise) -> pl.DataFrame:
    """In floats that were written as text, rounding would show. A cell that is no number is compared as it is."""
    columns = {column.name: column for column in table}
    for name in promise.inexact:
        if columns[name].dtype == pl.String:
            cells, numbers = columns[name], columns[name].cast(pl.Float64, strict=False)
            columns[name] = numbers
            columns[f"{name} (where it is no number)"] = cells.set(numbers.is_not_null(), None)
    return pl.DataFrame(columns) if promise.inexact else table


def with_unsigned_zeros(tables: Tables, floats: list[str]) -> Tables:
    """-0.0 equals 0.0 in a frame, so it does where a float column was written as text."""

    def unsigned(column: pl.Series) -> pl.Series:
        if column.dtype != pl.String:
            return column
        if column.name == RAW_LINES:
            return column.str.replace_all("'-0.0'", "'0.0'", literal=True)
        return column.replace("-0.0", "0.0") if column.name in floats else column

    if not floats:
        return tables
    return {name: pl.DataFrame({c.name: unsigned(c) for c in table}) for name, table in tables.items()}
