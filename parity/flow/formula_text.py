"""Just enough parsing of a formula to take it apart."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

TEXT_OR_COLUMN = r""""[^"]*"|'[^']*'|\[[^\]]*\]"""
_TOKEN = re.compile(
    r"""
      \$\{\w+\}           # a parameter
    | "[^"]*" | '[^']*'   # a text
    | \[[^\]]*\]          # a column
    | \w+\(               # the start of a call
    | (?!(?i:and|or|not|in|if|then|elseif|else)\b)\w+\s+\(  # the same with a space, which a keyword may have too
    | [\d.]+e[-+]?\d+     # a number with an exponent
    | [\w.]+              # any other number, or a word
    | [<>=!]=?            # a comparison
    | //.*                # a comment
    | \S
    """,
    re.VERBOSE,
)
_RANDOM_FUNCTION = "random_int"
_RANDOM_DEFAULTS = (0, 2)  # its least value, and the first that it never reaches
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
        term = Term(found.start(), found.end(), re.sub(r"\s+\($", "(", found[0]))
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


def divisors(settings: object) -> list[str]:
    """The text of each operand by which a formula, or any formula in a node's settings, divides."""
    if isinstance(settings, dict):
        return divisors(list(settings.values()))
    if isinstance(settings, list):
        return [text for value in settings for text in divisors(value)]
    if not isinstance(settings, str) or "/" not in settings:
        return []
    terms = walk(parse(settings))
    return [settings[term.start : term.end] for before, term in pairwise(terms) if before.token == "/"]


@dataclass
class RandomCall:
    start: int
    end: int
    values: range | None  # those that it can give, if its limits are plain numbers

    @property
    def is_fixed(self) -> bool:
        return self.values is not None and self.values.stop == self.values.start + 1


def random_calls(text: str) -> list[RandomCall]:
    """The calls of `random_int`, which is the one function of the formula language that draws."""
    if _RANDOM_FUNCTION not in text.lower():
        return []
    calls = [term for term in walk(parse(text)) if term.token.lower().removesuffix("(") == _RANDOM_FUNCTION]
    return [RandomCall(call.start, call.end, _values_of(call, text)) for call in calls]


def _values_of(call: Term, text: str) -> range | None:
    try:
        given = [int(text[terms[0].start : terms[-1].end]) for terms in call.arguments if terms]
        low, high = [*given, *_RANDOM_DEFAULTS[len(given) :]]
    except ValueError:
        return None
    return range(low, high) if call.kind == "call" else None


def draws_at_random(settings: object) -> bool:
    """Whether a formula, or any formula in a node's settings, can give another value on each run."""
    if isinstance(settings, dict):
        return draws_at_random(list(settings.values()))
    if isinstance(settings, list):
        return any(map(draws_at_random, settings))
    return isinstance(settings, str) and not all(call.is_fixed for call in random_calls(settings))


def with_fixed_draws(settings: Any, place: int) -> Any:
    """Each random call narrowed to one of its values: 0 for the first, and -1 for the last.

    The call itself stays, since an exporter may translate a formula without it in quite another way.
    """
    if isinstance(settings, dict):
        return {key: with_fixed_draws(value, place) for key, value in settings.items()}
    if isinstance(settings, list):
        return [with_fixed_draws(value, place) for value in settings]
    if not isinstance(settings, str):
        return settings
    for call in reversed(random_calls(settings)):
        if call.values:
            name, value = settings[call.start : call.start + len(_RANDOM_FUNCTION)], call.values[place]
            settings = f"{settings[: call.start]}{name}({value}, {value + 1}){settings[call.end :]}"
    return settings


def values_of_a_bare_draw(formula: str) -> range | None:
    """None unless the formula is one random call with plain limits, and nothing else."""
    is_bare = re.fullmatch(rf"\s*{_RANDOM_FUNCTION}\([-\d\s,]*\)\s*", formula)
    return random_calls(formula)[0].values if is_bare else None
