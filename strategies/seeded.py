"""One example of a strategy for each seed, so that any thread or machine can make any case of a run.

Hypothesis takes its choices from bytes that the seed fixes. That is its way in for outside fuzzers. Unlike a `@given`
run, it keeps nothing from one example to the next and mixes in no constants from the modules that happen to be loaded.
"""

import random
import threading
from typing import Any, TypeVar

import hypothesis
from hypothesis import given, settings
from hypothesis import strategies as st

from parity.errors import HarnessError

T = TypeVar("T")

BYTES = 24_000  # more than the largest example that Hypothesis allows can use up
TRIES = 50  # an example can be too large, or rejected by a filter
_INTEGERS_MENDED = (6, 179)  # this release of Hypothesis cannot be installed on Python 3.10


class NoExampleError(HarnessError):
    """Every try was too large for Hypothesis, or was rejected."""


def _count_integers_from_their_minimum(data: st.DataObject) -> None:
    """Earlier releases count from zero when they read bytes, and so never reach a negative number or a recent year."""
    provider: Any = data.conjecture_data.provider
    from_zero = provider.draw_integer

    def draw_integer(min_value: int | None = None, max_value: int | None = None, **options: Any) -> Any:
        if min_value is None or max_value is None:
            return from_zero(min_value, max_value, **options)
        return min_value + from_zero(0, max_value - min_value)

    provider.draw_integer = draw_integer


class _Source(threading.local):
    """A Hypothesis test that only keeps what it draws. Each thread has its own."""

    def __init__(self) -> None:
        self.strategy: st.SearchStrategy[Any] = st.nothing()
        self.drawn: list[Any] = []

        @settings(database=None)
        @given(st.data())
        def keep(data: st.DataObject) -> None:
            if hypothesis.__version_info__ < _INTEGERS_MENDED:
                _count_integers_from_their_minimum(data)
            self.drawn.append(data.draw(self.strategy))

        self.run = keep.hypothesis.fuzz_one_input  # type: ignore[attr-defined]


_source = _Source()


def example(strategy: st.SearchStrategy[T], seed: object) -> T:
    _source.strategy = strategy
    generator = random.Random(str(seed))
    for _ in range(TRIES):
        _source.run(generator.randbytes(BYTES))
        if _source.drawn:
            value: T = _source.drawn.pop()
            return value
    raise NoExampleError(f"{strategy} gave no example in {TRIES} tries")
