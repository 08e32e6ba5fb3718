"""The searches of power.py, each run in a process of its own until it reports the fault."""

import json
import math
import tempfile
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from faults import installed_folder
from power_results import Result, Run
from watching import ROOT, fuzz, watch

from parity.check.checker import Checker
from parity.findings.finding import Finding
from parity.findings.scoreboard import Scoreboard
from parity.flow.case import Case
from parity.flow.loading import load_case
from parity.ledger.entries import Ledger
from parity.outcome import Request
from parity.runner.client import Worker
from parity.runner.shared_worker import FLOWFILE_VARIABLE
from parity.runner.target import Target
from parity.sides import Side


@dataclass
class Report:
    """Something that a search reported, which may be the fault or a bug of Flowfile's own."""

    seconds: float
    case: Case
    signatures: dict[Side, str]


Reports = Generator[Report, None, None]


@dataclass
class Searches:
    unmodified: Worker

    def measure(self, run: Run, faulty: Target) -> Result:
        result = Result(**run._asdict())
        with (
            tempfile.TemporaryDirectory(prefix="parity-power-") as out,
            closing(self._search(run, str(faulty.name), Path(out))) as reports,
        ):
            for report in reports:
                signature = self._due_to_the_fault(report, run)
                if signature:
                    result.seconds = round(report.seconds, 1)
                    result.signature = signature
                    result.nodes = len(report.case.nodes)
                    result.rows = _count_rows(report.case)
                    break  # closing the reports ends the search's process
                result.others = sorted({*result.others, *report.signatures.values()})
        return result

    def _search(self, run: Run, faulty: str, out: Path) -> Reports:
        if run.mode == "corpus":
            return self._corpus(run, faulty, out)
        if run.mode == "given":
            return _given(run, faulty, out)
        return _fuzz(run, faulty, out)

    def _due_to_the_fault(self, report: Report, run: Run) -> str | None:
        """A signature in the report that the unmodified release does not give for the same flow."""
        if run.mode == "corpus":  # the tests that are red without a fault were left out
            return next(iter(report.signatures.values()))
        examination = self._checker.check(report.case, Request(tuple(report.signatures)))
        causes = [cause for outcome in examination.result.outcomes.values() for cause in outcome.causes]
        causes += [failure.cause for failure in examination.new.values()]  # these may lie behind a known bug
        old = {(cause.side, cause.signature) for cause in causes}
        for side, signature in report.signatures.items():
            if (side, signature) not in old:
                return signature
        return None

    @cached_property
    def _checker(self) -> Checker:
        return Checker(self.unmodified, Ledger.load().for_release(self.unmodified.about.version))

    def _corpus(self, run: Run, faulty: str, out: Path) -> Reports:
        options = ["-x", "--flowfile", faulty]
        options += [f"--deselect={test}" for test in self._red_without_a_fault]
        for seconds, test, signature in _red_tests(options, out, run.limit):
            flow, _, side = test.partition("::")
            yield Report(seconds, load_case(ROOT / flow), {Side(side): signature})

    @cached_property
    def _red_without_a_fault(self) -> list[str]:
        with tempfile.TemporaryDirectory(prefix="parity-power-") as out:
            return [test for _, test, _ in _red_tests([], Path(out), math.inf)]


def _fuzz(run: Run, faulty: str, out: Path) -> Reports:
    """The confirmed findings that the run's scoreboard lists, each with its saved flow."""
    options = ["--flowfile", faulty, "--seed", run.seed, "--jobs", run.jobs]
    if run.mode == "against":
        options += ["--against", installed_folder()]
    for seconds, folder in fuzz(options, out, run.limit):
        finding = Finding.read(folder)
        yield Report(seconds, load_case(folder / "flow.yaml"), {finding.side: finding.signature})


def _given(run: Run, faulty: str, out: Path) -> Reports:
    words = [Path(__file__).with_name("plain_given.py"), run.seed, out]
    variables = {FLOWFILE_VARIABLE: faulty, "HYPOTHESIS_STORAGE_DIRECTORY": str(out / "hypothesis")}
    for seconds, path in watch(words, out, lambda: sorted(out.glob("*/signatures.json")), run.limit, variables):
        signatures = {Side(side): signature for side, signature in json.loads(path.read_bytes()).items()}
        yield Report(seconds, load_case(path.with_name("flow.yaml")), signatures)


def _red_tests(options: list[str], out: Path, limit: float) -> Iterator[tuple[float, str, str]]:
    """The seconds, the name and the signature of each corpus test that fails."""
    board = out / "scoreboard.json"
    words = ["-m", "pytest", "corpus", "-q", "-p", "no:cacheprovider", f"--scoreboard={board}", *options]
    for seconds, _ in watch(words, out, lambda: out.glob(board.name), limit):
        for row in Scoreboard.read(board).results:
            if row.status in ("failed", "xpassed"):
                yield seconds, f"{row.case}::{row.exporter}", row.signature or row.status


def _count_rows(case: Case) -> int:
    return sum(len(table["data"][0]) for table in case.tables() if table["data"])
