"""How often something is run again before it is believed. Every count follows from the one chance that is accepted."""

import math
from collections.abc import Callable

ACCEPTED_CHANCE = 1 / 2_000  # that luck passes for a rule

# How often one run may give what was seen by luck alone.
EVEN = 1 / 2  # where chance is at work, or has been seen to be
UNSUSPECTED = 1 / 50  # where no rule and no experiment knows of any

_SIDE_RUNS = 36  # which find a side that goes wrong on one run in five

Trial = Callable[[], object]  # runs it once more, and says whether it shows


def runs_against(luck: float) -> int:
    return math.ceil(math.log(ACCEPTED_CHANCE) / math.log(luck))


def always(shows: Trial, luck: float, seen: int = 0) -> bool:
    """Whether it shows on every run. It has been `seen` on so many already."""
    return all(shows() for _ in range(runs_against(luck) - seen))


def only_on_the_side(side_is_wrong: Trial, engine_is_wrong: Trial) -> bool:
    """Whether a side goes wrong again and again, and the engine in none of twice as many runs.

    If both varied alike, each wrong run would fall to the side one time in three.
    """
    wrong = 0
    for run in range(1, _SIDE_RUNS + 1):
        wrong += bool(side_is_wrong())
        if wrong == runs_against(1 / 3):
            return not any(engine_is_wrong() for _ in range(2 * run))
        if not wrong and run > runs_against(EVEN):
            break
    return False
