"""Edits of what is around a node: parameters, variables, groups, and the nodes above and below it."""

import builtins
import keyword
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar, Literal

from pydantic import Field

from parity.flow import edits, freezing
from parity.flow.case import PARAMETER, Case, Edge, Node, Place, Port, places
from parity.flow.edits import Edit
from parity.ledger.node_view import NodeView
from parity.ledger.undo.base import FrameSource, Pattern, Undoing, Wording, Words, either

_ALL_ROWS = 10**9
_ADJACENT = re.compile(r"\$\{\w+\}(?:\$\{|_)")
_NUMBERED_INPUT = re.compile(r"(?<=\binput_df_)\d+")


def ancestors(view: NodeView) -> list[Node]:
    return view.case.upstream([view.node.id]).nodes[:-1]


class Inline(Undoing):
    """Write out the parameters that the node refers to: in the given settings or any, of the given types or any."""

    family: ClassVar[str] = "parameters"
    edit: Literal["inline"] = "inline"
    setting: Words = Field(default=[])
    types: list[Literal["string", "integer", "float", "boolean", "enum"]] = Field(default=[])
    blank: bool = False  # only numbers that have no default
    whole: bool = False  # only where a parameter is all that a setting holds
    adjacent: bool = False  # only where another one, or an underscore, follows right after it
    above: bool = False  # in the nodes above it instead

    def _names(self, case: Case) -> list[str]:
        chosen = [p for p in case.parameters if not self.types or p.get("type", "string") in self.types]
        if self.blank:
            chosen = [p for p in chosen if p.get("type", "string") != "string" and not p.get("default_value")]
        return [parameter["name"] for parameter in chosen]

    def targets(self, view: NodeView) -> list[tuple[Node, Place]]:
        names = set(self._names(view.case))
        if not names:
            return []
        if self.above:
            found = [(node, place) for node in ancestors(view) for place in places(node.settings)]
        else:
            found = [(view.node, place) for place in view.places]
        return [
            (node, place)
            for node, place in found
            if isinstance(place.value, str)
            and names.intersection(PARAMETER.findall(place.value))
            and (not self.adjacent or _ADJACENT.search(place.value))
            and (not self.whole or PARAMETER.fullmatch(place.value.strip()))
            and (not self.setting or place.name in self.setting)
        ]

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        draft, names = view.draft(), self._names(view.case)
        said = []
        for node, place in self.targets(draft):
            text = edits.written_out(draft.case, node, place, names)
            said.append(f"node {node.id} has {text!r} written out for {place.value!r}")
            place.holder[place.key] = text
            if PARAMETER.search(node.extra.get("description") or ""):  # the Designer writes the settings there
                node.extra["description"] = draft.case.resolve(node.extra["description"])
        yield Edit(draft.finished(), " and ".join(dict.fromkeys(said)))

    def wording(self) -> Wording:
        advice = "Write the value out in place of the parameter."
        if self.adjacent:
            return Wording("another parameter or an underscore follows a parameter", "adjacent parameters", advice)
        subject = "a parameter without a default" if self.blank else "a parameter"
        if self.above:
            return Wording(f"{subject} stands in a node above it", "parameter above", advice)
        cause = f"{subject} stands in its {either(self.setting or ['settings'])}"
        return Wording(cause, f"parameter {next(iter(self.setting), '')}", advice)


class PlainVariables(Undoing):
    """Rename the parameters, node references or functions in Polars code: those that match, or all."""

    family: ClassVar[str] = "name-clashes"
    whole_flow: ClassVar[bool] = True
    edit: Literal["plain-variables"] = "plain-variables"
    of: Literal["parameter", "reference", "function"]
    reserved: bool = False  # Python's keywords and builtins match
    pattern: Pattern | None = None

    def targets(self, view: NodeView) -> list[str]:
        case = view.case
        if self.of == "parameter":
            names = [p["name"] for p in case.parameters if not edits.PLAIN_PARAMETER.fullmatch(p["name"])]
        elif self.of == "reference":
            names = [node.extra["node_reference"] for node in case.nodes if node.extra.get("node_reference")]
        else:
            names = [name for place in _code(case) for name in re.findall(r"(?m)^\s*def (?!plain_)(\w+)", place.value)]
        return list(filter(self._matches, dict.fromkeys(names)))

    def _matches(self, name: str) -> bool:
        if self.reserved and (keyword.iskeyword(name) or hasattr(builtins, name)):
            return True
        return bool(re.fullmatch(self.pattern, name)) if self.pattern else not self.reserved

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        case, names = replace(view.case, program=[]).copy(), self.targets(view)
        for number, name in enumerate(names, start=1):
            if self.of == "parameter":
                case = edits.rename_parameter(case, name)
            elif self.of == "reference":
                for node in (node for node in case.nodes if node.extra.get("node_reference") == name):
                    del node.extra["node_reference"]
            else:
                for place in _code(case):
                    place.holder[place.key] = re.sub(rf"(?<![.\w]){name}(?=\()", f"plain_{number}", place.value)
        yield Edit(case, f"the {self.of} {either([repr(name) for name in names])} has another name")

    def wording(self) -> Wording:
        user, key = ("Python", "reserved-name") if self.reserved else ("the script", "name-clash")
        cause = f"a {self.of} has a name that {user} uses too"
        return Wording(cause, f"{self.of} {key}", f"Give the {self.of} another name.")


