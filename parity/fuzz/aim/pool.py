"""The cases that came closest to the change, filed by what each one reached."""

import random
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from more_itertools import partition

from parity.flow.case import Case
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
    INSIDE = 4  # its last node gives the base's rows, but hands on something else with them


_DEPTH_WEIGHTS = {Depth.NEAR: 1, Depth.EXECUTED: 4, Depth.DIFFERS: 16, Depth.INSIDE: 16}


@dataclass(eq=False)
class Seed:
    case: Case
    order: Order  # that made it, or its first ancestor
    depth: Depth
    sound: bool = True  # false if it fails already
    is_split: bool = False

    @cached_property
    def is_wide(self) -> bool:
        return len(self.case.finals()) > 1

    def heads(self) -> list[Case]:
        """Smaller cases that may reach as much, the shortest first. Each ends in one of the seed's nodes."""
        if self.depth is Depth.NEAR and not self.is_wide:
            return []
        heads = [self.case.upstream([node.id]) for node in self.case.nodes if node.inputs]
        return sorted((head for head in heads if len(head.nodes) < len(self.case.nodes)), key=lambda h: len(h.nodes))

    @property
    def weight(self) -> float:
        """In a small case, a mutation is more likely to fall on the node that matters. Files cost time."""
        weight = 1 / (max(2, len(self.case.nodes)) + 2 * len(self.case.files))
        if not self.is_wide:
            return weight
        return weight * (SPLIT_WEIGHT if self.is_split else WIDE_WEIGHT)


class Pool:
    """A mark is something that a case can reach, such as a branch. Each mark has the same chance to give a seed."""

    def __init__(self) -> None:
        self._marks: dict[Depth, dict[Hashable, list[Seed]]] = {depth: {} for depth in Depth}

    def __bool__(self) -> bool:
        return any(self._marks.values())

    def add(self, seed: Seed, marks: Iterable[Hashable]) -> None:
        known = self._marks[seed.depth]
        for mark in (mark for mark in marks if mark in known or len(known) < MAX_MARKS):
            narrow, wide = partition(lambda other: other.is_wide, [*known.get(mark, ()), seed])
            known[mark] = [*_soundest([*narrow])[-NARROW_SEEDS:], *_soundest([*wide])[-WIDE_SEEDS:]]

    def pick(self, rng: random.Random) -> Seed:
        depths = [depth for depth in Depth if self._marks[depth]]
        (depth,) = rng.choices(depths, [_DEPTH_WEIGHTS[depth] for depth in depths])
        seeds = rng.choice(list(self._marks[depth].values()))
        return rng.choices(seeds, [seed.weight for seed in seeds])[0]

    def best(self) -> list[Case]:
        """The smallest case of each mark, the deepest first."""
        by_mark = [seeds for depth in reversed(Depth) if depth > Depth.NEAR for seeds in self._marks[depth].values()]
        return [min((seed.case for seed in seeds), key=lambda case: len(repr(case))) for seeds in by_mark]


def _soundest(seeds: list[Seed]) -> list[Seed]:
    """Seeds that are not sound are kept only while there are no others."""
    return [seed for seed in seeds if seed.sound] or seeds
