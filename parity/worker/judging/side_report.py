"""What was found while one side was judged, and the verdict that follows from it."""

from dataclasses import dataclass, field

from parity.flow.case import Node
from parity.outcome import WHOLE_FLOW, Divergence, Outcome, Unchecked, Verdict
from parity.sides import Side
from parity.worker.running.failure import Failure

# An output that was not compared weighs more than one that was compared in part.
_BY_WEIGHT = (Verdict.NEEDS_SERVICE, Verdict.BOTH_ERROR, Verdict.UNDETERMINED)


@dataclass
class SideReport:
    side: Side
    unchecked: list[Unchecked] = field(default_factory=list)
    causes: list[Divergence] = field(default_factory=list)
    compared: bool = False
    _remarks: list[Divergence] = field(default_factory=list)
    _seen_by_user: tuple[Verdict, str] | None = None

    def blame(self, cause: Divergence, verdict: Verdict | None = None, reason: str = "") -> None:
        """`verdict` is what the user would see at an output, if that differs. The first one stands for the flow."""
        self._seen_by_user = self._seen_by_user or (verdict or cause.verdict, reason or cause.message)
        _add_once(cause, self.causes)

    def remark(self, cause: Divergence) -> None:
        _add_once(cause, self._remarks)

    def leave_out(self, verdict: Verdict, node: Node | None, reason: str) -> None:
        note = Unchecked(verdict, node.id, node.kind, reason) if node else Unchecked(verdict, None, WHOLE_FLOW, reason)
        if note not in self.unchecked:
            self.unchecked.append(note)

    def both_fail(self, node: Node, ours: Failure, theirs: Failure) -> None:
        self.leave_out(Verdict.BOTH_ERROR, node, f"fails in the engine: {ours}; and on this side: {theirs}")

    def outcome(self) -> Outcome:
        if self._seen_by_user:
            return Outcome(self.side, *self._seen_by_user, self.causes, self.unchecked)
        verdict, reason = self._without_divergence()
        return Outcome(self.side, verdict, reason, self._remarks, self.unchecked, self.compared)

    def _without_divergence(self) -> tuple[Verdict, str]:
        for verdict in _BY_WEIGHT:
            for note in self.unchecked:
                if note.verdict is verdict:
                    return verdict, note.sentence
        if self._remarks and self._remarks[0].verdict is Verdict.DEPRECATED:
            return Verdict.DEPRECATED, self._remarks[0].message
        if not self.compared:
            return Verdict.UNDETERMINED, "this side gave no output that could be compared"
        return Verdict.MATCH, ""


def _add_once(cause: Divergence, causes: list[Divergence]) -> None:
    if all((other.node, other.symptom) != (cause.node, cause.symptom) for other in causes):
        causes.append(cause)
