"""What each step shows: as data for --json, and as text."""

from dataclasses import dataclass
from typing import Any

from parity.findings.scoreboard import Scoreboard
from parity.fix.apply import SOURCE
from parity.fix.records import Candidate, Deferred, NeedsInput, Observation, Proof
from parity.fix.stage import unedited
from parity.fix.workspace import APPLIED, BASELINE, PACKAGE, SCOREBOARD, Workspace
from parity.rendering import counted, one_line

MESSAGE_WIDTH = 300


@dataclass
class View:
    data: dict[str, Any]
    lines: list[str]
    next: list[str]  # the words of the `parity` command that comes next, if there is one
    status: int = 0


def prepared(workspace: Workspace) -> View:
    baseline = workspace.baseline
    counts = Scoreboard.read(workspace.folder / BASELINE / SCOREBOARD).counts.model_dump()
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
    waiting = {gap: mark for gap, mark in workspace.baseline.gaps.items() if mark not in staging.candidates}
    lines = []
    for one in found:
        heading = f"{one.gap}  {one.candidate.fingerprint}  {one.candidate.status}"
        lines.append(f"{heading} (new)" if one.gap in changed else heading)
        lines.append(f"  {_answer(workspace, one.candidate)}\n")
    lines += [f"{gap}  {mark}  no candidate yet" for gap, mark in waiting.items()]
    if found:
        lines.append(f"Manifest: {workspace.manifest_path(manifest)}")
    data = {
        "manifest": manifest.fingerprint if found else None,
        "changed": changed,
        "candidates": [{"gap": one.gap, **one.candidate.model_dump(), "files": one.files} for one in found],
        "waiting": list(waiting),
    }
    if all(isinstance(one.candidate, NeedsInput) for one in found):
        return View(data, lines, [])
    return View(data, lines, ["fix", "apply", "--accept-all", "--manifest", manifest.fingerprint])


def _answer(workspace: Workspace, candidate: Candidate) -> str:
    if isinstance(candidate, NeedsInput):
        return one_line(candidate.question)
    if isinstance(candidate, Deferred):
        return candidate.issue
    # As git applies it, so that nothing around the hunks can mislead a reviewer.
    tree, snapshots = workspace.baseline.tree, workspace.snapshots
    patch = snapshots.diff(tree, snapshots.patched(tree, candidate.patch)).decode(errors="replace")
    return f"changes the {candidate.side}: {one_line(candidate.why)}\n\n{patch.rstrip()}"


def applied(workspace: Workspace, proof: Proof) -> View:
    folder = workspace.folder / APPLIED
    data = {"source": str(folder / SOURCE), **proof.model_dump(mode="json", exclude={"format", "fingerprint"})}
    for seen in data["observations"]:
        if seen["flow"]:
            seen["flow"] = str(folder / seen["flow"])
    if not proof.accepted:
        lines = [f"No candidate is applied: {folder / SOURCE} is the baseline"]
        return View({"result": "baseline", **data}, lines, [])
    lines = []
    for seen in sorted(proof.observations, key=lambda seen: seen in proof.problems):  # the problems stand last
        lines.append(_observation_line(seen, proof))
        if seen.flow:
            lines.append(f"  {folder / seen.flow}")
    if proof.problems:
        lines.append(f"\nRefused. To look into it, run a flow with --flowfile {folder / SOURCE}")
        if name := proof.problems[0].name:
            lines.append(f"If an observation is as it should be, a reviewer can add --waive '{name}=THE REASON'")
        return View({"result": "refused", **data}, lines, [], status=1)
    apart = " apart from what is waived" if proof.waived else ""
    for gap, count in proof.witnesses.items():
        lines.append(f"{gap}: shows on {counted(count, 'flow')} before the patch, on none after{apart}")
    compared = counted(proof.compared, "flow")
    lines.append(f"Proved, with seed {proof.effort.seed}: no passing case lost, nothing new in {compared}{apart}")
    return View({"result": "proved", **data}, lines, ["fix", "package"])


def _observation_line(seen: Observation, proof: Proof) -> str:
    details = [str(part) for part in (seen.gap, seen.side) if part]
    if seen.count > 1:
        details.append(f"{seen.count} flows")
    if seen in proof.waived:
        details.append("waived")
    heading = seen.name or seen.kind
    if details:
        heading += f" [{', '.join(details)}]"
    return f"{heading}: {one_line(seen.message)[:MESSAGE_WIDTH]}"


def packaged(workspace: Workspace, proof: Proof) -> View:
    folder = workspace.folder / PACKAGE
    files = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    lines = [f"The proof replays. Wrote {folder}:", *(f"  {name}" for name in files)]
    return View({"folder": str(folder), "files": files, "tree": proof.tree}, lines, [])
