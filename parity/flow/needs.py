"""What a node needs that is not on this machine, and what the user can do about it."""

import importlib.util

from parity.errors import InputError
from parity.flow import carried, catalog
from parity.flow.case import Case, Node, Settings

_OTHER_HOME = "name another home with --flowfile-home"


def needed_service(case: Case, node: Node) -> str | None:
    """What a node needs that the case does not carry, in words that follow "needs"."""
    try:
        need = _need(case, node) or _need_inside(case, node)
    except (AttributeError, TypeError) as error:  # Flowfile has not validated them yet
        raise InputError(f"node {node.id} ({node.type}) has malformed settings") from error
    if need is None or node.traits.writes:
        return need
    return f"{need}; give its rows with --input {node.id}=FILE"


def s3_is_installed() -> bool:
    """Whether the optional extra is there that lets a worker serve S3 itself."""
    return all(importlib.util.find_spec(name) for name in ("moto", "flask", "flask_cors"))


def _need_inside(case: Case, node: Node) -> str | None:
    for subflow, inner in carried.nodes_inside(case, node):
        if need := _need(subflow, inner):
            return f"{need}, for node {inner.id} ({inner.type}) of its subflow"
    return None


def _need(case: Case, node: Node) -> str | None:
    settings = node.settings
    if settings is None:
        return None
    if node.type in ("database_reader", "database_writer"):
        return None if carried.database_file(case, node) else _database(node)
    if node.type == "run_flow":
        return None if carried.subflow_file(case, node) else _not_in_home("a subflow")
    if node.kind == "custom_node":
        return _custom_node(case, node, settings)
    if catalog.uses_catalog(node):
        return _catalog(case, node, case.resolve(settings))
    if node.type == "read" and "://" in str(case.resolve(settings).get("received_file", {}).get("path")):
        return "the network"
    if node.traits.service and (carried.api_file(case, node) or carried.bucket_folder(case, node)):
        return None
    return node.traits.service


def _not_in_home(what: str) -> str:
    return f"{what} that is not in the Flowfile home ({_OTHER_HOME})"


def _database(node: Node) -> str:
    settings = carried.database_settings(node)
    if settings.get("connection_mode") != "reference":
        return "a database that is no SQLite or DuckDB file on this machine"
    name = settings.get("database_connection_name")
    return f"the database {name!r}, for which the Flowfile home has no SQLite or DuckDB file"


def _custom_node(case: Case, node: Node, settings: Settings) -> str | None:
    if settings.get("kernel_id"):
        return "a kernel in Docker"
    path = carried.custom_node_file(case, node)
    if path is None:
        return _not_in_home("a custom node")
    if "SecretSelector(" in case.files[path].get("text", ""):
        return "one of the user's secrets"
    return None


def _catalog(case: Case, node: Node, settings: Settings) -> str | None:
    records = catalog.carried_records(case)
    tables = catalog.tables_meant(records, node.type, settings)
    if any(map(catalog.is_remote, tables)) or catalog.writes_elsewhere(records, settings):
        return "a catalog in cloud storage"
    if node.type == "catalog_reader":
        if any(row.get("table_type") == "virtual" for row in tables):
            return "a virtual table, which another flow or query computes"
        if not any(row.get("file_path") in case.files for row in tables):
            return _not_in_home("a catalog table")
    if node.type == "catalog_writer":
        target = settings.get("catalog_write_settings") or {}
        if target.get("write_mode") == "virtual":
            return "the user's catalog, in which a virtual table points back at this flow"
    if node.type == "apply_model":
        models = catalog.models_in_reach(records, node.type, settings)
        stored = any(row.get("storage_key") in case.files for row in models)
        if not stored and catalog.model_name(settings["apply_input"]) not in _published(case):
            return _not_in_home("a model")
    return None


def _published(case: Case) -> list[str]:
    trainers = [node for node in case.nodes if node.type == "train_model" and catalog.uses_catalog(node)]
    return [catalog.model_name(case.resolve(node.settings)["train_input"]) for node in trainers]
