"""Whether a release has all that a case uses. An old release silently ignores settings that it does not know.

A release can say what it has, but not what came after it. That is in newest_release.json: what the newest release
that this package knows says of itself. `.ci/record-release` writes that file anew from the installed release.
"""

import json
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from parity.errors import HarnessError
from parity.flow import formula_text
from parity.flow.case import Case, Node, Settings, holders, places
from parity.flow.vocabulary import holds_formula
from parity.outcome import WHOLE_FLOW, About

NEWEST = Path(__file__).with_name("newest_release.json")
NEWEST_FORMAT = 1
_EVERY_NODE = "*"
_DESIGNER_ONLY = frozenset({"validate_settings"})  # no run and no export reads these


@dataclass(frozen=True)
class _Gap:
    """A setting that the release lacks, or of which it lacks some options."""

    path: str
    newest: dict[str, Any]
    options: list[Any] | None  # the release's own; None if it lacks the whole setting

    def used_by(self, settings: Settings) -> str | None:
        *steps, name = self.path.split(".")
        label = ".".join(step for step in (*steps, name) if "=" not in step)
        for holder in holders(settings, steps):
            if name not in holder:
                continue
            if self.options is None:
                if not self._harmless(holder, name):
                    return f"the setting {label}"
                continue
            for value in _items(holder[name]):
                if value is not None and value not in self.options and self._came_later(value):
                    return f"the option {value!r} of {label}"
        return None

    def _came_later(self, value: Any) -> bool:
        """A value that the newest release does not take either is bad input, and not a later option."""
        return "options" not in self.newest or value in self.newest["options"]

    def _harmless(self, holder: Settings, name: str) -> bool:
        if name == "functions" and holder[name] == [holder.get("function")]:
            return True  # a single formula is saved in the old form as well
        return "default" in self.newest and bool(holder[name] == self.newest["default"])


def lacking(flowfile: About, case: Case) -> str | None:
    """Why this release cannot run the case as it is meant, if it cannot."""
    reasons = (_lacking_in_node(flowfile, node) for node in case.nodes)
    return next(filter(None, reasons), None) or _lacking_in_flow(flowfile, case)


def lacking_for_node(flowfile: About, case: Case, node: Node) -> str | None:
    """The same for one node, together with the flow's own settings."""
    return _lacking_in_node(flowfile, node) or _lacking_in_flow(flowfile, case)


def _lacking_in_flow(flowfile: About, case: Case) -> str | None:
    missing = _missing_setting(flowfile, WHOLE_FLOW, case.settings)
    if missing == "the setting parameters.type":
        types = (parameter.get("type", "string") for parameter in case.parameters)
        missing = f"the parameter type {next(name for name in types if name != 'string')!r}"
    elif missing is None and case.arguments and "arguments" not in flowfile.abilities:
        missing = "parameters as arguments of the exported function"
    if missing is None:
        return None
    return f"Flowfile {flowfile.version} lacks {missing}, which the flow uses"


def _lacking_in_node(flowfile: About, node: Node) -> str | None:
    if node.kind == "custom_node":
        missing = None if "custom_node" in flowfile.abilities else "the loading of a custom node from a file"
    elif node.type not in flowfile.paths:  # a type that no release knows is bad input, and the worker says so
        missing = f"the node type {node.type}" if node.type in newest_release()["paths"] else None
    else:
        missing = _missing_setting(flowfile, node.type, node.settings or {}) or _missing_function(flowfile, node)
    if missing is None:
        return None
    return f"Flowfile {flowfile.version} lacks {missing}, which node {node.id} ({node.type}) uses"


def _missing_setting(flowfile: About, owner: str, settings: Settings) -> str | None:
    return next(filter(None, (gap.used_by(settings) for gap in _gaps(flowfile, owner))), None)


def _missing_function(flowfile: About, node: Node) -> str | None:
    later = _later_functions(flowfile)
    if not later:
        return None
    for place in places(node.settings):
        if isinstance(place.value, str) and holds_formula(node.type, place.name):
            for term in formula_text.walk(formula_text.parse(place.value)):
                if term.kind == "call" and term.token[:-1] in later:
                    return f"the formula function {term.token[:-1]}"
    return None


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


@lru_cache(maxsize=1024)
def _gaps(flowfile: About, owner: str) -> list[_Gap]:
    """Next to always empty, which is what makes the check quick."""
    known = newest_release()["paths"]
    own = flowfile.paths.get(owner, {})
    paths = known.get(owner, {})
    if owner != WHOLE_FLOW:
        paths = paths | known[_EVERY_NODE]
    gaps: list[_Gap] = []
    for path, newest in paths.items():
        options = own.get(path, {}).get("options")
        if path in _DESIGNER_ONLY or (path in own and options in (None, newest.get("options"))):
            continue
        # A group of settings that is always there is judged by its members, and any other as a whole.
        always_there = newest.get("default") == {} and any(other.startswith(f"{path}.") for other in paths)
        if not always_there and not any(path.startswith(f"{gap.path}.") for gap in gaps):
            gaps.append(_Gap(path, newest, options))
    return gaps


@lru_cache(maxsize=16)
def _later_functions(flowfile: About) -> frozenset[str]:
    return frozenset(newest_release()["functions"]).difference(flowfile.functions)


@cache
def newest_release() -> dict[str, Any]:
    newest: dict[str, Any] = json.loads(NEWEST.read_bytes())
    if newest["format"] != NEWEST_FORMAT:
        raise HarnessError(f"{NEWEST}: format {newest['format']} is not the one that this flowfile-parity reads")
    return newest


def newest_release_text(flowfile: About) -> str:
    """The content of newest_release.json, with one setting to a line and those of every node listed once."""
    first, *others = (paths for owner, paths in flowfile.paths.items() if owner != WHOLE_FLOW)
    shared = {path: setting for path, setting in first.items() if all(paths.get(path) == setting for paths in others)}
    by_owner = {_EVERY_NODE: shared}
    for owner, paths in flowfile.paths.items():
        by_owner[owner] = {path: setting for path, setting in paths.items() if path not in shared}
    blocks = []
    for owner in sorted(by_owner):
        lines = ",\n".join(f'  "{path}": {json.dumps(setting)}' for path, setting in by_owner[owner].items())
        blocks.append(f'"{owner}": {{\n{lines}\n}}')
    head = json.dumps({"format": NEWEST_FORMAT, "flowfile": flowfile.version, "functions": flowfile.functions})
    return head.removesuffix("}") + ', "paths": {\n' + ",\n".join(blocks) + "\n}}\n"
