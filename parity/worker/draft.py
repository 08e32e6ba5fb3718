"""The engine's frames for a flow that is still being drawn, at the cost of one node each."""

import pickle

import polars as pl

from parity.adapter import drafts
from parity.adapter.graphs import get_node, read_settings
from parity.failure import CAUGHT
from parity.flow.case import Case, Node, Port, Settings
from parity.oracle.experiment import Code
from parity.oracle.model import Model, NoFrameError
from parity.oracle.promise import ROWS_FREE, Flow, Promise
from parity.outcome import Profile
from parity.worker.profiles import profile
from parity.worker.running.engine import collect_output, node_code


class _RepeatableModel(Model):
    def by_experiment(self, node: Node, port: Port, inputs: list[Flow]) -> Promise:
        """Which columns an experiment sees vary is itself luck, and one seed must always draw the same flow."""
        promise = super().by_experiment(node, port, inputs)
        return promise if promise.determined or promise.columns_free else ROWS_FREE


class Draft:
    def __init__(self) -> None:
        self._graph = drafts.empty_graph()
        self._frames: dict[Port, pl.DataFrame] = {}
        self._model = _RepeatableModel(Case([]), self, portable=True)
        self._added: list[bytes] = []

    def continues(self, case: Case) -> bool:
        return len(case.nodes) > len(self._added) and all(
            pickle.loads(added) == node or repr(pickle.loads(added)) == repr(node)  # NaN is not equal to itself
            for added, node in zip(self._added, case.nodes, strict=False)
        )

    def peek(self, case: Case) -> list[Profile] | None:
        """A profile of each output of the case's last node; None if the engine rejects it."""
        self._model.case = case
        if case.parameters:
            drafts.set_parameters(self._graph, case.parameters)
        try:
            for node in case.nodes[len(self._added) :]:
                self._added.append(pickle.dumps(node))
                drafts.add_node(self._graph, node)
            ports = [Port(case.nodes[-1].id, handle) for handle in range(case.nodes[-1].handles)]
            frames = [self.frame(port) for port in ports]
        except CAUGHT:
            return None
        return [
            Profile((), None) if self._model.promise(port).columns_free else profile(frame, self._model, port)
            for frame, port in zip(frames, ports, strict=True)
        ]

    def retract(self, case: Case) -> None:
        """Take back the last node, if the case replaces it with another."""
        if self._added and len(case.nodes) == len(self._added):
            node_id = pickle.loads(self._added.pop()).id
            if get_node(self._graph, node_id):  # a base has no node of a type that is new
                drafts.delete_node(self._graph, node_id)
            self._model.forget(node_id)
            self._frames = {port: frame for port, frame in self._frames.items() if port.node != node_id}

    def skipped(self, port: Port) -> bool:
        return False  # a draft runs no gates

    def settings(self, node_id: int) -> Settings:
        return read_settings(self._graph, node_id)

    def can_compare_written(self, node_id: int, promise: Promise) -> bool:
        return True  # a draft compares nothing

    def code(self, port: Port) -> Code:
        return node_code(self._graph, self._graph, port, self._model.case.node(port.node).inputs)

    def frame(self, port: Port) -> pl.DataFrame:
        if port not in self._frames:
            frame = collect_output(self._graph, port)
            if not isinstance(frame, pl.DataFrame):
                raise NoFrameError
            self._frames[port] = frame
        return self._frames[port]
