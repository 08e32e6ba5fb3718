"""From a flow file to a case that is safe to run."""

import glob
import graphlib
import heapq
import os
from dataclasses import replace
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from parity.errors import InputError, first_problem
from parity.flow.case import CASE_FORMAT, EXTRAS_KEY, Case, Edge, Node, Port, Settings
from parity.storage import read_data

MAX_NODES = 2_000  # Flowfile's own loader runs out of stack on a chain of about 1,000
FLOW_SUFFIXES = (".yaml", ".yml", ".json")
_HANDLE = r"^(in|out)put-\d$"


class _Connection(BaseModel):
    from_id: int
    input_handle: str = Field(pattern=_HANDLE)
    source_handle: str = Field("output-0", pattern=_HANDLE)


class _SavedNode(BaseModel):
    model_config = ConfigDict(extra="allow")
    id: int
    type: str
    input_ids: list[int] | None = None
    left_input_id: int | None = None
    right_input_id: int | None = None
    input_connections: list[_Connection] | None = None
    outputs: list[int] | None = None
    output_handles: list[Literal[tuple(f"output-{n}" for n in range(10))]] | None = None  # type: ignore[valid-type]
    setting_input: Settings | None = None


class _Parameter(BaseModel):
    name: str


class _FlowSettings(BaseModel):
    parameters: list[_Parameter] | None = None


class _Extras(BaseModel):
    format: int = CASE_FORMAT
    files: dict[str, Settings] = {}
    arguments: dict[str, Any] = {}
    program: list[str] = []


class _SavedFlow(BaseModel):
    nodes: list[_SavedNode]
    flowfile_settings: _FlowSettings = _FlowSettings()
    groups: list[Settings] | None = None
    extras: _Extras = Field(_Extras(), validation_alias=EXTRAS_KEY)


