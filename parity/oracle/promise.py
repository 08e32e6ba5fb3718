"""What one output of a flow promises, and questions about its rows that settle how much."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

import polars as pl

from parity.flow.case import Port
from parity.oracle.frames import count_distinct, plain
from parity.oracle.rounding import tolerance_of
from parity.oracle.tolerance import SIGN_OF_ZERO, UNBOUNDED, Tolerance


@dataclass(frozen=True)
class Promise:
    """Unless `rows_free`, the rows are a fixed multiset once the loose columns are left out."""

    total: bool = True  # their order is fixed too
    keys: tuple[str, ...] = ()  # or else they are sorted by these columns, with free ties
    may_have_an_order: bool = field(default=False, compare=False)  # for code, which can sort and then drop its keys
    loose: frozenset[str] = frozenset()  # columns whose values are left to chance
    shuffled: frozenset[str] = frozenset()  # loose columns with fixed values, in whichever rows
    drawn: frozenset[str] = frozenset()  # loose columns that hold a random draw or pick, with nothing computed from it
    limits: Mapping[str, tuple[int, int]] = field(default_factory=dict)  # the least and the most that a draw can be
    # Floats that the order of summation can move, at the node that sums. Below it, scenarios show what follows.
    inexact: Mapping[str, Tolerance] = field(default_factory=dict)
    pool: Port | None = None  # each row is one of that output's rows
    rows_free: bool = False
    some_rows: bool = False  # though they are free, there is at least one
    columns_free: bool = False
    columns_in_any_order: bool = False  # at this node; Model.fixes_column_order looks above it too
    may_fail: bool = False  # the node's code was seen to raise on some runs; all the rest holds for the others

    @property
    def determined(self) -> bool:
        return not (self.loose or self.rows_free)

    @property
    def exact(self) -> bool:
        """Whether every cell and its place are fixed."""
        return self.determined and self.total and not self.inexact

    @property
    def unstable(self) -> frozenset[str]:
        """Columns from which nothing fixed can be computed."""
        return self.loose.union(self.inexact)

    def fixes_more_than(self, other: "Promise") -> bool:
        """Of the values, whatever their order."""
        return not self.rows_free and (other.rows_free or self.loose < other.loose)

    def unordered(self) -> "Promise":
        return replace(self, total=False, keys=(), may_have_an_order=False)

    def overwriting(self, name: str, *, loose: bool = False, tolerance: Tolerance | None = None) -> "Promise":
        """After a column is added or replaced."""
        loose = loose or (tolerance is not None and tolerance.is_unbounded)
        inexact = {column: bound for column, bound in self.inexact.items() if column != name}
        return replace(
            self,
            keys=self.keys[: self.keys.index(name)] if name in self.keys else self.keys,
            loose=self.loose | {name} if loose else self.loose - {name},
            shuffled=self.shuffled - {name},
            drawn=frozenset() if self.pool else self.drawn - {name},  # only the pool can vouch for picked rows
            limits={column: ends for column, ends in self.limits.items() if column != name},
            inexact=inexact if loose or tolerance is None else {**inexact, name: tolerance},
            pool=None,
        )

    def renamed(self, names: Mapping[str, str]) -> "Promise":
        """After a projection, in which columns missing from `names` are dropped."""
        pool = self.pool if all(old == new for old, new in names.items()) else None
        sorted_prefix = next((place for place, key in enumerate(self.keys) if key not in names), len(self.keys))
        return replace(
            self,
            keys=tuple(names[key] for key in self.keys[:sorted_prefix]),
            loose=frozenset(names[name] for name in self.loose if name in names),
            shuffled=frozenset(names[name] for name in self.shuffled if name in names),
            drawn=frozenset(names[name] for name in self.drawn if name in names and pool == self.pool),
            limits={names[name]: ends for name, ends in self.limits.items() if name in names},
            inexact={names[name]: bound for name, bound in self.inexact.items() if name in names},
            pool=pool,
        )

    def without(self, names: Iterable[str]) -> "Promise":
        """For the same frame without these columns."""
        kept = self.unstable.union(self.keys).difference(names)
        return self.renamed({name: name for name in kept})

    def on_other_rows(self) -> "Promise":
        """After rows were dropped or repeated."""
        return replace(self, shuffled=frozenset(), drawn=self.drawn - self.shuffled)


EXACT = Promise()
UNORDERED = Promise(total=False)
ROWS_FREE = Promise(total=False, rows_free=True)
FREE = Promise(total=False, rows_free=True, columns_free=True)


@dataclass
class OutputTerms:
    """All that a standalone test needs to compare one output as a check does."""

    promise: Promise
    pool_columns: list[str] | None  # the fixed columns of the rows that `promise.pool` names
    float_columns: list[str]


class Flow:
    """One output as the rules see it: its promise, and the engine's rows if a rule asks for them."""

    def __init__(self, port: Port, promise: Promise, collect: Callable[[], pl.DataFrame], is_rounded: bool = False):
        """`is_rounded` says that a float sum lies above it. The promise then holds for the engine's own sums."""
        self.port, self.promise, self._collect, self.is_rounded = port, promise, collect, is_rounded

    @cached_property
    def frame(self) -> pl.DataFrame:
        return self._collect()

    def unstable(self, names: Iterable[str]) -> bool:
        return not self.promise.unstable.isdisjoint(names)

    def varying(self, groups: Sequence[str]) -> set[str]:
        """The columns, loose ones aside, that differ between two rows of some group."""
        frame, groups = self.frame, list(groups)
        if frame.is_empty():  # it may have no columns either, and Polars sorts such a frame by any name
            return set()
        distinct = count_distinct(frame, groups)
        if distinct == frame.height:
            return set()

        def varies(name: str) -> bool:
            return self.has_both_zeros(name) or count_distinct(frame, [*groups, name]) > distinct

        return {name for name in frame.columns if name not in self.promise.loose and varies(name)}

    def order_dependent(self, groups: Sequence[str] = ()) -> set[str]:
        """The columns whose sequence of values, within a group, is left to chance."""
        if self.promise.total:
            return set()
        return self.varying([*groups, *self.promise.keys])

    @property
    def ordered(self) -> bool:
        return not self.promise.rows_free and not self.order_dependent()

    def has_both_zeros(self, name: str) -> bool:
        """0.0 and -0.0 are equal, so either may stand for both, yet they print and divide differently."""
        column = self.frame[name]
        if not column.dtype.is_float():
            return False
        column = column.cast(pl.Float64)
        return (1 / column.filter(column == 0)).n_unique() > 1

    def sorted_by(self, keys: Sequence[str]) -> Promise:
        usable = tuple(takewhile(lambda key: key not in self.promise.loose, keys))
        promise = replace(self.promise, total=False, keys=usable)
        if len(usable) < len(keys):  # the order is computed from chance
            promise = replace(promise, drawn=frozenset())
        return replace(promise, total=True, keys=()) if self.under(promise).ordered else promise

    def under(self, promise: Promise) -> "Flow":
        return Flow(self.port, promise, lambda: self.frame, self.is_rounded)

    def summation_error(self, name: str, function: str, groups: Sequence[str]) -> Tolerance | None:
        """How far the order of summation can move an aggregate of a column; None if it cannot."""
        column = self.frame[name]
        if function in ("min", "max", "median"):
            return SIGN_OF_ZERO if self.has_both_zeros(name) else None
        if function == "sum" and not column.dtype.is_float():
            return None
        if column.dtype.is_temporal():  # averaged as floats, then rounded
            return None if self.promise.total else UNBOUNDED
        if not (column.dtype.is_numeric() or column.dtype == pl.Boolean):
            return None
        return tolerance_of(column, plain(self.frame, groups), function)
