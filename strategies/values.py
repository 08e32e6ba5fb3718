"""Pools of values and names. They are small, so that keys meet and rows repeat."""

from typing import Any

from parity.flow.vocabulary import SYNONYMS

NAN, INF = float("nan"), float("inf")

COMMON_TYPES = ("Int64", "String", "Float64", "Int64", "String", "Boolean", "Date", "Datetime")
RARE_TYPES = (
    *("Int8", "Int16", "Int32", "Int128", "UInt8", "UInt16", "UInt32", "UInt64", "UInt128", "Float32", "Float16"),
    *("Decimal(precision=10, scale=2)", "Categorical", "Time", "Duration", "Binary"),
    *(
        "Integer",
        "Double",
        "Utf8",
        "Datetime(time_unit='ms', time_zone=None)",
        "Datetime(time_unit='us', time_zone='UTC')",
    ),
)

PLAIN_TEXT = ("a", "b", "c", "ab", "A", "a,b", "b c", "Abc", "b,c;a", " a ", "12", "x-1")
AWKWARD_TEXT = (
    *("", " ", "it's", 'say "x"', "a\\b", "a\\", "a\nb", "a\tb", "[a]", "{a}", "(a", "a.b", "a*", "a|b", "#a", "%s"),
    *(
        "é",
        "日本",
        "ß",
        "🙂",
        "007",
        "1.5",
        "-1",
        "1e3",
        "true",
        "None",
        "nan",
        "2024-01-05",
        "pl.col",
        "df_1",
        "//",
        "a and b",
    ),
)
PLAIN_NAMES = ("a", "b", "c", "d", "e", "f", "g", "h")
OTHER_NAMES = ("k", "l", "m", "n", "o", "p", "q", "r")
AWKWARD_NAMES = (
    *(
        "my col",
        "A",
        "class",
        "df",
        "pl",
        "1",
        "é",
        "名",
        "a.b",
        "it's",
        'q"t',
        "a\\b",
        "a\nb",
        "[x]",
        "{x}",
        "a,b",
        " a",
    ),
    *(
        "a_right",
        "right_a",
        "value",
        "variable",
        "record_id",
        "len",
        "sum",
        "index",
        "__temp__",
        "_temp_index_",
        "vals",
    ),
)

_PLAIN: dict[str, tuple[Any, ...]] = {
    "String": PLAIN_TEXT,
    "Categorical": PLAIN_TEXT[:4],
    "Binary": PLAIN_TEXT[:3],
    "Boolean": (True, False),
    "Float": (1.0, 2.5, -1.5, 0.0, 10.0, 0.25, 3.75, 0.1),
    "Decimal": ("1.00", "2.50", "-1.25", "0.00"),
    "Date": ("2024-01-05", "2024-02-29", "2023-12-31", "2024-01-06", "2021-07-15"),
    "Datetime": ("2024-01-05T10:00:00", "2024-01-05T00:00:00", "2024-02-29T23:59:59", "2023-12-31T12:30:15"),
    "Time": ("10:00:00", "00:00:00", "23:59:59"),
    "Duration": (1_000_000, 0, 86_400_000_000, -60_000_000),
}
_BOUNDARIES: dict[str, tuple[Any, ...]] = {
    "Float": (NAN, INF, -INF, -0.0, 1e-7, 1e16, 0.30000000000000004, 1.7976931348623157e308, 5e-324),
    "Decimal": ("99999999.99", "0.01"),
    "Date": ("1970-01-01", "0001-01-01", "9999-12-31", "1969-12-31"),
    "Datetime": ("1970-01-01T00:00:00", "2024-01-05T10:00:00.250", "1969-12-31T23:59:59"),
    "Time": ("10:00:00.5",),
}


def base_of(dtype: str) -> str:
    base = dtype.partition("(")[0]
    return SYNONYMS.get(base, base)


def pool(dtype: str, boundaries: bool = False, awkward: bool = False) -> tuple[Any, ...]:
    """Values of a type, in the form of a flow file."""
    base = base_of(dtype)
    if "Int" in base:
        bits, signed = int(base.partition("Int")[2]), base.startswith("Int")
        edges = (2 ** (bits - 1) - 1, -(2 ** (bits - 1))) if signed else (2**bits - 1,)
        return (1, 2, 3, 0, 10, 5, *((-1, -4) if signed else ()), *(edges if boundaries else ()))
    family = "Float" if base.startswith("Float") else base
    more = AWKWARD_TEXT if awkward and base == "String" else _BOUNDARIES.get(family, ()) if boundaries else ()
    return (*_PLAIN.get(family, (None,)), *more)


def as_typed(value: Any) -> str:
    """A value as a user types it into a setting."""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return text.removesuffix(".000000") if isinstance(value, str) else text