def _code(case: Case) -> list[Place]:
    found = (place for node in case.nodes if node.type == "polars_code" for place in places(node.settings))
    return [place for place in found if place.key == "polars_code" and isinstance(place.value, str)]


class Strip(Undoing):
    """Take something out of the whole flow."""

    whole_flow: ClassVar[bool] = True
    edit: Literal["strip"] = "strip"
    what: Literal["groups", "descriptions", "development-mode", "arguments", "parameters", "field-configs"]

    def _stripped(self, case: Case) -> Case:
        if self.what == "arguments":
            return case.with_arguments_as_defaults() if case.arguments else case
        if self.what == "parameters":
            return _without_parameters(case) if case.parameters else case
        if self.what == "development-mode":
            developing = case.settings.get("execution_mode") == "Development"
            return replace(case, settings=case.settings | {"execution_mode": "Performance"}) if developing else case
        if self.what == "field-configs":
            return _without_field_configs(case)
        key = "group_id" if self.what == "groups" else "description"
        if not any(node.extra.get(key) for node in case.nodes):
            return case
        nodes = [replace(node, extra={k: v for k, v in node.extra.items() if k != key}) for node in case.nodes]
        return edits.tidy(replace(case, nodes=nodes))

    def applies(self, view: NodeView) -> bool:
        return self._stripped(view.case) is not view.case

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        yield Edit(replace(self._stripped(view.case), program=[]), f"the flow does without {self.what}")

    def wording(self) -> Wording:
        advice = {
            "field-configs": "",
            "arguments": "Write the values out, and remove the parameters.",
            "parameters": "Write the values out, and remove the parameters.",
            "development-mode": "Run the flow in Performance mode.",
        }.get(self.what, f"Remove the {self.what}.")
        return Wording(f"the flow uses {self.what}", f"flow with {self.what}", advice)


def _without_field_configs(case: Case) -> Case:
    configured = [node.id for node in case.nodes if (node.settings or {}).get("output_field_config")]
    if not configured:
        return case
    case = case.copy()
    for node_id in configured:
        (case.node(node_id).settings or {}).pop("output_field_config")
    return case


def _without_parameters(case: Case) -> Case:
    """A gate that read one is left open."""
    case = edits.inline_parameters(case, list(case.parameter_texts()))
    for gate in filter(None, ((node.settings or {}).get("gate_input") for node in case.nodes)):
        if gate.get("condition_source") != "formula":
            gate.update(condition_source="formula", formula="1 = 1", parameter="")
    case.settings.pop("parameters", None)
    return case


class Freeze(Undoing):
    """Put the engine's frames in the place of the nodes `above` it that have these types, or else of its inputs."""

    family: ClassVar[str] = "composition"
    coarse: ClassVar[bool] = True
    edit: Literal["freeze"] = "freeze"
    above: Words = Field(default=[])
    input: Literal["skipped", "mispredicted", "second-output"] | None = None  # only if an input is so

    def _input_is_so(self, view: NodeView) -> bool:
        if self.input == "second-output":
            return any(edge.source.handle for edge in view.node.inputs)
        return self.input is None or any(getattr(table, self.input) for table in view.inputs)

    def _culprits(self, view: NodeView) -> list[Node]:
        return [node for node in ancestors(view) if node.kind in self.above]

    def applies(self, view: NodeView) -> bool:
        if not self._input_is_so(view):
            return False
        return bool(self._culprits(view)) if self.above else not freezing.has_own_tables(view.case, view.node)

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        culprits = [node.id for node in self._culprits(view)]
        ports = [port for node_id in culprits for port in edits.consumed_ports(view.case, node_id)]
        frames = engine.frames(view.case, [*ports, *(edge.source for edge in view.node.inputs)])
        if culprits:
            case = freezing.freeze(view.case, {port: frames[port] for port in ports if port in frames})
            if not any(node.id in culprits for node in case.upstream([view.node.id]).nodes):
                yield Edit(case, f"the rows of node {either(culprits)} come from a file, or from a manual input")
        if frozen := freezing.freeze_inputs(view.case, view.node.id, frames):
            yield Edit(frozen, f"node {view.node.id} reads its input from a file, or from a manual input")

    def wording(self) -> Wording:
        advice = "Split the flow above the node: write its input to a Parquet file, and read that."
        if self.input == "skipped" or "gate" in self.above:
            advice = ""  # a file cannot stand for a gate that opens on another day
        if self.above:
            return Wording(f"it stands below a {either(self.above)} node", f"below {self.above[0]}", advice)
        cause = {
            "skipped": "a closed gate holds back its input",
            "mispredicted": "the schema of its input is mispredicted",
            "second-output": "it reads a node's second output",
            None: "other nodes make or share its input",
        }[self.input]
        return Wording(cause, f"{self.input or 'shared'} input", advice)


