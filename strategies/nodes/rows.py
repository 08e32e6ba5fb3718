"""Nodes that keep, drop or order rows."""

from parity.flow.case import Settings
from parity.flow.vocabulary import DIRECTIONS, FILTER_OPERATORS, OPERATOR_SYMBOLS, SCALARS, TEXT_OPERATORS
from parity.outcome import Column, Profile
from parity.strategies.draw import Draw, generates
from parity.strategies.grammar import formula
from parity.strategies.values import as_typed


@generates("filter", weight=4, needs=["String"])
def filter_rows(g: Draw, table: Profile) -> Settings:
    mode = g.option(("basic", "advanced", "basic", "basic"))
    settings: Settings = {"filter_type" if g.chance(0.05) else "mode": mode}
    if mode == "basic" or g.sometimes("stale-settings"):
        settings["basic_filter"] = _basic_filter(g, table) if g.chance(0.99) else {"field": ""}
    if mode == "advanced" or g.sometimes("stale-settings"):
        settings["advanced_filter"] = formula(g, table, "bool")
    return {"filter_input": settings, "split_mode": g.chance(0.2)}


def _basic_filter(g: Draw, table: Profile) -> Settings:
    operator = g.option(FILTER_OPERATORS)
    column = g.column(table, "String") if operator in TEXT_OPERATORS else g.column(table, *SCALARS, "Categorical")
    spellings = [operator, *(symbol for symbol, name in OPERATOR_SYMBOLS.items() if name == operator)]
    basic = {"field": column.name, "operator": g.pick(spellings), "value": _typed(g, column)}
    if operator in ("in", "not_in"):
        basic["value"] = g.pick((",", ", ")).join(_typed(g, column) for _ in range(g.between(1, 3)))
    elif operator == "between":
        low, high = sorted(
            (g.value(column) for _ in range(2)), key=lambda value: (value is None, str(type(value)), value)
        )
        basic |= {"value": as_typed(low), "value2": as_typed(high)}
    elif operator in TEXT_OPERATORS and g.chance(0.7):
        basic["value"] = g.pick((basic["value"][:1], basic["value"][-1:], basic["value"][1:3]))
    elif operator.startswith("is_") and not g.sometimes("stale-settings"):
        basic["value"] = ""
    if operator != "between" and g.sometimes("stale-settings"):
        basic["value2"] = _typed(g, column)
    elif g.sometimes("stale-settings", 0.1):
        basic.pop("value2", None)
    if g.chance(0.04):  # as early releases spelled them
        basic["filter_type"], basic["filter_value"] = basic.pop("operator"), basic.pop("value")
    return basic


def _typed(g: Draw, column: Column) -> str:
    if g.sometimes("stale-settings", 0.1):  # typed when the column had another type
        return g.pick(("a", ""))
    text = as_typed(g.value(column))
    if not g.sometimes("awkward-text", 0.4):
        return text
    if column.base == "Boolean":
        return g.pick((text.title(), text.upper(), str(int(text == "true"))))
    if column.base == "Datetime":
        return g.pick((text.replace(" ", "T"), text[:10], text[:16]))
    if text.isdigit() and column.base != "String":
        return g.pick((f"00{text}", f"{text}.0", f" {text}", f"{text}e0", f"+{text}"))
    return text


def sort_keys(g: Draw, table: Profile, most: int) -> list[Settings]:
    return [{"column": name, "how": g.option(DIRECTIONS)} for name in g.names(table, 1, most, *SCALARS, "Categorical")]


@generates("sort", weight=3)
def sort(g: Draw, table: Profile) -> Settings:
    return {"sort_input": sort_keys(g, table, 4) if g.chance(0.98) else []}


@generates("unique", weight=2)
def unique(g: Draw, table: Profile) -> Settings:
    columns = g.names(table, 1, 2) if g.chance(0.7) else [] if g.chance(0.5) else None
    return {"unique_input": {"columns": columns, "strategy": g.option(("first", "last", "any", "none"))}}


def _seed(g: Draw) -> int | None:
    return g.pick((1, 0, 42)) if g.chance(0.85) else None


@generates("sample", weight=1.5)
def sample(g: Draw, table: Profile) -> Settings:
    method = g.option(("first", "random", "first", "random_fraction"))
    settings: Settings = {"sample_size": g.pick((g.between(1, max(table.rows or 1, 1)),) * 10 + (0, 1000))}
    if method != "first":
        settings |= {"sample_method": method, "seed": _seed(g), "fraction": g.pick((50.0, 25.0, 100.0, 33.3, 75.0))}
    elif g.sometimes("stale-settings"):
        settings |= {"sample_method": method, "seed": 1, "fraction": 50.0}
    return settings


@generates("random_split")
def random_split(g: Draw, table: Profile) -> Settings:
    shares = g.option(((80.0, 20.0), (50.0, 50.0), (100.0,), (33.3, 33.3, 33.4), (25.0, 25.0, 50.0)))
    names = ("class", "df", "pl", "Source", "é") if g.sometimes("awkward-names") else ("train", "test", "check")
    pairs = zip(g.some(names, len(shares), len(shares)), shares, strict=True)
    return {"splits": [{"name": name, "percentage": share} for name, share in pairs], "seed": _seed(g)}


@generates("record_count", weight=0.5)
def record_count(g: Draw, table: Profile) -> Settings:
    return {}


@generates("text_to_rows", needs=["String", "String"])
def text_to_rows(g: Draw, table: Profile) -> Settings:
    settings: Settings = {"column_to_split": g.column(table, "String").name}
    settings["output_column_name"] = g.option((None, g.target_name(table), "", settings["column_to_split"]))
    settings["split_fixed_value"] = g.text() if g.sometimes("awkward-text") else g.option((",", ";", " ", "b", ", "))
    by_column = g.chance(0.2)
    if by_column or g.sometimes("stale-settings"):
        settings |= {"split_by_fixed_value": not by_column, "split_by_column": g.column(table, "String").name}
    return {"text_to_rows_input": settings}
