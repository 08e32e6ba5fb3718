"""The requests that a worker answers. runner/client.py has the matching calls."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from parity.adapter import exporters
from parity.adapter.about import about
from parity.adapter.graphs import release_graphs
from parity.adapter.introspection import public_api
from parity.adapter.plan_texts import check_plan_texts
from parity.errors import InputError
from parity.flow.case import DRAFT_ID, FLOW_ID, SCRATCH, Case, Port
from parity.flow.instants import RUN_TIME, run_time
from parity.flow.shapes import EngineOutputs, FrozenFrame
from parity.flow.signatures import Api
from parity.flow.tables import to_carried_table
from parity.oracle.promise import FREE, OutputTerms
from parity.outcome import About, Arc, Behaviour, Condition, Outcome, Probe, Profile, Request, Result, Verdict
from parity.sides import Side
from parity.worker import program_promises, sandbox, screening
from parity.worker.draft import Draft
from parity.worker.judging.comparing import float_columns, pool_of
from parity.worker.judging.exporting import ExportJudge
from parity.worker.judging.orders import other_orders
from parity.worker.judging.scenarios import other_roundings
from parity.worker.judging.side_judge import SideJudge
from parity.worker.judging.waiving import note_waivers
from parity.worker.open_case import OpenCase
from parity.worker.probing import Prober, probe
from parity.worker.running import clock, exports, programs, remote, script_runner
from parity.worker.running.engine import EngineRun, all_ports
from parity.worker.running.remote_tracing import traced_remotely
from parity.worker.sampling import sample
from parity.worker.sides import judge_class
from parity.worker.stores.files import file_contents
from parity.worker.stores.scratch import Scratch
from parity.worker.tracing import traced

_JUDGES = {side: judge_class(side) for side in Side}  # imported before the fork, so that no case waits for them


class Service:
    def __init__(self, folder: Path) -> None:
        clock.set_to(RUN_TIME)
        self._scratch = Scratch(folder)
        self._draft: Draft | None = None
        self._opened: OpenCase | None = None
        self._prober: Prober | None = None
        self._judges: dict[Side, SideJudge] = {}  # of the open case

    def about(self) -> About:
        check_plan_texts()
        script_polars = script_runner.polars_version()
        return replace(about(), polars=pl.__version__, script_polars=script_polars, confined=sandbox.confined)

    def api(self) -> Api:
        return public_api()

    def compare(self, case: Case, request: Request) -> Result:
        return self._judged(case, request, lambda judge: judge.compare())

    def diagnose(self, case: Case, request: Request) -> Result:
        if not request.quick:
            return self._with_waivers(self._judged(case, request, lambda judge: judge.diagnose()), suggests=True)
        result = self.compare(case, request)
        for side, outcome in result.outcomes.items():
            if outcome.is_in_doubt or (request.warnings and outcome.causes):  # its judge goes on from the same runs
                result.outcomes[side] = self._without_scratch_paths(self._judges[side].diagnose())
            else:
                outcome.causes = []
        return self._with_waivers(result, suggests=False)

    def _with_waivers(self, result: Result, suggests: bool) -> Result:
        for side, judge in self._judges.items():
            if judge.opened.asked.waiver_file and judge.whole_run:
                note_waivers(result.outcomes[side], judge.opened, judge.whole_run, suggests)
        return result

    def _judged(self, case: Case, request: Request, ask: Callable[[SideJudge], Outcome]) -> Result:
        opened = self._open(case, request.reference)
        if case.nodes and not opened.case.nodes:
            return _needing_a_service(opened, request.sides)
        with _arcs_taken(case, request) as arcs:
            self._judges = {side: _JUDGES[side](side, opened) for side in request.sides}
            outcomes = {side: self._without_scratch_paths(ask(judge)) for side, judge in self._judges.items()}
        return Result(outcomes, opened.gave_no_rows(), arcs)

    def _open(self, case: Case, reference: bytes | None = None) -> OpenCase:
        self._begin(case)
        self._opened = OpenCase(self._scratch, case, reference)
        return self._opened

    def _kept_open(self, case: Case) -> OpenCase:
        """The open case, if it is this one."""
        return self._opened if self._opened and self._opened.asked == case else self._open(case)

    def _begin(self, case: Case) -> None:
        self._draft = self._opened = self._prober = None
        self._judges = {}
        clock.set_to(run_time(case.today))
        release_graphs({FLOW_ID, DRAFT_ID})
        remote.forget_results()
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
        opened = self._open(case)
        if case.nodes and Side.ENGINE not in request.sides:
            _ = opened.live  # opening runs only the engine's code, and tracing would double its cost
        with _arcs_taken(case, request) as arcs:
            found = screening.behaviours(opened, request.sides, run_exports, self._portable)
        return found, arcs

    def snapshot(self, case: Case) -> bytes:
        """The engine's results, to be given as `reference` to this worker or to another release's."""
        engine = self._open(case).engine
        return pickle.dumps(engine.as_run(all_ports(engine.case)))

    def frames(self, case: Case, ports: list[Port]) -> dict[Port, FrozenFrame]:
        return self._kept_open(case).frames(ports)

    def sample(self, case: Case, few_rows: bool) -> tuple[Case, list[str]]:
        self._begin(case)
        return sample(case, few_rows)

    def outputs(self, case: Case) -> EngineOutputs | None:
        opened = self._open(case)
        if opened.services or any(map(opened.engine.fails_at, opened.finals)):
            return None
        written = [Path(file) for file in case.mirrored.values()]
        outputs = EngineOutputs({}, {}, {str(file): file.read_bytes() for file in written if file.is_file()})
        for port in opened.finals:
            outputs.frames[port.node] = None
            if isinstance(frame := opened.engine.value(port), pl.DataFrame):
                outputs.heights[port.node] = frame.height
                frame = frame.clear() if case.node(port.node).traits.writes else frame
                outputs.frames[port.node] = to_carried_table(frame) or frame.write_ipc_stream(None).getvalue()
        return outputs

    def probe(self, case: Case, conditions: list[Condition]) -> Probe:
        with suppress(InputError):  # as where a file's format cannot hold a value
            if self._prober and self._prober.can_run(case):
                self._scratch.prepare(case)
                return probe(case, self._prober.frames(case), conditions)
            engine = self._open(case).engine
            self._prober, self._opened = Prober(engine), None
            return probe(engine.case, self._prober.frames(engine.case), conditions)
        return Probe()

    def promises(self, case: Case) -> dict[int, OutputTerms]:
        """What each final node promises to two sides that run in one folder."""
        engine = self._open(case).run_engine(case.on_engine("local"))
        return {node.id: _terms(engine, Port(node.id)) for node in case.finals()}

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

    def peek_program(self, program: list[str], on_polars: bool) -> Profile | None:
        return program_promises.peek(program, on_polars)

    def emitted(self, case: Case, side: Side, node_id: int) -> tuple[str, list[str]]:
        graph = self._kept_open(case).unrun_graph()
        found: dict[int, exporters.Emission] = {}

        def note(emission: exporters.Emission) -> str:
            found.setdefault(emission.node_id, emission)
            return emission.code

        with exporters.passing_emissions(note):
            exports.export(graph, side, case.returned())
        if node_id not in found:
            return "", []
        return found[node_id].handler, [line for line in self._portable(found[node_id].code).split("\n") if line]

    def exported(self, case: Case, side: Side) -> dict[str, str]:
        opened = self._kept_open(case)
        judge = self._judges.get(side) or _JUDGES[side](side, opened)
        assert isinstance(judge, ExportJudge)
        files = judge.whole.files.items() if judge.whole else ()
        return {name: case.changed_export(text).replace(str(self._scratch.folder), SCRATCH) for name, text in files}

    def contents(self, case: Case) -> dict[str, bytes]:
        """The case's carried files, as they are on disk."""
        self._begin(Case([]))
        return file_contents(case.files, Path("contents"))


