"""Snapshots of Flowfile's source and patches to them, as trees in a git repository of the harness's own."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from parity.adapter.layout import CHECKOUT_FOLDERS
from parity.runner.git import git, listed_names

_VERSIONED = "pyproject.toml"  # an early checkout says only here which release it is
_CLUTTER = ("__pycache__", "node_modules")


def _source_files(checkout: Path) -> list[str]:
    """What is in the packages' folders, without what the checkout ignores."""
    if (checkout / ".git").exists():
        names = listed_names(
            git(checkout, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *CHECKOUT_FOLDERS)
        )
    else:
        paths = (path.relative_to(checkout) for folder in CHECKOUT_FOLDERS for path in (checkout / folder).rglob("*"))
        names = [str(path) for path in paths if not any(part.startswith(".") for part in path.parts)]
    names = [name for name in names if set(_CLUTTER).isdisjoint(name.split("/"))]
    return [name for name in (*names, _VERSIONED) if (checkout / name).is_file()]


@dataclass
class Snapshots:
    repository: Path

    @classmethod
    def create(cls, repository: Path) -> "Snapshots":
        (repository / "info").mkdir(parents=True)
        snapshots = cls(repository)
        snapshots._run("init", "--bare", "--quiet", "--template=")
        # Byte for byte, whatever the checkout's own .gitattributes say.
        (repository / "info/attributes").write_text("* -text -filter -ident -working-tree-encoding\n")
        return snapshots

    def _run(self, *words: object, given: bytes = b"", **variables: str) -> bytes:
        """Free of the user's git settings, which could change how a patch applies or is written."""
        own = {"GIT_DIR": str(self.repository), "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        folder = Path(variables.get("GIT_WORK_TREE", self.repository))
        return git(folder, *words, given=given, **own, **variables)

    @contextmanager
    def _index(self, tree: str = "--empty") -> Iterator[str]:
        with tempfile.TemporaryDirectory(prefix="parity-") as folder:
            self._run("read-tree", tree, GIT_INDEX_FILE=f"{folder}/index")
            yield f"{folder}/index"

    def take(self, checkout: Path) -> str:
        """The hash of a tree that holds the checkout's source as it is now, committed or not."""
        names = b"".join(os.fsencode(name) + b"\0" for name in _source_files(checkout))
        with self._index() as index:
            add = ("update-index", "--add", "-z", "--stdin")
            self._run(*add, given=names, GIT_INDEX_FILE=index, GIT_WORK_TREE=str(checkout))
            return self._run("write-tree", GIT_INDEX_FILE=index).decode().strip()

    def verify(self, tree: str) -> None:
        self._run("fsck", "--no-dangling", tree)

    def restore(self, tree: str, folder: Path) -> Path:
        folder.mkdir(parents=True)
        with self._index(tree) as index:
            self._run("checkout-index", "--all", GIT_INDEX_FILE=index, GIT_WORK_TREE=str(folder))
        return folder

    def named_in(self, patch: str) -> list[str]:
        """The files that a patch would write, whether or not it applies."""
        lines = listed_names(self._run("apply", "--numstat", "-z", given=patch.encode(errors="replace")))
        return [line.split("\t", 2)[-1] for line in lines]

    def patched(self, tree: str, patch: str) -> str:
        with self._index(tree) as index:
            self._run("apply", "--cached", given=patch.encode(errors="replace"), GIT_INDEX_FILE=index)
            return self._run("write-tree", GIT_INDEX_FILE=index).decode().strip()

    def changed(self, old: str, new: str) -> dict[str, str]:
        """Each file that differs, with its new mode."""
        fields = listed_names(self._run("diff-tree", "-r", "-z", "--no-renames", old, new))
        return {name: details.split()[1] for details, name in zip(fields[::2], fields[1::2], strict=True)}

    def diff(self, old: str, new: str) -> bytes:
        return self._run("diff-tree", "--patch", "--binary", old, new)

    def holding(self, path: Path) -> str:
        """A tree with just this file, or an empty one if there is no such file."""
        listing = b""
        if path.exists():
            blob = self._run("hash-object", "-w", "--stdin", given=path.read_bytes()).strip()
            listing = b"100644 blob %s\t%s\n" % (blob, os.fsencode(path.name))
        return self._run("mktree", given=listing).decode().strip()
