"""Changes to a case that triage and shrinking both make. Those that return nothing work in place."""

import copy
import itertools
import json
import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from parity.flow.carried import used_files
from parity.flow.case import PARAMETER, Case, Edge, Node, Place, Port, places
from parity.flow.shapes import FileSpec, InlineColumn, InlineTable
from parity.flow.vocabulary import CODE_SETTINGS, COLUMN_SETTINGS, NEW_COLUMN_SETTINGS, SCALARS, holds_formula

PLAIN_PARAMETER = re.compile(r"p\d+")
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
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_NOTES = ("node_reference", "description", "group_id")
_FROZEN_FILE = "frozen.parquet"


def free_id(case: Case) -> int:
    return max(node.id for node in case.nodes) + 1


def consumed_ports(case: Case, node_id: int) -> list[Port]:
    return sorted({edge.source for node in case.nodes for edge in node.inputs if edge.source.node == node_id})


def _source(node_id: int, table: InlineTable) -> tuple[Node, dict[str, FileSpec]]:
    """A node that gives a table, and its files. A manual input holds only scalars, and resolves ${text}."""
    scalar = all(
        column.get("data_type", "String").partition("(")[0] in (*SCALARS, "Null") for column in table["columns"]
    )
    if scalar and not PARAMETER.search(str(table)):
        return Node(node_id, "manual_input", {"raw_data_format": table}), {}
    path = f"files/{node_id}/{_FROZEN_FILE}"
    reader = Node(node_id, "read", {"received_file": {"path": path, "file_type": "parquet"}})
    return reader, {path: {"format": "parquet", "table": table}}


def is_table(node: Node) -> bool:
    """Whether a node is what freezing leaves, so that freezing it again would change nothing."""
    path = ((node.settings or {}).get("received_file") or {}).get("path", "")
    return node.type == "manual_input" or path.endswith(_FROZEN_FILE)


def _with_sources(case: Case, tables: Iterable[InlineTable]) -> tuple[Case, list[Port]]:
    made = [_source(node_id, table) for node_id, table in enumerate(tables, start=free_id(case))]
    files = {path: spec for _, own in made for path, spec in own.items()}
    sources = [node for node, _ in made]
    grown = replace(case, nodes=[*sources, *case.nodes], files=case.files | files, program=[])
    return grown, [Port(node.id) for node in sources]


def _rewired(case: Case, tables: Mapping[Port, InlineTable]) -> Case:
    grown, ports = _with_sources(case, tables.values())
    moved = dict(zip(tables, ports, strict=True))
    nodes = [
        replace(n, inputs=[Edge(moved.get(source, source), slot) for source, slot in n.inputs]) for n in grown.nodes
    ]
    return replace(grown, nodes=nodes)


def freeze_ports(case: Case, tables: Mapping[Port, InlineTable]) -> Case:
    """Put the engine's frames in the place of some outputs. What only fed those goes."""
    return tidy(_rewired(case, tables).upstream(node.id for node in case.finals()))


def freeze(case: Case, node_id: int, tables: Mapping[Port, InlineTable]) -> Case:
    """Put the engine's frames in the place of a node. What only fed that node goes, as does what has no frame."""
    finals = {node.id for node in case.finals()}
    consumers = {node.id for node in case.nodes if any(edge.source in tables for edge in node.inputs)}
    return tidy(_rewired(case, tables).without([node_id]).upstream(finals | consumers))


def freeze_inputs(case: Case, node_id: int, tables: Mapping[Port, InlineTable]) -> Case | None:
    """Give each input of a node a table that no other node reads. None if a frame is missing."""
    edges = case.node(node_id).inputs
    if not all(edge.source in tables for edge in edges):
        return None
    grown, ports = _with_sources(case, (copy.deepcopy(tables[edge.source]) for edge in edges))
    inputs = [Edge(port, edge.slot) for port, edge in zip(ports, edges, strict=True)]
    nodes = [replace(node, inputs=inputs) if node.id == node_id else node for node in grown.nodes]
    return tidy(replace(grown, nodes=nodes).upstream(node.id for node in case.finals()))


def has_own_tables(case: Case, node: Node) -> bool:
    """Whether a node is as `freeze_inputs` leaves it."""
    read = [edge.source.node for other in case.nodes for edge in other.inputs]
    return all(is_table(case.node(edge.source.node)) and read.count(edge.source.node) == 1 for edge in node.inputs)


def tables_of(case: Case, source: Node) -> list[InlineTable]:
    """The tables that the case holds for a source node, inline or as carried files."""
    if table := (source.settings or {}).get("raw_data_format"):
        return [table]
    return [spec["table"] for spec in used_files(replace(case, nodes=[source])).values() if "table" in spec]


def tidy(case: Case) -> Case:
    """Without the files and groups that no node refers to."""
    grouped = any(node.extra.get("group_id") for node in case.nodes)
    return replace(case, files=used_files(case), groups=case.groups if grouped else [])


def plain_cell(column: InlineColumn) -> Any:
    """An ordinary value of the column's type; null where the type has none that is obvious."""
    base = column.get("data_type", "String").partition("(")[0]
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
        return _LETTERS[rank] if rank < len(_LETTERS) else f"z{rank:06}"
    return rank + 1 if dtype == "Int64" else rank + 1.5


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
            text = re.sub(r"""\[[^\]]*\]|"[^"]*"|'[^']*'|\$\{\w+\}""", _quoting(parameter["name"], value), text)
        elif kind != "string" and not value:
            value = "1"  # a number that was never filled in
        text = text.replace(f"${{{parameter['name']}}}", value)
    return text


def _quoting(name: str, value: str) -> Callable[[re.Match[str]], str]:
    return lambda found: json.dumps(value, ensure_ascii=False) if found[0] == f"${{{name}}}" else found[0]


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
    for name in names:
        if name in read_by_gates and not PLAIN_PARAMETER.fullmatch(name):
            case = rename_parameter(case, name)
    return case


def bare(case: Case) -> Case:
    """The same nodes doing the same, with nothing around them."""
    inlined = inline_parameters(case, [parameter["name"] for parameter in case.parameters])
    nodes = [replace(node, extra={k: v for k, v in node.extra.items() if k not in _NOTES}) for node in inlined.nodes]
    settings = {"parameters": inlined.parameters} if inlined.parameters else {}
    return replace(inlined, nodes=nodes, settings=settings, groups=[])
