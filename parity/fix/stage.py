"""Taking in candidates: what a patch may touch, and the staged set."""

import re
from collections.abc import Sequence
from pathlib import Path

from parity.adapter.layout import CHECKOUT_FOLDERS, CORE, is_exporter_source
from parity.errors import InputError, validating
from parity.fix.records import CANDIDATE, Candidate, NeedsInput, Resolved, Staged, Staging, read_versioned
from parity.fix.workspace import STAGE_AGAIN, Workspace
from parity.runner.git import GitError

QUESTION_WORDS = 5  # fewer cannot say what is to be decided
_FORBIDDEN = {
    r"(^|/)\.\.(/|$)|^/": "which is outside the checkout",
    r"(^|/)(tests?|corpus|reports)/|(^|/)(conftest\.py|test_[^/]*\.py|ledger\.yaml|(baseline|scoreboard)\.json)$": (
        "which holds expectations; the harness writes the tests and the ledger update"
    ),
    r"\.py[ic]$": "which is generated; change its source instead",
    rf"^(?!({'|'.join(CHECKOUT_FOLDERS)})/)": (
        f"which is outside the checkout's packages ({', '.join(CHECKOUT_FOLDERS)})"
    ),
}
_PLAIN_MODES = ("100644", "100755", "000000")  # a file, or its removal


def read_candidate(path: Path) -> Candidate:
    with validating(f"{path}: not a valid candidate"):
        candidate = CANDIDATE.validate_python(read_versioned(path))
    if isinstance(candidate, NeedsInput) and len(candidate.question.split()) < QUESTION_WORDS:
        raise InputError(f"{path}: question: say concretely what has to be decided")
    if isinstance(candidate, Resolved):
        candidate.patch, candidate.patch_file = _patch_text(path, candidate), None
    return candidate


def _patch_text(path: Path, candidate: Resolved) -> str:
    if bool(candidate.patch) == bool(candidate.patch_file):
        raise InputError(f"{path}: a resolved candidate needs either patch or patch_file")
    try:
        text = candidate.patch or (path.parent / str(candidate.patch_file)).read_bytes().decode()
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: patch_file {candidate.patch_file} cannot be read: {error}") from error
    # Git ends its own lines with LF even in a patch to a CRLF file, so a CR there means that all were converted.
    if re.search(r"^\+\+\+ .*\r$", text, re.MULTILINE):
        text = text.replace("\r\n", "\n")
    return text.removeprefix("\ufeff").removesuffix("\n") + "\n"


def stage(workspace: Workspace, paths: Sequence[Path], replace: bool) -> list[str]:
    """All of the candidates or none. Returns the gaps whose candidate is new."""
    workspace.require_unedited_checkout()
    staging, gaps = workspace.staging(), {mark: gap for gap, mark in workspace.baseline.gaps.items()}
    fresh: dict[str, Staged] = {}
    given: dict[str, Path] = {}
    for path in dict.fromkeys(paths):
        candidate = read_candidate(path)
        mark = candidate.fingerprint
        if mark not in gaps:
            known = ", ".join(f"{mark} ({gap})" for mark, gap in gaps.items())
            raise InputError(f"{path}: no envelope of this baseline has the fingerprint {mark!r}; they are {known}")
        if given.setdefault(mark, path) != path:
            raise InputError(f"{path}: {given[mark]} answers {gaps[mark]} too; give one candidate per gap")
        files = _checked_files(workspace, path, candidate) if isinstance(candidate, Resolved) else []
        staged = Staged(gap=gaps[mark], candidate=candidate, files=files).seal()
        if replace or mark not in staging.candidates:
            fresh[mark] = staged
        elif staging.candidates[mark] != staged.fingerprint:
            raise InputError(f"{path}: another candidate is staged for {staged.gap}; give --replace to take this one")
    changed = [staged.gap for mark, staged in fresh.items() if staging.candidates.get(mark) != staged.fingerprint]
    for mark, staged in fresh.items():
        staged.write(workspace.staged_path(staged.fingerprint))
        staging.candidates[mark], staging.origins[mark] = staged.fingerprint, str(given[mark].resolve())
    if fresh:
        manifest = workspace.manifest(staging)
        manifest.write(workspace.manifest_path(manifest))
        staging.write(workspace.folder / "staged.json")
    return changed


def _checked_files(workspace: Workspace, path: Path, candidate: Resolved) -> list[str]:
    snapshots, tree = workspace.snapshots, workspace.baseline.tree
    try:
        _require_allowed(path, snapshots.named_in(candidate.patch))
        changed = snapshots.changed(tree, snapshots.patched(tree, candidate.patch))
    except GitError as error:
        raise InputError(f"{path}: the patch does not apply to the baseline: {error}") from error
    _require_allowed(path, list(changed))  # a renamed file's old name shows only here
    if not changed:
        raise InputError(f"{path}: the patch changes nothing")
    if links := [name for name, mode in changed.items() if mode not in _PLAIN_MODES]:
        raise InputError(f"{path}: the patch makes {links[0]} a link, which could lead outside the checkout")
    # A checkout keeps the package one level down.
    imported = {name: name.replace(f"{CORE}/{CORE}/", f"{CORE}/", 1) for name in changed}
    engine = [name for name in changed if not is_exporter_source(imported[name])]
    if engine and candidate.side == "exporter":
        raise InputError(f'{path}: it claims the exporter, but changes the engine ({engine[0]}); say "side": "engine"')
    if not engine and candidate.side == "engine":
        raise InputError(f'{path}: it claims the engine, but changes only the exporter; say "side": "exporter"')
    return list(changed)


def _require_allowed(path: Path, names: list[str]) -> None:
    for pattern, reason in _FORBIDDEN.items():
        for name in filter(re.compile(pattern).search, names):
            raise InputError(f"{path}: the patch touches {name}, {reason}")


def unedited(workspace: Workspace, staging: Staging, mark: str) -> Staged:
    """What is staged for an envelope, unless it or the file that it came from has been edited since."""
    staged, origin = workspace.staged(staging.candidates[mark]), Path(staging.origins[mark])
    try:
        handed_in = read_candidate(origin)
    except InputError:  # the staged copy is whole, so its origin may go
        return staged
    if handed_in.fingerprint == mark and handed_in != staged.candidate:
        raise InputError(f"{origin}: the candidate was edited after staging; undo the edit, or {STAGE_AGAIN}")
    return staged