def load_case(path: str | Path) -> Case:
    """Read a flow that Flowfile saved as YAML or JSON. Raises InputError, which names the file and the cause."""
    path = Path(path)
    if path.suffix.lower() == ".flowfile":
        raise InputError(f"{path}: a .flowfile is a pickle, and opening it would run code; save the flow as YAML")
    data = read_data(path)
    try:
        return case_from_flow(data, path.parent)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def flow_files(folder: Path) -> list[Path]:
    """The flow files below a folder. Ledgers, scoreboards and a repro's own input files are not flows."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in (*FLOW_SUFFIXES, ".flowfile")
        and path.is_file()
        and path.name not in ("ledger.yaml", "scoreboard.json", "finding.json", "passing.yaml")
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and not (path.parent.name == "files" and (path.parent.parent / "flow.yaml").exists())
    ]


def case_from_flow(data: Any, folder: Path) -> Case:
    """Validate the content of a flow file. Relative input paths are looked up in `folder` first."""
    if not isinstance(data, dict) or not isinstance(data.get("nodes"), list):
        raise InputError("not a Flowfile flow: it has no list of nodes")
    if len(data["nodes"]) > MAX_NODES:
        raise InputError(f"{len(data['nodes']):,} nodes are more than the limit of {MAX_NODES:,}")
    try:
        saved = _SavedFlow.model_validate(data)
    except ValidationError as error:
        raise InputError(f"not a valid Flowfile flow: {first_problem(error)}") from error
    extras = saved.extras
    if extras.format > CASE_FORMAT:
        raise InputError(f"case format {extras.format} is newer than this flowfile-parity reads; upgrade it")
    if not (saved.nodes or extras.program):
        raise InputError("the flow has no nodes")
    for name in extras.files:
        if not _is_scratch_path(name):
            raise InputError(f"the carried file {name!r} must lie below files/ or out/")
    settings = {**data.get("flowfile_settings", {}), "execution_location": "local"}
    settings.pop("source_registration_id", None)
    case = Case(_nodes(saved.nodes), settings, saved.groups or [], extras.files, extras.arguments, extras.program)
    for node in case.nodes:
        _relocate(case, node, folder)
    return case


def case_from_program(program: list[str], flow: dict[str, Any] | None) -> Case | None:
    """`flow` is what a worker built from the program. The case has no nodes if Flowfile failed to build any."""
    if flow is None:
        return None
    case = case_from_flow(flow, Path.cwd()) if flow else Case([])
    return replace(case.renumbered(), settings={}, program=program)


def _nodes(saved: list[_SavedNode]) -> list[Node]:
    by_id = {node.id: node for node in saved}
    if len(by_id) < len(saved):
        ids = [node.id for node in saved]
        raise InputError(f"two nodes have the id {next(i for i in ids if ids.count(i) > 1)}")
    nodes = {n.id: Node(n.id, n.type, n.setting_input, _edges(n, by_id), dict(n.model_extra or {})) for n in saved}
    for source in saved:
        for target in source.outputs or []:
            if target not in nodes:
                raise InputError(f"node {source.id} leads to node {target}, which does not exist")
            if not nodes[target].inputs:  # early releases saved some edges at their source alone
                nodes[target].inputs.append(Edge(Port(source.id)))
    sorter = graphlib.TopologicalSorter({n.id: [edge.source.node for edge in n.inputs] for n in nodes.values()})
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        raise InputError(f"the nodes form a cycle: {' -> '.join(map(str, error.args[1]))}") from error
    position = {node_id: place for place, node_id in enumerate(nodes)}
    ready: list[tuple[int, int]] = []
    ordered = []
    while sorter.is_active():  # in file order wherever the edges allow it
        for node_id in sorter.get_ready():
            heapq.heappush(ready, (position[node_id], node_id))
        _, node_id = heapq.heappop(ready)
        ordered.append(nodes[node_id])
        sorter.done(node_id)
    return ordered


def _edges(node: _SavedNode, by_id: dict[int, _SavedNode]) -> list[Edge]:
    def port(source_id: int, handle: str | None = None) -> Port:
        if source_id not in by_id:
            raise InputError(f"node {node.id} reads from node {source_id}, which does not exist")
        source = by_id[source_id]
        pairs = zip(source.outputs or [], source.output_handles or [], strict=False)
        handle = handle or next((name for target, name in pairs if target == node.id), "output-0")
        return Port(source_id, int(handle[-1]))

    if node.input_connections:
        return [Edge(port(c.from_id, c.source_handle), c.input_handle) for c in node.input_connections]
    slots = [(source, "main") for source in node.input_ids or []]
    sides = [(node.left_input_id, "left"), (node.right_input_id, "right")]
    return [Edge(port(source), slot) for source, slot in [*slots, *sides] if source is not None]


def _is_scratch_path(name: str) -> bool:
    parts = PurePosixPath(name).parts
    return parts[:1] in (("files",), ("out",)) and ".." not in parts


def _relocate(case: Case, node: Node, folder: Path) -> None:
    """Make input paths absolute, and send output to scratch."""
    settings = node.settings or {}
    if node.type == "read" and isinstance(settings.get("received_file"), dict):
        _find_input(case, node, settings["received_file"], folder)
    elif node.type == "list_files":
        _find_input(case, node, settings, folder)
    elif node.type == "output" and isinstance(settings.get("output_settings"), dict):
        _redirect_output(case, node, settings["output_settings"], folder)


def _find_input(case: Case, node: Node, source: Settings, folder: Path) -> None:
    written = str(source.get("path") or "")
    path = case.resolve(written)
    carried = _is_scratch_path(path) and any(name.startswith("files/") for name in case.files)
    if not path or "://" in path or carried:
        return
    name = case.resolve(str(source.get("name") or ""))
    for base in (folder.resolve(), Path.cwd()):
        place = base / os.path.expanduser(path)
        if name and name not in place.name and node.type == "read" and source.get("scan_mode") != "directory":
            place /= name
        if place.exists() or glob.glob(str(place), recursive=True):
            if not Path(path).is_absolute():
                source["path"] = str(base / os.path.expanduser(written))
            source.pop("abs_file_path", None)
            return
    raise InputError(f"node {node.id} reads {path}, which does not exist")


def _redirect_output(case: Case, node: Node, output: Settings, folder: Path) -> None:
    directory, written = (str(output.get(key) or "") for key in ("directory", "name"))
    name = PureWindowsPath(case.resolve(written)).name or "output"
    output.pop("abs_file_path", None)
    if name != case.resolve(written):
        output["name"] = name
    if case.resolve(directory) == f"out/{node.id}":
        return
    output["directory"] = f"out/{node.id}"
    real = folder / case.resolve(directory)
    real = real if real.name == name else real / name
    if output.get("write_mode", "overwrite") != "overwrite" and real.is_file():
        # What is there already decides the result of these modes, so both sides start from a copy of it.
        case.files[f"out/{node.id}/{name}"] = {"format": "copy", "source": str(real.resolve())}
