"""What a report says before its entries. Each number is the length of the list that it links to."""

from collections import Counter
from dataclasses import dataclass

from parity.findings.labels import LOUD, MEANINGS, REGRESSION, SILENT, label_order
from parity.findings.scoreboard import Stats
from parity.ledger.node_view import PROGRAM
from parity.reporting.entries import NEW_AND_WRONG, PageEntry
from parity.sides import EXPORTERS

ANY_NODE = "any node"
_MEANINGS = MEANINGS | {NEW_AND_WRONG: "The base cannot run this flow, and the ledger does not explain it."}


@dataclass
class Total:
    kind: str
    count: int
    meaning: str


@dataclass
class GridCell:
    side: str
    entries: int
    agreed: int  # checks of a flow that holds this node type
    diverged: int  # checks that diverge at it, which need not have an entry: the ledger may know them
    of_any_node: int  # entries that can show at a node of any type


@dataclass
class GridRow:
    node_type: str
    entries: int
    cells: list[GridCell]


def totals(entries: list[PageEntry], always: tuple[str, ...] = (REGRESSION, SILENT, LOUD)) -> list[Total]:
    """The kinds in `always` are listed even where there is none."""
    counts = Counter(kind for entry in entries for kind in entry.kinds)
    kinds = [*always, *sorted(counts.keys() - set(always), key=lambda kind: (label_order(kind), kind))]
    kinds.sort(key=lambda kind: kind not in (REGRESSION, NEW_AND_WRONG))  # what blocks stands first
    return [Total(kind, counts[kind], _MEANINGS.get(kind, "")) for kind in kinds]


def grid(entries: list[PageEntry], stats: Stats) -> list[GridRow]:
    """Node type by exporter, with the most entries first."""
    by_type = Counter(name for entry in entries for name in entry.node_types)
    by_cell = Counter((name, side) for entry in entries for name, side in entry.cells)
    used = {side for _, side in by_cell} | {side for cells in stats.grid.values() for side in cells}
    sides = [str(side) for side in EXPORTERS if side in used]
    rows = []
    for name in sorted({*by_type, *stats.grid, *stats.node_types}, key=lambda name: (-by_type[name], name)):
        cells = []
        for side in sides:
            checks = stats.grid.get(name, {}).get(side, {})
            agreed, diverged = checks.get("agreed", 0), checks.get("diverged", 0)
            of_any_node = 0 if name == PROGRAM else by_cell[ANY_NODE, side]
            cells.append(GridCell(side, by_cell[name, side], agreed, diverged, of_any_node))
        rows.append(GridRow(name, by_type[name], cells))
    return rows
