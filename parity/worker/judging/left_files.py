"""Comparing the files that no single output node has written."""

from dataclasses import replace

import polars as pl

from parity.flow import mirror
from parity.flow.case import Node, Port
from parity.oracle.compare import Difference, Shown, compare
from parity.oracle.evidence import excerpts, text_digest
from parity.oracle.promise import EXACT, ROWS_FREE, UNORDERED, Promise
from parity.worker.judging.written_tables import as_compared
from parity.worker.running.engine import EngineRun
from parity.worker.running.runs import Run
from parity.worker.stores.left_files import writers_of


def left_difference(engine: EngineRun, other: Run, port: Port) -> Difference | None:
    """Such a file shows at every output below the node for which it counts."""
    if not (any(engine.left.values()) or any(other.left.values())):
        return None
    for node in engine.case.upstream([port.node]).nodes:
        if node.id in other.left and (difference := _difference_at(engine, other, node)):
            return difference
    return None


def _difference_at(engine: EngineRun, other: Run, node: Node) -> Difference | None:
    ours, theirs = engine.left[node.id], other.left[node.id]
    if ours.keys() != theirs.keys():
        message = f"the engine leaves {list(ours)} and this side {list(theirs)}"
        listings = [pl.DataFrame({"written": list(tables)}, {"written": pl.String}) for tables in (ours, theirs)]
        shown = Shown(*excerpts(listings[0], listings[1], len(ours), len(theirs)), text_digest(message))
        return Difference("file", message, lambda: shown)
    for name in ours:
        if difference := compare(*as_compared(ours[name], theirs[name], left_promise(engine, node))):
            return replace(difference, message=f"in {name}: {difference.message}")
    return None


def left_promise(engine: EngineRun, node: Node) -> Promise:
    """As much as holds for the rows of all who write the file. Nobody knows in which order code writes its rows."""
    writers = writers_of(engine.case, mirror.output_file(engine.case, node)) or [node]
    sources = [edge.source for writer in writers for edge in writer.inputs if not engine.fails_at(edge.source)]
    promises = [engine.model.promise(source) for source in sources]
    if all(promise.exact for promise in promises) and all(writer.traits.writes for writer in writers):
        return EXACT
    unstable = [promise for promise in promises if promise.unstable or promise.rows_free]
    if len(unstable) > 1:
        return ROWS_FREE
    return unstable[0].unordered() if unstable else UNORDERED
