"""`assert_parity`, for use in any test."""

import os
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from parity.flow.case import Case
from parity.flow.loading import case_from_flow, load_case
from parity.flow.setup import Setup
from parity.ledger.checker import Checker, Examination
from parity.ledger.entries import Ledger
from parity.ledger.explaining import explain
from parity.outcome import Request
from parity.runner.client import Worker
from parity.runner.shared_worker import shared_worker
from parity.sides import EXPORTERS, Side, sides_for


class ParityError(AssertionError):
    """An export disagrees with the engine, or nothing could be compared."""


@cache
def _ledger(worker: Worker, folder: Path) -> Ledger:
    """`folder` decides which ledger of the user's own is found."""
    return Ledger.load().for_worker(worker)


def assert_parity(
    case: Any,
    exporters: Iterable[str] = EXPORTERS,
    *,
    allow_known: bool = False,
    script: str | os.PathLike[str] | None = None,
    params: Mapping[str, str] | None = None,
    engine: str | None = None,
) -> dict[str, str]:
    """Raise ParityError if an export disagrees with the engine. Returns the verdict of each exporter.

    `case` is a Case, the path of a saved flow, a FlowFrame or a FlowGraph. With `allow_known`, divergences that
    the ledger explains pass. Inside a Hypothesis test, a case that cannot be checked whole is rejected.

    With `script`, that Python file is held against the flow in place of the exports, and nothing in it is excused.
    `params` and `engine` are what --param and --engine take.
    """
    __tracebackhide__ = True
    names = [exporters] if isinstance(exporters, str) else list(exporters)
    if not names or not set(names) <= set(EXPORTERS):
        raise ValueError(f"exporters must be some of {', '.join(EXPORTERS)}")
    if isinstance(case, Case) and (script or params or engine):
        raise ValueError(
            "script, params and engine need the path of a flow, a FlowFrame or a FlowGraph, and not a Case"
        )
    if engine not in (None, "local", "remote"):
        raise ValueError("engine must be local or remote")
    worker = shared_worker()
    setup = Setup(params=params or {}, engine=engine, script=Path(script) if script else None)
    flow = case if isinstance(case, Case) else worker.admit(lambda: _as_case(case, setup))
    if flow.holds_code:
        worker.renew()  # the code of an earlier case can have left globals behind
    ledger = _ledger(worker, Path.cwd()) if allow_known and not flow.script else Ledger()
    checker, sides = Checker(worker, ledger), sides_for(flow, map(Side, names))
    examination = checker.examine(flow, Request(sides))

    outcomes = list(examination.result.outcomes.values())
    if _diverges(examination):
        problem = "the script disagrees with its flow" if flow.script else "Flowfile disagrees with itself"
        raise ParityError(f"{problem}:\n{explain(examination, ledger)}")
    if not any(outcome.compared for outcome in outcomes):
        _not_checked(f"nothing could be compared:\n{explain(examination, ledger)}")
    if any(outcome.leaves_a_gap for outcome in outcomes):
        _not_checked(f"only a part could be compared:\n{explain(examination, ledger)}")
    return {outcome.side.value: outcome.verdict.value for outcome in outcomes}


def _diverges(examination: Examination) -> bool:
    return any(not failure.cause.is_remark for failure in examination.failures)


def _not_checked(message: str) -> None:
    import hypothesis

    __tracebackhide__ = True
    if hypothesis.currently_in_test_context():
        hypothesis.reject()
    raise ParityError(message)


def _as_case(subject: Any, setup: Setup) -> Case:
    if isinstance(subject, str | os.PathLike):
        return load_case(Path(subject), setup)
    graph = getattr(subject, "flow_graph", subject)
    if not hasattr(graph, "get_flowfile_data"):
        raise TypeError(f"expected a Case, a path, a FlowFrame or a FlowGraph, not {type(subject).__name__}")
    case = case_from_flow(graph.get_flowfile_data().model_dump(mode="json"), Path.cwd(), setup)
    return case if graph is subject else case.upstream([subject.node_id])
