"""Finding which of the edge cases in one table a side gets wrong, and which keep the others from being compared."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from more_itertools import divide, flatten, map_reduce

from parity.check.checker import Checker
from parity.check.examination import Examination
from parity.fuzz.flows.subject import Subject
from parity.fuzz.search import check_drawn
from parity.outcome import Request, Result, Verdict
from parity.runner.client import outcomes_of
from parity.strategies.nearby.changes import Change, changed


class Part(NamedTuple):
    changes: list[Change]
    examination: Examination


@dataclass
class Sieve:
    checker: Checker
    subject: Subject
    request: Request
    stop: Callable[[], bool]

    def parts(self, changes: list[Change]) -> list[Part]:
        """The whole, if it passes. Otherwise the changes of each column or key that does not."""
        whole = self._checked(changes)
        return list(self._in_halves(changes, whole.examination.result)) or [whole]

    def _checked(self, changes: list[Change]) -> Part:
        case = changed(self.subject.case_for(changes), changes)
        return Part(changes, check_drawn(self.checker, case, self.request))

    def _is_suspect(self, result: Result) -> bool:
        outcomes = result.outcomes.values()
        is_uncompared = not self.subject.has_a_gap and any(outcome.leaves_a_gap for outcome in outcomes)
        return is_uncompared or any(self.subject.is_news(cause) for one in outcomes for cause in one.causes)

    def _in_halves(self, changes: list[Change], result: Result) -> Iterator[Part]:
        """None are given if it cannot be split, or takes changes from both halves."""
        verdicts = {outcome.verdict for outcome in result.outcomes.values()}
        groups = list(map_reduce(changes, lambda change: change.subject).values())
        if len(groups) == 1 and not verdicts.isdisjoint((Verdict.BOTH_ERROR, Verdict.ENGINE_ERROR)):
            groups = [[change] for change in changes]  # one such value must not keep the others from being compared
        if len(groups) < 2 or not self._is_suspect(result) or Verdict.KILLED in verdicts or self.stop():
            return
        # Only a diagnosis can tell a new difference from one that the flow has anyway.
        ask = self.checker.diagnose if self.subject.on_the_sample else self.checker.compare
        for half in (list(flatten(half)) for half in divide(2, groups)):
            shown = Result(outcomes_of(ask, changed(self.subject.case_for(half), half), self.request.sides))
            if self._is_suspect(shown):
                yield from list(self._in_halves(half, shown)) or [self._checked(half)]
