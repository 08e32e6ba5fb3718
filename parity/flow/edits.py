"""Changes to a case that undoing, shrinking and varying share. Those that return nothing work in place."""

import itertools
import json
import math
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from string import ascii_lowercase
from typing import Any

from parity.flow.carried import used_files
from parity.flow.case import PARAMETER, Case, Node, Place, Port, map_text, places
from parity.flow.formula_text import TEXT_OR_COLUMN
from parity.flow.shapes import InlineColumn, InlineTable
from parity.flow.vocabulary import (
    CODE_SETTINGS,
    COLUMN_SETTINGS,
    NEW_COLUMN_SETTINGS,
    SCALARS,
    holds_formula,
    without_arguments,
)

PLAIN_PARAMETER = re.compile(r"p\d+")
PYTHON_TEXT = re.compile(r"""(?P<prefix>\w*)(?P<quote>["'])(?:\\.|(?!(?P=quote)).)*(?P=quote)""")
CELL_TRAITS: dict[str, Callable[[Any], bool]] = {
    "null": lambda cell: cell is None,
    "falsy": lambda cell: not cell,
    "nan": lambda cell: isinstance(cell, float) and not math.isfinite(cell),
    "huge": lambda cell: isinstance(cell, int | float) and abs(cell) >= 2**31,
}
_PLAIN_CELLS = {
    "String": "a",
    "Categorical": "a",
    "Binary": "a",
    "Boolean": True,
    "Date": "2024-01-05",
    "Datetime": "2024-01-05 10:00:00",
    "Time": "10:00:00",
    "Decimal": "1",
}
LEFT_OUT = object()
_NOTES = ("node_reference", "description", "group_id")


@dataclass
class Edit:
    """A case after one change. Undoings, shrinking passes and variations all give these."""

    case: Case = field(compare=False)
    words: str = ""  # what was changed, where that tells a reader something
    setting: str = ""  # the setting that was changed, if any


def free_id(case: Case) -> int:
    return max(node.id for node in case.nodes) + 1


def consumed_ports(case: Case, node_id: int) -> list[Port]:
    return sorted({edge.source for node in case.nodes for edge in node.inputs if edge.source.node == node_id})


def tidy(case: Case) -> Case:
    """Without the files and groups that no node refers to."""
    grouped = any(node.extra.get("group_id") for node in case.nodes)
    return replace(case, files=used_files(case), groups=case.groups if grouped else [])


def columns_in(tables: Iterable[InlineTable]) -> list[tuple[InlineColumn, list[Any]]]:
    """Each with its cells, which can be changed in place."""
    return [pair for table in tables for pair in zip(table["columns"], table["data"], strict=False)]


def base_type(column: InlineColumn) -> str:
    return without_arguments(column.get("data_type", "String"))


def plain_cell(column: InlineColumn) -> Any:
    """An ordinary value of the column's type; null where the type has none that is obvious."""
    base = base_type(column)
    return _PLAIN_CELLS.get(base, 1 if base in SCALARS else None)


def retype(columns: list[tuple[InlineColumn, list[Any]]], plain: str) -> dict[str, Any]:
    """Give columns the type Int64, Float64 or String, and keep their ties. Returns the new cell for each `repr`."""
    distinct = sorted({repr(cell) for _, cells in columns for cell in cells if cell is not None})
    new = {old: _ranked_cell(plain, rank) for rank, old in enumerate(distinct)}
    for column, cells in columns:
        column["data_type"] = plain
        cells[:] = [new.get(repr(cell)) for cell in cells]
    return new


def _ranked_cell(dtype: str, rank: int) -> Any:
    if dtype == "String":
        return ascii_lowercase[rank] if rank < len(ascii_lowercase) else f"z{rank:06}"
    return rank + 1 if dtype == "Int64" else rank + 1.5


def with_setting(case: Case, node: Node, place: Place, value: Any) -> Edit:
    """One setting with another value, or without it if the value is LEFT_OUT."""
    case = case.copy()
    holder: Any = case.node(node.id).settings
    for step in place.path[:-1]:
        holder = holder[step]
    if value is LEFT_OUT:
        del holder[place.key]
    else:
        holder[place.key] = value
    setting = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in place.path).lstrip(".")
    change = "is left out" if value is LEFT_OUT else f"is {value!r}"
    return Edit(case, f"node {node.id}'s {setting} {change} (here {place.value!r})", setting)


def with_texts(case: Case, change: Callable[[str], str]) -> Case:
    """With every text of its settings, tables and arguments changed."""
    nodes = [replace(n, settings=map_text(n.settings, change), extra=map_text(n.extra, change)) for n in case.nodes]
    arguments = {change(name): map_text(value, change) for name, value in case.arguments.items()}
    files = {path: spec.copy() for path, spec in case.files.items()}
    for spec in (spec for spec in files.values() if "table" in spec):
        spec["table"] = map_text(spec["table"], change)
    settings = map_text(case.settings, change)
    return replace(case, nodes=nodes, settings=settings, arguments=arguments, files=files, program=[])


