"""A typed grammar of Flowfile's formula language."""

from collections.abc import Sequence
from typing import NamedTuple

from parity.flow.vocabulary import FLOATS, INTEGERS
from parity.outcome import Column, Profile
from parity.strategies.draw import Draw
from parity.strategies.values import as_typed

# names: argument kinds -> result. A kind is a type, `same` (one type throughout), or a key of _CONSTANTS.
# `?` marks an optional argument.
_SIGNATURES = """
uppercase lowercase titlecase trim left_trim right_trim reverse: text -> text
md5 sha1 sha256 sha512 base64_encode hex_encode: text -> text
encode: text encoding? -> text
decode base64_decode: base64 -> text
hex_decode: hex -> text
concat: text any any? -> text
left right repeat: text count -> text
mid substring: text count count -> text
replace: text text text -> text
pad_left pad_right: text width character? -> text
to_string: any -> text
format_date: moment format? -> text
split: text separator -> list
length: text -> int
count_match: text separator -> int
find_position: text text -> int
year month day week weekday dayofweek quarter dayofyear: moment -> int
hour minute second: datetime -> int
date_diff_days: moment moment -> int
datetime_diff_seconds datetime_diff_nanoseconds: datetime datetime -> int
to_integer: numeric -> int
hash: any -> int
mod: int int -> int
sign abs: int -> int
negative: -> int
random_int: zero width -> int
negation abs ceil floor sign: float -> float
log log10 log2 exp sqrt sin cos tan asin acos atan tanh: number -> float
power pow: number count -> float
round: float places? -> float
to_float to_number: numeric -> float
to_decimal: numeric places? -> float
string_similarity: text text similarity? -> float
equals does_not_equal: same same -> bool
is_empty is_not_empty is_string: any -> bool
contains starts_with ends_with: text text -> bool
between: same same same -> bool
to_boolean: any -> bool
coalesce greatest least: same same same? -> same
ifnull nvl nullif: same same -> same
add_days add_weeks add_months add_years: date count -> date
end_of_month start_of_month: date -> date
to_date: date_text -> date
today: -> date
add_days add_hours add_minutes add_seconds: datetime count -> datetime
date_trim: datetime part -> datetime
date_truncate: datetime interval -> datetime
to_datetime: datetime_text -> datetime
now: -> datetime
"""
_CONSTANTS = {
    "encoding": ('"base64"', '"hex"'),
    "base64": ('"YQ=="', 'base64_encode("b c")'),
    "hex": ('"61"', 'hex_encode("b c")'),
    "zero": ("0",),
    "width": ("3", "1", "5"),
    "places": ("1", "0", "2"),
    "character": ('"0"', '" "', '"x"'),
    "separator": ('","', '"a"', '" "'),
    "format": ('"%Y"', '"%d/%m/%Y"', '"%B %d"'),
    "similarity": ('"levenshtein"', '"jaro"', '"jaro_winkler"', '"damerau_levenshtein"', '"hamming"'),
    "part": ('"day"', '"year"', '"month"', '"hour"', '"minute"', '"second"'),
    "interval": ('"1d"', '"1mo"', '"1h"', '"15m"'),
    "date_text": ('"2024-01-05"', '"05/01/2024", "%d/%m/%Y"'),
    "datetime_text": ('"2024-01-05 10:00:00"', '"05/01/2024 10:00", "%d/%m/%Y %H:%M"'),
}
TYPES = ("int", "text", "float", "bool", "date", "datetime")
_UNIONS = {
    "any": TYPES,
    "number": ("int", "float"),
    "numeric": ("int", "float", "bool"),
    "moment": ("date", "datetime"),
}
_COLUMN_TYPES = {"int": INTEGERS, "float": FLOATS, "text": ("String",), "bool": ("Boolean",)}
_COLUMN_TYPES |= {"date": ("Date",), "datetime": ("Datetime",)}
_COMPARISONS = ("=", "!=", ">", "<", ">=", "<=", "==")


class Function(NamedTuple):
    name: str
    arguments: list[str]
    result: str


FUNCTIONS = [
    Function(name, arguments.split(), result.strip())
    for names, rest in (line.split(":") for line in _SIGNATURES.strip().splitlines())
    for arguments, result in [rest.split("->")]
    for name in names.split()
]
_RARE = ("now", "today", "random_int")  # left to chance


def formula(g: Draw, table: Profile, result: str | None = None) -> str:
    """A formula over the table's columns. Without `result` it may have any type."""
    grammar = _Grammar(g, table)
    depth = g.weighted({1: 6, 2: 3, 3: 1})
    if result is None and g.chance(0.6):
        function = g.option(FUNCTIONS)
        return grammar.call(function, g.pick(grammar.types), depth)
    return grammar.expression(result or g.pick(grammar.types), depth)


