"""Copying a database that another program may have open, without opening it."""

import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from parity.errors import InputError

# The newest changes may stand in one of these alone. SQLite rebuilds its "-shm" file from the log.
_LOG_SUFFIXES = ("-wal", "-journal", ".wal")
_ATTEMPTS = 5


def copy_database(source: Path, target: Path, copy: Callable[[str, str], object] = shutil.copyfile) -> None:
    """Even a read-only connection leaves lock files beside an SQLite database, and changes those that are there."""
    source = source.resolve()
    for _ in range(_ATTEMPTS):
        before = _state(source)
        for suffix in _LOG_SUFFIXES:
            Path(f"{target}{suffix}").unlink(missing_ok=True)
        try:
            for suffix in before:
                copy(f"{source}{suffix}", f"{target}{suffix}")
        except OSError as error:
            if _state(source) == before:
                raise InputError(f"{source} cannot be copied: {error}") from error
        if _state(source) == before:
            return
    raise InputError(f"{source} kept changing while it was copied; try again when less is being written to it")


def _state(source: Path) -> dict[str, tuple[int, int]]:
    state = {}
    for suffix in ("", *_LOG_SUFFIXES):
        try:
            status = Path(f"{source}{suffix}").stat()
        except OSError as error:
            if not suffix:
                raise InputError(f"{source}: {error.strerror}") from error
        else:
            state[suffix] = (status.st_size, status.st_mtime_ns)
    return state


def copy_in_another_process(source: str, target: str) -> None:
    """For a process that may have the database open, as a test that imports Flowfile does.

    Closing a file drops every lock that the process holds on it, also those of its connections.
    """
    with open(target, "wb") as copy:
        done = subprocess.run(["cat", source], stdout=copy, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        raise OSError(done.stderr.strip())
