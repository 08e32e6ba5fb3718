"""Whether an undoing makes a divergence go away. Each experiment is made on the divergence's own small case."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeVar

from parity.errors import InputError
from parity.flow import freezing
from parity.flow.case import Case, Port
from parity.flow.edits import Edit
from parity.ledger.node_view import NodeView
from parity.ledger.rules import Rule, views_of
from parity.ledger.undo.base import Undoing
from parity.ledger.undo.context import Drop, Freeze
from parity.ledger.undo.settings import Respell
from parity.outcome import Divergence, Likeness, Outcome, Request, Result, Verdict
from parity.runner.client import Ask, KilledError, Worker, outcomes_of
from parity.sides import Side

T = TypeVar("T")


class Comparer(Protocol):
    def compare(self, case: Case, request: Request) -> Result: ...

    def diagnose(self, case: Case, request: Request) -> Result: ...


@dataclass
class Experiment:
    before: Divergence
    edit: Edit
    cured: bool
    left: Divergence | None = None  # what fails in the same place afterwards, if that has been seen

    @property
    def had_effect(self) -> bool:
        return self.cured or (self.left is not None and self.left.signature != self.before.signature)


class Experiments:
    """Keeps the worker's answers, so that no case is run twice and sides that fail alike share each run."""

    def __init__(self, worker: Worker, sides: tuple[Side, ...] = (), comparer: Comparer | None = None) -> None:
        """`sides` are those that fail alike. A `comparer` is asked for verdicts in the worker's place."""
        self._worker, self._sides = worker, sides
        self._compare, self._diagnose = (comparer or worker).compare, (comparer or worker).diagnose
        self._answers: dict[object, Any] = {}

    def attempt(self, cause: Divergence, node_id: int, undoing: Undoing) -> Experiment | None:
        """A yes or a no, for an undoing at one node. None if it has nothing to change there."""
        if isinstance(undoing, Drop) and cause.node == node_id:
            return Experiment(cause, Edit(cause.case), cured=True)
        uncured = []
        for edit in self._edits(cause, node_id, undoing):
            outcome = self.comparison(edit.case, cause.side)
            experiment = Experiment(cause, edit, _is_cured(cause, outcome, undoing, is_diagnosed=False))
            if experiment.cured:
                return experiment
            if same := outcome.find(cause, Likeness.SYMPTOM):
                return replace(experiment, left=replace(cause, case=same.case))
            uncured.append(experiment)
        return next(iter(uncured), None)

    def followed_up(self, experiment: Experiment, undoing: Undoing) -> Experiment | None:
        """With what a diagnosis of the edited case shows. None if that tells nothing, as when both sides fail."""
        if experiment.cured:
            return experiment
        cause = experiment.before
        outcome = self.diagnosis(experiment.edit.case, cause.side)
        if _is_cured(cause, outcome, undoing, is_diagnosed=True):
            return replace(experiment, cured=True, left=None)
        left = outcome.find(cause, Likeness.SYMPTOM) or outcome.find(cause, Likeness.PLACE)
        return replace(experiment, left=left) if left else None

    def run(self, cause: Divergence, node_id: int, undoing: Undoing) -> Experiment | None:
        """The attempt, followed up unless it has shown already that nothing changes."""
        experiment = self.attempt(cause, node_id, undoing)
        return self.followed_up(experiment, undoing) if experiment and not experiment.left else experiment

    def of_rule(self, cause: Divergence, rule: Rule) -> Iterator[Experiment]:
        """The rule's undoing, at each node that the rule fits."""
        for view in filter(rule.fits, views_of(cause)):
            if experiment := self.run(cause, view.node.id, rule.undo):
                yield experiment

    def cures(self, cause: Divergence, mended: Case) -> bool:
        """Whether the divergence is gone from its case once that has a mended script."""
        return _is_cured(cause, self.diagnosis(mended, cause.side), None, is_diagnosed=True)

    def keeps_result(self, experiment: Experiment) -> bool:
        """Whether the engine gives a result before the edit, and the same one after it."""
        try:
            request = Request((Side.ENGINE,), reference=self._worker.snapshot(experiment.before.case))
            outcome = self._worker.compare(experiment.edit.case, request).outcomes[Side.ENGINE]
        except (InputError, KilledError):
            return False
        return outcome.verdict.agrees and not outcome.causes

    def _edits(self, cause: Divergence, node_id: int, undoing: Undoing) -> Iterator[Edit]:
        try:
            view = self._control(cause, node_id, undoing)
            if view and undoing.applies(view):
                yield from undoing.edits(view, self)
        except (InputError, KilledError):
            return

    def _control(self, cause: Divergence, node_id: int, undoing: Undoing) -> NodeView | None:
        """All that an undoing does besides its job is done first, and the divergence must survive that."""
        view = view_in(cause, node_id)
        if undoing.on_tables and view.node.inputs:
            is_alone = cause.node is not None and freezing.has_own_tables(view.case, view.node)
            editable = freezing.with_editable_frames(view.case) if is_alone else None
            if editable is None:
                return None
            view = NodeView(editable, view.node, view.inputs)
        if isinstance(undoing, Respell) or not Respell().applies(view):
            return view
        respelled = next(Respell().edits(view, self)).case
        if not self.comparison(respelled, cause.side).find(cause, Likeness.SYMPTOM):
            return None
        return NodeView(respelled, respelled.node(node_id), view.inputs)

    def comparison(self, case: Case, side: Side) -> Outcome:
        return self._outcome(self._compare, case, side)

    def diagnosis(self, case: Case, side: Side) -> Outcome:
        return self._outcome(self._diagnose, case, side)

    def _outcome(self, ask: Ask, case: Case, side: Side) -> Outcome:
        sides = self._sides if side in self._sides else (side,)
        return self._once((ask, case.fingerprint(), sides), lambda: outcomes_of(ask, case, sides))[side]

    def frames(self, case: Case, ports: list[Port]) -> freezing.Frames:
        return self._once((case.fingerprint(), *ports), lambda: self._worker.frames(case, ports) if ports else {})

    def contents(self, case: Case) -> dict[str, bytes]:
        return self._once(case.fingerprint(), lambda: self._worker.contents(case))

    def _once(self, question: object, ask: Callable[[], T]) -> T:
        if question not in self._answers:
            self._answers[question] = ask()
        answer: T = self._answers[question]
        return answer


