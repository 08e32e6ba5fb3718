"""The schema that Flowfile predicts for each node, against the one that is collected."""

import polars as pl

from parity.flow.case import Case, Port
from parity.flow.vocabulary import SYNONYMS
from parity.outcome import Divergence, Excerpt, Outcome, Verdict
from parity.sides import Side
from parity.worker.graphs import Graph, predicted_schema
from parity.worker.locate import input_profiles
from parity.worker.runs import EngineRun

Predictions = dict[int, dict[str, str] | None]


def predict(case: Case, unrun: Graph) -> Predictions:
    return {node.id: predicted_schema(unrun, Port(node.id)) for node in case.nodes}


def judge_predictions(predictions: Predictions, engine: EngineRun) -> Outcome:
    for node in engine.case.nodes:
        predicted, frame = predictions[node.id], engine.value(Port(node.id))
        if not isinstance(frame, pl.DataFrame) or predicted is None or engine.model.promise(Port(node.id)).columns_free:
            # Nothing to hold against this node, and what follows builds on a schema that is not known.
            return Outcome(Side.SCHEMA, Verdict.UNDETERMINED, f"node {node.id} has no prediction or no fixed schema")
        actual = {name: str(dtype) for name, dtype in frame.schema.items()}
        if set(predicted) != set(actual):
            kind, message = "columns", f"predicted the columns {list(predicted)} and collected {list(actual)}"
        elif wrong := [name for name in actual if not _same_type(predicted[name], actual[name])]:
            kind, message = (
                "types",
                f"predicted {predicted[wrong[0]]} for {wrong[0]!r} and collected {actual[wrong[0]]}",
            )
        else:
            continue
        sides = Excerpt(actual, [], frame.height), Excerpt(predicted, [], 0)
        inputs = input_profiles(engine, node.id)
        cause = Divergence(Side.SCHEMA, Verdict.MISMATCH, kind, message, node.id, node.kind, *sides, inputs)
        return Outcome(Side.SCHEMA, Verdict.MISMATCH, message, [cause])
    return Outcome(Side.SCHEMA, Verdict.MATCH)


def _same_type(predicted: str, actual: str) -> bool:
    # A bare "Datetime" promises no unit, and "Unknown" nothing at all.
    return SYNONYMS.get(predicted, predicted) in (actual, actual.partition("(")[0], "Unknown")
