"""Drawing and checking cases as a fuzz run does, only to see how far they reach."""

import time

from pydantic import BaseModel

from parity.check.checker import Checker
from parity.check.examination import Examination
from parity.errors import InputError
from parity.flow.case import Case
from parity.fuzz.coverage.branches import Branches, exporter_code, measure
from parity.fuzz.coverage.calls import CallCoverage, Calls
from parity.fuzz.coverage.generated import Holdings, NodeCoverage, Share
from parity.fuzz.loop import Budget, CaseSource, SearchLoop
from parity.fuzz.plan import DrawKilledError, Drawn
from parity.fuzz.search import Search
from parity.outcome import Arc, Request
from parity.runner.client import KilledError, Worker

COVERAGE_FORMAT = 2


class Report(BaseModel):
    """The content of the --json file."""

    format: int = COVERAGE_FORMAT
    flowfile: str
    seed: int
    cases: int
    seconds: float
    interrupted: bool
    node_types: dict[str, NodeCoverage]
    every_node: NodeCoverage
    functions: Share
    calls: CallCoverage
    branches: Branches


class Survey(CaseSource):
    def __init__(self, search: Search, budget: Budget, workers: list[Worker]) -> None:
        self._search, self._budget = search, budget
        self._flowfile = workers[0].about
        self.loop = SearchLoop([Checker(worker) for worker in workers], time.monotonic())
        self._holdings = Holdings()
        self._calls = Calls(workers[0].api)
        self._arcs: set[Arc] = set()
        self._cases = 0

    def run(self) -> Report:
        """Ctrl-C ends the run early, and what it reached so far is reported."""
        interrupted = False
        try:
            self.loop.run(self, self._budget)
        except KeyboardInterrupt:
            interrupted = True
        return Report(
            flowfile=self._flowfile.version,
            seed=self._search.plan.seed,
            cases=self._cases,
            seconds=round(self.loop.elapsed, 1),
            interrupted=interrupted,
            node_types=self._holdings.node_types(self._flowfile),
            every_node=self._holdings.every_node(self._flowfile),
            functions=self._holdings.functions(self._flowfile),
            calls=self._calls.coverage(),
            branches=measure(self._flowfile, self._arcs),
        )

    def draw(self, number: int, checker: Checker) -> Drawn:
        return self._search.draw(number, checker)

    def examine(self, drawn: Drawn, checker: Checker) -> Examination:
        request = Request(self._search.plan.sides(drawn), exporter_code(self._flowfile))
        return Examination(checker.compare(drawn.case, request))

    def learn(self, drawn: Drawn, examination: Examination | None) -> None:
        self._cases += 1
        self._holdings.add(drawn.case)
        self._calls.add(drawn.case)
        self._arcs |= examination.result.arcs if examination else set()
        self._search.learn(drawn, examination)

    def set_aside(self, number: int, case: Case | None, error: Exception) -> bool:
        if not isinstance(error, DrawKilledError | KilledError | InputError):
            raise error
        return False

    def follow_up(self, checker: Checker, before: float) -> None:
        """A survey reports no failure."""

    @property
    def is_done(self) -> bool:
        return False
