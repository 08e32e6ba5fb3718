"""What one flow says about a patch: whether anything is worse than on the baseline, and what is left of each gap."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from parity.errors import InputError
from parity.fix.gaps import Gap
from parity.fix.records import Kind
from parity.flow.case import Case
from parity.flow.edits import Edit
from parity.ledger.checker import Checker, Examination, FailingCase
from parity.ledger.entries import Entry
from parity.ledger.judgement import Judgement
from parity.ledger.stops import Stop
from parity.outcome import Divergence, Likeness, Outcome, Request, Result, Verdict
from parity.runner.client import Worker
from parity.sides import Side

_SILENCED = {Verdict.REFUSED: "a refusal", Verdict.BOTH_ERROR: "an error on both sides"}
_ENGINE_CHANGES = {Verdict.CODE_ERROR: "now runs where it failed with", Verdict.ENGINE_ERROR: "now fails with"}


class Sign(NamedTuple):
    """Something that a reviewer must know about the patch."""

    kind: Kind
    key: str  # the same for all flows that show the same thing
    message: str
    side: Side | None = None
    gap: str | None = None


class ShownGaps(NamedTuple):
    gaps: set[str]  # that show on the baseline
    signs: list[Sign]


@dataclass
class PatchJudge:
    """One job of a proof."""

    checker: Checker  # on the patched copy, with the baseline as its base
    engine_may_change: bool
    gaps: list[Gap] = field(default_factory=list)

    @property
    def patched(self) -> Worker:
        return self.checker.worker

    @property
    def base(self) -> Worker:
        assert self.checker.base
        return self.checker.base

    def shown_by(self, case: Case, sides: tuple[Side, ...], is_pinned: bool, is_renamed: bool) -> ShownGaps | None:
        """None if the baseline does not take the case for a flow."""
        try:
            before = self.base.check(case, Request(sides)).outcomes if sides else {}
        except InputError:
            return None
        if any(outcome.verdict is Verdict.KILLED for outcome in before.values()):
            return None
        examination = self._examined(case, sides)
        shown = ShownGaps(set(), list(filter(None, map(self._sign_of, [*examination.failures, *examination.changes]))))
        for gap in self.gaps:
            for side in sides:
                after, showed = examination.result.outcomes[side], gap.shown_in(before[side])
                shown.gaps.update([gap.entry.id] if showed else [])
                if survivor := gap.searches[0].survivor_in(Edit(case), after, is_renamed):
                    shown.signs.append(_surviving(gap, survivor.cause, is_pinned))
                elif showed and is_pinned:
                    shown.signs.extend(self._left_in_a_pin(gap, showed, before[side], after))
                elif showed and is_silenced(gap.entry, showed, before[side], after):
                    shown.signs.append(_hidden(gap, after))
        return shown

    def _examined(self, case: Case, sides: tuple[Side, ...]) -> Examination:
        try:
            result = self.checker.check(case, Request((*sides, Side.ENGINE) if case.nodes else sides))
        except InputError as error:
            result = Result.all(sides, Verdict.BOTH_ERROR, f"the flow no longer opens: {error}")
        return self.checker.add_stops(case, self.checker.sort(case, result))

    def _sign_of(self, failure: FailingCase) -> Sign | None:
        cause = failure.cause
        if cause.side is Side.ENGINE:
            how = _ENGINE_CHANGES.get(cause.verdict, "gives another result:")
            message = f"the engine's {cause.node_type} {how} {cause.message}"
            if not self.engine_may_change:
                return Sign("engine", cause.signature, f"every patch claims the exporter, but {message}")
            if failure.blocks:
                return Sign("engine", cause.signature, f"{message}, though no export disagreed with the old one")
            return Sign("changed", cause.signature, message)
        if failure.judgement is Judgement.REGRESSION:
            message = f"a flow on which the baseline does better is now {_state(cause)}"
            return Sign("lost", cause.signature, message, cause.side)
        if failure.judgement is Judgement.NEW_AND_WRONG:
            return Sign("new", cause.signature, f"a flow that the baseline cannot run is {_state(cause)}", cause.side)
        if isinstance(cause, Stop) or self.checker.explain(cause):
            return None
        message = f"behind the gap lies a failure that the ledger does not know, {_state(cause)}"
        return Sign("uncovered", cause.signature, message, cause.side)

    def _left_in_a_pin(self, gap: Gap, showed: Divergence, before: Outcome, after: Outcome) -> Iterator[Sign]:
        """A pin must agree, unless another bug shows from behind that the ledger knows."""
        if is_silenced(gap.entry, showed, before, after, is_pinned=True):
            yield _hidden(gap, after)
        beside = [cause for cause in before.causes if cause is not showed]
        for cause in (cause for cause in after.causes if not cause.is_remark):
            is_old = any(cause.same_as(old, Likeness.SYMPTOM) for old in beside)
            if not is_old and not self.checker.explain(cause):
                yield _surviving(gap, cause, is_pinned=True)


def _state(cause: Divergence) -> str:
    return f"{cause.verdict}: {cause.message}"


def _surviving(gap: Gap, cause: Divergence, is_pinned: bool) -> Sign:
    if is_pinned:
        return Sign(
            "unfixed", cause.signature, f"the gap's own flow is still {_state(cause)}", cause.side, gap.entry.id
        )
    message = f"the gap survives on a flow near its repro, which is {_state(cause)}"
    return Sign("survivor", cause.signature, message, cause.side, gap.entry.id)


def _hidden(gap: Gap, after: Outcome) -> Sign:
    silenced = _SILENCED.get(after.verdict, "a result of which no value is compared")
    message = f"the divergence was turned into {silenced}, which is no fix. It is {after.verdict}: {after.reason}"
    return Sign("hidden", after.verdict.value, message, after.side, gap.entry.id)


def is_silenced(entry: Entry, showed: Divergence, before: Outcome, after: Outcome, is_pinned: bool = False) -> bool:
    """Whether a side gives no result where the gap showed. That is no worse than a wrong one, but it is no fix."""
    if after.verdict.diverges or agrees(after) or fails_like_the_engine(entry, before, after):
        return False
    if is_pinned:
        return True
    if after.verdict is Verdict.REFUSED:  # an exporter that crashed never came to the nodes that it declines
        return before.verdict is not Verdict.EXPORT_ERROR
    # A later node was drawn on the engine's wrong result, and may use a column that the fix takes away.
    failing = {part.node for part in after.unchecked if part.verdict is Verdict.BOTH_ERROR}
    return showed.node in failing or (bool(failing) and entry.wrong_side != "engine")


def agrees(outcome: Outcome) -> bool:
    return outcome.verdict.agrees and outcome.compared


def fails_like_the_engine(entry: Entry, before: Outcome, after: Outcome) -> bool:
    """Failing where the engine already failed is agreement, unless that failure of the engine is the very bug."""
    engine_failed = any(cause.verdict is Verdict.ENGINE_ERROR for cause in before.causes)
    engine_failed |= any(part.verdict is Verdict.BOTH_ERROR for part in before.unchecked)
    return engine_failed and after.verdict is Verdict.BOTH_ERROR and entry.wrong_side == "export"
