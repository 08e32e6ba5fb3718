"""Experiments on one failure: does it show in a smaller flow, and does an edit make it go away?"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from parity.errors import InputError
from parity.flow import edits
from parity.flow.case import Case, Edge, Node
from parity.ledger.rules import sites_of
from parity.ledger.site import Site
from parity.ledger.undo.around import Drop, Freeze
from parity.ledger.undo.base import Change, Edit
from parity.ledger.undo.settings import Respell
from parity.outcome import Divergence, Outcome, Request, Result, Verdict
from parity.runner.client import KilledError, Worker
from parity.sides import Side


@dataclass
class Scene:
    """A case, and one failure that it shows."""

    case: Case
    cause: Divergence


@dataclass
class Trial:
    before: Scene  # the control: the same flow without the edit
    change: Change
    left: Scene | None  # what still fails in the same place

    @property
    def had_effect(self) -> bool:
        return self.left is None or self.left.cause.signature != self.before.cause.signature


@dataclass
class Lab:
    """No case is run twice, and sides that fail alike are run together."""

    worker: Worker
    together: tuple[Side, ...] = ()
    strict: bool = False
    check: Callable[[Case, Request], Result] | None = None  # in the place of the worker's own
    _outcomes: dict[str, dict[Side, Outcome]] = field(default_factory=dict)
    _isolated: dict[str, Scene | None] = field(default_factory=dict)

    def remember(self, case: Case, result: Result) -> None:
        self._outcomes.setdefault(repr(case), {}).update(result.outcomes)

    def outcome(self, case: Case, side: Side) -> Outcome:
        outcomes = self._outcomes.setdefault(repr(case), {})
        if side not in outcomes:
            sides = self.together if side in self.together else (side,)
            try:
                outcomes.update((self.check or self.worker.check)(case, Request(sides, strict=self.strict)).outcomes)
            except InputError as error:
                outcomes[side] = Outcome(side, Verdict.UNSUPPORTED, str(error), compared=False)
        return outcomes[side]

    def again(self, case: Case, cause: Divergence) -> Scene | None:
        """The same failure in another case: at the same node, with the same signature."""
        for found in self.outcome(case, cause.side).causes:
            if (found.node, found.signature) == (cause.node, cause.signature):
                return Scene(case, found)
        return None

    def isolated(self, scene: Scene) -> Scene | None:
        """The failure with as little around it as it needs. An edit then cannot upset the nodes below it."""
        key = repr((scene.case, scene.cause.side, scene.cause.node, scene.cause.signature))
        if key not in self._isolated:
            found = (self.again(case, scene.cause) for case in self._surroundings(scene))
            self._isolated[key] = next(filter(None, found), None)
        return self._isolated[key]

    def _surroundings(self, scene: Scene) -> Iterator[Case]:
        """The node with what it reads; on the engine's frames; with all that is not below it; and the whole case."""
        case, node_id = scene.case, scene.cause.node
        if node_id is not None:
            above = _part(case, case.upstream([node_id]), node_id)
            yield above
            if not edits.has_own_tables(above, above.node(node_id)) and (frozen := self._frozen(above, node_id)):
                yield frozen  # a difference further up, which reaches no output, may be in the way
            below = [node.id for node in case.nodes if any(edge.source.node == node_id for edge in node.inputs)]
            yield _part(case, case.without(below), node_id)
        yield case

    def _frozen(self, case: Case, node_id: int) -> Case | None:
        try:
            tables = self.worker.tables(case, [edge.source for edge in case.node(node_id).inputs])
        except (InputError, KilledError):
            return None
        return edits.freeze_inputs(case, node_id, tables)

    def on_tables(self, scene: Scene) -> Scene | None:
        """The node on the engine's frames of its inputs, if it fails there too."""
        if scene.cause.node is None:
            return scene if scene.cause.side == Side.API else None
        case, node = scene.case, scene.case.node(scene.cause.node)
        if edits.has_own_tables(case, node):
            return scene
        frozen = self._frozen(case, node.id)
        if frozen is None:
            return None
        # Below a gate, FlowFrame wraps an error in another, so the signature may change.
        causes = self.outcome(frozen, scene.cause.side).causes
        return next((Scene(frozen, c) for c in causes if (c.node, c.verdict) == (node.id, scene.cause.verdict)), None)

    def trial(self, scene: Scene, node_id: int, edit: Edit) -> Trial | None:
        """Make an edit at one node. None if that tells nothing, as when both sides then fail."""
        if isinstance(edit, Drop) and scene.cause.node == node_id:
            return Trial(scene, Change(scene.case, ""), None)
        control = self._control(scene, node_id, edit)
        site = site_in(control, node_id) if control else None
        if control is None or site is None or not edit.applies(site):
            return None
        trials = []
        try:
            for change in edit.changes(site, self.worker):
                if trial := self._judged(control, change, edit):
                    trials.append(trial)
                    if trial.left is None or not trial.had_effect:
                        break
        except (InputError, KilledError):
            pass
        return next((trial for trial in trials if trial.left is None), next(iter(trials), None))

    def _control(self, scene: Scene, node_id: int, edit: Edit) -> Scene | None:
        """All that an edit does besides its job is done first, and the failure must survive that."""
        control = self.isolated(scene)
        if control and edit.on_tables:
            control = self.on_tables(control)
        site = site_in(control, node_id) if control else None
        if control and site and not isinstance(edit, Respell) and Respell().applies(site):
            return self.again(next(Respell().changes(site, self.worker)).case, control.cause)
        return control

    def _judged(self, control: Scene, change: Change, edit: Edit) -> Trial | None:
        cause = control.cause
        outcome = self.outcome(change.case, cause.side)
        if cause.is_remark:
            left = [found for found in outcome.causes if (found.node, found.symptom) == (cause.node, cause.symptom)]
            if left or outcome.verdict.agrees or not change.case.nodes:
                return Trial(control, change, Scene(change.case, left[0]) if left else None)
            return None
        found = next((found for found in outcome.causes if not found.is_remark), None)
        if found is None:
            return Trial(control, change, None) if _shows_agreement(outcome, cause, edit) else None
        if found.node is None or cause.node in (None, found.node):
            return Trial(control, change, Scene(change.case, found))
        # The first divergence is now elsewhere. If that is earlier, nothing is known of this node.
        order = [node.id for node in change.case.nodes]
        passed = cause.node in order and order.index(cause.node) < order.index(found.node)
        return Trial(control, change, None) if passed else None


