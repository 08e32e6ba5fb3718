"""Scoring corpus flows against the ledger's pins. pytest, `ledger update` and `fix` all score in this way."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from parity.errors import InputError
from parity.findings.scoreboard import CaseResult, Scoreboard, case_result
from parity.flow.case import Case
from parity.flow.loading import flow_files, load_case
from parity.ledger.checker import Checker, Examination
from parity.ledger.entries import Ledger
from parity.ledger.pins import judge_pin
from parity.outcome import Request, Result, Verdict
from parity.runner.client import Worker
from parity.runner.parallel import in_parallel
from parity.sides import Side, sides_for


def corpus_flows(ledger: Ledger) -> dict[str, Path]:
    """By their names in a ledger. A later folder's flow takes the place of an earlier one's."""
    found = {path.relative_to(folder).as_posix(): path for folder in ledger.folders for path in flow_files(folder)}
    return dict(sorted(found.items()))


def sides_of(case: Case, flow: str, ledger: Ledger) -> list[Side]:
    sides = list(sides_for(case))
    if ledger.pinning(flow, Side.SCHEMA):
        sides.append(Side.SCHEMA)
    return sides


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
            examination = checker.examine(case, Request(tuple(sides)))
        except InputError as error:
            if not checker.ledger.is_newer_than(checker.worker.about.version):
                raise
            examination = Examination(Result.all(tuple(sides), Verdict.UNSUPPORTED, str(error)))
        return cls(flow, case, checker, examination)

    def row(self, name: str, side: Side) -> tuple[CaseResult, str]:
        """Its row in the scoreboard, and why it has its status."""
        ledger, version = self.checker.ledger, self.checker.worker.about.version
        row = case_result(name, self.case, self.examination, side)
        row.status, why = judge_pin(ledger, self.flow, side, self.case, self.examination, version)
        if row.status == "passed" and not row.compared:
            row.status, why = "skipped", "no value was compared"
        if row.status == "xpassed":
            row.known = ledger.pinning(self.flow, side)[0].id
        return row, why


def score(workers: Sequence[Worker], ledger: Ledger) -> Scoreboard:
    """The whole corpus, on a Flowfile that is held against no other."""
    about = workers[0].about
    board = Scoreboard(flowfile=about.version, polars=about.polars, script_polars=about.script_polars)
    checkers = [Checker(worker, ledger, guard=False) for worker in workers]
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
