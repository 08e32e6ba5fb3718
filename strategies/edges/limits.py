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
from functools import partial
from queue import SimpleQueue
from typing import Protocol, TypeVar

from more_itertools import chunked, consume, take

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
AROUND = 3  # sets of rows: the one on a limit, and one on either side of it
_ROOM = 3  # steps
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
        self._without_rows = self.probe([])
        self._goals = set(self._without_rows.digests)  # the nodes that rows are to reach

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
        return self._goals & {
            node for node, _ in self._effect(rows).digests.items() - self._without_rows.digests.items()
        }

    def to_each_output(self, starts: list[RowSet]) -> list[RowSet]:
        """One set of rows that gets as far as it can, and one more for each output that needs other rows."""
        found = [self.let_through(self.furthest(starts))]
        for final in self._case.finals():
            if final.id in self._goals and not any(final.id in self.reached(rows) for rows in found):
                solver = copy(self)
                solver._goals = self._goals & {node.id for node in self._case.upstream([final.id]).nodes}
                rows = solver.let_through(solver.furthest([*found, *starts]))
                found += [rows] if final.id in self.reached(rows) else []
        return found

    def reach_each_output(self, sets: list[RowSet]) -> bool:
        return self._goals & {final.id for final in self._case.finals()} <= set().union(*map(self.reached, sets))

    def furthest(self, candidates: list[RowSet]) -> RowSet:
        """The first that reaches every output, or else the one with the most progress."""
        for batch in chunked(candidates, self._jobs):
            for rows, reached in zip(batch, self._at_once(self.reached, batch), strict=True):
                if reached == self._goals:
                    return rows
        return max(candidates, key=self._progress)

    def _progress(self, rows: RowSet) -> tuple[list[bool], int]:
        """The nodes that they reach, of which an earlier one counts more, and the conditions that they meet."""
        met, reached = self._effect(rows).truths - self._without_rows.truths, self.reached(rows)
        return [node.id in reached for node in self._case.nodes], sum(is_true for _, is_true in met)

    def let_through(self, rows: RowSet, kept: Condition | None = None) -> RowSet:
        """Changed so that they pass as many filters and joins as they can, but stay as near to the limit of `kept`."""
        for node in (node for node in self._case.nodes if node.id in self._goals):
            if node.kind == "join" and node.id not in self.reached(rows):  # an anti join wants no partner
                rows = self.furthest([rows, *map(rows.without, rows.rows)])
            own = [condition for condition in self._conditions if condition.node == node.id and node.kind == "filter"]
            for one in (one for condition in own for one in self._behind(condition, rows)):
                if node.id not in self.reached(rows):
                    with_most_room = reversed(self._around(rows, one, kept))  # so that a later step does not undo it
                    rows = self.furthest([rows, *with_most_room, *self._with_its_texts(rows, one)])
        return rows

    def _behind(self, condition: Condition, rows: RowSet) -> list[Condition]:
        """Itself. If it compares no numbers, it may test a text that the `if` of an earlier formula has chosen."""
        is_of_inputs = set(columns_in(condition.left)) <= {column.name for column in self._columns}
        if is_of_inputs or self.margin(rows, condition) is not None:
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
        first = self._at_once(partial(self._from_the_best, starts), self._conditions)
        # In another branch of an `if`, another column may count, and so hit a limit that these could not.
        others = [rows for found in first for rows in found[:AROUND]]

        def again(condition: Condition, found: list[RowSet]) -> list[RowSet]:
            usual = set(self._levers(found[0], condition, None)) if found else set()
            if found and (self.margin(found[0], condition) == 0 or any(lever.step < 1 for lever in usual)):
                return found
            fresh = (rows for rows in others if set(self._levers(rows, condition, None)) - usual)
            return [*self._from_the_best(take(1, fresh), condition), *found]

        second = self._at_once(lambda pair: again(*pair), zip(self._conditions, first, strict=True))
        return dict(zip(self._conditions, second, strict=True))

    def _from_the_best(self, starts: list[RowSet], condition: Condition) -> list[RowSet]:
        rows = next((rows for rows in starts if self.margin(rows, condition) is not None), None)
        return self._at_the_limit(rows, condition) if rows else []

    def _at_the_limit(self, rows: RowSet, condition: Condition) -> list[RowSet]:
        """As `_around`, and otherwise such that the condition decides about them and that they reach the outputs."""
        found = self._around(rows, condition)
        beside = [one for one in self._conditions if one.node == condition.node and one != condition]
        for other in (other for one in beside for other in self._behind(one, rows)):
            if found and not self._decides(found, condition):
                flipped = (self._around(side, condition) for side in self._around(rows, other, condition)[1:AROUND])
                found = next((again for again in flipped if self._decides(again, condition)), found)
        furthest = self.furthest(found[:AROUND] or [rows])
        further = self.let_through(furthest, condition)
        if further == furthest:
            return found
        # Its copies carry a row through a filter on their total, but they also stand still when it is moved.
        alone = self._around(further.firsts(), condition) if further.firsts() != further else []
        return [rows.ahead_of(further) for rows in alone] or self._around(further, condition) or found

    def _decides(self, around: list[RowSet], condition: Condition) -> bool:
        """In a filter, another part of the formula can let them all through, or none."""
        is_a_filter = self._case.node(condition.node).kind == "filter" and condition.kind != "rounding"
        return not is_a_filter or len({condition.node in self.reached(rows) for rows in around[:AROUND]}) > 1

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
        if (half := abs(0.5 / self._slopes(lever, rows)[condition])) > lever.step:
            steps += [-half, half]
        steps += [-_ROOM * lever.step, _ROOM * lever.step]
        for step in () if condition.kind == "rounding" else steps:
            with suppress(OverflowError):
                found.append(lever.moved(nearest, lever.position(nearest) + step))
        return found

    def _levers(self, rows: RowSet, condition: Condition, kept: Condition | None) -> list[Lever]:
        """Those that move the condition and leave `kept` alone. Floats come first, since they can hit any limit."""
        if self.margin(rows, condition) is None:
            return []
        levers: list[Lever] = [_Cell(column, column.step) for column in self.free_columns(rows) if column.step]
        levers += map(_Copies, rows.rows)
        moved = {lever: self._slopes(lever, rows) for lever in levers}
        fitting = [lever for lever, own in moved.items() if condition in own and kept not in own]
        return sorted(fitting, key=lambda lever: (isinstance(lever, _Copies), min(lever.step, 1), len(moved[lever])))

    def free_columns(self, rows: RowSet) -> list[InputColumn]:
        own = [column for column in self._columns if column.input in rows.rows and column.is_named]
        return [column for column in own if not any(column in group for group in self._keys.renewed)]

    def _slopes(self, lever: Lever, rows: RowSet) -> dict[Condition, float]:
        """By how much a lever moves each margin that it moves at all."""
        slopes = {}
        with suppress(ValueError, OverflowError, ZeroDivisionError):
            is_a_time = isinstance(lever, _Cell) and lever.column.date_format and lever.step == 1
            other = lever.moved(rows, lever.position(rows) + (_HOUR if is_a_time else max(lever.step, 1)))
            for condition in self._conditions:
                old, new = self.margin(rows, condition), self.margin(other, condition)
                if old is not None and new is not None and old != new:
                    slopes[condition] = (new - old) / (lever.position(other) - lever.position(rows))
        return slopes

    def _approach(self, rows: RowSet, condition: Condition, lever: Lever) -> Iterator[tuple[float, Lever, RowSet]]:
        """Each attempt with its distance from the limit."""
        with suppress(ValueError, OverflowError, ZeroDivisionError):
            position, margin = lever.position(rows), self.margin(rows, condition)
            slope = self._slopes(lever, rows)[condition]
            for step in range(MAX_STEPS + 1):
                if margin is None:
                    return
                yield abs(margin), lever, rows
                if margin == 0 or step == MAX_STEPS:
                    return
                last_position, last = position, margin
                distance = -margin / slope
                if lever.step >= 1:  # or the rounding to a whole step could take it back to where it is
                    distance = math.copysign(max(abs(distance), lever.step), distance)
                rows = lever.moved(rows, position + distance)
                position, margin = lever.position(rows), self.margin(rows, condition)
                slope = ((margin or 0) - last) / (position - last_position)

    def margin(self, rows: RowSet, condition: Condition) -> float | None:
        """How far they are from the limit. None if they do not get there, or it compares no numbers."""
        with_rows, without = (
            Counter(probe.margins.get(condition, ())) for probe in (self._effect(rows), self._without_rows)
        )
        return min(with_rows - without, key=abs, default=None)
