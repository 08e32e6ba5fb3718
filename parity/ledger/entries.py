"""The ledger: Flowfile's known divergences, one entry per root cause."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from packaging.specifiers import SpecifierSet
from packaging.version import Version
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PlainSerializer, ValidationError, model_validator

from parity.errors import InputError, first_problem
from parity.flow.case import Case, Node
from parity.flow.loading import load_case
from parity.ledger.advice import advice_on
from parity.ledger.corpus_folders import LEDGER, corpus_folders, load_corpus_flow
from parity.ledger.node_view import PROGRAM, NodeView
from parity.ledger.rules import ANY_NODE, Rule, views_of
from parity.ledger.undo.context import Freeze
from parity.outcome import WHOLE_FLOW, About, Divergence, Profile
from parity.runner.client import Worker
from parity.sides import EXPORTERS, Side
from parity.storage import OneLine, read_data, refuse_newer, to_yaml, write_text

LEDGER_FORMAT = 2
FAMILIES = {
    "settings": "A setting that one side ignores, or reads otherwise.",
    "unfinished-settings": "A node that is left blank in part, on which the sides make different guesses.",
    "stale-settings": "Settings that no longer fit the node's input or its mode.",
    "unescaped-text": "A name or a value is pasted into code or into a formula unescaped.",
    "filter-values": "Each side converts the text of a filter's value in its own way.",
    "parameters": "A flow parameter is treated as text, or resolved at another time.",
    "predicted-schema": "Flowfile's predicted schema is wrong, or an export trusts it.",
    "name-clashes": "Two columns, or two variables of the script, get one name.",
    "types": "A data type that one side does not handle.",
    "edge-values": "Nulls, empty inputs and long inputs.",
    "formulas": "A formula function that the engine and the exports implement separately.",
    "user-code": "The user's Polars code or SQL is read otherwise by an export.",
    "gates-and-subflows": "Nodes below a gate, a subflow or a custom node.",
    "eager-frames": "A DataFrame where a LazyFrame is expected.",
    "composition": "Nodes that are right alone and wrong together.",
    "column-order": "The same columns in another order.",
    "deprecations": "The exported script uses a call that Polars has deprecated.",
    "newer-polars": "The Polars script relies on something that a later Polars changed.",
    "other": "Causes that share nothing with another.",
}
EXPORTS = "the exports"
Needs = Literal["odd-names", "stale-settings", "hand-edited-file"]
# These exports run on the same FlowFrame code, so a cause that is pinned on one is tried on the others too.
_ON_FLOWFRAME = {Side.FLOWFRAME, Side.PROJECT, Side.NOTEBOOK}
_KIND_OF_WARNING = {"deprecated": "deprecation", "match": "column-order"}
_MINOR_KINDS = ("schema", *_KIND_OF_WARNING.values())
SILENT_WEIGHT = 5  # a wrong result that nobody notices is taken to cost as much as this many errors


def _specifier(text: str) -> str:
    SpecifierSet(text)
    return text


def _release(text: str) -> str:
    Version(text)
    return text


def _family(name: str) -> str:
    if name not in FAMILIES:
        raise ValueError(f"unknown family {name!r}; choose from {', '.join(FAMILIES)}")
    return name


Specifier = Annotated[str, AfterValidator(_specifier)]
SideName = Annotated[Side, PlainSerializer(str)]
Release = Annotated[str, AfterValidator(_release)]  # a version, and after a plus the hash of its source


def release_of(flowfile: About) -> str:
    return f"{Version(flowfile.version).public}+{flowfile.source_hash}".rstrip("+")


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid")
    id: str = Field(pattern=r"^[a-z0-9][a-z0-9-]*$")
    title: str = Field(pattern=r"^[^\n]+$")
    family: Annotated[str, AfterValidator(_family)] = "other"
    releases: Specifier
    polars: Specifier | None = None  # the versions of Polars under the Polars script on which it holds
    pinned_on: Release | None = None  # by default, the release that the ledger describes
    wrong_side: Literal["export", "engine"] = "export"
    engine_too: str | None = None  # how the engine is wrong, where the export is the wrong side
    silent: bool = False
    needs: Needs | None = None
    reach: int | None = None  # of 1,000 plain generated flows, how many meet it
    source: str | None = None  # the place in Flowfile that one edit would fix
    source_on: dict[SideName, str] = {}  # for the sides that need an edit in another place
    intended: str | None = Field(default=None, min_length=1)  # why the sides are meant to differ
    issue: str | None = Field(default=None, pattern=r"^https?://\S+$")
    rules: list[Rule] = Field(min_length=1)

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, data: Any) -> Any:
        """Format 1 described a cause in words. Its signatures stay, and each pinned flow will give an undoing."""
        if not isinstance(data, dict) or not isinstance(data.get("flows"), dict) or "exporters" not in data:
            return data
        old = [rule for rule in data.get("rules") or [] if isinstance(rule, dict)]
        nodes = [node for rule in old for node in rule.get("nodes", [])]
        if WHOLE_FLOW in nodes:
            nodes = [ANY_NODE, PROGRAM]
        symptoms = [symptom for rule in old for symptom in rule.get("symptoms", [])]
        shared = {"nodes": list(dict.fromkeys(nodes)), "symptoms": list(dict.fromkeys(symptoms)), "undo": None}
        rules = [shared | {"flows": {flow: sides}} for flow, sides in data["flows"].items()]
        return {key: value for key, value in data.items() if key not in ("flows", "exporters")} | {"rules": rules}

    @property
    def flows(self) -> dict[str, list[Side]]:
        """The pinned flows, and the sides on which each one fails."""
        flows: dict[str, list[Side]] = {}
        for flow, sides in (pin for rule in self.rules for pin in rule.flows.items()):
            flows[flow] = list(dict.fromkeys([*flows.get(flow, []), *sides]))
        return flows

    @property
    def exporters(self) -> list[Side]:
        pinned = {side for rule in self.rules for side in rule.sides}
        return [side for side in Side if side in pinned]

    @property
    def nodes(self) -> list[str]:
        return list(dict.fromkeys(node for rule in self.rules for node in rule.nodes))

    @property
    def node_types(self) -> list[str]:
        """Where it shows, and the node types above that cause it."""
        above = (name for rule in self.rules if isinstance(rule.undo, Freeze) for name in rule.undo.above)
        return list(dict.fromkeys([*self.nodes, *above]))

    @property
    def kind(self) -> str:
        # Later symptoms may say what becomes of a deprecation on a newer Polars.
        verdict = next(iter(self.rules[0].symptoms), "").partition("/")[0]
        kinds = {side.finding_kind for side in self.exporters}
        return _KIND_OF_WARNING.get(verdict) or (kinds.pop() if len(kinds) == 1 else "divergence")

    @property
    def scope(self) -> str:
        """What it is about. The goal is to have none of the first, EXPORTS."""
        if self.intended or self.polars:
            return "intended differences" if self.intended else "other versions of Polars"
        if self.kind in _KIND_OF_WARNING.values():
            return "deprecations and orders of columns"
        if any(side.is_exporter for side in self.exporters):
            return EXPORTS
        return {Side.SCHEMA: "predicted schemas", Side.API: "the Python API"}.get(
            self.exporters[0], "saving and pushing"
        )

    @property
    def engine_fault(self) -> str:
        if self.engine_too:
            return f"The engine is wrong too: {self.engine_too}."
        return "The engine is the wrong side." if self.wrong_side == "engine" and self.scope == EXPORTS else ""

    @property
    def workaround(self) -> str:
        """All that a user can safely do about it, or else when it occurs."""
        return " ".join(advice_on(self.rules, self.exporters))

    def source_for(self, side: Side) -> str | None:
        """The project and the notebook are built from the FlowFrame script's code, unless the entry says otherwise."""
        shared = self.source_on.get(Side.FLOWFRAME) if side in _ON_FLOWFRAME else None
        return self.source_on.get(side) or shared or self.source

    @property
    def sources(self) -> dict[str, list[Side]]:
        """Each place to mend, with the sides that it is for."""
        sources: dict[str, list[Side]] = {}
        for side in self.exporters:
            if source := self.source_for(side):
                sources.setdefault(source, []).append(side)
        return sources

    @property
    def is_pressing(self) -> bool:
        """Whether a flow with ordinary names and settings gets a wrong result or an error from it."""
        return self.kind not in _MINOR_KINDS and self.needs is None

    @property
    def harm(self) -> int:
        """How many flows meet it, the silent ones counting more."""
        return ((self.reach or 0) + 1) * (SILENT_WEIGHT if self.silent else 1)

    @property
    def urgency(self) -> tuple[object, ...]:
        """What to fix first: bugs that ordinary flows meet, by their harm. What is intended comes last."""
        is_minor = self.kind in _MINOR_KINDS
        return self.intended is not None, self.scope != EXPORTS, is_minor, self.needs is not None, -self.harm, self.id

    @property
    def label(self) -> str:
        """Silent or loud, or else its kind."""
        if self.silent:
            return "silent"
        return self.kind if self.kind in _MINOR_KINDS else "loud"

    def may_show_on(self, side: Side) -> bool:
        # A cell that counts as edited is built anew from its FlowFrame code, and so takes on that code's bugs.
        kin = _ON_FLOWFRAME | {side} if side in (*_ON_FLOWFRAME, Side.TOUCHED) else {side}
        return not kin.isdisjoint(self.exporters)

    def affects(self, version: str, polars: str | None = None) -> bool:
        if polars and not SpecifierSet(self.polars or "").contains(polars, prereleases=True):
            return False
        return SpecifierSet(self.releases).contains(version, prereleases=True)


