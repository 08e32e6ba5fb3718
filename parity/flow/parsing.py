"""From the content of a flow file to a case, just as it was saved. Nothing here looks at the disk."""

import graphlib
import posixpath
from collections import Counter
from datetime import date
from pathlib import PurePosixPath
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from parity.errors import InputError, validating
from parity.flow.case import CASE_FORMAT, EXTRAS_KEY, WAIVERS_KEY, Case, Edge, Node, Port, Settings, UserScript

MAX_NODES = 2_000  # Flowfile's own loader runs out of stack on a chain of about 1,000
# What the harness keeps in scratch, and beside the flow of a finding.
OUR_NAMES = ("files", "export", "contents", "flow.json", "flow.yaml", "finding.json", "report.md")
_HANDLE = r"^(in|out)put-\d$"


class _Connection(BaseModel):
    from_id: int
    input_handle: str = Field(pattern=_HANDLE)
    source_handle: str = Field("output-0", pattern=_HANDLE)


class _Waiver(BaseModel):
    kind: str
    value: float
    column: str | None
    line: str


class _SavedNode(BaseModel):
    model_config = ConfigDict(extra="allow")
    id: int
    type: str
    input_ids: list[int] | None = None
    left_input_id: int | None = None
    right_input_id: int | None = None
    input_connections: list[_Connection] | None = None
    outputs: list[int] | None = None
    output_handles: list[Annotated[str, Field(pattern=r"^output-\d$")]] | None = None
    setting_input: Settings | None = None
    waivers: list[_Waiver] = Field([], validation_alias=WAIVERS_KEY)


class _Parameter(BaseModel):
    name: str


class _FlowSettings(BaseModel):
    parameters: list[_Parameter] | None = None


class _Extras(BaseModel):
    format: int = CASE_FORMAT
    files: dict[str, Any] = {}
    arguments: dict[str, Any] = {}
    program: list[str] = []
    today: date | None = None
    script: UserScript | None = None
    carries_its_outputs: bool = False


class _SavedFlow(BaseModel):
    nodes: list[_SavedNode]
    flowfile_settings: _FlowSettings = _FlowSettings()
    groups: list[Settings] | None = None
    extras: _Extras = Field(_Extras(), validation_alias=EXTRAS_KEY)


def parse_flow(data: Any) -> Case:
    """Raises InputError if the data is no valid flow."""
    if not isinstance(data, dict) or not isinstance(data.get("nodes"), list):
        raise InputError("not a Flowfile flow: it has no list of nodes")
    if len(data["nodes"]) > MAX_NODES:
        raise InputError(f"{len(data['nodes']):,} nodes are more than the limit of {MAX_NODES:,}")
    with validating("not a valid Flowfile flow"):
        saved = _SavedFlow.model_validate(data)
    extras = saved.extras
    if extras.format > CASE_FORMAT:
        raise InputError(f"case format {extras.format} is newer than this flowfile-parity reads; upgrade it")
    if not (saved.nodes or extras.program):
        raise InputError("the flow has no nodes")
    for name, spec in extras.files.items():
        if not (is_scratch_path(name) or (is_mirrored(name) and name == posixpath.normpath(name))):
            raise InputError(f"the carried file {name!r} must lie below files/ or out/, or where the flow writes it")
        if not isinstance(spec, dict) or not isinstance(spec.get("format"), str):
            raise InputError(f"the carried file {name!r} has no format")
    nodes = _inputs_first(_connected(saved.nodes))
    settings = dict(data.get("flowfile_settings", {}))
    # Early releases saved "auto", which the Designer takes for its default.
    settings["execution_location"] = "remote" if settings.get("execution_location") in ("remote", "auto") else "local"
    case = Case(nodes, settings, saved.groups or [], extras.files, extras.arguments, extras.program, extras.today)
    case.script, case.carries_its_outputs = extras.script, extras.carries_its_outputs
    return case


def is_scratch_path(name: str) -> bool:
    parts = PurePosixPath(name).parts
    return bool(parts) and parts[0] in ("files", "out") and ".." not in parts


def is_mirrored(path: str) -> bool:
    """Whether a path stays in scratch, in a place where a flow may write."""
    first = posixpath.normpath(path).partition("/")[0]
    return first not in ("", ".", "..", *OUR_NAMES) and "\0" not in path


def _connected(saved: list[_SavedNode]) -> dict[int, Node]:
    for node_id, count in Counter(node.id for node in saved).items():
        if count > 1:
            raise InputError(f"two nodes have the id {node_id}")
    by_id = {node.id: node for node in saved}
    nodes = {}
    for node in saved:
        extra = dict(node.model_extra or {})
        if node.waivers:
            extra[WAIVERS_KEY] = [waiver.model_dump() for waiver in node.waivers]
        nodes[node.id] = Node(node.id, node.type, node.setting_input, _edges(node, by_id), extra)
    for source in saved:
        for target in source.outputs or []:
            if target not in nodes:
                raise InputError(f"node {source.id} leads to node {target}, which does not exist")
            if not nodes[target].inputs:  # early releases saved some edges at their source alone
                nodes[target].inputs.append(Edge(Port(source.id)))
    return nodes


def _inputs_first(nodes: dict[int, Node]) -> list[Node]:
    """In the order of the file, wherever the edges allow it."""
    sources = {node.id: [edge.source.node for edge in node.inputs] for node in nodes.values()}
    sorter = graphlib.TopologicalSorter(sources)
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        raise InputError(f"the nodes form a cycle: {' -> '.join(map(str, error.args[1]))}") from error
    position = {node_id: place for place, node_id in enumerate(nodes)}
    ready: list[int] = []
    ordered = []
    while sorter.is_active():
        first, *ready = sorted([*ready, *sorter.get_ready()], key=position.__getitem__)
        ordered.append(nodes[first])
        sorter.done(first)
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
