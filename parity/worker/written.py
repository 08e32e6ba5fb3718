"""What the nodes of a case have left in scratch, in a database, in the catalog or in a bucket."""

import json
from pathlib import Path
from typing import Any

import polars as pl

from parity.flow import carried, catalog
from parity.flow.case import Case, Node, Settings
from parity.flow.parsing import is_scratch_path
from parity.flow.shapes import Row
from parity.worker import databases, private_catalog
from parity.worker.written_files import Tables, read_folder

__all__ = ["Tables", "read_written"]

_THIS_RUN = "(this run)"


def read_written(case: Case) -> dict[int, Tables]:
    """By node. A node that publishes a model or runs a subflow can write too, besides giving a frame."""
    written = {}
    for node in case.nodes:
        tables = _written_by(case, node)
        if tables is not None:
            written[node.id] = tables
        for subflow, inner in carried.nodes_inside(case, node):
            tables = _written_by(subflow, inner)
            if tables is not None:
                found = written.setdefault(node.id, {})
                for name, table in tables.items():
                    found[_unused(f"{name} from node {inner.id} of the subflow", found)] = table
    return written


def _unused(name: str, taken: Tables) -> str:
    """Nested subflows may use the same ids."""
    while name in taken:
        name += " (another)"
    return name


def _written_by(case: Case, node: Node) -> Tables | None:
    """None for a node that writes nothing."""
    publishes = node.type == "train_model" and catalog.uses_catalog(node)
    if not node.settings or not (node.traits.writes or publishes):
        return None
    settings = case.resolve(node.settings)
    if publishes:
        return _models(settings["train_input"])
    if node.type == "catalog_writer":
        return _catalog_tables(settings.get("catalog_write_settings") or {})
    if node.type == "database_writer":
        return _database_table(case, node, settings["database_write_settings"])
    if node.type == "output":
        return _output_files(settings["output_settings"])
    return {}


def _output_files(output: Settings) -> Tables:
    if not is_scratch_path(output["directory"]):
        return {}
    delimiter = (output.get("table_settings") or {}).get("delimiter", ",")
    return read_folder(Path(output["directory"]), output["file_type"], delimiter)


def _database_table(case: Case, node: Node, target: Settings) -> Tables:
    path = carried.database_file(case, node)
    if path is None:
        return {}
    name = ".".join(filter(None, [target.get("schema_name"), target["table_name"]]))
    table = databases.read_written_table(Path(path), case.files[path], name)
    return {} if table is None else {f"table {target['table_name']}": table}


def _catalog_tables(target: Settings) -> Tables:
    """Every table of that name, since a side may have written to the wrong namespace."""
    tables = {}
    for name, row in private_catalog.entries("catalog_tables", target.get("table_name", "")).items():
        path = Path(row["file_path"])
        frame = pl.read_delta(path) if path.is_dir() else pl.read_parquet(path)
        tables[f"table {name}"] = _without_clock(frame, row)
        settings = {key: row.get(key) for key in ("description", "partition_columns", "scd2_config", "cdc_enabled")}
        tables[f"settings of table {name}"] = _settings_table(settings)
    return tables


def _without_clock(frame: pl.DataFrame, row: Row) -> pl.DataFrame:
    """A table with history stamps each new row with the time of the run, and derives the row's key from that."""
    if not row.get("scd2_config"):
        return frame
    config = json.loads(row["scd2_config"])
    key, start, end = (config[name] for name in ("surrogate_key_column", "valid_from_column", "valid_to_column"))

    def masked(column: str, stamp: str) -> pl.Expr:
        is_new = pl.col(stamp) >= private_catalog.last_reset()
        return pl.when(is_new).then(pl.lit(_THIS_RUN)).otherwise(pl.col(column).cast(pl.String)).alias(column)

    return frame.with_columns(masked(key, start), masked(start, start), masked(end, end))


def _models(train: Settings) -> Tables:
    """How each published model was trained. Its coefficients follow from that and from the node's own frame."""
    tables = {}
    for name, row in private_catalog.entries("global_artifacts", catalog.model_name(train)).items():
        model = json.loads(private_catalog.model_file(row["storage_key"]).read_bytes())
        settings = {key: model.get(key) for key in ("model_type", "target", "features", "params")}
        settings |= {"version": row["version"], "tags": sorted(json.loads(row["tags"] or "[]"))}
        if train.get("catalog_description"):  # the default one holds a node id, which an export does not keep
            settings["description"] = row["description"]
        tables[f"model {name}"] = _settings_table(settings)
    return tables


def _settings_table(settings: dict[str, Any]) -> pl.DataFrame:
    return pl.DataFrame({"setting of the catalog": [f"{key}: {value}" for key, value in settings.items()]})
