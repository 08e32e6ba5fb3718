"""Programs for Flowfile's Python API: statements that also run on plain Polars.

Each statement assigns one frame. The calls keep to what both libraries document, and their effect on the
columns is simple enough to follow here.
"""

import datetime
from collections.abc import Callable

from parity.outcome import Column, Profile
from parity.strategies import values
from parity.strategies.choices import UnfitError
from parity.strategies.draw import Draw

_TYPES = ("Int64", "String", "Float64", "Boolean")
_Step = Callable[[Draw, Profile], tuple[str, list[Column]]]  # the call's name and arguments, and the new columns


def draw_program(g: Draw) -> list[str]:
    statements: list[str] = []
    tables: list[Profile] = []

    def assign(code: str, columns: list[Column]) -> None:
        tables.append(Profile(tuple(columns), None))
        statements.append(f"df{len(tables)} = {code}")

    assign(*_source(g))
    for _ in range(g.between(1, 5)):
        base = len(tables) if g.chance(0.8) else g.between(1, len(tables))  # a branch from a shared base
        try:
            if g.chance(0.2):
                other = g.between(1, len(tables) + 1)
                if other > len(tables):
                    assign(*_source(g))
                assign(*_combine(g, base, other, tables))
                continue
            call, columns = g.option(_STEPS)(g, tables[base - 1])
        except UnfitError:
            continue
        described = g.sometimes("descriptions") and call.startswith(("filter", "sort", "select", "with_columns(ff"))
        assign(f"df{base}.{call[:-1]}, description={g.text()!r})" if described else f"df{base}.{call}", columns)
    return statements


def _source(g: Draw) -> tuple[str, list[Column]]:
    rows, columns = g.between(2, 5), []
    data: dict[str, list[object]] = {}
    for plain, dtype in zip(values.PLAIN_NAMES, ("Int64", "String", *g.some(_TYPES, 0, 2)), strict=False):
        name = g.new_name(data) if g.sometimes("awkward-names") else plain
        few = g.some(values.pool(dtype, awkward="awkward-text" in g.features), 2, 4)
        data[name] = [few[0], *(g.pick(few + [None] * g.sometimes("nulls")) for _ in range(rows - 1))]
        columns.append(Column(name, dtype, tuple(few)))
    if g.sometimes("rare-types"):  # only code can give a manual input real dates; no later call uses them
        data["when"] = [g.pick((datetime.date(2024, 1, 5), datetime.date(2023, 12, 31))) for _ in range(rows)]
    return f"ff.from_dict({data!r})", columns


def _col(column: Column) -> str:
    return f"ff.col({column.name!r})"


def _constant(g: Draw, column: Column) -> str:
    return repr(g.pick(column.values or values.pool(column.dtype)))


def _predicate(g: Draw, table: Profile, nested: bool = True) -> str:
    column = g.column(table)
    if nested and g.chance(0.25):
        return f"({_predicate(g, table, False)}) {g.pick('&|')} {g.pick(('', '~'))}({_predicate(g, table, False)})"
    forms = [f" {operator} {_constant(g, column)}" for operator in ("==", "!=", ">", "<=")]
    forms += [".is_null()", ".is_not_null()", f".is_in([{_constant(g, column)}, {_constant(g, column)}])"]
    if column.base == "String":
        forms += [f".str.{name}({g.pick('abc')!r})" for name in ("contains", "starts_with", "ends_with")]
    return _col(column) + g.option(forms)


def _expression(g: Draw, table: Profile) -> tuple[str, str]:
    column = g.column(table)
    name, constant, own = _col(column), _constant(g, column), column.dtype
    forms = [(f"ff.lit({constant})", "Boolean" if own == "Boolean" else "" if own == "Int64" else own)]
    forms += [
        (f"{name}.fill_null({constant})", own),
        (f"{name}.cast(ff.String)", "String"),
        (f"({_predicate(g, table)})", "Boolean"),
    ]
    forms += [(f"ff.when({_predicate(g, table)}).then({name}).otherwise(ff.lit({constant}))", own)] * 2
    forms += [(f"{name}.max().over({g.column(table).name!r})", own)]
    if own == "String":
        forms += [
            (f"{name}.str.{call}", own) for call in ("to_uppercase()", "to_lowercase()", "strip_chars()", "slice(1, 2)")
        ]
        forms += [(f"({name} + {constant})", own), (f"{name}.str.len_chars()", "")]
    elif own != "Boolean":
        forms += [(f"({name} {operator} 2)", own) for operator in ("+", "-", "*", "//", "%")]
        forms += [
            (f"({name} / 2)", "Float64"),
            (f"(10 - {name})", own),
            (f"{name}.abs()", own),
            (f"({name} * ({name} - 1))", own),
        ]
        forms += [(f"{name}.cum_sum()", own), (f"{name}.cast(ff.Float64).round(1)", "Float64")]
    return g.option(forms)


