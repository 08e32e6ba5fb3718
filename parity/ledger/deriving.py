"""Finding by experiment the edit that undoes a repro's cause, and the settings that the cause needs."""

import keyword
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from parity.flow import edits
from parity.flow.case import PARAMETER, Place
from parity.flow.loading import load_case
from parity.flow.vocabulary import (
    CODE_SETTINGS,
    COLUMN_SETTINGS,
    DIRECTIONS,
    JOINS,
    NEW_COLUMN_SETTINGS,
    SIMPLER,
    TEXT_SETTINGS,
    holds_formula,
)
from parity.ledger.entries import Entry, Ledger
from parity.ledger.lab import Lab, Scene, site_in
from parity.ledger.rules import ANY_NODE, NOT_DEFAULT, Rule, sites_of
from parity.ledger.site import PROGRAM, Site
from parity.ledger.undo.around import Append, Drop, Freeze, Inline, PlainVariables, Strip, ancestors
from parity.ledger.undo.base import CODE_FORMS, ODDITIES, UNESCAPED, Edit, TextEdit
from parity.ledger.undo.calls import Call, names_used
from parity.ledger.undo.data import TYPES, Cast, Cells, DistinctNames, Fill, PlainNames, Rows, names_in
from parity.ledger.undo.settings import FIRST_COLUMN, KeepFirst, ListColumns, Respell, Set, Text
from parity.outcome import Verdict
from parity.runner.client import Worker

MAX_CANDIDATES = 60
LONG_TABLE = 20  # a shrunk repro with more rows than this needs them
# What a user would fill in where a setting is blank.
_FILLERS: dict[str, Any] = {
    "advanced_filter": "1 = 1",
    "agg_cols": [{"old_name": FIRST_COLUMN, "agg": "groupby"}],
    "aggregations": ["sum"],
    "select_input": [{"old_name": FIRST_COLUMN}],
    "sort_input": [{"column": FIRST_COLUMN}],
    "window_functions": [{"column": FIRST_COLUMN, "function": "cum_count", "new_column_name": "counted"}],
}
_OUTPUT_TYPES = ("csv", "parquet", "excel", "ipc", "ndjson", "avro")
_WRITE_MODES = ("overwrite", "append", "create")
# Without these a node cannot run at all.
_NEEDED = frozenset({"path", "directory", "flow_reference", "is_user_defined", "database_connection_name"})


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

    kinds = [_variables, _parameters, _names, _context, _texts, _data, _settings, choices, _lists]
    if scene.cause.verdict == Verdict.DEPRECATED:
        kinds = [_settings, choices]  # it lies in a call, which no data and no neighbour has a part in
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


def _variables(site: Site) -> Iterator[Edit]:
    yield Respell()
    for kind in ("parameter", "reference", "function"):
        yield PlainVariables(of=kind, reserved=True)
        for name in PlainVariables(of=kind).names(site.case):
            yield PlainVariables(of=kind, pattern=re.sub(r"\d+", r"\\d+", re.escape(name)))
    yield from (Strip(what=what) for what in ("groups", "descriptions", "development-mode"))


def _parameters(site: Site) -> Iterator[Edit]:
    yield Inline(blank=True)
    for place in site.places:
        if isinstance(place.value, str) and PARAMETER.search(place.value):
            yield Inline(setting=[place.name])
    yield Inline(above=True)
    yield from (Strip(what=what) for what in ("arguments", "parameters"))


def _oddities() -> Iterator[list[str]]:
    for name in ODDITIES:
        if name == UNESCAPED[0]:
            yield UNESCAPED
        elif name not in (*UNESCAPED, *CODE_FORMS):
            yield [name]


def _oddities_of(site: Site) -> Iterator[list[str]]:
    """In a value that is compared with numbers or dates, most changes would only make it unreadable."""
    if all(column.base in ("String", "Categorical", "Enum") for column in site.columns(["field"])):
        return _oddities()
    return ([name] for name in ("leading-zero", "odd-number", "huge", "fraction", "padding", "capital"))


def _names(site: Site) -> Iterator[Edit]:
    for unnamed in (False, True):
        yield from (PlainNames(holding=holding, unnamed=unnamed) for holding in _oddities())
    # The shrinker calls a column by one letter wherever its name does not matter.
    for name in dict.fromkeys([*names_in(site), *(column.name for column in site.columns([]))]):
        if keyword.iskeyword(name):
            yield PlainNames(pattern=rf"\A({'|'.join(keyword.kwlist)})\Z", unnamed=True)
        elif len(name) > 1 and not name.endswith("_right"):
            yield PlainNames(pattern=rf"\A{re.escape(name)}\Z", unnamed=name not in names_in(site))


