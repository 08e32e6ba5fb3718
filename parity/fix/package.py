"""What a pull request needs, written from a replay of the proof."""

import tempfile
from pathlib import Path

from parity.errors import InputError
from parity.fix.apply import PROOF, SOURCE, choose, new_proof, prover_for
from parity.fix.proving import Prover
from parity.fix.records import Proof, Staged
from parity.fix.regression_tests import write_tests
from parity.fix.workspace import APPLIED, BASELINE, PACKAGE, SCOREBOARD, Workspace
from parity.ledger.corpus_folders import LEDGER
from parity.rendering import render
from parity.reporting.comment import Source, diff_comment
from parity.storage import replacing, write_text
from parity.terminal import say

_APPLY_AGAIN = "run `parity fix apply` again"


def package(workspace: Workspace, jobs: int) -> Proof:
    """Nothing is taken on trust from `apply` but what it accepted and waived, and its seed and budgets."""
    workspace.require_unedited_checkout()
    applied, accepted = _applied(workspace)
    proof = new_proof(workspace, accepted, applied.effort, applied.waivers)
    with tempfile.TemporaryDirectory(prefix="parity-") as name, replacing(workspace.folder / PACKAGE) as draft:
        replay = Path(name)
        workspace.snapshots.restore(proof.tree, replay / SOURCE)
        with prover_for(workspace, accepted, proof, replay, jobs) as prover:
            prover.run()
            if proof.problems:
                raise InputError(f"the proof does not replay: {proof.problems[0].message}; {_APPLY_AGAIN}")
            say("Running the regression tests before and after the patch")
            tests = write_tests(prover, draft / "tests")
        _write_patches(prover, draft)
        write_text(draft / "pull_request.md", _body(prover, tests))
    return proof


def _write_patches(prover: Prover, folder: Path) -> None:
    workspace, snapshots = prover.workspace, prover.workspace.snapshots
    old_ledger = snapshots.holding(workspace.corpus[-1] / LEDGER)
    new_ledger = snapshots.holding(prover.corpus[-1] / LEDGER)
    patches = {
        "fix.patch": snapshots.diff(workspace.baseline.tree, prover.proof.tree),
        "ledger.patch": snapshots.diff(old_ledger, new_ledger),
    }
    for name, patch in patches.items():
        if patch:  # git refuses an empty one
            (folder / name).write_bytes(patch)


def _body(prover: Prover, tests: dict[str, list[str]]) -> str:
    before = Source.read(prover.workspace.folder / BASELINE / SCOREBOARD)
    comment = diff_comment(before, Source.read(prover.folder / SCOREBOARD))
    for section in comment.sections:
        for item in section.items:
            item.locate = None  # the regression tests hold the repros
    return render("pull_request.md.j2", prover=prover, proof=prover.proof, tests=tests, table=comment.markdown())


def _applied(workspace: Workspace) -> tuple[Proof, list[Staged]]:
    folder = workspace.folder / APPLIED
    proof = Proof.read(folder / PROOF, _APPLY_AGAIN) if folder.exists() else None
    if proof is None or not proof.accepted:
        raise InputError(f"{workspace.folder}: no candidate is applied; run `parity fix apply` with --accept first")
    if proof.baseline != workspace.baseline.fingerprint:
        raise InputError(f"{folder}: proved against an earlier baseline; {_APPLY_AGAIN}")
    if proof.problems:
        raise InputError(f"{folder}: the patch was refused ({proof.problems[0].message}); mend it, and {_APPLY_AGAIN}")
    if not proof.accepted.items() <= workspace.staging().candidates.items():
        raise InputError(f"{folder}: a candidate was replaced after it was proved; {_APPLY_AGAIN}")
    if edited := workspace.edits(folder / SOURCE, proof.tree):
        raise InputError(
            f"{folder / SOURCE}: edited after it was proved ({edited}); stage the edit, and {_APPLY_AGAIN}"
        )
    return proof, choose(workspace, list(proof.accepted))
