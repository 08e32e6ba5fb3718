"""The cases that came closest to the change, filed by what each one reached."""

import random
from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum

from parity.flow.case import Case
from parity.fuzz.plan import Order

SEEDS_PER_MARK = 8
MAX_MARKS = 2_000  # between two releases, nearly every branch is in a changed function
MAX_HANDED_ON = 100


class Depth(IntEnum):
    """How close a case came to showing the change."""

    NEAR = 1  # it ran a changed function, but none of its changed lines
    EXECUTED = 2
    DIFFERS = 3  # its exported code is not the base's


_DEPTH_WEIGHTS = {Depth.NEAR: 1, Depth.EXECUTED: 4, Depth.DIFFERS: 16}


@dataclass(eq=False)
class Seed:
    case: Case
    order: Order  # that made it, or its first ancestor
    depth: Depth
    sound: bool = True  # false if it fails already, or has been edited often without being run
    blind_edits: int = 0  # since it was last known to run


@dataclass
class _Mark:
    weight: float
    hits: int = 0
    seeds: list[Seed] = field(default_factory=list)


class Pool:
    """A mark is something that a case can reach, such as a branch. The rarer a mark, the more its cases are used."""

    def __init__(self) -> None:
        self._marks: dict[Depth, dict[Hashable, _Mark]] = {depth: {} for depth in Depth}
        self._cases: Counter[str] = Counter()  # by node type
        self._closeness: Counter[str] = Counter()

    def __bool__(self) -> bool:
        return any(self._marks.values())

    def count(self, case: Case, depth: Depth | None) -> None:
        for name in {node.kind for node in case.nodes}:
            self._cases[name] += 1
            self._closeness[name] += depth or 0

    def affinity(self, node_type: str) -> float:
        """How close to the change the cases with this node type come, on average."""
        return self._closeness[node_type] / (self._cases[node_type] + 0.5)

    def add(self, seed: Seed, marks: Mapping[Hashable, float]) -> None:
        """`marks` gives the weight of each."""
        known = self._marks[seed.depth]
        for key, weight in marks.items():
            if key not in known and len(known) >= MAX_MARKS:
                continue
            mark = known.setdefault(key, _Mark(weight))
            mark.hits += 1
            sound = [other for other in mark.seeds if other.sound]
            if seed.sound:
                mark.seeds = [*sound, seed][-SEEDS_PER_MARK:]
            elif not sound:
                mark.seeds = [*mark.seeds, seed][-SEEDS_PER_MARK:]

    def pick(self, dice: random.Random) -> Seed:
        depths = [depth for depth in Depth if self._marks[depth]]
        (depth,) = dice.choices(depths, [_DEPTH_WEIGHTS[depth] for depth in depths])
        marks = list(self._marks[depth].values())
        (mark,) = dice.choices(marks, [mark.weight / mark.hits for mark in marks])
        # In a small case, a mutation is more likely to fall on the node that matters.
        return dice.choices(mark.seeds, [1 / max(2, len(seed.case.nodes)) for seed in mark.seeds])[0]

    def best(self) -> list[Case]:
        """The smallest case of each mark, the deepest and rarest first."""
        seeds = []
        for depth in (Depth.DIFFERS, Depth.EXECUTED):
            for mark in sorted(self._marks[depth].values(), key=lambda mark: mark.hits):
                seeds.append(min(mark.seeds, key=lambda seed: len(repr(seed.case))))
        return [seed.case for seed in dict.fromkeys(seeds)][:MAX_HANDED_ON]
