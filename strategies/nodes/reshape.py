"""Nodes that change what a row is."""

from parity.flow.case import Settings
from parity.flow.vocabulary import AGGREGATIONS, FLOATS, INTEGERS, NUMBERS, SCALARS
from parity.outcome import Profile
from parity.strategies.choices import UnfitError
from parity.strategies.draw import Draw, generates

_ARITHMETIC = ("sum", "mean", "median", "std", "var")


def _operand_types(g: Draw, function: str) -> tuple[str, ...]:
    if g.chance(0.1):
        return SCALARS
    return (*NUMBERS, "Boolean") if function in _ARITHMETIC else ("String",) if function == "concat" else SCALARS


@generates("group_by", weight=3, needs=["Int64", "String"])
def group_by(g: Draw, table: Profile) -> Settings:
    taken = table.names
    rows: list[Settings] = [{"old_name": name, "agg": "groupby"} for name in g.names(table, int(g.chance(0.93)), 2)]
    for _ in range(g.between(int(not rows or g.chance(0.9)), 3)):
        function = g.option(AGGREGATIONS)
        row = {"old_name": g.column(table, *_operand_types(g, function)).name, "agg": function}
        rows += [row] if row not in rows else []
    for row in rows:
        if g.chance(0.2 if row["agg"] == "groupby" else 0.6):
            row["new_name"] = g.new_name(taken)
            taken.append(row["new_name"])
    return {"groupby_input": {"agg_cols": rows if g.chance(0.8) else rows[::-1]}}


@generates("pivot", weight=2, needs=["String", "Int64"])
def pivot(g: Draw, table: Profile) -> Settings:
    on = g.column(table, *(("String",) if g.chance(0.6) else SCALARS), fixed=True)
    rest = Profile(tuple(column for column in table.columns if column is not on), table.rows)
    functions = [g.option((*AGGREGATIONS[:10], "len"))]
    value = g.column(rest, *_operand_types(g, functions[0]))
    if g.chance(0.12):
        functions = g.pick(([*functions, "count" if functions != ["count"] else "min"],) * 3 + ([],))
    index = g.some([name for name in rest.names if name != value.name], int(g.chance(0.8)), 2)
    return {
        "pivot_input": {
            "index_columns": index,
            "pivot_column": on.name,
            "value_col": value.name,
            "aggregations": functions,
        }
    }


@generates("unpivot", weight=1.5)
def unpivot(g: Draw, table: Profile) -> Settings:
    free = [name for name in table.names if name not in ("variable", "value")]  # the names of its own columns
    index = g.some(free, 0, min(2, len(table.names) - 1))
    rest = Profile(tuple(column for column in table.columns if column.name not in index), table.rows)
    family = g.pick((NUMBERS, ("String", "Int64", "Float64", "Boolean"), (g.column(rest).base,)))
    settings: Settings = {"index_columns": index}
    by_type = g.chance(0.25)
    if (not by_type and g.chance(0.95)) or g.sometimes("stale-settings"):
        settings["value_columns"] = g.names(rest, 1, 3, *family)
    if by_type or g.sometimes("stale-settings"):
        settings["data_type_selector"] = g.option(("numeric", "string", "float", "date", "all", None))
        settings["data_type_selector_mode"] = "data_type" if by_type else "column"
    return {"unpivot_input": settings}


@generates("explode_hierarchy", needs=["Int64", "Int64"])
def explode_hierarchy(g: Draw, table: Profile) -> Settings:
    if (table.rows or 0) > 40:
        raise UnfitError  # the number of paths explodes too
    parent, child = g.names(table, 2, 2, *(SCALARS if g.chance(0.5) else (*INTEGERS, "String")))
    settings: Settings = {
        "parent_column": parent,
        "child_column": child,
        "top_level_only": g.flag(),
        "include_self": g.flag(),
    }
    settings |= {"output_detail": g.option(("totals", "levels", "paths")), "max_depth": g.option((None, 1, 2, 0))}
    if g.flag():
        settings["quantity_column"] = g.column(table, *INTEGERS, *FLOATS).name
    return {"explode_hierarchy_input": settings}
