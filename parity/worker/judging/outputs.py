"""One side against the engine at the flow's outputs, with no node blamed and no chance looked into."""

from dataclasses import dataclass

import polars as pl

from parity.failure import Failure
from parity.flow.case import Case, Node, Port
from parity.oracle.compare import UNBOUNDED_DOUBT, Difference
from parity.oracle.evidence import text_digest
from parity.outcome import Divergence, Outcome, Verdict
from parity.sides import Side
from parity.worker.judging.chance import is_the_draw, left_out, source_of_chance
from parity.worker.judging.comparing import column_order_at, difference_at, is_identical
from parity.worker.judging.rerunning import fixed_anyway, lost_draws, runs_for_seeds
from parity.worker.judging.side_report import SideReport
from parity.worker.open_case import OpenCase
from parity.worker.running.engine import EngineRun
from parity.worker.running.runs import Run

_DEPRECATION_WORDS = 3  # that name the call
NOT_BOUNDED = "differs in a way that the last digits of a float sum may decide, so it could not be compared"


@dataclass
class WrongOutput:
    """An output at which a side does not give what the engine gives."""

    port: Port
    verdict: Verdict
    problem: Failure | Difference
    run: Run  # in which it showed

    @property
    def failure(self) -> Failure | None:
        return self.problem if isinstance(self.problem, Failure) else None

    @property
    def is_in_doubt(self) -> bool:
        """Whether the last digits of a float sum may be all that is behind it."""
        return isinstance(self.problem, Difference) and self.problem.kind == UNBOUNDED_DOUBT

    def as_divergence(self, side: Side, case: Case, node: Node | None = None) -> Divergence:
        return divergence(side, self.verdict, self.problem, case, node)


def divergence(
    side: Side, verdict: Verdict, problem: Failure | Difference, case: Case, node: Node | None = None
) -> Divergence:
    if isinstance(problem, Failure):
        call = " ".join(problem.message.replace("`", "").split()[:_DEPRECATION_WORDS])
        kind = call if verdict is Verdict.DEPRECATED else problem.kind
        found = Divergence(side, verdict, kind, str(problem), case, digest=text_digest(problem.essence))
    else:
        found = Divergence(side, verdict, problem.kind, problem.message, case)
        found.engine, found.other, found.digest, counts = problem.shown
        found.message += f"; {counts}" if counts else ""
    if node:
        found.node, found.node_type = node.id, node.kind
    return found


def wrong_outputs(opened: OpenCase, engine: EngineRun, run: Run, ports: list[Port]) -> list[WrongOutput]:
    """Among outputs that the engine gives."""
    wrong = []
    for port in ports:
        if failure := run.failure_at(port):
            verdict = Verdict.EXPORT_ERROR if run.exporter_failed else Verdict.CODE_ERROR
            wrong.append(WrongOutput(port, verdict, failure, run))
        elif difference := difference_at(engine, run, port, is_final=port in opened.finals):
            wrong.append(WrongOutput(port, Verdict.MISMATCH, difference, run))
    return wrong


def wrong_on_some_run(opened: OpenCase, engine: EngineRun, run: Run, ports: list[Port]) -> list[WrongOutput]:
    """The same, with further runs where a side may be right by luck."""
    if wrong := wrong_outputs(opened, engine, run, ports):
        return wrong
    later = (wrong_outputs(opened, engine, again, ports) for again in runs_for_seeds(engine, run, ports))
    return next(filter(None, later), [])


def _wrong_without_diagnosis(opened: OpenCase, run: Run, ports: list[Port]) -> list[WrongOutput]:
    """A small case must show its divergence at every comparison. In a whole flow, a search leaves a lucky run alone."""
    engine = opened.engine
    is_small = sum(bool(node.inputs) and not node.traits.ends_flow for node in opened.live.nodes) == 1
    if wrong := (wrong_on_some_run if is_small else wrong_outputs)(opened, engine, run, ports):
        return wrong
    unlike = [port for port in ports if not is_identical(engine, run, port)]
    by_chance = [port for port in unlike if not engine.model.promise(port).determined]
    found = lost_draws(engine, run, ports if is_small else by_chance) or {
        port: difference for port in unlike if (difference := fixed_anyway(opened, engine, run, port))
    }
    return [WrongOutput(port, Verdict.MISMATCH, difference, run) for port, difference in found.items()]


