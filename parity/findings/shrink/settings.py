"""Passes over the settings of nodes."""

import itertools
import re
from collections.abc import Iterator
from typing import Any

from parity.findings.reducing import spans, without
from parity.findings.shrink.state import ShrinkState
from parity.flow import formula_text
from parity.flow.edits import LEFT_OUT, Edit, with_setting
from parity.flow.formula_text import Term
from parity.flow.vocabulary import (
    CODE_SETTINGS,
    DIRECTIONS,
    OPERATOR_SYMBOLS,
    SIMPLER,
    SYNONYMS,
    TEXT_SETTINGS,
    holds_formula,
    without_arguments,
)

_PLAIN_TEXT = re.compile(r"[a-z]*|\d{4}-\d\d-\d\d.*")


def drop_items(state: ShrinkState) -> Iterator[Edit]:
    for node, place in state.case.free_settings():
        if isinstance(place.value, list) and place.value:
            for span in [slice(0, len(place.value)), *spans(len(place.value))]:
                yield with_setting(state.case, node, place, without(place.value, span))


def drop_keys(state: ShrinkState) -> Iterator[Edit]:
    """A setting that is left out takes Flowfile's default."""
    for node, place in state.case.free_settings():
        is_all_there_is = len(place.path) == 1 and isinstance(place.value, dict) and len(place.holder) == 1
        if isinstance(place.key, str) and not is_all_there_is:
            yield with_setting(state.case, node, place, LEFT_OUT)


def simplify_values(state: ShrinkState) -> Iterator[Edit]:
    for node, place in state.case.free_settings():
        yield from (with_setting(state.case, node, place, value) for value in _simpler(place.name, place.value))


def _simpler(name: str, value: Any) -> list[Any]:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return [smaller for smaller in (1, 2, value // 2) if 0 < smaller < value]
    if not isinstance(value, str) or "${" in value:
        return []
    if name in SIMPLER:
        options = DIRECTIONS if value in DIRECTIONS else SIMPLER[name]
        usual = OPERATOR_SYMBOLS.get(value) or SYNONYMS.get(value) or without_arguments(value)
        return [option for option in options[: options.index(usual) + 1] if option != value] if usual in options else []
    if name in TEXT_SETTINGS and value not in ("1", "a"):
        return ["1", "a", *([part.strip() for part in value.split(",")] if "," in value else []), *shorter_texts(value)]
    return []


def shorter_texts(text: str) -> list[str]:
    """A plain word or a date has no part that could be at fault alone."""
    if _PLAIN_TEXT.fullmatch(text):
        return []
    return ["".join(without(text, span)) for span in spans(len(text))]


def simplify_code(state: ShrinkState) -> Iterator[Edit]:
    for node, place in state.case.free_settings():
        if isinstance(place.value, str) and (place.name in CODE_SETTINGS or holds_formula(node.type, place.name)):
            shorter = (
                _shorter_code(place.value) if place.name in CODE_SETTINGS else _shorter_formulas(state, place.value)
            )
            yield from (
                with_setting(state.case, node, place, text) for text in dict.fromkeys(shorter) if text != place.value
            )


def _shorter_code(code: str) -> Iterator[str]:
    lines = code.split("\n")
    yield from ("\n".join(without(lines, span)) for span in spans(len(lines)))
    yield re.sub(r" +#.*", "", code)
    for term in formula_text.walk(formula_text.parse(re.sub(r"[.\[\]]", " ", code))):
        if term.kind == "call" and code[term.start - 1 : term.start] == ".":
            yield code[: term.start - 1] + code[term.end :]


def _shorter_formulas(state: ShrinkState, text: str) -> Iterator[str]:
    terms = formula_text.parse(text)
    runs = [terms, *(argument for term in formula_text.walk(terms) for argument in term.arguments if argument)]
    columns = [f"[{column.name}]" for table in state.cause.inputs for column in table.columns[:2]]

    def source(run: list[Term]) -> str:
        return text[run[0].start : run[-1].end]

    def spliced(run: list[Term], replacement: str) -> str:
        return text[: run[0].start] + replacement + text[run[-1].end :]

    yield from (source(run) for run in runs[1:])
    for run in filter(None, runs):
        operands = [term for term in run if term.kind != "operator"]
        for term in operands if len(run) > 1 else []:
            yield spliced(run, source([term]))
        for first, second in itertools.pairwise(operands) if len(operands) > 2 else []:
            yield spliced(run, text[first.start : second.end])
        for term in operands:
            arguments = list(filter(None, term.arguments))
            yield from (spliced([term], source(argument)) for argument in arguments)
            if len(arguments) > 1:
                yield text[: arguments[-2][-1].end] + text[arguments[-1][-1].end :]
            if term.kind in ("call", "group"):
                yield from (spliced([term], leaf) for leaf in (*columns, "1", '"a"'))
            elif term.kind == "literal" and term.token not in ("1", '"a"') and term.token[0] != "$":
                yield spliced([term], '"a"' if term.token[0] in "\"'" else "1")
