"""The constants in changed code that are worth trying in a case."""

import ast
from collections.abc import Iterable
from itertools import product

from parity.fuzz.aim.statements import Scope, Statement, names_read
from parity.strategies.draw import MAX_COUNT, MAX_ROWS, Word

MAX_WORD_LENGTH = 24  # longer texts are messages and templates
LEAST_LIMIT = 100
MAX_BITS = 64
WELL_PAST = 10  # times a limit
_DRAWN_ALL_THE_TIME = (-1, 0, 1, 2)


def constants_on_own_lines(statements: list[Statement], source: bytes, other: bytes) -> list[object]:
    """In a long table, only the entry that changed."""
    if not statements:
        return []
    lines, shared = source.split(b"\n"), {line.strip() for line in other.split(b"\n")}
    parts = [node for statement in statements for node in statement.walk() if isinstance(node, ast.expr)]
    return [_value(node) for node in parts if lines[node.lineno - 1].strip() not in shared]


def compared_constants(function: Scope) -> list[object]:
    comparisons = [node for node in ast.walk(function.body[0]) if isinstance(node, ast.Compare)]
    return [_value(node) for found in comparisons for node in ast.walk(found) if isinstance(node, ast.expr)]


def limits_in(function: Scope, on_import: list[Statement]) -> list[object]:
    """The large numbers in a function, and in the constants of its file that it reads."""
    read = names_read(function.statements)
    statements = [*function.statements, *(statement for statement in on_import if statement.defines() & read)]
    values = [_value(node) for statement in statements for node in statement.walk() if isinstance(node, ast.expr)]
    return [value for value in values if isinstance(value, int) and LEAST_LIMIT <= value <= MAX_ROWS]


def turning_values(statements: Iterable[Statement]) -> set[tuple[str, float]]:
    """Each attribute that is compared with a number, and values on either side of where that comparison turns."""
    found: set[tuple[str, float]] = set()
    comparisons = (node for statement in statements for node in statement.walk() if isinstance(node, ast.Compare))
    for comparison in comparisons:
        operands = [comparison.left, *comparison.comparators]
        names = [operand.attr for operand in operands if isinstance(operand, ast.Attribute)]
        members = [member for operand in operands for member in getattr(operand, "elts", [operand])]
        values = [value for member in members for value in _around(_value(member))]
        found.update(product(names, values))
    return found


def _around(constant: object) -> list[float]:
    if isinstance(constant, bool) or not isinstance(constant, int | float) or abs(constant) > MAX_COUNT:
        return []
    # Just past a limit, the data may still fit within it.
    well_past = min(MAX_COUNT, WELL_PAST * constant)
    return [constant - 1, constant, constant + 1, well_past]


def _value(node: ast.expr) -> object:
    """Of a constant, also where it is written as `-1` or `2**31`."""
    match node:
        case ast.Constant(value=value):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=operand) if isinstance(number := _value(operand), int | float):
            return -number
        case ast.BinOp(left=ast.Constant(value=int(base)), op=ast.Pow(), right=ast.Constant(value=int(exponent))):
            return base**exponent if exponent <= MAX_BITS else None
    return None


def usable(constants: list[object]) -> list[Word]:
    words: list[Word] = []
    for constant in dict.fromkeys(constants):
        is_short = isinstance(constant, str) and 0 < len(constant) <= MAX_WORD_LENGTH
        is_number = isinstance(constant, int | float) and abs(constant) < 2**MAX_BITS
        if isinstance(constant, Word) and (is_short or is_number) and constant not in _DRAWN_ALL_THE_TIME:
            words.append(constant)
    return words
