"""Shared by the tests: small flows, the command line, and copies of Flowfile with an edit."""

import importlib.util
import re
import shutil
import subprocess
import sys
from pathlib import Path

from warm_workers import run_here

from parity.flow.case import Case, Edge, Node, Port
from parity.storage import to_yaml

ROOT = Path(__file__).parents[1]
PACKAGES = ("flowfile", "flowfile_core", "flowfile_frame", "flowfile_scheduler", "flowfile_worker", "shared")
GENERATOR = "flowfile_core/flowfile/code_generator"
REVERSED_SORT = (
    f"{GENERATOR}/transform_handlers.py",
    "descending.append(sort_input.descending)",
    "descending.append(not sort_input.descending)",
)
_TYPES = {int: "Int64", str: "String", float: "Float64", bool: "Boolean"}


def source(node_id=1, **columns):
    types = {name: _TYPES[type(next(v for v in cells if v is not None))] for name, cells in columns.items()}
    table = {"columns": [{"name": n, "data_type": t} for n, t in types.items()], "data": list(columns.values())}
    return Node(node_id, "manual_input", {"raw_data_format": table})


def chain(first, *steps):
    """A case from a source node and (type, settings) pairs."""
    nodes = [first]
    for node_type, settings in steps:
        nodes.append(Node(nodes[-1].id + 1, node_type, settings, [Edge(Port(nodes[-1].id))]))
    return Case(nodes)


def save(case, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(to_yaml(case.to_flow()), encoding="utf-8")
    return path


def parity(*words, cwd, **options):
    """With options for `subprocess.run`, such as an environment, it gets a process of its own."""
    if not options:
        return run_here(list(map(str, words)), cwd)
    command = [sys.executable, "-m", "parity", *map(str, words)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, **options)


def copy_flowfile(folder, *edits):
    """The installed Flowfile's packages in a folder, each edit being (file, old text, new text)."""
    installed = Path(importlib.util.find_spec("flowfile_core").origin).parents[1]
    for package in PACKAGES:
        shutil.copytree(installed / package, folder / package, ignore=shutil.ignore_patterns("static"))
    for edit in edits:
        edit_file(folder, *edit)
    return folder


def edit_file(folder, name, old, new):
    """With `*` for the file, a word is renamed wherever it stands."""
    paths = folder.rglob("*.py") if name == "*" else [folder / name]
    texts = {path: text for path in paths if old in (text := path.read_text(encoding="utf-8"))}
    assert texts, f"{name} does not hold {old!r}"
    for path, text in texts.items():
        path.write_text(
            re.sub(rf"\b{old}\b", new, text) if name == "*" else text.replace(old, new, 1), encoding="utf-8"
        )
        for compiled in path.parent.glob(f"__pycache__/{path.stem}.*"):
            compiled.unlink()
