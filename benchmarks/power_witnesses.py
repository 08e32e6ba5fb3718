"""What power.py asks of a fault's witness. Each check returns what is wrong, or None."""

from faults import Fault

from parity.check.checker import Checker
from parity.ledger.entries import Ledger
from parity.outcome import Request, Result, Verdict
from parity.runner.client import Worker
from parity.sides import Side


def _verify(fault: Fault, faulty: Worker, unmodified: Worker) -> str | None:
    """The witness agrees on the unmodified release, and diverges with the fault."""
    case = fault.case()
    request = Request((*fault.exporters, Side.ENGINE) if case.nodes else fault.exporters)
    before = Checker(unmodified).diagnose(case, request)
    for side, outcome in before.outcomes.items():
        if not outcome.verdict.agrees and outcome.verdict is not Verdict.REFUSED:
            return f"on the unmodified release, {side} gives {outcome.verdict}: {outcome.reason}"
    after = Checker(faulty, base=unmodified).diagnose(case, request)
    for side, outcome in after.outcomes.items():
        if outcome.verdict.diverges and before.outcomes[side].verdict.agrees:
            return None
    return f"the fault does not show: {_verdicts(after)}"


def _known(fault: Fault, faulty: Worker, _unmodified: Worker) -> str | None:
    """With the bundled ledger and no base, the witness leaves a divergence that is new."""
    ledger = Ledger.load().for_release(faulty.about.version)
    examination = Checker(faulty, ledger).check(fault.case(), Request(fault.exporters))
    if any(not failure.cause.is_warning for failure in examination.new.values()):
        return None
    entries = sorted({entry for ids in examination.known.values() for entry in ids})
    if entries:
        return f"called known as {', '.join(entries)}"
    return f"the fault does not show: {_verdicts(examination.result)}"


def _verdicts(result: Result) -> str:
    return ", ".join(f"{side} {outcome.verdict}" for side, outcome in result.outcomes.items())


WITNESS_CHECKS = {"verify": _verify, "known": _known}
