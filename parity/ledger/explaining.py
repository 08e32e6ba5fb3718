"""One checked case in plain text, for the terminal and for a failing test."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace

from parity.ledger.entries import Ledger
from parity.ledger.triage import Examination
from parity.outcome import Divergence, Verdict
from parity.rendering import excerpt_text, one_line
from parity.sides import Side


def explain(examination: Examination, ledger: Ledger) -> str:
    return textwrap.indent("\n".join(_lines(examination, ledger)), "  ")


def _lines(examination: Examination, ledger: Ledger) -> Iterator[str]:
    shown: dict[str, str] = {}
    for side, outcome in examination.result.outcomes.items():
        cause, known = outcome.cause, examination.known.get(side, [])
        if side == Side.SCHEMA:
            if cause:
                yield one_line(
                    f"note: Flowfile mispredicts the schema of node {cause.node} ({cause.node_type}): {cause.message}"
                )
            continue
        yield f"{side:<10} {outcome.verdict}" + (" (row order only)" if cause and cause.kind == "order" else "")
        details = list(_cause_lines(cause)) if cause else [one_line(outcome.reason)] * bool(outcome.reason)
        details += [one_line(f"known: {entry_id}: {ledger.entry(entry_id).title}") for entry_id in dict.fromkeys(known)]
        if known and side in examination.new:
            details += ["and, with that taken out, something new:", *_cause_lines(examination.new[side].cause)]
        key = repr((cause and replace(cause, side=Side.POLARS), known, details[:1]))
        if details:
            yield textwrap.indent("\n".join(details) if key not in shown else f"as for {shown[key]}", "    ")
        shown.setdefault(key, side)


def _cause_lines(cause: Divergence) -> Iterator[str]:
    if cause.node is not None:
        yield one_line(f"first at node {cause.node} ({cause.node_type}): {cause.message}")
    else:
        yield one_line(
            cause.message
            if cause.verdict == Verdict.DEPRECATED or cause.side == Side.API
            else f"only in composition: {cause.message}"
        )
    for label, excerpt in (("engine", cause.engine), ("Polars" if cause.side == Side.API else "export", cause.other)):
        if excerpt:
            yield f"{label}, {excerpt.height} rows:"
            yield textwrap.indent(excerpt_text(excerpt), "  ")
