"""`assert_parity`, for use in any test."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from parity.case import Case
from parity.client import Worker
from parity.explaining import explain
from parity.ledger import Ledger
from parity.loading import case_from_flow, load_case
from parity.outcome import AGREEING, API, DIVERGENT, EXPORTERS, Request
from parity.target import find_target
from parity.triage import Examination, Triage

FLOWFILE_VARIABLE = "PARITY_FLOWFILE"  # what --flowfile is to the commands; the pytest option sets it


class ParityError(AssertionError):
    """An export disagrees with the engine, or nothing could be compared."""


def shared_worker() -> Worker:
    """One warm worker for all the tests of a process."""
    return _worker(os.environ.get(FLOWFILE_VARIABLE))


@cache
def _worker(flowfile: str | None) -> Worker:
    worker = Worker(find_target(flowfile))
    _ = worker.about
    return worker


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
    request = Request((*(sides if case.nodes else ()), *[API] * bool(case.program)))
    examination = Triage(worker, ledger).examine(case, request)
    verdicts = {side: str(outcome.verdict) for side, outcome in examination.result.outcomes.items()}
    if any(failure.cause.verdict in DIVERGENT for failure in examination.new.values()):
        raise ParityError(f"Flowfile disagrees with itself:\n{explain(examination, ledger)}")
    if (AGREEING | DIVERGENT).isdisjoint(verdicts.values()):
        _nothing_compared(examination, ledger)
    return verdicts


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
