"""How one output of another side departs from the engine's: its frame, or what it wrote."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import polars as pl

from parity.flow import mirror
from parity.flow.case import Node, Port
from parity.flow.shapes import Waiver
from parity.oracle.bounds import breach_of_bounds
from parity.oracle.compare import (
    UNBOUNDED_DOUBT,
    Breach,
    Difference,
    Shown,
    compare,
    evidence_for,
    first_breach,
    first_difference,
)
from parity.oracle.evidence import excerpts, text_digest
from parity.oracle.frames import CELLS, take, without_objects
from parity.oracle.pools import strangers_to
from parity.oracle.promise import EXACT, ROWS_FREE, UNORDERED, Promise
from parity.oracle.steady import breach_of_steady
from parity.oracle.waivers import by_value, ignored, with_waivers
from parity.worker.judging.orders import Observed
from parity.worker.judging.scenarios import other_roundings
from parity.worker.judging.written_tables import promise_for, with_unsigned_zeros, without_waived_types
from parity.worker.running.engine import EngineRun
from parity.worker.running.runs import Run, Value
from parity.worker.stores.left_files import writers_of
from parity.worker.stores.written_files import LINE_ENDS, SETTINGS, Tables, read_file

COLUMN_ORDER = "column-order"

TableIn = Callable[[Run], object]  # finds one table in a run
Comparable = tuple[list[pl.DataFrame], Promise]  # the engine's table, those of some scenarios, and the other side's
Converter = Callable[[list[Run]], Comparable]


def difference_at(
    engine: EngineRun,
    other: Run,
    port: Port,
    is_final: bool = False,
    observed: Observed | None = None,
    waivers: Sequence[Waiver] | None = None,
) -> Difference | None:
    """For an output at which neither side fails. `observed` and `waivers` take the place of what the flow has."""
    difference = next(_Comparison(engine, other, port, waivers, observed).differences(is_final), None)
    if difference and (scenarios := other_roundings(engine, port)) and scenarios.bound_nothing:
        return replace(difference, kind=UNBOUNDED_DOUBT)
    return difference


def is_identical(engine: EngineRun, other: Run, port: Port) -> bool:
    """Whether both sides give and write the very same. Nobody then needs to ask what the flow promises."""
    ours, theirs = engine.written.get(port.node, {}), other.written.get(port.node, {})
    if ours.keys() != theirs.keys() or not all(_are_identical(ours[name], theirs[name]) for name in ours):
        return False
    if engine.case.node(port.node).traits.writes:
        return bool(ours)
    return _are_identical(engine.value(port), other.values.get(port))


def _are_identical(ours: Value, theirs: Value) -> bool:
    if not (isinstance(ours, pl.DataFrame) and isinstance(theirs, pl.DataFrame)):
        return False
    return ours.schema == theirs.schema and ours.equals(theirs)


def column_order_at(
    engine: EngineRun, other: Run, port: Port, waivers: Sequence[Waiver] | None = None
) -> Difference | None:
    """For two frames that agree."""
    ours, theirs = engine.value(port), other.values.get(port)
    if not (isinstance(ours, pl.DataFrame) and isinstance(theirs, pl.DataFrame)):
        return None
    return _Comparison(engine, other, port, waivers, None).in_another_order(ours, theirs)


def plain_difference(kind: str, message: str, ours: pl.DataFrame, theirs: pl.DataFrame) -> Difference:
    shown = Shown(*excerpts(ours, theirs, ours.height, theirs.height), text_digest(message))
    return Difference(kind, message, lambda: shown)


def pool_of(engine: EngineRun, promise: Promise) -> tuple[pl.DataFrame, Promise] | None:
    """The rows among which chance picks, without their loose columns, and what holds for them."""
    if promise.pool is None:
        return None
    scenarios = other_roundings(engine, promise.pool)
    fixed = scenarios.promise if scenarios else engine.model.promise(promise.pool)
    if fixed.rows_free:
        return None
    frame = engine.frame(promise.pool)
    return take(frame, [name for name in frame.columns if name not in fixed.loose]), fixed


def pool_as_in(table: pl.DataFrame, engine: EngineRun, promise: Promise) -> tuple[pl.DataFrame, Promise] | None:
    """The pool in the form of a table that the engine made of it: a frame, or a CSV file. None for any other form."""
    if (found := pool_of(engine, promise)) is None:
        return None
    pool, fixed = found
    pool = take(pool, [name for name in pool.columns if name in table.columns])
    if any(table.schema[name] != dtype for name, dtype in pool.schema.items()):
        with suppress(pl.exceptions.PolarsError):  # such as for a list, which CSV cannot hold
            pool = read_file(pool.write_csv().encode(), "csv")[""]
    (held, own), _ = with_waivers([pool, table], fixed, [], {})
    return (pool, fixed) if strangers_to(held, own, fixed.inexact).is_empty() else None


def float_columns(frame: Value) -> list[str]:
    return [column.name for column in frame if column.dtype.is_float()] if isinstance(frame, pl.DataFrame) else []


class _Comparison:
    def __init__(
        self, engine: EngineRun, other: Run, port: Port, waivers: Sequence[Waiver] | None, observed: Observed | None
    ) -> None:
        self._engine, self._other, self._port, self._observed = engine, other, port, observed
        self._node = engine.case.node(port.node)
        self._waivers = self._node.waivers if waivers is None else waivers

    def differences(self, is_final: bool) -> Iterator[Difference]:
        engine, other, port = self._engine, self._other, self._port
        if any(engine.left.values()) or any(other.left.values()):
            # A file that is no single writer's own shows at every output below the node for which it counts.
            for node in [node for node in engine.case.upstream([port.node]).nodes if node.id in other.left]:
                yield from self._of_left_files(node)
        if is_identical(engine, other, port):
            return
        promise = self._observed.promise if self._observed else engine.model.promise(port)
        if promise.columns_free:
            return
        if port.node in engine.written and port.node in other.written:
            # The rows of a stored table have no order, and it may hold more than the frame.
            stored = promise if self._node.traits.has_folder else promise.unordered().on_other_rows()
            floats = float_columns(engine.value(port))
            yield from self._of_files(lambda run: with_unsigned_zeros(run.written.get(port.node, {}), floats), stored)
        if port in other.values and not self._node.traits.writes:
            yield from filter(None, [self._of_frames(promise, is_final)])

    def in_another_order(self, ours: pl.DataFrame, theirs: pl.DataFrame) -> Difference | None:
        left_out = ignored(self._waivers)
        our_names, their_names = ([name for name in one.columns if name not in left_out] for one in (ours, theirs))
        if our_names == their_names or set(our_names) != set(their_names) or by_value(self._waivers):
            return None
        message = f"the columns stand as {ours.columns} in the engine and as {theirs.columns} on this side"
        is_fixed = self._engine.model.fixes_column_order(self._port)
        return plain_difference(COLUMN_ORDER, message, ours, theirs) if is_fixed else None

    def _of_frames(self, promise: Promise, is_final: bool) -> Difference | None:
        engine, port = self._engine, self._port
        ours, theirs = engine.value(port), self._other.values[port]
        assert ours is None or isinstance(ours, pl.DataFrame)
        assert theirs is None or isinstance(theirs, pl.DataFrame)
        if theirs is not None:
            theirs = without_objects(theirs)
        if ours is not None and theirs is not None:
            return self._of_tables(ours, theirs, promise, lambda run: run.values.get(port))
        if ours is None and theirs is not None and theirs.height and is_final and self._node.traits.can_close:
            # A final gate has no node to hold back, so it may also give what it would let through.
            source = self._node.inputs[0].source
            if engine.skipped(source) and isinstance(passed := engine.ungated(source), pl.DataFrame):
                return compare(passed, theirs, ROWS_FREE)
            if isinstance(engine.value(source), pl.DataFrame):
                return difference_at(engine, Run({source: theirs}), source)
        return _gated_difference(ours, theirs)

    def _of_left_files(self, node: Node) -> Iterator[Difference]:
        if self._engine.left[node.id] or self._other.left[node.id]:
            promise = _left_promise(self._engine, node)
            yield from self._of_files(lambda run: run.left.get(node.id, {}), promise, in_order=False)

    def _of_files(
        self, tables_in: Callable[[Run], Tables], promise: Promise, in_order: bool = True
    ) -> Iterator[Difference]:
        """Whoever reads a file may go by the places of its columns, so with `in_order` their order is data."""
        ours, theirs = tables_in(self._engine.as_run([])), tables_in(self._other)
        if ours.keys() != theirs.keys():
            message = f"the engine leaves {_names(ours, theirs)} and this side {_names(theirs, ours)}"
            yield plain_difference("file", message, _listing(_names(ours, theirs)), _listing(_names(theirs, ours)))
            return
        for name in ours:
            difference = self._of_file(name, ours[name], theirs[name], tables_in, promise)
            if difference := difference or (self.in_another_order(ours[name], theirs[name]) if in_order else None):
                yield replace(difference, message=f"in {name}: {difference.message}")

    def _of_file(
        self, name: str, ours: pl.DataFrame, theirs: pl.DataFrame, tables_in: Callable[[Run], Tables], promise: Promise
    ) -> Difference | None:
        if ours.columns == [SETTINGS]:  # no chance in the rows touches these
            ours, theirs = (without_waived_types(table, name, self._waivers) for table in (ours, theirs))
            return compare(ours, theirs, UNORDERED)
        is_text = CELLS in ours.dtypes or f"{name} {LINE_ENDS}" in tables_in(self._other)
        return self._of_tables(ours, theirs, promise_for(ours, promise), lambda run: tables_in(run).get(name), is_text)

    def _of_tables(
        self, ours: pl.DataFrame, theirs: pl.DataFrame, promise: Promise, table_in: TableIn, is_text: bool = False
    ) -> Difference | None:
        frame = self._engine.value(self._port)
        types = frame.schema if isinstance(frame, pl.DataFrame) else {}

        def converted(runs: list[Run]) -> Comparable:
            others = [table for table in map(table_in, runs) if isinstance(table, pl.DataFrame)]
            return with_waivers([ours, *others, theirs], promise, self._waivers, types, is_text)

        breach, tables, held = self._breach_in(converted)
        if breach := breach or self._breach_of_steady(converted):
            return evidence_for(breach, (tables[0], tables[-1]), held, as_given=(ours, theirs))
        ranks = self._engine.model.lost_sort(self._port)
        if ranks is not None and ranks.len() == ours.height and self._breach_in(partial(_ranked, converted, ranks))[0]:
            first = first_difference(tables[0], tables[-1], tables[0].columns)
            message = f"the same rows in another order, from row {first + 1} on"
            return evidence_for(Breach("order", message, tables[0].columns), (tables[0], tables[-1]), held)
        if (found := pool_as_in(ours, self._engine, promise)) is None:
            return None
        (pool, picked), held = with_waivers([found[0], theirs], found[1], self._waivers, types, is_text)
        strangers = strangers_to(pool, picked, held.inexact)
        shown = Shown(*excerpts(ours, strangers, ours.height, theirs.height))
        return Difference("values", "rows that the input does not hold", lambda: shown) if strangers.height else None

    def _breach_of_steady(self, converted: Converter) -> Breach | None:
        if self._observed is None:
            return None
        # Another plan can give a float other last digits, unless it is only picked from the input.
        is_picked = self._engine.model.promise(self._port).pool and not self._engine.model.roundings(self._port)
        floats = [] if is_picked else float_columns(self._engine.value(self._port))
        (*results, theirs), held = converted(self._observed.runs)
        if len(results) <= len(self._observed.runs) or any(dict(one.schema) != dict(theirs.schema) for one in results):
            return None
        names = [name for name in results[0].columns if name not in floats and name not in held.inexact]
        return breach_of_steady(results, theirs, names, held.loose, self._observed.has_an_order)

    def _breach_in(self, converted: Converter) -> tuple[Breach | None, list[pl.DataFrame], Promise]:
        """With the tables and the promise by which it was found."""
        tables, held = converted([])
        breach = first_breach(tables[0], tables[-1], held)
        if breach and not held.rows_free and (scenarios := other_roundings(self._engine, self._port)):
            tables, held = converted(scenarios.few)
            if breach := breach_of_bounds(tables[:-1], tables[-1], held, is_final=False):
                tables, held = converted(scenarios.enough)
                breach = breach_of_bounds(tables[:-1], tables[-1], held)
        return breach, tables, held


def _ranked(converted: Converter, ranks: pl.Series, runs: list[Run]) -> Comparable:
    """With the rank that belongs to each place as one more column, so that only tied rows can change places."""
    tables, promise = converted(runs)
    name = "_" + max(tables[0].columns, key=len, default="")  # longer than any other
    return [table.with_columns(ranks.alias(name)) for table in tables if table.height == ranks.len()], promise


def _left_promise(engine: EngineRun, node: Node) -> Promise:
    """As much as holds for the rows of all who write the file. Nobody knows in which order code writes its rows."""
    writers = writers_of(engine.case, mirror.output_file(engine.case, node)) or [node]
    sources = [edge.source for writer in writers for edge in writer.inputs if not engine.fails_at(edge.source)]
    promises = [engine.model.promise(source) for source in sources]
    if all(promise.exact for promise in promises) and all(writer.traits.writes for writer in writers):
        return EXACT
    by_chance = [promise for promise in promises if not promise.determined]
    if len(by_chance) > 1:
        return ROWS_FREE
    return replace(by_chance[0].unordered().on_other_rows(), pool=None) if by_chance else UNORDERED


def _gated_difference(ours: pl.DataFrame | None, theirs: pl.DataFrame | None) -> Difference | None:
    """Behind a closed gate an export returns None or an empty frame."""
    if ours is not None and ours.width:  # for code that gives nothing, the engine has a frame without columns
        return plain_difference("gate", "this side returns nothing for it", ours, pl.DataFrame())
    if theirs is not None and theirs.height:
        return plain_difference("gate", "the engine skips it behind a closed gate", pl.DataFrame(), theirs)
    return None


def _names(tables: Tables, others: Tables) -> list[str]:
    """Without the tables that only describe another, unless the sides differ in nothing else."""
    own, opposite = ([name for name in side if side[name].columns != [SETTINGS]] for side in (tables, others))
    return list(tables) if own == opposite else own


def _listing(names: list[str]) -> pl.DataFrame:
    return pl.DataFrame({"written": names}, {"written": pl.String})
