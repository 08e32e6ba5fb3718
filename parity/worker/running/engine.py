"""Running a case in Flowfile's engine."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import polars as pl
from flowfile_core.flowfile.flow_data_engine.flow_data_engine import FlowDataEngine

from parity.flow.case import PARAMETER, Case, Edge, Node, Port, Settings
from parity.flow.freezing import FrozenFrame
from parity.flow.tables import to_frozen
from parity.oracle.experiment import Code, Frame
from parity.oracle.frames import without_objects
from parity.oracle.model import Model, NoFrameError
from parity.oracle.promise import Promise
from parity.worker.running import remote
from parity.worker.running.failure import CAUGHT, Failure
from parity.worker.running.graphs import Graph, open_graph
from parity.worker.running.runs import Run, Value
from parity.worker.stores.left_files import read_left
from parity.worker.stores.written import read_written
from parity.worker.stores.written_files import RAW_BYTES, RAW_LINES

_SLOT_ORDER = ("main", "right", "left")  # in which a node's function takes its inputs


class EngineRun:
    """Frames are collected on demand: most checks need only the final ones."""

    def __init__(self, case: Case, graph: Graph, portable: bool = False, panics: dict[int, Failure] | None = None):
        """`panics` names the nodes of the case that were left out of the graph, because they end the whole run."""
        self.case = case
        self.model = Model(case, self, portable)
        self.crash: Failure | None = None
        self._graph = graph
        self._values: dict[Port, Value] = {}
        self._frozen: dict[Port, FrozenFrame | None] = {}
        self._is_remote = graph.flow_settings.execution_location == "remote"
        with remote.in_use(self._is_remote):
            try:
                graph.run_graph()
            except CAUGHT as error:
                self.crash = Failure.of(error)
        self._steps = {step.node_id: step for step in getattr(graph.latest_run_info, "node_step_result", [])}
        failed = {step.node_id: Failure("", step.error) for step in self._steps.values() if _has_failed(step)}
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
        closed = getattr(self._graph, "last_closed_gate_handles", {}).get(port.node, ())
        return getattr(self._steps.get(port.node), "skipped", False) or f"output-{port.handle}" in closed

    def settings(self, node_id: int) -> Settings:
        return read_settings(self._graph, node_id)

    def can_compare_written(self, node_id: int, promise: Promise) -> bool:
        columns = {name for table in self.written.get(node_id, {}).values() for name in table.columns}
        if RAW_BYTES in columns:
            return False  # the same rows can give other bytes, as they do in a broken Avro file
        return RAW_LINES not in columns or not promise.unstable

    def code(self, port: Port) -> Code:
        node = self.case.node(port.node)
        inputs = [edge for edge in node.inputs if not self.skipped(edge.source)]
        function = self._graph.get_node(node.id).function
        # The engine resolves references only for the length of a run, and an experiment has no use for a worker.
        if self._is_remote or PARAMETER.search(str(node.settings)):
            resolved = replace(node, settings=self.case.resolve(node.settings))
            above = self.case.upstream([node.id]).with_arguments_as_defaults()
            nodes = [resolved if other.id == node.id else other for other in above.nodes]
            function = open_graph(replace(above, nodes=nodes)).get_node(node.id).function
        return node_code(self._graph, function, inputs, port.handle)

    def as_run(self, ports: list[Port]) -> Run:
        """These outputs, collected, for another engine to be compared with."""
        return Run({port: self.value(port) for port in ports}, self.written, left=self.left)

    def _collect(self, port: Port) -> Value:
        if port.node in self._failures:
            return self._failures[port.node]
        step = self._steps.get(port.node)
        if step is None or not step.success:
            return self.crash or Failure("", getattr(step, "error", None) or "did not run")
        if self.skipped(port):
            return None
        return self._output_frame(port)

    def _output_frame(self, port: Port) -> pl.DataFrame | Failure:
        with remote.in_use(self._is_remote):
            return collect_output(self._graph, port)


def _has_failed(step: Any) -> bool:
    return step.success is False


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


def read_settings(graph: Graph, node_id: int) -> Settings:
    # An inline table can be large, and no rule reads it.
    settings: Settings = graph.get_node(node_id).setting_input.model_dump(exclude={"raw_data_format"}, warnings=False)
    return settings


def collect_output(graph: Graph, port: Port) -> pl.DataFrame | Failure:
    try:
        # Not FlowDataEngine.collect(), which turns an error into a column of nulls.
        data = _output(graph, port)
        frame = data.collect() if isinstance(data, pl.LazyFrame) else data
    except CAUGHT as error:
        return Failure("", str(error))
    return without_objects(frame)


def _output(graph: Graph, port: Port) -> pl.DataFrame | pl.LazyFrame:
    node = graph.get_node(port.node)
    result = node.get_output(f"output-{port.handle}") if port.handle else node.get_resulting_data()
    data: pl.DataFrame | pl.LazyFrame = result.data_frame
    return data


def node_code(graph: Graph, function: Callable[..., Any], inputs: list[Edge], handle: int) -> Code:
    """The engine's own function for a node, as one from plain frames to a plain frame."""

    def run(frames: Sequence[Frame]) -> Frame:
        tables = []
        for edge, frame in zip(inputs, frames, strict=True):
            was_lazy = isinstance(_output(graph, edge.source), pl.LazyFrame)
            tables.append(FlowDataEngine(frame.lazy() if was_lazy else frame))
        result = function(*_in_slot_order(inputs, tables))
        if hasattr(result, "by_handle"):
            result = result.by_handle()[f"output-{handle}"]
        data: pl.DataFrame | pl.LazyFrame = result.data_frame
        return data

    return run


def _in_slot_order(inputs: list[Edge], tables: list[Any]) -> list[Any]:
    slots = [edge.slot for edge in inputs]
    if all(slot in _SLOT_ORDER for slot in slots):
        places = sorted(range(len(slots)), key=lambda place: _SLOT_ORDER.index(slots[place]))
        return [tables[place] for place in places]
    # A subflow's inputs are numbered, and one that is not connected leaves a gap.
    by_number = {int(slot.removeprefix("input-")): table for slot, table in zip(slots, tables, strict=True)}
    return [by_number.get(number) for number in range(max(by_number) + 1)]
