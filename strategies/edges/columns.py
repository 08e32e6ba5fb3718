"""One column of a flow's input, and how it spells its numbers and its dates."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

from parity.flow.case import Case
from parity.flow.inputs import INLINE, Input, flow_words, input_tables
from parity.flow.vocabulary import INTEGERS, NUMBERS
from parity.strategies.nearby.changes import subject_of_column
from parity.strategies.texts import DATE_FORMATS, DATETIME_FORMATS
from parity.strategies.values import base_of

DAY = 86_400  # seconds
SHORT_DIGITS, ALL_DIGITS = 9, 17  # of a float
_NUMBER = re.compile(r"\s*[-+]?(\d*\.?\d+\.?(e[-+]?\d+)?|nan|inf)\s*", re.IGNORECASE)
_EPOCH = datetime(1970, 1, 1)
_AFTER_THE_SECONDS = re.compile(r"(?<=:\d\d)(\.\d+)?(\+00:00|Z)?$")


@dataclass(eq=False)
class InputColumn:
    input: Input
    place: int
    name: str
    dtype: str
    cells: list[Any]
    is_named: bool  # by some setting of the flow
    label: str  # as a sentence names it

    @property
    def base(self) -> str:
        return base_of(self.dtype)

    @property
    def subject(self) -> str:
        return subject_of_column(self.input, self.place)

    @cached_property
    def present(self) -> list[Any]:
        return [cell for cell in self.cells if cell not in (None, "")]

    @cached_property
    def date_format(self) -> str | None:
        """Also of a column of texts that are all dates."""
        if self.base not in ("String", "Date", "Datetime") or not self.present:
            return None
        texts = [_AFTER_THE_SECONDS.sub("", str(cell)) for cell in self.present]
        for form in (*DATE_FORMATS, *DATETIME_FORMATS):
            with suppress(ValueError):
                for text in texts:
                    datetime.strptime(text, form)
                return form
        return None

    @cached_property
    def zone(self) -> ZoneInfo | None:
        """Its cells are then in UTC."""
        named = re.search(r"time_zone='(.+)'", self.dtype)
        return ZoneInfo(named[1]) if named else None

    @cached_property
    def step(self) -> float | None:
        """From one of its numbers to the next. None if it holds neither numbers nor dates."""
        if self.date_format:
            return 1 if "%H" in self.date_format else DAY
        if self.base in NUMBERS and all(_NUMBER.fullmatch(str(cell)) for cell in self.present):
            return 1 if self.base in INTEGERS else 0.01
        return None

    def number(self, cell: Any) -> float:
        """A date counts in seconds. Raises ValueError for a cell that is no number."""
        if not self.date_format:
            return float(str(cell))
        return (datetime.strptime(_AFTER_THE_SECONDS.sub("", str(cell)), self.date_format) - _EPOCH).total_seconds()

    def moment(self, number: float) -> datetime:
        return _EPOCH + timedelta(seconds=round(number))

    def is_of_its_type(self, cell: Any) -> bool:
        """Whether it is a date, a number or a truth value, where all today's cells are."""
        if self.base == "Boolean":
            return str(cell).lower() in ("true", "false")
        try:
            return not self.step or self.number(cell).is_integer() or self.base not in INTEGERS
        except ValueError:
            return False

    def cell(self, number: float, digits: int = SHORT_DIGITS) -> Any:
        """The nearest one that it can hold. Raises OverflowError if there is none."""
        if self.date_format:
            return self._date_cell(self.moment(number))
        value: float = round(number) if self.base in INTEGERS else float(f"{number:.{digits}g}")
        if self.base in INTEGERS and not _fits(value, self.base):
            raise OverflowError
        is_text = self.input.format == "csv" or any(isinstance(cell, str) for cell in self.present)
        return str(value) if is_text else value

    def cell_at(self, moment: datetime) -> str:
        """For a time on the clocks of its zone."""
        return self._date_cell(moment.replace(tzinfo=self.zone or timezone.utc).astimezone(timezone.utc))

    def _date_cell(self, moment: datetime) -> str:
        assert self.date_format
        ending = _AFTER_THE_SECONDS.search(str(self.present[0]))
        return moment.strftime(self.date_format) + (re.sub(r"\d", "0", ending[0]) if ending else "")


def _fits(number: float, dtype: str) -> bool:
    bits = int(dtype.partition("Int")[2])
    return 0 <= number < 1 << bits if dtype.startswith("U") else abs(number) < 1 << (bits - 1)


def input_columns(case: Case) -> list[InputColumn]:
    """Of the inputs that can be varied. A user's script holds the inline tables itself."""
    tables = {
        source: table for source, table in input_tables(case).items() if source.format != INLINE or not case.script
    }
    words, columns = flow_words(case), []
    for source, table in tables.items():
        for place, (column, cells) in enumerate(zip(table["columns"], table["data"], strict=True)):
            name, dtype = column["name"], column.get("data_type") or "String"
            label = f"`{name}`" if len(tables) == 1 else f"`{name}` in {source.name}"
            columns.append(InputColumn(source, place, name, dtype, cells, name in words, label))
    return columns
