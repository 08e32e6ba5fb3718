"""What the statements of a FlowFrame program promise, settled by running them on plain Polars."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import flowfile
import polars as pl

from parity.flow.case import Port
from parity.flow.program_text import assigned_name, branch, frames_read
from parity.oracle.experiment import Frame, Thoroughness, settle
from parity.oracle.model import NoFrameError
from parity.oracle.promise import FREE, ROWS_FREE, Flow, Promise
from parity.outcome import Profile
from parity.worker.profiles import profile
from parity.worker.running import programs
from parity.worker.running.failure import Failure

# Enough to see that a statement depends on an order of rows that nothing fixes, since the second run reverses them.
GLANCE = Thoroughness(runs=2, cpu_seconds=1, least_runs=2)
_REMEMBERED = 128  # statements: those of the program that is being drawn, and then checked


def peek(program: list[str], on_polars: bool) -> Profile | None:
    """What is fixed about the last statement's frame. None if the statement fails."""
    if not on_polars:
        frame = programs.collected(program, flowfile)
        return None if isinstance(frame, Failure) else profile(frame, ROWS_FREE)
    statements = tuple(program)
    frame = _on_polars(statements)
    if isinstance(frame, Failure):
        return None
    promise = promise_of(statements, GLANCE)
    return profile(frame, promise if promise.determined else ROWS_FREE)


@lru_cache(maxsize=_REMEMBERED)
def _on_polars(program: tuple[str, ...]) -> pl.DataFrame | Failure:
    return programs.collected(list(program), pl)


def _frame(program: tuple[str, ...]) -> pl.DataFrame:
    frame = _on_polars(program)
    if isinstance(frame, Failure):
        raise NoFrameError
    return frame


@lru_cache(maxsize=_REMEMBERED)
def promise_of(program: tuple[str, ...], effort: Thoroughness) -> Promise:
    """Of the last statement."""
    *earlier, statement = program
    places = {assigned_name(other): place for place, other in enumerate(earlier)}
    inputs = {name: _flow(earlier, places[name], effort) for name in frames_read(statement) if name in places}
    if any(flow.promise.columns_free for flow in inputs.values()):
        return FREE

    def run(frames: Sequence[Frame]) -> pl.LazyFrame:
        return programs.query(statement, {name: frame.lazy() for name, frame in zip(inputs, frames, strict=True)})

    if _leaves_ties_open(statement):
        inputs = {name: flow.under(flow.promise.unordered()) for name, flow in inputs.items()}
    try:
        return replace(settle(run, list(inputs.values()), effort), pool=None)
    except NoFrameError:  # a statement on the way fails, though the optimiser spares the last one
        return FREE


def _flow(program: list[str], place: int, effort: Thoroughness) -> Flow:
    needed = tuple(branch(program, place))
    return Flow(Port(place), promise_of(needed, effort), lambda: _frame(needed))


def _leaves_ties_open(statement: str) -> bool:
    """Here the two sides run different code, so ties in a frame's sort promise nothing, though Polars keeps them."""
    for call in ast.walk(ast.parse(statement)):
        match call:
            case ast.Call(func=ast.Attribute(attr="sort", value=ast.Name())):
                return "maintain_order=True" not in map(ast.unparse, call.keywords)
    return False
