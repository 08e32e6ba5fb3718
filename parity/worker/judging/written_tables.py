"""What a promise about a frame says about the table that was written from it. Standalone tests embed this."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from parity.flow.shapes import Waiver
from parity.oracle.promise import UNORDERED, Promise
from parity.oracle.waivers import by_value, ignored
from parity.worker.stores.written_files import RAW_LINES, SETTINGS, STORED_TYPES, Tables


def promise_for(table: pl.DataFrame, promise: Promise) -> Promise:
    """What holds for a table that was written from a frame with this promise."""
    if table.columns == [SETTINGS]:
        return UNORDERED
    if promise.unstable.union(promise.keys) <= set(table.columns):
        return promise
    if promise.unstable:  # raw lines, or another sheet: no telling which cells are left to chance
        return replace(UNORDERED, loose=frozenset(table.columns), rows_free=promise.rows_free)
    return replace(UNORDERED, total=promise.total, rows_free=promise.rows_free)


def without_waived_types(table: pl.DataFrame, name: str, waivers: Sequence[Waiver]) -> pl.DataFrame:
    """A table that describes a file, without the stored type of any column that is ignored or compared by value."""
    if not name.endswith(STORED_TYPES):
        return table
    columns = [setting.rpartition(": ")[0] for setting in table[SETTINGS]]
    return table.filter(
        pl.Series(
            [not (column in ignored(waivers) or by_value(waivers, column)) for column in columns], dtype=pl.Boolean
        )
    )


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
