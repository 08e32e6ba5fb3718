"""Published releases of Flowfile and of Polars, fetched with pip into a cache.

A release is only unpacked, never installed. Flowfile then runs over the dependencies of the current environment.
"""

import csv
import os
import re
import stat
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from packaging.version import Version

from parity.errors import InputError
from parity.rendering import last_line
from parity.storage import recover, replacing

CACHE_VARIABLE = "PARITY_CACHE"
_NUMBER = re.compile(r"v?\d+(\.\d+)+((a|b|rc|\.post|\.dev)\d+)?", re.ASCII)
# Without these, pip writes to the user's home, and takes minutes to give up when there is no network.
_PIP_OPTIONS = ("--no-cache-dir", "--disable-pip-version-check", "--no-input", "--retries=2", "--only-binary=:all:")


@dataclass(frozen=True)
class Project:
    name: str
    oldest: Version
    with_dependencies: bool
    extra: str = ""  # of the package, to be fetched with it


FLOWFILE = Project("Flowfile", Version("0.12.2"), with_dependencies=False)
# Its native part is a package of its own. An early release writes an Enum that today's reads as a Categorical.
POLARS = Project("Polars", Version("1.20.0"), with_dependencies=True, extra="excel")


def release_number(name: str, project: Project = FLOWFILE) -> Version | None:
    """None if the name is not a release number. Raises InputError for one that is too old."""
    if not _NUMBER.fullmatch(name):
        return None
    if Version(name) < project.oldest:
        raise InputError(f"{project.name} {name} is too old: {project.oldest} and later are supported")
    return Version(name)


def published() -> list[Version]:
    """The supported releases of Flowfile that the package index offers, oldest first."""
    answer = _pip("index", "versions", "flowfile")
    if releases := _listed(FLOWFILE, r"Available versions: (.*)", answer.stdout):
        return releases
    raise InputError(f"the releases of Flowfile cannot be listed: {_trouble(answer)}")


def fetch(release: Version, project: Project = FLOWFILE) -> Path:
    """The folder that holds the release's packages. Any number of processes may ask at once."""
    try:
        words = (project.name.lower(), project.extra, str(release), sys.implementation.cache_tag)
        folder = _cache() / "-".join(filter(None, words))
        if not _is_whole(folder):
            with FileLock(f"{folder}.lock"):
                recover(folder)
                if not _is_whole(folder):
                    _download(project, release, folder)
    except OSError as error:
        raise InputError(
            f"{project.name} {release} cannot be cached in {error.filename or 'the cache'}: {error.strerror}; "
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
        records = [(info / "RECORD").read_text(encoding="utf-8") for info in folder.glob("*.dist-info")]
    except OSError:
        return False
    names = [row[0] for record in records for row in csv.reader(record.splitlines()) if row]
    return bool(names) and all(os.path.exists(os.path.join(folder, name)) for name in names)


def _download(project: Project, release: Version, folder: Path) -> None:
    print(f"Fetching {project.name} {release} into {folder}", file=sys.stderr)
    with replacing(folder) as draft, tempfile.TemporaryDirectory(dir=draft) as wheels:
        extra = f"[{project.extra}]" if project.extra else ""
        words = ["download", "--dest", wheels, f"{project.name.lower()}{extra}=={release}"]
        if not project.with_dependencies:
            words.append("--no-deps")
        answer = _pip(*words)
        if answer.returncode:
            offered = _listed(project, r"\(from versions: (.*)\)", answer.stderr)
            if offered and release not in offered:
                python = f"Python {sys.version_info.major}.{sys.version_info.minor}"
                choices = ", ".join(map(str, offered))
                raise InputError(f"there is no {project.name} {release} for {python}; choose from {choices}")
            raise InputError(f"{project.name} {release} cannot be fetched: {_trouble(answer)}")
        for path in Path(wheels).glob("*.whl"):
            with zipfile.ZipFile(path) as wheel:
                wheel.extractall(draft)
        # A worker writes no bytecode, and starts in less than half the time with it.
        subprocess.run([sys.executable, "-m", "compileall", "-qq", draft], capture_output=True)


def _pip(*words: str) -> "subprocess.CompletedProcess[str]":
    """With the user's own index, proxy and certificates."""
    command = [sys.executable, "-m", "pip", *words, *_PIP_OPTIONS]
    # pip asks rustc for its version, and rustup's rustc then makes a folder in the home.
    environment = os.environ | {"RUSTUP_HOME": os.devnull}
    return subprocess.run(command, input="", env=environment, capture_output=True, text=True, errors="replace")


def _listed(project: Project, pattern: str, output: str) -> list[Version]:
    found = re.search(pattern, output)
    names = found[1].split(", ") if found else []
    numbers = [Version(name) for name in names if _NUMBER.fullmatch(name)]
    return sorted(number for number in numbers if number >= project.oldest)


def _trouble(answer: "subprocess.CompletedProcess[str]") -> str:
    last = last_line(answer.stderr).removeprefix("ERROR: ")
    if "No matching distribution" in last:  # pip says this when it reaches no index at all
        return "pip reached no package index that offers it; check the network and pip's settings"
    return f"pip says: {last}"
