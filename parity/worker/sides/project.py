"""The exported project: its pipeline, and then its main.py."""

from dataclasses import replace
from functools import partial

from parity.flow.case import Case
from parity.outcome import Outcome
from parity.sides import Side
from parity.worker.judging.exporting import ExportJudge
from parity.worker.running.exports import Export, run_export, run_here
from parity.worker.running.runs import Run
from parity.worker.running.scripts import ENTRY, MAIN

# Each main.py that has run in this process, with the types of the final nodes and whether it got several frames.
_mains_that_ran: set[tuple[str, frozenset[str], bool]] = set()


class Judge(ExportJudge):
    def outcome(self) -> Outcome:
        """Most projects are the FlowFrame script and a main.py. Comparing that script again would tell nothing new."""
        twin = self.trial.outcomes.get(Side.FLOWFRAME)
        if twin is None or self.whole is None or not _is_just(self.whole, twin.code):
            return super().outcome()
        if twin.verdict.agrees and not self._main_runs(self.whole):
            return super().outcome()
        if twin.verdict.diverges and any(node.traits.writes for node in self.trial.live.nodes):
            return super().outcome()  # main.py may write what the script alone leaves unwritten
        return replace(twin, side=self.side, causes=[replace(cause, side=self.side) for cause in twin.causes])

    def execute(self, case: Case, made: Export) -> Run:
        # While a divergence is located, other nodes are returned too. A user's main.py never sees those.
        only_finals = set(made.outputs.values()) <= set(self.trial.live.returned().values())
        return run_export(case, made, partial(run_here, with_main=only_finals))

    def _main_runs(self, made: Export) -> bool:
        """A search trusts a main.py that has run on such outputs before. A strict check does not."""
        finals = frozenset(node.kind for node in self.trial.live.finals())
        use = (made.files[MAIN], finals, len(made.outputs) > 1)
        if use in _mains_that_ran and not self.trial.request.strict:
            return True
        run = self.run_of(self.trial.case, made)
        if any(run.failure_at(port) for port in self.trial.finals):
            return False
        _mains_that_ran.add(use)
        return True


def _is_just(project: Export, script: str) -> bool:
    modules = {name for name in project.files if name.endswith(".py")}
    return modules == {ENTRY, MAIN} and project.code.strip() == script.strip()
