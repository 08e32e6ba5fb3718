"""Giving a divergence a case of its own: as little of the flow as still shows it at an output."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from parity.flow import edits, freezing
from parity.flow.case import Case, Edge, Node, Port
from parity.flow.formula_text import draws_at_random, with_fixed_draws
from parity.flow.shapes import FrozenFrame
from parity.outcome import Divergence, Outcome, Verdict
from parity.worker.open_case import OpenCase
from parity.worker.running.engine import EngineRun

CompareOutputs = Callable[[OpenCase], Outcome]


def isolated(
    opened: OpenCase, compare_outputs: CompareOutputs, engine: EngineRun, flow: Case, node: Node, verdict: Verdict
) -> Divergence | None:
    """The divergence at a node, as the smallest case shows it. None if it shows in none of them."""
    for case in _small_cases(opened, engine, flow, node):
        part = opened.part(case)
        causes = (cause for cause in compare_outputs(part).causes if (cause.node, cause.verdict) == (node.id, verdict))
        if cause := next(causes, None):
            return replace(cause, inputs=part.input_profiles(case.node(node.id)))
    return None


def on_frames(opened: OpenCase, engine: EngineRun, flow: Case, node: Node) -> Case | None:
    """The node alone, on the engine's frames of its inputs. None if one of those is missing."""
    above = _with_viewers(flow.upstream([node.id]), flow, node)
    if freezing.has_own_tables(above, node):
        return above
    # An input that is frozen already is no output of the engine's run, and brings its frame along.
    frames = {}
    for source in (edge.source for edge in node.inputs):
        if path := freezing.frozen_path(flow.node(source.node)):
            frames[source] = FrozenFrame(path, flow.files[path])
        else:
            frames |= engine.frames([source])
    return freezing.freeze_inputs(above, node.id, frames, opened.first_free_id)


def with_each_draw_fixed(opened: OpenCase, engine: EngineRun, node: Node) -> Iterator[Case]:
    """The node on frames, with its random calls held to their least values, and then to their greatest."""
    alone = on_frames(opened, engine, engine.case, node)
    for place in (0, -1):
        settings = with_fixed_draws(node.settings, place)
        if draws_at_random(settings):  # a limit may be a parameter
            settings = with_fixed_draws(engine.case.resolve(node.settings), place)
        if alone and not draws_at_random(settings):
            nodes = [replace(own, settings=settings) if own.id == node.id else own for own in alone.nodes]
            yield replace(alone, nodes=nodes)


def _small_cases(opened: OpenCase, engine: EngineRun, flow: Case, node: Node) -> Iterator[Case]:
    """The node on frames; with the flow above it; and with all that is not below it."""
    alone = on_frames(opened, engine, flow, node)
    if alone:
        yield alone
    above = _with_viewers(flow.upstream([node.id]), flow, node)
    if alone is None or not freezing.has_own_tables(above, node):
        yield above
    readers = [other.id for other in flow.nodes if any(edge.source.node == node.id for edge in other.inputs)]
    in_company = _with_viewers(flow.without(readers), flow, node)
    if len(in_company.nodes) > len(above.nodes):
        yield in_company


def _with_viewers(part: Case, flow: Case, node: Node) -> Case:
    """An export gives the frames of a node that routes only to a node below it."""
    ports: list[Port] = edits.consumed_ports(flow, node.id) if node.routes else []
    viewers = [Node(number, "explore_data", {}, [Edge(port)]) for number, port in enumerate(ports, edits.free_id(flow))]
    return edits.tidy(replace(part, nodes=[*part.nodes, *viewers], program=[]))
