"""The promises of nodes that aggregate or reshape."""

from dataclasses import replace

import polars as pl

from parity.flow.case import Settings
from parity.oracle.promise import EXACT, FREE, ROWS_FREE, UNORDERED, Flow, Promise
from parity.oracle.rounding import tolerance_along_paths
from parity.oracle.rules.step import Step, rule
from parity.oracle.tolerance import SIGN_OF_ZERO, UNBOUNDED, Tolerance

# The engine passes its sorted keys through a hash table. With many keys, a collision there reorders them now and then.
_SORTED_PIVOT_KEYS = 32


@rule("record_count")
def _record_count(step: Step) -> Promise:
    return EXACT


def _aggregate(source: Flow, groups: list[str], name: str, function: str) -> Tolerance | None:
    """How far chance can move an aggregate: None if not at all."""
    if name in source.promise.loose:
        return UNBOUNDED
    if function in ("count", "len"):
        return None
    if function in ("first", "last", "concat"):
        return UNBOUNDED if name in source.order_dependent(groups) else None
    if function in ("sum", "mean", "avg", "std", "var", "min", "max", "median"):
        return source.summation_error(name, function, groups)
    return None if function == "n_unique" or source.ordered else UNBOUNDED


def _grouped(source: Flow, keys: dict[str, str]) -> Promise:
    return replace(UNORDERED, inexact={new: SIGN_OF_ZERO for new, old in keys.items() if source.has_both_zeros(old)})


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
            tolerance = _aggregate(source, list(keys.values()), row["old_name"], row["agg"])
            promise = promise.overwriting(name, tolerance=tolerance)
    return promise


def _keys_print_alike(keys: pl.Series) -> bool:
    if keys.dtype.is_nested() or keys.dtype in (pl.Duration, pl.Binary):  # Polars has no text for these
        return False
    return keys.cast(pl.String).n_unique() < keys.n_unique()


@rule("pivot")
def _pivot(step: Step) -> Promise:
    source, settings = step.source, step.settings["pivot_input"]
    index, on = settings["index_columns"], settings["pivot_column"]
    if source.promise.rows_free or source.unstable([on]) or source.has_both_zeros(on):
        return FREE
    if _keys_print_alike(source.frame[on]):
        return FREE  # two keys share a column's name, and either may fill it
    if source.unstable(index):
        return ROWS_FREE
    promise, functions = _grouped(source, {name: name for name in index}), settings["aggregations"] or ["first"]
    for function in functions:
        tolerance = _aggregate(source, [*index, on], settings["value_col"], function)
        for name in step.output.frame.columns:
            if name not in index and (len(functions) == 1 or name.endswith(f"_{function}")):
                promise = promise.overwriting(name, tolerance=tolerance)
    return replace(promise, columns_in_any_order=source.frame[on].n_unique() > _SORTED_PIVOT_KEYS)


@rule("unpivot")
def _unpivot(step: Step) -> Promise:
    promise, settings = step.source.promise, step.settings["unpivot_input"]
    kept = promise.renamed({name: name for name in settings.get("index_columns", [])}).unordered().on_other_rows()
    listed = settings.get("value_columns") if settings.get("data_type_selector_mode") != "data_type" else None
    return kept.overwriting("value", loose=bool(promise.loose.intersection(listed or promise.loose)))


@rule("window_functions")
def _window_functions(step: Step) -> Promise:
    source, settings = step.source, step.settings.get("window_input") or {}
    groups, windows = settings.get("partition_by") or [], settings.get("window_functions") or []
    if windows and settings.get("order_by"):
        source = source.under(source.sorted_by([row["column"] for row in settings["order_by"]]))
    promise = source.promise
    for window in windows:
        promise = promise.overwriting(window["new_column_name"], tolerance=_window(source, groups, window))
    return promise


def _window(source: Flow, groups: list[str], window: Settings) -> Tolerance | None:
    """How far chance can move one window function, as for `_aggregate`."""
    name, function = window.get("column") or "", window["function"]
    if source.unstable(groups):
        return UNBOUNDED
    if not (function.startswith(("rolling_", "cum_")) or function in ("tile", "rank")):
        tolerance = _aggregate(source, groups, name, function)
        return tolerance and replace(tolerance, groups=tuple(groups))
    ties_share_a_rank = function == "rank" and window.get("rank_method") not in (None, "ordinal")
    ties = [*groups, name] if function == "rank" else groups  # the rows among which the order counts
    if source.unstable([name]) or (not ties_share_a_rank and source.order_dependent(ties)):
        return UNBOUNDED
    return None


@rule("explode_hierarchy")
def _explode_hierarchy(step: Step) -> Promise:
    source, settings = step.source, step.settings["explode_hierarchy_input"]
    if source.unstable([settings["parent_column"], settings["child_column"], settings.get("quantity_column") or ""]):
        return ROWS_FREE
    promise = UNORDERED
    if settings.get("quantity_column") and not source.ordered:
        for name, dtype in step.output.frame.schema.items():
            if dtype.is_float():  # products along paths, summed in the order of the edges
                tolerance = tolerance_along_paths(step.output.frame[name], source.frame[settings["quantity_column"]])
                promise = promise.overwriting(name, tolerance=tolerance)
    return promise
