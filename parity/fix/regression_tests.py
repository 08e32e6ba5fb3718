"""The tests that go with a patch, each run before the patch and after it."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from parity.check.checker import Checker
from parity.check.pins import passes
from parity.errors import HarnessError
from parity.findings.repro_test import repro_test
from parity.fix.proving import Prover
from parity.fix.records import Deferred, Staged
from parity.flow.loading import load_case
from parity.outcome import Request, Verdict
from parity.runner.parallel import in_parallel
from parity.runner.target import Target
from parity.storage import write_text

_TEST_SECONDS = 1_800  # far past a slow import for each of a few dozen small flows


class Ending(NamedTuple):
    how: str  # in JUnit's words, in which an xfail is skipped
    message: str = ""


def write_tests(prover: Prover, accepted: list[Staged], folder: Path) -> dict[str, list[str]]:
    """One for each gap and each side on which its repro failed. Returns their file names by gap."""
    files: dict[str, list[str]] = {}
    before, after = {}, {}  # how each test must end
    for staged in accepted:
        envelope, candidate = prover.workspace.envelope(staged.gap), staged.candidate
        case = load_case(prover.workspace.envelope_path(staged.gap, ".yaml"))
        files[staged.gap] = []
        request = Request(tuple(side for side in envelope.gap.exporters if side in envelope.finding.exporters))
        now = Checker(prover.patched[0]).check(case, request)
        for side, outcome in prover.bases[0].diagnose(case, request).outcomes.items():
            is_mended = passes(prover.workspace.ledger.entry(staged.gap), side, now)
            if not (is_mended or isinstance(candidate, Deferred)):
                continue  # a reviewer has waived it, or another known bug lies behind the gap
            symptom = outcome.cause.symptom if outcome.cause else envelope.finding.symptom
            if envelope.gap.wrong_side == "engine":  # the test of an engine error would let both sides fail
                symptom = symptom.replace(Verdict.ENGINE_ERROR, Verdict.MISMATCH)
            name = f"test_{staged.gap.replace('-', '_')}_{side}"
            text = repro_test(prover.patched[0], case, side, symptom)
            if isinstance(candidate, Deferred):
                text += (
                    f"\n\nimport pytest\n\npytestmark = pytest.mark.xfail(strict=True, reason={candidate.issue!r})\n"
                )
                before[name] = after[name] = "skipped"
            else:
                before[name], after[name] = "failure", "passed"
            write_text(folder / f"{name}.py", text)
            files[staged.gap].append(f"{name}.py")
    if before:
        runs = [(prover.bases[0].target, before, "before"), (prover.patched[0].target, after, "after")]
        in_parallel(lambda _, run: _require_endings(folder, *run), prover.patched, runs)
    return files


def _require_endings(folder: Path, target: Target, wanted: dict[str, str], when: str) -> None:
    endings = _run_tests(folder, target)
    for name, how in wanted.items():
        ending = endings.get(name, Ending("absent"))
        if ending.how != how:
            raise HarnessError(
                f"{when} the patch, the test {name}.py ends as {ending.how}, not {how}. {ending.message}"
            )


def _run_tests(folder: Path, target: Target) -> dict[str, Ending]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    paths = [*target.packages, environment.get("PYTHONPATH", "")]
    environment |= {"PYTHONPATH": os.pathsep.join(filter(None, paths)), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    with tempfile.TemporaryDirectory(prefix="parity-") as scratch:
        copy = shutil.copytree(folder, Path(scratch, "tests"))  # pytest leaves its bytecode beside them
        options = ["-c", os.devnull, f"--rootdir={copy}", "--noconftest", "-p", "no:cacheprovider", "--tb=no"]
        command = [sys.executable, "-m", "pytest", *options, "--basetemp=tmp", "--junitxml=junit.xml", str(copy)]
        done = subprocess.run(command, cwd=scratch, env=environment, capture_output=True, timeout=_TEST_SECONDS)
        if done.returncode not in (0, 1):
            output = (done.stdout + done.stderr).decode(errors="replace")
            raise HarnessError(f"the regression tests could not be run:\n{output[-2000:]}")
        tests = ElementTree.parse(Path(scratch, "junit.xml")).iter("testcase")
        return {test.get("classname", ""): _ending(test) for test in tests}


def _ending(test: ElementTree.Element) -> Ending:
    if len(test) == 0:
        return Ending("passed")
    return Ending(test[0].tag, test[0].get("message", ""))
