"""Drawing and checking cases as a fuzz run does, only to see how far they reach."""

import itertools
import threading
import time
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

from pydantic import BaseModel

from parity.fuzz.coverage.branches import Branches, exporter_folder, measure
from parity.fuzz.coverage.generated import Holdings, NodeCoverage, Share
from parity.fuzz.guide import Guide
from parity.fuzz.plan import DrawKilledError, Plan
from parity.fuzz.run import Budget
from parity.outcome import Request
from parity.runner.client import KilledError, Worker
from parity.sides import EXPORTERS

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
    branches: Branches


class Survey:
    def __init__(self, plan: Plan, budget: Budget, workers: list[Worker]) -> None:
        self._plan, self._budget, self._workers = plan, budget, workers
        self._flowfile = workers[0].about
        self._holdings, self._guide = Holdings(), Guide()
        self._arcs: set[tuple[str, int, int]] = set()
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
            seed=self._plan.seed,
            cases=self._cases,
            seconds=round(time.monotonic() - started, 1),
            interrupted=interrupted,
            node_types=self._holdings.node_types(self._flowfile),
            every_node=self._holdings.every_node(self._flowfile),
            functions=self._holdings.functions(self._flowfile),
            branches=measure(self._flowfile, self._arcs),
        )

    def _job(self, worker: Worker) -> None:
        request = Request(EXPORTERS, share_graph=True, trace=(str(exporter_folder(self._flowfile)),))
        while not self._stop.is_set():
            with self._lock:
                number, weights = next(self._numbers), self._guide.weights(self._plan.weights)
            if self._budget.cases is not None and number >= self._budget.cases:
                return
            try:
                case, _ = self._plan.draw(number, worker, weights)
            except (DrawKilledError, KilledError):
                continue
            arcs = worker.check(case, request).arcs if case.nodes else set()
            with self._lock:
                self._cases += 1
                self._holdings.add(case)
                self._arcs |= arcs
                if self._budget.cases is None:  # a run by count must not depend on timing
                    self._guide.learn((node.kind for node in case.nodes), arcs)
