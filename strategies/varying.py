"""A user's own flow on other rows, with other arguments, and over an output that is there already."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from hypothesis import currently_in_test_context, note
from hypothesis import strategies as st
from more_itertools import roundrobin

from parity.flow.case import PARAMETER, Case, Node, places
from parity.flow.inputs import INLINE, Input, flow_words, input_tables
from parity.flow.shapes import Parameter
from parity.flow.user_script import takes
from parity.flow.vocabulary import FLOATS, INTEGERS, SYNONYMS
from parity.runner.client import Worker
from parity.strategies import values
from parity.strategies.nearby.changes import (
    LATE_ROWS,
    Argument,
    Change,
    Duplicates,
    Holds,
    LateStart,
    LateValue,
    NoRows,
    OneRow,
    Reversed,
    SameValue,
    changed,
    in_words,
)
from parity.strategies.nearby.earlier_outputs import existing_outputs

MAX_CHANGES = 4  # at once
MAX_ROW = 40
NULL_SHARE = 0.25
LATE_SHARE = 0.1  # a long table is slow to check
MAX_CONSTANTS = 4  # from the flow's settings, for one column or parameter
DIRTY_TEXTS = ("", " a ", "it's", 'say "x"', "a,b", "é", "a\nb", "a\\b", "007")
_INFERRED_FORMATS = ("csv", "excel", "ndjson", "sqlite")  # whose reader works out a column's type from its cells
_UNTYPED_FORMATS = ("csv", "sqlite")  # in which a column can hold any mix of values
_PARAMETER_TYPES = {"integer": "Int64", "float": "Float64", "string": "String"}
_PLACE_SETTINGS = ("path", "directory", "table_name", "schema_name", "sheet_name")


class _Column(NamedTuple):
    input: Input
    place: int
    dtype: str
    cells: list[Any]
    is_named: bool  # by some setting of the flow


@dataclass
class Variations:
    """All that can vary about one flow."""

    case: Case  # on a few of its own rows
    left_alone: list[str]  # the inputs that cannot be varied, each with the reason
    existing_outputs: list[Change]

    @classmethod
    def of(cls, case: Case, worker: Worker) -> "Variations":
        small, left_alone = worker.sample(case)
        return cls(small, left_alone, existing_outputs(small, worker))

    @cached_property
    def inputs(self) -> list[Input]:
        return list(input_tables(self.case))

    @cached_property
    def parameters(self) -> list[Parameter]:
        """Another value for one that says where data lies would name a file or a table that is not there."""
        fixed = {name for node in self.case.nodes for name in _parameters_of_places(node)}
        free = [parameter for parameter in self.case.parameters if parameter["name"] not in fixed]
        script = self.case.script
        return [parameter for parameter in free if script is None or takes(script, parameter["name"])]

    @cached_property
    def single_changes(self) -> list[Change]:
        """What happens most often in production, and so is tried first and one at a time."""
        changes: list[Change] = [*self.existing_outputs]
        for parameter in self.parameters:
            changes += [Argument(parameter["name"], value) for value in self._plain_arguments(parameter)]
        named = [column for column in self._columns if column.is_named]
        others = [column for column in self._columns if not column.is_named]
        changes += [Holds(column.input, column.place, None, step=2) for column in named]
        changes += [change(source) for change in (NoRows, Duplicates, OneRow, Reversed) for source in self.inputs]
        changes += roundrobin(*map(self._plain_cells, named))  # so that a short run still reaches every column
        changes += [Holds(column.input, column.place, None, step=2) for column in others]
        return [*changes, *roundrobin(*map(self._plain_cells, others))]

    def changes(self, at_least: int = 0) -> st.SearchStrategy[list[Change]]:
        """A few at once, with invented values too."""
        if not self.single_changes:
            return st.just([])
        kinds = [st.sampled_from(self.single_changes)]
        if self._columns:
            # The columns that the flow names stand twice.
            columns = [*(column for column in self._columns if column.is_named), *self._columns]
            kinds.append(st.sampled_from(columns).flatmap(self._invented_cells))
        if self.parameters:
            kinds.append(st.sampled_from(self.parameters).flatmap(self._invented_argument))
        return st.lists(st.one_of(kinds), min_size=at_least, max_size=MAX_CHANGES)

    def cases(self) -> st.SearchStrategy[Case]:
        """A failing test says in words what was changed."""
        return self.changes().map(self._noted)

    def _noted(self, changes: list[Change]) -> Case:
        if changes and currently_in_test_context():
            note(f"In this variation, {in_words(self.case, changes)}.")
        return changed(self.case, changes)

    @cached_property
    def _words(self) -> list[str]:
        return flow_words(self.case)

    @cached_property
    def _columns(self) -> list[_Column]:
        columns = []
        for source, table in input_tables(self.case).items():
            for place, (column, cells) in enumerate(zip(table["columns"], table["data"], strict=True)):
                dtype = column.get("data_type") or "String"
                is_named = column["name"] in self._words
                columns.append(_Column(source, place, SYNONYMS.get(dtype, dtype), cells, is_named))
        return columns

    def _plain_cells(self, column: _Column) -> Iterator[Change]:
        source, place = column.input, column.place
        yield SameValue(source, place)
        yield Holds(source, place, None, step=1)
        if source.format in _UNTYPED_FORMATS and column.dtype != "String":
            yield LateValue(source, place, LATE_ROWS[0], _of_another_type(column.dtype))
        if source.format in _INFERRED_FORMATS:
            yield LateStart(source, place, LATE_ROWS[0])
        for value in self._plain_values(column.dtype, column.cells):
            yield Holds(source, place, value, step=2)
        if column.dtype in FLOATS and source.format != INLINE:  # Flowfile saves NaN in an inline table as null
            yield Holds(source, place, float("nan"), step=2)

    def _plain_values(self, dtype: str, present: list[Any]) -> list[Any]:
        """Those at which code tends to go wrong, and those that the flow itself mentions."""
        if dtype == "String":
            texts = [cell for cell in present if isinstance(cell, str)][:1]
            return [*DIRTY_TEXTS, *(text.swapcase() for text in texts), *(f"{text} " for text in texts)]
        numbers = [word for word in self._words if re.fullmatch(r"-?\d{1,9}(\.\d+)?", word)][:MAX_CONSTANTS]
        if dtype in FLOATS:
            return list(dict.fromkeys([0.0, -1.5, *map(float, numbers)]))
        if dtype in INTEGERS:
            whole = [0, -1, *(int(number) for number in numbers if "." not in number)]
            return [number for number in dict.fromkeys(whole) if _fits(number, dtype)]
        return [True, False] if dtype == "Boolean" else []

    def _invented_cells(self, column: _Column) -> st.SearchStrategy[Change]:
        source, place = column.input, column.place
        cells = [values.cells(column.dtype, boundaries=True, awkward=True)]
        if known := self._present(column.dtype, source):
            cells.append(st.sampled_from(known))
        value = st.one_of(cells)
        if source.format == INLINE:
            value = value.map(_as_saved)
        rows, steps = st.integers(0, MAX_ROW), st.sampled_from((None, 3, 2))
        cell = st.builds(
            Holds, st.just(source), st.just(place), values.mostly(value, st.none(), NULL_SHARE), rows, steps
        )
        if source.format not in _UNTYPED_FORMATS or column.dtype == "String":
            return cell
        late = [LateValue(source, place, after, _of_another_type(column.dtype)) for after in LATE_ROWS]
        return values.mostly(cell, st.sampled_from(late), LATE_SHARE)

    def _present(self, dtype: str, target: Input) -> list[Any]:
        """The values of that type in the data, so that keys meet."""
        columns = [column for column in self._columns if column.dtype == dtype]
        if dtype != "String":  # each format spells other types in its own way
            columns = [column for column in columns if column.input.format == target.format]
        return [cell for column in columns for cell in column.cells if cell is not None]

    def _plain_arguments(self, parameter: Parameter) -> list[Any]:
        kind = parameter.get("type", "string")
        if kind == "enum":
            choices: list[Any] = list(parameter.get("enum_values") or [])
        elif kind == "boolean":
            choices = [True, False]
        else:
            dtype = _PARAMETER_TYPES.get(kind, "String")
            named = [column for column in self._columns if column.is_named and column.dtype == dtype]
            cells = [cell for column in named for cell in column.cells]
            present = list(dict.fromkeys(_as_arguments(cells, kind)))[:MAX_CONSTANTS]
            choices = [*present, *self._plain_values(dtype, present)]
        today = self.case.parameter_texts()[parameter["name"]]
        return [value for value in dict.fromkeys(choices) if _as_text(value) != today]

    def _invented_argument(self, parameter: Parameter) -> st.SearchStrategy[Change]:
        kind = parameter.get("type", "string")
        if kind in _PARAMETER_TYPES:
            value = values.cells(_PARAMETER_TYPES[kind], awkward=True)
        elif kind == "enum":
            value = st.sampled_from(parameter.get("enum_values") or [""])
        else:
            value = st.booleans()
        return st.builds(Argument, st.just(parameter["name"]), value)


def _fits(number: int, dtype: str) -> bool:
    bits = int(dtype.partition("Int")[2])
    if dtype.startswith("U"):
        return 0 <= number < 1 << bits
    return abs(number) < 1 << (bits - 1)


def _of_another_type(dtype: str) -> Any:
    return 1.5 if dtype in INTEGERS else "n/a"


def _as_saved(cell: Any) -> Any:
    is_nan = isinstance(cell, float) and cell != cell
    return None if is_nan else cell


def _as_arguments(cells: list[Any], kind: str) -> Iterator[Any]:
    """A CSV file and the Designer's grid hold every cell as text, and not always one of the column's type."""
    convert = {"integer": int, "float": float}.get(kind, str)
    for cell in cells:
        if cell is not None:
            with suppress(ValueError):
                yield convert(cell)


def _as_text(argument: Any) -> str:
    return str(argument).lower() if isinstance(argument, bool) else str(argument)


def _parameters_of_places(node: Node) -> Iterator[str]:
    for place in places(node.settings):
        names_a_file = place.name == "name" and (node.type == "read" or node.traits.has_folder)
        if isinstance(place.value, str) and (place.name in _PLACE_SETTINGS or names_a_file):
            yield from PARAMETER.findall(place.value)
