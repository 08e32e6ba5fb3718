"""The promises of nodes that add, change or rename columns."""

from dataclasses import replace

from parity.flow.formula_text import draws_at_random, values_of_a_bare_draw
from parity.oracle.promise import EXACT, FREE, ROWS_FREE, UNORDERED, Promise
from parity.oracle.rules.step import Step, by_chance, rule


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
            is_renamed = bool((row.get("new_name") or "").strip())
            names[row["old_name"]] = row["new_name"] if is_renamed else row["old_name"]
    renamed = promise.renamed(names)
    for old, new in names.items():
        if new in after and after[new] != before[old]:
            renamed = renamed.overwriting(new, loose=old in promise.loose)
    return renamed


@rule("formula")
def _formula(step: Step) -> Promise:
    promise = step.source.promise
    for entry in step.settings.get("functions") or [step.settings.get("function")]:  # older releases have only one
        if entry and entry["function"].strip():
            name = entry["field"]["name"]
            promise = promise.overwriting(name, loose=by_chance(entry["function"], promise))
            if name in promise.loose and (values := values_of_a_bare_draw(entry["function"])):
                limits = {**promise.limits, name: (values[0], values[-1])}
                promise = replace(promise, drawn=promise.drawn | {name}, limits=limits)
    return promise


@rule("multi_field_formula")
def _multi_field_formula(step: Step) -> Promise:
    promise, settings = step.source.promise, step.settings.get("multi_field_formula_input") or {}
    all_loose = by_chance(settings.get("formula", ""), promise)
    names = step.source.frame.columns
    if settings.get("selection_mode") == "list":
        names = settings.get("selected_columns", [])
    for name in names:
        target = name
        if settings.get("output_mode") == "new":
            target = f"{settings.get('output_prefix', '')}{name}{settings.get('output_suffix', '')}"
        promise = promise.overwriting(target, loose=all_loose or step.source.unstable([name, target]))
    return promise


@rule("dynamic_rename")
def _dynamic_rename(step: Step) -> Promise | None:
    source, settings = step.source, step.settings.get("dynamic_rename_input") or {}
    if settings.get("rename_mode") == "first_row" and (source.promise.loose or not source.ordered):
        return FREE
    if settings.get("rename_mode") == "formula" and draws_at_random(settings.get("formula", "")):
        return FREE
    if source.promise in (EXACT, UNORDERED):
        return source.promise
    if (step.settings.get("output_field_config") or {}).get("enabled"):  # the columns no longer pair up by place
        return None
    return source.promise.renamed(dict(zip(source.frame.columns, step.output.frame.columns, strict=True)))


@rule("data_cleansing")
def _data_cleansing(step: Step) -> Promise:
    promise, settings = step.source.promise, step.settings.get("cleansing_input") or {}
    if not promise.determined and settings.get("remove_null_columns"):
        return FREE
    if not promise.determined and settings.get("remove_null_rows"):
        return ROWS_FREE
    return replace(promise, keys=(), drawn=frozenset(), pool=None)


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
    return replace(promise, shuffled=promise.shuffled | {name}, drawn=promise.drawn | {name})


@rule("graph_solver")
def _graph_solver(step: Step) -> Promise:
    settings = step.settings["graph_solver_input"]
    # Components are numbered in the order in which their rows arrive.
    loose = step.source.unstable([settings["col_from"], settings["col_to"]]) or not step.source.ordered
    return step.source.promise.overwriting(settings.get("output_column_name") or "graph_group", loose=loose)
