"""Finding the files that a flow reads."""

import glob
import os
from fnmatch import fnmatch
from pathlib import Path, PureWindowsPath

from parity.errors import InputError
from parity.flow.case import Case, Node
from parity.flow.parsing import is_scratch_path

WSL_MOUNTS = "/mnt"
CLONE_DEPTH = 2  # folders between a flow and the top of its repository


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
    is_file = node.type == "read" and source.get("scan_mode") != "directory"
    name = case.resolve(str(source.get("name") or "")) if is_file else ""
    tried = with_name(Path(os.path.expanduser(path)), name)
    for folder in folders:
        place = folder / tried
        if os.path.exists(place) or glob.glob(str(tried), root_dir=folder, recursive=True):
            if not Path(path).is_absolute():
                source["path"] = str(folder / os.path.expanduser(written))
            source.pop("abs_file_path", None)
            return
    if place_here := on_this_computer(path, name, folders[0], is_file):
        case.notes.append(f"node {node.id} reads {path}, which is not on this computer, so {place_here} was used")
        source["path"] = str(place_here)
        source.pop("abs_file_path", None)
        if is_file:
            source["name"] = place_here.name
        return
    problem = f"node {node.id} reads {tried}, which does not exist"
    if tried != Path(os.path.expanduser(path)):
        problem += f" (Flowfile joins the node's path, {path}, and its name, {name})"
    raise InputError(problem)


def on_this_computer(path: str, name: str, beside: Path, is_file: bool) -> Path | None:
    """For an absolute path of another computer: its WSL mount, or else its end, as in a clone of its repository."""
    saved = PureWindowsPath(path)  # which takes both kinds of slash
    if not saved.root:
        return None
    if name and name not in saved.name:
        saved /= PureWindowsPath(name).name
    ends = [saved.parts[start:] for start in range(1, len(saved.parts))]
    places = [beside.joinpath(*end) for end in ends]
    places += [above.joinpath(*end) for end in ends[:-1] for above in beside.parents[:CLONE_DEPTH]]
    if saved.drive.endswith(":"):
        places.insert(0, Path(WSL_MOUNTS, saved.drive[0].lower(), *saved.parts[1:]))
    return next((place for place in places if (os.path.isfile if is_file else os.path.isdir)(place)), None)


def in_a_clone(places: dict[str, str], folder: str, saved_in: str | None) -> dict[str, str]:
    """A script's places under the paths that they have now, if the flow names the folder in which it once lay."""
    moves = {saved_in: folder} if saved_in else {}
    for old, new in places.items():
        if new.startswith("/") and not os.path.exists(old):  # an input that was found here
            while (name := os.path.basename(old)) and name == os.path.basename(new):
                old, new = os.path.dirname(old), os.path.dirname(new)
            moves[old] = new
    below = [(old, real) for old in moves for real in places if real.startswith(f"{old}/")]
    return {moves[old] + real.removeprefix(old): places[real] for old, real in below} | places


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
