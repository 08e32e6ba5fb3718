"""A typed grammar of Flowfile's formula language."""

import datetime
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from parity.flow.formula_text import TEXT_OR_COLUMN
from parity.flow.vocabulary import FLOATS, INTEGERS
from parity.outcome import Column, Profile
from parity.strategies.draw import Draw
from parity.strategies.functions import BY_CHANCE, CONSTANTS, FUNCTIONS, FormulaFunction
from parity.strategies.texts import DATE_FORMATS, DATETIME_FORMATS
from parity.strategies.values import as_typed, is_finite

TYPES = ("int", "text", "float", "bool", "date", "datetime")
_UNIONS = {
    "any": TYPES,
    "number": ("int", "float"),
    "numeric": ("int", "float", "bool"),
    "moment": ("date", "datetime"),
}
_COLUMN_TYPES = {
    "int": INTEGERS,
    "float": FLOATS,
    "text": ("String",),
    "bool": ("Boolean",),
    "date": ("Date",),
    "datetime": ("Datetime",),
}
_TEXT_FORMATS = {"date_text": DATE_FORMATS, "datetime_text": DATETIME_FORMATS}
_COMPARISONS = ("=", "!=", ">", "<", ">=", "<=", "==")
_OPERATORS = {"text": ("+",), "int": ("+", "-", "*", "%", "-"), "float": ("+", "-", "*", "/")}
_LAYOUTS = ("({})", " {} ", "{}\n", "// a note\n{}", "{} // (a note", "(({}))")
# How people type what stands between those.
_HABITS: tuple[tuple[str, Callable[[str], str]], ...] = (
    (r"\b(?:and|or)\b", str.upper),
    (r"\b(?:true|false)\b", str.title),
    (r"\w+(?=\()", "{} ".format),
    (r" [-+*/=<>!]+ |, ", str.strip),
    (r"[(,]", "{} ".format),
    (r", | (?=and |or |then )", "{}\r\n\t".format),
    (r"\b0(?=\.)", lambda _: ""),
    (r"(?<![\w.])\d+(?![\w.])", "{}e0".format),
)
_TREE_SHARE = 0.2  # of the formulas hold only operators and conditions
_WANTED_SHARE = 0.6  # of the formulas that are one call, where the search wants certain functions
_SMALL = 100  # a count may be a number of repeats or of years


def formula(g: Draw, table: Profile, result: str | None = None) -> str:
    """A formula over the table's columns. Without `result` it may have any type."""
    grammar = Grammar(g, table)
    depth = g.weighted({1: 5, 2: 4, 3: 1.5})
    if g.chance(_TREE_SHARE):
        text = grammar.tree(result or g.pick(grammar.types), max(depth, 2))
    elif result is None and g.chance(0.6):
        text = grammar.call(_outer_function(g), g.pick(grammar.types), min(depth, 2))
    else:
        text = grammar.expression(result or g.pick(grammar.types), depth)
    if g.chance(0.12):
        pattern, habit = g.pick(_HABITS)
        text = re.sub(f"({TEXT_OR_COLUMN})|{pattern}", lambda found: found[1] or habit(found[0]), text)
    return g.pick(_LAYOUTS).format(text) if g.chance(0.12) else text


def _outer_function(g: Draw) -> FormulaFunction:
    wanted = [function for function in FUNCTIONS if function.name in g.wanted_functions]
    if wanted and g.chance(_WANTED_SHARE):
        return g.pick(wanted)
    return g.option(FUNCTIONS)


def unknown_call(g: Draw, table: Profile, name: str) -> str:
    """A call of a function whose arguments are not known."""
    arguments = ["any", *(g.pick(("same", "count", "text")) for _ in range(g.between(0, 2)))]
    return Grammar(g, table).call(FormulaFunction(name, arguments, "any"), "int", 1)


def literal(value: Any, base: str) -> str:
    text = as_typed(value)
    if base in ("Date", "Datetime"):
        whole_seconds = text.replace("T", " ")[:19]
        return f'to_{base.lower()}("{whole_seconds}")'
    if base == "String":
        return f"'{text}'" if '"' in text else f'"{text}"'
    if not is_finite(value):
        return "1"  # the language has no NaN and no infinity
    can_be_spelled_out = isinstance(value, float) and 1e-9 < abs(value) < 1e18
    return f"{Decimal(text):f}" if can_be_spelled_out else text


