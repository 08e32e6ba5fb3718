"""Node types, settings, options and formula functions that a Flowfile declares, and no generator knows."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from types import NoneType
from typing import Any

from parity.flow.case import Case, Node, Settings, holders, places
from parity.flow.vocabulary import WIRING_SETTINGS
from parity.outcome import About, Profile
from parity.runner.support import newest_release
from parity.strategies.draw import NODE_KINDS, Draw, NodeKind
from parity.strategies.grammar import unknown_call
from parity.strategies.guessing import Guesser, Model

_EVERY_NODE = "*"
_FORMULA_PATH = "function.function"


@dataclass(frozen=True)
class Novelty:
    node_type: str
    path: str  # as in `About.paths`
    options: tuple[Any, ...] = ()  # the new ones, if the setting has a fixed set
    function: str | None = None  # a formula function to call there
    model: Model = field(default_factory=dict, compare=False)  # all the settings of its node type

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
                found.append(Novelty(node_type, path, options, model=paths))
    functions = [name for name in flowfile.functions if name not in newest["functions"]]
    return found + [Novelty("formula", _FORMULA_PATH, function=name) for name in functions]


def declared_options(flowfile: About, node_type: str) -> list[Novelty]:
    """Each value that a setting of this node type lists."""
    own = _own_settings(flowfile, node_type)
    return [Novelty(node_type, path, (option,), model=own) for path in own for option in own[path].get("options", ())]


def settings_taking(flowfile: About, numbers: Collection[tuple[str, float]]) -> list[Novelty]:
    """Each setting that has the name of some of these numbers, and whose default leaves room for a number."""
    found = []
    for node_type in flowfile.paths:
        for path, setting in _own_settings(flowfile, node_type).items():
            name = path.rpartition(".")[2]
            values = sorted(number for wanted, number in numbers if wanted == name)
            may_be_a_number = type(setting.get("default")) in (int, float, NoneType) and "options" not in setting
            if values and may_be_a_number and name not in WIRING_SETTINGS:
                found.append(Novelty(node_type, path, tuple(values), model=flowfile.paths[node_type]))
    return found


def _own_settings(flowfile: About, node_type: str) -> Model:
    """Without those that all node types share."""
    shared = newest_release()["paths"][_EVERY_NODE]
    return {path: setting for path, setting in flowfile.paths.get(node_type, {}).items() if path not in shared}


def add_novelty(g: Draw, novelty: Novelty, settings: Settings, tables: Sequence[Profile]) -> None:
    guesser = Guesser(g, novelty.model, tables, novelty.path)
    *steps, name = novelty.path.split(".")
    for place, step in enumerate(steps):
        for holder in holders(settings, steps[:place]) if "=" not in step else ():
            if step == "renames" and "select" in holder:  # a join's rows are saved under another name
                holder[step] = holder.pop("select")
            if not holder.get(step):
                holder[step] = {} if novelty.function else guesser.setting(".".join(steps[: place + 1]))
    found = list(holders(settings, steps))
    for holder in g.some(found, 1, len(found)):
        if novelty.function:
            holder[name] = unknown_call(g, guesser.table_for(name), novelty.function)
        else:
            holder[name] = guesser.setting(novelty.path, novelty.options)


def register_new_node_types(flowfile: About) -> None:
    """Each gets a generator that follows its settings model and its template, unless a plugin has given it one."""
    for name, count in flowfile.inputs.items():
        if name not in newest_release()["paths"] and (name not in NODE_KINDS or NODE_KINDS[name].is_guessed):
            model = _own_settings(flowfile, name)
            NODE_KINDS[name] = NodeKind(
                name,
                lambda g, *tables, model=model: Guesser(g, model, tables).group(""),
                inputs=(2, 1, 3) if count is None else (count,),
                sides=count == 2,
                needs=("String", "Int64", "Float64"),
                is_guessed=True,
            )