def _context(site: Site) -> Iterator[Edit]:
    if not site.node.inputs:
        return
    yield from (Freeze(input=state) for state in ("skipped", "mispredicted"))
    for kind in dict.fromkeys(node.kind for node in ancestors(site) if not edits.is_table(node)):
        yield Freeze(above=[kind])
    yield Freeze()


def _texts(site: Site) -> Iterator[Edit]:
    yield from (ListColumns(which=which) for which in ("stale", "unlisted"))
    for place in _own_places(site):
        if not isinstance(place.value, str) or not place.value or _options(site, place):
            continue
        if place.name in CODE_SETTINGS:
            yield from (Text(setting=[place.name], holding=[form]) for form in CODE_FORMS)
        literals = place.name == PROGRAM or holds_formula(site.node.type, place.name)
        if place.name not in COLUMN_SETTINGS | NEW_COLUMN_SETTINGS or site.node.traits.writes:
            yield from (Text(setting=[place.name], holding=odd, literals=literals) for odd in _oddities_of(site))
        if literals:
            yield from (Text(setting=[place.name], holding=[odd]) for odd in ("odd-number", "huge", "leading-zero"))
        for option in re.findall(r"\w+='\w+'|\w+=(?:True|False)", place.value) if _is_python(place) else ():
            yield Text(setting=[place.name], pattern=rf",\s*{re.escape(option)}", by="")


def _is_python(place: Place) -> bool:
    return place.name == PROGRAM or place.name in CODE_SETTINGS


def _data(site: Site) -> Iterator[Edit]:
    named = list(dict.fromkeys(place.name for place in site.places if place.name in COLUMN_SETTINGS))
    scopes = [*([name] for name in named), []]
    yield Rows(at_least=2 if site.node.type == PROGRAM else 1)
    longest = max((table.rows or 0 for table in site.data), default=0)
    if longest > LONG_TABLE:
        yield from (Rows(at_most=rows) for rows in (10 ** (len(str(longest)) - 1), LONG_TABLE))
    for setting in scopes:
        yield from (Fill(cells=cells, setting=setting) for cells in ("null", "nan", "huge", "falsy"))
    yield from (Cells(holding=holding) for holding in _oddities() if holding != ["number"])
    for setting in scopes:
        rare = [c.base for c in site.columns(setting) if c.base in TYPES and c.base not in ("Int64", "String")]
        yield from (Cast(types=[dtype], setting=setting) for dtype in dict.fromkeys(rare))
    yield DistinctNames(suffixed=True)
    yield DistinctNames()


def _settings(site: Site) -> Iterator[Edit]:
    for place in _own_places(site):
        if isinstance(place.value, list) and place.name != PROGRAM and all(isinstance(v, str) for v in place.value):
            yield KeepFirst(setting=[place.name])
    yield from (Call(name=[name]) for name in names_used(site) if name not in ("alias", "col"))
    for place in _changed_from_default(site):
        if not _options(site, place):
            yield Set(setting=[_label(place)])
    for place in _own_places(site):
        if isinstance(place.key, str) and (place.value == "" or (place.value == [] and place.name in _FILLERS)):
            yield Set(setting=[place.name], was=[place.value], to=_filler(site, place))


def _lists(site: Site) -> Iterator[Edit]:
    for place in _own_places(site):
        if not isinstance(place.value, list) or place.name in ("select", PROGRAM):
            continue
        yield KeepFirst(setting=[place.name])
        if place.value and site.described(place).get("default", []) in ([], None):
            yield Set(setting=[place.name], to=[])
        elif place.name in COLUMN_SETTINGS:
            yield Set(setting=[place.name], was=[[]], to=[FIRST_COLUMN])
    if site.node.type != PROGRAM:
        yield Append()


def _filler(site: Site, place: Place) -> Any:
    if place.name in _FILLERS:
        return _FILLERS[place.name]
    text = FIRST_COLUMN if place.name in COLUMN_SETTINGS else "1" if holds_formula(site.node.type, place.name) else "a"
    return [text] if isinstance(place.value, list) else text


def _own_places(site: Site) -> list[Place]:
    return [place for place in site.places if _NEEDED.isdisjoint(place.path)]


