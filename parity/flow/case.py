"""A case: one flow as plain data, with the files and arguments that it runs on."""

import copy
import hashlib
import io
import pickle
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from parity.flow.node_types import NodeType, node_type
from parity.flow.shapes import FileSpec, InlineTable, Parameter, Waiver, is_total
from parity.flow.vocabulary import WIRING_SETTINGS

Settings = dict[str, Any]

CASE_FORMAT = 1
FLOW_ID = 1
DRAFT_ID = 2  # of the flow that is being drawn
EXTRAS_KEY = "_parity"  # Flowfile ignores unknown top-level keys, so the file still opens there
WAIVERS_KEY = "_parity_waivers"  # of a node; Flowfile ignores it too
_TITLE_WIDTH = 60
DEFAULT_SPLITS = 2  # of a random split that lists none
SCRATCH = "__parity_scratch__"  # stands for the scratch folder in code that leaves or enters a worker
PARAMETER = re.compile(r"\$\{([a-zA-Z_][a-zA-Z0-9_]*)\}")


class Port(NamedTuple):
    """One output of a node."""

    node: int
    handle: int = 0


class Edge(NamedTuple):
    source: Port
    slot: str = "main"  # main, left, right, or input-N on a subflow node


class CodeChange(NamedTuple):
    """A regular expression, and what takes its place. Whatever its group `kept` matches stays as it is."""

    pattern: str
    replacement: str
    node: int | str | None = None  # in the code of the node with this id, of all nodes of this type, or anywhere

    @staticmethod
    def all_made(changes: Iterable["CodeChange"], code: str) -> str:
        for change in changes:
            code = re.sub(change.pattern, change.in_place_of, code)
        return code

    def in_place_of(self, found: re.Match[str]) -> str:
        return found[0] if found.lastgroup == "kept" else found.expand(self.replacement)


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
    def title(self) -> str:
        """What its author knows it by: the file or the table that it writes, or else its description."""
        return self.written_name or textwrap.shorten(
            str(self.extra.get("description") or ""), _TITLE_WIDTH, placeholder="..."
        )

    @property
    def written_name(self) -> str:
        names = (place.value for place in places(self.settings) if place.path[1:] in (("name",), ("table_name",)))
        return str(next(names, None) or "") if self.traits.writes else ""

    @property
    def waivers(self) -> list[Waiver]:
        return list(self.extra.get(WAIVERS_KEY, ()))

    @property
    def is_waived(self) -> bool:
        """Whether its user has left this whole output out."""
        return any(map(is_total, self.waivers))

    @property
    def depends_on(self) -> list[int]:
        """The nodes that it reads from, and any that its settings name, as a model's user names its trainer."""
        ids = [edge.source.node for edge in self.inputs]
        if self.traits.names_node:
            named = [place.value for place in places(self.settings) if place.key == self.traits.names_node]
            ids += [value for value in named if isinstance(value, int)]
        return ids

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
class UserScript:
    """A script of the user's own, to be held against the flow."""

    text: str
    file: str
    folder: str  # in which it runs: that of the flow
    places: dict[str, str] = field(default_factory=dict)  # for each real file of the flow, where the case has it


