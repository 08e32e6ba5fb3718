"""Checking a case, and sorting what diverges into known and new by experiment."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from parity.errors import InputError
from parity.flow.case import Case
from parity.ledger.entries import Ledger
from parity.ledger.inquiry import Failure, Inquiry, Known
from parity.ledger.lab import Scene
from parity.outcome import Divergence, Outcome, Request, Result, Verdict
from parity.runner.client import KilledError, Worker
from parity.sides import Side

__all__ = ["Examination", "Failure", "Known", "Triage"]


@dataclass
class Examination:
    result: Result
    explained: dict[Side, list[Known]] = field(default_factory=dict)  # in the order met
    failures: list[Failure] = field(default_factory=list)

    @property
    def known(self) -> dict[Side, list[str]]:
        return {side: [known.entry.id for known in found] for side, found in self.explained.items()}

    @property
    def new(self) -> dict[Side, Failure]:
        """The first failure of each side, a divergence before a remark."""
        first: dict[Side, Failure] = {}
        for failure in sorted(self.failures, key=lambda failure: failure.cause.is_remark):
            first.setdefault(failure.cause.side, failure)
        return first

    def known_id(self, side: Side) -> str | None:
        """The entry that explains a side's verdict, unless something new hides behind it."""
        new = self.new.get(side)
        if new and not (new.cause.is_remark and self.result.outcomes[side].verdict.diverges):
            return None
        return next(iter(self.known.get(side, [])), None)


@dataclass
class Triage:
    worker: Worker
    ledger: Ledger = field(default_factory=Ledger)
    base: Worker | None = None  # what fails there in the same way is not new
    excuse: bool = True  # if false, a known failure is reported like any other, with the id of its entry
    guard: bool = True  # on another Flowfile than an entry's own, that one must fail in the same way

    def check(self, case: Case, request: Request) -> Result:
        if Side.ENGINE not in request.sides:
            return self.worker.check(case, request)
        others = tuple(side for side in request.sides if side != Side.ENGINE)
        try:
            reference = (self.base or self.worker).snapshot(case)
        except (InputError, KilledError) as error:
            result = self.worker.check(case, replace(request, sides=others))
            result.outcomes[Side.ENGINE] = Outcome(Side.ENGINE, Verdict.UNSUPPORTED, f"the base cannot run it: {error}")
            return result
        try:
            return self.worker.check(case, replace(request, reference=reference))
        except InputError as error:
            if self.base is None:
                raise
            result = Result.all(others, Verdict.BOTH_ERROR, str(error))
            cause = Divergence(Side.ENGINE, Verdict.ENGINE_ERROR, "cannot open", f"the base opens this flow: {error}")
            result.outcomes[Side.ENGINE] = Outcome(Side.ENGINE, cause.verdict, cause.message, [cause])
            return result

    def examine(self, case: Case, request: Request) -> Examination:
        """A known or old cause is taken out, and the rest is checked again, so that it hides nothing."""
        examination = Examination(self.check(case, request))
        pending = [(case, examination.result)]
        for _ in range(len(request.sides) * (len(case.nodes) + 2)):  # each round takes a node or a name out
            if not pending:
                break
            for rest, sides in self._sort(*pending.pop(), request.strict, examination):
                with suppress(InputError):  # what is left cannot be opened on its own
                    pending.append((rest, self.check(rest, replace(request, sides=sides, trace=()))))
        return examination

    def explain(self, case: Case, cause: Divergence) -> list[Known]:
        """The known causes whose undoing together makes a failure go away; none if something is left."""
        found, left = Inquiry(self).undo(Scene(case, cause))
        return [] if left else found

    def known_as(self, case: Case, cause: Divergence) -> list[str]:
        return [known.entry.id for known in self.explain(case, cause)]

    def is_regression(self, case: Case, cause: Divergence) -> bool | None:
        """Whether the base, or else the release that the ledger describes, does not fail in the same way."""
        return Inquiry(self).is_regression(Scene(case, cause))

    def alters_result(self, known: Known) -> bool | None:
        """Whether the workaround changes what the engine gives at that node. None if the engine gives nothing."""
        try:
            before = self.worker.snapshot(known.trial.before.case)
            request = Request((Side.ENGINE,), reference=before)
            verdict = self.worker.check(known.trial.change.case, request).outcomes[Side.ENGINE].verdict
        except (InputError, KilledError):
            return None
        return verdict.diverges if verdict.diverges or verdict.agrees else None

    def _sort(
        self, case: Case, result: Result, strict: bool, into: Examination
    ) -> Iterator[tuple[Case, tuple[Side, ...]]]:
        """Record what each side shows, and yield what must still be checked behind it."""
        rests: dict[str, tuple[Case, list[Side]]] = {}
        for alike in _failing_alike(result):
            inquiry = Inquiry(self, tuple(outcome.side for outcome in alike), strict)
            if not strict:  # a strict request finds failures that a plain one, and so an experiment, would miss
                inquiry.lab.remember(case, result)
            for outcome in alike:
                if rest := self._sort_side(inquiry, case, outcome, into):
                    rests.setdefault(repr(rest), (rest, []))[1].append(outcome.side)
        yield from ((rest, tuple(sides)) for rest, sides in rests.values())

    def _sort_side(self, inquiry: Inquiry, case: Case, outcome: Outcome, into: Examination) -> Case | None:
        divergences = [cause for cause in outcome.causes if not cause.is_remark]
        found: list[Known] = []
        if divergences:
            scene = Scene(case, divergences[0])
            found, failure = self._record(inquiry, scene, into)
            nothing_hidden = inquiry.strict and len(divergences) == 1 and outcome.verdict == Verdict.MISMATCH
            if failure and not (inquiry.strict and len(divergences) > 1):
                return None
            if not nothing_hidden:
                return inquiry.behind(scene, found)
        for remark in outcome.causes[len(divergences) :]:
            self._record(inquiry, Scene(case, remark), into)
        return None

    def _record(self, inquiry: Inquiry, scene: Scene, into: Examination) -> tuple[list[Known], Failure | None]:
        found, failure = inquiry.settle(scene)
        if found:
            into.explained.setdefault(scene.cause.side, []).extend(found)
        if failure:
            into.failures.append(failure)
        return found, failure


def _failing_alike(result: Result) -> list[list[Outcome]]:
    groups: dict[tuple[int | None, str], list[Outcome]] = {}
    for outcome in result.outcomes.values():
        if outcome.cause:
            groups.setdefault((outcome.cause.node, outcome.cause.signature), []).append(outcome)
    return list(groups.values())
