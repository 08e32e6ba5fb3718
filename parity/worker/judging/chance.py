"""Keeping chance to the node at which it arises.

A flow with chance is cut there: both sides get the engine's frame from a file, so what lies below can be compared in
full. A node that depends only on the order of its input is itself compared in that way.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import polars as pl

from parity.flow.case import Case, Node, Port
from parity.oracle.promise import Promise
from parity.outcome import Unchecked, Verdict
from parity.worker.running.engine import EngineRun
from parity.worker.trial import Trial


@dataclass
class Origin:
    """A node at which chance arises."""

    node: Node
    port: Port
    reason: str
    columns: list[str]
    promise: Promise  # by which it is compared in the flow as it is

    def note(self, promise: Promise) -> Unchecked:
        compared = [] if promise.rows_free else [name for name in self.columns if name not in promise.loose]
        rest = [name for name in self.columns if name not in compared]
        return Unchecked(Verdict.UNDETERMINED, self.node.id, self.node.kind, self.reason, compared, rest)


@dataclass
class Cut:
    engine: EngineRun  # of the flow after all cuts
    ports: list[Port]  # its outputs, and what flows into and out of each origin
    origins: dict[int, Origin] = field(default_factory=dict)
    revision: int = 0  # of the engine's promises, when there was nothing left to cut

    @property
    def is_outdated(self) -> bool:
        """Whether a closer look has been taken since, which may have shown more chance."""
        return self.engine.model.revision != self.revision


def cut_at_chance(trial: Trial, engine: EngineRun, outputs: list[Port]) -> Cut:
    """Cutting shows the chance that lay below chance, so it goes on until there is nothing left to cut."""
    cut = Cut(engine, [port for port in outputs if not engine.model.promise(port).determined])
    while True:
        case = cut.engine.case
        for origin in _origins(cut.engine, cut.ports):
            earlier = cut.origins.setdefault(origin.node.id, origin)
            earlier.reason = origin.reason
            case = _cut_around(trial, cut, case, origin.node)
        if _wiring(case) == _wiring(cut.engine.case):
            cut.revision = cut.engine.model.revision
            return cut
        cut.engine = trial.run_engine(case.upstream(port.node for port in cut.ports))
        cut.ports = [port for port in cut.ports if not cut.engine.fails_at(port)]


def _wiring(case: Case) -> dict[int, object]:
    return {node.id: node.inputs for node in case.nodes if node.inputs}


def _origins(engine: EngineRun, ports: list[Port]) -> Iterator[Origin]:
    """The nodes that leave something to chance, though all that flows into them is determined."""
    promise = engine.model.promise
    open_ports = [port for port in ports if not promise(port).determined]
    for node in engine.case.upstream(port.node for port in open_ports).nodes:
        own = [Port(node.id, handle) for handle in range(node.handles)]
        port = next((port for port in own if not promise(port).determined), None)
        inputs = [promise(edge.source) for edge in node.inputs]
        if port is not None and all(given.determined for given in inputs):
            yield origin_at(engine, port, _reason(engine, port, inputs))


def origin_at(engine: EngineRun, port: Port, reason: str) -> Origin:
    frame = engine.value(port)
    columns = frame.columns if isinstance(frame, pl.DataFrame) else []
    return Origin(engine.case.node(port.node), port, reason, columns, engine.model.promise(port))


def _reason(engine: EngineRun, port: Port, inputs: list[Promise]) -> str:
    if engine.fails_at(port):
        return "fails in the engine when all its rows and columns are asked for"
    if any(promise.inexact for promise in inputs):
        return "depends on the last digits of a float sum"
    if not all(promise.total for promise in inputs):
        return "depends on an order of rows that the flow leaves open"
    return "can give another result on each run"


def _cut_around(trial: Trial, cut: Cut, case: Case, node: Node) -> Case:
    """Above the node if chance may come from its inputs, and otherwise below it."""
    sources = [edge.source for edge in node.inputs if trial.is_own(edge.source.node)]
    own = [Port(node.id, handle) for handle in range(node.handles)]
    cut.ports += [port for port in [*sources, *own] if port not in cut.ports and not cut.engine.fails_at(port)]
    unsettled = [port for port in sources if not cut.engine.model.promise(port).exact]
    above = trial.frozen(case, frames_at(cut.engine, unsettled), [node.id])
    if _wiring(above) != _wiring(case):
        return above
    readers = [other.id for other in case.nodes if any(edge.source in own for edge in other.inputs)]
    return trial.frozen(case, frames_at(cut.engine, own), readers) if readers else case


def frames_at(engine: EngineRun, ports: Iterable[Port]) -> dict[Port, pl.DataFrame]:
    values = {port: engine.value(port) for port in ports}
    return {port: value for port, value in values.items() if isinstance(value, pl.DataFrame)}
