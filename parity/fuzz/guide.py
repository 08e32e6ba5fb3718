"""A run by time: more of the node types that still reach new branches, and of what it has not met yet."""

from collections import deque
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from parity.flow.node_types import node_type
from parity.fuzz.coverage.branches import exporter_code
from parity.fuzz.coverage.calls import Calls
from parity.fuzz.coverage.generated import Holdings
from parity.fuzz.coverage.pairs import Pairs
from parity.fuzz.plan import CHAIN, OPENING, Drawn, Order, Plan, is_slow
from parity.fuzz.search import Search
from parity.fuzz.state import SearchState
from parity.ledger.checker import Checker, Examination
from parity.outcome import Request
from parity.strategies.novel import Novelty, declared_options

TRACE_EVERY = 12  # tracing adds over half to the cost of a case
MAX_BOOST = 4.0
DECAY = 0.9  # for each traced case of that type that reaches nothing new
CANDIDATES = 2  # versions of each node, of which the one with more missing pairs is tried first
CALLS_SHARE = 0.1  # of the cases are programs, for as long as the Python API has methods or keywords left to try
OPTIONS_SHARE = 0.05
NEIGHBOUR_TRIES = 12  # for a type that has not yet stood below the last one


class Guide(Search):
    def __init__(self, plan: Plan, state: SearchState) -> None:
        super().__init__(plan, state)
        self.pairs = Pairs()
        self._holdings = Holdings()
        self._calls: Calls | None = None
        # A guess at the options of a reader, a writer or a slow type would mostly ask for a file or a service.
        plain = [name for name in plan.steps if not (is_slow(name) or node_type(name).ends_flow)]
        options = [option for name in plain for option in declared_options(plan.releases[0], name)]
        self._options = deque(plan.dice(0, "options").sample(options, len(options)))

    def draw(self, number: int, checker: Checker) -> Drawn:
        self._calls = self._calls or Calls(checker.worker.api)
        recipe = replace(
            self.recipe(checker),
            score=lambda case, node, inputs: self.pairs.missing_in(node, inputs),
            functions=self._holdings.functions(self.plan.releases[0]).missing,
        )
        if option := self._missing_option(number):
            order = Order(self.plan.fan(option.node_type, number), self.plan.exporters)
            return self.plan.fill(number, order, checker.worker, replace(recipe, novelties=[option]))
        return self.plan.fill(number, self._order(number, self._calls), checker.worker, recipe)

    def _missing_option(self, number: int) -> Novelty | None:
        """Once the sweep has had its turn: an option that the settings models declare, and that no node has held."""
        if number < OPENING or self.plan.dice(number, "option").random() >= OPTIONS_SHARE:
            return None
        with suppress(IndexError):  # each gets one try
            while option := self._options.pop():
                if not self._holdings.has_option(option.node_type, option.path, option.options[0]):
                    return option
        return None

    def _order(self, number: int, calls: Calls) -> Order:
        order = self.plan.order(number)
        dice = self.plan.dice(number, "calls")
        if self.plan.programs and dice.random() < CALLS_SHARE and (missing := calls.ask_for_missing(dice)):
            # A method with a known bug would never be called by a program that is steered away from it.
            return Order(program=True, calls=missing, builds=False)
        if order.aim.fan:  # the sweep has its own way through the options
            return order
        aim = order.aim
        if aim.chain:
            dice = self.plan.dice(number, "neighbours")
            names = [dice.choice(list(self.plan.weights))]
            while len(names) < CHAIN:
                tried = [self.plan.neighbour(dice) for _ in range(NEIGHBOUR_TRIES)]
                names.append(next((name for name in tried if (names[-1], name) not in self.pairs.neighbours), tried[0]))
            aim = self.plan.chain(names, dice)
        return replace(order, aim=replace(aim, candidates=CANDIDATES))

    def request(self, drawn: Drawn, checker: Checker) -> Request:
        is_traced = self.plan.dice(drawn.number, "trace").randrange(TRACE_EVERY) == 0
        trace = exporter_code(checker.worker.about) if is_traced else ()
        return Request(self.plan.sides(drawn), trace)

    def learn(self, drawn: Drawn, examination: Examination | None) -> None:
        self.pairs.add(drawn.case, drawn.inputs)
        self._holdings.add(drawn.case)
        if self._calls:
            self._calls.add(drawn.case)
        if examination is None or not examination.result.arcs:
            return
        fresh = {f"{Path(file).name}:{start}:{end}" for file, start, end in examination.result.arcs}
        fresh -= self.state.reached
        self.state.reached |= fresh
        for name in {node.kind for node in drawn.case.nodes}:
            boost = self.state.boosts.get(name, 0)
            self.state.boosts[name] = min(MAX_BOOST, boost + 1) if fresh else boost * DECAY
