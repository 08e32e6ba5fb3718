"""Whether the cause of a ledger entry is gone: from its pins, and from the flows near them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum

from parity.errors import InputError
from parity.findings.nearby import flows_near
from parity.flow import freezing
from parity.flow.case import Node
from parity.flow.edits import Edit
from parity.flow.loading import load_case
from parity.ledger.checker import Checker
from parity.ledger.entries import Entry, Ledger
from parity.ledger.judgement import Judgement
from parity.ledger.pins import passes
from parity.ledger.renames import with_replaced_names
from parity.ledger.rules import Rule
from parity.outcome import Divergence, Likeness, Outcome, Request
from parity.runner.client import Worker
from parity.sides import Side


@dataclass
class Survivor:
    """A flow near a pin that still shows the entry's bug, or that the fix has broken."""

    pin: str
    edit: Edit  # of the pinned flow
    cause: Divergence
    rule: Rule | None  # that undoes it; None if the rule lists names, and the bug has moved to another
    is_regression: bool = False

    def describe(self) -> str:
        if self.is_regression:
            return f"{self.pin} passes, but there is a regression if {self.edit.words}: {self.cause.describe()}"
        return f"{self.pin} passes, but it still fails if {self.edit.words}: {self.cause.describe()}"


class FixState(str, Enum):
    FIXED = "fixed"
    PARTLY_FIXED = "partly fixed"
    NOT_FIXED = "not fixed"


@dataclass
class EntryCheck:
    passing: list[tuple[str, Side]] = field(default_factory=list)  # pins
    failing: list[tuple[str, Outcome]] = field(default_factory=list)
    survivors: list[Survivor] = field(default_factory=list)

    @property
    def state(self) -> FixState:
        if not self.passing:
            return FixState.NOT_FIXED
        return FixState.PARTLY_FIXED if self.failing or self.survivors else FixState.FIXED


def check_entry(checker: Checker, entry: Entry) -> EntryCheck:
    """Its pins, and the flows near each one that passes."""
    found, unguarded = EntryCheck(), _knowing(checker.worker, checker.ledger, checker.ledger.entries)
    for flow, sides in entry.flows.items():
        examination = unguarded.examine(load_case(checker.ledger.flow_path(flow)), Request(tuple(sides)))
        outcomes = examination.result.outcomes
        passing = [side for side in sides if passes(entry, outcomes[side], examination)]
        found.passing += [(flow, side) for side in passing]
        found.failing += [(flow, outcomes[side]) for side in sides if side not in passing]
        found.survivors += survivors(checker, entry, flow, passing).values()
    return found


def survivors(checker: Checker, entry: Entry, flow: str, sides: Sequence[Side]) -> dict[Side, Survivor]:
    """The first on each of these sides, on which the pin no longer shows the bug."""
    search = SurvivorSearch(checker, entry, flow)
    found: dict[Side, Survivor] = {}
    for edit, is_renamed in search.flows() if sides else ():
        with suppress(InputError):
            request = Request(tuple(side for side in sides if side not in found))
            for outcome in checker.check_after_a_look(edit.case, request, search.is_about_remarks).outcomes.values():
                if survivor := search.regression_in(edit, outcome) or search.survivor_in(edit, outcome, is_renamed):
                    found[outcome.side] = survivor
        if len(found) == len(sides):
            break
    return found


class SurvivorSearch:
    def __init__(self, checker: Checker, entry: Entry, flow: str) -> None:
        self._checker, self._entry, self._flow = checker, entry, flow
        self._pin = load_case(checker.ledger.flow_path(flow))
        self._others = [other for other in checker.ledger.entries if other.id != entry.id]
        self._before: dict[Side, list[Divergence]] = {}
        self.is_about_remarks = any(rule.is_remark for rule in entry.rules)

    def flows(self, **effort: int) -> Iterator[tuple[Edit, bool]]:
        """Each with whether it only has a name from the changed lines."""
        worker, earlier = self._checker.worker, self._checker.other
        if earlier:
            yield from ((edit, True) for edit in with_replaced_names(self._pin, earlier.about, worker.about))
        near = flows_near(earlier or worker, self._pin, self._nodes_at_fault(), self._entry.rules, **effort)
        yield from ((edit, False) for edit in near)

    def _nodes_at_fault(self) -> list[Node]:
        if self._entry.kind == Side.API:
            return []
        concerned = [node for node in self._pin.nodes if any(rule.concerns(node.kind) for rule in self._entry.rules)]
        return [node for node in concerned if not freezing.is_table(node)] or concerned or self._pin.finals()

    def regression_in(self, edit: Edit, outcome: Outcome) -> Survivor | None:
        worse = (cause for cause in outcome.causes if self._checker.judgement(cause) is Judgement.REGRESSION)
        return next((Survivor(self._flow, edit, cause, None, is_regression=True) for cause in worse), None)

    def survivor_in(self, edit: Edit, outcome: Outcome, is_renamed: bool = False) -> Survivor | None:
        worker, ledger = self._checker.worker, self._checker.ledger
        for cause in outcome.causes:
            known = _knowing(worker, ledger, [self._entry]).explain(cause)
            known = known or _knowing(worker, ledger, [self._entry, *self._others]).explain(cause)
            rule = next((step.rule for step in known if step.entry is self._entry), None)
            has_moved = is_renamed and any(cause.same_as(old, Likeness.KIND) for old in self._pin_before(cause.side))
            if has_moved or (rule and not self._has_another_cause(cause)):
                return Survivor(self._flow, edit, cause, rule)
        return None

    def _has_another_cause(self, cause: Divergence) -> bool:
        """An entry so wide that it also explains the pin would excuse every survivor, and does not count."""
        ledger, earlier = self._checker.ledger, self._checker.other
        while known := _knowing(self._checker.worker, ledger, self._others).explain(cause):
            entries = [step.entry for step in known]
            if not earlier or not any(map(_knowing(earlier, ledger, entries).explain, self._pin_before(cause.side))):
                return True
            self._others = [other for other in self._others if other not in entries]
        return False

    def _pin_before(self, side: Side) -> list[Divergence]:
        if side not in self._before:
            self._before[side] = []
            if earlier := self._checker.other:
                with suppress(InputError):
                    self._before[side] = earlier.check(self._pin, Request((side,))).outcomes[side].causes
        return self._before[side]


def _knowing(worker: Worker, ledger: Ledger, entries: list[Entry]) -> Checker:
    """Without the guard: the question is whether an undoing cures it, whatever another release does."""
    return Checker(worker, Ledger(entries, ledger.folders), guard=False)
