"""What else the engine can give for an output. The nodes above it are run again, on other inputs that the flow allows.

In each scenario, every float sum takes another point of its range, and every quotient one of its two values. It also
writes what the output writes, and reads it back. orders.py adds other orders of the rows, and other draws.
"""

import random
import time
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, lru_cache

import polars as pl

from parity.adapter.graphs import as_expression
from parity.failure import CAUGHT
from parity.flow import mirror
from parity.flow.case import Node, Port
from parity.oracle.experiment import Code, arranged, common_promise, result_of, rounded_otherwise
from parity.oracle.promise import Flow, Promise
from parity.worker.judging.quotients import batchings
from parity.worker.running.engine import EngineRun, all_ports
from parity.worker.running.runs import Run
from parity.worker.stores.left_files import read_left, writers_of
from parity.worker.stores.written import read_written

_FEW = 11  # the three fixed points and four pairs, which show whether any value jumps
_MANY = 127
CPU_SECONDS = 3  # past this, the last number of runs is cut short
_HANDING_ON = ("gate", "train_model")  # they give their first input, and their own work must not be done again


class Scenarios:
    def __init__(self, engine: EngineRun, port: Port) -> None:
        above = engine.case.upstream([port.node]).nodes
        writers = [node.id for node in above if node.id in engine.written or engine.left[node.id]]
        if engine.left[port.node] and (file := mirror.output_file(engine.case, engine.case.node(port.node))):
            writers += [node.id for node in writers_of(engine.case, file)]  # these need not lie above the output
        self._engine, self._port, self._case = engine, port, engine.case.upstream([port.node, *writers])
        ends = [port, *map(Port, writers)]
        self.roundings = {at: columns for end in ends for at, columns in engine.model.roundings(end).items()}
        # The nodes whose quotients depend on the size of a batch.
        self.dividing = {at: codes for at in all_ports(self._case) if (codes := batchings(engine, at))}
        self._writers = writers
        # The nodes that get their rows in another order each time.
        self._shuffled = {at.node for at in engine.model.summing_code.intersection(self.roundings)}
        self._code = cache(self._code_at)
        self._schema_on_its_own = cache(self._find_schema_on_its_own)
        self._runs: list[Run] = []
        self._tried = 0

    def _run_until(self, count: int, seconds: float = float("inf")) -> list[Run]:
        """One in which a node fails gives nothing to compare with, and is left out."""
        deadline = time.process_time() + seconds
        while self._tried < count and time.process_time() < deadline:
            self._tried += 1
            self._runs += filter(None, [self._run()])
        return list(self._runs)

    def _run(self) -> Run | None:
        if self._writers and self._engine.reset:
            self._engine.reset()
        frames: dict[Port, pl.DataFrame] = {}  # those that may differ from the engine's own
        for port in all_ports(self._case):
            node, frame = self._case.node(port.node), self._engine.value(port)
            sources = [edge.source for edge in node.inputs if not self._engine.skipped(edge.source)]
            is_varied = node.id in (*self._writers, *self._shuffled) or port in self.dividing
            if is_varied or not frames.keys().isdisjoint(sources):
                inputs = [frames[source] if source in frames else self._engine.value(source) for source in sources]
                result = self._result_at(port, [one for one in inputs if isinstance(one, pl.DataFrame)])
                if isinstance(frame, pl.DataFrame) and not self._could_be_the_engines(port, result):
                    return None
                frames |= {} if result is None else {port: result}
            if port in self.roundings and isinstance(frame, pl.DataFrame):
                frames[port] = rounded_otherwise(frames.get(port, frame), self.roundings[port], self._tried)
        run = Run({self._port: frames.get(self._port)})
        if self._writers:
            run.written, run.left = read_written(self._case), read_left(self._engine.case)
        return run

    def _could_be_the_engines(self, port: Port, result: pl.DataFrame | None) -> bool:
        """Other columns must come from the other inputs, as a pivot's do, and not from running the node on its own."""
        if result is None:
            return False
        schema = self._engine.frame(port).schema
        return result.schema == schema or self._schema_on_its_own(port) == schema

    def _find_schema_on_its_own(self, port: Port) -> pl.Schema | None:
        values = [self._engine.value(edge.source) for edge in self._case.node(port.node).inputs]
        result = result_of(self._code(port), [value for value in values if isinstance(value, pl.DataFrame)])
        return None if result is None else result.schema

    def _result_at(self, port: Port, inputs: list[pl.DataFrame]) -> pl.DataFrame | None:
        node = self._case.node(port.node)
        if node.id in self._shuffled:
            inputs = [self._arranged(node, place, frame) for place, frame in enumerate(inputs)]
        if port in self.dividing:
            # The first two runs treat all nodes alike. In the others, each node has a batching of its own.
            choice = self._tried if self._tried <= 2 else random.Random(f"{self._tried} {node.id}").randrange(2)
            return result_of(self.dividing[port][choice % 2], inputs)
        return result_of(self._code(port), inputs) if self._engine.model.has_frame(port) else None

    def _arranged(self, node: Node, place: int, frame: pl.DataFrame) -> pl.DataFrame:
        source, number = node.inputs[place].source, self._tried - 1
        # The first two runs take each input as it is and reversed. In the others, each has a shuffle of its own.
        arrangement = number if number < 2 else abs(hash((number, node.id, place))) + 2
        return arranged(Flow(source, self._order_into(node, source), lambda: frame), arrangement)

    def _order_into(self, node: Node, source: Port) -> Promise:
        return self._engine.model.promise(source)

    def _code_at(self, port: Port) -> Code:
        return (lambda frames: frames[0]) if self._case.node(port.node).kind in _HANDING_ON else self._engine.code(port)

    def _common_promise(self, runs: list[Run]) -> Promise:
        values = [self._engine.value(self._port), *(run.values[self._port] for run in runs)]
        return common_promise([value for value in values if isinstance(value, pl.DataFrame)] or [pl.DataFrame()])


