"""The notebook, run from top to bottom as the script that the Designer saves."""

from parity.flow.case import Case
from parity.worker.judging.exporting import ExportJudge
from parity.worker.running import graphs
from parity.worker.running.exports import Export


class Judge(ExportJudge):
    def export(self, case: Case, graph: graphs.Graph, outputs: dict[int, int]) -> Export:
        if case.arguments:  # a notebook takes none, so its user changes the defaults
            graph = graphs.open_graph(case.with_arguments_as_defaults())
        return super().export(case, graph, outputs)
