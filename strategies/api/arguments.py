"""The arguments of one call, from the method's signature. They are guesses, and a trial run turns down the unfit."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property
from inspect import Parameter

from parity.flow.program_syntax import OPERATORS
from parity.flow.signatures import EXPRESSION, FRAME, GROUPS, MODULE, SELECTOR, VARIADIC, Api, Method, MethodParameter
from parity.outcome import Column, Profile
from parity.strategies import grammar
from parity.strategies.api import conventions
from parity.strategies.api.conventions import Templates
from parity.strategies.api.expressions import OF_POLARS_SHARE, Expressions
from parity.strategies.draw import Draw
from parity.strategies.values import PLAIN_TYPES

WORD = re.compile(r"<(\w+)>")
_USUAL_KEYWORDS = 1.3  # in one call, on average
_MOST_KEYWORD_SHARE = 0.5
_WANTED_SHARE = 0.85  # two wanted keywords may exclude each other
_COMBINED_SHARE = 0.2  # of the selectors
# Code that asks `if value` takes these for an argument that was not given.
_TAKEN_FOR_FALSE = {"Int64": "0", "Float64": "0.0", "String": "''", "Boolean": "False"}
_FALSE_SHARE = 0.2  # of the plain values
_EXPRESSION_TYPE = re.compile(r"Expr|Column\b|Any|DataType")  # for which code that starts with `ff.` can stand
_NAMES_A_COLUMN = re.compile(r"col|field|(^|_)(by|on|key)s?$")


@dataclass
class Frame:
    name: str
    expressions: Expressions
    is_on_polars: bool = True  # false if a call that Polars lacks has made it

    @property
    def table(self) -> Profile:
        return self.expressions.table


@dataclass
class CallDrawer:
    """Draws calls on one frame or its columns."""

    g: Draw
    api: Api
    frame: Frame
    other_frame: Callable[[], Frame]
    on_polars: bool  # use nothing that plain Polars lacks
    wanted: Collection[str] = ()  # the keys of keywords to give
    keyword_factor: float = 1  # on the share of the other keywords
    dtype: str = "Int64"  # of the expression that the method is called on

    def on_an_expression(self, method: Method) -> str:
        receiver = self.g.pick(conventions.receivers(method))
        self.dtype = "String" if method.owner == "str" else WORD.findall(receiver)[0]
        if method.name in OPERATORS:
            return self._operation(method, self.filled(receiver))
        namespace = "" if method.owner in (EXPRESSION, SELECTOR) else f".{method.owner}"
        return f"{self.filled(receiver)}{namespace}.{self.call(method)}"

    def _operation(self, operator: Method, this: str) -> str:
        """Python asks the right operand only if the left one is a plain value."""
        spelling = OPERATORS[operator.name]
        if spelling.startswith("({other}"):
            other = self._drawn("value")
        else:
            other = self._value(operator, operator.parameters[0]) if operator.parameters else ""
        if other.startswith("-") and operator.name == "__rpow__":  # a power binds more tightly than a sign
            other = f"({other})"
        return spelling.format(this=this, other=other)

    def selector(self, method: Method) -> str:
        return f"ff.{self.call(method)}" if method.owner == MODULE else replace(self).on_an_expression(method)

    def call(self, method: Method) -> str:
        """From the method's name on."""
        g = self.g
        usable = [p for p in method.parameters if self._can_give(method, p)]
        given = self._chosen(method, usable)
        arguments = []
        by_position = True
        for parameter in method.parameters:
            if parameter not in given:
                by_position &= parameter.kind == Parameter.VAR_POSITIONAL
                continue
            value = self._value(method, parameter)
            if parameter.kind in VARIADIC:
                arguments.append(value)
                continue
            # Past the first one that is optional, Flowfile does not claim to keep Polars' order.
            by_position &= parameter.kind != Parameter.KEYWORD_ONLY
            by_position &= parameter.required or (not arguments and g.chance(0.5))
            arguments.append(value if by_position else f"{parameter.name}={value}")
        return f"{method.name}({', '.join(arguments)})"

    def _can_give(self, method: Method, parameter: MethodParameter) -> bool:
        if parameter.required:
            return True
        if parameter.kind == Parameter.VAR_KEYWORD and parameter.name not in conventions.BY_NAME:
            return False
        return bool(_templates(method, parameter)) and (parameter.in_polars or not self.on_polars)

    def _chosen(self, method: Method, usable: list[MethodParameter]) -> list[MethodParameter]:
        g = self.g
        names = {parameter.name for parameter in usable}
        wanted = {name for name in sorted(names) if method.keyword_key(name) in self.wanted and g.chance(_WANTED_SHARE)}
        share = self.keyword_factor * min(_MOST_KEYWORD_SHARE, _USUAL_KEYWORDS / (len(usable) or 1))
        chosen = {p.name for p in usable if p.name in conventions.ALWAYS_GIVEN or self._by_luck(p, share)}
        chosen |= wanted
        for line in conventions.ONE_OF:
            groups = [set(group.split()) for group in line if names.issuperset(group.split())]
            if len({frozenset(group) for group in groups if group}) > 1:
                group = g.pick([group for group in groups if group & wanted] or groups)
                chosen = chosen.difference(*groups) | group
        return [parameter for parameter in usable if parameter.required or parameter.name in chosen]

    def _by_luck(self, parameter: MethodParameter, share: float) -> bool:
        if parameter.name == "description":
            return self.g.sometimes("descriptions")
        return self.g.chance(round(share, 2))

    def _value(self, method: Method, parameter: MethodParameter) -> str:
        templates = _templates(method, parameter)
        named = [template for template in templates if template.strip("'") in self.g.words]  # by the changed code
        return self.filled(self.g.pick(named if named and self.g.chance(0.5) else templates))

    def filled(self, template: str) -> str:
        return WORD.sub(lambda word: self._drawn(word[1]), template)

    def _drawn(self, word: str) -> str:
        g, table, expressions = self.g, self.frame.table, self.frame.expressions
        match word:
            case "column":
                return repr(g.column(table).name)
            case "number_column":
                return repr(g.column(table, "Int64", "Float64").name)
            case "columns":
                return repr(g.names(table, 1, 3))
            case "new":
                return repr(g.target_name(table) if g.chance(0.3) else g.new_name(table.names))
            case "key" | "other_key":
                return repr(self._keys[word == "other_key"].name)
            case "flag":
                return g.pick(("False", "True"))
            case "this":
                return self.frame.name
            case "frame":
                return self._other.name
            case "schema":
                return "{" + ", ".join(f"{column.name!r}: ff.{column.base}" for column in table.columns) + "}"
            case "count":
                return str(-g.count(1, 2) if g.chance(0.1) else g.count(0, 3))
            case "text" if g.chance(_FALSE_SHARE):
                return _TAKEN_FOR_FALSE["String"]
            case "text":
                return expressions.constant("String") if g.chance(0.6) else repr(g.text())
            case "value" if self.dtype in _TAKEN_FOR_FALSE and g.chance(_FALSE_SHARE):
                return _TAKEN_FOR_FALSE[self.dtype]
            case "value":
                return expressions.constant(self.dtype)
            case "constraint":
                column = g.pick([column for column in table.columns if column.name in tuple("abcdef")])
                return f"{column.name}={expressions.constant(column.dtype)}"
            case "alike":
                return expressions.of_polars(self.dtype) if g.chance(OF_POLARS_SHARE) else self._drawn(self.dtype)
            case "anything":
                return expressions.of(g.pick(PLAIN_TYPES), g.between(0, 2))
            case "made":
                return self.filled("<anything>.alias(<new>)")
            case "retyped":
                return self.filled(f"ff.col(<column>).cast(ff.{g.pick(PLAIN_TYPES)})") + g.pick(("", ".alias('x')"))
            case "aggregate":
                return self._aggregate()
            case "selector":
                owner = SELECTOR if g.chance(_COMBINED_SHARE) else MODULE
                return self.selector(g.pick([m for m in self.api.values() if (m.owner, m.gives) == (owner, SELECTOR)]))
            case "formula" | "condition":
                return repr(grammar.formula(g, table, "bool" if word == "condition" else None))
        least = int(word == "Boolean")
        return expressions.of(word, g.weighted({least: 5, least + 1: 2}))

    @cached_property
    def _other(self) -> Frame:
        return self.other_frame()

    @cached_property
    def _keys(self) -> tuple[Column, Column]:
        """A column of this frame, and one of the other that has its type, and mostly its name."""
        left = self.g.column(self.frame.table) if self.g.chance(0.5) else self.g.pick(self.frame.table.columns[:1])
        namesakes = [column for column in self._other.table.columns if column.name == left.name]
        if namesakes and self.g.chance(0.6):
            return left, namesakes[0]
        return left, self.g.column(self._other.table, left.base)

    def _aggregate(self) -> str:
        """Those that groups offer as a whole are the ones that Flowfile has a node for."""
        names = [method.name for method in self.api.values() if method.owner == GROUPS and not method.parameters]
        methods = [method for name in names if (method := self.api.get(f"{EXPRESSION}.{name}"))]
        return f"{self.filled('ff.col(<column>)')}.{self.call(self.g.pick(methods))}"


