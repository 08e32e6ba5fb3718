"""Published releases of Flowfile, fetched with pip into a cache.

A release is only unpacked, never installed, and runs over the dependencies of the current environment.
"""

import csv
import os
import re
import shutil
import stat
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from filelock import FileLock
from packaging.version import Version

from parity.errors import InputError

OLDEST = Version("0.12.2")
CACHE_VARIABLE = "PARITY_CACHE"
_NUMBER = re.compile(r"v?\d+(\.\d+)+((a|b|rc|\.post|\.dev)\d+)?", re.ASCII)
# Without these, pip writes to the user's home, and takes minutes to give up when there is no network.
_PIP_OPTIONS = ("--no-cache-dir", "--disable-pip-version-check", "--no-input", "--retries=2", "--only-binary=:all:")


def release_number(name: str) -> Version | None:
    """None if the name is not a release number. Raises InputError for one that is too old."""
    if not _NUMBER.fullmatch(name):
        return None
    if Version(name) < OLDEST:
        raise InputError(f"Flowfile {name} is too old: {OLDEST} and later are supported")
    return Version(name)


def published() -> list[Version]:
    """The supported releases that the package index offers, oldest first."""
    answer = _pip("index", "versions", "flowfile")
    if releases := _listed(r"Available versions: (.*)", answer.stdout):
        return releases
    raise InputError(f"the releases of Flowfile cannot be listed: {_trouble(answer)}")


def fetch(release: Version) -> Path:
    """The folder that holds the release's packages. Any number of processes may ask at once."""
    try:
        folder = _cache() / f"flowfile-{release}-{sys.implementation.cache_tag}"
        if not _is_whole(folder):
            with FileLock(f"{folder}.lock"):
                if not _is_whole(folder):
                    _download(release, folder)
    except OSError as error:
        raise InputError(
            f"Flowfile {release} cannot be cached in {error.filename or 'the cache'}: {error.strerror}; "
            f"set {CACHE_VARIABLE} to another folder"
        ) from error
    return folder


def _cache() -> Path:
    if chosen := os.environ.get(CACHE_VARIABLE):
        folder = Path(chosen).expanduser().resolve()
        folder.mkdir(parents=True, exist_ok=True)
        return folder
    folder = Path(tempfile.gettempdir()).resolve() / f"flowfile-parity-{os.getuid()}"  # not in the user's home
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()  # its content is run as code, and anyone could have made it first
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.getuid() or status.st_mode & 0o022:
        raise InputError(f"{folder}: others can write to this cache; remove it, or set {CACHE_VARIABLE}")
    return folder


def _is_whole(folder: Path) -> bool:
    """Cleaners of the temporary folder remove old files one by one."""
    try:
        record = next(folder.glob("*.dist-info/RECORD")).read_text(encoding="utf-8")
    except (StopIteration, OSError):
        return False
    return all(os.path.exists(os.path.join(folder, row[0])) for row in csv.reader(record.splitlines()) if row)


def _download(release: Version, folder: Path) -> None:
    print(f"Fetching Flowfile {release} into {folder}", file=sys.stderr)
    draft = folder.with_name(f".{folder.name}")  # ours while the lock is held
    shutil.rmtree(draft, ignore_errors=True)
    try:
        answer = _pip("download", "--no-deps", "--dest", str(draft), f"flowfile=={release}")
        if answer.returncode:
            offered = _listed(r"\(from versions: (.*)\)", answer.stderr)
            if offered and release not in offered:
                raise InputError(f"there is no Flowfile {release}; choose from {', '.join(map(str, offered))}")
            raise InputError(f"Flowfile {release} cannot be fetched: {_trouble(answer)}")
        with zipfile.ZipFile(next(draft.glob("*.whl"))) as wheel:
            wheel.extractall(draft / "packages")
        # A worker writes no bytecode, and starts in less than half the time with it.
        subprocess.run([sys.executable, "-m", "compileall", "-qq", draft / "packages"], capture_output=True)
        shutil.rmtree(folder, ignore_errors=True)
        (draft / "packages").rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _pip(*words: str) -> "subprocess.CompletedProcess[str]":
    """With the user's own index, proxy and certificates."""
    command = [sys.executable, "-m", "pip", *words, *_PIP_OPTIONS]
    # pip asks rustc for its version, and rustup's rustc then makes a folder in the home.
    environment = os.environ | {"RUSTUP_HOME": os.devnull}
    return subprocess.run(command, input="", env=environment, capture_output=True, text=True, errors="replace")


def _listed(pattern: str, output: str) -> list[Version]:
    found = re.search(pattern, output)
    numbers = [Version(name) for name in (found[1].split(", ") if found else []) if _NUMBER.fullmatch(name)]
    return sorted(number for number in numbers if number >= OLDEST)


def _trouble(answer: "subprocess.CompletedProcess[str]") -> str:
    last = answer.stderr.strip().rpartition("\n")[2].removeprefix("ERROR: ")
    if "No matching distribution" in last:  # pip says this when it reaches no index at all
        return "pip reached no package index that offers it; check the network and pip's settings"
    return f"pip says: {last}"
