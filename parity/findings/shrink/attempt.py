"""What a shrinking pass is given, and what it yields."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from parity.flow.case import Case, Settings
from parity.outcome import Divergence
from parity.runner.client import Worker

T = TypeVar("T")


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
    size = length
    while size > 1:
        size = (size + 1) // 2
        yield from (slice(start, start + size) for start in range(0, length, size))


def without(items: Sequence[T], span: slice) -> list[T]:
    return [*items[: span.start], *items[span.stop :]]


def tables(case: Case) -> list[Settings]:
    inline = [(node.settings or {}).get("raw_data_format") for node in case.nodes]
    return [table for table in [*inline, *(spec.get("table") for spec in case.files.values())] if table]


def holder(case: Case, node_id: int, path: tuple[Any, ...]) -> Any:
    """The list or mapping that holds the setting at a path."""
    value: Any = case.node(node_id).settings
    for part in path[:-1]:
        value = value[part]
    return value
