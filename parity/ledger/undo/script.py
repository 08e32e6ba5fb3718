"""The edit that leaves the flow alone, and mends what Flowfile makes of it."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Literal

from jinja2 import StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup
from pydantic import Field

from parity.adapter.layout import PARAMETER_MARK
from parity.flow.case import SCRATCH, Case, CodeChange, Settings, places
from parity.flow.edits import Edit
from parity.flow.paths import with_name
from parity.ledger.node_view import NodeView
from parity.ledger.undo.base import FrameSource, Pattern, Undoing

# The node's code apart from its texts, the node's code with its texts, or all of the script.
Scope = Literal["node", "texts", "script"]

_TEXT = r"""(?:\b[fr])?(?:"{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}|"(?!"")(?:[^"\\\n]|\\.)*"|'(?!'')(?:[^'\\\n]|\\.)*')"""
_MAX_NESTING = 6


def _arguments(depth: int = _MAX_NESTING) -> str:
    nested = rf"|\({_arguments(depth - 1)}\)" if depth else ""
    return rf"""(?:{_TEXT}|(?!\b[fr]["'])[^()"']{nested})*?"""


def _literal(value: Any) -> str:
    """A replacement is read by re.sub, to which a backslash is special."""
    return str(value) if isinstance(value, Markup) else repr(value).replace("\\", r"\\")


_TEMPLATES = SandboxedEnvironment(
    "<%", "%>", "${", "}", "<#", "#>", finalize=_literal, undefined=StrictUndefined, keep_trailing_newline=True
)
_TEMPLATES.filters["quoted"] = lambda text: Markup(re.escape(json.dumps(text, ensure_ascii=False)))  # in a pattern
_TEMPLATES.filters["word"] = lambda text: Markup(re.sub(r"\W", "_", text))  # as a name in the code
_template = cache(_TEMPLATES.from_string)


class ExportText(Undoing):
    """Replace text in the exported script, or in the name of a predicted type."""

    family: ClassVar[str] = "other"
    coarse: ClassVar[bool] = True  # it fits every node of its type, whatever the settings
    edit: Literal["export"] = "export"
    replace: dict[Pattern, str] = Field(min_length=1)

    def applies(self, view: NodeView) -> bool:
        return True

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        yield Edit(with_changed_code(view, self.replace, "script"))


def with_changed_code(view: NodeView, replacements: Mapping[str, str], scope: Scope) -> Case:
    """The view's case, with these replacements in its exports or its user's script. See CONTRIBUTING.md."""
    case, node = view.case, None if scope == "script" else view.node.id
    names, changes = _names(view, keeps_parameters=bool(node and not case.script)), list(case.export_changes)
    for pair in replacements.items():
        try:
            pattern, replacement = (_rendered(text, names) for text in pair)
        except TemplateError:  # it needs something that this node lacks
            return case
        pattern = pattern.replace("<text>", _TEXT).replace("<arguments>", _arguments())
        passed_over = rf"|(?P<kept>{_TEXT}|#.*)" if scope == "node" else ""
        changes.append(CodeChange(pattern + passed_over, replacement, node))
    if case.script is None:
        return replace(case, export_changes=tuple(dict.fromkeys(changes)))
    return replace(case, script=replace(case.script, text=CodeChange.all_made(changes, case.script.text)))


def _rendered(text: str, names: dict[str, Any]) -> str:
    in_braces = re.sub(r"\$(\w+)", lambda name: f"${{{name[1]}}}" if name[1] in names else name[0], text)
    return _template(in_braces).render(names)


def _names(view: NodeView, keeps_parameters: bool) -> dict[str, Any]:
    """What a replacement may use. The exporter turns each marked parameter into an argument of the script."""
    case = view.case
    kinds = {parameter["name"]: parameter.get("type", "string") for parameter in case.parameters}
    marked = replace(case, arguments={name: PARAMETER_MARK.format(name) for name in kinds})
    names, resolved = (_by_name(one.resolve(view.settings)) for one in (marked if keeps_parameters else case, case))
    names["parameters"] = kinds
    if view.node.traits.has_folder:
        names["path"] = f"{SCRATCH}/{with_name(Path(names.get('directory') or ''), names.get('name') or '')}"
    types = [{column.name: column.base for column in table.columns} for table in view.inputs] or [{}]
    above = [node.kind for node in case.upstream(view.node.depends_on).nodes]
    return names | {"resolved": resolved, "types": types[0], "right_types": types[-1], "above": above}


def _by_name(settings: Settings) -> dict[str, Any]:
    return {place.name: place.value for place in reversed(list(places(settings)))}
