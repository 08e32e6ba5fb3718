"""What an output below chance gives all the same, such as the count of the rows that a row number lets through.

The rules give up at the first node that reads a value of chance. Here the nodes from there on are run together, on
many of the orders and draws that the flow allows.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import polars as pl

from parity.flow.case import Node, Port
from parity.oracle.compare import agrees
from parity.oracle.experiment import ROUNDING, Code, arranged, common_promise, result_of
from parity.oracle.promise import UNORDERED, Flow, Promise
from parity.oracle.tolerance import Tolerance

_CHECKPOINTS = (3, 8, 32, 200)  # numbers of runs; most outputs are seen to vary at the first
_CPU_SECONDS = 3  # past this, the last checkpoint is left out


@dataclass
class EveryOrder:
    nodes: list[Node]  # those that lie below chance, in order
    output: Port
    flow: Callable[[Port], Flow]
    code: dict[Port, Code]  # for each of their outputs that is read
    _results: list[pl.DataFrame] = field(default_factory=list)
    _promises: list[Promise | None] = field(default_factory=list)
    _varied: set[Port] = field(default_factory=set)
    _seconds: float = 0

    def promise_broken_by(self, keeps: Callable[[Promise], bool]) -> Promise | None:
        """What all the runs keep, if a side does not. The runs are shared by the sides."""
        promise = None
        for promise in self._ever_weaker_promises():
            if promise is None or keeps(promise):
                return None
        # Chance that no run has brought out, as in the ties of a sort, is chance all the same.
        origins = [port for port in self.code if not self._reads_chance(port)]
        return promise if self._varied.issuperset(origins) else None

    def _reads_chance(self, port: Port) -> bool:
        return any(edge.source in self.code for node in self.nodes if node.id == port.node for edge in node.inputs)

    def _ever_weaker_promises(self) -> Iterator[Promise | None]:
        for place, runs in enumerate(_CHECKPOINTS):
            if place == len(self._promises):
                if runs == _CHECKPOINTS[-1] and self._seconds > _CPU_SECONDS:
                    return
                began = time.process_time()
                self._promises.append(self._promise_after(runs))
                self._seconds += time.process_time() - began
            yield self._promises[place]

    def _promise_after(self, runs: int) -> Promise | None:
        own = self.flow(self.output).frame
        while len(self._results) < runs:
            result = self._run(len(self._results))
            if result is None:
                return None
            self._results.append(result)
        promise = common_promise([own, *(result for result in self._results if not result.equals(own))]).unordered()
        for column in own:  # another plan may add in an order that no shuffle gives
            if column.dtype.is_float() and column.name not in promise.unstable and not promise.rows_free:
                values = column.cast(pl.Float64)
                errors = values.abs() * ROUNDING[str(column.dtype)]
                tolerance = Tolerance.between(values - errors, values + errors)
                promise = promise.overwriting(column.name, tolerance=tolerance)
        return promise

    def _run(self, number: int) -> pl.DataFrame | None:
        frames: dict[Port, pl.DataFrame] = {}
        for node in self.nodes:
            inputs = [self._input(node, place, frames, number) for place in range(len(node.inputs))]
            for port in [port for port in self.code if port.node == node.id]:
                result = result_of(self.code[port], inputs)
                if result is None:
                    return None
                frames[port] = result
                is_in_doubt = port not in self._varied and not self._reads_chance(port)
                if is_in_doubt and not agrees(self.flow(port).frame, result, UNORDERED):
                    self._varied.add(port)
        return frames[self.output]

    def _input(self, node: Node, place: int, frames: dict[Port, pl.DataFrame], number: int) -> pl.DataFrame:
        source = node.inputs[place].source
        flow = self.flow(source)
        # Which duplicate is kept is open whatever the order, and so may be what a user's code does.
        promise = flow.promise.unordered() if node.kind == "unique" or node.traits.holds_code else flow.promise
        frame = frames.get(source, flow.frame)
        # The first two runs take each input as it is and reversed. In the others, each has a shuffle of its own.
        arrangement = number if number < 2 else abs(hash((number, node.id, place))) + 2
        return arranged(Flow(source, promise, lambda: frame), arrangement)
