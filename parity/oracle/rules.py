"""How each node type turns the promises of its inputs into its own."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from parity.flow.case import Settings
from parity.flow.shapes import FileSpec
from parity.oracle.frames import count_distinct
from parity.oracle.promise import EXACT, FREE, ROWS_FREE, UNORDERED, Flow, Promise

VOLATILE = re.compile(r"\b(now|today|random_int)\s*\(", re.IGNORECASE)
_ROW_WISE_NODES = frozenset({"flow_input", "flow_output", "manual_input", "select", "filter", "formula"})
_PLAIN_COMPARISON = re.compile(r"\s*\[([^\]]+)\]\s*(?:[<>]=?|!?==?)\s*(-?[\d.]+)\s*")


@dataclass
class Step:
    """One node, with its settings as Flowfile has read them, and its parameters resolved."""

    settings: Settings
    inputs: list[Flow]
    output: Flow  # for its rows alone: its promise is what the rule works out
    files: dict[str, FileSpec]
    portable: bool  # the promise must hold across scratch folders too
    flow_into: Callable[[int], Flow]  # the input of another node, which this one names by its id

    @property
    def source(self) -> Flow:
        return self.inputs[0]


Rule = Callable[[Step], Promise | None]  # None leaves it to an experiment, as does having no rule
RULES: dict[str, Rule] = {}


def rule(*node_types: str) -> Callable[[Rule], Rule]:
    def register(function: Rule) -> Rule:
        RULES.update(dict.fromkeys(node_types, function))
        return function

    return register


def by_chance(formula: str, promise: Promise) -> bool:
    return bool(VOLATILE.search(formula)) or any(f"[{name}]" in formula for name in promise.unstable)


@rule("manual_input", "flow_input")
def _inline(step: Step) -> Promise:
    return EXACT


@rule("read")
def _read(step: Step) -> Promise:
    paths = step.settings["received_file"].get("include_file_paths")
    return EXACT.overwriting(paths.strip(), loose=step.portable) if paths else EXACT


@rule("list_files")
def _list_files(step: Step) -> Promise:
    local = {"file_path", "directory", "last_modified", "created_date", "size_bytes"}
    if step.portable and step.settings.get("max_files"):
        local.update(step.output.frame.columns)
    return replace(UNORDERED, loose=frozenset(local if step.portable else ()))


@rule("explore_data", "flow_output", "api_response", "wait_for", "output")
def _pass_through(step: Step) -> Promise:
    return step.source.promise


@rule("database_writer")
def _database_writer(step: Step) -> Promise:
    return step.source.promise.unordered()


@rule("database_reader")
def _database_reader(step: Step) -> Promise | None:
    runs_query = step.settings["database_settings"].get("query_mode") == "query"
    return None if runs_query else UNORDERED


@rule("run_flow")
def _run_flow(step: Step) -> Promise | None:
    """A subflow is slow to run, so one that plainly works row by row is spared the experiment."""
    spec = step.files.get(step.settings["flow_reference"].get("flow_path"))
    child = spec and spec.get("flow")
    if not child or VOLATILE.search(str(child)):
        return None
    if any(node["type"] not in _ROW_WISE_NODES for node in child["nodes"]):
        return None
    if any(flow.promise.unstable or flow.promise.rows_free for flow in step.inputs):
        return ROWS_FREE
    if all(flow.ordered for flow in step.inputs):
        return EXACT
    takes_values_from_rows = any(
        bound.get("source") == "column" for bound in step.settings.get("parameter_bindings", [])
    )
    return ROWS_FREE if takes_values_from_rows else UNORDERED


@rule("gate")
def _gate(step: Step) -> Promise:
    gate, control = step.settings.get("gate_input") or {}, step.inputs[-1].promise
    if gate.get("condition_source", "parameter") == "parameter":
        return step.source.promise
    return FREE if control.rows_free or by_chance(gate.get("formula", ""), control) else step.source.promise


@rule("select")
def _select(step: Step) -> Promise:
    promise = step.source.promise
    if promise in (EXACT, UNORDERED):
        return promise
    before, after = step.source.frame.schema, step.output.frame.schema
    names = {name: name for name in before if step.settings.get("keep_missing", True)}
    for row in step.settings.get("select_input") or []:
        names.pop(row["old_name"], None)
        if row.get("keep", True) and row["old_name"] in before:
            names[row["old_name"]] = row["new_name"] if (row.get("new_name") or "").strip() else row["old_name"]
    renamed = promise.renamed(names)
    for old, new in names.items():
        if new in after and after[new] != before[old]:
            renamed = renamed.overwriting(new, loose=old in promise.unstable)
    return renamed


@rule("filter")
def _filter(step: Step) -> Promise:
    promise, settings = step.source.promise, step.settings["filter_input"]
    if settings["mode"] == "advanced":
        formula = settings.get("advanced_filter", "")
        plain = _PLAIN_COMPARISON.fullmatch(formula)
        name, limits = (plain[1], [plain[2]]) if plain else ("", [])
    else:
        basic = settings.get("basic_filter") or {}
        name = basic.get("field", "")
        formula, limits = f"[{name}]", [basic.get("value"), basic.get("value2") or "inf"]
    if by_chance(formula, promise) and not _clear_of(step.source, name, limits):
        return replace(ROWS_FREE, pool=promise.pool or step.source.port)
    return promise.on_other_rows()


def _clear_of(source: Flow, name: str, limits: list[str]) -> bool:
    """Whether no rounding can carry an inexact value across one of a filter's limits."""
    if name not in source.promise.inexact:
        return False
    try:
        numbers = [float(limit) for limit in limits]
    except (TypeError, ValueError):
        return False
    return not any(
        ((source.frame[name] - number).abs() <= 2 * source.promise.inexact[name]).any() for number in numbers
    )


