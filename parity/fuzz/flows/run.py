"""A run over users' own flows. Each flow in turn gets an equal share of what is left of the budget."""

import math
import os
from collections.abc import Callable
from dataclasses import dataclass, field

from parity.check.checker import Checker
from parity.check.examination import Examination, FailingCase
from parity.errors import InputError
from parity.flow.case import Case
from parity.fuzz.flows.privacy import private_evidence
from parity.fuzz.flows.shrinking import Breakage, fewest_rows, mildest
from parity.fuzz.flows.sifting import Part, Sieve
from parity.fuzz.flows.subject import Subject
from parity.fuzz.loop import Budget
from parity.fuzz.plan import Drawn, Order
from parity.fuzz.record import RunRecord
from parity.fuzz.run import OnTick, RecordedRun
from parity.fuzz.shrink_queue import CompleteQueue, SignatureHistory
from parity.outcome import Request, Verdict, why_uncompared
from parity.rendering import counted
from parity.runner.client import KilledError, outcome_of
from parity.sides import Side, sides_for
from parity.strategies.nearby.changes import Change, changed
from parity.strategies.varying import Variations

OWN_ROWS = -1  # in place of a variation's number
# An export that gives no result on the flow's own rows is left out of its variations.
_NO_RESULT = (Verdict.REFUSED, Verdict.UNSUPPORTED, Verdict.EXPORT_ERROR, Verdict.CODE_ERROR, Verdict.KILLED)


@dataclass
class _Varied(Drawn):
    changes: list[Change] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)


@dataclass
class _VariedFailure(FailingCase):
    changes: list[Change] = field(default_factory=list)


