"""Just enough parsing of a formula to take it apart."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_TOKEN = re.compile(
    r"""
      \$\{\w+\}           # a parameter
    | "[^"]*" | '[^']*'   # a text
    | \[[^\]]*\]          # a column
    | \w+\(               # the start of a call
    | [\d.]+e[-+]?\d+     # a number with an exponent
    | [\w.]+              # any other number, or a word
    | [<>=!]=?            # a comparison
    | //.*                # a comment
    | \S
    """,
    re.VERBOSE,
)
OPERATORS = {
    **{"+": "plus", "-": "minus", "*": "times", "/": "divide", "%": "modulo", "&": "and", "|": "or"},
    **{"=": "equals", "==": "equals", "!=": "differs", "<": "less", ">": "more", "<=": "less", ">=": "more"},
    **{word: word for word in ("and", "or", "not", "in", "if", "then", "elseif", "else", "endif")},
}


@dataclass
class Term:
    """An operand. A call or a pair of parentheses has arguments, each a run of terms and operators."""

    start: int
    end: int
    token: str
    arguments: list[list["Term"]] = field(default_factory=list)

    @property
    def kind(self) -> str:
        if self.token.endswith("(") and self.token[0] not in "\"'[":
            return "group" if self.token == "(" else "call"
        if self.token.lower() in OPERATORS:
            return "operator"
        return "column" if self.token.startswith("[") else "literal"


def parse(text: str) -> list[Term]:
    root = Term(0, len(text), "(", [[]])
    stack = [root]
    for found in _TOKEN.finditer(text):
        if found[0].startswith("//"):
            continue
        term = Term(found.start(), found.end(), found[0])
        if term.token == ")" and len(stack) > 1:
            stack.pop().end = term.end
        elif term.token == ",":
            stack[-1].arguments.append([])
        else:
            stack[-1].arguments[-1].append(term)
            if term.kind in ("call", "group"):
                term.arguments.append([])
                stack.append(term)
    return root.arguments[0]


def walk(terms: list[Term]) -> Iterator[Term]:
    for term in terms:
        yield term
        for argument in term.arguments:
            yield from walk(argument)
