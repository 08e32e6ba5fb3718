"""Where the code of two Flowfiles lies, with that of the dependencies in which they differ."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from parity.adapter.layout import CHECKOUT_FOLDERS, PACKAGES
from parity.runner.target import Target

Folders = Mapping[str, str]  # by package


@dataclass(frozen=True)
class SourceFile:
    name: str  # from its package on, as in flowfile_core/schemas/schemas.py
    path: str
    source: bytes


def package_folders(head: Target, base: Target) -> tuple[Folders, Folders]:
    """Flowfile's own packages, and each further one that a worker finds in another place on the two."""
    places = [Path(place) for target in (head, base) for place in target.packages]
    beside = {init.parent.name for place in places for init in place.glob("*/__init__.py")}.difference(CHECKOUT_FOLDERS)
    ours, theirs = ({name: _folder(name, target) for name in (*PACKAGES, *beside)} for target in (head, base))
    names = [name for name in ours if name in PACKAGES or (ours[name] != theirs[name] and theirs[name])]
    return {name: ours[name] for name in names if ours[name]}, {name: theirs[name] for name in names if theirs[name]}


def _folder(package: str, target: Target) -> str:
    found = PathFinder.find_spec(package, list(target.packages))
    if not (found and found.origin) and package.isidentifier():
        found = find_spec(package)
    return str(Path(found.origin).parent) if found and found.origin else ""


def source_files(package: str, folder: str) -> Iterator[SourceFile]:
    for path in sorted(Path(folder).rglob("*.py")):
        inner = path.relative_to(folder)
        if "tests" not in inner.parts:
            yield SourceFile(f"{package}/{inner.as_posix()}", str(path), path.read_bytes())


def compiled_sizes(folder: str) -> dict[str, int]:
    """Empty for a package in pure Python."""
    return {path.name: path.stat().st_size for path in Path(folder).rglob("*.so")}


def importers(package: str, files: list[SourceFile]) -> list[SourceFile]:
    statement = re.compile(rb"^ *(from|import) " + re.escape(package).encode() + rb"\b", re.MULTILINE)
    return [file for file in files if package.encode() in file.source and statement.search(file.source)]


def names_imported(package: str, file: SourceFile) -> Iterator[str]:
    for node in ast.walk(ast.parse(file.source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            own = [
                alias for alias in node.names if (getattr(node, "module", "") or alias.name).split(".")[0] == package
            ]
            yield from (alias.asname or alias.name for alias in own)
