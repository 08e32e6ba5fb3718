"""Whole flows, grown node by node from the engine's frames so far."""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from parity.errors import InputError
from parity.flow.case import Case, Edge, Node, Port
from parity.outcome import About, Profile
from parity.strategies import nodes, surroundings  # noqa: F401 - registers the generators
from parity.strategies.choices import UnfitError
from parity.strategies.draw import NODE_KINDS, Draw, NodeKind

MAX_NODES = 16
ATTEMPTS = 4  # at one node, before the flow goes on without it
KEEP_REJECTED = 0.12  # the engine may be the side that is wrong, but mostly both sides fail
KEEP_EMPTY = 0.15
KEEP_CHANCE = 0.25
_SIZES = {1: 3, 2: 4, 3: 5, 4: 5, 5: 4, 6: 3, 8: 2, 12: 0.5}  # nodes after the first


@dataclass
class Recipe:
    peek: Callable[[Case], list[Profile] | None]
    weights: Mapping[str, float]  # by node type
    avoid: Callable[[Case, Node, list[Profile]], bool] | None = None  # for a node, given its inputs


@dataclass
class _Output:
    port: Port
    profile: Profile
    gated: bool
    used: bool = False


def weights_for(flowfile: About, focus: Sequence[str] = ()) -> dict[str, float]:
    """The node types that can be drawn for this Flowfile, or those of them that a run is to focus on."""
    known = {
        name: kind.weight for name, kind in NODE_KINDS.items() if name in flowfile.settings or name == "custom_node"
    }
    if unknown := [name for name in focus if name not in known]:
        raise InputError(f"cannot generate the node type {unknown[0]!r}; choose from {', '.join(sorted(known))}")
    return {name: weight for name, weight in known.items() if not focus or name in focus}


def draw_case(g: Draw, recipe: Recipe, only: str | None = None, width: int = 1) -> Case:
    """With `only`, a fan: `width` nodes of that type side by side, and the sources that they share."""
    return _Builder(g, recipe).fan(NODE_KINDS[only], width) if only else _Builder(g, recipe).flow()


