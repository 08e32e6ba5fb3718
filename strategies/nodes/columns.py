"""Nodes that add or change columns without a formula."""

from parity.flow.case import Settings
from parity.flow.vocabulary import FLOATS, INTEGERS, NUMBERS, SCALARS
from parity.outcome import Profile
from parity.strategies.draw import Draw, generates
from parity.strategies.nodes.rows import sort_keys
from parity.strategies.nodes.selecting import GONE

_CLEANSING_FLAGS = (
    "remove_null_rows remove_null_columns replace_nulls_with_blank replace_nulls_with_zero trim_whitespace "
    "normalize_whitespace remove_all_whitespace remove_letters remove_numbers remove_punctuation"
).split()
_WINDOWS = (
    "cum_sum cum_count cum_min cum_max rank tile rolling_sum rolling_mean rolling_min rolling_max rolling_std sum "
    "mean min max count std median rank tile"
).split()


@generates(
    "data_cleansing",
    weight=1.5,
    needs=["String", "Float64"],
    likes=["messy-text", "nulls"],
    company=["data_cleansing"],
    sure=True,
)
def data_cleansing(g: Draw, table: Profile) -> Settings:
    settings: Settings = {flag: g.option((False, True, False)) for flag in _CLEANSING_FLAGS}
    settings["case_mode"] = g.option(("none", "uppercase", "lowercase", "titlecase"))
    if g.flag():
        settings["selection_mode"] = "list"
        settings["selected_columns"] = [] if g.chance(0.1) else g.names(table, 1, g.most(3))
        if g.sometimes("stale-settings"):
            settings["selected_columns"].append(GONE)
    elif g.sometimes("stale-settings"):
        settings |= {"selection_mode": "all", "selected_columns": g.names(table, 1, 1)}
    return {"cleansing_input": settings}


@generates("record_id", weight=1.5, sure=True)
def record_id(g: Draw, table: Profile) -> Settings:
    offset = g.count(2, 9) if g.chance(0.2) else g.option((1, 0, 5, 100, 2))
    settings: Settings = {"output_column_name": g.new_name(table.names), "offset": offset}
    grouped = g.flag()
    if grouped or g.sometimes("stale-settings"):
        keys = [] if g.chance(0.1) else g.names(table, 1, g.most(2))
        settings |= {"group_by": grouped, "group_by_columns": keys}
    elif g.sometimes("old-spellings"):
        settings |= {"group_by": None, "group_by_columns": None}
    return {"record_id_input": settings}


@generates("window_functions", weight=2.5, needs=["Int64", "Float64"], likes=["nulls"], sure=True)
def window_functions(g: Draw, table: Profile) -> Settings:
    windows: list[Settings] = []
    for _ in range(0 if g.sometimes("stale-settings", 0.1) else g.between(1, g.most(2))):
        earlier = [window["new_column_name"] for window in windows]
        name = g.new_name([*table.names, *earlier]) if windows else g.target_name(table)
        windows.append({"new_column_name": name, **_window(g, table)})
    needs_order = any(window["function"].startswith(("rolling", "tile")) for window in windows)
    order = sort_keys(g, table) if needs_order or g.chance(0.6) else []
    # With several keys, most partitions have one row, on which the functions all agree.
    partition = g.names(table, 1, g.most(2)) if g.chance(0.2) else g.names(table, 0, 1)
    return {"window_input": {"partition_by": partition, "order_by": order, "window_functions": windows}}


def _window(g: Draw, table: Profile) -> Settings:
    function = g.option(_WINDOWS)
    window: Settings = {"function": function}
    if function in ("rank", "count", "cum_count"):
        window["column"] = g.column(table, *SCALARS).name
    elif function != "tile" or g.sometimes("stale-settings"):
        types = (*NUMBERS, "Date", "Boolean") if g.chance(0.1) else (*INTEGERS, *FLOATS)
        window["column"] = g.column(table, *types).name
    if function.startswith("rolling") or g.sometimes("stale-settings"):
        size = g.count(1, 4)
        window["window_size"] = size
        window["edge_behavior"] = g.option(("require_full", "partial", "fill_zero", None))
        window["min_periods"] = g.between(0, size) if g.chance(0.6) else None
    if function == "rank" or g.sometimes("stale-settings"):
        window["rank_method"] = g.option(("ordinal", "dense", "min", "max", "average", None))
    if function == "tile":
        window["number_of_groups"] = g.count(1, 6)
    if g.sometimes("stale-settings", 0.2):  # from when it was another function
        window["output_type"] = "Float64"
    return window


@generates("graph_solver", weight=0.5, needs=["String", "String"])
def graph_solver(g: Draw, table: Profile) -> Settings:
    source, target = g.names(table, 2, 2, "String")
    return {"graph_solver_input": {"col_from": source, "col_to": target, "output_column_name": g.target_name(table)}}
