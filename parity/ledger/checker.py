"""The one check that pytest and every command make, and the sorting of what diverges into known and new."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial

from parity.errors import InputError
from parity.flow.case import Case
from parity.flow.loading import load_case
from parity.ledger import accepted
from parity.ledger.base_comparison import BaseComparison
from parity.ledger.classifying import KnownCause, classify
from parity.ledger.deriving import complete
from parity.ledger.entries import Entry, Ledger
from parity.ledger.experiments import Experiments
from parity.ledger.judgement import Judgement, worst
from parity.ledger.references import is_release, reference_for
from parity.ledger.rules import Rule
from parity.ledger.stops import causes_like, killed_side, stoppage
from parity.outcome import Divergence, Likeness, Outcome, Request, Result, Verdict
from parity.runner.client import KilledError, Worker
from parity.sides import Side, sides_for

RERUNS = 2  # of a repro in a fresh process, before it is reported


@dataclass
class FailingCase:
    """A divergence that is not excused, or a side that gives no result where it should."""

    cause: Divergence  # with the known causes taken out of its case
    flow: Case  # in which it was met
    known: str | None = None  # its entry, where the checker excuses nothing
    regression: bool | None = None  # False if it is old but unlisted; None if that is not known
    # The same with every undoing made that did not help. Shrinking this cannot end in one of those causes.
    undone: Divergence | None = None
    judgement: Judgement | None = None  # None if it was held against no other Flowfile

    @property
    def blocks(self) -> bool:
        return self.judgement is not None and self.judgement.blocks


@dataclass
class Examination:
    result: Result
    explained: dict[Side, list[KnownCause]] = field(default_factory=dict)  # in the order met
    failures: list[FailingCase] = field(default_factory=list)
    changes: list[FailingCase] = field(default_factory=list)  # other than on the base, but no worse or else accepted

    def judgement(self, side: Side) -> Judgement | None:
        found = [one.judgement for one in (*self.failures, *self.changes) if one.judgement and one.cause.side is side]
        return worst(found) if found else None

    @property
    def changed(self) -> list[FailingCase]:
        """What fails in another way than on the base. A regression may lie near it."""
        return [one for one in self.changes if one.judgement is Judgement.CHANGED]

    @property
    def known(self) -> dict[Side, list[str]]:
        return {side: [known.entry.id for known in found] for side, found in self.explained.items()}

    @property
    def new(self) -> dict[Side, FailingCase]:
        """The first failure of each side."""
        return {failure.cause.side: failure for failure in reversed(self.failures)}

    def on(self, side: Side) -> "Examination":
        return replace(self, result=replace(self.result, outcomes={side: self.result.outcomes[side]}))

    def known_id(self, side: Side) -> str | None:
        """The entry that explains a side's verdict, unless the side has something new as well."""
        return None if side in self.new else next(iter(self.known.get(side, [])), None)


