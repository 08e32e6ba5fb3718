"""A fuzz run: cases from a search, and for each new failure a finding in the run's record."""

import math
from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress

from parity.errors import InputError
from parity.findings import finding as findings
from parity.findings.shrink import shrink
from parity.flow.case import Case
from parity.fuzz.loop import OVERTIME_SECONDS, Budget, CaseSource, SearchLoop
from parity.fuzz.plan import DrawKilledError, Drawn
from parity.fuzz.record import RunRecord
from parity.fuzz.search import Search
from parity.fuzz.shrink_queue import ShrinkQueue, SignatureHistory
from parity.ledger.checker import Checker, Examination, FailingCase
from parity.outcome import Request, Verdict
from parity.runner.client import KilledError

SHRINK_SHARE = 0.4  # of the time, past which only new signatures are shrunk

OnTick = Callable[[float], None]


class RecordedRun(CaseSource):
    """What a run over generated flows shares with one over the user's own."""

    def __init__(self, budget: Budget, checkers: list[Checker], record: RunRecord) -> None:
        self.budget, self.record = budget, record
        self.loop = SearchLoop(checkers, record.started, (record.run.shard, record.run.shards))

    @abstractmethod
    def search(self, on_tick: OnTick) -> None: ...

    def run(self, on_tick: OnTick = lambda elapsed: None) -> None:
        """Until the budget is spent or it is interrupted. The scoreboard is written whatever happens."""
        about = self.record.run
        about.interrupted = True  # until it has ended well, in case this process is killed outright
        self.record.write()
        try:
            self.search(on_tick)
            about.interrupted = self.loop.is_interrupted
        except Exception as error:
            about.crashed = f"{type(error).__name__}: {error}".strip().splitlines()[-1]
            raise
        finally:
            self.record.write()

    @property
    def is_done(self) -> bool:
        return self.record.is_full

    def is_overdue(self) -> bool:
        return self.loop.is_past(self.budget.seconds, OVERTIME_SECONDS)

    def count(self, number: int, case: Case, examination: Examination | None) -> None:
        self.record.count(case, examination)
        outcomes = examination.result.outcomes.values() if examination else ()
        if any(outcome.verdict is Verdict.KILLED for outcome in outcomes):
            self.record.keep_killed(number, case)

    def set_aside(self, number: int, case: Case | None, error: Exception) -> bool:
        if case and isinstance(error, KilledError | DrawKilledError):
            self.record.keep_killed(number, case)
            return False
        self.record.keep_broken(number, case, error)
        return True


class FuzzRun(RecordedRun):
    def __init__(self, search: Search, budget: Budget, checkers: list[Checker], record: RunRecord) -> None:
        super().__init__(budget, checkers, record)
        self._search = search
        self._queue = ShrinkQueue()
        self._shrinking_seconds = 0.0

    def search(self, on_tick: OnTick) -> None:
        try:
            self.loop.run(self, self.budget, on_tick)
        finally:
            self.record.board.changed = self._search.changed_lines()

    def draw(self, number: int, checker: Checker) -> Drawn:
        return self._search.draw(number, checker)

    def examine(self, drawn: Drawn, checker: Checker) -> Examination | None:
        result = self._search.check(drawn, checker)
        return checker.sort(drawn.case, result) if result else None

    def learn(self, drawn: Drawn, examination: Examination | None) -> None:
        self.count(drawn.number, drawn.case, examination)
        self._queue.offer(drawn.number, examination.failures if examination else [])
        self._search.learn(drawn, examination)

    def follow_up(self, checker: Checker, before: float) -> None:
        by_count = self.budget.cases is not None
        while not self.record.is_full:
            has_time = not self.loop.is_past(self.budget.seconds)
            allowance = SHRINK_SHARE * self.loop.elapsed * len(self.loop.checkers)
            spare_time = has_time and (by_count or self._shrinking_seconds < allowance)
            if (taken := self._queue.take(before if by_count else math.inf, spare_time)) is None:
                return
            number, failure, history = taken
            began = self.loop.elapsed
            try:
                others = self._report(checker, failure, history)
                if not by_count and not self.loop.is_past(self.budget.seconds):
                    self._queue.offer(number, _failures_in(checker, others, Request((failure.cause.side,))))
            except Exception as error:
                history.fruitless += 1
                self.set_aside(number, failure.flow, error)
            finally:
                self._queue.release(history)
            self._shrinking_seconds += self.loop.elapsed - began

    def _report(self, checker: Checker, failure: FailingCase, history: SignatureHistory) -> list[Case]:
        """Shrink, confirm and save. Returns the cases with other failures that were met on the way."""
        began = self.loop.elapsed
        if history.found and findings.repeat_of(checker, failure, history.found):
            return []
        shrunk = shrink(checker, failure, self.is_overdue)
        evidence = findings.confirm(checker, shrunk, self._search.plan.exporters)
        turned_out_known = checker.excuse and evidence.finding.known is not None
        is_news = not turned_out_known and self.record.add_finding(checker, evidence, began)
        if evidence.confirmed and not turned_out_known:
            history.found.append(evidence.finding)
        if not is_news:
            history.fruitless += 1
        return shrunk.others


def _failures_in(checker: Checker, cases: list[Case], request: Request) -> list[FailingCase]:
    failures = []
    for case in cases:
        with suppress(InputError):
            failures += checker.examine(case, request).failures
    return failures