class OtherRoundings(Scenarios):
    _gate_flips = False

    @cached_property
    def few(self) -> list[Run]:
        return self._run_until(_FEW)

    @cached_property
    def enough(self) -> list[Run]:
        """Many, if a value jumps, as it does at a rounding edge, at a filter's limit or in a rank."""
        jumps = self._shuffled or replace(self.promise, inexact={}) != self._engine.model.promise(self._port)
        return self._run_until(_MANY, CPU_SECONDS) if jumps else self.few

    @property
    def bound_nothing(self) -> bool:
        """Whether the nodes cannot be run again, or rounding decides which of them run at all."""
        return not self.few or self._gate_flips

    @cached_property
    def promise(self) -> Promise:
        """What holds in all the scenarios. It leaves a whole column loose where one of its cells jumps."""
        promise = self._engine.model.promise(self._port)
        if self.roundings.keys() == {self._port} and not self._shuffled and not self.dividing:
            return replace(promise, inexact=self.roundings[self._port])
        common = self._common_promise(self.few)
        if promise.rows_free or common.rows_free:
            return promise if promise.rows_free else common
        promise = replace(promise, loose=promise.loose | common.loose, inexact=common.inexact)
        keeps_its_order = common.total or (not promise.total and common.keys[: len(promise.keys)] == promise.keys)
        return promise if keeps_its_order else promise.unordered()

    def _result_at(self, port: Port, inputs: list[pl.DataFrame]) -> pl.DataFrame | None:
        node = self._case.node(port.node)
        if node.traits.can_close and isinstance(control := self._engine.value(node.inputs[-1].source), pl.DataFrame):
            self._gate_flips |= self._opens(node, inputs[-1]) != self._opens(node, control)
        return super()._result_at(port, inputs)

    def _opens(self, gate: Node, control: pl.DataFrame) -> bool | None:
        """None if it goes by a parameter, or fails."""
        with suppress(*CAUGHT):
            settings = self._case.resolve(self._engine.settings(gate.id))["gate_input"]
            if settings["condition_source"] == "formula":
                return not control.filter(as_expression(settings["formula"])).is_empty()
        return None


def other_roundings(engine: EngineRun, port: Port) -> OtherRoundings | None:
    """None if no rounding can move the output."""
    return _other_roundings(engine, port, engine.model.revision)


@lru_cache(maxsize=4)  # the next side needs the same, unless an experiment has been extended
def _other_roundings(engine: EngineRun, port: Port, revision: int) -> OtherRoundings | None:
    scenarios = OtherRoundings(engine, port)
    if engine.model.promise(port).columns_free:
        return None
    # Where the nodes below a quotient cannot be run again, the engine's own quotient is the one that counts.
    return scenarios if scenarios.roundings or (scenarios.dividing and scenarios.few) else None
