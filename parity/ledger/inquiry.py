"""Whether one failure is known, old or new: by undoing known causes, and by asking another Flowfile."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from parity.errors import InputError
from parity.flow import edits
from parity.flow.case import Case, Node
from parity.ledger.deriving import complete
from parity.ledger.entries import Entry
from parity.ledger.lab import Lab, Scene, Trial, site_in
from parity.ledger.references import fails_alike, is_release, reference_for
from parity.ledger.rules import Rule
from parity.outcome import Divergence
from parity.runner.client import KilledError, Worker
from parity.sides import Side

if TYPE_CHECKING:
    from parity.ledger.triage import Triage

MAX_TRIALS = 24  # for one failure; one is usual, and four causes in one node need about ten


@dataclass
class Failure(Scene):
    """One that is not excused. Its case has the known causes taken out."""

    known: str | None = field(default=None, kw_only=True)  # its entry, where the triage excuses nothing
    regression: bool | None = field(default=None, kw_only=True)  # False if it is old but unlisted; None if unknown
    # The same failure with every undoing made that did not help. Shrinking it cannot end in one of those causes.
    undone: Scene | None = field(default=None, kw_only=True)


@dataclass
class Known:
    """A failure that went away when an entry's cause was undone."""

    entry: Entry
    rule: Rule
    node: int  # where the edit was made
    trial: Trial

    @property
    def cause(self) -> Divergence:
        return self.trial.before.cause

    @property
    def change(self) -> str:
        """What avoids the bug in this flow; empty if nothing that a user could do does."""
        return self.trial.change.words


