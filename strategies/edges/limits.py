"""Working back through a flow, to rows that reach its outputs and to rows that land exactly on its limits.

The engine is asked, so this needs no knowledge of what a formula means. What a set of rows gives is what the flow gives
with them and does not give without them.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

from parity.flow.case import Case
from parity.flow.inputs import Input
from parity.outcome import Condition, Probe
from parity.runner.client import Worker
from parity.strategies.edges.columns import ALL_DIGITS, SHORT_DIGITS, InputColumn
from parity.strategies.edges.conditions import columns_in
from parity.strategies.edges.rows import Keys, RowSet
from parity.strategies.nearby.changes import Added, changed

MAX_STEPS = 5  # of the secant method, which needs one for a straight line
MAX_COPIES = 120
_HOUR = 3_600


class Lever(Protocol):
    """One number about a set of rows that can be changed."""

    @property
    def step(self) -> float: ...

    def position(self, rows: RowSet) -> float: ...

    def moved(self, rows: RowSet, position: float) -> RowSet:
        """Raises OverflowError if it cannot go there."""


@dataclass
class _Cell:
    column: InputColumn
    step: float

    def position(self, rows: RowSet) -> float:
        return self.column.number(rows.cell(self.column))

    def moved(self, rows: RowSet, position: float) -> RowSet:
        """To a short number if that is another, since a script may well round a long one otherwise."""
        short = self.column.cell(position)
        is_new = not math.isclose(self.column.number(short), self.position(rows), rel_tol=10.0 ** (2 - SHORT_DIGITS))
        return rows.with_cell(self.column, short if is_new else self.column.cell(position, ALL_DIGITS))


@dataclass
class _Copies:
    source: Input
    step: float = 1

    def position(self, rows: RowSet) -> float:
        return len(rows.rows[self.source])

    def moved(self, rows: RowSet, position: float) -> RowSet:
        if not 1 <= round(position) <= MAX_COPIES:
            raise OverflowError
        return rows.with_rows(self.source, [rows.rows[self.source][0]] * round(position))


class Solver:
    def __init__(
        self, case: Case, worker: Worker, conditions: list[Condition], columns: list[InputColumn], keys: Keys
    ) -> None:
        self._case = case.without(node.id for node in case.nodes if node.traits.writes)
        self._worker, self._conditions, self._columns, self._keys = worker, conditions, columns, keys
        self._probes: dict[str, Probe] = {}
        self._without_rows = self.probe([])

    def probe(self, additions: list[Added]) -> Probe:
        return self._worker.probe(changed(self._case, additions), self._conditions)

    def _effect(self, rows: RowSet) -> Probe:
        if (key := repr(rows)) not in self._probes:
            self._probes[key] = self.probe([Added(self._keys.renew(rows).rows)])
        return self._probes[key]

    def reached(self, rows: RowSet) -> set[int]:
        """Among the nodes that can drop a row, and the last ones."""
        return {node for node, digest in self._effect(rows).digests.items() - self._without_rows.digests.items()}

    def reaches_all(self, rows: RowSet) -> bool:
        return self.reached(rows) >= self._without_rows.digests.keys()

    def progress(self, rows: RowSet) -> tuple[int, int]:
        """The nodes that they reach, and the conditions that they meet."""
        met = self._effect(rows).truths - self._without_rows.truths
        return len(self.reached(rows)), sum(is_true for _, is_true in met)

    def let_through(self, rows: RowSet) -> RowSet:
        """Changed so that they pass as many filters as they can."""
        for condition in self._conditions:
            if self._case.node(condition.node).kind == "filter" and condition.node not in self.reached(rows):
                others = [*self.around(rows, condition), *self._with_its_texts(rows, condition)]
                rows = max([rows, *others], key=self.progress)
        return rows

    def _with_its_texts(self, rows: RowSet, condition: Condition) -> Iterator[RowSet]:
        texts = re.findall(r"""["']([^"',]*)|\b(true|false)\b""", condition.right)[:1]
        for column in self._columns:
            if column.input in rows.rows and column.name in columns_in(condition.left) and column.base == "String":
                yield from (rows.with_cell(column, "".join(text)) for text in texts)

    def around(self, rows: RowSet, condition: Condition) -> list[RowSet]:
        """The rows on the condition's limit, or else as near as they get, and one step to either side of it."""
        attempts: list[tuple[float, Lever, RowSet]] = []
        for lever in self._levers(rows) if self._margin(rows, condition) is not None else ():
            attempts += self._approach(rows, condition, lever)
            if attempts and attempts[-1][0] == 0:
                break
        if not attempts:
            return []
        _, lever, nearest = min(attempts, key=lambda attempt: attempt[0])
        found = [nearest]
        for step in () if condition.kind == "rounding" else (-lever.step, lever.step):
            with suppress(OverflowError):
                found.append(lever.moved(nearest, lever.position(nearest) + step))
        return found

    def _levers(self, rows: RowSet) -> list[Lever]:
        """Floats come first, since they can hit any limit."""
        own = [column for column in self._columns if column.input in rows.rows and column.is_named]
        free = [column for column in own if not any(column in group for group in self._keys.renewed)]
        cells = [_Cell(column, column.step) for column in free if column.step]
        return [*sorted(cells, key=lambda cell: cell.step), *map(_Copies, rows.rows)]

    def _approach(self, rows: RowSet, condition: Condition, lever: Lever) -> Iterator[tuple[float, Lever, RowSet]]:
        """Each attempt with its distance from the limit. There are none if the lever does not move it."""
        with suppress(ValueError, OverflowError):
            last_position, last = lever.position(rows), self._margin(rows, condition)
            is_a_time = isinstance(lever, _Cell) and lever.column.date_format and lever.step == 1
            position = last_position + (_HOUR if is_a_time else max(lever.step, 1))
            for _ in range(MAX_STEPS):
                rows = lever.moved(rows, position)
                position, margin = lever.position(rows), self._margin(rows, condition)
                if margin is None or last is None or margin == last:
                    return
                yield abs(margin), lever, rows
                if margin == 0:
                    return
                slope = (margin - last) / (position - last_position or 1)
                last_position, last, position = position, margin, position - margin / slope

    def _margin(self, rows: RowSet, condition: Condition) -> float | None:
        """How far they are from the limit. None if they do not get there, or it compares no numbers."""
        with_rows, without = (
            Counter(probe.margins.get(condition, ())) for probe in (self._effect(rows), self._without_rows)
        )
        return min(with_rows - without, key=abs, default=None)
