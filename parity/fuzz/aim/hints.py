"""What the text of a change suggests, before any case has executed it."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from fnmatch import fnmatchcase

from parity.adapter.layout import NOTEBOOK_FILE, PROJECT_FILES, PUSHING, SAVING
from parity.flow.node_types import node_type
from parity.flow.signatures import Api
from parity.flow.vocabulary import SCALARS
from parity.fuzz.aim.callers import Definition
from parity.fuzz.aim.changes import DECIDING, Area, Changes, Function
from parity.outcome import About
from parity.sides import Side
from parity.strategies.api.conventions import left_out
from parity.strategies.values import NESTED_TYPES, RARE_TYPES, base_of

MAX_SHARING = 2  # a setting that more node types have points to none of them
COLUMN_TYPES = tuple(dtype for dtype in dict.fromkeys((*SCALARS, *RARE_TYPES, *NESTED_TYPES)) if dtype != "Decimal")
# Code that holds such a name can be wrong in a way that only a case with the feature shows.
_NAMES_BY_FEATURE = {
    "foreign-text": "encode decode *encoding* *ascii* *bytes* lower upper title casefold isdigit isal* normalize",
    "messy-text": "strip lstrip rstrip *split* *whitespace*",
    "awkward-text": "replace sub *escape* *quote* *repr* dumps *_str",
    "awkward-names": "*identifier* *keyword* *reserved* *sanitize*",
    "similar-names": "*suffix* *prefix* *rename*",
    "parameters": "*param* *sentinel*",
    "references": "*reference* pinned *var_name*",
    "groups": "group_id *groups*",
    "descriptions": "*description*",
    "nulls": "*null*",
    "boundaries": "*nan* isfinite isinf round *overflow*",
    "empty-frames": "height *empty*",
    "long-frames": "*infer* n_rows *batch* *chunk* *sample*",
    "detours": "*passthrough* *output_handle* *duplicate*",
    "long-lists": "*chain* fromkeys",
}


@dataclass(frozen=True)
class Lead:
    """The kinds of case that are likely to run one changed function."""

    node_types: tuple[str, ...]
    mentioned_types: tuple[str, ...]  # of nodes, in its changed statements or else in those of a caller
    calls: tuple[str, ...]  # the keys of methods of the Python API
    needs_a_program: bool  # of any kind, if there are no calls
    sides: tuple[Side, ...]  # that run it, and that a search would otherwise only sample


class Hints:
    def __init__(self, changes: Changes, flowfile: About, node_types: Collection[str]) -> None:
        self._changes, self._all_node_types = changes, node_types
        self._names_read = changes.names_read
        self._words = {word.lower() for word in changes.words if isinstance(word, str)}
        self._calls = frozenset(name.rpartition(".")[2] for name in changes.names)
        self.functions = (self._words | self._calls) & set(flowfile.functions)  # of the formula language
        named = _named_in({*changes.names, *changes.modules}, node_types)
        self.names_its_node_type = all(_named_in([name], node_types) for name in changes.names)
        named += [name for name in node_types if name in self._words]
        self.node_types = named or self._by_their_settings(flowfile, node_types)
        self.column_types = [
            dtype
            for dtype in COLUMN_TYPES
            if base_of(dtype).lower() in self._words or base_of(dtype) in self._names_read
        ]
        deciding = [name for name, weight in self._names_read.items() if weight >= DECIDING]
        self.features = _features_for([*deciding, *self._calls, *changes.modules])
        self._leads: dict[Function, Lead] = {}

    def _by_their_settings(self, flowfile: About, node_types: Collection[str]) -> list[str]:
        found = []
        for setting, weight in sorted(self._names_read.items()):
            holders = [name for name in node_types if setting in flowfile.settings.get(name, ())]
            if len(holders) <= MAX_SHARING:
                found += [name for name in holders for _ in range(min(weight, DECIDING))]
        return found

    def lead(self, function: Function, api: Api) -> Lead:
        if function not in self._leads:
            self._leads[function] = self._from_callers(function, api)
        return self._leads[function]

    def _from_callers(self, function: Function, api: Api) -> Lead:
        levels = self._changes.callers(function).levels
        methods = {method.function: key for key, method in api.items() if not left_out(method)}
        by_level = ([methods[found.name] for found in level if found.name in methods] for level in levels)
        wrapped = [key for key, method in api.items() if method.wrapper_file == function.file and not left_out(method)]
        callers = next(filter(None, by_level), wrapped)
        # A table of names, such as that of the methods which become formulas, changes what those methods do.
        words = self._changes.words_of[function]
        named = [key for key, method in api.items() if method.name in words and not left_out(method)]
        named *= max(1, len(callers) // (len(named) or 1))  # so that they are drawn as often as all the callers
        entered_through = {Area.of(found.file) for level in levels for found in level if found.is_entry}
        needs_a_program = entered_through == {Area.FRAME} or Area.of(function.file) is Area.FRAME
        return Lead(
            node_types=self._nearest_node_types(function),
            mentioned_types=self._mentioned_types(levels),
            calls=(*callers, *named) if needs_a_program else (),
            needs_a_program=needs_a_program,
            sides=_sampled_sides(function, [found for level in levels for found in level]),
        )

    def _mentioned_types(self, levels: list[list[Definition]]) -> tuple[str, ...]:
        for function in (Function(found.file, found.name) for level in levels for found in level):
            spelled = [name for name in self._all_node_types if name in self._changes.words_of[function]]
            named = spelled or _named_in(self._changes.names_of[function], self._all_node_types)
            if above_others := [name for name in named if not node_type(name).ends_flow]:
                return tuple(above_others)
        return ()

    def _nearest_node_types(self, function: Function) -> tuple[str, ...]:
        for level in self._changes.callers(function).levels:
            names = [name for found in level if not found.is_outside for name in (found.name, _module(found.file))]
            verbs = {found.last_name for found in level}  # as `train` is that of `train_model`
            named = [kind for kind in self._all_node_types if kind.removesuffix("_model") in verbs]
            if named := named or _named_in(names, self._all_node_types):
                return tuple(named)
        return ()

    def keywords(self, key: str, api: Api) -> list[str]:
        """The keys of those keywords of a method that a changed statement reads, or a condition above it."""
        deciding = [one for one in api[key].parameters if one.is_keyword and self._names_read[one.name] >= DECIDING]
        return [api[key].keyword_key(parameter.name) for parameter in deciding]


def _features_for(names: list[str]) -> list[str]:
    return [
        feature
        for feature, patterns in _NAMES_BY_FEATURE.items()
        if any(fnmatchcase(name.lower(), pattern) for pattern in patterns.split() for name in names)
    ]


def _sampled_sides(function: Function, callers: list[Definition]) -> tuple[Side, ...]:
    if function.file == NOTEBOOK_FILE:
        return (Side.NOTEBOOK,)
    if function.file in PROJECT_FILES:
        return (Side.PROJECT,)
    if Area.of(function.file) is Area.EXPORTER:
        return ()
    entries = {found.last_name for found in callers if found.is_entry}
    saves = bool(entries) and entries <= {*SAVING, *PUSHING} and not entries.isdisjoint(SAVING)
    pushes = "notebook" in function.file or bool(entries and entries <= {*PUSHING})
    return (*([Side.SAVED] if saves else ()), *((Side.PUSHED, Side.TOUCHED) if pushes else ()))


def _module(file: str) -> str:
    return file.rpartition("/")[2].removesuffix(".py")


def _named_in(names: Collection[str], node_types: Collection[str]) -> list[str]:
    """As `group_by` is named in `_handle_group_by` and in `GroupByInput`."""
    spelled_out = [re.sub(r"(?<=[a-z])(?=[A-Z])|\.", "_", name).lower() for name in names]
    return [kind for kind in node_types if any(f"_{kind}_" in f"_{name}_" for name in spelled_out)]
