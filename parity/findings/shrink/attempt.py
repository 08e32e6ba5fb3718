"""What a shrinking pass is given, and what it yields."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from parity.flow.case import Case
from parity.flow.shapes import InlineTable
from parity.outcome import Divergence
from parity.runner.client import Worker

T = TypeVar("T")
LONG_LIST = 100


@dataclass
class State:
    case: Case
    cause: Divergence
    worker: Worker


@dataclass
class Attempt:
    case: Case = field(compare=False)
    change: str = ""  # in words, where it would tell a reader something about the cause
    setting: str = ""  # the setting that it changes, if any


Pass = Callable[[State], Iterator[Attempt]]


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


def tables(case: Case) -> list[InlineTable]:
    found = [(node.settings or {}).get("raw_data_format") for node in case.nodes]
    for spec in case.files.values():
        found += [spec.get("table"), *spec.get("tables", {}).values(), *spec.get("earlier", [])]
    return [table for table in found if table]


def holder(case: Case, node_id: int, path: tuple[Any, ...]) -> Any:
    """The list or mapping that holds the setting at a path."""
    value: Any = case.node(node_id).settings
    for part in path[:-1]:
        value = value[part]
    return value
