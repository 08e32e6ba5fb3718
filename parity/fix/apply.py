"""Rebuilding the baseline with the accepted candidates, in a copy, and putting that copy on trial."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from parity.errors import InputError
from parity.fix.proving import Prover
from parity.fix.records import Effort, Manifest, NeedsInput, Proof, Resolved, Staged, Staging
from parity.fix.stage import unedited
from parity.fix.workspace import APPLIED, Workspace
from parity.runner.client import GENERATED, Limits, Worker
from parity.runner.git import GitError
from parity.runner.parallel import started_workers
from parity.storage import replacing

PROOF, SOURCE = "proof.json", "source"
_LIMITS = Limits(seconds=4 * GENERATED.seconds)  # corpus flows run too, and a patch may well hang


def require_manifest(workspace: Workspace, given: str) -> None:
    """`given` is a manifest's hash or its file."""
    current = workspace.manifest(workspace.staging())
    if Path(given).name.removesuffix(".json") != current.fingerprint:
        raise InputError(
            f"--manifest {given}: the staged set has changed since, or this was never its manifest; "
            "review the set again with `parity fix stage`"
        )
    remedy = "stage the candidates again with --replace"
    Manifest.read(workspace.manifest_path(current), remedy, current.fingerprint)


def choose(workspace: Workspace, fingerprints: Sequence[str] | None) -> list[Staged]:
    """None stands for all that can be accepted. The order is that of the gaps' ids, however they were given."""
    staging = workspace.staging()
    if fingerprints is None:
        everything = [unedited(workspace, staging, mark) for mark in staging.candidates]
        chosen = [staged for staged in everything if not isinstance(staged.candidate, NeedsInput)]
        if not chosen:
            raise InputError("nothing is staged that can be accepted: every candidate needs input")
    else:
        chosen = [_acceptable(workspace, staging, mark) for mark in dict.fromkeys(fingerprints)]
    return sorted(chosen, key=lambda staged: staged.gap)


def _acceptable(workspace: Workspace, staging: Staging, mark: str) -> Staged:
    if mark not in staging.candidates:
        raise InputError(f"--accept {mark}: nothing is staged for it; `parity fix stage` lists the fingerprints")
    staged = unedited(workspace, staging, mark)
    if isinstance(staged.candidate, NeedsInput):
        raise InputError(f"--accept {mark}: {staged.gap} still needs input: {staged.candidate.question}")
    return staged


def patched_tree(workspace: Workspace, accepted: list[Staged]) -> str:
    tree = workspace.baseline.tree
    patches = {staged.candidate.patch: staged.gap for staged in accepted if isinstance(staged.candidate, Resolved)}
    for patch, gap in patches.items():  # one patch may answer several gaps
        try:
            tree = workspace.snapshots.patched(tree, patch)
        except GitError as error:
            raise InputError(
                f"the patch for {gap} conflicts with another accepted one ({error}); "
                "accept one of them, or stage the same joint patch for both"
            ) from error
    return tree


def apply(workspace: Workspace, accepted: list[Staged], effort: Effort, waivers: dict[str, str], jobs: int) -> Proof:
    """With nothing accepted, the copy is the baseline again."""
    with replacing(workspace.folder / APPLIED) as draft:
        proof = new_proof(workspace, accepted, effort, waivers)
        workspace.snapshots.restore(proof.tree, draft / SOURCE)
        if accepted:
            with prover_for(workspace, accepted, proof, draft, jobs) as prover:
                prover.run()
        _require_waivers_used(proof)
        proof.write(draft / PROOF)
    return proof


def _require_waivers_used(proof: Proof) -> None:
    """A proof that stopped at another problem may not have come to the waived observation."""
    unused = proof.waivers.keys() - {seen.name for seen in proof.observations}
    if unused and not proof.problems:
        raise InputError(f"--waive {min(unused)}: the proof has no observation of that name; leave it out")


def new_proof(workspace: Workspace, accepted: list[Staged], effort: Effort, waivers: dict[str, str]) -> Proof:
    return Proof(
        baseline=workspace.baseline.fingerprint,
        manifest=workspace.manifest(workspace.staging()).fingerprint,
        accepted={staged.candidate.fingerprint: staged.fingerprint for staged in accepted},
        tree=patched_tree(workspace, accepted),
        effort=effort,
        waivers=waivers,
    )


@contextmanager
def prover_for(workspace: Workspace, accepted: list[Staged], proof: Proof, folder: Path, jobs: int) -> Iterator[Prover]:
    """A trial of the source in `folder`, in which each job has a worker for it and one for the baseline."""
    target = workspace.target_in(folder / SOURCE)
    with baseline_workers(workspace, jobs) as bases, started_workers(jobs, target, _LIMITS) as patched:
        yield Prover(workspace, patched, bases, accepted, proof, folder)


@contextmanager
def baseline_workers(workspace: Workspace, count: int) -> Iterator[list[Worker]]:
    with tempfile.TemporaryDirectory(prefix="parity-") as scratch:
        frozen = workspace.snapshots.restore(workspace.baseline.tree, Path(scratch, SOURCE))
        with started_workers(count, workspace.target_in(frozen), _LIMITS) as workers:
            yield workers
