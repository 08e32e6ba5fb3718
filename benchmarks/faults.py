"""The seeded faults in faults.yaml, and a copy of Flowfile that holds one of them at a time.

A witness is a list of steps, numbered from 1. A step is `{node type: settings}`, or `{table: {column: cells}}` for
a manual input. It reads from the step before it, unless `from` lists its inputs; "2.1" is step 2's second output.
"""

import compileall
import importlib.metadata
import py_compile
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from parity.errors import InputError
from parity.flow.case import Case, Edge, Node, Port, Settings
from parity.runner.target import Target, find_target
from parity.sides import EXPORTERS, Side
from parity.storage import read_data

FAULTS = Path(__file__).with_name("faults.yaml")
FAULTS_FORMAT = 1
_PACKAGES = ("flowfile", "flowfile_core", "flowfile_frame", "flowfile_scheduler", "flowfile_worker", "shared")
_TYPES = {int: "Int64", str: "String", float: "Float64", bool: "Boolean"}
_SLOTS = {"join": ("main", "right"), "run_flow": ("input-1", "input-2")}
_SUBFLOW = "files/subflow.json"
# Checked by content: a fault can leave a file's size and its time in seconds as they were.
_BY_CONTENT = py_compile.PycInvalidationMode.CHECKED_HASH


class Fault(BaseModel):
    model_config = ConfigDict(extra="forbid")
    id: str
    tags: list[str]
    file: str
    old: str
    new: str
    witness: list[Settings]
    exporters: tuple[Side, ...] = EXPORTERS  # on which the witness is run
    subflow: list[Settings] = []
    parameters: list[Settings] = []
    files: dict[str, Settings] = {}

    def case(self) -> Case:
        files = dict(self.files)
        if self.subflow:
            files[_SUBFLOW] = {"format": "flow", "flow": Case(_nodes(self.subflow)).to_flow()}
        return Case(_nodes(self.witness), {"execution_location": "local", "parameters": self.parameters}, files=files)


def _nodes(steps: list[Settings]) -> list[Node]:
    nodes = []
    for number, step in enumerate(steps, 1):
        ((kind, settings),) = ((key, value) for key, value in step.items() if key != "from")
        if kind == "table":
            nodes.append(Node(number, "manual_input", {"raw_data_format": _table(settings)}))
            continue
        if kind == "run_flow":
            reference = {"registration_id": 1, "flow_uuid": Path(_SUBFLOW).stem, "flow_path": _SUBFLOW}
            settings = {**settings, "flow_reference": reference}
        sources = step.get("from", [number - 1] if number > 1 else [])
        ports = [Port(*map(int, str(source).split("."))) for source in sources]
        slots = _SLOTS.get(kind, ["main"] * len(ports))
        nodes.append(Node(number, kind, settings, [Edge(*pair) for pair in zip(ports, slots, strict=False)]))
    return nodes


def _table(columns: dict[str, list[Any]]) -> Settings:
    types = {name: _TYPES[type(next(cell for cell in cells if cell is not None))] for name, cells in columns.items()}
    return {"columns": [{"name": n, "data_type": t} for n, t in types.items()], "data": list(columns.values())}


def load_faults() -> list[Fault]:
    data = read_data(FAULTS)
    if data["format"] > FAULTS_FORMAT:
        raise InputError(f"{FAULTS}: format {data['format']} is newer than this benchmark reads")
    if (installed := importlib.metadata.version("flowfile")) != data["flowfile"]:
        raise InputError(f"{FAULTS}: the faults are edits of Flowfile {data['flowfile']}, and {installed} is installed")
    return [Fault.model_validate(entry) for entry in data["faults"]]


def installed_folder() -> Path:
    return Path(str(importlib.metadata.distribution("flowfile").locate_file("")))


class FaultyCopy:
    """The installed packages with their bytecode, so that a run starts as quickly as on the installed release."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        for package in _PACKAGES:
            shutil.copytree(installed_folder() / package, folder / package, ignore=shutil.ignore_patterns("static"))
        compileall.compile_dir(folder, quiet=2)

    @contextmanager
    def holding(self, fault: Fault) -> Iterator[Target]:
        path = self.folder / fault.file
        text = path.read_text(encoding="utf-8")
        if text.count(fault.old) != 1:
            raise InputError(f"{fault.id}: its old text occurs {text.count(fault.old)} times in {fault.file}")
        try:
            _replace(path, text.replace(fault.old, fault.new))
            yield find_target(str(self.folder))
        finally:
            _replace(path, text)


def _replace(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8")
    py_compile.compile(str(path), doraise=True, invalidation_mode=_BY_CONTENT)
