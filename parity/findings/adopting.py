"""Turning a failure into a rule of the ledger, with a pinned flow, in an entry of its own or in one that it shares."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from packaging.version import Version

from parity.check.checker import Checker
from parity.check.examination import Examination, FailingCase
from parity.check.stops import Stop
from parity.findings.finding import digest
from parity.findings.shrink import shrink
from parity.flow.case import Case
from parity.flow.loading import load_case
from parity.ledger.deriving import derive
from parity.ledger.entries import Entry, Ledger, Needs, release_of
from parity.ledger.experiments import Experiments
from parity.ledger.naming import cause_id, cause_title
from parity.ledger.rules import ANY_NODE, Rule
from parity.ledger.undo.context import Drop, Freeze, PlainVariables
from parity.ledger.undo.data import PlainNames
from parity.ledger.undo.settings import ListColumns, Set
from parity.outcome import Divergence, Likeness, Request, Verdict
from parity.runner.client import KilledError, Worker, outcome_of
from parity.sides import EXPORTERS, Side, sides_for
from parity.storage import to_yaml, write_text

MAX_CAUSES = 6  # that are adopted for one flow, on all its sides


@dataclass
class AdoptionOptions:
    """What the user says of an adoption. All else is derived."""

    id: str | None = None  # of a new entry
    into: str | None = None
    details: dict[str, Any] = field(default_factory=dict)


@dataclass
class Adoption:
    entry: Entry
    rule: Rule
    is_new: bool  # or else the entry was there, and the same undoing cures this failure


class Adopter:
    """Changes a ledger in memory, and writes the flows that it pins. `changed` is what must then be stored."""

    def __init__(self, worker: Worker, ledger: Ledger, corpus: Path) -> None:
        self.worker, self.ledger, self.corpus = worker, ledger, corpus
        self.changed: dict[str, Entry] = {}
        self.adoptions: list[Adoption] = []

    @property
    def checker(self) -> Checker:
        """The ledger is being made to describe this very Flowfile, so no other is asked."""
        return Checker(self.worker, self.ledger.for_worker(self.worker).of_entries())

    def examine(self, case: Case, sides: list[Side]) -> Examination:
        about = self.worker.about
        # Another Polars has a say only in the Polars script.
        exporters = EXPORTERS if about.script_polars == about.polars else (Side.POLARS,)
        return self.checker.check(case, Request(tuple(dict.fromkeys([*sides_for(case, exporters), *sides]))))

    def adopt(self, case: Case, cause: Divergence, options: AdoptionOptions | None = None) -> Adoption:
        """The repro may show other bugs on other sides. Those are pinned or adopted too, or its tests would fail."""
        adoption = self._add_rule(cause, case, options or AdoptionOptions())
        flow = next(reversed(adoption.rule.flows))
        self.pin_all(flow, load_case(self.corpus / flow), [cause.side], adopt=True)
        return adoption

    def pin_all(self, flow: str, case: Case, sides: list[Side], adopt: bool) -> Examination:
        """Pin a corpus flow, on each side that fails, to the entry that explains it."""
        examination = self.examine(case, sides)
        for _ in range(MAX_CAUSES):
            if not any(self._mend(flow, examination, failure, adopt) for failure in unexplained(examination)):
                break
            examination = self.examine(case, sides)
        for side, explained in examination.explained.items():
            if not any(side in known.entry.flows.get(flow, []) for known in explained):
                self._pin(explained[0].entry, explained[0].rule, flow, side)
        return examination

    def _mend(self, flow: str, examination: Examination, failure: FailingCase, adopt: bool) -> bool:
        cause = failure.cause
        shows_in_the_flow = cause in examination.result.outcomes[cause.side].causes
        if shows_in_the_flow and self._extend_own_rule(flow, cause):
            return True
        if not adopt:
            return False
        if shows_in_the_flow:
            self._add_rule(cause, flow, AdoptionOptions())
        else:  # it lay behind a known cause in the same node, and needs a flow of its own
            shrunk = shrink(self.checker, failure)
            self.adopt(shrunk.case, shrunk.cause)
        return True

    def _extend_own_rule(self, flow: str, cause: Divergence) -> bool:
        """Whether a rule that pins this flow undoes this failure too: on another side, or with another symptom."""
        experiments = self.checker.experiments()
        for entry in self.checker.ledger.entries:
            for rule in (rule for rule in entry.rules if flow in rule.flows and rule.is_warning == cause.is_warning):
                same_kind = (Side.SCHEMA in rule.sides) == (cause.side == Side.SCHEMA)
                # Freezing or dropping a node takes much with it, so the symptom must be the same too.
                plausible = rule.has_symptom(cause) or not isinstance(rule.undo, Drop | Freeze)
                is_news = not entry.may_show_on(cause.side) or not rule.has_symptom(cause)
                if same_kind and plausible and is_news and _cures(experiments, cause, rule):
                    if not rule.has_symptom(cause):
                        rule.symptoms = [*rule.symptoms, cause.symptom]
                    self._pin(entry, rule, flow, cause.side)
                    return True
        return False

    def _pin(self, entry: Entry, rule: Rule, flow: str, side: Side) -> None:
        rule.pin(flow, side)
        self.changed[entry.id] = entry

    def _add_rule(self, cause: Divergence, flow: str | Case, options: AdoptionOptions) -> Adoption:
        """`flow` is a name in the corpus, or a case that is to be written there."""
        experiments = self.checker.experiments()
        rule, polars = derive(experiments, cause), self._polars_at_fault(cause)
        entry = self.ledger.entry(options.into) if options.into else None
        if entry is None and options.id is None:
            entry = self._entry_with_the_same_cause(experiments, cause, rule, polars)
        is_new = entry is None
        if entry is None:
            entry = self._new_entry(cause, rule, options.id, polars)
        Entry.model_validate(entry.model_dump(by_alias=True) | options.details)
        vars(entry).update(options.details)
        entry.silent |= cause.verdict == Verdict.MISMATCH and cause.side != Side.SCHEMA
        rule.flows = {}
        if is_new:
            self.ledger.entries.append(entry)
        else:
            rule = _joined(entry, rule, cause)
        self._pin(entry, rule, flow if isinstance(flow, str) else self._write(entry.id, flow), cause.side)
        self.adoptions.append(Adoption(entry, rule, is_new))
        return self.adoptions[-1]

    def _write(self, entry_id: str, case: Case) -> str:
        text, name = to_yaml(case.to_flow(self.worker.about.version)), f"known/{entry_id}.yaml"
        if any((folder / name).exists() for folder in (*self.ledger.folders, self.corpus)):
            name = f"known/{entry_id}-{digest(text, 4)}.yaml"
        write_text(self.corpus / name, text)
        return name

    def _entry_with_the_same_cause(
        self, experiments: Experiments, cause: Divergence, rule: Rule, polars: str | None
    ) -> Entry | None:
        entries = [e for e in self.checker.ledger.entries if e.polars == polars and e.may_show_on(cause.side)]
        entries = [entry for entry in entries if any(_has_the_same_side_failing(old, cause) for old in entry.rules)]
        pairs = [(entry, old) for entry in entries for old in entry.rules if old.is_warning == cause.is_warning]
        for entry, old in sorted(pairs, key=lambda pair: pair[1].breadth):
            if _is_like(old, rule, cause) and _cures(experiments, cause, old.model_copy(update={"nodes": rule.nodes})):
                return entry
        for entry, old in pairs:
            if _share_an_option(old, rule) and old.has_symptom(cause):
                return entry
        # A new entry of the same name was derived from another repro of this cause.
        return next((entry for entry in entries if entry.id == cause_id(rule, cause)), None)

    def _new_entry(self, cause: Divergence, rule: Rule, entry_id: str | None, polars: str | None) -> Entry:
        about = self.worker.about
        engine_at_fault = cause.verdict == Verdict.ENGINE_ERROR or not cause.side.is_exporter
        return Entry(
            id=entry_id or self._free_id(cause_id(rule, cause), cause.side, polars),
            title=cause_title(rule, cause) + (f", on Polars {about.script_polars}" if polars else ""),
            family="newer-polars" if polars else _family(rule, cause),
            releases=f">={Version(about.version).public}",
            polars=polars,
            pinned_on=release_of(about),
            wrong_side="engine" if engine_at_fault else "export",
            needs=_needs(rule),
            source=self._handler(cause),
            rules=[rule],
        )

    def _free_id(self, wanted: str, side: Side, polars: str | None) -> str:
        taken = {entry.id for entry in self.ledger.entries}
        wanted = f"newer-polars-{wanted}" if polars else wanted
        choices = [wanted, f"{wanted}-{side}", *(f"{wanted}-{side}-{number}" for number in range(2, len(taken) + 3))]
        return next(choice for choice in choices if choice not in taken)

    def _handler(self, cause: Divergence) -> str | None:
        if cause.node is None or not cause.side.is_exporter or cause.verdict == Verdict.ENGINE_ERROR:
            return None
        try:
            handler, _ = self.worker.emitted(cause.case, cause.side, cause.node)
        except KilledError:
            return None
        place, _, name = handler.partition(" (")
        return f"{Path(place.partition(':')[0]).stem}.{name.rstrip(')')}" if name else None

    def _polars_at_fault(self, cause: Divergence) -> str | None:
        """The versions of Polars that the failure needs, if it does not show on Flowfile's own."""
        about = self.worker.about
        if cause.side != Side.POLARS or about.script_polars == about.polars:
            return None
        if outcome_of(self._on_own_polars.compare, cause.case, cause.side).find(cause, Likeness.SYMPTOM):
            return None
        theirs, own = Version(about.script_polars), Version(about.polars)
        if theirs < own:
            return f"<={theirs}"
        return f">={theirs.major}" if theirs.major > own.major else f">={theirs}"

    @cached_property
    def _on_own_polars(self) -> Worker:
        return Worker(replace(self.worker.target, polars=None), self.worker.limits)


