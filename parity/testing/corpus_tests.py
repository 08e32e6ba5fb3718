"""Each corpus flow on each exporter, as a pytest item."""

from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import pytest

from parity.errors import InputError
from parity.findings.scoreboard import CaseResult, Status, case_result
from parity.findings.upkeep import passes
from parity.flow.case import Case
from parity.flow.loading import load_case
from parity.ledger.entries import Entry, Ledger
from parity.ledger.explaining import explain
from parity.ledger.triage import Examination, Triage
from parity.outcome import Request, Verdict
from parity.runner.shared_worker import shared_worker
from parity.sides import Side, sides_for
from parity.testing.scoring import PROPERTY


@cache
def _ledger(folders: tuple[Path, ...]) -> Ledger:
    return Ledger.load(list(folders))


_case = lru_cache(maxsize=8)(load_case)


class FlowFile(pytest.File):
    def __init__(self, *, flow: str, folders: list[Path], **options: Any) -> None:
        super().__init__(**options)
        self.flow, self.folders = flow, tuple(folders)

    def collect(self) -> Iterator["FlowTest"]:
        try:
            ledger, case = _ledger(self.folders), _case(self.path)
        except InputError as error:
            raise self.CollectError(str(error)) from error
        sides = sides_of(case, self.flow, ledger)
        yield from (FlowTest.from_parent(self, name=side.value, flow=self.flow, ledger=ledger) for side in sides)


class FlowTest(pytest.Item):
    def __init__(self, *, flow: str, ledger: Ledger, **options: Any) -> None:
        super().__init__(**options)
        self.flow, self.ledger = flow, ledger

    def runtest(self) -> None:
        worker, side, case = shared_worker(), Side(self.name), _case(self.path)
        ledger = self.ledger.for_release(worker.about.version)
        examination = Triage(worker, ledger).examine(case, Request((side,), strict=True))
        row, problem = judged(self.nodeid.partition("::")[0], self.flow, case, examination, side, ledger)
        self.user_properties.append((PROPERTY, {"flowfile": worker.about.version, "result": row.model_dump()}))
        if row.status == "xfailed":
            pytest.xfail(f"{row.known}: {ledger.entry(row.known or '').title}")
        if row.status == "skipped":
            pytest.skip(f"{row.verdict}: {row.reason}")
        if problem:
            pytest.fail(f"{problem}\n{explain(examination, ledger)}", pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return str(excinfo.value) if isinstance(excinfo.value, InputError) else super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.flow} on {self.name}"


def sides_of(case: Case, flow: str, ledger: Ledger) -> list[Side]:
    sides = list(sides_for(case))
    if ledger.pinning(flow, Side.SCHEMA):
        sides.append(Side.SCHEMA)
    return sides


def judged(
    name: str, flow: str, case: Case, examination: Examination, side: Side, ledger: Ledger
) -> tuple[CaseResult, str]:
    """A corpus flow's row in the scoreboard, and why its test fails, if it does."""
    row, pins = case_result(name, case, examination, side), ledger.pinning(flow, side)
    row.status, problem = _status(examination, side, pins)
    if row.status == "xpassed":
        row.known = pins[0].id
    return row, problem


def _status(examination: Examination, side: Side, pins: list[Entry]) -> tuple[Status, str]:
    """A pin is a strict xfail: passing is a failure, and so is failing in another way."""
    outcome, known = examination.result.outcomes[side], examination.known_id(side)
    if outcome.verdict == Verdict.UNSUPPORTED:
        return "skipped", ""
    if pins and known in [entry.id for entry in pins]:
        return "xfailed", ""
    if pins and passes(pins[0], outcome):
        return "xpassed", f"[XPASS(strict)] {pins[0].id} is fixed on this side: run `parity ledger retire`"
    if pins:
        return "failed", f"it fails in another way than {pins[0].id} describes"
    if outcome.cause or outcome.verdict == Verdict.KILLED:
        return "failed", "no ledger entry pins this flow on this side, so it must agree"
    return ("passed" if outcome.verdict.agrees else "skipped"), ""
