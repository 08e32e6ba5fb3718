"""The select node, and the same rows of settings on each side of a join."""

from parity.flow.case import Settings
from parity.flow.vocabulary import SCALARS
from parity.outcome import Column, Profile
from parity.strategies.draw import Draw, generates

GONE = "gone"  # a column that was removed upstream after the node was set up
DESIGNER_TYPES = ("String", "Int64", "Float64", "Boolean", "Int32", "Float32", "Integer", "Double", "Utf8")
_OLD_TYPES = ("string", "integer", "double", "str", "int", "float", "bool", "date")


def select_rows(g: Draw, table: Profile, taken: list[str], casts: bool = False) -> list[Settings]:
    """One row for each listed column. `taken` grows by each new name."""
    listed = g.some(table.columns, 1, len(table.columns)) if g.chance(0.4) else table.columns
    typed = g.chance(0.3)  # the Designer saves each column's type, changed or not
    share = g.pick((0.25, 0.25, 0.5))  # of the rows, for each kind of change
    rows: list[Settings] = []
    for column in listed:
        row: Settings = {"old_name": column.name}
        if typed:
            row |= {"data_type": column.dtype, "data_type_change": False}
        if g.chance(share):
            row["new_name"] = g.new_name(taken)
            taken.append(row["new_name"])
        elif g.sometimes("old-spellings", 0.3):
            row["new_name"] = g.pick((column.name, "", " ", None))
        if g.chance(share * 0.8):
            row["keep"] = False
        if casts and g.chance(share):
            row |= _cast(g, column)
        rows.append(row)
    if not any(row.get("keep", True) for row in rows):
        del rows[0]["keep"]
    _reuse_a_name(g, rows)
    if typed and casts:
        _add_positions(g, rows)
    if g.sometimes("stale-settings"):
        stale = {"old_name": GONE, **g.pick(({"is_available": False}, {}, {"keep": False}))}
        rows.insert(g.between(0, len(rows)), stale)
    return rows


def _reuse_a_name(g: Draw, rows: list[Settings]) -> None:
    """Give a column the name that another gives up, by a drop, a rename or a swap."""
    if len(rows) < 2 or not g.chance(0.15):
        return
    taker, giver = g.some(rows, 2, 2)
    taker |= {"new_name": giver["old_name"], "keep": True}
    if giver.get("keep", True) and not giver.get("new_name"):
        giver |= g.pick(({"new_name": taker["old_name"]}, {"keep": False}))


def _add_positions(g: Draw, rows: list[Settings]) -> None:
    """The place of each row, which the user may have dragged."""
    places = g.shuffled(range(len(rows))) if g.chance(0.6) else range(len(rows))
    for first, (row, now) in enumerate(zip(rows, places, strict=True)):
        altered = bool(row.get("new_name")) or row.get("data_type_change", True)
        row |= {"original_position": first, "position": now, "is_altered": altered}


def _cast(g: Draw, column: Column) -> Settings:
    if g.sometimes("old-spellings"):  # without the flag, a type means a cast
        return {"data_type": g.pick((*DESIGNER_TYPES, *_OLD_TYPES))}
    if g.sometimes("rare-types"):
        target = g.spelling(SCALARS)
    elif column.base in ("Date", "Datetime"):
        target = g.option(("String", "Date", "Datetime", "Int64"))
    elif column.base == "String":
        target = g.option(("String", "Int64", "Float64", "Date", "Utf8", "Datetime"))
    else:
        target = g.option(DESIGNER_TYPES)
    return {"data_type": target, "data_type_change": True}


def _only_drops(g: Draw, table: Profile) -> list[Settings]:
    """This has an export of its own, unless the rows also reorder what is kept."""
    dropped = g.some(table.names, 1, min(g.most(2), len(table.names) - 1))
    listed = g.pick((dropped, table.names, g.shuffled(table.names)))
    rows: list[Settings] = [{"old_name": name, "keep": name not in dropped} for name in listed]
    if g.sometimes("stale-settings"):
        rows.append({"old_name": GONE, "keep": False})
    return rows


@generates("select", weight=3, likes=["values-as-text", "similar-names"], company=["pivot"], sure=True)
def select(g: Draw, table: Profile) -> Settings:
    if len(table.columns) > 1 and g.chance(0.15):
        return {"select_input": _only_drops(g, table), "keep_missing": not g.chance(0.1)}
    rows = select_rows(g, table, table.names, casts=True)
    if g.chance(0.03):
        rows = g.pick(([], [{**row, "keep": False} for row in rows]))
    return {"select_input": rows, "keep_missing": g.flag(), "sorted_by": g.pick(("none", "none", "asc", "desc"))}