def unexplained(examination: Examination) -> list[FailingCase]:
    """The first on each side. A side that gives no result has no place in the ledger."""
    return [failure for failure in examination.new.values() if not isinstance(failure.cause, Stop)]


def _cures(experiments: Experiments, cause: Divergence, rule: Rule) -> bool:
    return any(result.had_effect for result in experiments.of_rule(cause, rule))


def _has_the_same_side_failing(rule: Rule, cause: Divergence) -> bool:
    """One edit can cure two bugs, and an error of the engine is another bug than a fault of the export."""
    engine_fails = [symptom.startswith(Verdict.ENGINE_ERROR) for symptom in rule.symptoms]
    return not rule.symptoms or (cause.verdict == Verdict.ENGINE_ERROR) in engine_fails


def _is_like(old: Rule, new: Rule, cause: Divergence) -> bool:
    """Whether two rules may describe one cause, if the old undoing cures the new failure."""
    same_node = ANY_NODE in old.nodes or set(new.nodes) <= set(old.nodes)
    if isinstance(old.undo, Drop) or isinstance(new.undo, Drop):
        return same_node and old.undo == new.undo and old.has_symptom(cause)
    if isinstance(old.undo, Freeze):  # the cause lies above the node, so it can show in nodes of any type
        same_context = isinstance(new.undo, Freeze) and (old.undo.input, old.undo.above) != (None, [])
        return same_context and (same_node if old.undo.input == "mispredicted" else old.has_symptom(cause))
    return same_node and type(old.undo) is type(new.undo)