class _Builder:
    def __init__(self, g: Draw, recipe: Recipe) -> None:
        self.g, self.recipe = g, recipe
        self.plain: list[Node] = []  # the same nodes without parameter references, which the engine's draft runs
        self.outputs: list[_Output] = []
        self.stopped = False
        ids = range(1, 2 * MAX_NODES)
        self.ids = g.some(ids, MAX_NODES, MAX_NODES) if "shuffled-ids" in g.features else list(ids)
        sources = {name: weight for name, weight in recipe.weights.items() if NODE_KINDS[name].inputs == (0,)}
        self.sources = sources or {"manual_input": 1.0}
        self.steps = {name: weight for name, weight in recipe.weights.items() if name not in sources}
        if "development-mode" in g.features:
            g.case.settings["execution_mode"] = "Development"

    def fan(self, kind: NodeKind, width: int) -> Case:
        """No node stands below another to hide its result, and each gets the whole table."""
        self.g.wanted_types, self.sources = kind.needs, {"manual_input": 1.0}
        inputs = self.choose_inputs(kind, fresh=True)
        for place in range(width):
            self.add(kind, inputs, insist=place == 0)
            self.g.choices.next_turn()
        return self.finished()

    def flow(self) -> Case:
        g = self.g
        swarm = [g.weighted(self.steps) for _ in range(g.pick((2, 3, 4, 6, 12)))] if self.steps else []
        needs = [NODE_KINDS[name].needs for name in swarm[:3]]
        g.wanted_types = [
            t for t in dict.fromkeys(sum(needs, ())) for _ in range(max(need.count(t) for need in needs))
        ][:4]
        self.add_source()
        for _ in range(g.weighted(_SIZES) if swarm else 0):
            if self.stopped or len(self.plain) > MAX_NODES - 6:
                break
            branches = [output for output in self.outputs if output.gated and not output.used]
            if branches and "union" in self.steps and g.chance(0.5):
                self.rejoin(branches[-2:], NODE_KINDS[g.pick(swarm)])
            else:
                kind = NODE_KINDS[g.pick(swarm)]
                self.add(kind, self.choose_inputs(kind))
        return self.finished()

    def rejoin(self, branches: list[_Output], step: NodeKind) -> None:
        """The usual way out of a gate: work on one branch, then a union with the other."""
        count = len(self.outputs)
        if 1 in step.inputs and self.attempt(step, branches[-1:]) and len(self.outputs) > count:
            branches = [*branches[:-1], self.outputs[-1]]
        if len({output.port.node for output in branches}) == 2 and not self.stopped:
            self.attempt(NODE_KINDS["union"], self.g.some(branches, 2, 2))
        else:
            self.add(NODE_KINDS["union"], self.choose_inputs(NODE_KINDS["union"]))

    def finished(self) -> Case:
        # An export returns only a final node's first output, and a gate shows only in the code of a node below it.
        for output in [o for o in self.outputs if not o.used and self.g.case.node(o.port.node).routes]:
            if not self.stopped and len(self.plain) < MAX_NODES and self.g.chance(0.85):
                below = "sort" if output.gated and self.g.chance(0.8) else "explore_data"
                self.attempt(NODE_KINDS[below], [output])
        if self.g.sometimes("stale-settings", 0.1) and self.outputs and len(self.plain) < MAX_NODES:
            unset = Node(self.ids[len(self.plain)], "sort", None, [Edge(self.outputs[0].port)])  # dropped on the canvas
            self.g.case.nodes.append(unset)
        if not self.plain:
            self.recipe = replace(self.recipe, avoid=None)
            self.attempt(NODE_KINDS["manual_input"], [], insist=True)
        return self.g.case

    def add_source(self) -> _Output | None:
        before = len(self.outputs)
        for _ in range(ATTEMPTS):
            if self.stopped or self.attempt(NODE_KINDS[self.g.weighted(self.sources)], []):
                break
        return self.outputs[-1] if len(self.outputs) > before else None

    def add(self, kind: NodeKind, inputs: list[_Output] | None, insist: bool = False) -> None:
        for attempt in range(ATTEMPTS):
            if self.stopped or inputs is None or self.attempt(kind, inputs, insist and attempt == 0):
                return

    def choose_inputs(self, kind: NodeKind, fresh: bool = False) -> list[_Output] | None:
        """Mostly the newest output, which makes chains. Older ones make fan-out, diamonds and self-joins."""
        g = self.g
        chosen: list[_Output] = []
        for place in range(g.option(kind.inputs)):
            # A saved flow keeps one handle per pair of nodes, and lists an input once.
            taken = {output.port.node: output for output in chosen}
            free = [o for o in self.outputs if o.port.node not in taken or (kind.sides and taken[o.port.node] is o)]
            unused = [output for output in free if not output.used and output not in chosen]
            if not free or (place and not unused and g.chance(0.8 if fresh else 0.45)):
                if (source := self.add_source()) is None:
                    return None
                chosen.append(source)
            else:
                chosen.append(unused[-1] if unused and g.chance(0.8) else g.pick(free))
        return g.some(chosen, len(chosen), len(chosen))

    def attempt(self, kind: NodeKind, inputs: Sequence[_Output], insist: bool = False) -> bool:
        g = self.g
        before = replace(g.case, settings=dict(g.case.settings), groups=list(g.case.groups))
        before.files, before.arguments = dict(g.case.files), dict(g.case.arguments)
        try:
            if self.place(kind, inputs, insist):
                return True
        except UnfitError:
            pass
        g.case = before
        return False

    def place(self, kind: NodeKind, inputs: Sequence[_Output], insist: bool) -> bool:
        g, profiles = self.g, [output.profile for output in inputs]
        g.node_id, g.node_type = self.ids[len(self.plain)], kind.type
        g.slots = ["right" if place and kind.sides else "main" for place in range(len(inputs))]
        settings = kind.draw(g, *profiles)
        edges = [Edge(output.port, slot) for output, slot in zip(inputs, g.slots, strict=True)]
        plain = Node(g.node_id, g.node_type, settings, edges)
        if profiles and not plain.traits.ends_flow and g.sometimes("field-config"):
            settings["output_field_config"] = surroundings.field_config(g, profiles[0])
        node = replace(plain, settings=copy.deepcopy(settings) if "parameters" in g.features else settings, extra={})
        if g.sometimes("parameters"):
            surroundings.parameterise(g, node)
        surroundings.annotate(g, node)
        case = replace(g.case, nodes=[*g.case.nodes, node])
        if self.recipe.avoid and self.recipe.avoid(case, node, profiles):
            return False
        results = (
            []
            if plain.traits.ends_flow
            else self.recipe.peek(replace(case.with_arguments_as_defaults(), nodes=[*self.plain, plain]))
        )
        if not ((insist and results is not None) or self.worth_keeping(results, profiles)):
            return False
        g.case, self.stopped = case, results is None
        self.plain.append(plain)
        gated = plain.traits.can_close or (all if kind.type == "union" else any)(output.gated for output in inputs)
        for output in inputs:
            output.used = True
        for handle, result in enumerate(results or []):
            if kind.type == "union" and any(output.gated for output in inputs):  # a closed branch brings no columns
                shared = set.intersection(
                    *(set(output.profile.names) for output in inputs if gated or not output.gated)
                )
                result = replace(result, columns=tuple(column for column in result.columns if column.name in shared))
            if result.columns:
                self.outputs.append(_Output(Port(node.id, handle), result, gated))
        return True

    def worth_keeping(self, results: list[Profile] | None, inputs: list[Profile]) -> bool:
        """Errors, empty frames and chance all end what can be compared further down."""
        if results is None:
            return self.g.chance(KEEP_REJECTED)
        if results and all(result.rows == 0 for result in results) and any(table.rows for table in inputs):
            return self.g.chance(KEEP_EMPTY)
        if any(_chance(result) for result in results) and not any(_chance(table) for table in inputs):
            return self.g.chance(KEEP_CHANCE)
        return True


def _chance(table: Profile) -> bool:
    return table.rows is None or any("chance" in column.traits for column in table.columns)
