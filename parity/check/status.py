"""The status of one side of one case, and the exit status that follows from several."""

from collections.abc import Collection, Iterable
from enum import Enum


class Status(Enum):
    PASSED = "passed"  # every output was compared, and agrees
    WARNED = "warned"  # it agrees, with a deprecation or an order of columns that the ledger does not know
    KNOWN = "known"  # it diverges, and the ledger or the base accounts for that
    CHANGED = "changed"  # it diverges in another way than on the reference, and that does not block
    FAILED = "failed"  # it diverges, refuses, hangs or dies, and nothing accounts for that
    STALE = "stale"  # the ledger expects it to fail, and its bug is gone
    INCOMPLETE = "incomplete"  # there is code to ship, and some output of it was not compared
    NO_EXPORT = "no export"  # the exporter declines the flow, as it did before, or this release lacks the exporter
    BROKEN = "broken"  # the harness itself failed


INTERRUPTED = 130  # the exit status after Ctrl-C

# What each user lets pass. Whoever ships a script minds a known bug, and a maintainer minds a new warning.
FOR_SHIPPING = frozenset({Status.WARNED})
FOR_MAINTAINERS = frozenset({Status.KNOWN, Status.CHANGED})


def exit_status(statuses: Iterable[Status], tolerated: Collection[Status]) -> int:
    found = {Status.PASSED if status in tolerated else status for status in statuses}
    if found & {Status.FAILED, Status.STALE, Status.KNOWN, Status.CHANGED, Status.WARNED}:
        return 1
    if Status.BROKEN in found:
        return 3
    return 0 if Status.PASSED in found and Status.INCOMPLETE not in found else 2
