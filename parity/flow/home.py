"""Where Flowfile keeps a user's subflows, custom nodes, tables, models and connections. It is only ever read."""

import ast
import os
import sqlite3
import tempfile
from contextlib import closing
from functools import cached_property, lru_cache
from pathlib import Path, PureWindowsPath

from parity.errors import InputError
from parity.flow.database_copy import copy_database, copy_in_another_process
from parity.flow.shapes import Records, Row
from parity.storage import read_data

# All that we read of Flowfile's catalog database. No secret, user name or access key is among it.
_COLUMNS = {
    "catalog_namespaces": "id name parent_id level storage_uri",
    "catalog_tables": "id name namespace_id description file_path storage_format schema_json row_count column_count "
    "size_bytes partition_columns scd2_config cdc_enabled cdc_enabled_version table_type",
    "catalog_cdc_cursors": "table_id consumer_key last_version",
    "global_artifacts": "id name namespace_id version status serialization_format storage_key",
    "flow_registrations": "id flow_uuid name flow_path namespace_id",
    "database_connections": "connection_name database_type database host",
}


class Home:
    def __init__(self, folder: Path | None = None) -> None:
        """Without a folder, the home is where Flowfile itself would look."""
        self._environment = {} if folder else dict(os.environ)
        self.folder = Path(folder or self._environment.get("FLOWFILE_STORAGE_DIR") or "~/.flowfile")

    @cached_property
    def records(self) -> Records:
        database = self._database()
        if database is None:
            return {table: [] for table in _COLUMNS}
        with tempfile.TemporaryDirectory(prefix="parity-") as folder:
            copy = Path(folder, "catalog.db")
            copy_database(database, copy, copy_in_another_process)
            try:
                with closing(sqlite3.connect(copy)) as connection:
                    return {table: _select(connection, table) for table in _COLUMNS}
            except sqlite3.Error as error:
                raise InputError(f"Flowfile's catalog {database} cannot be read: {error}") from error

    def _database(self) -> Path | None:
        named = self._environment.get("FLOWFILE_DATABASE_URL") or self._environment.get("FLOWFILE_DB_PATH")
        if named:  # the URL of a server is no file, and so gives no catalog
            places = [Path(named.removeprefix("sqlite:///"))]
        else:
            places = [self._within("database", name) for name in ("flowfile_catalog.db", "flowfile.db")]
        return next(filter(os.path.isfile, places), None)

    def _within(self, *parts: str) -> Path:
        return Path(os.path.expanduser(self.folder), *parts).absolute()

    def locate(self, stored: str, kept_in: str) -> Path | None:
        """A path that the catalog stores. In a home that was copied from elsewhere, it lies in that home's folder."""
        parts = PureWindowsPath(stored).parts
        places = [self._within(*parts[place:]) for place, part in enumerate(parts) if part == kept_in]
        if Path(stored).is_absolute():
            places.append(Path(stored))
        return next(filter(os.path.exists, places), None)

    def model_file(self, storage_key: str) -> Path | None:
        shared = self._environment.get("FLOWFILE_SHARED_DIR") or self._within("temp", "kernel_shared")
        path = Path(shared, "global_artifacts", storage_key).absolute()
        return path if path.is_file() else None

    def custom_node(self, node_type: str) -> str | None:
        """The source of a custom node. The first file that defines it wins, as in Flowfile."""
        for folder in self._node_folders():
            for path in sorted(folder.glob("*.py")):
                try:
                    source = path.read_bytes().decode("utf-8", "replace")
                except OSError:
                    continue
                if not path.name.startswith("__") and node_type in defined_node_types(source):
                    return source
        return None

    def _node_folders(self) -> list[Path]:
        own = self._within("user_defined_nodes")
        try:
            mounts = read_data(own / "mounts.json")
            return [own, *(Path(mount["path"]) for mount in mounts)]
        except (InputError, LookupError, TypeError):  # Flowfile too goes on without them
            return [own]


def _select(connection: sqlite3.Connection, table: str) -> list[Row]:
    """The catalog of an older release lacks some of the tables and columns."""
    present = {name for (name,) in connection.execute("select name from pragma_table_info(?)", [table])}
    columns = [name for name in _COLUMNS[table].split() if name in present]
    if not columns:
        return []
    listed = ", ".join(f'"{name}"' for name in columns)
    return [dict(zip(columns, row, strict=True)) for row in connection.execute(f"select {listed} from {table}")]


@lru_cache(maxsize=256)
def defined_node_types(source: str) -> frozenset[str]:
    """The types of the custom nodes in some Python source, which is parsed and never run."""
    try:
        tree = ast.parse(source.removeprefix("\ufeff"))
    except (SyntaxError, ValueError):
        return frozenset()
    found = set()
    for statement in ast.walk(tree):
        match statement:
            case (
                ast.AnnAssign(target=ast.Name("node_name"), value=ast.Constant(str(name)))
                | ast.Assign(targets=[ast.Name("node_name")], value=ast.Constant(str(name)))
            ):
                found.add(name.replace(" ", "_").lower())
    return frozenset(found)
