"""What a generator works with: Hypothesis's choices, the mix of features of this case, and the flow so far."""

import random
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, TypeVar

from hypothesis import strategies as st

from parity.flow.case import Case, Node, Port, Settings
from parity.flow.shapes import FileSpec, InlineTable
from parity.flow.vocabulary import NUMBERS
from parity.outcome import Column, Profile
from parity.strategies import texts, values
from parity.strategies.features import FEATURES, check_features

T = TypeVar("T")
Word = str | int | float  # a constant from changed code

_FEW_ITEMS = 8
MAX_COUNT = 20_000  # as a count of rows, a larger number is too slow
MAX_ROWS = 250_000  # of a file that is made to lie past a limit in changed code
_LONGEST_TEXT, _LONGEST_LIST = 300, 30  # that are made to measure
_WORD_SHARE = 0.12  # of the texts, names and numbers, where a run has words of its own


class UnfitError(Exception):
    """There is nothing to choose from, as when the input has no column that a node could use."""


@lru_cache(maxsize=1_024)
def _indices(limit: int) -> st.SearchStrategy[int]:
    return st.sampled_from(range(limit))


@st.composite
def _drawn(draw: st.DrawFn, make: Callable[[st.DrawFn], T]) -> T:
    return make(draw)


class Draw:
    """Hypothesis shrinks toward the first of any items, the lowest number, and what does not happen."""

    def __init__(
        self,
        draw: st.DrawFn,
        features: Iterable[str] | None = None,
        turn: int | None = None,
        words: Sequence[Word] = (),
    ) -> None:
        self.draw = draw
        self._turn = turn  # of the sweep, if this case belongs to it
        self._options_taken = 0
        self.words = [word for word in words if isinstance(word, str)]
        self._amounts = [word for word in words if not isinstance(word, str)]
        self._numbers = [word for word in words if isinstance(word, int) and 0 < word <= MAX_COUNT]
        self.mixes_features = features is None
        if features is None:
            features = [name for name, probability in FEATURES.items() if self.chance(probability)]
        self.features = frozenset(features)
        self.case = Case([])
        self.node_id = 0  # of the node being drawn
        self.node_type = ""
        self.inputs: list[Port] = []
        self.slots: list[str] = []  # a generator may name its inputs' slots here
        self.wanted_types: Sequence[str] = ()  # that the nodes to come will need from a source
        self.wanted_functions: Collection[str] = ()  # that formulas are to call more often
        self.seen: dict[str, list[Any]] = defaultdict(list)  # the cells of the tables so far, by type
        self.last_table: InlineTable | None = None
        self.own_tables: st.SearchStrategy[InlineTable] | None = None  # the user's, in the place of ours

    # Choices

    def between(self, low: int, high: int) -> int:
        return low + self.draw(_indices(high - low + 1)) if high > low else low

    def chance(self, probability: float) -> bool:
        return self.draw(values.coin(probability))

    def sometimes(self, feature: str, probability: float = 0.5) -> bool:
        return feature in self.features and self.chance(probability)

    def pick(self, items: Sequence[T]) -> T:
        if not items:
            raise UnfitError
        return items[self.between(0, len(items) - 1)]

    def some(self, items: Sequence[T], least: int, most: int) -> list[T]:
        """Distinct items in any order."""
        left = list(items)
        count = self.between(min(least, len(left)), min(most, len(left)))
        return [left.pop(self.between(0, len(left) - 1)) for _ in range(count)]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return self.some(items, len(items), len(items))

    def weighted(self, weights: Mapping[T, float]) -> T:
        steps = values.EVEN_CHOICES
        step = float(self.between(0, steps - 1))
        if len(weights) > _FEW_ITEMS:  # a light one may be narrower than a step
            step += self.between(0, steps - 1) / steps
        point = step / steps * sum(weights.values())
        for item, weight in weights.items():
            point -= weight
            if point < 0:
                return item
        raise UnfitError

    def repeat(self, action: Callable[[bool], object], most: int, again: float) -> None:
        """The action is told whether this is the last round.

        Each round is drawn as a strategy of its own, so that Hypothesis can drop it as a whole.
        """

        def one_round(_: st.DrawFn) -> bool:
            goes_on = self.chance(again)
            action(not goes_on)
            return goes_on

        rounds = _drawn(one_round)
        for _ in range(most):
            if not self.draw(rounds):
                return

    def option(self, items: Sequence[T]) -> T:
        """Like `pick`, for a setting of which the sweep is to try every value."""
        if self._turn is None or not items:
            return self.pick(items)
        # Each lap goes through all the values. It starts at another one for each option, so that their company changes.
        self._options_taken += 1
        lap, step = divmod(self._turn, len(items))
        start = random.Random(f"{lap} {self._options_taken}").randrange(len(items))
        return items[(start + step) % len(items)]

    def flag(self) -> bool:
        return self.option((False, True))

    def next_turn(self) -> None:
        """Between two nodes of the sweep whose options are to differ."""
        if self._turn is not None:
            self._turn += 1
            self._options_taken = 0

    def spelling(self, options: Sequence[str]) -> str:
        """An option of a setting that Flowfile stores as free text, so that a change may have added another."""
        return self._word() or self.option(options)

    def count(self, low: int, high: int) -> int:
        """A number that a user types, or the length of something."""
        if self._numbers and self.chance(_WORD_SHARE):
            return max(low, self.pick(self._numbers) + self.between(-1, 1))
        return self.between(low, high)

    def past_a_limit(self, rows: int) -> int:
        """So many rows, or enough for a higher limit that the changed code has."""
        limits = [word for word in self._amounts if isinstance(word, int) and rows < word <= MAX_ROWS]
        return self.pick([rows, *(limit + 20 for limit in dict.fromkeys(limits))])

    def length(self, most: int = _LONGEST_TEXT, share: float = _WORD_SHARE / 2) -> int | None:
        """Now and then, one at which a condition of the changed code may turn."""
        fitting = [number for number in self._numbers if number < most]
        return self.pick(fitting) + self.between(-1, 1) if fitting and self.chance(share) else None

    def most(self, usual: int) -> int:
        """How long a list in a node's settings may get."""
        if "wide-frames" in self.features:
            return usual + 24
        if "long-lists" in self.features:
            return usual + self.pick((4, 4, 10))
        return max(usual, self.length(most=_LONGEST_LIST) or 0)

    def _word(self) -> str | None:
        return self.pick(self.words) if self.words and self.chance(_WORD_SHARE) else None

    # Columns and names

    def column(self, table: Profile, *types: str, fixed: bool = False) -> Column:
        return self.columns(table, 1, 1, *types, fixed=fixed)[0]

    def columns(self, table: Profile, least: int, most: int, *types: str, fixed: bool = False) -> list[Column]:
        """Distinct columns, of the given types if any. With `fixed`, none whose values are left to chance."""
        fitting = [column for column in table.columns if not types or column.base in types]
        certain = [column for column in fitting if "chance" not in column.traits]
        if fixed or (least <= len(certain) < len(fitting) and not self.chance(0.1)):
            fitting = certain
        if len(fitting) < least:
            raise UnfitError
        return self.some(fitting, least, most)

    def full_column(self, table: Profile, *types: str) -> Column:
        """One that chance does not touch, and mostly one without nulls, for a setting on which a null is an error."""
        full = tuple(column for column in table.columns if "null" not in column.traits)
        return self.column(table if self.chance(0.1) else replace(table, columns=full), *types, fixed=True)

    def names(self, table: Profile, least: int, most: int, *types: str) -> list[str]:
        return [column.name for column in self.columns(table, least, most, *types)]

    def unusual_name(self, taken: Sequence[str]) -> str | None:
        """A free name of a kind that this case's features call for, if they call for one now."""
        if self.sometimes("awkward-names"):
            name = self.draw(texts.AWKWARD_NAMES)
        elif taken and self.sometimes("similar-names"):
            name = self._similar_name(self.pick(taken))
        elif self.sometimes("everyday-names", 0.8):
            name = self.draw(texts.EVERYDAY_NAMES)
        else:
            name = self._word() or ""
        return name if name and name not in taken else None

    def _similar_name(self, name: str) -> str:
        """One that holds another name, or that Flowfile might make of it."""
        endings = ("_right", "2", "_sum", "_1", "_r", name)
        return self.pick([*(name + ending for ending in endings), name.swapcase(), f"right_{name}", f"_{name}"])

    def new_name(self, taken: Iterable[str] = ()) -> str:
        used = list(taken)
        stem = name = self.unusual_name(used) or self.draw(texts.NEW_NAMES)
        number = 1
        while name in used:
            number += 1
            name = f"{stem}{number}"
        return name

    def target_name(self, table: Profile) -> str:
        """For a node that may also overwrite a column."""
        return self.pick(table.names) if self.chance(0.2) else self.new_name(table.names)

    # Values

    def text(self) -> str:
        if word := self._word():
            return self.pick((word, word + self.draw(texts.PLAIN), self.draw(texts.PLAIN) + word))
        if self.sometimes("awkward-text"):
            return self.draw(texts.AWKWARD)
        if self.sometimes("foreign-text"):
            return self.draw(texts.FOREIGN)
        if self.sometimes("messy-text", 0.7):
            return self.draw(texts.MESSY)
        if length := self.length():
            return (self.draw(texts.PLAIN) + "x" * length)[:length]
        return self.draw(texts.PLAIN)

    def cell(self, dtype: str) -> Any:
        base = values.base_of(dtype)
        if base == "String":
            return self.text()
        if base in NUMBERS and (near := self.near_a_word(dtype)) is not None:
            return near
        return self.draw(values.cells(dtype, "boundaries" in self.features, "awkward-text" in self.features))

    def near_a_word(self, dtype: str) -> Any:
        """Now and then, a number at which a condition of the changed code may turn."""
        if not (self._amounts and self.chance(_WORD_SHARE)):
            return None
        return self.pick(values.numbers_near(self.pick(self._amounts), dtype) or [None])

    def value(self, column: Column) -> Any:
        """Mostly one that the column holds, so that a comparison keeps some rows and drops some."""
        if column.values and not self.chance(0.1):
            return self.pick(column.values)
        return self.cell(column.dtype)

    def above(self, node_type: str, ports: Iterable[Port]) -> list[Node]:
        """The nodes of a type from which these outputs come."""
        return [node for node in self.case.upstream(port.node for port in ports).nodes if node.type == node_type]

    def carry(self, name: str, spec: FileSpec) -> str:
        self.case.files[name] = spec
        return name


