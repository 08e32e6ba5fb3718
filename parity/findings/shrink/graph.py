"""Passes over nodes and what surrounds them."""

from collections.abc import Iterator
from dataclasses import replace

from parity.findings.reducing import spans, without
from parity.findings.shrink.state import ShrinkState
from parity.flow import edits, freezing
from parity.flow.case import Case, Edge, Port
from parity.flow.edits import Edit


def cut_to_cause(state: ShrinkState) -> Iterator[Edit]:
    case = state.case
    finals = [node.id for node in case.finals()]
    if state.cause.node is not None:
        yield Edit(edits.tidy(case.upstream([state.cause.node])))
    for span in spans(len(finals)):
        yield Edit(edits.tidy(case.upstream(without(finals, span))))
    for span in spans(len(case.nodes)):
        if span.start:
            yield Edit(edits.tidy(replace(case, nodes=case.nodes[: span.start])))


def freeze_inputs(state: ShrinkState) -> Iterator[Edit]:
    """Put the engine's frame in the place of everything above a node."""
    case = state.case
    for node in reversed(case.nodes):
        ports = edits.consumed_ports(case, node.id)
        if not ports or freezing.is_table(node):
            continue
        frames = state.worker.frames(case, ports)
        if len(frames) == len(ports) and (frozen := freezing.with_editable_frames(freezing.freeze(case, frames))):
            words = f"the rows of node {node.id} come from a manual input"
            yield Edit(freezing.with_manual_inputs(frozen), words)


def use_manual_inputs(state: ShrinkState) -> Iterator[Edit]:
    yield Edit(freezing.with_manual_inputs(state.case))


def drop_nodes(state: ShrinkState) -> Iterator[Edit]:
    case = state.case
    for node in reversed(case.nodes):
        for source in dict.fromkeys(edge.source for edge in node.inputs):
            yield Edit(_bypassed(case, node.id, source))
        for span in spans(len(node.inputs)) if node.traits.any_inputs else ():
            fewer = replace(node, inputs=without(node.inputs, span))
            nodes = [fewer if other is node else other for other in case.nodes]
            unread = " or ".join(str(edge.source.node) for edge in node.inputs[span])
            yield Edit(_pruned(case, replace(case, nodes=nodes)), f"node {node.id} does not read node {unread}")


def _bypassed(case: Case, node_id: int, source: Port) -> Case:
    nodes = []
    for node in (node for node in case.nodes if node.id != node_id):
        inputs = [Edge(source if edge.source.node == node_id else edge.source, edge.slot) for edge in node.inputs]
        nodes.append(replace(node, inputs=list(dict.fromkeys(inputs))))
    return _pruned(case, replace(case, nodes=nodes), source.node)


def _pruned(before: Case, after: Case, *kept: int) -> Case:
    return edits.tidy(after.upstream([*kept, *(node.id for node in before.finals())]))


def drop_surroundings(state: ShrinkState) -> Iterator[Edit]:
    case = state.case
    yield Edit(edits.bare(case))
    if case.arguments:
        yield Edit(case.with_arguments_as_defaults(), "the arguments are made the defaults", "arguments")
    for name in (parameter["name"] for parameter in case.parameters):
        yield Edit(edits.inline_parameters(case, [name]), f"the parameter {name!r} is written out", "parameters")
    for key in sorted(case.settings.keys() - {"parameters"}):
        yield Edit(
            replace(case, settings={k: v for k, v in case.settings.items() if k != key}), f"{key} is left out", key
        )
    for node in case.nodes:
        for key in node.extra:
            plainer = replace(node, extra={k: v for k, v in node.extra.items() if k != key})
            nodes = [plainer if other is node else other for other in case.nodes]
            yield Edit(edits.tidy(replace(case, nodes=nodes)), f"node {node.id} has no {key}", key)
    used = {node.extra.get("group_id") for node in case.nodes} | {group.get("parent_group_id") for group in case.groups}
    for group in (group for group in case.groups if group["id"] not in used):
        yield Edit(replace(case, groups=[other for other in case.groups if other is not group]))


def renumber(state: ShrinkState) -> Iterator[Edit]:
    yield Edit(state.case.renumbered())
