"""Finding the first node at which another side leaves the engine."""

import bisect
from dataclasses import dataclass, replace
from functools import cache

from parity.flow.case import Node, Port
from parity.oracle.compare import Difference
from parity.oracle.evidence import text_digest
from parity.outcome import Divergence, Verdict
from parity.sides import Side
from parity.worker.judging.chance import frames_at
from parity.worker.judging.comparing import column_order_at, difference_at
from parity.worker.running.engine import EngineRun, all_ports
from parity.worker.running.failure import Failure
from parity.worker.running.runs import Other, Run
from parity.worker.trial import Trial


@dataclass
class Departure:
    """A divergence, with what it takes to experiment on it."""

    cause: Divergence
    run: Run  # in which it showed
    port: Port
    failure: Failure | None = None

    def at(self, node: Node) -> "Departure":
        return replace(self, cause=replace(self.cause, node=node.id, node_type=node.kind))


def error_cause(side: Side, verdict: Verdict, failure: Failure) -> Divergence:
    return Divergence(side, verdict, failure.kind, str(failure), digest=text_digest(failure.essence))


def difference_cause(side: Side, verdict: Verdict, found: Difference) -> Divergence:
    cause = Divergence(side, verdict, found.kind, found.message, digest=found.digest)
    return replace(cause, engine=found.engine, other=found.other)


def departure_at(trial: Trial, side: Side, engine: EngineRun, run: Run, port: Port) -> Departure | None:
    """At an output that the engine gives. No node is blamed yet."""
    if failure := run.failure_at(port):
        verdict = Verdict.EXPORT_ERROR if run.exporter_failed else Verdict.CODE_ERROR
        return Departure(error_cause(side, verdict, failure), run, port, failure)
    if found := difference_at(engine, run, port, is_final=port in trial.finals):
        return Departure(difference_cause(side, Verdict.MISMATCH, found), run, port)
    return None


def locate(
    trial: Trial, other: Other, engine: EngineRun, wrong: list[Port], errors_only: bool = False
) -> Departure | None:
    """Run again with every node returned. That changes an export, so None means that it shows only in composition."""
    nodes = engine.case.nodes
    suspects = {node.id for node in engine.case.upstream(port.node for port in wrong).nodes}

    @cache
    def among_first(count: int) -> Departure | None:
        head = replace(engine.case, nodes=nodes[:count])
        ports = [port for port in all_ports(head) if not engine.fails_at(port)]
        run = other.run(head, ports)
        if run.failure:  # as a whole, which names no node
            whole = departure_at(trial, other.side, engine, run, Port(head.nodes[-1].id))
            return whole and whole.at(head.nodes[-1])
        for port in ports:
            if port.node not in suspects or (errors_only and not run.failure_at(port)):
                continue
            if found := departure_at(trial, other.side, engine, run, port):
                return found.at(head.node(port.node))
        return None

    found = among_first(len(nodes))
    if found and found.run.failure:  # so find the shortest run of nodes that does not agree
        agreeing = bisect.bisect_left(range(1, len(nodes)), True, key=lambda count: among_first(count) is not None)
        found = among_first(agreeing + 1)
    return found


def difference_behind_error(trial: Trial, other: Other, engine: EngineRun, node: Node) -> Departure | None:
    """For a node that fails in the engine alone: the first difference above it, if that is why the other side runs."""
    sources = list(dict.fromkeys(edge.source for edge in node.inputs))
    if not sources:
        return None
    port = Port(node.id)
    on_engine_frames = trial.frozen(engine.case, frames_at(engine, sources), [node.id]).upstream([node.id])
    run = other.run(on_engine_frames, [port])
    if run.refusal is None and not run.failure_at(port):  # so it runs the node whatever lies above
        return None
    above = trial.run_engine(engine.case.upstream(source.node for source in sources))
    found = locate(trial, other, above, sources)
    return found if found and not found.failure else None


def locate_column_order(other: Other, engine: EngineRun, run: Run, output: Port) -> Departure | None:
    """The first node above an output whose columns stand in another order, or else that output."""
    found = column_order_at(engine, run, output)
    if found is None:
        return None
    above = engine.case.upstream([output.node])
    port = output
    if any(node.inputs for node in above.nodes[:-1]):
        ports = [port for port in all_ports(above) if not engine.fails_at(port)]
        run = other.run(above, ports)
        reordered = ((port, difference) for port in ports if (difference := column_order_at(engine, run, port)))
        port, found = next(reordered, (output, found))
    return Departure(difference_cause(other.side, Verdict.MATCH, found), run, port).at(above.node(port.node))
