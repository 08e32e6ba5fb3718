"""Finding by experiment the edit that undoes a repro's cause, and the settings that the cause needs."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, cast

from parity.flow.case import Place
from parity.flow.vocabulary import COLUMN_SETTINGS, TEXT_SETTINGS, without_arguments
from parity.ledger import candidates
from parity.ledger.candidates import changed_from_default, label, options_of, own_places
from parity.ledger.entries import Entry, Ledger
from parity.ledger.experiments import Experiments
from parity.ledger.node_view import NodeView
from parity.ledger.rules import ANY_NODE, NOT_DEFAULT, Rule, views_of
from parity.ledger.undo import Undo
from parity.ledger.undo.base import TextUndoing, Undoing
from parity.ledger.undo.context import Drop, Inline, PlainVariables, Underived
from parity.ledger.undo.data import TYPES, Cast, PlainNames
from parity.ledger.undo.settings import ListColumns, Respell, Set, Text
from parity.outcome import Divergence, Verdict
from parity.runner.client import Worker, outcomes_of

MAX_CANDIDATES = 60


def derive(experiments: Experiments, cause: Divergence) -> Rule:
    """The narrowest edit that leaves nothing failing; else one that changes the failure; else dropping the node."""
    partial = None
    for view, edit in islice(_candidates(experiments, cause), MAX_CANDIDATES):
        result = experiments.run(cause, view.node.id, edit)
        if result and result.cured:
            rule = _rule(experiments, cause, view, edit)
            if edit.wording().advice and experiments.keeps_result(result):
                rule.workaround = edit.wording().advice
            return rule
        if result and result.had_effect and not partial:
            partial = view, edit
    if partial:
        return _rule(experiments, cause, *partial)
    views = views_of(cause)
    dropped = (view for view in views if (result := experiments.run(cause, view.node.id, Drop())) and result.cured)
    return _rule(experiments, cause, next(dropped, views[0]), Drop())


def _candidates(experiments: Experiments, cause: Divergence) -> Iterator[tuple[NodeView, Undoing]]:
    def choices(view: NodeView) -> Iterator[Undoing]:
        yield from filter(None, [_choice_at_fault(experiments, cause, view)])

    kinds = [*candidates.BEFORE_CHOICES, choices, candidates.of_lists]
    if cause.verdict == Verdict.DEPRECATED:
        kinds = [candidates.of_settings, choices]  # it lies in a call, which no data and no neighbour has a part in
    elif cause.is_warning:
        kinds = [candidates.of_settings]  # any other edit only hides a column order, by leaving fewer columns to order
    views = views_of(cause)
    return ((view, edit) for kind in kinds for view in views for edit in kind(view) if edit.applies(view))


def underived(ledger: Ledger) -> list[Entry]:
    """The entries that came from format 1, and still lack an undoing."""
    return [entry for entry in ledger.entries if any(isinstance(rule.undo, Underived) for rule in entry.rules)]


def complete(entry: Entry, ledger: Ledger, worker: Worker) -> None:
    """Derive each undoing that the entry lacks from the rule's first pinned flow, in place."""
    for number, old in enumerate(entry.rules):
        if not isinstance(old.undo, Underived) or old.undo.is_tried:
            continue
        old.undo.is_tried = True
        flow, sides = next(iter(old.flows.items()))
        outcomes = outcomes_of(worker.diagnose, ledger.load_flow(flow), tuple(sides))
        if cause := next(filter(old.has_symptom, outcomes[sides[0]].causes), None):
            rule = derive(Experiments(worker), cause)
            others = [found for outcome in outcomes.values() for found in outcome.causes[:1]]
            extra = [found.symptom for found in others if old.has_symptom(found) and not rule.has_symptom(found)]
            symptoms = list(dict.fromkeys([*rule.symptoms, *extra]))
            entry.rules[number] = rule.model_copy(update={"flows": old.flows, "symptoms": symptoms})