@rule("formula")
def _formula(step: Step) -> Promise:
    promise, entries = step.source.promise, step.settings.get("functions")
    for entry in [step.settings.get("function")] if entries is None else entries:
        if entry and entry["function"].strip():
            promise = promise.overwriting(entry["field"]["name"], loose=by_chance(entry["function"], promise))
    return promise


@rule("multi_field_formula")
def _multi_field_formula(step: Step) -> Promise:
    promise, settings = step.source.promise, step.settings.get("multi_field_formula_input") or {}
    all_loose = by_chance(settings.get("formula", ""), promise)
    listed = settings.get("selection_mode") == "list"
    for name in settings.get("selected_columns", []) if listed else step.source.frame.columns:
        new = settings.get("output_mode") == "new"
        target = f"{settings.get('output_prefix', '')}{name}{settings.get('output_suffix', '')}" if new else name
        promise = promise.overwriting(target, loose=all_loose or step.source.unstable([name, target]))
    return promise


@rule("dynamic_rename")
def _dynamic_rename(step: Step) -> Promise:
    source, settings = step.source, step.settings.get("dynamic_rename_input") or {}
    if settings.get("rename_mode") == "first_row" and (source.promise.unstable or not source.ordered):
        return FREE
    if settings.get("rename_mode") == "formula" and VOLATILE.search(settings.get("formula", "")):
        return FREE
    if source.promise in (EXACT, UNORDERED):
        return source.promise
    return source.promise.renamed(dict(zip(source.frame.columns, step.output.frame.columns, strict=True)))


@rule("data_cleansing")
def _data_cleansing(step: Step) -> Promise:
    promise, settings = step.source.promise, step.settings.get("cleansing_input") or {}
    if not promise.determined and settings.get("remove_null_columns"):
        return FREE
    if not promise.determined and settings.get("remove_null_rows"):
        return ROWS_FREE
    return replace(promise, keys=(), pool=None)


@rule("sort")
def _sort(step: Step) -> Promise:
    keys = [row["column"] for row in step.settings.get("sort_input") or []]
    return step.source.sorted_by(keys) if keys else step.source.promise


def _some_rows(source: Flow, fixed: frozenset[str] = frozenset()) -> Promise:
    """A fixed number of the source's rows, of which only the `fixed` columns are certain."""
    loose = source.promise.loose | (source.varying([]) - fixed)
    return Promise(
        total=False,
        keys=source.promise.keys if fixed.issuperset(source.promise.keys) else (),
        loose=loose,
        inexact={name: bound for name, bound in source.promise.inexact.items() if name not in loose},
        pool=source.promise.pool or source.port,
    )


