"""Flowfile's catalog in a private home: its records, connections, secrets, custom nodes and stored files."""

import shutil
from pathlib import Path
from typing import Any

from parity.adapter.graphs import USER_ID
from parity.adapter.names import ModelName, Name

Rows = list[dict[str, Any]]

_DATABASE = "flowfile_core.database"
_TABLES = f"{_DATABASE}.models.Base.metadata.tables"
_STORAGE = "shared.storage_config.storage"
_SECRETS = "flowfile_core.secret_manager.secret_manager"
_REGISTRY = "flowfile_core.flowfile.user_defined.registry"
_REGISTRY_SINCE = "0.13.0"
# The tables that are emptied and filled again, each with its column that holds a path.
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

_tables = {
    name: Name(f"{_TABLES}.{name}", "0.19.1" if name == "catalog_cdc_cursors" else "0") for name in _PATH_COLUMNS
}
_users = Name(f"{_TABLES}.users", optional=True)
_session = Name(f"{_DATABASE}.connection.get_db_context")
_database_engine = Name(f"{_DATABASE}.connection.engine")
_fill_database = Name(f"{_DATABASE}.init_db.init_db")
_add_default_namespace = Name(f"{_DATABASE}.init_db.create_default_catalog_namespace")
_tables_folder = Name(f"{_STORAGE}.catalog_tables_directory")
models_folder = Name(f"{_STORAGE}.global_artifacts_directory")
cache_folder = Name(f"{_STORAGE}.cache_directory")

_find_connection = Name("flowfile.get_database_connection_by_name")
_delete_connection = Name("flowfile.del_database_connection")
_add_connection = Name("flowfile.create_database_connection")
_add_cloud_connection = Name("flowfile.create_cloud_storage_connection_if_not_exists")
_cloud_connection = ModelName(
    "flowfile.FullCloudStorageConnection",
    "connection_name storage_type auth_method aws_access_key_id aws_secret_access_key aws_region "
    "aws_allow_unsafe_html endpoint_url",
)
_find_secret = Name(f"{_SECRETS}.get_encrypted_secret")
_add_secret = Name(f"{_SECRETS}.store_secret")
_secret = ModelName(f"{_SECRETS}.SecretInput", "name value")

load_node_file = Name(f"{_REGISTRY}.registry.load_file", _REGISTRY_SINCE)
_loaded_nodes = Name(f"{_REGISTRY}.registry.all", _REGISTRY_SINCE)
_unload_node_file = Name(f"{_REGISTRY}.registry.remove_file", _REGISTRY_SINCE)
_file_of_node = Name(f"{_REGISTRY}.LoadedNode", _REGISTRY_SINCE).member("file_path")


def fill_new_catalog() -> None:
    """As the import would. The user is made first, since hashing a password for it takes a sixth of the start."""
    with _session() as session:
        if _users.exists and session.execute(_users.value.select()).first() is None:
            user = {"username": "local_user", "hashed_password": "", "must_change_password": False}
            if user.keys() <= set(_users.value.columns.keys()):
                session.execute(_users.value.insert().values(user))
                session.commit()
    _fill_database()
    _database_engine.value.dispose()  # an SQLite connection must not cross a fork


def store_database_connection(name: str, kind: str, path: str) -> None:
    if _find_connection(name):
        _delete_connection(name)
    _add_connection(name, database_type=kind, database=path, username="", password="")


def store_s3_connection(name: str, address: str, key: str, region: str) -> None:
    connection = _cloud_connection(
        connection_name=name,
        storage_type="s3",
        auth_method="access_key",
        aws_access_key_id=key,
        aws_secret_access_key=key,
        aws_region=region,
        aws_allow_unsafe_html=True,  # Flowfile's name for plain HTTP
        endpoint_url=address,
    )
    _add_cloud_connection(connection)


def store_secret(name: str) -> None:
    if _find_secret(USER_ID, name) is None:
        with _session() as session:
            _add_secret(session, _secret(name=name, value=f"value-of-{name}"), USER_ID)


def load_custom_node(path: Path) -> None:
    if not load_node_file.exists:
        return  # such a release does not know the node's type, and says so
    for file in map(_file_of_node.of, _loaded_nodes()):
        if not file.exists():  # of an earlier case, and it would keep its name from this one
            _unload_node_file(file)
    load_node_file(path)


def replace_records(records: dict[str, Rows]) -> None:
    """Leave exactly these rows in the catalog, and no stored table or model."""
    with _session() as session:
        for name, path_column in _PATH_COLUMNS.items():
            if not _tables[name].exists:
                continue
            table = _tables[name].value
            session.execute(table.delete())
            for row in records.get(name, []):
                values = {key: value for key, value in (_FILLED_IN | row).items() if key in table.columns}
                if path_column:
                    values[path_column] = str(Path(row[path_column]).absolute())
                session.execute(table.insert().values(values))
        session.commit()
        if not records["catalog_namespaces"]:
            _add_default_namespace(session)
    for folder in (_tables_folder.value, models_folder.value):
        shutil.rmtree(folder)
        folder.mkdir()


def stored_rows(name: str) -> Rows:
    """Those of one of the catalog's own tables, oldest first."""
    with _session() as session:
        return [dict(row) for row in session.execute(_tables[name].value.select().order_by("id")).mappings()]


def forget_trained_models(kept_flow_id: int) -> None:
    for folder in cache_folder.value.glob("*/ml_models"):
        if folder.parent.name != str(kept_flow_id):
            shutil.rmtree(folder)
