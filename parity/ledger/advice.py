"""What a user is told to do about a known bug. An edit that changes the engine's result is never advice."""

from collections.abc import Iterator, Sequence

from parity.ledger.naming import conditions_of
from parity.ledger.rules import Rule
from parity.ledger.undo.base import either
from parity.sides import Side

NO_WORKAROUND = "No workaround is known."


def advice_on(rules: Sequence[Rule], sides: Sequence[Side]) -> list[str]:
    """Whole sentences. Where the rules are several forms of one bug, each piece of advice says which it is for."""
    advice: dict[str, list[Rule]] = {}
    for rule in rules:
        for sentence in (*filter(None, [rule.workaround]), *script_advice(rule, sides)):
            advice.setdefault(sentence, []).append(rule)
    sentences = [text if len(fitting) == len(rules) else _limited(text, fitting) for text, fitting in advice.items()]
    unhelped = [rule for rule in rules if not any(rule in fitting for fitting in advice.values())]
    if not advice:
        return [*_occurrence("It occurs", unhelped), NO_WORKAROUND]
    return [*sentences, *_occurrence("No workaround is known", unhelped)]


def script_advice(rule: Rule, sides: Sequence[Side]) -> Iterator[str]:
    for change in rule.in_script:
        if fitting := [side.label for side in sides if change.is_for(side)]:
            is_for_all = len(fitting) == sum(side.is_exporter for side in sides) > 1
            yield f"In {'the exported code' if is_for_all else either(fitting)}, {change.advice}."


def _conditions(rules: Sequence[Rule]) -> str:
    return ", or ".join(dict.fromkeys(filter(None, map(conditions_of, rules))))


def _limited(sentence: str, rules: Sequence[Rule]) -> str:
    conditions = _conditions(rules)
    return f"{sentence.removesuffix('.')} ({conditions})." if conditions else sentence


def _occurrence(start: str, rules: Sequence[Rule]) -> list[str]:
    conditions = _conditions(rules)
    return [f"{start} {conditions}."] if conditions else []
