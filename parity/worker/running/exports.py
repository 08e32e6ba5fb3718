"""Asking Flowfile's exporters for code, and running it."""

import ast
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from types import FrameType
from typing import Any

import flowfile_core
from flowfile_core.flowfile import code_generator

from parity.flow.case import Case, Port
from parity.flow.instants import EXPORT_TIME
from parity.sides import EXPORTER_FOLDER, NOTEBOOK_FILE, Side
from parity.worker.running import clock
from parity.worker.running.failure import CAUGHT, Failure
from parity.worker.running.graphs import Graph, restart_node_ids
from parity.worker.running.runs import Run
from parity.worker.running.scripts import ENTRY, Returned, Script, run_script
from parity.worker.stores.left_files import read_left
from parity.worker.stores.written import read_written

_IMPORTED_FROM = Path(flowfile_core.__file__).parents[1]
FOLDER = _IMPORTED_FROM / EXPORTER_FOLDER
_HANDLER_FAILED = "could not render: "  # how a notebook's placeholder tells an exception from a refusal


@dataclass
class Export:
    outputs: dict[int, int]  # as Case.returned gives them
    files: dict[str, str] = field(default_factory=dict)
    failure: Failure | None = None
    refusal: str | None = None
    variables: dict[int, str] | None = None  # in a notebook, the variable that holds each node's frame

    @property
    def code(self) -> str:
        return self.files.get(ENTRY, "")


def offers(side: Side) -> bool:
    if side is Side.NOTEBOOK:
        return (_IMPORTED_FROM / NOTEBOOK_FILE).is_file()
    return hasattr(code_generator, f"export_flow_to_{side}")


def export(graph: Graph, side: Side, outputs: dict[int, int]) -> Export:
    """The mark on the nodes to return is not saved in a flow file, so it is set here and then taken off."""
    _mark_as_returned(graph, outputs.values())
    try:
        with clock.stopped_at(EXPORT_TIME):
            return _exported(graph, side, outputs)
    finally:
        _mark_as_returned(graph, ())


def _mark_as_returned(graph: Graph, node_ids: Collection[int]) -> None:
    for node in graph.nodes:
        if hasattr(node.setting_input, "is_flow_output"):
            node.setting_input.is_flow_output = node.node_id in node_ids


def _exported(graph: Graph, side: Side, outputs: dict[int, int]) -> Export:
    try:
        if side is Side.NOTEBOOK:
            return _notebook(graph, outputs)
        made = getattr(code_generator, f"export_flow_to_{side}")(graph)
    except code_generator.UnsupportedNodeError as refusal:
        reason = str(refusal).rpartition("converted to code:")[2]
        return Export(outputs, refusal=" ".join(reason.split()).lstrip("- "))
    except CAUGHT as error:
        return Export(outputs, failure=Failure.of(error))
    if isinstance(made, str):
        return Export(outputs, {ENTRY: made})
    return Export(outputs, {file.path: file.content for file in made.files})


def _notebook(graph: Graph, outputs: dict[int, int]) -> Export:
    """The cells, joined as the Designer joins them when it saves a script. Its .ipynb holds the same cells."""
    notebook = import_module("flowfile_core.notebook.render").render(graph)
    for cell in notebook.cells:
        if cell.status == "code":
            continue
        # A placeholder stands for a node on the canvas, and runs only inside the Designer.
        reason = " ".join(str(cell.reason).split())
        if reason.startswith(_HANDLER_FAILED):
            return Export(outputs, failure=Failure("", reason.removeprefix(_HANDLER_FAILED)))
        return Export(outputs, refusal=f"node {cell.node_ids[0]} is only a placeholder: {reason}")
    code = "\n\n".join(f"# %%\n{cell.code.rstrip()}" for cell in notebook.cells if cell.code.strip())
    return Export(outputs, {ENTRY: code + "\n"}, variables=_variables(notebook))


def _variables(notebook: Any) -> dict[int, str]:
    """A viewer's cell assigns nothing, so its frame is the one that it shows."""
    variables = dict(notebook.var_by_node)
    for cell in notebook.cells:
        if cell.code.startswith("ff.explore("):
            with suppress(SyntaxError):  # running the notebook reports it
                call: Any = ast.parse(cell.code, mode="eval").body
                variables[cell.node_ids[-1]] = ast.unparse(call.args[0])
    return variables


def run_here(script: Script, program: str | None = ENTRY) -> Returned:
    restart_node_ids()
    return run_script(script, program)


def run_export(case: Case, made: Export, runner: Callable[[Script], Returned] = run_here) -> Run:
    returned = runner(Script(made.files, case.arguments, list(dict.fromkeys(made.outputs.values())), made.variables))
    values = {Port(node): returned.frames[mark] for node, mark in made.outputs.items() if mark in returned.frames}
    return Run(values, read_written(case), returned.failure, returned.deprecation, left=read_left(case))


def emitted_for(graph: Graph, side: Side, outputs: dict[int, int], node_id: int) -> tuple[str, list[str]]:
    """The handler that exports one node, as `file:line (name)`, and the lines that it emits."""
    handler, lines, start = "", [], 0
    watched: FrameType | None = None

    def watch(frame: FrameType, event: str, _: Any) -> None:
        nonlocal handler, lines, start, watched
        if event == "return" and frame is watched:
            lines = [line for line in frame.f_locals["self"].code_lines[start:] if line]
        elif event == "call" and watched is None and _handles(frame, node_id):
            watched, start = frame, len(frame.f_locals["self"].code_lines)
            code = frame.f_code
            handler = f"{Path(code.co_filename).relative_to(_IMPORTED_FROM)}:{code.co_firstlineno} ({code.co_name})"

    sys.setprofile(watch)
    try:
        export(graph, side, outputs)
    finally:
        sys.setprofile(None)
    return handler, lines


def _handles(frame: FrameType, node_id: int) -> bool:
    code = frame.f_code
    if not (code.co_name.startswith("_handle_") and code.co_filename.startswith(str(FOLDER))):
        return False
    subject = frame.f_locals.get("settings", frame.f_locals.get("node"))
    return getattr(subject, "node_id", None) == node_id
