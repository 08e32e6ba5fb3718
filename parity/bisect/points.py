"""What can be bisected: published releases, or the commits of a checkout. Each list runs from old to new."""

import io
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from packaging.version import Version

from parity.errors import InputError
from parity.runner import releases
from parity.runner.target import PACKAGES, Target, package_folders

_EXPORTED = (*PACKAGES, "shared", "tools", "pyproject.toml")


class Point(Protocol):
    def __str__(self) -> str: ...

    def target(self) -> AbstractContextManager[Target | None]:
        """This state of Flowfile, ready to import; None if it holds no Flowfile."""


@dataclass(frozen=True)
class Release:
    number: Version

    def __str__(self) -> str:
        return f"Flowfile {self.number}"

    def target(self) -> AbstractContextManager[Target]:
        return nullcontext(Target(str(self.number), (str(releases.fetch(self.number)),)))


@dataclass(frozen=True)
class Commit:
    checkout: Path
    id: str
    subject: str

    def __str__(self) -> str:
        return f"commit {self.id[:12]} ({self.subject})"

    @contextmanager
    def target(self) -> Iterator[Target | None]:
        """Exported to a folder of its own, so that no file, index, branch or hook of the checkout is touched."""
        names = _git(self.checkout, "ls-tree", "--name-only", self.id, "--", *_EXPORTED).decode().split()
        with tempfile.TemporaryDirectory(prefix="parity-commit-") as name:
            folder = Path(name).resolve()
            if names:
                archive = _git(self.checkout, "archive", "--format=zip", "-0", self.id, "--", *names)
                zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
            packages = package_folders(folder)
            yield Target(self.id[:12], packages) if packages else None


def releases_between(first: str | None, last: str | None) -> list[Release]:
    ends = [_release(name) if name else None for name in (first, last)]
    numbers = releases.published()
    for end in ends:
        if end and end not in numbers:
            raise InputError(f"there is no Flowfile {end}; choose from {', '.join(map(str, numbers))}")
    oldest, newest = ends[0] or numbers[0], ends[1] or numbers[-1]
    if oldest >= newest:
        raise InputError(f"--from {oldest} must be older than --to {newest}")
    return [Release(number) for number in numbers if oldest <= number <= newest]


def _release(name: str) -> Version:
    if number := releases.release_number(name):
        return number
    raise InputError(f"{name} is not a release number; to bisect commits, give a checkout with --flowfile")


def commits_between(checkout: Path, first: str | None, last: str | None) -> list[Commit]:
    """Along first parents, so that a merged branch is one step."""
    newest = _commit_id(checkout, last or "HEAD")
    log = _git(
        checkout, "log", "--first-parent", "--reverse", "--no-show-signature", "-z", "--format=%H %s", newest, "--"
    )
    entries = (entry.partition(" ") for entry in log.decode(errors="replace").split("\0") if entry)
    commits = [Commit(checkout, commit_id, subject) for commit_id, _, subject in entries]
    earlier = [commit.id for commit in commits[:-1]]
    oldest = _commit_id(checkout, first) if first else commits[0].id
    if oldest not in earlier:
        raise InputError(
            f"{checkout}: {first or 'the first commit'} is not an earlier commit on the line of {last or 'HEAD'}"
        )
    return commits[earlier.index(oldest) :]


def _commit_id(checkout: Path, name: str) -> str:
    _git(checkout, "rev-parse", "--git-dir")  # so that a folder outside a repository is named as that
    try:
        return _git(checkout, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}").decode().strip()
    except InputError as error:
        raise InputError(f"{checkout}: has no commit {name}") from error


def _git(checkout: Path, *words: str) -> bytes:
    try:
        done = subprocess.run(["git", "-C", checkout, *words], stdin=subprocess.DEVNULL, capture_output=True)
    except OSError as error:
        raise InputError(f"bisecting a checkout needs git: {error.strerror}") from error
    if done.returncode:
        raise InputError(
            f"{checkout}: {' '.join(done.stderr.decode(errors='replace').split()).removeprefix('fatal: ')}"
        )
    return done.stdout
