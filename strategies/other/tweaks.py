"""Small edits of a case that no generator would make. Each one changes the case that it is given, and returns it.

They know nothing of any node type, so they also reach settings and values that the generators lack.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from parity.flow import edits
from parity.flow.case import PARAMETER, Case, Settings, map_text, places
from parity.flow.vocabulary import COLUMN_SETTINGS, NEW_COLUMN_SETTINGS, WIRING_SETTINGS
from parity.strategies import frames
from parity.strategies.draw import Draw, UnfitError, Word

RELEVANCE = 4  # how much more often a setting is changed, for each point that the changed code gives its name
MAX_COUNT = 1_000  # of anything that a setting counts
_HANDLES = ("split_mode", "else_output")  # these decide how many outputs there are
_SAVED_AS = {"renames": "select"}  # the registry's name for a setting -> a flow file's


@dataclass(frozen=True)
class Clues:
    paths: Mapping[str, Mapping[str, Any]]  # the node type's settings, as Flowfile lists them
    names_read: Mapping[str, int]  # by the changed code
    words: Sequence[Word]


@dataclass
class _Setting:
    holder: Settings
    name: str
    known: Mapping[str, Any]  # its default and its options, where it has them

    @property
    def value(self) -> Any:
        return self.holder.get(self.name, self.known.get("default"))


def other_setting(g: Draw, case: Case, node_id: int, clues: Clues) -> Case:
    """Most often one that the changed code reads. It may be one that the node does not hold yet."""
    node = case.node(node_id)
    is_final = any(final.id == node_id for final in case.finals())
    settings = [
        setting
        for path, known in clues.paths.items()
        for setting in _settings_at(node.settings, path.split("."), known)
        if is_final or setting.name not in _HANDLES
    ]
    if not settings:
        raise UnfitError
    weights = {place: _relevance(setting, clues) for place, setting in enumerate(settings)}
    setting = settings[g.weighted(weights)]
    if setting.name in setting.holder and "default" in setting.known and g.chance(0.1):
        del setting.holder[setting.name]
    else:
        setting.holder[setting.name] = _other_value(g, setting, _column_names(case), clues.words)
    return case


def _relevance(setting: _Setting, clues: Clues) -> float:
    weight = 1.0 + RELEVANCE * clues.names_read.get(setting.name, 0)
    is_set = setting.holder.get(setting.name) is not None
    return weight if is_set or isinstance(setting.value, bool) else weight / 3


def _settings_at(value: Any, steps: list[str], known: Mapping[str, Any]) -> Iterator[_Setting]:
    """worker/setting_paths.py describes the steps of a path."""
    name, _, tag = steps[0].partition("=")
    for holder in value if isinstance(value, list) else [value]:
        if not isinstance(holder, dict) or name in WIRING_SETTINGS or name == "splits":
            continue
        key = name if name in holder else _SAVED_AS.get(name, name)
        if tag and holder.get(name, tag) == tag:
            yield from _settings_at(holder, steps[1:], known)
        elif not tag and len(steps) > 1:
            yield from _settings_at(holder.get(key), steps[1:], known)
        elif not tag and not isinstance(holder.get(key, known.get("default")), dict):
            yield _Setting(holder, key, known)


def _other_value(g: Draw, setting: _Setting, columns: list[str], words: Sequence[Word]) -> Any:
    value = setting.value
    if options := setting.known.get("options"):
        return g.pick([option for option in options if option != value])
    if isinstance(value, bool):
        return not value
    if isinstance(value, list) and value:
        return _other_list(g, value, columns)
    if isinstance(value, list):
        return g.some(columns, 1, 2)
    if isinstance(value, int | float):
        numbers = [word for word in words if isinstance(word, int | type(value))]
        near_words = [number + step for number in numbers for step in (-1, 0, 1)]
        return g.pick([0, 1, 2, -1, value + 1, value - 1, *(n for n in near_words if abs(n) <= MAX_COUNT)])
    if setting.name in COLUMN_SETTINGS or (setting.name in NEW_COLUMN_SETTINGS and g.chance(0.6)):
        return g.pick(columns)
    if value is None and g.chance(0.5):  # its type is not known
        return g.pick((1, 2, 0, True))
    text = value if isinstance(value, str) else g.text()
    spellings = [text.upper(), text.title(), f" {text} ", "", g.text(), f"{text},{g.text()}", text + g.text()]
    texts = [word for word in words if isinstance(word, str) and "/" not in word]
    texts += [text[:word] for word in words if isinstance(word, int) and 0 < word < len(text)]  # as a length
    return g.pick(texts if texts and g.chance(0.5) else spellings)


def _other_list(g: Draw, items: list[Any], columns: list[str]) -> list[Any]:
    place = g.between(0, len(items) - 1)
    more = g.pick(columns) if items[place] in columns else map_text(items[place], str)
    return g.pick(([*items[:place], *items[place + 1 :]], [*items, more], items[::-1], [items[place]]))


def other_name(g: Draw, case: Case, words: Sequence[Word]) -> Case:
    """Rename a column wherever it is named, often to what would clash with a name that Flowfile makes up."""
    names = _column_names(case)
    old, other = g.pick(names), g.pick(names)
    word = g.pick([word for word in words if isinstance(word, str)] or ["_right"])
    clashing = (word, other + word, word + other, f"{other}_{word}", other.swapcase(), f"{other} ")
    new = g.pick(clashing) if g.chance(0.6) else g.new_name(names)
    if new in names or PARAMETER.search(new):
        raise UnfitError
    edits.rename_column(case, case.nodes, case.tables(), old, new)
    return case


def other_type(g: Draw, case: Case, node_id: int) -> Case:
    """Give a column another type, in every inline table that has it, so that keys still meet."""
    sources = replace(case.upstream([node_id]), files={})
    tables = [table for table in sources.tables() if len(table["columns"]) == len(table["data"])]
    name, dtype = g.pick(_column_names(sources)), frames.dtype(g)
    for table in tables:
        for place, column in enumerate(table["columns"]):
            if column["name"] == name:
                column["data_type"] = dtype
                table["data"][place] = frames.cells(g, dtype, len(table["data"][place]))
    return case


def _column_names(case: Case) -> list[str]:
    names = [column["name"] for table in case.tables() for column in table["columns"]]
    for node in case.nodes:
        made = [place.value for place in places(node.settings) if place.name in NEW_COLUMN_SETTINGS - {"name"}]
        names += [name for name in made if isinstance(name, str) and name]
    return list(dict.fromkeys(names))
