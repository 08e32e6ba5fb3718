"""The promises of the nodes that use the catalog, a model, a web API or cloud storage."""

from dataclasses import replace

from parity.flow.case import Settings
from parity.flow.catalog import SCD2_COLUMNS
from parity.oracle.json_keys import read_from_json
from parity.oracle.promise import EXACT, ROWS_FREE, UNORDERED, Flow, Promise
from parity.oracle.rules.step import Step, rule

_MERGING_MODES = ("upsert", "update", "delete", "scd2")
_STAMPED = ("surrogate_key_column", "valid_from_column", "valid_to_column")  # made from the time of the run


@rule("rest_api_reader")
def _rest_api_reader(step: Step) -> Promise:
    return EXACT


@rule("catalog_reader")
def _catalog_reader(step: Step) -> Promise | None:
    if step.settings.get("sql_query"):
        return None
    return _delta_table(step, step.settings)


@rule("cloud_storage_reader")
def _cloud_storage_reader(step: Step) -> Promise:
    settings = step.settings["cloud_storage_settings"]
    if settings.get("file_format") == "delta":
        return _delta_table(step, settings)
    promise = UNORDERED if settings.get("scan_mode") == "directory" else EXACT
    if settings.get("file_format") == "json":
        return read_from_json(promise, step.output.frame)
    return promise


def _delta_table(step: Step, settings: Settings) -> Promise:
    """Its files have no order. Another worker makes the table at another time."""
    if step.portable and settings.get("cdc_mode", "off") != "off":
        return replace(UNORDERED, loose=frozenset({"_commit_timestamp"}))
    return UNORDERED


@rule("catalog_writer")
def _catalog_writer(step: Step) -> Promise:
    settings = step.settings.get("catalog_write_settings") or {}
    promise = _written_to_delta(step.source, settings)
    if settings.get("write_mode") == "scd2":
        names = SCD2_COLUMNS | (settings.get("scd2") or {})
        if step.source.promise.loose:  # which rows count as changed is then left to chance
            return ROWS_FREE
        for setting in _STAMPED:
            promise = promise.overwriting(names[setting], loose=True)
    return promise


@rule("cloud_storage_writer")
def _cloud_storage_writer(step: Step) -> Promise:
    settings = step.settings["cloud_storage_settings"]
    if settings.get("file_format") == "delta":
        return _written_to_delta(step.source, settings)
    return step.source.promise


def _written_to_delta(source: Flow, settings: Settings) -> Promise:
    if settings.get("write_mode") in _MERGING_MODES and source.unstable(settings.get("merge_keys") or []):
        return ROWS_FREE
    return replace(source.promise.unordered().on_other_rows(), pool=None)  # the table may hold earlier rows too


@rule("train_model")
def _train_model(step: Step) -> Promise:
    return step.source.promise


@rule("apply_model")
def _apply_model(step: Step) -> Promise:
    settings = step.settings.get("apply_input") or {}
    name = settings.get("output_column", "prediction")
    promise = step.source.promise
    made = step.output.frame.schema.get(name)  # an output field configuration may have dropped it
    if made is None or not made.is_float():  # nearest neighbours join their votes to the rows
        promise = promise.unordered()
    by_chance = bool(promise.loose)
    if settings.get("source", "upstream") == "upstream":
        # A solver's result moves with the order of its rows, by an amount that nothing bounds.
        training = step.flow_into(settings["upstream_node_id"])
        by_chance = by_chance or bool(training.promise.loose) or training.is_rounded or not training.ordered
    return promise.overwriting(name, loose=by_chance)


@rule("evaluate_model")
def _evaluate_model(step: Step) -> Promise | None:
    settings = step.settings.get("evaluate_input") or {}
    compared = [settings.get("actual_column", ""), settings.get("predicted_column", "prediction")]
    if not step.source.promise.loose.isdisjoint(compared):
        return EXACT.overwriting("value", loose=True)
    if step.source.promise.total and not step.source.unstable(compared):
        return EXACT
    return None  # an experiment shows how far the order of summation moves the metrics
