"""`assert_parity`, for use in any test."""

import os
import warnings
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from parity.adapter.graphs import flow_file_of
from parity.adapter.names import RENAMED
from parity.check.checker import Checker
from parity.check.explaining import explain, unused_waivers, why_not_compared
from parity.check.status import FOR_SHIPPING, Status, exit_status
from parity.flow.case import Case
from parity.flow.loading import case_from_flow, load_case
from parity.flow.setup import Setup
from parity.ledger.entries import Ledger
from parity.outcome import Request, Verdict
from parity.rendering import one_line
from parity.runner.client import Worker
from parity.runner.shared_worker import shared_worker
from parity.sides import EXPORTERS, Side, sides_for


class ParityError(AssertionError):
    """An export disagrees with the engine, or nothing could be compared."""

    def __init__(self, message: str, statuses: Mapping[Side, Status] | None = None) -> None:
        super().__init__(message)
        self.statuses = dict(statuses or {})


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
    saved_in: str | None = None,
) -> dict[str, str]:
    """Raise ParityError if an export disagrees with the engine. Returns the verdict of each exporter.

    `case` is a Case, the path of a saved flow, a FlowFrame or a FlowGraph. With `allow_known`, divergences that
    the ledger explains pass. Inside a Hypothesis test, a case that cannot be checked whole is rejected, unless it hangs
    or dies.

    With `script`, that Python file is held against the flow in place of the exports, and nothing in it is excused.
    `params` and `engine` are what --param and --engine take. `saved_in` is the folder from which the flow was moved or
    cloned: where the flow names a file in it, the script may name that file in the flow's present folder.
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
    setup = Setup(params=params or {}, engine=engine, script=Path(script) if script else None, saved_in=saved_in)
    flow = case if isinstance(case, Case) else worker.admit(lambda: _as_case(case, setup, worker))
    if flow.holds_code:
        worker.renew()  # the code of an earlier case can have left globals behind
    checker, sides = Checker(worker, _ledger(worker, Path.cwd())), sides_for(flow, map(Side, names))
    examination = checker.check(flow, Request(sides))

    status = exit_status(examination.statuses.values(), FOR_SHIPPING | {Status.KNOWN} if allow_known else FOR_SHIPPING)
    verdicts = {side.value: outcome.verdict.value for side, outcome in examination.result.outcomes.items()}
    if status == 0:
        for line in examination.waived:
            print(one_line(f"waived: {line}"))
        for sentence in unused_waivers(flow, examination.waived):
            warnings.warn(sentence, stacklevel=2)
        return verdicts
    problem = "the script disagrees with its flow" if flow.script else "Flowfile disagrees with itself"
    if status == 2:
        problem = why_not_compared(examination, sides)
        if Verdict.KILLED not in verdicts.values():
            _reject_under_hypothesis()
    raise ParityError(f"{problem}:\n{explain(flow, examination, checker)}", examination.statuses)


def _reject_under_hypothesis() -> None:
    import hypothesis

    if hypothesis.currently_in_test_context():
        hypothesis.reject()


def _as_case(subject: Any, setup: Setup, worker: Worker) -> Case:
    if isinstance(subject, str | os.PathLike):
        return load_case(Path(subject), setup)
    # Only such an object shows that Flowfile is imported here already, which writes to the user's home.
    if not any(kind.__module__.startswith("flowfile") for kind in type(subject).__mro__):
        raise TypeError(f"expected a Case, a path, a FlowFrame or a FlowGraph, not {type(subject).__name__}")
    RENAMED.update(worker.about.renamed)
    flow, final_node = flow_file_of(subject)
    case = case_from_flow(flow, Path.cwd(), setup)
    return case if final_node is None else case.upstream([final_node])