@dataclass
class Checker:
    worker: Worker
    ledger: Ledger = field(default_factory=Ledger)
    base: Worker | None = None  # only what is worse than there is a failure
    excuse: bool = True  # if false, a known failure is reported like any other, with the id of its entry
    guard: bool = True  # on another Flowfile than an entry's own, that one must fail in the same way
    release: Worker | None = None  # stands in for the releases that the ledger describes

    # Questions about a case

    def check(self, case: Case, request: Request) -> Result:
        """Every divergence, each with a small case of its own."""
        return self._with_reference(self.worker.check, case, request)

    def look(self, case: Case, request: Request) -> Result:
        """Only what shows at the outputs."""
        return self._with_reference(self.worker.look, case, request)

    def check_after_a_look(self, case: Case, request: Request, remarks: bool = False) -> Result:
        """A search's check. Only the sides on which a look sees something are handed on, so most cost just the look.

        Sides that give the very same frames match, whatever the flow leaves to chance.
        """

        def look_then_check(case: Case, request: Request) -> Result:
            result = self.worker.look(case, request)
            outcomes = result.outcomes.values()
            handed_on = tuple(seen.side for seen in outcomes if seen.needs_a_check or (remarks and seen.causes))
            for outcome in outcomes:
                outcome.causes = []
            if handed_on:
                rest = replace(request, sides=handed_on, trace=())
                result.outcomes |= self.worker.check(case, rest, goes_on=True).outcomes
            return result

        return self._with_reference(look_then_check, case, request)

    def outcome_at_a_look(self, case: Case, side: Side) -> Outcome:
        """For a case that an edit has made, which Flowfile may well not open."""
        try:
            return self.look(case, Request((side,))).outcomes[side]
        except InputError as error:
            return Outcome(side, Verdict.UNSUPPORTED, str(error), compared=False)

    def stable(self, cause: Divergence) -> bool:
        """Whether its small case shows a divergence on every further run. A report waits for this."""
        reruns = (self.outcome_at_a_look(cause.case, cause.side) for _ in range(RERUNS))
        shown = (causes_like(cause, outcome, cause.case) for outcome in reruns)
        return all(any(found.same_as(cause, Likeness.PLACE) for found in causes) for causes in shown)

    def _with_reference(self, judge: Callable[[Case, Request], Result], case: Case, request: Request) -> Result:
        """The side "engine" is held against a snapshot of the base's."""
        if Side.ENGINE not in request.sides:
            return judge(case, request)
        others = tuple(side for side in request.sides if side != Side.ENGINE)
        try:
            reference = (self.base or self.worker).snapshot(case)
        except (InputError, KilledError) as error:
            result = judge(case, replace(request, sides=others))
            result.outcomes[Side.ENGINE] = Outcome(Side.ENGINE, Verdict.UNSUPPORTED, f"the base cannot run it: {error}")
            return result
        try:
            return judge(case, replace(request, reference=reference))
        except InputError as error:
            if self.base is None:
                raise
            result = Result.all(others, Verdict.BOTH_ERROR, str(error))
            message = f"the base opens this flow: {error}"
            cause = Divergence(Side.ENGINE, Verdict.ENGINE_ERROR, "cannot open", message, case)
            result.outcomes[Side.ENGINE] = Outcome(Side.ENGINE, cause.verdict, cause.message, [cause])
            return result

    # Known or new

    def examine(self, case: Case, request: Request) -> Examination:
        return self.sort(case, self.check(case, request))

    def sort(self, case: Case, result: Result) -> Examination:
        """Sort each divergence of a checked case into known and new."""
        examination = Examination(result)
        causes = [cause for outcome in result.outcomes.values() for cause in outcome.causes]
        shared: dict[tuple[Side, ...], Experiments] = {}
        for cause in causes:
            alike = tuple(dict.fromkeys(other.side for other in causes if other.case == cause.case))
            known, failure = self._sort_one(case, cause, shared.setdefault(alike, self.experiments(alike)))
            if known:
                examination.explained.setdefault(cause.side, []).extend(known)
            if failure:
                self._file(failure, examination)
        return examination

    def add_stops(self, case: Case, examination: Examination) -> Examination:
        """Add each side that gives no result where the other Flowfile does, or is killed where the engine is not."""
        outcomes = examination.result.outcomes.values()
        stopped = [one for one in outcomes if one.side in sides_for(case) and stoppage(one)]
        other = self.other if stopped else None
        stops = BaseComparison(self.worker, other, self.ledger).stops(case, stopped) if other else []
        for stop, judgement in stops:
            failure = FailingCase(stop, case, regression=self.is_regression(judgement), judgement=judgement)
            if failure.blocks:
                self._file(failure, examination)
            else:
                examination.changes.append(failure)
        killed = [one.side for one in stopped if one.verdict is Verdict.KILLED and one.side.is_exporter]
        if killed and not stops and (hang := killed_side(self.worker, case, killed)):
            self._file(self._failing(hang, case), examination)
        return examination

    def _file(self, failure: FailingCase, examination: Examination) -> None:
        is_worse = failure.blocks and not (self.base and accepted.covered_by_a_witness(failure.cause) in self._accepted)
        if is_worse or failure.known or self.base is None:
            examination.failures.append(failure)
        elif failure.judgement is not Judgement.SAME:
            examination.changes.append(failure)

    @cached_property
    def _accepted(self) -> set[tuple[str, ...]]:
        """What the witnesses in the corpus show against this base."""
        judging = replace(self, ledger=Ledger())
        covered = set()
        for case in map(load_case, accepted.witnesses(self.ledger.folders)):
            sides = sides_for(case, (side for side in Side if side is not Side.API))
            examination = judging.add_stops(case, judging.examine(case, Request(sides)))
            covered |= {accepted.covered_by_a_witness(failure.cause) for failure in examination.failures}
        return covered

    def _sort_one(
        self, flow: Case, cause: Divergence, experiments: Experiments
    ) -> tuple[list[KnownCause], FailingCase | None]:
        """The known causes in a divergence, and what is new in it. The ledger has no say where the base has one."""
        if self.base or cause.side is Side.ENGINE:
            failure = self._failing(cause, flow)
            if failure.judgement is not Judgement.NEW_AND_WRONG:
                return [], failure
        known, left = classify(cause, self._suspects, experiments)
        if known and not self.excuse:
            return [], FailingCase(cause, flow, known=known[0].entry.id, regression=False)
        if left is None:
            return known, None
        return known, replace(self._failing(left if known else cause, flow), undone=left)

    def _failing(self, cause: Divergence, flow: Case) -> FailingCase:
        judgement = self.judgement(cause)
        return FailingCase(cause, flow, regression=self.is_regression(judgement), judgement=judgement)

    def experiments(self, sides: tuple[Side, ...] = ()) -> Experiments:
        """`sides` are those that fail alike, which each experiment then runs together."""
        return Experiments(self.worker, self.look, self.check, sides)

    def explain(self, cause: Divergence) -> list[KnownCause]:
        """The known causes whose undoing together makes a divergence go away; none if something is left."""
        known, left = classify(cause, self._suspects, self.experiments())
        return [] if left else known

    def _suspects(self, cause: Divergence) -> Iterator[tuple[Entry, Rule, int]]:
        suspects = list(self.ledger.suspects(cause))
        if migrated := {entry.id: entry for entry, rule, _ in suspects if rule.undo is None}:
            for entry in migrated.values():
                complete(entry, self.ledger, self._reference(entry.pinned_on) or self.worker)
            suspects = list(self.ledger.suspects(cause))
        fails_there_too = cache(partial(self._fails_on_release, cause))
        for entry, rule, view in suspects:
            if fails_there_too(entry.pinned_on):
                yield entry, rule, view.node.id

    def _fails_on_release(self, cause: Divergence, release: str | None) -> bool:
        """True unless that release is seen to do otherwise."""
        reference = self._reference(release)
        judgement = reference and BaseComparison(self.worker, reference, self.ledger).judge(cause)
        return judgement not in (Judgement.REGRESSION, Judgement.CHANGED)

    def _reference(self, release: str | None) -> Worker | None:
        """None where no other Flowfile is needed, or none can be had."""
        if self.release:
            return self.release
        if not self.guard or release is None or is_release(self.worker, release):
            return None
        if self.base and is_release(self.base, release):
            return self.base
        return reference_for(self.worker, release)

    # Better or worse

    @property
    def other(self) -> Worker | None:
        """The base, or else the release that the ledger describes, unless this Flowfile is that one or an older one."""
        if self.base or self.release:
            return self.base or self.release
        return None if self.ledger.is_newer_than(self.worker.about.version) else self._reference(self.ledger.pinned_on)

    def judgement(self, cause: Divergence) -> Judgement | None:
        other = self.base if cause.side is Side.ENGINE else self.other
        return BaseComparison(self.worker, other, self.ledger).judge(cause) if other else None

    def is_regression(self, judgement: Judgement | None) -> bool | None:
        """Whether a failure with this judgement is a regression. None if nothing tells."""
        if judgement:
            return judgement is Judgement.REGRESSION
        release = self.ledger.pinned_on
        return False if release and is_release(self.worker, release) else None

    def alters_result(self, known: KnownCause) -> bool | None:
        """Whether the workaround changes what the engine gives at that node. None if the engine gives nothing."""
        try:
            request = Request((Side.ENGINE,), reference=self.worker.snapshot(known.cause.case))
            verdict = self.worker.look(known.experiment.edit.case, request).outcomes[Side.ENGINE].verdict
        except (InputError, KilledError):
            return None
        return verdict.diverges if verdict.diverges or verdict.agrees else None
