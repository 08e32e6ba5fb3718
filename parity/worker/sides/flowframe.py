"""The FlowFrame script."""

from parity.worker.exporting import ExportJudge


class Judge(ExportJudge):
    pass
