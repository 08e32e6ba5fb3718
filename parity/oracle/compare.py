"""Whether two frames agree on all that a flow promises."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from parity.oracle.promise import Promise
from parity.outcome import Excerpt

SHOWN_ROWS = 5
SHOWN_CHARACTERS = 120
_EPSILON = {"Float64": 2.0**-52, "Float32": 2.0**-23, "Float16": 2.0**-10}
_STAND_INS: dict[object, pl.DataType] = {pl.Categorical: pl.String(), pl.Null: pl.Boolean(), pl.Float16: pl.Float32()}
_ROUNDINGS = 4  # of the result itself, on top of the error bound of the sum


@dataclass
class Difference:
    kind: str  # columns, types, rows, values or order
    message: str
    engine: Excerpt
    other: Excerpt


def compare(
    engine: pl.DataFrame, other: pl.DataFrame, promise: Promise, pool: pl.DataFrame | None = None
) -> Difference | None:
    """The first broken promise. `pool` holds the fixed columns of the rows that `promise.pool` names."""
    if promise.columns_free:
        return None

    def differ(kind: str, message: str, rows: tuple[pl.DataFrame, pl.DataFrame] | None = None) -> Difference:
        ours, theirs = rows or (engine, other)
        return Difference(kind, message, excerpt(ours, engine.height), excerpt(theirs, other.height))

    if set(engine.columns) != set(other.columns):
        only = [[name for name in a.columns if name not in b.columns] for a, b in ((engine, other), (other, engine))]
        return differ("columns", f"columns only in the engine: {only[0]}; only on this side: {only[1]}")
    other = take(other, engine.columns)
    for (name, ours), theirs in zip(engine.schema.items(), other.dtypes, strict=True):
        if ours != theirs:
            return differ("types", f"column {name!r} is {ours} in the engine and {theirs} on this side")
    if engine.equals(other):
        return None
    if not promise.rows_free:
        fixed = [name for name in engine.columns if name not in promise.loose]
        exact = [name for name in fixed if name not in promise.inexact]
        if engine.height != other.height:
            message = f"{engine.height} rows in the engine and {other.height} on this side"
            return differ("rows", message, _unmatched(engine, other, exact))
        # Each inexact column is paired up on its own: sorting by several mis-pairs near-equal rows.
        views = [exact, *([*exact, name] for name in fixed if name in promise.inexact)]
        for names in [*views, *([name] for name in sorted(promise.shuffled))]:
            if not _close(engine, other, names, promise):
                return differ("values", "the rows hold other values", _unmatched(engine, other, names))
        in_order = fixed if promise.total else list(dict.fromkeys(promise.keys))
        if not _close(engine, other, in_order, promise, in_order=True):
            first = _first_difference(engine, other, in_order)
            message = f"the same rows in another order, from row {first + 1} on"
            return differ("order", message, (engine.slice(first), other.slice(first)))
    if pool is not None:
        strangers = _unmatched(other, pool, [name for name in pool.columns if name in other.columns])[0]
        if strangers.height:
            return differ("values", "rows that the input does not hold", (engine, strangers))
    return None


def excerpt(frame: pl.DataFrame, height: int) -> Excerpt:
    columns = [_texts(column.alias("c")) for column in frame.head(SHOWN_ROWS)]
    schema = {name: str(dtype) for name, dtype in frame.schema.items()}
    return Excerpt(schema, [list(row) for row in zip(*columns, strict=True)], height)


def _texts(column: pl.Series) -> list[str]:
    if column.dtype.is_temporal():  # Python's own types hold neither nanoseconds nor every year
        column = column.to_physical() if column.dtype == pl.Duration else column
        try:
            return [text or "null" for text in column.cast(pl.String)]
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
            column = column.to_physical()
    return ["null" if value is None else repr(value)[:SHOWN_CHARACTERS] for value in column.to_list()]


def take(frame: pl.DataFrame, names: Sequence[str]) -> pl.DataFrame:
    # Not `select`, which reads "*" and "^a$" as patterns, and not a list of series, which renames "".
    return frame if frame.columns == names else pl.DataFrame({name: frame.get_column(name) for name in names})


def _plain(frame: pl.DataFrame, names: Sequence[str]) -> pl.DataFrame:
    """The named columns under safe names, in types that sort and join."""
    columns = [frame.get_column(name).alias(f"c{place}") for place, name in enumerate(names)]
    return pl.DataFrame([column.cast(_STAND_INS.get(column.dtype.base_type(), column.dtype)) for column in columns])


def _sorted(plain: pl.DataFrame) -> pl.DataFrame:
    return plain.sort(plain.columns) if plain.width else plain


def _close(
    engine: pl.DataFrame, other: pl.DataFrame, names: Sequence[str], promise: Promise, in_order: bool = False
) -> bool:
    """Whether the named columns hold the same rows, as multisets or in order."""
    ours, theirs = (_plain(frame, names) if in_order else _sorted(_plain(frame, names)) for frame in (engine, other))
    for name, a, b in zip(names, ours, theirs, strict=True):
        if a.equals(b):
            continue
        if name not in promise.inexact or not a.dtype.is_float():
            return False
        epsilon = _EPSILON[str(engine.schema[name])]
        a, b = a.cast(pl.Float64), b.cast(pl.Float64)
        near = a.is_finite() & b.is_finite() & ((a - b).abs() <= promise.inexact[name] + _ROUNDINGS * epsilon * a.abs())
        if not (a.eq_missing(b) | near.fill_null(False)).all():
            return False
    return True


def _unmatched(ours: pl.DataFrame, theirs: pl.DataFrame, names: Sequence[str]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each frame's rows that have no partner in the other, judged by the named columns."""
    if not names:
        return ours.clear(), theirs.clear()
    keys = [f"c{place}" for place in range(len(names))]
    a, b = (_plain(frame, names).with_columns(copy=pl.int_range(pl.len()).over(keys)) for frame in (ours, theirs))

    def lonely(frame: pl.DataFrame, own: pl.DataFrame, partners: pl.DataFrame) -> pl.DataFrame:
        rows = own.with_row_index().join(partners, on=[*keys, "copy"], how="anti", nulls_equal=True)["index"].sort()
        return pl.DataFrame({column.name: column.alias("c").gather(rows) for column in frame})

    return lonely(ours, a, b), lonely(theirs, b, a)


def _first_difference(ours: pl.DataFrame, theirs: pl.DataFrame, names: Sequence[str]) -> int:
    changed = (a.ne_missing(b).arg_true() for a, b in zip(_plain(ours, names), _plain(theirs, names), strict=True))
    return min(int(rows[0]) for rows in changed if rows.len())
