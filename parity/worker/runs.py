"""What one side made of a case: frames by output, written tables by node, or a failure."""

from dataclasses import dataclass, field

import polars as pl

from parity.flow.case import Case, Port
from parity.oracle.model import Model, NoFrameError
from parity.worker.failure import CAUGHT, Failure
from parity.worker.graphs import Graph
from parity.worker.written import Tables, read_written

Value = pl.DataFrame | Failure | None  # None behind a closed gate


@dataclass
class Run:
    values: dict[Port, Value] = field(default_factory=dict)
    written: dict[int, Tables] = field(default_factory=dict)
    failure: Failure | None = None  # of the run as a whole
    deprecation: str | None = None

    def value(self, port: Port) -> Value:
        return self.values[port]


class EngineRun(Run):
    """Frames are collected on demand: most checks need only the final ones."""

    def __init__(self, case: Case, graph: Graph, portable: bool = False) -> None:
        super().__init__()
        self.case, self._graph = case, graph
        try:
            graph.run_graph()
        except CAUGHT as error:  # a panic ends the whole run
            self.failure = Failure.of(error)
        self._steps = {step.node_id: step for step in getattr(graph.latest_run_info, "node_step_result", [])}
        # A failed node fails the run, even if a closed gate keeps it from every final node.
        errors = (Failure("", step.error) for step in self._steps.values() if step.success is False)
        self.failure = self.failure or next(errors, None)
        self.written = read_written(case)
        self.model = Model(case, self.frame, self._skipped, portable)

    def value(self, port: Port) -> Value:
        if port not in self.values:
            self.values[port] = self._collect(port)
        return self.values[port]

    def frame(self, port: Port) -> pl.DataFrame:
        value = self.value(port)
        if not isinstance(value, pl.DataFrame):
            raise NoFrameError
        return value

    def ungated(self, port: Port) -> Value:
        """Behind a closed gate, what the output would be if it were open."""
        value = self.value(port)
        return collect_output(self._graph, port) if value is None else value

    def _skipped(self, port: Port) -> bool:
        closed = getattr(self._graph, "last_closed_gate_handles", {}).get(port.node, ())
        return getattr(self._steps.get(port.node), "skipped", False) or f"output-{port.handle}" in closed

    def _collect(self, port: Port) -> Value:
        step = self._steps.get(port.node)
        if step is None:
            return self.failure or Failure("", "did not run")
        if not step.success:
            return Failure("", step.error) if step.error else self.failure or Failure("", "failed")
        return None if self._skipped(port) else collect_output(self._graph, port)

    def snapshot(self) -> Run:
        """Every output, collected, for another process to compare with."""
        ports = [Port(node.id, handle) for node in self.case.nodes for handle in range(node.handles)]
        return Run({port: self.value(port) for port in ports}, self.written, self.failure)


def collect_output(graph: Graph, port: Port) -> pl.DataFrame | Failure:
    node = graph.get_node(port.node)
    try:
        # Not FlowDataEngine.collect(), which turns an error into a column of nulls.
        data = (node.get_output(f"output-{port.handle}") if port.handle else node.get_resulting_data()).data_frame
        frame: pl.DataFrame = data.collect() if isinstance(data, pl.LazyFrame) else data
    except CAUGHT as error:
        return Failure("", str(error))
    return frame
