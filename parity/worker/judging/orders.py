"""What an output gives for every order of the rows, and every draw, that the flow allows."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

import polars as pl

from parity.flow.case import Edge, Node, Port
from parity.oracle.compare import agrees
from parity.oracle.experiment import BEFORE_AN_ALARM, ROUNDING, settle
from parity.oracle.promise import EXACT, UNORDERED, Promise
from parity.oracle.steady import ENOUGH_RUNS
from parity.oracle.tolerance import Margin
from parity.worker.judging.scenarios import CPU_SECONDS, Scenarios
from parity.worker.running.engine import EngineRun
from parity.worker.running.runs import Run

_STAGES = (3, 8, ENOUGH_RUNS, 200)  # numbers of runs; a side that is right seldom needs more than the first


class Observed(NamedTuple):
    runs: list[Run]
    promise: Promise  # that all of them keep
    has_an_order: bool  # of which a part is fixed


class OtherOrders(Scenarios):
    """A rule leaves a whole column open for the sake of one tie. These runs show which of its rows are certain."""

    def __init__(self, engine: EngineRun, port: Port, below_chance: list[Node], ordering: set[int]) -> None:
        super().__init__(engine, port)
        self._shuffled |= ordering.union(node.id for node in below_chance)
        # Chance that no run brings out, as in the solver of a model, is chance all the same.
        self._unseen_chance = {node.id for node in below_chance if not any(map(self._is_varied, node.inputs))}
        self._observed_in = cache(self._observe)
        self._only_follows_its_input = cache(self._follows_its_input)

    def _is_varied(self, edge: Edge) -> bool:
        return edge.source.node in self._shuffled or bool(self._engine.model.partly_ordered_by(edge.source))

    def broken_by(self, keeps: Callable[[Observed], bool]) -> Observed | None:
        """What all the runs keep, if a side does not."""
        for count in _STAGES:
            if (observed := self._observed_in(count)) is None or keeps(observed):
                return None
        return None if self._unseen_chance else observed

    def _observe(self, count: int) -> Observed | None:
        runs = self._run_until(count, CPU_SECONDS) if count > ENOUGH_RUNS else self._run_until(count)
        if len(runs) < self._tried:
            return None
        promise = self._common_promise(runs).unordered()
        for column in self._engine.frame(self._port):  # another plan may add in an order that no shuffle gives
            if column.dtype.is_float() and column.name not in promise.unstable and not promise.rows_free:
                promise = promise.overwriting(column.name, tolerance=Margin(relative=ROUNDING[str(column.dtype)]))
        return Observed(runs, promise, bool(self._engine.model.partly_ordered_by(self._port)))

    def _result_at(self, port: Port, inputs: list[pl.DataFrame]) -> pl.DataFrame | None:
        result = super()._result_at(port, inputs)
        is_in_doubt = port.node in self._unseen_chance
        if is_in_doubt and result is not None and not agrees(self._engine.frame(port), result, UNORDERED):
            self._unseen_chance.remove(port.node)
        return result

    def _order_into(self, node: Node, source: Port) -> Promise:
        """Ties, any one of several duplicates and what a user's code does may be open whatever the order."""
        model = self._engine.model
        keeps_any = node.kind == "unique" and self._engine.settings(node.id)["unique_input"]["strategy"] == "any"
        if keeps_any or model.sort_keys(node) or (node.traits.holds_code and not self._only_follows_its_input(node.id)):
            return UNORDERED
        return EXACT if model.partly_ordered_by(source) else model.promise(source)  # they have been arranged already

    def _follows_its_input(self, node_id: int) -> bool:
        """For code below a sort: whether it leaves nothing open once the ties are broken."""
        model, sources = self._engine.model, [edge.source for edge in self._case.node(node_id).inputs]
        if not any(map(model.partly_ordered_by, sources)) or not all(map(model.has_frame, sources)):
            return False
        exact = [model.flow(source).under(EXACT) for source in sources]
        return settle(self._code(Port(node_id)), exact, BEFORE_AN_ALARM).exact


@lru_cache(maxsize=4)
def other_orders(engine: EngineRun, port: Port, revision: int) -> OtherOrders | None:
    """None if they can show no more than the rules do. `revision` is that of the engine's model."""
    model, last = engine.model, engine.case.node(port.node)
    promise = model.promise(port)
    if promise.columns_free or (promise.determined and not model.hides_its_order(port)):
        return None
    is_as_given = last.kind == "output" and engine.can_compare_written(last.id, EXACT.overwriting("", loose=True))
    if last.traits.writes and not is_as_given:
        return None
    below_chance = [engine.case.node(at.node) for at in model.left_to_chance(port)]
    wanted = {port, *(edge.source for node in below_chance for edge in node.inputs)}
    if not all(map(model.has_frame, wanted)) or any(node.traits.needs_the_engine for node in below_chance):
        return None
    ordering = {node.id for own in wanted for node in model.partly_ordered_by(own)}
    return OtherOrders(engine, port, below_chance, ordering)
