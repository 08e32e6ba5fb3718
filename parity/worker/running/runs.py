"""What one side made of a case: frames by output, written tables by node, or a failure."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

import polars as pl

from parity.failure import Failure
from parity.flow.case import Case, Port
from parity.oracle.evidence import digest
from parity.oracle.frames import without_objects
from parity.oracle.promise import EXACT
from parity.outcome import Outcome
from parity.sides import Side
from parity.worker.stores.written_files import Tables

if TYPE_CHECKING:
    from parity.worker.open_case import OpenCase

Value = pl.DataFrame | Failure | None  # None behind a closed gate, and for a writer that returns nothing


@dataclass
class Run:
    values: dict[Port, Value] = field(default_factory=dict)  # an output that is not here cannot be compared
    written: dict[int, Tables] = field(default_factory=dict)
    failure: Failure | None = None  # of the run as a whole
    deprecation: str | None = None
    refusal: str | None = None  # the exporter declined this part of the flow, so nothing ran
    exporter_failed: bool = False  # the failure came before there was any code to run
    again: "Callable[[], Run] | None" = field(default=None, repr=False)  # runs the same code once more
    left: dict[int, Tables] = field(default_factory=dict)  # the files that are no single writer's own, by node

    def failure_at(self, port: Port) -> Failure | None:
        value = self.values.get(port)
        return self.failure or (value if isinstance(value, Failure) else None)

    def table_at(self, port: Port) -> pl.DataFrame | None:
        """An output's frame, or the first table that it has written."""
        tables = (*self.written.get(port.node, {}).values(), self.values.get(port))
        return next((without_objects(table) for table in tables if isinstance(table, pl.DataFrame)), None)


class Other(Protocol):
    """A side that can run any part of a flow, which is how a divergence is traced to its node."""

    side: Side

    def run(self, case: Case, ports: list[Port]) -> Run: ...

    def compare_part(self, part: "OpenCase") -> Outcome: ...


def summary(run: Run) -> str:
    values = {port: content_of(value) for port, value in run.values.items()}
    written = {(node, name): content_of(table) for node in run.written for name, table in run.written[node].items()}
    written |= {(node, name): content_of(table) for node in run.left for name, table in run.left[node].items()}
    return str([values, written, content_of(run.failure), run.deprecation])


def content_of(value: Value) -> str:
    """Rows in another order give another text. Whether that is a fault is for the judges to say."""
    if isinstance(value, pl.DataFrame):
        return f"{value.columns} {digest([without_objects(value)], EXACT)}"
    if isinstance(value, Failure):
        return value.essence
    return ""
