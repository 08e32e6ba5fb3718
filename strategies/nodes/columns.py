"""Nodes that add, change or rename columns."""

from parity.flow.case import Settings
from parity.flow.vocabulary import FLOATS, INTEGERS, NUMBERS, SCALARS
from parity.outcome import Column, Profile
from parity.strategies.choices import UnfitError
from parity.strategies.draw import Draw, generates
from parity.strategies.grammar import formula
from parity.strategies.nodes.rows import sort_keys

GONE = "gone"  # a column that was removed upstream after the node was set up
_DESIGNER_TYPES = ("String", "Int64", "Float64", "Boolean", "Int32", "Float32", "Integer", "Double", "Utf8")
_GROUPS = ("String", "Numeric", "Date", "Boolean", "Binary", "Complex", "Other")
_CLEANSING_FLAGS = (
    "remove_null_rows remove_null_columns replace_nulls_with_blank replace_nulls_with_zero trim_whitespace "
    "normalize_whitespace remove_all_whitespace remove_letters remove_numbers remove_punctuation"
).split()
_WINDOWS = (
    "cum_sum cum_count cum_min cum_max rank tile rolling_sum rolling_mean rolling_min rolling_max rolling_std sum "
    "mean min max count std median"
).split()


def select_rows(g: Draw, table: Profile, taken: list[str], casts: bool = False) -> list[Settings]:
    """The rows of a select or of one side of a join. `taken` grows by each new name."""
    rows: list[Settings] = []
    listed = table.columns if g.chance(0.6) else g.some(table.columns, 1, len(table.columns))
    typed = g.chance(0.3)  # the Designer saves each column's type, changed or not
    for column in listed:
        row: Settings = {"old_name": column.name}
        if typed:
            row |= {"data_type": column.dtype, "data_type_change": False}
        if g.chance(0.25):
            row["new_name"] = g.new_name(taken)
            taken.append(row["new_name"])
        if g.chance(0.2) and len(rows) + 1 < len(listed):
            row["keep"] = False
        if casts and g.chance(0.2):
            row |= {"data_type": _cast_target(g, column), "data_type_change": True}
        rows.append(row)
    if typed and casts:  # and its place, which the user may have dragged
        order = g.some(range(len(rows)), len(rows), len(rows))
        for row, (first, now) in zip(rows, enumerate(order), strict=True):
            row |= {
                "original_position": first,
                "position": now,
                "is_altered": "new_name" in row or row["data_type_change"],
            }
    if g.sometimes("stale-settings"):
        rows.append({"old_name": GONE, **g.pick(({}, {"keep": False}, {"is_available": False}))})
    return rows


def _cast_target(g: Draw, column: Column) -> str:
    if g.sometimes("rare-types"):
        return g.option(SCALARS)
    if column.base in ("Date", "Datetime"):
        return g.option(("String", "Date", "Datetime", "Int64"))
    return g.option(_DESIGNER_TYPES if column.base != "String" else ("String", "Int64", "Float64", "Date", "Utf8"))


@generates("select", weight=3)
def select(g: Draw, table: Profile) -> Settings:
    rows = select_rows(g, table, table.names, casts=True)
    if len(rows) > 1 and g.chance(0.05):
        rows[0]["new_name"], rows[1]["new_name"] = rows[1]["old_name"], rows[0]["old_name"]
    elif g.chance(0.03):
        rows = g.pick(([], [{**row, "keep": False} for row in rows]))
    elif g.chance(0.15):  # nothing but drops, which has an export of its own
        rows = [{"old_name": name, "keep": False} for name in g.some(table.names[1:], 1, 2)]
        return {"select_input": rows, "keep_missing": True}
    return {"select_input": rows, "keep_missing": g.flag(), "sorted_by": g.pick(("none", "none", "asc", "desc"))}


def _output_type(g: Draw) -> str:
    return "Auto" if g.chance(0.8) else g.option(SCALARS if g.sometimes("rare-types") else _DESIGNER_TYPES)


@generates("formula", weight=5, needs=["String", "Float64", "Datetime"])
def formula_node(g: Draw, table: Profile) -> Settings:
    entries = []
    for _ in range(g.weighted({1: 16, 2: 3, 3: 1})):
        name, dtype = g.target_name(table), _output_type(g)
        kind = None if dtype in ("Auto", "String", "Utf8") else g.pick(("int", "float", "bool"))
        text = "" if g.sometimes("stale-settings", 0.2) else formula(g, table, kind)
        entries.append({"field": {"name": name, "data_type": dtype}, "function": text})
        known = [Column(name, dtype)] if text and dtype in SCALARS else []  # a later entry may use an earlier one
        table = Profile(
            (*(column for column in table.columns if column.name != name), *known) or table.columns, table.rows
        )
    return {"function": entries[0]} if len(entries) == 1 and g.chance(0.8) else {"functions": entries}


def _selection(g: Draw, table: Profile, *types: str) -> Settings:
    mode = g.option(("list", "all", "data_type"))
    settings: Settings = {"selection_mode": mode}
    if mode == "list" or g.sometimes("stale-settings"):
        settings["selected_columns"] = g.names(table, 1, 3, *types) + [GONE] * g.sometimes("stale-settings")
    if mode == "data_type" or g.sometimes("stale-settings"):
        settings["selected_data_type"] = g.option((*_GROUPS, None)) if g.chance(0.5) else "String"
    return settings


