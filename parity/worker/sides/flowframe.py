"""The FlowFrame script."""

from parity.worker.judging.exporting import ExportJudge


class Judge(ExportJudge):
    pass
