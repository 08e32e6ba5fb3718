"""Invented values in the place of a user's own. Equal parts stay equal, so keys still match."""

import random
import re
from bisect import bisect
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from datetime import date, timedelta
from difflib import get_close_matches
from typing import Any, NamedTuple

from parity.flow.case import Case
from parity.flow.inputs import INLINE, flow_words, input_tables

DRAWS = 200  # for one part at most. The one with the fewest faults is taken
LOOKS_FOR_UNUSED = 10  # draws. Past these, the real values fill their range, and another of them will do
DAYS_AROUND = 400  # a date that the flow names
LIKENESS = 0.75  # of two spellings of a word, which a fuzzy match must go on pairing
MAX_LISTED = 200  # real values of one column
_DATE = r"\d{4}-\d\d-\d\d"
_MONTH = r"\b(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?i:uary|ruary|ch|il|e|y|ust|tember|ober|ember)?"
_WORDED = rf"\d\d?[ -]{_MONTH}[ -]\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}}|"
_CALENDAR = _WORDED + r"\d\d?[./-]\d\d?[./-]\d{2,4}|\d{4}[./]\d\d?[./]\d\d?|\d\d?:\d\d(?::\d\d)?"
_NUMBER = r"(?:[1-9]\d*|0(?=\.0*[1-9]))(?:\.\d*[1-9])?"
_PART = re.compile(rf"{_DATE}|{_CALENDAR}|{_NUMBER}|[^\W\d_]+")
# These say what type a text has, or are the shrinker's own. They tell nothing about anyone.
_NEUTRAL = {*"true false null none nan na n inf e t z utc am pm a b 1 2 2024-01-05".split()}
_LIMITS = (12, 28, 127, 255, 1990, 2040, 2**15, 2**16, 2**31, 2**32, 2**63)  # of a month, a day, a year and the types


class Held(NamedTuple):
    """Where a case holds values of its user's."""

    name: str
    holder: Any
    key: Any
    is_in_script: bool = False  # a script spells it out too, so it cannot change in the flow alone

    @property
    def texts(self) -> list[str]:
        return texts_of(self.holder[self.key])


def texts_of(value: Any) -> list[str]:
    """Of each cell in nested data."""
    return list(dict.fromkeys(map(str, _cells_in([value]))))


