"""What an earlier run of a flow would have left where the flow writes."""

import json

from parity.flow import catalog, mirror
from parity.flow.carried import database_file, table_named
from parity.flow.case import Case, Node, Settings
from parity.flow.shapes import FileSpec, InlineTable
from parity.runner.client import Worker
from parity.strategies.nearby.changes import CatalogTableExists, Change, FileExists, TableExists

_OTHER_CONTENT: InlineTable = {"columns": [{"name": "old", "data_type": "Int64"}], "data": [[1]]}
_MODES_THAT_ADD_COLUMNS = ("scd2", "virtual")  # what they leave is not the frame that reaches the writer


def existing_outputs(case: Case, worker: Worker) -> list[Change]:
    """One change for each output that is not there yet."""
    writers = [node for node in case.nodes if node.traits.writes and node.settings and node.inputs]
    frames = worker.tables(case, [node.inputs[0].source for node in writers]) if writers else {}
    changes = [_existing(case, node, frames.get(node.inputs[0].source, _OTHER_CONTENT)) for node in writers]
    return [change for place, change in enumerate(changes) if change and change not in changes[:place]]


def _existing(case: Case, node: Node, table: InlineTable) -> Change | None:
    settings = case.resolve(node.settings)
    if node.traits.has_folder:
        path = mirror.output_file(case, node)
        return _file(path, settings["output_settings"], table) if path and path not in case.files else None
    if database := database_file(case, node):
        return _database_table(case.files[database], database, table_named(case, node), table)
    if catalog.uses_catalog(node):
        return _catalog_table(case, node, settings, table)
    return None


def _file(path: str, output: Settings, table: InlineTable) -> Change:
    options = output.get("table_settings") or {}
    spec: FileSpec = {"format": output["file_type"]}
    if options.get("delimiter"):
        spec["delimiter"] = options["delimiter"]
    if options.get("sheet_name"):
        spec["sheet"] = options["sheet_name"]
    return FileExists(table, path, spec)


def _database_table(spec: FileSpec, path: str, name: str, table: InlineTable) -> Change | None:
    there = [*spec.get("tables", {})]
    if "table" in spec:
        there.append(spec.get("table_name", "t"))
    if "source" in spec or name.lower() in map(str.lower, there):
        return None
    return TableExists(table, path, name)


def _catalog_table(case: Case, node: Node, settings: Settings, table: InlineTable) -> Change | None:
    records, target = catalog.carried_records(case), settings.get("catalog_write_settings") or {}
    if target.get("write_mode") in _MODES_THAT_ADD_COLUMNS or catalog.tables_meant(records, node.type, settings):
        return None
    ids = {name: number for number, name in catalog.namespace_names(records).items()}
    namespace = ids.get(target.get("namespace_full_name") or "", target.get("namespace_id"))  # as Flowfile does
    number = max((row["id"] for row in records.get("catalog_tables", [])), default=0) + node.id
    schema = [{"name": column["name"], "dtype": column["data_type"]} for column in table["columns"]]
    record = {"id": number, "name": target.get("table_name"), "namespace_id": namespace}
    record |= {"file_path": f"out/catalog/{number}", "schema_json": json.dumps(schema)}
    return CatalogTableExists(table, record)
