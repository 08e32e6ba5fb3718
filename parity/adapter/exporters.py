"""Asking Flowfile's exporters for code."""

import ast
import re
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from parity.adapter.graphs import Graph, all_graph_nodes, node_class, settings_of
from parity.adapter.layout import ENTRY, EXPORTER_FOLDER, FUNCTION, HANDLER
from parity.adapter.names import Name, missing, spellings
from parity.failure import CAUGHT, Failure

NOTEBOOK_SINCE = "0.22.0"
_GENERATOR = "flowfile_core.flowfile.code_generator"
_HANDLER_FAILED = "could not render: "  # how a notebook's placeholder tells an exception from a refusal
_IMPORT = re.compile(r"import |from \S+ import ")

EXPORT_FUNCTIONS = {  # by side
    "polars": Name(f"{_GENERATOR}.export_flow_to_polars"),
    "flowframe": Name(f"{_GENERATOR}.export_flow_to_flowframe"),
    "project": Name(f"{_GENERATOR}.export_flow_to_project"),
    "notebook": Name("flowfile_core.notebook.render.render", NOTEBOOK_SINCE),
}
_refusal = Name(f"{_GENERATOR}.UnsupportedNodeError")
_node_id = node_class.member("node_id")
_is_returned = Name("flowfile.node_interface.NodeBase").member("is_flow_output")
_project_files = Name("flowfile_core.schemas.output_model.ProjectExportManifest").member("files")
_file_path, _file_text = map(Name("flowfile_core.schemas.output_model.ProjectExportFile").member, ("path", "content"))
_converter = Name(f"{_GENERATOR}.FlowGraphToPolarsConverter", optional=True)
_emitted_lines, _imports, _assemble = map(_converter.member, ("code_lines", "imports", "_build_final_code"))

notebook_class = Name("flowfile_core.notebook.render.NotebookRendering", NOTEBOOK_SINCE)
cells_of, _variable_by_node = map(notebook_class.member, ("cells", "var_by_node"))
cell_class = Name("flowfile_core.notebook.render.EmittedCell", NOTEBOOK_SINCE)
cell_code, cell_nodes, _cell_status, _cell_reason = map(cell_class.member, ("code", "node_ids", "status", "reason"))


@dataclass
class Export:
    outputs: dict[int, int]  # each final node, and the node that the export returns for it
    files: dict[str, str] = field(default_factory=dict)
    failure: Failure | None = None
    refusal: str | None = None
    variables: dict[int, str] | None = None  # in a notebook, the variable that holds each node's frame
    function: str = FUNCTION  # that runs the flow

    @property
    def code(self) -> str:
        return self.files.get(ENTRY, "")


def export_graph(graph: Graph, side: str, outputs: dict[int, int]) -> Export:
    """The mark on the nodes to return is not saved in a flow file, so it is set here and then taken off."""
    _mark_as_returned(graph, outputs.values())
    try:
        made = EXPORT_FUNCTIONS[side](graph)
    except _refusal.value as refusal:
        reason = str(refusal).rpartition("converted to code:")[2]
        return Export(outputs, refusal=" ".join(reason.split()).lstrip("- "))
    except CAUGHT as error:
        return Export(outputs, failure=Failure.of(error))
    finally:
        _mark_as_returned(graph, ())
    if side == "notebook":
        return _as_a_script(made, outputs)
    files = {ENTRY: made}
    if side == "project":
        files = {_file_path.of(file): _file_text.of(file) for file in _project_files.of(made)}
    return Export(outputs, files, function=_function_in(files))


def _function_in(files: dict[str, str]) -> str:
    for name in spellings(FUNCTION):
        if f"def {name}(" in files[ENTRY]:
            return name
    raise missing(FUNCTION, "Flowfile's exported code")


def _mark_as_returned(graph: Graph, node_ids: Collection[int]) -> None:
    for node in all_graph_nodes.of(graph):
        if hasattr(settings_of.of(node), _is_returned.value):  # a node that is not set up has no settings
            _is_returned.set(settings_of.of(node), _node_id.of(node) in node_ids)


def _as_a_script(notebook: Any, outputs: dict[int, int]) -> Export:
    """The cells, joined as the Designer joins them when it saves a script. Its .ipynb holds the same cells."""
    variables, texts = dict(_variable_by_node.of(notebook)), []
    for cell in cells_of.of(notebook):
        code, nodes = cell_code.of(cell), cell_nodes.of(cell)
        if _cell_status.of(cell) != "code":  # a placeholder, which runs only inside the Designer
            reason = " ".join(str(_cell_reason.of(cell)).split())
            if reason.startswith(_HANDLER_FAILED):
                return Export(outputs, failure=Failure("", reason.removeprefix(_HANDLER_FAILED)))
            return Export(outputs, refusal=f"node {nodes[0]} is only a placeholder: {reason}")
        if code.startswith("ff.explore("):  # a viewer's cell assigns nothing, so its frame is the one that it shows
            with suppress(SyntaxError):  # running the notebook reports it
                call: Any = ast.parse(code, mode="eval").body
                variables[nodes[-1]] = ast.unparse(call.args[0])
        if code.strip():
            texts.append(f"# %%\n{code.rstrip()}")
    return Export(outputs, {ENTRY: "\n\n".join(texts) + "\n"}, variables=variables)


@dataclass
class Emission:
    """The code that a handler has just given for one node. The exporter has yet to chain it to that of others."""

    node_id: int
    node_type: str
    handler: str  # as `file:line (name)`
    code: str
    input: str  # the variable of the node's main input


@contextmanager
def passing_emissions(through: Callable[[Emission], str]) -> Iterator[None]:
    """In an export, each node of the main flow gets the code that `through` returns. New imports go to the top."""
    watched: FrameType | None = None
    start = 0

    def watch(frame: FrameType, event: str, _: Any) -> None:
        nonlocal watched, start
        if watched is not None:
            if event == "return" and frame is watched:
                watched = None
                _pass_on(frame, start, through)
        elif event == "call" and _handled_node(frame) is not None:
            watched, start = frame, len(_emitted_lines.of(frame.f_locals["self"]))
        elif _assemble.exists and frame.f_code.co_name == _assemble.value:
            sys.setprofile(None)  # no handler follows, and watching doubles the time that a long table takes

    sys.setprofile(watch if _emitted_lines.exists else None)
    try:
        yield
    finally:
        sys.setprofile(None)


def _pass_on(frame: FrameType, start: int, through: Callable[[Emission], str]) -> None:
    converter, handler = frame.f_locals["self"], frame.f_code
    lines, file = _emitted_lines.of(converter), EXPORTER_FOLDER + handler.co_filename.rpartition(EXPORTER_FOLDER)[2]
    emission = Emission(
        _handled_node(frame),
        handler.co_name.removeprefix(HANDLER),
        f"{file}:{handler.co_firstlineno} ({handler.co_name})",
        "\n".join(lines[start:]),
        frame.f_locals.get("input_vars", {}).get("main", ""),
    )
    if (code := through(emission)) != emission.code:
        imports = {line for line in code.split("\n") if _IMPORT.match(line) and line not in emission.code}
        _imports.of(converter).update(imports)
        lines[start:] = [line for line in code.split("\n") if line not in imports]


def _handled_node(frame: FrameType) -> Any:
    code = frame.f_code
    if not (code.co_name.startswith(HANDLER) and EXPORTER_FOLDER in code.co_filename):
        return None
    return getattr(frame.f_locals.get("settings", frame.f_locals.get("node")), _node_id.value, None)
