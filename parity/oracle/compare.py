"""Whether two frames agree on all that a flow promises."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

import polars as pl

from parity.oracle.evidence import SHOWN_ROWS, digest, excerpts
from parity.oracle.frames import (
    as_numbers,
    count_distinct,
    hold_other_rows,
    hold_the_same_rows,
    lonely_places,
    plain,
    rows_at,
    take,
)
from parity.oracle.pairing import paired_rows
from parity.oracle.promise import Promise
from parity.outcome import Excerpt

UNBOUNDED_DOUBT = "unbounded"  # the kind of a difference that rounding may well have made, though no run has shown it
FALSE_ALARM = 1e-7  # the chance that a side which draws as the engine does is taken for one that does not

Pair = tuple[pl.DataFrame, pl.DataFrame]  # the engine's frame, and the other side's


class Shown(NamedTuple):
    engine: Excerpt
    other: Excerpt
    digest: str = ""
    counts: str = ""  # of the rows that differ, in words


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
    # For each column whose cells may move, the rows of the other side in which they have moved too far.
    too_far: dict[str, pl.Series] = field(default_factory=dict)


def evidence_for(breach: Breach, compared: Pair, promise: Promise, as_given: Pair | None = None) -> Difference:
    """`as_given` are the two tables before anything in them was converted, which is how they are shown."""
    return Difference(breach.kind, breach.message, partial(_evidence, breach, compared, as_given or compared, promise))


def agrees(engine: pl.DataFrame, other: pl.DataFrame, promise: Promise) -> bool:
    return first_breach(engine, other, promise) is None


def compare(engine: pl.DataFrame, other: pl.DataFrame, promise: Promise) -> Difference | None:
    """The first broken promise."""
    breach = first_breach(engine, other, promise)
    return evidence_for(breach, (engine, other), promise) if breach else None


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
    return _breach_in_rows(engine, other, promise) or breach_in_draws(engine, other, promise)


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
        first = first_difference(engine, other, in_order)
        return Breach("order", f"the same rows in another order, from row {first + 1} on", in_order)
    return None


def breach_in_draws(engine: pl.DataFrame, other: pl.DataFrame, promise: Promise) -> Breach | None:
    for name in sorted(promise.drawn.intersection(promise.limits, engine.columns)):
        if fault := _fault_in_draws(engine.get_column(name), other.get_column(name), promise.limits[name]):
            return Breach("values", f"{name!r} {fault}", engine.columns)
    return None


def _fault_in_draws(ours: pl.Series, theirs: pl.Series, limits: tuple[int, int]) -> str | None:
    """What shows that the other side's numbers were not drawn between the same limits."""
    (low, high), ours, theirs = limits, as_numbers(ours), as_numbers(theirs)

    def are_within(numbers: pl.Series) -> bool:
        return bool((numbers.is_between(low, high) & (numbers == numbers.round())).fill_null(False).all())

    if not are_within(ours):  # a file may hold earlier rows too
        return None
    if not are_within(theirs):
        return f"holds a value that no draw from {low} to {high} gives"
    chance_of_one_value = (high - low + 1) ** (1.0 - ours.n_unique())
    is_constant = theirs.n_unique() == 1 and chance_of_one_value < FALSE_ALARM
    return "holds one value in all its rows, where the engine draws each" if is_constant else None


def _evidence(breach: Breach, compared: Pair, as_given: Pair, promise: Promise) -> Shown:
    engine, other = compared
    ours, theirs, counts = take(as_given[0], engine.columns), take(as_given[1], other.columns), ""
    has_the_columns = set(engine.columns) == set(other.columns)
    if has_the_columns:
        other, theirs = take(other, engine.columns), take(theirs, engine.columns)
    if breach.kind == "types":
        names = [name for name in engine.columns if engine.schema[name] != other.schema[name]]
        ours, theirs = take(ours, names), take(theirs, names)
    elif breach.kind == "order":
        first = first_difference(engine, other, breach.columns)
        ours, theirs = ours.slice(first), theirs.slice(first)
    elif breach.kind in ("rows", "values", UNBOUNDED_DOUBT) and has_the_columns:
        paired = paired_rows(engine, other, promise, breach.too_far)
        places = paired.places if paired else lonely_places(engine, other, breach.columns)
        names, counts = (paired.columns, paired.counts) if paired else (engine.columns, "")
        ours, theirs = (
            rows_at(take(ours, names), places[0][:SHOWN_ROWS]),
            rows_at(take(theirs, names), places[1][:SHOWN_ROWS]),
        )
    steady = replace(promise, loose=promise.loose.union(breach.too_far))
    return Shown(*excerpts(ours, theirs, engine.height, other.height), digest([engine, other], steady), counts)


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
        if not promise.inexact[name].allows(our_column, their_column, are_partners).all():
            return False
    return True


def first_difference(ours: pl.DataFrame, theirs: pl.DataFrame, names: Sequence[str]) -> int:
    pairs = zip(plain(ours, names), plain(theirs, names), strict=True)
    changed = (a.ne_missing(b).arg_true() for a, b in pairs)
    return min((int(rows[0]) for rows in changed if rows.len()), default=0)
