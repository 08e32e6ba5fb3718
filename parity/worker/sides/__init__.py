"""One module for each member of `Side`, under the same name. Each defines a class `Judge`."""

from importlib import import_module
from typing import Protocol

from parity.outcome import Outcome
from parity.sides import Side
from parity.worker.trial import Trial


class Judge(Protocol):
    def __init__(self, side: Side, trial: Trial) -> None:
        """All the judges of a case are made before the engine runs, so `trial.unrun_graph()` belongs here."""

    def outcome(self) -> Outcome: ...


def judge_class(side: Side) -> type[Judge]:
    judge: type[Judge] = import_module(f"{__name__}.{side}").Judge
    return judge
