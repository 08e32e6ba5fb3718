"""Promises for nodes that hold code: Polars, SQL, custom nodes and subflows.

Code is read as a sequence of operations. Whatever depends on an order that is no longer fixed is left to chance.
"""

import ast
import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import polars as pl

from parity.flow.case import Port, Settings
from parity.oracle.promise import EXACT, FREE, ROWS_FREE, UNORDERED, Flow, Promise
from parity.oracle.rules import VOLATILE, Step, rule


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_LOSES_ORDER = _words(
    "group_by group_by_dynamic unique join join_where join_asof unpivot melt pivot value_counts mode top_k bottom_k "
    "partition_by sql update fuzzy_join distinct union intersect except"
)
_NEEDS_ORDER = _words(
    "head tail limit offset slice first last nth gather gather_every get item row rows to_list to_dicts shift diff "
    "pct_change with_row_index with_row_count int_range arange cum_sum cum_count cum_min cum_max cum_prod rank "
    "cumulative_eval forward_fill backward_fill interpolate implode arg_min arg_max arg_sort arg_unique rle rle_id "
    "is_first_distinct is_last_distinct sort_by top_k bottom_k join_asof transpose hstack text_join fill_in_order "
    "keep_one row_number lag lead first_value last_value array_agg string_agg group_concat window_order"
)
_RANDOM = _words(
    "sample shuffle random rand randint choice now today utcnow clock uuid4 current_timestamp current_date"
)
_SUMS = _words("sum mean avg std stddev var variance product dot skew kurtosis corr cov total")
_NAMES_FROM_DATA = _words("pivot to_dummies transpose")
_ROW_WISE_NODES = _words("flow_input flow_output manual_input select filter formula")


class Operation(NamedTuple):
    name: str
    keys: tuple[str, ...] = ()  # of a sort, where they are plain column names


def _python_operations(tree: ast.AST) -> Iterator[Operation]:
    """Calls in the order of evaluation."""
    for child in ast.iter_child_nodes(tree):
        yield from _python_operations(child)
    if not (isinstance(tree, ast.Call) and isinstance(tree.func, ast.Attribute)):
        return
    name, owner = tree.func.attr, getattr(tree.func.value, "attr", getattr(tree.func.value, "id", ""))
    options = {keyword.arg: keyword.value for keyword in tree.keywords}
    if owner in ("str", "list", "arr", "dt", "name", "struct") and (owner, name) not in (
        ("str", "join"),
        ("str", "concat"),
    ):
        yield Operation(name if name in _RANDOM else "")
    elif owner == "str":
        yield Operation("text_join")
    elif owner == "time":
        yield Operation("clock")
    elif name == "sort":
        yield Operation(name, _column_names([*tree.args, *([options["by"]] if "by" in options else [])]))
    elif name == "fill_null" and "strategy" in options:
        yield Operation("fill_in_order")
    elif name == "unique" and (tree.args or "subset" in options):
        keep = getattr(options.get("keep"), "value", "any")
        yield from map(Operation, {"any": ["random"], "none": []}.get(keep, ["keep_one"]))
        yield Operation(name)
    elif name in ("sample", "shuffle") and isinstance(getattr(options.get("seed"), "value", None), int):
        yield Operation("keep_one")
    elif name.startswith(("rolling", "ewm_")):
        yield Operation("window_order")
    elif name == "over" and "order_by" in options:
        yield Operation("random")  # its ties are not known
    else:
        yield Operation(name)


def _column_names(arguments: list[ast.expr]) -> tuple[str, ...]:
    names = []
    for argument in arguments:
        for item in argument.elts if isinstance(argument, ast.List | ast.Tuple) else [argument]:
            if isinstance(item, ast.Call) and getattr(item.func, "attr", "") == "col" and len(item.args) == 1:
                item = item.args[0]
            if not (isinstance(item, ast.Constant) and isinstance(item.value, str)):
                return ()
            names.append(item.value)
    return tuple(names)


def _sql_operations(query: str) -> list[Operation]:
    query = re.sub(r"""("[^"]*")|'[^']*'|--[^\n]*""", lambda found: found[1] or " ", query)
    key = r'\s*(?:"([^"]+)"|(\w+))(?:\s+(?:asc|desc))?(?:\s+nulls\s+\w+)?\s*'
    final = re.search(rf"\border\s+by((?:{key},)*{key})(limit\s+\d+)?[\s;]*$", query, re.IGNORECASE)
    body = re.sub(r'"[^"]*"', " ", query[: final.start()] if final else query).lower()
    words = re.findall(r"\w+", re.sub(r"group\s+by", "group_by", re.sub(r"distinct\s+on", "random", body)))
    # SQL's text order is not its order of evaluation, so assume that order is lost first.
    operations = [Operation("unique")] if "order" in words or _LOSES_ORDER.intersection(words) else []
    operations += [Operation("window_order" if word == "order" else word) for word in words]
    if final:
        keys = re.findall(key + "(?:,|$)", final[1], re.IGNORECASE)
        operations.append(Operation("sort", tuple(quoted or bare for quoted, bare in keys)))
        operations += [Operation("limit")] if final.groups()[-1] else []
    return operations