def _share_an_option(old: Rule, new: Rule) -> bool:
    """Whether both are about one choice of one node type, and some option fails in both."""
    if not isinstance(old.undo, Set) or not isinstance(new.undo, Set):
        return False
    same_choice = (old.nodes, old.undo.setting) == (new.nodes, new.undo.setting)
    return same_choice and any(option in old.undo.was for option in new.undo.was)


def _joined(entry: Entry, rule: Rule, cause: Divergence) -> Rule:
    """The rule of the entry that has taken this one in."""
    for old in entry.rules:
        if (old.undo, old.when, old.types) != (rule.undo, rule.when, rule.types):
            continue
        if old.nodes == rule.nodes or old.symptoms == rule.symptoms:
            old.nodes = list(dict.fromkeys([*old.nodes, *rule.nodes]))
            both_named = old.symptoms and rule.symptoms
            if not old.has_symptom(cause):
                old.symptoms = [*old.symptoms, *rule.symptoms] if both_named else []
            return old
    entry.rules.append(rule)
    return rule


def _family(rule: Rule, cause: Divergence) -> str:
    edit = rule.undo
    if cause.is_warning:
        return "deprecations" if cause.verdict == Verdict.DEPRECATED else "column-order"
    if cause.side == Side.SCHEMA or (isinstance(edit, Freeze) and edit.input == "mispredicted"):
        return "predicted-schema"
    if isinstance(edit, Freeze) and (edit.input == "skipped" or {"gate", "run_flow", "custom_node"} & set(edit.above)):
        return "gates-and-subflows"
    if "filter" in rule.nodes and rule.types:
        return "filter-values"
    return edit.family


def _needs(rule: Rule) -> Needs | None:
    if isinstance(rule.undo, PlainNames | PlainVariables):
        return "odd-names"
    return "stale-settings" if isinstance(rule.undo, ListColumns) else None
