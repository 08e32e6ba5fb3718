"""How far rounding may move the floats of one column. Each group of a sum or a mean has a range of its own."""

import math
from dataclasses import dataclass

import polars as pl


@dataclass(frozen=True)
class Tolerance:
    """A float is matched to its range by its value, so the ranges still hold after a filter, a sort or a join."""

    lows: tuple[float, ...] = ()
    highs: tuple[float, ...] = ()

    @classmethod
    def between(cls, lows: pl.Series, highs: pl.Series) -> "Tolerance":
        """A null, a NaN and an infinity come out the same in every order, and get no range."""
        is_range = (lows.is_finite() & highs.is_finite()).fill_null(False)
        return cls(tuple(lows.filter(is_range).to_list()), tuple(highs.filter(is_range).to_list()))

    def __or__(self, other: "Tolerance") -> "Tolerance":
        """For a column that holds the floats of both."""
        if self == other:
            return self
        return Tolerance(self.lows + other.lows, self.highs + other.highs)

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

    def allows(self, ours: pl.Series, theirs: pl.Series, are_partners: bool) -> bool:
        """Whether the two floats in each place may be one result. `are_partners` says that they are of one group."""
        ours, theirs = ours.cast(pl.Float64), theirs.cast(pl.Float64)
        near = (theirs <= self.highest(ours)) & (theirs >= self.lowest(ours)) & ours.is_finite()
        if not (ours.eq_missing(theirs) | near.fill_null(False)).all():
            return False
        has_rival_ranges = are_partners and len(self.lows) > 1
        return not has_rival_ranges or self._keep_to_their_own_ranges(ours, theirs)

    def _keep_to_their_own_ranges(self, ours: pl.Series, theirs: pl.Series) -> bool:
        """The wide range of a sum that cancels can cover other groups, and must not excuse them.

        While every group is still there, the only value in a range is that range's own.
        """
        pairs = pl.DataFrame({"ours": ours, "theirs": theirs}).filter(ours.is_finite()).sort("ours")
        if pairs.height != len(self.lows):
            return True
        ranges = self._ranges().group_by("low", "high").len("groups")  # groups with equal numbers share a range
        first = pairs["ours"].search_sorted(ranges["low"], "left")
        end = pairs["ours"].search_sorted(ranges["high"], "right")
        own = ranges.filter(end - first == ranges["groups"]).sort("low")
        placed = pairs.join_asof(own, left_on="ours", right_on="low").filter(pl.col("ours") <= pl.col("high"))
        return bool(((placed["theirs"] >= placed["low"]) & (placed["theirs"] <= placed["high"])).all())


def _furthest_up(values: pl.Series, lows: pl.Series, highs: pl.Series) -> pl.Series:
    """For each value, the top of the highest range that holds it, or else the value itself."""
    order = lows.arg_sort()
    tops = pl.concat([pl.Series([-math.inf]), highs.gather(order).cum_max().alias("")])
    top = tops.gather(lows.gather(order).search_sorted(values.fill_null(0), "right"))
    return top.zip_with((top > values).fill_null(False), values)


SIGN_OF_ZERO = Tolerance()  # only whether a zero is 0.0 or -0.0 is open
UNBOUNDED = Tolerance((-math.inf,), (math.inf,))
