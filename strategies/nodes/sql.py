"""The node that holds the user's own SQL: a query built clause by clause."""

from dataclasses import dataclass, field

from parity.flow.case import Settings
from parity.outcome import Column, Profile
from parity.strategies.draw import Draw, generates
from parity.strategies.nodes.combine import MAX_PAIRS
from parity.strategies.values import PLAIN_NUMBERS, PLAIN_TYPES, as_typed, is_finite

_JOINS = ("JOIN", "LEFT JOIN", "FULL JOIN", "RIGHT JOIN", "SEMI JOIN", "ANTI JOIN")
_SET_OPERATORS = ("UNION ALL", "UNION", "EXCEPT", "INTERSECT", "UNION ALL BY NAME")
_LAYOUTS = ("{}", "{};", "-- a comment\n{}", "{} -- it's a comment", "\n  {}\n\n", "/* a\ncomment */ {}")


def sql_text(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def _name(column: Column) -> str:
    return '"' + column.name.replace('"', '""') + '"'


def _constant(g: Draw, column: Column) -> str:
    value = g.value(column)
    if column.base == "String":
        return sql_text(value)
    return as_typed(value) if is_finite(value) else "1"


@dataclass
class _Select:
    source: str
    items: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # of the result's columns
    distinct: bool = False
    clauses: list[str] = field(default_factory=list)

    def add(self, expression: str) -> None:
        self.names.append(f"c{len(self.names) + 1}")
        self.items.append(f"{expression} AS {self.names[-1]}")

    def text(self, gap: str) -> str:
        head = "SELECT DISTINCT" if self.distinct else "SELECT"
        return gap.join([f"{head} {', '.join(self.items)}", f"FROM {self.source}", *self.clauses])


def _condition(g: Draw, table: Profile, source: str) -> str:
    column = g.column(table, *PLAIN_TYPES)
    name, first, second = _name(column), _constant(g, column), _constant(g, column)
    conditions = [
        f"{name} <> {first}",
        f"{name} IS NOT NULL",
        f"{name} IN ({first}, {second})",
        f"({name} = {first} OR NOT {name} = {second})",
        f"{name} IN (SELECT {name} FROM {source} WHERE {name} <> {first})",
    ]
    if column.base in PLAIN_NUMBERS:
        conditions += [f"{name} BETWEEN {first} AND 100", f"{name} * 2 >= {first}"]
    if column.base == "String":
        conditions += [f"{name} LIKE '%a%'", f"{name} NOT ILIKE 'a_'", rf"{name} ~ '^\w+$'"]
    return g.option(conditions)


def _expression(g: Draw, table: Profile) -> str:
    column = g.column(table, *PLAIN_TYPES)
    name, constant = _name(column), _constant(g, column)
    expressions = [
        name,
        sql_text(g.text()),
        f"COALESCE({name}, {constant})",
        f"CASE WHEN {name} = {constant} THEN 'same' ELSE 'other' END",
        f"CAST({name} AS VARCHAR)",
    ]
    if column.base in PLAIN_NUMBERS:
        expressions += [f"({name} + 1) * 2", f"{name} % 3", f"ROUND({name} / 3.0, 1)"]
    if column.base == "String":
        expressions += [f"UPPER({name})", f"{name} || '  {{x}}'", f"LENGTH({name})"]
    return g.option(expressions)


def _aggregate(g: Draw, table: Profile) -> str:
    column = g.column(table, *PLAIN_TYPES)
    calls = ["COUNT(*)", "COUNT({})", "COUNT(DISTINCT {})", "MIN({})", "MAX({})", "FIRST({})", "ARRAY_AGG({})"]
    if column.base in PLAIN_NUMBERS:
        calls += ["SUM({})", "AVG({})", "ROUND(SUM({}) / 3.0, 1)"]
    return g.option(calls).format(_name(column))


def _window(g: Draw, table: Profile) -> str:
    key, value = (_name(g.column(table, *PLAIN_TYPES)) for _ in range(2))
    windows = (
        f"COUNT({value}) OVER (PARTITION BY {key})",
        f"MAX({value}) OVER (PARTITION BY {key})",
        f"RANK() OVER (PARTITION BY {key} ORDER BY {value})",
        f"DENSE_RANK() OVER (ORDER BY {value} DESC)",
        f"ROW_NUMBER() OVER (PARTITION BY {key} ORDER BY {value})",
        f"LAG({value}) OVER (ORDER BY {key})",
    )
    return g.option(windows)


def _select(g: Draw, table: Profile, source: str) -> _Select:
    select = _Select(source)
    if g.chance(0.4):
        select.clauses.append(f"WHERE {_condition(g, table, source)}")
    shape = g.option(("all", "expressions", "groups", "window", "expressions", "totals"))
    if shape == "groups":
        key = _name(g.column(table, *PLAIN_TYPES))
        select.add(key)
        select.clauses.append(f"GROUP BY {key}")
        if g.chance(0.3):
            select.clauses.append(f"HAVING COUNT(*) >= {g.between(1, 2)}")
    elif shape in ("all", "window"):
        select.items.append("*")
        select.names += [_name(column) for column in table.columns if column.base in PLAIN_TYPES]
    for _ in range(0 if shape == "all" else g.between(1, 2)):
        make = {"expressions": _expression, "window": _window}.get(shape, _aggregate)
        select.add(make(g, table))
    if shape == "window" and g.chance(0.3):
        select.clauses.append(f"QUALIFY {_window(g, table)} IS NOT NULL")
    select.distinct = g.chance(0.15)
    return select


def _order_and_limit(g: Draw, select: _Select) -> None:
    """A limit leaves the rows to chance, unless the order is by every column."""
    by_chance = g.sometimes("chance", 0.7)
    limited = by_chance or g.chance(0.2)
    by_every_column = limited and not by_chance
    keys = g.shuffled(select.names) if by_every_column else g.some(select.names, 0, 1)
    if keys:
        directions = ("", " DESC", " ASC NULLS FIRST", " DESC NULLS LAST")
        select.clauses.append("ORDER BY " + ", ".join(key + g.pick(directions) for key in keys))
    if limited:
        select.clauses.append(f"LIMIT {g.between(1, 3)}" + g.pick(("", " OFFSET 1")))


def _join(g: Draw, left: Profile, right: Profile, right_source: str) -> _Select:
    key = g.column(left, *PLAIN_TYPES)
    how = g.option(_JOINS)
    condition = f"l.{_name(key)} = r.{_name(g.column(right, key.base))}"
    select = _Select(f"input_1 l {how} {right_source} AS r ON {condition}")
    select.add(f"l.{_name(g.column(left, *PLAIN_TYPES))}")
    if how not in ("SEMI JOIN", "ANTI JOIN"):
        select.add(f"r.{_name(g.column(right, *PLAIN_TYPES))}")
    return select


def _query(g: Draw, tables: tuple[Profile, ...], gap: str) -> str:
    sources = [f"input_{place + 1}" for place in range(len(tables))]
    if len(tables) > 1 and g.chance(0.3):  # it tells the inputs apart, so that their order shows
        counts = [f"SELECT {place} AS place, COUNT(*) AS n FROM {source}" for place, source in enumerate(sources)]
        return f"{gap}UNION ALL{gap}".join(counts)
    place = g.between(0, len(tables) - 1)
    table, source = tables[place], sources[place]
    few_pairs = (tables[0].rows or 0) * (table.rows or 0) <= MAX_PAIRS
    if few_pairs and g.chance(0.5 if place else 0.1):
        select = _join(g, tables[0], table, source)
    else:
        select = _select(g, table, source)
    if select.names and g.chance(0.12):
        other = _Select(f"({select.text(' ')}) AS other", ["*"], clauses=[f"WHERE {select.names[0]} IS NULL"])
        return gap.join((select.text(gap), g.option(_SET_OPERATORS), other.text(gap)))
    _order_and_limit(g, select)
    nestings = ("{}", "{}", "{}", "WITH t AS ({})\n\n  SELECT * FROM t", "select * from ({}) as t")
    return g.pick(nestings).format(select.text(gap))


@generates(
    "sql_query",
    inputs=[1, 1, 2, 1, 3],
    weight=1.5,
    needs=["String", "Int64"],
    likes=["chance", "parameters"],
    sure=True,
)
def sql_query(g: Draw, *tables: Profile) -> Settings:
    gap = g.pick((" ", "\n", "\n    ", "\r\n", "\n\t"))
    return {"sql_query_input": {"sql_code": g.pick(_LAYOUTS).format(_query(g, tables, gap))}}
