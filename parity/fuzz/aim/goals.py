"""Sharing the time of an aimed search among the changed functions, each of which has seeds of its own."""

from dataclasses import dataclass, field
from typing import NamedTuple

from more_itertools import roundrobin, unique_everseen

from parity.flow.case import Case
from parity.fuzz.aim.callers import Definition
from parity.fuzz.aim.changes import Changes
from parity.fuzz.aim.pool import Depth, Pool
from parity.outcome import Arc

UNREACHED_WEIGHT = 6  # times as many seconds for a function that has changed lines which no case has executed
PATIENCE_SECONDS = 2  # of its own cases without a new line. The lines that are left may only handle an error
CASE_SECONDS = 0.3  # what the next case may take. Counting it lets the weight decide before any time is spent


@dataclass(eq=False)
class Goal:
    function: Definition | None  # None for a change that lies in no function
    unreached_lines: int = 0
    seconds: float = 0  # of the cases that were drawn for it
    seconds_at_new_line: float = 0
    leads_followed: int = 0
    pool: Pool = field(default_factory=Pool)

    @property
    def weighted_seconds(self) -> float:
        is_urgent = self.unreached_lines and self.seconds - self.seconds_at_new_line < PATIENCE_SECONDS
        return (self.seconds + CASE_SECONDS) / (UNREACHED_WEIGHT if is_urgent else 1)


class Reach(NamedTuple):
    """How close one case came to one goal."""

    depth: Depth
    arcs: set[Arc]


class Goals:
    def __init__(self, changes: Changes) -> None:
        self._changes = changes
        self._goals = [Goal(function) for function in (*dict.fromkeys(changes.functions), None)]
        self._count_unreached()

    @property
    def has_seeds(self) -> bool:
        return any(goal.pool for goal in self._goals)

    def next(self) -> Goal:
        """The one that is furthest behind its share. So a costly function cannot keep the search from the others."""
        *of_functions, whole_change = self._goals
        for goal in sorted(of_functions, key=lambda goal: (goal.weighted_seconds, -goal.unreached_lines)):
            if goal.pool or (goal.function and self._changes.callers(goal.function).is_reachable):
                return goal
        return whole_change

    def note(self, arcs: set[Arc], code_differs: bool) -> dict[Goal, Reach]:
        """Takes in the branches of one case, and returns the goals that it came near."""
        self._changes.note(arcs)
        self._count_unreached()
        by_function: dict[Definition | None, set[Arc]] = {None: arcs}
        by_function |= self._changes.by_function(arcs).items()
        # Other code without any changed line comes from what ran on import, which any of the functions may read.
        differs_everywhere = code_differs and not any(map(self._changes.touches, arcs))
        reached = {}
        for goal in self._goals:
            own = by_function.get(goal.function, set())
            if differs_everywhere or any(map(self._changes.touches, own)):
                reached[goal] = Reach(Depth.DIFFERS if code_differs else Depth.EXECUTED, own)
            elif own:
                reached[goal] = Reach(Depth.NEAR, own)
        return reached

    def _count_unreached(self) -> None:
        unreached = self._changes.unreached()
        for goal in self._goals:
            if goal.function and unreached[goal.function] != goal.unreached_lines:
                goal.unreached_lines, goal.seconds_at_new_line = unreached[goal.function], goal.seconds

    def best_cases(self) -> list[Case]:
        """The best of every goal, then the second best of each, and so on."""
        in_turns = roundrobin(*(goal.pool.best() for goal in self._goals))
        return list(unique_everseen(in_turns, key=id))
