"""From a case that came near the change to one like it: other data, other settings or other neighbours."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from more_itertools import roundrobin, take

from parity.flow.case import Case, Edge, Node, Port
from parity.flow.edits import Edit
from parity.fuzz.plan import Plan
from parity.strategies.graphs import flows
from parity.strategies.nearby.options import other_options, other_types, shorter_lists
from parity.strategies.recipes import Aim, Recipe
from parity.strategies.seeded import example

CUT_SHARE = 0.7  # of the mutants keep only the target and what it reads
DETOUR_SHARE = 0.5  # of the nodes that are put above the target: one that an export leaves out, or a split
STEPS = (1, 1, 1, 2, 2, 3)  # mutations in one mutant
CONSUMERS = (1, 4, 6)  # an export chains a lone one to the node above, and gives several a variable
MAX_EDITS = 40  # that are made to choose one from, since each copies the case


class Mutator:
    """Makes one mutant. The generators draw whatever is new, so that it fits the frames that reach it."""

    def __init__(self, plan: Plan, recipe: Recipe, number: int) -> None:
        self._plan, self._recipe = plan, recipe
        self._rng = plan.rng(number, "mutant")
        self._features: tuple[str, ...] = ()

    def mutant(self, case: Case, target: Node, features: tuple[str, ...] = (), rows_matter: bool = True) -> Case:
        """`rows_matter` is false while it is the exported code that must change, which no row has a say in."""
        self._features = features
        case = replace(case, program=[])
        if self._rng.random() < CUT_SHARE:
            # An export shows what a gate or a split does only through the nodes below it.
            below = [node.id for node in case.nodes if any(edge.source.node == target.id for edge in node.inputs)]
            case = case.upstream([target.id, *below] if target.routes else [target.id])
        mutations: dict[Callable[[Case, int], Case], float] = {
            self._other_rows: 5 if rows_matter else 0.3,
            self._drawn_again: 8,
            self._other_setting: 3,
            self._other_type: 1,
            self._node_above: 2,
        }
        for mutate in self._rng.choices(list(mutations), list(mutations.values()), k=self._rng.choice(STEPS)):
            if any(node.id == target.id for node in case.nodes):
                case = mutate(case, target.id)
        return case

    def consumed(self, case: Case, target: Node) -> Case:
        """The target with nodes of several other types below it. One that merges gets it on either branch."""
        kinds = [name for name in self._plan.steps if name in self._recipe.weights]
        consumers = self._rng.sample(kinds, min(len(kinds), self._rng.choice(CONSUMERS)))
        if target.traits.ends_flow and target.inputs:
            target = case.node(target.inputs[0].source.node)
        return self._generated(Aim(start=replace(case.upstream([target.id]), program=[]), consumers=consumers))

    def _generated(self, aim: Aim) -> Case:
        return example(flows(self._recipe, replace(aim, also=(*aim.also, *self._features))), self._rng.random())

    def _one_of(self, edits: Iterable[Edit], otherwise: Case) -> Case:
        return self._rng.choice([edit.case for edit in take(MAX_EDITS, edits)] or [otherwise])

    def _other_rows(self, case: Case, target: int) -> Case:
        sources = tuple(node.id for node in case.upstream([target]).nodes if not node.inputs)
        return self._generated(Aim(start=case, redraw=sources))

    def _drawn_again(self, case: Case, target: int) -> Case:
        return self._generated(Aim(start=case, redraw=(target,)))

    def _other_setting(self, case: Case, target: int) -> Case:
        node = case.node(target)
        return self._one_of(roundrobin(other_options(case, node, self._plan.flowfile), shorter_lists(case, node)), case)

    def _other_type(self, case: Case, target: int) -> Case:
        return self._one_of(other_types(case, case.node(target)), case)

    def _node_above(self, case: Case, target: int) -> Case:
        """Put a new node between the target and one of its inputs."""
        node = case.node(target)
        if not node.inputs:
            return case
        edge = self._rng.choice(node.inputs)
        above = case.upstream([edge.source.node])
        # With the target's id taken, a new node cannot get it, nor the folders that are named after it.
        others = [replace(other, settings=None, inputs=[]) for other in case.nodes if other not in above.nodes]
        also = ("detours",) if self._rng.random() < DETOUR_SHARE else ()
        grown = self._generated(Aim(start=replace(above, nodes=[*others, *above.nodes]), grow=1, also=also))
        taken = {other.id for other in case.nodes}
        new = [other for other in grown.nodes if other.id not in taken and other.inputs and other.settings is not None]
        if not new or new[0].traits.ends_flow:
            return case
        added = [other for other in grown.upstream([new[0].id]).nodes if other.id not in taken]
        port = Port(new[0].id, self._rng.randrange(new[0].handles))
        inputs = [Edge(port, other.slot) if other == edge else other for other in node.inputs]
        place = [other.id for other in case.nodes].index(target)
        nodes = [*case.nodes[:place], *added, replace(node, inputs=inputs), *case.nodes[place + 1 :]]
        return replace(grown, nodes=nodes)
