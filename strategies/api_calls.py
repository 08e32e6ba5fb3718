"""Programs for Flowfile's Python API: statements that also run on plain Polars.

Each statement assigns one frame. The calls keep to what both libraries document, and their effect on the
columns is simple enough to follow here.
"""

import datetime
import keyword
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from hypothesis.strategies import SearchStrategy

from parity.outcome import Column, Profile
from parity.strategies import values
from parity.strategies.api_expressions import STYLES, TYPES, Expressions, column_code
from parity.strategies.draw import Draw, UnfitError, Word, strategy_of
from parity.strategies.texts import FIRST_NAMES

MAX_CALLS = 5
_SHEET_SHARE = 0.35
_SHEET_COLUMNS = 10
_SHEET_TYPES = ("Int64", "String", "Float64", "Int64", "String")  # with one of each, `a - a` would be the usual case
_NAME = re.compile(r"(\w+)(?:\(|=[^=])")
_TAKES_DESCRIPTION = ("filter", "sort", "select", "with_columns(ff")


class _Frame(NamedTuple):
    code: str
    columns: list[Column]  # those that later calls may use


def statements(
    features: Iterable[str] | None = None, also: Iterable[str] = (), words: Sequence[Word] = ()
) -> SearchStrategy[list[str]]:
    return strategy_of(draw_program, features, also, words=words)


def names_in(program: list[str]) -> set[str]:
    """The methods that a program calls, and the keywords that it gives them."""
    return {name for statement in program for name in _NAME.findall(statement)}


def draw_program(g: Draw) -> list[str]:
    if g.chance(_SHEET_SHARE):
        frames = [_source(g, _SHEET_TYPES)]
        _add_sheet(g, frames)
    else:
        frames = [_source(g)]
        _add_calls(g, frames)
    return [f"df{number} = {frame.code}" for number, frame in enumerate(frames, 1)]


def _add_sheet(g: Draw, frames: list[_Frame]) -> None:
    """A new column in each statement, all from the first table. None hides another's result."""
    expressions = Expressions(g, _table(frames, 1), g.pick(STYLES))
    for _ in range(g.between(1, _SHEET_COLUMNS)):
        table = _table(frames, len(frames))
        made = Column(g.new_name(table.names), g.pick(TYPES))
        code = f"{expressions.of(made.dtype, g.between(2, 3))}.alias({made.name!r})"
        frames.append(_Frame(f"df{len(frames)}.with_columns({code})", [*table.columns, made]))


def _add_calls(g: Draw, frames: list[_Frame]) -> None:
    for _ in range(g.between(1, MAX_CALLS)):
        base = g.between(1, len(frames)) if g.chance(0.2) else len(frames)  # an older one makes a branch
        with suppress(UnfitError):
            if g.chance(0.2):
                other = g.between(1, len(frames) + 1)
                if other > len(frames):
                    frames.append(_source(g))
                frames.append(_combine(g, base, other, frames))
            else:
                frames.append(_call(g, base, frames))


def _table(frames: list[_Frame], number: int) -> Profile:
    return Profile(tuple(frames[number - 1].columns), None)


def _call(g: Draw, base: int, frames: list[_Frame]) -> _Frame:
    call, columns = g.option(_CALLS)(g, _table(frames, base))
    if call.startswith(_TAKES_DESCRIPTION) and g.sometimes("descriptions"):
        call = f"{call.removesuffix(')')}, description={g.text()!r})"
    return _Frame(f"df{base}.{call}", columns)


def _finite_cell(g: Draw, dtype: str) -> Any:
    return g.text() if dtype == "String" else g.draw(values.cells(dtype))


def _source(g: Draw, types: Sequence[str] = ("Int64", "String")) -> _Frame:
    rows = g.between(2, 7)
    columns = []
    data: dict[str, list[Any]] = {}
    for plain, dtype in zip(FIRST_NAMES, (*types, *g.some(TYPES, 0, 2)), strict=False):
        name = g.unusual_name([*data, *FIRST_NAMES]) or plain
        few = [_finite_cell(g, dtype) for _ in range(g.between(2, 4))]
        choices = [*few, None] if g.sometimes("nulls") else few
        data[name] = [few[0], *(g.pick(choices) for _ in range(rows - 1))]
        columns.append(Column(name, dtype, tuple(few)))
    if g.sometimes("rare-types"):  # only code can give a manual input real dates; no later call uses them
        dates: SearchStrategy[datetime.date] = g.pick((values.dates(), values.datetimes()))
        data["when"] = [g.draw(dates) for _ in range(rows)]
    return _Frame(f"ff.from_dict({data!r})", columns)


def _depth(g: Draw) -> int:
    return g.weighted({1: 3, 2: 4, 3: 2})


