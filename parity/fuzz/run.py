"""A fuzz run: cases from a search, and for each new failure a finding in the run's record."""

import math
from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from parity.errors import InputError
from parity.findings import finding as findings
from parity.findings.nearby import regression_near
from parity.findings.shrink import Shrunk, shrink
from parity.flow.case import Case
from parity.fuzz.loop import OVERTIME_SECONDS, Budget, CaseSource, SearchLoop
from parity.fuzz.plan import DrawKilledError, Drawn, Order
from parity.fuzz.record import RunRecord
from parity.fuzz.search import Search
from parity.fuzz.shrink_queue import ShrinkQueue, SignatureHistory
from parity.ledger.checker import Checker, Examination, FailingCase
from parity.ledger.judgement import Judgement
from parity.outcome import Request, Result, Verdict
from parity.runner.client import KilledError
from parity.sides import sides_for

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


@dataclass
class _Killed(Drawn):
    """As far as it was drawn."""

    reason: str = ""


class _ToSearchNear(FailingCase):
    """It is no finding itself, but a regression may lie near it."""

    @classmethod
    def of(cls, failure: FailingCase) -> "_ToSearchNear":
        return cls(**vars(failure))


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
        try:
            drawn = self._search.draw(number, checker)
        except DrawKilledError as killed:
            if checker.base is None:
                raise
            return _Killed(number, killed.case, Order(), reason=str(killed))  # the base may well finish it
        engine = self.record.run.engine or ("remote" if drawn.order.is_remote else "local")
        if engine != "remote":
            return drawn
        # Only now, since drawing asks the engine about every node, and the local one answers a hundred times as fast.
        return replace(drawn, case=replace(drawn.case, settings=drawn.case.settings | {"execution_location": "remote"}))

    def examine(self, drawn: Drawn, checker: Checker) -> Examination | None:
        result = self._checked(drawn, checker)
        if result is None:
            return None
        examination = checker.add_stops(drawn.case, checker.sort(drawn.case, result))
        # A known bug that fails in another way than on the ledger's release is not called known, and is no finding.
        for failure in [one for one in examination.failures if one.judgement is Judgement.CHANGED]:
            if replace(checker, guard=False).explain(failure.cause):
                examination.failures.remove(failure)
                examination.changes.append(failure)
        return examination

    def _checked(self, drawn: Drawn, checker: Checker) -> Result | None:
        sides = sides_for(drawn.case, self._search.plan.exporters)
        if isinstance(drawn, _Killed):
            return Result.all(sides, Verdict.KILLED, drawn.reason)
        try:
            result = self._search.check(drawn, checker)
        except KilledError as error:  # while it was screened
            return Result.all(sides, Verdict.KILLED, str(error))
        if result is None and not self.record.has_compared:  # screening alone earns no pass
            with suppress(InputError):
                return checker.check_after_a_look(drawn.case, Request(sides))
        return result

    def learn(self, drawn: Drawn, examination: Examination | None) -> None:
        self.count(drawn.number, drawn.case, examination)
        if examination:
            for one in examination.changes:
                is_better = one.judgement is Judgement.IMPROVED
                self.record.add_sighting(one, "accepted" if one.blocks else "improved" if is_better else "changed")
            changed = [] if self._search.mutates_changed_cases else examination.changed
            self._queue.offer(drawn.number, [*examination.failures, *map(_ToSearchNear.of, changed)])
        if not isinstance(drawn, _Killed):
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
                if isinstance(failure, _ToSearchNear):
                    history.fruitless += 1
                    self._queue.offer(number, list(filter(None, [regression_near(checker, failure.cause)])))
                    continue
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
        if failure.blocks and not (evidence.confirmed and evidence.finding.judgement is failure.judgement):
            as_met = Shrunk(failure.cause.case, failure.cause)  # the shrinking may have gone astray
            evidence = findings.confirm(checker, as_met, self._search.plan.exporters)
        is_excused = evidence.confirmed and _is_excused(checker, evidence.finding)
        is_news = not is_excused and self.record.add_finding(checker, evidence, began)
        if evidence.confirmed and not is_excused:
            history.found.append(evidence.finding)
        if is_excused and not history.found:
            self.record.add_sighting(failure, "unconfirmed")
        if not is_news:
            history.fruitless += 1
        return shrunk.others


def _is_excused(checker: Checker, finding: findings.Finding) -> bool:
    """The ledger excuses no regression."""
    if finding.regression:
        return False
    if checker.base and finding.judgement is not Judgement.NEW_AND_WRONG:
        return True
    return checker.excuse and finding.known is not None


def _failures_in(checker: Checker, cases: list[Case], request: Request) -> list[FailingCase]:
    failures = []
    for case in cases:
        with suppress(InputError):
            failures += checker.examine(case, request).failures
    return failures
