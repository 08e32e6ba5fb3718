"""The one judgement of a head against a base, for one node on one side. docs/ci.md has it as a table."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum

from parity.outcome import Divergence, Outcome, Verdict

_NO_RESULT = (Verdict.REFUSED, Verdict.BOTH_ERROR)  # as with an error, the user is told


class Judgement(str, Enum):
    """From the worst to the least pressing. A member is also the string that stands for it in JSON."""

    REGRESSION = "regression"
    NEW_AND_WRONG = "new-and-wrong"  # unless the ledger explains it
    CHANGED = "changed"
    IMPROVED = "improved"
    SAME = "same"

    @property
    def blocks(self) -> bool:
        return self in (Judgement.REGRESSION, Judgement.NEW_AND_WRONG)

    def __str__(self) -> str:
        return str(self.value)


@dataclass(frozen=True)
class NodeState:
    """How one Flowfile does with one node on one side."""

    verdict: Verdict
    kinds: frozenset[str] = frozenset()  # of its divergence, or of its remarks
    compared: bool = True

    @classmethod
    def of(cls, cause: Divergence) -> "NodeState":
        return cls(cause.verdict, frozenset([cause.kind]))

    @classmethod
    def of_flow(cls, outcome: Outcome) -> "NodeState":
        return cls(outcome.verdict, frozenset(cause.kind for cause in outcome.causes), outcome.compared)


def judge(base: NodeState, head: NodeState) -> Judgement:
    if base.verdict.agrees:
        if not head.verdict.agrees or head.kinds - base.kinds or (base.compared and not head.compared):
            return Judgement.REGRESSION
        return Judgement.IMPROVED if base.kinds - head.kinds else Judgement.SAME
    if head.verdict.agrees and head.compared:
        return Judgement.IMPROVED
    if not base.verdict.diverges:  # it cannot run the node
        is_killed = head.verdict is Verdict.KILLED and base.verdict is not Verdict.KILLED
        return Judgement.NEW_AND_WRONG if head.verdict.diverges or is_killed else Judgement.SAME

    if base.verdict.is_an_error and head.verdict is Verdict.MISMATCH:
        return Judgement.REGRESSION
    if base.verdict is Verdict.MISMATCH and (head.verdict.is_an_error or head.verdict in _NO_RESULT):
        return Judgement.IMPROVED
    if base.verdict is Verdict.ENGINE_ERROR and head.verdict is Verdict.BOTH_ERROR:
        return Judgement.IMPROVED
    return Judgement.SAME if _fail_in_one_way(base, head) else Judgement.CHANGED


def worst(judgements: Iterable[Judgement]) -> Judgement:
    return min(judgements, key=list(Judgement).index, default=Judgement.SAME)


def _fail_in_one_way(base: NodeState, head: NodeState) -> bool:
    if base.verdict is not head.verdict:
        return False
    if not (base.kinds and head.kinds):  # a scoreboard need not say more than the verdict
        return True
    if base.verdict.is_an_error:
        return _error_classes(base) == _error_classes(head)
    return base.kinds == head.kinds


def _error_classes(state: NodeState) -> set[str]:
    """The rest of an error's kind is wording. The engine's errors often have no class."""
    first_words = (kind.partition(" ")[0] for kind in state.kinds)
    return {word for word in first_words if word.endswith(("Error", "Exception"))}
