"""From the name that a ledger entry gives as its `source` to a line of Flowfile. The files are read, never imported."""

import ast
import re
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from parity.runner.client import Worker

# The formula language and the fuzzy match are packages of Flowfile's author that it depends on.
PACKAGES = ("flowfile_core", "flowfile_frame", "shared", "polars_expr_transformer", "pl_fuzzy_frame_match")
_NAMED = re.compile(r"([\w.]+)(?: \((\w+)\))?")


def source_line(worker: Worker, source: str) -> str | None:
    """As `file:line`. A source is a dotted name. A word in parentheses after it is looked for below it."""
    named = _NAMED.fullmatch(source)
    if named is None:
        return None
    *outer, name = named[1].split(".")
    found = [place for path, label in _files(worker) for place in _definitions(path, label, name)]
    if not found:
        return None
    # The best match is the one that stands in the most of the modules and classes that the name lists.
    _, path, label, line = max(found, key=lambda place: len(set(outer).intersection(place[0])))
    if named[2]:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        below = (n for n, text in enumerate(lines, start=1) if n >= line and re.search(rf"\b{named[2]}\b", text))
        line = next(below, line)
    return f"{label}:{line}"


def _files(worker: Worker) -> Iterator[tuple[Path, str]]:
    folders = [*map(Path, worker.target.packages), Path(worker.about.root).parent, Path(sysconfig.get_path("purelib"))]
    for package in PACKAGES:
        root = next((folder for folder in folders if (folder / package / "__init__.py").is_file()), None)
        for path in sorted((root / package).rglob("*.py")) if root else []:
            yield path, path.relative_to(root or "").as_posix()


def _definitions(path: Path, label: str, name: str) -> Iterator[tuple[list[str], Path, str, int]]:
    """Each module, class, function or constant of that name in a file, after the names of what it stands in."""
    modules = label.removesuffix(".py").split("/")
    if modules[-1] == name:
        yield modules, path, label, 1
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if not re.search(rf"(?m)^\s*(def |class )?{name}\b", text):
        return
    pending: list[tuple[list[str], ast.stmt]] = [(modules, statement) for statement in ast.parse(text).body]
    for around, statement in pending:
        if isinstance(statement, ast.ClassDef):
            pending += [([*around, statement.name], inner) for inner in statement.body]
        assigned = map(ast.unparse, statement.targets) if isinstance(statement, ast.Assign) else ()
        if name in (getattr(statement, "name", None), *assigned):
            yield around, path, label, statement.lineno
