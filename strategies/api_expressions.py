"""Typed expressions for Flowfile's Python API, nested so that precedence, escaping and casts matter.

The API keeps each expression as text and runs that text later, so what is written here must survive being rewritten.
"""

from parity.outcome import Column, Profile
from parity.strategies.draw import Draw
from parity.strategies.values import is_finite

TYPES = ("Int64", "String", "Float64", "Boolean")
_NUMBERS = ("Int64", "Float64")
_COMPARISONS = ("==", "!=", ">", "<=", "<", ">=")
_TEXT_CALLS = (
    *("to_uppercase()", "to_lowercase()", "to_titlecase()", "strip_chars()", "slice(1, 2)", "slice(-2)"),
    *("strip_chars({})", "replace({}, '-', literal=True)", "replace_all({}, '-', literal=True)"),
)
_TEXT_TESTS = ("starts_with({})", "ends_with({})", "contains({}, literal=True)", "contains('a.')", r"contains('\\w')")
_ANY_TYPE_SHARES = {None: 0.3, "operators": 0, "when": 0.7, "cast": 0.5}  # by style
STYLES = tuple(_ANY_TYPE_SHARES)


def column_code(column: Column) -> str:
    return f"ff.col({column.name!r})"


class Expressions:
    """Each result can be followed by a method call: it is a call itself, or stands in parentheses."""

    def __init__(self, g: Draw, table: Profile, style: str | None = None) -> None:
        """With one of `STYLES`, an expression holds little else, so that its parts meet each other."""
        self.g = g
        self.style = style
        self.table = table
        self.types = [dtype for dtype in TYPES if any(column.dtype == dtype for column in table.columns)]

    def of(self, dtype: str, depth: int) -> str:
        g = self.g
        if depth == 0:
            return self.leaf(dtype)
        if dtype == "Boolean":
            return self.predicate(depth)
        if g.chance(_ANY_TYPE_SHARES[self.style]):
            return self.of_any_type(dtype, depth - 1)
        return self.text(depth - 1) if dtype == "String" else self.number(dtype, depth - 1)

    def leaf(self, dtype: str) -> str:
        if dtype in self.types:
            return column_code(self.g.column(self.table, dtype))
        return f"{column_code(self.g.column(self.table))}.is_null().cast(ff.{dtype})"

    def constant(self, dtype: str) -> str:
        column = self.g.column(self.table, dtype) if dtype in self.types else Column("", dtype)
        value = self.g.value(column)
        return repr(value) if is_finite(value) else "1.0"

    def literal(self, dtype: str) -> str:
        return f"ff.lit({self.constant(dtype)})"

    def operand(self, dtype: str, depth: int) -> str:
        if not self.g.chance(0.45):
            return self.of(dtype, depth)
        return self.g.pick(("{}", "{}", "ff.lit({})")).format(self.constant(dtype))

    def of_any_type(self, dtype: str, depth: int) -> str:
        g = self.g
        inner = self.of(dtype, depth)
        forms = ("fill", "when", "cast", "over", "when", "shift")
        match self.style if self.style in forms else g.option(forms):
            case "fill":
                return f"{inner}.fill_null({self.operand(dtype, 0)})"
            case "cast":
                source = g.pick(TYPES if dtype == "String" else (*_NUMBERS, "Boolean"))
                return f"{self.of(source, depth)}.cast(ff.{dtype}{g.pick(('', ', strict=False'))})"
            case "over":
                keys = g.names(self.table, 1, 2)
                return f"{self.leaf(dtype)}.{g.pick(('max', 'min'))}().over({g.pick((keys[0], keys))!r})"
            case "shift":
                return f"{inner}.shift({g.pick((1, -1, 2))})"
        text = f"ff.when({self.predicate(1)}).then({inner})"
        for _ in range(g.weighted({0: 3, 1: 2, 2: 1})):
            text += f".when({self.predicate(1)}).then({g.pick((self.leaf(dtype), self.literal(dtype)))})"
        return f"{text}.otherwise({self.literal(dtype)})"

    def number(self, dtype: str, depth: int) -> str:
        g = self.g
        inner = self.of(dtype, depth)
        if self.style is None and g.chance(0.25):
            calls = ["{}.abs()", "(-{})", "{}.cum_sum()", "({} ** 2)"]
            if dtype == "Float64":
                calls += ["{}.round(1)", "{}.floor()"]
            return g.option(calls).format(inner)
        operators = ("+", "-", "*", "%", "-", "//") if dtype == "Int64" else ("+", "-", "*", "/")
        sides = [inner, self.operand(dtype, depth)]
        if g.chance(0.4):
            sides.reverse()
        return "(" + f" {g.option(operators)} ".join(sides) + ")"

    def text(self, depth: int) -> str:
        g = self.g
        inner = self.of("String", depth)
        if self.style == "operators" or g.chance(0.35):
            return "(" + " + ".join(g.shuffled([inner, self.operand("String", depth)])) + ")"
        return f"{inner}.str.{g.option(_TEXT_CALLS).format(self.constant('String'))}"

    def predicate(self, depth: int) -> str:
        g = self.g
        if depth > 1 and g.chance(0.6):
            left, right = self.predicate(depth - 1), self.predicate(depth - 1)
            forms = ("({} & {})", "({} | {})", "({} & ~{})", "(~({} | {}))", "({} == {})", "({} & {}).not_()")
            return g.option(forms).format(left, right)
        dtype = g.pick(self.types or TYPES)
        inner = self.of(dtype, 0 if dtype == "Boolean" else depth - 1)
        if dtype == "String" and g.chance(0.35):
            return f"{inner}.str.{g.option(_TEXT_TESTS).format(self.constant(dtype))}"
        if g.chance(0.3):
            members = f"[{self.constant(dtype)}, {self.constant(dtype)}]"
            return inner + g.option((".is_null()", ".is_not_null()", f".is_in({members})"))
        other = self.operand(dtype, 0)
        if other == inner:  # which would hold in every row or in none
            other = self.constant(dtype)
        return f"({inner} {g.option(_COMPARISONS)} {other})"
