"""A run over users' own flows. Each flow in turn gets an equal share of what is left of the budget."""

import math
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import repeat

from parity.errors import InputError
from parity.findings import finding as findings
from parity.findings.shrink import Shrunk
from parity.flow.case import Case
from parity.fuzz.flows.shrinking import Breakage, Shrinker
from parity.fuzz.flows.subject import Subject
from parity.fuzz.record import Record
from parity.fuzz.run import OVERTIME_SECONDS, Budget
from parity.ledger.triage import Examination, Failure, Triage
from parity.outcome import Divergence, Request, Result, Verdict
from parity.runner.client import KilledError
from parity.sides import Side
from parity.storage import to_yaml
from parity.strategies.changes import Change, changed
from parity.strategies.varying import Variations

# An export that gives no result on the flow's own rows is left out of its variations.
_NO_RESULT = (Verdict.REFUSED, Verdict.UNSUPPORTED, Verdict.EXPORT_ERROR, Verdict.CODE_ERROR)


class FlowsRun:
    def __init__(
        self,
        load: Callable[[str], Case],
        exporters: tuple[Side, ...],
        budget: Budget,
        jobs: list[Triage],
        record: Record,
    ) -> None:
        """`record.run.flows` names the flows. Why one was not checked, or not all of it, goes into the gaps."""
        self.budget, self.jobs, self.record = budget, jobs, record
        self._load, self._exporters = load, exporters
        self._stopped = threading.Event()

    def run(self, on_tick: Callable[[float], None] = lambda elapsed: None) -> None:
        """The scoreboard is written whatever happens."""
        about = self.record.run
        about.interrupted = True  # until it has ended well, in case this process is killed outright
        self.record.write()
        try:
            for done, name in enumerate(about.flows):
                try:
                    self._fuzz(name, len(about.flows) - done, on_tick)
                except (InputError, KilledError) as error:
                    self.record.board.gaps.append(f"{name}: {str(error).removeprefix(f'{name}: ')}")
                except Exception as error:
                    self.record.keep_broken(self.record.board.stats.cases, None, error)
            about.interrupted = self._stopped.is_set()
        finally:
            self.record.write()

    def interrupt(self) -> None:
        """Finish what was found, but wait for no case that hangs."""
        self._stopped.set()
        for job in self.jobs:
            job.worker.limits = replace(job.worker.limits, seconds=OVERTIME_SECONDS)

    def _is_over(self) -> bool:
        return self._stopped.is_set() or self.record.is_full

    def _fuzz(self, name: str, flows_left: int, on_tick: Callable[[float], None]) -> None:
        if self._is_over():
            raise InputError("the run ended before it came to this flow")
        now, checked = self.record.elapsed, self.record.board.stats.cases
        deadline = now + ((self.budget.seconds or math.inf) - now) / flows_left
        variations = ((self.budget.cases or math.inf) - checked) / flows_left - 1  # its own rows are a case too
        for job in self.jobs:
            job.worker.renew()  # a flow's own code can leave globals and Polars settings behind
        worker = self.jobs[0].worker
        subject = Subject(name, Variations.of(worker.admit(lambda: self._load(name)), worker))
        self._check_own_rows(subject)
        if not self._sides(subject):
            return
        if not subject.variations.plain_changes:
            reasons = "; ".join(subject.variations.left_alone) or "it has no table, parameter or output"
            raise InputError(f"nothing in it can be varied: {reasons}")
        with ThreadPoolExecutor(len(self.jobs)) as pool:
            while subject.tried < variations and self.record.elapsed < deadline and not self._is_over():
                count = math.ceil(min(len(self.jobs), variations - subject.tried))
                self._try_variations(subject, count, pool)
                on_tick(self.record.elapsed)
        self.record.run.varied += subject.coverage()
        if not subject.tried and not subject.findings:
            raise InputError("the run ended before it varied this flow")

    def _check_own_rows(self, subject: Subject) -> None:
        case, request = subject.variations.case, Request(self._exporters, strict=True)
        result = self.jobs[0].worker.check(case, request)
        outcomes = list(result.outcomes.values())
        if not any(outcome.verdict.diverges or outcome.compared for outcome in outcomes):
            raise InputError(f"nothing could be compared: {outcomes[0].reason}")
        for reason in dict.fromkeys(outcome.reason for outcome in outcomes if outcome.leaves_a_gap):
            self.record.board.gaps.append(f"{subject.name}: a part was not checked: {reason}")
        subject.left_out = {outcome.side: outcome.verdict for outcome in outcomes if outcome.verdict in _NO_RESULT}
        subject.diverging = {(cause.side, cause.node) for cause in _divergences(result)}
        self._take(subject, [], case, result, request)

    def _sides(self, subject: Subject) -> tuple[Side, ...]:
        return tuple(side for side in self._exporters if side not in subject.left_out)

    def _try_variations(self, subject: Subject, count: int, pool: ThreadPoolExecutor) -> None:
        """They are checked at once and followed up in order, so the findings are the same for any number of jobs."""
        sides = self._sides(subject)
        # A quick request may stop at the first divergence, which would then be the same one every time.
        request = Request(sides, strict=any(side in sides for side, _ in subject.diverging))
        batch = [subject.variation(self.record.run.seed, subject.tried + turn) for turn in range(count)]
        cases = [changed(subject.variations.case, changes) for changes in batch]
        results = list(pool.map(_check, self.jobs, cases, repeat(request)))
        for changes, case, result in zip(batch, cases, results, strict=True):
            subject.tried += 1
            self._take(subject, changes, case, result, request)

    def _take(self, subject: Subject, changes: list[Change], case: Case, result: Result, request: Request) -> None:
        number, causes = self.record.board.stats.cases, _divergences(result)
        failures = [Failure(case, cause) for cause in causes]
        self.record.count(case, Examination(result, failures=failures))
        if any(outcome.verdict == Verdict.KILLED for outcome in result.outcomes.values()):
            self.record.keep_killed(number, case)
        for cause in causes:
            breakage = Breakage(subject.variations.case, changes, cause)
            if not (self.record.is_full or subject.is_repeat(breakage)):
                try:
                    self._follow_up(subject, breakage, request)
                except KilledError:
                    self.record.keep_killed(number, case)

    def _follow_up(self, subject: Subject, first: Breakage, request: Request) -> None:
        """Shrink, confirm and save."""
        job, began = self.jobs[0], self.record.elapsed
        shrinker = Shrinker(job.worker, request, self._is_overdue)
        breakage = shrinker.mildest(first)
        if subject.is_repeat(breakage):
            return
        subject.seen.append(breakage)
        small = shrinker.fewest_rows(breakage)
        evidence = findings.confirm(job, Shrunk(small.case, small.cause), self._exporters)
        if breakage.changes:
            evidence.files["passing.yaml"] = to_yaml(small.own.to_flow(self.record.board.flowfile))
        finding = evidence.finding
        if subject.has_reported(finding):
            return
        finding.id, finding.title = subject.finding_id(breakage), subject.title(breakage)
        if self.record.add_finding(job, evidence, began):
            subject.findings.append(finding)
            summary = next(summary for summary in self.record.board.findings if summary.id == finding.id)
            summary.until = subject.until(breakage)

    def _is_overdue(self) -> bool:
        return self._stopped.is_set() or self.record.elapsed > (self.budget.seconds or math.inf) + OVERTIME_SECONDS


def _check(job: Triage, case: Case, request: Request) -> Result:
    try:
        return job.worker.check(case, request)
    except InputError as error:  # such as a value that the file's format cannot hold
        return Result.all(request.sides, Verdict.BOTH_ERROR, str(error))


def _divergences(result: Result) -> list[Divergence]:
    return [cause for outcome in result.outcomes.values() for cause in outcome.causes if not cause.is_remark]
