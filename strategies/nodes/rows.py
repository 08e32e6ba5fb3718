"""Nodes that keep, drop or order rows."""

from parity.flow.case import Settings
from parity.flow.vocabulary import DIRECTIONS, SCALARS
from parity.outcome import Profile
from parity.strategies.draw import Draw, generates

_SHARES = ((80.0, 20.0), (50.0, 50.0), (100.0,), (33.3, 33.3, 33.4), (0.5, 24.5, 75.0), (10.0, 45.0, 37.5, 7.5))
_SPLIT_NAMES = ("train", "test", "check", "rest")
_AWKWARD_SPLIT_NAMES = ("class", "df", "pl", "Source", "é", "source")


def sort_keys(g: Draw, table: Profile) -> list[Settings]:
    keys = []
    for name in g.names(table, 1, g.most(4), *SCALARS, "Categorical", "Enum"):
        key: Settings = {"column": name, "how": g.spelling(DIRECTIONS)}
        if g.sometimes("old-spellings", 0.3):
            key = g.pick(({"column": name}, key | {"how": None}, key | {"how": "Desc"}, key | {"how": ""}))
        keys.append(key)
    return keys


@generates("sort", weight=3, likes=["nulls"], sure=True)
def sort(g: Draw, table: Profile) -> Settings:
    return {"sort_input": [] if g.sometimes("stale-settings", 0.15) else sort_keys(g, table)}


@generates("unique", weight=2, sure=True)
def unique(g: Draw, table: Profile) -> Settings:
    whole_rows: tuple[list[str] | None, ...] = (None, [])
    columns = g.pick(whole_rows) if g.chance(0.3) else g.names(table, 1, g.most(2))
    return {"unique_input": {"columns": columns, "strategy": g.option(("first", "last", "any", "none"))}}


def _seed(g: Draw) -> int | None:
    return None if g.sometimes("chance", 0.6) else g.pick((1, 0, 42, 0, 2**31))


@generates("sample", weight=1.5, likes=["long-frames"], sure=True)
def sample(g: Draw, table: Profile) -> Settings:
    method = g.option(("first", "random", "random_fraction", "first", "random_fraction"))
    rows = table.rows or 1
    size = g.pick((0, rows + 1, 1_000, 1_050)) if g.chance(0.15) else g.count(1, rows)
    settings: Settings = {} if rows > 1_000 and g.chance(0.3) else {"sample_size": size}
    if method != "first":
        fraction = g.pick((50.0, 25.0, 100.0, 33.3, 75.0, 62.5, 12.5, 90.0, 1.0, 0.5))
        settings |= {"sample_method": method, "seed": _seed(g), "fraction": fraction}
    elif g.sometimes("stale-settings"):
        settings |= {"sample_method": method, "seed": 1, "fraction": 50.0}
    return settings


@generates("random_split", likes=["long-frames"])
def random_split(g: Draw, table: Profile) -> Settings:
    shares = g.option(_SHARES)
    names = g.shuffled(_AWKWARD_SPLIT_NAMES if g.sometimes("awkward-names") else _SPLIT_NAMES)
    splits = [{"name": name, "percentage": share} for name, share in zip(names, shares, strict=False)]
    return {"splits": splits, "seed": _seed(g)}


@generates("record_count", weight=0.5, sure=True)
def record_count(g: Draw, table: Profile) -> Settings:
    return {}


@generates("text_to_rows", needs=["String", "String"], likes=["messy-text"], sure=True)
def text_to_rows(g: Draw, table: Profile) -> Settings:
    column = g.column(table, "String")
    settings: Settings = {"column_to_split": column.name}
    settings["output_column_name"] = g.option((None, g.target_name(table), "", column.name))
    if g.chance(0.5):  # a piece of a cell, so that something is split
        text = g.value(column)
        start = g.between(0, max(len(text) - 1, 0))
        settings["split_fixed_value"] = text[start : start + g.between(1, 2)]
    else:
        settings["split_fixed_value"] = g.option((",", ";", " ", ", ", ".", "|", "\t"))
    by_column = g.chance(0.15)
    if by_column or g.sometimes("stale-settings"):
        settings |= {"split_by_fixed_value": not by_column, "split_by_column": g.column(table, "String").name}
    return {"text_to_rows_input": settings}
