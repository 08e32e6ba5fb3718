"""Whether an error on one side really comes and goes with the rows that chance gives a node."""

from collections.abc import Iterator

from parity.flow.case import Case, Node, Port
from parity.oracle.experiment import arranged
from parity.oracle.rules import VOLATILE
from parity.worker.judging.chance import frames_at
from parity.worker.running.engine import EngineRun, all_ports
from parity.worker.running.runs import Other
from parity.worker.trial import Trial

# An error that comes with a chance of p passes for a certain one with a chance of p^9 * (1-p)^9, which is below 4e-6.
REPEATS = 8
ARRANGEMENTS = 16


def meets_chance(engine: EngineRun, node: Node) -> bool:
    """Whether anything about the rows that a node works on can change from run to run."""
    promise = engine.model.promise
    if not all(promise(edge.source).exact for edge in node.inputs):
        return True
    above = engine.case.upstream(edge.source.node for edge in node.inputs)
    if not all(promise(port).determined for port in all_ports(above)):  # a lazy error can surface far below its node
        return True
    if engine.fails_at(Port(node.id)):  # so no rule and no experiment has seen its result
        reads_the_clock = bool(node.inputs) and VOLATILE.search(str(node.settings)) is not None
        return node.traits.holds_code or reads_the_clock
    return not promise(Port(node.id)).determined


def comes_and_goes(trial: Trial, other: Other, engine: EngineRun, node: Node, outputs: list[Port]) -> bool:
    """The error began at this node, on one side, and showed at these outputs."""
    if not meets_chance(engine, node):
        return False
    port = Port(node.id)
    engine_failed = engine.fails_at(port)
    up_to_node = engine.case.upstream([node.id])
    flows = [engine.model.flow(source) for source in frames_at(engine, (edge.source for edge in node.inputs))]

    def on_arrangement(number: int) -> Case:
        frames = {flow.port: arranged(flow, number) for flow in flows}
        return trial.frozen(up_to_node, frames, [node.id]).upstream([node.id])

    def engine_fails(case: Case) -> bool:
        return trial.run_engine(case).fails_at(port)

    same_rows = on_arrangement(0)
    engine_on_same_rows = trial.run_engine(same_rows)
    stays = engine_on_same_rows.fails_at(port) == engine_failed and _fails(other, same_rows, [port]) != engine_failed
    if stays and not meets_chance(engine_on_same_rows, same_rows.node(node.id)):
        return False
    if ends_otherwise_on_a_rerun(trial, other, engine, outputs):
        return True
    if _varies(_fails(other, up_to_node, [port]) for _ in range(REPEATS)):  # a second error may end every whole run
        return True
    # Some orders are free though they never change from run to run, such as that of a join.
    reordered = any(not flow.promise.total or flow.promise.inexact for flow in flows)
    return reordered and _varies(engine_fails(on_arrangement(number)) for number in range(ARRANGEMENTS))


def ends_otherwise_on_a_rerun(trial: Trial, other: Other, engine: EngineRun, outputs: list[Port]) -> bool:
    """Whether the side that failed at these outputs ever runs, or the side that ran ever fails."""
    engine_failed = engine.fails_at(outputs[0])
    # Beside the engine's failure there may be others, and those would end the other side's whole script.
    case = engine.case.upstream(port.node for port in outputs) if engine_failed else engine.case
    ports = outputs if engine_failed else [Port(node.id) for node in case.finals()]
    for _ in range(REPEATS):
        rerun = trial.run_engine(case)
        if any(rerun.fails_at(port) != engine_failed for port in outputs):
            return True
        run = other.run(case, list(dict.fromkeys([*ports, *outputs])))
        if any(run.failure_at(port) for port in outputs) == engine_failed:
            return True
    return False


def _fails(other: Other, case: Case, ports: list[Port]) -> bool:
    run = other.run(case, ports)
    return any(run.failure_at(port) for port in ports)


def _varies(answers: Iterator[bool]) -> bool:
    first = next(answers)
    return any(answer != first for answer in answers)