class Inquiry:
    """The experiments for one failure, on the Flowfile under test and on those that it is held against."""

    def __init__(self, triage: "Triage", sides: tuple[Side, ...] = (), strict: bool = False) -> None:
        self.triage, self.strict = triage, strict
        self.lab = Lab(triage.worker, sides)
        self._other_labs: dict[Worker, Lab] = {}

    def settle(self, scene: Scene) -> tuple[list[Known], Failure | None]:
        """The known causes in a failure, and what is new in it. Neither, if the base has it too."""
        if scene.cause.side == Side.ENGINE:
            return [], Failure(scene.case, scene.cause, regression=self.triage.base is not None or None)
        on_base = self._fails_alike(self.triage.base, scene) if self.triage.base else None
        if on_base is not None:
            return [], None if on_base else Failure(scene.case, scene.cause, regression=True)
        found, left = self.undo(scene)
        if found and not self.triage.excuse:
            return [], Failure(scene.case, scene.cause, known=found[0].entry.id, regression=False)
        if left is None:
            return found, None
        new = left if found else scene
        return found, Failure(new.case, new.cause, regression=self.is_regression(new), undone=left)

    def undo(self, scene: Scene) -> tuple[list[Known], Scene | None]:
        """Breadth first, so that no entry is named whose undoing was not needed. Also returns what is left."""
        queue: deque[tuple[list[Known], Scene]] = deque([([], scene)])
        furthest = queue[0]
        tried: set[frozenset[tuple[int, int]]] = set()
        while queue and len(tried) < MAX_TRIALS:
            steps, current = queue.popleft()
            promising: deque[tuple[list[Known], Scene]] = deque()
            done = frozenset((id(step.rule), step.node) for step in steps)
            for entry, rule, node_id in self._suspects(current):
                combination = done | {(id(rule), node_id)}
                if combination in tried or rule.undo is None:
                    continue
                tried.add(combination)
                self._use_strict_if_needed(current)
                trial = self.lab.trial(current, node_id, rule.undo)
                if trial is None:
                    continue
                path = [*steps, Known(entry, rule, node_id, trial)]
                if trial.left is None or _now_located(current, trial.left):
                    return path, None
                if _progress(path) > _progress(furthest[0]):
                    furthest = path, trial.left
                (promising if trial.had_effect else queue).append((path, trial.left))
            queue.extendleft(reversed(promising))
        return [step for step in furthest[0] if step.trial.had_effect], furthest[1]

    def _suspects(self, scene: Scene) -> Iterator[tuple[Entry, Rule, int]]:
        ledger = self.triage.ledger
        suspects = list(ledger.suspects(scene.case, scene.cause))
        if migrated := {entry.id: entry for entry, rule, _ in suspects if rule.undo is None}:
            for entry in migrated.values():
                complete(entry, ledger, self._reference(entry.pinned_on) or self.triage.worker)
            suspects = list(ledger.suspects(scene.case, scene.cause))
        for entry, rule, site in suspects:
            reference = self._reference(entry.pinned_on)
            if reference is None or self._fails_alike(reference, scene) is not False:
                yield entry, rule, site.node.id

    def _use_strict_if_needed(self, scene: Scene) -> None:
        if self.strict and not self.lab.strict and self.lab.isolated(scene) is None:
            self.lab = Lab(self.lab.worker, self.lab.together, strict=True)
            self._other_labs = {}

    def _reference(self, release: str | None) -> Worker | None:
        """None where no other Flowfile is needed, or none can be had."""
        triage = self.triage
        if not triage.guard or release is None or is_release(triage.worker, release):
            return None
        if triage.base and is_release(triage.base, release):
            return triage.base
        return reference_for(triage.worker, release)

    def _fails_alike(self, other: Worker, scene: Scene) -> bool | None:
        self._use_strict_if_needed(scene)
        there = self._other_labs.setdefault(other, Lab(other, self.lab.together, self.lab.strict))
        return fails_alike(self.lab, there, scene)

    def is_regression(self, scene: Scene) -> bool | None:
        triage, release = self.triage, self.triage.ledger.pinned_on
        if triage.base:
            return scene.cause.side == Side.ENGINE or not self._fails_alike(triage.base, scene)
        if release is None or triage.ledger.is_newer_than(triage.worker.about.version):
            return None
        if is_release(triage.worker, release):
            return False
        reference = self._reference(release)
        return None if reference is None else not self._fails_alike(reference, scene)

    def behind(self, scene: Scene, found: list[Known]) -> Case | None:
        """The case with a failure taken out, or None if nothing would be left to check."""
        case, node_id = scene.case, scene.cause.node
        if scene.cause.side == Side.API:
            return None
        if node_id is None:
            # The edits were made in the whole flow. What is old and in no node may lie in its names or parameters.
            rest = found[-1].trial.change.case if found else edits.bare(case)
            return rest if rest != case and rest.nodes else None
        whole_flow = [known.rule.undo for known in found if known.rule.undo and known.rule.undo.whole_flow]
        for edit in whole_flow:
            if site := site_in(Scene(case, scene.cause), node_id):
                case = next(edit.changes(site, self.triage.worker)).case
        if found and len(whole_flow) == len(found) and case != scene.case:
            return case
        if not found and not case.node(node_id).inputs and (plain := edits.bare(case)) != case:
            return plain  # a script that a name breaks as a whole is blamed on its first node
        return self._without(case, node_id)

    def _without(self, case: Case, node_id: int) -> Case | None:
        ports = edits.consumed_ports(case, node_id)
        try:
            tables = self.triage.worker.tables(case, ports) if ports else {}
        except (InputError, KilledError):
            tables = {}
        rest = edits.freeze(case, node_id, tables)
        if edits.is_table(case.node(node_id)) and any(self._same_source(case, node_id, node) for node in rest.nodes):
            rest = edits.freeze(case, node_id, {})
        return rest if any(not edits.is_table(node) for node in rest.nodes) else None

    @staticmethod
    def _same_source(case: Case, node_id: int, new: Node) -> bool:
        """A manual input in the place of a manual input would take nothing out."""
        return new.id >= edits.free_id(case) and new.type == case.node(node_id).type


def _progress(path: list[Known]) -> tuple[int, int]:
    return sum(step.trial.had_effect for step in path), len(path)


def _now_located(before: Scene, after: Scene) -> bool:
    """A failure in composition has given way to one in a node, which the next round takes up in the whole flow."""
    return before.cause.node is None and after.cause.node is not None
