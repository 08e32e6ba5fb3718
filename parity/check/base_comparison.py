"""Holding what a Flowfile does against another one: the base of --against, or the release that a ledger describes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from parity.check.judgement import Judgement, NodeState, judge, worst
from parity.check.renames import with_replaced_names
from parity.check.stops import Stop, engine_seconds, nodes_alone, stop_in, stoppage, waiting_less
from parity.flow.case import Case
from parity.ledger.classifying import classify_on, known_causes
from parity.ledger.entries import Ledger
from parity.ledger.experiments import Experiments
from parity.ledger.undo.context import Drop
from parity.outcome import WHOLE_FLOW, Divergence, Likeness, Outcome, Verdict
from parity.reruns import EVEN, always
from parity.runner.client import Worker, outcome_of, outcomes_of
from parity.sides import Side, sides_for


@dataclass
class BaseComparison:
    head: Worker
    base: Worker
    ledger: Ledger
    shared: Experiments | None = None  # on the base, for the sides that fail alike

    def worse_as_a_whole(self, case: Case, failing: list[Outcome]) -> dict[Side, Outcome]:
        """The sides on which the base gets the flow right, and none of its small cases. Those show other bugs."""
        isolated = [one for one in failing if all(cause.case != case for cause in one.causes)]
        on_base = outcomes_of(self.base.compare, case, tuple(one.side for one in isolated)) if isolated else {}
        found = {}
        for ours in (one for one in isolated if _is_right(on_base[one.side])):
            small_cases = [cause.case for cause in ours.causes if not cause.is_warning]
            if any(_is_right(outcome_of(self.base.compare, small, ours.side)) for small in small_cases):
                continue
            whole = outcome_of(self.head.compare, case, ours.side)
            if whole.verdict.diverges and always(partial(self._is_worse, case, ours.side), EVEN):
                cause = replace(whole.causes[0], node=None, node_type=WHOLE_FLOW)
                found[ours.side] = replace(ours, verdict=cause.verdict, reason=cause.message, causes=[cause])
        return found

    def _is_worse(self, case: Case, side: Side) -> bool:
        theirs, ours = (outcome_of(worker.compare, case, side) for worker in (self.base, self.head))
        return _is_right(theirs) and ours.verdict.diverges

    def judge(self, cause: Divergence) -> Judgement:
        """The divergence's small case is the witness, so no neighbour's bug has a say."""
        if cause.side is Side.ENGINE:
            return self._judge_engine(cause)
        theirs, state = _standing(self.shared or Experiments(self.base), cause)
        if cause.side is Side.SCHEMA and state.verdict is Verdict.UNDETERMINED:
            return Judgement.CHANGED  # the base had no result to hold its prediction against
        if cause.side is Side.API and cause.verdict is Verdict.ENGINE_ERROR and state.verdict is Verdict.REFUSED:
            return Judgement.REGRESSION  # only Polars refused, so the base ran the program
        judgement = judge(state, NodeState.of(cause))
        if judgement is Judgement.SAME and theirs and self._has_other_values(cause, theirs):
            return Judgement.CHANGED
        if isinstance(cause, Stop) or judgement in (Judgement.SAME, Judgement.NEW_AND_WRONG):
            return judgement
        if judgement is not Judgement.REGRESSION:  # the small case may show more than the flow did, on both
            return Judgement.SAME if _standing(Experiments(self.head), cause)[1] == state else judgement
        if theirs:
            return self._judge_behind_error(theirs, cause)
        return Judgement.CHANGED if self._has_another_name(cause) else judgement

    def _has_other_values(self, ours: Divergence, theirs: Divergence) -> bool:
        """Wrong values that differ from run to run are alike only if they do so on both."""
        if ours.verdict is not Verdict.MISMATCH or ours.digest == theirs.digest:
            return False
        if outcome_of(self.head.compare, ours.case, ours.side).find(theirs, Likeness.VALUES):
            return False  # asked as the base was, the head gives the same values
        return not (_varies(self.base, theirs) and _varies(self.head, ours))

    def _judge_behind_error(self, error: Divergence, wrong: Divergence) -> Judgement:
        """A wrong result is no regression if it has a cause of its own, which the base's error kept from showing."""
        inputs = wrong.inputs if error.node == wrong.node else []
        mended, left = classify_on(self.base, self.ledger, replace(error, inputs=inputs))
        others = [entry for entry in self.ledger.entries if all(entry is not step.entry for step in mended)]
        known = known_causes(self.head, self.ledger.of_entries(others), wrong)
        if known and not isinstance(known[-1].rule.undo, Drop):
            undone = known[-1].experiment.edit.case
            if (mended and not left) or outcome_of(self.base.compare, undone, wrong.side).verdict.is_an_error:
                return Judgement.IMPROVED
        behind = [*(step.cause for step in mended), left]
        was_wrong = any(found is not None and found.verdict is Verdict.MISMATCH for found in behind)
        return Judgement.CHANGED if was_wrong else Judgement.REGRESSION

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
        if worst(judgements) is Judgement.REGRESSION:
            return Judgement.REGRESSION
        if any(_disputes(before[side], cause) and after[side].verdict.agrees for side in sides):
            return Judgement.IMPROVED
        is_in_doubt = any(self._doubts_the_engine(cause.case, side) for side in sides if before[side].verdict.diverges)
        return Judgement.CHANGED if is_in_doubt else Judgement.REGRESSION

    def _doubts_the_engine(self, case: Case, side: Side) -> bool:
        """Whether a side diverges on the base for a cause that may lie in the engine, and not just in the export."""
        for found in outcome_of(self.base.diagnose, case, side).causes:
            entries = [step.entry for step in known_causes(self.base, self.ledger, found)]
            is_unexplained = not entries and found.verdict in (Verdict.MISMATCH, Verdict.ENGINE_ERROR)
            if is_unexplained or any(entry.wrong_side == "engine" or entry.engine_too for entry in entries):
                return True
        return False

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


def _is_right(outcome: Outcome) -> bool:
    return outcome.compared and not outcome.is_in_doubt


def _standing(flowfile: Experiments, cause: Divergence) -> tuple[Divergence | None, NodeState]:
    """What diverges on a Flowfile at the same node of the small case or above it, and how it stands there."""
    outcome = flowfile.comparison(cause.case, cause.side)
    if outcome.verdict is Verdict.UNDETERMINED:
        outcome = flowfile.diagnosis(cause.case, cause.side)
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


def _varies(worker: Worker, cause: Divergence) -> bool:
    return not always(lambda: outcome_of(worker.compare, cause.case, cause.side).find(cause, Likeness.VALUES), EVEN)


def _disputes(export: Outcome, engine_change: Divergence) -> bool:
    """Whether an export did not confirm the base's engine."""
    if engine_change.is_warning and any(cause.kind == engine_change.kind for cause in export.causes):
        return True
    return export.verdict.diverges
