"""Which of a case's carried files belong to which node."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from parity.flow import catalog, mirror, paths
from parity.flow.case import Case, Node, Settings, map_text, places
from parity.flow.home import defined_node_types
from parity.flow.parsing import parse_flow
from parity.flow.shapes import FileSpec

DATABASE_FORMATS = ("sqlite", "duckdb")
API_URL = "http://api.parity.test/"  # no such host can exist; the worker's own server answers for it
BUCKET = "parity"
BUCKET_FOLDER = "out/s3"  # the objects in that bucket, as files


def used_files(case: Case) -> dict[str, FileSpec]:
    """The carried files that some node still needs."""
    used = {path for flow, node in all_nodes(case) for path in _files_of(flow, node)}
    return {path: spec for path, spec in case.files.items() if path in used}


def _files_of(case: Case, node: Node) -> Iterator[str | None]:
    if node.settings is None or not case.files:
        return
    settings = case.resolve({key: value for key, value in node.settings.items() if key != "raw_data_format"})
    texts = "\n".join(place.value for place in places(settings) if isinstance(place.value, str))
    for path in case.files:
        top = "/".join(path.split("/")[:2])  # a node's own folder, or a file that has none
        if top != mirror.DISK and re.search(rf"{re.escape(top)}(?!\w)", texts):
            yield path
    yield from paths.files_read(case, node)
    yield from mirror.written_files(case, node)
    yield database_file(case, node)
    yield custom_node_file(case, node)
    if catalog.uses_catalog(node):
        records = catalog.carried_records(case)
        yield catalog.CATALOG_FILE
        yield from (row.get("file_path") for row in catalog.tables_in_reach(records, node.type, settings))
        yield from (row.get("storage_key") for row in catalog.models_in_reach(records, node.type, settings))
    if folder := bucket_folder(case, node):
        yield s3_file(case, node)
        yield from (path for path in case.files if path.startswith(f"{folder}/"))


def all_nodes(case: Case, callers: tuple[str, ...] = ()) -> Iterator[tuple[Case, Node]]:
    """Every node, also those of subflows at any depth, each with the flow in which it stands."""
    for node in case.nodes:
        yield case, node
        yield from nodes_inside(case, node, callers)


def nodes_inside(case: Case, node: Node, callers: tuple[str, ...] = ()) -> Iterator[tuple[Case, Node]]:
    """The same for the subflow that one node runs."""
    path = subflow_file(case, node)
    if path and path not in callers:
        child = parse_flow(case.files[path]["flow"])
        child = replace(child, files=case.files, arguments=bound_arguments(case, node))
        yield from all_nodes(child, (*callers, path))


def is_shared(case: Case, file: str | None) -> bool:
    """Whether several nodes write a file."""
    return sum(file in mirror.written_files(flow, node) for flow, node in all_nodes(case)) > 1


def subflow_file(case: Case, node: Node) -> str | None:
    if node.type != "run_flow":
        return None
    path = ((node.settings or {}).get("flow_reference") or {}).get("flow_path")
    return str(path) if path in case.files and "flow" in case.files[path] else None


def bound_arguments(case: Case, node: Node) -> dict[str, str]:
    """The constants that a node gives to the parameters of its subflow."""
    bindings = case.resolve((node.settings or {}).get("parameter_bindings") or [])
    return {
        binding["parameter_name"]: binding.get("constant_value") or ""
        for binding in bindings
        if binding.get("source") == "constant" and "parameter_name" in binding
    }


def custom_node_file(case: Case, node: Node) -> str | None:
    if node.kind != "custom_node":
        return None
    for path, spec in case.files.items():
        if spec["format"] != "custom_node":
            continue
        if node.type == PurePosixPath(path).stem or node.type in defined_node_types(spec.get("text", "")):
            return path
    return None


def without_kept_outputs(case: Case) -> Case | None:
    """Without the user's files that keep an output in the mode "create" from being written. None if there are none."""
    kept = set()
    for flow, node in all_nodes(case):
        file = mirror.output_file(flow, node)
        if file and flow.resolve(node.settings)["output_settings"].get("write_mode") == "create":
            kept.add(file)
    files = {path: spec for path, spec in case.files.items() if not (path in kept and "source" in spec)}
    return None if len(files) == len(case.files) else replace(case, files=files, carries_its_outputs=True)


def database_settings(node: Node) -> Settings:
    """Empty for a node that is no database reader or writer."""
    settings = node.settings or {}
    return settings.get("database_settings") or settings.get("database_write_settings") or {}


def connection_name(path: str, spec: FileSpec) -> str:
    return spec.get("connection", PurePosixPath(path).stem)


def table_named(case: Case, node: Node) -> str:
    """By a database reader or writer. Outside the main schema, it is "schema.table"."""
    target = case.resolve(database_settings(node))
    parts = [target.get("schema_name"), target.get("table_name")]
    return ".".join(filter(None, parts)).removeprefix("main.")


def names_read(case: Case, node: Node) -> set[str]:
    """All that may name a table of a database reader, in lower case."""
    source = case.resolve(database_settings(node))
    if source.get("query_mode") == "query":
        return set(re.findall(r"\w+(?:\.\w+)?", str(source.get("query")).lower().replace('"', "")))
    return {table_named(case, node).lower()}


def database_file(case: Case, node: Node) -> str | None:
    settings = case.resolve(database_settings(node))
    if not settings:
        return None
    databases = {path: spec for path, spec in case.files.items() if spec["format"] in DATABASE_FORMATS}
    if settings.get("connection_mode") == "reference":
        name = settings.get("database_connection_name")
        return next((path for path, spec in databases.items() if connection_name(path, spec) == name), None)
    inline = settings.get("database_connection") or {}
    path = inline.get("database")
    return str(path) if path in databases and inline.get("database_type") in DATABASE_FORMATS else None


def make_writable(case: Case, database: str) -> None:
    """In place. Only what lies outside files/ is put back before each side runs."""
    if database.startswith("files/"):
        case.files[database.replace("files/", "out/", 1)] = case.files.pop(database)


def with_absolute_databases(flow: Settings, case: Case) -> Settings:
    """A flow file as Flowfile is to open it. Its SQLite reader finds no relative path, and waits for long."""
    relative = [path for path, spec in case.files.items() if spec["format"] == "sqlite"]
    if not relative:
        return flow
    return flow | {"nodes": map_text(flow["nodes"], lambda text: os.path.abspath(text) if text in relative else text)}


def api_file(case: Case, node: Node) -> str | None:
    url = str(case.resolve((node.settings or {}).get("rest_api_settings") or {}).get("url", ""))
    path = url.removeprefix(API_URL)
    served = url.startswith(API_URL) and path in case.files and case.files[path]["format"] == "api"
    return path if served else None


def s3_file(case: Case, node: Node) -> str | None:
    name = _cloud_settings(case, node).get("connection_name")
    for path, spec in case.files.items():
        if spec["format"] == "s3" and connection_name(path, spec) == name:
            return path
    return None


def bucket_folder(case: Case, node: Node) -> str | None:
    """The folder that holds a cloud node's objects, if the worker's own S3 server serves them."""
    found = re.match(rf"s3://{BUCKET}/(\w+)/", str(_cloud_settings(case, node).get("resource_path", "")))
    return f"{BUCKET_FOLDER}/{found[1]}" if found and s3_file(case, node) else None


def _cloud_settings(case: Case, node: Node) -> Settings:
    settings: Settings = case.resolve((node.settings or {}).get("cloud_storage_settings") or {})
    return settings
