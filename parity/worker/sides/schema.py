"""The schema that Flowfile predicts for each node, against the one that is collected."""

from dataclasses import replace

import polars as pl

from parity.flow.case import Node, Port
from parity.flow.edits import consumed_ports
from parity.flow.freezing import frozen_path, with_frames
from parity.flow.vocabulary import SYNONYMS, without_arguments
from parity.oracle.evidence import text_digest
from parity.oracle.frames import OBJECTS
from parity.outcome import Divergence, Excerpt, Outcome, Verdict
from parity.sides import Side
from parity.worker.judging.side_judge import SideJudge
from parity.worker.judging.small_cases import isolated
from parity.worker.open_case import OpenCase
from parity.worker.running.opening import predicted_schema


class Judge(SideJudge):
    def __init__(self, side: Side, opened: OpenCase) -> None:
        super().__init__(side, opened)
        unrun = opened.unrun_graph()
        self._predicted = {node.id: predicted_schema(unrun, Port(node.id)) for node in opened.live.nodes}

    def compare(self) -> Outcome:
        """The first misprediction. Those below it may only follow from it."""
        engine = self.opened.engine
        for node in engine.case.nodes:
            port = Port(node.id)
            predicted, frame = self._predicted[node.id], engine.value(port)
            if predicted is None or not isinstance(frame, pl.DataFrame) or engine.model.promise(port).columns_free:
                # Nothing to hold against this node, and what follows builds on a schema that is not known.
                return Outcome(self.side, Verdict.UNDETERMINED, f"node {node.id} has no prediction or no fixed schema")
            if cause := self._misprediction(node, predicted, frame):
                return Outcome(self.side, Verdict.MISMATCH, cause.message, [cause], compared=True)
        return Outcome(self.side, Verdict.MATCH, compared=True)

    def diagnose(self) -> Outcome:
        outcome = self.compare()
        if outcome.cause is None or outcome.cause.node is None:
            return outcome
        engine = self.opened.engine
        node = engine.case.node(outcome.cause.node)
        cause = isolated(self.opened, self.compare_part, engine, engine.case, node, Verdict.MISMATCH) or outcome.cause
        # The rest is checked from the engine's frames, so that one misprediction hides no other.
        frames = engine.frames(consumed_ports(engine.case, node.id))
        rest = with_frames(engine.case, frames, self.opened.first_free_id).without([node.id])
        has_more = frozen_path(node) is None and any(frozen_path(other) is None for other in rest.nodes)
        later = Judge(self.side, self.opened.part(rest)).diagnose().causes if has_more else []
        return replace(outcome, causes=[cause, *(found for found in later if self._is_own(found))])

    def _is_own(self, cause: Divergence) -> bool:
        return cause.node is not None and self.opened.is_own(cause.node)

    def _foresees(self, predicted: str, actual: str) -> bool:
        """An experiment of the ledger may correct a predicted type."""
        return _same_type(predicted, actual) or _same_type(self.opened.asked.changed_export(predicted), actual)

    def _misprediction(self, node: Node, predicted: dict[str, str], frame: pl.DataFrame) -> Divergence | None:
        actual = {name: "Object" if dtype == OBJECTS else str(dtype) for name, dtype in frame.schema.items()}
        if set(predicted) != set(actual):
            kind = "columns"
            message = f"predicted the columns {list(predicted)} and collected {list(actual)}"
        elif wrong := [name for name in actual if not self._foresees(predicted[name], actual[name])]:
            kind = "types"
            message = f"predicted {predicted[wrong[0]]} for {wrong[0]!r} and collected {actual[wrong[0]]}"
        else:
            return None
        cause = Divergence(self.side, Verdict.MISMATCH, kind, message, self.opened.asked, node.id, node.kind)
        cause.digest = text_digest(message)
        cause.engine = Excerpt(actual, [], frame.height)
        cause.other = Excerpt(predicted, [], 0)
        return cause


def _same_type(predicted: str, actual: str) -> bool:
    # A bare "Datetime" promises no unit, and "Unknown" nothing at all.
    return SYNONYMS.get(predicted, predicted) in (actual, without_arguments(actual), "Unknown")
