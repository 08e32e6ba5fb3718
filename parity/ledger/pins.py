"""What the ledger expects of a corpus flow on one side."""

from typing import Literal

from packaging.version import Version

from parity.flow.case import Case
from parity.ledger.entries import Entry, Ledger
from parity.ledger.triage import Examination
from parity.outcome import Outcome, Verdict
from parity.sides import Side

Status = Literal["passed", "failed", "xfailed", "xpassed", "skipped"]


def judge_pin(
    ledger: Ledger, flow: str, side: Side, case: Case, examination: Examination, version: str
) -> tuple[Status, str]:
    """A pin is a strict xfail: passing is a failure, and so is failing in another way."""
    outcome, pins = examination.result.outcomes[side], ledger.pinning(flow, side)
    if outcome.verdict == Verdict.UNSUPPORTED:
        return "skipped", ""
    if examination.known_id(side) in [entry.id for entry in pins]:
        return "xfailed", ""
    if pins and passes(pins[0], outcome):
        return "xpassed", f"[XPASS(strict)] {pins[0].id} is fixed on this side: run `parity ledger update`"
    if Version(version) < Version("0.23.3"):
        return "skipped", ""
    if pins:
        return "failed", f"it fails in another way than {pins[0].id} describes"
    if outcome.cause or outcome.verdict == Verdict.KILLED:
        return "failed", "no ledger entry pins this flow on this side, so it must agree"
    return ("passed" if outcome.verdict.agrees else "skipped"), ""


def passes(entry: Entry, outcome: Outcome) -> bool:
    """Whether a pinned flow no longer shows its entry's bug."""
    still_remarked = any(rule.owns(cause) for rule in entry.rules for cause in outcome.causes)
    return outcome.verdict.agrees and not still_remarked