def _is_cured(cause: Divergence, outcome: Outcome, undoing: Undoing | None, is_diagnosed: bool) -> bool:
    if cause.is_warning:
        return outcome.verdict.agrees and not outcome.find(cause, Likeness.SYMPTOM)
    if outcome.verdict.diverges:
        # A diagnosis names every node at fault. The other nodes of a small case have divergences of their own.
        return is_diagnosed and not outcome.find(cause, Likeness.PLACE) and _is_beside(cause, outcome)
    if outcome.verdict is Verdict.BOTH_ERROR:
        # Any edit that breaks the node gives this. Freezing leaves the node alone, so its error is then its own.
        return isinstance(undoing, Freeze) and cause.verdict is not Verdict.MISMATCH
    if outcome.verdict is Verdict.UNSUPPORTED:
        # A script that could not be parsed now gets as far as a package which the chosen Polars comes without.
        return bool(outcome.code) and cause.kind == "SyntaxError"
    if cause.verdict is not Verdict.MISMATCH:
        return outcome.verdict.agrees
    is_certain = is_diagnosed or outcome.verdict is not Verdict.UNDETERMINED
    return outcome.verdict.agrees and outcome.compared and is_certain


def _is_beside(cause: Divergence, outcome: Outcome) -> bool:
    """Whether all that diverges lies outside the node and what it reads."""
    above = {node.id for node in cause.case.upstream([cause.node] if cause.node else []).nodes}
    own = {node.id for node in cause.case.nodes}
    return all(found.node in own - above for found in outcome.causes)


def view_in(cause: Divergence, node_id: int) -> NodeView:
    return next(view for view in views_of(cause) if view.node.id == node_id)