@dataclass
class Case:
    nodes: list[Node]  # every node stands after its inputs
    settings: Settings = field(default_factory=dict)  # the flow's own: parameters, execution mode
    groups: list[Settings] = field(default_factory=list)
    files: dict[str, FileSpec] = field(default_factory=dict)  # by relative path; inputs lie below files/
    arguments: dict[str, Any] = field(default_factory=dict)  # parameter values in place of the defaults
    program: list[str] = field(default_factory=list)  # the FlowFrame statements that built the flow, if any
    today: date | None = None  # the day on which it runs, if not the one that all cases share
    script: UserScript | None = None
    carries_its_outputs: bool = False  # if so, an earlier output exists only if it is among the files
    # Where the flow was saved, for code that reads files beside it. A flow file does not store this.
    folder: Path | None = field(default=None, compare=False, repr=False)
    # The scratch file for each real one that it writes, and what its user should be told. Not stored either.
    mirrored: dict[str, str] = field(default_factory=dict, compare=False, repr=False)
    notes: list[str] = field(default_factory=list, compare=False, repr=False)
    waiver_file: Path | None = field(default=None, compare=False, repr=False)  # for a user's flow; it need not exist
    export_changes: tuple[CodeChange, ...] = ()  # to be made in each export. Never stored.

    def changed_export(self, text: str) -> str:
        return CodeChange.all_made([change for change in self.export_changes if change.node is None], text)

    def copy(self) -> "Case":
        duplicate: Case = pickle.loads(pickle.dumps(self))
        return duplicate

    def node(self, node_id: int) -> Node:
        return next(node for node in self.nodes if node.id == node_id)

    @property
    def parameters(self) -> list[Parameter]:
        return self.settings.get("parameters") or []

    @property
    def engine(self) -> str:
        """Which of Flowfile's engines runs it: "local", in the process, or "remote", with Flowfile's worker."""
        return str(self.settings.get("execution_location", "local"))

    def on_engine(self, engine: str) -> "Case":
        return self if engine == self.engine else replace(self, settings=self.settings | {"execution_location": engine})

    @property
    def holds_code(self) -> bool:
        """Whether running it runs any Python or SQL that its author wrote, also in a subflow."""
        if self.program or self.script or any(node.traits.holds_code for node in self.nodes):
            return True
        for spec in self.files.values():
            inner_types = [node.get("type") for node in spec.get("flow", {}).get("nodes", [])]
            if spec["format"] == "custom_node" or any(node_type(name).holds_code for name in inner_types):
                return True
        return False

    def tables(self) -> list[InlineTable]:
        """Every table that it holds, in a node or in a carried file. They are its own, not copies."""
        found = [(node.settings or {}).get("raw_data_format") for node in self.nodes]
        for spec in self.files.values():
            found += [spec.get("table"), *spec.get("tables", {}).values(), *spec.get("earlier", [])]
        return [table for table in found if table]

    def free_settings(self) -> Iterator[tuple[Node, "Place"]]:
        """Every setting that an edit may change, from the last node to the first."""
        for node in reversed(self.nodes):
            yield from ((node, place) for place in places(node.settings) if place.is_free)

    def fingerprint(self) -> bytes:
        """Equal for two cases that hold the same, down to a NaN or the sign of a zero."""
        content = io.BytesIO()
        pickler = pickle.Pickler(content)
        pickler.fast = True  # otherwise the bytes depend on which equal values are one object
        pickler.dump(self)
        return hashlib.sha256(content.getbuffer()).digest()

    def finals(self) -> list[Node]:
        consumed = {edge.source.node for node in self.nodes for edge in node.inputs}
        return [node for node in self.nodes if node.id not in consumed]

    def returned(self) -> dict[int, int]:
        """For each final node with a frame, the node that an export is told to return for it."""
        marks = {}
        for node in self.finals():
            if node.traits.writes:
                continue
            marks[node.id] = node.id
            if node.traits.only_shows and node.inputs:
                # A viewer has no variable in the export. Asking for one would break code that runs as it is.
                source = self.node(node.inputs[0].source.node)
                if not source.routes:
                    marks[node.id] = source.id
        return marks

    def upstream(self, node_ids: Iterable[int]) -> "Case":
        """The given nodes and all that they depend on."""
        wanted = set(node_ids)
        count = 0
        while count < len(wanted):  # a node that is only named may stand anywhere in the list
            count = len(wanted)
            for node in reversed(self.nodes):
                if node.id in wanted:
                    wanted.update(node.depends_on)
        return replace(self, nodes=[node for node in self.nodes if node.id in wanted])

    def without(self, node_ids: Iterable[int]) -> "Case":
        """All but the given nodes and what depends on them."""
        gone = set(node_ids)
        count = 0
        while count < len(gone):
            count = len(gone)
            for node in self.nodes:
                if not gone.isdisjoint(node.depends_on):
                    gone.add(node.id)
        return replace(self, nodes=[node for node in self.nodes if node.id not in gone])

    def renumbered(self) -> "Case":
        """With the ids 1, 2, 3 and so on, and without positions on the canvas."""
        ids = {node.id: place + 1 for place, node in enumerate(self.nodes)}
        moved = {f"out/{old}": f"out/{new}" for old, new in ids.items()}
        files = {}
        for path, spec in self.files.items():
            folder, slash, name = path.rpartition("/")
            files[f"{moved.get(folder, folder)}{slash}{name}"] = spec
        return replace(self, nodes=[_renumbered(node, ids, moved) for node in self.nodes], files=files)

    def parameter_texts(self) -> dict[str, str]:
        """Each parameter's value in this run, spelled as Flowfile stores a default."""
        texts = {}
        for parameter in self.parameters:
            name = parameter["name"]
            if isinstance(self.arguments.get(name), bool):
                texts[name] = str(self.arguments[name]).lower()
            else:
                texts[name] = str(self.arguments.get(name, parameter.get("default_value", "")))
        return texts

    def resolve(self, value: Any) -> Any:
        """A copy of some settings with each parameter reference replaced by its value."""
        texts = self.parameter_texts()
        if not texts:
            return value

        def value_of(reference: re.Match[str]) -> str:
            return texts.get(reference[1], reference[0])

        return map_text(value, lambda text: PARAMETER.sub(value_of, text))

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
        extras: Settings = {"files": self.files, "arguments": self.arguments, "program": self.program}
        extras["today"] = self.today and self.today.isoformat()
        extras["script"] = self.script and asdict(self.script) | {"text": ""}  # it is read from its file
        extras["carries_its_outputs"] = self.carries_its_outputs
        flow[EXTRAS_KEY] = {"format": CASE_FORMAT} | {key: value for key, value in extras.items() if value}
        return flow


