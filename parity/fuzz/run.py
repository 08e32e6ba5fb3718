"""A fuzz run: a thread per job, each with its own worker."""

import itertools
import math
import threading
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace

from parity.errors import HarnessError, InputError
from parity.findings import finding as findings
from parity.findings.shrink import shrink
from parity.fuzz.claims import Claim, Claims
from parity.fuzz.plan import DrawKilledError, Drawn
from parity.fuzz.record import Record
from parity.fuzz.search import Search
from parity.ledger.triage import Examination, Failure, Triage
from parity.outcome import Result, Verdict
from parity.runner.client import KilledError

SHRINK_SHARE = 0.4  # of the time, past which only new signatures are shrunk
OVERTIME_SECONDS = 5  # for a shrink that is under way when the time is up
MAX_BROKEN_IN_A_ROW = 10  # then it is not the case that our code fails on, and the run ends
_TICK_SECONDS = 0.25


@dataclass
class Budget:
    seconds: float | None = None
    cases: int | None = None


class FuzzRun:
    def __init__(self, search: Search, budget: Budget, jobs: list[Triage], record: Record) -> None:
        self._search, self.budget, self.jobs, self.record = search, budget, jobs, record
        self._stopped = threading.Event()
        self._claims = Claims()
        self._lock = threading.Lock()
        self._numbers = itertools.count(record.run.shard - 1, record.run.shards)
        self._under_way: set[int] = set()
        self._shrinking_seconds = 0.0

    def run(self, on_tick: Callable[[float], None] = lambda elapsed: None) -> None:
        """Until the budget is spent or it is interrupted. The scoreboard is written whatever happens."""
        about = self.record.run
        about.interrupted = True  # until it has ended well, in case this process is killed outright
        self.record.write()
        with ThreadPoolExecutor(len(self.jobs)) as pool:
            running = {pool.submit(self._work, job) for job in self.jobs}
            try:
                while running:
                    done, running = wait(running, _TICK_SECONDS, FIRST_EXCEPTION)
                    for job in done:
                        job.result()
                    on_tick(self.record.elapsed)
                about.interrupted = self._stopped.is_set()
            except Exception as error:
                about.crashed = f"{type(error).__name__}: {error}".strip().splitlines()[-1]
                raise
            finally:
                self._stopped.set()
                wait(running)
                self.record.board.changed = self._search.changed_lines()
                self.record.write()

    def interrupt(self) -> None:
        """Finish what was found, but wait for no case that hangs."""
        self._stopped.set()
        for job in self.jobs:
            for worker in filter(None, (job.worker, job.base)):
                worker.limits = replace(worker.limits, seconds=OVERTIME_SECONDS)

    def _is_past(self, overtime: float = 0) -> bool:
        limit = self.budget.seconds or math.inf
        return self._stopped.is_set() or self.record.elapsed > limit + overtime

    def _next_number(self) -> int | None:
        with self._lock:
            number = next(self._numbers)
            is_first = number < self.record.run.shards  # however short the time, a run checks something
            if self._stopped.is_set() or self.record.is_full or (self._is_past() and not is_first):
                return None
            if self.budget.cases is not None and number >= self.budget.cases:
                return None
            self._under_way.add(number)
            return number

    def _work(self, job: Triage) -> None:
        broken_in_a_row = 0
        while (number := self._next_number()) is not None:
            error = self._try_case(job, number)
            with self._lock:
                self._under_way.remove(number)
            broken_in_a_row = broken_in_a_row + 1 if error else 0
            if broken_in_a_row >= MAX_BROKEN_IN_A_ROW:
                raise HarnessError(f"the harness failed on {broken_in_a_row} cases in a row: {error}") from error
            self._follow_up_waiting(job)

    def _try_case(self, job: Triage, number: int) -> Exception | None:
        """Returns the error, if our own code failed."""
        drawn = None
        try:
            drawn = self._search.draw(number, job)
            self._check(job, drawn)
        except DrawKilledError as killed:
            self.record.keep_killed(number, killed.case)
        except Exception as error:
            if drawn and isinstance(error, KilledError):
                self.record.keep_killed(number, drawn.case)
                return None
            self.record.keep_broken(number, drawn.case if drawn else None, error)
            return error
        return None

    def _check(self, job: Triage, drawn: Drawn) -> None:
        examination = None
        if request := self._search.request(drawn, job):
            try:
                examination = job.examine(drawn.case, request)
            except InputError as error:  # this release rejects the settings
                examination = Examination(Result.all(request.sides, Verdict.BOTH_ERROR, str(error)))
            if any(outcome.verdict == Verdict.KILLED for outcome in examination.result.outcomes.values()):
                self.record.keep_killed(drawn.number, drawn.case)
            self._claims.offer(drawn.number, examination.failures)
        self.record.count(drawn.case, examination)
        with self._lock:
            self._search.learn(drawn, examination)

    def _follow_up_waiting(self, job: Triage) -> None:
        by_count = self.budget.cases is not None
        while not self.record.is_full:
            with self._lock:
                before = min(self._under_way, default=math.inf) if by_count else math.inf
            allowance = SHRINK_SHARE * self.record.elapsed * len(self.jobs)
            spare_time = not self._is_past() and (by_count or self._shrinking_seconds < allowance)
            if (taken := self._claims.take(before, spare_time)) is None:
                return
            number, failure, claim = taken
            began = self.record.elapsed
            try:
                others = self._follow_up(job, failure, claim)
                if not by_count and not self._is_past():
                    self._claims.offer(number, others)
            except KilledError:
                claim.fruitless += 1
                self.record.keep_killed(number, failure.case)
            except Exception as error:
                claim.fruitless += 1
                self.record.keep_broken(number, failure.case, error)
            finally:
                self._claims.release(claim)
            self._shrinking_seconds += self.record.elapsed - began

    def _follow_up(self, job: Triage, failure: Failure, claim: Claim) -> list[Failure]:
        """Shrink, confirm and save. Returns the other failures that were met on the way."""
        began = self.record.elapsed
        if claim.found and findings.repeat_of(job, failure, claim.found):
            return []
        shrunk = shrink(job, failure, lambda: self._is_past(OVERTIME_SECONDS))
        evidence = findings.confirm(job, shrunk, self._search.plan.exporters)
        turned_out_known = job.excuse and evidence.finding.known is not None
        is_news = not turned_out_known and self.record.add_finding(job, evidence, began)
        if evidence.confirmed and not turned_out_known:
            claim.found.append(evidence.finding)
        if not is_news:
            claim.fruitless += 1
        return shrunk.others
