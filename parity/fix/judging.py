"""What one flow, run before and after a patch, says about the patch."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from parity.fix.gaps import Gap
from parity.fix.records import Kind
from parity.flow.case import Case
from parity.ledger.entries import Entry
from parity.outcome import Divergence, Outcome, Verdict
from parity.sides import Side

_SILENCED = {Verdict.REFUSED: "a refusal", Verdict.BOTH_ERROR: "an error on both sides"}
_ENGINE_CHANGES = {Verdict.CODE_ERROR: "now runs where it failed with", Verdict.ENGINE_ERROR: "now fails with"}


class Distance(Enum):
    """From a gap's repro. The further off a flow is, the likelier it holds a second bug."""

    PINNED = auto()  # must be rid of the gap, but may show another bug that the ledger knows
    VARIANT = auto()  # may also fail for an unknown reason, at another node
    GENERATED = auto()  # may fail for any reason but the gap's


class Sign(NamedTuple):
    """Something that a reviewer must know about the patch."""

    kind: Kind
    key: str  # the same for all flows that show the same thing
    message: str
    side: Side | None = None
    gap: str | None = None


@dataclass
class Pair:
    case: Case
    distance: Distance
    gaps: list[Gap]
    before: dict[Side, Outcome]
    after: dict[Side, Outcome]  # also on the side "engine", against the baseline's engine

    @cached_property
    def shown(self) -> dict[tuple[str, Side], Divergence]:
        """Where each gap shows on the baseline, by its id and the side."""
        found = {}
        for gap in self.gaps:
            for side, outcome in self.before.items():
                if cause := gap.shown_in(outcome):
                    found[gap.entry.id, side] = cause
        return found

    def signs(self, engine_may_change: bool) -> Iterator[Sign]:
        for side, after in self.after.items():
            if side is Side.ENGINE:
                yield from _engine_change(after, engine_may_change)
            elif side is Side.SCHEMA and self._engine_used_to_fail():
                continue  # so its prediction was never put to the test
            elif worse := _worse(self.before[side], after):
                yield worse
            else:
                yield from filter(None, (self._left_of(gap, side) for gap in self.gaps))

    def _engine_used_to_fail(self) -> bool:
        return Side.ENGINE in self.after and self.after[Side.ENGINE].verdict is Verdict.CODE_ERROR

    def _left_of(self, gap: Gap, side: Side) -> Sign | None:
        """What remains of a gap on one side."""
        before, after = self.before[side], self.after[side]
        showed = self.shown.get((gap.entry.id, side))

        def sign(kind: Kind, text: str, cause: Divergence | None = None) -> Sign:
            key = cause.signature if cause else after.verdict.value
            return Sign(kind, key, f"{text} {_state(after, cause)}", side, gap.entry.id)

        own_flow = showed is not None and self.distance is Distance.PINNED
        if survivor := gap.surviving_in(after):
            if own_flow:
                return sign("unfixed", "the gap's own flow is still", survivor)
            if not gap.has_rival_for(survivor):
                return sign("survivor", "the gap survives on a flow near its repro, which is", survivor)
        if showed is None or agrees(after):
            return None
        if not after.verdict.diverges:
            if fails_like_the_engine(gap.entry, before, after) or self._may_refuse(before, after):
                return None
            if self._relied_on_the_bug(gap, showed, after):
                return None
            silenced = _SILENCED.get(after.verdict, "a result of which no value is compared")
            return sign("hidden", f"the divergence was turned into {silenced}, which is no fix. It is")
        unknown = self._unknown_cause(gap, before, after, showed)
        if unknown is None:
            return None
        if own_flow:
            return sign("unfixed", "the gap's own flow is still", unknown)
        if self.distance is Distance.VARIANT and unknown.node in (showed.node, None):
            return sign("survivor", "the gap survives on a flow near its repro, which is", unknown)
        return sign("uncovered", "behind the gap lies a failure that the ledger does not know,", unknown)

    def _may_refuse(self, before: Outcome, after: Outcome) -> bool:
        """An exporter that crashed never came to the later nodes, and may well decline one of those."""
        crash_became_refusal = before.verdict is Verdict.EXPORT_ERROR and after.verdict is Verdict.REFUSED
        return crash_became_refusal and self.distance is Distance.GENERATED

    def _relied_on_the_bug(self, gap: Gap, showed: Divergence, after: Outcome) -> bool:
        """A node below the gap was drawn on the engine's wrong result, and may use a column that the fix takes away."""
        if gap.entry.wrong_side != "engine" or self.distance is Distance.PINNED:
            return False
        failing = [part.node for part in after.unchecked if part.verdict is Verdict.BOTH_ERROR]
        return bool(failing) and all(self._is_below(node, showed.node) for node in failing)

    def _is_below(self, node_id: int | None, other_id: int | None) -> bool:
        if node_id is None or node_id == other_id:
            return False
        return any(node.id == other_id for node in self.case.upstream([node_id]).nodes)

    def _unknown_cause(self, gap: Gap, before: Outcome, after: Outcome, showed: Divergence) -> Divergence | None:
        """A divergence that the patch brings to light, and that no other entry explains."""
        beside_the_gap = {(cause.node, cause.signature) for cause in before.causes if cause is not showed}
        for cause in after.causes:
            if cause.is_remark or (cause.node, cause.signature) in beside_the_gap:
                continue
            if not gap.has_rival_for(cause):
                return cause
        return None


def agrees(outcome: Outcome) -> bool:
    return outcome.verdict.agrees and outcome.compared


def fails_like_the_engine(entry: Entry, before: Outcome, after: Outcome) -> bool:
    """Failing where the engine already failed is agreement, unless that failure of the engine is the very bug."""
    engine_failed = any(cause.verdict is Verdict.ENGINE_ERROR for cause in before.causes)
    engine_failed |= any(part.verdict is Verdict.BOTH_ERROR for part in before.unchecked)
    return engine_failed and after.verdict is Verdict.BOTH_ERROR and entry.wrong_side == "export"


def _state(outcome: Outcome, cause: Divergence | None = None) -> str:
    if cause and not cause.is_remark:
        return f"{cause.verdict}: {cause.message}"
    return f"{outcome.verdict}: {cause.message if cause else outcome.reason}"


def _engine_change(outcome: Outcome, engine_may_change: bool) -> Iterator[Sign]:
    cause = outcome.cause
    if cause is None or cause.is_remark:
        return
    how = _ENGINE_CHANGES.get(outcome.verdict, "gives another result:")
    message = f"the engine's {cause.node_type} {how} {cause.message}"
    if engine_may_change:
        yield Sign("changed", cause.signature, message)
    else:
        yield Sign("engine", cause.signature, f"every patch claims the exporter, but {message}")


def _worse(before: Outcome, after: Outcome) -> Sign | None:
    if agrees(before) and not agrees(after):
        key = after.cause.signature if after.cause else after.verdict.value
        return Sign("lost", key, f"a flow that agrees on the baseline is now {_state(after, after.cause)}", after.side)
    if agrees(before) or before.verdict is Verdict.REFUSED:
        old = {cause.signature for cause in before.causes}
        for cause in after.causes:
            if cause.signature not in old:
                message = f"a flow that is {before.verdict} on the baseline is now {_state(after, cause)}"
                return Sign("new", cause.signature, message, after.side)
    return None
