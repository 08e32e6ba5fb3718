"""What can be bisected: published releases, or the commits of a checkout. Each list runs from old to new."""

from dataclasses import dataclass
from pathlib import Path

from packaging.version import Version

from parity.errors import InputError
from parity.runner import releases
from parity.runner.git import commit_id, git
from parity.runner.target import Target, at_commit


@dataclass(frozen=True)
class Release:
    number: Version

    def __str__(self) -> str:
        return f"Flowfile {self.number}"

    def target(self) -> Target:
        return Target(str(self.number), (str(releases.fetch(self.number)),))


@dataclass(frozen=True)
class Commit:
    checkout: Path
    id: str
    subject: str

    def __str__(self) -> str:
        return f"commit {self.id[:12]} ({self.subject})"

    def target(self) -> Target | None:
        return at_commit(self.checkout, self.id, Target(self.id[:12]))


Point = Release | Commit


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
    newest = commit_id(checkout, last or "HEAD")
    options = ["--first-parent", "--reverse", "--no-show-signature", "-z", "--format=%H %s"]
    log = git(checkout, "log", *options, newest, "--").decode(errors="replace")
    commits = []
    for line in filter(None, log.split("\0")):
        digest, _, subject = line.partition(" ")
        commits.append(Commit(checkout, digest, subject))
    earlier = [commit.id for commit in commits[:-1]]
    oldest = commit_id(checkout, first) if first else commits[0].id
    if oldest not in earlier:
        raise InputError(
            f"{checkout}: {first or 'the first commit'} is not an earlier commit on the line of {last or 'HEAD'}"
        )
    return commits[earlier.index(oldest) :]
