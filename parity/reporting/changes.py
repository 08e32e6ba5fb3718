"""What changed between two scoreboards, and whether it is for the worse."""

from collections import Counter
from dataclasses import dataclass, replace
from enum import Enum

from parity.check import accepted
from parity.check.judgement import Judgement, NodeState, judge
from parity.check.status import Status
from parity.findings.labels import by_importance
from parity.findings.scoreboard import CaseResult, Counts, FindingSummary, Scoreboard
from parity.findings.wording import compared_nothing, gaps
from parity.outcome import Verdict

_AGREES = ("passed", "xpassed")
_FAILS = ("failed", "xfailed", "intended")
_AGREEING_VERDICTS = [verdict for verdict in Verdict if verdict.agrees]
# For a verdict that a later release has added.
_BY_STATUS = (
    dict.fromkeys(_AGREES, Verdict.MATCH) | dict.fromkeys(_FAILS, Verdict.MISMATCH) | {"skipped": Verdict.REFUSED}
)


class Kind(Enum):
    """In the order of a comment: the words for one, and for several."""

    REGRESSION = ("regression", "regressions")
    NEW_AND_WRONG = ("new and wrong", "new and wrong")
    CHANGED = ("changed failure", "changed failures")
    IMPROVED = ("improved", "improved")
    STALE = ("stale xfail", "stale xfails")
    ACCEPTED = ("accepted change", "accepted changes")
    ADDED = ("case added", "cases added")
    REMOVED = ("case removed", "cases removed")
    OTHER = ("other change", "other changes")
    FINDING = ("new finding", "new findings")  # that does not block


@dataclass
class RowChange:
    """One case on one exporter. A side is None where its scoreboard lacks the case."""

    kind: Kind
    old: CaseResult | None
    new: CaseResult | None

    @property
    def latest(self) -> CaseResult:
        result = self.new or self.old
        assert result
        return result

    @property
    def name(self) -> str:
        """By which it can be accepted."""
        return accepted.row_name(self.latest.case, self.latest.exporter, self.new.verdict if self.new else None)

    @property
    def worse(self) -> bool:
        if self.kind is Kind.REMOVED:
            return self.latest.status in _AGREES
        if self.kind is Kind.CHANGED:  # it has lost its xfail, so the corpus is red
            return self.old is not None and (self.old.status, self.latest.status) == ("xfailed", "failed")
        return self.kind in (Kind.REGRESSION, Kind.NEW_AND_WRONG, Kind.STALE)


def changes(old: Scoreboard, new: Scoreboard) -> list[RowChange]:
    before = {(result.case, result.exporter): result for result in old.results}
    after = {(result.case, result.exporter): result for result in new.results}
    newly_accepted = Counter(new.accepted) - Counter(old.accepted)
    found = []
    for key in sorted(before.keys() | after.keys()):
        if kind := _kind(before.get(key), after.get(key)):
            change = RowChange(kind, before.get(key), after.get(key))
            found.append(replace(change, kind=Kind.ACCEPTED) if change.name in newly_accepted else change)
    return found


def _kind(old: CaseResult | None, new: CaseResult | None) -> Kind | None:
    if new is None:
        return Kind.REMOVED
    if old is None:
        failed = Kind.REGRESSION if new.judgement is Judgement.REGRESSION else Kind.NEW_AND_WRONG
        return {"failed": failed, "xpassed": Kind.STALE}.get(new.status, Kind.ADDED)
    judgement = _judgement(old, new)
    if judgement is Judgement.SAME and old.status == new.status:
        return None
    if judgement is Judgement.REGRESSION:
        return Kind.REGRESSION
    if new.status == "xpassed":
        return Kind.STALE
    if judgement is Judgement.NEW_AND_WRONG:
        return Kind.NEW_AND_WRONG if new.status == "failed" else Kind.OTHER
    if judgement is Judgement.CHANGED:
        return Kind.CHANGED
    if judgement is Judgement.IMPROVED or new.status == "passed":
        return Kind.IMPROVED
    # What fails in the same way on the base is no worse, whatever the ledger now says of it.
    is_in_doubt = new.status == "failed" and None in (old.signature, new.signature)
    return Kind.CHANGED if is_in_doubt else Kind.OTHER


def _judgement(old: CaseResult, new: CaseResult) -> Judgement:
    """A row tells less than the corpus run knew, so what that run found out for itself goes first."""
    if old.status in _AGREES and new.status not in _AGREES and old.verdict != new.verdict:
        return Judgement.REGRESSION
    if new.status == "failed":
        if new.judgement and new.judgement.blocks and old.status != "failed":
            return new.judgement
        if old.causes is not None and old.status == "failed" and _nodes_at_fault(new) > _nodes_at_fault(old):
            return Judgement.REGRESSION
    elif new.judgement is Judgement.CHANGED and old.judgement is not Judgement.CHANGED and old.status in _FAILS:
        return Judgement.CHANGED
    judgement = judge(_state_of(old), _state_of(new))
    has_moved = None not in (old.node, new.node) and old.node != new.node
    return Judgement.CHANGED if judgement is Judgement.SAME and has_moved else judgement


def _nodes_at_fault(row: CaseResult) -> set[int | None]:
    return {node for node, _ in row.causes or ()}


def _state_of(row: CaseResult) -> NodeState:
    """Reasons are not compared: they quote temporary paths. A signature is optional in the format."""
    symptoms = [symptom for _, symptom in row.causes or ()]
    if row.signature and not (symptoms and row.verdict in _AGREEING_VERDICTS):
        symptoms = [row.signature.partition("/")[2]]
    verdicts = [*(symptom.partition("/")[0] for symptom in symptoms if row.causes), row.verdict]
    verdict = next((Verdict(name) for name in verdicts if name in list(Verdict)), _BY_STATUS[row.status])
    return NodeState(verdict, frozenset(symptom.partition("/")[2] for symptom in symptoms), row.compared)


def new_findings(board: Scoreboard, baseline: Scoreboard | None = None) -> list[FindingSummary]:
    seen = {finding.id for finding in baseline.findings} if baseline else set()
    unknown = (finding for finding in board.findings if finding.known is None or finding.regression)
    return by_importance(finding for finding in unknown if finding.id not in seen)


def counts_by_exporter(board: Scoreboard) -> dict[str, Counts]:
    counts: dict[str, Counts] = {}
    for result in board.results:
        counts.setdefault(result.exporter, Counts()).add(result.status)
    return counts


def missing_work(board: Scoreboard) -> list[str]:
    """What keeps a quiet run from being a pass."""
    missing = [*gaps(board), *(f"the harness failed on {flow}" for flow in board.broken)]
    return [*missing, "the run compared nothing"] if board.run and compared_nothing(board) else missing


def run_status(board: Scoreboard) -> Status:
    """Whether the run behind a scoreboard did all its work, whatever it found."""
    if board.broken:
        return Status.BROKEN
    return Status.INCOMPLETE if missing_work(board) else Status.PASSED
