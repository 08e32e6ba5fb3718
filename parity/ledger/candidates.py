"""The edits that are worth trying on a repro, by kind and from the narrowest to the widest."""

import keyword
import re
from collections.abc import Iterator
from typing import Any, get_args

from parity.flow import freezing
from parity.flow.case import PARAMETER, Place
from parity.flow.vocabulary import (
    CODE_SETTINGS,
    COLUMN_SETTINGS,
    DIRECTIONS,
    JOINS,
    NEW_COLUMN_SETTINGS,
    SIMPLER,
    WRITTEN_TYPES,
    holds_formula,
)
from parity.ledger.node_view import PROGRAM, NodeView
from parity.ledger.undo.base import CODE_FORMS, ODDITIES, UNESCAPED, Undoing
from parity.ledger.undo.calls import Call, names_used
from parity.ledger.undo.context import Append, Freeze, Inline, PlainVariables, Strip, Wait, ancestors
from parity.ledger.undo.data import TYPES, Cast, Cells, DistinctNames, Fill, PlainNames, Rows, names_in
from parity.ledger.undo.files import FirstFile, Sheet
from parity.ledger.undo.settings import FIRST_COLUMN, KeepFirst, ListColumns, Respell, Set, Text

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
_WRITE_MODES = ("overwrite", "append", "create")


def of_variables(view: NodeView) -> Iterator[Undoing]:
    yield Respell()
    for kind in ("parameter", "reference", "function"):
        yield PlainVariables(of=kind, reserved=True)
        for name in PlainVariables(of=kind).targets(view):
            yield PlainVariables(of=kind, pattern=re.sub(r"\d+", r"\\d+", re.escape(name)))
    yield from (Strip(what=what) for what in ("groups", "descriptions", "development-mode"))


def of_parameters(view: NodeView) -> Iterator[Undoing]:
    yield Inline(blank=True)
    yield Inline(adjacent=True)
    for place in view.places:
        if isinstance(place.value, str) and PARAMETER.search(place.value):
            yield Inline(setting=[place.name])
    yield Inline(above=True)
    yield Strip(what="arguments")
    if not any(node.traits.can_close for node in view.case.nodes):  # it would open the gates, which is another cause
        yield Strip(what="parameters")


def _oddities() -> Iterator[list[str]]:
    for name in ODDITIES:
        if name == UNESCAPED[0]:
            yield UNESCAPED
        elif name not in (*UNESCAPED, *CODE_FORMS):
            yield [name]


def _oddities_of(view: NodeView) -> Iterator[list[str]]:
    """In a value that is compared with numbers or dates, most changes would only make it unreadable."""
    if all(column.base in ("String", "Categorical", "Enum") for column in view.columns(["field"])):
        return _oddities()
    return ([name] for name in ("leading-zero", "odd-number", "huge", "fraction", "padding", "capital"))


def of_names(view: NodeView) -> Iterator[Undoing]:
    for unnamed in (False, True):
        yield from (PlainNames(holding=holding, unnamed=unnamed) for holding in _oddities())
    # The shrinker calls a column by one letter wherever its name does not matter.
    for name in dict.fromkeys([*names_in(view), *(column.name for column in view.columns([]))]):
        if keyword.iskeyword(name):
            yield PlainNames(pattern=rf"\A({'|'.join(keyword.kwlist)})\Z", called="a keyword", unnamed=True)
        elif len(name) > 1 and not name.endswith("_right"):
            yield PlainNames(pattern=rf"\A{re.escape(name)}\Z", called=repr(name), unnamed=name not in names_in(view))


def of_context(view: NodeView) -> Iterator[Undoing]:
    if not view.node.inputs:
        return
    yield from (Freeze(input=state) for state in ("skipped", "mispredicted"))
    for kind in dict.fromkeys(node.kind for node in ancestors(view) if not freezing.is_table(node)):
        yield Freeze(above=[kind])
    yield Freeze()
    yield Wait()


def of_texts(view: NodeView) -> Iterator[Undoing]:
    yield from (ListColumns(which=which) for which in ("stale", "unlisted"))
    for place in own_places(view):
        if not isinstance(place.value, str) or not place.value or options_of(view, place):
            continue
        if place.name.endswith("_type"):  # a choice, though Flowfile does not list the options
            continue
        if place.name in CODE_SETTINGS:
            yield from (Text(setting=[place.name], holding=[form]) for form in CODE_FORMS)
        literals = place.name == PROGRAM or holds_formula(view.node.type, place.name)
        if place.name not in COLUMN_SETTINGS | NEW_COLUMN_SETTINGS or view.node.traits.writes:
            yield from (Text(setting=[place.name], holding=odd, literals=literals) for odd in _oddities_of(view))
        if literals:
            yield from (Text(setting=[place.name], holding=[odd]) for odd in ("odd-number", "huge", "leading-zero"))
        for option in re.findall(r"\w+='\w+'|\w+=(?:True|False)", place.value) if _is_python(place) else ():
            yield Text(setting=[place.name], pattern=rf",\s*{re.escape(option)}", by="", called=option)


