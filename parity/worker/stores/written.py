"""What the nodes of a case have left in scratch, in a database, in the catalog or in a bucket."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote

import polars as pl

from parity.failure import CAUGHT
from parity.flow import carried, catalog, mirror
from parity.flow.case import Case, Node, Settings
from parity.worker.stores import databases, left_files, private_catalog, servers
from parity.worker.stores.left_files import ORIGINALS
from parity.worker.stores.written_files import Tables, read_folder, settings_table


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
        return _output_files(case, node, settings["output_settings"])
    if folder := carried.bucket_folder(case, node):
        return _objects(Path(folder), settings["cloud_storage_settings"])
    return {}


def _output_files(case: Case, node: Node, output: Settings) -> Tables | None:
    if folder := mirror.own_folder(case, node):
        delimiter = (output.get("table_settings") or {}).get("delimiter", ",")
        return read_folder(Path(folder), output["file_type"], delimiter)
    file = mirror.output_file(case, node)
    if file is None:
        return {}
    *earlier, last = left_files.writers_of(case, file)
    if earlier:  # a file that several nodes write is among the left files, and counts for the last of them
        return {} if node is last else None
    if output.get("write_mode", "overwrite") in ("overwrite", "update") and _is_the_users_old_file(case, file):
        return {}
    return left_files.tables_of_output(case, node, file)


def _is_the_users_old_file(case: Case, file: str) -> bool:
    """A file that the flow reads too, or a workbook that it updates, may hold today's result already."""
    is_a_copy = case.files.get(file, {"format": ""})["format"] == "copy"
    return is_a_copy and os.path.isfile(file) and os.path.getmtime(file) == os.path.getmtime(Path(ORIGINALS, file))


def _objects(folder: Path, target: Settings) -> Tables:
    servers.save_bucket(Path(carried.BUCKET_FOLDER))
    file_format = target.get("file_format", "parquet")
    if file_format != "delta":
        file_type = "ndjson" if file_format == "json" else file_format
        return read_folder(folder, file_type, target.get("csv_delimiter", ","))
    return delta_tables(folder)


def delta_tables(folder: Path) -> Tables:
    """A table that cannot be opened is described by the error that its reader gets."""
    from deltalake import DeltaTable
    from deltalake.exceptions import DeltaError

    tables = {}
    for log in sorted(folder.rglob("_delta_log")):
        name = log.parent.relative_to(folder)
        try:
            metadata = DeltaTable(log.parent).metadata()
        except DeltaError as error:
            tables[f"settings of table {name}"] = settings_table({"cannot be opened": error})
            continue
        tables[f"table {name}"] = _read_delta(log.parent)
        settings = {"partition_columns": metadata.partition_columns, **dict(sorted(metadata.configuration.items()))}
        tables[f"settings of table {name}"] = settings_table(settings)
    return tables


def _database_table(case: Case, node: Node, target: Settings) -> Tables:
    path = carried.database_file(case, node)
    if path is None:
        return {}
    table = databases.read_written_table(Path(path), case.files[path], carried.table_named(case, node))
    return {} if table is None else {f"table {target['table_name']}": table}


def _read_delta(folder: Path) -> pl.DataFrame:
    try:
        # Polars' own reader does not find a table whose path holds anything that a URL escapes, such as a space.
        return pl.read_delta(folder, use_pyarrow=quote(str(folder)) != str(folder))
    except CAUGHT:  # the writer takes more than the readers do: an Array column, or a slash in a partition's name
        return pl.concat(_delta_parts(folder), how="diagonal_relaxed")


def _delta_parts(folder: Path) -> Iterator[pl.DataFrame]:
    """Each file that the table's log lists, with the values of its partition."""
    from deltalake import DeltaTable

    for file in pl.DataFrame(DeltaTable(folder).get_add_actions()).iter_rows(named=True):
        rows = pl.read_parquet((folder / unquote(file["path"])).read_bytes())
        yield rows.with_columns(pl.lit(value).alias(name) for name, value in (file.get("partition") or {}).items())


def _catalog_tables(target: Settings) -> Tables:
    """Every table of that name, since a side may have written to the wrong namespace."""
    tables = {}
    for name, row in private_catalog.entries("catalog_tables", target.get("table_name", "")).items():
        path = Path(row["file_path"])
        tables[f"table {name}"] = _read_delta(path) if path.is_dir() else pl.read_parquet(path)
        settings = {key: row.get(key) for key in ("description", "partition_columns", "scd2_config", "cdc_enabled")}
        tables[f"settings of table {name}"] = settings_table(settings)
    return tables


def _models(train: Settings) -> Tables:
    """How each published model was trained. Its coefficients follow from that and from the node's own frame."""
    tables = {}
    for name, row in private_catalog.entries("global_artifacts", catalog.model_name(train)).items():
        model = json.loads(private_catalog.model_file(row["storage_key"]).read_bytes())
        settings = {key: model.get(key) for key in ("model_type", "target", "features", "params")}
        settings |= {"version": row["version"], "tags": sorted(json.loads(row["tags"] or "[]"))}
        if train.get("catalog_description"):  # the default one holds a node id, which an export does not keep
            settings["description"] = row["description"]
        tables[f"model {name}"] = settings_table(settings)
    return tables
