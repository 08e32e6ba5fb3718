"""What every side's class `Judge` has."""

from abc import ABC, abstractmethod

from parity.errors import InputError
from parity.outcome import Outcome, Verdict
from parity.sides import Side
from parity.worker.open_case import OpenCase
from parity.worker.running.runs import Run


class SideJudge(ABC):
    def __init__(self, side: Side, opened: OpenCase) -> None:
        """All the judges of a case are made before the engine runs, so `opened.unrun_graph()` belongs here."""
        self.side = side
        self.opened = opened

    @abstractmethod
    def diagnose(self) -> Outcome:
        """Every divergence, each with a small case of its own."""

    def compare(self) -> Outcome:
        """Only what shows at the outputs. A side whose diagnosis is cheap needs nothing else."""
        return self.diagnose()

    @property
    def whole_run(self) -> Run | None:
        """Its run of the whole flow, if it has made one whose outputs a user can waive."""
        return None

    def compare_part(self, part: OpenCase) -> Outcome:
        """This side's comparison of the outputs of another case."""
        try:
            return type(self)(self.side, part).compare()
        except InputError as error:
            return Outcome(self.side, Verdict.UNSUPPORTED, str(error))
