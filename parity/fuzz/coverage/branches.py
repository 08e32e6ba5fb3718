"""The exporter's branch coverage, from the arcs that workers traced."""

import ast
import json
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from coverage import Coverage
from pydantic import BaseModel, computed_field

from parity.flow.node_types import services
from parity.outcome import About

SERVICE, NOTEBOOK = "needs a service", "renders notebooks"
SERVICE_FILES = ("project_shim.py",)  # shipped for the code of python_script nodes, which run on a kernel
# Only Flowfile's notebook view calls these: no export does.
_NOTEBOOK_FUNCTIONS = (
    "_has_formula_form _interprets_without_a_kernel _static_placeholder_reason topological_order"
).split()


class Figure(BaseModel):
    reached: int
    total: int

    @computed_field  # type: ignore[prop-decorator]
    @property
    def percent(self) -> float:
        return round(100 * self.reached / self.total, 1) if self.total else 100.0


class Function(BaseModel):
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
    functions: list[Function]  # those with branches, the most missed first


def exporter_folder(flowfile: About) -> Path:
    return Path(flowfile.root, "flowfile", "code_generator")


def measure(flowfile: About, arcs: Iterable[tuple[str, int, int]]) -> Branches:
    files = sorted(exporter_folder(flowfile).rglob("*.py"))
    reasons = _left_out(files)
    functions = [
        Function(
            file=file,
            name=name or "(module)",
            reached=region["summary"]["covered_branches"],
            missing=region["missing_branches"],
            left_out=SERVICE if file in SERVICE_FILES else next(filter(None, map(reasons.get, name.split("."))), None),
        )
        for file, name, region in _regions(files, arcs)
        if region["summary"]["num_branches"]
    ]
    functions.sort(key=lambda function: (-len(function.missing), function.file, function.name))
    counted = [function for function in functions if not function.left_out]
    return Branches(adjusted=_figure(counted), unadjusted=_figure(functions), functions=functions)


def _figure(functions: list[Function]) -> Figure:
    return Figure(reached=sum(f.reached for f in functions), total=sum(f.total for f in functions))


def _regions(files: list[Path], arcs: Iterable[tuple[str, int, int]]) -> Iterator[tuple[str, str, dict[str, Any]]]:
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


def _left_out(files: list[Path]) -> dict[str, str]:
    """By function name: the handlers of services, notebook rendering, and whatever only those refer to."""
    users: dict[str, set[str]] = defaultdict(set)
    defined = set()
    for file in (file for file in files if file.name not in SERVICE_FILES):
        for statement in ast.parse(file.read_bytes()).body:
            for part in statement.body if isinstance(statement, ast.ClassDef) else [statement]:
                owner = part.name if isinstance(part, ast.FunctionDef) else ""
                defined.add(owner)
                for used in (getattr(node, "attr", getattr(node, "id", owner)) for node in ast.walk(part)):
                    users[used].update({owner} - {used})
    reasons: dict[str, str] = {}
    for reason, found in ((SERVICE, {f"_handle_{name}" for name in services()}), (NOTEBOOK, set(_NOTEBOOK_FUNCTIONS))):
        while found:
            reasons |= dict.fromkeys(found, reason)
            found = {name for name in defined - {"", *reasons} if users[name] and users[name] <= reasons.keys()}
    return reasons
