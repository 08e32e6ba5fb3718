"""The id and the title of a cause. Both follow from its rule, and so are the same for every repro of it."""

import re
from collections.abc import Iterator
from typing import Any

from parity.ledger.node_view import PROGRAM
from parity.ledger.rules import ANY_NODE, NOT_DEFAULT, Rule
from parity.ledger.undo.base import either
from parity.ledger.undo.context import Freeze, Strip
from parity.outcome import WHOLE_FLOW, Divergence, Verdict, error_class
from parity.sides import Side

SYMPTOM_WORDS = 4
MAX_ID_WORDS = 12
_DIFFERENCES = {
    "columns": "gives other columns",
    "column-order": "gives its columns in another order",
    "file": "leaves other files",
    "gate": "runs or is held back otherwise",
    "order": "gives its rows in another order",
    "rows": "gives other rows",
    "types": "gives other types",
    "values": "gives other values",
}


def cause_id(rule: Rule, cause: Divergence) -> str:
    parts = [] if cause.side.is_exporter else [cause.side.value]
    if cause.verdict == Verdict.DEPRECATED:
        parts.append("deprecated")
    parts += [node for node in rule.nodes if node not in (ANY_NODE, PROGRAM, WHOLE_FLOW)][:1]
    parts += [word for setting, wanted in rule.when.items() for word in _condition_key(setting, wanted)]
    parts += [types[0] for types in rule.types.values() if types != ["String"]]
    parts.append(rule.undo.wording().key)
    if cause.is_warning or isinstance(rule.undo, Strip) or (rule.undo.coarse and not _says_why(rule)):
        parts += _words(cause.kind)[:SYMPTOM_WORDS]
    return "-".join(_words(" ".join(parts))[:MAX_ID_WORDS])


def _says_why(rule: Rule) -> bool:
    return isinstance(rule.undo, Freeze) and rule.undo.input == "mispredicted"


def _words(text: str) -> list[str]:
    return re.findall("[a-z0-9]+", text.lower())


def _condition_key(setting: str, wanted: Any) -> Iterator[str]:
    name = setting.rpartition(".")[2]
    if wanted in (NOT_DEFAULT, [True]) or isinstance(wanted, dict):
        yield name
    elif wanted == [False]:
        yield f"no {name}"
    else:
        yield str(wanted[0])


def conditions_of(rule: Rule) -> str:
    """When the bug occurs, as the end of a sentence. Empty if the rule names no condition."""
    conditions = [_condition(setting, wanted) for setting, wanted in rule.when.items()]
    conditions += [f"its {setting} is of type {either(types)}" for setting, types in rule.types.items()]
    conditions += filter(None, [rule.undo.wording().cause])
    return f"when {' and '.join(conditions)}" if conditions else ""


def cause_title(rule: Rule, cause: Divergence) -> str:
    return " ".join(f"{_subject(rule)} {_effect(cause)} {conditions_of(rule)}".split()).rstrip(",")


def _subject(rule: Rule) -> str:
    node = rule.nodes[0]
    if node in (ANY_NODE, PROGRAM, WHOLE_FLOW):
        return "A FlowFrame program" if node == PROGRAM else "A flow"
    return f"The {node.replace('_', ' ').removesuffix(' node')} node"


def _effect(cause: Divergence) -> str:
    side, difference = cause.side, _DIFFERENCES.get(cause.kind, "gives another result")
    failing = f"fails with {error}" if (error := error_class(cause.kind)) else "fails"
    if side == Side.SCHEMA:
        return f"{difference} than Flowfile predicts"
    if side == Side.API:
        return failing if cause.verdict == Verdict.ENGINE_ERROR else f"{difference}, unlike plain Polars,"
    if side == Side.ENGINE:
        effects = {Verdict.ENGINE_ERROR: "now fails in the engine", Verdict.CODE_ERROR: "no longer fails in the engine"}
        return effects.get(cause.verdict, f"now {difference} in the engine")
    return {
        Verdict.DEPRECATED: f"is exported to {side.label} with a deprecated call",
        Verdict.CODE_ERROR: f"{failing} in {side.label}",
        Verdict.EXPORT_ERROR: f"cannot be exported to {side.label}",
        Verdict.ENGINE_ERROR: f"fails in the engine but runs in {side.label}",
    }.get(cause.verdict, f"{difference} in {side.label}")


def _condition(setting: str, wanted: Any) -> str:
    if wanted == NOT_DEFAULT or isinstance(wanted, dict):
        return f"its {setting} is set"
    return f"its {setting} is {either([str(value).lower() if isinstance(value, bool) else value for value in wanted])}"