@rule("sample")
def _sample(step: Step) -> Promise:
    source, settings = step.source, step.settings
    method, size = settings.get("sample_method", "first"), int(settings.get("sample_size", 1000))
    if (method == "first" or settings.get("seed") is not None) and source.ordered:
        return replace(source.promise.on_other_rows(), total=True)
    if step.output.frame.height in (0, source.frame.height):
        return source.promise.on_other_rows()
    if method != "first":
        return _some_rows(source)
    keys = [key for key in source.promise.keys if key not in source.promise.inexact]
    if keys and count_distinct(source.frame.slice(size - 1, 2), keys) == 2:
        return source.promise.on_other_rows()  # the cut falls between two groups of ties
    return _some_rows(source, frozenset(source.frame.columns) - source.order_dependent())


@rule("random_split")
def _random_split(step: Step) -> Promise:
    if step.settings.get("seed") is not None and step.source.ordered:
        return replace(step.source.promise.on_other_rows(), total=True, keys=())
    return _some_rows(step.source).unordered()


@rule("unique")
def _unique(step: Step) -> Promise:
    source, settings = step.source, step.settings["unique_input"]
    keys, keep = settings.get("columns") or source.frame.columns, settings.get("strategy", "any")
    pool = source.promise.pool or source.port
    if source.unstable(keys):
        return replace(ROWS_FREE, pool=pool)
    chance = set() if keep == "none" else source.varying(keys) if keep == "any" else source.order_dependent(keys)
    promise = source.promise.unordered().on_other_rows()
    for name in chance:
        promise = promise.overwriting(name, loose=name not in keys, tolerance=0.0)
    return replace(promise, pool=pool if promise.loose else None)


@rule("record_id")
def _record_id(step: Step) -> Promise:
    source, settings = step.source, step.settings["record_id_input"]
    name = settings.get("output_column_name", "record_id")
    groups = (settings.get("group_by_columns") or []) if settings.get("group_by") else []
    if source.unstable(groups):
        return source.promise.overwriting(name, loose=True)
    if not source.order_dependent(groups):
        return source.promise.overwriting(name)
    promise = source.promise.overwriting(name, loose=True)
    return replace(promise, shuffled=promise.shuffled | {name})


@rule("record_count")
def _record_count(step: Step) -> Promise:
    return EXACT


def _aggregate(source: Flow, groups: list[str], name: str, function: str) -> float | None:
    """How far chance can move an aggregate: None if not at all, infinity if anywhere."""
    if name in source.promise.loose:
        return math.inf
    if function in ("count", "len"):
        return None
    if function in ("n_unique", "concat") and name in source.promise.inexact:
        return math.inf
    if function in ("first", "last", "concat"):
        return math.inf if name in source.order_dependent(groups) else source.promise.inexact.get(name)
    if function in ("sum", "mean", "avg", "std", "var", "min", "max", "median"):
        return source.summation_error(name, function)
    return None if function == "n_unique" or source.ordered else math.inf


def _grouped(source: Flow, keys: dict[str, str]) -> Promise:
    return replace(UNORDERED, inexact={new: 0.0 for new, old in keys.items() if source.has_both_zeros(old)})


@rule("group_by")
def _group_by(step: Step) -> Promise:
    source, rows = step.source, step.settings["groupby_input"]["agg_cols"]
    keys = {row.get("new_name") or row["old_name"]: row["old_name"] for row in rows if row["agg"] == "groupby"}
    if source.unstable(keys.values()):
        return ROWS_FREE
    promise = _grouped(source, keys)
    for row in rows:
        if row["agg"] != "groupby":
            name = row.get("new_name")
            name = f"{row['old_name']}_{row['agg']}" if name is None else name
            promise = promise.overwriting(
                name, tolerance=_aggregate(source, [*keys.values()], row["old_name"], row["agg"])
            )
    return promise


@rule("pivot")
def _pivot(step: Step) -> Promise:
    source, settings = step.source, step.settings["pivot_input"]
    index, on = settings["index_columns"], settings["pivot_column"]
    if source.promise.rows_free or source.unstable([on]) or source.has_both_zeros(on):
        return FREE
    if source.frame[on].cast(str).n_unique() < source.frame[on].n_unique():
        return FREE  # two keys share a column's name, and either may fill it
    if source.unstable(index):
        return ROWS_FREE
    promise, functions = _grouped(source, {name: name for name in index}), settings["aggregations"] or ["first"]
    for function in functions:
        tolerance = _aggregate(source, [*index, on], settings["value_col"], function)
        for name in step.output.frame.columns:
            if name not in index and (len(functions) == 1 or name.endswith(f"_{function}")):
                promise = promise.overwriting(name, tolerance=tolerance)
    return promise


