"""What every side's class `Judge` has."""

from abc import ABC, abstractmethod

from parity.errors import InputError
from parity.outcome import Outcome, Verdict
from parity.sides import Side
from parity.worker.open_case import OpenCase


class SideJudge(ABC):
    def __init__(self, side: Side, opened: OpenCase) -> None:
        """All the judges of a case are made before the engine runs, so `opened.unrun_graph()` belongs here."""
        self.side = side
        self.opened = opened

    @abstractmethod
    def outcome(self) -> Outcome:
        """The check: every divergence, each with a small case of its own."""

    def look(self) -> Outcome:
        """Only what shows at the outputs. A side whose check is cheap has no look of its own."""
        return self.outcome()

    def look_at(self, part: OpenCase) -> Outcome:
        """This side's look at another case."""
        try:
            return type(self)(self.side, part).look()
        except InputError as error:
            return Outcome(self.side, Verdict.UNSUPPORTED, str(error), compared=False)
