"""Known or new: which entries' undoings, together, make a divergence go away."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from parity.ledger.entries import Entry, Ledger
from parity.ledger.experiments import Experiment, Experiments
from parity.ledger.node_view import NodeView
from parity.ledger.rules import Rule
from parity.outcome import Divergence
from parity.runner.client import Worker

MAX_EXPERIMENTS = 24  # for one divergence; one is usual, and four causes in one node need about ten

Suspects = Callable[[Divergence], Iterable[tuple[Entry, Rule, NodeView]]]  # each with the node at which to undo it


@dataclass
class KnownCause:
    """An entry whose undoing had a part in making a divergence go away."""

    entry: Entry
    rule: Rule
    node: int  # where the edit was made
    experiment: Experiment

    @property
    def cause(self) -> Divergence:
        return self.experiment.before

    @property
    def change(self) -> str:
        """The edit to this flow with which the sides agree, in words. It may change the result."""
        return self.experiment.edit.words


def classify(
    cause: Divergence, suspects: Suspects, experiments: Experiments
) -> tuple[list[KnownCause], Divergence | None]:
    """The known causes of a divergence, and what is left when they are undone.

    The search is breadth first, so that no entry is named whose undoing was not needed.
    """
    queue: deque[tuple[list[KnownCause], Divergence]] = deque([([], cause)])
    furthest = queue[0]
    tried: set[frozenset[tuple[int, int]]] = set()
    while queue and len(tried) < MAX_EXPERIMENTS:
        steps, current = queue.popleft()
        done = frozenset((id(step.rule), step.node) for step in steps)
        uncured = []
        for entry, rule, view in suspects(current):
            node_id = view.node.id
            combination = done | {(id(rule), node_id)}
            if combination in tried:
                continue
            tried.add(combination)
            if experiment := experiments.attempt(current, node_id, rule.undo):
                if experiment.cured:
                    return [*steps, KnownCause(entry, rule, node_id, experiment)], None
                uncured.append((entry, rule, node_id, experiment))

        # No undoing is enough alone. Only now is it worth asking what each one leaves.
        promising = []
        for entry, rule, node_id, attempt in uncured:
            experiment = experiments.followed_up(attempt, rule.undo)
            if experiment is None:
                continue
            path = [*steps, KnownCause(entry, rule, node_id, experiment)]
            if experiment.left is None:
                return path, None
            # A flow file cannot hold a mended script, so what is left behind one is reported on the flow before it.
            if _progress(path) > _progress(furthest[0]) and not experiment.left.case.export_changes:
                furthest = path, experiment.left
            if experiment.had_effect:
                promising.append((path, experiment.left))
            else:
                queue.append((path, experiment.left))
        queue.extendleft(reversed(promising))
    return [step for step in furthest[0] if step.experiment.had_effect], furthest[1]


def classify_on(worker: Worker, ledger: Ledger, cause: Divergence) -> tuple[list[KnownCause], Divergence | None]:
    """By experiment alone, whatever another Flowfile does with the case."""
    return classify(cause, ledger.suspects, Experiments(worker))


def known_causes(worker: Worker, ledger: Ledger, cause: Divergence) -> list[KnownCause]:
    """Those whose undoing together makes a divergence go away; none if something is left."""
    known, left = classify_on(worker, ledger, cause)
    return [] if left else known


def _progress(path: list[KnownCause]) -> tuple[int, int]:
    return sum(step.experiment.had_effect for step in path), len(path)
