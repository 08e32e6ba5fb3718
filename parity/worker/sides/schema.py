"""The schema that Flowfile predicts for each node, against the one that is collected."""

import polars as pl

from parity.flow.case import Node, Port
from parity.flow.vocabulary import SYNONYMS
from parity.oracle.evidence import text_digest
from parity.oracle.frames import OBJECTS
from parity.outcome import Divergence, Excerpt, Outcome, Verdict
from parity.sides import Side
from parity.worker.running.graphs import predicted_schema
from parity.worker.trial import Trial


class Judge:
    def __init__(self, side: Side, trial: Trial) -> None:
        self.side = side
        self.trial = trial
        unrun = trial.unrun_graph()
        self._predicted = {node.id: predicted_schema(unrun, Port(node.id)) for node in trial.live.nodes}

    def outcome(self) -> Outcome:
        engine = self.trial.engine
        for node in engine.case.nodes:
            port = Port(node.id)
            predicted, frame = self._predicted[node.id], engine.value(port)
            if predicted is None or not isinstance(frame, pl.DataFrame) or engine.model.promise(port).columns_free:
                # Nothing to hold against this node, and what follows builds on a schema that is not known.
                return Outcome(self.side, Verdict.UNDETERMINED, f"node {node.id} has no prediction or no fixed schema")
            if cause := self._misprediction(node, predicted, frame):
                return Outcome(self.side, Verdict.MISMATCH, cause.message, [cause])
        return Outcome(self.side, Verdict.MATCH)

    def _misprediction(self, node: Node, predicted: dict[str, str], frame: pl.DataFrame) -> Divergence | None:
        actual = {name: "Object" if dtype == OBJECTS else str(dtype) for name, dtype in frame.schema.items()}
        if set(predicted) != set(actual):
            kind = "columns"
            message = f"predicted the columns {list(predicted)} and collected {list(actual)}"
        elif wrong := [name for name in actual if not _same_type(predicted[name], actual[name])]:
            kind = "types"
            message = f"predicted {predicted[wrong[0]]} for {wrong[0]!r} and collected {actual[wrong[0]]}"
        else:
            return None
        cause = Divergence(self.side, Verdict.MISMATCH, kind, message, node.id, node.kind, digest=text_digest(message))
        cause.engine = Excerpt(actual, [], frame.height)
        cause.other = Excerpt(predicted, [], 0)
        cause.inputs = self.trial.input_profiles(self.trial.engine, node.id)
        return cause


def _same_type(predicted: str, actual: str) -> bool:
    # A bare "Datetime" promises no unit, and "Unknown" nothing at all.
    return SYNONYMS.get(predicted, predicted) in (actual, actual.partition("(")[0], "Unknown")
