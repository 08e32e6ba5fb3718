"""Whether a divergence in a small case is certain, or comes and goes with chance."""

from collections.abc import Iterator
from functools import lru_cache

from parity.flow import freezing
from parity.flow.case import Node, Port
from parity.flow.formula_text import draws_at_random
from parity.flow.tables import to_frozen
from parity.oracle.experiment import arranged
from parity.oracle.promise import Promise
from parity.outcome import Divergence, Likeness, Verdict
from parity.reruns import EVEN, UNSUSPECTED, always, only_on_the_side
from parity.worker.judging.comparing import difference_at
from parity.worker.judging.outputs import WrongOutput, wrong_outputs
from parity.worker.open_case import OpenCase
from parity.worker.running.engine import EngineRun, all_ports
from parity.worker.running.runs import Other, Run

ARRANGEMENTS = 16


def is_repeatable(small: OpenCase, other: Other, cause: Divergence) -> bool:
    if cause.verdict is Verdict.MISMATCH:
        return engine_agrees_with_itself(small)
    if cause.verdict is Verdict.EXPORT_ERROR or cause.node is None:
        return True
    node = small.live.node(cause.node)
    if not _meets_chance(small.engine, node):
        return True

    def shows_again() -> Divergence | None:
        return other.compare_part(OpenCase(small.scratch, small.asked, small.reference)).find(cause, Likeness.KIND)

    if not always(shows_again, EVEN, seen=2):  # in the whole flow and in the small case
        return False
    return len(set(_fails_on_other_orders(small, node))) <= 1


def rests_on_chance(engine: EngineRun, port: Port) -> bool:
    """Whether the engine may have another result for this output than its promise allows for."""
    return bool(engine.model.experiments_above([port.node])) or _meets_chance(engine, engine.case.node(port.node))


def only_the_side_varies(opened: OpenCase, engine: EngineRun, wrong: WrongOutput) -> bool:
    def is_wrong(run: Run) -> bool:
        return bool(wrong_outputs(opened, engine, run, [wrong.port]))

    again = wrong.run.again
    if again is None or (wrong.failure and _meets_chance(engine, engine.case.node(wrong.port.node))):
        return False
    return only_on_the_side(
        lambda: is_wrong(again()), lambda: is_wrong(opened.run_engine(engine.case).as_run([wrong.port]))
    )


@lru_cache(maxsize=1)  # the next side often has the same small case
def engine_agrees_with_itself(small: OpenCase) -> bool:
    """A last guard against chance that no rule knows of."""
    ports = [port for port in small.finals if not small.engine.fails_at(port)]

    def gives_the_same() -> bool:
        rerun = small.run_engine(small.live).as_run(ports)
        return not any(rerun.failure_at(port) or difference_at(small.engine, rerun, port) for port in ports)

    return always(gives_the_same, UNSUSPECTED, seen=1)


def _meets_chance(engine: EngineRun, node: Node) -> bool:
    """Whether chance can decide if a node fails."""
    promise = engine.model.promise
    above = engine.case.upstream(edge.source.node for edge in node.inputs)
    if any(_is_open(promise(port)) for port in all_ports(above)):  # a lazy error can surface far below its node
        return True
    if not engine.fails_at(Port(node.id)):
        # If the engine gives one result for every order of the rows, then no order excuses an error.
        return _is_open(promise(Port(node.id)))
    # No rule and no experiment has seen the result of a node that fails.
    is_random = bool(node.inputs) and draws_at_random(node.settings)
    has_exact_inputs = all(engine.model.is_exact(edge.source) for edge in node.inputs)
    return node.traits.holds_code or is_random or not has_exact_inputs


def _is_open(promise: Promise) -> bool:
    return promise.may_fail or not promise.determined


def _fails_on_other_orders(small: OpenCase, node: Node) -> Iterator[bool]:
    """Whether the engine does. Some orders are free though they never change from run to run, as that of a join."""
    engine = small.engine
    flows = [engine.model.flow(source) for source in engine.frames(edge.source for edge in node.inputs)]
    if all(flow.promise.total for flow in flows):
        return
    for number in range(ARRANGEMENTS):
        frames = {flow.port: frame for flow in flows if (frame := to_frozen(arranged(flow, number)))}
        case = freezing.with_frames(engine.case, frames, small.first_free_id).upstream([node.id])
        yield small.run_engine(case).fails_at(Port(node.id))
