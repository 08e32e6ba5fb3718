"""The notebook, run from top to bottom as the script that the Designer saves."""

from parity.adapter.exporters import Export
from parity.adapter.graphs import Graph
from parity.flow.case import Case
from parity.worker.judging.exporting import ExportJudge
from parity.worker.running import opening


class Judge(ExportJudge):
    def export(self, case: Case, graph: Graph, outputs: dict[int, int]) -> Export:
        if case.arguments:  # a notebook takes none, so its user changes the defaults
            graph = opening.open_graph(case.with_arguments_as_defaults())
        return super().export(case, graph, outputs)
