"""The functions of Flowfile's formula language, with the kinds of their arguments."""

from collections.abc import Iterator
from typing import NamedTuple

# names: argument kinds -> result. A kind is a type, `same` (one type throughout), or a key of CONSTANTS.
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
CONSTANTS = {
    "encoding": ('"base64"', '"hex"'),
    "base64": ('"YQ=="', 'base64_encode("b c")'),
    "hex": ('"61"', 'hex_encode("b c")'),
    "zero": ("0",),
    "width": ("3", "1", "5"),
    "places": ("1", "0", "2", "3"),
    "character": ('"0"', '" "', '"x"'),
    "separator": ('","', '"a"', '" "', '"."', '"ab"'),
    "format": ('"%Y"', '"%d/%m/%Y"', '"%B %d"', '"%Y-%m-%d (%a)"'),
    "similarity": ('"levenshtein"', '"jaro"', '"jaro_winkler"', '"damerau_levenshtein"', '"hamming"'),
    "part": ('"day"', '"year"', '"month"', '"hour"', '"minute"', '"second"'),
    "interval": ('"1d"', '"1mo"', '"1h"', '"15m"'),
    "date_text": ('"2024-01-05"', '"05/01/2024", "%d/%m/%Y"'),
    "datetime_text": ('"2024-01-05 10:00:00"', '"05/01/2024 10:00", "%d/%m/%Y %H:%M"'),
}
BY_CHANCE = ("now", "today", "random_int")


class FormulaFunction(NamedTuple):
    name: str
    arguments: list[str]
    result: str


def _functions() -> Iterator[FormulaFunction]:
    for line in _SIGNATURES.strip().splitlines():
        names, signature = line.split(":")
        arguments, result = signature.split("->")
        for name in names.split():
            yield FormulaFunction(name, arguments.split(), result.strip())


FUNCTIONS = list(_functions())
