"""The promises of nodes that bring rows in, hand them on or write them out."""

from dataclasses import replace

from parity.flow.formula_text import draws_at_random
from parity.oracle.json_keys import read_from_json
from parity.oracle.promise import EXACT, FREE, ROWS_FREE, UNORDERED, Promise
from parity.oracle.rules.step import Step, by_chance, rule

_ROW_WISE_NODES = frozenset({"flow_input", "flow_output", "manual_input", "select", "filter", "formula"})


@rule("manual_input", "flow_input")
def _inline(step: Step) -> Promise:
    return EXACT


@rule("read")
def _read(step: Step) -> Promise:
    file = step.settings["received_file"]
    paths = file.get("include_file_paths")
    promise = EXACT.overwriting(paths.strip(), loose=step.portable) if paths else EXACT
    if file.get("file_type") in ("json", "ndjson"):
        return read_from_json(promise, step.output.frame)
    return promise


@rule("list_files")
def _list_files(step: Step) -> Promise:
    local = {"file_path", "directory", "last_modified", "created_date", "size_bytes"}
    if step.portable and step.settings.get("max_files"):
        local.update(step.output.frame.columns)
    return replace(UNORDERED, loose=frozenset(local if step.portable else ()))


@rule("database_reader")
def _database_reader(step: Step) -> Promise | None:
    runs_query = step.settings["database_settings"].get("query_mode") == "query"
    return None if runs_query else UNORDERED


@rule("explore_data", "flow_output", "api_response", "wait_for", "output")
def _pass_through(step: Step) -> Promise:
    return step.source.promise


@rule("database_writer")
def _database_writer(step: Step) -> Promise:
    return step.source.promise.unordered().on_other_rows()


@rule("run_flow")
def _run_flow(step: Step) -> Promise | None:
    """A subflow is slow to run, so one that plainly works row by row is spared the experiment."""
    spec = step.files.get(step.settings["flow_reference"].get("flow_path"))
    child = spec and spec.get("flow")
    if not child or draws_at_random(child):
        return None
    if any(node["type"] not in _ROW_WISE_NODES for node in child["nodes"]):
        return None
    if any(flow.promise.loose or flow.promise.rows_free for flow in step.inputs):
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
