"""Nodes with several inputs."""

from typing import Any

from parity.flow.case import Settings
from parity.flow.vocabulary import INTEGERS, JOINS, SCALARS, TEMPORALS
from parity.outcome import Column, Profile
from parity.strategies.draw import Draw, UnfitError, generates
from parity.strategies.nodes.selecting import select_rows

MAX_PAIRS = 15_000  # of rows, so that a chain of joins stays quick
_MEASURES = ("levenshtein", "jaro", "jaro_winkler", "hamming", "damerau_levenshtein", "indel")
_SWITCHES = ("auto_generate_selection", "verify_integrity", "auto_keep_all", "auto_keep_left", "auto_keep_right")
_Rows = list[Settings]


def _untouched(table: Profile) -> _Rows:
    return [{"old_name": name} for name in table.names]


def _selections(g: Draw, left: Profile, right: Profile) -> tuple[_Rows, _Rows]:
    if left.rows is None or right.rows is None or left.rows * right.rows > MAX_PAIRS:
        raise UnfitError
    if g.chance(0.15):
        return _untouched(left), _suffixed(g, right, left.names)
    taken = [*left.names, *right.names]
    left_rows, right_rows = _selection(g, left, taken), _selection(g, right, taken)
    if left_rows and right_rows and g.chance(0.12):  # a rename onto a name that the other side has
        rows, other = g.pick(((right_rows, left_rows), (left_rows, right_rows)))
        model = g.pick(other)
        g.pick(rows)["new_name"] = model.get("new_name") or model["old_name"]
    return left_rows, right_rows


def _selection(g: Draw, table: Profile, taken: list[str]) -> _Rows:
    if g.chance(0.5):
        rows = select_rows(g, table, taken)
        listed = [row["old_name"] for row in rows]
        # The Designer lists every column.
        return rows if g.chance(0.2) else rows + [row for row in _untouched(table) if row["old_name"] not in listed]
    return [] if g.chance(0.06) else _untouched(table)


def _suffixed(g: Draw, table: Profile, clashing: list[str]) -> _Rows:
    """A suffix on each name that clashes, which has an export of its own."""
    suffixes = g.pick((("_r",), ("_right",), ("_r", "_2"), (" (2)",)))
    rows = _untouched(table)
    for row in rows:
        if row["old_name"] in clashing:
            row["new_name"] = row["old_name"] + g.pick(suffixes)
    return rows


def _saved_selections(g: Draw, left: _Rows, right: _Rows) -> Settings:
    def saved(rows: _Rows) -> Any:
        if not g.sometimes("old-spellings"):
            return {"select": rows}
        if all(len(row) == 1 for row in rows) and g.chance(0.5):
            return [row["old_name"] for row in rows]
        return g.pick((rows, {"renames": rows}))

    return {"left_select": saved(left), "right_select": saved(right)}


def _switches(g: Draw) -> Settings:
    return dict.fromkeys(g.some(_SWITCHES, 1, 2), False) if g.chance(0.15) else {}


def _shared_values(pair: tuple[Column, Column]) -> float:
    left, right = (set(column.values) for column in pair)
    return len(left & right) / (len(left | right) or 1)


def _keys(g: Draw, left: Profile, right: Profile) -> list[tuple[Column, Column]]:
    pairs = [(a, b) for a in left.columns for b in right.columns if a.base in (*SCALARS, "Categorical", "Enum")]
    comparable = [(a, b) for a, b in pairs if a.dtype == b.dtype or (a.base in INTEGERS and b.base in INTEGERS)]
    meeting = [pair for pair in comparable if _shared_values(pair)]
    free = meeting or comparable
    if g.chance(0.7):  # those that share the most values, which are likely to match in whole rows too
        free = sorted(free, key=_shared_values, reverse=True)[: len(left.columns)]
    keys = [g.pick(free)]
    for _ in range(g.between(1, g.most(2)) if g.chance(0.45) else 0):
        free = [pair for pair in free if pair not in keys]
        if not g.chance(0.15):  # otherwise one column may be a key twice
            free = [(a, b) for a, b in free if a is not keys[-1][0] and b is not keys[-1][1]]
        if free:
            keys.append(g.pick(free))
    return keys


def _saved_key(g: Draw, left: str, right: str) -> Any:
    if not g.sometimes("old-spellings"):
        return {"left_col": left, "right_col": right}
    return g.pick((left, {"left_col": left})) if left == right else [left, right]


@generates("join", inputs=[2], sides=True, weight=5, needs=["Int64", "String"], likes=["nulls", "similar-names"])
def join(g: Draw, left: Profile, right: Profile) -> Settings:
    keys = _keys(g, left, right)
    how = g.option((*JOINS, "inner", "left"))
    left_rows, right_rows = _selections(g, left, right)
    left_keys = [row for row in left_rows if any(row["old_name"] == a.name for a, _ in keys)]
    right_keys = [row for row in right_rows if any(row["old_name"] == b.name for _, b in keys)]
    if g.chance(0.25):  # as the Designer does by default
        for row in right_keys:
            row["keep"] = False
    if g.chance(0.35):  # a key is joined on under one name and returned under another, or not at all
        taken = [*left.names, *right.names]
        for row in g.some([*left_keys, *right_keys], 1, 2):
            taken.append(g.new_name(taken))
            row |= g.pick(({"keep": False}, {"new_name": taken[-1]}, {"keep": False, "new_name": taken[-1]}))
    mapping = [_saved_key(g, a.name, b.name) for a, b in keys]
    settings = {"join_mapping": mapping, "how": how, **_saved_selections(g, left_rows, right_rows)}
    return {"join_input": settings, **_switches(g)}


@generates("cross_join", inputs=[2], sides=True)
def cross_join(g: Draw, left: Profile, right: Profile) -> Settings:
    return {"cross_join_input": _saved_selections(g, *_selections(g, left, right)), **_switches(g)}


@generates("fuzzy_match", inputs=[2], sides=True, needs=["String", "String"], weight=0.6)
def fuzzy_match(g: Draw, left: Profile, right: Profile) -> Settings:
    mapping: list[Settings] = []
    for a, b in zip(g.names(left, 1, 2, "String"), g.names(right, 1, 2, "String"), strict=False):
        threshold = g.option((50.0, 80.0, 100.0, 1.0, 33.5, 66.9))  # a third and two thirds lie next to the last two
        mapping.append({"left_col": a, "right_col": b, "threshold_score": threshold, "fuzzy_type": g.option(_MEASURES)})
    if g.chance(0.15):
        mapping[0]["output_column_name"] = g.new_name([*left.names, *right.names])
    how = "cross" if g.sometimes("invalid-settings") else g.option(JOINS)
    settings = {"join_mapping": mapping, "how": how, "aggregate_output": g.chance(0.1)}
    return {"join_input": settings | _saved_selections(g, *_selections(g, left, right)), **_switches(g)}


@generates("union", inputs=[2, 3, 2, 4, 2, 3, 1], weight=2, company=["gate"])
def union(g: Draw, *tables: Profile) -> Settings:
    types = {(column.name, column.base) for table in tables for column in table.columns}
    if any((name, "Boolean") in types for name, base in types if base in TEMPORALS):
        raise UnfitError  # no type holds both
    return {"union_input": {"mode": g.option(("relaxed", "selective", "relaxed"))}}


@generates("wait_for", inputs=[2], sides=True, weight=0.3, sure=True)
def wait_for(g: Draw, table: Profile, dependency: Profile) -> Settings:
    return {}
