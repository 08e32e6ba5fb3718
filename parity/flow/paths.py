"""The files that a flow reads are found, and those that it writes are sent to scratch."""

import glob
import os
from pathlib import Path, PureWindowsPath

from parity.errors import InputError
from parity.flow.case import Case, Node, Settings
from parity.flow.parsing import is_scratch_path


def find_input(case: Case, node: Node, folders: list[Path]) -> None:
    """Make the path of a node that reads or lists files absolute. A relative one may lie in any of the folders."""
    source = (node.settings or {}).get("received_file") if node.type == "read" else node.settings
    if not isinstance(source, dict):
        return
    written = str(source.get("path") or "")
    path = case.resolve(written)
    carried = is_scratch_path(path) and any(name.startswith("files/") for name in case.files)
    if not path or "://" in path or carried:
        return
    name = ""
    if node.type == "read" and source.get("scan_mode") != "directory":
        name = case.resolve(str(source.get("name") or ""))
    tried = _with_name(Path(os.path.expanduser(path)), name)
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


def _with_name(path: Path, name: str) -> Path:
    """Flowfile takes the path for a folder, unless it already ends in the name."""
    tail = Path(name).parts
    if not name or name in path.name or path.parts[-len(tail) :] == tail:
        return path
    return path / PureWindowsPath(name).name


def redirect_output(case: Case, output: Settings, scratch_folder: str, folders: list[Path]) -> None:
    """Have an output node write into a folder of its own in scratch."""
    directory = case.resolve(str(output.get("directory") or ""))
    given_name = case.resolve(str(output.get("name") or ""))
    name = PureWindowsPath(given_name).name or "output"
    output.pop("abs_file_path", None)
    if name != given_name:
        output["name"] = name
    if directory == scratch_folder:
        return
    output["directory"] = scratch_folder
    if output.get("write_mode", "overwrite") == "overwrite":
        return
    # What is there already decides the result of the other modes, so both sides start from a copy of it.
    if existing := first_existing(_with_name(Path(directory), name), folders):
        case.files[f"{scratch_folder}/{name}"] = {"format": "copy", "source": str(existing)}


def first_existing(path: str | Path, folders: list[Path]) -> Path | None:
    """A file, which may be given relative to any of the folders."""
    for folder in folders:
        place = folder / os.path.expanduser(path)
        if os.path.isfile(place):
            return place.resolve()
    return None
