"""Nodes with several inputs."""

from parity.flow.case import Settings
from parity.flow.vocabulary import JOINS, SCALARS
from parity.outcome import Profile
from parity.strategies.choices import UnfitError
from parity.strategies.draw import Draw, generates
from parity.strategies.nodes.columns import select_rows

MAX_PAIRS = 4_000  # of rows, so that a chain of joins stays quick
_MEASURES = ("levenshtein", "jaro", "jaro_winkler", "hamming", "damerau_levenshtein", "indel")


def _selects(g: Draw, left: Profile, right: Profile) -> Settings:
    if left.rows is None or right.rows is None or left.rows * right.rows > MAX_PAIRS:
        raise UnfitError
    taken = [*left.names, *right.names]
    sides = {}
    for side, table in (("left_select", left), ("right_select", right)):
        untouched = [{"old_name": name} for name in table.names]
        sides[side] = {"select": select_rows(g, table, taken) if g.chance(0.5) else untouched if g.chance(0.9) else []}
    if g.chance(0.15):  # a suffix on each name that clashes, which has an export of its own
        suffixes = g.pick((("_r",), ("_right",), ("_r", "_2")))
        rows = [{"old_name": n, "new_name": n + g.pick(suffixes) * (n in left.names)} for n in right.names]
        sides = {
            "left_select": {"select": [{"old_name": name} for name in left.names]},
            "right_select": {"select": rows},
        }
    return sides


def _switches(g: Draw) -> Settings:
    names = ("auto_generate_selection", "verify_integrity", "auto_keep_all", "auto_keep_left", "auto_keep_right")
    return {name: False for name in names if g.chance(0.04)}


@generates("join", inputs=[2], sides=True, weight=4)
def join(g: Draw, left: Profile, right: Profile) -> Settings:
    pairs = [(a, b) for a in left.columns for b in right.columns if a.dtype == b.dtype and a.base in SCALARS]
    meeting = [(a, b) for a, b in pairs if set(a.values) & set(b.values)]
    if not pairs:
        raise UnfitError
    keys = g.some(meeting or pairs, 1, g.weighted({1: 3, 2: 1}))
    mapping = [{"left_col": a.name, "right_col": b.name} for a, b in keys]
    settings = {"join_mapping": mapping, "how": g.option(JOINS), **_selects(g, left, right)}
    if g.chance(0.3):  # as the Designer does by default
        for row in settings["right_select"]["select"]:
            row["keep"] = row.get("keep", True) and row["old_name"] not in [b.name for _, b in keys]
    if g.chance(0.3):  # a key is joined on under one name and returned under another, or not at all
        side, key = g.pick((("left_select", keys[0][0]), ("right_select", keys[0][1])))
        for row in (row for row in settings[side]["select"] if row["old_name"] == key.name):
            row |= g.pick(({"keep": False}, {"new_name": g.new_name([*left.names, *right.names])}))
    return {"join_input": settings, **_switches(g)}


@generates("cross_join", inputs=[2], sides=True)
def cross_join(g: Draw, left: Profile, right: Profile) -> Settings:
    return {"cross_join_input": _selects(g, left, right), **_switches(g)}


@generates("fuzzy_match", inputs=[2], sides=True, needs=["String"], weight=0.5)
def fuzzy_match(g: Draw, left: Profile, right: Profile) -> Settings:
    pairs = zip(g.names(left, 1, 2, "String"), g.names(right, 1, 2, "String"), strict=False)
    mapping = [
        {
            "left_col": a,
            "right_col": b,
            "threshold_score": g.option((50.0, 80.0, 100.0, 1.0)),
            "fuzzy_type": g.option(_MEASURES),
        }
        for a, b in pairs
    ]
    if g.chance(0.15):
        mapping[0]["output_column_name"] = g.new_name([*left.names, *right.names])
    options = {"how": g.option((*JOINS, "cross")), "aggregate_output": g.chance(0.1)}
    return {"join_input": {"join_mapping": mapping, **options, **_selects(g, left, right)}, **_switches(g)}


@generates("union", inputs=[2, 3, 2, 4, 2, 3, 1], weight=2)
def union(g: Draw, *tables: Profile) -> Settings:
    return {"union_input": {"mode": g.option(("relaxed", "selective", "relaxed"))}}


@generates("wait_for", inputs=[2], sides=True, weight=0.3)
def wait_for(g: Draw, table: Profile, dependency: Profile) -> Settings:
    return {}
