"""The edit that takes one function or operator out of a formula, of Polars code or of a program."""

import ast
from collections.abc import Iterator
from typing import ClassVar, Literal

from parity.flow import formula_text
from parity.flow.case import Place
from parity.flow.edits import Edit
from parity.flow.formula_text import Term
from parity.flow.vocabulary import FORMULA_SETTINGS, holds_formula
from parity.ledger.node_view import PROGRAM, NodeView
from parity.ledger.undo.base import FrameSource, Undoing, Wording, Words, either
from parity.ledger.undo.settings import put

_PYTHON_SETTINGS = (PROGRAM, "polars_code")
_BLOCK = "if True:\n"
_KEYWORDS = ("if", "then", "elseif", "else", "endif")
# What may stand for a call in a formula: one of its arguments, by its place, or a value of each type.
_STAND_INS: tuple[int | str, ...] = (0, '"a"', "1", "(1 = 1)", 1, 'to_date("2024-01-05")')
Span = tuple[int, int, str]  # a part of a text, and what takes its place


class Call(Undoing):
    """Put an argument, or a plain value, in the place of each use. The rest of the formula or code stays."""

    family: ClassVar[str] = "formulas"
    edit: Literal["call"] = "call"
    name: Words  # of a function or a method, or an operator
    arguments: int | None = None  # only with so many
    constant: bool | None = None  # only where the first argument does, or does not, do without a column

    def applies(self, view: NodeView) -> bool:
        return any(self._first_use(place.name, place.value, 0) for place in texts_with_calls(view))

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        tried = []
        for stand_in in _STAND_INS:
            draft = view.draft()
            values = [(place, self._without(place.name, place.value, stand_in)) for place in texts_with_calls(draft)]
            values = [(place, text) for place, text in values if text != place.value]
            if (texts := [text for _, text in values]) not in tried:
                tried.append(texts)
                yield Edit(put(draft, values).case, f"node {view.node.id} does without {either(self.name)}")

    def _without(self, setting: str, text: str, stand_in: int | str) -> str:
        for _ in range(len(text)):
            span = self._first_use(setting, text, stand_in)
            if span is None or span[2] == text[span[0] : span[1]]:
                break
            text = text[: span[0]] + span[2] + text[span[1] :]
        return text

    def _first_use(self, setting: str, text: str, stand_in: int | str) -> Span | None:
        uses = _python_uses(text) if setting in _PYTHON_SETTINGS else self._formula_uses(text, stand_in)
        return next((span for name, span in uses if name in self.name), None)

    def _formula_uses(self, text: str, stand_in: int | str) -> Iterator[tuple[str, Span]]:
        terms = formula_text.parse(text)
        for run in (terms, *(argument for term in formula_text.walk(terms) for argument in term.arguments)):
            for place, term in enumerate(run):
                if term.kind == "call" and self._narrowed_to(term):
                    yield term.token[:-1], (term.start, term.end, _stand_in(text, term, stand_in))
                elif term.kind == "operator" and term.token.lower() not in _KEYWORDS:
                    yield term.token.lower(), _operator_span(run, place)

    def _narrowed_to(self, call: Term) -> bool:
        given = list(filter(None, call.arguments))
        reads_column = bool(given) and any(term.kind == "column" for term in formula_text.walk(given[0]))
        return self.arguments in (None, len(given)) and self.constant in (None, not reads_column)

    def wording(self) -> Wording:
        first = self.name[0]
        cause = f"it uses {either(self.name)}" + (" on a constant" if self.constant else "")
        return Wording(cause, formula_text.OPERATORS.get(first, _SYMBOL_NAMES.get(first, first)))


def texts_with_calls(view: NodeView) -> list[Place]:
    return [
        place
        for place in view.find([*sorted(FORMULA_SETTINGS), *_PYTHON_SETTINGS])
        if isinstance(place.value, str)
        and (place.name in _PYTHON_SETTINGS or holds_formula(view.node.type, place.name))
    ]


def names_used(view: NodeView) -> list[str]:
    """Every function, method and operator in a node, the inner ones first."""
    anything = Call(name=[])
    names = []
    for place in texts_with_calls(view):
        python = place.name in _PYTHON_SETTINGS
        names += [name for name, _ in (_python_uses(place.value) if python else anything._formula_uses(place.value, 0))]
    return list(dict.fromkeys(reversed(names)))


def _stand_in(text: str, call: Term, stand_in: int | str) -> str:
    if isinstance(stand_in, str):
        return stand_in
    given = list(filter(None, call.arguments))
    if stand_in >= len(given):
        return "1"
    argument = given[stand_in]
    source = text[argument[0].start : argument[-1].end]
    return source if len(argument) == 1 else f"({source})"


def _operator_span(run: list[Term], place: int) -> Span:
    """An operator goes with its right operand. A sign, or a `not`, goes alone."""
    operator = run[place]
    has_left = place > 0 and run[place - 1].kind != "operator"
    right = next((term for term in run[place:] if term.kind != "operator"), operator)
    return operator.start, right.end if has_left else operator.end, ""


_SYMBOLS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.Invert: "~",
    ast.USub: "-",
}
_SYMBOL_NAMES = {"//": "floor-divide", "**": "power", "^": "xor", "~": "not"}


def _python_uses(code: str) -> Iterator[tuple[str, Span]]:
    """A method call gives way to its receiver, and an operator to its first operand. The layout is kept."""
    if code.startswith((" ", "\t")):  # Flowfile accepts code that is indented as a whole
        for name, (start, end, source) in _python_uses(_BLOCK + code):
            yield name, (start - len(_BLOCK), end - len(_BLOCK), source)
        return
    try:
        tree = ast.parse(code)
    except (SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            name, kept = node.func.attr, node.func.value
        elif isinstance(node, ast.BinOp):
            name, kept = _SYMBOLS.get(type(node.op), ""), node.left
        elif isinstance(node, ast.UnaryOp):
            name, kept = _SYMBOLS.get(type(node.op), ""), node.operand
        else:
            continue
        if name and not (isinstance(kept, ast.Name) and kept.id in ("pl", "ff")):
            start, end = _offsets(code, kept)
            source = code[start:end] if isinstance(kept, ast.Name | ast.Call) else f"({code[start:end]})"
            yield name, (*_offsets(code, node), source)


def _offsets(code: str, node: ast.expr) -> tuple[int, int]:
    lines = code.encode().splitlines(keepends=True)  # the parser counts bytes

    def offset(line: int, column: int) -> int:
        return len((b"".join(lines[: line - 1]) + lines[line - 1][:column]).decode())

    return offset(node.lineno, node.col_offset), offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
