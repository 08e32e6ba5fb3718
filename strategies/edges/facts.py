"""What a user says always holds of a flow's inputs. No variation breaks it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from typing import Any

from parity.errors import InputError
from parity.flow.case import Case
from parity.flow.inputs import Input, height, input_tables
from parity.flow.waiver_file import InputFacts
from parity.strategies.edges.columns import InputColumn
from parity.strategies.nearby.changes import LATE_ROWS, Added

EVERY_INPUT = "*"
CellTest = Callable[[Any], bool]


class Facts:
    def __init__(self, given: dict[str, InputFacts], columns: list[InputColumn]) -> None:
        """Raises InputError for a fact that names nothing, or that today's rows break."""
        self.unique: list[InputColumn] = []
        self.limited: list[InputColumn] = []  # to a range or to a set of values
        self._never_empty: set[Input] = set()
        self._typed: list[InputColumn] = []
        self._tests: list[tuple[InputColumn, CellTest]] = []
        for name, facts in given.items():
            own = [column for column in columns if name in (EVERY_INPUT, column.input.short_name)]
            if not own:
                inputs = ", ".join(dict.fromkeys(repr(column.input.short_name) for column in columns))
                raise InputError(f"no input {name!r} can be varied. The inputs are {inputs}.")
            if unknown := facts.column_names() - {column.name for column in own}:
                raise InputError(f"input {name!r} has no column {min(unknown)!r}")
            for column in own:
                self._add(column, facts)

    def _add(self, column: InputColumn, facts: InputFacts) -> None:
        def is_listed(names: list[str] | bool) -> bool:
            return names is True or column.name in (names or ())

        tests: dict[str, CellTest] = {}
        if is_listed(facts.never_null) and not (facts.never_null is True and None in column.cells):
            tests["never_null"] = lambda cell: cell is not None and (cell != "" or column.input.format != "csv")
        if is_listed(facts.typed):
            self._typed.append(column)
            tests["typed"] = lambda cell: cell is None or column.is_of_its_type(cell)
        if limits := facts.range.get(column.name):
            tests["range"] = lambda cell: cell is None or _is_within(column, cell, limits)
        if values := facts.values.get(column.name):
            tests["values"] = lambda cell: cell is None or _as_text(cell) in map(_as_text, values)
        broken = [name for name, test in tests.items() if not all(map(test, column.cells))]
        if column.name in facts.unique:
            self.unique.append(column)
            broken += [] if are_distinct(column.cells) else ["unique"]
        if broken:
            raise InputError(f"`{broken[0]}` does not hold of today's rows of {column.label}")
        self._tests += [(column, test) for test in tests.values()]
        self.limited += [column] if limits or values else []
        self._never_empty |= {column.input} if facts.never_empty else set()

    def hold_in(self, case: Case) -> bool:
        tables = input_tables(case)

        def cells(column: InputColumn) -> list[Any]:
            return tables[column.input]["data"][column.place]

        return (
            all(height(tables[source]) for source in self._never_empty)
            and all(all(map(test, cells(column))) for column, test in self._tests)
            and all(are_distinct(cells(column)) for column in self.unique)
            and all(_shows_a_type(cells(column)) for column in self._typed if _shows_a_type(column.cells))
        )

    def allowed(self, edges: Iterable[Added]) -> Iterator[Added]:
        """Those with which the facts hold, also when all are added at once."""
        added: dict[InputColumn, list[Any]] = defaultdict(list)
        for edge in edges:
            is_sound = all(all(map(test, _cells_in(edge, column))) for column, test in self._tests)
            if is_sound and all(are_distinct([*one.cells, *added[one], *_cells_in(edge, one)]) for one in self.unique):
                yield edge
                for column in self.unique:
                    added[column] += _cells_in(edge, column)


def _cells_in(edge: Added, column: InputColumn) -> list[Any]:
    return [row[column.place] for row in edge.rows.get(column.input, ())]


def _as_text(cell: Any) -> str:
    return str(cell).lower() if isinstance(cell, bool) else str(cell)


def _shows_a_type(cells: list[Any]) -> bool:
    return not cells or any(cell is not None for cell in cells[: LATE_ROWS[0]])


def are_distinct(cells: list[Any]) -> bool:
    return len(set(map(str, cells))) == len(cells)


def _is_within(column: InputColumn, cell: Any, limits: list[float | date]) -> bool:
    """A last day counts whole."""
    try:
        number = column.number(cell)
    except ValueError:
        return False
    low, high = limits
    if isinstance(low, date) and isinstance(high, date):
        return bool(column.date_format) and low <= column.moment(number).date() <= high
    return not isinstance(low, date) and not isinstance(high, date) and low <= number <= high
