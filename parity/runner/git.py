"""Running git."""

import io
import os
import subprocess
import zipfile
from collections.abc import Sequence
from pathlib import Path

from parity.errors import InputError


class GitError(InputError):
    """Git declined. The message is git's own."""


def git(folder: Path, *words: object, given: bytes = b"", **variables: str) -> bytes:
    """What a git command prints. `given` is its input, and `variables` are added to its environment."""
    # Inside a hook, git's own variables would lead to another repository than the one in `folder`.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"LC_ALL": "C", **variables}
    command = ["git", "-C", str(folder), *map(str, words)]
    try:
        done = subprocess.run(command, input=given, capture_output=True, env=environment)
    except FileNotFoundError as error:
        raise InputError("this needs git, which is not on the PATH") from error
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines()
        raise GitError("; ".join(line.removeprefix("error: ").removeprefix("fatal: ") for line in lines))
    return done.stdout


def listed_names(listing: bytes) -> list[str]:
    """The items that a command printed with `-z`."""
    return [os.fsdecode(name) for name in listing.split(b"\0") if name]


def commit_id(checkout: Path, ref: str) -> str:
    try:
        git(checkout, "rev-parse", "--git-dir")
    except GitError as error:
        raise GitError(f"{checkout}: {error}") from error
    try:
        return git(checkout, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}").decode().strip()
    except GitError as error:
        raise GitError(f"{checkout}: has no commit {ref}") from error


def export_commit(checkout: Path, commit: str, folder: Path, paths: Sequence[str]) -> None:
    """Unpack those of `paths` that the commit has. No file, index, branch or hook of the checkout is touched."""
    present = listed_names(git(checkout, "ls-tree", "--name-only", "-z", commit, "--", *paths))
    if present:
        archive = git(checkout, "archive", "--format=zip", "-0", commit, "--", *present)
        zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