def _is_python(place: Place) -> bool:
    return place.name == PROGRAM or place.name in CODE_SETTINGS


def of_data(view: NodeView) -> Iterator[Undoing]:
    named = list(dict.fromkeys(place.name for place in view.places if place.name in COLUMN_SETTINGS))
    scopes = [*([name] for name in named), []]
    yield Rows(at_least=2 if view.node.type == PROGRAM else 1)
    longest = max((table.rows or 0 for table in view.data), default=0)
    if longest > LONG_TABLE:
        yield from (Rows(at_most=rows) for rows in (10 ** (len(str(longest)) - 1), LONG_TABLE))
    for setting in scopes:
        yield from (Fill(cells=cells, setting=setting) for cells in ("null", "nan", "huge", "falsy"))
    yield from (Cells(holding=holding) for holding in _oddities() if holding != ["number"])
    for setting in scopes:
        rare = [c.base for c in view.columns(setting) if c.base in TYPES and c.base not in ("Int64", "String")]
        yield from (Cast(types=[dtype], setting=setting) for dtype in dict.fromkeys(rare))
    yield from (Sheet(what=what) for what in get_args(Sheet.model_fields["what"].annotation))
    yield FirstFile()
    yield DistinctNames(suffixed=True)
    yield DistinctNames()


def of_settings(view: NodeView) -> Iterator[Undoing]:
    for place in own_places(view):
        is_list_of_words = isinstance(place.value, list) and any(isinstance(item, str) for item in place.value)
        if is_list_of_words and place.name != PROGRAM:
            yield KeepFirst(setting=[place.name])
    yield from (Call(name=[name]) for name in names_used(view) if name not in ("alias", "col"))
    for place in changed_from_default(view):
        if not options_of(view, place):
            yield Set(setting=[label(place)])
    for place in own_places(view):
        if isinstance(place.key, str) and (place.value == "" or (place.value == [] and place.name in _FILLERS)):
            yield Set(setting=[place.name], was=[place.value], to=_filler(view, place))


def of_lists(view: NodeView) -> Iterator[Undoing]:
    for place in own_places(view):
        if not isinstance(place.value, list) or place.name in ("select", PROGRAM):
            continue
        yield KeepFirst(setting=[place.name])
        if place.value and view.described(place).get("default", []) in ([], None):
            yield Set(setting=[place.name], to=[])
        elif place.name in COLUMN_SETTINGS:
            yield Set(setting=[place.name], was=[[]], to=[FIRST_COLUMN])
    if view.node.type != PROGRAM:
        yield Append()


BEFORE_CHOICES = (of_variables, of_parameters, of_names, of_context, of_texts, of_data, of_settings)


def _filler(view: NodeView, place: Place) -> Any:
    if place.name in _FILLERS:
        return _FILLERS[place.name]
    text = FIRST_COLUMN if place.name in COLUMN_SETTINGS else "1" if holds_formula(view.node.type, place.name) else "a"
    return [text] if isinstance(place.value, list) else text


def own_places(view: NodeView) -> list[Place]:
    return [place for place in view.places if place.is_free]


def label(place: Place) -> str:
    """The name of a setting, with that of the list or group around it where one node has several of that name."""
    outer = next((step for step in place.path if step in ("left_select", "right_select", "output_field_config")), None)
    return f"{outer}.{place.name}" if outer and outer != place.name else place.name


def changed_from_default(view: NodeView) -> list[Place]:
    return [
        place
        for place in own_places(view)
        if "default" in view.described(place)
        and not isinstance(place.value, list | dict)
        and not isinstance(place.key, int)
        and not view.is_default(place)
        and place.name not in COLUMN_SETTINGS | CODE_SETTINGS
        and not holds_formula(view.node.type, place.name)
    ]


def options_of(view: NodeView, place: Place) -> list[Any]:
    """The values among which a setting chooses, if it is a choice."""
    if isinstance(place.value, list | dict | bool) or "table_settings.file_type" in ".".join(map(str, place.path)):
        return []
    if place.path == ("output_settings", "file_type"):
        return list(WRITTEN_TYPES)
    if place.name == "write_mode":
        return list(view.described(place).get("options") or _WRITE_MODES)
    if place.name == "how":
        return list(view.described(place).get("options") or (DIRECTIONS if place.value in DIRECTIONS else JOINS))
    return list(view.described(place).get("options") or SIMPLER.get(place.name, ()))
