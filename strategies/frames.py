"""Tables, in the shape of a manual input."""

import copy
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from parity.flow.edits import columns_in
from parity.flow.shapes import InlineColumn, InlineTable
from parity.strategies import texts, values
from parity.strategies.draw import Draw

ROWS = (1, 2, 3, 4, 5, 6, 6, 7, 7, 8, 8, 9, 10, 11, 12, 13)
SHORT_ROWS = 3
# Past the sizes at which Flowfile and Polars stop looking: 100 rows for type inference, 200 pivot values, and the
# 1,000 rows of a preview or a default sample.
LONG_ROWS = (30, 120, 260)
HUGE_ROWS = 1_100
WIDE_COLUMNS = (12, 26, 40)
DRAWN_ROWS = 13  # a longer column repeats a pattern, because Hypothesis limits the choices of an example
_SEEN_CELLS = 12  # of each type, kept for later tables


def table(g: Draw, types: Sequence[str] | None = None) -> InlineTable:
    """`types` limits the column types, for formats that cannot hold them all."""
    if g.own_tables is not None:
        return copy.deepcopy(g.draw(g.own_tables))
    model = _model(g, types)
    dtypes = [column["data_type"] for column in model["columns"]] if model else _column_types(g, types)
    names = [column["name"] for column in model["columns"]] if model and not g.chance(0.4) else _names(g, len(dtypes))
    columns = inline_columns(zip(names, dtypes, strict=True))
    rows = row_count(g)
    drawn: InlineTable = {"columns": columns, "data": [cells(g, column_type, rows) for column_type in dtypes]}
    if model:
        _borrow_rows(g, model, drawn)
    if rows <= DRAWN_ROWS and "hierarchies" in g.features:
        _make_hierarchy(g, dtypes, drawn["data"])
    if rows > 2:
        _add_whole_rows(g, drawn["data"])
    g.last_table = {"columns": copy.deepcopy(columns), "data": [column[:DRAWN_ROWS] for column in drawn["data"]]}
    if rows <= DRAWN_ROWS and g.sometimes("wide-frames", 0.8):
        _widen(drawn, g.pick(WIDE_COLUMNS))
    elif rows <= DRAWN_ROWS and (width := g.length(most=2 * WIDE_COLUMNS[-1])):
        _widen(drawn, width)
    return drawn


def inline_columns(names_and_types: Iterable[tuple[str, str]]) -> list[InlineColumn]:
    return [{"name": name, "data_type": column_type} for name, column_type in names_and_types]


def _model(g: Draw, types: Sequence[str] | None) -> InlineTable | None:
    """The table before, if this one is to be like it, as the inputs of a union or of a join on several keys are."""
    model = g.last_table
    if model is None or not g.case.nodes or not g.chance(0.45):
        return None
    if types is not None and any(column["data_type"] not in types for column in model["columns"]):
        return None
    pairs = columns_in([model])
    if g.chance(0.4):
        pairs = g.shuffled(pairs)
    return {"columns": [column for column, _ in pairs], "data": [column for _, column in pairs]}


