"""The folder in which a case runs."""

import os
import shutil
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from parity.flow import carried, catalog, mirror, needs, paths
from parity.flow.case import Case, Node, UserScript
from parity.flow.parsing import OUR_NAMES
from parity.flow.shapes import FileSpec
from parity.worker import sandbox
from parity.worker.running.overlay import Overlay
from parity.worker.stores.background import wait_for_thread_pools
from parity.worker.stores.files import write_file
from parity.worker.stores.private_catalog import PrivateCatalog, prepare_stores

_KEPT = ("files", "flow.json", "flow.yaml")  # from one side's run to the next
_JOURNALS = ("-wal", "-shm", "-journal", ".wal")  # those of a real database hold real rows
_OURS = (*_KEPT, "out", "export", "contents")  # names that no file beside the user's flow may take


class Scratch:
    """Inputs lie below files/. A side may change any other file, which is then put back from its original."""

    def __init__(self, root: Path) -> None:
        self.folder = root / "work"
        self._originals = root / "originals"
        self._made: dict[str, FileSpec] = {}
        self._links: list[Path] = []
        self._linked_for: tuple[object, ...] | None = None  # the layout of the case whose neighbours are linked
        self._catalog = PrivateCatalog()
        self.folder.mkdir(parents=True, exist_ok=True)  # it stays, since Flowfile's own worker may be running in it
        _empty(self.folder)
        _empty(root, kept=(self.folder.name,))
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
        self._clear(kept=self._links_that_fit(case))
        self._fill(case)

    def add_inputs(self, case: Case) -> None:
        """Make the frozen frames that a part of the prepared case brings along."""
        if any(name not in self._made for name in case.files):
            self.reset_outputs(case)

    def _links_that_fit(self, case: Case) -> set[str]:
        """In a folder of some hundred files, linking them all anew would take longer than the run."""
        if case.folder and case.holds_code and self._linked_for == _layout(case):
            return _links_to(case.folder, self.folder)
        return set()

    def _clear(self, kept: Collection[str] = ()) -> None:
        if any(spec["format"] in carried.DATABASE_FORMATS for spec in self._made.values()):
            wait_for_thread_pools()
        self._unlink(kept)
        _empty(self.folder, {*_KEPT, *kept})
        _empty(self.folder.parent, kept=(self.folder.name, self._originals.name))

    def _unlink(self, kept: Collection[str] = ()) -> None:
        """`kept` names links that lie in the folder itself."""
        links, self._links, self._linked_for = self._links, [], None
        for link in links:
            if link.name in kept and link.parent == self.folder:
                self._links.append(link)
            else:
                link.unlink(missing_ok=True)

    def _fill(self, case: Case) -> None:
        new = [name for name in case.files if self._made.get(name) != case.files[name]]
        for name in new:
            self._make(name, case)
        for name in case.files:
            if not name.startswith("files/"):
                _restore(self._originals / name, self.folder / name)
        prepare_stores(case, new, self._catalog, may_serve=bool(sandbox.open_ports))
        if case.folder and (flow := replace(case, script=None)).holds_code:
            self.link_neighbours(flow, case.folder)

    def overlay(self, case: Case, script: UserScript) -> Overlay:
        """For one run of a user's own script."""
        self._unlink()
        (temporary := self.folder / "contents").mkdir(exist_ok=True)
        overlay = Overlay(script.folder, str(self.folder), str(self.folder / mirror.DISK), OUR_NAMES, str(temporary))
        made = {name for inner in carried.all_nodes(case) for name in mirror.written_files(*inner)}
        places = {os.path.join(script.folder, name): name for name in (*case.files, *made)} | script.places
        for real, place in places.items():
            if place != real:
                overlay.add(real, str(self.folder / place))
            if place in case.files and case.files[place]["format"] in carried.DATABASE_FORMATS:
                for suffix in _JOURNALS:
                    overlay.add(real + suffix, str(self.folder / place) + suffix)
        return overlay

    def _make(self, name: str, case: Case) -> None:
        """Once for all sides, so that they start alike even if the user's own file changes meanwhile."""
        path, spec = self._home_of(name) / name, case.files[name]
        _remove(path)
        self._made[name] = {"format": "unfinished"}  # so that the next case clears it away, should this fail
        if "flow" in spec:
            spec = {**spec, "flow": carried.with_absolute_databases(spec["flow"], case)}
        write_file(path, spec)
        self._made[name] = case.files[name]

    def _unmake(self, name: str) -> None:
        del self._made[name]
        _remove(self._home_of(name) / name)
        with suppress(OSError):  # the first folder that holds something else stays
            for folder in Path(name).parents[:-1]:
                (self._home_of(name) / folder).rmdir()

    def _home_of(self, name: str) -> Path:
        return self.folder if name.startswith("files/") else self._originals

    def link_neighbours(self, case: Case, beside: Path) -> None:
        """Let a flow's code read the files beside the flow. The sandbox refuses to write through a link."""
        written = {self.folder / file for inner in carried.all_nodes(case) for file in mirror.written_files(*inner)}
        self._link(beside, self.folder, written | {self.folder / name for name in _OURS})
        for name in ("files", "out"):
            self._link(beside / name, self.folder / name, written)
        if case.script or any(".." in str(node.settings) for node in case.nodes if node.traits.holds_code):
            self._link(beside.parent, self.folder.parent, {self._originals, self.folder})
        self._linked_for = _layout(case)

    def link_inputs(self, case: Case, folder: str, places: dict[str, str]) -> None:
        """Where there is no overlay, a relative path leads to what stands in for a real file by a link."""
        self.reset_outputs(case)
        self._unlink()
        for real, place in places.items():
            (link := self.folder / os.path.relpath(real, folder)).parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(self.folder / place)
            self._links.append(link)
        self.link_neighbours(case, Path(folder))  # and the sandbox refuses a write by any other path

    def _link(self, source: Path, target: Path, skipped: set[Path]) -> None:
        try:
            names = os.listdir(source)
        except OSError:  # the flow's code will say what it misses
            return
        target.mkdir(exist_ok=True)
        for place in {target / name for name in set(names) - _links_to(source, target)} - skipped:
            if not os.path.lexists(place):
                place.symlink_to(source / place.name)
                self._links.append(place)
            elif place.is_dir() and not place.is_symlink():  # the flow writes there
                self._link(source / place.name, place, skipped)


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
    return any(_reads_what_is_written(flow, node) for flow, node in carried.all_nodes(case))


