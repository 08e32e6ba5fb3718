"""The comparator, on frames of every scalar type."""

import math
import unicodedata

import polars as pl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from parity.flow.tables import to_frame
from parity.oracle.bounds import breach_of_bounds
from parity.oracle.compare import UNBOUNDED_DOUBT, compare, evidence_for
from parity.oracle.frames import rows_at
from parity.oracle.pools import strangers_to
from parity.oracle.promise import EXACT, FREE, ROWS_FREE, UNORDERED, Promise
from parity.oracle.tolerance import SIGN_OF_ZERO, Tolerance
from parity.strategies import tables

frames = tables(["nulls", "boundaries", "rare-types", "awkward-text", "awkward-names", "empty-frames"]).map(to_frame)
NEAR_THREE_TENTHS = Tolerance((0.3 - 1e-16,), (0.3 + 1e-16,))
some = settings(max_examples=60)


def kind(engine, other, promise):
    difference = compare(pl.DataFrame(engine), pl.DataFrame(other), promise)
    return difference and difference.kind


def rows(frame, places):
    return pl.DataFrame([column.gather(list(places)) for column in frame])


@some
@given(frames, st.data())
def test_a_permutation_differs_in_order_alone(frame, data):
    shuffled = rows(frame, data.draw(st.permutations(range(frame.height))))
    assert kind(frame, shuffled, UNORDERED) is None
    assert kind(frame, shuffled, EXACT) == (None if shuffled.equals(frame) else "order")


@some
@given(frames, st.data())
def test_column_order_is_no_difference_between_frames(frame, data):
    assert kind(frame, data.draw(st.permutations(frame.get_columns())), EXACT) is None


@some
@given(frames.filter(len), st.data())
def test_a_lost_or_repeated_row_is_caught(frame, data):
    place, places = data.draw(st.integers(0, frame.height - 1)), list(range(frame.height))
    assert kind(frame, rows(frame, [*places, place]), UNORDERED) == "rows"
    assert kind(frame, rows(frame, set(places) - {place}), UNORDERED) == "rows"


@some
@given(frames.filter(len), st.data())
def test_one_changed_cell_is_caught_unless_its_column_is_loose(frame, data):
    column, place = data.draw(st.sampled_from(frame.get_columns())), data.draw(st.integers(0, frame.height - 1))
    assume(not column.is_null()[place])
    changed = column.gather(pl.Series([None if row == place else row for row in range(frame.height)], dtype=pl.UInt32))
    other = [changed if c.name == column.name else c for c in frame]
    assert kind(frame, other, UNORDERED) == "values"
    assert kind(frame, other, Promise(loose=frozenset([column.name]))) is None


@pytest.mark.parametrize(
    ("engine", "other", "promise", "expected"),
    [
        ({"a": [1, 1, 2]}, {"a": [1, 2, 2]}, UNORDERED, "values"),  # multisets, not sets
        ({"a": [1, 2], "b": [1, 2]}, {"a": [1, 2], "b": [2, 1]}, UNORDERED, "values"),  # rows, not columns
        ({"a": [1_000_000.0]}, {"a": [1_000_009.0]}, EXACT, "values"),
        ({"a": [0.1 + 0.2]}, {"a": [0.3]}, EXACT, "values"),
        ({"a": [0.1 + 0.2]}, {"a": [0.3]}, Promise(inexact={"a": NEAR_THREE_TENTHS}), None),
        ({"a": [0.3]}, {"a": [0.3000001]}, Promise(inexact={"a": NEAR_THREE_TENTHS}), "values"),
        ({"a": [math.nan]}, {"a": [math.nan]}, EXACT, None),
        ({"a": [math.nan, 1.0]}, {"a": [None, 1.0]}, Promise(inexact={"a": Tolerance((0.0,), (1.7e308,))}), "values"),
        ({"a": [math.inf]}, {"a": [1e308]}, Promise(inexact={"a": Tolerance((0.0,), (1.7e308,))}), "values"),
        ({"a": [2**63 - 1]}, {"a": [2**63 - 2]}, EXACT, "values"),
        ({"a": ["", "a"]}, {"a": [None, "a"]}, EXACT, "values"),
        ({"a": [1]}, {"a": [1.0]}, ROWS_FREE, "types"),
        ({"a": [1]}, {"A": [1]}, ROWS_FREE, "columns"),
        ({"a": [1]}, {"a": [2, 3]}, ROWS_FREE, None),
        ({"a": [1]}, {"b": [2]}, FREE, None),
        ({"*": [1, 2], "^a$": [1, 2]}, {"^a$": [1, 3], "*": [1, 2]}, EXACT, "values"),
        ({"a": [[1], [2]]}, {"a": [[2], [1]]}, UNORDERED, None),
        ({"a": [[1, 2]]}, {"a": [[2, 1]]}, UNORDERED, "values"),
        ({"a": [{"x": 1}, {"x": 2}]}, {"a": [{"x": 2}, {"x": 3}]}, UNORDERED, "values"),
        ({"k": [1, 1, 2], "v": [1, 2, 3]}, {"k": [1, 1, 2], "v": [2, 1, 3]}, Promise(False, ("k",)), None),
        ({"k": [1, 1, 2], "v": [1, 2, 3]}, {"k": [2, 1, 1], "v": [3, 1, 2]}, Promise(False, ("k",)), "order"),
    ],
)
def test_verdicts_on_small_frames(engine, other, promise, expected):
    assert kind(engine, other, promise) == expected


