"""How one output of another side departs from the engine's: its frame, or what it wrote."""

from dataclasses import replace

import polars as pl

from parity.flow.case import Port
from parity.oracle.compare import Difference, Shown, compare
from parity.oracle.evidence import excerpts, text_digest
from parity.oracle.frames import take, without_objects
from parity.oracle.promise import ROWS_FREE, Promise
from parity.worker.judging.left_files import left_difference
from parity.worker.judging.written_tables import as_compared, with_unsigned_zeros
from parity.worker.running.engine import EngineRun
from parity.worker.running.runs import Run, Value
from parity.worker.stores.written_files import SETTINGS, Tables

COLUMN_ORDER = "column-order"


def difference_at(
    engine: EngineRun, other: Run, port: Port, is_final: bool = False, promise: Promise | None = None
) -> Difference | None:
    """For an output at which neither side fails. `promise` takes the place of the model's own."""
    if difference := left_difference(engine, other, port):
        return difference
    if is_identical(engine, other, port):
        return None
    promise = promise or engine.model.promise(port)
    if promise.columns_free:
        return None
    difference = None
    if port.node in engine.written and port.node in other.written:
        difference = _written_difference(engine, other, port, promise)
    if difference is None and port in other.values and not engine.case.node(port.node).traits.writes:
        difference = _frame_difference(engine, other, port, promise, is_final)
    return difference


def is_identical(engine: EngineRun, other: Run, port: Port) -> bool:
    """Whether both sides give the very same frame. Nobody then needs to ask what the flow promises."""
    ours, theirs = engine.value(port), other.values.get(port)
    if port.node in engine.written or not (isinstance(ours, pl.DataFrame) and isinstance(theirs, pl.DataFrame)):
        return False
    return ours.schema == theirs.schema and ours.equals(theirs)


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
    return plain_difference(COLUMN_ORDER, message, ours, theirs)


def plain_difference(kind: str, message: str, ours: pl.DataFrame, theirs: pl.DataFrame) -> Difference:
    shown = Shown(*excerpts(ours, theirs, ours.height, theirs.height), text_digest(message))
    return Difference(kind, message, lambda: shown)


def _frame_difference(engine: EngineRun, other: Run, port: Port, promise: Promise, is_final: bool) -> Difference | None:
    node = engine.case.node(port.node)
    ours, theirs = engine.value(port), other.values[port]
    assert ours is None or isinstance(ours, pl.DataFrame)
    assert theirs is None or isinstance(theirs, pl.DataFrame)
    if theirs is not None:
        theirs = without_objects(theirs)
    if ours is not None and theirs is not None:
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
    if ours is not None and ours.width:  # for code that gives nothing, the engine has a frame without columns
        return plain_difference("gate", "this side returns nothing for it", ours, pl.DataFrame())
    if theirs is not None and theirs.height:
        return plain_difference("gate", "the engine skips it behind a closed gate", pl.DataFrame(), theirs)
    return None


def float_columns(frame: Value) -> list[str]:
    return [column.name for column in frame if column.dtype.is_float()] if isinstance(frame, pl.DataFrame) else []


def _written_difference(engine: EngineRun, other: Run, port: Port, promise: Promise) -> Difference | None:
    floats = float_columns(engine.value(port))
    ours = with_unsigned_zeros(engine.written[port.node], floats)
    theirs = with_unsigned_zeros(other.written[port.node], floats)
    if ours.keys() != theirs.keys():
        message = f"the engine leaves {_names(ours, theirs)} and this side {_names(theirs, ours)}"
        return plain_difference("file", message, _listing(_names(ours, theirs)), _listing(_names(theirs, ours)))

    if not engine.case.node(port.node).traits.has_folder:  # the rows of a stored table have no order
        promise = promise.unordered()
    for name in ours:
        difference = _table_difference(ours[name], theirs[name], promise, engine.model.fixes_column_order(port))
        if difference:
            return replace(difference, message=f"in {name}: {difference.message}")
    return None


def _names(tables: Tables, others: Tables) -> list[str]:
    """Without the tables that only describe another, unless the sides differ in nothing else."""
    own, opposite = ([name for name in side if side[name].columns != [SETTINGS]] for side in (tables, others))
    return list(tables) if own == opposite else own


def _listing(names: list[str]) -> pl.DataFrame:
    return pl.DataFrame({"written": names}, {"written": pl.String})


def _table_difference(ours: pl.DataFrame, theirs: pl.DataFrame, promise: Promise, in_order: bool) -> Difference | None:
    """Whoever reads a file may go by the places of its columns, so their order is data there."""
    ours, theirs, promise = as_compared(ours, theirs, promise)
    difference = compare(ours, theirs, promise)
    if difference is None and in_order and ours.columns != theirs.columns:
        return _in_another_order(ours, theirs)
    return difference
