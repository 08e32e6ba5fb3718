"""Finding the first node at which an export leaves the engine."""

import bisect
from dataclasses import replace
from functools import cache

import polars as pl

from parity.flow.case import Case, Edge, Node, Port
from parity.outcome import Divergence, Profile, Verdict
from parity.sides import Side
from parity.worker.exports import export, run_export
from parity.worker.graphs import Graph, open_graph, predicted_schema
from parity.worker.judge import compare_at, failed, first_failure
from parity.worker.runs import EngineRun
from parity.worker.scratch import Scratch
from parity.worker.tables import profile


def locate(scratch: Scratch, case: Case, engine: EngineRun, side: Side, verdict: Verdict) -> Divergence | None:
    """Export with every node returned. That changes the code, so None means that it shows only in composition."""
    nodes = engine.case.nodes
    finals = {node.id for node in engine.case.finals()}

    @cache
    def trial(count: int) -> tuple[Divergence | None, bool]:
        """The first divergence among the first nodes, and whether its node is certain."""
        probed, ports = _with_probes(replace(case, nodes=nodes[:count]), finals)
        scratch.reset_outputs(probed)
        graph = open_graph(probed)
        made = export(
            graph, side, {probe.node: probe.node for port, probe in ports.items() if port.node not in writers}
        )
        if made.refusal:
            return None, False
        run = None if made.failure else run_export(probed, made)
        last = nodes[count - 1]
        if run is None or run.failure:
            if not all(isinstance(engine.value(port), pl.DataFrame | None) for port in ports):
                return None, False
            cause = failed(side, Verdict.CODE_ERROR if run else Verdict.EXPORT_ERROR, (run or made).failure, last)
            return _with_inputs(cause, engine, graph), False
        causes = (compare_at(side, engine, run, port, probe) for port, probe in ports.items())
        return _with_inputs(next(filter(None, causes), None), engine, graph), True

    writers = {node.id for node in nodes if node.traits.writes}
    cause, certain = trial(len(nodes))
    if not certain:  # the script fails as a whole, so find the shortest run of nodes that does not agree
        count = bisect.bisect_left(range(1, len(nodes)), True, key=lambda count: trial(count)[0] is not None) + 1
        cause = trial(count)[0]
    if (
        cause is None and verdict == Verdict.ENGINE_ERROR
    ):  # the engine names its node, whatever the probes did to the export
        culprit, failure = first_failure(engine)
        cause = _with_inputs(failed(side, verdict, failure, culprit), engine, open_graph(case))
    return cause


def _with_probes(case: Case, finals: set[int]) -> tuple[Case, dict[Port, Port]]:
    """An export returns only a node's first output, and for some nodes no frame. A viewer below each one does."""
    nodes, ports = list(case.nodes), {}
    free_id = max(node.id for node in nodes) + 1
    for node in case.nodes:
        if node.id in finals or not node.routes:
            ports[Port(node.id)] = Port(node.id)
            continue
        for handle in range(node.handles):
            nodes.append(Node(free_id, "explore_data", {}, [Edge(Port(node.id, handle))]))
            ports[Port(node.id, handle)] = Port(free_id)
            free_id += 1
    return replace(case, nodes=nodes), ports


def _with_inputs(cause: Divergence | None, engine: EngineRun, graph: Graph) -> Divergence | None:
    return cause and replace(cause, inputs=input_profiles(engine, cause.node, graph))


def input_profiles(engine: EngineRun, node_id: int | None, unrun: Graph | None = None) -> list[Profile]:
    profiles = []
    for edge in [] if node_id is None else engine.case.node(node_id).inputs:
        frame = engine.ungated(edge.source)
        if not isinstance(frame, pl.DataFrame):
            profiles.append(Profile((), None, skipped=engine.value(edge.source) is None))
            continue
        predicted = unrun and (predicted_schema(unrun, Port(edge.source.node)) or {})
        wrong = unrun is not None and predicted != {name: str(dtype) for name, dtype in frame.schema.items()}
        found = profile(frame, engine.model.promise(edge.source))
        profiles.append(replace(found, mispredicted=wrong, skipped=engine.value(edge.source) is None))
    return profiles