def _shows_agreement(outcome: Outcome, cause: Divergence, edit: Edit) -> bool:
    if outcome.verdict == Verdict.BOTH_ERROR:
        # Any edit that breaks the node gives this. Freezing leaves the node alone, so its error is then its own.
        return isinstance(edit, Freeze) and cause.verdict != Verdict.MISMATCH
    if outcome.verdict == Verdict.UNSUPPORTED:
        # A script that could not be parsed now gets as far as a package which the chosen Polars comes without.
        return bool(outcome.code) and cause.kind == "SyntaxError"
    return outcome.verdict.agrees and (outcome.compared or cause.verdict != Verdict.MISMATCH)


def site_in(scene: Scene, node_id: int) -> Site | None:
    return next((site for site in sites_of(scene.case, scene.cause) if site.node.id == node_id), None)


def _part(case: Case, part: Case, node_id: int) -> Case:
    if len(part.nodes) == len(case.nodes):
        return case
    return edits.tidy(replace(part, nodes=[*part.nodes, *_viewers(case, node_id)], program=[]))


def _viewers(case: Case, node_id: int) -> list[Node]:
    """An export gives the frames of a node that routes only to a node below it."""
    ports = edits.consumed_ports(case, node_id) if case.node(node_id).routes else []
    return [Node(number, "explore_data", {}, [Edge(port)]) for number, port in enumerate(ports, edits.free_id(case))]