def literal(value: object, base: str) -> str:
    text = as_typed(value)
    if base in ("Date", "Datetime"):
        return f'to_{base.lower()}("{text.replace("T", " ")[:19]}")'
    if base == "String":
        return f"'{text}'" if '"' in text else f'"{text}"'
    return text if text[-1].isdigit() or base == "Boolean" else "1"  # the language has no NaN and no infinity


class _Grammar:
    def __init__(self, g: Draw, table: Profile) -> None:
        self.g = g
        # Brackets end a column reference, so a name that holds one cannot be written.
        usable = [c for c in table.columns if "]" not in c.name and ("chance" not in c.traits or g.chance(0.2))]
        self.columns = {kind: [c for c in usable if c.base in bases] for kind, bases in _COLUMN_TYPES.items()}
        self.types = [kind for kind in TYPES if self.columns[kind]] or ["int"]

    def expression(self, kind: str, depth: int) -> str:
        g = self.g
        if depth == 0:
            return self.leaf(kind)
        form = g.weighted({"operator": 8 if kind == "bool" else 4, "call": 4, "condition": 1})
        if form == "condition":
            branches = [
                f"{self.expression('bool', 1)} then {self.argument(kind, depth)}" for _ in range(g.between(1, 2))
            ]
            return f"if {' elseif '.join(branches)} else {self.argument(kind, depth)} endif"
        if form == "operator" and kind not in _UNIONS["moment"]:
            return self.predicate(depth) if kind == "bool" else self.arithmetic(kind, depth)
        fitting = [f for f in FUNCTIONS if f.result in (kind, "same") and (f.name not in _RARE or g.chance(0.1))]
        return self.call(g.pick(fitting), kind, depth)

    def call(self, function: Function, same: str, depth: int) -> str:
        same = same if function.result == "same" else self.g.pick(self.types)
        kinds = [kind.rstrip("?") for kind in function.arguments if kind[-1] != "?" or self.g.chance(0.5)]
        arguments = [self.argument(same if kind == "same" else kind, depth, place) for place, kind in enumerate(kinds)]
        return f"{function.name}({', '.join(arguments)})"

    def argument(self, kind: str, depth: int, place: int = 1) -> str:
        g = self.g
        if kind in _CONSTANTS:
            return g.pick(_CONSTANTS[kind])
        if kind == "count":  # small, because it may be a number of repeats or of years
            small = [c for c in self.columns["int"] if c.values and all(0 <= value < 100 for value in c.values)]
            return f"[{g.pick(small).name}]" if small and g.chance(0.2) else g.pick(("1", "2", "0", "3"))
        kind = self.one_of(_UNIONS.get(kind, (kind,)))
        if depth > 1 and g.chance(0.6):
            return self.expression(kind, depth - 1)
        return self.leaf(kind, constant=0.1 if place == 0 else 0.6)

    def one_of(self, kinds: Sequence[str]) -> str:
        return self.g.pick([kind for kind in kinds if self.columns[kind]] or kinds)

    def leaf(self, kind: str, constant: float = 0.2) -> str:
        column = self.g.pick(self.columns[kind] or [Column("", _COLUMN_TYPES[kind][0])])
        return f"[{column.name}]" if column.name and not self.g.chance(constant) else self.constant(column)

    def constant(self, column: Column) -> str:
        return literal(self.g.value(column), column.base)

    def operand(self, kind: str, depth: int, place: int) -> str:
        text = self.argument(kind, depth, place)
        return f"({text})" if " " in text and (text.startswith("if ") or self.g.chance(0.7)) else text

    def arithmetic(self, kind: str, depth: int) -> str:
        operator = self.g.pick({"text": ("+",), "int": ("+", "-", "*", "%"), "float": ("+", "-", "*", "/")}[kind])
        right = self.operand("number" if kind == "float" else kind, depth, 1)
        text = f"{self.operand(kind, depth, 0)} {operator} {right}"
        return f"-({text})" if kind != "text" and self.g.chance(0.05) else text

    def predicate(self, depth: int) -> str:
        g = self.g
        if depth > 1 and g.chance(0.6):
            left, right = (self.expression("bool", depth - 1) for _ in range(2))
            return f"not({left})" if g.chance(0.15) else f"({left}) {g.pick(('and', 'or', '&', '|'))} ({right})"
        kind = g.pick(self.types)
        if not self.columns[kind] or g.chance(0.25):
            return f"{self.operand(kind, depth, 0)} {g.pick(_COMPARISONS)} {self.operand(kind, depth, 1)}"
        column = g.pick(self.columns[kind])
        if kind != "bool" and g.chance(0.15):
            members = ", ".join(self.constant(column) for _ in range(g.between(2, 3)))
            return f"[{column.name}] {g.pick(('in', 'not in'))} ({members})"
        return f"[{column.name}] {g.pick(_COMPARISONS)} {self.constant(column)}"
