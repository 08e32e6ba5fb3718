"""The exported project."""

from dataclasses import replace

from parity.outcome import Outcome
from parity.sides import Side
from parity.worker.exporting import ExportJudge
from parity.worker.scripts import ENTRY


class Judge(ExportJudge):
    def outcome(self) -> Outcome:
        twin = self.trial.outcomes.get(Side.FLOWFRAME)
        if twin is None or not self._is_just(twin.code):
            return super().outcome()
        # Running the same text again would tell nothing new.
        return replace(twin, side=self.side, causes=[replace(cause, side=self.side) for cause in twin.causes])

    def _is_just(self, script: str) -> bool:
        if self.whole is None:
            return False
        modules = {name for name in self.whole.files if name.endswith(".py")}
        return modules == {ENTRY, "main.py"} and self.whole.code.strip() == script.strip()
