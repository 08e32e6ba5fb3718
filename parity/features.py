"""Plain words for what is particular about a node. Triggers are written in them; docs/ledger.md lists them."""

import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from parity import formula_text
from parity.case import PARAMETER, Case, Node, Place, Settings, places
from parity.outcome import API, Column, Divergence, Profile
from parity.vocabulary import (
    CODE_SETTINGS,
    COLUMN_SETTINGS,
    NEW_COLUMN_SETTINGS,
    OPERATOR_SYMBOLS,
    SYNONYMS,
    TEXT_SETTINGS,
    holds_formula,
)

LONG_TABLE = 100
_TEXT_TRAITS = {
    name: re.compile(pattern)
    for name, pattern in {
        "empty": r"\A\Z",
        "padded": r"\A\s|\s\Z",
        "space": r"\S \S",
        "quote": '"',
        "apostrophe": "'",
        "backslash": r"\\",
        "newline": r"\n",
        "tab": r"\t",
        "comma": ",",
        "bracket": r"[\[\]]",
        "brace": r"[{}]",
        "regex": r"[.*+?|^$()\[\]{}\\]",
        "comment": "#|//",
        "non-ascii": r"[^\x00-\x7f]",
        "number": r"(?i)(\A|,)\s*[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf)\s*(,|\Z)",
        "odd-number": r"(?i)(\A|,)\s*(\+\d.*|[-\d.]+e[-+]?\d+|-?nan|-?inf)\s*(,|\Z)|\A \d",
        "fraction": r"\d\.\d",
        "leading-zero": r"(\A|,)\s*-?0\d+(,|\Z)",
        "boolean": r"(?i)(\A|,)\s*(true|false)\s*(,|\Z)",
        "date": r"\d{4}-\d\d-\d\d",
        "module": r"\b(pl|ff)\.",
        "variable": r"\bdf_\d",
        "operator": r"\b(and|or)\b",
        "dunder": r"__\w+__",
        "suffixed": r"_right\Z|\Aright_",
        "reserved": r"\A(value|variable|vals|record_id|index|len|sum|_temp_index_|__temp__)\Z",
    }.items()
}
_CODE_TRAITS = {
    name: re.compile(pattern, re.MULTILINE)
    for name, pattern in {
        "lines": r"\S.*\n\s*\S",
        "def": r"\Adef .*(\n( .*)?)*\Z",
        "helper": r"^def (.|\n)*^\w+ =",
        "return": r"^return\b",
        "output_df": r"^\s*output_df =",
        "assignment": r"^\s*\w+ =",
        "loop": r"^for ",
        "comment": r"#|--",
        "triple-quote": r"\('''|\(\"\"\"",
        "docstring": r'^\s*"""',
        "eager": r"collect\(\)|pl\.DataFrame\(",
        "bare-name": r"(?<![.\w])(col|lit|cs|String|datetime)\b",
        "annotation": r"-> DataFrame",
        "variable": r"\bdf_\d",
        "non-ascii": r"[^\x00-\x7f]",
        "backslash": r"\\",
        "dunder": r"__\w+__",
    }.items()
}
# True of nearly every repro, so they say nothing about a cause.
_ORDINARY = re.compile(
    r".*[:=](Int64|String|duplicates|manual_input)|.*#1|final|(table|input):name~.*"
    r"|inputs:other-(columns|types)|flow\.parameter"
)


@dataclass
class Features:
    words: set[str] = field(default_factory=set)
    items: dict[tuple[Any, ...], set[str]] = field(
        default_factory=dict
    )  # the words of each row of a list, on their own

    def essential(self) -> list[str]:
        """For a shrunk case, these describe its cause."""
        return sorted(word for word in self.words if not _ORDINARY.fullmatch(word) or word.endswith("data_type=String"))


def cause_features(case: Case, cause: Divergence) -> Features:
    if cause.side == API:
        return Features(set(_program_words(case.program)))
    if cause.node is not None:
        return node_features(case, case.node(cause.node), cause.inputs)
    whole = Features()
    for node in case.nodes:
        found = node_features(case, node, [])
        whole.words |= found.words
        whole.items[(node.id,)] = found.words | {f"node={node.type}"}
    return whole


def node_features(case: Case, node: Node, inputs: list[Profile]) -> Features:
    found = Features({*_flow_words(case), *_wiring_words(case, node, inputs), *_file_words(case, node)})
    inactive = _inactive(node)
    for place in places(_with_blanks(node)):
        if inactive.intersection(place.path):
            found.words.update([f"stale:{place.key}"] if place.key in inactive and place.value else [])
            continue
        words = set(_setting_words(case, node, place, inputs))
        found.words |= words
        row = max((depth for depth, part in enumerate(place.path[:-1]) if isinstance(part, int)), default=None)
        found.items.setdefault(() if row is None else place.path[: row + 1], set()).update(words)
    return found


