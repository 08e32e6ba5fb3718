"""Where chance picks rows, each must still be one of those that it had to pick from."""

import sys
from collections.abc import Mapping

import polars as pl

from parity.oracle.frames import lonely_places, row_hashes, rows_at
from parity.oracle.tolerance import Tolerance


def strangers_to(pool: pl.DataFrame, frame: pl.DataFrame, inexact: Mapping[str, Tolerance] = {}) -> pl.DataFrame:
    """Some rows of a frame that the pool does not hold, or holds less often. There are none if it holds them all."""
    shared = [name for name in pool.columns if name in frame.columns]
    floats = [name for name in shared if name in inexact and pool.schema[name].is_float()]
    exact = [name for name in shared if name not in floats]
    places = lonely_places(frame, pool, exact)[0] if exact else pl.Series(dtype=pl.UInt32)
    for name in floats if places.is_empty() else ():
        picked, held = (_by_value(table, exact, name) for table in (frame, pool))
        nearest = picked.join_asof(held, on="x", by="row", strategy="nearest", coalesce=False, check_sortedness=False)
        places.append(nearest["index"].filter(~inexact[name].allows(nearest["x_right"], nearest["x"])))
    return rows_at(frame, places)


def _by_value(table: pl.DataFrame, exact: list[str], name: str) -> pl.DataFrame:
    largest = sys.float_info.max  # stands in for what has no neighbours
    values = table[name].cast(pl.Float64).fill_nan(None).fill_null(largest).clip(-largest, largest)
    return pl.DataFrame({"row": row_hashes(table, exact), "x": values}).with_row_index().sort("x")
