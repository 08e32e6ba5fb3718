"""What a run leaves in its folder: the scoreboard, the findings, and the cases that could not be judged."""

import re
import threading
import time
import traceback
from pathlib import Path

from parity.check.checker import Checker
from parity.check.examination import Examination, FailingCase
from parity.check.status import FOR_MAINTAINERS, INTERRUPTED, Status, exit_status
from parity.findings import finding as findings
from parity.findings.inventing import Inventor, real_parts
from parity.findings.scoreboard import RunSummary, Scoreboard, Sighting, WhyNoFinding, row_status
from parity.findings.wording import compared_nothing
from parity.flow.case import Case
from parity.sides import Side
from parity.storage import to_yaml, write_text
from parity.terminal import say

MAX_BROKEN = 20  # kept cases. Further ones nearly always show the same fault of ours
_FRAME = re.compile(r'^  File ".*\.py", line \d+, in \S+$', re.MULTILINE)


class RunRecord:
    """Any job may call it."""

    def __init__(self, board: Scoreboard, out: Path, started: float, max_findings: int | None = None) -> None:
        assert board.run is not None
        self.board, self.out = board, out
        self.run: RunSummary = board.run
        self.started, self._max_findings = started, max_findings
        self._lock = threading.Lock()
        self._ids: set[str] = set()
        self.has_compared = False  # a value, on any side

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    @property
    def is_full(self) -> bool:
        return self._max_findings is not None and len(self._ids) >= self._max_findings

    def exit_status(self) -> int:
        board, is_of_own_flows = self.board, bool(self.run.flows)
        happened = {
            Status.PASSED: self.has_compared and not compared_nothing(board),
            # Whoever ships a flow must not be told that it agrees, when it was seen not to.
            Status.FAILED: board.findings or (is_of_own_flows and board.flaky),
            Status.INCOMPLETE: board.gaps,
            Status.BROKEN: board.broken,
        }
        status = exit_status((status for status, has in happened.items() if has), FOR_MAINTAINERS)
        return INTERRUPTED if self.run.interrupted and status in (0, 2) else status

    def count(self, case: Case, examination: Examination | None) -> None:
        with self._lock:
            if examination is None:
                self.board.stats.screened += 1
                return
            outcomes = examination.result.outcomes.values()
            self.board.stats.count(case, examination)
            self.has_compared |= any(outcome.compared and outcome.side is not Side.SCHEMA for outcome in outcomes)
            for side in examination.result.outcomes:
                if side.is_exporter:
                    self.board.counts.add(row_status(examination, side))

    def add_finding(self, checker: Checker, evidence: findings.Evidence, seconds: float) -> bool:
        """Returns whether it was confirmed, and is the first with its cause."""
        name = evidence.finding.id
        folder = f"findings/{name}" if evidence.confirmed else f"flaky/{name}"
        with self._lock:
            if self.is_full or name in self._ids:
                return False
            if evidence.confirmed:
                self._ids.add(name)
        findings.save(checker, evidence, self.out / folder)
        summary = evidence.finding.summary(f"{folder}/flow.yaml", seconds)
        with self._lock:
            self.board.flaky = [other for other in self.board.flaky if other.id != name]
            if evidence.confirmed:
                unconfirmed = (summary.signature, "unconfirmed")
                self.board.sightings = [one for one in self.board.sightings if (one.signature, one.why) != unconfirmed]
            listed = self.board.findings if evidence.confirmed else self.board.flaky
            listed.append(summary)
        self.write()
        return evidence.confirmed

    def add_sighting(self, failure: FailingCase, why: WhyNoFinding) -> None:
        cause = failure.cause
        flow = f"changed/{why}-{findings.digest(cause.signature, 6)}.yaml"
        about = {"signature": cause.signature, "message": cause.describe(), "exporters": [cause.side.value]}
        with self._lock:
            if self.board.add_sighting(Sighting.model_validate(about | {"why": why, "flow": flow})):
                self._keep(flow, cause.case)

    def keep_killed(self, number: int, case: Case) -> None:
        self.board.killed.append(self._keep(f"killed/{self.run.seed}-{number}.yaml", case))

    def keep_broken(self, number: int, case: Case | None, error: Exception) -> None:
        """Our own code failed on a case, or while it drew one."""
        stem = f"broken/{self.run.seed}-{number}"
        with self._lock:
            if len(self.board.broken) >= MAX_BROKEN or any(name.startswith(f"{stem}.") for name in self.board.broken):
                return
            text = "".join(traceback.format_exception(error))
            if self.run.flows:  # a message can quote the user's data, so only the terminal gets it
                say(text)
                text = "\n".join([*_FRAME.findall(text), type(error).__name__, ""])
            write_text(self.out / f"{stem}.txt", text)
            self.board.broken.append(self._keep(f"{stem}.yaml", case) if case else f"{stem}.txt")

    def _keep(self, name: str, case: Case) -> str:
        if self.run.flows:  # such a case cannot be tried again, to see which real values it needs
            case = Inventor(case, real_parts(case)).case(case, kept=())
        write_text(self.out / name, to_yaml(case.to_flow(self.board.flowfile)))
        return name

    def write(self) -> None:
        with self._lock:
            self.run.seconds = round(self.elapsed, 1)
            self.board.findings.sort(key=findings.rank)
            self.board.write(self.out / "scoreboard.json")
