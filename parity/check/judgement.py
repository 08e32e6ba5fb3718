"""The one judgement of a head against a base, for one node on one side. docs/maintainers.md has the table."""

from collections.abc import Iterable
from dataclasses import dataclass

from parity.outcome import Divergence, Outcome, Verdict, error_class
from parity.sides import TextEnum

_NO_RESULT = (Verdict.REFUSED, Verdict.BOTH_ERROR)  # as with an error, the user is told


class Judgement(TextEnum):
    """From the worst to the least pressing."""

    REGRESSION = "regression"
    NEW_AND_WRONG = "new-and-wrong"  # unless the ledger explains it
    CHANGED = "changed"
    IMPROVED = "improved"
    SAME = "same"

    @property
    def blocks(self) -> bool:
        return self in (Judgement.REGRESSION, Judgement.NEW_AND_WRONG)


@dataclass(frozen=True)
class NodeState:
    """How one Flowfile does with one node on one side."""

    verdict: Verdict
    kinds: frozenset[str] = frozenset()  # of its divergence, or of its warnings
    compared: bool = True

    @classmethod
    def of(cls, cause: Divergence) -> "NodeState":
        return cls(cause.verdict, frozenset([cause.kind]))

    @classmethod
    def of_flow(cls, outcome: Outcome) -> "NodeState":
        return cls(outcome.verdict, frozenset(cause.kind for cause in outcome.causes), outcome.compared)

    def fails_like(self, other: "NodeState") -> bool:
        """An error's wording never counts. A scoreboard need not say more than the verdict."""
        kinds = [set(map(error_class, one.kinds)) if one.verdict.is_an_error else one.kinds for one in (self, other)]
        return self.verdict is other.verdict and (kinds[0] == kinds[1] or not all(kinds))


def judge(base: NodeState, head: NodeState) -> Judgement:
    if base.verdict.agrees:
        if not head.verdict.agrees or head.kinds - base.kinds or (base.compared and not head.compared):
            return Judgement.REGRESSION
        return Judgement.IMPROVED if base.kinds - head.kinds else Judgement.SAME
    if head.verdict.agrees and head.compared:
        return Judgement.IMPROVED
    if head.verdict is Verdict.KILLED and base.verdict is not Verdict.KILLED:  # no fix makes a flow hang
        return Judgement.REGRESSION if base.verdict.diverges else Judgement.NEW_AND_WRONG
    if not base.verdict.diverges:  # it cannot run the node
        return Judgement.NEW_AND_WRONG if head.verdict.diverges else Judgement.SAME

    if base.verdict.is_an_error and head.verdict is Verdict.MISMATCH:
        return Judgement.REGRESSION
    if base.verdict is Verdict.MISMATCH and (head.verdict.is_an_error or head.verdict in _NO_RESULT):
        return Judgement.IMPROVED
    if base.verdict is Verdict.ENGINE_ERROR and head.verdict is Verdict.BOTH_ERROR:
        return Judgement.IMPROVED
    return Judgement.SAME if base.fails_like(head) else Judgement.CHANGED


def worst(judgements: Iterable[Judgement]) -> Judgement:
    return min(judgements, key=list(Judgement).index, default=Judgement.SAME)
