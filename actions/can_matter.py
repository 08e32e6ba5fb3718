"""Prints whether a pull request changes anything that a flow can run, or that decides how it is checked.

Usage: can_matter.py BASE FLOWFILE, in the head's checkout. It runs before the harness is installed.
"""

import subprocess
import sys
from pathlib import Path, PurePosixPath

sys.path.insert(0, str(Path(__file__).parents[1]))

from parity.adapter.layout import CHECKOUT_FOLDERS
from parity.config import project_setting

SETTINGS = ("poetry.lock", "pyproject.toml")


def files_of(checkout: str) -> set[bytes]:
    """Each with the hash of its content."""
    return set(subprocess.check_output(["git", "-C", checkout, "ls-tree", "-r", "-z", "HEAD"]).split(b"\0"))


def can_matter(file: PurePosixPath, flowfile: str) -> bool:
    if file.name in SETTINGS or file.parts[0] == ".github":
        return True
    for start in (Path(), Path(flowfile)):
        corpus, plugin = (project_setting(key, start) for key in ("corpus", "plugin"))
        if corpus and Path(file).resolve().is_relative_to(Path(*corpus).resolve()):
            return True
        if plugin and file.with_suffix("").as_posix().endswith(plugin[1].removesuffix(".py").replace(".", "/")):
            return True
    if not file.is_relative_to(flowfile):
        return False
    package, *below = file.relative_to(flowfile).parts
    return package in CHECKOUT_FOLDERS and below[:1] != ["tests"] and file.suffix != ".md"


if __name__ == "__main__":
    base, flowfile = sys.argv[1:]
    changed = {line.partition(b"\t")[2].decode(errors="replace") for line in files_of(base) ^ files_of(".")}
    print(str(any(can_matter(PurePosixPath(name), flowfile) for name in changed)).lower())
