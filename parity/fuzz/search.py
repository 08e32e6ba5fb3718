"""Which case comes next, and how it is checked. The plain search, in which no case depends on another."""

from dataclasses import replace

from parity.errors import InputError
from parity.findings.scoreboard import ChangedLines
from parity.fuzz.plan import Drawn, Plan
from parity.fuzz.state import SearchState
from parity.ledger.checker import Checker, Examination
from parity.outcome import Request, Result, Verdict
from parity.strategies.recipes import Recipe

REMARKS_SHARE = 0.25  # a deprecation or a column order shows in most cases of its node, and each costs an experiment


class Search:
    """Every job calls it from a thread of its own. Only `learn` is called by one job at a time."""

    mutates_changed_cases = False  # those that fail in another way than on the base

    def __init__(self, plan: Plan, state: SearchState) -> None:
        self.plan, self.state = plan, state

    def draw(self, number: int, checker: Checker) -> Drawn:
        return self.plan.fill(number, self.plan.order(number), checker.worker, self.recipe(checker))

    def recipe(self, checker: Checker) -> Recipe:
        weights = {name: weight * (1 + self.state.boosts.get(name, 0)) for name, weight in self.plan.weights.items()}
        return replace(self.plan.recipe(checker.worker, checker.base), weights=weights)

    def request(self, drawn: Drawn, checker: Checker) -> Request | None:
        """None if judging the case could show nothing."""
        return Request(self.plan.sides(drawn))

    def check(self, drawn: Drawn, checker: Checker) -> Result | None:
        request = self.request(drawn, checker)
        if request is None:
            return None
        try:
            return checker.check_after_a_look(drawn.case, request, self.wants_remarks(drawn))
        except InputError as error:  # this release rejects the settings
            return Result.all(request.sides, Verdict.BOTH_ERROR, str(error))

    def wants_remarks(self, drawn: Drawn) -> bool:
        if drawn.case.program:  # a deprecated call would be the program's own
            return False
        return self.plan.dice(drawn.number, "remarks").random() < REMARKS_SHARE

    def learn(self, drawn: Drawn, examination: Examination | None) -> None:
        """`examination` is None for a case that was not judged."""

    def changed_lines(self) -> ChangedLines | None:
        return None

    def handed_on(self) -> SearchState:
        return self.state
