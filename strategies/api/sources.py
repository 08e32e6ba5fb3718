"""The tables from which a program starts, as Python values."""

import datetime
from collections.abc import Collection, Sequence
from typing import Any

from parity.strategies import values
from parity.strategies.draw import Draw
from parity.strategies.texts import FIRST_NAMES, LATER_NAMES

# With one integer column, `a - a` would be the usual case.
_USUAL_COLUMNS = ("Int64", "String", "Float64", "Int64", "String", "Boolean")
_FURTHER_COLUMNS = {
    "Date": ("Date",),
    "Datetime": ("Datetime", "Datetime"),
    "List": ("List(Int64)", "List(String)", "List(Boolean)"),
    "Struct": ("Struct({'x': Int64, 'y': String})",),
}
FURTHER_TYPES = tuple(_FURTHER_COLUMNS)
_EDGE_SHARE = 0.3  # of the dates lie at the turn of a year or the like, where the methods of `dt` part

Table = dict[str, list[Any]]


def column_types(g: Draw, further: Collection[str], narrow: bool) -> list[str]:
    plain = _USUAL_COLUMNS[: g.between(2, 4)] if narrow else _USUAL_COLUMNS
    return [*plain, *(dtype for base in FURTHER_TYPES if base in further for dtype in _FURTHER_COLUMNS[base])]


def column_names(g: Draw, count: int, kept: Sequence[str] = ()) -> list[str]:
    """After those that are `kept` from another table."""
    letters = LATER_NAMES + FIRST_NAMES if kept else FIRST_NAMES + LATER_NAMES
    names = list(kept)
    for plain in [letter for letter in letters if letter not in kept][: count - len(kept)]:
        names.append(g.unusual_name([*names, *letters]) or plain)
    return names


def table(g: Draw, names: Sequence[str], types: Sequence[str]) -> Table:
    """The first column ascends in half the tables, as the key of a rolling window or of an as-of join must."""
    rows = g.between(2, 7)
    data: Table = {}
    for name, dtype in zip(names, types, strict=True):
        few = [_known_or_new(g, dtype) for _ in range(g.between(2, 4))]
        g.seen[dtype] += few
        ascends = not data and g.chance(0.5)
        choices = [*few, None] if not ascends and g.sometimes("nulls") else few
        cells = [few[0], *(g.pick(choices) for _ in range(rows - 1))]
        data[name] = sorted(cells) if ascends else cells
    return data


def _known_or_new(g: Draw, dtype: str) -> Any:
    return g.pick(g.seen[dtype]) if g.seen[dtype] and g.chance(0.4) else cell(g, dtype)


def cell(g: Draw, dtype: str) -> Any:
    match dtype:
        case "String":
            return g.text()
        case "Int64" | "Float64" if (near := g.near_a_word(dtype)) is not None:
            return near
        case "Date":
            return g.draw(values.EDGE_DATES if g.chance(_EDGE_SHARE) else values.dates())
        case "Datetime":
            return datetime.datetime.combine(cell(g, "Date"), g.draw(values.datetimes()).time())
    return g.draw(values.cells(dtype))
