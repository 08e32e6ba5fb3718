"""The seeded faults in faults.yaml, and a copy of Flowfile that holds one of them at a time.

A witness is a list of steps, numbered from 1. A step is `{node type: settings}`, or `{table: {column: cells}}` for
a manual input, where `{count: 3}` stands for the cells 0, 1 and 2. Beside that, a step may have:

from    its inputs, if they are not the step before it; "2.1" is step 2's second output
slots   where the inputs are connected, if not in the usual places
name    the variable name that the user gave the node

A text file may be given as `lines`, where `{repeat: 3, line: x}` stands for three lines.
"""

import compileall
import importlib.metadata
import py_compile
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from parity.errors import InputError
from parity.flow.case import Case, Edge, Node, Port, Settings
from parity.runner.target import Target, find_target
from parity.sides import Side
from parity.storage import read_data

FAULTS = Path(__file__).with_name("faults.yaml")
FAULTS_FORMAT = 1
_PACKAGES = ("flowfile", "flowfile_core", "flowfile_frame", "flowfile_scheduler", "flowfile_worker", "shared")
_TYPES = {int: "Int64", str: "String", float: "Float64", bool: "Boolean"}
_SLOTS = {"join": ("main", "right"), "run_flow": ("input-1", "input-2")}
_STEP_OPTIONS = ("from", "slots", "name")
_SUBFLOW = "files/subflow.json"
# Checked by content: a fault can leave a file's size and its time in seconds as they were.
_BY_CONTENT = py_compile.PycInvalidationMode.CHECKED_HASH


class Fault(BaseModel):
    model_config = ConfigDict(extra="forbid")
    id: str
    level: Literal["simple", "hard", "service", "api", "carried"] = "simple"
    follows: str = ""  # the kind of real mistake on which it is modelled
    tags: list[str]
    file: str
    old: str
    new: str
    witness: list[Settings] = []
    program: list[str] = []  # the witness of a fault that only the Python API can reach
    exporters: tuple[Side, ...] = (Side.POLARS, Side.FLOWFRAME, Side.PROJECT)  # on which the witness is run
    subflow: list[Settings] = []
    subflow_parameters: list[Settings] = []
    parameters: list[Settings] = []
    files: dict[str, Settings] = {}

    @property
    def names(self) -> set[str]:
        """The words that choose it on the command line."""
        return {self.id, self.level, *self.tags}

    def edit(self, source: str) -> str:
        count = source.count(self.old)
        if count != 1:
            raise InputError(f"{self.id}: its old text occurs {count} times in {self.file}")
        return source.replace(self.old, self.new)

    def case(self) -> Case:
        if self.program:
            return Case([], program=self.program)
        files = {path: _file(spec) for path, spec in self.files.items()}
        if self.subflow:
            subflow = Case(_nodes(self.subflow), {"parameters": self.subflow_parameters})
            files[_SUBFLOW] = {"format": "flow", "flow": subflow.to_flow()}
        settings = {"execution_location": "local", "parameters": self.parameters}
        return Case(_nodes(self.witness), settings, files=files)


def _nodes(steps: list[Settings]) -> list[Node]:
    return [_node(number, step) for number, step in enumerate(steps, 1)]


def _node(number: int, step: Settings) -> Node:
    (kind,) = (key for key in step if key not in _STEP_OPTIONS)
    settings = step[kind]
    extra = {"node_reference": step["name"]} if "name" in step else {}
    if kind == "table":
        return Node(number, "manual_input", {"raw_data_format": _table(settings)}, [], extra)
    if kind == "run_flow":
        reference = {"registration_id": 1, "flow_uuid": Path(_SUBFLOW).stem, "flow_path": _SUBFLOW}
        settings = {**settings, "flow_reference": reference}
    return Node(number, kind, settings, _inputs(number, kind, step), extra)


def _inputs(number: int, kind: str, step: Settings) -> list[Edge]:
    previous = [number - 1] if number > 1 else []
    ports = [_port(str(source)) for source in step.get("from", previous)]
    slots = step.get("slots") or _SLOTS.get(kind)
    if slots is None:
        return [Edge(port) for port in ports]
    return [Edge(port, slot) for port, slot in zip(ports, slots, strict=False)]


def _port(text: str) -> Port:
    node, _, handle = text.partition(".")
    return Port(int(node), int(handle or 0))


def _table(columns: Settings) -> Settings:
    described, data = [], []
    for name, cells in columns.items():
        if isinstance(cells, dict):
            cells = list(range(cells["count"]))
        sample = next(cell for cell in cells if cell is not None)
        described.append({"name": name, "data_type": _TYPES[type(sample)]})
        data.append(cells)
    return {"columns": described, "data": data}


def _file(spec: Settings) -> Settings:
    if "lines" not in spec:
        return spec
    lines = []
    for entry in spec["lines"]:
        if isinstance(entry, str):
            lines.append(entry)
        else:
            lines += [entry["line"]] * entry["repeat"]
    return {"format": "text", "text": "\n".join(lines) + "\n"}


def load_faults() -> list[Fault]:
    data = read_data(FAULTS)
    if data["format"] > FAULTS_FORMAT:
        raise InputError(f"{FAULTS}: format {data['format']} is newer than this benchmark reads")
    installed = importlib.metadata.version("flowfile")
    if installed != data["flowfile"]:
        raise InputError(f"{FAULTS}: the faults are edits of Flowfile {data['flowfile']}, and {installed} is installed")
    return [Fault.model_validate(entry) for entry in data["faults"]]


def installed_folder() -> Path:
    return Path(str(importlib.metadata.distribution("flowfile").locate_file("")))


class FaultyCopy:
    """One copy of the installed packages, in which one file at a time is edited.

    It has all its bytecode, so that a run starts as quickly as on the installed release.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        for package in _PACKAGES:
            shutil.copytree(installed_folder() / package, folder / package, ignore=shutil.ignore_patterns("static"))
        compileall.compile_dir(folder, quiet=2)

    @contextmanager
    def holding(self, fault: Fault) -> Iterator[Target]:
        with self.with_text(fault.file, fault.edit((self.folder / fault.file).read_text(encoding="utf-8"))):
            yield find_target(str(self.folder))

    @contextmanager
    def with_text(self, file: str, edited: str) -> Iterator[None]:
        path = self.folder / file
        text = path.read_text(encoding="utf-8")
        try:
            _replace(path, edited)
            yield
        finally:
            _replace(path, text)


def _replace(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8")
    py_compile.compile(str(path), doraise=True, invalidation_mode=_BY_CONTENT)