class Append(Undoing):
    """Put a node that changes nothing below a final node."""

    family: ClassVar[str] = "composition"
    coarse: ClassVar[bool] = True
    edit: Literal["append"] = "append"

    def applies(self, view: NodeView) -> bool:
        return not view.node.traits.ends_flow and not edits.consumed_ports(view.case, view.node.id)

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        node_id, inputs = edits.free_id(view.case), [Edge(Port(view.node.id))]
        if view.node.routes:
            below = Node(node_id, "explore_data", {}, inputs)
        else:
            below = Node(node_id, "sample", {"sample_size": _ALL_ROWS}, inputs)
        case = replace(view.case, nodes=[*view.case.nodes, below], program=[])
        yield Edit(case, f"another node, such as {below.type}, stands below node {view.node.id}")

    def wording(self) -> Wording:
        return Wording("it ends the flow", "final", "Put another node below it.")


class Disconnect(Undoing):
    """Take away the input at the handle `slot`, or those past the first `at_most`."""

    family: ClassVar[str] = "composition"
    edit: Literal["disconnect"] = "disconnect"
    slot: str | None = None
    at_most: int | None = None

    def _kept(self, view: NodeView) -> list[Edge]:
        return [edge for edge in view.node.inputs if edge.slot != self.slot][: self.at_most]

    def applies(self, view: NodeView) -> bool:
        return self._kept(view) != view.node.inputs

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        draft = view.draft()
        draft.node.inputs = self._kept(view)
        last = len(draft.node.inputs)
        for place in draft.find(["polars_code"]):  # it reads the last input that is left in the place of the others
            place.holder[place.key] = _NUMBERED_INPUT.sub(lambda found: str(min(int(found[0]), last)), place.value)
        case = edits.tidy(draft.finished().upstream(node.id for node in view.case.finals()))
        yield Edit(case, f"node {view.node.id} has no {self._inputs()}")

    def _inputs(self) -> str:
        return f"connection to {self.slot}" if self.slot else f"more than {self.at_most} inputs"

    def wording(self) -> Wording:
        return Wording(f"it has {'a ' if self.slot else ''}{self._inputs()}", self.slot or "many-inputs")


class Wait(Undoing):
    """Put a wait_for above a node, so that its input waits for the node that its settings name."""

    family: ClassVar[str] = "composition"
    edit: Literal["wait"] = "wait"

    def applies(self, view: NodeView) -> bool:
        return len(view.node.depends_on) > len(view.node.inputs) > 0

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        draft, named = view.draft(), view.node.depends_on[-1]
        waiting = Node(edits.free_id(view.case), "wait_for", {}, [view.node.inputs[0], Edge(Port(named), "right")])
        draft.node.inputs[0] = Edge(Port(waiting.id))
        above = draft.case.upstream(waiting.depends_on).nodes
        nodes = [*above, waiting, *(node for node in draft.case.nodes if node not in above)]
        yield Edit(replace(draft.case, nodes=nodes), f"the input of node {view.node.id} waits for node {named}")

    def wording(self) -> Wording:
        advice = "Put a Wait For node above it, which waits for the node that it names."
        return Wording("it names a node that its input does not wait for", "no-wait", advice)


class Drop(Undoing):
    """Put the engine's frame in the place of the node. This proves nothing, so the bundled ledger has none."""

    family: ClassVar[str] = "other"
    coarse: ClassVar[bool] = True
    edit: Literal["drop"] = "drop"

    def applies(self, view: NodeView) -> bool:
        return True

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        frames = engine.frames(view.case, edits.consumed_ports(view.case, view.node.id))
        yield Edit(edits.tidy(freezing.with_frames(view.case, frames).without([view.node.id])))


class Underived(Undoing):
    """Format 1 gave no undoing. This one explains nothing, and stands in until one is derived from a pinned flow."""

    coarse: ClassVar[bool] = True
    edit: Literal["underived"] = "underived"
    is_tried: bool = Field(default=False, exclude=True)  # if so, its flow no longer fails

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        return iter(())
