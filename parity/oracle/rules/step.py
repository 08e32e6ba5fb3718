"""What a rule is given, and how it is registered."""

from collections.abc import Callable
from dataclasses import dataclass

from parity.flow.case import Settings
from parity.flow.formula_text import draws_at_random
from parity.flow.shapes import FileSpec
from parity.oracle.promise import Flow, Promise


@dataclass
class Step:
    """One node, with its settings as Flowfile has read them, and its parameters resolved."""

    settings: Settings
    inputs: list[Flow]
    output: Flow  # for its rows alone: its promise is what the rule works out
    files: dict[str, FileSpec]
    portable: bool  # the promise must hold across scratch folders too
    flow_into: Callable[[int], Flow]  # the input of another node, which this one names by its id

    @property
    def source(self) -> Flow:
        return self.inputs[0]


Rule = Callable[[Step], Promise | None]  # None leaves it to an experiment, as does having no rule
RULES: dict[str, Rule] = {}


def rule(*node_types: str) -> Callable[[Rule], Rule]:
    def register(function: Rule) -> Rule:
        RULES.update(dict.fromkeys(node_types, function))
        return function

    return register


def by_chance(formula: str, promise: Promise) -> bool:
    return draws_at_random(formula) or any(f"[{name}]" in formula for name in promise.loose)
