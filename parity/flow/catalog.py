"""Which tables and models of a catalog a node can mean. The settings given here have their parameters resolved."""

import re

from parity.flow.case import Case, Node, Settings
from parity.flow.shapes import Records, Row

CATALOG_FILE = "files/catalog.json"  # a case that carries it has all of the catalog that it needs
MODEL_SEPARATOR = "::"  # between a namespace and the name of a model
SCD2_COLUMNS = {  # the columns that a writer in the mode "scd2" adds, by their setting
    "surrogate_key_column": "sk",
    "valid_from_column": "valid_from",
    "valid_to_column": "valid_to",
    "is_current_column": "is_current",
}


def uses_catalog(node: Node) -> bool:
    settings = node.settings or {}
    if node.type == "train_model":
        return bool((settings.get("train_input") or {}).get("publish_to_catalog"))
    if node.type == "apply_model":
        return (settings.get("apply_input") or {}).get("source") == "catalog"
    return node.type in ("catalog_reader", "catalog_writer")


def carried_records(case: Case) -> Records:
    return case.files[CATALOG_FILE].get("records", {}) if CATALOG_FILE in case.files else {}


def add_record(case: Case, table: str, row: Row) -> None:
    """It takes the place of any record with its id. The file's spec is replaced, since copies of the case share it."""
    records = carried_records(case)
    rows = records.get(table, [])
    if row not in rows:
        others = [other for other in rows if "id" not in row or other.get("id") != row["id"]]
        case.files[CATALOG_FILE] = {"format": "catalog", "records": {**records, table: [*others, row]}}


def namespace_names(records: Records) -> dict[int, str]:
    """The full name of each namespace, such as "General.default", by its id."""
    rows = {row["id"]: row for row in records.get("catalog_namespaces", [])}
    names = {}
    for row in rows.values():
        parent = rows.get(row.get("parent_id"))
        names[row["id"]] = f"{parent['name']}.{row['name']}" if parent else row["name"]
    return names


def tables_meant(records: Records, node_type: str, settings: Settings) -> list[Row]:
    """The engine finds a table by its id and an export by its name, so there may be several."""
    tables = records.get("catalog_tables", [])
    if node_type == "catalog_writer":
        target = settings.get("catalog_write_settings") or {}
        places = _namespaces(records, target.get("namespace_full_name"), target.get("namespace_id"))
        return _named(tables, target.get("table_name"), places)
    if node_type != "catalog_reader":
        return []
    if query := settings.get("sql_query"):
        return [row for row in tables if re.search(rf"(?<!\w){re.escape(row['name'])}(?!\w)", query, re.IGNORECASE)]
    namespace, _, last_part = (settings.get("catalog_full_table_name") or "").rpartition(".")
    places = _namespaces(records, namespace, settings.get("catalog_namespace_id"))
    named = _named(tables, settings.get("catalog_table_name") or last_part, places)
    return [row for row in tables if row in named or row["id"] == settings.get("catalog_table_id")]


def tables_in_reach(records: Records, node_type: str, settings: Settings) -> list[Row]:
    """Those that a node means, and their namesakes, which an export that drops the namespace would meet."""
    names = {row["name"] for row in tables_meant(records, node_type, settings)}
    return [row for row in records.get("catalog_tables", []) if row["name"] in names]


def models_in_reach(records: Records, node_type: str, settings: Settings) -> list[Row]:
    """In each namespace the version that a node asks for, and the newest, which an export may take in its place."""
    wanted = settings.get("apply_input") or {}
    if node_type != "apply_model" or wanted.get("source") != "catalog":
        return []
    rows = records.get("global_artifacts", [])
    named = [row for row in rows if row["name"] == model_name(wanted) and row["status"] == "active"]
    newest = {row.get("namespace_id"): row for row in sorted(named, key=lambda row: row["version"])}
    return [row for row in named if row["version"] == wanted.get("model_version") or row in newest.values()]


def model_name(model_settings: Settings) -> str:
    return str(model_settings.get("model_name") or "").rpartition(MODEL_SEPARATOR)[2]


def writes_elsewhere(records: Records, settings: Settings) -> bool:
    """Whether a catalog writer's namespace keeps its tables in cloud storage."""
    target = settings.get("catalog_write_settings") or {}
    places = _namespaces(records, target.get("namespace_full_name"), target.get("namespace_id"))
    rows = records.get("catalog_namespaces", [])
    places |= {row["parent_id"] for row in rows if row["id"] in places and row.get("parent_id")}
    return any(row["id"] in places and row.get("storage_uri") for row in rows)


def is_remote(table: Row) -> bool:
    return "://" in (table.get("file_path") or "")


def _namespaces(records: Records, name: str | None, namespace_id: int | None) -> set[int]:
    found = set() if namespace_id is None else {namespace_id}
    for known_id, full_name in namespace_names(records).items():
        if name and (full_name == name or full_name.endswith(f".{name}")):
            found.add(known_id)
    return found


def _named(tables: list[Row], name: str | None, namespaces: set[int]) -> list[Row]:
    same_name = [row for row in tables if row["name"] == name]
    return [row for row in same_name if not namespaces or row.get("namespace_id") in namespaces]
