"""The report's tables of data: a flow's input, and two results with their differences marked."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import NamedTuple, TypeGuard

from parity.flow.case import Case, Settings
from parity.outcome import Excerpt

MAX_ROWS = 10
MAX_COLUMNS = 30
MAX_CHARACTERS = 120


class Cell(NamedTuple):
    text: str
    differs: bool = False


@dataclass
class Table:
    caption: str
    names: list[Cell]
    types: list[Cell]
    rows: list[list[Cell]]
    height: int | None  # of the whole frame; None for a schema alone


def input_tables(case: Case) -> list[Table]:
    inline = {f"Node {node.id}": (node.settings or {}).get("raw_data_format") for node in case.nodes}
    carried = {name: spec.get("table") for name, spec in case.files.items()}
    return [_input(caption, table) for caption, table in (inline | carried).items() if _is_table(table)]


def _is_table(table: object) -> TypeGuard[Settings]:
    """Flowfile, not the loader, validates a node's settings."""
    return isinstance(table, dict) and all(
        isinstance(table.get(key), list) and all(isinstance(item, kind) for item in table[key])
        for key, kind in (("columns", dict), ("data", list))
    )


def _input(caption: str, table: Settings) -> Table:
    columns, data = table["columns"][:MAX_COLUMNS], table["data"][:MAX_COLUMNS]
    rows = [
        [Cell("null" if value is None else repr(value)[:MAX_CHARACTERS]) for value in row]
        for row in islice(zip_longest(*data), MAX_ROWS)
    ]
    names, types = ([Cell(str(column.get(key, ""))) for column in columns] for key in ("name", "data_type"))
    caption += f", {MAX_COLUMNS} of {len(table['columns'])} columns" * (len(table["columns"]) > MAX_COLUMNS)
    return Table(caption, names, types, rows, max(map(len, data), default=0))


def marked(caption: str, ours: Excerpt, theirs: Excerpt, kind: str) -> Table:
    """One side of a difference. `kind` is the oracle's word for it: columns, types, rows, values or order."""
    odd = {name for name, dtype in ours.schema.items() if theirs.schema.get(name) != dtype}
    own, other = ([dict(zip(side.schema, row, strict=False)) for row in side.rows] for side in (ours, theirs))
    # Where the schemas differ, the rows were never compared, and may be in any order.
    partners = own if kind in ("columns", "types") else other if kind == "order" else _partners(own, other)
    rows = [
        [Cell(text, name in odd or (partner or {}).get(name) != text) for name, text in row.items()]
        for row, partner in zip_longest(own, partners[: len(own)])
    ]
    names = [Cell(name, name not in theirs.schema) for name in ours.schema]
    return Table(caption, names, [Cell(dtype, name in odd) for name, dtype in ours.schema.items()], rows, ours.height)


def _partners(ours: list[dict[str, str]], theirs: list[dict[str, str]]) -> list[dict[str, str]]:
    """Row order is free, so the most alike rows are paired first. A row that is left over gets an empty partner."""
    likeness = Counter(
        {(i, j): len(a.items() & b.items()) for i, a in enumerate(ours) for j, b in enumerate(theirs)},
    )
    pairs: dict[int, int] = {}
    for (i, j), _ in likeness.most_common():
        if i not in pairs and j not in pairs.values():
            pairs[i] = j
    return [theirs[pairs[i]] if i in pairs else {} for i in range(len(ours))]
