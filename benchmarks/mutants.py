"""Slips in a Polars script, made one at a time, and what a script gives when Python runs it without the harness."""

import ast
import copy
import io
import math
import multiprocessing
import os
import pickle
import runpy
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl

_OTHER_OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.BitAnd: [ast.BitOr],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Eq: [ast.NotEq],
}
# Calls that may stand for each other, and so may the kinds of a join or of a rank.
_KINDRED = [
    "sum mean max min",
    "cum_sum cum_max",
    "rolling_mean rolling_sum",
    "std var",
    "count n_unique",
    "head tail",
    "month week quarter",
    "replace_all replace",
    "strip_chars strip_chars_start",
    "to_uppercase to_lowercase",
    "total_seconds total_minutes",
]
_KINDS = ["inner left anti semi", "dense min ordinal"]
_DROPPED = {"filter", "sort", "round", "over", "fill_null", "head", "abs", "cum_sum", "with_columns"}
# A fork of a process that has imported Polars starts twenty times as quickly as a new Python.
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["polars", "parity.check.checker", "parity.cli.options"])

Tables = dict[str, tuple[str, list[tuple[object, ...]]]]


class Mutant(NamedTuple):
    change: str
    text: str


def mutants_of(script: str) -> list[Mutant]:
    tree, found = ast.parse(script), {}
    for place, node in enumerate(ast.walk(tree)):
        for other in _in_place_of(node) if "__name__" not in ast.unparse(node) else ():
            changed = copy.deepcopy(tree)
            target = list(ast.walk(changed))[place]
            target.__class__, target.__dict__ = type(other), vars(other)
            change = f"line {node.lineno}: {ast.unparse(node)[-45:]} -> {ast.unparse(other)[-45:]}"
            found[ast.unparse(changed)] = change
    return [Mutant(change, text) for text, change in found.items()]


def _others(word: str, groups: list[str]) -> list[str]:
    return [other for group in map(str.split, groups) if word in group for other in group if other != word]


def _in_place_of(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(left, operator, right):
            yield from (ast.BinOp(left, other(), right) for other in _OTHER_OPERATORS.get(type(operator), []))
        case ast.Compare(left, [operator], right):
            yield from (ast.Compare(left, [other()], right) for other in _OTHER_OPERATORS.get(type(operator), []))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(float(value)):
            yield from (ast.Constant(value * 1.01), ast.Constant(value + 1))
        case ast.Constant(str(value)):
            yield from map(ast.Constant, _others(value, _KINDS))
        case ast.Call(ast.Attribute(owner, name), arguments, keywords):
            yield from (ast.Call(ast.Attribute(owner, other), arguments, keywords) for other in _others(name, _KINDRED))
            if name in _DROPPED:
                yield owner
            if name in ("sort", "group_by") and len(arguments) > 1 and not keywords:
                yield ast.Call(node.func, arguments[::-1] if name == "sort" else arguments[:1], keywords)


def outputs_of(script: str, inputs: Path) -> Tables | None:
    """All that it writes and returns, on the CSV files in a folder. None if it fails."""
    with tempfile.TemporaryDirectory() as name:
        for table in inputs.glob("*.csv"):
            Path(name, table.name).symlink_to(table)
        Path(name, "script.py").write_text(script)
        run = _FORKS.Process(target=_store_outputs, args=(name,))
        run.start()
        run.join()
        return None if run.exitcode else pickle.loads(Path(name, "tables").read_bytes())


def _store_outputs(folder: str) -> None:
    os.chdir(folder)
    sys.stdout = sys.stderr = io.StringIO()
    has_a_function = "def run_etl_pipeline" in Path("script.py").read_text()
    names = runpy.run_path("script.py", run_name="script" if has_a_function else "__main__")
    result = names["run_etl_pipeline"]() if has_a_function else {}
    frames = result if isinstance(result, dict) else {} if result is None else {"only": result}
    for path in set(Path().iterdir()) - {Path("script.py")}:
        if not path.is_symlink():
            frames[path.name] = _read_csv(path) if path.suffix == ".csv" else pl.read_parquet(path)
    frames = {name: frame.lazy().collect() for name, frame in frames.items()}
    frames = {name: frame.select(sorted(frame.columns)) for name, frame in frames.items()}
    Path("tables").write_bytes(pickle.dumps({name: (str(one.schema), one.rows()) for name, one in frames.items()}))


def _read_csv(path: Path) -> pl.DataFrame:
    """A column with a leading zero stays text."""
    padded = [column.name for column in pl.read_csv(path, infer_schema=False) if column.str.contains(r"^0\d+$").any()]
    return pl.read_csv(path, schema_overrides=dict.fromkeys(padded, pl.String))


def are_the_same(right: Tables, other: Tables | None, unordered: bool, share: float = 0) -> bool:
    """`share` is that of itself by which a float may differ."""

    def same_cell(ours: object, theirs: object) -> bool:
        is_number = isinstance(ours, float) and isinstance(theirs, float)
        return math.isclose(ours, theirs, rel_tol=share) if is_number else ours == theirs

    def same_table(name: str) -> bool:
        (schema, rows), (other_schema, other_rows) = right[name], other[name]
        if name == "node_5" and [row[-1] for row in rows] != [row[-1] for row in other_rows]:
            return False  # the one output of the templates that is sorted, with ties in any order
        if unordered:
            rows, other_rows = sorted(rows, key=repr), sorted(other_rows, key=repr)
        if schema != other_schema or len(rows) != len(other_rows):
            return False
        return all(all(map(same_cell, *pair)) for pair in zip(rows, other_rows, strict=True))

    return other is not None and right.keys() == other.keys() and all(map(same_table, right))
