"""The cases that came closest to the change, filed by what each one reached."""

import random
from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

from parity.flow.case import Case
from parity.flow.program_text import calls_in
from parity.fuzz.plan import Order

# A seed is wide if it has several final nodes. It is not known which of them reached a mark, until it is split.
NARROW_SEEDS, WIDE_SEEDS = 8, 2  # the latest ones of each mark
WIDE_WEIGHT, SPLIT_WEIGHT = 0.5, 0.05
MAX_MARKS = 2_000  # between two releases, nearly every branch is in a changed function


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
    is_split: bool = False

    @cached_property
    def is_wide(self) -> bool:
        return len(self.case.finals()) > 1

    @property
    def weight(self) -> float:
        """In a small case, a mutation is more likely to fall on the node that matters. Files cost time."""
        weight = 1 / (max(2, len(self.case.nodes)) + 2 * len(self.case.files))
        if not self.is_wide:
            return weight
        return weight * (SPLIT_WEIGHT if self.is_split else WIDE_WEIGHT)


@dataclass
class _Mark:
    weight: float
    hits: int = 0
    seeds: list[Seed] = field(default_factory=list)

    def keep(self, seed: Seed) -> None:
        """Seeds that are not sound are kept only while there are no others."""
        narrow = [other for other in (*self.seeds, seed) if not other.is_wide]
        wide = [other for other in (*self.seeds, seed) if other.is_wide]
        self.seeds = [*_soundest(narrow)[-NARROW_SEEDS:], *_soundest(wide)[-WIDE_SEEDS:]]


def _soundest(seeds: list[Seed]) -> list[Seed]:
    return [seed for seed in seeds if seed.sound] or seeds


def parts_of(case: Case) -> set[str]:
    """Its node types, or the keys of the methods that its program calls."""
    if case.program:
        return {call.key for call in calls_in(case.program)}
    return {node.kind for node in case.nodes}


class Pool:
    """A mark is something that a case can reach, such as a branch. The rarer a mark, the more its cases are used."""

    def __init__(self) -> None:
        self._marks: dict[Depth, dict[Hashable, _Mark]] = {depth: {} for depth in Depth}
        self._cases: Counter[str] = Counter()  # by part
        self._closeness: Counter[str] = Counter()  # the sum of their depths
        self._depths: Counter[int] = Counter()  # of all cases, 0 for those that came nowhere near

    def __bool__(self) -> bool:
        return any(self._marks.values())

    def count(self, case: Case, depth: Depth | None) -> None:
        self._depths[depth or 0] += 1
        for name in parts_of(case):
            self._cases[name] += 1
            self._closeness[name] += depth or 0

    def affinity(self, part: str) -> float:
        """How close to the change the cases with this part come, on average."""
        return self._closeness[part] / (self._cases[part] + 0.5)

    def suspicion(self, part: str) -> float:
        """The share of the variance in the cases' depths that holding this part explains: their correlation, squared.

        A part that only keeps the right one company explains less, since it also occurs in cases that stay away.
        """
        depths = dict(self._depths)
        cases, holding = sum(depths.values()), self._cases[part]
        if not 0 < holding < cases:
            return 0
        mean = sum(depth * count for depth, count in depths.items()) / cases
        variance = sum((depth - mean) ** 2 * count for depth, count in depths.items()) / cases
        covariance = (self._closeness[part] - holding * mean) / cases
        share = holding / cases
        return covariance**2 / (variance * share * (1 - share)) if covariance > 0 and variance else 0

    def add(self, seed: Seed, marks: Mapping[Hashable, float]) -> None:
        """`marks` gives the weight of each."""
        known = self._marks[seed.depth]
        for key, weight in marks.items():
            if key not in known and len(known) >= MAX_MARKS:
                continue
            mark = known.setdefault(key, _Mark(weight))
            mark.hits += 1
            mark.keep(seed)

    def pick(self, dice: random.Random) -> Seed:
        depths = [depth for depth in Depth if self._marks[depth]]
        (depth,) = dice.choices(depths, [_DEPTH_WEIGHTS[depth] for depth in depths])
        marks = list(self._marks[depth].values())
        (mark,) = dice.choices(marks, [mark.weight / mark.hits for mark in marks])
        return dice.choices(mark.seeds, [seed.weight for seed in mark.seeds])[0]

    def best(self) -> list[Case]:
        """The smallest case of each mark, the deepest and rarest first."""
        seeds = []
        for depth in (Depth.DIFFERS, Depth.EXECUTED):
            for mark in sorted(self._marks[depth].values(), key=lambda mark: mark.hits):
                seeds.append(min(mark.seeds, key=lambda seed: len(repr(seed.case))))
        return [seed.case for seed in dict.fromkeys(seeds)]
