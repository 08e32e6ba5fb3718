"""The scratch folder mirrors the disk wherever a flow writes, so that one real path is one scratch path.

The scratch folder stands for the folder of the flow, so a relative path stays as it is. Any other path moves below
out/disk/. A file that the flow only reads is read where it lies.
"""

import ast
import glob
import os
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import lru_cache
from pathlib import Path, PureWindowsPath

from parity.flow.case import Case, Node, Settings
from parity.flow.parsing import is_mirrored
from parity.flow.paths import first_existing, with_name
from parity.flow.shapes import note_overwritten

DISK = "out/disk"
# In scratch, the harness's own files, and the stores that are compared by their tables.
NOT_LEFT = ("files", "export", "contents", "flow.json", "flow.yaml", "out/catalog", "out/s3")


def output_file(case: Case, node: Node) -> str | None:
    """Where in scratch an output node writes. None for any other node, and for a path that leads out of scratch."""
    path = _output_path(case, node)
    return os.path.normpath(path) if path else None


def _output_path(case: Case, node: Node) -> Path | None:
    output = (node.settings or {}).get("output_settings") if node.traits.has_folder else None
    if not isinstance(output, dict):
        return None
    directory, name = (case.resolve(str(output.get(key) or "")) for key in ("directory", "name"))
    path = with_name(Path(directory), name)
    return path if is_mirrored(str(path)) else None


def folders_written_to(case: Case, node: Node) -> list[str]:
    """As the node spells them, since a path with `..` in it needs each folder on its way."""
    path = _output_path(case, node)
    return [str(Path(file).parent) for file in ([path] if path else written_files(case, node))]


def own_folder(case: Case, node: Node) -> str | None:
    """A generated output has a folder to itself, and all that lies there is its own."""
    folder = os.path.dirname(output_file(case, node) or "")
    if not (folder.startswith("out/") and folder.endswith(f"/{node.id}")) or folder.startswith(DISK):
        return None
    others = (file for other in case.nodes if other is not node for file in written_files(case, other))
    return None if any(file.startswith(f"{folder}/") for file in others) else folder


def code_of(case: Case, node: Node) -> str:
    return str(case.resolve(((node.settings or {}).get("polars_code_input") or {}).get("polars_code") or ""))


def written_files(case: Case, node: Node) -> list[str]:
    """The scratch files that a node is known to write. Code may write more than it spells out."""
    if file := output_file(case, node):
        return [file]
    return _written_by_code(code_of(case, node)) if node.type == "polars_code" else []


@lru_cache(maxsize=64)
def _written_by_code(code: str) -> list[str]:
    try:
        tree = ast.parse(textwrap.dedent(code))
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # running the code reports it
        return []
    files = []
    for call in ast.walk(tree):
        match call:
            case ast.Call(ast.Attribute(attr=method), [ast.Constant(str(path)), *_]):
                if method.startswith(("write_", "sink_")) and method != "write_database" and is_mirrored(path):
                    files.append(os.path.normpath(path))
    return files


def scratch_path(path: str, folder: Path) -> str:
    """For an absolute path, which may hold parameters. `folder` is that of the flow."""
    inside = os.path.relpath(path, folder)
    return inside if inside == "." or is_mirrored(inside) else os.path.normpath(f"{DISK}/{os.path.normpath(path)}")


@dataclass
class _Written:
    node: Node
    file: str  # in scratch
    file_type: str | None = None


