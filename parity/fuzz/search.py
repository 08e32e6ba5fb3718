"""Which case comes next, and how it is checked. The plain search, in which no case depends on another."""

from dataclasses import replace

from parity.check.checker import Checker
from parity.check.examination import Examination
from parity.errors import InputError
from parity.findings.scoreboard import ChangedLines
from parity.flow.case import Case
from parity.fuzz.plan import Drawn, Plan
from parity.fuzz.state import SearchState
from parity.outcome import Request, Result, Verdict
from parity.sides import Side
from parity.strategies.recipes import Recipe

WARNINGS_SHARE = 0.25  # a deprecation or a column order shows in most cases of its node, and each costs an experiment


class Search:
    """Every job calls it from a thread of its own. Only `learn` is called by one job at a time."""

    mutates_changed_cases = False  # those that fail in another way than on the base

    def __init__(self, plan: Plan, state: SearchState) -> None:
        self.plan, self.state = plan, state

    def draw(self, number: int, checker: Checker) -> Drawn:
        return self.plan.fill(number, self.plan.order(number), checker.worker, self.recipe(checker))

    def recipe(self, checker: Checker) -> Recipe:
        return self.plan.recipe(checker.worker, checker.base)

    def request(self, drawn: Drawn, checker: Checker) -> Request | None:
        """None if judging the case could show nothing."""
        return Request(self.plan.sides(drawn))

    def check(self, drawn: Drawn, checker: Checker) -> Examination | None:
        request = self.request(drawn, checker)
        if request is None:
            return None
        return check_drawn(checker, drawn.case, replace(request, warnings=self.wants_warnings(drawn)))

    def wants_warnings(self, drawn: Drawn) -> bool:
        if drawn.case.program:  # a deprecated call would be the program's own
            return False
        return self.plan.rng(drawn.number, "remarks").random() < WARNINGS_SHARE

    def learn(self, drawn: Drawn, examination: Examination | None) -> None:
        """`examination` is None for a case that was not judged."""

    def changed_lines(self) -> ChangedLines | None:
        return None

    def changed_line_in(self, case: Case, side: Side, checker: Checker) -> str:
        """The first changed lines that a failing case runs, with their file. Empty if it is not known."""
        return ""

    def gaps(self) -> list[str]:
        """What it had to compare, and has not."""
        return []

    def handed_on(self) -> SearchState:
        return self.state


def check_drawn(checker: Checker, case: Case, request: Request) -> Examination:
    """A quick check. Flowfile may reject the settings, or a file's format may not hold a value."""
    try:
        return checker.check(case, replace(request, quick=True))
    except InputError as error:
        return checker.examination_of(case, Result.all(request.sides, Verdict.BOTH_ERROR, str(error)))
