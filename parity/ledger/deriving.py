"""Finding by experiment the edit that undoes a repro's cause, and the settings that the cause needs."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, cast

from parity.flow.case import Place
from parity.flow.loading import load_case
from parity.flow.vocabulary import (
    COLUMN_SETTINGS,
    TEXT_SETTINGS,
)
from parity.ledger import candidates
from parity.ledger.candidates import changed_from_default, label, options_of, own_places
from parity.ledger.entries import Entry, Ledger
from parity.ledger.lab import Lab, Scene, site_in
from parity.ledger.rules import ANY_NODE, NOT_DEFAULT, Rule, sites_of
from parity.ledger.site import Site
from parity.ledger.undo import Undo
from parity.ledger.undo.around import Drop, Inline, PlainVariables
from parity.ledger.undo.base import Edit, TextEdit
from parity.ledger.undo.data import TYPES, Cast, PlainNames
from parity.ledger.undo.settings import ListColumns, Respell, Set, Text
from parity.outcome import Verdict
from parity.runner.client import Worker

MAX_CANDIDATES = 60


def derive(lab: Lab, scene: Scene) -> Rule:
    """The narrowest edit that leaves nothing failing; else one that changes the failure; else dropping the node."""
    partial = None
    for site, edit in islice(_candidates(lab, scene), MAX_CANDIDATES):
        trial = lab.trial(scene, site.node.id, edit)
        if trial and trial.left is None:
            return _rule(lab, scene, site, edit)
        if trial and trial.had_effect and not partial:
            partial = site, edit
    if partial:
        return _rule(lab, scene, *partial)
    sites = sites_of(scene.case, scene.cause)
    dropped = (site for site in sites if (trial := lab.trial(scene, site.node.id, Drop())) and trial.left is None)
    return _rule(lab, scene, next(dropped, sites[0]), Drop())


def _candidates(lab: Lab, scene: Scene) -> Iterator[tuple[Site, Edit]]:
    def choices(site: Site) -> Iterator[Edit]:
        yield from filter(None, [_choice_at_fault(lab, scene, site)])

    kinds = [*candidates.BEFORE_CHOICES, choices, candidates.of_lists]
    if scene.cause.verdict == Verdict.DEPRECATED:
        kinds = [candidates.of_settings, choices]  # it lies in a call, which no data and no neighbour has a part in
    elif scene.cause.is_remark:
        kinds = [candidates.of_settings]  # any other edit only hides a column order, by leaving fewer columns to order
    sites = sites_of(scene.case, scene.cause)
    return ((site, edit) for kind in kinds for site in sites for edit in kind(site) if edit.applies(site))


def complete(entry: Entry, ledger: Ledger, worker: Worker) -> None:
    """Give each rule of a migrated entry its undoing, in place. One whose flow no longer fails keeps none."""
    for number, old in enumerate(entry.rules):
        flow, (side, *_) = next(iter(old.flows.items()))
        if old.undo is None and ledger.folders:
            case, lab = load_case(ledger.flow_path(flow)), Lab(worker)
            if cause := next(filter(old.has_symptom, lab.outcome(case, side).causes), None):
                rule = derive(lab, Scene(case, cause))
                others = [found for other in old.flows[flow] for found in lab.outcome(case, other).causes[:1]]
                extra = [found.symptom for found in others if old.has_symptom(found) and not rule.has_symptom(found)]
                symptoms = list(dict.fromkeys([*rule.symptoms, *extra]))
                entry.rules[number] = rule.model_copy(update={"flows": old.flows, "symptoms": symptoms})


def _sorted_options(lab: Lab, scene: Scene, site: Site, place: Place) -> tuple[list[Any], list[Any]]:
    """The options of a choice with which the failure stays, and those with which it goes away."""
    value, options = site.value(place), options_of(site, place)
    value = value.partition("(")[0] if isinstance(value, str) else value
    failing, passing = [value], []
    for option in (option for option in options if option != value):
        trial = lab.trial(scene, site.node.id, Set(setting=[label(place)], was=[value], to=option))
        if trial and trial.left is None:
            passing.append(option)
        elif trial and not trial.had_effect:
            failing.append(option)
    return sorted(failing, key=lambda option: options.index(option) if option in options else len(options)), passing


def _choices(site: Site) -> list[Place]:
    """A reader's file type is none: it cannot change without the file."""
    found = [place for place in own_places(site) if place.value not in (None, "groupby") and options_of(site, place)]
    found = [place for place in found if place.path != ("received_file", "file_type")]
    return list({(label(place), place.value): place for place in found}.values())