class FlowsRun(RecordedRun):
    def __init__(
        self,
        load: Callable[[str], Case],
        exporters: tuple[Side, ...],
        budget: Budget,
        checkers: list[Checker],
        record: RunRecord,
    ) -> None:
        """`record.run.flows` names the flows. Why one was not checked, or not all of it, goes into the gaps."""
        super().__init__(budget, checkers, record, CompleteQueue())
        self._load, self._chosen = load, exporters
        self._exporters = exporters  # for the flow at hand

    def search(self, on_tick: OnTick) -> None:
        names = self.record.run.flows
        for done, name in enumerate(names):
            try:
                self._fuzz(name, len(names) - done, on_tick)
            except (InputError, KilledError) as error:
                self.record.board.gaps.append(f"{name}: {str(error).removeprefix(f'{name}: ')}")
            except Exception as error:
                self.record.keep_broken(self.record.board.stats.cases, None, error)

    def _fuzz(self, name: str, flows_left: int, on_tick: OnTick) -> None:
        if self.loop.is_interrupted or self.record.is_full:
            raise InputError("the run ended before it came to this flow")
        share = self._share_of_the_budget(flows_left)
        for checker in self.loop.checkers:
            checker.worker.renew()  # a flow's own code can leave globals and Polars settings behind
        workers = [checker.worker for checker in self.loop.checkers]
        whole = workers[0].admit(lambda: self._load(name))
        subject = self._subject = Subject(name, Variations(whole, *workers), whole.engine)
        self._exporters = sides_for(whole) if whole.script else self._chosen
        self._check_own_rows(self.loop.checkers[0], whole)
        if not self._sides:
            return
        if not subject.variations.systematic:
            reasons = "; ".join(subject.variations.left_alone) or "it has no table, parameter or output"
            raise InputError(f"nothing in it can be varied: {reasons}")
        self.loop.run(self, share, on_tick)
        self.record.run.varied += [*subject.coverage(), *(f"  note: {note}" for note in whole.notes)]
        if subject.variations.left_alone and not subject.variations.inputs:
            raise InputError(f"none of its inputs could be varied: {'; '.join(subject.variations.left_alone)}")
        if not subject.tried and not subject.findings:
            raise InputError("the run ended before it varied this flow")
        if subject.runs_left and self.loop.is_past(share.seconds):
            raise InputError(
                f"the time ran out with {counted(subject.runs_left, 'systematic run')} left; give more --time"
            )

    def _share_of_the_budget(self, flows_left: int) -> Budget:
        share, now = Budget(), self.loop.elapsed
        if self.budget.seconds:
            share.seconds = now + (self.budget.seconds - now) / flows_left
        if self.budget.cases:  # the flow on its own rows is a case too
            share.cases = math.ceil((self.budget.cases - self.record.board.stats.cases) / flows_left - 1)
        return share

    def _check_own_rows(self, checker: Checker, whole: Case) -> None:
        subject, case = self._subject, self._subject.variations.case
        examination = checker.check(case, Request(self._exporters))
        # The engines give a row number other types.
        if case.engine != whole.engine and (_failures(examination) or any(n.kind == "record_id" for n in case.nodes)):
            local, examination = (
                examination,
                checker.check(case := case.on_engine(whole.engine), Request(self._exporters)),
            )
            subject.engines_differ = local.statuses != examination.statuses
        outcomes = list(examination.result.outcomes.values())
        if not _failures(examination) and not any(outcome.compared for outcome in outcomes):
            raise InputError(f"nothing could be compared: {why_uncompared(outcomes)}")
        for reason in dict.fromkeys(outcome.reason for outcome in outcomes if outcome.leaves_a_gap):
            self.record.board.gaps.append(f"{subject.name}: a part was not checked: {reason}")
            subject.has_a_gap = True
        on_all_rows = examination
        if _failures(examination) and (case.nodes, case.files) != (whole.nodes, whole.files):
            on_all_rows = checker.check(whole, Request(self._exporters))
        outcomes = list(on_all_rows.result.outcomes.values())
        subject.left_out = {outcome.side: outcome.verdict for outcome in outcomes if outcome.verdict in _NO_RESULT}
        subject.diverging = {(failure.cause.side, failure.cause.node) for failure in _failures(on_all_rows)}
        subject.on_the_sample = [failure.cause for failure in _failures(examination)]
        self._take(OWN_ROWS, case, [Part([], examination)])
        self.follow_up(checker, 0)

    @property
    def is_done(self) -> bool:
        """Each further variation that hangs would take up the whole time limit."""
        return super().is_done or any(seen.cause.verdict is Verdict.KILLED for seen in self._subject.seen)

    @property
    def _sides(self) -> tuple[Side, ...]:
        return tuple(side for side in self._exporters if side not in self._subject.left_out)

    def draw(self, number: int, checker: Checker) -> Drawn:
        changes = self._subject.variation(self.record.run.seed, number)
        return _Varied(number, changed(self._subject.case_for(changes), changes), Order(), changes=changes)

    def examine(self, drawn: Drawn, checker: Checker) -> Examination:
        assert isinstance(drawn, _Varied)
        request = Request(self._sides, warnings=False)
        drawn.parts = Sieve(checker, self._subject, request, self.is_overdue).parts(drawn.changes)
        return drawn.parts[-1].examination

    def learn(self, drawn: Drawn, examination: Examination | None) -> None:
        assert isinstance(drawn, _Varied)
        if len(drawn.changes) == 1 or not self.is_overdue():  # or else some of its edge cases were never told apart
            self._subject.tried.add(drawn.number)
        self._take(drawn.number, drawn.case, drawn.parts)

    def _take(self, number: int, case: Case, parts: list[Part]) -> None:
        subject, gaps = self._subject, self.record.board.gaps
        worst = max((part.examination for part in parts), key=lambda examination: len(_failures(examination)))
        self.count(self.record.board.stats.cases, case, worst.with_known_as_new())
        for changes, examination in parts:
            subject.waived += [line for line in examination.waived if line not in subject.waived]
            failures = [_VariedFailure(**vars(failure), changes=changes) for failure in _failures(examination)]
            for outcome in examination.result.outcomes.values():
                is_lost = outcome.verdict is Verdict.KILLED and not failures
                gap = f"{subject.name}: a variation was not checked: {outcome.reason}"
                if (is_lost or (outcome.verdict is Verdict.UNSUPPORTED and changes)) and gap not in gaps:
                    gaps.append(gap)
            self.queue.offer(number, list(failures))

    def report(self, checker: Checker, number: int, failure: FailingCase, history: SignatureHistory) -> None:
        subject, began = self._subject, self.loop.elapsed
        assert isinstance(failure, _VariedFailure)
        first = Breakage(subject.case_for(failure.changes), failure.changes, failure.cause, failure.known)
        if subject.is_accepted(first) or subject.is_repeat(first):
            return
        is_killed = first.cause.verdict is Verdict.KILLED  # then each step of shrinking would take seconds
        breakage = first if is_killed else mildest(checker, first, self.is_overdue)
        if subject.is_accepted(breakage) or subject.is_repeat(breakage):
            return
        own = first.own.on_engine(subject.engine)
        if own is not first.own:
            verdict = outcome_of(checker.compare, changed(own, breakage.changes), breakage.cause.side).verdict
            if verdict.agrees or verdict is Verdict.BOTH_ERROR:
                return  # only the local engine, which the flow does not use, differs
        subject.seen.append(breakage)
        small = breakage if is_killed else fewest_rows(checker, breakage, self.is_overdue)
        breakage, evidence = private_evidence(checker, small, own, self._exporters)
        if not evidence.confirmed and small is not first:  # on few rows, a wrong result is often right by luck
            breakage, evidence = private_evidence(checker, first, own, self._exporters)
        finding = evidence.finding
        if subject.has_reported(finding):
            return
        finding.id, finding.title = subject.finding_id(breakage), subject.title(breakage)
        if self.record.add_finding(checker, evidence, began):
            subject.findings.append(finding)
            summary = next(summary for summary in self.record.board.findings if summary.id == finding.id)
            summary.until = subject.until(breakage)
            summary.waiver_file = os.path.relpath(own.waiver_file) if own.waiver_file and breakage.changes else ""


def _failures(examination: Examination) -> list[FailingCase]:
    """Whoever ships a flow must hear of known bugs too, and need not hear of warnings."""
    return [failure for failure in examination.with_known_as_new().failures if not failure.cause.is_warning]