@contextmanager
def _arcs_taken(case: Case, request: Request) -> Iterator[set[Arc]]:
    arcs: set[Arc] = set()
    with ExitStack() as stack:
        stack.enter_context(traced(request.trace, arcs))
        if request.trace and case.engine == "remote":
            stack.enter_context(traced_remotely(request.trace, arcs))
        yield arcs


def _needing_a_service(opened: OpenCase, sides: tuple[Side, ...]) -> Result:
    result = Result.all(sides, Verdict.NEEDS_SERVICE, opened.services[0].sentence)
    for outcome in result.outcomes.values():
        outcome.unchecked = opened.services
    return result


def _terms(engine: EngineRun, port: Port) -> OutputTerms:
    if engine.fails_at(port):
        return OutputTerms(FREE, None, [])
    scenarios, frame = other_roundings(engine, port), engine.value(port)
    promise = scenarios.promise if scenarios else engine.model.promise(port)
    if not promise.determined and (orders := other_orders(engine, port, engine.model.revision)):
        observed = orders.broken_by(lambda seen: not seen.promise.fixes_more_than(promise))
        promise = observed.promise if observed else promise
    pool = pool_of(engine, promise)
    return OutputTerms(
        replace(promise, columns_in_any_order=not engine.model.fixes_column_order(port)),
        pool and [name for name in pool[0].columns if name not in pool[1].inexact],
        float_columns(frame),
    )
