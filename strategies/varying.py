"""A user's own flow on other rows, with other arguments, and over an output that is there already."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from hypothesis import currently_in_test_context, note
from hypothesis import strategies as st
from more_itertools import roundrobin, take

from parity.errors import blaming
from parity.flow.case import PARAMETER, Case, Node, places
from parity.flow.inputs import INLINE, Input, input_tables
from parity.flow.shapes import Parameter
from parity.flow.user_script import takes
from parity.flow.vocabulary import INTEGERS
from parity.flow.waiver_file import WaiverFile
from parity.runner.client import Worker
from parity.strategies import values
from parity.strategies.edges.cells import DIRTY_TEXTS
from parity.strategies.edges.columns import InputColumn, input_columns
from parity.strategies.edges.facts import Facts
from parity.strategies.edges.tables import EdgeTables
from parity.strategies.nearby.changes import (
    LATE_ROWS,
    Argument,
    Change,
    Holds,
    LateStart,
    LateValue,
    NoRows,
    OneRow,
    Reversed,
    changed,
    in_words,
)
from parity.strategies.nearby.earlier_outputs import existing_outputs

MAX_CHANGES = 4  # at once
MAX_ROW = 40
NULL_SHARE = 0.25
LATE_SHARE = 0.1  # a long table is slow to check
MAX_CONSTANTS = 4  # from the rows, for one parameter
FEW_COLUMNS = 8  # in all. With more, only those that the flow names get runs of their own
_INFERRED_FORMATS = ("csv", "excel", "ndjson", "sqlite")  # whose reader works out a column's type from its cells
_UNTYPED_FORMATS = ("csv", "sqlite")  # in which a column can hold any mix of values
_PARAMETER_TYPES = {"integer": "Int64", "float": "Float64", "string": "String"}
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_PLACE_SETTINGS = ("path", "directory", "table_name", "schema_name", "sheet_name")


class Variations:
    """All that can vary about one flow."""

    def __init__(self, case: Case, worker: Worker, *more_workers: Worker) -> None:
        """Here `case` becomes the flow on a few of its own rows, and on the local engine."""
        self.case, self.left_alone = worker.sample(case.on_engine("local"))  # with why each input stays as it is
        self.existing_outputs = existing_outputs(self.case, worker)
        self.given = WaiverFile.read(case.waiver_file)
        self._columns = input_columns(self.case)
        self.left_alone += [
            f"{one.name}, which the script holds" for one in input_tables(case) if case.script and one.format == INLINE
        ]
        with blaming(case.waiver_file):
            self.facts = Facts(self.given.input, self._columns)
        self.edges = EdgeTables(self.case, [worker, *more_workers], self._columns, self.facts)

    @cached_property
    def inputs(self) -> list[Input]:
        return list(dict.fromkeys(column.input for column in self._columns))

    @cached_property
    def parameters(self) -> list[Parameter]:
        """Another value for one that says where data lies would name a file or a table that is not there."""
        fixed = {name for node in self.case.nodes for name in _parameters_of_places(node)}
        free = [parameter for parameter in self.case.parameters if parameter["name"] not in fixed]
        script = self.case.script
        return [parameter for parameter in free if script is None or takes(script, parameter["name"])]

    @cached_property
    def systematic(self) -> list[list[Change]]:
        """What happens most often in production. The edge cases share tables, and each of the rest needs a run."""
        first: list[Change] = [*self.existing_outputs]
        for parameter in self.parameters:
            first += [Argument(parameter["name"], value) for value in self._plain_arguments(parameter)]
        last = [change for change in self._of_whole_tables() if self._keeps_the_facts([change])]
        tables: list[list[Change]] = [list(table) for table in self.edges.tables]
        return [*roundrobin([[change] for change in first], tables), *([change] for change in last)]

    def _of_whole_tables(self) -> Iterator[Change]:
        yield from (change(source) for change in (NoRows, OneRow, Reversed) for source in self.inputs)
        typed = (column for column in self._columns if column.input.format == "csv" and column.base != "String")
        for column in take(1, sorted(typed, key=lambda column: not column.is_named)):
            yield LateValue(column.input, column.place, LATE_ROWS[-1], _of_another_type(column.base))
        for column in (column for column in self._columns if column.is_named or len(self._columns) <= FEW_COLUMNS):
            source, place = column.input, column.place
            yield Holds(source, place, None, step=1)
            if source.format in _UNTYPED_FORMATS and column.base != "String":
                yield LateValue(source, place, LATE_ROWS[0], _of_another_type(column.base))
            if source.format in _INFERRED_FORMATS:
                yield LateStart(source, place, LATE_ROWS[0])

    def _keeps_the_facts(self, changes: list[Change]) -> bool:
        return not self.given.input or self.facts.hold_in(changed(self.case, changes))

    def changes(self, at_least: int = 0) -> st.SearchStrategy[list[Change]]:
        """A few at once, with invented values too."""
        if not self.systematic:
            return st.just([])
        kinds = [st.sampled_from(self.systematic).flatmap(st.sampled_from)]
        if self._columns:
            # The columns that the flow names stand twice.
            columns = [*(column for column in self._columns if column.is_named), *self._columns]
            kinds.append(st.sampled_from(columns).flatmap(self._invented_cells))
        if self.parameters:
            kinds.append(st.sampled_from(self.parameters).flatmap(self._invented_argument))
        return st.lists(st.one_of(kinds), min_size=at_least, max_size=MAX_CHANGES).filter(self._keeps_the_facts)

    def cases(self) -> st.SearchStrategy[Case]:
        """A failing test says in words what was changed."""
        return self.changes().map(self._noted)

    def _noted(self, changes: list[Change]) -> Case:
        if changes and currently_in_test_context():
            note(f"In this variation, {in_words(self.case, changes)}.")
        return changed(self.case, changes)

    def _invented_cells(self, column: InputColumn) -> st.SearchStrategy[Change]:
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
        if source.format not in _UNTYPED_FORMATS or column.base == "String":
            return cell
        late = [LateValue(source, place, after, _of_another_type(column.base)) for after in LATE_ROWS]
        return values.mostly(cell, st.sampled_from(late), LATE_SHARE)

    def _present(self, dtype: str, target: Input) -> list[Any]:
        """The values of that type in the data, so that keys meet."""
        columns = [column for column in self._columns if column.dtype == dtype]
        if dtype != "String":  # each format spells other types in its own way
            columns = [column for column in columns if column.input.format == target.format]
        return [cell for column in columns for cell in column.cells if cell is not None]

    def _plain_arguments(self, parameter: Parameter) -> list[Any]:
        kind, today = parameter.get("type", "string"), self.case.parameter_texts()[parameter["name"]]
        if kind == "enum":
            choices: list[Any] = list(parameter.get("enum_values") or [])
        elif kind == "boolean":
            choices = [True, False]
        elif _DAY.fullmatch(today):
            days = (str(cell)[:10] for column in self._columns if column.is_named for cell in column.present)
            choices = [*take(MAX_CONSTANTS, filter(_DAY.fullmatch, days)), "2024-02-29", ""]
        else:
            dtype = _PARAMETER_TYPES.get(kind, "String")
            named = [column for column in self._columns if column.is_named and column.base == dtype]
            cells = [cell for column in named for cell in column.cells]
            present = list(dict.fromkeys(_as_arguments(cells, kind)))[:MAX_CONSTANTS]
            choices = [*present, *(DIRTY_TEXTS if dtype == "String" else _as_arguments([0, -1, -1.5], kind))]
        return [value for value in dict.fromkeys(choices) if _as_text(value) != today]

    def _invented_argument(self, parameter: Parameter) -> st.SearchStrategy[Change]:
        kind = parameter.get("type", "string")
        value: st.SearchStrategy[Any]
        if _DAY.fullmatch(self.case.parameter_texts()[parameter["name"]]):
            value = values.cells("Date", boundaries=True).map(str)
        elif kind in _PARAMETER_TYPES:
            value = values.cells(_PARAMETER_TYPES[kind], awkward=True)
        elif kind == "enum":
            value = st.sampled_from(parameter.get("enum_values") or [""])
        else:
            value = st.booleans()
        return st.builds(Argument, st.just(parameter["name"]), value)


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
