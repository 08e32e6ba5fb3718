"""What each step shows: as data for --json, and as text."""

from dataclasses import dataclass
from typing import Any

from parity.findings.scoreboard import Scoreboard
from parity.fix.apply import SOURCE
from parity.fix.records import NOTES, Deferred, NeedsInput, Proof
from parity.fix.stage import unedited
from parity.fix.workspace import APPLIED, BASELINE, PACKAGE, Workspace
from parity.rendering import one_line

MESSAGE_WIDTH = 300


@dataclass
class View:
    data: dict[str, Any]
    lines: list[str]
    next: list[str]  # the words of the `parity` command that comes next, if there is one
    status: int = 0


def prepared(workspace: Workspace) -> View:
    baseline = workspace.baseline
    counts = Scoreboard.read(workspace.folder / BASELINE / "scoreboard.json").counts.model_dump()
    gaps = [
        {"gap": gap, "fingerprint": mark, "envelope": str(workspace.envelope_path(gap))}
        for gap, mark in baseline.gaps.items()
    ]
    totals = ", ".join(f"{count} {status}" for status, count in counts.items() if count)
    lines = [f"Froze Flowfile {baseline.flowfile} from {baseline.checkout}: {totals}"]
    lines += [f"\n{gap['gap']}  {gap['fingerprint']}\n  {gap['envelope']}" for gap in gaps]
    data = {"flowfile": baseline.flowfile, "tree": baseline.tree, "counts": counts, "gaps": gaps}
    return View(data, lines, ["fix", "stage", "CANDIDATE.json"])


def staged(workspace: Workspace, changed: list[str]) -> View:
    staging = workspace.staging()
    manifest = workspace.manifest(staging)
    found = [unedited(workspace, staging, mark) for mark in staging.candidates]
    waiting = [gap for gap, mark in workspace.baseline.gaps.items() if mark not in staging.candidates]
    lines = []
    for one in found:
        candidate = one.candidate
        lines.append(f"{one.gap}  {candidate.fingerprint}  {candidate.status}{' (new)' * (one.gap in changed)}")
        if isinstance(candidate, NeedsInput):
            lines.append(f"  {one_line(candidate.question)}\n")
        elif isinstance(candidate, Deferred):
            lines.append(f"  {candidate.issue}\n")
        else:
            # As git applies it, so that nothing around the hunks can mislead a reviewer.
            tree, snapshots = workspace.baseline.tree, workspace.snapshots
            patch = snapshots.diff(tree, snapshots.patched(tree, candidate.patch)).decode(errors="replace")
            lines.append(f"  changes the {candidate.side}: {one_line(candidate.why)}\n\n{patch}")
    lines += [f"{gap}  {workspace.baseline.gaps[gap]}  no candidate yet" for gap in waiting]
    lines += [f"Manifest: {workspace.manifest_path(manifest)}"] if found else []
    data = {
        "manifest": manifest.fingerprint if found else None,
        "changed": changed,
        "candidates": [{"gap": one.gap, **one.candidate.model_dump(), "files": one.files} for one in found],
        "waiting": waiting,
    }
    ready = any(not isinstance(one.candidate, NeedsInput) for one in found)
    return View(data, lines, ["fix", "apply", "--accept-all", "--manifest", manifest.fingerprint] if ready else [])


def applied(workspace: Workspace, proof: Proof) -> View:
    folder = workspace.folder / APPLIED
    result = "refused" if proof.problems else "proved" if proof.accepted else "baseline"
    data = {"result": result, "source": str(folder / SOURCE), **proof.model_dump(exclude={"format", "fingerprint"})}
    for seen in data["observations"]:
        seen["flow"] = seen["flow"] and str(folder / seen["flow"])
    lines = []
    for seen in sorted(proof.observations, key=lambda seen: seen.kind not in NOTES):
        where = ", ".join(filter(None, [seen.gap, seen.side, f"{seen.count} flows" * (seen.count > 1)]))
        lines.append(f"{seen.kind}{f' [{where}]' * bool(where)}: {one_line(seen.message)[:MESSAGE_WIDTH]}")
        lines += [f"  {folder / seen.flow}"] if seen.flow else []
    if result == "baseline":
        return View(data, [f"No candidate is applied: {folder / SOURCE} is the baseline"], [])
    if result == "refused":
        return View(data, [*lines, f"\nRefused. To look into it, run a flow with --flowfile {folder / SOURCE}"], [], 1)
    lines += [
        f"{gap}: shows on {count} flows before the patch, on none after" for gap, count in proof.witnesses.items()
    ]
    lines.append(f"Proved, with seed {proof.effort.seed}: no passing case lost, nothing new in {proof.compared} flows")
    return View(data, lines, ["fix", "package"])


def packaged(workspace: Workspace, proof: Proof) -> View:
    folder = workspace.folder / PACKAGE
    files = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    lines = [f"The proof replays. Wrote {folder}:", *(f"  {name}" for name in files)]
    return View({"folder": str(folder), "files": files, "tree": proof.tree}, lines, [])
