"""The engine's frames for a flow that is still being drawn, at the cost of one node each."""

import pickle
from typing import Any

import polars as pl
from flowfile_core.configs.node_store import CUSTOM_NODE_STORE
from flowfile_core.flowfile.flow_graph import FlowGraph, add_connection
from flowfile_core.schemas import input_schema, schemas

from parity.flow.case import Case, Node, Port, Settings
from parity.oracle.experiment import Code
from parity.oracle.model import Model, NoFrameError
from parity.oracle.promise import ROWS_FREE, Flow, Promise
from parity.outcome import Profile
from parity.worker.profiles import profile
from parity.worker.running.engine import collect_output, node_code, read_settings
from parity.worker.running.failure import CAUGHT
from parity.worker.running.graphs import DRAFT_ID
from parity.worker.stores.scratch import USER_ID

_SLOTS = {"main": "input-0", "right": "input-1", "left": "input-2"}


class _RepeatableModel(Model):
    def by_experiment(self, node: Node, port: Port, inputs: list[Flow]) -> Promise:
        """Which columns an experiment sees vary is itself luck, and one seed must always draw the same flow."""
        promise = super().by_experiment(node, port, inputs)
        return promise if promise.determined or promise.columns_free else ROWS_FREE


class Draft:
    def __init__(self) -> None:
        settings = schemas.FlowSettings(
            flow_id=DRAFT_ID, name="draft", path="", track_history=False, execution_location="local"
        )
        self._graph = FlowGraph(flow_settings=settings)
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
            self._graph.flow_settings.parameters = [schemas.FlowParameter(**p) for p in case.parameters]
        try:
            for node in case.nodes[len(self._added) :]:
                self._added.append(pickle.dumps(node))
                self._add(node)
            ports = [Port(case.nodes[-1].id, handle) for handle in range(case.nodes[-1].handles)]
            frames = [self.frame(port) for port in ports]
        except CAUGHT:
            return None
        promises = [self._model.promise(port) for port in ports]
        pairs = zip(frames, promises, strict=True)
        return [Profile((), None) if promise.columns_free else profile(frame, promise) for frame, promise in pairs]

    def retract(self, case: Case) -> None:
        """Take back the last node, if the case replaces it with another."""
        if self._added and len(case.nodes) == len(self._added):
            node_id = pickle.loads(self._added.pop()).id
            self._graph.delete_node(node_id)
            self._model.forget(node_id)
            self._frames = {port: frame for port, frame in self._frames.items() if port.node != node_id}

    def _add(self, node: Node) -> None:
        graph, custom = self._graph, (node.settings or {}).get("is_user_defined")
        graph.add_node_promise(input_schema.NodePromise(flow_id=DRAFT_ID, node_id=node.id, node_type=node.type))
        sources = [edge.source.node for edge in node.inputs]
        data: dict[str, Any] = pickle.loads(pickle.dumps(node.settings))  # Flowfile's validators change what they get
        data |= {"flow_id": DRAFT_ID, "node_id": node.id, "user_id": USER_ID, "depending_on_ids": sources}
        data |= {"depending_on_id": sources[0] if sources else -1}
        model = input_schema.UserDefinedNode if custom else schemas.NODE_TYPE_TO_SETTINGS_CLASS[node.type]
        settings = model.model_validate(data)
        if node.type == "run_flow":  # its inputs exist only once it has its settings
            graph.add_run_flow(settings)
        for (source, handle), slot in node.inputs:
            ends = {
                "input_connection": {"node_id": node.id, "connection_class": _SLOTS.get(slot, slot)},
                "output_connection": {"node_id": source, "connection_class": f"output-{handle}"},
            }
            add_connection(graph, input_schema.NodeConnection.model_validate(ends))
        if custom:
            custom_node = CUSTOM_NODE_STORE[node.type].from_settings(settings.settings)
            graph.add_user_defined_node(custom_node=custom_node, user_defined_node_settings=settings)
        elif node.type != "run_flow":
            getattr(graph, f"add_{node.type}")(settings)

    def skipped(self, port: Port) -> bool:
        return False  # a draft runs no gates

    def settings(self, node_id: int) -> Settings:
        return read_settings(self._graph, node_id)

    def can_compare_written(self, node_id: int, promise: Promise) -> bool:
        return True  # a draft compares nothing

    def code(self, port: Port) -> Code:
        function = self._graph.get_node(port.node).function
        return node_code(self._graph, function, self._model.case.node(port.node).inputs, port.handle)

    def frame(self, port: Port) -> pl.DataFrame:
        if port not in self._frames:
            frame = collect_output(self._graph, port)
            if not isinstance(frame, pl.DataFrame):
                raise NoFrameError
            self._frames[port] = frame
        return self._frames[port]
