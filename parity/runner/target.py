"""Which Flowfile is under test, and on which Polars its Polars script runs."""

import os
import shutil
import subprocess
import sys
import tempfile
import weakref
from dataclasses import dataclass, replace
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from packaging.version import Version

from parity.adapter.layout import CHECKOUT_FOLDERS, CORE
from parity.config import project_setting
from parity.errors import InputError, blaming
from parity.rendering import last_line
from parity.runner import git, releases

OLDEST_POLARS = Version("1.39")  # on which the comparison itself runs
PROBE_SECONDS = 120  # for another Python to import Polars
_PROBE = """
import sys
if sys.version_info < (3, 10):
    sys.exit("Python 3.10 or later is needed")
import polars
print(polars.__version__, sys.executable)
"""


@dataclass(frozen=True)
class ScriptPolars:
    """Where the Polars script runs."""

    name: str  # as the user gave it
    python: str
    folder: str | None = None  # a fetched release, which then is all that the script can import


@dataclass(frozen=True)
class Target:
    name: str | None = None  # as the user gave it; None for the installed release
    packages: tuple[str, ...] = ()  # folders to import from first
    polars: ScriptPolars | None = None  # None for the Polars that Flowfile uses
    plugin: str | None = None  # the file in which its repository tells the adapter of new names

    def __str__(self) -> str:
        return f"Flowfile {self.name}" if self.name else "the installed Flowfile"


def find_target(name: str | None, polars: str | None = None) -> Target:
    """What --flowfile and --polars name. A release is fetched if need be."""
    if Version(installed := metadata.version("polars")) < OLDEST_POLARS:
        raise InputError(
            f"this environment has Polars {installed}, and flowfile-parity needs {OLDEST_POLARS} or later. Upgrade it "
            "here, or leave it as it is: install flowfile-parity elsewhere, and give this environment to --polars"
        )
    packages: tuple[str, ...] = ()
    if name:
        with blaming(f"--flowfile {name}"):
            packages = _folder_or_release(name)
            if not packages:
                raise InputError(_why_no_folder(name, "no such folder, and not a release number"))
    plugin = None if name and releases.release_number(name) else plugin_of(packages) or _plugin_named_in(Path.cwd())
    return Target(name or None, packages, _find_polars(polars) if polars else None, plugin)


def find_base(name: str, head: Target) -> Target:
    """What --against names: a folder, a release, or a git ref of the checkout under test."""
    with blaming(f"--against {name}"):
        if packages := package_folders(Path(name).expanduser().resolve()):
            return replace(head, name=name, packages=packages, plugin=plugin_of(packages))
        checkout = _checkout_of(head)
        # A checkout's own tag, such as v0.23.3, is at hand and needs no package index.
        if checkout and (commit := _commit_or_none(checkout, name)):
            if base := at_commit(checkout, commit, replace(head, name=name)):
                return base
            raise InputError("that commit holds no flowfile_core package")
        if packages := _folder_or_release(name):
            return replace(head, name=name, packages=packages, plugin=None)
        if checkout:
            raise InputError(_why_no_folder(name, f"not a folder, a release number or a git ref of {checkout}"))
        raise InputError(
            _why_no_folder(name, "no such folder, and not a release number; a git ref needs --flowfile CHECKOUT")
        )


def at_commit(checkout: Path, commit: str, target: Target) -> Target | None:
    """The target with a commit's code and plugin, which are unpacked for as long as it lasts. None without Flowfile."""
    folder = Path(tempfile.mkdtemp(prefix="parity-commit-")).resolve()
    try:
        git.export_commit(checkout, commit, folder, [*CHECKOUT_FOLDERS, "pyproject.toml"])
        if setting := project_setting("plugin", folder):
            git.export_commit(checkout, commit, folder, [_plugin_file(setting[1])])
        packages = package_folders(folder)
        target = replace(target, packages=packages, plugin=plugin_of(packages))
    finally:
        weakref.finalize(target, shutil.rmtree, folder, ignore_errors=True)
    return target if packages else None


def package_folders(folder: Path) -> tuple[str, ...]:
    """Where to import Flowfile from; nowhere if the folder does not hold it."""
    # A checkout keeps most packages one level down, and `shared` at its root.
    places = [folder / name for name in CHECKOUT_FOLDERS if (folder / name / name / "__init__.py").is_file()]
    places.append(folder)
    if not any((place / CORE / "__init__.py").is_file() for place in places):
        return ()
    return tuple(map(str, places))


def plugin_of(packages: tuple[str, ...]) -> str | None:
    """That of the repository in which these folders lie. A release in a virtual environment is no part of one."""
    if not packages or "site-packages" in Path(packages[-1]).parts:
        return None
    return _plugin_named_in(Path(packages[-1]))


def _plugin_named_in(start: Path) -> str | None:
    if (setting := project_setting("plugin", start)) is None:
        return None
    project, module = setting
    files = (Path(folder, _plugin_file(module)) for folder in (str(project), *package_folders(project)))
    if (found := next(filter(Path.is_file, files), None)) is None:
        raise InputError(f"{project / 'pyproject.toml'}: tool.parity.plugin: there is no {_plugin_file(module)}")
    return str(found)


def _plugin_file(module: str) -> str:
    return f"{module.removesuffix('.py').replace('.', '/')}.py"


def _folder_or_release(name: str) -> tuple[str, ...]:
    if packages := package_folders(Path(name).expanduser().resolve()):
        return packages
    if release := releases.release_number(name):
        return (str(releases.fetch(release)),)
    return ()


def _why_no_folder(name: str, if_absent: str) -> str:
    return "holds no flowfile_core package" if Path(name).expanduser().is_dir() else if_absent


def _checkout_of(head: Target) -> Path | None:
    """The checkout that --flowfile names, or the one from which Flowfile is installed as editable."""
    installed = find_spec(CORE)
    if head.packages:
        folder = Path(head.packages[-1])
    elif installed and installed.origin:
        folder = Path(installed.origin).parents[2]
    else:
        return None
    return folder if (folder / ".git").exists() else None


def _commit_or_none(checkout: Path, name: str) -> str | None:
    if shutil.which("git") is None and releases.release_number(name):
        return None
    try:
        return git.commit_id(checkout, name)
    except git.GitError:
        return None


def _find_polars(name: str) -> ScriptPolars:
    with blaming(f"--polars {name}"):
        if release := releases.release_number(name, releases.POLARS):
            return ScriptPolars(name, sys.executable, str(releases.fetch(release, releases.POLARS)))
        return ScriptPolars(name, _python_with_polars(name))


def _python_with_polars(name: str) -> str:
    """The interpreter itself: a launcher such as pyenv's would not work in the worker's private home."""
    path = Path(name).expanduser()
    program = shutil.which(str(path / "bin" / "python") if path.is_dir() else os.path.expanduser(name))
    if program is None:
        raise InputError("not a release number, a Python or a virtual environment")
    try:
        probe = subprocess.run(
            [program, "-B", "-c", _PROBE], input="", capture_output=True, text=True, timeout=PROBE_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise InputError(f"cannot be run: {error}") from error
    version, _, python = last_line(probe.stdout).partition(" ")
    if probe.returncode or not Path(python).is_file():
        raise InputError(f"cannot import Polars: {last_line(probe.stderr) or 'it is not a Python'}")
    releases.release_number(version, releases.POLARS)  # refuses one that is too old
    return python
