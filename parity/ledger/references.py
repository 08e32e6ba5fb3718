"""Whether another Flowfile fails in just the same way: the release of a ledger entry, or the base of --against."""

import sys
import threading
from dataclasses import replace
from importlib import metadata
from weakref import WeakKeyDictionary

from packaging.version import Version

from parity.errors import HarnessError, InputError
from parity.ledger.entries import release_of
from parity.outcome import Divergence, Likeness, Outcome, Request, Verdict
from parity.runner.client import Worker
from parity.runner.target import find_target

# With these, a release says nothing about the failure: it cannot run the flow.
_NO_ANSWER = (Verdict.REFUSED, Verdict.UNSUPPORTED, Verdict.NEEDS_SERVICE, Verdict.KILLED)
_RERUNS = 3  # in which wrong values must stay the same, to count as fixed

# A worker serves one thread, so each has its own references. They end with it.
_started: WeakKeyDictionary[Worker, dict[str, Worker | None]] = WeakKeyDictionary()
_unavailable: set[str] = set()
_lock = threading.Lock()


def is_release(worker: Worker, release: str) -> bool:
    """A patched copy keeps its version, so the hash of the source decides, where the release has one."""
    wanted, found = Version(release), Version(release_of(worker.about))
    return found == wanted if wanted.local else found.public == wanted.public


def reference_for(worker: Worker, release: str) -> Worker | None:
    """A worker on that release, started when it is first needed. None, said once, if the release cannot be had."""
    with _lock:
        references = _started.setdefault(worker, {})
    if release not in references:
        references[release] = None if release in _unavailable else _start(worker, release)
    return references[release]


def _start(worker: Worker, release: str) -> Worker | None:
    version = Version(release).public
    try:
        for name in _places(worker, version):
            target = find_target(name)
            reference = Worker(replace(worker.target, name=target.name, packages=target.packages), worker.limits)
            if is_release(reference, release):
                return reference
            reference.close()
        problem = "the published release has other source than the one on which the ledger was pinned"
    except (InputError, HarnessError) as error:
        problem = str(error).splitlines()[0]
    with _lock:
        if release not in _unavailable:
            _unavailable.add(release)
            print(
                f"parity: without Flowfile {version}, a regression cannot be told from a known bug: {problem}",
                file=sys.stderr,
            )
    return None


def _places(worker: Worker, version: str) -> list[str | None]:
    """The installed Flowfile if it may be that release, which saves a download."""
    try:
        installed = metadata.version("flowfile")
    except metadata.PackageNotFoundError:
        installed = None
    return [None, version] if installed == version and worker.target.packages else [version]


def fails_alike(here: Worker, there: Worker, cause: Divergence) -> bool | None:
    """Whether the other Flowfile fails in just this way on the divergence's small case. None if it cannot run that."""
    outcome = _look(there, cause)
    if outcome.verdict in _NO_ANSWER:
        return None
    theirs = outcome.find(cause, Likeness.SYMPTOM)
    if theirs is None:
        return False
    # Wrong values that differ from run to run are alike only if they do so on both.
    return theirs.same_as(cause, Likeness.VALUES) or (_varies(there, theirs) and _varies(here, cause))


def _varies(worker: Worker, cause: Divergence) -> bool:
    return any(_look(worker, cause).find(cause, Likeness.VALUES) is None for _ in range(_RERUNS))


def _look(worker: Worker, cause: Divergence) -> Outcome:
    try:
        return worker.look(cause.case, Request((cause.side,))).outcomes[cause.side]
    except InputError as error:
        return Outcome(cause.side, Verdict.UNSUPPORTED, str(error), compared=False)
