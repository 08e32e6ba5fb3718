"""The exported project: run by its main.py."""

from functools import partial

from parity.adapter.exporters import Export
from parity.adapter.layout import MAIN
from parity.flow.case import Case
from parity.worker.judging.exporting import ExportJudge
from parity.worker.running.exports import run_export, run_here
from parity.worker.running.runs import Run


class Judge(ExportJudge):
    def execute(self, case: Case, made: Export) -> Run:
        # While a divergence is located, other nodes are returned too. A user's main.py never sees those.
        only_finals = set(made.outputs.values()) <= set(self.opened.live.returned().values())
        return run_export(case, made, partial(run_here, program=MAIN if only_finals else None))
