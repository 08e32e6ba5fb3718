"""What was found while one side was judged, and the verdict that follows from it."""

from dataclasses import dataclass, field

from parity.failure import Failure
from parity.flow.case import Node
from parity.outcome import WHOLE_FLOW, Divergence, Likeness, Outcome, Unchecked, Verdict
from parity.sides import Side

# An output that was not compared weighs more than one that was compared in part.
_BY_WEIGHT = (Verdict.NEEDS_SERVICE, Verdict.BOTH_ERROR, Verdict.UNDETERMINED)


@dataclass
class SideReport:
    side: Side
    unchecked: list[Unchecked] = field(default_factory=list)
    causes: list[Divergence] = field(default_factory=list)
    compared: bool = False
    _warnings: list[Divergence] = field(default_factory=list)
    _seen_by_user: tuple[Verdict, str] | None = None

    def blame(self, cause: Divergence, verdict: Verdict | None = None, reason: str = "") -> None:
        """`verdict` is what the user would see at an output, if that differs. The first one stands for the flow."""
        self._seen_by_user = self._seen_by_user or (verdict or cause.verdict, reason or cause.message)
        _add_once(cause, self.causes)

    def warn(self, cause: Divergence) -> None:
        _add_once(cause, self._warnings)

    def leave_out(self, verdict: Verdict, node: Node | None, reason: str, is_the_draw: bool = False) -> None:
        note = Unchecked(verdict, None, WHOLE_FLOW, reason, is_the_draw=is_the_draw)
        if node:
            note.node, note.node_type, note.title = node.id, node.kind, node.title
        if note not in self.unchecked:
            self.unchecked.append(note)

    def both_fail(self, node: Node, ours: Failure, theirs: Failure) -> None:
        self.leave_out(Verdict.BOTH_ERROR, node, f"fails in the engine: {ours}; and on this side: {theirs}")

    def outcome(self) -> Outcome:
        if self._seen_by_user:
            return Outcome(self.side, *self._seen_by_user, self.causes, self.unchecked, compared=True)
        verdict, reason = self._without_divergence()
        return Outcome(self.side, verdict, reason, self._warnings, self.unchecked, self.compared)

    def _without_divergence(self) -> tuple[Verdict, str]:
        for verdict in _BY_WEIGHT:
            for note in sorted(self.unchecked, key=lambda note: note.is_the_draw):
                if note.verdict is verdict:
                    return verdict, note.sentence
        if self._warnings and self._warnings[0].verdict is Verdict.DEPRECATED:
            return Verdict.DEPRECATED, self._warnings[0].message
        if not self.compared:
            return Verdict.UNDETERMINED, "this side gave no output that could be compared"
        return Verdict.MATCH, ""


def _add_once(cause: Divergence, causes: list[Divergence]) -> None:
    if not any(other.node == cause.node and other.same_as(cause, Likeness.SYMPTOM) for other in causes):
        causes.append(cause)