class LedgerFile(BaseModel):
    """The content of one ledger.yaml."""

    model_config = ConfigDict(extra="forbid")
    format: int
    pinned_on: Release | None = None
    retired: list[str] = []  # entries of the bundled ledger that no longer hold here
    entries: list[Entry] = []

    @classmethod
    def read(cls, folder: Path) -> "LedgerFile":
        path = folder / LEDGER
        if not path.exists():
            return cls(format=LEDGER_FORMAT)
        data = read_data(path)
        refuse_newer(path, data, "ledger", LEDGER_FORMAT)
        try:
            file = cls.model_validate(data)
        except ValidationError as error:
            raise InputError(f"{path}: {_name_entry(data, first_problem(error))}") from error
        for entry_id, count in Counter(entry.id for entry in file.entries).items():
            if count > 1:
                raise InputError(f"{path}: entry {entry_id!r}: id: used {count} times")
        return file

    def revise(self, changed: Sequence[Entry], inherited: Collection[str]) -> None:
        """An entry without rules is dropped. If a ledger below this one has it too, it is listed as retired."""
        kept = {entry.id: entry for entry in (*self.entries, *changed)}
        self.entries = [entry for entry in kept.values() if entry.rules]
        gone = {entry.id for entry in changed if not entry.rules and entry.id in inherited}
        self.retired = sorted({*self.retired, *gone} - {entry.id for entry in changed if entry.rules})

    def write(self, folder: Path) -> None:
        self.format = LEDGER_FORMAT
        self.entries.sort(key=lambda entry: entry.id)
        data = self.model_dump(exclude_defaults=True, by_alias=True)
        for entry in data.get("entries", []):
            if entry.get("pinned_on") == self.pinned_on:
                entry.pop("pinned_on", None)
            for rule in entry["rules"]:
                rule.update({key: OneLine(rule[key]) for key in ("when", "types", "undo") if rule.get(key)})
        write_text(folder / LEDGER, to_yaml(data).replace("\n- id:", "\n\n- id:"))


