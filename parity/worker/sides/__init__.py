"""One module for each member of `Side`, under the same name. Each defines a class `Judge`."""

from importlib import import_module

from parity.sides import Side
from parity.worker.judging.side_judge import SideJudge


def judge_class(side: Side) -> type[SideJudge]:
    judge: type[SideJudge] = import_module(f"{__name__}.{side}").Judge
    return judge
