"""What the text of a change suggests, before any case has executed it."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase

from more_itertools import flatten

from parity.adapter.layout import NOTEBOOK_FILE, PACKAGES, PROJECT_FILES, PUSHING, SAVING
from parity.flow.node_types import node_type
from parity.flow.signatures import Api, Method
from parity.flow.vocabulary import SCALARS
from parity.fuzz.aim.callers import Definition
from parity.fuzz.aim.changes import DECIDING, Area, Changes
from parity.outcome import About
from parity.sides import Side
from parity.strategies.api.conventions import callable_methods
from parity.strategies.draw import MAX_ROWS
from parity.strategies.frames import LONG_ROWS
from parity.strategies.values import NESTED_TYPES, RARE_TYPES, base_of

MAX_SHARING = 2  # a setting that more node types have points to none of them
COLUMN_TYPES = tuple(dtype for dtype in dict.fromkeys((*SCALARS, *RARE_TYPES, *NESTED_TYPES)) if dtype != "Decimal")
# Code that holds such a name can be wrong in a way that only a case with the feature shows.
_NAMES_BY_FEATURE = {
    "foreign-text": "encode decode *encoding* *ascii* *bytes* lower upper title casefold isdigit isal* normalize",
    "messy-text": "strip lstrip rstrip *split* *whitespace*",
    "awkward-text": "replace sub *escape* *quote* *repr* dumps *_str *_path *literal*",
    "awkward-names": "*identifier* *keyword* *reserved* *sanitize*",
    "similar-names": "*suffix* *prefix* *rename*",
    "parameters": "*param* *sentinel*",
    "references": "*reference* pinned *var_name*",
    "groups": "group_id *groups*",
    "descriptions": "*description*",
    "nulls": "*null*",
    "boundaries": "*nan* isfinite isinf round *overflow*",
    "empty-frames": "height *empty*",
    "long-frames": "*infer* n_rows *batch* *chunk* *sample* *limit* max_*",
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
        self._leads: dict[Definition, Lead] = {}
        watched, read = changes.watched_functions, changes.names_read
        words = {word.lower() for word in changes.words if isinstance(word, str)}
        last_names = {function.last_name for function in watched}
        # The formula language is a package of its own. A method of Flowfile's may only share a name, as `concat` does.
        outside = {function.last_name for function in watched if function.file.partition("/")[0] not in PACKAGES}
        self.functions = (words | outside) & set(flowfile.functions)  # of that language
        self.names_its_node_type = all(_named_in([function.name], node_types) for function in watched)
        named = self._named_by(watched) + [name for name in node_types if name in words]
        users = (found for name in changes.imported for level in changes.callers(name).levels[1:3] for found in level)
        named += [*self._named_by(users), *("formula" for _ in self.functions if "formula" in node_types)]
        self.node_types = named or self._by_their_settings(flowfile)
        bases = {dtype: base_of(dtype) for dtype in COLUMN_TYPES}
        self.column_types = [dtype for dtype, base in bases.items() if base.lower() in words or base in read]
        deciding = [name for name, weight in read.items() if weight >= DECIDING]
        self.features = _features_for([*deciding, *last_names, *(function.module for function in watched)])
        if any(isinstance(word, int) and max(LONG_ROWS) < word <= MAX_ROWS for word in changes.words):
            self.features.append("huge-frames")

    def _named_by(self, functions: Iterable[Definition]) -> list[str]:
        """The node types in their own names, or in those of their files."""
        names = [name for function in functions for name in (function.name, function.module)]
        return _named_in(names, self._all_node_types)

    def _by_their_settings(self, flowfile: About) -> list[str]:
        found = []
        for setting, weight in sorted(self._changes.names_read.items()):
            holders = [name for name in self._all_node_types if setting in flowfile.settings.get(name, ())]
            if len(holders) <= MAX_SHARING:
                found += [name for name in holders for _ in range(min(weight, DECIDING))]
        return found

    def lead(self, function: Definition, api: Api) -> Lead:
        if function not in self._leads:
            self._leads[function] = self._from_callers(function, callable_methods(api))
        return self._leads[function]

    def _from_callers(self, function: Definition, methods: list[Method]) -> Lead:
        levels = self._changes.callers(function).levels
        nearest_first = list(flatten(levels))
        entries = [found for found in nearest_first if found.is_entry]
        keys = {method.function: method.key for method in methods}
        by_level = ([keys[found.name] for found in level if found.name in keys] for level in levels)
        wrapped = [method.key for method in methods if method.wrapper_file == function.file]
        # A module such as callable_utils serves the methods that take an argument of that type.
        served = function.module.removesuffix("_utils").title() if function.module.endswith("_utils") else ""
        taking = [m.key for m in methods if served and any(served in p.types for p in m.parameters)]
        callers = [*(_nearest_two(by_level) or wrapped), *taking]
        # A table of names, such as that of the methods which become formulas, changes what those methods do.
        named = [method.key for method in methods if method.name in self._changes.words_of[function]]
        named *= max(1, len(callers) // (len(named) or 1))  # so that they are drawn as often as all the callers
        entered_through = {Area.of(entry.file) for entry in entries}
        needs_a_program = entered_through == {Area.FRAME} or Area.of(function.file) is Area.FRAME
        # A formula calls its functions by name, so the callers in the source lead elsewhere.
        is_in_formulas = function.last_name in self.functions and "formula" in self._all_node_types
        is_in_formulas &= function.file.partition("/")[0] not in PACKAGES
        return Lead(
            node_types=("formula",) if is_in_formulas else self._nearest_node_types(levels),
            mentioned_types=self._mentioned_types(nearest_first),
            calls=(*callers, *named) if needs_a_program else (),
            needs_a_program=needs_a_program and not is_in_formulas,
            sides=_sampled_sides(function, {entry.last_name for entry in entries}),
        )

    def _mentioned_types(self, functions: list[Definition]) -> tuple[str, ...]:
        for function in functions:
            spelled = [name for name in self._all_node_types if name in self._changes.words_of[function]]
            named = spelled or _named_in(self._changes.names_of[function], self._all_node_types)
            if above_others := [name for name in named if not node_type(name).ends_flow]:
                return tuple(above_others)
        return ()

    def _nearest_node_types(self, levels: list[list[Definition]]) -> tuple[str, ...]:
        for level in levels:
            verbs = {found.last_name for found in level}  # as `train` is that of `train_model`
            named = [kind for kind in self._all_node_types if kind.removesuffix("_model") in verbs]
            if named := named or self._named_by(found for found in level if not found.is_outside):
                return tuple(named)
        return ()

    def keywords(self, method: Method) -> list[str]:
        """The keys of those of its keywords that a changed statement reads, or a condition above it."""
        names = [parameter.name for parameter in method.parameters if parameter.is_keyword]
        return [method.keyword_key(name) for name in names if self._changes.names_read[name] >= DECIDING]


def _nearest_two(levels: Iterable[list[str]]) -> list[str]:
    """A helper may be wrong only for some callers. Those of the nearest level that has any are listed the most."""
    filled = filter(None, levels)
    nearest, further = next(filled, []), next(filled, [])
    return nearest * (1 + len(further) // (len(nearest) or 1)) + further


def _features_for(names: list[str]) -> list[str]:
    return [
        feature
        for feature, patterns in _NAMES_BY_FEATURE.items()
        if any(fnmatchcase(name.lower(), pattern) for pattern in patterns.split() for name in names)
    ]


def _sampled_sides(function: Definition, entries: set[str]) -> tuple[Side, ...]:
    if function.file == NOTEBOOK_FILE:
        return (Side.NOTEBOOK,)
    if function.file in PROJECT_FILES:
        return (Side.PROJECT,)
    if Area.of(function.file) is Area.EXPORTER:
        return ()
    saves = entries <= {*SAVING, *PUSHING} and not entries.isdisjoint(SAVING)
    pushes = "notebook" in function.file or bool(entries and entries <= {*PUSHING})
    return (*([Side.SAVED] if saves else ()), *((Side.PUSHED, Side.TOUCHED) if pushes else ()))


def _named_in(names: Collection[str], node_types: Collection[str]) -> list[str]:
    """As `group_by` is named in `_handle_group_by` and in `GroupByInput`."""
    spelled_out = [re.sub(r"(?<=[a-z])(?=[A-Z])|\.", "_", name).lower() for name in names]
    return [kind for kind in node_types if any(f"_{kind}_" in f"_{name}_" for name in spelled_out)]
