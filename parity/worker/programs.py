"""Flows built with Flowfile's Python API, and the same calls on plain Polars.

A program is a list of statements that name the library `ff`. Its last statement assigns the result.
"""

import ast
import datetime
import linecache
import warnings
from dataclasses import replace
from typing import Any

import flowfile
import polars as pl

from parity.flow.case import Case
from parity.oracle.code import program_promise
from parity.oracle.compare import compare
from parity.oracle.promise import FREE, Promise
from parity.outcome import Divergence, Outcome, Verdict
from parity.sides import Side
from parity.worker.failure import CAUGHT, Failure
from parity.worker.graphs import restart_node_ids
from parity.worker.judge import failed

_FILE = "program.py"


class _OnPolars(ast.NodeTransformer):
    """Takes out the two things that Polars spells differently."""

    def visit_Call(self, call: ast.Call) -> ast.AST:
        self.generic_visit(call)
        call.keywords = [keyword for keyword in call.keywords if keyword.arg != "description"]
        if isinstance(call.func, ast.Attribute) and call.func.attr == "from_dict":
            call.func.attr = "LazyFrame"
        return call


def _result(program: list[str], library: Any) -> Any:
    source = "\n".join(program) + "\n"
    tree = ast.parse(source)
    linecache.cache[_FILE] = (len(source), None, source.splitlines(True), _FILE)
    restart_node_ids()
    namespace = {"ff": library, "datetime": datetime}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exec(compile(_OnPolars().visit(tree) if library is pl else tree, _FILE, "exec"), namespace)
    return namespace[program[-1].partition("=")[0].strip()]


def _collected(program: list[str], library: Any) -> pl.DataFrame | Failure:
    try:
        frame: pl.DataFrame = _result(program, library).collect()
    except CAUGHT as error:
        return Failure.of(error)
    return frame


def saved_flow(program: list[str]) -> dict[str, Any] | None:
    """The flow file of the graph that a program builds; None if it fails on plain Polars too."""
    try:
        flow: dict[str, Any] = _result(program, flowfile).flow_graph.get_flowfile_data().model_dump(mode="json")
    except CAUGHT:
        return None if isinstance(_collected(program, pl), Failure) else {}
    return flow


def _promise(program: list[str]) -> Promise:
    try:
        return program_promise(program, lambda statements: _result(statements, pl).collect())
    except CAUGHT:  # a statement on the way fails, though the optimiser spares the last one
        return FREE


def judge_program(case: Case) -> Outcome:
    ours, theirs = _collected(case.program, flowfile), _collected(case.program, pl)
    if isinstance(theirs, Failure):  # Flowfile may well accept more than Polars does
        return Outcome(Side.API, Verdict.BOTH_ERROR if isinstance(ours, Failure) else Verdict.REFUSED, str(theirs))
    if isinstance(ours, Failure):
        # Flowfile checks each statement as it is made. Polars checks only those that are collected.
        if any(isinstance(_collected(case.program[:count], pl), Failure) for count in range(1, len(case.program))):
            return Outcome(Side.API, Verdict.BOTH_ERROR, str(ours))
        cause = failed(Side.API, Verdict.ENGINE_ERROR, ours)
        return Outcome(Side.API, Verdict.ENGINE_ERROR, cause.message, [cause])
    promise = _promise(case.program)
    difference = compare(ours, theirs, promise)
    if difference is None:
        return Outcome(Side.API, Verdict.MATCH if promise.determined else Verdict.UNDETERMINED)
    cause = Divergence(Side.API, Verdict.MISMATCH, difference.kind, difference.message, engine=difference.engine)
    return Outcome(Side.API, Verdict.MISMATCH, cause.message, [replace(cause, other=difference.other)])