def _renumbered(node: Node, ids: dict[int, int], folders: dict[str, str]) -> Node:
    settings = node.settings
    if node.traits.has_folder:
        settings = map_text(settings, lambda text: folders.get(text, text))
    elif node.traits.names_node and settings:
        settings = copy.deepcopy(settings)
        for place in places(settings):
            if place.key == node.traits.names_node:
                place.holder[place.key] = ids.get(place.value)
    inputs = [Edge(Port(ids[source], handle), slot) for (source, handle), slot in node.inputs]
    extra = {key: value for key, value in node.extra.items() if not key.endswith("_position")}
    return Node(ids[node.id], node.type, settings, inputs, extra)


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

    @property
    def is_free(self) -> bool:
        return WIRING_SETTINGS.isdisjoint(self.path)


def holders(value: Any, steps: list[str]) -> Iterator[Settings]:
    """The mappings at the end of a path. A step such as `file_type=csv` leaves out those that name another type."""
    for item in value if isinstance(value, list) else [value]:
        if not isinstance(item, dict):
            continue
        if not steps:
            yield item
            continue
        name, _, tag = steps[0].partition("=")
        if not tag:
            yield from holders(item.get(name), steps[1:])
        elif item.get(name, tag) == tag:
            yield from holders(item, steps[1:])


def places(value: Any, path: tuple[Any, ...] = ()) -> Iterator[Place]:
    """Every value in nested settings, containers first. The content of an inline table is left out."""
    if not isinstance(value, dict | list):
        return
    items = value.items() if isinstance(value, dict) else enumerate(value)
    for key, item in items:
        if key != "raw_data_format":
            yield Place(value, key, (*path, key))
            yield from places(item, (*path, key))