def _templates(method: Method, parameter: MethodParameter) -> Templates:
    name = parameter.name
    keys = (f"{method.key}.{name}", f"{method.name}.{name}", f"{method.owner}.{name}", name)
    takes_expressions = not parameter.types or _EXPRESSION_TYPE.search(" ".join(parameter.types))
    if parameter.options:
        return parameter.options
    if by_name := next((conventions.BY_NAME[key] for key in keys if key in conventions.BY_NAME), None):
        return tuple(template for template in by_name if takes_expressions or not template.startswith(("ff.", "<sel")))
    if "timedelta" in parameter.types:  # its texts are lengths of time too
        return conventions.BY_TYPE["timedelta"]
    if {"int", "float"}.intersection(parameter.types):  # a column of counts can make Polars ask for all the memory
        numbers = [template for kind in parameter.types if kind in ("int", "float") for template in _of_type(kind)]
        return (*numbers, *numbers, "ff.lit(2)") if takes_expressions else tuple(numbers)
    names_a_column = method.owner == FRAME and bool(_NAMES_A_COLUMN.search(name))
    return tuple(template for kind in parameter.types or ("Any",) for template in _of_type(kind, names_a_column))


def _of_type(kind: str, names_a_column: bool = False) -> Templates:
    if kind.startswith("list["):
        members = _of_type(kind.removeprefix("list[").removesuffix("]"), names_a_column)
        return (f"[{members[0]}]", f"[{members[0]}, {members[-1]}]") if members else ()
    if names_a_column and kind in ("str", "Any"):
        return ("<column>",)
    return conventions.BY_TYPE.get(kind, ())
