"""The promises of a whole flow, worked out from the case and the engine's rows."""

from collections.abc import Callable
from dataclasses import replace

import polars as pl

from parity.flow.case import Case, Node, Port
from parity.oracle import code
from parity.oracle.promise import EXACT, FREE, ROWS_FREE, Flow, Promise
from parity.oracle.rules import RULES, Step


class NoFrameError(Exception):
    """The engine has no rows for this output."""


class Model:
    def __init__(
        self,
        case: Case,
        collect: Callable[[Port], pl.DataFrame],
        skipped: Callable[[Port], bool] = lambda port: False,
        portable: bool = False,
    ) -> None:
        self.case, self._collect, self._skipped, self._portable = case, collect, skipped, portable
        self._promises: dict[Port, Promise] = {}

    def promise(self, port: Port) -> Promise:
        if port not in self._promises:
            for node in self.case.upstream([port.node]).nodes:
                for handle in range(max(node.handles, port.handle + 1)):
                    if Port(node.id, handle) not in self._promises:
                        self._promises[Port(node.id, handle)] = self._derive(node, Port(node.id, handle))
        return self._promises[port]

    def forget(self, node_id: int) -> None:
        self._promises = {port: promise for port, promise in self._promises.items() if port.node != node_id}

    def flow(self, port: Port) -> Flow:
        return Flow(port, self._promises.get(port, FREE), lambda: self._collect(port))

    def _derive(self, node: Node, port: Port) -> Promise:
        inputs = [self.flow(edge.source) for edge in node.inputs]
        if any(flow.promise.columns_free for flow in inputs):
            return FREE
        if self._skipped(port):
            return EXACT
        inputs = [flow for flow in inputs if not self._skipped(flow.port)]
        rows_free = any(flow.promise.rows_free for flow in inputs)
        if rows_free and not node.traits.names_from_rows:
            return inputs[0].promise if node.type in ("explore_data", "sort") else ROWS_FREE
        settings = node.settings or {}
        derive = code.custom_node if settings.get("is_user_defined") else RULES.get(node.type)
        if derive is None:
            return FREE
        resolved = settings if node.type == "manual_input" else self.case.resolve(settings)
        output = self.flow(port).under(EXACT)
        try:
            promise = derive(Step(resolved, inputs, output, self.case.files, self._portable))
            if rows_free and not promise.columns_free:
                return ROWS_FREE
            return _fitted(promise, output)
        except (
            NoFrameError,
            LookupError,
            SyntaxError,
            ValueError,
            pl.exceptions.PolarsError,
            pl.exceptions.PanicException,
        ):
            return FREE  # rows or settings that the rule cannot read: promise nothing rather than guess


def _fitted(promise: Promise, output: Flow) -> Promise:
    """Drop what the promise says about columns that the node does not have in the end."""
    if promise.rows_free or not (promise.unstable or promise.keys):
        return promise
    frame = output.frame
    if frame.height == 0:
        return EXACT
    fitted = promise.renamed({name: name for name in frame.columns})
    for name in [name for name in fitted.inexact if not frame.schema[name].is_float()]:
        fitted = fitted.overwriting(name, loose=True)
    return fitted if fitted.loose else replace(fitted, pool=None)
