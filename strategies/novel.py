"""Settings, options and formula functions that a Flowfile declares, whether or not a generator knows them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from types import NoneType
from typing import Any

from parity.flow.case import Case, Node, Settings, holders, places
from parity.flow.vocabulary import WIRING_SETTINGS
from parity.outcome import About, Profile
from parity.runner.support import newest_release
from parity.strategies.draw import Draw
from parity.strategies.grammar import unknown_call

_EVERY_NODE = "*"
_FORMULA_PATH = "function.function"


@dataclass(frozen=True)
class Novelty:
    node_type: str
    path: str  # as in `About.paths`
    options: tuple[Any, ...] = ()  # the new ones, if the setting has a fixed set
    default: Any = None
    function: str | None = None  # a formula function to call there

    def used_by(self, node: Node) -> bool:
        if self.function:
            return f"{self.function}(" in str(node.settings)
        name = self.path.rpartition(".")[2]
        values = [place.value for place in places(node.settings) if place.name == name]
        if self.options:
            values = [value for value in values if value in self.options]
        return node.type == self.node_type and bool(values)


def uses(found: Sequence[Novelty], case: Case) -> bool:
    return any(novelty.used_by(node) for novelty in found for node in case.nodes)


def novelties(flowfile: About) -> list[Novelty]:
    """What this Flowfile has beyond the newest release, for which the generators were written."""
    newest = newest_release()
    found = []
    for node_type, paths in flowfile.paths.items():
        if node_type not in newest["paths"]:
            continue
        known = newest["paths"][_EVERY_NODE] | newest["paths"][node_type]
        for path, setting in paths.items():
            old_options = known.get(path, {}).get("options", ())
            options = tuple(option for option in setting.get("options", ()) if option not in old_options)
            is_group = any(other.startswith(f"{path}.") for other in paths)
            if not is_group and (options or path not in known):
                found.append(Novelty(node_type, path, options, setting.get("default")))
    functions = [name for name in flowfile.functions if name not in newest["functions"]]
    return found + [Novelty("formula", _FORMULA_PATH, function=name) for name in functions]


def declared_options(flowfile: About, node_type: str) -> list[Novelty]:
    """Each value that a setting of this node type lists."""
    own = _own_settings(flowfile, node_type)
    return [Novelty(node_type, path, (option,)) for path in own for option in own[path].get("options", ())]


def settings_taking(flowfile: About, numbers: Collection[tuple[str, float]]) -> list[Novelty]:
    """Each setting that has the name of some of these numbers, and whose default leaves room for a number."""
    found = []
    for node_type in flowfile.paths:
        for path, setting in _own_settings(flowfile, node_type).items():
            name = path.rpartition(".")[2]
            values = sorted(number for wanted, number in numbers if wanted == name)
            may_be_a_number = type(setting.get("default")) in (int, float, NoneType) and "options" not in setting
            if values and may_be_a_number and name not in WIRING_SETTINGS:
                found.append(Novelty(node_type, path, tuple(values)))
    return found


def _own_settings(flowfile: About, node_type: str) -> dict[str, dict[str, Any]]:
    """Without those that all node types share."""
    shared = newest_release()["paths"][_EVERY_NODE]
    return {path: setting for path, setting in flowfile.paths.get(node_type, {}).items() if path not in shared}


def add_novelty(g: Draw, novelty: Novelty, settings: Settings, table: Profile) -> None:
    *steps, name = novelty.path.split(".")
    _add_missing_groups(settings, steps)
    found = list(holders(settings, steps))
    for holder in g.some(found, 1, len(found)):
        holder[name] = _value(g, novelty, name, table)


def _add_missing_groups(settings: Settings, steps: list[str]) -> None:
    """A path does not say whether a group is a list. Where a mapping is the wrong guess, the engine turns it down."""
    for place, step in enumerate(steps):
        for holder in holders(settings, steps[:place]) if "=" not in step else ():
            if step == "renames" and "select" in holder:  # a join's rows are saved under another name
                holder[step] = holder.pop("select")
            holder.setdefault(step, {})


def _value(g: Draw, novelty: Novelty, name: str, table: Profile) -> Any:
    """A guess from the setting's default and name. The engine turns down the guesses that do not fit."""
    default = novelty.default
    if novelty.function:
        return unknown_call(g, table, novelty.function)
    if novelty.options:
        return g.pick(novelty.options)
    if isinstance(default, bool):
        return not default
    if isinstance(default, int | float):
        return g.count(0, 5)
    names_columns = "col" in name or "field" in name or name.endswith("_by")
    if isinstance(default, list) or (names_columns and name.endswith("s")):
        return g.names(table, 1, 2) if table.columns and g.chance(0.8) else [g.text()]
    if names_columns and table.columns:
        return g.column(table).name if g.chance(0.7) else g.new_name(table.names)
    if isinstance(default, str):
        return g.text()
    return g.pick((True, g.count(0, 5), g.text()))
