"""Whether another Flowfile fails in just the same way: the release of a ledger entry, or the base of --against."""

import sys
import threading
from dataclasses import replace
from importlib import metadata
from weakref import WeakKeyDictionary

from packaging.version import Version

from parity.errors import HarnessError, InputError
from parity.ledger.entries import release_of
from parity.ledger.lab import Lab, Scene
from parity.outcome import Verdict
from parity.runner.client import Worker
from parity.runner.target import find_target

# With these, a release says nothing about the failure: it cannot run the flow.
_NO_ANSWER = (Verdict.REFUSED, Verdict.UNSUPPORTED, Verdict.NEEDS_SERVICE, Verdict.KILLED)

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


def fails_alike(here: Lab, there: Lab, scene: Scene) -> bool | None:
    """None if the other Flowfile cannot run even the failing node on its own."""
    answer = _same(there, scene)
    # The rest of the flow may be what the other release lacks, or fails on first.
    isolated = None if answer else here.isolated(scene)
    if isolated is None:
        return answer
    answer = _same(there, isolated)
    # So may the nodes above, and they may leave their rows to chance.
    if answer is None or (not answer and not all(table.ordered for table in scene.cause.inputs)):
        frozen = here.on_tables(isolated)
        if frozen and frozen.cause.signature == scene.cause.signature:
            answer = _same(there, frozen)
    if answer is False and _varies(here, there, isolated):
        return True
    return answer


def _same(there: Lab, scene: Scene) -> bool | None:
    if there.outcome(scene.case, scene.cause.side).verdict in _NO_ANSWER:
        return None
    theirs = there.again(scene.case, scene.cause)
    return theirs is not None and theirs.cause.digest == scene.cause.digest


def _varies(here: Lab, there: Lab, scene: Scene) -> bool:
    """Whether both fail with one signature, and the wrong values differ from run to run anyway."""
    if there.again(scene.case, scene.cause) is None:
        return False
    rerun = Lab(here.worker, strict=here.strict).again(scene.case, scene.cause)
    return rerun is not None and rerun.cause.digest != scene.cause.digest
