"""Drawing and checking cases as a fuzz run does, only to see how far they reach."""

import itertools
import threading
import time
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

from pydantic import BaseModel

from parity.errors import InputError
from parity.fuzz.coverage.branches import Branches, exporter_code, measure
from parity.fuzz.coverage.generated import Holdings, NodeCoverage, Share
from parity.fuzz.coverage.pairs import PairCoverage, Pairs
from parity.fuzz.plan import DrawKilledError
from parity.fuzz.run import Budget
from parity.fuzz.search import Search
from parity.ledger.triage import Examination, Triage
from parity.outcome import Arc, Request
from parity.runner.client import KilledError, Worker

COVERAGE_FORMAT = 1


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
    pairs: PairCoverage
    branches: Branches


class Survey:
    def __init__(self, search: Search, budget: Budget, workers: list[Worker]) -> None:
        self._search, self._budget, self._workers = search, budget, workers
        self._flowfile = workers[0].about
        self._holdings, self._pairs = Holdings(), Pairs()
        self._arcs: set[Arc] = set()
        self._numbers, self._cases = itertools.count(), 0
        self._lock, self._stop = threading.Lock(), threading.Event()

    def run(self) -> Report:
        """Ctrl-C ends the run early, and what it reached so far is reported."""
        started, interrupted = time.monotonic(), False
        with ThreadPoolExecutor(len(self._workers)) as pool:
            jobs = [pool.submit(self._job, worker) for worker in self._workers]
            try:
                wait(jobs, self._budget.seconds, FIRST_EXCEPTION)
            except KeyboardInterrupt:
                interrupted = True
            self._stop.set()
        for job in jobs:
            job.result()
        return Report(
            flowfile=self._flowfile.version,
            seed=self._search.plan.seed,
            cases=self._cases,
            seconds=round(time.monotonic() - started, 1),
            interrupted=interrupted,
            node_types=self._holdings.node_types(self._flowfile),
            every_node=self._holdings.every_node(self._flowfile),
            functions=self._holdings.functions(self._flowfile),
            pairs=self._pairs.coverage(list(self._search.plan.weights)),
            branches=measure(self._flowfile, self._arcs),
        )

    def _job(self, worker: Worker) -> None:
        job, trace = Triage(worker), exporter_code(self._flowfile)
        while not self._stop.is_set():
            with self._lock:
                number = next(self._numbers)
            if self._budget.cases is not None and number >= self._budget.cases:
                return
            try:
                drawn = self._search.draw(number, job)
                request = Request(self._search.plan.sides(drawn), share_graph=True, trace=trace)
                result = worker.check(drawn.case, request)
            except (DrawKilledError, KilledError, InputError):
                continue
            with self._lock:
                self._cases += 1
                self._holdings.add(drawn.case)
                self._pairs.add(drawn.case, drawn.inputs)
                self._arcs |= result.arcs
                self._search.learn(drawn, Examination(result))
