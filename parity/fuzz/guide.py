"""A run by time: it also works through the calls and the options that Flowfile declares, and that no case has held."""

from collections import deque
from contextlib import suppress
from dataclasses import replace

from parity.check.checker import Checker
from parity.check.examination import Examination
from parity.flow.node_types import node_type
from parity.fuzz.coverage.calls import Calls
from parity.fuzz.coverage.generated import Holdings
from parity.fuzz.plan import OPENING, Drawn, Order, Plan, is_slow
from parity.fuzz.search import Search
from parity.fuzz.state import SearchState
from parity.strategies.novel import Novelty, declared_options

CALLS_SHARE = 0.1  # of the cases are programs, for as long as the Python API has methods or keywords left to try
OPTIONS_SHARE = 0.05


class Guide(Search):
    def __init__(self, plan: Plan, state: SearchState) -> None:
        super().__init__(plan, state)
        self._holdings = Holdings()
        self._calls: Calls | None = None
        # A guess at the options of a reader, a writer or a slow type would mostly ask for a file or a service.
        plain = [name for name in plan.steps if not (is_slow(name) or node_type(name).ends_flow)]
        options = [option for name in plain for option in declared_options(plan.flowfile, name)]
        self._options = deque(plan.rng(0, "options").sample(options, len(options)))

    def draw(self, number: int, checker: Checker) -> Drawn:
        self._calls = self._calls or Calls(checker.worker.api)
        rng, recipe = self.plan.rng(number, "calls"), self.recipe(checker)
        if option := self._missing_option(number):
            order = Order(self.plan.fan(option.node_type, number), self.plan.exporters)
            return self.plan.fill(number, order, checker.worker, replace(recipe, novelties=[option]))
        if self.plan.programs and rng.random() < CALLS_SHARE and (missing := self._calls.ask_for_missing(rng)):
            # A method with a known bug would never be called by a program that is steered away from it.
            return self.plan.fill(number, Order(program=True, calls=missing, builds=False), checker.worker, recipe)
        return super().draw(number, checker)

    def _missing_option(self, number: int) -> Novelty | None:
        """Once the sweep has had its turn: an option that the settings models declare, and that no node has held."""
        if number < OPENING or self.plan.rng(number, "option").random() >= OPTIONS_SHARE:
            return None
        with suppress(IndexError):  # each gets one try
            while option := self._options.pop():
                if not self._holdings.has_option(option.node_type, option.path, option.options[0]):
                    return option
        return None

    def learn(self, drawn: Drawn, examination: Examination | None) -> None:
        self._holdings.add(drawn.case)
        if self._calls:
            self._calls.add(drawn.case)
