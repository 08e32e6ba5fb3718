"""The promises of a whole flow, worked out from the case and the engine's rows."""

import copy
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import takewhile
from typing import Protocol

import polars as pl

from parity.flow.case import Case, Node, Port, Settings
from parity.oracle.experiment import (
    FOR_A_SUBFLOW,
    QUICK,
    Code,
    Thoroughness,
    ignores_order,
    settle,
    varies_only_by_rounding,
)
from parity.oracle.frames import plain
from parity.oracle.promise import EXACT, FREE, ROWS_FREE, Flow, Promise
from parity.oracle.rules import RULES, Step
from parity.oracle.tolerance import Tolerance
from parity.oracle.waivers import ignored


class NoFrameError(Exception):
    """The engine has no rows for this output."""


class Engine(Protocol):
    """What the model asks of the engine that ran the case."""

    def frame(self, port: Port) -> pl.DataFrame:
        """Raises NoFrameError if there is none."""

    def skipped(self, port: Port) -> bool: ...

    def settings(self, node_id: int) -> Settings:
        """As Flowfile has read them: in one spelling, with every default filled in."""

    def can_compare_written(self, node_id: int, promise: Promise) -> bool:
        """A file that is no table has no rows to put in order, and no cells to round."""

    def code(self, port: Port) -> Code:
        """The node's own work, to be run on other inputs."""


