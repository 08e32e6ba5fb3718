"""How far the floats of one column may move: by rounding, with a range for each group, or by a user's waiver."""

import math
from dataclasses import dataclass
from functools import lru_cache

import polars as pl

_SHORT_DIGITS = (15, 14, 13, 12, 9, 6)  # to which a float is rounded, in search of the decimal that it stands for
_SHORT_EVERY = 3  # of the floats that move at random, one in so many goes to that decimal


@dataclass(frozen=True)
class Tolerance:
    """A float is matched to its range by its value."""

    lows: tuple[float, ...] = ()
    highs: tuple[float, ...] = ()
    groups: tuple[str, ...] | None = None  # if several rows show one group's float, the columns that name the group

    @classmethod
    def between(cls, lows: pl.Series, highs: pl.Series) -> "Tolerance":
        """A null, a NaN and an infinity come out the same in every order, and get no range."""
        is_range = (lows.is_finite() & highs.is_finite()).fill_null(False)
        return cls(tuple(lows.filter(is_range).to_list()), tuple(highs.filter(is_range).to_list()))

    @property
    def is_unbounded(self) -> bool:
        return math.inf in self.highs

    def _ranges(self) -> pl.DataFrame:
        return pl.DataFrame({"low": self.lows, "high": self.highs}, {"low": pl.Float64, "high": pl.Float64})

    def lowest(self, values: pl.Series) -> pl.Series:
        """The least that each value may be on another run."""
        ranges = self._ranges()
        return -_furthest_up(-values.cast(pl.Float64), -ranges["high"], -ranges["low"])

    def highest(self, values: pl.Series) -> pl.Series:
        """The most that each value may be on another run."""
        ranges = self._ranges()
        return _furthest_up(values.cast(pl.Float64), ranges["low"], ranges["high"])

    def allows(self, ours: pl.Series, theirs: pl.Series, are_partners: bool = False) -> pl.Series:
        """Whether the two floats in each place may be one result. `are_partners` says that they are of one group."""
        ours, theirs = ours.cast(pl.Float64), theirs.cast(pl.Float64)
        lows, highs = self.own_ranges(ours) if are_partners else (self.lowest(ours), self.highest(ours))
        near = (theirs <= highs) & (theirs >= lows) & ours.is_finite()
        return ours.eq_missing(theirs) | near.fill_null(False)

    def moved(self, column: pl.Series, groups: pl.Series, number: int) -> pl.Series:
        """The floats as another run may give them. `groups` has a hash of each one's group.

        Run 1 takes the low end of each range, run 2 the high end, and run 3 the short decimals, at which equal totals
        tie and meet a limit exactly. Then come pairs of runs at random, of which the second mirrors the first.
        """
        values = column.cast(pl.Float64)
        lows, highs, short = _points(self, tuple(values.to_list()))
        dice = groups.hash(seed=number // 2)
        shares = dice / 2.0**64 if number > 2 else dice * 0.0
        shares = shares if number % 2 else 1 - shares
        moved = (lows + shares * (highs - lows)).clip(lows, highs).zip_with((lows < highs).fill_null(False), values)
        if number > 2:
            goes_short = (dice % _SHORT_EVERY == 0) | (number == 3)
            moved = short.zip_with(goes_short, moved)
        zeros_of_either_sign = (shares - 0.5) * 0.0
        return zeros_of_either_sign.zip_with((moved == 0).fill_null(False), moved).cast(column.dtype)

    def own_ranges(self, values: pl.Series) -> tuple[pl.Series, pl.Series]:
        """The wide range of a sum that cancels can cover other groups, and must not move them.

        While every group is there, the only value in a range is that range's own.
        """
        lows, highs = self.lowest(values), self.highest(values)
        present = values.filter(values.is_finite()).sort()
        if not present.len() == len(self.lows) > 1:
            return lows, highs
        ranges = self._ranges().group_by("low", "high").len("groups")  # groups with equal numbers share a range
        inside = present.search_sorted(ranges["high"], "right") - present.search_sorted(ranges["low"], "left")
        alone = ranges.filter(inside == ranges["groups"])
        own = Tolerance.between(alone["low"], alone["high"])
        own_lows, own_highs = own.lowest(values), own.highest(values)
        has_own = ((own_lows < own_highs) | values.is_in(alone["low"].implode())).fill_null(False)
        return own_lows.zip_with(has_own, lows), own_highs.zip_with(has_own, highs)


@dataclass(frozen=True)
class Margin(Tolerance):
    """The same room around every value."""

    absolute: float = 0
    relative: float = 0

    def lowest(self, values: pl.Series) -> pl.Series:
        return -self.highest(-values.cast(pl.Float64))

    def highest(self, values: pl.Series) -> pl.Series:
        values = values.cast(pl.Float64)
        return values + (self.absolute + self.relative * values.abs())


def _furthest_up(values: pl.Series, lows: pl.Series, highs: pl.Series) -> pl.Series:
    """For each value, the top of the highest range that holds it, or else the value itself."""
    order = lows.arg_sort()
    tops = pl.concat([pl.Series([-math.inf]), highs.gather(order).cum_max().alias("")])
    top = tops.gather(lows.gather(order).search_sorted(values.fill_null(0), "right"))
    return top.zip_with((top > values).fill_null(False), values)


@lru_cache(maxsize=8)  # most sums have the same values in every scenario
def _points(tolerance: Tolerance, floats: tuple[float | None, ...]) -> tuple[pl.Series, pl.Series, pl.Series]:
    """The ends of each float's range, and the number in it that has the fewest digits."""
    shortest = values = pl.Series(floats, dtype=pl.Float64)
    lows, highs = tolerance.own_ranges(values)
    for rounded in (*map(values.round_sig_figs, _SHORT_DIGITS), values * 0.0):
        shortest = rounded.zip_with(((rounded >= lows) & (rounded <= highs)).fill_null(False), shortest)
    return lows, highs, shortest


SIGN_OF_ZERO = Tolerance()  # only whether a zero is 0.0 or -0.0 is open
UNBOUNDED = Tolerance((-math.inf,), (math.inf,))
