"""A checked case: what differs on each side, what accounts for it, and the status that follows."""

from dataclasses import dataclass, field, replace
from typing import Literal

from parity.check.judgement import Judgement, worst
from parity.check.status import Status
from parity.flow.case import Case
from parity.ledger.classifying import KnownCause
from parity.outcome import Divergence, Result
from parity.sides import Side

# "ledger": an entry explains it, or it is no worse than on the ledger's release. "base": it is no worse than there.
Excuse = Literal["ledger", "base"]


@dataclass
class FailingCase:
    """A divergence or a stop, with what the ledger and another Flowfile say of it."""

    cause: Divergence  # if known causes explain only a part, the rest
    flow: Case  # in which it was met
    excuse: Excuse | None = None
    known: str | None = None  # its entry, if that explains all of it
    explained: list[KnownCause] = field(default_factory=list)  # the entries whose undoing had an effect
    regression: bool | None = None  # False if it is old; None if nothing tells
    judgement: Judgement | None = None  # None if it was held against no other Flowfile, or is simply known
    # The same with every undoing made that did not help. Shrinking this cannot end in one of those causes.
    undone: Divergence | None = None

    @property
    def blocks(self) -> bool:
        return self.judgement is not None and self.judgement.blocks


@dataclass
class Examination:
    result: Result
    assessed: list[FailingCase] = field(default_factory=list)  # in the order met

    def status(self, side: Side) -> Status:
        outcome = self.result.outcomes[side]
        failures = [failure for failure in self.failures if failure.cause.side is side]
        if any(not failure.cause.is_warning for failure in failures):
            return Status.FAILED
        if outcome.verdict.diverges:
            return Status.CHANGED if any(one.cause.side is side for one in self.changes) else Status.KNOWN
        if outcome.verdict.agrees and outcome.compared and not outcome.leaves_a_gap:
            return Status.WARNED if failures else Status.PASSED
        return Status.INCOMPLETE if outcome.verdict.agrees or outcome.leaves_a_gap else Status.NO_EXPORT

    @property
    def statuses(self) -> dict[Side, Status]:
        return {side: self.status(side) for side in self.result.outcomes}

    @property
    def waived(self) -> list[str]:
        """The lines of the user's waivers on which any verdict rests."""
        return list(dict.fromkeys(line for outcome in self.result.outcomes.values() for line in outcome.waived))

    @property
    def failures(self) -> list[FailingCase]:
        return [one for one in self.assessed if not one.excuse]

    @property
    def new(self) -> dict[Side, FailingCase]:
        """The first failure of each side."""
        return {failure.cause.side: failure for failure in reversed(self.failures)}

    @property
    def changes(self) -> list[FailingCase]:
        """What is not as on the other Flowfile, but is no worse or has been accepted."""
        return [one for one in self.assessed if one.excuse and one.judgement not in (None, Judgement.SAME)]

    @property
    def changed(self) -> list[FailingCase]:
        """What fails in another way than on the other Flowfile. A regression may lie near it."""
        return [one for one in self.changes if one.judgement is Judgement.CHANGED]

    def judgement(self, side: Side) -> Judgement | None:
        found = [one.judgement for one in (*self.failures, *self.changes) if one.judgement and one.cause.side is side]
        return worst(found) if found else None

    @property
    def explained(self) -> dict[Side, list[KnownCause]]:
        found: dict[Side, list[KnownCause]] = {}
        for one in (one for one in self.assessed if one.explained):
            found.setdefault(one.cause.side, []).extend(one.explained)
        return found

    @property
    def known(self) -> dict[Side, list[str]]:
        """The ids of those entries. A failure that has changed is not called known."""
        changed = {one.cause.side for one in self.changed}
        explained = self.explained.items()
        return {side: [known.entry.id for known in found] for side, found in explained if side not in changed}

    def known_id(self, side: Side) -> str | None:
        """The entry that explains a side's verdict, unless the side has something new as well."""
        return None if side in self.new else next(iter(self.known.get(side, [])), None)

    def on(self, side: Side) -> "Examination":
        return replace(self, result=replace(self.result, outcomes={side: self.result.outcomes[side]}))

    def with_known_as_new(self) -> "Examination":
        """For --no-ledger, and for whoever ships a flow. Each failure keeps the id of its entry."""
        assessed = [replace(one, excuse=None, explained=[]) if one.excuse == "ledger" else one for one in self.assessed]
        return replace(self, assessed=assessed)
