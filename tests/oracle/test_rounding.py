"""A float's tolerance, from both sides: no order of summation exceeds it, and a real error does."""

import random
from dataclasses import replace

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parity.flow.case import Port
from parity.oracle.bounds import breach_of_bounds
from parity.oracle.compare import agrees
from parity.oracle.experiment import rounded_otherwise
from parity.oracle.promise import UNORDERED, Flow

FUNCTIONS = st.sampled_from(["sum", "mean", "std", "var"])
WIDTHS = {pl.Float64: 64, pl.Float32: 32, pl.Float16: 16}


def table(groups, dtype=pl.Float64):
    keys = [key for key, numbers in enumerate(groups) for _ in numbers]
    return pl.DataFrame({"k": keys, "x": pl.Series([x for numbers in groups for x in numbers], dtype=dtype)})


def aggregated(rows, function, engine="in-memory"):
    return rows.lazy().group_by("k").agg(getattr(pl.col("x"), function)()).collect(engine=engine)


def promise_of(rows, function):
    tolerance = Flow(Port(1), UNORDERED, lambda: rows).summation_error("x", function, ["k"])
    return UNORDERED.overwriting("x", tolerance=tolerance)


def is_allowed(ours, theirs, promise):
    """As a check decides it, from the scenarios of the engine's own result."""
    results = [ours, *(rounded_otherwise(ours, promise.inexact, number) for number in range(1, 12))]
    return breach_of_bounds(results, theirs, replace(promise, inexact={})) is None


def wrong_in_first_group(result):
    factor = pl.when(pl.col("k") == 0).then(1.01).otherwise(1.0)
    return result.with_columns((pl.col("x").cast(pl.Float64) * factor).cast(result.schema["x"]))


@st.composite
def any_groups(draw, dtype):
    """Numbers that cancel, or that lie close together far from zero, as well as any at all."""
    anything = st.floats(width=WIDTHS[dtype], allow_nan=False, allow_infinity=False)
    large = {64: 1e16, 32: 1e8, 16: 4e3}[WIDTHS[dtype]]
    cancelling = st.sampled_from([large, -large, 1.0, 0.1, 0.0, None])
    crowded = st.floats(0, 10).map(lambda offset: large**0.6 + offset)
    kinds = st.sampled_from([anything, cancelling, crowded, st.floats(-100, 100)])
    return draw(st.lists(kinds.flatmap(lambda numbers: st.lists(numbers, min_size=1, max_size=12)), max_size=4))


@settings(max_examples=50)
@given(st.sampled_from(list(WIDTHS)), FUNCTIONS, st.data())
def test_no_order_of_summation_exceeds_the_tolerance(dtype, function, data):
    rows = table(data.draw(any_groups(dtype).filter(len)), dtype)
    promise = promise_of(rows, function)
    orders = [rows, rows.reverse(), rows.sort("x"), rows.sort("k", pl.col("x").abs())]
    results = [aggregated(order, function, engine) for order in orders for engine in ("in-memory", "streaming")]
    for ours, theirs in zip(results, [*results[3:], *results[:3]], strict=True):
        assert agrees(ours, theirs, promise)
        assert agrees(ours.drop("k"), theirs.drop("k"), promise)
    assert is_allowed(results[0], results[-1], promise)


@settings(max_examples=50)
@given(st.sampled_from([pl.Float64, pl.Float32]), FUNCTIONS, st.integers(-6, 9), st.integers(2, 300), st.data())
def test_an_error_of_one_percent_shows_whatever_the_other_groups_hold(dtype, function, exponent, count, data):
    draw = random.Random(count).uniform
    plain = [draw(1, 9) * 10.0**exponent for _ in range(count)]
    others = [[x and max(-1e17, min(x, 1e17)) for x in group] for group in data.draw(any_groups(dtype))]
    rows = table([plain, *others], dtype)
    result = aggregated(rows, function)
    assert not is_allowed(result, wrong_in_first_group(result), promise_of(rows, function))
    assert not agrees(result, wrong_in_first_group(result), promise_of(rows, function))


def test_a_sum_that_cancels_excuses_no_other_group_within_its_range():
    rows = table([[1.1, 2.2], [1e17, 0.1, -1e17], [1.1, 2.2]])
    result = aggregated(rows, "sum")
    assert not is_allowed(result, wrong_in_first_group(result), promise_of(rows, "sum"))
    assert not agrees(result, wrong_in_first_group(result), promise_of(rows, "sum"))  # as a standalone test compares


@pytest.mark.parametrize(("dtype", "count"), [(pl.Float32, 300_000), (pl.Float16, 3_000)])
def test_many_short_floats_may_lose_what_polars_really_loses(dtype, count):
    rows = table([[0.1] * count] * 2, dtype).sample(fraction=1, shuffle=True, seed=1)
    careful = aggregated(rows.cast({"x": pl.Float64}), "sum").cast({"x": dtype})
    one_by_one = aggregated(rows, "sum", "streaming")
    assert careful["x"][0] != one_by_one["x"][0]
    assert agrees(careful, one_by_one, promise_of(rows, "sum"))


@pytest.mark.parametrize(("dtype", "error"), [(pl.Float32, pl.col("x") * 0.01), (pl.Float64, pl.lit(0.01))])
def test_a_small_error_shows_in_one_of_several_long_sums(dtype, error):
    draw = random.Random(1).uniform
    rows = table([[draw(1, high) for _ in range(100_000)] for high in (9_999, 99, 999)], dtype)
    result = aggregated(rows, "sum")
    wrong = result.with_columns((pl.col("x") + error * (pl.col("k") == 0)).cast(dtype))
    assert is_allowed(result, aggregated(rows.reverse(), "sum", "streaming"), promise_of(rows, "sum"))
    assert not is_allowed(result, wrong, promise_of(rows, "sum"))
