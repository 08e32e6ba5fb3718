"""Scoring corpus flows against the ledger's pins. pytest, `ledger update` and `fix` all score in this way."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from pathlib import Path

from parity.errors import InputError
from parity.findings.nearby import regression_near
from parity.findings.scoreboard import CaseResult, Scoreboard, case_result
from parity.findings.survival import Survivor, survivors
from parity.flow.case import Case
from parity.flow.loading import flow_files, load_case
from parity.ledger import accepted
from parity.ledger.checker import Checker, Examination, FailingCase
from parity.ledger.entries import Ledger
from parity.ledger.judgement import Judgement
from parity.ledger.pins import judge_pin, passes
from parity.ledger.stops import STOPPING
from parity.outcome import Request, Result, Verdict
from parity.runner.client import Worker
from parity.runner.parallel import in_parallel
from parity.sides import Side, sides_for
from parity.storage import to_yaml


def corpus_flows(ledger: Ledger) -> dict[str, Path]:
    """By their names in a ledger. A later folder's flow takes the place of an earlier one's."""
    found = {path.relative_to(folder).as_posix(): path for folder in ledger.folders for path in flow_files(folder)}
    return dict(sorted(found.items()))


def sides_of(case: Case, flow: str, ledger: Ledger) -> list[Side]:
    pinned = (side for side in Side if not side.is_exporter and ledger.pinning(flow, side))
    return list(dict.fromkeys([*sides_for(case), *pinned]))


@dataclass
class ScoredFlow:
    """One corpus flow, checked on all its sides at once."""

    flow: str  # its name in the ledger
    case: Case
    checker: Checker
    examination: Examination

    @classmethod
    def of(cls, checker: Checker, flow: str, case: Case, sides: Sequence[Side]) -> "ScoredFlow":
        """A release older than the ledger's has bugs that nobody has listed, and may not even open the flow."""
        try:
            examination = checker.add_stops(case, checker.examine(case, Request(tuple(sides))))
        except InputError as error:
            if not checker.ledger.is_newer_than(checker.worker.about.version):
                raise
            examination = Examination(Result.all(tuple(sides), Verdict.UNSUPPORTED, str(error)))
        return cls(flow, case, checker, examination)

    def row(self, name: str, side: Side) -> tuple[CaseResult, str]:
        """Its row in the scoreboard, and why it has its status."""
        checker, examination = self.checker, self.examination
        ledger, version = checker.ledger, checker.worker.about.version
        row = case_result(name, self.case, examination, side)
        is_held = bool(ledger.pinning(self.flow, side)) and checker.other is not None
        row.status, why = judge_pin(ledger, self.flow, side, examination, version, is_held)
        if row.status == "passed" and not row.compared:
            row.status, why = "skipped", "no value was compared"
        if row.status == "xpassed":
            row.known = ledger.pinning(self.flow, side)[0].id
            if survivor := self._survivors.get(side):
                row.judgement = Judgement.REGRESSION if survivor.is_regression else Judgement.CHANGED
                row.status = "failed" if survivor.is_regression else "xfailed"
                why = self._decided_by(row, survivor.describe(), survivor.edit.case)
        elif row.status == "xfailed" and (failure := self._regression_near(side)):
            row.status, row.judgement = "failed", Judgement.REGRESSION
            why = self._decided_by(row, f"a regression near this flow {failure.cause.describe()}", failure.flow)
        if row.status == "failed" and self._is_accepted(row):
            row.status, why = "skipped" if row.verdict in STOPPING else "xfailed", f"{row.verdict}, which is accepted"
        return row, why

    def _is_accepted(self, row: CaseResult) -> bool:
        name = accepted.row_name(row.case, row.exporter, row.verdict)
        return name in accepted.rows(self.checker.ledger.folders)

    def _decided_by(self, row: CaseResult, reason: str, witness: Case) -> str:
        row.reason, row.witness = reason, to_yaml(witness.to_flow(self.checker.worker.about.version))
        return f"{reason}\n\n{row.witness}"

    @cached_property
    def _survivors(self) -> dict[Side, Survivor]:
        """Near the pins that pass. One search serves all the sides of an entry."""
        found: dict[Side, Survivor] = {}
        outcomes = self.examination.result.outcomes
        for entry in self.checker.ledger.entries:
            pinned = [side for side in entry.flows.get(self.flow, []) if side in outcomes]
            if sides := [side for side in pinned if passes(entry, outcomes[side], self.examination)]:
                found |= survivors(self.checker, entry, self.flow, sides)
        return found

    def _regression_near(self, side: Side) -> FailingCase | None:
        changed = [one.cause for one in self.examination.failures if one.judgement is Judgement.CHANGED]
        return next(filter(None, (regression_near(self.checker, one) for one in changed if one.side is side)), None)


def score(workers: Sequence[Worker], ledger: Ledger, earlier: Sequence[Worker] = ()) -> Scoreboard:
    """The whole corpus. It is held against no other Flowfile, unless each worker has an `earlier` one."""
    about = workers[0].about
    board = Scoreboard(flowfile=about.version, polars=about.polars, script_polars=about.script_polars)
    checkers = [Checker(worker, ledger, guard=False, release=other) for worker, other in zip_longest(workers, earlier)]
    for rows in in_parallel(lambda checker, flow: _rows(checker, *flow), checkers, corpus_flows(ledger).items()):
        for row in rows:
            board.add(row)
    board.stats.count_results(board.results)
    return board


def _rows(checker: Checker, flow: str, path: Path) -> list[CaseResult]:
    case = load_case(path)
    sides = sorted(sides_of(case, flow, checker.ledger))
    try:
        scored = ScoredFlow.of(checker, flow, case, sides)
    except InputError as error:
        raise InputError(f"corpus/{flow}: {error}") from error
    return [scored.row(f"corpus/{flow}", side)[0] for side in sides]
