"""What changed between two scoreboards, and whether it is for the worse."""

from dataclasses import dataclass
from enum import Enum

from parity.findings.labels import by_importance
from parity.findings.scoreboard import CaseResult, Counts, FindingSummary, Scoreboard

_AGREES = ("passed", "xpassed")
_FAILS = ("failed", "xfailed")


class Kind(Enum):
    """In the order of a comment: the words for one, and for several."""

    REGRESSION = ("regression", "regressions")
    OTHER_FAILURE = ("case that fails in another way", "cases that fail in another way")
    STALE = ("stale xfail", "stale xfails")
    FIX = ("fix", "fixes")
    ADDED = ("case added", "cases added")
    REMOVED = ("case removed", "cases removed")
    OTHER = ("other change", "other changes")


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
    def worse(self) -> bool:
        if self.kind is Kind.REMOVED:
            return self.latest.status in _AGREES
        if self.kind is Kind.OTHER_FAILURE:
            return self.latest.status == "failed"
        return self.kind in (Kind.REGRESSION, Kind.STALE)


def changes(old: Scoreboard, new: Scoreboard) -> list[RowChange]:
    before = {(result.case, result.exporter): result for result in old.results}
    after = {(result.case, result.exporter): result for result in new.results}
    found = []
    for key in sorted(before.keys() | after.keys()):
        if kind := _kind(before.get(key), after.get(key)):
            found.append(RowChange(kind, before.get(key), after.get(key)))
    return found


def _kind(old: CaseResult | None, new: CaseResult | None) -> Kind | None:
    if new is None:
        return Kind.REMOVED
    if old is None:
        return {"failed": Kind.REGRESSION, "xpassed": Kind.STALE}.get(new.status, Kind.ADDED)
    if old.status == new.status and _same_way(old, new):
        return None
    if old.status in _AGREES and new.status not in _AGREES:
        return Kind.REGRESSION
    if old.status != new.status and new.status in _AGREES:
        return Kind.FIX if new.status == "passed" else Kind.STALE
    if old.status in _FAILS and new.status in _FAILS:
        return _kind_of_failure(old, new)
    return Kind.REGRESSION if new.status == "failed" else Kind.OTHER


def _kind_of_failure(old: CaseResult, new: CaseResult) -> Kind:
    """What fails in the same way on the base is no worse, whatever the ledger now says of it."""
    if not _same_way(old, new):
        return Kind.OTHER_FAILURE
    if new.status == "failed" and None in (old.signature, new.signature):
        return Kind.OTHER_FAILURE  # it has lost its xfail, and nothing shows that the failure is the same
    return Kind.OTHER


def _same_way(old: CaseResult, new: CaseResult) -> bool:
    """Reasons are not compared: they quote temporary paths. A signature is optional in the format."""
    if old.verdict != new.verdict:
        return False
    return None in (old.signature, new.signature) or old.signature == new.signature


def new_findings(board: Scoreboard, baseline: Scoreboard | None = None) -> list[FindingSummary]:
    seen = {finding.id for finding in baseline.findings} if baseline else set()
    return by_importance(finding for finding in board.findings if finding.known is None and finding.id not in seen)


def counts_by_exporter(board: Scoreboard) -> dict[str, Counts]:
    counts: dict[str, Counts] = {}
    for result in board.results:
        counts.setdefault(result.exporter, Counts()).add(result.status)
    return counts
