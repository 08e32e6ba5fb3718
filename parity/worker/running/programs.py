"""Flows built with Flowfile's Python API, and the same calls on plain Polars."""

import ast
import linecache
import warnings
from importlib import import_module
from typing import Any

import polars as pl

from parity.adapter.graphs import flow_file_of, restart_node_ids
from parity.adapter.introspection import python_api
from parity.failure import CAUGHT, Failure
from parity.flow.program_syntax import respell_for_polars
from parity.flow.program_text import STANDARD_MODULES, assigned_name, final_places, needs

_FILE = "program.py"
_MODULES = {name: import_module(name) for name in STANDARD_MODULES}


def _assigned(program: list[str], library: Any, frames: dict[str, Any] | None = None) -> list[Any]:
    """What each statement assigns, or its `Failure`. One that needs a failed statement fails as that one did."""
    source = "\n".join(program) + "\n"
    linecache.cache[_FILE] = (len(source), None, source.splitlines(True), _FILE)  # FlowFrame reads a lambda's source
    restart_node_ids()
    namespace = {"ff": library, "pl": pl, **_MODULES, **(frames or {})}
    values: list[Any] = []
    for place, statement in enumerate(program):
        failed = [(other, value) for other, value in zip(program, values, strict=False) if isinstance(value, Failure)]
        inherited = next((failure for other, failure in failed if needs(statement, other)), None)
        values.append(inherited or _executed(program[: place + 1], library, namespace))
    return values


def _executed(program: list[str], library: Any, namespace: dict[str, Any]) -> Any:
    """What the last statement assigns. It keeps its line numbers."""
    *earlier, statement = program
    try:
        tree = ast.parse("\n" * sum(other.count("\n") + 1 for other in earlier) + statement)
        if library is pl:
            respell_for_polars(tree)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            exec(compile(tree, _FILE, "exec"), namespace)
    except CAUGHT as error:
        return Failure.of(error)
    return namespace.get(assigned_name(statement))


class StatementError(Exception):
    """A statement gave no lazy frame."""


def query(statement: str, frames: dict[str, pl.LazyFrame]) -> pl.LazyFrame:
    """One statement on plain Polars. `frames` stand in for what earlier statements would have assigned."""
    (value,) = _assigned([statement], pl, frames)
    if not isinstance(value, pl.LazyFrame):
        raise StatementError(str(value))
    return value


def results(program: list[str], library: Any) -> dict[int, pl.DataFrame | Failure]:
    """What the final statements give, by their places."""
    values = _assigned(program, library)
    return {place: _collect(values[place]) for place in final_places(program)}


def collected(program: list[str], library: Any, frames: dict[str, Any] | None = None) -> pl.DataFrame | Failure:
    """What the last statement gives."""
    return _collect(_assigned(program, library, frames)[-1])


def _collect(value: Any) -> pl.DataFrame | Failure:
    if isinstance(value, Failure):
        return value
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            frame: pl.DataFrame = value.collect()
    except CAUGHT as error:
        return Failure.of(error)
    return frame


def saved_flow(program: list[str]) -> dict[str, Any] | None:
    """The flow file of the graph that a program builds. It is empty if that fails, and None if Polars fails too."""
    values = _assigned(program, python_api.value)
    if not any(isinstance(value, Failure) for value in values):
        try:
            return flow_file_of(values[-1])[0]
        except CAUGHT:
            return {}
    return None if all(isinstance(result, Failure) for result in results(program, pl).values()) else {}
