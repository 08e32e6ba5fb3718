"""The places at which a flow's result turns: its comparisons, its filters and its roundings."""

import re
from collections.abc import Iterator

from more_itertools import split_at

from parity.flow.case import Case, Node, Settings, places
from parity.flow.edits import inline_parameters
from parity.flow.formula_text import Term, parse, walk
from parity.flow.vocabulary import CODE_SETTINGS, OPERATOR_SYMBOLS, holds_formula
from parity.ledger.canonical import respelled
from parity.outcome import Condition

_BETWEEN_COMPARISONS = ("and", "or", "&", "|", "not", "if", "then", "elseif", "else", "endif")
_COMPARED_IN_CODE = re.compile(r"""(\w+)["')]* *(?:[<>=!]=?|<>) *(-?\d[\d_]*(?:\.\d+)?)\b""")


def conditions_of(case: Case) -> list[Condition]:
    """In the order of their nodes."""
    nodes = inline_parameters(case, case.parameter_texts()).nodes
    return list(dict.fromkeys(found for node in nodes if node.inputs for found in _in_node(node)))


def replacements_of(case: Case) -> list[tuple[str, str]]:
    """Each text that a formula replaces, with what it puts in its place."""
    formulas = (formula for node in case.nodes for formula in _formulas(node))
    calls = [term for formula in formulas for term in walk(parse(formula)) if term.token.lower() == "replace("]
    texts = ([run[0].token[1:-1] for run in call.arguments[1:] if run and run[0].token[0] in "\"'"] for call in calls)
    return list(dict.fromkeys((pair[0], pair[1]) for pair in texts if len(pair) == 2))


def _formulas(node: Node) -> list[str]:
    found = (place for place in places(respelled(node)) if holds_formula(node.type, place.name))
    return [place.value for place in found if isinstance(place.value, str)]


def columns_in(formula: str) -> list[str]:
    return [term.token[1:-1] for term in walk(parse(formula)) if term.kind == "column"]


def _in_node(node: Node) -> Iterator[Condition]:
    settings = respelled(node)
    if node.kind == "filter" and (given := settings.get("filter_input") or {}).get("mode") != "advanced":
        yield from _in_basic_filter(node, given.get("basic_filter") or {})
        return
    for formula in _formulas(node):
        yield from _in_formula(node, formula)
    for place in (place for place in places(settings) if place.name in CODE_SETTINGS):
        for name, number in _COMPARED_IN_CODE.findall(str(place.value)):
            yield Condition(node.id, f"{name} against {number}", f"[{name}]", number.replace("_", ""), "code")


def _in_basic_filter(node: Node, basic: Settings) -> Iterator[Condition]:
    values = [str(value) for value in (basic.get("value"), basic.get("value2")) if value]
    text = f"{basic.get('field')} {str(basic.get('operator')).replace('_', ' ')} {' and '.join(values)}".strip()
    for value in values or [""]:
        yield Condition(node.id, text, f"[{basic.get('field')}]", f'"{value}"', "filter")


def _in_formula(node: Node, formula: str) -> Iterator[Condition]:
    def text_of(terms: list[Term]) -> str:
        return formula[terms[0].start : terms[-1].end] if terms else ""

    terms = parse(formula)
    for run in [terms, *(argument for term in walk(terms) for argument in term.arguments)]:
        for part in split_at(run, lambda term: term.token.lower() in _BETWEEN_COMPARISONS):
            sides = list(split_at(part, lambda term: term.token in OPERATOR_SYMBOLS or term.token.lower() == "in"))
            if len(sides) == 2 and all(sides):
                yield Condition(node.id, text_of(part), text_of(sides[0]), text_of(sides[1]), "comparison")
    for call in (term for term in walk(terms) if term.kind == "call"):
        name, (first, *others) = call.token[:-1].lower(), map(text_of, call.arguments)
        if name in ("between", "equals", "does_not_equal", "contains", "starts_with", "ends_with"):
            yield from (Condition(node.id, text_of([call]), first, other, "comparison") for other in others)
        elif name in ("least", "greatest"):
            yield from (Condition(node.id, f"{first} > {other}", first, other, "comparison") for other in others)
        elif name == "round" and re.fullmatch(r"\d?", digits := "".join(others)):
            half = 0.5 ** (int(digits or 0) + 1)  # which a float holds exactly
            for limit in (half, 1_000 + half):  # a filter below may keep only large amounts
                yield Condition(node.id, text_of([call]), first, f"{limit:.10f}", "rounding")