class Model:
    def __init__(self, case: Case, engine: Engine, portable: bool = False) -> None:
        """A portable promise holds in another process too, whose scratch folder and experiments differ."""
        self.case = case
        self.revision = 0  # how often an extended experiment may have changed the promises
        self._waived_chance: dict[Port, frozenset[str]] = {}
        self.summing_code: set[Port] = set()  # where a user's code sums floats, and more than their last digits moves
        self._engine = engine
        self._portable = portable
        self._promises: dict[Port, Promise] = {}
        self._roundings: dict[Port, Mapping[str, Tolerance]] = {}  # at each node that sums floats
        self._efforts: dict[int, Thoroughness] = {}  # for each node whose promise was settled by experiment
        self._taken_as_exact: frozenset[Port] = frozenset()

    def copy(self) -> "Model":
        duplicate = copy.copy(self)
        duplicate._promises, duplicate._efforts = dict(self._promises), dict(self._efforts)
        duplicate._roundings, duplicate.summing_code = dict(self._roundings), set(self.summing_code)
        return duplicate

    def take_as_exact(self, ports: Collection[Port]) -> None:
        """From now on, the promises below these outputs are those that would hold if the outputs were frozen."""
        self._taken_as_exact = self._taken_as_exact.union(ports)
        self._forget_from([node.id for node in self.case.nodes if any(edge.source in ports for edge in node.inputs)])

    def _forget_from(self, node_ids: list[int]) -> None:
        unaffected = {node.id for node in self.case.without(node_ids).nodes}
        self._promises = {port: promise for port, promise in self._promises.items() if port.node in unaffected}

    def promise(self, port: Port) -> Promise:
        """It holds as long as each float sum rounds as the engine's own did."""
        if port not in self._promises:
            for node in self.case.upstream([port.node]).nodes:
                for handle in range(node.handles):
                    self._derive_once(node, Port(node.id, handle))
            self._derive_once(self.case.node(port.node), port)
        return self._promises[port]

    def flow(self, port: Port) -> Flow:
        promise = EXACT if port in self._taken_as_exact else self.promise(port)
        return Flow(port, promise, lambda: self._engine.frame(port), bool(self.roundings(port)))

    def roundings(self, port: Port) -> dict[Port, Mapping[str, Tolerance]]:
        """The floats that the order of summation can move, at this output and above it."""
        if port in self._taken_as_exact:
            return {}
        self.promise(port)
        found = [at for at in self._promises if self._roundings[at] or at in self.summing_code]
        above = {node.id for node in self.case.upstream([port.node]).nodes} if found else set()
        return {at: self._roundings[at] for at in found if at.node in above}

    def left_to_chance(self, port: Port) -> list[Port]:
        """This output and those above it, as far up as they are not determined. The sources come first."""
        wanted, found = {port}, list[Port]()
        for node in reversed(self.case.upstream([port.node]).nodes):
            if own := sorted(at for at in wanted if at.node == node.id and not self.promise(at).determined):
                found = own + found
                wanted.update(edge.source for edge in node.inputs)
        return found

    def sort_keys(self, node: Node) -> list[Settings]:
        """Empty unless the node sorts its rows."""
        if node.kind == "sort":
            return self._engine.settings(node.id).get("sort_input") or []
        if node.kind == "window_functions":
            window = self._engine.settings(node.id).get("window_input") or {}
            if window.get("window_functions"):
                return window.get("order_by") or []
        return []

    def _keeps_order(self, node: Node) -> bool:
        if node.kind == "sample" and self._engine.settings(node.id).get("sample_method", "first") != "first":
            return False
        return node.traits.keeps_order and bool(node.inputs) and not self.sort_keys(node)

    def _in_the_same_order(self, port: Port) -> list[Port]:
        """This output, and each above it that hands its order on to it."""
        ports = [port]
        while self._keeps_order(node := self.case.node(ports[-1].node)):
            ports.append(node.inputs[0].source)
        return ports

    def partly_ordered_by(self, port: Port) -> list[Node]:
        """The nodes that fix a part of this output's order, the nearest first: a sort with ties, a union, or code."""
        port = self._in_the_same_order(port)[-1]
        node, promise = self.case.node(port.node), self.promise(port)
        combines = node.kind == "union" or (node.traits.holds_code and promise.may_have_an_order)
        if promise.total or not (combines or self.sort_keys(node)) or not self.has_frame(port):
            return []
        sources = [edge.source for edge in node.inputs if combines]
        return [node, *(above for source in sources for above in self.partly_ordered_by(source))]

    def hides_its_order(self, port: Port) -> bool:
        """Whether it has an order that neither its own columns nor `lost_sort` can show."""
        nodes = self.partly_ordered_by(port)
        if not nodes or not self.has_frame(port) or self.promise(port).total:
            return False
        keys, sorted_at = self.sort_keys(nodes[0]), Port(nodes[0].id)
        has_all_rows = self._engine.frame(port).height == self._engine.frame(sorted_at).height
        return not keys or len(self.promise(sorted_at if has_all_rows else port).keys) < len(keys)

    def lost_sort(self, port: Port) -> pl.Series | None:
        """Each row's rank in a sort with ties, if a later node has dropped or replaced a key of that sort."""
        promise, ports = self.promise(port), self._in_the_same_order(port)
        has_lost_a_key = any(len(self.promise(at).keys) > len(promise.keys) for at in ports)
        if promise.total or promise.rows_free or not has_lost_a_key or not self.has_frame(port):
            return None
        height = self._engine.frame(port).height
        with_all_rows = takewhile(lambda at: self.has_frame(at) and self._engine.frame(at).height == height, ports)
        sorted_at = max(with_all_rows, key=lambda at: len(self.promise(at).keys))
        if sorted_at == port:
            return None
        return plain(self._engine.frame(sorted_at), self.promise(sorted_at).keys).to_struct().rle_id()

    def waived_chance(self, port: Port) -> frozenset[str]:
        """The columns that would be loose, if the user did not ignore them."""
        self.promise(port)
        return self._waived_chance.get(port, frozenset())

    def is_exact(self, port: Port) -> bool:
        """Whether every cell and its place are fixed."""
        return self.flow(port).promise.exact and not self.roundings(port)

    def forget(self, node_id: int) -> None:
        self._promises = {port: promise for port, promise in self._promises.items() if port.node != node_id}
        self._efforts.pop(node_id, None)

    def experiments_above(self, node_ids: list[int]) -> list[int]:
        """Those of these nodes, and of the nodes above them, whose promise rests on an experiment."""
        return [node.id for node in self.case.upstream(node_ids).nodes if node.id in self._efforts]

    def extend_experiments(self, node_ids: list[int], effort: Thoroughness) -> bool:
        """Repeat those experiments with more effort. Returns whether there were any to repeat."""
        hasty = [node_id for node_id in self.experiments_above(node_ids) if self._efforts[node_id] != effort]
        self._efforts |= dict.fromkeys(hasty, effort)
        self.revision += bool(hasty)
        self._forget_from(hasty)
        return bool(hasty)

    def fixes_column_order(self, port: Port) -> bool:
        above = {node.id for node in self.case.upstream([port.node]).nodes}
        if self.promise(port).columns_free:
            return False
        return not any(promise.columns_in_any_order for at, promise in self._promises.items() if at.node in above)

    def _derive_once(self, node: Node, port: Port) -> None:
        if port in self._promises:
            return
        try:
            promise = self._derive(node, port)
        except NoFrameError:  # a node that fails on its own, though a lazy node below does not need what fails
            promise = FREE
        except pl.exceptions.ColumnNotFoundError:  # likewise, if the column is one that the node's settings name
            if self.has_frame(port):
                raise
            promise = FREE
        if left_out := ignored(node.waivers):
            self._waived_chance[port] = promise.loose.intersection(left_out)
            promise = promise.without(left_out)
        self._roundings[port] = promise.inexact
        self._promises[port] = replace(promise, inexact={}) if promise.inexact else promise

    def has_frame(self, port: Port) -> bool:
        try:
            self._engine.frame(port)
        except NoFrameError:
            return False
        return True

    def _derive(self, node: Node, port: Port) -> Promise:
        inputs = [self.flow(edge.source) for edge in node.inputs]
        if any(flow.promise.columns_free for flow in inputs):
            return FREE
        reached = [flow for flow in inputs if not self._engine.skipped(flow.port)]
        if self._engine.skipped(port):
            closed_here = node.traits.can_close and len(reached) == len(inputs)
            closed_by_chance = closed_here and self._by_rule(node, port, inputs) == FREE
            return FREE if closed_by_chance else EXACT

        rows_free = any(flow.promise.rows_free for flow in reached)
        if rows_free and not node.traits.names_from_rows:
            return reached[0].promise if node.traits.only_shows else ROWS_FREE
        promise = self._by_rule(node, port, reached) or self.by_experiment(node, port, reached)
        if promise.columns_free:
            return promise
        if rows_free or (node.traits.writes and not self._engine.can_compare_written(node.id, promise)):
            return ROWS_FREE
        return _fitted(promise, self._output(port))

    def _output(self, port: Port) -> Flow:
        return Flow(port, EXACT, lambda: self._engine.frame(port))

    def _by_rule(self, node: Node, port: Port, inputs: list[Flow]) -> Promise | None:
        rule = RULES.get(node.kind)
        if rule is None:
            return inputs[0].promise if node.traits.writes else None
        settings = self.case.resolve(self._engine.settings(node.id))
        return rule(Step(settings, inputs, self._output(port), self.case.files, self._portable, self._flow_into))

    def _flow_into(self, node_id: int) -> Flow:
        return self.flow(self.case.node(node_id).inputs[0].source)

    def by_experiment(self, node: Node, port: Port, inputs: list[Flow]) -> Promise:
        effort = self._efforts.setdefault(node.id, FOR_A_SUBFLOW if node.kind == "run_flow" else QUICK)
        has_readers = any(edge.source == port for other in self.case.nodes for edge in other.inputs)
        code = self._engine.code(port)
        if effort.other_plans:
            inputs = [self._as_optimised(code, inputs, place) for place in range(len(inputs))]
        seen = self._engine.frame(port)
        # Below a cut, the engine's frame stems from another draw than the frames that are now its inputs.
        promise = settle(code, inputs, effort, None if self._taken_as_exact else seen, has_readers)
        if promise.determined or promise.columns_free or not varies_only_by_rounding(code, inputs, effort):
            self.summing_code.discard(port)
            return promise
        self.summing_code.add(port)
        return Promise(
            promise.total, promise.keys, promise.may_have_an_order, inexact=promise.inexact, may_fail=promise.may_fail
        )

    def _as_optimised(self, code: Code, inputs: list[Flow], place: int) -> Flow:
        """One input, without its order if Polars may skip the step that gave it. A source has no such step."""
        flow = inputs[place]
        is_computed = bool(self.case.node(flow.port.node).inputs)
        if is_computed and ignores_order(code, inputs, place):
            return flow.under(flow.promise.unordered())
        return flow


def _fitted(promise: Promise, output: Flow) -> Promise:
    """Drop what the promise says about columns that the node does not have in the end."""
    if promise.rows_free or not (promise.unstable or promise.keys):
        return promise
    frame = output.frame
    if frame.height == 0:
        return EXACT
    fitted = promise.renamed({name: name for name in frame.columns})
    for name in list(fitted.inexact):
        if not frame.schema[name].is_float():
            fitted = fitted.overwriting(name, loose=True)
    return fitted if fitted.loose else replace(fitted, pool=None)
