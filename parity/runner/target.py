"""Which Flowfile is under test."""

from dataclasses import dataclass
from pathlib import Path

from parity.errors import InputError

PACKAGES = ("flowfile", "flowfile_core", "flowfile_frame", "flowfile_worker", "flowfile_scheduler")


@dataclass(frozen=True)
class Target:
    name: str | None = None  # as the user gave it; None for the installed release
    packages: tuple[str, ...] = ()  # folders to import from first

    def __str__(self) -> str:
        return f"Flowfile {self.name}" if self.name else "the installed Flowfile"


def find_target(name: str | None) -> Target:
    """A source checkout, a folder that holds the packages, or a release number, which is fetched if need be."""
    if not name:
        return Target()
    folder = Path(name).expanduser().resolve()
    if packages := package_folders(folder):
        return Target(name, packages)
    from parity.runner.releases import fetch, release_number

    if release := release_number(name):
        return Target(name, (str(fetch(release)),))
    problem = "holds no flowfile_core package" if folder.is_dir() else "no such folder, and not a release number"
    raise InputError(f"--flowfile {name}: {problem}")


def package_folders(folder: Path) -> tuple[str, ...]:
    """Where to import Flowfile from; nowhere if the folder does not hold it."""
    # A checkout keeps most packages one level down, and `shared` at its root.
    places = [*(folder / name for name in PACKAGES if (folder / name / name / "__init__.py").is_file()), folder]
    return tuple(map(str, places)) if any((p / "flowfile_core" / "__init__.py").is_file() for p in places) else ()
