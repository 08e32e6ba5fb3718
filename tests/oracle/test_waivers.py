"""Comparing by value, in frames and in files."""

from datetime import date, datetime

import polars as pl
import pytest

from parity.oracle.compare import agrees
from parity.oracle.promise import EXACT
from parity.oracle.waivers import with_waivers

BY_VALUE = [{"kind": "by_value", "value": True, "column": None, "line": ""}]


def are_equal(ours, theirs, dtype=None):
    tables = [pl.DataFrame({"a": cells}) for cells in (ours, theirs)]
    converted, promise = with_waivers(tables, EXACT, BY_VALUE, {"a": dtype} if dtype else {}, is_text=bool(dtype))
    return agrees(*converted, promise)


@pytest.mark.parametrize(
    ("dtype", "ours", "theirs", "expected"),
    [
        (pl.Boolean(), ["true", "false"], ["True", "FALSE"], True),
        (pl.Boolean(), ["true"], ["False"], False),
        (pl.String(), ["true"], ["True"], False),
        (pl.String(), ["", None], [None, ""], True),
        (pl.String(), ["02134", "1.10"], ["2134", "1.1"], False),
        (pl.Int64(), ["1", None], ["1.0", ""], True),
        (pl.Int64(), ["1"], ["1.5"], False),
        (pl.Int64(), [str(2**63 - 1)], [str(2**63 - 2)], False),
        (pl.Float64(), ["1000.0"], ["1e3"], True),
        (pl.Float64(), ["1", None], ["1", "n/a"], False),
        (pl.Datetime(), ["2024-01-31T10:00:00.500000"], ["2024-01-31 10:00:00.5"], True),
        (pl.Datetime(), ["2024-01-31T10:00:10.000000"], ["2024-01-31 10:00:01"], False),
        (pl.Date(), ["2024-01-30"], ["2024-01-30 00:00:00"], True),
        (None, pl.Series([1], dtype=pl.UInt32), [1.0], True),
        (None, [2**63 - 1], pl.Series([2**63 - 2], dtype=pl.UInt64), False),
        (None, [date(2024, 1, 1)], [datetime(2024, 1, 1)], True),
        (None, [date(2024, 1, 1)], [datetime(2024, 1, 1, 9)], False),
        (None, [""], pl.Series([None], dtype=pl.String), False),
        (None, [1], ["1"], False),
    ],
)
def test_by_value_lets_go_of_the_spelling_and_keeps_the_value(dtype, ours, theirs, expected):
    assert are_equal(ours, theirs, dtype) == expected


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        (["1.0", ""], ["1.001", ""], True),
        (["1.0", "", None, "#NUM!"], ["1.001", "", None, "#NUM!"], True),
        (["1.0", ""], ["1.1", ""], False),
        (["1.0", ""], ["1.0", None], False),
        (["1.0", "", None], ["1.0", None, ""], False),
        (["", "NaN", None], ["NaN", "", None], False),
        (["", "#NUM!"], ["#NUM!", ""], False),
    ],
)
def test_a_tolerance_holds_beside_written_cells_that_are_no_numbers(ours, theirs, expected):
    tables = [pl.DataFrame({"a": cells}) for cells in (ours, theirs)]
    tolerance = [{"kind": "tolerance", "value": 0.01, "column": "a", "line": ""}]
    converted, promise = with_waivers(tables, EXACT, tolerance, {"a": pl.Float64()}, is_text=True)
    assert agrees(*converted, promise) == expected
