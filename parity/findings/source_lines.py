"""From the name that a ledger entry gives as its `source` to a line of Flowfile. The files are read, never imported."""

import ast
import re
import sysconfig
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from parity.adapter.layout import DEPENDENCIES, PACKAGES
from parity.runner.client import Worker

_NAMED = re.compile(r"([\w.]+)(?: \((\w+)\))?")


class SourceBlock(NamedTuple):
    file: str  # below the folder from which its package is imported
    line: int
    scopes: list[str]  # the packages, the module and the class that it stands in
    lines: list[str]


def source_line(worker: Worker, source: str) -> str | None:
    """As `file:line`. A source is a dotted name. A word in parentheses after it is looked for inside that."""
    named, found = _NAMED.fullmatch(source), definitions(worker, source)
    if named is None or not found:
        return None
    best = found[0]
    with_word = (place for place, text in enumerate(best.lines) if re.search(rf"\b{named[2]}\b", text))
    return f"{best.file}:{best.line + (next(with_word, 0) if named[2] else 0)}"


def place_to_mend(worker: Worker, source: str) -> str:
    line = source_line(worker, source)
    return f"{line} ({source})" if line else source


def definitions(worker: Worker, source: str) -> list[SourceBlock]:
    """Those that stand in all the modules and classes that the name lists. A good name leaves one."""
    *outer, name = source.partition(" ")[0].split(".")
    folders = (*map(Path, worker.target.packages), Path(worker.about.root).parent, Path(sysconfig.get_path("purelib")))
    files = _files(folders, worker.about.source_hash)
    likely = [file for file, text in files.items() if name in text and name in _first_words(text)]
    found = (place for file in likely for place in _by_name(file, files[file]).get(name, []))
    return [place for place in found if set(outer) <= set(place.scopes)]


@lru_cache(maxsize=1)
def _files(folders: tuple[Path, ...], source_hash: str) -> dict[str, str]:
    """The hash tells a checkout from the same one after an edit."""
    texts = {}
    for package in (*PACKAGES, *DEPENDENCIES):
        root = next((folder for folder in folders if (folder / package / "__init__.py").is_file()), None)
        for path in sorted((root / package).rglob("*.py")) if root else []:
            texts[path.relative_to(root or "").as_posix()] = path.read_text(encoding="utf-8-sig", errors="replace")
    return texts


@lru_cache(maxsize=1_024)
def _first_words(text: str) -> set[str]:
    """Of its lines. They tell whether a file is worth parsing."""
    return set(re.findall(r"(?m)^[ \t]*(?:def |class )?(\w+)", text))


@lru_cache(maxsize=256)
def _by_name(file: str, text: str) -> dict[str, list[SourceBlock]]:
    """Each class, function and constant in a file."""
    found: dict[str, list[SourceBlock]] = {}
    lines, modules = text.split("\n"), file.removesuffix(".py").split("/")
    pending = [(modules, statement) for statement in ast.parse(text).body]
    for scopes, statement in pending:
        if isinstance(statement, ast.ClassDef):
            pending += [([*scopes, statement.name], inner) for inner in statement.body]
        own_lines = lines[statement.lineno - 1 : statement.end_lineno]
        for name in _names_defined(statement):
            found.setdefault(name, []).append(SourceBlock(file, statement.lineno, scopes, own_lines))
    return found


def _names_defined(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.Assign):
        return list(map(ast.unparse, statement.targets))
    if isinstance(statement, ast.AnnAssign):
        return [ast.unparse(statement.target)]
    return [statement.name] if isinstance(statement, ast.FunctionDef | ast.ClassDef) else []
