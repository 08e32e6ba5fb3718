"""Asking Flowfile's exporters for code, and running it."""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType
from typing import Any

from flowfile_core.flowfile import code_generator

from parity.flow.case import Case, Port
from parity.sides import Side
from parity.worker import script_runner
from parity.worker.failure import CAUGHT, Failure
from parity.worker.graphs import Graph, restart_node_ids
from parity.worker.runs import Run
from parity.worker.scripts import ENTRY, Script, run_script
from parity.worker.written import read_written

FOLDER = Path(code_generator.__file__).parent
_NEEDS_FLOWFILE = re.compile(r"^\s*(import|from) flowfile", re.MULTILINE)


@dataclass
class Export:
    outputs: dict[int, int]  # as Case.returned gives them
    files: dict[str, str] = field(default_factory=dict)
    failure: Failure | None = None
    refusal: str | None = None

    @property
    def code(self) -> str:
        return self.files.get(ENTRY, "")


def offers(side: Side) -> bool:
    return hasattr(code_generator, f"export_flow_to_{side}")


def export(graph: Graph, side: Side, outputs: dict[int, int]) -> Export:
    """The mark on the nodes to return is not saved in a flow file, so it is set here."""
    for node in graph.nodes:
        if hasattr(node.setting_input, "is_flow_output"):
            node.setting_input.is_flow_output = node.node_id in outputs.values()
    try:
        made = getattr(code_generator, f"export_flow_to_{side}")(graph)
    except code_generator.UnsupportedNodeError as refusal:
        return Export(outputs, refusal=" ".join(str(refusal).rpartition("converted to code:")[2].split()).lstrip("- "))
    except CAUGHT as error:
        return Export(outputs, failure=Failure.of(error))
    return Export(outputs, {ENTRY: made} if isinstance(made, str) else {f.path: f.content for f in made.files})


def run_export(case: Case, made: Export, standalone: bool = False) -> Run:
    """With `standalone`, a script that does not import Flowfile runs where it could not."""
    script = Script(made.files, case.arguments, list(dict.fromkeys(made.outputs.values())))
    if standalone and not _NEEDS_FLOWFILE.search(made.code):
        returned = script_runner.run(script, alone=True)
    else:
        restart_node_ids()
        returned = run_script(script)
    values = {Port(node): returned.frames[mark] for node, mark in made.outputs.items() if mark in returned.frames}
    return Run(values, read_written(case), returned.failure, returned.deprecation)


def emitted_for(graph: Graph, side: Side, outputs: dict[int, int], node_id: int) -> tuple[str, list[str]]:
    """The handler that exports one node, as `file:line (name)`, and the lines that it emits."""
    handler, lines, start = "", [], 0
    watched: FrameType | None = None

    def watch(frame: FrameType, event: str, _: Any) -> None:
        nonlocal handler, lines, start, watched
        code = frame.f_code
        if event == "return" and frame is watched:
            lines = [line for line in frame.f_locals["self"].code_lines[start:] if line]
        elif (
            event == "call"
            and not handler
            and code.co_name.startswith("_handle_")
            and code.co_filename.startswith(str(FOLDER))
        ):
            subject = frame.f_locals.get("settings", frame.f_locals.get("node"))
            if getattr(subject, "node_id", None) == node_id:
                watched, start = frame, len(frame.f_locals["self"].code_lines)
                place = Path(code.co_filename).relative_to(FOLDER.parents[2])
                handler = f"{place}:{code.co_firstlineno} ({code.co_name})"

    sys.setprofile(watch)
    try:
        export(graph, side, outputs)
    finally:
        sys.setprofile(None)
    return handler, lines
