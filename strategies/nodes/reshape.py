"""Nodes that change what a row is."""

from itertools import pairwise

from parity.flow.case import Settings
from parity.flow.vocabulary import AGGREGATIONS, FLOATS, INTEGERS, NUMBERS, SCALARS
from parity.outcome import Column, Profile
from parity.strategies.draw import Draw, UnfitError, generates

MAX_PIVOT_ROWS = 300  # each can become a column
MAX_HIERARCHY_ROWS = 40  # the number of paths explodes too
_ARITHMETIC = ("sum", "mean", "median", "std", "var")
_PIVOT_FUNCTIONS = tuple(function for function in AGGREGATIONS if function not in ("std", "var"))


def _operand(g: Draw, table: Profile, function: str) -> Column:
    if g.chance(0.1):
        return g.column(table)
    if function in _ARITHMETIC:
        return g.column(table, *NUMBERS, "Boolean")
    return g.column(table, "String") if function == "concat" else g.column(table, *SCALARS)


def _group_keys(g: Draw, table: Profile) -> list[str]:
    """Mostly a column with ties: in groups of one row, most aggregates give the same."""
    tied = [column.name for column in table.columns if "duplicates" in column.traits]
    if tied and g.chance(0.55):
        return [g.pick(tied)]
    return g.names(table, 1, g.most(2))


def _without(table: Profile, names: list[str]) -> Profile:
    return Profile(tuple(column for column in table.columns if column.name not in names), table.rows)


@generates("group_by", weight=3, needs=["Int64", "String"], likes=["nulls"], sure=True)
def group_by(g: Draw, table: Profile) -> Settings:
    keys = [] if g.chance(0.08) else _group_keys(g, table)
    rows: list[Settings] = [{"old_name": name, "agg": "groupby"} for name in keys]
    rest = _without(table, keys)
    for _ in range(0 if keys and g.chance(0.08) else g.between(1, g.most(3))):
        function = g.spelling(AGGREGATIONS)
        operands = table if not rest.columns or g.chance(0.15) else rest
        row = {"old_name": _operand(g, operands, function).name, "agg": function}
        if row not in rows:
            rows.append(row)
    taken = table.names
    for row in rows:
        is_key = row["agg"] == "groupby"
        if g.chance(0.25 if is_key else 0.55):
            row["new_name"] = g.new_name(taken)
            taken.append(row["new_name"])
        elif g.chance(0.15):  # as the Designer saves a key, and as people name a sum
            row["new_name"] = row["old_name"]
        if not is_key and g.sometimes("stale-settings", 0.3):
            row["output_type"] = g.pick(("Float64", "Int64", "String"))
    return {"groupby_input": {"agg_cols": g.shuffled(rows) if g.chance(0.25) else rows}}


@generates("pivot", weight=2, needs=["String", "Int64"])
def pivot(g: Draw, table: Profile) -> Settings:
    types = SCALARS if g.chance(0.4) else ("String",)
    on = g.full_column(table, *types)
    if (table.rows or 0) > MAX_PIVOT_ROWS and "duplicates" not in on.traits:
        raise UnfitError
    functions = [g.spelling(_PIVOT_FUNCTIONS)]
    value = _operand(g, _without(table, [on.name]), functions[0])
    if g.chance(0.1):
        functions.append("min" if functions == ["count"] else "count")
    elif g.chance(0.03):
        functions = []
    rest = _without(table, [on.name, value.name])
    index = _group_keys(g, rest) if rest.columns and not g.chance(0.2) else []
    settings = {"index_columns": index, "pivot_column": on.name, "value_col": value.name, "aggregations": functions}
    return {"pivot_input": settings}


@generates("unpivot", weight=1.5)
def unpivot(g: Draw, table: Profile) -> Settings:
    if {"variable", "value"} & set(table.names) and not g.chance(0.2):  # the names of its own columns
        raise UnfitError
    index = g.some(table.names, 0, min(g.most(2), len(table.names) - 1))
    rest = _without(table, index)
    family = g.pick((NUMBERS, ("String", "Int64", "Float64", "Boolean"), (g.column(rest).base,)))
    settings: Settings = {"index_columns": index}
    by_type = g.chance(0.2)
    if not (by_type or g.chance(0.1)) or g.sometimes("stale-settings"):
        settings["value_columns"] = g.names(rest, 1, g.most(3), *family)
    if by_type or g.sometimes("stale-settings"):
        settings["data_type_selector"] = g.option(("numeric", "string", "float", "date", "all", None))
        settings["data_type_selector_mode"] = "data_type" if by_type else "column"
    return {"unpivot_input": settings}


@generates("explode_hierarchy", needs=["Int64", "Int64"], likes=["hierarchies", "rare-types"])
def explode_hierarchy(g: Draw, table: Profile) -> Settings:
    if (table.rows or 0) > MAX_HIERARCHY_ROWS:
        raise UnfitError
    types = SCALARS if g.chance(0.3) else (*INTEGERS, "String")
    parent, child = g.names(table, 2, 2, *types)
    alike = [(a.name, b.name) for a, b in pairwise(table.columns) if a.dtype == b.dtype]
    if alike and g.sometimes("hierarchies", 0.9):
        parent, child = g.shuffled(alike[0])
    settings: Settings = {
        "parent_column": parent,
        "child_column": child,
        "top_level_only": g.flag(),
        "include_self": g.flag(),
        "output_detail": g.option(("totals", "levels", "paths")),
        "max_depth": g.option((None, 1, 2, 0)),
    }
    if g.flag():
        settings["quantity_column"] = g.column(table, *INTEGERS, *FLOATS).name
    return {"explode_hierarchy_input": settings}
