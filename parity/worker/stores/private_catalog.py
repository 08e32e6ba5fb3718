"""Making Flowfile's private catalog hold what a case carries, and reading it after a side has run."""

from contextlib import suppress
from pathlib import Path

from parity.adapter import catalog as flowfile_catalog
from parity.flow import carried, catalog, mirror, needs
from parity.flow.case import DRAFT_ID, Case
from parity.flow.shapes import Records, Row
from parity.worker.stores import servers


class PrivateCatalog:
    def __init__(self) -> None:
        self._connections: dict[str, tuple[str, str]] = {}
        self._subflows: list[Row] = []

    def add_files(self, case: Case, names: list[str]) -> None:
        """Tell Flowfile of carried files that were just made."""
        for name in names:
            spec, path = case.files[name], Path(name).absolute()
            connection = carried.connection_name(name, spec)
            if spec["format"] == "custom_node":
                flowfile_catalog.load_custom_node(path)
            elif spec["format"] in carried.DATABASE_FORMATS:
                self._store_connection(connection, spec["format"], str(path))
            elif spec["format"] == "s3":
                flowfile_catalog.store_s3_connection(
                    connection, servers.s3_address(), servers.ACCESS_KEY, servers.REGION
                )
            elif spec["format"] == "api" and "secret" in spec["api"]:
                flowfile_catalog.store_secret(spec["api"]["secret"])

    def reset(self, case: Case) -> None:
        """Undo what the last side did to the catalog."""
        nodes = [node for _, node in carried.all_nodes(case)]
        # A model that an earlier run left would let a node apply it before it is trained.
        if any(node.type == "train_model" for node in nodes):
            flowfile_catalog.forget_trained_models(kept_flow_id=DRAFT_ID)
        subflows = _registrations(case)
        if any(map(catalog.uses_catalog, nodes)) or any(row not in self._subflows for row in subflows):
            records = _usable_records(case)
            records["flow_registrations"] = [*records.get("flow_registrations", []), *subflows]
            flowfile_catalog.replace_records(records)
            self._subflows = subflows

    def _store_connection(self, name: str, kind: str, path: str) -> None:
        if self._connections.get(name) != (kind, path):
            flowfile_catalog.store_database_connection(name, kind, path)
            self._connections[name] = (kind, path)


def prepare_stores(case: Case, new_files: list[str], private: PrivateCatalog, may_serve: bool) -> None:
    """Before each run, once the case's files lie in the current folder."""
    for folder in {name for inner in carried.all_nodes(case) for name in mirror.folders_written_to(*inner)}:
        with suppress(OSError):  # no such folder can be made, and both sides will say so
            Path(folder).mkdir(parents=True, exist_ok=True)
    private.add_files(case, new_files)
    private.reset(case)
    formats = {spec["format"] for spec in case.files.values()}
    servers.serve(formats)
    if "s3" in formats and needs.s3_is_installed() and may_serve:
        servers.fill_bucket(Path(carried.BUCKET_FOLDER))


def _registrations(case: Case) -> list[Row]:
    """A subflow is registered under its file's stem, which is what a node's reference gives as `flow_uuid`."""
    return [
        {"flow_uuid": Path(name).stem, "name": spec.get("name", Path(name).stem), "flow_path": name}
        for name, spec in case.files.items()
        if spec["format"] == "flow"
    ]


def _usable_records(case: Case) -> Records:
    """Without any that would lead Flowfile out of scratch."""
    records = dict(catalog.carried_records(case))
    for table, column in (("catalog_tables", "file_path"), ("global_artifacts", "storage_key")):
        records[table] = [row for row in records.get(table, []) if row.get(column) in case.files]
    records["catalog_namespaces"] = [{**row, "storage_uri": None} for row in records.get("catalog_namespaces", [])]
    return records


def entries(table: str, name: str) -> dict[str, Row]:
    """The tables or models of one name, by their full names. Of a model, the newest version."""
    full_names = catalog.namespace_names({"catalog_namespaces": flowfile_catalog.stored_rows("catalog_namespaces")})
    found = {}
    for row in flowfile_catalog.stored_rows(table):
        if row["name"] == name and row.get("status", "active") == "active":
            namespace = full_names.get(row["namespace_id"])
            found[f"{namespace}.{name}" if namespace else name] = row
    return found


def model_file(storage_key: str) -> Path:
    return Path(flowfile_catalog.models_folder.value, storage_key)