def _reads_what_is_written(flow: Case, node: Node) -> bool:
    if catalog.uses_catalog(node) or node.type.startswith("cloud_storage"):
        return True
    if node.type == "polars_code":
        return any(Path(file).name in mirror.code_of(flow, node) for file in flow.mirrored.values())
    return any(not file.startswith("files/") for file in paths.files_read(flow, node))


def _layout(case: Case) -> tuple[object, ...]:
    """All that decides which of the files beside a flow get a link in the scratch folder itself."""
    nodes = list(carried.all_nodes(case))
    written = {name for inner in nodes for name in (*mirror.written_files(*inner), *mirror.folders_written_to(*inner))}
    return case.folder, written, {name for name in case.files if not name.startswith("files/")}


def _links_to(source: Path, folder: Path) -> set[str]:
    """The names in a folder that lead to their namesakes in the source."""
    with os.scandir(folder) as entries:
        links = [entry for entry in entries if entry.is_symlink()]
    return {link.name for link in links if os.readlink(link) == os.path.join(source, link.name)}


def _empty(folder: Path, kept: Collection[str] = ()) -> None:
    for name in os.listdir(folder):
        if name not in kept:
            _remove(folder / name)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _restore(original: Path, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if original.is_dir():  # a Delta table; before Linux 5.19, the sandbox allows no hard link across folders
        shutil.copytree(original, path)
    else:
        shutil.copy2(original, path)