def _borrow_rows(g: Draw, model: InlineTable, drawn: InlineTable) -> None:
    """Some rows equal the model's, or differ from them in one column only."""
    rows = min(len(model["data"][0]), len(drawn["data"][0]))
    for row in g.some(range(rows), 1 + rows // 3, rows):
        spared = g.between(0, 2 * len(drawn["data"]))
        for place, (source, target) in enumerate(zip(model["data"], drawn["data"], strict=True)):
            if place != spared:
                target[row] = copy.deepcopy(source[row])


def _column_types(g: Draw, types: Sequence[str] | None) -> list[str]:
    dtypes = [_wanted(g, wanted, types) for wanted in g.wanted_types if types is None or wanted in types]
    further = g.between(1, 3) if dtypes else g.pick((1, 2, 3, 3, 4, 4))
    if "long-lists" in g.features:
        further += 3
    dtypes += [dtype(g, types) for _ in range(further)]
    if len(dtypes) > 1 and g.chance(0.5):  # the column that a node needs is not always the first
        dtypes.reverse()
    return dtypes


def row_count(g: Draw) -> int:
    if g.sometimes("empty-frames"):
        return 0
    if not g.case.nodes and "huge-frames" in g.features:
        return HUGE_ROWS
    if g.sometimes("long-frames"):
        return g.pick(LONG_ROWS)
    rows = g.between(1, SHORT_ROWS) if "short-frames" in g.features else g.pick(ROWS)
    return min(g.count(rows, rows), HUGE_ROWS)


def dtype(g: Draw, types: Sequence[str] | None = None) -> str:
    if types is not None:
        return g.option(types)
    if g.sometimes("nested-types"):
        return g.option(values.NESTED_TYPES)
    return g.option(values.RARE_TYPES if g.sometimes("rare-types") else values.COMMON_TYPES)


def _wanted(g: Draw, wanted: str, types: Sequence[str] | None) -> str:
    """The type that a node needs, or a rare one of its family."""
    if types is not None or not g.sometimes("rare-types", 0.4):
        return wanted
    family = wanted.removesuffix("64")
    return g.pick([wanted, *(rare for rare in values.RARE_TYPES if rare.removeprefix("U").startswith(family))])


def _names(g: Draw, count: int) -> list[str]:
    # A later table often has names of its own, or every join and union would be about names that clash.
    letters = texts.LATER_NAMES if g.case.nodes and g.chance(0.5) else texts.FIRST_NAMES
    names: list[str] = []
    for place in range(count):
        plain = letters[place] if place < len(letters) else f"{letters[0]}{place}"
        if plain in names:
            plain = f"{plain}_{place}"
        names.append(g.unusual_name(names) or plain)
    return names


def _make_hierarchy(g: Draw, dtypes: list[str], data: list[list[Any]]) -> None:
    """Turn the first two neighbours of one type into parents and children. Columns drawn apart mostly hold a cycle."""
    for place in range(len(dtypes) - 1):
        if dtypes[place] == dtypes[place + 1]:
            parents, children = data[place : place + 2]
            members = list({repr(cell): cell for cell in (*parents, *children) if cell is not None}.values())[:5]
            for row in range(len(parents) if len(members) > 1 else 0):
                upper, lower = sorted(g.some(range(len(members)), 2, 2))
                parents[row], children[row] = members[upper], members[lower]
            return


def _widen(narrow: InlineTable, width: int) -> None:
    """Further columns repeat the drawn ones, each shifted by another number of rows."""
    columns, data = narrow["columns"], narrow["data"]
    drawn = len(columns)
    for place in range(drawn, width):
        shift, source = divmod(place, drawn)
        columns.append({"name": f"col{place}", "data_type": columns[source]["data_type"]})
        data.append(data[source][shift:] + data[source][:shift])


def _add_whole_rows(g: Draw, data: list[list[Any]]) -> None:
    """A row that repeats another, or holds only nulls, hardly ever comes about column by column."""
    rows = min(len(data[0]), DRAWN_ROWS)
    if g.chance(0.3):
        source, target = g.some(range(rows), 2, 2)
        for column in data:
            column[target] = copy.deepcopy(column[source])
    if g.sometimes("nulls", 0.12):
        target = g.between(0, rows - 1)
        for column in data:
            column[target] = None


def cells(g: Draw, column_type: str, rows: int) -> list[Any]:
    """A column of any type, as Polars prints it."""
    if g.sometimes("nulls", 0.03):
        return [None] * rows
    invent = _inventor(g, column_type)
    drawn = min(rows, DRAWN_ROWS)
    if g.chance(0.3):  # few ties, as in a key or a measure
        column = [invent() for _ in range(drawn)]
    else:
        few = [invent() for _ in range(min(drawn, g.between(2, 4)))]
        column = few + [g.pick(few) for _ in range(drawn - len(few))]
    g.seen[column_type] = [*column, *g.seen[column_type]][:_SEEN_CELLS]
    if g.sometimes("nulls", 0.65):
        for row in g.some(range(drawn), 1, 1 + drawn // 4):
            column[row] = None
    if rows > drawn:
        column = _lengthened(g, column, column_type, rows)
    if column_type.startswith(("List", "Array", "Struct")):  # a change to one cell must not change its repeats
        return [copy.deepcopy(cell) for cell in column]
    return column


def _inventor(g: Draw, column_type: str) -> Callable[[], Any]:
    """What makes the values of one column."""
    if column_type == "String" and g.sometimes("values-as-text", 0.7):
        if g.chance(0.5):
            return partial(g.draw, texts.NUMERALS)
        form = g.pick((*texts.DATE_FORMATS, *texts.DATETIME_FORMATS))
        return lambda: g.draw(values.datetimes()).strftime(form)
    earlier = g.seen[column_type]
    if earlier and g.chance(0.75):  # some values of other columns, so that keys meet, and some that have no partner
        return lambda: g.pick(earlier) if g.chance(0.6) else g.cell(column_type)
    return partial(g.cell, column_type)


def _lengthened(g: Draw, pattern: list[Any], column_type: str, rows: int) -> list[Any]:
    if column_type == "Int64" and g.chance(0.5):
        return list(range(rows))
    if column_type == "String" and g.chance(0.3):
        return [f"v{row}" for row in range(rows)]
    if g.sometimes("nulls", 0.1):  # nothing from which to tell the type until late
        pattern = [None]
    pattern = pattern[: g.pick((13, 11, 7))]
    repeated = [pattern[row % len(pattern)] for row in range(rows - 1)]
    return [*repeated, g.cell(column_type)]  # with a surprise at the end
