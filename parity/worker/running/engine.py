"""Running a case in Flowfile's engine."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import polars as pl

from parity.adapter import graphs
from parity.adapter.graphs import Graph
from parity.failure import CAUGHT, Failure
from parity.flow.case import PARAMETER, Case, Edge, Node, Port, Settings
from parity.flow.edits import inline_parameters
from parity.flow.shapes import FrozenFrame
from parity.flow.tables import to_frozen
from parity.oracle.experiment import Code, Frame
from parity.oracle.frames import without_objects
from parity.oracle.model import Model, NoFrameError
from parity.oracle.promise import Promise
from parity.worker.running import remote
from parity.worker.running.opening import open_graph
from parity.worker.running.runs import Run, Value
from parity.worker.stores.left_files import read_left
from parity.worker.stores.written import read_written
from parity.worker.stores.written_files import RAW_BYTES, RAW_LINES

_SLOT_ORDER = ("main", "right", "left")  # in which a node's function takes its inputs


class EngineRun:
    """Frames are collected on demand: most checks need only the final ones."""

    def __init__(
        self,
        case: Case,
        graph: Graph,
        portable: bool = False,
        panics: dict[int, Failure] | None = None,
        reset: Callable[[], None] | None = None,
    ):
        """`panics` names the nodes of the case that were left out of the graph, because they end the whole run.

        `reset` undoes what the last run wrote.
        """
        self.reset = reset
        self.case = case
        self.model = Model(case, self, portable)
        self.crash: Failure | None = None
        self._graph = graph
        self._values: dict[Port, Value] = {}
        self._frozen: dict[Port, FrozenFrame | None] = {}
        self._is_remote = graphs.is_remote(graph)
        with remote.in_use(self._is_remote):
            try:
                graphs.run_graph(graph)
            except CAUGHT as error:
                self.crash = Failure.of(error)
        self._steps = graphs.steps_of(graph)
        failed = {node: Failure("", step.error) for node, step in self._steps.items() if step.success is False}
        self._failures = _spread_downward(case, failed | (panics or {}))
        self.written = read_written(case)
        self.left = read_left(case)

    def value(self, port: Port) -> Value:
        if port not in self._values:
            self._values[port] = self._collect(port)
        return self._values[port]

    def frame(self, port: Port) -> pl.DataFrame:
        value = self.value(port)
        if not isinstance(value, pl.DataFrame):
            raise NoFrameError
        return value

    def fails_at(self, port: Port) -> bool:
        return isinstance(self.value(port), Failure)

    def first_failure(self, port: Port) -> tuple[Node, Failure]:
        """The node at which the failure of this output begins."""
        for node in self.case.upstream([port.node]).nodes:
            for handle in range(node.handles):
                value = self.value(Port(node.id, handle))
                if isinstance(value, Failure):
                    return node, value
        raise ValueError(f"node {port.node} does not fail")

    def ungated(self, port: Port) -> Value:
        """Behind a closed gate, what the output would be if it were open."""
        value = self.value(port)
        return self._output_frame(port) if value is None else value

    def frozen(self, port: Port) -> FrozenFrame | None:
        """The ungated frame as a file, if there is a frame and Parquet can hold it."""
        if port not in self._frozen:
            frame = self.ungated(port)
            self._frozen[port] = to_frozen(frame) if isinstance(frame, pl.DataFrame) else None
        return self._frozen[port]

    def frames(self, ports: Iterable[Port]) -> dict[Port, FrozenFrame]:
        """Those of these outputs from which a side can go on. One behind a closed gate has nothing to go on from."""
        return {port: frame for port in ports if not self.skipped(port) and (frame := self.frozen(port))}

    def skipped(self, port: Port) -> bool:
        step = self._steps.get(port.node)
        return bool(step and step.is_skipped) or graphs.is_closed(self._graph, *port)

    def settings(self, node_id: int) -> Settings:
        return graphs.read_settings(self._graph, node_id)

    def can_compare_written(self, node_id: int, promise: Promise) -> bool:
        columns = {name for table in self.written.get(node_id, {}).values() for name in table.columns}
        if RAW_BYTES in columns:
            return False  # the same rows can give other bytes, as they do in a broken Avro file
        return RAW_LINES not in columns or not promise.loose

    def code(self, port: Port) -> Code:
        node = self.case.node(port.node)
        inputs = [edge for edge in node.inputs if not self.skipped(edge.source)]
        holder = self._graph
        # The engine resolves references only for the length of a run, and an experiment has no use for a worker.
        if self._is_remote or PARAMETER.search(str(node.settings)):
            holder = open_graph(inline_parameters(self.case.upstream([node.id]), self.case.parameter_texts()))
        return node_code(self._graph, holder, port, inputs)

    def handed_on(self) -> dict[int, str]:
        ran = [node.id for node in self.case.nodes if isinstance(self.value(Port(node.id)), pl.DataFrame)]
        return {node_id: graphs.handed_on(self._graph, node_id) for node_id in ran}

    def as_run(self, ports: list[Port]) -> Run:
        """These outputs, collected, for another engine to be compared with."""
        return Run({port: self.value(port) for port in ports}, self.written, left=self.left)

    def _collect(self, port: Port) -> Value:
        if port.node in self._failures:
            return self._failures[port.node]
        step = self._steps.get(port.node)
        if step is None or not step.success:
            return self.crash or Failure("", (step and step.error) or "did not run")
        if self.skipped(port):
            return None
        return self._output_frame(port)

    def _output_frame(self, port: Port) -> pl.DataFrame | Failure:
        with remote.in_use(self._is_remote):
            return collect_output(self._graph, port)


def _spread_downward(case: Case, failed: dict[int, Failure]) -> dict[int, Failure]:
    """A failed node fails all below it, even where a closed gate lets the engine skip them."""
    failures: dict[int, Failure] = {}
    for node in case.nodes if failed else []:
        above = [failures[edge.source.node] for edge in node.inputs if edge.source.node in failures]
        if above:
            failures[node.id] = above[0]
        elif node.id in failed:
            failures[node.id] = failed[node.id]
    return failures


def all_ports(case: Case) -> list[Port]:
    return [Port(node.id, handle) for node in case.nodes for handle in range(node.handles)]


def collect_output(graph: Graph, port: Port) -> pl.DataFrame | Failure:
    try:
        data = graphs.output_of(graph, *port)
        frame = data.collect() if isinstance(data, pl.LazyFrame) else data
    except CAUGHT as error:
        return Failure("", str(error))
    return without_objects(frame)


def node_code(graph: Graph, holder: Graph, port: Port, inputs: list[Edge]) -> Code:
    """A node's function in `holder`. Each input is lazy or eager as it is in `graph`."""
    function = graphs.node_function(holder, *port)

    def run(frames: Sequence[Frame]) -> Frame:
        tables = []
        for edge, frame in zip(inputs, frames, strict=True):
            was_lazy = isinstance(graphs.output_of(graph, *edge.source), pl.LazyFrame)
            tables.append(frame.lazy() if was_lazy else frame)
        return function(_in_slot_order(inputs, tables))

    return run


def _in_slot_order(inputs: list[Edge], tables: list[Any]) -> list[Any]:
    slots = [edge.slot for edge in inputs]
    if all(slot in _SLOT_ORDER for slot in slots):
        places = sorted(range(len(slots)), key=lambda place: _SLOT_ORDER.index(slots[place]))
        return [tables[place] for place in places]
    # A subflow's inputs are numbered, and one that is not connected leaves a gap.
    by_number = {int(slot.removeprefix("input-")): table for slot, table in zip(slots, tables, strict=True)}
    return [by_number.get(number) for number in range(max(by_number) + 1)]
