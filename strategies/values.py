"""Strategies for the cells of each column type, in the form of a flow file.

Most values come from a narrow range, so that keys meet and rows repeat.
"""

import ast
import datetime
import math
from decimal import Decimal
from functools import cache
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from hypothesis import strategies as st

from parity.flow.vocabulary import FLOATS, INTEGERS, SYNONYMS, without_arguments
from parity.strategies.texts import ANY_TEXT, PLAIN

T = TypeVar("T")

EVEN_CHOICES = 256  # among more, Hypothesis strongly favours the first

PLAIN_TYPES = ("Int64", "String", "Float64", "Boolean")
PLAIN_NUMBERS = ("Int64", "Float64")
COMMON_TYPES = ("Int64", "String", "Float64", "Int64", "String", "Boolean", "Date", "Datetime")
RARE_TYPES = (
    *("Int32", "Float32", "Int8", "Int16", "Int128", "UInt8", "UInt16", "UInt32", "UInt64", "UInt128", "Float16"),
    *("Decimal(precision=10, scale=2)", "Decimal(precision=38, scale=6)", "Categorical", "Time", "Duration", "Binary"),
    *("Integer", "Double", "Utf8", "Float32", "Enum(categories=['b', 'a', 'c'])"),
    "Datetime(time_unit='ms', time_zone=None)",
    "Datetime(time_unit='ns', time_zone=None)",
    "Datetime(time_unit='us', time_zone='UTC')",
    "Datetime(time_unit='us', time_zone='Europe/Amsterdam')",
    "Datetime(time_unit='ms', time_zone='America/New_York')",
    "Datetime(time_unit='us', time_zone='Asia/Kolkata')",
)
NESTED_TYPES = (
    "List(Int64)",
    "List(String)",
    "Struct({'x': Int64, 'y': String})",
    "Array(Int64, shape=(2,))",
    "List(Float64)",
    "List(Struct({'x': Int64}))",
)
OLD_TYPE_NAMES = {"Int64": "int", "Float64": "float", "String": "str", "Boolean": "bool", "Date": "date"}
_SYNONYMS = SYNONYMS | {old: new for new, old in OLD_TYPE_NAMES.items()}

_EDGE_FLOATS = (math.nan, math.inf, -math.inf, -0.0, 1e-7, 1e16, 0.1 + 0.2, 16777217.0, 1.7976931348623157e308, 5e-324)
_EDGE_DAYS = (
    *("1970-01-01", "1969-12-31", "2024-02-29", "2000-01-01", "2024-03-31", "2024-10-27"),
    *("2021-01-03", "2024-12-30", "2020-12-31"),  # whose week belongs to another year, or is the 53rd
)
EDGE_DATES = st.sampled_from(_EDGE_DAYS).map(datetime.date.fromisoformat)
_MICROSECONDS_A_DAY = 86_400_000_000


@cache
def coin(probability: float) -> st.SearchStrategy[bool]:
    """True with about this probability. Hypothesis shrinks it to False."""
    trues = math.ceil(probability * EVEN_CHOICES)
    return st.sampled_from([index >= EVEN_CHOICES - trues for index in range(EVEN_CHOICES)])


def mostly(usual: st.SearchStrategy[T], other: st.SearchStrategy[T], share: float) -> st.SearchStrategy[T]:
    """`share` is that of the other values. Hypothesis shrinks toward the usual ones."""
    return coin(share).flatmap(lambda unusual: other if unusual else usual)


def base_of(dtype: str) -> str:
    base = without_arguments(dtype)
    return _SYNONYMS.get(base, base)


@cache
def cells(dtype: str, boundaries: bool = False, awkward: bool = False) -> st.SearchStrategy[Any]:
    """Values other than null, for a type as Polars prints it. A type that is not known here gets only nulls."""
    base = base_of(dtype)
    if base in INTEGERS:
        return _integers(base, boundaries)
    if base in FLOATS:
        return _floats(boundaries)
    match base:
        case "String":
            return ANY_TEXT if awkward else PLAIN
        case "Categorical" | "Binary":
            return PLAIN
        case "Boolean":
            return st.booleans()
        case "Decimal":
            return _decimals(dtype, boundaries).map(lambda number: f"{number:f}")
        case "Date":
            return dates(boundaries).map(datetime.date.isoformat)
        case "Datetime":
            return _local_times(dtype, boundaries).map(datetime.datetime.isoformat)
        case "Time":
            return _times(boundaries).map(datetime.time.isoformat)
        case "Duration":
            return _durations(boundaries)
        case "Enum" | "List" | "Array" | "Struct" if "(" in dtype:
            return _composed(dtype, boundaries, awkward)
    return st.none()


def _limits(base: str) -> tuple[int, int]:
    bits = int(base.partition("Int")[2])
    low = -(2 ** (bits - 1)) if base.startswith("Int") else 0
    return low, low + 2**bits - 1


def numbers_near(number: float, dtype: str) -> list[Any]:
    """The cells of a numeric type at a number and on either side of it."""
    base = base_of(dtype)
    if base in FLOATS:
        return [float(number), number - 0.25, number + 0.25]
    whole = [round(number) + step for step in (0, -1, 1)]
    if base == "Decimal":
        options = _options(dtype)
        digits = (options.get("precision") or 38) - options.get("scale", 2)
        return [str(near) for near in whole if abs(near) < 10**digits]
    low, high = _limits(base)
    return [near for near in whole if low <= near <= high]


