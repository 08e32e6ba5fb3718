"""Each corpus flow on each exporter, as a pytest item."""

from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import pytest

from parity.check.checker import Checker
from parity.check.explaining import explain
from parity.errors import InputError
from parity.findings.corpus_scoring import ScoredFlow, sides_of
from parity.findings.scoreboard import CaseResult
from parity.flow.case import Case
from parity.ledger.corpus_folders import bundled_corpus, load_corpus_flow
from parity.ledger.entries import Ledger
from parity.outcome import Verdict
from parity.runner.client import Worker
from parity.runner.shared_worker import shared_worker
from parity.sides import Side
from parity.testing.scoring import ScoredTest

READING = "reading"  # stands for the side in the one test of a file that is no valid flow

_case = lru_cache(maxsize=8)(load_corpus_flow)


@cache
def _ledger(folders: tuple[Path, ...]) -> Ledger:
    return Ledger.load(list(folders))


@cache
def _live_ledger(ledger: Ledger, worker: Worker) -> Ledger:
    return ledger.for_worker(worker)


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
        self.flow = flow
        self._scored: ScoredFlow | None = None

    def collect(self) -> Iterator[ScoredTest]:
        ledger = self.ledger()
        try:
            names = [side.value for side in sides_of(_case(self.path), self.flow, ledger)]
        except InputError:  # as an error of collection, it would keep every other flow from running
            names = [READING]
        for name in names:
            yield FlowTest.from_parent(self, name=name, case=self.nodeid, side=name)

    def scored(self, side: Side) -> ScoredFlow:
        """The first test of a flow checks it on the sides of all its tests, which then share one run of the engine."""
        if self._scored is None or side not in self._scored.examination.result.outcomes:
            worker = shared_worker()
            checker = Checker(worker, _live_ledger(self.ledger(), worker))
            case = self._admitted(worker)
            tests = [test for test in self.session.items if test.parent is self and isinstance(test, FlowTest)]
            chosen = [Side(test.name) for test in tests if not test.taken_over()]
            self._scored = ScoredFlow.of(checker, self.flow, case, list(dict.fromkeys([*chosen, side])))
        return self._scored

    def teardown(self) -> None:
        self._scored = None

    def _admitted(self, worker: Worker) -> Case:
        if self.path.resolve().is_relative_to(bundled_corpus()):
            return _case(self.path)
        return worker.admit(lambda: _case(self.path))  # it may hold code of the user's


class FlowTest(ScoredTest):
    parent: FlowFile

    def runtest(self) -> None:
        side = Side.POLARS if self.name == READING else Side(self.name)
        if row := self.taken_over():
            return self.record(row)
        try:
            scored = self.parent.scored(side)
        except InputError as error:
            self.record(self.row("failed", Verdict.BOTH_ERROR, reason=str(error), compared=False))
            raise
        row, why = scored.row(self.case_name, side)
        worker, ledger, examination = scored.checker.worker, scored.checker.ledger, scored.examination
        self.record(row, worker.about)
        if row.status == "xfailed":
            pytest.xfail(why or f"{row.known}: {ledger.entry(str(row.known)).title}")
        elif row.status == "intended":
            pytest.skip(f"intended: {ledger.entry(str(row.known)).intended}")
        elif row.status == "skipped":
            pytest.skip(why or f"{row.verdict}: {row.reason}")
        elif row.status != "passed":
            pytest.fail(f"{why}\n{explain(scored.case, examination.on(side), scored.checker)}", pytrace=False)

    def taken_over(self) -> CaseResult | None:
        """The base can only do better where the head is not as the base's ledger expects, or gives no result."""
        row = self.row_on_the_head()
        if row is None:
            return None
        pins = [entry.id for entry in self.parent.ledger().pinning(self.parent.flow, Side(self.name))]
        is_expected = row.known in pins and row.status != "xpassed" if pins else row.verdict == Verdict.MATCH
        return row if is_expected and row.status in ("passed", "xfailed", "intended") else None
