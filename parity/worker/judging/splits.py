"""Whichever rows a random split picks for its parts, no row goes into two of them."""

from collections.abc import Iterable

import polars as pl

from parity.flow.case import Port
from parity.oracle.compare import Difference
from parity.oracle.frames import take
from parity.oracle.pools import strangers_to
from parity.worker.judging.comparing import plain_difference, pool_as_in
from parity.worker.running.engine import EngineRun
from parity.worker.running.runs import Run


def overlap_at(engine: EngineRun, run: Run, port: Port, outputs: Iterable[Port]) -> Difference | None:
    """How this output shares rows with an earlier one that holds another part of the same split."""
    if (part := _part_in(engine, port)) is None:
        return None
    for earlier in [output for output in outputs if output < port]:
        other_part = _part_in(engine, earlier)
        if other_part is None or other_part.node != part.node or other_part == part:
            continue
        ours, theirs = (_stacked(one, [earlier, port]) for one in (engine.as_run([earlier, port]), run))
        if ours is None or theirs is None or ours.schema != theirs.schema:
            continue
        if found := pool_as_in(ours, engine, engine.model.promise(port)):
            pool, fixed = found
            if (twice := strangers_to(pool, theirs, fixed.inexact)).height:
                message = f"rows that node {earlier.node} has too, though the split gives each row to one part"
                return plain_difference("values", message, engine.frame(port), twice)
    return None


def _part_in(engine: EngineRun, port: Port) -> Port | None:
    """The output of a random split from which all the rows of this output come."""
    if engine.model.promise(port).pool is None or engine.case.node(port.node).waivers:
        return None
    first = engine.model.left_to_chance(port)[:1]
    return next((at for at in first if engine.case.node(at.node).kind == "random_split"), None)


def _stacked(run: Run, ports: list[Port]) -> pl.DataFrame | None:
    """The rows of two outputs, in the columns that they have in common."""
    upper, lower = map(run.table_at, ports)
    if upper is None or lower is None:
        return None
    names = [name for name, dtype in upper.schema.items() if lower.schema.get(name) == dtype]
    return take(upper, names).vstack(take(lower, names)) if names else None
