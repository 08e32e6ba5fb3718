"""Settling by experiment what a piece of code promises."""

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parity.flow.case import Port
from parity.oracle.compare import agrees
from parity.oracle.experiment import BEFORE_AN_ALARM, QUICK, arranged, common_promise, ignores_order, settle
from parity.oracle.promise import EXACT, FREE, ROWS_FREE, UNORDERED, Flow, Promise
from parity.oracle.tolerance import Tolerance

ROWS = pl.DataFrame({"k": list("aabbcd"), "n": [4, 2, 6, 1, 3, 5], "x": [0.1, 0.2, 0.7, 1.3, 0.3, 2.9]})
BY_K = Promise(total=False, keys=("k",))
CLOCK = Promise(loose=frozenset({"x"}))
SUMMED = Promise(inexact={"x": Tolerance.between(ROWS["x"] - 1e-15, ROWS["x"] + 1e-15)})


def promise_of(query, given=EXACT, effort=QUICK):
    return settle(lambda frames: query(frames[0].lazy()), [Flow(Port(1), given, lambda: ROWS)], effort)


@pytest.mark.parametrize(
    ("query", "given", "expected"),
    [
        (lambda rows: rows.head(2), EXACT, EXACT),
        (lambda rows: rows.filter(pl.col("n") > 1), UNORDERED, UNORDERED),
        (lambda rows: rows.filter(pl.col("n") > 1), BY_K, BY_K),
        (lambda rows: rows.sort("n").head(2), UNORDERED, EXACT),
        (lambda rows: rows.sort("k"), UNORDERED, BY_K),
        (lambda rows: rows.group_by("k").agg("n"), EXACT, UNORDERED),
        (lambda rows: rows.group_by("k", maintain_order=True).agg("n"), EXACT, EXACT),
        (lambda rows: rows.join(rows.select(pl.len()), how="cross"), EXACT, UNORDERED),
        (lambda rows: rows.join(rows, on="n", how="left", maintain_order="left"), EXACT, EXACT),
        (lambda rows: rows.select(pl.col("x").round(1)), SUMMED, EXACT),
        (lambda rows: rows.filter(pl.col("n") > 1), CLOCK, ROWS_FREE),
        (lambda rows: rows.collect().pivot("x", index="k", values="n"), CLOCK, FREE),
    ],
)
def test_what_varies_between_runs_is_left_to_chance_and_no_more(query, given, expected):
    assert promise_of(query, given) == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (lambda rows: rows.join(ROWS.lazy(), on="n", how="left").sort("k"), True),
        (lambda rows: rows.group_by("k").agg(pl.col("n").unique()), True),
        (lambda rows: rows.group_by("k").agg(pl.col("n").first()), False),
        (lambda rows: rows.head(2), False),
        (lambda rows: rows.collect().group_by("k").len(), False),
    ],
)
def test_polars_tells_whether_it_would_skip_a_sort_above_the_code(query, expected):
    given = [Flow(Port(1), EXACT, lambda: ROWS)]
    assert ignores_order(lambda frames: query(frames[0].lazy()), given, 0) == expected


def test_an_exception_on_some_runs_frees_nothing_in_the_others():
    promise = promise_of(lambda rows: rows.head(1).filter(pl.col("k") != "d").collect().item(0, 0) and rows, UNORDERED)
    assert promise == Promise(total=False, may_fail=True)


def test_code_that_raises_on_nearly_every_run_promises_no_rows():
    results = iter([ROWS])
    assert promise_of(lambda rows: next(results)).rows_free


def test_a_large_sum_in_code_lends_its_tolerance_to_no_small_one():
    rows = pl.DataFrame({"k": [0] * 50 + [1], "x": [1e9 / (n + 1) for n in range(50)] + [1e-9]})
    query = rows.lazy().group_by("k").agg(pl.col("x").cum_sum().last())
    given = [Flow(Port(1), UNORDERED, lambda: rows)]
    promise = settle(lambda frames: frames[0].group_by("k").agg(pl.col("x").cum_sum().last()), given, BEFORE_AN_ALARM)
    assert "x" in promise.inexact
    assert not agrees(query.collect(), query.with_columns(pl.col("x").replace(1e-9, 1.01e-9)).collect(), promise)


def test_rows_that_are_picked_must_still_be_rows_of_the_input():
    promise = promise_of(lambda rows: rows.head(2), UNORDERED)
    assert (promise.loose, promise.pool) == ({"k", "n", "x"}, Port(1))


def test_numbers_on_unordered_rows_keep_the_rows_and_the_numbers():
    promise = promise_of(lambda rows: rows.with_row_index(), UNORDERED)
    assert (promise.loose, promise.shuffled) == ({"index"}, {"index"})


def test_a_float_sum_may_move_in_its_last_digits_alone():
    promise = promise_of(lambda rows: rows.select(pl.col("x").cum_sum().last()), UNORDERED, BEFORE_AN_ALARM)
    assert promise.determined
    (low,), (high,) = promise.inexact["x"].lows, promise.inexact["x"].highs
    assert 5.5 - 1e-12 < low < high < 5.5 + 1e-12


def test_code_that_gives_rows_on_every_run_may_not_give_none():
    promise = promise_of(lambda rows: rows.filter(pl.col("k") == pl.col("k").first()), UNORDERED)
    assert agrees(ROWS, ROWS.head(1), promise)
    assert not agrees(ROWS, ROWS.clear(), promise)


def test_a_float_near_a_limit_makes_the_rows_free():
    assert promise_of(lambda rows: rows.filter(pl.col("x") > 0.3), SUMMED).rows_free


@given(st.sampled_from([UNORDERED, BY_K, SUMMED]), st.integers(0, 50))
def test_each_arrangement_keeps_the_promise_of_its_input(promise, number):
    assert agrees(ROWS, arranged(Flow(Port(1), promise, lambda: ROWS), number), promise)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (lambda rows: rows.group_by("k", maintain_order=True).len()[:2], ROWS_FREE),
        (lambda rows: rows.group_by("k", maintain_order=True).len(), ROWS_FREE),
        (lambda rows: rows.sort("n").head(2), EXACT),
    ],
)
def test_an_order_that_polars_drops_for_the_nodes_below_is_promised_only_without_them(query, expected):
    def promise(has_readers):
        given = [Flow(Port(1), EXACT, lambda: ROWS)]
        return settle(lambda frames: query(frames[0].lazy()), given, BEFORE_AN_ALARM, has_readers=has_readers)

    assert (promise(has_readers=False), promise(has_readers=True)) == (EXACT, expected)


def summed_in_two_orders(columns):
    """Rows in two orders, whose floats differ in their last digits."""
    first = pl.DataFrame({"k": ["a", "b", "b"]} | {f"x{n}": [0.1 + n, 0.3 + n, 0.7 + n] for n in range(columns)})
    return [first, first.reverse().with_columns(pl.exclude("k") * (1 + 1e-15))]


def test_a_float_is_inexact_only_if_it_stays_with_its_row():
    first, second = summed_in_two_orders(2)
    promise = common_promise([first, second.with_columns(pl.col("x1").reverse())])
    assert (list(promise.inexact), promise.loose) == (["x0"], {"x1"})


def test_the_work_on_inexact_columns_grows_no_faster_than_their_number(monkeypatch):
    looks, allows = [], Tolerance.allows
    monkeypatch.setattr(Tolerance, "allows", lambda *arguments: looks.append(1) or allows(*arguments))
    assert len(common_promise(summed_in_two_orders(60)).inexact) == 60
    assert len(looks) <= 4 * 60
