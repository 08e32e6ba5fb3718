"""Typed expressions of operators, conditions and casts, nested so that precedence and escaping matter.

The API keeps each expression as text and runs that text later, so what is written here must survive being rewritten.
Methods come in through the terms: the calls that earlier statements have made on the same frame.
"""

from collections import defaultdict

from parity.outcome import Profile
from parity.strategies.api import sources
from parity.strategies.draw import Draw, UnfitError
from parity.strategies.values import PLAIN_NUMBERS, PLAIN_TYPES

_POLARS_NUMBERS = ("pl.lit({})", "pl.lit({}).cast(pl.Float32)", "pl.lit({}, dtype=pl.Float32)")
_COMPARISONS = ("==", "!=", ">", "<=", "<", ">=")
_TERM_SHARE = 0.5  # of the leaves, where there is a term of their type
_CONDITION_AND_CAST_SHARES = {None: 0.25, "operators": 0, "when": 0.7, "cast": 0.5}  # by style
OF_POLARS_SHARE = 0.06  # of the arguments
STYLES = tuple(_CONDITION_AND_CAST_SHARES)


class Expressions:
    """Each result can be followed by a method call: it is a call itself, or stands in parentheses."""

    def __init__(self, g: Draw, table: Profile, style: str | None = None) -> None:
        """With one of `STYLES`, an expression holds little else, so that its parts meet each other."""
        self.g = g
        self.style = style
        self.table = table
        self.terms: dict[str, list[str]] = defaultdict(list)  # by type
        self._held = {column.base for column in table.columns}
        self.types = [dtype for dtype in PLAIN_TYPES if dtype in self._held]

    def of(self, dtype: str, depth: int) -> str:
        g = self.g
        if depth == 0 or dtype not in PLAIN_TYPES:
            return self.leaf(dtype)
        if dtype == "Boolean":
            return self.predicate(depth)
        if g.chance(_CONDITION_AND_CAST_SHARES[self.style]):
            is_cast = self.style == "cast" or (self.style is None and g.chance(0.4))
            return self.cast(dtype, depth - 1) if is_cast else self.condition(dtype, depth - 1)
        if dtype == "String":
            return "(" + " + ".join(g.shuffled([self.of(dtype, depth - 1), self.operand(dtype, depth - 1)])) + ")"
        return self.number(dtype, depth - 1)

    def leaf(self, dtype: str) -> str:
        g = self.g
        if self.terms[dtype] and (dtype not in self._held or g.chance(_TERM_SHARE)):
            return g.pick(self.terms[dtype])
        if dtype in self._held:
            return f"ff.col({g.column(self.table, dtype).name!r})"
        if dtype not in PLAIN_TYPES:
            raise UnfitError
        return f"ff.col({g.column(self.table).name!r}).is_null().cast(ff.{dtype})"

    def constant(self, dtype: str) -> str:
        """Mostly one that the program's tables hold."""
        g = self.g
        if dtype not in (*PLAIN_TYPES, *g.seen):
            dtype = g.pick(PLAIN_TYPES)
        return repr(g.pick(g.seen[dtype]) if g.seen[dtype] and not g.chance(0.1) else sources.cell(g, dtype))

    def literal(self, dtype: str) -> str:
        return f"ff.lit({self.constant(dtype)})"

    def operand(self, dtype: str, depth: int) -> str:
        if not self.g.chance(0.45):
            return self.of(dtype, depth)
        return self.literal(dtype) if self.g.chance(0.3) else self.constant(dtype)

    def of_polars(self, dtype: str) -> str:
        """An expression of plain Polars, which Flowfile takes as an argument too."""
        g = self.g
        if dtype not in self._held or g.chance(0.4):
            spellings = _POLARS_NUMBERS if dtype in PLAIN_NUMBERS else _POLARS_NUMBERS[:1]
            return g.pick(spellings).format(self.constant(dtype))
        return f"pl.col({g.column(self.table, dtype).name!r}){g.pick(('', '.max()'))}"

    def cast(self, dtype: str, depth: int) -> str:
        source = self.g.pick(PLAIN_TYPES if dtype == "String" else (*PLAIN_NUMBERS, "Boolean"))
        return f"{self.of(source, depth)}.cast(ff.{dtype}{self.g.pick(('', ', strict=False'))})"

    def condition(self, dtype: str, depth: int) -> str:
        g = self.g
        text = f"ff.when({self.predicate(1)}).then({self.of(dtype, depth)})"
        for _ in range(g.weighted({0: 3, 1: 2, 2: 1})):
            text += f".when({self.predicate(1)}).then({self.leaf(dtype) if g.chance(0.5) else self.literal(dtype)})"
        return text if g.chance(0.1) else f"{text}.otherwise({self.literal(dtype)})"

    def number(self, dtype: str, depth: int) -> str:
        g = self.g
        inner = self.of(dtype, depth)
        if self.style is None and g.chance(0.15):
            return g.pick(("(-{})", "({} ** 2)", "(2.0 ** {})")).format(inner)
        operators = ("+", "-", "*", "%", "-", "//") if dtype == "Int64" else ("+", "-", "*", "/")
        sides = [inner, self.operand(dtype, depth)]
        if g.chance(0.4):
            sides.reverse()
        return "(" + f" {g.pick(operators)} ".join(sides) + ")"

    def predicate(self, depth: int) -> str:
        g = self.g
        if depth > 1 and g.chance(0.6):
            left, right = self.predicate(depth - 1), self.predicate(depth - 1)
            return g.pick(("({} & {})", "({} | {})", "({} & ~{})", "(~({} | {}))", "({} == {})")).format(left, right)
        if self.terms["Boolean"] and g.chance(_TERM_SHARE):
            return g.pick(self.terms["Boolean"])
        dtype = g.pick(self.types or PLAIN_TYPES)
        inner = self.of(dtype, 0 if dtype == "Boolean" else depth - 1)
        other = self.of_polars(dtype) if g.chance(OF_POLARS_SHARE) else self.operand(dtype, 0)
        if other == inner:  # which would hold in every row or in none
            other = self.constant(dtype)
        return f"({inner} {g.pick(_COMPARISONS)} {other})"
