"""What the sides that are exporters have in common."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial

from parity.adapter.exporters import EXPORT_FUNCTIONS, Export
from parity.adapter.graphs import Graph
from parity.errors import InputError
from parity.flow.case import Case, Edge, Node, Port
from parity.outcome import Outcome, Verdict
from parity.sides import Side
from parity.worker.judging.judge import judge
from parity.worker.judging.outputs import compare_outputs
from parity.worker.judging.side_judge import SideJudge
from parity.worker.open_case import OpenCase
from parity.worker.running import exports, opening
from parity.worker.running.runs import Run


class ExportJudge(SideJudge):
    """An exporter's module derives from this, and overrides `offered`, `export` and `execute` where it differs."""

    def __init__(self, side: Side, opened: OpenCase) -> None:
        super().__init__(side, opened)
        self.whole = self.export(opened.case, opened.unrun_graph(), opened.live.returned()) if self.offered() else None

    def offered(self) -> bool:
        return EXPORT_FUNCTIONS[self.side].exists

    def export(self, case: Case, graph: Graph, outputs: dict[int, int]) -> Export:
        """`graph` is the case, opened and not yet run. `outputs` says which node is to be returned for each one."""
        return exports.export(graph, self.side, outputs, case.export_changes)

    def execute(self, case: Case, made: Export) -> Run:
        return exports.run_export(case, made)

    def compare(self) -> Outcome:
        return self.judged(lambda run: compare_outputs(self.opened, self.side, run))

    def diagnose(self) -> Outcome:
        return self.judged(lambda run: judge(self.opened, self, run))

    def judged(self, compare: Callable[[Run], Outcome]) -> Outcome:
        if self.whole is None:
            return Outcome(self.side, Verdict.UNSUPPORTED, "this release has no such exporter")
        refusal = self.whole.refusal or self._refusal_of_sinks()
        if refusal is not None:
            return Outcome(self.side, Verdict.REFUSED, refusal)
        return replace(compare(self._whole_run), code=self.whole.code)

    @property
    def whole_run(self) -> Run | None:
        return vars(self).get("_whole_run")

    @cached_property
    def _whole_run(self) -> Run:
        assert self.whole is not None
        return self.run_of(self.opened.case, self.whole)

    def run(self, case: Case, ports: list[Port]) -> Run:
        """An export returns only a node's first output, and for some nodes no frame. A viewer below such a one does."""
        finals = self.opened.live.returned()
        nodes = list(case.nodes)
        free_id = max(node.id for node in (*nodes, *self.opened.case.nodes)) + 1
        marks: dict[Port, int] = {}
        for port in ports:
            node = case.node(port.node)
            if node.traits.writes:
                continue
            if port.node in finals and port.handle == 0:
                marks[port] = finals[node.id] if self._same_input(node) else node.id
            elif node.routes:
                nodes.append(Node(free_id, "explore_data", {}, [Edge(port)]))
                marks[port] = free_id
                free_id += 1
            else:
                marks[port] = node.id

        probed = replace(case, nodes=nodes)
        made = self.export(probed, self.opened.part(probed).unrun_graph(), {mark: mark for mark in marks.values()})
        if made.refusal is not None:
            return Run(refusal=made.refusal)

        def by_port() -> Run:
            run = self.run_of(probed, made)
            values = {port: run.values[Port(mark)] for port, mark in marks.items() if Port(mark) in run.values}
            return replace(run, values=values, again=by_port)

        return by_port()

    def _same_input(self, node: Node) -> bool:
        """A final viewer is returned by way of its input, unless a frozen frame has taken the place of that."""
        return node.inputs == self.opened.live.node(node.id).inputs

    def run_of(self, case: Case, made: Export) -> Run:
        if made.failure:
            return Run(failure=made.failure, exporter_failed=True)
        changed = replace(made, files={name: case.changed_export(text) for name, text in made.files.items()})
        self.opened.scratch.reset_outputs(case)
        return replace(self.execute(case, changed), again=partial(self.run_of, case, made))

    def _refusal_of_sinks(self) -> str | None:
        """A file stands in for a sink that needs a service, but the user will ask for an export of the real one."""
        if not self.opened.services or any(note.verdict is not Verdict.MATCH for note in self.opened.services):
            return None
        try:
            graph = opening.open_graph(self.opened.asked)
        except InputError:  # it names a connection that only the user's own home holds
            return None
        return self.export(self.opened.asked, graph, {}).refusal
