"""The exported project: its pipeline, and then its main.py."""

from dataclasses import replace
from functools import partial

from parity.flow.case import Case
from parity.outcome import Outcome
from parity.sides import Side
from parity.worker.exporting import ExportJudge
from parity.worker.exports import Export, run_export, run_here
from parity.worker.runs import Run
from parity.worker.scripts import ENTRY, MAIN

# Each main.py that has run in this process, with the types of the final nodes whose results it was given.
_mains_that_ran: set[tuple[str, ...]] = set()


class Judge(ExportJudge):
    def outcome(self) -> Outcome:
        twin = self.trial.outcomes.get(Side.FLOWFRAME)
        if twin is None or self.trial.request.strict or not self._tells_nothing_beyond(twin):
            return super().outcome()
        return replace(twin, side=self.side, causes=[replace(cause, side=self.side) for cause in twin.causes])

    def execute(self, case: Case, made: Export) -> Run:
        # While a divergence is located, other nodes are returned too. A user's main.py never sees those.
        if not set(made.outputs.values()) <= set(self.trial.live.returned().values()):
            return run_export(case, made)
        run = run_export(case, made, partial(run_here, with_main=True))
        if made is self.whole and not any(run.failure_at(port) for port in self.trial.finals):
            _mains_that_ran.add(self._use_of_main(made))
        return run

    def _tells_nothing_beyond(self, twin: Outcome) -> bool:
        """Most projects are the FlowFrame script and a main.py that has run on such results before."""
        if self.whole is None or self.whole.code.strip() != twin.code.strip():
            return False
        if {name for name in self.whole.files if name.endswith(".py")} != {ENTRY, MAIN}:
            return False
        return not twin.verdict.agrees or self._use_of_main(self.whole) in _mains_that_ran

    def _use_of_main(self, made: Export) -> tuple[str, ...]:
        return (
            made.files.get(MAIN, ""),
            *sorted({node.kind for node in self.trial.live.finals()}),
            str(len(made.outputs) > 1),
        )
