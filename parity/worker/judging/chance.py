"""Keeping chance to the node at which it arises.

A flow with chance is cut there: both sides get the engine's frame from a file, so what lies below can be compared in
full. A node that depends only on the order of its input is itself compared in that way.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

import polars as pl

from parity.flow import freezing
from parity.flow.case import Node, Port
from parity.flow.shapes import FrozenFrame
from parity.oracle.promise import Promise
from parity.outcome import Unchecked, Verdict, node_name
from parity.worker.judging.comparing import pool_as_in
from parity.worker.open_case import OpenCase
from parity.worker.running.engine import EngineRun, all_ports
from parity.worker.stores.written_files import SETTINGS

_NAMED_COLUMNS = 3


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
        reason = f"{self.reason}, so {left_out(self.promise)} not compared"
        # A rule tells the draw from all else. In a user's code, only a pick or a shuffle can be told from the rest.
        node, is_bare = self.node, not promise.rows_free and promise.loose <= promise.drawn
        is_the_draw = is_bare or not (node.traits.holds_code or node.kind == "run_flow" or promise.columns_free)
        return Unchecked(Verdict.UNDETERMINED, node.id, node.kind, reason, compared, rest, node.title, is_the_draw)


def source_of_chance(engine: EngineRun, port: Port) -> str:
    """For an output that is not determined, as the words that follow its node's name."""
    promise = engine.model.promise
    first = next(own for own in all_ports(engine.case.upstream([port.node])) if not promise(own).determined)
    node = engine.case.node(first.node)
    reason = _reason(engine, first, [promise(edge.source) for edge in node.inputs])
    return reason if first == port else f"lies below {node_name(node.id, node.kind, node.title)}, which {reason}"


def is_the_draw(engine: EngineRun, port: Port) -> bool:
    """Whether a comparison of this output leaves out nothing but what chance itself decides."""
    promise = engine.model.promise(port)
    shares_a_file = engine.case.node(port.node).traits.writes and not engine.written.get(port.node)
    if promise.rows_free or shares_a_file or not promise.loose <= promise.drawn:
        return False
    if promise.pool is None:
        return True
    tables = [table for table in engine.written.get(port.node, {}).values() if table.columns != [SETTINGS]]
    pools = [pool_as_in(table, engine, promise) for table in tables or [engine.frame(port)]]
    return all(pool and pool[1].loose <= engine.model.promise(promise.pool).loose for pool in pools)


def left_out(promise: Promise) -> str:
    """What a promise that is not determined leaves open, as the subject and the verb of a sentence."""
    if promise.columns_free:
        return "its columns and its rows were"
    if promise.rows_free:
        return "the choice and the number of its rows were"
    if promise.pool and promise.loose != promise.shuffled:
        return "the choice of its rows was"
    names = ", ".join(map(repr, sorted(promise.loose)[:_NAMED_COLUMNS]))
    if len(promise.loose) > _NAMED_COLUMNS:
        names += f" and {len(promise.loose) - _NAMED_COLUMNS} more"
    if promise.loose == promise.shuffled:
        return f"the order of the values of {names} was"
    return f"the values of {names} were"


@dataclass
class Cut:
    engine: EngineRun  # of the flow after all cuts
    ports: list[Port]  # its outputs, and what flows into and out of each origin
    origins: dict[int, Origin] = field(default_factory=dict)
    revision: int = 0  # of the engine's promises, when there was nothing left to cut

    @property
    def is_outdated(self) -> bool:
        """Whether an experiment has been extended since, which may have shown more chance."""
        return self.engine.model.revision != self.revision


def cut_at_chance(opened: OpenCase, engine: EngineRun, outputs: list[Port]) -> Cut:
    return _cut(opened, engine, tuple(outputs), engine.model.revision)


@lru_cache(maxsize=1)  # the next side needs the same cut, unless an experiment has been extended
def _cut(opened: OpenCase, engine: EngineRun, outputs: tuple[Port, ...], revision: int) -> Cut:
    """The engine's run of the cut flow can show more chance, so this goes on until none does."""
    cut = Cut(engine, [port for port in outputs if not engine.model.promise(port).determined])
    while frames := _frames_to_go_on_from(opened, cut):
        case = freezing.with_frames(cut.engine.case, frames, opened.first_free_id)
        cut.engine = opened.part(case.upstream(port.node for port in cut.ports)).engine
        cut.ports = [port for port in cut.ports if not cut.engine.fails_at(port)]
    cut.revision = cut.engine.model.revision
    return cut


def _frames_to_go_on_from(opened: OpenCase, cut: Cut) -> dict[Port, FrozenFrame]:
    """One walk down the flow finds every origin, since each cut is taken as made for the nodes below it."""
    engine, model = cut.engine, cut.engine.model.copy()
    read = {edge.source for node in engine.case.nodes for edge in node.inputs if opened.is_own(edge.source.node)}
    frames: dict[Port, FrozenFrame] = {}

    def cut_at(ports: Iterable[Port]) -> None:
        new = engine.frames(port for port in ports if port in read and port not in frames)
        frames.update(new)
        model.take_as_exact(new)

    open_ports = [port for port in cut.ports if not model.promise(port).determined]
    for node in engine.case.upstream(port.node for port in open_ports).nodes:
        own = [Port(node.id, handle) for handle in range(node.handles)]
        port = next((port for port in own if not model.promise(port).determined), None)
        inputs = {edge.source: model.flow(edge.source).promise for edge in node.inputs}
        if port is None or not all(promise.determined for promise in inputs.values()):
            continue
        origin = origin_at(engine, port, _reason(engine, port, list(inputs.values())), model.promise(port))
        cut.origins.setdefault(node.id, origin).reason = origin.reason
        around = [port for port in [*inputs, *own] if opened.is_own(port.node) and not engine.fails_at(port)]
        cut.ports += [port for port in around if port not in cut.ports]
        # Above the node if the chance may come from its inputs, and below it if some is left after that.
        cut_at(source for source in inputs if not model.is_exact(source))
        if not model.promise(port).determined:
            cut_at(own)
    return frames


def origin_at(engine: EngineRun, port: Port, reason: str, promise: Promise) -> Origin:
    frame = engine.value(port)
    columns = frame.columns if isinstance(frame, pl.DataFrame) else []
    return Origin(engine.case.node(port.node), port, reason, columns, promise)


def _reason(engine: EngineRun, port: Port, inputs: list[Promise]) -> str:
    if engine.fails_at(port):
        return "fails in the engine when all its rows and columns are asked for"
    if not all(promise.total for promise in inputs):
        return "depends on an order of rows that the flow leaves open"
    return "can give another result on each run"
