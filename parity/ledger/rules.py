"""A rule: where a known cause can show, how to undo it, and the pinned flows that prove it."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer, model_validator

from parity.flow.case import Case
from parity.ledger.canonical import setting_paths
from parity.ledger.node_view import PROGRAM, ROW_FACTS, NodeView
from parity.ledger.undo import Undo
from parity.ledger.undo.base import Pattern, Values, Words
from parity.ledger.undo.context import Drop, Underived
from parity.ledger.undo.data import Types
from parity.ledger.undo.script import ExportText, Scope
from parity.outcome import Divergence, Verdict
from parity.runner.support import newest_release
from parity.sides import Side

ANY_NODE = "*"
NOT_DEFAULT = "set"  # in `when`: any value but the default
_WARNINGS = ("deprecated/", "match/")
_VERDICTS = [verdict.value for verdict in Verdict if verdict.diverges or f"{verdict}/" in _WARNINGS]


Sides = Annotated[list[Side], PlainSerializer(lambda sides: list(map(str, sides)))]
Condition = Annotated[Literal["set"] | dict[str, Any] | Values, Field(union_mode="left_to_right")]


class ScriptChange(BaseModel):
    """What a user can change in the exported script, so that it gives the engine's result."""

    model_config = ConfigDict(extra="forbid")
    advice: str
    sides: Sides = []  # by default, all that are pinned
    replace: dict[Pattern, str] = {}  # the same change, as the edit `export` makes it; by default, the rule's undoing
    scope: Scope = "node"
    always: bool = False  # `export` makes it wherever the rule's settings hold, since other rows would need it

    def is_for(self, side: Side) -> bool:
        return side in self.sides if self.sides else side.is_exporter


class Rule(BaseModel):
    """What stands before `undo` is a prefilter: it says when the experiment is worth making, and never decides it."""

    model_config = ConfigDict(extra="forbid")
    nodes: Words = Field(min_length=1)
    symptoms: Words = []  # with none, any divergence
    when: dict[str, Condition] = {}
    types: dict[str, Types] = {}  # of the column that a setting names
    least_inputs: int = 0
    undo: Annotated[Undo, BeforeValidator(lambda undo: Underived() if undo is None else undo)]
    steer: bool | None = None  # whether the search avoids such nodes; by default, unless the edit is coarse
    workaround: str = ""  # the undoing in words, only if it keeps the engine's result
    in_script: list[ScriptChange] = []
    flows: dict[str, Sides] = Field(min_length=1)  # the pinned flows, and the sides on which each one fails

    @model_validator(mode="after")
    def _check_symptoms(self) -> "Rule":
        for symptom in self.symptoms:
            if symptom.partition("/")[0] not in _VERDICTS or "/" not in symptom:
                raise ValueError(f"symptoms: {symptom!r} must start with one of {', '.join(_VERDICTS)}, and a slash")
        if isinstance(self.undo, Drop) and (not self.symptoms or any(s.endswith("/*") for s in self.symptoms)):
            raise ValueError("symptoms: a rule that drops the node must name its symptoms")
        return self

    @property
    def sides(self) -> set[Side]:
        return {side for sides in self.flows.values() for side in sides}

    @property
    def is_warning(self) -> bool:
        return bool(self.symptoms) and all(symptom.startswith(_WARNINGS) for symptom in self.symptoms)

    @property
    def steers(self) -> bool:
        if self.is_warning:
            return False
        return not self.undo.coarse if self.steer is None else self.steer

    @property
    def breadth(self) -> tuple[int, ...]:
        """Where two rules would undo a failure, the narrower one names it."""
        edit = self.undo.model_dump(exclude_defaults=True)
        conditions = len(self.when) + len(self.types) + len(edit)
        named_symptoms = bool(self.symptoms) and not any(symptom.endswith("/*") for symptom in self.symptoms)
        return isinstance(self.undo, Drop), self.undo.coarse, not named_symptoms, ANY_NODE in self.nodes, -conditions

    def pin(self, flow: str, side: Side) -> None:
        self.flows[flow] = [other for other in Side if other == side or other in self.flows.get(flow, [])]

    def unpin(self, flow: str, side: Side) -> None:
        flows = self.flows | {flow: [other for other in self.flows.get(flow, []) if other != side]}
        self.flows = {name: sides for name, sides in flows.items() if sides}

    def concerns(self, node_type: str) -> bool:
        return node_type in self.nodes or (ANY_NODE in self.nodes and node_type != PROGRAM)

    def has_symptom(self, cause: Divergence) -> bool:
        if not self.symptoms:
            return not cause.is_warning
        return any(cause.symptom == symptom or fnmatchcase(cause.symptom, symptom) for symptom in self.symptoms)

    def script_changes(self, side: Side) -> list[ScriptChange]:
        undoing = self.undo.replace if isinstance(self.undo, ExportText) else {}
        fitting = [change for change in self.in_script if change.is_for(side)]
        return [change.model_copy(update={"replace": change.replace or undoing}) for change in fitting]

    def has_settings(self, view: NodeView) -> bool:
        return (
            self.concerns(view.node.kind)
            and len(view.node.inputs) >= self.least_inputs
            and all(_holds(view, setting, wanted) for setting, wanted in self.when.items())
        )

    def fits(self, view: NodeView) -> bool:
        """Whether the node is as the rule describes, and its undoing would change something."""
        return (
            self.has_settings(view)
            and all(any(c.base in types for c in view.columns([setting])) for setting, types in self.types.items())
            and self.undo.applies(view)
        )

    def unknown_words(self, pinned: Case | None = None) -> list[str]:
        """The node types and settings that neither the newest known release has, nor the pinned flow."""
        nodes = pinned.nodes if pinned else []
        known_types = {*newest_release()["paths"], *(node.kind for node in nodes), "custom_node", PROGRAM}
        words = {PROGRAM, *ROW_FACTS}
        for node_type in newest_release()["paths"] if ANY_NODE in self.nodes else (*self.nodes, ANY_NODE):
            words.update(step for path in setting_paths(node_type) for step in path.split("."))
        for node in nodes:
            words.update(place.name for place in NodeView(Case([node]), node, []).places)
        unknown = [word for setting in self._settings() for word in setting.split(".") if word not in words]
        return [*(node for node in self.nodes if node not in known_types), *unknown]

    def _settings(self) -> Iterator[str]:
        yield from (*self.when, *self.types, *self.undo.settings_named())
        for wanted in self.when.values():
            yield from wanted if isinstance(wanted, dict) else ()


def _holds(view: NodeView, setting: str, wanted: str | dict[str, Any] | list[Any]) -> bool:
    if isinstance(wanted, dict):  # some row of a list has all these values
        rows = [place for place in view.places if setting in place.path[:-1]]
        return any(view.row_has(place, wanted) for place in rows)
    found = [*view.find([setting]), *view.find([setting], lists=True)]
    if wanted == NOT_DEFAULT:
        return not all(map(view.is_default, found))
    return any(view.value(place) in wanted for place in found)


def views_of(cause: Divergence) -> list[NodeView]:
    """Where a cause may lie: in the program, in its node, or in any node if none is to blame."""
    case = cause.case
    if cause.side == Side.API:
        return [NodeView.of_program(case)]
    if cause.node is not None:
        return [NodeView(case, case.node(cause.node), cause.inputs)]
    nodes = (node for node in reversed(case.nodes) if node.settings is not None)
    return [NodeView(case, node, cause.inputs_by_node.get(node.id, [])) for node in nodes]
