"""From the engine's run and one other side's to a verdict."""

from dataclasses import replace

import polars as pl

from parity.flow.case import Node, Port
from parity.oracle.code import reads_by_position
from parity.oracle.compare import Difference, compare, excerpt, take
from parity.oracle.promise import ROWS_FREE, Promise
from parity.oracle.rules import VOLATILE
from parity.outcome import WHOLE_FLOW, Divergence, Outcome, Verdict
from parity.sides import Side
from parity.worker.failure import Failure
from parity.worker.files import RAW_LINES
from parity.worker.runs import EngineRun, Run, Value
from parity.worker.written import Tables

_ABOUT_VALUES = ("ComputeError", "InvalidOperationError")
_NOT_ABOUT_DATA = ("SyntaxError", "IndentationError", "NameError", "ColumnNotFoundError", "AttributeError", "TypeError")


def judge(side: Side, engine: EngineRun, other: Run, ports: list[Port]) -> Outcome:
    """The verdict on the given outputs. A cause found here is provisional until it is located."""
    ours = next((value for value in map(engine.value, ports) if isinstance(value, Failure)), engine.failure)
    returned = [value for port, value in other.values.items() if port in ports]
    theirs = other.failure or next((value for value in returned if isinstance(value, Failure)), None)
    if ours and theirs:
        return Outcome(side, Verdict.BOTH_ERROR, f"the engine: {first_failure(engine)[1]}; this side: {theirs}")
    if ours or theirs:
        cause = (
            failed(side, Verdict.ENGINE_ERROR, first_failure(engine)[1])
            if ours
            else failed(side, Verdict.CODE_ERROR, theirs)
        )
        return Outcome(side, cause.verdict, cause.message, [cause])
    for port in ports:
        if found := compare_at(side, engine, other, port):
            return Outcome(side, Verdict.MISMATCH, found.message, [replace(found, node=None, node_type=WHOLE_FLOW)])
    if other.deprecation:
        kind = " ".join(other.deprecation.replace("`", "").split()[:3])
        return Outcome(
            side, Verdict.DEPRECATED, other.deprecation, [Divergence(side, Verdict.DEPRECATED, kind, other.deprecation)]
        )
    chance = [port.node for port in ports if not engine.model.promise(port).determined]
    if chance:
        return Outcome(side, Verdict.UNDETERMINED, f"part of the result of node {chance[0]} is left to chance")
    return Outcome(side, Verdict.MATCH)


def failed(side: Side, verdict: Verdict, failure: Failure | None, node: Node | None = None) -> Divergence:
    assert failure is not None
    cause = Divergence(side, verdict, failure.kind, str(failure))
    return replace(cause, node=node.id, node_type=node.kind) if node else cause


def first_failure(engine: EngineRun, above: int | None = None) -> tuple[Node, Failure]:
    nodes = (engine.case if above is None else engine.case.upstream([above])).nodes
    values = ((node, engine.value(Port(node.id, h))) for node in nodes for h in range(node.handles))
    failures = ((node, value) for node, value in values if isinstance(value, Failure))
    return next(failures, (nodes[-1], engine.failure or Failure("", "failed")))


def compare_at(
    side: Side, engine: EngineRun, other: Run, port: Port, theirs_at: Port | None = None
) -> Divergence | None:
    """How one output of the other side departs from the engine's."""
    node, ours = engine.case.node(port.node), engine.value(port)
    theirs: Value = None if node.traits.writes else other.value(theirs_at or port)
    if isinstance(ours, Failure):
        culprit, failure = first_failure(engine, node.id)  # a lazy export may never meet an error above
        return None if isinstance(theirs, Failure) else failed(side, Verdict.ENGINE_ERROR, failure, culprit)
    if isinstance(theirs, Failure):
        return failed(side, Verdict.CODE_ERROR, theirs, node)
    promise = engine.model.promise(port)
    if promise.columns_free:
        return None
    if node.traits.writes:
        floats = [] if ours is None else [column.name for column in ours if column.dtype.is_float()]
        by_engine, by_other = (_unsigned_zeros(run.written[node.id], floats) for run in (engine, other))
        difference = _compare_written(by_engine, by_other, promise)
    elif ours is None and node.traits.can_close and theirs_at in (None, port) and theirs is not None and theirs.height:
        # A final gate has no node to hold back, so it may also give what it would let through.
        source = node.inputs[0].source
        passed = engine.ungated(source)
        holds = ROWS_FREE if engine.value(source) is None else engine.model.promise(source)
        difference = (
            compare(passed, theirs, holds) if isinstance(passed, pl.DataFrame) else _compare_gated(None, theirs)
        )
    elif ours is None or theirs is None:
        difference = _compare_gated(ours, theirs)
    else:
        difference = compare(ours, theirs, promise, _pool(engine, promise))
    if difference is None:
        return None
    kind, message = difference.kind, difference.message
    return Divergence(side, Verdict.MISMATCH, kind, message, node.id, node.kind, difference.engine, difference.other)