def _integers(base: str, boundaries: bool) -> st.SearchStrategy[int]:
    low, high = _limits(base)
    usual = mostly(st.integers(max(low, -3), 12), st.integers(max(low, -150), min(high, 2_500)), 0.12)
    if not boundaries:
        return usual
    edges = [edge for edge in (high, low, 2**31, 2**53 + 1, 256, -129) if low <= edge <= high]
    return mostly(usual, st.sampled_from(edges) | st.integers(low, high), 0.35)


def _floats(boundaries: bool) -> st.SearchStrategy[float]:
    quarters = st.integers(-8, 23).map(lambda count: count / 4)  # exact, and often halfway between two integers
    inexact = st.decimals(-20, 200, places=3).map(float)
    usual = mostly(quarters, inexact, 0.3)
    return mostly(usual, st.sampled_from(_EDGE_FLOATS) | st.floats(), 0.35) if boundaries else usual


def _decimals(dtype: str, boundaries: bool) -> st.SearchStrategy[Decimal]:
    options = _options(dtype)
    scale = options.get("scale", 2)
    digits = (options.get("precision") or 38) - scale
    largest = 10**digits - 1
    usual = st.decimals(-min(largest, 3), min(largest, 9), places=min(scale, 2))
    return mostly(usual, st.decimals(-largest, largest, places=scale), 0.35) if boundaries else usual


@cache
def dates(boundaries: bool = False) -> st.SearchStrategy[datetime.date]:
    near = st.dates(datetime.date(2023, 12, 28), datetime.date(2024, 3, 3))
    usual = mostly(near, st.dates(datetime.date(1995, 1, 1), datetime.date(2035, 12, 31)), 0.25)
    return mostly(usual, EDGE_DATES | st.dates(), 0.35) if boundaries else usual


def _times(boundaries: bool) -> st.SearchStrategy[datetime.time]:
    round_times = st.sampled_from((datetime.time(0), datetime.time(10), datetime.time(23, 59, 59)))
    whole_seconds = st.times().map(lambda time: time.replace(microsecond=0))
    return mostly(round_times | whole_seconds, st.times(), 0.4 if boundaries else 0.12)


@cache
def datetimes(boundaries: bool = False) -> st.SearchStrategy[datetime.datetime]:
    return st.builds(datetime.datetime.combine, dates(boundaries), _times(boundaries))


def _local_times(dtype: str, boundaries: bool) -> st.SearchStrategy[datetime.datetime]:
    """Without those that the type's zone skips or repeats when the clocks change, since Polars refuses them."""
    options = _options(dtype)
    moments = datetimes(boundaries and options.get("time_unit") != "ns")  # nanoseconds span only six centuries
    if not options.get("time_zone"):
        return moments
    zone = ZoneInfo(options["time_zone"])

    def occurs_once(moment: datetime.datetime) -> bool:
        return zone.utcoffset(moment.replace(fold=0)) == zone.utcoffset(moment.replace(fold=1))

    return moments.filter(occurs_once)


def _durations(boundaries: bool) -> st.SearchStrategy[int]:
    hours = st.integers(-2, 48).map(lambda count: count * _MICROSECONDS_A_DAY // 24)
    return hours | st.integers(-_MICROSECONDS_A_DAY, _MICROSECONDS_A_DAY) if boundaries else hours


def _arguments(dtype: str) -> tuple[list[ast.expr], dict[str | None, ast.expr]]:
    call = ast.parse(dtype, mode="eval").body
    if not isinstance(call, ast.Call):
        return [], {}
    return call.args, {keyword.arg: keyword.value for keyword in call.keywords}


def _options(dtype: str) -> dict[str | None, Any]:
    """The named arguments of a type that holds no other type, such as a decimal's scale."""
    return {name: ast.literal_eval(value) for name, value in _arguments(dtype)[1].items()}


def _composed(dtype: str, boundaries: bool, awkward: bool) -> st.SearchStrategy[Any]:
    def member(inner: ast.expr) -> st.SearchStrategy[Any]:
        return mostly(cells(ast.unparse(inner), boundaries, awkward), st.none(), 0.1)

    positional, named = _arguments(dtype)
    first = [*positional, *named.values()][0]
    if base_of(dtype) == "Enum":
        categories = ast.literal_eval(first)
        return st.sampled_from(categories) if categories else st.none()
    if isinstance(first, ast.Dict):
        fields = zip(first.keys, first.values, strict=True)
        return st.fixed_dictionaries({ast.literal_eval(name): member(inner) for name, inner in fields if name})
    if "shape" not in named:
        return st.lists(member(first), max_size=3)
    array = member(first)
    for width in reversed(ast.literal_eval(named["shape"])):
        array = st.lists(array, min_size=width, max_size=width)
    return array


def as_typed(value: Any) -> str:
    """A value as a user types it into a setting."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).removesuffix(".000000")


def is_finite(value: Any) -> bool:
    """Whether it can be written as a literal. NaN and the infinities cannot."""
    return not isinstance(value, float) or math.isfinite(value)
