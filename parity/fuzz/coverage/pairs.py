"""Pairwise coverage: two options in one node, an option on a column type, and one node type below another."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import combinations, product

from pydantic import BaseModel

from parity.flow import vocabulary
from parity.flow.case import Case, Node, places
from parity.flow.node_types import node_type
from parity.fuzz.coverage.branches import Figure
from parity.outcome import Profile
from parity.strategies.draw import NODE_KINDS

COLUMN_TYPE = "column type"  # counts as one more setting of each node
Choice = tuple[str, str]  # a setting and its value
Pair = tuple[Choice, Choice]

_FREE_TEXT = (
    vocabulary.COLUMN_SETTINGS
    | vocabulary.NEW_COLUMN_SETTINGS
    | vocabulary.CODE_SETTINGS
    | vocabulary.TEXT_SETTINGS
    | {"database_connection_name", "data_type"}
)
MAX_OPTIONS = 40  # a setting with more values holds free text after all


class PairShare(Figure):
    missing: list[str]


class PairCoverage(BaseModel):
    """The totals also count pairs that cannot occur, such as a text operator on a date."""

    options: PairShare
    types: PairShare
    neighbours: PairShare


class Pairs:
    def __init__(self) -> None:
        self.neighbours: set[tuple[str, str]] = set()  # the type above, and the type below
        self._pairs: dict[str, set[Pair]] = defaultdict(set)  # by node type
        self._values: dict[tuple[str, str], set[str]] = defaultdict(set)  # by node type and setting

    def add(self, case: Case, inputs: Mapping[int, list[Profile]]) -> None:
        if case.program:  # the Python API saves every setting with its default
            return
        kinds = {node.id: node.kind for node in case.nodes}
        for node in case.nodes:
            self.neighbours.update((kinds[edge.source.node], node.kind) for edge in node.inputs)
            choices = self._choices(node, inputs.get(node.id, []))
            self._pairs[node.kind].update(_pairs_of(choices))
            for setting, value in choices:
                self._values[node.kind, setting].add(value)

    def missing_in(self, node: Node, inputs: list[Profile]) -> float:
        """The share of a node's pairs that no case has held yet."""
        pairs = _pairs_of(self._choices(node, inputs))
        return len(pairs - self._pairs.get(node.kind, set())) / (len(pairs) or 1)

    def _choices(self, node: Node, inputs: list[Profile]) -> set[Choice]:
        choices = choices_in(node, inputs)
        return {choice for choice in choices if len(self._values.get((node.kind, choice[0]), ())) < MAX_OPTIONS}

    def coverage(self, node_types: list[str]) -> PairCoverage:
        """Against every value of one setting with every value of another, for settings that were seen together."""
        options: dict[str, bool] = {}
        types: dict[str, bool] = {}
        for name, pairs in self._pairs.items():
            for first, second in {(one[0], other[0]) for one, other in pairs}:
                found = types if COLUMN_TYPE in (first, second) else options
                for one, other in product(self._values[name, first], self._values[name, second]):
                    found[f"{name}: {first}={one} with {second}={other}"] = ((first, one), (second, other)) in pairs
        above = [name for name in node_types if not node_type(name).ends_flow]
        below = [name for name in node_types if NODE_KINDS[name].inputs != (0,)]
        neighbours = {" above ".join(pair): pair in self.neighbours for pair in product(above, below)}
        return PairCoverage(options=_share(options), types=_share(types), neighbours=_share(neighbours))


def choices_in(node: Node, inputs: list[Profile]) -> set[Choice]:
    """A node's options, and the types of the columns that it names, or of all if it names none."""
    choices = set()
    named = set()
    for place in places(node.settings):
        if isinstance(place.value, bool | str):
            if place.name in vocabulary.COLUMN_SETTINGS:
                named.add(place.value)
            if place.name not in _FREE_TEXT and not vocabulary.holds_formula(node.type, place.name):
                choices.add((place.name, str(place.value)))
    columns = [column for table in inputs for column in table.columns if column.name in named or not named]
    return choices | {(COLUMN_TYPE, column.base) for column in columns}


def _pairs_of(choices: set[Choice]) -> set[Pair]:
    return {(one, other) for one, other in combinations(sorted(choices), 2) if one[0] != other[0]}


def _share(reached: dict[str, bool]) -> PairShare:
    missing = sorted(name for name, is_reached in reached.items() if not is_reached)
    return PairShare(reached=len(reached) - len(missing), total=len(reached), missing=missing)
