"""A case: one flow as plain data, with the files and arguments that it runs on."""

import pickle
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from parity.flow.node_types import NodeType, node_type
from parity.flow.shapes import FileSpec, Parameter

Settings = dict[str, Any]

CASE_FORMAT = 1
FLOW_ID = 1
EXTRAS_KEY = "_parity"  # Flowfile ignores unknown top-level keys, so the file still opens there
DEFAULT_SPLITS = 2  # of a random split that lists none
PARAMETER = re.compile(r"\$\{([a-zA-Z_][a-zA-Z0-9_]*)\}")


class Port(NamedTuple):
    """One output of a node."""

    node: int
    handle: int = 0


class Edge(NamedTuple):
    source: Port
    slot: str = "main"  # main, left, right, or input-N on a subflow node


@dataclass
class Node:
    id: int
    type: str
    settings: Settings | None
    inputs: list[Edge] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)  # description, node_reference, group_id, position

    @property
    def kind(self) -> str:
        """The type, with all the user's own node types as one."""
        return "custom_node" if (self.settings or {}).get("is_user_defined") else self.type

    @property
    def traits(self) -> NodeType:
        return node_type(self.kind)

    @property
    def routes(self) -> bool:
        """Whether its frames can be reached in an export only through a node below it."""
        return self.handles > 1 or self.traits.routes

    @property
    def handles(self) -> int:
        """How many outputs the node has."""
        settings = self.settings or {}
        if self.type == "random_split":
            return len(settings.get("splits") or []) or DEFAULT_SPLITS
        if settings.get("split_mode") or settings.get("else_output"):
            return 2
        return len(settings.get("output_slots") or settings.get("output_names") or []) or 1


@dataclass
class Case:
    nodes: list[Node]  # every node stands after its inputs
    settings: Settings = field(default_factory=dict)  # the flow's own: parameters, execution mode
    groups: list[Settings] = field(default_factory=list)
    files: dict[str, FileSpec] = field(default_factory=dict)  # by relative path, below files/ or out/
    arguments: dict[str, Any] = field(default_factory=dict)  # parameter values in place of the defaults
    program: list[str] = field(default_factory=list)  # the FlowFrame statements that built the flow, if any

    def copy(self) -> "Case":
        duplicate: Case = pickle.loads(pickle.dumps(self))
        return duplicate

    def node(self, node_id: int) -> Node:
        return next(node for node in self.nodes if node.id == node_id)

    @property
    def parameters(self) -> list[Parameter]:
        return self.settings.get("parameters") or []

    def finals(self) -> list[Node]:
        consumed = {edge.source.node for node in self.nodes for edge in node.inputs}
        return [node for node in self.nodes if node.id not in consumed]

    def returned(self) -> dict[int, int]:
        """For each final node with a frame, the node that an export is told to return for it."""
        marks = {}
        for node in self.finals():
            # A viewer has no variable in the export. Asking for one would break code that runs as it is.
            source = self.node(node.inputs[0].source.node) if node.traits.only_shows and node.inputs else node
            if not node.traits.writes:
                marks[node.id] = node.id if source.routes else source.id
        return marks

    def upstream(self, node_ids: Iterable[int]) -> "Case":
        """The given nodes and all that they depend on."""
        wanted = set(node_ids)
        for node in reversed(self.nodes):
            if node.id in wanted:
                wanted.update(edge.source.node for edge in node.inputs)
        return replace(self, nodes=[node for node in self.nodes if node.id in wanted])

    def without(self, node_ids: Iterable[int]) -> "Case":
        """All but the given nodes and what depends on them."""
        gone = set(node_ids)
        for node in self.nodes:
            if any(edge.source.node in gone for edge in node.inputs):
                gone.add(node.id)
        return replace(self, nodes=[node for node in self.nodes if node.id not in gone])

    def renumbered(self) -> "Case":
        """With the ids 1, 2, 3 and so on, and without positions on the canvas."""
        ids = {node.id: place + 1 for place, node in enumerate(self.nodes)}
        moved = {f"out/{old}": f"out/{new}" for old, new in ids.items()}
        nodes = []
        for node in self.nodes:
            inputs = [Edge(Port(ids[source], handle), slot) for (source, handle), slot in node.inputs]
            settings = (
                map_text(node.settings, lambda text: moved.get(text, text)) if node.traits.has_folder else node.settings
            )
            extra = {key: value for key, value in node.extra.items() if not key.endswith("_position")}
            nodes.append(Node(ids[node.id], node.type, settings, inputs, extra))
        paths = {path: path.rpartition("/") for path in self.files}
        files = {f"{moved.get(folder, folder)}/{name}": self.files[path] for path, (folder, _, name) in paths.items()}
        return replace(self, nodes=nodes, files=files)

    def parameter_texts(self) -> dict[str, str]:
        """Each parameter's value in this run, spelled as Flowfile stores a default."""
        given = {name: str(v).lower() if isinstance(v, bool) else str(v) for name, v in self.arguments.items()}
        return {p["name"]: given.get(p["name"], str(p.get("default_value", ""))) for p in self.parameters}

    def resolve(self, value: Any) -> Any:
        """A copy of some settings with each parameter reference replaced by its value."""
        texts = self.parameter_texts()
        if not texts:
            return value
        return map_text(value, lambda text: PARAMETER.sub(lambda found: texts.get(found[1], found[0]), text))

    def with_arguments_as_defaults(self) -> "Case":
        """The engine takes no arguments: it is given other values by changing the defaults."""
        texts = self.parameter_texts()
        parameters = [{**p, "default_value": texts[p["name"]]} for p in self.parameters]
        return replace(self, settings={**self.settings, "parameters": parameters}, arguments={})

    def to_flow(self, version: str = "0.23.3") -> dict[str, Any]:
        """The content of a flow file that Flowfile opens."""
        targets: dict[int, list[tuple[int, int]]] = {node.id: [] for node in self.nodes}
        for node in self.nodes:
            for edge in node.inputs:
                targets[edge.source.node].append((node.id, edge.source.handle))
        flow: dict[str, Any] = {
            "flowfile_version": version,
            "flowfile_id": FLOW_ID,
            "flowfile_name": "flow",
            "flowfile_settings": self.settings,
            "nodes": [_saved(node, place, targets[node.id]) for place, node in enumerate(self.nodes)],
        }
        if self.groups:
            flow["groups"] = self.groups
        extras = {"files": self.files, "arguments": self.arguments, "program": self.program}
        flow[EXTRAS_KEY] = {"format": CASE_FORMAT} | {key: value for key, value in extras.items() if value}
        return flow


