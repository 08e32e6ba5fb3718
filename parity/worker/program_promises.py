"""What the statements of a FlowFrame program promise, settled by running them on plain Polars."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import polars as pl

from parity.adapter.introspection import python_api
from parity.failure import Failure
from parity.flow.case import Port
from parity.flow.program_text import assigned_name, branch, frames_read
from parity.oracle.experiment import Frame, Thoroughness, settle
from parity.oracle.model import NoFrameError
from parity.oracle.promise import FREE, Flow, Promise
from parity.outcome import Column, Profile
from parity.worker.running import programs

# Enough to see that a statement depends on an order of rows that nothing fixes, since the second run reverses them.
GLANCE = Thoroughness(runs=2, cpu_seconds=1, least_runs=2)
_REMEMBERED = 128  # statements: those of the program that is being drawn, and then checked


def peek(program: list[str], on_polars: bool) -> Profile | None:
    """The last statement's schema, and its count of rows if Polars fixes them all. None if the statement fails."""
    frame = _on_polars(tuple(program)) if on_polars else programs.collected(program, python_api.value)
    if isinstance(frame, Failure):
        return None
    is_fixed = on_polars and promise_of(tuple(program), GLANCE).determined
    columns = tuple(Column(name, str(dtype)) for name, dtype in frame.schema.items())
    return Profile(columns, frame.height if is_fixed else None)


@lru_cache(maxsize=_REMEMBERED)
def _on_polars(program: tuple[str, ...]) -> pl.DataFrame | Failure:
    """Each statement starts from the collected frames of those before it, as a node of Flowfile may."""
    inputs = {name: _on_polars(needed) for name, needed in _inputs(program).items()}
    frames = {name: frame.lazy() for name, frame in inputs.items() if isinstance(frame, pl.DataFrame)}
    return programs.collected([program[-1]], pl, frames)


def _inputs(program: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    """The branch of each frame that the last statement reads."""
    places = {assigned_name(statement): place for place, statement in enumerate(program[:-1])}
    return {name: tuple(branch(list(program), places[name])) for name in frames_read(program[-1]) if name in places}


def _frame(program: tuple[str, ...]) -> pl.DataFrame:
    frame = _on_polars(program)
    if isinstance(frame, Failure):
        raise NoFrameError
    return frame


@lru_cache(maxsize=_REMEMBERED)
def promise_of(program: tuple[str, ...], effort: Thoroughness) -> Promise:
    """Of the last statement."""
    statement = program[-1]
    inputs = {name: _flow(needed, effort) for name, needed in _inputs(program).items()}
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


def _flow(program: tuple[str, ...], effort: Thoroughness) -> Flow:
    return Flow(Port(len(program)), promise_of(program, effort), lambda: _frame(program))


def _leaves_ties_open(statement: str) -> bool:
    """Here the two sides run different code, so ties in a frame's sort promise nothing, though Polars keeps them."""
    for call in ast.walk(ast.parse(statement)):
        match call:
            case ast.Call(func=ast.Attribute(attr="sort", value=ast.Name())):
                return "maintain_order=True" not in map(ast.unparse, call.keywords)
    return False
