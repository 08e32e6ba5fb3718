"""The one source of choices that every generator draws from, and three things that can stand behind it."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

T = TypeVar("T")
_STEPS = 1_000


class UnfitError(Exception):
    """There is nothing to choose from, as when the input has no column that a node could use."""


class Choices(ABC):
    """Zero is always the simplest choice, which is what Hypothesis shrinks toward."""

    @abstractmethod
    def below(self, limit: int) -> int: ...

    def between(self, low: int, high: int) -> int:
        return low + self.below(high - low + 1)

    def chance(self, probability: float) -> bool:
        return self.below(_STEPS) >= _STEPS * (1 - probability)

    def pick(self, items: Sequence[T]) -> T:
        if not items:
            raise UnfitError
        return items[self.below(len(items))]

    def option(self, items: Sequence[T]) -> T:
        """Like `pick`, for a setting of which the opening sweep is to try every value."""
        return self.pick(items)

    def next_turn(self) -> None:  # noqa: B027 - only a sweep has turns
        """Between two nodes whose options are to differ."""

    def flag(self) -> bool:
        return self.option((False, True))

    def some(self, items: Sequence[T], least: int, most: int) -> list[T]:
        """Distinct items in any order."""
        left = list(items)
        count = self.between(min(least, len(left)), min(most, len(left)))
        return [left.pop(self.below(len(left))) for _ in range(count)]

    def weighted(self, weights: Mapping[T, float]) -> T:
        point = (self.below(_STEPS) + 0.5) / _STEPS * sum(weights.values())
        for item, weight in weights.items():
            point -= weight
            if point <= 0:
                return item
        return next(iter(weights))


class Drawn(Choices):
    """Hypothesis decides, and so can shrink and replay."""

    def __init__(self, draw_below: Callable[[int], int]) -> None:
        self._draw_below = draw_below

    def below(self, limit: int) -> int:
        return self._draw_below(limit) if limit > 1 else 0


class Seeded(Choices):
    """A case that depends on its seed alone, so any process can make any case of a run."""

    def __init__(self, seed: object) -> None:
        self._random = random.Random(str(seed)).random

    def below(self, limit: int) -> int:
        return int(self._random() * limit)


class Sweep(Seeded):
    """Turn after turn, each option takes all its values, in changing company."""

    def __init__(self, seed: object, turn: int) -> None:
        super().__init__(seed)
        self._turn, self._options = turn, 0

    def next_turn(self) -> None:
        self._turn, self._options = self._turn + 1, 0

    def option(self, items: Sequence[T]) -> T:
        self._options += 1
        lap, step = divmod(self._turn, len(items))
        return items[(step + random.Random(f"{lap} {self._options}").randrange(len(items))) % len(items)]
