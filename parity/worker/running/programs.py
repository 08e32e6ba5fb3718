"""Flows built with Flowfile's Python API, and the same calls on plain Polars.

A program is a list of statements that name the library `ff`. Its last statement assigns the result.
"""

import ast
import datetime
import linecache
import warnings
from typing import Any

import flowfile
import polars as pl

from parity.worker.running.failure import CAUGHT, Failure
from parity.worker.running.graphs import restart_node_ids

_FILE = "program.py"


class _OnPolars(ast.NodeTransformer):
    """Takes out the two things that Polars spells differently."""

    def visit_Call(self, call: ast.Call) -> ast.AST:
        self.generic_visit(call)
        call.keywords = [keyword for keyword in call.keywords if keyword.arg != "description"]
        if isinstance(call.func, ast.Attribute) and call.func.attr == "from_dict":
            call.func.attr = "LazyFrame"
        return call


def assigned_name(statement: str) -> str:
    return statement.partition("=")[0].strip()


def result_of(program: list[str], library: Any, frames: dict[str, Any] | None = None) -> Any:
    """`frames` stand in for what earlier statements would have assigned."""
    source = "\n".join(program) + "\n"
    tree = ast.parse(source)
    linecache.cache[_FILE] = (len(source), None, source.splitlines(True), _FILE)
    restart_node_ids()
    namespace = {"ff": library, "datetime": datetime, **(frames or {})}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exec(compile(_OnPolars().visit(tree) if library is pl else tree, _FILE, "exec"), namespace)
    return namespace[assigned_name(program[-1])]


def collected(program: list[str], library: Any) -> pl.DataFrame | Failure:
    try:
        frame: pl.DataFrame = result_of(program, library).collect()
    except CAUGHT as error:
        return Failure.of(error)
    return frame


def saved_flow(program: list[str]) -> dict[str, Any] | None:
    """The flow file of the graph that a program builds; None if it fails on plain Polars too."""
    try:
        flow: dict[str, Any] = result_of(program, flowfile).flow_graph.get_flowfile_data().model_dump(mode="json")
    except CAUGHT:
        return None if isinstance(collected(program, pl), Failure) else {}
    return flow
