"""Words for what is around a node: its flow, its inputs and its files."""

import keyword
import re
from collections.abc import Iterator

from parity.flow.case import Case, Node, Settings, places
from parity.flow.vocabulary import (
    NEW_COLUMN_SETTINGS,
    SYNONYMS,
)
from parity.ledger.features.texts import text_words
from parity.outcome import Profile

LONG_TABLE = 100

_FILE_SETTINGS = ("path", "directory", "database_connection_name")


def flow_words(case: Case) -> Iterator[str]:
    for parameter in case.parameters:
        yield "flow.parameter"
        if not re.fullmatch(r"p\d+", parameter["name"]):
            yield (
                "flow.parameter~keyword"
                if keyword.iskeyword(parameter["name"])
                else f"flow.parameter={parameter['name']}"
            )
        if parameter.get("default_value", "") == "" and parameter.get("type", "string") != "string":
            yield "flow.parameter~empty"
    if case.arguments:
        yield "flow.arguments"
    if case.settings.get("execution_mode") == "Development":
        yield "flow.development"
    for node in case.nodes:
        yield from (f"flow.has={node.kind}", *["flow.has=merge"] * (len(node.inputs) > 1))
        if node.type == "polars_code" and "def " in str(node.settings):
            yield from (f"flow.function={name}" for name in re.findall(r"def (\w+)\(", str(node.settings)))
        if reference := node.extra.get("node_reference"):
            yield "flow.reference~keyword" if keyword.iskeyword(reference) else f"flow.reference={reference}"
    yield from (f"flow.group={re.sub(r'[^a-z0-9]', '', str(group.get('name')).lower())}" for group in case.groups)


def wiring_words(case: Case, node: Node, inputs: list[Profile]) -> Iterator[str]:
    above = case.upstream([node.id]).nodes[:-1]
    yield from (word for key, word in (("node_reference", "reference"), ("group_id", "group")) if node.extra.get(key))
    if node.extra.get("group_id") and _groups_span_sources(case):
        yield "group:spans-sources"
    if description := node.extra.get("description"):
        yield from ("description", *text_words("description", description))
    settings_above = (place for other in above * bool(case.parameters) for place in places(other.settings))
    for place in (place for place in settings_above if isinstance(place.value, str) and "${" in place.value):
        yield from ("below:parameter", *["below:parameter-name"] * (place.name in NEW_COLUMN_SETTINGS))
    if node.kind == "custom_node":
        yield f"custom={node.type}"
    if not any(edge.source.node == node.id for other in case.nodes for edge in other.inputs):
        yield "final"
    if len(node.inputs) != 1:
        yield f"inputs#{min(len(node.inputs), 3)}"
    if len({edge.source for edge in node.inputs}) < len(node.inputs):
        yield "inputs:same"
    if any(re.search(r"\.collect\(\)|pl\.DataFrame\(", _code_of(case, other)) for other in above):
        yield "below:eager-code"
    for source, handle in (edge.source for edge in node.inputs):
        yield from (f"from:{case.node(source).kind}", *(["from:later-handle"] if handle else []))
    yield from (f"below:{other.kind}" for other in above)
    fed = [edge.source for other in (*above, node) for edge in other.inputs] if len(node.inputs) > 1 else []
    if any(a.node == b.node and a.handle != b.handle for a in fed for b in fed):
        yield "inputs:two-handles"  # of one node, which meet again here
    merging = [other for other in case.nodes if len(other.inputs) > 1 and other is not node] if fed else []
    if any(edge.source in fed for other in merging for edge in other.inputs):
        yield "inputs:merged-before"  # into another node with several inputs
    if fed and any(map(_does_nothing, above)):
        yield "below:no-op"
    if any(fed.count(port) > 1 for port in fed):
        yield "inputs:diamond"
    for table in inputs:
        flags = {
            "empty": table.rows == 0,
            "long": (table.rows or 0) > LONG_TABLE,
            "mispredicted": table.mispredicted,
            "skipped": table.skipped,
        }
        yield from (f"input:{name}" for name, holds in (flags | {"no-columns": not table.columns}).items() if holds)
        for column in table.columns:
            yield from (f"input:type={column.base}", *text_words("input:name", column.name))
            yield from (f"input:{trait}" for trait in column.traits)
    types = [{column.name: column.dtype for column in table.columns} for table in inputs]
    for other in types[1:]:
        shared = types[0].keys() & other.keys()
        yield from ["inputs:shared-names"] * bool(shared) + ["inputs:other-columns"] * (types[0].keys() != other.keys())
    if any(a[name] != b[name] for a in types for b in types for name in a.keys() & b.keys()):
        yield "inputs:other-types"


