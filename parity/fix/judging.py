"""What one flow, run before and after a patch, says about the patch."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from parity.fix.records import Kind, Observation
from parity.flow.case import Case
from parity.ledger.entries import Entry, Ledger
from parity.ledger.features import cause_features
from parity.outcome import Divergence, Outcome, Verdict
from parity.sides import Side

_SILENCED = {"refused": "a refusal", "both-error": "an error on both sides"}
_ENGINE_CHANGES = {"code-error": "now runs where it failed with", "engine-error": "now fails with"}


class Distance(Enum):
    """From a gap's repro. The further off a flow is, the likelier it holds a second bug."""

    PINNED = auto()  # must agree
    VARIANT = auto()  # may still fail for a reason that the ledger knows
    GENERATED = auto()  # may still fail for any reason but the gap's


@dataclass
class Gap:
    entry: Entry
    flows: list[Case]  # the envelope's repro, then the pinned flows
    rivals: Ledger = field(default_factory=Ledger)  # the entries that a failure can be put down to instead

    def explains(self, case: Case, cause: Divergence | None) -> bool:
        return cause is not None and self.entry.rule_for(cause, cause_features(case, cause)) is not None


@dataclass
class Pair:
    case: Case
    distance: Distance
    before: dict[Side, Outcome]
    after: dict[Side, Outcome]  # also on the side "engine", against the baseline's engine

    def shows(self, gap: Gap) -> bool:
        return any(gap.explains(self.case, outcome.cause) for outcome in self.before.values())


def observe(pair: Pair, gaps: list[Gap], engine_may_change: bool) -> Iterator[tuple[str, Observation]]:
    """Each with a key that is the same for all flows that show the same thing."""
    for side, after in pair.after.items():
        key = after.cause.signature if after.cause else after.verdict
        if side == Side.ENGINE:
            if after.cause and after.verdict.diverges:
                how = _ENGINE_CHANGES.get(after.verdict, "gives another result:")
                message = f"the engine's {after.cause.node_type} {how} {after.cause.message}"
                claim = "" if engine_may_change else "every patch claims the exporter, but "
                yield key, Observation(kind="changed" if engine_may_change else "engine", message=claim + message)
        elif (
            side == Side.SCHEMA and Side.ENGINE in pair.after and pair.after[Side.ENGINE].verdict == Verdict.CODE_ERROR
        ):
            continue  # where the engine failed, its prediction was never put to the test
        elif worse := _worse(pair.before[side], after):
            yield key, Observation(kind=worse[0], message=worse[1], side=side)
        else:
            for gap in gaps:
                if left := _left_of(gap, pair, pair.before[side], after):
                    yield key, Observation(kind=left[0], message=left[1], gap=gap.entry.id, side=side)


def _state(outcome: Outcome) -> str:
    return f"{outcome.verdict}: {outcome.cause.message if outcome.cause else outcome.reason}"


def _worse(before: Outcome, after: Outcome) -> tuple[Kind, str] | None:
    if before.verdict.agrees and not after.verdict.agrees:
        return "lost", f"a flow that agrees on the baseline is now {_state(after)}"
    if after.cause and (before.verdict == Verdict.REFUSED or (before.verdict.agrees and not before.cause)):
        return "new", f"a flow that is {before.verdict} on the baseline is now {_state(after)}"
    return None


def _left_of(gap: Gap, pair: Pair, before: Outcome, after: Outcome) -> tuple[Kind, str] | None:
    """What remains of a gap on one side."""
    case, showed = pair.case, before.cause if gap.explains(pair.case, before.cause) else None
    survives = gap.explains(case, after.cause)
    if not survives and (showed is None or after.verdict.agrees):
        return None
    if after.cause is None:
        # An exporter that crashed never came to the later nodes, and may well decline one of those.
        if (
            before.verdict == Verdict.EXPORT_ERROR
            and after.verdict == Verdict.REFUSED
            and pair.distance is Distance.GENERATED
        ):
            return None
        silenced = _SILENCED.get(after.verdict, after.verdict)
        return "hidden", f"the divergence was turned into {silenced}, which is no fix: {after.reason}"
    if pair.distance is Distance.PINNED and showed:
        return "unfixed", f"the gap's own flow is still {_state(after)}"
    if gap.rivals.explain(case, after.cause):
        return None
    in_place = showed is not None and after.cause.node in (showed.node, None)
    if survives or (in_place and pair.distance is Distance.VARIANT):
        return "survivor", f"the gap survives on a flow near its repro, which is {_state(after)}"
    return "uncovered", f"behind the gap lies a failure that the ledger does not know, {_state(after)}"
