"""One case while it is open in Flowfile: what all its sides share."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, partial

import polars as pl

from parity.adapter.graphs import Graph
from parity.errors import InputError
from parity.failure import Failure
from parity.flow import freezing
from parity.flow.case import Case, Node, Port
from parity.flow.shapes import FrozenFrame
from parity.outcome import Profile
from parity.worker.judging.services import without_services
from parity.worker.profiles import profile
from parity.worker.running import opening, remote
from parity.worker.running.engine import EngineRun, all_ports
from parity.worker.stores.scratch import Scratch, reads_its_output


class OpenCase:
    def __init__(self, scratch: Scratch, asked: Case, reference: bytes | None = None) -> None:
        """`reference` is a snapshot of another engine's results."""
        self.scratch = scratch
        self.asked = asked
        self.reference = reference
        self.case, self.services = without_services(asked)
        # Past the ids of the viewers and file writers that a check adds, so a node that is added is never an own one.
        self.first_free_id = 4 * max((node.id for node in asked.nodes), default=0) + 100
        self.blamed: set[int] = set()  # by the sides so far; the next side probably parts at the same nodes
        self._parts: dict[bytes, OpenCase] = {}
        self._graph: Graph | None = None
        self._settings_when_opened = b""
        self._has_exported = False

    def part(self, case: Case) -> "OpenCase":
        """A part of this case. Sides that fail alike ask for the same parts, and so share their graphs and engines."""
        key = case.fingerprint()
        if key not in self._parts:
            is_whole = len(case.nodes) == len(self.asked.nodes) and key == self.asked.fingerprint()
            self._parts[key] = self if is_whole else OpenCase(self.scratch, case, self.reference)
        return self._parts[key]

    def _sound_graph(self) -> Graph:
        """The sides share a graph, as they do in the Designer, unless one has changed what the next would see."""
        # Predicting a schema can run nodes with their parameters unresolved, and the graph keeps the result.
        may_hold_references = self._has_exported and bool(self.case.parameters)
        if self._graph is None or may_hold_references or self._has_other_settings(self._graph):
            self.scratch.add_inputs(self.case)
            self._graph = opening.open_graph(self.case)
            self._settings_when_opened = opening.held_settings(self._graph)
            self._has_exported = False
        return self._graph

    def _has_other_settings(self, graph: Graph) -> bool:
        return self._has_exported and opening.held_settings(graph) != self._settings_when_opened

    def unrun_graph(self) -> Graph:
        """A graph that holds predicted schemas, not collected ones. Asking before `engine` saves opening another."""
        graph = self._sound_graph()
        self._has_exported = True
        return graph

    @cached_property
    def live(self) -> Case:
        """The nodes that both sides run."""
        live = opening.runnable(self.case, self._graph or self._sound_graph())
        if not live.nodes:
            raise InputError("no node is set up and connected, so there is nothing to run")
        return live

    @cached_property
    def finals(self) -> list[Port]:
        """The outputs that are to be compared."""
        return [Port(node.id) for node in self.live.finals() if not node.is_waived]

    @cached_property
    def engine(self) -> EngineRun:
        live = self.live
        self.scratch.reset_outputs(live)
        if self.case.arguments or self.case.engine == "remote":
            return self.run_engine(live)
        graph, self._graph = self._sound_graph(), None
        return self.run_engine(live, graph)

    def run_engine(self, case: Case, graph: Graph | None = None) -> EngineRun:
        """A run that nothing else shares. With a graph, the outputs must have been reset."""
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

    def _start(self, case: Case, graph: Graph | None, panics: dict[int, Failure]) -> EngineRun:
        if graph is None:
            self.scratch.reset_outputs(case)
            with remote.in_use(case.engine == "remote"):  # otherwise Flowfile opens every flow as a local one
                graph = opening.open_graph(case.without(panics).with_arguments_as_defaults())
        return EngineRun(
            case,
            graph,
            portable=self.reference is not None,
            panics=panics,
            reset=partial(self.scratch.reset_outputs, case),
        )

    def gave_no_rows(self) -> bool:
        """Whether the engine was run, and all its outputs were empty."""
        if "engine" not in vars(self):
            return False
        values = [self.engine.value(port) for port in self.finals]
        return all(value is None or (isinstance(value, pl.DataFrame) and value.is_empty()) for value in values)

    def frames(self, ports: Iterable[Port]) -> dict[Port, FrozenFrame]:
        """The engine's frames, where it has one. Behind a closed gate, what it would be if the gate were open."""
        running = {node.id for node in self.live.nodes} if self.case.nodes else set()
        frozen = {port: self.engine.frozen(port) for port in ports if port.node in running}
        return {port: frame for port, frame in frozen.items() if frame}

    def is_own(self, node_id: int) -> bool:
        """Whether a node is one of the flow's own, rather than one that the check has added."""
        return any(node.id == node_id for node in self.case.nodes)

    def input_profiles(self, node: Node) -> list[Profile]:
        """What reaches a node, and whether Flowfile predicted it rightly."""
        sources = [edge.source for edge in node.inputs]
        profiles = [self._profile(source) for source in sources]
        if freezing.has_own_tables(self.case, node):
            return profiles
        unrun = self.unrun_graph()
        for place, source in enumerate(sources):
            collected = {column.name: column.dtype for column in profiles[place].columns}
            predicted = opening.predicted_schema(unrun, Port(source.node)) or {}
            profiles[place] = replace(profiles[place], mispredicted=bool(collected) and predicted != collected)
        return profiles

    def profiles_by_node(self) -> dict[int, list[Profile]]:
        """What reaches each node. No input counts as skipped or mispredicted, as freezing it would cure too much."""
        profiles = {port: replace(self._profile(port), skipped=False) for port in all_ports(self.live)}
        return {node.id: [profiles[edge.source] for edge in node.inputs] for node in self.live.nodes}

    def _profile(self, port: Port) -> Profile:
        frame = self.engine.ungated(port)
        skipped = self.engine.value(port) is None
        if not isinstance(frame, pl.DataFrame):
            return Profile((), None, skipped=skipped)
        return replace(profile(frame, self.engine.model, port), skipped=skipped)
