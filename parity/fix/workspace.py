"""The folder in which a fix is made, and the checks that its evidence is as the harness left it."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from parity.errors import InputError
from parity.fix.records import Baseline, Envelope, Manifest, Staged, Staging
from parity.fix.snapshots import Snapshots
from parity.ledger.entries import Ledger
from parity.runner.git import GitError
from parity.runner.target import Target, package_folders, plugin_of
from parity.storage import locked, recover

MARKER = ".parity-fix"
BASELINE, APPLIED, PACKAGE = "baseline", "applied", "package"
REPOSITORY = "source.git"
SCOREBOARD = "scoreboard.json"
PREPARE_AGAIN = "run `parity fix prepare` again with --replace"
STAGE_AGAIN = "run `parity fix stage` on it again with --replace"
_LISTED_NAMES = 3


def file_hashes(folder: Path) -> dict[str, str]:
    """Of a baseline's files. Git checks the source, and baseline.json seals itself."""
    hashes = {}
    for top in sorted(folder.iterdir()):
        if top.name in (REPOSITORY, "baseline.json"):
            continue
        for path in sorted(filter(Path.is_file, (top, *top.rglob("*")))):
            hashes[path.relative_to(folder).as_posix()] = hashlib.sha256(path.read_bytes()).hexdigest()
    return hashes


def target_in(source: Path, checkout: Path) -> Target:
    """A copy of the checkout's packages, with the checkout's plugin."""
    return Target(str(source), package_folders(source), plugin=plugin_of(package_folders(checkout)))


def corpus_copies(folder: Path, count: int) -> list[Path]:
    return [folder / "corpus" / str(number) for number in range(1, count + 1)]


def _some(names: list[str]) -> str:
    listed = ", ".join(names[:_LISTED_NAMES])
    if len(names) > _LISTED_NAMES:
        return f"{listed} and {len(names) - _LISTED_NAMES} more"
    return listed


@dataclass
class Workspace:
    folder: Path

    @cached_property
    def baseline(self) -> Baseline:
        """Checked against its hashes, file by file."""
        folder = self.folder / BASELINE
        if not folder.is_dir():
            raise InputError(f"{self.folder}: holds no baseline; run `parity fix prepare` first")
        baseline = Baseline.read(folder / "baseline.json", PREPARE_AGAIN)
        differing = file_hashes(folder).items() ^ baseline.files.items()
        if edited := sorted({name for name, _ in differing}):
            raise InputError(
                f"{folder}: the evidence was changed after it was frozen ({_some(edited)}); {PREPARE_AGAIN}"
            )
        try:
            self.snapshots.verify(baseline.tree)
        except GitError as error:
            raise InputError(f"{folder / REPOSITORY}: the frozen source is damaged; {PREPARE_AGAIN}") from error
        return baseline

    @property
    def snapshots(self) -> Snapshots:
        return Snapshots(self.folder / BASELINE / REPOSITORY)

    @property
    def corpus(self) -> list[Path]:
        return corpus_copies(self.folder / BASELINE, self.baseline.corpora)

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger.load(self.corpus).for_release(self.baseline.flowfile)

    def target_in(self, source: Path) -> Target:
        return target_in(source, Path(self.baseline.checkout))

    def envelope_path(self, gap: str, suffix: str = ".json") -> Path:
        return self.folder / BASELINE / "envelopes" / f"{gap}{suffix}"

    def envelope(self, gap: str) -> Envelope:
        return Envelope.read(self.envelope_path(gap), PREPARE_AGAIN, self.baseline.gaps[gap])

    def edits(self, source: Path, tree: str) -> str:
        """The files in which a folder differs from a snapshot; empty if there are none."""
        return _some(list(self.snapshots.changed(tree, self.snapshots.take(source))))

    def require_unedited_checkout(self) -> None:
        checkout = Path(self.baseline.checkout)
        if not checkout.is_dir():
            raise InputError(f"{checkout}: the checkout is gone; put it back, or {PREPARE_AGAIN}")
        if edited := self.edits(checkout, self.baseline.tree):
            raise InputError(
                f"{checkout}: the checkout was edited after `prepare` ({edited}); undo the edit, or {PREPARE_AGAIN}"
            )

    def staging(self) -> Staging:
        """Without what answers the envelopes of an earlier baseline."""
        path = self.folder / "staged.json"
        staging = Staging.read(path, "delete it and stage the candidates again") if path.exists() else Staging()
        current = [mark for mark in self.baseline.gaps.values() if mark in staging.candidates]
        staging.candidates = {mark: staging.candidates[mark] for mark in current}
        return staging

    def manifest(self, staging: Staging) -> Manifest:
        return Manifest(tree=self.baseline.tree, candidates=staging.candidates).seal()

    def manifest_path(self, manifest: Manifest) -> Path:
        return self.folder / "manifests" / f"{manifest.fingerprint}.json"

    def staged_path(self, fingerprint: str) -> Path:
        return self.folder / "staged" / f"{fingerprint}.json"

    def staged(self, fingerprint: str) -> Staged:
        remedy = f"a candidate must not change after staging: {STAGE_AGAIN}"
        return Staged.read(self.staged_path(fingerprint), remedy, fingerprint)


@contextmanager
def opened(folder: Path, create: bool = False) -> Iterator[Workspace]:
    """For one step at a time. A folder that holds anything else is never taken over."""
    folder = folder.resolve()
    try:
        if not (folder / MARKER).exists():
            if not create:
                raise InputError(f"{folder}: holds no baseline; run `parity fix prepare` first")
            if folder.exists() and any(folder.iterdir()):
                raise InputError(f"{folder}: holds other files; give a new or empty folder with --dir")
            folder.mkdir(parents=True, exist_ok=True)
            (folder / MARKER).touch()
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from error
    with locked(folder):
        for name in (BASELINE, APPLIED, PACKAGE):
            recover(folder / name)
        yield Workspace(folder)
