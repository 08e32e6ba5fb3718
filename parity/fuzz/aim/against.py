"""A search against a base: it compares the two engines as well, and notes which changed lines are executed."""

from dataclasses import replace

from parity.findings.scoreboard import ChangedLines
from parity.fuzz.aim.changes import Changes
from parity.fuzz.aim.mutations import Mutator
from parity.fuzz.plan import Drawn, Order, Plan
from parity.fuzz.search import Search
from parity.fuzz.state import SearchState
from parity.ledger.checker import Checker, Examination
from parity.outcome import About, Request
from parity.runner.support import lacking
from parity.sides import Side
from parity.strategies.recipes import Novelty, Recipe, uses

NEW_TYPE_PULL = 12  # for a node type that the base lacks, or that has a setting which the base lacks
KEPT_SHARE = 0.3  # of the cases: mutants of those that the state holds


class Against(Search):
    """As in the plain search, no case depends on another."""

    def __init__(self, plan: Plan, state: SearchState, base: About, changes: Changes) -> None:
        super().__init__(plan, state)
        self.base, self.changes = base, changes
        self.kept = [case for case in state.kept_cases() if case.nodes and not lacking(plan.releases[0], case)]
        self.new_types = [name for name in plan.weights if self._is_new(name)]

    def _is_new(self, name: str) -> bool:
        paths, old = self.plan.releases[0].paths.get(name, {}), self.base.paths.get(name, {})
        return any(path not in old or _options(paths[path]) - _options(old[path]) for path in paths)

    def draw(self, number: int, checker: Checker) -> Drawn:
        dice = self.plan.dice(number, "against")
        if self.kept and dice.random() < KEPT_SHARE:
            case = dice.choice(self.kept)
            mutator = Mutator(self.plan, self.recipe(checker), number)
            return Drawn(number, mutator.mutant(case, dice.choice(case.nodes)), Order())
        order = self.plan.order(number)
        if self.new_types and order.aim.fan and dice.random() < 0.5:
            order = Order(self.plan.fan(dice.choice(self.new_types), number))
        return self.plan.fill(number, order, checker.worker, self.recipe(checker))

    def recipe(self, checker: Checker) -> Recipe:
        recipe = super().recipe(checker)
        pulled = {name: recipe.weights[name] * NEW_TYPE_PULL for name in self.new_types}
        return replace(recipe, weights={**recipe.weights, **pulled})

    def request(self, drawn: Drawn, checker: Checker) -> Request | None:
        sides = self.plan.sides(drawn)
        if self.engines_are_comparable(drawn):
            sides += (Side.ENGINE,)
        return Request(sides, trace=self.changes.watched)

    def wants_remarks(self, drawn: Drawn) -> bool:
        return True  # a new one is a regression

    def engines_are_comparable(self, drawn: Drawn) -> bool:
        """A Flowfile silently ignores a setting that it does not know, so its other result would be no fault."""
        case = drawn.case
        if not case.nodes or lacking(self.base, case):
            return False
        unknown = [novelty for novelty in self.plan.novelties if self._base_lacks(novelty)]
        return not uses(unknown, case)

    def _base_lacks(self, novelty: Novelty) -> bool:
        if novelty.function:
            return novelty.function not in self.base.functions
        return novelty.node_type in self.new_types

    def learn(self, drawn: Drawn, examination: Examination | None) -> None:
        if examination:
            self.changes.note(examination.result.arcs)

    def changed_lines(self) -> ChangedLines | None:
        return self.changes.lines() if self.changes.is_read else None


def _options(setting: dict[str, list[object]]) -> set[object]:
    return set(setting.get("options", ()))
