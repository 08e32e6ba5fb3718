"""A fuzz run: a thread per job, each with its own worker."""

import itertools
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from pathlib import Path

from parity.errors import InputError
from parity.findings import finding as findings
from parity.findings.scoreboard import FindingSummary, Run, Scoreboard, status_of
from parity.findings.shrink import shrink
from parity.flow.case import Case
from parity.fuzz.changes import Changes
from parity.fuzz.claims import Claims
from parity.fuzz.guide import TRACE_EVERY, Guide
from parity.fuzz.plan import DrawKilledError, Plan
from parity.ledger.triage import Examination, Failure, Triage
from parity.outcome import Request, Result, Verdict
from parity.runner.client import KilledError
from parity.sides import EXPORTERS, Side
from parity.storage import to_yaml, write_text

SHRINK_SHARE = 0.4  # of the time, past which only new signatures are shrunk
SURVEY_CASES = 110  # a round of the sweep, all traced, shows which node types run changed code
ENGINE_EVERY = 7  # cases, where the two engines have the same source and only a package that they use can differ
OVERTIME_SECONDS = 5  # for a shrink that is under way when the time is up
_TICK_SECONDS = 0.25


@dataclass
class Budget:
    seconds: float | None = None
    cases: int | None = None
    findings: int | None = None


