"""Finding the files that a flow reads."""

import glob
import os
from fnmatch import fnmatch
from pathlib import Path, PureWindowsPath

from parity.errors import InputError
from parity.flow.case import Case, Node
from parity.flow.parsing import is_scratch_path


def find_input(case: Case, node: Node, folders: list[Path]) -> None:
    """Make the path of a node that reads or lists files absolute. A relative one may lie in any of the folders."""
    source = (node.settings or {}).get("received_file") if node.type == "read" else node.settings
    if not isinstance(source, dict):
        return
    written = str(source.get("path") or "")
    path = case.resolve(written)
    carried = is_scratch_path(path) and any(name.startswith("files/") for name in case.files)
    if not path or "://" in path or carried or files_read(case, node):
        return
    name = ""
    if node.type == "read" and source.get("scan_mode") != "directory":
        name = case.resolve(str(source.get("name") or ""))
    tried = with_name(Path(os.path.expanduser(path)), name)
    for folder in folders:
        place = folder / tried
        if os.path.exists(place) or glob.glob(str(tried), root_dir=folder, recursive=True):
            if not Path(path).is_absolute():
                source["path"] = str(folder / os.path.expanduser(written))
            source.pop("abs_file_path", None)
            return
    problem = f"node {node.id} reads {tried}, which does not exist"
    if tried != Path(os.path.expanduser(path)):
        problem += f" (Flowfile joins the node's path, {path}, and its name, {name})"
    raise InputError(problem)


def files_read(case: Case, node: Node) -> list[str]:
    """The carried files that a reader's path leads to."""
    source = (node.settings or {}).get("received_file") if node.type == "read" else None
    if not isinstance(source, dict) or not source.get("path"):
        return []
    path, name = (case.resolve(str(source.get(key) or "")) for key in ("path", "name"))
    if source.get("scan_mode") != "directory":
        return [file for file in [os.path.normpath(with_name(Path(path), name))] if file in case.files]
    path = os.path.normpath(path)
    return [file for file in case.files if file.startswith(f"{path}/") or fnmatch(file, path.replace("**/", ""))]


def with_name(path: Path, name: str) -> Path:
    """Flowfile takes the path for a folder, unless it already ends in the name."""
    tail = Path(name).parts
    if not name or name in path.name or path.parts[-len(tail) :] == tail:
        return path
    return path / PureWindowsPath(name).name


def first_existing(path: str | Path, folders: list[Path]) -> Path | None:
    """A file, which may be given relative to any of the folders."""
    for folder in folders:
        place = folder / os.path.expanduser(path)
        if os.path.isfile(place):
            return place.resolve()
    return None
