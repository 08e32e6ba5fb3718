"""The folder in which a case runs."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from parity.flow import carried, catalog, needs
from parity.flow.case import Case, Node
from parity.flow.parsing import is_scratch_path
from parity.flow.shapes import FileSpec
from parity.worker import sandbox
from parity.worker.stores import servers
from parity.worker.stores.background import wait_for_thread_pools
from parity.worker.stores.files import write_file
from parity.worker.stores.private_catalog import USER_ID, PrivateCatalog

__all__ = ["USER_ID", "Scratch", "needed_service", "reads_its_output"]

_KEPT = ("files", "flow.json", "flow.yaml")  # from one side's run to the next
_OURS = (*_KEPT, "out", "export", "contents")  # names that no file beside the user's flow may take


class Scratch:
    """Inputs lie below files/. What a side may change lies below out/, and is put back from its original."""

    def __init__(self, root: Path) -> None:
        self.folder = root / "work"
        self._originals = root / "originals"
        self._made: dict[str, FileSpec] = {}
        self._links: list[Path] = []
        self._catalog = PrivateCatalog()
        shutil.rmtree(root, ignore_errors=True)
        self.folder.mkdir(parents=True)
        os.chdir(self.folder)  # a case's own paths are relative

    def prepare(self, case: Case) -> None:
        """Leave exactly the case's files here."""
        self._clear()
        for name in [name for name, spec in self._made.items() if case.files.get(name) != spec]:
            self._unmake(name)
        if not self._made:  # a flow's own code may have left more
            _remove(self.folder / "files")
        self._fill(case)

    def reset_outputs(self, case: Case) -> None:
        """Undo what the last side wrote."""
        self._clear()
        self._fill(case)

    def add_inputs(self, case: Case) -> None:
        """Make the frozen frames that a part of the prepared case brings along."""
        if any(name not in self._made for name in case.files):
            self.reset_outputs(case)

    def _clear(self) -> None:
        if any(spec["format"] in carried.DATABASE_FORMATS for spec in self._made.values()):
            wait_for_thread_pools()
        while self._links:
            self._links.pop().unlink(missing_ok=True)
        for name in os.listdir(self.folder):
            if name not in _KEPT:
                _remove(self.folder / name)

    def _fill(self, case: Case) -> None:
        new = [name for name in case.files if self._made.get(name) != case.files[name]]
        for name in new:
            self._make(name, case.files[name])
        for name in case.files:
            if name.startswith("out/"):
                _restore(self._originals / name, self.folder / name)
        for flow, node in carried.all_nodes(case):
            if node.traits.has_folder:
                (self.folder / _output_folder(flow, node)).mkdir(parents=True, exist_ok=True)
        self._catalog.add_files(case, new)
        self._catalog.reset(case)
        formats = {spec["format"] for spec in case.files.values()}
        servers.serve(formats)
        if "s3" in formats and needs.s3_is_installed() and sandbox.open_ports:
            servers.fill_bucket(self.folder / carried.BUCKET_FOLDER)
        if case.folder and case.holds_code:
            self._link_neighbours(case, case.folder)

    def _make(self, name: str, spec: FileSpec) -> None:
        """Once for all sides, so that they start alike even if the user's own file changes meanwhile."""
        path = self._home_of(name) / name
        _remove(path)
        self._made[name] = {"format": "unfinished"}  # so that the next case clears it away, should this fail
        write_file(path, spec)
        self._made[name] = spec

    def _unmake(self, name: str) -> None:
        del self._made[name]
        _remove(self._home_of(name) / name)
        with suppress(OSError):  # the first folder that holds something else stays
            for folder in Path(name).parents[:-1]:
                (self._home_of(name) / folder).rmdir()

    def _home_of(self, name: str) -> Path:
        return self._originals if name.startswith("out/") else self.folder

    def _link_neighbours(self, case: Case, beside: Path) -> None:
        """Let a flow's code read the files beside the flow. The sandbox refuses to write through a link."""
        self._link(beside, self.folder, skipped=_OURS)
        for name in ("files", "out"):
            self._link(beside / name, self.folder / name)
        if any(".." in str(node.settings) for node in case.nodes if node.traits.holds_code):
            self._link(beside.parent, self.folder.parent, skipped=(self._originals.name,))

    def _link(self, source: Path, target: Path, skipped: tuple[str, ...] = ()) -> None:
        try:
            names = os.listdir(source)
        except OSError:  # the flow's code will say what it misses
            return
        target.mkdir(exist_ok=True)
        for name in names:
            if name not in skipped and not os.path.lexists(target / name):
                (target / name).symlink_to(source / name)
                self._links.append(target / name)


def needed_service(case: Case, node: Node) -> str | None:
    """What a node needs that is not here, in words that follow "needs"."""
    if need := needs.needed_service(case, node):
        return need
    if not node.traits.service or node.settings is None:
        return None
    # The case carries what one of our own servers is to serve.
    if not sandbox.open_ports:
        return "a server on this machine, which the sandbox can let it reach only on Linux 6.7 or later"
    if carried.s3_file(case, node) and not needs.s3_is_installed():
        return "a local S3 server: pip install 'flowfile-parity[s3]'"
    return None


def reads_its_output(case: Case) -> bool:
    """Whether a lazy frame of the case may scan something that is written, and so be lost in the next reset."""
    nodes = [node for _, node in carried.all_nodes(case)]
    return any(catalog.uses_catalog(node) or node.type.startswith("cloud_storage") for node in nodes)


def _output_folder(case: Case, node: Node) -> str:
    output = (node.settings or {}).get("output_settings")
    directory = str(case.resolve(output.get("directory"))) if isinstance(output, dict) else ""
    return directory if is_scratch_path(directory) else f"out/{node.id}"


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _restore(original: Path, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if original.is_dir():  # a Delta table, whose files are never changed once they are written
        shutil.copytree(original, path, copy_function=os.link)
    else:
        shutil.copyfile(original, path)