def _sorted_options(
    experiments: Experiments, cause: Divergence, view: NodeView, place: Place
) -> tuple[list[Any], list[Any]]:
    """The options of a choice with which the failure stays, and those with which it goes away."""
    value, options = view.value(place), options_of(view, place)
    value = without_arguments(value) if isinstance(value, str) else value
    failing, passing = [value], []
    for option in (option for option in options if option != value):
        result = experiments.run(cause, view.node.id, Set(setting=[label(place)], was=[value], to=option))
        if result and result.cured:
            passing.append(option)
        elif result and not result.had_effect:
            failing.append(option)
    return sorted(failing, key=lambda option: options.index(option) if option in options else len(options)), passing


def _choices(view: NodeView) -> list[Place]:
    """A reader's file type is none: it cannot change without the file."""
    found = [place for place in own_places(view) if place.value not in (None, "groupby") and options_of(view, place)]
    found = [place for place in found if place.path != ("received_file", "file_type")]
    return list({(label(place), place.value): place for place in found}.values())


def _choice_at_fault(experiments: Experiments, cause: Divergence, view: NodeView) -> Set | None:
    """Of the choices that matter, the one in which the smallest share of the options fails."""
    edits_by_share = []
    for place in _choices(view):
        failing, passing = _sorted_options(experiments, cause, view, place)
        if passing:
            share = len(failing) / (len(failing) + len(passing))
            edits_by_share.append((share, Set(setting=[label(place)], was=failing, to=passing[0])))
    return min(edits_by_share, key=lambda pair: pair[0])[1] if edits_by_share else None


def _rule(experiments: Experiments, cause: Divergence, view: NodeView, edit: Undoing) -> Rule:
    # An odd text or name is narrow by itself, and breaks a node in many ways.
    self_evident = isinstance(edit, PlainVariables | Inline | ListColumns | Respell | PlainNames | Text)
    in_any_node = edit.whole_flow or (isinstance(edit, Inline) and edit.adjacent)
    rule = Rule(
        nodes=[ANY_NODE if in_any_node else view.node.kind],
        symptoms=[] if self_evident and not cause.is_warning else [cause.symptom],
        undo=cast(Undo, edit),
        flows={"flow.yaml": [cause.side]},
    )
    if isinstance(edit, TextUndoing | Inline | Set) and not isinstance(edit, PlainNames):
        rule.types = _types_needed(experiments, cause, view)
    if not self_evident and not edit.whole_flow:
        rule.when = _conditions(experiments, cause, view, edit)
    # One repro does not tell how many of the nodes that fit agree. Steering away from them all would blind the search.
    fits_many = isinstance(edit, ListColumns) or (isinstance(edit, Inline) and edit.above)
    if rule.steers and (fits_many or not self_evident):
        rule.steer = False
    return rule


def _types_needed(experiments: Experiments, cause: Divergence, view: NodeView) -> dict[str, list[str]]:
    """Those of the named columns, where the failure goes away with whole numbers in their place."""
    types: dict[str, list[str]] = {}
    for place in view.find(sorted(COLUMN_SETTINGS)):
        column = view.column(place)
        if column and column.base != "Int64" and column.base in TYPES and place.name not in types:
            result = experiments.run(cause, view.node.id, Cast(types=[column.base], setting=[place.name]))
            if result and result.cured:
                types[place.name] = [column.base]
    return types


def _conditions(experiments: Experiments, cause: Divergence, view: NodeView, edit: Undoing) -> dict[str, Any]:
    """The other settings without which the failure goes away too."""
    when: dict[str, Any] = {}
    edited = edit.setting if isinstance(edit, Set) else []
    fills_a_blank = isinstance(edit, Set) and edit.was == [""]
    if file_type := (view.settings.get("received_file") or {}).get("file_type"):
        when["file_type"] = [file_type]
    for place in _choices(view):
        # The other options of a mode often switch the node off, which says nothing about the cause.
        telling = not view.is_default(place) or place.name in ("operator", "how") or fills_a_blank
        if telling and label(place) not in edited:
            failing, passing = _sorted_options(experiments, cause, view, place)
            if passing:
                when[label(place)] = failing
    for place in changed_from_default(view):
        if label(place) not in (*edited, *when) and place.name not in TEXT_SETTINGS and not options_of(view, place):
            result = experiments.run(cause, view.node.id, Set(setting=[label(place)]))
            if result and result.cured:
                when[label(place)] = [place.value] if isinstance(place.value, bool) else NOT_DEFAULT
    return when