def may_fail_by_chance(engine: EngineRun, cause: Divergence) -> bool:
    """Whether a node's error could come and go with the rows that happen to reach it."""
    if cause.verdict not in ("code-error", "engine-error") or cause.kind.startswith(
        ("SyntaxError", "IndentationError")
    ):
        return False
    nodes = engine.case.nodes if cause.node is None else [engine.case.node(cause.node)]
    promises = [engine.model.promise(edge.source) for node in nodes for edge in node.inputs]
    if any(promise.columns_free for promise in promises):
        return True
    if cause.kind.startswith(_NOT_ABOUT_DATA):
        return False
    free_order = any(
        reads_by_position(node.type, engine.case.resolve(node.settings))
        for node in nodes
        if not all(engine.model.promise(edge.source).total for edge in node.inputs)
    )
    volatile = any(VOLATILE.search(str(node.settings)) for node in nodes if node.inputs)
    about_values = cause.verdict == Verdict.ENGINE_ERROR or cause.kind.startswith(_ABOUT_VALUES)
    return free_order or (about_values and volatile) or not all(promise.determined for promise in promises)


def _pool(engine: EngineRun, promise: Promise) -> pl.DataFrame | None:
    if promise.pool is None:
        return None
    frame, source = engine.frame(promise.pool), engine.model.promise(promise.pool)
    return None if source.rows_free else take(frame, [name for name in frame.columns if name not in source.unstable])


def _compare_gated(ours: pl.DataFrame | None, theirs: pl.DataFrame | None) -> Difference | None:
    """Behind a closed gate an export returns None or an empty frame."""
    if ours is None and (theirs is None or theirs.height == 0):
        return None
    message = "the engine skips it behind a closed gate" if ours is None else "this side returns nothing for it"
    a, b = (pl.DataFrame() if frame is None else frame for frame in (ours, theirs))
    return Difference("gate", message, excerpt(a, a.height), excerpt(b, b.height))


def _unsigned_zeros(tables: Tables, floats: list[str]) -> Tables:
    """-0.0 equals 0.0 in a frame, so it does where a float column was written as text."""

    def unsigned(column: pl.Series) -> pl.Series:
        if column.dtype != pl.String or not floats:
            return column
        if column.name == RAW_LINES:
            return column.str.replace_all("'-0.0'", "'0.0'", literal=True)
        return column.replace("-0.0", "0.0") if column.name in floats else column

    return {name: pl.DataFrame({c.name: unsigned(c) for c in table}) for name, table in tables.items()}


def _compare_written(ours: Tables, theirs: Tables, promise: Promise) -> Difference | None:
    if ours.keys() != theirs.keys():
        a, b = (pl.DataFrame({"written": list(tables)}, {"written": pl.String}) for tables in (ours, theirs))
        message = f"the engine leaves {list(ours)} and this side {list(theirs)}"
        return Difference("file", message, excerpt(a, a.height), excerpt(b, b.height))
    for name, table in ours.items():
        other, holds = theirs[name], replace(promise, shuffled=frozenset())
        if not promise.unstable.union(promise.keys) <= set(table.columns):  # raw lines, or another sheet
            holds = Promise(
                total=promise.total and not promise.unstable, loose=frozenset(table.columns if promise.unstable else ())
            )
            holds = replace(holds, rows_free=promise.rows_free)
        elif pl.String in table.dtypes and set(table.columns) == set(other.columns):
            # As text, rounding would show.
            numbers = [pl.col(column).cast(pl.Float64, strict=False) for column in promise.inexact]
            table, other = table.with_columns(numbers), other.with_columns(numbers)
        if difference := compare(table, other, holds):
            return replace(difference, message=f"in {name}: {difference.message}")
    return None
