"""The report's tables of data: a flow's input, and two results with their differences marked."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, NamedTuple, TypeGuard

from more_itertools import chunked

from parity.flow.case import Case, Settings
from parity.outcome import Excerpt
from parity.rendering import counted

FIRST_ROWS, LAST_ROWS = 8, 2  # of a long input, in which a late row is often the one that matters
MAX_COLUMNS = 30
MAX_CHARACTERS = 120
COLUMNS_ABREAST = 4  # of a result: more do not fit on a phone, so the rest go into a further table

Row = dict[str, str]


class Cell(NamedTuple):
    text: str
    differs: bool = False


class ShownColumn(NamedTuple):
    name: Cell
    dtype: Cell
    cells: list[Cell]

    @property
    def differs(self) -> bool:
        return any(cell.differs for cell in (self.name, self.dtype, *self.cells))


@dataclass
class Table:
    caption: str
    columns: list[ShownColumn]
    height: int | None  # of the whole frame; None for a schema alone
    notes: list[str] = field(default_factory=list)  # what is left out, and why
    abreast: int = MAX_COLUMNS

    @property
    def parts(self) -> list[list[ShownColumn]]:
        return list(chunked(self.columns, self.abreast))


def input_tables(case: Case) -> list[Table]:
    found = {f"Node {node.id}": (node.settings or {}).get("raw_data_format") for node in case.nodes}
    for path, spec in case.files.items():
        found[path] = spec.get("table")
        if isinstance(spec.get("tables"), dict):
            found |= {f"{path}, table {name}": table for name, table in spec["tables"].items()}
    return [_input(caption, table) for caption, table in found.items() if _is_table(table)]


def _is_table(table: object) -> TypeGuard[Settings]:
    """Flowfile, not the loader, validates a node's settings."""
    return isinstance(table, dict) and _is_list(table.get("columns"), dict) and _is_list(table.get("data"), list)


def _is_list(value: object, item_type: type) -> bool:
    return isinstance(value, list) and all(isinstance(item, item_type) for item in value)


def _input(caption: str, table: Settings) -> Table:
    height = max(map(len, table["data"]), default=0)
    is_long = height > FIRST_ROWS + LAST_ROWS
    columns = []
    for column, values in zip(table["columns"][:MAX_COLUMNS], table["data"], strict=False):
        shown = values[:FIRST_ROWS] + values[-LAST_ROWS:] if is_long else values
        name, dtype = str(column.get("name", "")), str(column.get("data_type", ""))
        columns.append(ShownColumn(Cell(name), Cell(dtype), [Cell(_text(value)) for value in shown]))
    notes = []
    if is_long:
        notes.append(f"The first {FIRST_ROWS} and the last {LAST_ROWS} rows are shown.")
    if len(table["columns"]) > MAX_COLUMNS:
        notes.append(f"The first {MAX_COLUMNS} of {len(table['columns']):,} columns are shown.")
    return Table(caption, columns, height, notes)


def _text(value: Any) -> str:
    return "null" if value is None else repr(value)[:MAX_CHARACTERS]


def results(engine: Excerpt, other: Excerpt, other_caption: str, kind: str) -> list[Table]:
    """Both sides of a difference. `kind` is the oracle's word for it: columns, types, rows, values or order."""
    tables = [
        Table("The engine", marked(engine, other, kind), engine.height, _omitted_rows(engine, kind), COLUMNS_ABREAST),
        Table(other_caption, marked(other, engine, kind), other.height, _omitted_rows(other, kind), COLUMNS_ABREAST),
    ]
    differing = {column.name.text for table in tables for column in table.columns if column.differs}
    agreeing = [name for name in engine.schema if name not in differing]
    left_out = set(agreeing[max(COLUMNS_ABREAST - len(differing), 1) :])
    for table in tables:
        if differing and left_out:
            table.columns = [column for column in table.columns if column.name.text not in left_out]
            table.notes.append(f"Left out: {counted(len(left_out), 'column')} with no difference here.")
    return tables


def _omitted_rows(excerpt: Excerpt, kind: str) -> list[str]:
    shown = len(excerpt.rows)
    if shown == excerpt.height:
        return []
    if kind == "order":
        return [f"Shown: {counted(shown, 'row')}, from the first that stands in another place."]
    if kind not in ("rows", "values"):
        return [f"Shown: the first {counted(shown, 'row')}."] if shown else []
    if not shown:
        return ["No row is shown, since the other side has each of them too."]
    return [f"Shown: {counted(shown, 'row')} that the other side lacks."]


def marked(ours: Excerpt, theirs: Excerpt, kind: str) -> list[ShownColumn]:
    """One side's columns, with all that the other side has differently marked."""
    rows = _rows(ours)
    if kind == "order":
        partners = _rows(theirs)[: len(rows)]
    elif kind in ("columns", "types", "column-order"):
        partners = rows  # they were never compared, and may be in any order
    else:
        partners = _most_alike(rows, _rows(theirs))
    columns = []
    for place, (name, dtype) in enumerate(ours.schema.items()):
        is_odd = theirs.schema.get(name) != dtype
        pairs = zip_longest(rows, partners, fillvalue=Row())
        cells = [Cell(row.get(name, ""), is_odd or row.get(name) != partner.get(name)) for row, partner in pairs]
        has_moved = kind == "column-order" and name not in list(theirs.schema)[place : place + 1]
        columns.append(ShownColumn(Cell(name, has_moved or name not in theirs.schema), Cell(dtype, is_odd), cells))
    return columns


def _rows(excerpt: Excerpt) -> list[Row]:
    return [dict(zip(excerpt.schema, row, strict=False)) for row in excerpt.rows]


def _most_alike(ours: list[Row], theirs: list[Row]) -> list[Row]:
    """Row order is free, so the most alike rows are paired first. A row that is left over gets an empty partner."""
    likeness: Counter[tuple[int, int]] = Counter()
    for our_place, our_row in enumerate(ours):
        for their_place, their_row in enumerate(theirs):
            likeness[our_place, their_place] = len(our_row.items() & their_row.items())
    pairs: dict[int, int] = {}
    for (our_place, their_place), _ in likeness.most_common():
        if our_place not in pairs and their_place not in pairs.values():
            pairs[our_place] = their_place
    return [theirs[pairs[place]] if place in pairs else {} for place in range(len(ours))]
