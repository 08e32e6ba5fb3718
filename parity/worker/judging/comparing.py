"""How one output of another side departs from the engine's: its frame, or what it wrote."""

from dataclasses import replace

import polars as pl

from parity.flow.case import Port
from parity.oracle.compare import Difference, compare
from parity.oracle.evidence import excerpts, text_digest
from parity.oracle.frames import take, without_objects
from parity.oracle.promise import ROWS_FREE, UNORDERED, Promise
from parity.worker.running.engine import EngineRun
from parity.worker.running.runs import Run
from parity.worker.stores.written import SETTINGS, Tables
from parity.worker.stores.written_files import RAW_LINES

COLUMN_ORDER = "column-order"


def difference_at(engine: EngineRun, other: Run, port: Port, is_final: bool = False) -> Difference | None:
    """For an output at which neither side fails."""
    if engine.model.promise(port).columns_free:
        return None
    difference = None
    if port.node in engine.written and port.node in other.written:
        difference = _written_difference(engine, other, port)
    if difference is None and port in other.values and not engine.case.node(port.node).traits.writes:
        difference = _frame_difference(engine, other, port, is_final)
    return difference


def column_order_at(engine: EngineRun, other: Run, port: Port) -> Difference | None:
    """For two frames that agree."""
    ours, theirs = engine.value(port), other.values.get(port)
    if not (isinstance(ours, pl.DataFrame) and isinstance(theirs, pl.DataFrame)):
        return None
    if ours.columns == theirs.columns or set(ours.columns) != set(theirs.columns):
        return None
    return _in_another_order(ours, theirs) if engine.model.fixes_column_order(port) else None


def _in_another_order(ours: pl.DataFrame, theirs: pl.DataFrame) -> Difference:
    message = f"the columns stand as {ours.columns} in the engine and as {theirs.columns} on this side"
    return _plain_difference(COLUMN_ORDER, message, ours, theirs)


def _plain_difference(kind: str, message: str, ours: pl.DataFrame, theirs: pl.DataFrame) -> Difference:
    return Difference(kind, message, *excerpts(ours, theirs, ours.height, theirs.height), text_digest(message))


def _frame_difference(engine: EngineRun, other: Run, port: Port, is_final: bool) -> Difference | None:
    node = engine.case.node(port.node)
    ours, theirs = engine.value(port), other.values[port]
    assert ours is None or isinstance(ours, pl.DataFrame)
    assert theirs is None or isinstance(theirs, pl.DataFrame)
    if theirs is not None:
        theirs = without_objects(theirs)
    if ours is not None and theirs is not None:
        promise = engine.model.promise(port)
        return compare(ours, theirs, promise, pool_of(engine, promise))
    if ours is None and theirs is not None and theirs.height and is_final and node.traits.can_close:
        # A final gate has no node to hold back, so it may also give what it would let through.
        source = node.inputs[0].source
        passed = engine.ungated(source)
        if isinstance(passed, pl.DataFrame):
            return compare(passed, theirs, ROWS_FREE if engine.skipped(source) else engine.model.promise(source))
    return _gated_difference(ours, theirs)


def pool_of(engine: EngineRun, promise: Promise) -> pl.DataFrame | None:
    if promise.pool is None:
        return None
    source = engine.model.flow(promise.pool)
    if source.promise.rows_free:
        return None
    return take(source.frame, [name for name in source.frame.columns if not source.unstable([name])])


def _gated_difference(ours: pl.DataFrame | None, theirs: pl.DataFrame | None) -> Difference | None:
    """Behind a closed gate an export returns None or an empty frame."""
    if ours is not None:
        return _plain_difference("gate", "this side returns nothing for it", ours, pl.DataFrame())
    if theirs is not None and theirs.height:
        return _plain_difference("gate", "the engine skips it behind a closed gate", pl.DataFrame(), theirs)
    return None


def _written_difference(engine: EngineRun, other: Run, port: Port) -> Difference | None:
    frame = engine.value(port)
    floats = [column.name for column in frame if column.dtype.is_float()] if isinstance(frame, pl.DataFrame) else []
    ours = _unsigned_zeros(engine.written[port.node], floats)
    theirs = _unsigned_zeros(other.written[port.node], floats)
    if ours.keys() != theirs.keys():
        message = f"the engine leaves {list(ours)} and this side {list(theirs)}"
        return _plain_difference("file", message, _listing(ours), _listing(theirs))

    promise = engine.model.promise(port)
    if not engine.case.node(port.node).traits.has_folder:  # the rows of a stored table have no order
        promise = promise.unordered()
    for name in ours:
        difference = _table_difference(ours[name], theirs[name], promise, engine.model.fixes_column_order(port))
        if difference:
            return replace(difference, message=f"in {name}: {difference.message}")
    return None


def _listing(tables: Tables) -> pl.DataFrame:
    return pl.DataFrame({"written": list(tables)}, {"written": pl.String})


def _table_difference(ours: pl.DataFrame, theirs: pl.DataFrame, promise: Promise, in_order: bool) -> Difference | None:
    """Whoever reads a file may go by the places of its columns, so their order is data there."""
    if ours.columns == [SETTINGS]:  # no chance in the rows touches these
        return compare(ours, theirs, UNORDERED)
    holds_the_frame = promise.unstable.union(promise.keys) <= set(ours.columns)
    if holds_the_frame:
        promise = promise.on_other_rows()  # a file that is appended to holds more than the frame
        if set(ours.columns) == set(theirs.columns):
            ours, theirs = _as_numbers(ours, promise), _as_numbers(theirs, promise)
    elif promise.unstable:  # raw lines, or another sheet: no telling which cells are left to chance
        promise = replace(UNORDERED, loose=frozenset(ours.columns), rows_free=promise.rows_free)
    else:
        promise = replace(UNORDERED, total=promise.total, rows_free=promise.rows_free)
    difference = compare(ours, theirs, promise)
    if difference is None and in_order and ours.columns != theirs.columns:
        return _in_another_order(ours, theirs)
    return difference


def _as_numbers(table: pl.DataFrame, promise: Promise) -> pl.DataFrame:
    """In floats that were written as text, rounding would show."""
    columns = {column.name: column for column in table}
    for name in promise.inexact:
        if columns[name].dtype == pl.String:
            columns[name] = columns[name].cast(pl.Float64, strict=False)
    return pl.DataFrame(columns) if promise.inexact else table


def _unsigned_zeros(tables: Tables, floats: list[str]) -> Tables:
    """-0.0 equals 0.0 in a frame, so it does where a float column was written as text."""

    def unsigned(column: pl.Series) -> pl.Series:
        if column.dtype != pl.String:
            return column
        if column.name == RAW_LINES:
            return column.str.replace_all("'-0.0'", "'0.0'", literal=True)
        return column.replace("-0.0", "0.0") if column.name in floats else column

    if not floats:
        return tables
    return {name: pl.DataFrame({c.name: unsigned(c) for c in table}) for name, table in tables.items()}
