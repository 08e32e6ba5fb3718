"""Passes over nodes and what surrounds them."""

from collections.abc import Iterator
from dataclasses import replace

from parity.findings.shrink.attempt import Attempt, State, spans, without
from parity.flow import edits
from parity.flow.case import Case, Edge, Port


def cut_to_cause(state: State) -> Iterator[Attempt]:
    case = state.case
    finals = [node.id for node in case.finals()]
    if state.cause.node is not None:
        yield Attempt(edits.tidy(case.upstream([state.cause.node])))
    for span in spans(len(finals)):
        yield Attempt(edits.tidy(case.upstream(without(finals, span))))
    for span in spans(len(case.nodes)):
        if span.start:
            yield Attempt(edits.tidy(replace(case, nodes=case.nodes[: span.start])))


def freeze_inputs(state: State) -> Iterator[Attempt]:
    """Put the engine's frame in the place of everything above a node."""
    case = state.case
    for node in reversed(case.nodes):
        ports = edits.consumed_ports(case, node.id)
        if ports and not edits.is_table(node):
            tables = state.worker.tables(case, ports)
            if len(tables) == len(ports):
                yield Attempt(
                    edits.freeze(case, node.id, tables), f"the rows of node {node.id} come from a manual input"
                )


def drop_nodes(state: State) -> Iterator[Attempt]:
    case = state.case
    for node in reversed(case.nodes):
        for source in dict.fromkeys(edge.source for edge in node.inputs):
            yield Attempt(_bypassed(case, node.id, source))
        for span in spans(len(node.inputs)) if node.traits.any_inputs else ():
            fewer = replace(node, inputs=without(node.inputs, span))
            nodes = [fewer if other is node else other for other in case.nodes]
            unread = " or ".join(str(edge.source.node) for edge in node.inputs[span])
            yield Attempt(_pruned(case, replace(case, nodes=nodes)), f"node {node.id} does not read node {unread}")


def _bypassed(case: Case, node_id: int, source: Port) -> Case:
    nodes = []
    for node in (node for node in case.nodes if node.id != node_id):
        inputs = [Edge(source if edge.source.node == node_id else edge.source, edge.slot) for edge in node.inputs]
        nodes.append(replace(node, inputs=list(dict.fromkeys(inputs))))
    return _pruned(case, replace(case, nodes=nodes), source.node)


def _pruned(before: Case, after: Case, *kept: int) -> Case:
    return edits.tidy(after.upstream([*kept, *(node.id for node in before.finals())]))


def drop_surroundings(state: State) -> Iterator[Attempt]:
    case = state.case
    yield Attempt(edits.bare(case))
    if case.arguments:
        yield Attempt(case.with_arguments_as_defaults(), "the arguments are made the defaults", "arguments")
    for name in (parameter["name"] for parameter in case.parameters):
        yield Attempt(edits.inline_parameters(case, [name]), f"the parameter {name!r} is written out", "parameters")
    for key in sorted(case.settings.keys() - {"parameters"}):
        yield Attempt(
            replace(case, settings={k: v for k, v in case.settings.items() if k != key}), f"{key} is left out", key
        )
    for node in case.nodes:
        for key in node.extra:
            plainer = replace(node, extra={k: v for k, v in node.extra.items() if k != key})
            nodes = [plainer if other is node else other for other in case.nodes]
            yield Attempt(edits.tidy(replace(case, nodes=nodes)), f"node {node.id} has no {key}", key)
    used = {node.extra.get("group_id") for node in case.nodes} | {group.get("parent_group_id") for group in case.groups}
    for group in (group for group in case.groups if group["id"] not in used):
        yield Attempt(replace(case, groups=[other for other in case.groups if other is not group]))


def renumber(state: State) -> Iterator[Attempt]:
    yield Attempt(state.case.renumbered())
