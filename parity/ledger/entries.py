"""The ledger: Flowfile's known divergences, one entry per root cause."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

from packaging.specifiers import SpecifierSet
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from parity.errors import InputError, first_problem
from parity.flow.case import Case, Node
from parity.ledger import triggers
from parity.ledger.corpus_folders import LEDGER, corpus_folders
from parity.ledger.features import Features, cause_features, node_features
from parity.outcome import Divergence, Profile
from parity.runner.client import Worker
from parity.sides import EXPORTERS, Side
from parity.storage import read_data, refuse_newer, to_yaml, write_text

LEDGER_FORMAT = 1
FAMILIES = {"other": "Causes that share nothing with another."}
_Symptom = Annotated[str, StringConstraints(pattern=r"^(mismatch|code-error|export-error|engine-error|deprecated)/")]
_WORD = r"\s*!?\**[^\s|&!*][^\s|&]*\s*"  # a wildcard alone would hold for every case
_Term = Annotated[str, StringConstraints(pattern=rf"^{_WORD}([|&]{_WORD})*$")]


def _specifier(text: str) -> str:
    SpecifierSet(text)
    return text


class Rule(BaseModel):
    """Signatures (each node type with each symptom), and the trigger under which they are this cause."""

    model_config = ConfigDict(extra="forbid")
    nodes: list[str] = Field(min_length=1)
    symptoms: list[_Symptom] = Field(min_length=1)
    when: list[_Term] = Field(min_length=1)
    steer: bool = True  # false where most cases with this trigger agree, and so are worth drawing

    def concerns(self, node_type: str) -> bool:
        return node_type in self.nodes or "*" in self.nodes

    def owns(self, cause: Divergence) -> bool:
        return self.concerns(cause.node_type) and any(
            triggers.wildcard(s).fullmatch(cause.symptom) for s in self.symptoms
        )


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid")
    id: str = Field(pattern=r"^[a-z0-9][a-z0-9-]*$")
    title: str = Field(pattern=r"^[^\n]+$")
    exporters: list[Side] = Field(min_length=1)
    releases: Annotated[str, AfterValidator(_specifier)]
    wrong_side: Literal["export", "engine"]
    silent: bool
    source: str | None = None  # the place in Flowfile that one edit would fix
    issue: str | None = Field(None, pattern=r"^https?://\S+$")
    flows: dict[str, list[Side]] = Field(min_length=1)  # pinned flows, and the sides on which each one fails
    rules: list[Rule] = Field(min_length=1)
    family: str = "other"
    reach: int | None = None  # of 1,000 plain generated flows, how many meet it
    needs: str | None = None
    polars: str | None = None

    @property
    def nodes(self) -> list[str]:
        return sorted({node for rule in self.rules for node in rule.nodes})

    @property
    def workaround(self) -> str:
        return ""

    @cached_property
    def kind(self) -> str:
        if self.exporters in ([Side.SCHEMA], [Side.API]):
            return self.exporters[0]
        deprecations = all(symptom.startswith("deprecated") for rule in self.rules for symptom in rule.symptoms)
        return "deprecation" if deprecations else "divergence"

    def affects(self, version: str) -> bool:
        return SpecifierSet(self.releases).contains(version, prereleases=True)

    def rule_for(self, cause: Divergence, features: Features) -> Rule | None:
        rules = self.rules if cause.side in self.exporters else []
        return next((rule for rule in rules if rule.owns(cause) and triggers.holds(rule.when, features)), None)


class LedgerFile(BaseModel):
    model_config = ConfigDict(extra="forbid")
    format: int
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
            ledger = cls.model_validate(data)
        except ValidationError as error:
            raise InputError(f"{path}: {_name_entry(data, first_problem(error))}") from error
        for entry_id, count in Counter(entry.id for entry in ledger.entries).items():
            if count > 1:
                raise InputError(f"{path}: entry {entry_id!r}: id: used {count} times")
        return ledger

    def revise(self, changed: Sequence[Entry], inherited: Collection[str]) -> None:
        """An entry without flows is dropped. If a ledger below this one has it too, it is listed as retired."""
        kept = {entry.id: entry for entry in (*self.entries, *changed)}
        self.entries = [entry for entry in kept.values() if entry.flows]
        gone = {entry.id for entry in changed if not entry.flows and entry.id in inherited}
        self.retired = sorted({*self.retired, *gone} - {entry.id for entry in changed if entry.flows})

    def write(self, folder: Path) -> None:
        self.entries.sort(key=lambda entry: entry.id)
        write_text(folder / LEDGER, to_yaml(self.model_dump(exclude_defaults=True)).replace("\n- id:", "\n\n- id:"))


def _name_entry(data: Any, problem: str) -> str:
    top, _, rest = problem.partition(".")
    number, _, field = rest.partition(".")
    if top != "entries" or not number.isdigit():
        return problem
    name = data["entries"][int(number)].get("id")
    return f"entry {name!r}: {field}" if name else f"entry {int(number) + 1}: {field}"


class Ledger:
    def __init__(self, entries: list[Entry] | None = None, folders: list[Path] | None = None) -> None:
        self.entries, self.folders = entries or [], folders or []
        self._steering: dict[tuple[str, tuple[str, ...]], list[Rule]] = {}

    @classmethod
    def load(cls, folders: list[Path] | None = None) -> "Ledger":
        """The bundled ledger, and over it the user's own."""
        folders = folders or corpus_folders()
        entries: dict[str, Entry] = {}
        for folder in folders:
            file = LedgerFile.read(folder)
            entries = {name: entry for name, entry in entries.items() if name not in file.retired}
            for entry in file.entries:
                entries[entry.id] = entry
                for flow in entry.flows:
                    if not any((place / flow).is_file() for place in folders):
                        raise InputError(f"{folder / LEDGER}: entry {entry.id!r}: flows: {flow} does not exist")
        return cls(list(entries.values()), folders)

    def ranked(self) -> list[Entry]:
        return sorted(self.entries, key=lambda entry: (entry.kind != "divergence", not entry.silent, entry.id))

    def for_worker(self, worker: Worker) -> "Ledger":
        return self.for_release(worker.about.version)

    def for_release(self, version: str, polars: str | None = None) -> "Ledger":
        return Ledger([entry for entry in self.entries if entry.affects(version)], self.folders)

    def entry(self, entry_id: str) -> Entry:
        found = next((entry for entry in self.entries if entry.id == entry_id), None)
        if found is None:
            raise InputError(f"the ledger has no entry {entry_id!r}; `parity ledger list` shows them")
        return found

    def flow_path(self, flow: str) -> Path:
        return next(folder / flow for folder in reversed(self.folders) if (folder / flow).is_file())

    def pinning(self, flow: str, side: Side) -> list[Entry]:
        return [entry for entry in self.entries if side in entry.flows.get(flow, [])]

    def explain(self, case: Case, cause: Divergence) -> tuple[Entry, Rule] | None:
        """A failure is known only if an entry's signature and its trigger both match."""
        if not any(rule.owns(cause) for entry in self.entries for rule in entry.rules):
            return None
        features = cause_features(case, cause)
        matches = ((entry, entry.rule_for(cause, features)) for entry in self.entries)
        return next(((entry, rule) for entry, rule in matches if rule), None)

    def triggered(self, case: Case, node: Node, inputs: list[Profile], sides: tuple[Side, ...] = EXPORTERS) -> bool:
        """Whether a node that is being drawn would probably just meet a known divergence again."""
        if (node.kind, sides) not in self._steering:
            live = [e for e in self.entries if e.kind == "divergence" and not set(sides).isdisjoint(e.exporters)]
            self._steering[node.kind, sides] = [
                rule for entry in live for rule in entry.rules if rule.steer and rule.concerns(node.kind)
            ]
        rules = self._steering[node.kind, sides]
        features = node_features(case, node, inputs) if rules else Features()
        features.words.discard("final")  # every node is, while it is being drawn
        return any(triggers.holds(rule.when, features) for rule in rules)