def strategy_of(
    make: Callable[[Draw], T],
    features: Iterable[str] | None = None,
    also: Iterable[str] = (),
    turn: int | None = None,
    words: Sequence[Word] = (),
) -> st.SearchStrategy[T]:
    """A generator as a strategy. `features` fixes the mix, and `also` adds to it."""
    fixed = None if features is None else check_features(features)
    added = check_features(also)

    def run(draw: st.DrawFn) -> T:
        g = Draw(draw, fixed, turn, words)
        g.features |= added
        return make(g)

    return _drawn(run)


Generator = Callable[..., Settings]


@dataclass(frozen=True)
class NodeKind:
    type: str
    draw: Generator
    inputs: tuple[int, ...] = (1,)  # how many it may have; repeat a count to favour it
    sides: bool = False  # a second input goes to the right-hand slot
    needs: Sequence[str] = ()  # column types without which it has little to do
    weight: float = 1
    likes: Sequence[str] = ()  # features without which many of its mistakes do not show
    company: Sequence[str] = ()  # node types below which, or beside which, it is exported in another way
    sure: bool = False  # the engine accepts it on ordinary input, and it leaves rows
    below: str | None = None  # a node type that must stand somewhere above it
    available: Callable[[], bool] | None = None  # whether what it needs is installed
    is_guessed: bool = False  # its generator knows only its settings model
    passes_through: bool = False  # it usually ends a flow, but here a node is to stand below it

    @property
    def is_source(self) -> bool:
        return self.inputs == (0,)


NODE_KINDS: dict[str, NodeKind] = {}


def generates(node_type: str, inputs: Sequence[int] = (1,), **traits: Any) -> Callable[[Generator], Generator]:
    """Register a function that takes a Draw and a Profile per input, and returns the node's settings.

    The keywords are the fields of NodeKind.
    """

    def register(function: Generator) -> Generator:
        NODE_KINDS[node_type] = NodeKind(node_type, function, tuple(inputs), **traits)
        return function

    return register