@rule("unpivot")
def _unpivot(step: Step) -> Promise:
    promise, settings = step.source.promise, step.settings["unpivot_input"]
    kept = promise.renamed({name: name for name in settings.get("index_columns", [])}).unordered().on_other_rows()
    listed = settings.get("value_columns") if settings.get("data_type_selector_mode") != "data_type" else None
    melted = promise.unstable.intersection(listed) if listed else promise.unstable
    tolerance = max((promise.inexact.get(name, math.inf) for name in melted), default=None)
    return kept.overwriting("value", tolerance=tolerance)


@rule("text_to_rows")
def _text_to_rows(step: Step) -> Promise:
    settings = step.settings["text_to_rows_input"]
    if step.source.unstable([settings["column_to_split"], settings.get("split_by_column") or ""]):
        return ROWS_FREE
    return step.source.promise.on_other_rows().overwriting(
        settings.get("output_column_name") or settings["column_to_split"]
    )


@rule("window_functions")
def _window_functions(step: Step) -> Promise:
    source, settings = step.source, step.settings.get("window_input") or {}
    groups, windows = settings.get("partition_by") or [], settings.get("window_functions") or []
    if windows and settings.get("order_by"):
        source = source.under(source.sorted_by([row["column"] for row in settings["order_by"]]))
    promise = source.promise
    for window in windows:
        name, function, tolerance = window.get("column"), window["function"], None
        ordinal = function == "rank" and window.get("rank_method") in (None, "ordinal")
        if source.unstable(groups):
            tolerance = math.inf
        elif function.startswith(("rolling_", "cum_")) or function in ("tile", "rank"):
            if source.unstable([name or ""]) or ((ordinal or function != "rank") and source.order_dependent(groups)):
                tolerance = math.inf
        else:
            tolerance = _aggregate(source, groups, name, function)
        promise = promise.overwriting(window["new_column_name"], tolerance=tolerance)
    return promise


@rule("union")
def _union(step: Step) -> Promise:
    promises = [flow.promise for flow in step.inputs]
    loose = frozenset().union(*(promise.loose for promise in promises))
    inexact = {name: max(p.inexact.get(name, 0) for p in promises) for promise in promises for name in promise.inexact}
    return Promise(
        total=all(flow.ordered for flow in step.inputs),
        loose=loose,
        inexact={name: bound for name, bound in inexact.items() if name not in loose},
    )


@rule("join", "cross_join", "fuzzy_match")
def _join(step: Step) -> Promise:
    settings = step.settings.get("join_input") or step.settings["cross_join_input"]
    promise = UNORDERED
    for side, flow in zip(("left", "right"), step.inputs, strict=True):
        if not flow.promise.unstable:
            continue
        if flow.unstable(pair.get(f"{side}_col") or pair["left_col"] for pair in settings.get("join_mapping", [])):
            return ROWS_FREE
        rows = settings[f"{side}_select"]["renames"]
        renames = {row["old_name"]: row.get("new_name") or row["old_name"] for row in rows}
        for old in flow.promise.unstable:
            # Flowfile settles a clash of names with a prefix or a suffix.
            clash = re.compile(rf"(right_)*({re.escape(renames.get(old, old))}|{re.escape(old)})(_right|_\d+)*")
            for name in filter(clash.fullmatch, step.output.frame.columns):
                known = math.inf if name in promise.loose else promise.inexact.get(name, 0)
                promise = promise.overwriting(name, tolerance=max(known, flow.promise.inexact.get(old, math.inf)))
    return promise


@rule("graph_solver")
def _graph_solver(step: Step) -> Promise:
    settings = step.settings["graph_solver_input"]
    # Components are numbered in the order in which their rows arrive.
    loose = step.source.unstable([settings["col_from"], settings["col_to"]]) or not step.source.ordered
    return step.source.promise.overwriting(settings.get("output_column_name") or "graph_group", loose=loose)


@rule("explode_hierarchy")
def _explode_hierarchy(step: Step) -> Promise:
    source, settings = step.source, step.settings["explode_hierarchy_input"]
    if source.unstable([settings["parent_column"], settings["child_column"], settings.get("quantity_column") or ""]):
        return ROWS_FREE
    promise = UNORDERED
    if settings.get("quantity_column") and not source.ordered:
        for name, dtype in step.output.frame.schema.items():
            if dtype.is_float():  # products along paths, summed in the order of the edges
                promise = promise.overwriting(name, tolerance=step.output.summation_error(name, "sum"))
    return promise
