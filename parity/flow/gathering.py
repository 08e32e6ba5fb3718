"""Taking into a case what its nodes use from the user's disk and Flowfile home.

Only references are taken here. The worker copies what they point to into scratch. What is not found is left out,
and `needs.py` then says that the node needs it.
"""

import hashlib
import re
from dataclasses import dataclass, replace
from pathlib import Path

from parity.errors import InputError, blaming
from parity.flow import carried, catalog, paths
from parity.flow.case import Case, Node, Settings
from parity.flow.home import Home
from parity.flow.mirror import Mirror
from parity.flow.parsing import parse_flow
from parity.flow.shapes import FileSpec, Row, note_overwritten
from parity.storage import read_data

MAIN_FLOW = "flow.json"  # where the worker saves the case for Flowfile to open
ELSEWHERE = "elsewhere://"  # stands for an address in the user's cloud storage, which a repro should not give away


def gather(case: Case, home: Home, folders: list[Path]) -> None:
    """Change the case in place. A relative path may lie in any of the folders."""
    has_catalog = catalog.CATALOG_FILE in case.files
    mirror = Mirror(case, folders)
    _Gatherer(home, folders, has_catalog, mirror).flow(case)
    mirror.lead_readers()


@dataclass(frozen=True)
class _Gatherer:
    home: Home
    folders: list[Path]
    has_catalog: bool  # a saved repro carries its own, and must not get the user's
    mirror: Mirror
    callers: tuple[str, ...] = ()

    def flow(self, case: Case) -> None:
        registration_id = case.settings.pop("source_registration_id", None)
        for node in case.nodes:
            if node.settings is None:
                continue
            try:
                self._node(case, node, node.settings)
            except (AttributeError, TypeError) as error:  # Flowfile has not validated them yet
                raise InputError(f"node {node.id} ({node.type}) has malformed settings") from error
            if node.settings.get("cdc_mode") == "since_last_run" and not (self.has_catalog or self.callers):
                self._own_registration(case, registration_id)

    def _node(self, case: Case, node: Node, settings: Settings) -> None:
        if node.type in ("read", "polars_code"):
            self.mirror.add_other(case, node)
        if node.type in ("read", "list_files"):
            paths.find_input(case, node, self.folders)
        elif node.traits.has_folder and isinstance(settings.get("output_settings"), dict):
            self.mirror.add_writer(case, node, settings["output_settings"])
        elif node.type == "run_flow":
            self._subflow(case, node, settings.get("flow_reference") or {})
        elif node.kind == "custom_node":
            self._custom_node(case, node)
        elif carried.database_settings(node):
            self._database(case, node, carried.database_settings(node))
        elif catalog.uses_catalog(node) and not self.has_catalog:
            self._catalog(case, node)

    def _custom_node(self, case: Case, node: Node) -> None:
        if carried.custom_node_file(case, node):
            return
        if source := self.home.custom_node(node.type):
            case.files[f"files/{_file_stem(node.type)}.py"] = {"format": "custom_node", "text": source}

    def _subflow(self, case: Case, node: Node, reference: Settings) -> None:
        if carried.subflow_file(case, node):
            return
        registration = self._registration(reference)
        stored = str(registration.get("flow_path") or "")
        file = self.home.locate(stored, "flows") or paths.first_existing(stored, self.folders)
        if file is None or file.suffix.lower() == ".flowfile":
            return
        uuid = _file_stem(registration.get("flow_uuid") or str(file))
        path = f"files/{uuid}.json"
        reference.update(flow_uuid=uuid, flow_path=path)
        if path in self.callers:
            raise InputError(f"node {node.id} runs {file}, which is already running it")
        data = read_data(file)
        inside = replace(self, folders=[*self.folders, file.parent], callers=(*self.callers, path))
        with blaming(f"node {node.id} runs {file}"):
            child = parse_flow(data)
            case.files.update(child.files)
            child.files, child.arguments = case.files, carried.bound_arguments(case, node)
            inside.flow(child)
        flow = replace(child, files={}, arguments={}).to_flow()
        case.files[path] = {"format": "flow", "flow": flow, "name": registration.get("name") or file.stem}

    def _registration(self, reference: Settings) -> Row:
        """Flowfile tries the uuid or the id, and then the name. Without a catalog, the saved path may still hold."""
        rows = self.home.records["flow_registrations"]
        if reference.get("flow_uuid"):
            found = [row for row in rows if row.get("flow_uuid") == reference["flow_uuid"]]
        else:
            found = [row for row in rows if row["id"] == reference.get("registration_id")]
        if not found and reference.get("namespace"):
            namespaces = catalog.namespace_names(self.home.records)
            wanted = (reference["namespace"], reference.get("name"))
            found = [row for row in rows if (namespaces.get(row["namespace_id"]), row["name"]) == wanted]
        return found[0] if found else dict(reference)

    def _own_registration(self, case: Case, registration_id: int | None) -> None:
        """A reader that goes on from the last run finds its place by the identity of its flow."""
        for row in self.home.records["flow_registrations"]:
            if row["id"] == registration_id:
                catalog.add_record(case, "flow_registrations", {**row, "flow_path": MAIN_FLOW})

    def _database(self, case: Case, node: Node, settings: Settings) -> None:
        path = carried.database_file(case, node) or self._carry_database(case, node, settings)
        if not (path and node.traits.writes and "source" in case.files[path]):
            return
        if case.resolve(settings.get("if_exists")) == "replace":
            note_overwritten(case.files[path], carried.table_named(case, node))
        carried.make_writable(case, path)

    def _carry_database(self, case: Case, node: Node, settings: Settings) -> str | None:
        stored = settings.get("connection_mode") == "reference"
        name = case.resolve(settings.get("database_connection_name"))
        if stored:
            connections = self.home.records["database_connections"]
            connection = next((row for row in connections if row["connection_name"] == name), {})
        else:
            connection = case.resolve(settings.get("database_connection") or {})
        kind = str(connection.get("database_type")).lower()
        if kind not in carried.DATABASE_FORMATS:
            return None
        address = str(connection.get("database") or connection.get("host") or "").removeprefix(f"{kind}:///")
        file = paths.first_existing(address, self.folders)
        if file is None and not node.traits.writes:
            return None
        spec: FileSpec = {"format": kind}
        if file:
            spec["source"] = str(file)
        if stored:
            path = f"{'files' if file else 'out'}/{_file_stem(name)}.{kind}"
            spec["connection"] = name
        else:
            path = f"out/{_file_stem(str(file or address))}.{kind}"
            settings["database_connection"].update(database=path, database_type=kind)
        case.files.setdefault(path, spec)
        return path

    def _catalog(self, case: Case, node: Node) -> None:
        case.files.setdefault(catalog.CATALOG_FILE, {"format": "catalog", "records": {}})
        for row in self.home.records["catalog_namespaces"]:
            storage = ELSEWHERE if row.get("storage_uri") else None
            catalog.add_record(case, "catalog_namespaces", {**row, "storage_uri": storage})
        settings = case.resolve(node.settings)
        mode = (settings.get("catalog_write_settings") or {}).get("write_mode", "overwrite")
        for row in catalog.tables_in_reach(self.home.records, node.type, settings):
            path = self._table(case, row)
            if path in case.files and node.traits.writes and mode == "overwrite":
                note_overwritten(case.files[path], row["name"])
        for row in catalog.models_in_reach(self.home.records, node.type, settings):
            if file := self.home.model_file(row["storage_key"] or ""):
                path = f"files/models/{row['id']}.json"
                case.files[path] = {"format": "copy", "source": str(file)}
                catalog.add_record(case, "global_artifacts", {**row, "storage_key": path})

    def _table(self, case: Case, row: Row) -> str | None:
        """Returns where its copy lies."""
        path = ELSEWHERE if catalog.is_remote(row) else None
        if source := self.home.locate(row.get("file_path") or "", "catalog_tables"):
            if source.is_dir():
                path, form = f"out/catalog/{row['id']}", "delta"
            else:
                path, form = f"out/catalog/{row['id']}.parquet", "copy"
            case.files.setdefault(path, {"format": form, "source": str(source)})
        catalog.add_record(case, "catalog_tables", {**row, "file_path": path})
        for cursor in self.home.records["catalog_cdc_cursors"]:
            if cursor["table_id"] == row["id"]:
                catalog.add_record(case, "catalog_cdc_cursors", cursor)
        return path


def _file_stem(name: str) -> str:
    """The name itself, if it is safe in a path."""
    if re.fullmatch(r"[A-Za-z0-9_-]{1,100}", name):
        return name
    return "named_" + hashlib.sha256(name.encode(errors="replace")).hexdigest()[:12]
