"""Holding what a Flowfile does against another one: the base of --against, or the release that a ledger describes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from parity.check.judgement import Judgement, NodeState, judge, worst
from parity.check.renames import with_replaced_names
from parity.check.stops import Stop, engine_seconds, nodes_alone, stop_in, stoppage, waiting_less
from parity.flow.case import Case
from parity.ledger.classifying import classify_on
from parity.ledger.entries import Ledger
from parity.ledger.experiments import Experiments
from parity.ledger.undo.context import Drop
from parity.outcome import Divergence, Likeness, Outcome, Request, Verdict
from parity.reruns import EVEN, always
from parity.runner.client import Worker, outcome_of, outcomes_of
from parity.sides import Side, sides_for


@dataclass
class BaseComparison:
    head: Worker
    base: Worker
    ledger: Ledger
    shared: Experiments | None = None  # on the base, for the sides that fail alike

    def judge(self, cause: Divergence) -> Judgement:
        """The divergence's small case is the witness, so no neighbour's bug has a say."""
        if cause.side is Side.ENGINE:
            return self._judge_engine(cause)
        theirs, state = self._on_base(cause)
        if cause.side is Side.SCHEMA and state.verdict is Verdict.UNDETERMINED:
            return Judgement.CHANGED  # the base had no result to hold its prediction against
        judgement = judge(state, NodeState.of(cause))
        if judgement is Judgement.SAME and theirs and self._has_other_values(cause, theirs):
            return Judgement.CHANGED
        if judgement is Judgement.REGRESSION and not isinstance(cause, Stop):
            is_old = self._lay_behind(theirs, cause) if theirs else self._has_another_name(cause)
            return Judgement.CHANGED if is_old else judgement
        return judgement

    def _on_base(self, cause: Divergence) -> tuple[Divergence | None, NodeState]:
        """What diverges there at the same node or above it, and how the base stands there."""
        outcome = (self.shared or Experiments(self.base)).comparison(cause.case, cause.side)
        if outcome.verdict is Verdict.UNDETERMINED:
            outcome = self.base.diagnose(cause.case, Request((cause.side,))).outcomes[cause.side]
        part = cause.case if cause.node is None else cause.case.upstream([cause.node])
        concerned = {None, *(node.id for node in part.nodes)}
        causes = [found for found in outcome.causes if found.node in concerned]
        causes.sort(key=lambda found: found.node != cause.node)
        if causes and not causes[0].is_warning:
            return causes[0], NodeState.of(causes[0])
        if outcome.verdict.diverges:  # only beside the node
            fails = any(note.verdict is Verdict.BOTH_ERROR and note.node in concerned for note in outcome.unchecked)
            return None, NodeState(Verdict.BOTH_ERROR if fails else Verdict.MATCH)
        return None, NodeState.of_flow(replace(outcome, causes=causes))

    def _has_other_values(self, ours: Divergence, theirs: Divergence) -> bool:
        """Wrong values that differ from run to run are alike only if they do so on both."""
        if ours.verdict is not Verdict.MISMATCH or ours.digest == theirs.digest:
            return False
        return not (_varies(self.base, theirs) and _varies(self.head, ours))

    def _lay_behind(self, error: Divergence, wrong: Divergence) -> bool:
        """Whether a wrong result has a cause of its own, which the base's error only kept from showing."""
        known, left = classify_on(self.head, self.ledger, wrong)
        is_undone = known and not left and not isinstance(known[-1].rule.undo, Drop)
        if is_undone and outcome_of(self.base.compare, known[-1].experiment.edit.case, wrong.side).verdict.is_an_error:
            return True
        inputs = wrong.inputs if error.node == wrong.node else []
        known, left = classify_on(self.base, self.ledger, replace(error, inputs=inputs))
        behind = [*(step.cause for step in known), left]
        return any(found is not None and found.verdict is Verdict.MISMATCH for found in behind)

    def _has_another_name(self, cause: Divergence) -> bool:
        """Whether a clash of names has only moved: with the old name, the base fails and the head does not."""

        def fails(worker: Worker, case: Case) -> bool:
            return outcome_of(worker.compare, case, cause.side).find(cause, Likeness.KIND) is not None

        renamed = (edit.case for edit in with_replaced_names(cause.case, self.head.about, self.base.about))
        return any(fails(self.base, case) and not fails(self.head, case) for case in renamed)

    def _judge_engine(self, cause: Divergence) -> Judgement:
        """The exports say whether the engine's new result is the better one."""
        if cause.verdict is Verdict.CODE_ERROR:  # it was the base's engine that failed
            return Judgement.IMPROVED
        sides = sides_for(cause.case)
        before, after = (outcomes_of(worker.compare, cause.case, sides) for worker in (self.base, self.head))
        judgements = {judge(NodeState.of_flow(before[side]), NodeState.of_flow(after[side])) for side in sides}
        if worst(judgements) is Judgement.REGRESSION or not any(_disputes(before[side], cause) for side in sides):
            return Judgement.REGRESSION
        return Judgement.IMPROVED if Judgement.IMPROVED in judgements else Judgement.CHANGED

    def stops(self, case: Case, outcomes: list[Outcome]) -> list[tuple[Stop, Judgement]]:
        """For these sides, which give no result: the worst node at which the base does otherwise."""
        on_base = outcomes_of(self.base.compare, case, tuple(outcome.side for outcome in outcomes))
        sides = [
            ours.side
            for ours in outcomes
            if stoppage(ours) != stoppage(on_base[ours.side])
            and on_base[ours.side].verdict not in (Verdict.UNSUPPORTED, Verdict.KILLED)
        ]
        if not sides:
            return []
        if outcomes[0].verdict is not Verdict.KILLED:
            stops = self._stops_of_nodes(case, sides)
            return [(replace(stop, on_base=on_base[stop.side].verdict), judgement) for stop, judgement in stops]
        seconds = engine_seconds(self.base, case)
        if seconds is None:
            return []
        # It was killed on all sides at once, and each further run that hangs costs seconds. So the first will do.
        with waiting_less(self.head, seconds):
            found = list(islice(self._stops_of_nodes(case, sides), 1))
        return [(replace(stop, engine_takes=seconds), judgement) for stop, judgement in found]

    def _stops_of_nodes(self, case: Case, sides: list[Side]) -> Iterator[tuple[Stop, Judgement]]:
        harmless: dict[Side, tuple[Stop, Judgement]] = {}
        for part in nodes_alone(self.base, case):
            for side in list(sides):
                stop = stop_in(outcome_of(self.head.compare, part, side), part)
                judgement = self.judge(stop) if stop else Judgement.SAME
                if stop and judgement.blocks:
                    yield stop, judgement
                    sides.remove(side)
                    if not sides:
                        return
                elif stop and judgement is not Judgement.SAME:
                    harmless.setdefault(side, (stop, judgement))
        yield from (found for side, found in harmless.items() if side in sides)


def _varies(worker: Worker, cause: Divergence) -> bool:
    return not always(lambda: outcome_of(worker.compare, cause.case, cause.side).find(cause, Likeness.VALUES), EVEN)


def _disputes(export: Outcome, engine_change: Divergence) -> bool:
    """Whether an export did not confirm the base's engine."""
    if engine_change.is_warning and any(cause.kind == engine_change.kind for cause in export.causes):
        return True
    return export.verdict.diverges