def rename_column(case: Case, nodes: Iterable[Node], tables: Iterable[InlineTable], old: str, new: str) -> None:
    for column in (column for table in tables for column in table["columns"] if column["name"] == old):
        column["name"] = new
    rewrite(case, [node for node in nodes if not node.traits.writes], old, new, COLUMN_SETTINGS | NEW_COLUMN_SETTINGS)


def rewrite(
    case: Case, nodes: Iterable[Node], old: str, new: str, settings: Collection[str], in_formula: str = "[{}]"
) -> None:
    """Replace a name or a value: where it is the whole of one of the settings, and in formulas and code."""
    for node in nodes:
        for place in (place for place in places(node.settings) if isinstance(place.value, str)):
            if place.name in settings and place.value == old:
                place.holder[place.key] = new
            elif holds_formula(node.type, place.name):
                place.holder[place.key] = place.value.replace(in_formula.format(old), in_formula.format(new))
            elif place.name in CODE_SETTINGS:
                place.holder[place.key] = place.value.replace(repr(old), repr(new)).replace(f'"{old}"', f'"{new}"')
    for parameter in case.parameters:
        if parameter.get("default_value") == old:
            parameter["default_value"] = new
            if options := parameter.get("enum_values"):
                parameter["enum_values"] = [new if option == old else option for option in options]


def written_out(case: Case, node: Node, place: Place, names: Collection[str]) -> str:
    """The text of a setting, with the values of these parameters in the place of their references."""
    text: str = place.value
    values = case.parameter_texts()
    for parameter in (parameter for parameter in case.parameters if parameter["name"] in names):
        value, kind = values[parameter["name"]], parameter.get("type", "string")
        if kind in ("string", "enum") and holds_formula(node.type, place.name):
            # Inside a column's name or a quoted text it needs no quotes of its own.
            text = re.sub(rf"{TEXT_OR_COLUMN}|\$\{{\w+\}}", _quoting(parameter["name"], value), text)
        elif kind in ("string", "enum") and place.name == "polars_code":
            text = re.sub(PYTHON_TEXT, _escaping(parameter["name"], value), text)
        elif kind != "string" and not value:
            value = "1"  # a number that was never filled in
        text = text.replace(f"${{{parameter['name']}}}", value)
    return text


def _quoting(name: str, value: str) -> Callable[[re.Match[str]], str]:
    return lambda found: json.dumps(value, ensure_ascii=False) if found[0] == f"${{{name}}}" else found[0]


def _escaping(name: str, value: str) -> Callable[[re.Match[str]], str]:
    """Within a quoted text of Python code, the engine keeps the quotes and backslashes of a value as text."""
    escaped = json.dumps(value, ensure_ascii=False)[1:-1].replace("'", "\\'")
    return lambda found: found[0] if found["prefix"] else found[0].replace(f"${{{name}}}", escaped)


def rename_parameter(case: Case, old: str) -> Case:
    """With a plain name for one parameter."""
    case, taken = case.copy(), case.parameter_texts()
    new = next(f"p{number}" for number in itertools.count(1) if f"p{number}" not in taken)
    for parameter in (parameter for parameter in case.parameters if parameter["name"] == old):
        parameter["name"] = new
    case.arguments = {new if name == old else name: value for name, value in case.arguments.items()}
    for place in (place for node in case.nodes for place in places(node.settings) if isinstance(place.value, str)):
        if place.key == "parameter" and place.value == old:
            place.holder[place.key] = new
        else:
            place.holder[place.key] = place.value.replace(f"${{{old}}}", f"${{{new}}}")
    return case


def inline_parameters(case: Case, names: Collection[str]) -> Case:
    """Write the parameters' values where they are referred to. One that a gate reads stays, under a plain name."""
    case = (case.with_arguments_as_defaults() if case.arguments else case).copy()
    read_by_gates = set()
    for node in case.nodes:
        for place in (place for place in places(node.settings) if isinstance(place.value, str)):
            if place.key == "parameter":
                read_by_gates.add(place.value)
            elif PARAMETER.search(place.value):
                place.holder[place.key] = written_out(case, node, place, names)
    case.settings["parameters"] = [p for p in case.parameters if p["name"] not in names or p["name"] in read_by_gates]
    if not case.parameters:
        del case.settings["parameters"]
    return with_plain_parameter_names(case, [name for name in names if name in read_by_gates])


def with_plain_parameter_names(case: Case, names: Iterable[str]) -> Case:
    for name in names:
        if not PLAIN_PARAMETER.fullmatch(name):
            case = rename_parameter(case, name)
    return case


def bare(case: Case) -> Case:
    """The same nodes doing the same, with nothing around them."""
    inlined = inline_parameters(case, list(case.parameter_texts()))
    nodes = [replace(node, extra={k: v for k, v in node.extra.items() if k not in _NOTES}) for node in inlined.nodes]
    settings: dict[str, Any] = {"parameters": inlined.parameters} if inlined.parameters else {}
    if case.engine != "local":  # another engine may do something else
        settings["execution_location"] = case.engine
    return replace(inlined, nodes=nodes, settings=settings, groups=[])
