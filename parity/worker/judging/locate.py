"""Finding each node at which a side leaves the engine, by running the side on ever longer heads of the flow."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from parity.flow import edits, freezing
from parity.flow.case import Case, Node, Port
from parity.worker.judging.outputs import WrongOutput
from parity.worker.open_case import OpenCase
from parity.worker.running.engine import EngineRun, all_ports
from parity.worker.running.runs import Other, Run

Compare = Callable[[Run, list[Port]], list[WrongOutput]]

_ONE_CELL = {"raw_data_format": {"columns": [{"name": "a", "data_type": "Int64"}], "data": [[1]]}}


@dataclass
class Suspect:
    """A node at which a side parts from the engine, though all that flows into it agrees."""

    node: Node
    wrong: WrongOutput
    flow: Case  # in which it was found: the earlier suspects have given way to the engine's frames


@dataclass
class Locator:
    """The engine runs only once. Each head of the flow is held against the frames of that run."""

    opened: OpenCase
    other: Other
    engine: EngineRun
    compare: Compare

    def __post_init__(self) -> None:
        self.rest = self.engine.case  # without the suspects so far
        self.skipped: list[Node] = []  # below a suspect, with no frame to go on from

    def suspects(self, wrong: list[WrongOutput]) -> list[Suspect]:
        """None are found if the outputs are wrong only in composition."""
        above = self.rest.upstream(output.port.node for output in wrong)
        if len(above.nodes) == len(self.rest.nodes):
            return list(self._among(above.nodes, wrong))
        # An output may be wrong only in the company of other branches.
        return list(self._among(above.nodes, [])) or list(self._among(self.rest.nodes, wrong))

    def first_suspect(self, wrong: WrongOutput) -> Suspect | None:
        return next(self._among(self.rest.upstream([wrong.port.node]).nodes, []), None)

    def _among(self, nodes: list[Node], seen: list[WrongOutput]) -> Iterator[Suspect]:
        """`seen` is what a run of all these nodes has shown, if there was one."""
        left, found = [node.id for node in nodes if self.opened.is_own(node.id)], 0
        while left:
            # Most flows have one bug. Where there are more, short heads keep the cost in line with their number.
            first_length = len(left) if found < 2 else 1
            shortest = self._shortest_wrong_head(left, first_length, seen)
            if shortest is None:
                return
            length, wrong = shortest
            last = left[length - 1]
            output = next((output for output in wrong if output.port.node == last), wrong[0])
            node = self.rest.node(last if output.run.failure else output.port.node)
            suspect = Suspect(node, output, self.rest)
            yield suspect
            self.opened.blamed.add(node.id)
            self._go_past(suspect)
            remaining = {node.id for node in self.rest.nodes}
            start = length if node.id == last else length - 1
            left, found, seen = [node_id for node_id in left[start:] if node_id in remaining], found + 1, []

    def _shortest_wrong_head(
        self, node_ids: list[int], first_length: int, seen: list[WrongOutput]
    ) -> tuple[int, list[WrongOutput]] | None:
        @cache
        def wrong_in(length: int) -> list[WrongOutput]:
            if seen and length == len(node_ids):
                return seen
            return self._wrong_in_head(node_ids[:length], node_ids[length:])

        agreeing, wrong = 0, first_length
        while not wrong_in(wrong):
            if wrong == len(node_ids):
                return None
            agreeing, wrong = wrong, min(2 * wrong, len(node_ids))
        places = [place for place, node_id in enumerate(node_ids) if node_id in self.opened.blamed]
        likely = [length for place in places for length in (place + 1, place)]
        while wrong - agreeing > 1:
            length = next((length for length in likely if agreeing < length < wrong), (agreeing + wrong) // 2)
            if wrong_in(length):
                wrong = length
            else:
                agreeing = length
        return wrong, wrong_in(wrong)

    def _wrong_in_head(self, head_ids: list[int], later_ids: list[int]) -> list[WrongOutput]:
        """Compares what leaves the head: its final nodes, and those that a later node reads."""
        head = self.rest.upstream(head_ids)
        final_ids = {node.id for node in head.finals()}
        read_later = {edge.source.node for node in self.rest.nodes if node.id in later_ids for edge in node.inputs}
        leaving = final_ids | read_later
        ports = [port for port in all_ports(head) if port.node in leaving and self.opened.is_own(port.node)]
        ports = [port for port in ports if not self.engine.fails_at(port)]
        if not ports:
            return []
        run = self.other.run(head, ports)
        finals = [port for port in ports if port.node in final_ids]
        # Asked for the frame of an inner node that has no code, an exporter can return a name that it never defined.
        if run.failure and run.failure.kind.startswith("NameError") and finals and finals != ports:
            return self.compare(self.other.run(head, finals), finals)
        return self.compare(run, ports)

    def _go_past(self, suspect: Suspect) -> None:
        """The nodes below read the engine's frames. One for which there is none is gone past in turn."""
        case = self.rest
        if suspect.wrong.run.failure and not suspect.node.inputs and case.parameters:
            case = self._with_harmless_parameters(case)
        gone = {suspect.node.id}
        for node in case.nodes:
            lost = [edge.source for edge in node.inputs if edge.source.node in gone]
            named = set(node.depends_on).difference(edge.source.node for edge in node.inputs)
            if named & gone or len(self.engine.frames(lost)) < len(set(lost)):
                gone.add(node.id)
                self.skipped.append(node)
        read = {edge.source for node in case.nodes if node.id not in gone for edge in node.inputs}
        frames = self.engine.frames(sorted(port for port in read if port.node in gone))
        self.rest = freezing.with_frames(case, frames, self.opened.first_free_id).without(gone)

    def _with_harmless_parameters(self, case: Case) -> Case:
        """A parameter can break a script as a whole. That is blamed on the first node, and must not hide the rest."""
        source = Node(self.opened.first_free_id, "manual_input", _ONE_CELL)
        for plainer in (case, edits.with_plain_parameter_names(case, case.parameter_texts()), edits.bare(case)):
            if not self.other.run(replace(plainer, nodes=[source], groups=[]), [Port(source.id)]).failure:
                break
        return plainer
