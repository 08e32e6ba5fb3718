"""The judge of each side: the class `Judge` in the module of the side's name, unless it needs no code of its own."""

from importlib import import_module

from parity.sides import ROUND_TRIPS, Side
from parity.worker.judging.exporting import ExportJudge
from parity.worker.judging.round_trips import RoundTripJudge
from parity.worker.judging.side_judge import SideJudge

_PLAIN: dict[Side, type[SideJudge]] = {Side.FLOWFRAME: ExportJudge, **dict.fromkeys(ROUND_TRIPS, RoundTripJudge)}


def judge_class(side: Side) -> type[SideJudge]:
    judge: type[SideJudge] = _PLAIN.get(side) or import_module(f"{__name__}.{side}").Judge
    return judge