def reordered_outputs(engine: EngineRun, run: Run, ports: list[Port]) -> list[WrongOutput]:
    """The frames whose columns stand in another order."""
    differences = {port: column_order_at(engine, run, port) for port in ports}
    return [WrongOutput(port, Verdict.MATCH, found, run) for port, found in differences.items() if found]


def deprecated_outputs(run: Run, ports: list[Port]) -> list[WrongOutput]:
    """A warning belongs to the whole run, and so to each of its outputs."""
    warning = run.deprecation
    return [WrongOutput(port, Verdict.DEPRECATED, Failure("", warning), run) for port in ports] if warning else []


def compares_values(engine: EngineRun, run: Run, port: Port) -> bool:
    """Whether an agreement at this output rests on any value."""
    if port not in run.values and port.node not in run.written:
        return False
    promise, frame = engine.model.promise(port), engine.value(port)
    if promise.determined or (promise.pool and is_the_draw(engine, port)):
        return True
    return not promise.rows_free and isinstance(frame, pl.DataFrame) and not promise.loose.issuperset(frame.columns)


def note_empty_outputs(report: SideReport, engine: EngineRun, outputs: list[Port]) -> None:
    for port in outputs if report.compared else []:
        node, frame = engine.case.node(port.node), engine.value(port)
        if frame is None:
            report.leave_out(Verdict.MATCH, node, "lies behind a closed gate, so none of its work was compared")
        elif isinstance(frame, pl.DataFrame) and frame.width and not frame.height:
            report.leave_out(Verdict.MATCH, node, "has no rows, so only its columns and their types were compared")


def compare_outputs(opened: OpenCase, side: Side, run: Run) -> Outcome:
    """Each cause names the output at which it shows. `undetermined` means that only a diagnosis can tell."""
    engine, case = opened.engine, opened.asked
    report = SideReport(side, list(opened.services))
    failing = [port for port in opened.finals if engine.fails_at(port)]
    for port in failing:
        node, ours = engine.first_failure(port)
        if theirs := run.failure_at(port):
            report.both_fail(node, ours, theirs)
        else:
            report.blame(divergence(side, Verdict.ENGINE_ERROR, ours, case, node))
    # A script that ends where the engine fails too says nothing about the other outputs.
    sound = [] if failing and run.failure else [port for port in opened.finals if port not in failing]
    for wrong in _wrong_without_diagnosis(opened, run, sound):
        if wrong.is_in_doubt:
            report.leave_out(Verdict.UNDETERMINED, opened.live.node(wrong.port.node), NOT_BOUNDED)
        else:
            report.blame(wrong.as_divergence(side, case, _shown_by(opened.live, wrong.port)))
    if report.causes:
        return report.outcome()

    for port in sound:
        if is_identical(engine, run, port):
            report.compared = True
            continue
        report.compared |= compares_values(engine, run, port)
        if not (promise := engine.model.promise(port)).determined:
            reason = f"{source_of_chance(engine, port)}, so {left_out(promise)} not compared"
            report.leave_out(Verdict.UNDETERMINED, opened.live.node(port.node), reason, is_the_draw(engine, port))
    note_empty_outputs(report, engine, sound)
    for wrong in [*deprecated_outputs(run, sound), *reordered_outputs(engine, run, sound)]:
        report.warn(wrong.as_divergence(side, case, _shown_by(opened.live, wrong.port)))
    return report.outcome()


def _shown_by(case: Case, output: Port) -> Node:
    """A node that routes has no frame of its own in an export, so a viewer below it stands for it."""
    node = case.node(output.node)
    if node.traits.only_shows and node.inputs and (above := case.node(node.inputs[0].source.node)).routes:
        return above
    return node