def _cells_in(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        if isinstance(value, dict | list):
            yield from _cells_in(value.values() if isinstance(value, dict) else value)
        elif value is not None:
            yield value


def held_values(case: Case) -> Iterator[Held]:
    tables = [(source.name, table, source.format == INLINE) for source, table in input_tables(case).items()]
    for path, spec in case.files.items():
        tables += [(f"`{path}`", table, False) for table in spec.get("earlier", [])]
        inner = ((node.get("setting_input") or {}) for node in spec.get("flow", {}).get("nodes", []))
        tables += [("a subflow", own["raw_data_format"], True) for own in inner if own.get("raw_data_format")]
        lines = ["text"] if spec["format"] == "text" else [key for key in ("preamble", "ragged") if key in spec]
        yield from (Held(f"lines of `{path}`", spec, key) for key in lines)
    for name, table, is_inline in tables:
        for place, column in enumerate(table["columns"][: len(table["data"])]):
            yield Held(f"`{column['name']}` in {name}", table["data"], place, is_inline)
    for parameter in case.parameters:
        name, is_a_choice = parameter["name"], parameter.get("type") in ("enum", "boolean")
        if "default_value" in parameter and not is_a_choice:
            yield Held(f"the default of `{name}`", parameter, "default_value", is_in_script=True)
        if name in case.arguments and not is_a_choice:
            yield Held(f"the argument `{name}`", case.arguments, name)


def parts_of(*texts: str) -> list[str]:
    """The words, numbers, dates and times in them."""
    found = (part.lower() for text in texts for part in _PART.findall(text))
    return [part for part in dict.fromkeys(found) if part not in _NEUTRAL]


def real_parts(case: Case) -> list[str]:
    return parts_of(*(text for held in held_values(case) for text in held.texts))


def listed(name: str, texts: list[str]) -> str:
    rest = f", and {len(texts) - MAX_LISTED:,} more" if len(texts) > MAX_LISTED else ""
    return f"{name}: {', '.join(map(repr, texts[:MAX_LISTED]))}{rest}"


class Inventor:
    """Gives each real part another of its shape, on the same side of each number and date that the flow names."""

    def __init__(self, case: Case, real: Collection[str], seed: int = 0) -> None:
        self._dice, self._real = random.Random(seed), set(real)
        self.spelled = parts_of(*flow_words(replace(case, settings={})))  # by the flow itself
        named = [*self.spelled, *parts_of(*case.parameter_texts().values())]
        self._numbers = sorted({*_LIMITS, *(float(part) for part in named if re.fullmatch(_NUMBER, part))})
        self._days = sorted(part for part in self.spelled if _as_day(part))
        years = [f"{part}-07-01" for part in self.spelled if re.fullmatch(r"20[0-3]\d", part)]
        self._centres = [*filter(None, map(_as_day, self._days or years))] or [case.today or date(2024, 7, 1)]
        self._keeps_likeness = any(node.type == "fuzzy_match" for node in case.nodes)
        self._new: dict[str, str] = {}
        self._taken = {*_NEUTRAL, *self.spelled}

    def case(self, case: Case, kept: Collection[str], held: Callable[[Case], Iterator[Held]] = held_values) -> Case:
        """A copy in which only these real parts are left, and whatever its script spells out."""
        case = case.copy()
        for one in held(case):
            if not (one.is_in_script and case.script):
                one.holder[one.key] = self.value(one.holder[one.key], kept)
        for column in (column for table in case.tables() for column in table["columns"]):
            if str(column.get("data_type")).startswith("Enum("):  # which lists the real values
                column["data_type"] = "Categorical"
        return case

    def value(self, value: Any, kept: Collection[str]) -> Any:
        if isinstance(value, dict):
            return {key: self.value(item, kept) for key, item in value.items()}
        if isinstance(value, list):
            return [self.value(item, kept) for item in value]
        if value is None or isinstance(value, bool):
            return value
        text = _PART.sub(lambda found: self._in_place_of(found[0], kept), str(value))
        return type(value)(text) if isinstance(value, int | float) else text

    def _in_place_of(self, spelling: str, kept: Collection[str]) -> str:
        part = spelling.lower()
        if part in kept or part not in self._real:
            return spelling
        if part not in self._new:
            self._new[part] = self._most_fitting(part)
            self._taken.add(self._new[part])
        new = self._new[part]
        return "".join(letter.upper() if spelling[at : at + 1].isupper() else letter for at, letter in enumerate(new))

    def _most_fitting(self, part: str) -> str:
        faults = {}
        for turn in range(DRAWS):
            # Where all the numbers of its length are taken, the last draw has more digits.
            new = self._drawn(f"{part}00" if turn == DRAWS - 1 and part.isdecimal() else part)
            is_taken = new in self._taken or new == part
            faults[new] = (is_taken, self._side(new) != self._side(part), len(new) != len(part), new in self._real)
            if not any(faults[new][:3]) and (turn > LOOKS_FOR_UNUSED or new not in self._real):
                break
        return min(faults, key=faults.__getitem__)

    def _side(self, part: str) -> int:
        if re.fullmatch(_NUMBER, part):
            return bisect(self._numbers, float(part))
        return bisect(self._days, part) if _as_day(part) else 0

    def _drawn(self, part: str) -> str:
        dice = self._dice
        if _as_day(part):
            return str(dice.choice(self._centres) + timedelta(dice.randint(-DAYS_AROUND, DAYS_AROUND)))
        if re.fullmatch(r"(19|20)\d\d([01]\d[0-3]\d)?", part):  # a year, or a date as one number
            return self._drawn("2024-07-01").replace("-", "")[: len(part)]
        if re.fullmatch(_CALENDAR, part):  # up to 12, a number can be a day, a month, an hour or a minute
            return re.sub(
                r"\d{4}|(0?[1-9]\d?)", lambda n: f"{dice.randint(1, 12):0{len(n[0])}}" if n[1] else "2024", part
            )
        if re.fullmatch(_DATE, part):  # no real day, and so no one's
            return part
        if part[0].isdecimal():
            return re.sub(r"[1-9]\d*", lambda n: str(dice.randrange(10 ** (len(n[0]) - 1), 10 ** len(n[0]))), part)
        if self._keeps_likeness and (like := get_close_matches(part, filter(str.isalpha, self._new), 1, LIKENESS)):
            return self._new[like[0]][:-1] + self._letter(part[-1], 0)
        # What the flow may search for stays within a longer word.
        pieces = [word for word in self.spelled if len(word) > 2 and word in part and word != part]
        letters = re.compile("|".join([*map(re.escape, pieces), "(.)"]))
        return letters.sub(lambda found: self._letter(found[0], found.start()) if found[1] else found[0], part)

    def _letter(self, real: str, place: int) -> str:
        return self._dice.choice(("bcdfghklmnprstvwz", "aeiou")[place % 2] if real.isascii() else "éñö")


def _as_day(part: str) -> date | None:
    """None also for a day so early or late that it stands for "always"."""
    try:
        return date.fromisoformat(part) if re.fullmatch(_DATE, part) and "1000" < part < "9000" else None
    except ValueError:
        return None