def _with_columns(g: Draw, table: Profile) -> tuple[str, list[Column]]:
    made: dict[str, tuple[str, str]] = {g.target_name(table): _expression(g, table) for _ in range(g.between(1, 2))}
    by_keyword = all(name.isalpha() and name != "class" for name in made) and g.chance(0.2)
    arguments = [f"{name}={code}" if by_keyword else f"{code}.alias({name!r})" for name, (code, _) in made.items()]
    new = [Column(name, dtype) for name, (_, dtype) in made.items() if dtype]  # of other types, none is used again
    return f"with_columns({', '.join(arguments)})", [*(c for c in table.columns if c.name not in made), *new]


def _filter(g: Draw, table: Profile) -> tuple[str, list[Column]]:
    return f"filter({_predicate(g, table)})", list(table.columns)


def _select(g: Draw, table: Profile) -> tuple[str, list[Column]]:
    kept = g.columns(table, 1, 3)
    return f"select({', '.join(_col(c) if g.chance(0.4) else repr(c.name) for c in kept)})", kept


def _rename(g: Draw, table: Profile) -> tuple[str, list[Column]]:
    old, new = g.column(table), g.new_name(table.names)
    return f"rename({{{old.name!r}: {new!r}}})", [
        Column(new, c.dtype, c.values) if c is old else c for c in table.columns
    ]


def _drop(g: Draw, table: Profile) -> tuple[str, list[Column]]:
    dropped = g.columns(table, 2, 2)[0]
    return f"drop({dropped.name!r})", [column for column in table.columns if column is not dropped]


def _sort(g: Draw, table: Profile) -> tuple[str, list[Column]]:
    names = g.names(table, 1, 3)
    options = g.option(("", ", descending=True", f", descending={[g.chance(0.5) for _ in names]}", ", nulls_last=True"))
    return f"sort({names!r}{options})", list(table.columns)


def _rows(g: Draw, table: Profile) -> tuple[str, list[Column]]:
    subset = g.names(table, 1, 1)
    calls = (
        "head(2)",
        "unique()",
        f"unique({subset!r}, keep='first')",
        f"unique({subset!r}, keep='last')",
        "drop_nulls()",
    )
    return g.option((*calls, "limit(3)", "tail(2)", "with_row_index('row', 1)")), list(table.columns)


def _group_by(g: Draw, table: Profile) -> tuple[str, list[Column]]:
    key, value = g.columns(table, 2, 2)
    function = g.option(
        ("min", "max", "count", "first", "n_unique", *(("sum", "mean") if value.base in ("Int64", "Float64") else ()))
    )
    by = g.option((repr(key.name), _col(key), f"[{key.name!r}]", f"{_col(key)}.is_null()"))
    name = g.pick((value.name, g.new_name(table.names)))
    aggregate = f"{_col(value)}.{function}()" + (f".alias({name!r})" if name != value.name else "")
    columns = [Column(key.name, "Boolean") if by.endswith("null()") else key]
    return f"group_by({by}).agg({aggregate})", columns + [Column(name, value.dtype, value.values)] * (
        function in ("min", "max", "first")
    )


def _combine(g: Draw, base: int, other: int, tables: list[Profile]) -> tuple[str, list[Column]]:
    left, right = tables[base - 1], tables[other - 1]
    if g.chance(0.25):
        same = [a for a in left.columns if all(a.dtype == b.dtype for b in right.columns if b.name == a.name)]
        return f"ff.concat([df{base}, df{other}], how='diagonal_relaxed')", same
    a = g.column(left)
    b, how = g.column(right, a.base), g.option(("inner", "left", "semi", "anti", "full", "right", "cross"))
    keys = (
        ""
        if how == "cross"
        else f"on={a.name!r}, "
        if a.name == b.name
        else f"left_on={a.name!r}, right_on={b.name!r}, "
    )
    return f"df{base}.join(df{other}, {keys}how={how!r})", [c for c in left.columns if how != "right" or c is not a]


_STEPS: tuple[_Step, ...] = (
    _filter,
    _with_columns,
    _group_by,
    _with_columns,
    _select,
    _sort,
    _rows,
    _rename,
    _drop,
    _filter,
)
