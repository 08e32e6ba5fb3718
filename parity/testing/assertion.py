"""`assert_parity`, for use in any test."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from parity.flow.case import Case
from parity.flow.loading import case_from_flow, load_case
from parity.ledger.entries import Ledger
from parity.ledger.explaining import explain
from parity.ledger.triage import Examination, Triage
from parity.outcome import Request
from parity.runner.shared_worker import shared_worker
from parity.sides import EXPORTERS, Side, sides_for


class ParityError(AssertionError):
    """An export disagrees with the engine, or nothing could be compared."""


@cache
def _ledger(version: str, folder: Path) -> Ledger:
    return Ledger.load().for_release(version)


def assert_parity(case: Any, exporters: Iterable[str] = EXPORTERS, *, allow_known: bool = False) -> dict[str, str]:
    """Raise ParityError if an export disagrees with the engine. Returns the verdict of each exporter.

    `case` is a Case, the path of a saved flow, a FlowFrame or a FlowGraph. With `allow_known`, divergences that
    the ledger explains pass. Inside a Hypothesis test, a case on which nothing can be compared is rejected.
    """
    __tracebackhide__ = True
    sides = (exporters,) if isinstance(exporters, str) else tuple(exporters)
    if not sides or not set(sides) <= set(EXPORTERS):
        raise ValueError(f"exporters must be some of {', '.join(EXPORTERS)}")
    worker, case = shared_worker(), _as_case(case)
    ledger = _ledger(worker.about.version, Path.cwd()) if allow_known else Ledger()
    request = Request(sides_for(case, map(Side, sides)))
    examination = Triage(worker, ledger).examine(case, request)
    outcomes = examination.result.outcomes
    if any(failure.cause.verdict.diverges for failure in examination.new.values()):
        raise ParityError(f"Flowfile disagrees with itself:\n{explain(examination, ledger)}")
    if not any(outcome.verdict.agrees or outcome.verdict.diverges for outcome in outcomes.values()):
        _nothing_compared(examination, ledger)
    return {side.value: outcome.verdict.value for side, outcome in outcomes.items()}


def _nothing_compared(examination: Examination, ledger: Ledger) -> None:
    import hypothesis

    if hypothesis.currently_in_test_context():
        hypothesis.reject()
    raise ParityError(f"nothing could be compared:\n{explain(examination, ledger)}")


def _as_case(subject: Any) -> Case:
    if isinstance(subject, Case):
        return subject
    if isinstance(subject, str | os.PathLike):
        return load_case(Path(subject))
    graph = getattr(subject, "flow_graph", subject)
    if not hasattr(graph, "get_flowfile_data"):
        raise TypeError(f"expected a Case, a path, a FlowFrame or a FlowGraph, not {type(subject).__name__}")
    case = case_from_flow(graph.get_flowfile_data().model_dump(mode="json"), Path.cwd())
    return case if graph is subject else case.upstream([subject.node_id])
