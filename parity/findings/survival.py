"""Whether the cause of a ledger entry is gone: from its pins, and from the flows near them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain
from typing import Literal

from parity.check.checker import Checker
from parity.check.examination import Examination
from parity.check.pins import is_gone
from parity.check.renames import with_replaced_names
from parity.check.status import Status
from parity.check.stops import Stop
from parity.errors import InputError
from parity.findings.nearby import NEARBY_FLOWS, flows_near
from parity.flow import freezing
from parity.flow.case import Case, Node
from parity.flow.edits import Edit
from parity.ledger.classifying import known_causes
from parity.ledger.entries import Entry
from parity.ledger.rules import Rule
from parity.outcome import Divergence, Likeness, Request, Verdict
from parity.runner.client import Worker, outcome_of
from parity.runner.parallel import in_parallel
from parity.sides import Side

_SHOWS = {"regression": "there is a regression", "survivor": "it still fails", "hidden": "it is refused, not fixed,"}


@dataclass
class Survivor:
    """A flow near a pin that still shows the entry's bug, that is now refused, or that the fix has broken."""

    kind: Literal["survivor", "hidden", "regression"]
    edit: Edit  # of the pinned flow
    cause: Divergence
    rule: Rule | None = None  # that undoes it; None if the rule lists names, and the bug has moved to another


@dataclass
class Pin:
    """One pinned flow of an entry, checked on one side."""

    entry: Entry
    flow: str
    side: Side
    examination: Examination
    survivor: Survivor | None = None
    nearby: list[Case] = field(default_factory=list)  # the flows that were tried, once it no longer showed the bug

    @property
    def is_gone(self) -> bool:
        return is_gone(self.entry, self.side, self.examination)

    @property
    def status(self) -> Status:
        if self.survivor:
            return Status.FAILED if self.survivor.kind == "regression" else Status.KNOWN
        return Status.STALE if self.is_gone else self.examination.status(self.side)

    def describe(self) -> str:
        if survivor := self.survivor:
            return (
                f"{self.flow} passes, but {_SHOWS[survivor.kind]} if {survivor.edit.words}: {survivor.cause.describe()}"
            )
        outcome = self.examination.result.outcomes[self.side]
        return f"{self.flow} is {outcome.verdict}: {outcome.reason}"


def fix_state(pins: Sequence[Pin]) -> str:
    if all(pin.status is Status.STALE for pin in pins):
        return "fixed"
    return "partly fixed" if any(pin.is_gone for pin in pins) else "not fixed"


def check_entries(
    checkers: Sequence[Checker], entries: Iterable[Entry], count: int = NEARBY_FLOWS, seed: int = 0
) -> list[Pin]:
    """Their pins, and up to `count` flows near each one that no longer shows its bug. Each job has a checker."""

    def pins_on(checker: Checker, pinned: tuple[Entry, str]) -> list[Pin]:
        entry, flow = pinned
        examination = checker.check(checker.ledger.load_flow(flow), Request(tuple(entry.flows[flow])))
        pins = [Pin(entry, flow, side, examination) for side in entry.flows[flow]]
        search_near(checker, pins, count, seed)
        return pins

    flows = [(entry, flow) for entry in entries for flow in entry.flows]
    return list(chain(*in_parallel(pins_on, checkers, flows, "Checking pinned flows")))


def search_near(checker: Checker, pins: Sequence[Pin], count: int = NEARBY_FLOWS, seed: int = 0) -> None:
    """For the pins of one entry on one flow. Gives each that no longer shows the bug the first survivor on its side."""
    waiting = [pin for pin in pins if pin.is_gone]
    if not waiting:
        return
    search = _SurvivorSearch(checker, waiting[0].entry, waiting[0].flow)
    for edit, is_renamed in search.flows(count, seed):
        with suppress(InputError):
            examination = search.check(edit.case, tuple(pin.side for pin in waiting))
            for pin in waiting:
                pin.nearby.append(edit.case)
                pin.survivor = search.survivor_in(edit, examination, pin.side, is_renamed)
        if not (waiting := [pin for pin in waiting if not pin.survivor]):
            return


