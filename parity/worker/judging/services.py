"""Cutting off what needs a service, so that the rest of a flow can still be compared."""

from dataclasses import replace

from parity.flow.case import WAIVERS_KEY, Case, Edge, Node
from parity.outcome import Unchecked, Verdict
from parity.worker.stores.scratch import needed_service


def without_services(case: Case) -> tuple[Case, list[Unchecked]]:
    """What flows into a node that needs a service is written to a file in its place, and compared there."""
    needs = {node.id: service for node in case.nodes if (service := needed_service(case, node))}
    if not needs:
        return case, []
    rest = case.without(needs)
    kept = {node.id for node in rest.nodes}
    free_id = max(node.id for node in case.nodes) + 1
    nodes, notes = list(rest.nodes), []
    for node in case.nodes:
        if node.id in kept:
            continue
        reaching = [edge for edge in node.inputs if edge.source.node in kept]
        if node.id in needs and len(reaching) == len(node.inputs):
            notes.append(_note(node, needs[node.id]))
        if node.id in needs and reaching:
            nodes.append(replace(_file_writer(node.id, reaching.pop(0)), extra={WAIVERS_KEY: node.waivers}))
        for edge in reaching:
            nodes.append(_file_writer(free_id, edge))
            free_id += 1
    return replace(case, nodes=nodes), notes


def _note(node: Node, service: str) -> Unchecked:
    if node.traits.ends_flow and node.inputs:
        reason = f"needs {service}, so the frame that reaches it was compared in its place"
        return Unchecked(Verdict.MATCH, node.id, node.kind, reason)
    return Unchecked(Verdict.NEEDS_SERVICE, node.id, node.kind, f"needs {service}")


def _file_writer(node_id: int, edge: Edge) -> Node:
    settings = {
        "name": "frame.parquet",
        "directory": f"out/{node_id}",
        "file_type": "parquet",
        "write_mode": "overwrite",
        "table_settings": {"file_type": "parquet"},
    }
    return Node(node_id, "output", {"output_settings": settings}, [Edge(edge.source)])