class Mirror:
    """Is told of each node of a flow and of its subflows, and changes their paths in place."""

    def __init__(self, case: Case, folders: list[Path]) -> None:
        """A relative path may lie in any of the folders. The first is that of the flow."""
        self._case = case
        self._folders = folders
        self._written: dict[Path, _Written] = {}  # by real path
        self._others: list[tuple[Case, Node]] = []

    def add_writer(self, flow: Case, node: Node, output: Settings) -> None:
        given_name = flow.resolve(str(output.get("name") or ""))
        name = PureWindowsPath(given_name).name or "output"
        output.pop("abs_file_path", None)
        if name != given_name:
            output["name"] = name
        directory = str(output.get("directory") or "")
        if directory == f"out/{node.id}":  # a generated case, which carries all that is there
            return
        real = self._real(with_name(Path(flow.resolve(directory)), name))
        output["directory"] = self._moved(flow, directory, name)
        file = output_file(flow, node)
        if file is None or (real in self._written and self._written[real].file != file):
            # Its parameters lead out of scratch, or it spells an earlier node's file in another way.
            file = self._written[real].file if real in self._written else scratch_path(str(real), self._folders[0])
            output["directory"] = file
            output["name"] = Path(file).name
        self._note(real, _Written(node, file, output.get("file_type")))
        # What is there already decides the result of the other modes, so both sides start from a copy of it.
        if output.get("write_mode", "overwrite") != "overwrite" and not self._case.carries_its_outputs:
            self._carry(real, file)
        if output.get("write_mode") == "update" and "source" in self._case.files.get(file, {}):
            sheet = (output.get("table_settings") or {}).get("sheet_name") or "Sheet1"
            note_overwritten(self._case.files[file], flow.resolve(sheet))

    def add_other(self, flow: Case, node: Node) -> None:
        """A reader, or code."""
        self._others.append((flow, node))
        for file in written_files(flow, node):
            self._note(self._real(Path(file)), _Written(node, file))

    def lead_readers(self) -> None:
        """Once all nodes are known: whoever reads a file that the flow writes, reads it in scratch."""
        for flow, node in self._others:
            for real, written in self._written.items():
                reads = self._lead_reader if node.type == "read" else self._lead_code
                if reads(flow, node, real, written):
                    if written.file in self._case.files:  # a workbook that is saved again loses its formulas' values
                        self._case.files[written.file].pop("overwritten", None)
                    self._case.notes.append(
                        f"node {written.node.id} writes {real.name}, which node {node.id} reads. A run changes its own "
                        "input, so what it gives can depend on the order in which its nodes run"
                    )

    def _real(self, path: Path) -> Path:
        return first_existing(path, self._folders) or Path(os.path.realpath(self._folders[0] / path))

    def _moved(self, flow: Case, directory: str, name: str) -> str:
        """With its parameters still in it."""
        resolved = flow.resolve(directory)
        if PureWindowsPath(resolved).drive and not resolved.startswith("/"):
            return f"{DISK}/" + directory.replace(":", "").replace("\\", "/").lstrip("/")
        if is_mirrored(str(with_name(Path(resolved), name))):
            return directory
        if os.path.isabs(resolved) and not os.path.isabs(directory):  # it starts with a parameter
            return f"{DISK}/{directory}"
        moved = scratch_path(os.path.join(self._folders[0], directory), self._folders[0])
        if is_mirrored(str(with_name(Path(flow.resolve(moved)), name))):
            return moved
        return os.path.normpath(f"{DISK}/{os.path.join(self._folders[0], directory)}")

    def _note(self, real: Path, written: _Written) -> None:
        first = self._written.setdefault(real, written)
        if first.node is not written.node:
            self._case.notes.append(
                f"nodes {first.node.id} and {written.node.id} both write {real.name}, so what it holds can depend on "
                "the order in which they run"
            )
        self._case.mirrored.setdefault(str(real), written.file)

    def _carry(self, real: Path, file: str) -> None:
        if os.path.isfile(real):
            self._case.files.setdefault(file, {"format": "copy", "source": str(real)})

    def _lead_code(self, flow: Case, node: Node, real: Path, written: _Written) -> bool:
        """Code finds the file by its relative path. It reads a file that it names more often than it writes it."""
        names_it = code_of(flow, node).count(real.name) > written_files(flow, node).count(written.file)
        if names_it:
            self._carry(real, written.file)
        return names_it

    def _lead_reader(self, flow: Case, node: Node, real: Path, written: _Written) -> bool:
        source = (node.settings or {}).get("received_file") or {}
        given = str(source.get("path") or "")
        path: str = flow.resolve(given)
        if not os.path.isabs(path):  # the case carries its file
            return os.path.normpath(path) == written.file
        moved = scratch_path(given, self._folders[0]) if os.path.isabs(given) else f"{DISK}/{given}"
        if source.get("scan_mode") == "directory":
            return self._lead_scan(flow, source, moved, real, written)
        name = flow.resolve(str(source.get("name") or ""))
        if Path(os.path.realpath(with_name(Path(path), name))) != real:
            return False
        if os.path.normpath(with_name(Path(flow.resolve(moved)), name)) == written.file:
            source["path"] = moved
        else:
            source.update(path=written.file, name=None)
        self._carry(real, written.file)
        return True

    def _lead_scan(self, flow: Case, source: Settings, moved: str, real: Path, written: _Written) -> bool:
        path = flow.resolve(source["path"])
        pattern = os.path.join(glob.escape(path), "**", f"*{real.suffix}") if os.path.isdir(path) else path
        same_type = written.file_type in (None, source.get("file_type"))
        if not (same_type and fnmatch(str(real), pattern.replace("**/", ""))):
            return False
        # A scan of the whole scratch folder would also find the harness's own files.
        if moved != "." and written.file == scratch_path(str(real), self._folders[0]) and os.path.isabs(source["path"]):
            source["path"] = moved
            for file in _files_matching(pattern):
                self._carry(Path(file), scratch_path(file, self._folders[0]))
        return True


def _files_matching(pattern: str) -> Iterator[str]:
    return filter(os.path.isfile, glob.glob(pattern, recursive=True))
