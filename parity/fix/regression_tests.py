"""The tests that go with a patch, each run before the patch and after it."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree.ElementTree import Element, parse

from parity.check.checker import Checker
from parity.check.pins import passes
from parity.errors import HarnessError
from parity.findings.repro_test import repro_test
from parity.fix.proving import Prover
from parity.fix.records import Deferred
from parity.flow.loading import load_case
from parity.outcome import Request, Verdict
from parity.runner.parallel import in_parallel
from parity.runner.target import Target
from parity.storage import write_text

_TEST_SECONDS = 1_800  # far past a slow import for each of a few dozen small flows


def write_tests(prover: Prover, folder: Path) -> dict[str, list[str]]:
    """One for each gap and each side on which its repro failed. Returns their file names by gap."""
    files: dict[str, list[str]] = {}
    before, after = {}, {}  # how each test must end
    for staged in prover.accepted:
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
                mark = f"pytest.mark.xfail(strict=True, reason={candidate.issue!r})"
                text += f"\n\nimport pytest\n\npytestmark = {mark}\n"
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
    """An ending is in JUnit's words, in which an xfail is skipped."""
    tests = {test.get("classname"): test for test in _run_tests(folder, target).iter("testcase")}
    for name, how in wanted.items():
        ending = next(iter(tests[name]), Element("passed")) if name in tests else Element("absent")
        if ending.tag != how:
            message = ending.get("message", "")
            raise HarnessError(f"{when} the patch, the test {name}.py ends as {ending.tag}, not {how}. {message}")


def _run_tests(folder: Path, target: Target) -> Element:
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
        return parse(Path(scratch, "junit.xml")).getroot()
