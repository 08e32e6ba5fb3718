"""Decides which failures are worth shrinking, and in which order."""

import threading
from collections import defaultdict
from dataclasses import dataclass, field

from parity.findings.finding import Finding
from parity.ledger.triage import Failure

MAX_CAUSES = 6  # behind one signature
MAX_FRUITLESS = 3  # shrinks of one signature that give nothing new, before it is left alone
ALWAYS_ASKED = 8  # failures of one signature. After these, one in as many is asked whether it has another cause


@dataclass
class Claim:
    """What has come of the failures that look alike."""

    found: list[Finding] = field(default_factory=list)
    met: int = 0
    fruitless: int = 0
    busy: bool = False


class Claims:
    """Failures that look alike are followed up one at a time and in the order of their cases.

    So a run by count has the same findings however many jobs it has.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._claims: dict[str, Claim] = defaultdict(Claim)
        self._waiting: list[tuple[int, Failure]] = []

    def offer(self, number: int, failures: list[Failure]) -> None:
        with self._lock:
            self._waiting += [(number, failure) for failure in failures]
            self._waiting.sort(key=lambda waiting: (waiting[0], not waiting[1].regression))

    def take(self, before: float, spare_time: bool) -> tuple[int, Failure, Claim] | None:
        """The next failure of a case below `before`. Without spare time, only the first of its signature."""
        with self._lock:
            place = 0
            while place < len(self._waiting) and self._waiting[place][0] < before:
                number, failure = self._waiting[place]
                claim = self._claims[failure.known or failure.cause.signature]
                if claim.busy:
                    place += 1
                    continue
                del self._waiting[place]
                claim.met += 1
                if _is_worth_it(failure, claim, spare_time):
                    claim.busy = True
                    return number, failure, claim
        return None

    def release(self, claim: Claim) -> None:
        with self._lock:
            claim.busy = False


def _is_worth_it(failure: Failure, claim: Claim, spare_time: bool) -> bool:
    # An old bug that nobody has listed must not use up the turns of a regression that looks like it.
    if failure.regression and not any(finding.regression for finding in claim.found):
        return claim.fruitless < MAX_FRUITLESS + MAX_CAUSES
    if claim.fruitless >= MAX_FRUITLESS:
        return False
    if not claim.found:
        return True
    if failure.known:  # the claim is that of its ledger entry, so it has the same cause
        return False
    is_asked = claim.met <= ALWAYS_ASKED or claim.met % ALWAYS_ASKED == 0
    return spare_time and is_asked and len(claim.found) < MAX_CAUSES