@dataclass
class FuzzRun:
    plan: Plan
    budget: Budget
    jobs: list[Triage]
    out: Path
    about: Run
    guide: Guide = field(default_factory=Guide)
    started: float = field(default_factory=time.monotonic)
    on_finding: Callable[[FindingSummary], None] = lambda finding: None

    def __post_init__(self) -> None:
        flowfile = self.jobs[0].worker.about
        self.board = Scoreboard(flowfile=flowfile.version, run=self.about)
        self.interrupted = threading.Event()
        self._adaptive = self.budget.cases is None
        self._weights = self.guide.weights(self.plan.weights)
        self._trace = (f"{flowfile.root}/flowfile/code_generator",)
        base = self.jobs[0].base
        self._changes = Changes(Path(flowfile.root), Path(base.about.root)) if base and self._adaptive else None
        self._focus: list[str] = []
        self._claims = Claims(variants=self._adaptive)
        self._lock = threading.Lock()
        self._numbers = itertools.count(self.about.shard - 1, self.about.shards)
        self._shrinking_seconds = 0.0

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    def run(self, on_tick: Callable[[], None] = lambda: None) -> None:
        """Until the budget is spent or `interrupted` is set. The scoreboard is written whatever happens."""
        self.about.interrupted = True  # until it ends, in case this process is killed outright
        self._write()
        with ThreadPoolExecutor(len(self.jobs)) as pool:
            running = {pool.submit(self._job, triage) for triage in self.jobs}
            try:
                while running:
                    done, running = wait(running, _TICK_SECONDS, FIRST_EXCEPTION)
                    for job in done:
                        job.result()
                    on_tick()
            finally:
                self.about.interrupted = self.interrupted.is_set() or bool(running)
                self.interrupted.set()
                wait(running)
                self._write()

    def interrupt(self) -> None:
        """Finish what was found, but wait for no case that hangs."""
        self.interrupted.set()
        for worker in (worker for job in self.jobs for worker in (job.worker, job.base) if worker):
            worker.limits = replace(worker.limits, seconds=OVERTIME_SECONDS)

    def _past(self, overtime: float = 0) -> bool:
        return self.interrupted.is_set() or (
            self.budget.seconds is not None and self.elapsed > self.budget.seconds + overtime
        )

    def _full(self) -> bool:
        return self.budget.findings is not None and len(self.board.findings) >= self.budget.findings

    def _job(self, triage: Triage) -> None:
        while not (self._past() and (self.board.stats.cases or self.interrupted.is_set())) and not self._full():
            with self._lock:
                number = next(self._numbers)
            if self.budget.cases is not None and number >= self.budget.cases:
                return
            examination = self._examine(triage, number)
            queue = list(examination.new.values()) if examination else []
            while queue and not self._full():
                others = self._follow_up(triage, queue.pop(0))
                queue += others if self._adaptive and not self._past() else []

    def _examine(self, triage: Triage, number: int) -> Examination | None:
        try:
            case, sides = self.plan.draw(number, triage.worker, self._weights, self._focus)
        except DrawKilledError as killed:
            self._keep_killed(number, killed.case)
            return None
        except KilledError:
            return None
        turn, changed = number // self.about.shards, self._changes.files if self._changes else ()
        traced = self._adaptive and (turn % TRACE_EVERY == 0 or (bool(changed) and turn < SURVEY_CASES))
        same_engine = self._changes is not None and self._changes.exporters_only and turn % ENGINE_EVERY > 0
        sides += (Side.ENGINE,) * (triage.base is not None and sides != (Side.API,) and not same_engine)
        try:
            examination = triage.examine(
                case, Request(sides, share_graph=True, trace=(changed or self._trace) * traced)
            )
        except InputError as error:
            examination = Examination(
                Result.all(sides, Verdict.BOTH_ERROR, str(error))
            )  # this release rejects the settings
        if any(outcome.verdict == Verdict.KILLED for outcome in examination.result.outcomes.values()):
            self._keep_killed(number, case)
        with self._lock:
            self.board.stats.count(case, examination)
            for side in set(sides).intersection(EXPORTERS):
                self.board.counts.add(status_of(examination, side))
            if traced:
                self._learn([node.kind for node in case.nodes], examination.result.arcs)
        return examination

    def _learn(self, node_types: list[str], arcs: set[tuple[str, int, int]]) -> None:
        if self._changes and self._changes.files:
            self._changes.learn(node_types, arcs)
            self._weights = {name: weight * self._changes.pull(name) for name, weight in self.plan.weights.items()}
            self._focus = [name for name in self._changes.focus() if name in self.plan.weights]
        else:
            self.guide.learn(node_types, arcs)
            self._weights = self.guide.weights(self.plan.weights)

    def _follow_up(self, triage: Triage, failure: Failure) -> list[Failure]:
        """Shrink, confirm and save. Returns the other failures that were met on the way."""
        spare_time = not self._past() and self._shrinking_seconds < SHRINK_SHARE * self.elapsed * len(self.jobs)
        if not self._claims.claim(failure, spare_time):
            return []
        began, evidence = self.elapsed, None
        try:
            shrunk = shrink(triage, failure, lambda: self._past(OVERTIME_SECONDS))
            if not self._claims.is_repeat(shrunk):
                evidence = findings.confirm(triage, shrunk, self.plan.exporters)
        finally:
            self._claims.settle(failure.cause.signature, evidence.finding if evidence and evidence.confirmed else None)
        if evidence:
            self._record(triage, evidence, began)
        self._shrinking_seconds += self.elapsed - began
        return shrunk.others

    def _record(self, triage: Triage, evidence: findings.Evidence, seconds: float) -> None:
        folder = f"{'findings' if evidence.confirmed else 'flaky'}/{evidence.finding.id}"
        summary = evidence.finding.summary(f"{folder}/flow.yaml", seconds)
        findings.save(triage, evidence, self.out / folder)
        with self._lock:
            if self._full():
                return
            self.board.flaky = [other for other in self.board.flaky if other.id != summary.id or evidence.confirmed]
            (self.board.findings if evidence.confirmed else self.board.flaky).append(summary)
        self._write()
        if evidence.confirmed:
            self.on_finding(summary)

    def _keep_killed(self, number: int, case: Case) -> None:
        name = f"killed/{self.plan.seed}-{number}.yaml"
        write_text(self.out / name, to_yaml(case.to_flow(self.board.flowfile)))
        self.board.killed.append(name)

    def _write(self) -> None:
        with self._lock:
            self.about.seconds = round(self.elapsed, 1)
            self.board.findings.sort(key=findings.rank)
            self.board.write(self.out / "scoreboard.json")