@generates("multi_field_formula", needs=["String"])
def multi_field_formula(g: Draw, table: Profile) -> Settings:
    settings = _selection(g, table, "String")
    texts = settings["selection_mode"] == "list" or (
        settings["selection_mode"],
        settings.get("selected_data_type"),
    ) == ("data_type", "String")
    anything = (
        "is_empty([_CurrentField_])",
        "concat([_CurrentFieldName_], [_CurrentFieldType_])",
        "to_string([_currentfield_])",
    )
    on_text = texts and g.chance(0.7)
    settings["formula"] = (
        formula(g, Profile((Column("_CurrentField_", "String"),), None)) if on_text else g.pick(anything)
    )
    if g.flag() or g.sometimes("stale-settings"):
        settings |= {
            "output_mode": g.pick(("new", "new", "new", "replace")),
            g.pick(("output_prefix", "output_suffix")): g.text(),
        }
    elif g.chance(0.03):
        settings["output_mode"] = "new"  # with neither prefix nor suffix
    settings["output_data_type"] = _output_type(g)
    return {"multi_field_formula_input": settings}


@generates("dynamic_rename", needs=["String"])
def dynamic_rename(g: Draw, table: Profile) -> Settings:
    mode = g.option(("prefix", "suffix", "formula", "first_row"))
    if mode == "first_row" and not table.ordered:
        raise UnfitError  # whether the engine accepts it would change from run to run
    settings = {"rename_mode": mode, **_selection(g, table)}
    for key in ("prefix", "suffix", "formula"):
        if key == mode or g.sometimes("stale-settings"):
            formulas = ("uppercase([column_name])", 'concat([column_name], "_1")', '"n_" + [column_name]')
            settings[key] = g.pick(formulas) if key == "formula" else g.text()
    return {"dynamic_rename_input": settings}


@generates("data_cleansing", weight=1.5, needs=["String"])
def data_cleansing(g: Draw, table: Profile) -> Settings:
    settings: Settings = {flag: g.option((False, True, False)) for flag in _CLEANSING_FLAGS}
    settings["case_mode"] = g.option(("none", "uppercase", "lowercase", "titlecase"))
    if g.flag():
        settings |= {
            "selection_mode": "list",
            "selected_columns": g.names(table, 0, 3) + [GONE] * g.sometimes("stale-settings"),
        }
    elif g.sometimes("stale-settings"):
        settings |= {"selection_mode": "all", "selected_columns": g.names(table, 1, 1)}
    return {"cleansing_input": settings}


@generates("record_id", weight=1.5)
def record_id(g: Draw, table: Profile) -> Settings:
    settings: Settings = {"output_column_name": g.new_name(table.names), "offset": g.option((1, 0, 5, 100))}
    grouped = g.flag()
    if grouped or g.sometimes("stale-settings"):
        settings |= {"group_by": grouped, "group_by_columns": g.names(table, int(g.chance(0.9)), 2)}
    return {"record_id_input": settings}


@generates("window_functions", weight=2, needs=["Int64"])
def window_functions(g: Draw, table: Profile) -> Settings:
    windows: list[Settings] = []
    for _ in range(g.weighted({1: 6, 2: 3, 0: 0.1})):
        function = g.option(_WINDOWS)
        types = (
            SCALARS
            if function in ("rank", "count", "cum_count")
            else NUMBERS
            if g.chance(0.1)
            else (*INTEGERS, *FLOATS)
        )
        name = g.new_name([*table.names, *(w["new_column_name"] for w in windows)]) if windows else g.target_name(table)
        window: Settings = {"function": function, "new_column_name": name}
        if function != "tile" or g.sometimes("stale-settings"):
            window["column"] = g.column(table, *types).name
        if function.startswith("rolling") or g.sometimes("stale-settings"):
            window |= {
                "window_size": g.between(1, 3),
                "edge_behavior": g.option(("require_full", "partial", "fill_zero")),
            }
            window["min_periods"] = g.pick((None, 1, window["window_size"]))
        if function == "rank":
            window["rank_method"] = g.option(("ordinal", "dense", "min", "max", "average"))
        if function == "tile":
            window["number_of_groups"] = g.between(1, 4)
        if g.sometimes("stale-settings", 0.2):  # from when it was another function
            window["output_type"] = "Float64"
        windows.append(window)
    ordered = g.chance(0.5) or any(w["function"].startswith(("rolling", "tile")) for w in windows)
    order = sort_keys(g, table, 4) if ordered else []
    return {"window_input": {"partition_by": g.names(table, 0, 2), "order_by": order, "window_functions": windows}}


@generates("graph_solver", weight=0.5, needs=["String", "String"])
def graph_solver(g: Draw, table: Profile) -> Settings:
    source, target = g.names(table, 2, 2, "String")
    return {"graph_solver_input": {"col_from": source, "col_to": target, "output_column_name": g.target_name(table)}}
