"""What was found while one side was judged, and the verdict that follows from it."""

from dataclasses import dataclass, field

from parity.flow.case import Node
from parity.oracle.evidence import text_digest
from parity.outcome import WHOLE_FLOW, Divergence, Outcome, Unchecked, Verdict
from parity.sides import Side

# An output that was not compared weighs more than one that was compared in part.
_BY_WEIGHT = (Verdict.NEEDS_SERVICE, Verdict.BOTH_ERROR, Verdict.UNDETERMINED)
_DEPRECATION_WORDS = 3  # that name the call


@dataclass
class Record:
    side: Side
    unchecked: list[Unchecked] = field(default_factory=list)
    causes: list[Divergence] = field(default_factory=list)
    compared: bool = False
    _remarks: list[Divergence] = field(default_factory=list)
    _suspect: tuple[Divergence, Verdict] | None = None
    _verdict: Verdict | None = None
    _reason: str = ""

    def blame(self, cause: Divergence, verdict: Verdict, reason: str) -> None:
        """`verdict` is what the user would see at an output, and the first one stands for the flow."""
        if self._verdict is None:
            self._verdict, self._reason = verdict, reason
        if not _among(cause, self.causes):
            self.causes.append(cause)

    def suspect(self, cause: Divergence, verdict: Verdict) -> None:
        """A difference that seems to reach no output. It is blamed after all if nothing else explains the output."""
        self._suspect = self._suspect or (cause, verdict)

    def remark(self, cause: Divergence) -> None:
        if not _among(cause, self._remarks):
            self._remarks.append(cause)

    def remark_on_deprecation(self, warning: str) -> None:
        kind = " ".join(warning.replace("`", "").split()[:_DEPRECATION_WORDS])
        self.remark(Divergence(self.side, Verdict.DEPRECATED, kind, warning, digest=text_digest(warning)))

    def leave_out(self, verdict: Verdict, node: Node | None, reason: str) -> None:
        note = Unchecked(verdict, node.id, node.kind, reason) if node else Unchecked(verdict, None, WHOLE_FLOW, reason)
        self.unchecked.append(note)

    def outcome(self) -> Outcome:
        if self._suspect and not self.causes:
            cause, verdict = self._suspect
            self.blame(cause, verdict, cause.message)
        if self._verdict is not None:
            return Outcome(self.side, self._verdict, self._reason, self.causes, self.unchecked)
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


def _among(cause: Divergence, others: list[Divergence]) -> bool:
    return any((other.node, other.symptom) == (cause.node, cause.symptom) for other in others)