def _name_entry(data: Any, problem: str) -> str:
    top, _, rest = problem.partition(".")
    number, _, field = rest.partition(".")
    if top != "entries" or not number.isdigit():
        return problem
    name = data["entries"][int(number)].get("id")
    return f"entry {name!r}: {field}" if name else f"entry {int(number) + 1}: {field}"


class Ledger:
    def __init__(
        self, entries: list[Entry] | None = None, folders: list[Path] | None = None, pinned_on: str | None = None
    ) -> None:
        self.entries, self.folders = entries or [], folders or []
        self.pinned_on = pinned_on  # the release that the ledger describes
        self._steering: dict[tuple[str, tuple[Side, ...]], list[Rule]] = {}

    @classmethod
    def load(cls, folders: list[Path] | None = None) -> "Ledger":
        """The bundled ledger, and over it the user's own."""
        ledger = cls([], folders or corpus_folders())
        for folder in ledger.folders:
            file = LedgerFile.read(folder)
            ledger.pinned_on = newer(ledger.pinned_on, file.pinned_on)
            kept = {entry.id: entry for entry in ledger.entries if entry.id not in file.retired}
            for entry in file.entries:
                ledger._check(entry, folder)
                kept[entry.id] = entry
            ledger.entries = list(kept.values())
        for entry in ledger.entries:
            entry.pinned_on = entry.pinned_on or ledger.pinned_on
        return ledger

    def _check(self, entry: Entry, folder: Path) -> None:
        where = f"{folder / LEDGER}: entry {entry.id!r}"
        if Side.ENGINE in entry.exporters:
            raise InputError(f"{where}: flows: a change of the engine's result has no place in the ledger")
        for flow in entry.flows:
            if not any((place / flow).is_file() for place in self.folders):
                raise InputError(f"{where}: flows: {flow} does not exist")
        for rule in (rule for rule in entry.rules if rule.unknown_words()):
            # A later Flowfile has node types and settings that this package has never seen.
            if unknown := rule.unknown_words(load_case(self.flow_path(next(iter(rule.flows))))):
                raise InputError(f"{where}: {unknown[0]!r} is no node type, and no setting of {', '.join(rule.nodes)}")

    def for_release(self, version: str, polars: str | None = None) -> "Ledger":
        return Ledger([entry for entry in self.entries if entry.affects(version, polars)], self.folders, self.pinned_on)

    def live(self) -> "Ledger":
        """Without what was fixed before the release that it describes."""
        return self.for_release(Version(self.pinned_on).public) if self.pinned_on else self

    def for_worker(self, worker: Worker) -> "Ledger":
        return self.for_release(worker.about.version, worker.about.script_polars)

    def of_entries(self, entries: list[Entry] | None = None) -> "Ledger":
        """These entries, or all, as a ledger that describes no release. Nothing is then held against one."""
        return Ledger(self.entries if entries is None else entries, self.folders)

    def is_newer_than(self, version: str) -> bool:
        """Whether it was pinned on a later Flowfile, so that nothing in that version can be a regression."""
        return self.pinned_on is not None and Version(version) < Version(Version(self.pinned_on).public)

    def ranked(self) -> list[Entry]:
        return sorted(self.entries, key=lambda entry: entry.urgency)

    def entry(self, entry_id: str) -> Entry:
        found = next((entry for entry in self.entries if entry.id == entry_id), None)
        if found is None:
            raise InputError(f"the ledger has no entry {entry_id!r}; `parity ledger list --all` shows them")
        return found

    def load_flow(self, flow: str) -> Case:
        return load_corpus_flow(self.flow_path(flow))

    def flow_path(self, flow: str) -> Path:
        return next(folder / flow for folder in reversed(self.folders) if (folder / flow).is_file())

    def pinning(self, flow: str, side: Side) -> list[Entry]:
        return [entry for entry in self.entries if any(side in rule.flows.get(flow, ()) for rule in entry.rules)]

    def suspects(self, cause: Divergence) -> Iterator[tuple[Entry, Rule, NodeView]]:
        """The rules that are worth an experiment, the narrowest first."""
        views = views_of(cause)
        kinds = {view.node.kind for view in views}
        rules = [
            (entry, rule)
            for entry in self.entries
            for rule in entry.rules
            if (ANY_NODE in rule.nodes or not kinds.isdisjoint(rule.nodes))
            and rule.has_symptom(cause)
            and entry.may_show_on(cause.side)
        ]
        for entry, rule in sorted(rules, key=lambda pair: (cause.side not in pair[1].sides, pair[1].breadth)):
            yield from ((entry, rule, view) for view in views if rule.fits(view))

    def triggered(self, case: Case, node: Node, inputs: list[Profile], sides: tuple[Side, ...] = EXPORTERS) -> bool:
        """Whether a node that is being drawn would probably just meet a known divergence again."""
        if (node.kind, sides) not in self._steering:
            live = [entry for entry in self.entries if not set(sides).isdisjoint(entry.exporters)]
            rules = [rule for entry in live for rule in entry.rules if rule.steers and rule.concerns(node.kind)]
            self._steering[node.kind, sides] = rules
        view = NodeView(case, node, inputs)
        return any(rule.fits(view) for rule in self._steering[node.kind, sides])


def newer(first: str | None, second: str | None) -> str | None:
    """The first, unless the second has a higher version."""
    if first and second:
        return second if Version(Version(second).public) > Version(Version(first).public) else first
    return first or second