def _choice_at_fault(lab: Lab, scene: Scene, site: Site) -> Set | None:
    """Of the choices that matter, the one in which the smallest share of the options fails."""
    edits_by_share = []
    for place in _choices(site):
        failing, passing = _sorted_options(lab, scene, site, place)
        if passing:
            share = len(failing) / (len(failing) + len(passing))
            edits_by_share.append((share, Set(setting=[label(place)], was=failing, to=passing[0])))
    return min(edits_by_share, key=lambda pair: pair[0])[1] if edits_by_share else None


def _rule(lab: Lab, scene: Scene, site: Site, edit: Edit) -> Rule:
    cause = scene.cause
    # An odd text or name is narrow by itself, and breaks a node in many ways.
    self_evident = isinstance(edit, PlainVariables | Inline | ListColumns | Respell | PlainNames | Text)
    in_any_node = edit.whole_flow or (isinstance(edit, Inline) and edit.adjacent)
    rule = Rule(
        nodes=[ANY_NODE if in_any_node else site.node.kind],
        symptoms=[] if self_evident and not cause.is_remark else [cause.symptom],
        undo=cast(Undo, edit),
        flows={"flow.yaml": [cause.side]},
    )
    control = lab.isolated(scene)
    site = (control and site_in(control, site.node.id)) or site
    if isinstance(edit, TextEdit | Inline | Set) and not isinstance(edit, PlainNames):
        rule.types = _types_needed(lab, scene, site)
    if not self_evident and not edit.whole_flow:
        rule.when = _conditions(lab, scene, site, edit)
    # One repro does not tell how many of the nodes that fit agree. Steering away from them all would blind the search.
    fits_many = isinstance(edit, ListColumns) or (isinstance(edit, Inline) and edit.above)
    if rule.steers and (fits_many or not self_evident):
        rule.steer = False
    return rule


def _types_needed(lab: Lab, scene: Scene, site: Site) -> dict[str, list[str]]:
    """Those of the named columns, where the failure goes away with whole numbers in their place."""
    types: dict[str, list[str]] = {}
    for place in site.find(sorted(COLUMN_SETTINGS)):
        column = site.column(place)
        if column and column.base != "Int64" and column.base in TYPES and place.name not in types:
            trial = lab.trial(scene, site.node.id, Cast(types=[column.base], setting=[place.name]))
            if trial and trial.left is None:
                types[place.name] = [column.base]
    return types


def _conditions(lab: Lab, scene: Scene, site: Site, edit: Edit) -> dict[str, Any]:
    """The other settings without which the failure goes away too."""
    when: dict[str, Any] = {}
    edited = edit.setting if isinstance(edit, Set) else []
    fills_a_blank = isinstance(edit, Set) and edit.was == [""]
    if file_type := (site.settings.get("received_file") or {}).get("file_type"):
        when["file_type"] = [file_type]
    for place in _choices(site):
        # The other options of a mode often switch the node off, which says nothing about the cause.
        telling = not site.is_default(place) or place.name in ("operator", "how") or fills_a_blank
        if telling and label(place) not in edited:
            failing, passing = _sorted_options(lab, scene, site, place)
            if passing:
                when[label(place)] = failing
    for place in changed_from_default(site):
        if label(place) not in (*edited, *when) and place.name not in TEXT_SETTINGS and not options_of(site, place):
            trial = lab.trial(scene, site.node.id, Set(setting=[label(place)]))
            if trial and trial.left is None:
                when[label(place)] = [place.value] if isinstance(place.value, bool) else NOT_DEFAULT
    return when