def _promise(step: Step, operations: list[Operation], ordered: bool) -> Promise:
    names = {operation.name for operation in operations}
    chance = FREE if names & _NAMES_FROM_DATA else ROWS_FREE
    if names & _RANDOM or any(flow.promise.unstable or flow.promise.rows_free for flow in step.inputs):
        return chance
    keys: tuple[str, ...] = ()
    for place, operation in enumerate(operations):
        if operation.name in _NEEDS_ORDER and not ordered:
            return chance
        if operation.name == "sort":
            # The input's rows can show that there are no ties only while the code has not changed them.
            untouched = len(step.inputs) == 1 and all(earlier.name in ("", "col") for earlier in operations[:place])
            known = untouched and operation.keys and set(operation.keys) <= set(step.source.frame.columns)
            ordered, keys = bool(known) and step.source.sorted_by(operation.keys).total, operation.keys
        elif operation.name in _LOSES_ORDER:
            ordered, keys = False, ()
        elif operation.name not in ("lazy", "collect"):
            keys = ()
    promise = EXACT if ordered else UNORDERED
    schema = step.output.frame.schema
    if names & _SUMS and (bound := _rounding(step, names)) is not None:
        last_sum = max(place for place, operation in enumerate(operations) if operation.name in _SUMS)
        after = {operation.name for operation in operations[last_sum + 1 :]} - _words("alias agg select over col sort")
        if after & _words("filter having where when case round cast floor ceil group_by unique join limit head"):
            return chance
        for name, dtype in schema.items():
            if dtype.is_float():
                promise = promise.overwriting(name, tolerance=max(bound, step.output.summation_error(name, "sum") or 0))
    if not (ordered or names.isdisjoint({"agg", "over"})):
        for name, dtype in schema.items():
            if isinstance(dtype, pl.List):
                promise = promise.overwriting(name, loose=True)
    return step.output.under(promise).sorted_by(keys) if keys and not ordered and set(keys) <= set(schema) else promise


def _rounding(step: Step, names: set[str]) -> float | None:
    """The furthest that summation order can move an aggregate of any input column."""
    function = "var" if names & _words("std stddev var variance skew kurtosis corr cov") else "mean"
    columns = [(flow, name) for flow in step.inputs for name, dtype in flow.frame.schema.items() if dtype.is_numeric()]
    bounds = [flow.summation_error(name, kind) for flow, name in columns for kind in ("sum", function)]
    found = [bound for bound in bounds if bound is not None]
    # Exact inputs can still be divided before they are summed.
    return max(found, default=0.0 if any(dtype.is_float() for dtype in step.output.frame.dtypes) else None)


def _body_operations(code: str) -> list[Operation]:
    return list(_python_operations(ast.parse("def _():\n" + textwrap.indent(textwrap.dedent(code).strip(), " "))))


def _python(step: Step, code: str) -> Promise:
    return _promise(step, _body_operations(code), all(flow.ordered for flow in step.inputs))


def reads_by_position(node_type: str, settings: Settings) -> bool:
    """Whether the order of a node's input can decide which values it works on, and so whether it fails."""
    try:
        if node_type == "polars_code":
            operations = _body_operations(settings["polars_code_input"]["polars_code"])
        elif node_type == "sql_query":
            operations = _sql_operations(settings["sql_query_input"]["sql_code"])
        elif node_type == "run_flow":
            return _binds_rows(settings)
        else:
            return bool(settings["dynamic_rename_input"]["rename_mode"] == "first_row")
    except (LookupError, SyntaxError, TypeError, ValueError):  # another node, or code that fails on any rows
        return False
    return any(operation.name in _NEEDS_ORDER | _RANDOM for operation in operations)


def _binds_rows(settings: Settings) -> bool:
    return any(binding.get("source") == "column" for binding in settings.get("parameter_bindings", []))


@rule("polars_code")
def _polars_code(step: Step) -> Promise:
    return _python(step, step.settings["polars_code_input"]["polars_code"])


@rule("sql_query")
def _sql_query(step: Step) -> Promise:
    # SQL promises no order without ORDER BY, but Polars keeps that of a lone input.
    ordered = len(step.inputs) == 1 and step.source.ordered
    return _promise(step, _sql_operations(step.settings["sql_query_input"]["sql_code"]), ordered)


@rule("database_reader")
def _database_reader(step: Step) -> Promise:
    settings = step.settings["database_settings"]
    query = settings.get("query") if settings.get("query_mode") == "query" else None
    return _promise(step, _sql_operations(query or ""), ordered=False)


def custom_node(step: Step) -> Promise:
    return _python(step, "\n".join(spec["text"] for spec in step.files.values() if spec["format"] == "custom_node"))


@rule("run_flow")
def _run_flow(step: Step) -> Promise:
    child = step.files[step.settings["flow_reference"]["flow_path"]]["flow"]
    if any(node["type"] not in _ROW_WISE_NODES for node in child["nodes"]) or VOLATILE.search(str(child)):
        return FREE
    if any(flow.promise.unstable or flow.promise.rows_free for flow in step.inputs):
        return ROWS_FREE
    ordered = all(flow.ordered for flow in step.inputs)
    return ROWS_FREE if _binds_rows(step.settings) and not ordered else replace(EXACT, total=ordered)


def program_promise(program: list[str], collect: Callable[[list[str]], pl.DataFrame]) -> Promise:
    """The promise of a program's last statement. Each statement assigns one frame, made from earlier ones."""
    flows: dict[str, Flow] = {}
    for place, statement in enumerate(program):
        tree = ast.parse(statement).body[0]
        assert isinstance(tree, ast.Assign)
        inputs = [flows[name.id] for name in ast.walk(tree.value) if isinstance(name, ast.Name) and name.id in flows]
        output = Flow(Port(place), EXACT, partial(collect, program[: place + 1]))
        promise = (
            FREE
            if any(flow.promise.columns_free for flow in inputs)
            else _python(Step({}, inputs, output, {}, True), statement)
        )
        flows[ast.unparse(tree.targets[0])] = output.under(promise)
    return promise