@lru_cache(maxsize=4096)
def text_traits(text: str) -> tuple[str, ...]:
    traits = tuple(name for name, pattern in _TEXT_TRAITS.items() if pattern.search(text))
    return (*traits, "keyword") if keyword.iskeyword(text) else traits


def _text_words(name: str, text: str) -> Iterator[str]:
    return (f"{name}~{trait}" for trait in text_traits(text))


def _column_words(name: str, column: Column) -> Iterator[str]:
    yield f"{name}:{column.base}"
    yield from (f"{name}:{trait}" for trait in column.traits)
    if column.base == "Datetime" and column.dtype != "Datetime(time_unit='us', time_zone=None)":
        yield f"{name}:zone" if "time_zone=None" not in column.dtype else f"{name}:unit"
    texts = (value for value in column.values if column.base == "String")
    yield from (f"{name}:holds~{trait}" for text in texts for trait in text_traits(text))


def _with_blanks(node: Node) -> Settings | None:
    """The settings with those texts filled in that the node reads even when they are left out."""
    settings = node.settings or {}
    given = settings.get(key := f"{node.type}_input")
    if node.type not in ("filter", "gate", "dynamic_rename", "multi_field_formula") or node.settings is None:
        return node.settings
    given = {"advanced_filter" if node.type == "filter" else "formula": ""} | (given or {})
    if node.type == "filter":
        basic = given.get("basic_filter") or {}
        given["basic_filter"] = {"field": "", **({} if basic.get("filter_value") else {"value": ""}), **basic}
    elif node.type == "dynamic_rename":
        mode = given.get("rename_mode", "prefix")
        given = {mode: "", "rename_mode": mode} | given if mode != "first_row" else given
    return {**settings, key: given}


def _inactive(node: Node) -> set[str]:
    """Settings left over from another mode, which must not make a trigger match."""
    settings = node.settings or {}
    if node.type == "filter":
        given = settings.get("filter_input") or {}
        return {"basic_filter" if given.get("mode", given.get("filter_type")) == "advanced" else "advanced_filter"}
    if node.type == "gate" and (settings.get("gate_input") or {}).get("condition_source") != "formula":
        return {"formula"}
    if node.type == "dynamic_rename":
        return {"prefix", "suffix", "formula"} - {
            (settings.get("dynamic_rename_input") or {}).get("rename_mode", "prefix")
        }
    return {"flow_reference", "parameter_specs"}


def _flow_words(case: Case) -> Iterator[str]:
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
        yield f"flow.has={node.kind}"
        if node.type == "polars_code":
            yield from (f"flow.function={name}" for name in re.findall(r"def (\w+)\(", str(node.settings)))
        if reference := node.extra.get("node_reference"):
            yield "flow.reference~keyword" if keyword.iskeyword(reference) else f"flow.reference={reference}"
    yield from (f"flow.group={re.sub(r'[^a-z0-9]', '', str(group.get('name')).lower())}" for group in case.groups)


def _wiring_words(case: Case, node: Node, inputs: list[Profile]) -> Iterator[str]:
    yield from (word for key, word in (("node_reference", "reference"), ("group_id", "group")) if node.extra.get(key))
    if description := node.extra.get("description"):
        yield from ("description", *_text_words("description", description))
    if node.kind == "custom_node":
        yield f"custom={node.type}"
    if not any(edge.source.node == node.id for other in case.nodes for edge in other.inputs):
        yield "final"
    if len(node.inputs) != 1:
        yield f"inputs#{min(len(node.inputs), 3)}"
    if len({edge.source for edge in node.inputs}) < len(node.inputs):
        yield "inputs:same"
    for source, handle in (edge.source for edge in node.inputs):
        yield from (f"from:{case.node(source).type}", *(["from:later-handle"] if handle else []))
    yield from (f"below:{other.type}" for other in case.upstream([node.id]).nodes[:-1])
    for table in inputs:
        flags = {
            "empty": table.rows == 0,
            "long": (table.rows or 0) > LONG_TABLE,
            "mispredicted": table.mispredicted,
            "skipped": table.skipped,
        }
        yield from (f"input:{name}" for name, holds in (flags | {"no-columns": not table.columns}).items() if holds)
        for column in table.columns:
            yield from (f"input:type={column.base}", *_text_words("input:name", column.name))
            yield from (f"input:{trait}" for trait in column.traits)
    types = [{column.name: column.dtype for column in table.columns} for table in inputs]
    for other in types[1:]:
        shared = types[0].keys() & other.keys()
        yield from ["inputs:shared-names"] * bool(shared) + ["inputs:other-columns"] * (types[0].keys() != other.keys())
    if any(a[name] != b[name] for a in types for b in types for name in a.keys() & b.keys()):
        yield "inputs:other-types"


