"""Each corpus flow on each exporter, as a pytest item."""

from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import pytest

from parity.errors import InputError
from parity.findings.scoreboard import CaseResult, case_result
from parity.flow.case import Case
from parity.flow.loading import load_case
from parity.ledger.corpus_folders import bundled_corpus
from parity.ledger.entries import Ledger
from parity.ledger.explaining import explain
from parity.ledger.pins import judge_pin
from parity.ledger.triage import Examination, Triage
from parity.outcome import Request, Result, Verdict
from parity.runner.client import Worker
from parity.runner.shared_worker import shared_worker
from parity.sides import Side, sides_for
from parity.testing.scoring import ScoredTest

READING = "reading"  # stands for the side in the one test of a file that is no valid flow

_case = lru_cache(maxsize=8)(load_case)


@cache
def _ledger(folders: tuple[Path, ...]) -> Ledger:
    return Ledger.load(list(folders))


class CorpusFile(pytest.File):
    def __init__(self, *, folders: list[Path], **options: Any) -> None:
        super().__init__(**options)
        self._folders = tuple(folders)

    def ledger(self) -> Ledger:
        try:
            return _ledger(self._folders)
        except InputError as error:
            raise self.CollectError(str(error)) from error


class FlowFile(CorpusFile):
    def __init__(self, *, flow: str, **options: Any) -> None:
        super().__init__(**options)
        self._flow = flow

    def collect(self) -> Iterator[ScoredTest]:
        ledger = self.ledger()
        try:
            case = _case(self.path)
        except InputError:  # as an error of collection, it would keep every other flow from running
            yield FlowTest.from_parent(self, name=READING, flow=self._flow, ledger=ledger)
            return
        for side in sides_of(case, self._flow, ledger):
            yield FlowTest.from_parent(self, name=side.value, flow=self._flow, ledger=ledger)


class FlowTest(ScoredTest):
    def __init__(self, *, name: str, parent: FlowFile, flow: str, ledger: Ledger, **options: Any) -> None:
        super().__init__(name=name, parent=parent, case=parent.nodeid, side=name, **options)
        self._flow, self._ledger = flow, ledger

    def runtest(self) -> None:
        worker = shared_worker()
        ledger = self._ledger.for_worker(worker)
        # The guard tells a pinned failure from another one in its place. An older release may fail in any way.
        triage = Triage(worker, ledger, guard=not ledger.is_newer_than(worker.about.version))
        try:
            case = self._admitted(worker)
            side = Side(self.name)
            examination = examined(triage, case, (side,))
        except InputError as error:
            self.record(self._unreadable(str(error)))
            raise
        row, why = judged(self.case_name, self._flow, case, examination, side, triage)
        self.record(row, worker.about)
        if row.status == "xfailed":
            pytest.xfail(f"{row.known}: {ledger.entry(row.known).title}" if row.known else why)
        elif row.status == "skipped":
            pytest.skip(why or f"{row.verdict}: {row.reason}")
        elif row.status != "passed":
            pytest.fail(f"{why}\n{explain(examination, ledger)}", pytrace=False)

    def _admitted(self, worker: Worker) -> Case:
        if self.path.resolve().is_relative_to(bundled_corpus()):
            return _case(self.path)
        return worker.admit(lambda: _case(self.path))  # it may hold code of the user's

    def _unreadable(self, reason: str) -> CaseResult:
        return CaseResult(
            case=self.case_name,
            exporter=self.name,
            verdict=Verdict.BOTH_ERROR.value,
            status="failed",
            reason=reason,
            compared=False,
        )


def sides_of(case: Case, flow: str, ledger: Ledger) -> list[Side]:
    sides = list(sides_for(case))
    if ledger.pinning(flow, Side.SCHEMA):
        sides.append(Side.SCHEMA)
    return sides


def examined(triage: Triage, case: Case, sides: tuple[Side, ...]) -> Examination:
    """A release older than the ledger's has bugs that nobody has listed, and one may keep it from opening the flow."""
    try:
        return triage.examine(case, Request(sides, strict=True))
    except InputError as error:
        if triage.ledger.is_newer_than(triage.worker.about.version):
            return Examination(Result.all(sides, Verdict.UNSUPPORTED, str(error)))
        raise


def judged(
    name: str, flow: str, case: Case, examination: Examination, side: Side, triage: Triage
) -> tuple[CaseResult, str]:
    """A corpus flow's row in the scoreboard, and why it has its status."""
    row = case_result(name, case, examination, side)
    row.status, why = judge_pin(triage.ledger, flow, side, case, examination, triage.worker.about.version)
    if row.status == "passed" and not row.compared:
        row.status, why = "skipped", "no value was compared"
    if row.status == "xpassed":
        row.known = triage.ledger.pinning(flow, side)[0].id
    return row, why
