"""How far rounding can move a sum, a mean or a variance when the same numbers are added in another order."""

import math

import polars as pl

_FLOAT_LIMITS = {"Float64": (53, 1.7e308), "Float32": (24, 3.4e38), "Float16": (11, 65504.0)}  # binary digits, largest
_EXACT_FRACTION = 16  # sums of sixteenths round nowhere while they are small
_VARIANCE_ROUNDINGS = 8  # for each number, in the squares and in their sum


def rounding_bound(column: pl.Series, function: str, carried: float | None) -> float | None:
    """`carried` is how far each number may already be off. Returns None if no order rounds, infinity if any may."""
    digits, largest = _FLOAT_LIMITS.get(str(column.dtype), _FLOAT_LIMITS["Float64"])
    sizes = column.cast(pl.Float64).abs()
    sizes = sizes.filter(sizes.is_finite())
    total = float(sizes.sum())
    count = sizes.len()

    if function in ("std", "var"):
        if total * total > largest:
            return math.inf
        bound = _VARIANCE_ROUNDINGS * (2.0**-digits * total * total + total * (carried or 0))
        return bound if function == "var" else math.sqrt(bound)

    if total > largest:
        return math.inf  # whether it overflows depends on the order
    scaled = sizes * _EXACT_FRACTION
    sums_are_exact = total * _EXACT_FRACTION < 2.0**digits and (scaled == scaled.round()).all()
    if sums_are_exact and carried is None and column.dtype != pl.Decimal:
        return None
    one_rounding = 2.0 ** (1 - digits) * total
    bound = count * (one_rounding + (carried or 0))
    return bound if function == "sum" else 2 * bound / max(count, 1) + one_rounding