def _file_words(case: Case, node: Node) -> Iterator[str]:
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


_OLD_NAMES: dict[tuple[Any, ...], str] = {
    ("filter_input", "filter_type"): "mode",
    ("basic_filter", "filter_type"): "operator",
    ("basic_filter", "filter_value"): "value",
}
_FILE_SETTINGS = ("path", "directory", "database_connection_name")


def _table_words(table: Settings) -> Iterator[str]:
    if table["data"] and table["data"][0] and not any(table["data"][0]):
        yield "table:falsy"  # its first column
    for column, cells in zip(table["columns"], table["data"], strict=False):
        base = str(column.get("data_type", "String")).partition("(")[0]
        yield from (f"table:type={SYNONYMS.get(base, base)}", *_text_words("table:name", column["name"]))
        flags = {
            "empty": not cells,
            "long": len(cells) > LONG_TABLE,
            "null": None in cells,
            "synonym": base in SYNONYMS,
        }
        flags |= {"all-null": bool(cells) and all(cell is None for cell in cells), "zone": "UTC" in str(column)}
        flags["nan"] = any(isinstance(cell, float) and cell - cell != 0 for cell in cells)
        yield from (f"table:{name}" for name, holds in flags.items() if holds)
        if base == "String":
            yield from (
                word
                for cell in set(map(str, filter(None, cells[:LONG_TABLE])))
                for word in _text_words("table:value", cell)
            )


def _setting_words(case: Case, node: Node, place: Place, inputs: list[Profile]) -> Iterator[str]:
    name, value = _OLD_NAMES.get(place.path[-2:], place.name), place.value
    right = "right_select" in place.path or name == "right_col" or node.type == "gate"
    columns = {column.name: column for table in (inputs[-1:] if right else inputs[:1]) for column in table.columns}
    if "output_field_config" in place.path:
        enabled = ((node.settings or {}).get("output_field_config") or {}).get("enabled")
        yield from ["output_field_config"] * bool(enabled)
        yield from ["output_field_config:missing"] * bool(enabled and name == "name" and value not in columns)
    elif isinstance(value, list):
        yield from _listing_words(place, columns)
    elif isinstance(value, str):
        for reference in PARAMETER.findall(value):
            kind = next((p.get("type", "string") for p in case.parameters if p["name"] == reference), "unknown")
            label = "formula" if holds_formula(node.type, name) else "column" if name in COLUMN_SETTINGS else name
            yield from (
                "parameter",
                f"{label}:parameter={kind}",
                *([f"{label}:embedded"] * (not PARAMETER.fullmatch(value))),
            )
            yield from (word for word in _text_words("parameter", case.parameter_texts().get(reference, "")))
        if name == "old_name" and node.type != "group_by":
            yield from _row_words(node, place, inputs)
        if holds_formula(node.type, name):
            yield from _formula_words(value, columns)
        else:
            yield from _string_words(name, case.resolve(value), columns, bool(inputs))
    elif isinstance(value, bool):
        yield f"{name}={str(value).lower()}"
    elif isinstance(value, int | float):
        yield f"{name}={value:g}" if value in (0, 1) else f"{name}>1" if value > 0 else f"{name}<0"


def _string_words(name: str, text: str, columns: dict[str, Column], has_input: bool) -> Iterator[str]:
    if name in CODE_SETTINGS:
        yield from (f"code:{trait}" for trait, pattern in _CODE_TRAITS.items() if pattern.search(text))
    elif name in COLUMN_SETTINGS:
        yield from _text_words(name, text)
        yield from _column_words(name, columns[text]) if text in columns else [f"{name}:missing"] * has_input
    elif name in NEW_COLUMN_SETTINGS:
        yield from (name, *_text_words(name, text), *[f"{name}:exists"] * (text in columns))
    elif name in ("path", "directory"):
        yield from (word for word in _text_words(name, text) if not word.endswith("~regex"))
    elif name in TEXT_SETTINGS or name in ("delimiter", "quote_char", "text"):
        yield from _text_words(name, text)
    elif name != "database_connection_name":
        choice = OPERATOR_SYMBOLS.get(text, text).partition("(")[0]
        yield f"{name}={choice}"


