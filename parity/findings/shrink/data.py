"""Passes over tables."""

from collections.abc import Iterator
from typing import Any

from parity.findings.reducing import spans, without
from parity.findings.shrink.settings import shorter_texts
from parity.findings.shrink.state import ShrinkState
from parity.flow import edits
from parity.flow.case import Case, places
from parity.flow.edits import Edit
from parity.flow.shapes import InlineTable
from parity.flow.vocabulary import COLUMN_SETTINGS, NEW_COLUMN_SETTINGS

CELLS_TRIED = 20  # of each column
VALUES_FOLLOWED = 8  # that a filter or a formula may compare with, when a column gets another type
_LETTERS = tuple("abcdefghijklmnopqrstuvwxyz")
_PLAIN_TYPES = ("Int64", "String", "Float64")
_PLAIN_CELLS: dict[str, list[Any]] = {
    "Int64": [1, 2],
    "String": ["a", "b"],
    "Float64": [1.0, 2.0],
    "Boolean": [True],
    "Date": ["2024-01-05"],
}
_COMPARED = ("value", "value2")


def drop_rows(state: ShrinkState) -> Iterator[Edit]:
    for number, table in enumerate(state.case.tables()):
        for span in spans(max(map(len, table["data"]), default=0)):
            case = state.case.copy()
            case.tables()[number]["data"] = [without(cells, span) for cells in table["data"]]
            yield Edit(case, f"row {span.start + 1} of the input is left out" if span.stop - span.start == 1 else "")


def drop_columns(state: ShrinkState) -> Iterator[Edit]:
    """From every table at once, with the settings' rows about them, and then from each table alone."""
    found = state.case.tables()
    names = column_names(state.case)
    yield from (Edit(without_columns(state.case, names[span])) for span in spans(len(names)))
    for number, table in enumerate(found if len(found) > 1 else []):
        for span in spans(len(table["columns"])):
            case, dropped = state.case.copy(), _names(table)[span]
            _drop(case.tables()[number], dropped)
            yield Edit(case)


def column_names(case: Case) -> list[str]:
    return list(dict.fromkeys(name for table in case.tables() for name in _names(table)))


def without_columns(case: Case, names: list[str]) -> Case:
    case = case.copy()
    for table in case.tables():
        _drop(table, names)
    for name in set(names).difference(column_names(case)):
        _forget(case, name)
    return case


def _drop(table: InlineTable, names: list[str]) -> None:
    """A table keeps at least one column."""
    kept = [place for place, name in enumerate(_names(table)) if name not in names] or [0]
    table["columns"] = [column for place, column in enumerate(table["columns"]) if place in kept]
    table["data"] = [cells for place, cells in enumerate(table["data"]) if place in kept]


def _names(table: InlineTable) -> list[str]:
    return [column["name"] for column in table["columns"]]


def _forget(case: Case, name: str) -> None:
    for node in case.nodes:
        for place in [place for place in places(node.settings) if isinstance(place.value, list)]:
            place.value[:] = [item for item in place.value if name not in _columns_in(place.name, item)]


def _columns_in(setting: str, item: Any) -> list[Any]:
    pairs = item.items() if isinstance(item, dict) else [(setting, item)]
    return [value for key, value in pairs if key in COLUMN_SETTINGS or (setting, key) == ("fields", "name")]


def plain_names(state: ShrinkState) -> Iterator[Edit]:
    settings = [place for node in state.case.nodes if not node.traits.writes for place in places(node.settings)]
    made = [place.value for place in settings if place.name in NEW_COLUMN_SETTINGS and isinstance(place.value, str)]
    names = dict.fromkeys([*column_names(state.case), *filter(None, made)])
    plain = next((letter for letter in _LETTERS if letter not in names), None)
    for name in names:
        if plain and "${" not in name and name not in _LETTERS:
            case = state.case.copy()
            edits.rename_column(case, case.nodes, case.tables(), name, plain)
            yield Edit(case, f"the column {name!r} is called {plain!r}")


def plain_types(state: ShrinkState) -> Iterator[Edit]:
    """Give all the columns of one type a plainer one, with values that keep their ties."""
    types = [column.get("data_type", "String") for table in state.case.tables() for column in table["columns"]]
    for dtype in dict.fromkeys(types):
        for plain in _PLAIN_TYPES[: _PLAIN_TYPES.index(dtype)] if dtype in _PLAIN_TYPES else _PLAIN_TYPES:
            case = state.case.copy()
            columns = [pair for table in case.tables() for pair in zip(table["columns"], table["data"], strict=False)]
            columns = [(column, cells) for column, cells in columns if column.get("data_type", "String") == dtype]
            old = {repr(cell): cell for _, cells in columns for cell in cells[:CELLS_TRIED] if cell is not None}
            new = edits.retype(columns, plain)
            for key in sorted(old)[:VALUES_FOLLOWED]:
                edits.rewrite(case, case.nodes, str(old[key]).replace("T", " "), str(new[key]), _COMPARED, '"{}"')
            yield Edit(case, f"the {dtype} input is {plain}")


def plain_cells(state: ShrinkState) -> Iterator[Edit]:
    for number, table in enumerate(state.case.tables()):
        for place, (column, cells) in enumerate(zip(table["columns"], table["data"], strict=False)):
            for old in {repr(cell): cell for cell in cells[:CELLS_TRIED]}.values():
                for new in _plainer(column.get("data_type", "String"), old):
                    case = state.case.copy()
                    case.tables()[number]["data"][place] = [new if repr(cell) == repr(old) else cell for cell in cells]
                    edits.rewrite(case, case.nodes, str(old), str(new), _COMPARED, '"{}"')
                    yield Edit(case, f"column {column['name']!r} holds {new!r} for {old!r}")


def _plainer(dtype: str, cell: Any) -> list[Any]:
    if isinstance(cell, list) and dtype.startswith("List"):
        return [without(cell, span) for span in spans(len(cell))]
    plain = _PLAIN_CELLS.get(dtype, [])
    if cell in plain:
        return plain[: plain.index(cell)]
    return [*plain, *shorter_texts(cell)] if dtype == "String" and isinstance(cell, str) else plain
