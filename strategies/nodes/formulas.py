"""Nodes that apply a formula: to make a column, to several columns, or to the columns' names."""

from parity.flow.case import Settings
from parity.flow.vocabulary import SCALARS
from parity.outcome import Column, Profile
from parity.strategies.draw import Draw, UnfitError, generates
from parity.strategies.grammar import formula
from parity.strategies.nodes.selecting import DESIGNER_TYPES, GONE

_MOST_ENTRIES = 12
_GROUPS = ("String", "Numeric", "Date", "Boolean", "Binary", "Complex", "Other", None)
_GROUP_TYPES = {"String": "String", "Numeric": "Int64"}
_RESULT_TYPES = {"int": "Int64", "float": "Float64", "bool": "Boolean", "text": "String"}
_ON_ANY_COLUMN = (
    "is_empty([_CurrentField_])",
    "concat([_CurrentFieldName_], [_CurrentFieldType_])",
    "to_string([_currentfield_])",
)
_ON_NAMES = (
    "uppercase([column_name])",
    'concat([column_name], "_1")',
    '"n_" + [column_name]',
    "[column_name] + '\"'",
    'replace([column_name], "a", "z")',
)


def _output_type(g: Draw) -> str:
    if not g.chance(0.22):
        return "Auto"
    return g.option(SCALARS if g.sometimes("rare-types") else DESIGNER_TYPES)


@generates("formula", weight=5, needs=["String", "Float64", "Datetime", "Int64"], likes=["nulls", "foreign-text"])
def formula_node(g: Draw, table: Profile) -> Settings:
    count = g.between(2, min(g.most(3), _MOST_ENTRIES)) if g.chance(0.25) else 1
    entries: list[Settings] = []
    for place in range(1, count + 1):
        name, dtype = g.target_name(table), _output_type(g)
        kind = None
        if dtype not in ("Auto", "String", "Utf8"):
            kind = g.pick(("int", "float", "bool"))
        elif place < count:  # the next entry must know its type
            kind = g.pick(list(_RESULT_TYPES))
        text = g.pick(("", " ")) if g.sometimes("stale-settings", 0.2) else formula(g, table, kind)
        entries.append({"field": _field(g, name, dtype), "function": text})
        if kind and text.strip():
            table = _seen_by_next(g, table, Column(name, _RESULT_TYPES[kind] if dtype == "Auto" else dtype))
    if count == 1 and not g.chance(0.3):
        return {"function": entries[0]}
    return {"functions": entries}


def _field(g: Draw, name: str, dtype: str) -> Settings:
    if dtype == "Auto" and g.sometimes("old-spellings"):
        return g.pick(({"name": name}, {"name": name, "data_type": None}))
    return {"name": name, "data_type": dtype}


def _seen_by_next(g: Draw, table: Profile, made: Column) -> Profile:
    """Half the time the next entry has nothing else to use: entries that depend on each other are the hard case."""
    others = [] if g.chance(0.5) else [column for column in table.columns if column.name != made.name]
    return Profile((*others, made), table.rows)


def _selection(g: Draw, table: Profile, *types: str) -> Settings:
    mode = g.option(("list", "all", "data_type"))
    settings: Settings = {"selection_mode": mode}
    if mode == "list" or g.sometimes("stale-settings"):
        settings["selected_columns"] = [] if g.chance(0.05) else g.names(table, 1, g.most(3), *types)
        if g.sometimes("stale-settings"):
            settings["selected_columns"].append(GONE)
    if mode == "data_type" or g.sometimes("stale-settings"):
        settings["selected_data_type"] = g.option(_GROUPS) if g.chance(0.5) else g.pick(list(_GROUP_TYPES))
    return settings


@generates("multi_field_formula", needs=["String", "Int64"])
def multi_field_formula(g: Draw, table: Profile) -> Settings:
    settings = _selection(g, table, "String")
    mode = settings["selection_mode"]
    dtype = None
    if mode == "list":
        dtype = "String"
    elif mode == "data_type":
        dtype = _GROUP_TYPES.get(settings["selected_data_type"])
    if dtype and g.chance(0.7):
        settings["formula"] = formula(g, Profile((Column("_CurrentField_", dtype),), None))
    else:
        settings["formula"] = g.pick(_ON_ANY_COLUMN)
    if g.flag() or g.sometimes("stale-settings"):
        settings["output_mode"] = g.pick(("new", "new", "new", "replace"))
        for affix in g.some(("output_prefix", "output_suffix"), 1, 2):
            settings[affix] = g.text()
    elif g.sometimes("invalid-settings"):
        settings["output_mode"] = "new"  # with neither prefix nor suffix
    settings["output_data_type"] = _output_type(g) if dtype == "Int64" else g.pick(("Auto", "Auto", "String"))
    return {"multi_field_formula_input": settings}


@generates("dynamic_rename", needs=["String"])
def dynamic_rename(g: Draw, table: Profile) -> Settings:
    mode = g.option(("prefix", "suffix", "formula", "first_row"))
    if mode == "first_row" and not (table.ordered and table.rows):
        raise UnfitError  # whether the engine accepts it would change from run to run
    settings = {"rename_mode": mode, **_selection(g, table)}
    for key in ("prefix", "suffix", "formula"):
        if key == mode or g.sometimes("stale-settings"):
            settings[key] = g.pick(_ON_NAMES) if key == "formula" else g.text()
    return {"dynamic_rename_input": settings}
