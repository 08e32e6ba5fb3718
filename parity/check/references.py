"""Workers on the releases that a ledger describes."""

import sys
import threading
from dataclasses import replace
from importlib import metadata
from weakref import WeakKeyDictionary

from packaging.version import Version

from parity.errors import HarnessError, InputError
from parity.ledger.entries import release_of
from parity.runner.client import Worker
from parity.runner.target import find_target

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


def use_as_reference(worker: Worker, reference: Worker) -> str:
    """For a Flowfile that is running already, and may be no published release. Returns its release."""
    release = release_of(reference.about)
    with _lock:
        _started.setdefault(worker, {})[release] = reference
    return release


def _start(worker: Worker, release: str) -> Worker | None:
    version = Version(release).public
    try:
        for name in _places(worker, version):
            target = find_target(name)
            reference = Worker(
                replace(worker.target, name=target.name, packages=target.packages, plugin=None), worker.limits
            )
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
