"""Which Flowfile is under test."""

from dataclasses import dataclass
from pathlib import Path

from parity.errors import InputError

_PACKAGES = ("flowfile", "flowfile_core", "flowfile_frame", "flowfile_worker", "flowfile_scheduler")


@dataclass(frozen=True)
class Target:
    name: str | None = None  # as the user gave it; None for the installed release
    packages: tuple[str, ...] = ()  # folders to import from first

    def __str__(self) -> str:
        return f"Flowfile {self.name}" if self.name else "the installed Flowfile"


def find_target(name: str | None) -> Target:
    """A source checkout, or a folder that holds the packages."""
    if not name:
        return Target()
    folder = Path(name).expanduser().resolve()
    if not folder.is_dir():
        raise InputError(f"--flowfile {name}: no such folder")
    # A checkout keeps most packages one level down, and `shared` at its root.
    nested = [folder / package for package in _PACKAGES if (folder / package / package / "__init__.py").is_file()]
    if not any((place / "flowfile_core" / "__init__.py").is_file() for place in [*nested, folder]):
        raise InputError(f"--flowfile {name}: holds no flowfile_core package")
    return Target(name, tuple(map(str, [*nested, folder])))
