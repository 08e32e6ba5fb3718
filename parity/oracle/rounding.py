"""How far rounding can move each group's sum, mean or variance when its numbers are added in another order."""

import math
from typing import NamedTuple

import polars as pl

from parity.oracle.tolerance import UNBOUNDED, Tolerance


class FloatType(NamedTuple):
    epsilon: float  # the step from 1.0 to the next number, which is twice what one rounding can lose
    smallest: float
    largest: float


_FLOAT64 = FloatType(2.0**-52, 2.0**-1074, 1.7e308)
_SHORT_FLOATS = {"Float32": FloatType(2.0**-23, 2.0**-149, 3.3e38), "Float16": FloatType(2.0**-10, 2.0**-24, 64_000)}
_EXACT_FRACTION = 16  # sums of sixteenths round nowhere while they are small
_RESULT_ROUNDINGS = 4  # of the result itself
_VARIANCE_ROUNDINGS = 4  # for each number, in its distance from the mean, its square and their sum
# Of a group's magnitudes, unless adding them one by one is seen to lose more. A billion keeps its cents.
_LARGEST_SHARES = {"Float64": 1e-12, "Float32": 0.004}
_MEASURED_MARGIN = 2

_X, _COUNT, _MAGNITUDES = pl.col("x"), pl.col("x").count(), pl.col("x").abs().sum()


def float_type(dtype: pl.DataType) -> FloatType:
    """Polars aggregates every other type of number as Float64."""
    return _SHORT_FLOATS.get(str(dtype), _FLOAT64)


def tolerance_of(column: pl.Series, keys: pl.DataFrame, function: str) -> Tolerance | None:
    """None if no order rounds. `keys` is a plain frame."""
    is_variance = function in ("std", "var")
    if not is_variance and _sums_are_exact(column):
        return None
    own = float_type(column.dtype)
    # `whole` is the one key of an aggregate without any.
    rows = pl.DataFrame({"x": column.cast(pl.Float64), **keys.to_dict()}).with_columns(whole=pl.lit(0))
    groups = _variances(rows) if is_variance else _sums(rows, column, is_mean=function != "sum")
    if (groups["size"] > (_FLOAT64 if function == "std" else own).largest).any():
        return UNBOUNDED  # whether it overflows depends on the order

    lows, highs = groups["result"] - groups["error"], groups["result"] + groups["error"]
    if function == "std":
        lows, highs = lows.clip(lower_bound=0).sqrt(), highs.sqrt()
    last_digits = _RESULT_ROUNDINGS * (own.epsilon * (lows + highs).abs() / 2 + own.smallest)
    lows, highs = lows - last_digits, highs + last_digits
    if column.dtype == pl.Float64 and not is_variance:  # two numbers give the same in either order
        can_move = groups["count"] > 2
        lows, highs = lows.zip_with(can_move, groups["result"]), highs.zip_with(can_move, groups["result"])
    return Tolerance.between(lows, highs)


def tolerance_along_paths(totals: pl.Series, quantities: pl.Series) -> Tolerance | None:
    """For sums of products of the quantities. Only where those differ in sign can a total be smaller than its terms."""
    if _sums_are_exact(totals):
        return None
    roundings = _RESULT_ROUNDINGS * (totals.len() + quantities.len()) * float_type(totals.dtype).epsilon
    totals = totals.cast(pl.Float64)
    can_cancel = (quantities.cast(pl.Float64, strict=False) < 0).any()
    errors = roundings * (float(totals.filter(totals.is_finite()).abs().sum()) if can_cancel else totals.abs())
    return Tolerance.between(totals - errors, totals + errors)


def with_exact_sums(frame: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame({one.name: _in_sixteenths(one) if one.dtype.is_float() else one for one in frame})


def _in_sixteenths(column: pl.Series) -> pl.Series:
    """Floats that differ stay apart, or a result that depends on which of them comes first would seem fixed."""
    values = column.filter(column.is_finite()).unique().sort()
    places = pl.int_range(values.len(), eager=True)
    steps = ((values.cast(pl.Float64) * _EXACT_FRACTION).round() - places).cum_max() + places
    return column.replace(values, (steps / _EXACT_FRACTION).cast(column.dtype))


def _sums_are_exact(column: pl.Series) -> bool:
    scaled = column.cast(pl.Float64).abs() * _EXACT_FRACTION
    scaled = scaled.filter(scaled.is_finite())
    is_small = float(scaled.sum()) * float_type(column.dtype).epsilon < 2
    return is_small and column.dtype != pl.Decimal and bool((scaled == scaled.round()).all())


def _by_group(rows: pl.DataFrame, **aggregates: pl.Expr) -> pl.DataFrame:
    return rows.group_by(pl.exclude("x"), maintain_order=True).agg(**aggregates)


def _sums(rows: pl.DataFrame, column: pl.Series, is_mean: bool) -> pl.DataFrame:
    """Each addition can lose a rounding of the magnitudes so far."""
    share = _COUNT * float_type(column.dtype).epsilon
    most = _LARGEST_SHARES.get(str(column.dtype), math.inf)
    groups = _by_group(
        rows,
        result=_X.sum(),
        error=share.clip(upper_bound=most) * _MAGNITUDES,
        size=_X.filter(_X.is_finite()).abs().sum(),
        count=_COUNT,
        is_long=share > most,
    )
    if groups["is_long"].any():
        # The bound is far above what a long sum really loses, so that is measured, in two orders.
        for places in (pl.int_range(pl.len()), pl.int_range(pl.len()).shuffle(seed=0)):
            lost = (_added_one_by_one(rows, column, places) - groups["result"]).abs()
            groups = groups.with_columns(error=pl.max_horizontal("error", _MEASURED_MARGIN * lost))
    return groups.with_columns(pl.col("result", "error") / pl.col("count")) if is_mean else groups


def _added_one_by_one(rows: pl.DataFrame, column: pl.Series, places: pl.Expr) -> pl.Series:
    """The sum of each group as Polars' streaming engine makes it, in the column's own type."""
    group = pl.col("index").min().over([name for name in rows.columns if name != "x"])
    numbers = rows.with_row_index().select(group=group, x=column).select(pl.all().gather(places))
    sums = numbers.lazy().group_by("group").agg(_X.sum()).collect(engine="streaming")
    return sums.sort("group")["x"].cast(pl.Float64)


def _variances(rows: pl.DataFrame) -> pl.DataFrame:
    """Polars updates a mean and a sum of squared distances from it, in Float64 whatever the column's type."""
    squares = (_X * _X).sum()
    spread = _X.var(ddof=0) * _COUNT
    # The length of the vector by which rounding can move the numbers.
    moved = _VARIANCE_ROUNDINGS * _COUNT * _FLOAT64.epsilon * squares.sqrt()
    error = 2 * spread.sqrt() * moved + moved * moved + _VARIANCE_ROUNDINGS * _COUNT * _FLOAT64.smallest
    finite = _X.filter(_X.is_finite())
    return _by_group(rows, result=_X.var(), error=error / (_COUNT.cast(pl.Float64) - 1), size=(finite * finite).sum())
