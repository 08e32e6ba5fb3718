"""Fresh nodes that keep what is unusual about a kept one, such as its operator or the type of its column."""

import math
import random
from collections import Counter
from dataclasses import replace

from parity.flow import formula_text
from parity.flow.case import Case, Node, places
from parity.flow.vocabulary import holds_formula
from parity.fuzz.coverage.pairs import COLUMN_TYPE, Choice, choices_in
from parity.outcome import Column, Profile
from parity.strategies.recipes import Aim, Recipe

CANDIDATES = 6
KEPT_SHARE = 0.8  # of the kept node's choices; which of them matter is not known
MAX_TYPES = 2


class Resemblance:
    def __init__(self) -> None:
        self._nodes: Counter[str] = Counter()  # candidates of each type
        self._choices: Counter[tuple[str, Choice]] = Counter()

    def asked_for(self, case: Case, aim: Aim, recipe: Recipe, dice: random.Random) -> tuple[Aim, Recipe]:
        """`aim` is a fan of a node type that the case holds."""
        model = dice.choice([node for node in case.nodes if node.kind == aim.fan])
        columns = [Column(c["name"], c.get("data_type", "")) for table in case.tables() for c in table["columns"]]
        choices = sorted(_traits(model, [Profile(tuple(columns), None)]))
        wanted = {choice for choice in choices if dice.random() < KEPT_SHARE}
        types = sorted({column.dtype for column in columns if column.dtype and (COLUMN_TYPE, column.base) in wanted})

        def score(_: Case, node: Node, inputs: list[Profile]) -> float:
            held = _traits(node, inputs)
            self._nodes[node.kind] += 1
            self._choices.update((node.kind, choice) for choice in held & set(choices))
            return sum(self._rarity(node.kind, choice) for choice in held & wanted)

        types = dice.sample(types, min(MAX_TYPES, len(types)))
        return replace(aim, turn=None, candidates=CANDIDATES, types=(*aim.types, *types)), replace(recipe, score=score)

    def _rarity(self, node_type: str, choice: Choice) -> float:
        return math.log(1 + self._nodes[node_type] / self._choices[node_type, choice])


def _traits(node: Node, inputs: list[Profile]) -> set[Choice]:
    """A node's choices, and the functions and operators in its formulas."""
    traits = choices_in(node, inputs)
    for place in places(node.settings):
        if isinstance(place.value, str) and holds_formula(node.type, place.name):
            terms = formula_text.walk(formula_text.parse(place.value))
            traits |= {(place.name, term.token) for term in terms if term.kind in ("call", "operator")}
    return traits
