"""Words for a node's own settings."""

from collections.abc import Iterator
from typing import Any

from parity.flow.case import PARAMETER, Case, Node, Place, Settings
from parity.flow.vocabulary import (
    CODE_SETTINGS,
    COLUMN_SETTINGS,
    NEW_COLUMN_SETTINGS,
    NUMBERS,
    OPERATOR_SYMBOLS,
    TEXT_SETTINGS,
    holds_formula,
)
from parity.ledger.features.texts import CODE_TRAITS, column_words, formula_words, text_traits, text_words
from parity.outcome import Column, Profile

_OLD_NAMES: dict[tuple[Any, ...], str] = {
    ("filter_input", "filter_type"): "mode",
    ("basic_filter", "filter_type"): "operator",
    ("basic_filter", "filter_value"): "value",
}


def with_blanks(node: Node) -> Settings | None:
    """The settings with those texts filled in that the node reads even when they are left out."""
    settings = node.settings or {}
    given = settings.get(key := f"{node.type}_input")
    if node.type not in ("filter", "gate", "dynamic_rename", "multi_field_formula") or node.settings is None:
        return node.settings
    given = {"advanced_filter" if node.type == "filter" else "formula": ""} | (given or {})
    if node.type == "filter":
        basic: Any = given.get("basic_filter") or {}
        given["basic_filter"] = {"field": "", **({} if basic.get("filter_value") else {"value": ""}), **basic}
    elif node.type == "dynamic_rename":
        mode = given.get("rename_mode", "prefix")
        given = {mode: "", "rename_mode": mode} | given if mode != "first_row" else given
    return {**settings, key: given}


def inactive_settings(node: Node) -> set[str]:
    """Settings left over from another mode, which must not make a trigger match."""
    settings = node.settings or {}
    if node.type == "filter":
        given = settings.get("filter_input") or {}
        return {"basic_filter" if given.get("mode", given.get("filter_type")) == "advanced" else "advanced_filter"}
    if node.type == "gate" and (settings.get("gate_input") or {}).get("condition_source") != "formula":
        return {"formula"}
    if node.type == "database_reader":
        return {"table_name" if (settings.get("database_settings") or {}).get("query_mode") == "query" else "query"}
    if node.type == "dynamic_rename":
        return {"prefix", "suffix", "formula"} - {
            (settings.get("dynamic_rename_input") or {}).get("rename_mode", "prefix")
        }
    return {"flow_reference", "parameter_specs"}


def setting_words(case: Case, node: Node, place: Place, inputs: list[Profile]) -> Iterator[str]:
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
            yield from (word for word in text_words("parameter", case.parameter_texts().get(reference, "")))
        if name in ("value", "value2") and node.type == "filter" and not _fits(case, place, columns):
            yield "value:unfit"
        if name == "parameter_name" and not any(
            spec["name"] == value for spec in (node.settings or {}).get("parameter_specs", [])
        ):
            yield "parameter_name:missing"
        if name == "old_name" and node.type != "group_by":
            yield from _row_words(node, place, inputs)
        if holds_formula(node.type, name):
            yield from formula_words(value, columns)
        else:
            yield from _string_words(name, case.resolve(value), columns, bool(inputs))
    elif isinstance(value, bool):
        yield f"{name}={str(value).lower()}"
    elif isinstance(value, int | float):
        yield f"{name}={value:g}" if value in (0, 1) else f"{name}>1" if value > 0 else f"{name}<0"


def _fits(case: Case, place: Place, columns: dict[str, Column]) -> bool:
    """Whether a filter's value could be one of its column's type, where the operator reads it at all."""
    basic = case.resolve(place.holder)
    operator, column = basic.get("operator") or basic.get("filter_type") or "", columns.get(basic.get("field", ""))
    if column is None or operator.startswith("is_") or (place.key == "value2" and operator != "between"):
        return True
    trait = {"Boolean": "boolean", "Date": "date", "Datetime": "date"}.get(
        column.base, "number" if column.base in NUMBERS else ""
    )
    parts = basic[place.key].split(",") if operator.endswith("in") else [basic[place.key]]
    return not trait or all(
        (trait in text_traits(part) and "," not in part) or (trait == "boolean" and part in ("0", "1"))
        for part in parts
    )


def _string_words(name: str, text: str, columns: dict[str, Column], has_input: bool) -> Iterator[str]:
    if name in CODE_SETTINGS:
        yield from (f"code:{trait}" for trait, pattern in CODE_TRAITS.items() if pattern.search(text))
    elif name in COLUMN_SETTINGS:
        yield from text_words(name, text)
        yield from column_words(name, columns[text]) if text in columns else [f"{name}:missing"] * has_input
    elif name in NEW_COLUMN_SETTINGS:
        yield from (name, *text_words(name, text), *[f"{name}:exists"] * (text in columns))
    elif name in ("path", "directory"):
        yield from (word for word in text_words(name, text) if not word.endswith("~regex"))
    elif name in TEXT_SETTINGS or name in ("delimiter", "quote_char", "text"):
        yield from text_words(name, text)
    elif name != "database_connection_name":
        choice = OPERATOR_SYMBOLS.get(text, text).partition("(")[0]
        yield from (f"{name}={choice}", *[f"{name}:detailed"] * ("(" in text))


def _row_words(node: Node, place: Place, inputs: list[Profile]) -> Iterator[str]:
    """How a row of a select, or of one side of a join, relates to the rest of the node."""
    row, name = place.holder, place.value
    side = next((part.partition("_")[0] for part in place.path if part in ("left_select", "right_select")), None)
    renamed = row.get("new_name") not in (None, "", name)
    flags = {
        "renamed": renamed,
        "altered": row.get("is_altered"),
        "cast": bool(row.get("data_type")) and row.get("data_type_change", True),
    }
    actual = next((c.dtype for table in inputs[:1] for c in table.columns if c.name == name), None)
    flags["other-type"] = not side and row.get("data_type") not in (None, actual, (actual or "").partition("(")[0])
    if side:
        mapping = ((node.settings or {}).get("join_input") or {}).get("join_mapping", [])
        flags |= {side: True, "key": any(pair.get(f"{side}_col", pair.get("left_col")) == name for pair in mapping)}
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
        ends = [{row.get(f"{end}_col", row.get("left_col")) for row in rows} for end in ("left", "right")]
        yield from ["join_mapping:repeats"] * any(len(names) < len(rows) for names in ends)
        yield from ["join_mapping:other-names"] * any(
            row.get("right_col") not in (None, row.get("left_col")) for row in rows
        )
    elif place.name == "agg_cols":
        keys = sum(row.get("agg") == "groupby" for row in rows)
        yield from ["agg_cols:no-keys"] * (keys == 0) + ["agg_cols:only-keys"] * (keys == len(rows))
