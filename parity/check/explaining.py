"""One checked case in plain text, for the terminal and for a failing test."""

import textwrap
from collections.abc import Collection, Iterator, Sequence

from parity.check.checker import Checker
from parity.check.examination import Examination
from parity.check.status import Status
from parity.check.stops import Stop
from parity.flow.case import Case
from parity.ledger.classifying import KnownCause
from parity.ledger.mending import tried_rules
from parity.ledger.naming import conditions_of
from parity.ledger.rules import Rule
from parity.outcome import Divergence, Likeness, Outcome, Unchecked, why_uncompared
from parity.rendering import excerpt_text, one_line
from parity.sides import Side

LISTED_COLUMNS = 12
_QUALIFIERS = {"order": " (row order only)", "column-order": " (columns in another order)"}


def explain(case: Case, examination: Examination, checker: Checker) -> str:
    lines: list[str] = []
    first_with: dict[str, Side] = {}  # so that what several sides share is printed once
    for side, outcome in examination.result.outcomes.items():
        if side is Side.SCHEMA:
            lines += _schema_notes(outcome)
            continue
        lines.append(f"{side:<10} {outcome.verdict}{_qualifier(outcome)}")
        details = [*_outcome_lines(outcome), *_ledger_lines(examination, side, checker), *_waiver_lines(outcome, case)]
        text = "\n".join(details)
        same_as = first_with.setdefault(text.replace(side.label, ""), side)
        if details:
            lines.append(textwrap.indent(text if same_as is side else f"as for {same_as}", "    "))
    lines += _right_exports(examination)
    scripts = [outcome for side, outcome in examination.result.outcomes.items() if side is not Side.SCHEMA]
    if any(outcome.compared and not outcome.verdict.is_an_error for outcome in scripts):
        lines += unused_waivers(case, examination.waived)
    return textwrap.indent("\n".join(lines), "  ")


def unused_waivers(case: Case, used: Collection[str]) -> list[str]:
    given = dict.fromkeys(waiver["line"] for node in case.nodes for waiver in node.waivers)
    return [
        one_line(f"unused waiver, which is misspelt or not needed here: {line}") for line in given if line not in used
    ]


def _waiver_lines(outcome: Outcome, case: Case) -> Iterator[str]:
    yield from (one_line(f"waived: {line}") for line in outcome.waived)
    if outcome.would_waive:
        yield one_line(f"to accept this, put at the top of {case.waiver_file}:")
        yield from (one_line(f"  {line}") for line in outcome.would_waive)


def why_not_compared(examination: Examination, sides: Sequence[Side]) -> str:
    """For sides of which none diverges, and not all have passed."""
    outcomes = [examination.result.outcomes[side] for side in sides]
    if not any(outcome.compared for outcome in outcomes):
        return f"nothing could be compared: {why_uncompared(outcomes)}"
    gap = next(outcome for outcome in outcomes if examination.status(outcome.side) is Status.INCOMPLETE)
    return f"only a part could be compared: {gap.side}: {gap.reason}"


def _qualifier(outcome: Outcome) -> str:
    kinds = {cause.kind for cause in outcome.causes}
    return _QUALIFIERS.get(kinds.pop(), "") if len(kinds) == 1 else ""


def _schema_notes(outcome: Outcome) -> Iterator[str]:
    for cause in outcome.causes:
        yield one_line(f"note: Flowfile mispredicts the schema of {cause.place}: {cause.message}")


def _outcome_lines(outcome: Outcome) -> Iterator[str]:
    told = [cause.message for cause in outcome.causes] + [note.sentence for note in outcome.unchecked]
    if outcome.reason and outcome.reason not in told:
        yield one_line(outcome.reason)
    for number, cause in enumerate(outcome.causes):
        yield from _cause_lines(cause, "also" if number else "first")
    for note in outcome.unchecked:
        yield from _unchecked_lines(note)


def _cause_lines(cause: Divergence, lead: str) -> Iterator[str]:
    yield one_line(cause.describe() if cause.node is None else f"{lead} {cause.describe()}")
    if cause.is_warning:
        return
    for label, excerpt in (
        ("engine", cause.engine),
        ("export" if cause.side.is_exporter else cause.side.label, cause.other),
    ):
        if excerpt:
            yield f"{label}, {excerpt.height} {'row' if excerpt.height == 1 else 'rows'}:"
            yield textwrap.indent(excerpt_text(excerpt), "  ")


def _unchecked_lines(note: Unchecked) -> Iterator[str]:
    yield one_line(note.sentence)
    if note.compared and not note.not_compared:
        yield "  on the engine's rows, all its columns were compared"
    elif note.not_compared:
        yield one_line(f"  compared there: {_listed(note.compared)}; not compared: {_listed(note.not_compared)}")


def _listed(names: list[str]) -> str:
    shown = ", ".join(map(repr, names[:LISTED_COLUMNS])) or "none"
    more = len(names) - LISTED_COLUMNS
    return f"{shown} and {more} more" if more > 0 else shown


def _ledger_lines(examination: Examination, side: Side, checker: Checker) -> Iterator[str]:
    explained = examination.explained[side] if side in examination.known else []
    if any(change.cause.side is side for change in examination.changed):
        yield "the release that the ledger describes fails on it too, but in another way"
    told: list[list[str]] = []
    for failure in [one for one in examination.assessed if explained and one.explained and one.cause.side is side]:
        for known, rule in zip(failure.explained, tried_rules(failure.explained, checker.experiments()), strict=True):
            lines = [f"known: {known.entry.id}: {known.entry.title}", *(f"  {one}" for one in _advice(known, rule))]
            if lines not in told:
                told.append(lines)
                yield from map(one_line, lines)

    outcome = examination.result.outcomes[side]
    for failure in [failure for failure in examination.failures if failure.cause.side is side]:
        if failure.known and failure.explained:
            continue
        if failure.known:
            yield one_line(f"known: {failure.known}: {checker.ledger.entry(failure.known).title}")
        elif isinstance(failure.cause, Stop):
            yield one_line(failure.cause.describe())
        elif explained and not outcome.find(failure.cause, Likeness.SYMPTOM):
            yield "and, with that undone, something new:"
            yield from _cause_lines(failure.cause, "first")
        if failure.regression:
            yield "a regression: the release that the ledger describes does not fail like this"


def _advice(known: KnownCause, tried: Rule) -> list[str]:
    if known.entry.intended:
        return [f"this is intended: {known.entry.intended}"]
    lines = [f"to avoid it, and keep the engine's result: {known.change}"] if tried.workaround else []
    lines += [f"in the script: {change.advice}" for change in tried.in_script]
    if not (lines or known.cause.is_warning):
        conditions = conditions_of(known.rule)
        lines = [f"it occurs {conditions}; no workaround is known" if conditions else "no workaround is known"]
    return [*lines, known.entry.engine_fault] if known.entry.engine_too else lines


def _right_exports(examination: Examination) -> Iterator[str]:
    exports = [outcome for outcome in examination.result.outcomes.values() if outcome.side.is_exporter]
    if len(exports) > 1 and any(outcome.verdict.diverges for outcome in exports):
        right = [
            outcome.side for outcome in exports if examination.status(outcome.side) in (Status.PASSED, Status.WARNED)
        ]
        yield f"right on this flow: {', '.join(right) or 'none of these exports'}"
