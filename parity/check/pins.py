"""What the ledger expects of a corpus flow on one side."""

from parity.check.checker import Checker
from parity.check.examination import Examination
from parity.check.status import Status
from parity.check.stops import Stop
from parity.ledger.entries import Entry
from parity.outcome import Verdict
from parity.sides import Side


def against_the_pins(checker: Checker, flow: str, side: Side, examination: Examination) -> tuple[Status, str]:
    """The side's status, unless the ledger expects another. Also returns why.

    A pin is a strict xfail, and a flow that nothing pins must agree. A failure that has only changed stays an xfail.
    """
    status, outcome = examination.status(side), examination.result.outcomes[side]
    status = Status.KNOWN if status is Status.CHANGED else status
    pins, version = checker.ledger.pinning(flow, side), checker.worker.about.version
    failures = [failure for failure in examination.failures if failure.cause.side is side]
    if any(failure.blocks for failure in failures):
        return Status.FAILED, f"{examination.judgement(side)} against the release that the ledger describes"
    if examination.known_id(side) and any(entry.id in examination.known[side] for entry in pins):
        return status, ""
    if checker.ledger.is_newer_than(version) and (outcome.causes or not outcome.verdict.agrees):
        return Status.INCOMPLETE, f"{outcome.verdict} on Flowfile {version}, which is older than the ledger describes"
    if checker.ledger.is_newer_than(version) or outcome.verdict in (Verdict.UNSUPPORTED, Verdict.NEEDS_SERVICE):
        return status, ""
    if pins and all(passes(entry, side, examination) for entry in pins):
        return Status.STALE, f"[XPASS(strict)] {pins[0].id} is fixed on this side: run `parity ledger retire`"
    has_changed = any(change.cause.side is side for change in examination.changes)
    if has_changed or (pins and checker.reference and outcome.causes):
        why = "it fails otherwise than the ledger describes, but no worse than on the ledger's release"
        return Status.KNOWN if outcome.verdict.diverges else status, why
    if pins:
        return Status.FAILED, f"it fails in another way than {pins[0].id} describes"
    if outcome.causes or outcome.verdict is Verdict.KILLED:
        return Status.FAILED, "no ledger entry pins this flow on this side, so it must agree"
    return status, ""


def passes(entry: Entry, side: Side, examination: Examination) -> bool:
    """Whether a pinned flow now does as its entry wants."""
    if _is_shown(entry, side, examination):
        return False
    if examination.result.outcomes[side].verdict is Verdict.BOTH_ERROR:  # it was wrong to run where the engine fails
        symptoms = [symptom for rule in entry.rules for symptom in rule.symptoms or ["any"]]
        stops = [one.cause for one in examination.assessed if isinstance(one.cause, Stop) and one.cause.side is side]
        before = [stop.on_base or "" for stop in stops] or symptoms
        return entry.wrong_side == "export" and all(symptom.startswith(Verdict.ENGINE_ERROR) for symptom in before)
    return examination.status(side) in (Status.PASSED, Status.WARNED)


def is_gone(entry: Entry, side: Side, examination: Examination) -> bool:
    """Whether a pinned flow passes, or shows only another entry's bug from behind."""
    has_another_bug = side in examination.explained and side not in examination.new
    return passes(entry, side, examination) or (has_another_bug and not _is_shown(entry, side, examination))


def _is_shown(entry: Entry, side: Side, examination: Examination) -> bool:
    return any(known.entry.id == entry.id for known in examination.explained.get(side, []))
