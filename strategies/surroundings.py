"""What surrounds a node: parameters, references, descriptions, groups and output field configuration."""

import re
from collections.abc import Sequence
from typing import Any

from parity.flow.case import Node, Place, Settings, places
from parity.flow.vocabulary import (
    CODE_SETTINGS,
    COLUMN_SETTINGS,
    NEW_COLUMN_SETTINGS,
    SCALARS,
    TEXT_SETTINGS,
    holds_formula,
)
from parity.outcome import Profile
from parity.strategies.draw import Draw
from parity.strategies.values import AWKWARD_TEXT

PARAMETER_VALUES = {
    "string": ("a", "b", "b c"),
    "integer": ("1", "2", "-3"),
    "float": ("1.5", "2.0"),
    "boolean": ("true", "false"),
    "enum": ("a", "b"),
}
# Python's own words, and the names that exported code uses.
_CLASHING_NAMES = (
    "class",
    "lambda",
    "len",
    "str",
    "pl",
    "ff",
    "df",
    "datetime",
    "source",
    "df_1",
    "df_right",
    "filtered",
    "flow",
)
_DESCRIPTIONS = ("Clean up", "two\nlines", 'a "quote"', "back\\slash", "é {x}", '"""')
_GROUP_NAMES = ("Prepare", "1st step", "class", "Source", "é", 'q"t')
_LITERAL = re.compile(r'"[^"\\]*"(?![^\[]*\])|(?<![\w."\[])\d+(?:\.\d+)?(?![\w."\]])|\b(?:true|false)\b')
_CODE_LITERAL = re.compile(r"(?:(?<=[ (]')|(?<=\([rf]')|(?<='''))[a-z]+(?=')|(?<= )\d+(?=\)|$)")
_NO_REFERENCES = (
    "parameter",
    "parameter_name",
    "input_name",
    "output_name",
    "path",
    "directory",
    "table_name",
    "default_value",
)


def _typed(kind: str, text: str) -> Any:
    if kind == "boolean":
        return text.lower() in ("true", "yes")
    return int(text) if kind == "integer" else float(text) if kind == "float" else text


def declare_parameter(g: Draw, kind: str, value: str, others: Sequence[str]) -> str:
    """A new parameter that has `value` in this run, as its default or as an argument. Returns its name."""
    taken = [parameter["name"] for parameter in g.case.parameters]
    free = [name for name in _CLASHING_NAMES if name not in taken]
    name = g.pick(free) if free and g.sometimes("awkward-names", 0.4) else f"p{len(taken) + 1}"
    parameter: Settings = {"name": name, "type": kind, "default_value": value}
    if kind == "enum":
        parameter["enum_values"] = list(dict.fromkeys([value, *others]))
    if g.sometimes("arguments", 0.7):
        g.case.arguments[name] = _typed(kind, value)
        parameter["default_value"] = g.pick(others)
    elif kind in ("integer", "float") and g.sometimes("stale-settings", 0.2):
        parameter["default_value"] = ""  # declared, and not filled in yet
    g.case.settings["parameters"] = [*g.case.parameters, parameter]
    return name


def _reference(g: Draw, value: str, quoted: bool = False) -> str:
    kind = (
        "integer"
        if re.fullmatch(r"-?(0|[1-9]\d*)", value)
        else "float"
        if re.fullmatch(r"-?\d+\.\d+", value)
        else "string"
    )
    kind = "boolean" if value in ("true", "false") else kind
    if quoted or kind == "string":
        kind = "enum" if value and g.chance(0.2) else "string"
    return "${" + declare_parameter(g, kind, value, PARAMETER_VALUES[kind]) + "}"


def _may_hold_reference(node: Node, place: Place) -> bool:
    if (
        not isinstance(place.value, str)
        or not place.value
        or place.name in _NO_REFERENCES
        or "flow_reference" in place.path
    ):
        return False
    if "${" in place.value:  # a parameter's value is not searched for further references
        return False
    if place.name in NEW_COLUMN_SETTINGS:
        return node.type not in ("random_split", "run_flow", "output") and "fields" not in place.path
    return place.name in TEXT_SETTINGS | COLUMN_SETTINGS | CODE_SETTINGS or holds_formula(node.type, place.name)


def parameterise(g: Draw, node: Node) -> None:
    """Put a reference in the place of one value, so that the node still does the same."""
    candidates = [place for place in places(node.settings) if _may_hold_reference(node, place)]
    if node.type in ("read", "list_files"):
        folders = [place for place in places(node.settings) if place.name == "path"]
        for place in folders if g.chance(0.5) else []:
            head, number, tail = place.value.partition(str(node.id))
            place.holder[place.key] = head + _reference(g, number, quoted=True) + tail
            return
    values = [place for place in candidates if place.name not in COLUMN_SETTINGS | NEW_COLUMN_SETTINGS]
    if not candidates:
        return
    place = g.pick(values if values and g.chance(0.8) else candidates)
    text = place.value
    if place.name in CODE_SETTINGS or holds_formula(node.type, place.name):
        literals = list((_CODE_LITERAL if place.name in CODE_SETTINGS else _LITERAL).finditer(text))
        if literals:
            found = g.pick(literals)
            reference = _reference(
                g, found[0].strip('"'), quoted=not found[0][0].isdigit() and found[0] not in ("true", "false")
            )
            text = text[: found.start()] + reference + text[found.end() :]
    elif len(text) > 1 and g.chance(0.2):
        text = text[:-1] + _reference(g, text[-1], quoted=True)
    else:
        text = _reference(g, text, quoted=place.name not in ("value", "value2", "constant_value") or g.chance(0.2))
    place.holder[place.key] = text


def annotate(g: Draw, node: Node) -> None:
    """Nothing here is meant to change a result."""
    if g.sometimes("references"):
        taken = [other.extra.get("node_reference") for other in g.case.nodes]
        name = g.pick(_CLASHING_NAMES) if g.chance(0.3) else g.pick(("orders", "clean", "step_1", "result"))
        node.extra["node_reference"] = f"{name}_{node.id}" if name in taken else name
    if g.sometimes("descriptions"):
        node.extra["description"] = g.pick(_DESCRIPTIONS) if g.chance(0.7) else g.pick(AWKWARD_TEXT)
    if g.sometimes("groups"):
        groups = g.case.groups
        if not groups or g.chance(0.4):
            group: Settings = {"id": len(groups) + 1, "name": g.pick(_GROUP_NAMES), "color": g.pick((None, "blue"))}
            groups.append(group | ({"parent_group_id": 1} if groups and g.chance(0.5) else {}))
        node.extra["group_id"] = g.pick(groups)["id"]
    if node.settings is not None and g.chance(0.03):
        node.settings["cache_results"] = True


def field_config(g: Draw, output: Profile) -> Settings:
    mode = g.option(("select_only", "add_missing", "add_missing_keep_extra", "raise_on_missing"))
    kept = g.some(output.columns, 1, len(output.columns))
    fields = [
        {"name": column.name, "data_type": column.base if column.base in SCALARS else "String"} for column in kept
    ]
    if mode != "raise_on_missing" and g.chance(0.5):
        fields.append({"name": g.new_name(output.names), "data_type": "Int64", "default_value": "1"})
    return {
        "enabled": g.chance(0.8),
        "validation_mode_behavior": mode,
        "fields": fields,
        "validate_data_types": g.chance(0.2),
    }
