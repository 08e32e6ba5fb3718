"""One case while it is being checked: what all its sides share."""

import itertools
import shutil
import tempfile
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import polars as pl

from parity.errors import InputError
from parity.flow.case import Case, Edge, Node, Port
from parity.outcome import Outcome, Profile, Request
from parity.sides import Side
from parity.worker.judging.services import without_services
from parity.worker.running import graphs
from parity.worker.running.engine import EngineRun, all_ports
from parity.worker.running.failure import CAUGHT, Failure
from parity.worker.stores.scratch import Scratch, reads_its_output
from parity.worker.tables import profile

T = TypeVar("T")


class Trial:
    def __init__(self, scratch: Scratch, asked: Case, request: Request) -> None:
        self.scratch = scratch
        self.asked = asked
        self.request = request
        self.case, self.services = without_services(asked)
        self.outcomes: dict[Side, Outcome] = {}  # of the sides that were judged so far
        self._answers: dict[object, Any] = {}
        self._frozen_folder = Path(tempfile.gettempdir(), "frozen")
        self._frozen_ids = itertools.count(2 * max((node.id for node in asked.nodes), default=0) + 1_000)
        shutil.rmtree(self._frozen_folder, ignore_errors=True)

    @cached_property
    def graph(self) -> graphs.Graph:
        return graphs.open_graph(self.case)

    @cached_property
    def live(self) -> Case:
        """The nodes that both sides run."""
        live = graphs.runnable(self.case, self.graph)
        if not live.nodes:
            raise InputError("no node is set up and connected, so there is nothing to run")
        return live

    @cached_property
    def finals(self) -> list[Port]:
        return [Port(node.id) for node in self.live.finals()]

    def unrun_graph(self) -> graphs.Graph:
        """A graph that holds predicted schemas, not collected ones. It must be asked for before `engine`."""
        return graphs.open_graph(self.case) if self.request.strict else self.graph

    @cached_property
    def engine(self) -> EngineRun:
        # Predicting a schema can run nodes with their parameters unresolved, and the graph keeps the result.
        if self.request.share_graph and not self.case.parameters:
            return self.run_engine(self.live, self.graph)
        return self.run_engine(self.live, graphs.open_graph(self.case.with_arguments_as_defaults()))

    def run_engine(self, case: Case, graph: graphs.Graph | None = None) -> EngineRun:
        engine = self._start(case, graph, {})
        panics: dict[int, Failure] = {}
        while engine.crash:  # a panic ends the whole run, so the other branches need a run without that node
            rest = case.without(panics)
            culprit = next((n for n in rest.nodes if self._start(rest.upstream([n.id]), None, {}).crash), None)
            if culprit is None:
                break
            panics[culprit.id] = engine.crash
            engine = self._start(case, None, panics)
        if reads_its_output(case):  # its lazy frames would not outlast the next reset
            engine.as_run(all_ports(case))
        return engine

    def _start(self, case: Case, graph: graphs.Graph | None, panics: dict[int, Failure]) -> EngineRun:
        self.scratch.reset_outputs(case)
        graph = graph or graphs.open_graph(case.without(panics).with_arguments_as_defaults())
        return EngineRun(case, graph, portable=self.request.reference is not None, panics=panics)

    def gave_no_rows(self) -> bool:
        """Whether the engine was run, and all its outputs were empty."""
        if "engine" not in vars(self):
            return False
        values = [self.engine.value(port) for port in self.finals]
        return all(value is None or (isinstance(value, pl.DataFrame) and value.is_empty()) for value in values)

    def runs(self, node_id: int) -> bool:
        return bool(self.case.nodes) and any(node.id == node_id for node in self.live.nodes)

    def is_own(self, node_id: int) -> bool:
        """Whether a node is one of the flow's own, rather than a source that holds a frozen frame."""
        return any(node.id == node_id for node in self.case.nodes)

    def frozen(self, case: Case, frames: Mapping[Port, pl.DataFrame], readers: Collection[int]) -> Case:
        """The case in which the readers get these frames from a file, in the place of those outputs."""
        sources = {port: source for port, frame in frames.items() if (source := self._source_of(frame))}
        nodes = list(sources.values())
        for node in case.nodes:
            if node.id in readers:
                inputs = [Edge(Port(sources[p].id) if p in sources else p, slot) for p, slot in node.inputs]
                node = replace(node, inputs=inputs)
            nodes.append(node)
        # In FlowFrame a group cannot span two sources, and groups are not meant to change a result.
        ungrouped = [replace(node, extra=_without_group(node.extra)) for node in nodes]
        return replace(case, nodes=ungrouped, groups=[])

    def _source_of(self, frame: pl.DataFrame) -> Node | None:
        """None if Parquet cannot hold the frame."""
        node_id = next(self._frozen_ids)
        path = self._frozen_folder / f"{node_id}.parquet"
        path.parent.mkdir(exist_ok=True)
        try:
            frame.write_parquet(path, compression="uncompressed", statistics=False)
            if not frame.width or pl.scan_parquet(path).collect_schema() != frame.schema:
                return None
        except CAUGHT:
            return None
        received = {"path": str(path), "file_type": "parquet", "table_settings": {"file_type": "parquet"}}
        return Node(node_id, "read", {"received_file": received})

    def once(self, question: Callable[["Trial", EngineRun, list[Port]], T], engine: EngineRun, ports: list[Port]) -> T:
        """A question about the engine alone has the same answer for every side."""
        key = (question, engine, engine.model.revision, tuple(ports))
        if key not in self._answers:
            self._answers[key] = question(self, engine, ports)
        answer: T = self._answers[key]
        return answer

    def input_profiles(self, engine: EngineRun, node_id: int) -> list[Profile]:
        """What reaches a node, and whether Flowfile predicted it rightly."""
        sources = [edge.source for edge in engine.case.node(node_id).inputs]
        return self.once(_profiles, engine, sources) if sources else []


def _profiles(trial: Trial, engine: EngineRun, ports: list[Port]) -> list[Profile]:
    unrun = graphs.open_graph(engine.case.upstream(port.node for port in ports))
    return [_input_profile(engine, port, unrun) for port in ports]


def _without_group(extra: dict[str, object]) -> dict[str, object]:
    return {key: value for key, value in extra.items() if key != "group_id"}


def _input_profile(engine: EngineRun, source: Port, unrun: graphs.Graph) -> Profile:
    frame = engine.ungated(source)
    skipped = engine.value(source) is None
    if not isinstance(frame, pl.DataFrame):
        return Profile((), None, skipped=skipped)
    predicted = graphs.predicted_schema(unrun, Port(source.node)) or {}
    collected = {name: str(dtype) for name, dtype in frame.schema.items()}
    found = profile(frame, engine.model.promise(source))
    return replace(found, mispredicted=predicted != collected, skipped=skipped)
