"""A fuzz run: cases from a search, and for each new failure a finding in the run's record."""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace

from parity.check.checker import Checker
from parity.check.examination import Examination, FailingCase
from parity.check.judgement import Judgement
from parity.findings import finding as findings
from parity.findings.nearby import regression_near
from parity.findings.shrink import Shrunk, shrink
from parity.flow.case import Case
from parity.fuzz.loop import OVERTIME_SECONDS, Budget, CaseSource, SearchLoop
from parity.fuzz.plan import DrawKilledError, Drawn, Order
from parity.fuzz.record import RunRecord
from parity.fuzz.search import Search, check_drawn
from parity.fuzz.shrink_queue import ShrinkQueue, SignatureHistory
from parity.outcome import Request, Result, Verdict
from parity.runner.client import KilledError
from parity.sides import sides_for

SHRINK_SHARE = 0.4  # of the time, past which only new signatures are shrunk

OnTick = Callable[[float], None]


class RecordedRun(CaseSource):
    """What a run over generated flows shares with one over the user's own."""

    def __init__(self, budget: Budget, checkers: list[Checker], record: RunRecord, queue: ShrinkQueue) -> None:
        self.budget, self.record, self.queue = budget, record, queue
        self._shrinking_seconds = 0.0
        self.loop = SearchLoop(checkers, record.started, (record.run.shard, record.run.shards))

    @abstractmethod
    def search(self, on_tick: OnTick) -> None: ...

    @abstractmethod
    def report(self, checker: Checker, number: int, failure: FailingCase, history: SignatureHistory) -> None:
        """Shrink, confirm and save a failure of the case with this number."""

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

    def follow_up(self, checker: Checker, before: float) -> None:
        by_count = self.budget.cases is not None
        while not self.record.is_full:
            has_time = not self.loop.is_past(self.budget.seconds)
            allowance = SHRINK_SHARE * self.loop.elapsed * len(self.loop.checkers)
            spare_time = has_time and (by_count or self._shrinking_seconds < allowance)
            if (
                taken := self.queue.take(before if by_count or self.record.run.flows else math.inf, spare_time)
            ) is None:
                return
            number, failure, history = taken
            began = self.loop.elapsed
            try:
                self.report(checker, number, failure, history)
            except Exception as error:
                history.fruitless += 1
                self.set_aside(number, failure.flow, error)
            finally:
                self.queue.release(history)
                self._shrinking_seconds += self.loop.elapsed - began

    def set_aside(self, number: int, case: Case | None, error: Exception) -> bool:
        if case and isinstance(error, KilledError | DrawKilledError):
            self.record.keep_killed(number, case)
            return False
        self.record.keep_broken(number, case, error)
        return True


@dataclass
class _Killed(Drawn):
    """A case that passed a limit while it was drawn. It holds the nodes up to then."""

    reason: str = ""


class FuzzRun(RecordedRun):
    def __init__(
        self, search: Search, budget: Budget, checkers: list[Checker], record: RunRecord, known_as_new: bool = False
    ) -> None:
        super().__init__(budget, checkers, record, ShrinkQueue())
        self.source, self._known_as_new = search, known_as_new

    def search(self, on_tick: OnTick) -> None:
        try:
            self.loop.run(self, self.budget, on_tick)
        finally:
            self.record.board.changed = self.source.changed_lines()
            self.record.board.gaps += [] if self.record.is_full else self.source.gaps()

    def draw(self, number: int, checker: Checker) -> Drawn:
        try:
            drawn = self.source.draw(number, checker)
        except DrawKilledError as killed:
            if checker.base is None:
                raise
            return _Killed(number, killed.case, Order(), reason=str(killed))  # the base may well finish it
        engine = self.record.run.engine or ("remote" if drawn.order.is_remote else "local")
        if engine != "remote":
            return drawn
        # Only now, since drawing asks the engine about every node, and the local one answers a hundred times as fast.
        return replace(drawn, case=drawn.case.on_engine("remote"))

    def examine(self, drawn: Drawn, checker: Checker) -> Examination | None:
        sides = sides_for(drawn.case, self.source.plan.exporters)
        try:
            if isinstance(drawn, _Killed):
                raise KilledError(drawn.reason)
            examination = self.source.check(drawn, checker)
        except KilledError as error:  # while it was drawn or screened
            examination = checker.examination_of(drawn.case, Result.all(sides, Verdict.KILLED, str(error)))
        if examination is None and not self.record.has_compared:  # screening alone earns no pass
            examination = check_drawn(checker, drawn.case, Request(sides, warnings=False))
        return examination and self._as_asked(examination)

    def _as_asked(self, examination: Examination) -> Examination:
        return examination.with_known_as_new() if self._known_as_new else examination

    def learn(self, drawn: Drawn, examination: Examination | None) -> None:
        self.count(drawn.number, drawn.case, examination)
        if examination:
            for one in examination.changes:
                is_better = one.judgement is Judgement.IMPROVED
                self.record.add_sighting(one, "accepted" if one.blocks else "improved" if is_better else "changed")
            changed = [] if self.source.mutates_changed_cases else examination.changed
            self.queue.offer(drawn.number, [*examination.failures, *changed])
        if not isinstance(drawn, _Killed):
            self.source.learn(drawn, examination)

    def report(self, checker: Checker, number: int, failure: FailingCase, history: SignatureHistory) -> None:
        if failure.excuse:  # it has only changed, but a regression may lie near it
            history.fruitless += 1
            self.queue.offer(number, list(filter(None, [regression_near(checker, failure.cause)])))
            return
        if history.found and findings.repeat_of(checker, failure, history.found):
            return
        began, exporters = self.loop.elapsed, self.source.plan.exporters
        shrunk = shrink(checker, failure, self.is_overdue)
        evidence = findings.confirm(checker, shrunk, exporters)
        still_blocks = evidence.confirmed and evidence.finding.judgement is failure.judgement and not evidence.excuse
        if failure.blocks and not still_blocks:
            as_met = Shrunk(failure.cause.case, failure.cause)  # the shrinking may have gone astray
            evidence = findings.confirm(checker, as_met, exporters)
        if evidence.finding.regression and failure.cause.verdict is not Verdict.KILLED:
            evidence.finding.source = self.source.changed_line_in(evidence.case, failure.cause.side, checker)
        is_excused = evidence.excuse == "base" or (evidence.excuse and not self._known_as_new)
        if is_excused or not self.record.add_finding(checker, evidence, began):
            history.fruitless += 1
        if evidence.confirmed and not is_excused:
            history.found.append(evidence.finding)
        if is_excused and not history.found:
            self.record.add_sighting(failure, "unconfirmed")
        if self.budget.cases is None and not self.loop.is_past(self.budget.seconds):
            for case in shrunk.others:  # which failed in other ways while this one was shrunk
                examination = check_drawn(checker, case, Request((failure.cause.side,)))
                self.queue.offer(number, self._as_asked(examination).failures)