def _label(place: Place) -> str:
    """The name of a setting, with that of the list or group around it where one node has several of that name."""
    outer = next((step for step in place.path if step in ("left_select", "right_select", "output_field_config")), None)
    return f"{outer}.{place.name}" if outer and outer != place.name else place.name


def _changed_from_default(site: Site) -> list[Place]:
    return [
        place
        for place in _own_places(site)
        if "default" in site.described(place)
        and not isinstance(place.value, list | dict)
        and not isinstance(place.key, int)
        and not site.is_default(place)
        and place.name not in COLUMN_SETTINGS | CODE_SETTINGS
        and not holds_formula(site.node.type, place.name)
    ]


def _options(site: Site, place: Place) -> list[Any]:
    """The values among which a setting chooses, if it is a choice."""
    if isinstance(place.value, list | dict | bool) or "table_settings.file_type" in ".".join(map(str, place.path)):
        return []
    if place.path == ("output_settings", "file_type"):
        return list(_OUTPUT_TYPES)
    if place.name == "write_mode":
        return list(site.described(place).get("options") or _WRITE_MODES)
    if place.name == "how":
        return list(site.described(place).get("options") or (DIRECTIONS if place.value in DIRECTIONS else JOINS))
    return list(site.described(place).get("options") or SIMPLER.get(place.name, ()))


def _sorted_options(lab: Lab, scene: Scene, site: Site, place: Place) -> tuple[list[Any], list[Any]]:
    """The options of a choice with which the failure stays, and those with which it goes away."""
    value, options = site.value(place), _options(site, place)
    value = value.partition("(")[0] if isinstance(value, str) else value
    failing, passing = [value], []
    for option in (option for option in options if option != value):
        trial = lab.trial(scene, site.node.id, Set(setting=[_label(place)], was=[value], to=option))
        if trial and trial.left is None:
            passing.append(option)
        elif trial and not trial.had_effect:
            failing.append(option)
    return sorted(failing, key=lambda option: options.index(option) if option in options else -1), passing


def _choices(site: Site) -> list[Place]:
    """A reader's file type is none: it cannot change without the file."""
    found = [place for place in _own_places(site) if place.value not in (None, "groupby") and _options(site, place)]
    found = [place for place in found if place.path != ("received_file", "file_type")]
    return list({(_label(place), place.value): place for place in found}.values())


def _choice_at_fault(lab: Lab, scene: Scene, site: Site) -> Set | None:
    """Of the choices that matter, the one in which the smallest share of the options fails."""
    edits_by_share = []
    for place in _choices(site):
        failing, passing = _sorted_options(lab, scene, site, place)
        if passing:
            share = len(failing) / (len(failing) + len(passing))
            edits_by_share.append((share, Set(setting=[_label(place)], was=failing, to=passing[0])))
    return min(edits_by_share, key=lambda pair: pair[0])[1] if edits_by_share else None


def _rule(lab: Lab, scene: Scene, site: Site, edit: Edit) -> Rule:
    cause = scene.cause
    # An odd text or name is narrow by itself, and breaks a node in many ways.
    self_evident = isinstance(edit, PlainVariables | Inline | ListColumns | Respell | PlainNames | Text)
    rule = Rule(
        nodes=[ANY_NODE if edit.whole_flow else site.node.kind],
        symptoms=[] if self_evident and not cause.is_remark else [cause.symptom],
        undo=edit,
        flows={"flow.yaml": [cause.side]},
    )
    control = lab.isolated(scene)
    site = (control and site_in(control, site.node.id)) or site
    if isinstance(edit, TextEdit | Inline | Set) and not isinstance(edit, PlainNames):
        rule.types = _types_needed(lab, scene, site)
    if not self_evident and not edit.whole_flow:
        rule.when = _conditions(lab, scene, site, edit)
    # Most nodes that such a rule fits may agree, and then they are worth drawing.
    if isinstance(edit, DistinctNames | Strip | KeepFirst | Call | Fill | ListColumns) or (
        isinstance(edit, Set) and any(site.is_default(place) for place in site.find(edit.setting))
    ):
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
        if telling and _label(place) not in edited:
            failing, passing = _sorted_options(lab, scene, site, place)
            if passing:
                when[_label(place)] = failing
    for place in _changed_from_default(site):
        if _label(place) not in (*edited, *when) and place.name not in TEXT_SETTINGS and not _options(site, place):
            trial = lab.trial(scene, site.node.id, Set(setting=[_label(place)]))
            if trial and trial.left is None:
                when[_label(place)] = [place.value] if isinstance(place.value, bool) else NOT_DEFAULT
    return when
