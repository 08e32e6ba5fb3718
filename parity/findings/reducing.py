"""Making a failure smaller: passes propose, and one predicate decides."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from parity.errors import InputError
from parity.runner.client import KilledError

Best = TypeVar("Best")
Proposal = TypeVar("Proposal")
T = TypeVar("T")
LONG_LIST = 100


def reduce(
    best: Best,
    passes: Sequence[Callable[[Best], Iterator[Proposal]]],
    accept: Callable[[Best, Proposal], Best | None],
    stop: Callable[[], bool],
) -> Best:
    """Until no pass has a proposal that is accepted. `accept` gives the new best, or None to turn a proposal down."""
    fruitless = 0  # passes in a row
    while True:
        for propose in passes:
            smaller = _after_a_pass(best, propose, accept, stop)
            fruitless = fruitless + 1 if smaller is best else 0
            best = smaller
            if fruitless == len(passes) or stop():
                return best


def _after_a_pass(
    best: Best,
    propose: Callable[[Best], Iterator[Proposal]],
    accept: Callable[[Best, Proposal], Best | None],
    stop: Callable[[], bool],
) -> Best:
    """After a success, it goes on from the same place in the pass rather than from its start."""
    turned_down = 0
    while True:
        try:
            for proposal in islice(propose(best), turned_down, None):
                if stop():
                    return best
                if smaller := accept(best, proposal):
                    best = smaller
                    break
                turned_down += 1
            else:
                return best
        except (KilledError, InputError):  # the pass asked the worker for something that it cannot give
            return best


def spans(length: int) -> Iterator[slice]:
    """Halves, then quarters, down to single items. Never all of them."""
    # If no sixteenth of a long list can go, the bug needs its length, and smaller cuts would take thousands of runs.
    smallest = length // 16 if length > LONG_LIST else 1
    size = length
    while size > smallest:
        size = (size + 1) // 2
        yield from (slice(start, start + size) for start in range(0, length, size))


def without(items: Sequence[T], span: slice) -> list[T]:
    return [*items[: span.start], *items[span.stop :]]
