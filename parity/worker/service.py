"""The requests that a worker answers. runner/client.py has the matching calls."""

import pickle
from pathlib import Path
from typing import Any

import polars as pl

from parity.flow.case import Case, Port
from parity.flow.shapes import InlineTable
from parity.oracle.promise import FREE
from parity.outcome import About, Arc, Behaviour, Outcome, Profile, Request, Result, Verdict
from parity.sides import Side
from parity.worker import screening
from parity.worker.about import about
from parity.worker.draft import Draft
from parity.worker.judging.comparing import pool_of
from parity.worker.running import exports, graphs, programs
from parity.worker.running.engine import EngineRun, all_ports
from parity.worker.sampling import sample
from parity.worker.sides import judge_class
from parity.worker.stores.files import file_contents
from parity.worker.stores.scratch import Scratch
from parity.worker.tables import to_carried_table
from parity.worker.tracing import traced
from parity.worker.trial import Trial

_JUDGES = {side: judge_class(side) for side in Side}  # imported before the fork, so that no case waits for them


class Service:
    def __init__(self, folder: Path) -> None:
        self._scratch = Scratch(folder)
        self._draft: Draft | None = None
        self._last: Trial | None = None

    def about(self) -> About:
        return about()

    def check(self, case: Case, request: Request) -> Result:
        trial = self._trial(case, request)
        if case.nodes and not trial.case.nodes:
            return _needing_a_service(trial)
        arcs: set[Arc] = set()
        with traced(request.trace, arcs):
            judges = {side: _JUDGES[side](side, trial) for side in request.sides}
            for side, judge in judges.items():
                trial.outcomes[side] = judge.outcome()
        outcomes = {side: self._without_scratch_paths(outcome) for side, outcome in trial.outcomes.items()}
        return Result(outcomes, trial.gave_no_rows(), arcs)

    def _trial(self, case: Case, request: Request) -> Trial:
        self._begin(case)
        self._last = Trial(self._scratch, case, request)
        return self._last

    def _begin(self, case: Case) -> None:
        self._draft = self._last = None
        graphs.release_graphs()
        self._scratch.prepare(case)

    def _without_scratch_paths(self, outcome: Outcome) -> Outcome:
        outcome.reason = self._portable(outcome.reason)
        outcome.code = self._portable(outcome.code)
        for cause in outcome.causes:
            cause.message = self._portable(cause.message)
        for note in outcome.unchecked:
            note.reason = self._portable(note.reason)
        return outcome

    def _portable(self, text: str) -> str:
        return text.replace(f"{self._scratch.folder}/", "")

    def behaviours(self, case: Case, request: Request, run_exports: bool) -> tuple[dict[Side, Behaviour], set[Arc]]:
        arcs: set[Arc] = set()
        with traced(request.trace, arcs):
            found = screening.behaviours(self._trial(case, request), run_exports, self._portable)
        return found, arcs

    def snapshot(self, case: Case) -> bytes:
        """The engine's results, to be given as `reference` to this worker or to another release's."""
        engine = self._trial(case, Request(share_graph=True)).engine
        return pickle.dumps(engine.as_run(all_ports(engine.case)))

    def tables(self, case: Case, ports: list[Port]) -> dict[Port, InlineTable]:
        """The engine's frames as inline tables, where such a table can hold them."""
        same_as_last = self._last is not None and self._last.asked == case
        trial = self._last if self._last and same_as_last else self._trial(case, Request(share_graph=True))
        tables = {}
        for port in ports:
            frame = trial.engine.ungated(port) if trial.runs(port.node) else None
            if isinstance(frame, pl.DataFrame) and (table := to_carried_table(frame)):
                tables[port] = table
        return tables

    def sample(self, case: Case) -> tuple[Case, list[str]]:
        self._begin(case)
        return sample(case)

    def promises(self, case: Case) -> dict[int, dict[str, Any]]:
        """What each final node promises to two sides that run in one folder, as plain data."""
        self._begin(case)
        engine = EngineRun(case, graphs.open_graph(case.with_arguments_as_defaults()))
        return {node.id: _as_data(engine, Port(node.id)) for node in case.finals()}

    def peek(self, case: Case) -> list[Profile] | None:
        if self._draft:
            self._draft.retract(case)
        if self._draft is None or len(case.nodes) == 1 or not self._draft.continues(case):
            self._begin(case)
            self._draft = Draft()
        elif case.files:
            self._scratch.prepare(case)
        return self._draft.peek(case)

    def build(self, program: list[str]) -> dict[str, Any] | None:
        self._begin(Case([]))
        return programs.saved_flow(program)

    def emitted(self, case: Case, side: Side, node_id: int) -> tuple[str, list[str]]:
        self._begin(case)
        handler, lines = exports.emitted_for(graphs.open_graph(case), side, case.returned(), node_id)
        return handler, [self._portable(line) for line in lines]

    def contents(self, case: Case) -> dict[str, bytes]:
        """The case's carried files, as they are on disk."""
        self._begin(Case([]))
        return file_contents(case.files, Path("contents"))


def _needing_a_service(trial: Trial) -> Result:
    result = Result.all(trial.request.sides, Verdict.NEEDS_SERVICE, trial.services[0].sentence)
    for outcome in result.outcomes.values():
        outcome.unchecked = trial.services
    return result


def _as_data(engine: EngineRun, port: Port) -> dict[str, Any]:
    promise = FREE if engine.fails_at(port) else engine.model.promise(port)
    chance: str | list[str] = sorted(promise.loose)
    if promise.columns_free:
        chance = "columns"
    elif promise.rows_free:
        chance = "rows"
    data: dict[str, Any] = {
        "chance": chance,
        "inexact": dict(promise.inexact),
        "order": promise.total or list(promise.keys),
    }
    if promise.shuffled:
        data["shuffled"] = sorted(promise.shuffled)
    if promise.pool and (pool := pool_of(engine, promise)) is not None:
        data["pool"] = {**promise.pool._asdict(), "columns": pool.columns}
    if not promise.columns_free and not engine.model.fixes_column_order(port):
        data["columns_in_any_order"] = True
    return data
