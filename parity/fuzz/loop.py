"""The one search loop: a thread for each job, which takes numbered cases from a source until the budget is spent."""

import itertools
import math
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, wait
from dataclasses import dataclass, replace

from parity.check.checker import Checker
from parity.check.examination import Examination
from parity.errors import HarnessError
from parity.flow.case import Case
from parity.fuzz.plan import DrawKilledError, Drawn
from parity.runner.parallel import thread_pool

OVERTIME_SECONDS = 5  # for a shrink that is under way when the time is up
MAX_BROKEN_IN_A_ROW = 10  # then it is not the case that our code fails on, and the run ends
_TICK_SECONDS = 0.25


@dataclass
class Budget:
    seconds: float | None = None  # since the run began
    cases: int | None = None


class CaseSource(ABC):
    """Every job calls it from a thread of its own. Only `learn` is called by one job at a time."""

    @abstractmethod
    def draw(self, number: int, checker: Checker) -> Drawn: ...

    @abstractmethod
    def examine(self, drawn: Drawn, checker: Checker) -> Examination | None:
        """None if judging the case could show nothing."""

    @abstractmethod
    def learn(self, drawn: Drawn, examination: Examination | None) -> None: ...

    @abstractmethod
    def set_aside(self, number: int, case: Case | None, error: Exception) -> bool:
        """For a case that could not be judged. Returns whether the fault was our own."""

    @abstractmethod
    def follow_up(self, checker: Checker, before: float) -> None:
        """Between two cases. All those with a number below `before` have been learnt from."""

    @property
    @abstractmethod
    def is_done(self) -> bool: ...


class SearchLoop:
    def __init__(self, checkers: list[Checker], started: float, shard: tuple[int, int] = (1, 1)) -> None:
        """`started` is on the monotonic clock. Of every N cases, the shard (K, N) takes the K-th."""
        self.checkers, self._started, self._shard = checkers, started, shard
        self.is_interrupted = False
        self._has_failed = False
        self._lock = threading.Lock()
        self._under_way: set[int] = set()

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    def is_past(self, seconds: float | None, overtime: float = 0) -> bool:
        return self.is_interrupted or self._has_failed or self.elapsed > (seconds or math.inf) + overtime

    def interrupt(self) -> None:
        """Finish what was found, but wait for no case that hangs."""
        self.is_interrupted = True
        for checker in self.checkers:
            for worker in filter(None, (checker.worker, checker.base)):
                worker.limits = replace(worker.limits, seconds=OVERTIME_SECONDS)

    def run(self, source: CaseSource, budget: Budget, on_tick: Callable[[float], None] = lambda elapsed: None) -> None:
        self._numbers = itertools.count(self._shard[0] - 1, self._shard[1])
        self._has_given_all = False
        with thread_pool(len(self.checkers)) as pool:
            running = {pool.submit(self._work, source, budget, checker) for checker in self.checkers}
            try:
                while running:
                    done, running = wait(running, _TICK_SECONDS, FIRST_EXCEPTION)
                    for job in done:
                        job.result()
                    on_tick(self.elapsed)
            finally:
                self._has_failed = bool(running)
                wait(running)
        source.follow_up(self.checkers[0], math.inf)  # what came in while its turn was another job's

    def _next_number(self, source: CaseSource, budget: Budget) -> int | None:
        with self._lock:
            number = next(self._numbers)
            is_first = number < self._shard[1]  # however short the time, a run checks something
            if self.is_past(None if is_first else budget.seconds) or source.is_done:
                return None
            self._has_given_all = budget.cases is not None and number >= budget.cases
            if self._has_given_all:
                return None
            self._under_way.add(number)
            return number

    def _gets_ready(self, source: CaseSource, budget: Budget, checker: Checker) -> bool:
        """False if the run ends first. A job takes no case while it starts, so no case and no end waits for it."""
        for worker in filter(None, (checker.worker, checker.base)):
            while not worker.is_ready(_TICK_SECONDS):
                if self._has_given_all or self.is_past(budget.seconds) or source.is_done:
                    return False
        return True

    def _work(self, source: CaseSource, budget: Budget, checker: Checker) -> None:
        if checker is not self.checkers[0] and not self._gets_ready(source, budget, checker):
            return
        broken_in_a_row = 0
        while (number := self._next_number(source, budget)) is not None:
            error = self._try_case(source, checker, number)
            with self._lock:
                self._under_way.remove(number)
                before = min(self._under_way, default=math.inf)
            broken_in_a_row = broken_in_a_row + 1 if error else 0
            if broken_in_a_row >= MAX_BROKEN_IN_A_ROW:
                raise HarnessError(f"the harness failed on {broken_in_a_row} cases in a row: {error}") from error
            source.follow_up(checker, before)

    def _try_case(self, source: CaseSource, checker: Checker, number: int) -> Exception | None:
        """Returns the error, if our own code failed."""
        drawn = None
        try:
            drawn = source.draw(number, checker)
            examination = source.examine(drawn, checker)
            with self._lock:
                source.learn(drawn, examination)
        except DrawKilledError as killed:
            source.set_aside(number, killed.case, killed)
        except Exception as error:
            if source.set_aside(number, drawn.case if drawn else None, error):
                return error
        return None
