"""The Polars script."""

from parity.flow.case import Case
from parity.worker.exporting import ExportJudge
from parity.worker.exports import Export, run_export
from parity.worker.runs import Run


class Judge(ExportJudge):
    def execute(self, case: Case, made: Export) -> Run:
        return run_export(case, made, standalone=self.trial.request.strict)