def _conditional(branches: list[tuple[str, str]], otherwise: str, gap: str = " ") -> str:
    """Each branch is a condition and its value. `gap` stands between the branches."""
    tests = f"{gap}elseif ".join(f"{condition} then {value}" for condition, value in branches)
    return f"if {tests}{gap}else {otherwise}{gap}endif"


def _written_as(column: Column, form: str) -> bool:
    try:
        return bool([datetime.datetime.strptime(value, form) for value in column.values])
    except ValueError:
        return False


class Grammar:
    def __init__(self, g: Draw, table: Profile) -> None:
        self.g = g
        # Brackets end a column reference, so a name that holds one cannot be written.
        usable = [column for column in table.columns if "]" not in column.name]
        usable = [column for column in usable if "chance" not in column.traits or g.chance(0.2)]
        self.columns = {kind: [c for c in usable if c.base in bases] for kind, bases in _COLUMN_TYPES.items()}
        self.types = [kind for kind in TYPES if self.columns[kind]] or ["int"]

    def expression(self, kind: str, depth: int) -> str:
        g = self.g
        if depth == 0:
            return self.leaf(kind)
        form = g.weighted({"operator": 9 if kind == "bool" else 5, "call": 4, "condition": 1.5})
        if form == "condition":
            return self.condition(kind, depth)
        if form == "operator" and kind == "bool":
            return self.predicate(depth)
        if form == "operator" and kind in _OPERATORS:
            return self.arithmetic(kind, depth)
        fitting = [function for function in FUNCTIONS if function.result in (kind, "same")]
        if "chance" not in g.features:
            fitting = [function for function in fitting if function.name not in BY_CHANCE]
        return self.call(g.pick(fitting), kind, depth)

    def tree(self, kind: str, depth: int) -> str:
        """Operators and conditions inside each other. Its value depends on every bracket and on the branches' order."""
        g = self.g
        if depth == 0:
            return self.predicate(1) if kind == "bool" else self.leaf(kind, constant=0.35)
        if kind == "bool" and g.chance(0.6):
            return f"{self.subtree(kind, depth)} {g.pick(('and', 'or'))} {self.subtree(kind, depth)}"
        if kind == "bool":
            compared = self.one_of(("int", "float", "text"))
            return f"{self.subtree(compared, depth)} {g.pick(_COMPARISONS)} {self.leaf(compared, constant=0.7)}"
        if kind in _OPERATORS and g.chance(0.75):
            right = self.one_of(_UNIONS["number"]) if kind == "float" else kind
            return f"{self.subtree(kind, depth)} {g.pick(_OPERATORS[kind])} {self.subtree(right, depth)}"
        values = [self.subtree(kind, min(depth, 2)), *(self.tree(kind, 0) for _ in range(g.between(1, 2)))]
        branches = [(self.predicate(1), value) for value in g.shuffled(values)]
        return _conditional(branches, otherwise=self.leaf(kind, constant=0.7))

    def subtree(self, kind: str, depth: int) -> str:
        below = 0 if self.g.chance(0.3) else depth - 1
        text = self.tree(kind, below)
        return f"({text})" if below or kind == "bool" else text

    def condition(self, kind: str, depth: int) -> str:
        gap = "\n" if self.g.chance(0.15) else " "
        branches = []
        for _ in range(self.g.between(1, 4 if "long-lists" in self.g.features else 2)):
            branches.append((self.predicate(max(1, depth - 1)), self.argument(kind, depth)))
        return _conditional(branches, otherwise=self.argument(kind, depth), gap=gap)

    def call(self, function: FormulaFunction, same: str, depth: int) -> str:
        """`same` is the type of the result, for a function that gives what it gets."""
        if function.result != "same":
            same = self.g.pick(self.types)
        arguments = []
        for place, kind in enumerate(function.arguments):
            if not kind.endswith("?") or self.g.chance(0.5):
                kind = kind.removesuffix("?")
                arguments.append(self.argument(same if kind == "same" else kind, depth, place))
        return f"{function.name}({', '.join(arguments)})"

    def argument(self, kind: str, depth: int, place: int = 1) -> str:
        g = self.g
        if kind in _TEXT_FORMATS:
            dated = [(c, form) for c in self.columns["text"] for form in _TEXT_FORMATS[kind] if _written_as(c, form)]
            if dated:
                column, form = g.pick(dated)
                return f'[{column.name}], "{form}"'
        if kind in CONSTANTS:
            return g.pick(CONSTANTS[kind])
        if kind == "count":
            return self.count()
        if kind == "numeric" and self.columns["text"] and g.sometimes("values-as-text"):
            return self.leaf("text", constant=0)
        kind = self.one_of(_UNIONS.get(kind, (kind,)))
        if depth > 1 and g.chance(0.6):
            return self.expression(kind, depth - 1)
        return self.leaf(kind, constant=0.08 if place == 0 else 0.5)

    def count(self) -> str:
        small = [c for c in self.columns["int"] if c.values and all(0 <= value < _SMALL for value in c.values)]
        if small and self.g.chance(0.2):
            return f"[{self.g.pick(small).name}]"
        return self.g.pick(("1", "2", "0", "3", "2", "-1"))

    def one_of(self, kinds: Sequence[str]) -> str:
        return self.g.pick([kind for kind in kinds if self.columns[kind]] or kinds)

    def leaf(self, kind: str, constant: float = 0.2) -> str:
        if not self.columns[kind]:
            return self.constant(Column("", _COLUMN_TYPES[kind][0]))
        column = self.g.pick(self.columns[kind])
        return self.constant(column) if self.g.chance(constant) else f"[{column.name}]"

    def constant(self, column: Column) -> str:
        return "null" if self.g.sometimes("nulls", 0.02) else literal(self.g.value(column), column.base)

    def operand(self, kind: str, depth: int, place: int) -> str:
        """Without parentheses, the operators' own precedence decides what the formula means."""
        text = self.argument(kind, depth, place)
        if text.startswith("if ") or (" " in text and self.g.chance(0.7)):
            return f"({text})"
        return text

    def arithmetic(self, kind: str, depth: int) -> str:
        g = self.g
        text = self.operand(kind, depth, 0)
        for _ in range(g.weighted({1: 3, 2: 1})):
            right = self.operand("number" if kind == "float" else kind, depth, 1)
            text += f" {g.pick(_OPERATORS[kind])} {right}"
        if kind == "text" or not g.chance(0.08):
            return text
        return f"-{text}" if text.startswith("[") else f"-1 * ({text})"  # a minus before parentheses does not parse

    def predicate(self, depth: int) -> str:
        g = self.g
        if depth > 1 and g.chance(0.65):
            return self.logic(depth)
        kind = g.pick(self.types)
        if not self.columns[kind] or g.chance(0.25):
            return f"{self.operand(kind, depth, 0)} {g.pick(_COMPARISONS)} {self.operand(kind, depth, 1)}"
        column = g.pick(self.columns[kind])
        if kind != "bool" and g.chance(0.15):
            members = ", ".join(self.constant(column) for _ in range(g.between(2, 3)))
            return f"[{column.name}] {g.pick(('in', 'not in'))} ({members})"
        sides = [f"[{column.name}]", self.constant(column)]
        if g.chance(0.12):
            sides.reverse()
        return f" {g.pick(_COMPARISONS)} ".join(sides)

    def logic(self, depth: int) -> str:
        g = self.g
        if g.chance(0.15):
            return f"not({self.expression('bool', depth - 1)})"
        bare = g.chance(0.35)
        words = ("and", "or") if bare else ("and", "or", "&", "|", "AND", "OR")
        text = ""
        for place in range(g.weighted({2: 2, 3: 1})):
            part = self.predicate(1) if bare else f"({self.expression('bool', depth - 1)})"
            text += f" {g.pick(words)} {part}" if place else part
        return text