def _row_words(node: Node, place: Place, inputs: list[Profile]) -> Iterator[str]:
    """How a row of a select, or of one side of a join, relates to the rest of the node."""
    row, name = place.holder, place.value
    side = next((part.partition("_")[0] for part in place.path if part in ("left_select", "right_select")), None)
    renamed = row.get("new_name") not in (None, "", name)
    flags = {"renamed": renamed, "cast": bool(row.get("data_type")) and row.get("data_type_change", True)}
    if side:
        mapping = ((node.settings or {}).get("join_input") or {}).get("join_mapping", [])
        flags |= {side: True, "key": any(pair.get(f"{side}_col") == name for pair in mapping)}
        flags["clash"] = len(inputs) == 2 and (row.get("new_name") or name) in inputs[side == "left"].names
    yield from (f"row:{trait}" for trait, holds in flags.items() if holds)


def _listing_words(place: Place, columns: dict[str, Column]) -> Iterator[str]:
    """How a list relates to the input's columns."""
    side = place.path[-2].partition("_")[0] + "." if place.path[-2:-1] in (("left_select",), ("right_select",)) else ""
    label, rows = side + place.name, [row for row in place.value if isinstance(row, dict)]
    yield f"{label}#{min(len(place.value), 2)}"
    if place.name in ("select", "select_input"):
        flags = {"partial": not columns.keys() <= {row.get("old_name") for row in rows}}
        flags["keeps-none"] = not any(row.get("keep", True) and row.get("old_name") in columns for row in rows)
        yield from (f"{label}:{trait}" for trait, holds in flags.items() if holds)
    elif place.name == "join_mapping":
        ends = [{row.get(f"{end}_col") for row in rows} for end in ("left", "right")]
        yield from ["join_mapping:repeats"] * any(len(names) < len(rows) for names in ends)
        yield from ["join_mapping:other-names"] * any(row.get("left_col") != row.get("right_col") for row in rows)
    elif place.name == "agg_cols":
        keys = sum(row.get("agg") == "groupby" for row in rows)
        yield from ["agg_cols:no-keys"] * (keys == 0) + ["agg_cols:only-keys"] * (keys == len(rows))


def _formula_words(text: str, columns: dict[str, Column]) -> Iterator[str]:
    terms = formula_text.parse(text)
    if not terms:
        yield "formula~empty"
    everything = list(formula_text.walk(terms))
    if terms and not any(term.kind == "column" for term in everything):
        yield "formula:constant"
    if len(terms) == 1 and terms[0].kind in ("literal", "column"):
        yield f"formula:bare-{terms[0].kind}"
    for term in everything:
        if term.kind == "operator":
            yield f"op:{formula_text.OPERATORS[term.token.lower()]}"
        elif term.kind == "column":
            name = term.token[1:-1]
            yield from _text_words("formula.column", name)
            yield from _column_words("formula", columns[name]) if name in columns else []
        elif term.kind == "literal" and term.token[0] in "\"'":
            yield from _text_words("literal", term.token[1:-1])
        elif term.kind == "literal" and term.token[0] != "$":
            yield (
                "literal:boolean"
                if term.token.isalpha()
                else "literal:exponent"
                if "e" in term.token
                else "literal:number"
            )
        elif term.kind == "call":
            function = term.token[:-1]
            yield f"fn:{function}"
            for number, argument in enumerate(filter(None, term.arguments), start=1):
                plain = len(argument) == 1 or (len(argument) == 2 and argument[0].token == "-")
                yield f"fn:{function}.{number}={argument[-1].kind if plain and argument[-1].kind != 'group' else 'call'}"


def _program_words(program: list[str]) -> Iterator[str]:
    source = "\n".join(program)
    strings = re.compile(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)\"""")
    for single, double in strings.findall(source):
        yield from _text_words(
            "literal", (single or double).replace("\\'", "'").replace("\\n", "\n").replace("\\t", "\t")
        )
    yield from (f"{name}={value}" for name, value in re.findall(r"\b(how|keep)='(\w+)'", source))
    bare = strings.sub("''", source)
    yield from (f"call:{name}" for name in re.findall(r"\.(\w+)\(", bare) if name not in ("from_dict", "col", "alias"))
    yield from (f"keyword:{name}" for name in re.findall(r"[(,] ?(\w\w+)=(?!=)", bare))
    symbols = formula_text.OPERATORS | {"//": "floor-divide", "~": "not"}
    yield from (f"op:{symbols[symbol]}" for symbol in re.findall(r"(?<= )(?:(?://|[-+*/%&|<>]|[=!<>]=)(?= )|~)", bare))
    yield from ["table:null"] * ("None" in bare)
