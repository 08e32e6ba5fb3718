"""Decides which failures are worth shrinking."""

import re
import threading
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from parity.findings.finding import Finding, digest
from parity.ledger.features import cause_features
from parity.ledger.triage import Failure

MAX_VARIANTS = 6  # per signature
MAX_REPEATS = 3  # shrinks of one signature that give nothing new, before it is left alone
# Types and values differ between repros of one cause, so they do not make a variant.
_INCIDENTAL = re.compile(
    r"(input|table|below|from)[:.].*|flow\.(has|group)=.*|custom=.*|.*:(holds~.*|[A-Z]\w+|null|all-null|nan)|literal:number|fn:\w+[.:].*|.*[=>][01]|.*#\d"
)


@dataclass
class Claims:
    """Findings are grouped by signature. A timed run also shrinks failures that its first repro does not explain."""

    variants: bool
    lock: threading.Lock = field(default_factory=threading.Lock)
    busy: set[str] = field(default_factory=set)
    causes: dict[str, list[frozenset[str]]] = field(default_factory=lambda: defaultdict(list))
    repeats: Counter[str] = field(default_factory=Counter)

    def claim(self, failure: Failure, spare_time: bool) -> bool:
        signature = failure.cause.signature
        with self.lock:
            causes = self.causes[signature]
            if signature in self.busy or self.repeats[signature] >= MAX_REPEATS:
                return False
            if causes and not (self.variants and spare_time and len(causes) < MAX_VARIANTS):
                return False
            if causes and self._explained(signature, cause_features(failure.case, failure.cause).words):
                return False
            self.busy.add(signature)
            return True

    def is_repeat(self, failure: Failure) -> bool:
        """For a claimed failure, once it is shrunk."""
        with self.lock:
            return self._explained(failure.cause.signature, cause_features(failure.case, failure.cause).words)

    def _explained(self, signature: str, words: set[str]) -> bool:
        return any(cause <= words for cause in self.causes[signature])

    def settle(self, signature: str, finding: Finding | None) -> None:
        """Release a claim. A further finding with the same signature gets an id of its own."""
        with self.lock:
            self.busy.discard(signature)
            if finding is None:
                self.repeats[signature] += 1
                return
            cause = frozenset(word for word in finding.trigger if not _INCIDENTAL.fullmatch(word))
            if self.causes[signature]:
                finding.variant_of, finding.id = finding.id, f"{finding.id}-{digest(' '.join(sorted(cause)), 4)}"
            self.causes[signature].append(cause)
