"""The Polars script."""

from collections.abc import Callable

from parity.flow.case import Case
from parity.outcome import Outcome, Verdict
from parity.worker.judging.exporting import ExportJudge
from parity.worker.running import script_runner
from parity.worker.running.exports import Export, run_export
from parity.worker.running.runs import Run
from parity.worker.running.scripts import imports_flowfile


class Judge(ExportJudge):
    def judged(self, compare: Callable[[Run], Outcome]) -> Outcome:
        try:
            return super().judged(compare)
        except script_runner.LackingPackageError as error:
            code = self.whole.code if self.whole else ""
            return Outcome(self.side, Verdict.UNSUPPORTED, str(error), compared=False, code=code)

    def execute(self, case: Case, made: Export) -> Run:
        """A script that does not import Flowfile is meant to run without it, and so it does here."""
        if script_runner.chosen or not imports_flowfile(made.code):
            return run_export(case, made, script_runner.run)
        return run_export(case, made)