class _SurvivorSearch:
    def __init__(self, checker: Checker, entry: Entry, flow: str) -> None:
        self._worker, self._earlier, self._ledger = checker.worker, checker.reference, checker.ledger
        self._checker = replace(checker, base=self._earlier)  # so that the ledger is asked only here
        self._entry, self._pin = entry, checker.ledger.load_flow(flow)
        self._others = [other for other in checker.ledger.entries if other.id != entry.id]
        self._pin_before = cache(self._diagnose_pin)

    def flows(self, count: int, seed: int) -> Iterator[tuple[Edit, bool]]:
        """Each with whether it only has a name from the changed lines."""
        if self._earlier:
            renamed = with_replaced_names(self._pin, self._earlier.about, self._worker.about)
            yield from ((edit, True) for edit in renamed)
        worker, nodes = self._earlier or self._worker, self._nodes_at_fault()
        yield from ((edit, False) for edit in flows_near(worker, self._pin, nodes, self._entry.rules, count, seed))

    def _nodes_at_fault(self) -> list[Node]:
        if self._entry.kind == Side.API:
            return []
        concerned = [node for node in self._pin.nodes if any(rule.concerns(node.kind) for rule in self._entry.rules)]
        return [node for node in concerned if not freezing.is_table(node)] or concerned or self._pin.finals()

    def check(self, case: Case, sides: tuple[Side, ...]) -> Examination:
        is_about_warnings = any(rule.is_warning for rule in self._entry.rules)
        return self._checker.check(case, Request(sides, quick=True, warnings=is_about_warnings))

    def survivor_in(self, edit: Edit, examination: Examination, side: Side, is_renamed: bool) -> Survivor | None:
        for failure in examination.failures:
            if failure.cause.side is side and failure.regression:
                return Survivor("regression", edit, failure.cause)
        for stop in (change.cause for change in examination.changes if isinstance(change.cause, Stop)):
            if (stop.side, stop.verdict) == (side, Verdict.REFUSED) and self._showed_before(edit.case, side):
                return Survivor("hidden", edit, stop)
        for cause in examination.result.outcomes[side].causes:
            rule = self._rule_for(cause, [self._entry]) or self._rule_for(cause, [self._entry, *self._others])
            has_moved = is_renamed and any(cause.same_as(old, Likeness.KIND) for old in self._pin_before(side))
            if has_moved or (rule and not self._has_another_cause(cause)):
                return Survivor("survivor", edit, cause, rule)
        return None

    def _explaining(self, worker: Worker, entries: list[Entry], cause: Divergence) -> list[Entry]:
        return [known.entry for known in known_causes(worker, self._ledger.of_entries(entries), cause)]

    def _rule_for(self, cause: Divergence, entries: list[Entry]) -> Rule | None:
        """That of this entry, if it is among those that explain the divergence."""
        known = known_causes(self._worker, self._ledger.of_entries(entries), cause)
        return next((step.rule for step in known if step.entry is self._entry), None)

    def _showed_before(self, case: Case, side: Side) -> bool:
        assert self._earlier
        causes = outcome_of(self._earlier.diagnose, case, side).causes
        return any(self._explaining(self._earlier, [self._entry], cause) for cause in causes)

    def _has_another_cause(self, cause: Divergence) -> bool:
        """An entry so wide that it also explains the pin would excuse every survivor, and does not count."""
        others, earlier = self._others, self._earlier
        while entries := self._explaining(self._worker, others, cause):
            if not (earlier and any(self._explaining(earlier, entries, old) for old in self._pin_before(cause.side))):
                return True
            others = [other for other in others if other not in entries]
        return False

    def _diagnose_pin(self, side: Side) -> list[Divergence]:
        return outcome_of(self._earlier.diagnose, self._pin, side).causes if self._earlier else []
