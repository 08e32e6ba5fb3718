"""The one check, which every command, pytest and `assert_parity` make."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from parity.check import accepted
from parity.check.acceptance import Acceptance
from parity.check.base_comparison import BaseComparison
from parity.check.examination import Examination, Excuse, FailingCase
from parity.check.judgement import Judgement
from parity.check.references import is_release, reference_for
from parity.check.stops import Stop, killed_side, stoppage
from parity.errors import InputError
from parity.flow.carried import without_kept_outputs
from parity.flow.case import Case
from parity.flow.loading import load_case
from parity.ledger.classifying import KnownCause, classify
from parity.ledger.deriving import complete, underived
from parity.ledger.entries import Entry, Ledger
from parity.ledger.experiments import Experiments
from parity.ledger.mending import causes_in_script
from parity.ledger.node_view import NodeView
from parity.ledger.rules import Rule
from parity.outcome import Divergence, Outcome, Request, Result, Verdict
from parity.runner.client import Ask, KilledError, Worker
from parity.sides import Side, sides_for

CANNOT_OPEN = "cannot open"  # the kind of a divergence on a flow that only the base opens


@dataclass
class Checker:
    worker: Worker
    ledger: Ledger = field(default_factory=Ledger)
    base: Worker | None = None  # only what is worse than there is a failure

    def __post_init__(self) -> None:
        for entry in underived(self.ledger):
            complete(entry, self.ledger, self.reference or self.worker)

    def check(self, case: Case, request: Request) -> Examination:
        """Raises InputError if Flowfile does not open the case."""
        return self.examination_of(case, self.diagnose(case, request))

    def examination_of(self, case: Case, result: Result) -> Examination:
        """The second half of a check, for a case that could not be diagnosed, such as one that hung as it was drawn."""
        causes = [cause for outcome in result.outcomes.values() for cause in outcome.causes]
        here = cache(self.experiments)
        on_reference = cache(lambda sides: Experiments(self.reference, sides) if self.reference else None)
        assessed = []
        for cause in causes:
            alike = tuple(dict.fromkeys(other.side for other in causes if other.case == cause.case))
            judgement = self.judgement(cause, on_reference(tuple(side for side in alike if side is not Side.ENGINE)))
            assessed.append(self.assess(cause, case, judgement, here(alike)))
        assessed += [self.assess(stop, case, judgement) for stop, judgement in self._stops(case, result)]
        return Examination(result, assessed)

    # What differs

    def diagnose(self, case: Case, request: Request) -> Result:
        result = self._with_snapshot(self.worker.diagnose, case, request)
        agreeing = tuple(side for side, outcome in result.outcomes.items() if outcome.verdict.agrees)
        if agreeing and (unwritten := without_kept_outputs(case)):  # so far, they only agree on writing nothing
            outcomes = self._with_snapshot(self.worker.diagnose, unwritten, replace(request, sides=agreeing)).outcomes
            result.outcomes |= {side: one for side, one in outcomes.items() if one.verdict is not Verdict.BOTH_ERROR}
        failing = [one for one in result.outcomes.values() if one.verdict.diverges and one.side is not Side.ENGINE]
        if failing and self.reference:
            result.outcomes |= BaseComparison(self.worker, self.reference, self.ledger).worse_as_a_whole(case, failing)
        return result

    def compare(self, case: Case, request: Request) -> Result:
        return self._with_snapshot(self.worker.compare, case, request)

    def _with_snapshot(self, ask: Ask, case: Case, request: Request) -> Result:
        """The side "engine" is held against a snapshot of the base's."""
        if Side.ENGINE not in request.sides:
            return ask(case, request)
        others = tuple(side for side in request.sides if side != Side.ENGINE)
        try:
            snapshot = (self.base or self.worker).snapshot(case)
        except (InputError, KilledError) as error:
            result = ask(case, replace(request, sides=others))
            result.outcomes[Side.ENGINE] = Outcome(Side.ENGINE, Verdict.UNSUPPORTED, f"the base cannot run it: {error}")
            return result
        try:
            return ask(case, replace(request, reference=snapshot))
        except InputError as error:
            if self.base is None:
                raise
            result = Result.all(others, Verdict.BOTH_ERROR, str(error))
            message = f"the base opens this flow: {error}"
            cause = Divergence(Side.ENGINE, Verdict.ENGINE_ERROR, CANNOT_OPEN, message, case)
            result.outcomes[Side.ENGINE] = Outcome(Side.ENGINE, cause.verdict, message, [cause], compared=True)
            return result

    def _stops(self, case: Case, result: Result) -> list[tuple[Stop, Judgement | None]]:
        """Each side that gives no result where the other Flowfile does, or is killed where the engine is not."""
        stopped = [one for one in result.outcomes.values() if one.side in sides_for(case) and stoppage(one)]
        stops: list[tuple[Stop, Judgement | None]] = []
        if stopped and self.reference:
            stops += BaseComparison(self.worker, self.reference, self.ledger).stops(case, stopped)
        killed = [one.side for one in stopped if one.verdict is Verdict.KILLED and one.side is not Side.API]
        is_regression = any(judgement and judgement.blocks for _, judgement in stops)
        if killed and not is_regression and (hang := killed_side(self.worker, case, killed)):
            return [(hang, self.judgement(hang))]
        return stops

    # What accounts for it

    def assess(
        self, cause: Divergence, flow: Case, judgement: Judgement | None, experiments: Experiments | None = None
    ) -> FailingCase:
        """The ledger has no say where a base has one."""
        if found := causes_in_script(cause, self.ledger, experiments or self.experiments()):
            return FailingCase(cause, flow, None, found[0].entry.id, found, regression=False)  # named, not excused
        explained: list[KnownCause] = []
        left: Divergence | None = cause
        base_decides = self.base is not None and judgement is not Judgement.NEW_AND_WRONG
        if not (base_decides or isinstance(cause, Stop) or cause.side is Side.ENGINE):
            explained, left = self._classify(cause, judgement, experiments or self.experiments())
        if left is None and judgement is Judgement.CHANGED:
            return FailingCase(cause, flow, "ledger", explained=explained, regression=False, judgement=judgement)
        if left is None:
            return FailingCase(cause, flow, "ledger", explained[0].entry.id, explained, regression=False)
        if explained:
            cause, judgement = left, self.judgement(left)
        excuse = self._excuse(cause, judgement)
        return FailingCase(cause, flow, excuse, None, explained, self.is_regression(judgement), judgement, left)

    def experiments(self, sides: tuple[Side, ...] = ()) -> Experiments:
        return Experiments(self.worker, sides, self)

    def _classify(
        self, cause: Divergence, judgement: Judgement | None, experiments: Experiments
    ) -> tuple[list[KnownCause], Divergence | None]:
        """No entry explains what the release on which it was pinned gets right."""

        def suspects(found: Divergence) -> Iterator[tuple[Entry, Rule, NodeView]]:
            @cache
            def is_right_on(release: str | None) -> bool:
                if (pinned := self._release(release)) is None:
                    return False
                if found is cause and pinned is self.reference:
                    return judgement is Judgement.REGRESSION
                return BaseComparison(self.worker, pinned, self.ledger).judge(found) is Judgement.REGRESSION

            for entry, rule, view in self.ledger.suspects(found):
                if not is_right_on(entry.pinned_on or self.ledger.pinned_on):
                    yield entry, rule, view

        return classify(cause, suspects, experiments)

    def _excuse(self, cause: Divergence, judgement: Judgement | None) -> Excuse | None:
        """For a failure that the ledger does not explain on this Flowfile."""
        if judgement is None:
            return None
        if judgement.blocks:
            return "base" if self.base and any(one.covers(cause) for one in self._accepted) else None
        if self.base:
            return "base"
        if isinstance(cause, Stop):
            return None if cause.verdict is Verdict.KILLED else "base"
        if judgement is not Judgement.SAME:
            return "ledger"
        assert self.reference  # a patch may have reworded an error that an entry names
        release = Checker(self.reference, self.ledger)
        try:
            return None if release.check(cause.case, Request((cause.side,))).failures else "ledger"
        except InputError:
            return None

    @cached_property
    def _accepted(self) -> list[Acceptance]:
        """What the witnesses in the corpus show against this base."""
        without_ledger = replace(self, ledger=Ledger())
        shown = []
        for case in map(load_case, accepted.witnesses(self.ledger.folders)):
            sides = sides_for(case, (side for side in Side if side is not Side.API))
            shown += [failure.cause for failure in without_ledger.check(case, Request(sides)).failures]
        return [Acceptance(cause, self.experiments()) for cause in shown]

    # Better or worse

    @property
    def reference(self) -> Worker | None:
        """The base, or else the release that the ledger describes, unless this Flowfile is that one or an older one."""
        return self.base or self._release(self.ledger.pinned_on)

    def _release(self, release: str | None) -> Worker | None:
        """None where no other Flowfile is needed, or none can be had."""
        described, is_older = self.ledger.pinned_on, self.ledger.is_newer_than(self.worker.about.version)
        if not (release and described) or is_older or any(is_release(self.worker, one) for one in (release, described)):
            return None
        return self.base if self.base and is_release(self.base, release) else reference_for(self.worker, release)

    def judgement(self, cause: Divergence, shared: Experiments | None = None) -> Judgement | None:
        other = self.base if cause.side is Side.ENGINE else self.reference
        return BaseComparison(self.worker, other, self.ledger, shared).judge(cause) if other else None

    def is_regression(self, judgement: Judgement | None) -> bool | None:
        """Whether a failure with this judgement is a regression. None if nothing tells."""
        if judgement:
            return judgement is Judgement.REGRESSION
        release = self.ledger.pinned_on
        return False if release and is_release(self.worker, release) else None
