"""Which of a user's waivers a verdict rests on, and which further ones would let an output pass."""

from itertools import combinations

import polars as pl

from parity.flow.case import Port
from parity.flow.shapes import Waiver, is_total
from parity.flow.waiver_file import waiver_for
from parity.oracle.compare import UNBOUNDED_DOUBT
from parity.outcome import Outcome, Verdict
from parity.worker.judging.chance import is_the_draw
from parity.worker.judging.comparing import column_order_at, difference_at
from parity.worker.open_case import OpenCase
from parity.worker.running.runs import Run

_LAST_DIGITS = 1e-12  # the relative tolerance that is suggested; on ten billion it is still less than a cent


def note_waivers(outcome: Outcome, opened: OpenCase, run: Run, suggests: bool) -> None:
    outcome.waived = [waiver["line"] for node in opened.live.finals() for waiver in node.waivers if is_total(waiver)]
    for port in opened.finals:
        if opened.engine.fails_at(port) or run.failure_at(port):
            continue
        output = _Output(opened, run, port)
        outcome.waived += [waiver["line"] for waiver in output.used_waivers()]
        if suggests and (outcome.verdict is Verdict.MISMATCH or outcome.leaves_a_gap):
            outcome.would_waive += [waiver["line"] for waiver in output.further_waivers(outcome.leaves_a_gap)]
    outcome.waived = list(dict.fromkeys(outcome.waived))


class _Output:
    def __init__(self, opened: OpenCase, run: Run, port: Port) -> None:
        self._opened, self._engine, self._run, self._port = opened, opened.engine, run, port
        self._node = opened.live.node(port.node)

    def _passes_with(self, waivers: list[Waiver]) -> bool:
        place = self._engine, self._run, self._port
        return not (difference_at(*place, is_final=True, waivers=waivers) or column_order_at(*place, waivers))

    def used_waivers(self) -> list[Waiver]:
        """As few as will do. For an output that differs in spite of them, all that name a column of it were applied."""
        if not self._node.waivers:
            return []
        columns = {None, *self._columns_in(self._engine.as_run([self._port])), *self._columns_in(self._run)}
        needed = [waiver for waiver in self._node.waivers if waiver["column"] in columns]
        chance = self._engine.model.waived_chance(self._port)
        for waiver in list(needed):
            rest = [other for other in needed if other is not waiver]
            if not (waiver["kind"] == "ignore" and waiver["column"] in chance) and self._passes_with(rest):
                needed = rest
        return needed

    def further_waivers(self, has_a_gap: bool) -> list[Waiver]:
        """None is offered for a wrong value."""
        own = self._node.waivers
        difference = difference_at(self._engine, self._run, self._port, is_final=True)
        if difference is None or difference.kind == UNBOUNDED_DOUBT:
            return self._for_what_was_not_compared(is_in_doubt=bool(difference)) if has_a_gap else []
        harmless = [self._waiver("by_value"), self._waiver("relative_tolerance", _LAST_DIGITS)]
        known = self._columns_in(self._engine.as_run([self._port]))
        # A column that only this side has, such as the time of the run.
        extra = [self._waiver("ignore", column=name) for name in self._columns_in(self._run) if name not in known]
        tried = ([*extra, *some] for count in range(not extra, 3) for some in combinations(harmless, count))
        return next((waivers for waivers in tried if self._passes_with([*own, *waivers])), [])

    def _columns_in(self, run: Run) -> list[str]:
        node = self._port.node
        tables = [run.values.get(self._port), *run.written.get(node, {}).values(), *run.left.get(node, {}).values()]
        return [name for table in tables if isinstance(table, pl.DataFrame) for name in table.columns]

    def _for_what_was_not_compared(self, is_in_doubt: bool) -> list[Waiver]:
        promise = self._engine.model.promise(self._port)
        is_missing = self._port not in self._run.values and self._port.node not in self._run.written
        if is_in_doubt or is_missing or promise.rows_free:
            return [self._waiver("ignore")]
        if promise.determined or is_the_draw(self._engine, self._port):
            return []
        return [self._waiver("ignore", column=name) for name in sorted(promise.loose - promise.drawn or promise.loose)]

    def _waiver(self, kind: str, value: float = True, column: str | None = None) -> Waiver:
        return waiver_for(self._opened.live, self._node, kind, value, column)
