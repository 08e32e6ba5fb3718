"""The exporter's branch coverage, from the arcs that workers traced."""

import json
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from coverage import Coverage
from pydantic import BaseModel, computed_field

from parity.adapter.layout import EXPORTER_FOLDER, HANDLER, NOTEBOOK_FILE
from parity.flow.node_types import services
from parity.fuzz.aim.statements import names_read, scopes
from parity.outcome import About, Arc
from parity.strategies.draw import NODE_KINDS

SERVICE = "needs a service"
SERVICE_FILES = ("project_shim.py",)  # shipped for the code of python_script nodes, which run on a kernel


class Figure(BaseModel):
    reached: int
    total: int

    @computed_field  # type: ignore[prop-decorator]
    @property
    def percent(self) -> float:
        return round(100 * self.reached / self.total, 1) if self.total else 100.0


class FunctionBranches(BaseModel):
    file: str
    name: str
    reached: int
    missing: list[tuple[int, int]]  # from line, to line; a negative one leaves the function
    left_out: str | None  # why the adjusted figure does not count it

    @property
    def total(self) -> int:
        return self.reached + len(self.missing)


class Branches(BaseModel):
    adjusted: Figure
    unadjusted: Figure
    functions: list[FunctionBranches]  # those with branches, the most missed first


def exporter_code(flowfile: About) -> tuple[str, ...]:
    """For `Request.trace`: the exporters' folder, and the file that makes a notebook of their code."""
    paths = (Path(flowfile.root).parent / name for name in (EXPORTER_FOLDER, NOTEBOOK_FILE))
    return tuple(str(path) for path in paths if path.exists())


def measure(flowfile: About, arcs: Iterable[Arc]) -> Branches:
    files = [file for path in map(Path, exporter_code(flowfile)) for file in sorted(path.rglob("*.py")) or [path]]
    for_services = _for_services(files)
    functions = [
        FunctionBranches(
            file=file,
            name=name or "(module)",
            reached=region["summary"]["covered_branches"],
            missing=region["missing_branches"],
            left_out=SERVICE if file in SERVICE_FILES or for_services.intersection(name.split(".")) else None,
        )
        for file, name, region in _regions(files, arcs)
        if region["summary"]["num_branches"]
    ]
    functions.sort(key=lambda function: (-len(function.missing), function.file, function.name))
    counted = [function for function in functions if not function.left_out]
    return Branches(adjusted=_figure(counted), unadjusted=_figure(functions), functions=functions)


def _figure(functions: list[FunctionBranches]) -> Figure:
    return Figure(reached=sum(f.reached for f in functions), total=sum(f.total for f in functions))


def _regions(files: list[Path], arcs: Iterable[Arc]) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each function's file, its name and what coverage.py says of it."""
    taken: dict[str, list[tuple[int, int]]] = {str(file.resolve()): [] for file in files}
    for file, start, end in arcs:
        taken.setdefault(str(Path(file).resolve()), []).append((start, end))
    measured = Coverage(data_file=None, branch=True, config_file=False)
    measured.clear_exclude()  # Flowfile's own pragmas would flatter both figures
    measured.clear_exclude("partial")
    measured.get_data().add_arcs(taken)
    with tempfile.TemporaryDirectory(prefix="parity-") as folder:
        path = Path(folder, "coverage.json")
        measured.json_report([str(file) for file in files], outfile=str(path))
        report = json.loads(path.read_text(encoding="utf-8"))
    for file, found in report["files"].items():
        yield from ((Path(file).name, name, region) for name, region in found["functions"].items())


def _for_services(files: list[Path]) -> set[str]:
    """The names of the handlers of services, and of the functions that only those refer to."""
    users: dict[str, set[str]] = defaultdict(set)
    functions = set()
    for file in files:
        if file.name in SERVICE_FILES:
            continue
        for scope in scopes(file.read_bytes()).values():
            owner = scope.name.rpartition(".")[2] if scope.lines else ""
            if owner:
                functions.add(owner)
            for used in names_read(scope.statements) - {owner}:
                users[used].add(owner)
    left_out: set[str] = set()
    found = {HANDLER + name for name in services() if name not in NODE_KINDS}
    while found:
        left_out |= found
        found = {name for name in functions - left_out if users[name] and users[name] <= left_out}
    return left_out
