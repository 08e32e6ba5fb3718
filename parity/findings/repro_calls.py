"""The calls with which a standalone test sets up what a case carries, and reads what its nodes wrote."""

import re
from importlib.resources import files
from pathlib import PurePosixPath
from typing import Any

from parity.errors import HarnessError
from parity.flow import carried, catalog, mirror
from parity.flow.case import Case, Node
from parity.flow.shapes import Records

_CATALOG_TABLES = (
    "catalog_namespaces",
    "catalog_tables",
    "catalog_table_read_links",
    "catalog_cdc_cursors",
    "global_artifacts",
)
# In the place of what each server imports from this package.
_SERVER_NAMES = {
    "api": "Settings = FileSpec = dict\n"
    "is_scratch_path = lambda path: path.startswith('files/') and '..' not in path\n",
    "s3": f"BUCKET, ACCESS_KEY, LOOPBACK, REGION = {carried.BUCKET!r}, 'parity', '127.0.0.1', 'us-east-1'\n",
}


class HelperCall:
    """Of a function that the test's templates define."""

    def __init__(self, function: str, *arguments: Any) -> None:
        self.function = function
        self.arguments = arguments

    def __str__(self) -> str:
        return f"{self.function}({', '.join(map(repr, self.arguments))})"


def registrations(case: Case) -> list[HelperCall]:
    calls = []
    for path, spec in case.files.items():
        if spec["format"] in carried.DATABASE_FORMATS:
            calls.append(HelperCall("store_connection", carried.connection_name(path, spec), spec["format"], path))
        elif spec["format"] == "custom_node":
            calls.append(HelperCall("load_custom_node", path))
        elif spec["format"] == "api":
            calls.append(HelperCall("serve_api", spec["api"].get("secret")))
        elif spec["format"] == "s3":
            calls.append(HelperCall("serve_s3", carried.connection_name(path, spec)))
    if records := _records(case):
        calls.append(HelperCall("fill_catalog", records))
    return calls


def _records(case: Case) -> Records:
    """Without any that would lead Flowfile out of the test's folder."""
    records: Records = {}
    if any(catalog.uses_catalog(node) for _, node in carried.all_nodes(case)):
        records = {name: [] for name in (*_CATALOG_TABLES, "flow_registrations")} | catalog.carried_records(case)
        for table, column in (("catalog_tables", "file_path"), ("global_artifacts", "storage_key")):
            records[table] = [row for row in records[table] if row.get(column) in case.files]
        records["catalog_namespaces"] = [{**row, "storage_uri": None} for row in records["catalog_namespaces"]]
    for path, spec in case.files.items():
        if spec["format"] == "flow":
            stem = PurePosixPath(path).stem
            subflow = {"flow_uuid": stem, "name": spec.get("name", stem), "flow_path": path}
            records["flow_registrations"] = [*records.get("flow_registrations", []), subflow]
    return records


def server_sources(case: Case) -> dict[str, str]:
    """The worker's own servers that the case needs, as programs that import nothing of ours."""
    sources = {}
    for name in sorted({spec["format"] for spec in case.files.values()} & _SERVER_NAMES.keys()):
        source = (files("parity") / "worker" / "stores" / f"{name}_server.py").read_text(encoding="utf-8")
        sources[name] = _SERVER_NAMES[name] + re.sub(r"^from parity\..*\n", "", source, flags=re.MULTILINE)
    return sources


def writes_elsewhere(flow: Case, node: Node) -> bool:
    return node.traits.has_folder and bool(node.settings) and mirror.output_file(flow, node) is None


def output_folders(case: Case) -> list[str]:
    folders = []
    for flow, node in carried.all_nodes(case):
        if writes_elsewhere(flow, node):
            folder = flow.resolve(node.settings)["output_settings"]["directory"]
            raise HarnessError(f"node {node.id} would make a standalone test write to {folder}, outside its own folder")
        folders += mirror.folders_written_to(flow, node)
    return folders


def not_left(case: Case) -> list[str]:
    """The files and folders that the test does not compare among the files that a side leaves."""
    files = [file for flow, node in carried.all_nodes(case) if (file := _own_file(case, flow, node))]
    databases = [path for path, spec in case.files.items() if spec["format"] in carried.DATABASE_FORMATS]
    return [*mirror.NOT_LEFT, *files, *databases]


def _own_file(case: Case, flow: Case, node: Node) -> str | None:
    """What an output node alone writes."""
    file = mirror.output_file(flow, node)
    return mirror.own_folder(flow, node) or (None if carried.is_shared(case, file) else file)


def writers(case: Case) -> list[tuple[int, HelperCall]]:
    """What a subflow writes counts for the node that runs it."""
    found = []
    for node in case.nodes:
        for flow, inner in [(case, node), *carried.nodes_inside(case, node)]:
            if inner.settings and (call := _reading(case, flow, inner)):
                found.append((node.id, call))
    return found


def _reading(whole: Case, case: Case, node: Node) -> HelperCall | None:
    if not (node.traits.writes or catalog.uses_catalog(node)):
        return None
    settings = case.resolve(node.settings)
    if node.type == "output":
        output = settings["output_settings"]
        delimiter = (output.get("table_settings") or {}).get("delimiter", ",")
        place = _own_file(whole, case, node)
        return HelperCall("files_in", place, output["file_type"], delimiter) if place else None
    if node.type == "database_writer" and (path := carried.database_file(case, node)):
        return HelperCall(f"{case.files[path]['format']}_tables", path)
    if folder := carried.bucket_folder(case, node):
        target = settings["cloud_storage_settings"]
        return HelperCall("objects_in", folder, target.get("file_format", "parquet"), target.get("csv_delimiter", ","))
    if node.type == "catalog_writer":
        return HelperCall("catalog_tables", (settings.get("catalog_write_settings") or {}).get("table_name", ""))
    if node.type == "train_model":
        training = settings["train_input"]
        return HelperCall("catalog_models", catalog.model_name(training), bool(training.get("catalog_description")))
    return None
