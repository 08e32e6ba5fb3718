"""What a generator works with: its choices, the mix of features of this case, and the flow so far."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from parity.flow.case import Case, Settings
from parity.outcome import Column, Profile
from parity.strategies import values
from parity.strategies.choices import Choices, UnfitError

# Each case switches on a few of these (swarm testing): a case with all of them trips over the first bug it meets.
FEATURES = {
    "nulls": 0.6,
    "boundaries": 0.15,
    "rare-types": 0.15,
    "empty-frames": 0.05,
    "long-frames": 0.03,
    "awkward-text": 0.2,
    "awkward-names": 0.12,
    "stale-settings": 0.1,
    "parameters": 0.15,
    "arguments": 0.4,
    "references": 0.1,
    "descriptions": 0.08,
    "groups": 0.06,
    "field-config": 0.03,
    "shuffled-ids": 0.2,
    "development-mode": 0.25,
}


class Draw:
    def __init__(self, choices: Choices, features: Iterable[str] | None = None) -> None:
        self.choices = choices
        self.pick, self.option, self.flag, self.chance = choices.pick, choices.option, choices.flag, choices.chance
        self.between, self.some, self.weighted = choices.between, choices.some, choices.weighted
        drawn = (name for name, probability in FEATURES.items() if choices.chance(probability))
        self.features = frozenset(drawn if features is None else features)
        self.case = Case([])
        self.node_id, self.node_type = 0, ""  # of the node being drawn
        self.slots: list[str] = []  # a generator may name its inputs' slots here
        self.wanted_types: Sequence[str] = ()  # that the nodes to come will need from a source

    def sometimes(self, feature: str, probability: float = 0.5) -> bool:
        return feature in self.features and self.chance(probability)

    def column(self, table: Profile, *types: str, fixed: bool = False) -> Column:
        return self.columns(table, 1, 1, *types, fixed=fixed)[0]

    def columns(self, table: Profile, least: int, most: int, *types: str, fixed: bool = False) -> list[Column]:
        """Distinct columns, of the given types if any. With `fixed`, none whose values are left to chance."""
        fitting = [column for column in table.columns if not types or column.base in types]
        certain = [column for column in fitting if "chance" not in column.traits]
        if fixed or (len(certain) >= least and not self.chance(0.1)):
            fitting = certain
        if len(fitting) < least:
            raise UnfitError
        return self.some(fitting, least, most)

    def names(self, table: Profile, least: int, most: int, *types: str) -> list[str]:
        return [column.name for column in self.columns(table, least, most, *types)]

    def new_name(self, taken: Iterable[str] = ()) -> str:
        used = set(taken)
        pool = values.AWKWARD_NAMES if self.sometimes("awkward-names") else (*"xyzuvw", "out", "total")
        return self.pick([name for name in pool if name not in used] or [f"n{len(used)}_{self.node_id}"])

    def target_name(self, table: Profile) -> str:
        """For a node that may also overwrite a column."""
        return self.pick(table.names) if self.chance(0.15) else self.new_name(table.names)

    def text(self) -> str:
        return self.pick(values.AWKWARD_TEXT if self.sometimes("awkward-text") else values.PLAIN_TEXT)

    def pool(self, dtype: str) -> tuple[Any, ...]:
        return values.pool(dtype, "boundaries" in self.features, "awkward-text" in self.features)

    def value(self, column: Column) -> Any:
        """Mostly one that the column holds, so that a comparison keeps some rows and drops some."""
        return self.pick(column.values if column.values and not self.chance(0.1) else self.pool(column.dtype))

    def carry(self, name: str, spec: Settings) -> str:
        self.case.files[name] = spec
        return name


Generator = Callable[..., Settings]


@dataclass(frozen=True)
class NodeKind:
    type: str
    draw: Generator
    inputs: tuple[int, ...]  # how many it may have; repeat a count to favour it
    sides: bool  # a second input goes to the right-hand slot
    needs: tuple[str, ...]  # column types without which it has little to do
    weight: float


NODE_KINDS: dict[str, NodeKind] = {}


def generates(
    node_type: str, inputs: Sequence[int] = (1,), sides: bool = False, needs: Sequence[str] = (), weight: float = 1
) -> Callable[[Generator], Generator]:
    """Register a function that takes a Draw and a Profile per input, and returns the node's settings."""

    def register(function: Generator) -> Generator:
        NODE_KINDS[node_type] = NodeKind(node_type, function, tuple(inputs), sides, tuple(needs), weight)
        return function

    return register
