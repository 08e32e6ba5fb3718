"""Working back through a flow, to rows that reach its outputs and to rows that land exactly on its limits.

The engine is asked, so this needs no knowledge of what a formula means. What a set of rows gives is what the flow gives
with them and does not give without them.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Protocol, TypeVar

from more_itertools import chunked, consume

from parity.flow.case import Case
from parity.flow.inputs import Input
from parity.outcome import Condition, Probe
from parity.runner.client import Worker
from parity.runner.parallel import thread_pool
from parity.strategies.edges.columns import ALL_DIGITS, SHORT_DIGITS, InputColumn
from parity.strategies.edges.conditions import columns_in
from parity.strategies.edges.rows import Keys, RowSet
from parity.strategies.nearby.changes import Added, changed

MAX_STEPS = 5  # of the secant method, which needs one for a straight line
MAX_COPIES = 120
_HOUR = 3_600

T = TypeVar("T")
U = TypeVar("U")


class Lever(Protocol):
    """One number about a set of rows that can be changed."""

    @property
    def step(self) -> float: ...

    def position(self, rows: RowSet) -> float: ...

    def moved(self, rows: RowSet, position: float) -> RowSet:
        """Raises OverflowError if it cannot go there."""


@dataclass(frozen=True)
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


@dataclass(frozen=True)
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
        self, case: Case, workers: Sequence[Worker], conditions: list[Condition], columns: list[InputColumn], keys: Keys
    ) -> None:
        self._case = case.without(node.id for node in case.nodes if node.traits.writes)
        self._conditions, self._columns, self._keys = conditions, columns, keys
        self._jobs, self._idle = len(workers), SimpleQueue[Worker]()
        consume(map(self._idle.put, workers))
        self._probes: dict[str, Probe] = {}
        self._slopes: dict[Lever, dict[Condition, float]] = {}  # by how much a lever moves each margin
        self._without_rows = self.probe([])

    def probe(self, additions: list[Added]) -> Probe:
        worker = self._idle.get()
        try:
            return worker.probe(changed(self._case, additions), self._conditions)
        finally:
            self._idle.put(worker)

    def _at_once(self, work: Callable[[T], U], items: Iterable[T]) -> list[U]:
        with thread_pool(self._jobs) as pool:
            return list(pool.map(work, items))

    def _effect(self, rows: RowSet) -> Probe:
        if (key := repr(rows)) not in self._probes:
            self._probes[key] = self.probe([Added(self._keys.renew(rows, for_good=False).rows)])
        return self._probes[key]

    def reached(self, rows: RowSet) -> set[int]:
        """Among the nodes that can drop a row, and the last ones."""
        return {node for node, digest in self._effect(rows).digests.items() - self._without_rows.digests.items()}

    def furthest(self, candidates: list[RowSet]) -> RowSet:
        """The first that reaches every output, or else the one with the most progress."""
        for batch in chunked(candidates, self._jobs):
            for rows, reached in zip(batch, self._at_once(self.reached, batch), strict=True):
                if reached >= self._without_rows.digests.keys():
                    return rows
        return max(candidates, key=self._progress)

    def _progress(self, rows: RowSet) -> tuple[int, int]:
        """The nodes that they reach, and the conditions that they meet."""
        met = self._effect(rows).truths - self._without_rows.truths
        return len(self.reached(rows)), sum(is_true for _, is_true in met)

    def let_through(self, rows: RowSet, kept: Condition | None = None) -> RowSet:
        """Changed so that they pass as many filters as they can, but stay as near to the limit of `kept`."""
        for condition in self._conditions:
            for one in self._behind(condition, rows) if self._case.node(condition.node).kind == "filter" else ():
                if condition.node not in self.reached(rows):
                    rows = self.furthest([rows, *self._around(rows, one, kept)[:3], *self._with_its_texts(rows, one)])
        return rows

    def _behind(self, condition: Condition, rows: RowSet) -> list[Condition]:
        """Itself. If it compares no numbers, it may test a text that the `if` of an earlier formula has chosen."""
        is_of_inputs = set(columns_in(condition.left)) <= {column.name for column in self._columns}
        if is_of_inputs or self._margin(rows, condition) is not None:
            return [condition]
        above = {node.id for node in self._case.upstream([condition.node]).nodes if node.kind != "filter"}
        return [condition, *(one for one in self._conditions if one.node in above and one.kind == "comparison")]

    def _with_its_texts(self, rows: RowSet, condition: Condition) -> Iterator[RowSet]:
        texts = re.findall(r"""["']([^"',]*)|\b(true|false)\b""", condition.right)[:1]
        for column in self._columns:
            is_a_text = column.base == "String" and not column.step
            if column.input in rows.rows and column.name in columns_in(condition.left) and is_a_text:
                yield from (rows.with_cell(column, "".join(text)) for text in texts)

    def at_the_limits(self, starts: list[RowSet]) -> dict[Condition, list[RowSet]]:
        """For each condition, from the first of these that gets as far."""

        def alone(condition: Condition) -> list[RowSet]:
            solver = copy(self)  # so that what it finds does not depend on which thread was first
            solver._slopes = {lever: dict(slopes) for lever, slopes in self._slopes.items()}
            rows = next((rows for rows in starts if self._margin(rows, condition) is not None), None)
            return solver._at_the_limit(rows, condition) if rows else []

        for condition in self._conditions:
            self._levers(starts[0], condition, None)
        return dict(zip(self._conditions, self._at_once(alone, self._conditions), strict=True))

    def _at_the_limit(self, rows: RowSet, condition: Condition) -> list[RowSet]:
        """As `_around`, and otherwise such that the condition decides about them and that they reach the outputs."""
        found = self._around(rows, condition)
        beside = [one for one in self._conditions if one.node == condition.node and one != condition]
        for other in (other for one in beside for other in self._behind(one, rows)):
            if found and not self._decides(found, condition):
                flipped = (self._around(side, condition) for side in self._around(rows, other, condition)[1:3])
                found = next((again for again in flipped if self._decides(again, condition)), found)
        furthest = self.furthest(found[:3] or [rows])
        if (
            self.reached(furthest) >= self.reached(rows)
            or (further := self.let_through(furthest, condition)) == furthest
        ):
            return found
        return self._around(further, condition) or found

    def _decides(self, around: list[RowSet], condition: Condition) -> bool:
        """In a filter, another part of the formula can let them all through, or none."""
        is_a_filter = self._case.node(condition.node).kind == "filter" and condition.kind != "rounding"
        return not is_a_filter or len({condition.node in self.reached(rows) for rows in around[:3]}) > 1

    def _around(self, rows: RowSet, condition: Condition, kept: Condition | None = None) -> list[RowSet]:
        """The rows on the condition's limit, or else as near as they get, one step to either side of it, and more."""
        attempts: list[tuple[float, Lever, RowSet]] = []
        for lever in self._levers(rows, condition, kept):
            attempts += self._approach(rows, condition, lever)
            if attempts and attempts[-1][0] == 0:
                break
        if not attempts:
            return []
        _, lever, nearest = min(attempts, key=lambda attempt: attempt[0])
        found = [nearest]
        steps = [-lever.step, lever.step]
        # A limit that is off by one may matter only halfway to the right one.
        if (half := abs(0.5 / self._slopes[lever][condition])) > lever.step:
            steps += [-half, half]
        for step in () if condition.kind == "rounding" else steps:
            with suppress(OverflowError):
                found.append(lever.moved(nearest, lever.position(nearest) + step))
        return found

    def _levers(self, rows: RowSet, condition: Condition, kept: Condition | None) -> list[Lever]:
        """Those that move the condition and leave `kept` alone. Floats come first, since they can hit any limit."""
        if self._margin(rows, condition) is None:
            return []
        levers: list[Lever] = [_Cell(column, column.step) for column in self.free_columns(rows) if column.step]
        levers += map(_Copies, rows.rows)
        self._at_once(lambda lever: self._measure(lever, rows, condition), levers)
        moved = {lever: {one for one, slope in self._slopes[lever].items() if slope} for lever in levers}
        fitting = [lever for lever, own in moved.items() if condition in own and kept not in own]
        return sorted(fitting, key=lambda lever: (isinstance(lever, _Copies), min(lever.step, 1), len(moved[lever])))

    def free_columns(self, rows: RowSet) -> list[InputColumn]:
        own = [column for column in self._columns if column.input in rows.rows and column.is_named]
        return [column for column in own if not any(column in group for group in self._keys.renewed)]

    def _measure(self, lever: Lever, rows: RowSet, asked: Condition) -> None:
        """A lever is tried once, on the first rows that get as far as the condition asked about."""
        slopes = self._slopes.setdefault(lever, {})
        if asked in slopes:
            return
        slopes[asked] = 0
        with suppress(ValueError, OverflowError, ZeroDivisionError):
            is_a_time = isinstance(lever, _Cell) and lever.column.date_format and lever.step == 1
            other = lever.moved(rows, lever.position(rows) + (_HOUR if is_a_time else max(lever.step, 1)))
            for condition in self._conditions:
                old, new = self._margin(rows, condition), self._margin(other, condition)
                if old is not None and new is not None:
                    slopes[condition] = (new - old) / (lever.position(other) - lever.position(rows))

    def _approach(self, rows: RowSet, condition: Condition, lever: Lever) -> Iterator[tuple[float, Lever, RowSet]]:
        """Each attempt with its distance from the limit."""
        with suppress(ValueError, OverflowError, ZeroDivisionError):
            position, margin = lever.position(rows), self._margin(rows, condition)
            slope = self._slopes[lever][condition]
            for step in range(MAX_STEPS + 1):
                if margin is None:
                    return
                yield abs(margin), lever, rows
                if margin == 0 or step == MAX_STEPS:
                    return
                last_position, last = position, margin
                rows = lever.moved(rows, position - margin / slope)
                position, margin = lever.position(rows), self._margin(rows, condition)
                slope = ((margin or 0) - last) / (position - last_position)

    def _margin(self, rows: RowSet, condition: Condition) -> float | None:
        """How far they are from the limit. None if they do not get there, or it compares no numbers."""
        with_rows, without = (
            Counter(probe.margins.get(condition, ())) for probe in (self._effect(rows), self._without_rows)
        )
        return min(with_rows - without, key=abs, default=None)
