"""The comparison inside a standalone test gives the oracle's answer."""

import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from parity.findings.embedding import Embedding
from parity.oracle.compare import compare
from parity.oracle.pools import strangers_to
from parity.oracle.promise import Promise
from parity.oracle.tolerance import Tolerance
from parity.rendering import render

ULP = 2.0**-52
TOLERANCES = [Tolerance((1.0,), (1 + 4 * ULP,)), Tolerance((0.5,), (1.5,))]
COLUMNS = {
    # Floats on both sides of each tolerance.
    "x": (pl.Float64, [1.0, 1 + 3 * ULP, 1 + 6 * ULP, 1.4, 1.6, 0.0, -0.0, float("nan"), float("inf"), None]),
    "y": (pl.Float32, [1.0, 1 + 2.0**-22, 1 + 2.0**-20, None]),
    "*": (pl.Categorical, ["a", "b", None]),
    "": (pl.Int64, [1, 2, None]),
    "l": (pl.List(pl.Categorical), [[], ["a"], ["a", None], None]),
}
standalone = {"__name__": "builtins"}
EMBEDDED = ["compare.first_breach", "pools.strangers_to", "frames.without_objects"]
exec(Embedding().of(*(f"parity.oracle.{name}" for name in EMBEDDED)), standalone)
exec(render("test_compare.py.j2"), standalone)


def frame(names, rows):
    columns = {name: pl.Series([row[name] for row in rows], dtype=COLUMNS[name][0]) for name in names}
    return pl.DataFrame(columns)


@st.composite
def nearly_equal_frames(draw):
    names = draw(st.lists(st.sampled_from(list(COLUMNS)), min_size=1, max_size=3, unique=True))
    row = st.fixed_dictionaries({name: st.sampled_from(COLUMNS[name][1]) for name in names})
    rows = draw(st.lists(row, min_size=1, max_size=3))
    others = [dict(one) for one in (draw(st.permutations(rows)) if draw(st.booleans()) else rows)]
    name = draw(st.sampled_from(names))
    change = draw(st.sampled_from(["a cell", "a cell", "a cell", "nothing", "a row", "a type", "a column"]))
    if change == "a cell":
        others[0][name] = draw(row)[name]
    elif change == "a row":
        others.pop()
    theirs = frame(draw(st.permutations(names)), others)
    if change == "a type":
        theirs = pl.DataFrame({**theirs.to_dict(), name: pl.Series([True] * len(others))})
    elif change == "a column":
        theirs = pl.DataFrame({**theirs.to_dict(), "more": theirs.get_column(name)})
    pool = frame(names, [*rows, draw(row)]) if draw(st.booleans()) else None
    return frame(names, rows), theirs, pool


@st.composite
def promises(draw, names):
    loose = draw(st.lists(st.sampled_from(names), max_size=1))
    fixed = [name for name in names if name not in loose]
    shuffled = loose if draw(st.booleans()) else []
    inexact = {name: draw(st.sampled_from(TOLERANCES)) for name in fixed if name in ("x", "y") and draw(st.booleans())}
    order = draw(st.sampled_from([True, [], fixed[:1]]))
    chance = draw(st.sampled_from([loose] * 8 + ["rows", "columns"]))
    promise = Promise(
        total=order is True,
        keys=() if order is True else tuple(order),
        loose=frozenset(loose),
        shuffled=frozenset(shuffled),
        inexact=inexact,
        rows_free=chance in ("rows", "columns"),
        columns_free=chance == "columns",
    )
    return promise


def passes(ours, theirs, promise, pool=None):
    try:
        standalone["assert_same"](ours, theirs, eval(repr(promise), standalone), pool)
    except AssertionError:
        return False
    return True


@settings(max_examples=300)
@given(nearly_equal_frames(), st.data())
def test_both_comparisons_give_one_answer(frames, data):
    ours, theirs, pool = frames
    promise = data.draw(promises(ours.columns))
    agrees = compare(ours, theirs, promise) is None
    is_from_the_pool = pool is None or promise.columns_free or not agrees or strangers_to(pool, theirs).is_empty()
    assert passes(ours, theirs, promise, pool) == (agrees and is_from_the_pool)


def test_both_draw_the_line_of_rounding_at_one_place():
    answers = []
    for steps in range(8):
        ours, theirs = pl.DataFrame({"x": [1.0]}), pl.DataFrame({"x": [1 + steps * ULP]})
        answers.append(compare(ours, theirs, Promise(inexact={"x": TOLERANCES[0]})) is None)
        assert passes(ours, theirs, Promise(inexact={"x": TOLERANCES[0]})) == answers[-1]
    assert set(answers) == {True, False}
