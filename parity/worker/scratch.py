"""The folder and the private catalog in which a case runs."""

import os
import shutil
from pathlib import Path

from parity.errors import InputError
from parity.flow.case import Case, Node, Settings
from parity.worker.files import write_file

USER_ID = 1  # the local user of a new catalog


class Scratch:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._placed: dict[str, Settings] = {}
        self._registered: set[str] = set()
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        os.chdir(folder)  # a case's own paths are relative

    def prepare(self, case: Case) -> None:
        """Leave exactly the case's input files here."""
        inputs = {name: spec for name, spec in case.files.items() if not name.startswith("out/")}
        if any(inputs.get(name) != spec for name, spec in self._placed.items()):
            self._clear("files")
            self._placed = {}
        for name, spec in inputs.items():
            if name not in self._placed:
                self._placed[name] = spec
                self._place(name, spec)
        self.reset_outputs(case)

    def reset_outputs(self, case: Case) -> None:
        """Undo what the last side wrote."""
        for entry in os.listdir(self.folder):
            if entry not in ("files", "flow.json", "flow.yaml"):
                self._clear(entry)
        for node in case.nodes:
            if node.traits.has_folder:
                (self.folder / "out" / str(node.id)).mkdir(parents=True)
        for name, spec in case.files.items():
            if name.startswith("out/"):
                self._place(name, spec)

    def _clear(self, name: str) -> None:
        path = self.folder / name
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)

    def _place(self, name: str, spec: Settings) -> None:
        path = self.folder / name
        write_file(path, spec)
        if spec["format"] == "custom_node":
            _load_custom_node(path)
        elif name not in self._registered:
            self._registered.add(name)
            if spec["format"] == "sqlite":
                _store_connection(path)
            elif spec["format"] == "flow":
                _register_subflow(path)


def _store_connection(path: Path) -> None:
    import flowfile

    flowfile.create_database_connection_if_not_exists(
        path.stem, database_type="sqlite", database=str(path), username="", password=""
    )


def _register_subflow(path: Path) -> None:
    """Under its file's stem, which is what the node's reference gives as `flow_uuid`."""
    from flowfile_core.database.connection import get_db_context
    from flowfile_core.database.models import FlowRegistration

    with get_db_context() as catalog:
        if not catalog.query(FlowRegistration).filter_by(flow_uuid=path.stem).count():
            catalog.add(FlowRegistration(flow_uuid=path.stem, name=path.stem, flow_path=str(path), owner_id=USER_ID))
            catalog.commit()


def _load_custom_node(path: Path) -> None:
    try:
        from flowfile_core.flowfile.user_defined.registry import registry
    except ImportError:
        return  # this release then does not know the node's type, and says so
    registry.load_file(path)


def database_file(case: Case, node: Node) -> str | None:
    """The carried SQLite file behind a database node's connection."""
    settings = node.settings or {}
    database = settings.get("database_settings") or settings.get("database_write_settings") or {}
    name = database.get("database_connection_name") if database.get("connection_mode") == "reference" else None
    return next(
        (path for path, spec in case.files.items() if spec["format"] == "sqlite" and Path(path).stem == name), None
    )


def needed_service(case: Case, node: Node) -> str | None:
    """What a node needs that the case does not carry, in words that follow "needs"."""
    try:
        return _service(case, node) if node.settings is not None else None
    except (AttributeError, TypeError) as error:  # Flowfile has not validated them yet
        raise InputError(f"node {node.id} ({node.type}) has malformed settings") from error


def _service(case: Case, node: Node) -> str | None:
    settings = node.settings or {}
    if node.type in ("database_reader", "database_writer"):
        return None if database_file(case, node) else "a database"
    if node.type == "run_flow":
        carried = (settings.get("flow_reference") or {}).get("flow_path") in case.files
        return None if carried else "a subflow from the user's catalog"
    if settings.get("is_user_defined"):
        carried = any(spec["format"] == "custom_node" for spec in case.files.values())
        return None if carried and not settings.get("kernel_id") else "a custom node from the user's Flowfile home"
    if node.type == "read" and "://" in str(case.resolve(settings).get("received_file", {}).get("path")):
        return "the network"
    return node.traits.service
