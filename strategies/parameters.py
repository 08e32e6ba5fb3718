"""Flow parameters, and references to them in the place of a node's values."""

import re
from collections.abc import Sequence
from itertools import count

from parity.flow.case import Node, Place, places
from parity.flow.setup import typed_argument
from parity.flow.shapes import Parameter
from parity.flow.vocabulary import CODE_SETTINGS, COLUMN_SETTINGS, NEW_COLUMN_SETTINGS, TEXT_SETTINGS, holds_formula
from parity.strategies.draw import Draw

PARAMETER_VALUES = {
    "string": ("a", "b", "b c", "A"),
    "integer": ("1", "2", "-3", "0", "10"),
    "float": ("1.5", "2.0", "0.0"),
    "boolean": ("true", "false"),
    "enum": ("a", "b"),
}
# Python's own words, and the names that exported code uses.
CLASHING_NAMES = tuple("class lambda len str pl ff df datetime source df_1 df_right filtered flow".split())
_SIMILAR_NAMES = ("limit", "limit_2", "limit_", "min_limit", "Limit", "_limit", "limit__2")
_FORMULA_LITERAL = re.compile(r'"[^"\\]*"(?![^\[]*\])|(?<![\w."\[])\d+(?:\.\d+)?(?![\w."\]])|\b(?:true|false)\b')
_CODE_LITERAL = re.compile(r"(?:(?<=[ (]')|(?<=\([rf]')|(?<='''))[a-z]+(?=')|(?<= )\d+(?=[),]|$)")
_NO_REFERENCES = frozenset(
    "parameter parameter_name input_name output_name path directory table_name default_value".split()
)
_COMPARED_VALUES = ("value", "value2", "constant_value")


def _parameter_name(g: Draw) -> str:
    taken = [parameter["name"] for parameter in g.case.parameters]
    names: Sequence[str] = ()
    if g.sometimes("awkward-names", 0.4):
        names = CLASHING_NAMES
    elif g.chance(0.3):  # one name inside another
        names = _SIMILAR_NAMES
    free = [name for name in names if name not in taken]
    numbered = (f"p{number}" for number in count(len(taken) + 1))  # a flow that is varied may have any names
    return g.pick(free) if free else next(name for name in numbered if name not in taken)


def declare_parameter(g: Draw, kind: str, value: str, others: Sequence[str]) -> str:
    """A parameter that has `value` in this run, as its default or as an argument. Returns its name."""
    texts = g.case.parameter_texts()
    same = [p["name"] for p in g.case.parameters if p.get("type") == kind != "enum" and texts[p["name"]] == value]
    if same and g.chance(0.6):
        return str(same[0])
    name = _parameter_name(g)
    parameter: Parameter = {"name": name, "type": kind, "default_value": value}
    if g.sometimes("descriptions"):
        parameter["description"] = g.text()
    if kind == "enum":
        parameter["enum_values"] = list(dict.fromkeys([value, *others]))
    if g.sometimes("arguments", 0.7):
        g.case.arguments[name] = typed_argument(parameter, value)
        parameter["default_value"] = g.pick(others)
    elif kind in ("integer", "float") and g.sometimes("stale-settings", 0.2):
        parameter["default_value"] = ""  # declared, and not filled in yet
    g.case.settings["parameters"] = [*g.case.parameters, parameter]
    return name


def _kind_of(value: str) -> str:
    if re.fullmatch(r"0|-?[1-9][0-9]*", value):
        return "integer"
    if re.fullmatch(r"-?[0-9]+\.[0-9]+", value):
        return "float"
    return "boolean" if value in ("true", "false") else "string"


def _reference(g: Draw, value: str, as_text: bool) -> str:
    kind = "string" if as_text else _kind_of(value)
    if kind == "string" and value and g.chance(0.2):
        kind = "enum"
    return "${" + declare_parameter(g, kind, value, PARAMETER_VALUES[kind]) + "}"


def _may_hold_reference(node: Node, place: Place) -> bool:
    if not isinstance(place.value, str) or not place.value:
        return False
    if place.name in _NO_REFERENCES or "flow_reference" in place.path:
        return False
    if "${" in place.value:  # a parameter's value is not searched for further references
        return False
    if place.name in NEW_COLUMN_SETTINGS:
        return node.type not in ("random_split", "run_flow", "output") and "fields" not in place.path
    return place.name in TEXT_SETTINGS | COLUMN_SETTINGS | CODE_SETTINGS or holds_formula(node.type, place.name)


def parameterise(g: Draw, node: Node) -> None:
    """Put references in the place of a value or two, so that the node still does the same."""
    if node.type in ("read", "list_files") and g.chance(0.5):
        for place in places(node.settings):
            if place.name == "path" and str(node.id) in place.value:
                head, number, tail = place.value.partition(str(node.id))
                place.holder[place.key] = head + _reference(g, number, as_text=True) + tail
        return
    for _ in range(g.weighted({1: 3, 2: 1})):
        candidates = [place for place in places(node.settings) if _may_hold_reference(node, place)]
        values = [place for place in candidates if place.name not in COLUMN_SETTINGS | NEW_COLUMN_SETTINGS]
        if candidates:
            place = g.pick(values if values and g.chance(0.7) else candidates)
            place.holder[place.key] = _with_references(g, node, place)


def _with_references(g: Draw, node: Node, place: Place) -> str:
    text: str = place.value
    if place.name in CODE_SETTINGS:
        return _reference(g, text, as_text=True) if g.chance(0.1) else _in_literals(g, text, _CODE_LITERAL)
    if holds_formula(node.type, place.name):
        return _in_literals(g, text, _FORMULA_LITERAL)
    if len(text) > 1 and g.chance(0.4):
        cut = g.between(1, len(text) - 1)
        parts = [text[:cut], text[cut:]]
        for index in g.some((0, 1), 1, 2):
            parts[index] = _reference(g, parts[index], as_text=True)
        return "".join(parts)
    return _reference(g, text, as_text=place.name not in _COMPARED_VALUES or g.chance(0.2))


def _in_literals(g: Draw, text: str, literals: re.Pattern[str]) -> str:
    chosen = g.some(list(literals.finditer(text)), 1, 2)
    for found in sorted(chosen, key=lambda found: -found.start()):
        reference = _reference(g, found[0].strip('"'), as_text=_kind_of(found[0]) == "string")
        text = text[: found.start()] + reference + text[found.end() :]
    return text
