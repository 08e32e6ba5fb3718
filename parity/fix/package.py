"""What a pull request needs, written from a replay of the proof."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

from parity.errors import HarnessError, InputError
from parity.findings.repro_test import repro_test
from parity.fix.apply import PROOF, SOURCE, choose, new_proof, tried
from parity.fix.records import Deferred, Proof, Staged
from parity.fix.trial import Trial
from parity.fix.workspace import APPLIED, BASELINE, PACKAGE, Workspace, corpus_copies
from parity.flow.loading import load_case
from parity.ledger.corpus_folders import LEDGER
from parity.ledger.triage import Triage
from parity.rendering import render
from parity.reporting.comment import Source, diff_comment
from parity.runner.target import Target
from parity.storage import write_text

_APPLY_AGAIN = "run `parity fix apply` again"
_TEST_SECONDS = 1_800  # far past a slow import and a few dozen small flows


def package(workspace: Workspace, say: Callable[[str], None]) -> Proof:
    """Nothing is taken on trust from `apply` but what it accepted, and its seed and budgets."""
    workspace.require_unedited_checkout()
    applied, accepted = _applied(workspace)
    proof, snapshots = new_proof(workspace, accepted, applied.effort), workspace.snapshots
    with tempfile.TemporaryDirectory(prefix="parity-") as name, workspace.replacing(PACKAGE) as draft:
        scratch = Path(name)
        snapshots.restore(proof.tree, scratch / SOURCE)
        with tried(workspace, accepted, proof, scratch, say) as trial:
            if proof.problems:
                raise InputError(f"the proof does not replay: {proof.problems[0].message}; {_APPLY_AGAIN}")
            say("Running the regression tests before and after the patch")
            tests = _write_tests(trial, accepted, draft / "tests")
        (draft / "fix.patch").write_bytes(snapshots.diff(workspace.baseline.tree, proof.tree))
        ledgers = (workspace.corpus[-1], corpus_copies(scratch, len(workspace.corpus))[-1])
        (draft / "ledger.patch").write_bytes(snapshots.diff(*(snapshots.holding(f / LEDGER) for f in ledgers)))
        for patch in draft.glob("*.patch"):
            if not patch.stat().st_size:  # git refuses an empty one
                patch.unlink()
        before, after = (Source.read(folder / "scoreboard.json") for folder in (workspace.folder / BASELINE, scratch))
        comment = diff_comment(before, after)
        for item in (item for section in comment.sections for item in section.items):
            item.locate = None  # the regression tests hold the repros
        entries = {staged.gap: workspace.ledger.entry(staged.gap) for staged in accepted}
        body = render(
            "pull_request.md.j2", accepted=accepted, entries=entries, tests=tests, proof=proof, table=comment.markdown()
        )
        write_text(draft / "pull_request.md", body)
    return proof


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


def _write_tests(trial: Trial, accepted: list[Staged], folder: Path) -> dict[str, list[str]]:
    """One for each gap and each side on which its repro fails. Returns their names by gap."""
    names: dict[str, list[str]] = {}
    wanted: dict[str, tuple[str, str]] = {}  # how each test must end, before the patch and after it
    for staged in accepted:
        envelope, candidate = trial.workspace.envelope(staged.gap), staged.candidate
        case = load_case(trial.workspace.envelope_path(staged.gap, ".yaml"))
        # The test of a finding lets both sides fail where the engine did. That of a fix must not.
        symptom = envelope.finding.symptom.replace("engine-error", "mismatch")
        for side in [side for side in envelope.finding.exporters if side in envelope.gap.exporters]:
            name = f"test_{staged.gap.replace('-', '_')}_{side}"
            text = repro_test(Triage(trial.patched), case, side, symptom)
            if isinstance(candidate, Deferred):
                text += f"\n\npytestmark = pytest.mark.xfail(strict=True, reason={candidate.issue!r})\n"
            write_text(folder / f"{name}.py", text)
            names.setdefault(staged.gap, []).append(f"{name}.py")
            wanted[name] = ("skipped", "skipped") if isinstance(candidate, Deferred) else ("failure", "passed")
    for place, (when, worker) in enumerate([("before", trial.base), ("after", trial.patched)]):
        ended = _run_tests(folder, worker.target)
        for name, ends in wanted.items():
            end, message = ended.get(name, ("absent", ""))
            if end != ends[place]:
                raise HarnessError(f"{when} the patch, the test {name}.py ends as {end}, not {ends[place]}. {message}")
    return names


def _run_tests(folder: Path, target: Target) -> dict[str, tuple[str, str]]:
    """How each file's test ends, in JUnit's words, where an xfail is skipped."""
    with tempfile.TemporaryDirectory(prefix="parity-") as scratch:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
        paths = [*target.packages, *filter(None, [os.environ.get("PYTHONPATH")])]
        environment |= {"PYTHONPATH": os.pathsep.join(paths), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        options = ["-c", os.devnull, f"--rootdir={folder}", "--noconftest", "-p", "no:cacheprovider", "--tb=no"]
        command = [sys.executable, "-B", "-m", "pytest", *options, "--junitxml=junit.xml", str(folder)]
        done = subprocess.run(command, cwd=scratch, env=environment, capture_output=True, timeout=_TEST_SECONDS)
        if done.returncode not in (0, 1):
            raise HarnessError(
                f"the regression tests could not be run:\n{(done.stdout + done.stderr).decode()[-2000:]}"
            )
        tests = ElementTree.parse(Path(scratch, "junit.xml")).iter("testcase")
        return {
            test.get("classname", ""): next(((part.tag, part.get("message", "")) for part in test), ("passed", ""))
            for test in tests
        }
