"""Scoring corpus flows against the ledger's pins. pytest and `fix` both score in this way."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from parity.check import accepted
from parity.check.checker import Checker
from parity.check.examination import Examination, FailingCase
from parity.check.judgement import Judgement
from parity.check.pins import against_the_pins
from parity.check.status import Status
from parity.check.stops import STOPPING
from parity.errors import InputError, blaming
from parity.findings.nearby import regression_near
from parity.findings.scoreboard import CaseResult, Scoreboard, case_result
from parity.findings.survival import Pin, search_near
from parity.flow.case import Case
from parity.flow.loading import flow_files
from parity.ledger.corpus_folders import load_corpus_flow
from parity.ledger.entries import Ledger
from parity.outcome import Request, Result, Verdict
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
            examination = checker.check(case, Request(tuple(sides)))
        except InputError as error:
            if not checker.ledger.is_newer_than(checker.worker.about.version):
                raise
            examination = Examination(Result.all(tuple(sides), Verdict.UNSUPPORTED, str(error)))
        return cls(flow, case, checker, examination)

    def row(self, name: str, side: Side) -> tuple[CaseResult, str]:
        """Its row in the scoreboard, and why it has its status."""
        status, why = against_the_pins(self.checker, self.flow, side, self.examination)
        details: dict[str, object] = {}
        if status is Status.STALE:
            pins = [pin for pin in self._pins if pin.side is side]
            details["known"] = pins[0].entry.id
            for pin in [pin for pin in pins if pin.survivor][:1]:
                assert pin.survivor
                status, details = pin.status, details | self._decided_by(pin.describe(), pin.survivor.edit.case)
                details["judgement"] = Judgement.REGRESSION if status is Status.FAILED else Judgement.CHANGED
        elif status is Status.KNOWN and (failure := self._regression_near(side)):
            reason = f"a regression near this flow {failure.cause.describe()}"
            status, details = Status.FAILED, self._decided_by(reason, failure.flow) | {"judgement": failure.judgement}
        row = case_result(name, self.case, self.examination, side, status).model_copy(update=details)
        if row.status == "failed" and accepted.has_row(self.checker.ledger.folders, name, side, row.verdict):
            row.status = "skipped" if row.verdict in STOPPING else "xfailed"
            return row, f"{row.verdict}, which is accepted"
        return row, f"{row.reason}\n\n{row.witness}" if row.witness else why

    def _decided_by(self, reason: str, witness: Case) -> dict[str, object]:
        return {"reason": reason, "witness": to_yaml(witness.to_flow(self.checker.worker.about.version))}

    @cached_property
    def _pins(self) -> list[Pin]:
        """With their survivors. One search serves all the sides of an entry."""
        found = []
        for entry in self.checker.ledger.entries:
            sides = [side for side in entry.flows.get(self.flow, []) if side in self.examination.result.outcomes]
            pins = [Pin(entry, self.flow, side, self.examination) for side in sides]
            search_near(self.checker, pins)
            found += pins
        return found

    def _regression_near(self, side: Side) -> FailingCase | None:
        changed = [one.cause for one in self.examination.changed if one.cause.side is side]
        return next(filter(None, (regression_near(self.checker, cause) for cause in changed)), None)


def score(checkers: Sequence[Checker]) -> Scoreboard:
    """The whole corpus, with one checker for each job."""
    board = Scoreboard.on(checkers[0].worker.about)
    flows = corpus_flows(checkers[0].ledger).items()
    for rows in in_parallel(lambda checker, flow: _rows(checker, *flow), checkers, flows, "Scoring the corpus"):
        for row in rows:
            board.add(row)
    board.stats.count_results(board.results)
    return board


def _rows(checker: Checker, flow: str, path: Path) -> list[CaseResult]:
    case = load_corpus_flow(path)
    sides = sorted(sides_of(case, flow, checker.ledger))
    with blaming(f"corpus/{flow}"):
        scored = ScoredFlow.of(checker, flow, case, sides)
    return [scored.row(f"corpus/{flow}", side)[0] for side in sides]