def _groups_span_sources(case: Case) -> bool:
    """A FlowFrame graph starts at each source. In a project, so it does at a custom node or a subflow."""
    sources: dict[int, frozenset[int]] = {}
    for node in case.nodes:
        own = [node.id] * (not node.inputs or node.kind in ("custom_node", "run_flow"))
        sources[node.id] = frozenset(own).union(*(sources[edge.source.node] for edge in node.inputs))
    return len({sources[node.id] for node in case.nodes if node.extra.get("group_id")}) > 1


def _does_nothing(node: Node) -> bool:
    texts = [
        place.value
        for place in places(node.settings)
        if place.name in ("function", "field", "old_name") and isinstance(place.value, str)
    ]
    if node.type in ("formula", "select"):
        return not any(texts)
    return (node.type == "union" and len(node.inputs) == 1) or (node.type == "filter" and "" in texts)


def _code_of(case: Case, node: Node) -> str:
    custom = case.files.get(f"files/{node.type}.py", {}).get("text", "")
    return str((node.settings or {}).get("polars_code_input", "") if node.type == "polars_code" else custom)


def file_words(case: Case, node: Node) -> Iterator[str]:
    settings = node.settings or {}
    tables = [settings["raw_data_format"]] if settings.get("raw_data_format") else []
    named = (
        str(case.resolve([place.value for place in places(settings) if place.key in _FILE_SETTINGS]))
        if case.files
        else ""
    )
    for path, spec in case.files.items():
        folder, _, name = path.rpartition("/")
        if (
            f"'{folder}/" in named
            or f'"{folder}/' in named
            or f"'{folder}'" in named
            or f"'{name.partition('.')[0]}'" in named
        ):
            if folder.startswith("out"):
                yield "file:exists"
                continue
            tables += [spec["table"]] if "table" in spec else []
            yield from (f"file.{key}" for key in ("preamble", "ragged", "sheets_before") if spec.get(key))
            yield from ["file.encoding"] * (spec.get("encoding", "utf").lower().replace("-", "") not in ("utf", "utf8"))
    for table in tables:
        yield from _table_words(table)


def _table_words(table: Settings) -> Iterator[str]:
    if table["data"] and table["data"][0] and not any(table["data"][0]):
        yield "table:falsy"  # its first column
    for column, cells in zip(table["columns"], table["data"], strict=False):
        base = str(column.get("data_type", "String")).partition("(")[0]
        yield from (f"table:type={SYNONYMS.get(base, base)}", *text_words("table:name", column["name"]))
        flags = {
            "empty": not cells,
            "long": len(cells) > LONG_TABLE,
            "null": None in cells,
            "synonym": base in SYNONYMS,
        }
        flags |= {"all-null": bool(cells) and all(cell is None for cell in cells), "zone": "UTC" in str(column)}
        flags["huge"] = any(isinstance(cell, int | float) and abs(cell) >= 2**53 for cell in cells)
        flags["nan"] = any(isinstance(cell, float) and cell - cell != 0 for cell in cells)
        yield from (f"table:{name}" for name, holds in flags.items() if holds)
        if base == "String":
            yield from (
                word
                for cell in set(map(str, filter(None, cells[:LONG_TABLE])))
                for word in text_words("table:value", cell)
            )
