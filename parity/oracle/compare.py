"""Whether two frames agree on all that a flow promises."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

import polars as pl

from parity.oracle.evidence import SHOWN_ROWS, digest, excerpts
from parity.oracle.frames import count_distinct, hold_other_rows, hold_the_same_rows, plain, take, unmatched
from parity.oracle.promise import Promise
from parity.outcome import Excerpt


class Shown(NamedTuple):
    engine: Excerpt
    other: Excerpt
    digest: str = ""


@dataclass
class Difference:
    kind: str  # columns, types, rows, values or order
    message: str
    gather: Callable[[], Shown]  # on large frames the evidence costs more than the verdict, and is seldom wanted

    @cached_property
    def shown(self) -> Shown:
        return self.gather()


@dataclass
class Breach:
    """A broken promise, before any evidence is gathered for it."""

    kind: str
    message: str
    columns: list[str] = field(default_factory=list)  # in which it shows


def agrees(engine: pl.DataFrame, other: pl.DataFrame, promise: Promise) -> bool:
    return first_breach(engine, other, promise) is None


def compare(
    engine: pl.DataFrame, other: pl.DataFrame, promise: Promise, pool: pl.DataFrame | None = None
) -> Difference | None:
    """The first broken promise. `pool` holds the fixed columns of the rows that `promise.pool` names."""
    breach = first_breach(engine, other, promise)
    if breach is not None:
        return Difference(breach.kind, breach.message, partial(_evidence, breach, engine, other, promise))
    if pool is not None and not promise.columns_free:
        strangers = strangers_to(pool, other)
        if strangers.height:
            shown = Shown(*excerpts(engine, strangers, engine.height, other.height))
            return Difference("values", "rows that the input does not hold", lambda: shown)
    return None


def strangers_to(pool: pl.DataFrame, frame: pl.DataFrame) -> pl.DataFrame:
    """The rows of a frame that the pool does not hold, or holds less often."""
    shared = [name for name in pool.columns if name in frame.columns]
    return unmatched(frame, pool, shared)[0]


def first_breach(engine: pl.DataFrame, other: pl.DataFrame, promise: Promise) -> Breach | None:
    if promise.columns_free:
        return None
    if set(engine.columns) != set(other.columns):
        ours = [name for name in engine.columns if name not in other.columns]
        theirs = [name for name in other.columns if name not in engine.columns]
        return Breach("columns", f"columns only in the engine: {ours}; only on this side: {theirs}")
    other = take(other, engine.columns)
    for (name, our_type), their_type in zip(engine.schema.items(), other.dtypes, strict=True):
        if our_type != their_type:
            return Breach("types", f"column {name!r} is {our_type} in the engine and {their_type} on this side")
    if promise.some_rows and not other.height:
        return Breach("rows", "the engine gives rows on every run, and this side gives none", engine.columns)
    if promise.rows_free or engine.equals(other):
        return None
    return _breach_in_rows(engine, other, promise)


def _breach_in_rows(engine: pl.DataFrame, other: pl.DataFrame, promise: Promise) -> Breach | None:
    fixed = [name for name in engine.columns if name not in promise.loose]
    exact = [name for name in fixed if name not in promise.inexact]
    if engine.height != other.height:
        return Breach("rows", f"{engine.height} rows in the engine and {other.height} on this side", exact)

    # Each inexact column is paired up on its own: sorting by several would mis-pair near-equal rows.
    views = [exact]
    views += [[*exact, name] for name in fixed if name in promise.inexact]
    views += [[name] for name in sorted(promise.shuffled)]
    for names in views:
        ours, theirs = plain(engine, names), plain(other, names)
        if hold_the_same_rows(ours, theirs):
            continue
        if promise.inexact.keys().isdisjoint(names) and hold_other_rows(ours, theirs):
            return Breach("values", "the rows hold other values", names)
        if not _close(_sorted(ours), _sorted(theirs), names, promise):
            return Breach("values", "the rows hold other values", names)

    in_order = fixed if promise.total else list(dict.fromkeys(promise.keys))
    if not _close(plain(engine, in_order), plain(other, in_order), in_order, promise):
        first = _first_difference(engine, other, in_order)
        return Breach("order", f"the same rows in another order, from row {first + 1} on", in_order)
    return None


def _evidence(breach: Breach, engine: pl.DataFrame, other: pl.DataFrame, promise: Promise) -> Shown:
    if breach.kind != "columns":
        other = take(other, engine.columns)
    ours, theirs = engine, other
    if breach.kind == "order":
        first = _first_difference(engine, other, breach.columns)
        ours, theirs = engine.slice(first), other.slice(first)
    elif breach.kind in ("rows", "values"):
        ours, theirs = unmatched(engine, other, breach.columns, SHOWN_ROWS)
    return Shown(*excerpts(ours, theirs, engine.height, other.height), digest([engine, other], promise))


def _sorted(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.sort(frame.columns) if frame.width else frame


def _close(ours: pl.DataFrame, theirs: pl.DataFrame, names: Sequence[str], promise: Promise) -> bool:
    """Whether two plain frames hold the same row in each place. `names` are those of their columns."""
    for name, our_column, their_column in zip(names, ours, theirs, strict=True):
        if our_column.equals(their_column):
            continue
        if name not in promise.inexact or not our_column.dtype.is_float():
            return False
        exact = [column for column, own in zip(ours.columns, names, strict=True) if own not in promise.inexact]
        are_partners = count_distinct(ours, exact) == ours.height
        if not promise.inexact[name].allows(our_column, their_column, are_partners):
            return False
    return True


def _first_difference(ours: pl.DataFrame, theirs: pl.DataFrame, names: Sequence[str]) -> int:
    pairs = zip(plain(ours, names), plain(theirs, names), strict=True)
    changed = (a.ne_missing(b).arg_true() for a, b in pairs)
    return min(int(rows[0]) for rows in changed if rows.len())
