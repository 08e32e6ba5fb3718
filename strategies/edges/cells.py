"""The values at which code tends to go wrong, and those that the flow or the script itself mentions."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from parity.flow.case import Case, places
from parity.flow.inputs import INLINE
from parity.flow.vocabulary import CODE_SETTINGS, FLOATS, INTEGERS, TEXT_SETTINGS, holds_formula
from parity.strategies.edges.columns import DAY, InputColumn

DIRTY_TEXTS = ("", " a ", "it's", 'say "x"', "a,b", "é", "ß", "a\nb", "a\\b", "007", "NA", "null")
MAX_LITERALS = 24  # of each kind
_LONGEST_LITERAL = 40
_HALVES = (0.5, 1.5, 2.5, -2.5, 0.25, 0.125, 2.675)  # at which ways of rounding part
_YEAR = 2024  # a leap year, whose last days lie in the next year's first week
_TIMES_OF_DAY = (timedelta(0), timedelta(hours=2, minutes=30), timedelta(hours=12), timedelta(seconds=DAY - 1))
_DATE = re.compile(r"\b([12]\d{3})(?:[-/]|, ?)(\d\d?)(?:[-/]|, ?)(\d\d?)")  # also in `date(2024, 1, 31)`
_NUMBER = re.compile(r"(?<![\w.])-?\d[\d_]{0,14}(?:\.\d+)?(?![\w.])")
_NAME_OR_OPTION = re.compile(r"""(?:\bcol\(|\balias\(|\b(?:how|encoding|quote_style|strategy|method)=)["']([^"']*)""")
_QUOTED = re.compile(r"""(["'])(.*?)\1""")


@dataclass
class Literals:
    numbers: list[float]
    dates: list[datetime]
    texts: list[str]

    @classmethod
    def of(cls, case: Case, column_names: set[str]) -> "Literals":
        typed = [*_typed_in(case), *case.parameter_texts().values()]
        whole = "\n".join([*typed, case.script.text if case.script else ""])
        dates = []
        for year, month, day in _DATE.findall(whole):
            with suppress(ValueError):
                dates.append(datetime(int(year), int(month), int(day)))
        numbers = [float(number.replace("_", "")) for number in _NUMBER.findall(_DATE.sub("", whole))]
        texts = [*(text for text in typed if "[" not in text), *_quoted_in(whole)]
        names = {
            "",
            "__main__",
            *column_names,
            *_NAME_OR_OPTION.findall(whole),
            *(case.script.places if case.script else ()),
        }
        texts = [text for text in texts if text not in names and len(text) <= _LONGEST_LITERAL]
        return cls(*(list(dict.fromkeys(found))[:MAX_LITERALS] for found in (numbers, dates, texts)))  # type: ignore[arg-type]


def _quoted_in(code: str) -> Iterator[str]:
    for _, text in _QUOTED.findall(code):
        yield text
        yield from _quoted_in(text)  # as in SQL


def _typed_in(case: Case) -> Iterator[str]:
    for node in (node for node in case.nodes if node.inputs and not node.traits.writes):
        for place in places(case.resolve(node.settings)):
            is_typed = place.name in TEXT_SETTINGS | CODE_SETTINGS or holds_formula(node.type, place.name)
            if is_typed and isinstance(place.value, str):
                yield place.value
                yield from map(str.strip, place.value.split(",")) if place.name == "value" else ()


def edge_cells(column: InputColumn, literals: Literals, usual: Any) -> Iterator[tuple[str, Any]]:
    """Each with its kind. `usual` is the cell that it replaces."""
    yield "null", None
    if column.date_format:
        yield from (("date", column.cell_at(moment)) for moment in _moments(column, literals))
    elif column.step:
        yield "zero", column.cell(0)  # apart, since a division by it would drown every total that the others reach
        for number in dict.fromkeys(_numbers(column, literals)):
            with suppress(OverflowError):
                yield "number", column.cell(number)
        if column.base in FLOATS and column.input.format != INLINE:  # Flowfile saves NaN in an inline table as null
            yield "NaN", "NaN" if column.input.format == "csv" else float("nan")
    elif column.base == "Boolean":
        yield from (("truth", str(truth).lower() if isinstance(usual, str) else truth) for truth in (True, False))
    if column.base == "String":
        yield from (("text", text) for text in _texts(literals.texts if column.is_named else [], usual))
    elif column.input.format == "csv" and usual:
        yield from (("spelling", text) for text in _spellings(column, usual) if text != usual)


def _texts(literals: list[str], usual: str | None) -> list[str]:
    """The words of a real cell stay whole, so that a finding can tell them and invent others."""
    texts = [*DIRTY_TEXTS]
    for text in filter(None, [usual, *literals]):
        texts += [text, text.swapcase(), f" {text}", f"{text} ", f"a {text} b {text} c"]
    texts += [piece for text in literals for piece in (text * 2, f"a{text}", text[:-1])]
    return [text for text in dict.fromkeys(texts) if text != usual]


def _numbers(column: InputColumn, literals: Literals) -> Iterator[float]:
    assert column.step
    yield from (-1, 1, -7)
    if column.is_named:
        yield from (2**31,) if column.base in INTEGERS else _HALVES
        near = (number + steps * column.step for number in literals.numbers for steps in (0, -1, 1))
        yield from (number for number in near if abs(number) >= column.step)


def _moments(column: InputColumn, literals: Literals) -> Iterator[datetime]:
    """The first days of months and years, the days that the flow names and those on which clocks change."""
    days = [datetime(_YEAR + 1, 1, 1), *_clock_changes(column)]
    if column.is_named:
        days += [*literals.dates, *(datetime(_YEAR, month, 1) for month in range(1, 13)), datetime(2021, 1, 2)]
    for day in dict.fromkeys(day + timedelta(days=shift) for day in days for shift in (0, -1, 1)):
        yield from (day + time for time in _TIMES_OF_DAY[: 1 if column.step == DAY else None])


def _clock_changes(column: InputColumn) -> Iterator[datetime]:
    for day in (datetime(_YEAR, 1, 1) + timedelta(days=number) for number in range(366)):
        if column.zone and column.zone.utcoffset(day) != column.zone.utcoffset(day + timedelta(days=1)):
            yield day


def _spellings(column: InputColumn, text: str) -> list[str]:
    """Other ways in which a CSV file can hold the same value."""
    if column.base in INTEGERS:
        return [f"0{text.lstrip('-')}"]
    if column.base in FLOATS:
        return [f"0{text.lstrip('-')}", f"{text}0" if "." in text else f"{text}.0", "1e3", ".5", "7"]
    return [text.upper(), text.title()] if column.base == "Boolean" else []
