"""The requests that a worker answers. parity/client.py has the matching calls."""

import pickle
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from parity.errors import InputError
from parity.flow.case import Case, Port, Settings
from parity.outcome import About, Outcome, Profile, Request, Result, Verdict
from parity.sides import EXPORTERS, Side
from parity.worker import exports, graphs, programs, sandbox
from parity.worker.draft import Draft
from parity.worker.exports import Export, export, run_export
from parity.worker.failure import Failure
from parity.worker.files import write_file
from parity.worker.judge import compare_at, failed, judge, may_fail_by_chance
from parity.worker.locate import input_profiles, locate
from parity.worker.predictions import judge_predictions, predict
from parity.worker.runs import EngineRun, Run
from parity.worker.scratch import Scratch, needed_service
from parity.worker.scripts import ENTRY
from parity.worker.tables import to_table
from parity.worker.tracing import Arc, traced

ENGINE_RERUNS = 2  # before a mismatch is believed under a strict request


class Service:
    def __init__(self, folder: Path) -> None:
        self._scratch = Scratch(folder)
        self._draft: Draft | None = None
        self._last: EngineRun | None = None

    def about(self) -> About:
        return graphs.about()

    def check(self, case: Case, request: Request) -> Result:
        for node in case.nodes:
            if service := needed_service(case, node):
                return Result.all(request.sides, Verdict.NEEDS_SERVICE, f"node {node.id} ({node.type}) needs {service}")
        self._begin(case)
        result = self._check(case, request)
        if sandbox.blocked:
            return Result.all(request.sides, Verdict.NEEDS_SERVICE, f"its code tries to {sandbox.blocked[0]}")
        for outcome in result.outcomes.values():
            outcome.reason, outcome.code = self._portable(outcome.reason), self._portable(outcome.code)
            if outcome.cause:
                outcome.cause.message = self._portable(outcome.cause.message)
        return result

    def _check(self, case: Case, request: Request) -> Result:
        if request.sides == (Side.API,):  # needs no graph, and Flowfile may have failed to build one
            return Result({Side.API: programs.judge_program(case)})
        graph = graphs.open_graph(case)
        live = graphs.runnable(case, graph)
        if not live.nodes:
            raise InputError("no node is set up and connected, so there is nothing to run")
        finals = [Port(node.id) for node in live.finals()]
        marked = live.returned()

        def unrun() -> graphs.Graph:
            return graphs.open_graph(case) if request.strict else graph

        arcs: set[Arc] = set()
        with traced(request.trace, arcs):
            # The exporters go first: they are to see predicted schemas, not collected ones.
            made = {
                side: export(unrun(), side, marked)
                for side in request.sides
                if side in EXPORTERS and exports.offers(side)
            }
            predictions = predict(live, unrun()) if Side.SCHEMA in request.sides else {}
            # Predicting a schema can run nodes with their parameters unresolved, and the graph keeps the result.
            apart = bool(case.parameters) or not request.share_graph
            engine = self._last = self._engine(
                case, live, None if apart else graph, portable=Side.ENGINE in request.sides
            )
        outcomes: dict[Side, Outcome] = {}
        for side in request.sides:
            if side == Side.SCHEMA:
                outcome = judge_predictions(predictions, engine)
            elif side == Side.API:
                outcome = programs.judge_program(case)
            elif side == Side.ENGINE:
                outcome = self._judge_engines(engine, pickle.loads(request.reference or b""), finals)
            elif side not in made:
                outcome = Outcome(side, Verdict.UNSUPPORTED, "this release has no such exporter")
            elif side == Side.PROJECT and Side.FLOWFRAME in outcomes and _same_script(made[Side.FLOWFRAME], made[side]):
                twin = outcomes[Side.FLOWFRAME]  # running the same text again would tell nothing new
                outcome = replace(twin, side=side, causes=[replace(cause, side=side) for cause in twin.causes])
            else:
                outcome = self._judge_export(case, engine, side, made[side], finals, request.strict)
            if outcome.verdict.diverges and outcome.cause and self._by_chance(case, engine, outcome, request.strict):
                outcome = Outcome(
                    side, Verdict.UNDETERMINED, "the engine itself may give either result", code=outcome.code
                )
            outcomes[side] = outcome
        values = [engine.value(port) for port in finals]
        empty = not any(isinstance(value, Failure) or (value is not None and value.height) for value in values)
        return Result(outcomes, empty, arcs)

    def _begin(self, case: Case) -> None:
        self._draft = self._last = None
        graphs.release_graphs()
        self._scratch.prepare(case)
        sandbox.blocked.clear()  # storing a connection makes Flowfile look for git

    def _engine(self, case: Case, live: Case, graph: graphs.Graph | None = None, portable: bool = False) -> EngineRun:
        self._scratch.reset_outputs(case)
        return EngineRun(live, graph or graphs.open_graph(case.with_arguments_as_defaults()), portable)

    def _judge_export(
        self, case: Case, engine: EngineRun, side: Side, made: Export, finals: list[Port], strict: bool
    ) -> Outcome:
        if made.refusal is not None:
            return Outcome(side, Verdict.REFUSED, made.refusal)
        self._scratch.reset_outputs(case)
        run = Run(failure=made.failure) if made.failure else run_export(case, made, strict and side == "polars")
        outcome = judge(side, engine, run, finals)
        if made.failure and outcome.verdict == Verdict.CODE_ERROR:
            outcome = Outcome(
                side, Verdict.EXPORT_ERROR, outcome.reason, [failed(side, Verdict.EXPORT_ERROR, made.failure)]
            )
        if outcome.verdict.diverges:
            located = locate(self._scratch, case, engine, side, outcome.verdict)
            outcome.causes = [located] if located else outcome.causes
        return replace(outcome, code=made.code)

    def _judge_engines(self, engine: EngineRun, other: Run, finals: list[Port]) -> Outcome:
        outcome = judge(Side.ENGINE, engine, other, finals)
        if outcome.verdict.diverges:
            ports = (port for port in other.values if any(node.id == port.node for node in engine.case.nodes))
            cause = next(filter(None, (compare_at(Side.ENGINE, engine, other, port) for port in ports)), None)
            outcome.causes = [replace(cause, inputs=input_profiles(engine, cause.node))] if cause else outcome.causes
        return outcome

    def _by_chance(self, case: Case, engine: EngineRun, outcome: Outcome, strict: bool) -> bool:
        assert outcome.cause is not None
        if may_fail_by_chance(engine, outcome.cause):
            return True
        if not strict or outcome.verdict != Verdict.MISMATCH or outcome.side == Side.SCHEMA:
            return False
        # A last check for chance that the model of order does not know, as in a user's own code.
        ports = [Port(node.id) for node in engine.case.finals() if outcome.cause.node is None] or [
            Port(outcome.cause.node or 0)
        ]
        reruns = (self._engine(case, engine.case) for _ in range(ENGINE_RERUNS))
        return any(compare_at(Side.ENGINE, engine, rerun, port) for rerun in reruns for port in ports)

    def _portable(self, text: str) -> str:
        return text.replace(f"{self._scratch.folder}/", "")

    def snapshot(self, case: Case) -> bytes:
        """The engine's results, to be given as `reference` to this worker or to another release's."""
        self._begin(case)
        graph = graphs.open_graph(case.with_arguments_as_defaults())
        return pickle.dumps(EngineRun(graphs.runnable(case, graph), graph).snapshot())

    def tables(self, case: Case, ports: list[Port]) -> dict[Port, Settings]:
        """The engine's frames as inline tables, where such a table can hold them."""
        if self._last is None or self._last.case != case:
            self._begin(case)
            self._last = self._engine(case, case)
        frames = {port: self._last.ungated(port) for port in ports}
        tables = {port: to_table(frame) for port, frame in frames.items() if isinstance(frame, pl.DataFrame)}
        return {port: table for port, table in tables.items() if table}

    def promises(self, case: Case) -> dict[int, dict[str, Any]]:
        """What each final node promises, as plain data."""
        self._begin(case)
        model = self._engine(case, case, portable=True).model
        found = {node.id: model.promise(Port(node.id)) for node in case.finals()}
        return {
            node: {
                "chance": "columns" if promise.columns_free else "rows" if promise.rows_free else sorted(promise.loose),
                "inexact": dict(promise.inexact),
                "order": True if promise.total else list(promise.keys),
            }
            for node, promise in found.items()
        }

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
        for name, spec in case.files.items():
            write_file(Path("contents", name), spec)
        return {name: Path("contents", name).read_bytes() for name in case.files}


def _same_script(script: Export, project: Export) -> bool:
    modules = {name for name in project.files if name.endswith(".py")}
    return modules == {ENTRY, "main.py"} and script.code.strip() == project.code.strip()
