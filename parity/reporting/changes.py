"""What changed between two scoreboards, and whether it is for the worse."""

from dataclasses import dataclass
from enum import Enum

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
class Change:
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
        before, after = (result and result.status for result in (self.old, self.new))
        if self.kind is Kind.REMOVED:
            return before in _AGREES
        return self.kind in (Kind.REGRESSION, Kind.STALE) or (after == "failed" and before != "failed")


def changes(old: Scoreboard, new: Scoreboard) -> list[Change]:
    before, after = ({(result.case, result.exporter): result for result in board.results} for board in (old, new))
    pairs = ((before.get(key), after.get(key)) for key in sorted(before.keys() | after.keys()))
    return [Change(kind, *pair) for pair in pairs if (kind := _kind(*pair))]


def _kind(old: CaseResult | None, new: CaseResult | None) -> Kind | None:
    if new is None:
        return Kind.REMOVED
    if old is None:
        return {"failed": Kind.REGRESSION, "xpassed": Kind.STALE}.get(new.status, Kind.ADDED)
    # Reasons are not compared: they quote temporary paths. A signature is optional in the format.
    same_way = old.verdict == new.verdict and (None in (old.signature, new.signature) or old.signature == new.signature)
    if old.status == new.status and same_way:
        return None
    if old.status in _AGREES and new.status not in _AGREES:
        return Kind.REGRESSION
    if old.status != new.status and new.status in _AGREES:
        return Kind.FIX if new.status == "passed" else Kind.STALE
    if old.status in _FAILS and new.status in _FAILS and (new.status == "failed" or not same_way):
        return Kind.OTHER_FAILURE
    return Kind.REGRESSION if new.status == "failed" else Kind.OTHER


def new_findings(board: Scoreboard, baseline: Scoreboard | None = None) -> list[FindingSummary]:
    seen = {finding.id for finding in baseline.findings} if baseline else set()
    return [finding for finding in board.findings if finding.known is None and finding.id not in seen]


def counts_by_exporter(board: Scoreboard) -> dict[str, Counts]:
    counts: dict[str, Counts] = {}
    for result in board.results:
        counts.setdefault(result.exporter, Counts()).add(result.status)
    return counts
