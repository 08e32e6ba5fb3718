"""From a case that came near the change to one like it: other data, other settings or other neighbours."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import replace

from parity.flow.case import Case, Edge, Node, Port
from parity.fuzz.plan import Plan
from parity.strategies.draw import Draw, UnfitError, strategy_of
from parity.strategies.graphs import flows
from parity.strategies.other import tweaks
from parity.strategies.recipes import Aim, Recipe
from parity.strategies.seeded import example

CUT_SHARE = 0.7  # of the mutants keep only the target and what it reads
FAN_SHARE = 0.5  # of those become a fan
FAN = 5
REDRAWN_SHARE = 0.4  # of the nodes of a fan; the others are edited blindly, which needs no engine
DETOUR_SHARE = 0.5  # of the nodes that are put above the target: one that an export leaves out, or a split
STEPS = (1, 1, 1, 2, 2, 3)  # mutations in one mutant


class Mutator:
    """Makes one mutant. The generators draw whatever is new, so that it fits the frames that reach it."""

    def __init__(self, plan: Plan, recipe: Recipe, number: int, names_read: Mapping[str, int] | None = None) -> None:
        self._plan, self._recipe, self._number = plan, recipe, number
        self._names_read = names_read or {}
        self._dice = plan.dice(number, "mutant")
        self._features: tuple[str, ...] = ()

    def mutant(self, case: Case, target: Node, features: tuple[str, ...] = (), rows_matter: bool = True) -> Case:
        """`rows_matter` is false while it is the exported code that must change, which no row has a say in."""
        self._features = features
        case = replace(case, program=[])
        if self._dice.random() < CUT_SHARE:
            # An export shows what a gate or a split does only through the nodes below it.
            below = [node.id for node in case.nodes if any(edge.source.node == target.id for edge in node.inputs)]
            case = case.upstream([target.id, *below] if target.routes else [target.id])
            if _can_be_copied(target) and self._dice.random() < FAN_SHARE:
                return self._fan(case, target, rows_matter)
        mutations: dict[Callable[[Case, int], Case], float] = {
            self._other_rows: 5 if rows_matter else 0.3,
            self._drawn_again: 4,
            self._other_setting: 5,
            self._other_name: 1.5,
            self._other_type: 1.5,
            self._node_above: 2,
            self._node_below: 1,
        }
        for mutate in self._dice.choices(list(mutations), list(mutations.values()), k=self._dice.choice(STEPS)):
            if any(node.id == target.id for node in case.nodes):
                case = mutate(case, target.id)
        return case

    def _fan(self, case: Case, target: Node, rows_matter: bool) -> Case:
        """Copies of the target side by side, each with other settings. They cost far less than a case each."""
        first_id = max(node.id for node in case.nodes) + 1
        if rows_matter and self._dice.random() < 0.5:
            case = self._other_rows(case, target.id)
            first_id = max(first_id, *(node.id + 1 for node in case.nodes))
        copies = [replace(target, id=first_id + place, extra={}) for place in range(FAN)]
        case = replace(case, nodes=[*case.without([target.id]).nodes, *map(copy.deepcopy, copies)])
        drawn = [node.id for node in copies if target.inputs and self._dice.random() < REDRAWN_SHARE]
        if drawn:
            case = self._generated(Aim(start=case, redraw=drawn))
        for node in copies:
            if node.id not in drawn:
                for _ in range(self._dice.choice(STEPS)):
                    case = self._other_setting(case, node.id)
        return case

    def _seed(self) -> str:
        return f"{self._plan.seed} {self._number} {self._dice.random()}"

    def _generated(self, aim: Aim) -> Case:
        return example(flows(self._recipe, replace(aim, also=(*aim.also, *self._features))), self._seed())

    def _tweaked(self, case: Case, tweak: Callable[[Draw, Case], Case]) -> Case:
        def attempt(g: Draw) -> Case:
            try:
                return tweak(g, case.copy())
            except UnfitError:
                return case

        return example(strategy_of(attempt, self._features, words=self._recipe.words), self._seed())

    def _other_rows(self, case: Case, target: int) -> Case:
        sources = tuple(node.id for node in case.upstream([target]).nodes if not node.inputs)
        return self._generated(Aim(start=case, redraw=sources))

    def _drawn_again(self, case: Case, target: int) -> Case:
        return self._generated(Aim(start=case, redraw=(target,)))

    def _other_setting(self, case: Case, target: int) -> Case:
        paths = self._plan.releases[0].paths.get(case.node(target).type, {})
        clues = tweaks.Clues(paths, self._names_read, self._recipe.words)
        return self._tweaked(case, lambda g, draft: tweaks.other_setting(g, draft, target, clues))

    def _other_name(self, case: Case, target: int) -> Case:
        return self._tweaked(case, lambda g, draft: tweaks.other_name(g, draft, self._recipe.words))

    def _other_type(self, case: Case, target: int) -> Case:
        return self._tweaked(case, lambda g, draft: tweaks.other_type(g, draft, target))

    def _node_below(self, case: Case, target: int) -> Case:
        return self._generated(Aim(start=case.upstream([target]), grow=1))

    def _node_above(self, case: Case, target: int) -> Case:
        """Put a new node between the target and one of its inputs."""
        node = case.node(target)
        if not node.inputs:
            return case
        edge = self._dice.choice(node.inputs)
        above = case.upstream([edge.source.node])
        # With the target's id taken, a new node cannot get it, nor the folders that are named after it.
        others = [replace(other, settings=None, inputs=[]) for other in case.nodes if other not in above.nodes]
        also = ("detours",) if self._dice.random() < DETOUR_SHARE else ()
        grown = self._generated(Aim(start=replace(above, nodes=[*others, *above.nodes]), grow=1, also=also))
        taken = {other.id for other in case.nodes}
        new = [other for other in grown.nodes if other.id not in taken and other.inputs and other.settings is not None]
        if not new or new[0].traits.ends_flow:
            return case
        added = [other for other in grown.upstream([new[0].id]).nodes if other.id not in taken]
        port = Port(new[0].id, self._dice.randrange(new[0].handles))
        inputs = [Edge(port, other.slot) if other == edge else other for other in node.inputs]
        place = [other.id for other in case.nodes].index(target)
        nodes = [*case.nodes[:place], *added, replace(node, inputs=inputs), *case.nodes[place + 1 :]]
        return replace(grown, nodes=nodes)


def _can_be_copied(node: Node) -> bool:
    """A node that ends a flow has a name or a folder of its own, and an inline table has no settings to vary."""
    is_plain = not (node.traits.ends_flow or node.traits.routes)
    return is_plain and "raw_data_format" not in (node.settings or {})
