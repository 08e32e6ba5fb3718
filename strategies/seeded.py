"""One example of a strategy for each seed, so that any thread or machine can make any case of a run.

Hypothesis takes its choices from bytes that the seed fixes. That is its way in for outside fuzzers. Unlike a `@given`
run, it keeps nothing from one example to the next and mixes in no constants from the modules that happen to be loaded.
"""

import random
import threading
from typing import Any, TypeVar

from hypothesis import given, settings
from hypothesis import strategies as st

from parity.errors import HarnessError

T = TypeVar("T")

BYTES = 24_000  # more than the largest example that Hypothesis allows can use up
TRIES = 50  # an example can be too large, or rejected by a filter


class _Source(threading.local):
    """A Hypothesis test that only keeps what it draws. Each thread has its own."""

    def __init__(self) -> None:
        self.strategy: st.SearchStrategy[Any] = st.nothing()
        self.drawn: list[Any] = []

        @settings(database=None)
        @given(st.data())
        def keep(data: st.DataObject) -> None:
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
    raise HarnessError(f"{strategy} gave no example in {TRIES} tries")
