"""Which case comes next, and how it is checked. The plain search, in which no case depends on another."""

from dataclasses import replace

from parity.findings.scoreboard import ChangedLines
from parity.fuzz.plan import Drawn, Plan
from parity.fuzz.state import State
from parity.ledger.triage import Examination, Triage
from parity.outcome import Request
from parity.strategies.recipes import Recipe


class Search:
    """Every job calls it from a thread of its own. Only `learn` is called by one job at a time."""

    def __init__(self, plan: Plan, state: State) -> None:
        self.plan, self.state = plan, state

    def draw(self, number: int, job: Triage) -> Drawn:
        return self.plan.fill(number, self.plan.order(number), job.worker, self.recipe(job))

    def recipe(self, job: Triage) -> Recipe:
        weights = {name: weight * (1 + self.state.boosts.get(name, 0)) for name, weight in self.plan.weights.items()}
        return replace(self.plan.recipe(job.worker, job.base), weights=weights)

    def request(self, drawn: Drawn, job: Triage) -> Request | None:
        """None if judging the case could show nothing."""
        return self.plan.request(drawn)

    def learn(self, drawn: Drawn, examination: Examination | None) -> None:
        """`examination` is None for a case that was not judged."""

    def changed_lines(self) -> ChangedLines | None:
        return None

    def handed_on(self) -> State:
        return self.state