def test_near_equal_floats_are_not_paired_with_the_wrong_rows():
    low, high = 0.3, 0.1 + 0.2
    engine, other = {"x": [low, high], "y": [1.0, 2.0]}, {"x": [high, low], "y": [1.0, 2.0]}
    assert kind(engine, other, Promise(total=False, inexact={"x": NEAR_THREE_TENTHS, "y": SIGN_OF_ZERO})) is None


def test_a_shuffled_column_must_keep_its_values():
    promise = Promise(total=False, loose=frozenset("n"), shuffled=frozenset("n"))
    assert kind({"k": ["a", "b"], "n": [1, 2]}, {"k": ["a", "b"], "n": [2, 1]}, promise) is None
    assert kind({"k": ["a", "b"], "n": [1, 2]}, {"k": ["a", "b"], "n": [0, 1]}, promise) == "values"


@pytest.mark.parametrize(
    ("picked", "strangers"),
    [
        ([(3, 0.3), (1, None)], 0),
        ([(3, 0.1 + 0.2)], 0),
        ([(4, 0.3)], 1),
        ([(3, 0.3)] * 2, 1),
        ([(2, 0.3)], 1),
        ([(3, None)], 1),
    ],
)
def test_sampled_rows_must_come_from_the_input(picked, strangers):
    pool = pl.DataFrame({"a": [1, 2, 3], "x": [None, 0.2, 0.3]})
    frame = pl.DataFrame(picked, pool.schema, orient="row")
    assert strangers_to(pool, frame, {"x": NEAR_THREE_TENTHS}).height == strangers


def test_the_excerpts_hold_the_rows_that_differ():
    engine = pl.DataFrame({"a": range(100)})
    difference = compare(engine, engine.with_columns(pl.col("a").replace(70, -1)), EXACT)
    assert (difference.shown.engine.rows, difference.shown.other.rows, difference.shown.other.height) == (
        [["70"]],
        [["-1"]],
        100,
    )


@some
@given(frames.filter(len), st.data())
def test_cells_that_differ_print_differently(frame, data):
    column = data.draw(st.sampled_from(frame.get_columns())).alias("a")
    first, last = column.head(1).to_frame(), column.tail(1).to_frame()
    assume(not first.equals(last))
    difference = compare(first, last, EXACT)
    assert difference.shown.engine.rows != difference.shown.other.rows


@pytest.mark.parametrize(
    "cells",
    [
        pl.Series([1, 2]).cast(pl.Time),
        pl.Series([[1], [2]]).cast(pl.List(pl.Datetime("ns"))),
        pl.Series([{"t": 1}, {"t": 2}]).cast(pl.Struct({"t": pl.Duration("ns")})),
        pl.Series(["x" * 500 + "a" + "x" * 500, "x" * 500 + "b" + "x" * 500]),
        pl.Series(["\u00e9", "e\u0301"]),
        pl.Series(["null", None]),
    ],
    ids=["time", "in a list", "in a struct", "long text", "composed or not", "null"],
)
def test_cells_that_look_alike_print_differently(cells):
    difference = compare(cells.head(1).to_frame(), cells.tail(1).to_frame(), EXACT)
    ours, theirs = (
        unicodedata.normalize("NFC", side.rows[0][0]) for side in (difference.shown.engine, difference.shown.other)
    )
    assert ours != theirs
    assert len(ours) < 130


@some
@given(frames.filter(len), st.booleans(), st.data())
def test_a_frame_lies_within_the_bounds_of_its_own_scenarios_and_a_spoiled_one_does_not(frame, is_ordered, data):
    promise, places = EXACT if is_ordered else UNORDERED, list(range(frame.height))
    lost = data.draw(st.sampled_from(places))
    shorter, longer = rows(frame, [place for place in places if place != lost]), rows(frame, [*places, lost])
    scenarios = [frame, shorter] * 2
    assert breach_of_bounds(scenarios, shorter, promise) is None
    assert breach_of_bounds(scenarios, longer, promise).kind == "rows"
    assert breach_of_bounds([frame, frame], shorter, promise).kind == "rows"


@pytest.mark.parametrize(
    ("other", "kind"), [({"b": [9]}, "columns"), ({"c": [1]}, UNBOUNDED_DOUBT)], ids=["a scenario's", "no scenario's"]
)
def test_a_side_with_other_columns_than_the_engines_can_be_shown(other, kind):
    engine, other = pl.DataFrame({"a": [1]}), pl.DataFrame(other)
    breach = breach_of_bounds([engine, pl.DataFrame({"b": [1]}), pl.DataFrame({"b": [1]})], other, UNORDERED)
    shown = evidence_for(breach, (engine, other), UNORDERED).shown
    assert (breach.kind, list(shown.engine.schema), list(shown.other.schema)) == (kind, ["a"], other.columns)


def test_large_frames_are_compared_as_small_ones_are():
    engine = pl.DataFrame({"a": [row % 7 for row in range(3_000)], "x": [0.0, 1.5, math.nan] * 1_000})
    assert kind(engine, engine.reverse(), UNORDERED) is None
    assert kind(engine, engine.with_columns(pl.col("x").replace(0.0, -0.0)).reverse(), UNORDERED) is None
    assert kind(engine, pl.concat([engine.slice(1), engine.tail(1)]), UNORDERED) == "values"


def test_no_rows_can_be_shown_of_a_column_of_arrays_in_several_chunks():
    pairs = pl.DataFrame({"pair": [[1, 2], None]}, schema={"pair": pl.Array(pl.Int64, 2)})
    shown = rows_at(pl.concat([pairs, pairs], rechunk=False), pl.Series([], dtype=pl.UInt32))
    assert (shown.height, shown.schema) == (0, pairs.schema)