def _saved(node: Node, place: int, targets: list[tuple[int, int]]) -> dict[str, Any]:
    saved: dict[str, Any] = {"id": node.id, "type": node.type, "x_position": 200 * place, **node.extra}
    if not node.inputs:
        saved.setdefault("is_start_node", True)
    for (source, handle), slot in node.inputs:
        if slot == "main":
            saved.setdefault("input_ids", []).append(source)
        elif slot in ("left", "right"):
            saved[f"{slot}_input_id"] = source
        else:
            connection = {"from_id": source, "input_handle": slot, "source_handle": f"output-{handle}"}
            saved.setdefault("input_connections", []).append(connection)
    if targets:
        saved["outputs"] = [target for target, _ in targets]
    if any(handle for _, handle in targets):
        saved["output_handles"] = [f"output-{handle}" for _, handle in targets]
    return saved | {"setting_input": node.settings}


def map_text(value: Any, change: Callable[[str], str]) -> Any:
    """A copy of nested data with each string changed."""
    if isinstance(value, dict):
        return {key: map_text(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [map_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


class Place(NamedTuple):
    """Where one value stands inside nested settings."""

    holder: Any
    key: Any
    path: tuple[Any, ...]

    @property
    def value(self) -> Any:
        return self.holder[self.key]

    @property
    def name(self) -> str:
        """The setting's name. Items of a list go by the name of the list."""
        return next(part for part in reversed(self.path) if isinstance(part, str))


def places(value: Any, path: tuple[Any, ...] = ()) -> Iterator[Place]:
    """Every value in nested settings, containers first. The content of an inline table is left out."""
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in items:
        if key != "raw_data_format":
            yield Place(value, key, (*path, key))
            yield from places(item, (*path, key))
