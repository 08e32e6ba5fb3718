"""Flowfile's catalog in the worker's own home: made to hold what a case carries, and read after a side has run."""

import shutil
from pathlib import Path
from typing import Any

from parity.flow import carried, catalog
from parity.flow.case import FLOW_ID, Case
from parity.flow.shapes import Records, Row
from parity.worker.stores import servers

USER_ID = 1  # the local user of a new catalog

# The tables that are emptied and filled again, each with its column that holds a path in scratch.
_PATH_COLUMNS = {
    "catalog_namespaces": None,
    "flow_registrations": "flow_path",
    "catalog_tables": "file_path",
    "catalog_table_read_links": None,
    "catalog_cdc_cursors": None,
    "global_artifacts": "storage_key",
}
# What Flowfile requires of a row, and a case does not carry.
_FILLED_IN = {"owner_id": USER_ID, "is_public": True, "source_registration_id": 0}


class PrivateCatalog:
    def __init__(self) -> None:
        self._connections: dict[str, tuple[str, str]] = {}
        self._subflows: list[Row] = []

    def add_files(self, case: Case, names: list[str]) -> None:
        """Tell Flowfile of carried files that were just made."""
        for name in names:
            spec, path = case.files[name], Path(name).absolute()
            if spec["format"] == "custom_node":
                _load_custom_node(path)
            elif spec["format"] in carried.DATABASE_FORMATS:
                self._store_connection(carried.connection_name(name, spec), spec["format"], str(path))
            elif spec["format"] == "s3":
                _store_s3_connection(carried.connection_name(name, spec))
            elif spec["format"] == "api" and "secret" in spec["api"]:
                _store_secret(spec["api"]["secret"])

    def reset(self, case: Case) -> None:
        """Undo what the last side did to the catalog."""
        nodes = [node for _, node in carried.all_nodes(case)]
        if any(node.type == "train_model" for node in nodes):
            _forget_trained_models()
        subflows = _registrations(case)
        if any(map(catalog.uses_catalog, nodes)) or any(row not in self._subflows for row in subflows):
            records = _usable_records(case)
            records["flow_registrations"] = [*records.get("flow_registrations", []), *subflows]
            _replace_records(records)
            self._subflows = subflows

    def _store_connection(self, name: str, kind: str, path: str) -> None:
        import flowfile

        if self._connections.get(name) == (kind, path):
            return
        if flowfile.get_database_connection_by_name(name):
            flowfile.del_database_connection(name)
        flowfile.create_database_connection(name, database_type=kind, database=path, username="", password="")
        self._connections[name] = (kind, path)


def _store_s3_connection(name: str) -> None:
    import flowfile

    connection = flowfile.FullCloudStorageConnection(
        connection_name=name,
        storage_type="s3",
        auth_method="access_key",
        aws_access_key_id=servers.ACCESS_KEY,
        aws_secret_access_key=servers.ACCESS_KEY,
        aws_region=servers.REGION,
        aws_allow_unsafe_html=True,  # Flowfile's name for plain HTTP
        endpoint_url=servers.s3_address(),
    )
    flowfile.create_cloud_storage_connection_if_not_exists(connection)


def _store_secret(name: str) -> None:
    from flowfile_core.database.connection import get_db_context
    from flowfile_core.secret_manager.secret_manager import SecretInput, get_encrypted_secret, store_secret

    if get_encrypted_secret(USER_ID, name) is None:
        with get_db_context() as session:
            store_secret(session, SecretInput(name=name, value=f"value-of-{name}"), USER_ID)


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


def _replace_records(records: Records) -> None:
    from flowfile_core.database import init_db
    from flowfile_core.database.connection import get_db_context

    known = _schema()
    with get_db_context() as session:
        for name, path_column in _PATH_COLUMNS.items():
            if name not in known:  # an older release
                continue
            session.execute(known[name].delete())
            for row in records.get(name, []):
                values = {key: value for key, value in (_FILLED_IN | row).items() if key in known[name].columns}
                if path_column:
                    values[path_column] = str(Path(row[path_column]).absolute())
                session.execute(known[name].insert().values(values))
        session.commit()
        if not records["catalog_namespaces"]:
            init_db.create_default_catalog_namespace(session)
    for folder in ("catalog_tables_directory", "global_artifacts_directory"):
        path = getattr(_storage(), folder)
        shutil.rmtree(path)
        path.mkdir()


def _forget_trained_models() -> None:
    """A model that an earlier run left would let a node apply it before it is trained."""
    draft_id = str(FLOW_ID + 1)  # a flow that is being drawn keeps its own
    for folder in _storage().cache_directory.glob("*/ml_models"):
        if folder.parent.name != draft_id:
            shutil.rmtree(folder)


def _load_custom_node(path: Path) -> None:
    try:
        from flowfile_core.flowfile.user_defined.registry import registry
    except ImportError:
        return  # this release then does not know the node's type, and says so
    for entry in registry.all():
        if not entry.file_path.exists():  # of an earlier case, and it would keep its name from this one
            registry.remove_file(entry.file_path)
    registry.load_file(path)


def entries(table: str, name: str) -> dict[str, Row]:
    """The tables or models of one name, by their full names. Of a model, the newest version."""
    from flowfile_core.database.connection import get_db_context

    known = _schema()
    with get_db_context() as session:
        namespaces = session.execute(known["catalog_namespaces"].select()).mappings().all()
        rows = session.execute(known[table].select().filter_by(name=name).order_by("id")).mappings().all()
    full_names = catalog.namespace_names({"catalog_namespaces": [dict(row) for row in namespaces]})
    found = {}
    for row in rows:
        if row.get("status", "active") == "active":
            namespace = full_names.get(row["namespace_id"])
            found[f"{namespace}.{name}" if namespace else name] = dict(row)
    return found


def model_file(storage_key: str) -> Path:
    return Path(_storage().global_artifacts_directory, storage_key)


def _schema() -> Any:
    from flowfile_core.database.models import Base

    return Base.metadata.tables


def _storage() -> Any:
    from shared.storage_config import storage

    return storage
