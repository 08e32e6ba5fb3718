"""What a shrinking pass is given."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from parity.flow.case import Case
from parity.flow.edits import Edit
from parity.outcome import Divergence
from parity.runner.client import Worker


@dataclass
class ShrinkState:
    case: Case
    cause: Divergence
    worker: Worker


Pass = Callable[[ShrinkState], Iterator[Edit]]