def _with_columns(g: Draw, table: Profile) -> _Frame:
    expressions = Expressions(g, table)
    made = {g.target_name(table): g.pick(expressions.types or TYPES) for _ in range(g.between(1, 2))}
    by_keyword = all(name.isascii() and name.isalpha() and not keyword.iskeyword(name) for name in made)
    by_keyword = by_keyword and g.chance(0.2)
    arguments = []
    for name, dtype in made.items():
        code = expressions.of(dtype, _depth(g))
        arguments.append(f"{name}={code}" if by_keyword else f"{code}.alias({name!r})")
    kept = [column for column in table.columns if column.name not in made]
    return _Frame(f"with_columns({', '.join(arguments)})", kept + [Column(name, dtype) for name, dtype in made.items()])


def _filter(g: Draw, table: Profile) -> _Frame:
    predicates = [Expressions(g, table).predicate(_depth(g)) for _ in range(g.weighted({1: 5, 2: 1}))]
    return _Frame(f"filter({', '.join(predicates)})", list(table.columns))


def _select(g: Draw, table: Profile) -> _Frame:
    kept = g.columns(table, 1, 3)
    arguments = [column_code(column) if g.chance(0.4) else repr(column.name) for column in kept]
    if g.chance(0.3):
        name, dtype = g.new_name(table.names), g.pick(("String", kept[0].dtype))
        arguments.append(f"{column_code(kept[0])}.cast(ff.{dtype}).alias({name!r})")
        kept.append(Column(name, dtype))
    return _Frame(f"select({', '.join(arguments)})", kept)


def _rename(g: Draw, table: Profile) -> _Frame:
    old, new = g.column(table), g.new_name(table.names)
    columns = [replace(column, name=new) if column is old else column for column in table.columns]
    return _Frame(f"rename({{{old.name!r}: {new!r}}})", columns)


def _drop(g: Draw, table: Profile) -> _Frame:
    dropped = g.columns(table, 2, 2)[0]
    return _Frame(f"drop({dropped.name!r})", [column for column in table.columns if column is not dropped])


def _sort(g: Draw, table: Profile) -> _Frame:
    names = g.names(table, 1, 3)
    directions = [g.chance(0.5) for _ in names]
    options = g.option(("", ", descending=True", f", descending={directions}", ", nulls_last=True"))
    return _Frame(f"sort({names!r}{options})", list(table.columns))


def _rows(g: Draw, table: Profile) -> _Frame:
    subset = g.names(table, 1, 2)
    calls = (
        *("head(2)", "limit(3)", "tail(2)", "drop_nulls()", "with_row_index('row', 1)", "unique()"),
        *(f"unique({subset!r}, keep={keep!r})" for keep in ("first", "last", "none")),
    )
    return _Frame(g.option(calls), list(table.columns))


def _group_by(g: Draw, table: Profile) -> _Frame:
    key, value = g.columns(table, 2, 2)
    keeps_type = ("min", "max", "first")
    functions = [*keeps_type, "count", "n_unique"]
    if value.base in ("Int64", "Float64"):
        functions += ["sum", "mean"]
    function = g.option(functions)
    by = g.option((repr(key.name), column_code(key), f"[{key.name!r}]", f"{column_code(key)}.is_null()"))
    columns = [Column(key.name, "Boolean") if by.endswith("null()") else key]
    aggregate = f"{column_code(value)}.{function}()"
    if g.chance(0.5):
        value = replace(value, name=g.new_name(table.names))
        aggregate += f".alias({value.name!r})"
    if function in keeps_type:
        columns.append(value)
    return _Frame(f"group_by({by}).agg({aggregate})", columns)


def _combine(g: Draw, base: int, other: int, frames: list[_Frame]) -> _Frame:
    left, right = _table(frames, base), _table(frames, other)
    if g.chance(0.25):
        same = [a for a in left.columns if all(a.dtype == b.dtype for b in right.columns if b.name == a.name)]
        return _Frame(f"ff.concat([df{base}, df{other}], how='diagonal_relaxed')", same)
    left_key = g.column(left)
    right_key = g.column(right, left_key.base)
    how = g.option(("inner", "left", "semi", "anti", "full", "right", "cross"))
    if how == "cross":
        keys = ""
    elif left_key.name == right_key.name:
        keys = f"on={left_key.name!r}, "
    else:
        keys = f"left_on={left_key.name!r}, right_on={right_key.name!r}, "
    options = ", suffix='_r'" if g.chance(0.35) else ""
    if how in ("inner", "left", "full", "right") and g.chance(0.3):
        options += f", coalesce={g.flag()}"
    columns = [column for column in left.columns if how != "right" or column is not left_key]
    return _Frame(f"df{base}.join(df{other}, {keys}how={how!r}{options})", columns)


_CALLS: tuple[Callable[[Draw, Profile], _Frame], ...] = (
    *(_filter, _with_columns, _group_by, _with_columns, _select, _sort),
    *(_rows, _rename, _drop, _filter, _with_columns),
)
