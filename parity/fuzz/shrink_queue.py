"""Decides which failures are worth shrinking, and in which order."""

import threading
from collections import defaultdict
from dataclasses import dataclass, field

from parity.check.examination import FailingCase
from parity.check.judgement import Judgement
from parity.findings.finding import Finding

MAX_CAUSES = 6  # behind one signature
MAX_FRUITLESS = 3  # shrinks of one signature that give nothing new, before it is left alone or asked less often
ALWAYS_ASKED = 8  # failures of one signature. After these, one in as many is asked whether it has another cause


@dataclass
class SignatureHistory:
    """What has come of the failures that look alike."""

    found: list[Finding] = field(default_factory=list)
    met: int = 0
    fruitless: int = 0
    busy: bool = False


class ShrinkQueue:
    """Failures that look alike are followed up one at a time and in the order of their cases.

    So a run by count has the same findings however many jobs it has.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._histories: dict[object, SignatureHistory] = defaultdict(SignatureHistory)
        self._waiting: list[tuple[int, FailingCase]] = []

    def offer(self, number: int, failures: list[FailingCase]) -> None:
        with self._lock:
            self._waiting += [(number, failure) for failure in failures]
            self._waiting.sort(key=lambda waiting: (waiting[0], not waiting[1].regression))

    def take(self, before: float, spare_time: bool) -> tuple[int, FailingCase, SignatureHistory] | None:
        """The next failure of a case below `before`. Without spare time, only the first of its signature."""
        with self._lock:
            place = 0
            while place < len(self._waiting) and self._waiting[place][0] < before:
                number, failure = self._waiting[place]
                history = self._histories[self._line_of(failure)]
                if history.busy:
                    place += 1
                    continue
                del self._waiting[place]
                history.met += 1
                if self._is_worth_it(failure, history, spare_time):
                    history.busy = True
                    return number, failure, history
        return None

    def release(self, history: SignatureHistory) -> None:
        with self._lock:
            history.busy = False

    def _line_of(self, failure: FailingCase) -> object:
        return failure.known or failure.cause.signature, failure.judgement is Judgement.CHANGED

    def _is_worth_it(self, failure: FailingCase, history: SignatureHistory, spare_time: bool) -> bool:
        is_asked = history.met <= ALWAYS_ASKED or history.met % ALWAYS_ASKED == 0
        # An old bug that nobody has listed must not use up the turns of a regression that looks like it.
        if failure.regression and not any(finding.regression for finding in history.found):
            return history.fruitless < MAX_FRUITLESS + MAX_CAUSES or (spare_time and is_asked)
        if history.fruitless >= MAX_FRUITLESS:
            is_unreported = not history.found and failure.judgement is not Judgement.CHANGED
            return is_unreported and spare_time and history.met % ALWAYS_ASKED == 0
        if not history.found:
            return True
        if failure.known:  # the history is that of its ledger entry, so it has the same cause
            return False
        return spare_time and is_asked and len(history.found) < MAX_CAUSES


class CompleteQueue(ShrinkQueue):
    """Whoever ships a flow must hear of each failure. They are followed up in one line, and none is passed over."""

    def _line_of(self, failure: FailingCase) -> object:
        return None

    def _is_worth_it(self, failure: FailingCase, history: SignatureHistory, spare_time: bool) -> bool:
        return True
