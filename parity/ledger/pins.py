"""What the ledger expects of a corpus flow on one side."""

from typing import Literal

from parity.ledger.checker import Examination
from parity.ledger.entries import Entry, Ledger
from parity.ledger.judgement import Judgement
from parity.outcome import Outcome, Verdict
from parity.sides import Side

Status = Literal["passed", "failed", "xfailed", "xpassed", "skipped", "intended"]


def judge_pin(
    ledger: Ledger, flow: str, side: Side, examination: Examination, version: str, is_held: bool = False
) -> tuple[Status, str]:
    """A pin is a strict xfail: passing is a failure, and so is doing worse. Also returns why.

    The flow `is_held` against the release that the ledger describes if another Flowfile is under test.
    """
    outcome, pins = examination.result.outcomes[side], ledger.pinning(flow, side)
    judgement = examination.judgement(side)
    if any(failure.blocks and failure.cause.side is side for failure in examination.failures):
        return "failed", f"{judgement} against the release that the ledger describes"
    if outcome.verdict in (Verdict.UNSUPPORTED, Verdict.NEEDS_SERVICE):
        return "skipped", ""
    if examination.known_id(side) and any(entry.id in examination.known[side] for entry in pins):
        return status_if_known(examination, side), ""
    if outcome.verdict.agrees and not outcome.causes and (not pins or ledger.is_newer_than(version)):
        return "passed", ""
    if ledger.is_newer_than(version):
        return "skipped", f"{outcome.verdict} on Flowfile {version}, which is older than the ledger describes"
    if pins and all(passes(entry, outcome, examination) for entry in pins):
        return "xpassed", f"[XPASS(strict)] {pins[0].id} is fixed on this side: run `parity ledger retire`"
    if judgement is Judgement.IMPROVED and outcome.verdict.agrees:  # only a remark is left
        return "passed", ""
    if (pins and is_held) or (outcome.cause and judgement in (Judgement.CHANGED, Judgement.IMPROVED)):
        return "xfailed", "it fails otherwise than the ledger describes, but no worse than on the ledger's release"
    if pins:
        return "failed", f"it fails in another way than {pins[0].id} describes"
    if outcome.cause or outcome.verdict == Verdict.KILLED:
        return "failed", "no ledger entry pins this flow on this side, so it must agree"
    return "skipped", ""


def status_if_known(examination: Examination, side: Side) -> Status:
    known = examination.explained.get(side)
    return "intended" if known and all(step.entry.intended for step in known) else "xfailed"


def passes(entry: Entry, outcome: Outcome, examination: Examination) -> bool:
    """Whether a pinned flow no longer shows its entry's bug."""
    if entry.id in examination.known.get(outcome.side, []):
        return False
    if outcome.verdict == Verdict.BOTH_ERROR:  # the export was wrong to run where the engine fails
        symptoms = [symptom for rule in entry.rules for symptom in rule.symptoms or ["any"]]
        return entry.wrong_side == "export" and all(symptom.startswith(Verdict.ENGINE_ERROR) for symptom in symptoms)
    return outcome.verdict.agrees
