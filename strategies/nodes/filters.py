"""The filter node."""

import datetime
from typing import Any

from parity.flow.case import Settings
from parity.flow.vocabulary import FILTER_OPERATORS, NUMBERS, OPERATOR_SYMBOLS, SCALARS, TEXT_OPERATORS
from parity.outcome import Column, Profile
from parity.strategies.draw import Draw, generates
from parity.strategies.grammar import formula
from parity.strategies.texts import DATE_FORMATS
from parity.strategies.values import as_typed

_PATTERNS = ("{}.", ".{}", "^{}", "{}$", "{}|c", "[{}]", "{}+", "(?i){}")  # other rows as a pattern than as plain text


@generates("filter", weight=5, needs=["String", "Int64", "Datetime", "Date"], likes=["nulls", "foreign-text"])
def filter_rows(g: Draw, table: Profile) -> Settings:
    mode = g.option(("basic", "advanced", "basic", "basic"))
    settings: Settings = {"filter_type" if g.sometimes("old-spellings") else "mode": mode}
    if mode == "basic" or g.sometimes("stale-settings"):
        settings["basic_filter"] = {"field": ""} if g.sometimes("stale-settings", 0.1) else _basic_filter(g, table)
    if mode == "advanced" or g.sometimes("stale-settings"):
        settings["advanced_filter"] = formula(g, table, "bool")
    return {"filter_input": settings, "split_mode": g.chance(0.2)}


def plain_split(g: Draw, table: Profile) -> Settings:
    """A filter that is only there for its two outputs."""
    column = g.column(table, "Int64", "String", fixed=True)
    basic = {"field": column.name, "operator": "equals", "value": as_typed(g.value(column))}
    return {"filter_input": {"mode": "basic", "basic_filter": basic}, "split_mode": True}


def _basic_filter(g: Draw, table: Profile) -> Settings:
    operator = g.spelling(FILTER_OPERATORS)
    if operator in TEXT_OPERATORS:
        column = g.column(table, "String")
    elif operator.startswith("is_"):
        column = g.column(table)
    else:
        column = g.column(table, _compared_type(g, table))
    symbols = [symbol for symbol, name in OPERATOR_SYMBOLS.items() if name == operator]
    basic = {"field": column.name, "operator": g.pick([operator, *symbols]), **_operands(g, operator, column)}
    if g.sometimes("stale-settings"):  # from when it had another operator
        basic = {"value2": _typed(g, column, g.value(column)), **basic}
    elif g.sometimes("stale-settings", 0.1):
        basic.pop("value2", None)
    if g.sometimes("old-spellings"):
        basic["filter_type"] = basic.pop("operator")
        basic["filter_value"] = basic.pop("value")
    return basic


def _compared_type(g: Draw, table: Profile) -> str:
    """Each type is as likely as any other, however many columns have it: its values are exported in their own way."""
    types = dict.fromkeys(column.base for column in table.columns)
    return g.pick([base for base in types if base in (*SCALARS, "Categorical", "Enum")])


def _operands(g: Draw, operator: str, column: Column) -> dict[str, str]:
    if operator in ("in", "not_in"):
        members = [_typed(g, column, g.value(column)) for _ in range(g.between(1, g.most(3)))]
        return {"value": g.pick((",", ", ", " , ")).join(members)}
    if operator == "between":
        low, high = sorted((g.value(column) for _ in range(2)), key=lambda value: (str(type(value)), value))
        return {"value": _typed(g, column, low), "value2": _typed(g, column, high)}
    if operator.startswith("is_") and not g.sometimes("stale-settings"):
        return {"value": ""}
    text = _typed(g, column, g.value(column))
    if operator in TEXT_OPERATORS and g.chance(0.75):
        text = _part_of(g, text, operator) or text
    if operator in TEXT_OPERATORS and g.chance(0.15):
        text = g.pick(_PATTERNS).format(text[:1])
    return {"value": text}


def _part_of(g: Draw, text: str, operator: str) -> str:
    """Mostly one that the operator finds in the text."""
    starts, ends = (text[:1], text[:2], text[:-1]), (text[-1:], text[-2:], text[1:])
    fitting = {"starts_with": starts, "ends_with": ends}.get(operator)
    return g.pick(fitting if fitting and g.chance(0.75) else (*starts, *ends, text[1:3]))


def _typed(g: Draw, column: Column, value: Any) -> str:
    """A value in one of the ways in which people type it."""
    if g.sometimes("stale-settings", 0.1):  # typed when the column had another type
        return g.pick(("a", ""))
    text = as_typed(value)
    if not (g.sometimes("old-spellings", 0.7) or g.chance(0.15)):
        return text
    if column.base == "Boolean":
        return g.pick((text.title(), text.upper(), str(int(text == "true")), f" {text}"))
    if column.base == "Datetime":
        return g.pick((text.replace(" ", "T"), text[:10], text[:16], text[:16].replace(" ", "T"), f"{text} "))
    if column.base == "Date":
        return g.pick((f"{text} 00:00:00", f"{text}T00:00:00", f" {text}", _in_other_form(g, text)))
    if column.base in NUMBERS and text.removeprefix("-").isdigit():
        return g.pick((f"{text}.0", f"{text}.5", f"{text}.", f"00{text}", f" {text}", f"{text}e0", f"+{text}"))
    if column.base in NUMBERS:
        return g.pick((text.removesuffix(".0"), text.removeprefix("0"), f"{text}0"))
    return text


def _in_other_form(g: Draw, date: str) -> str:
    try:
        return datetime.date.fromisoformat(date).strftime(g.pick(DATE_FORMATS))
    except ValueError:  # past the years that Python has
        return date
