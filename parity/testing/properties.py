"""Seeded property tests: on generated flows, the ledger explains every divergence."""

from collections.abc import Iterable, Iterator
from typing import Any, NoReturn

import pytest
from hypothesis.strategies import SearchStrategy

from parity import strategies
from parity.check import accepted
from parity.check.checker import Checker
from parity.check.examination import FailingCase
from parity.check.status import FOR_MAINTAINERS, Status
from parity.errors import InputError
from parity.findings.scoreboard import RowStatus
from parity.findings.shrink import shrink
from parity.flow.case import Case
from parity.outcome import Request, Verdict
from parity.runner.client import KilledError
from parity.runner.shared_worker import shared_worker
from parity.sides import sides_for
from parity.storage import to_yaml
from parity.strategies.graphs import flows
from parity.strategies.recipes import Aim, Recipe, weights_for
from parity.strategies.seeded import example
from parity.testing.corpus_tests import CorpusFile
from parity.testing.scoring import ScoredTest

GENERATED = "corpus/generated"
PROGRAMS = "programs"  # the one property that is not named after a node type
NODES = 3  # of the type, in one flow
FLOWS = 2  # compared for each property, so that all take about half a minute; a longer search is `parity fuzz`
MAX_DRAWS = 6  # since some flows fail on both sides, and some node types have no export
_COMPARED = {Status.PASSED, *FOR_MAINTAINERS}


def check_property(checker: Checker, cases: Iterable[Case]) -> tuple[set[Status], FailingCase | None]:
    """The statuses that these cases get until enough are compared or one fails, and that failure."""
    statuses: set[Status] = set()
    compared = 0
    for case in cases:
        try:
            examination = checker.check(case, Request(sides_for(case)))
        except InputError:  # this Flowfile rejects the settings
            continue
        statuses.update(examination.statuses.values())
        compared += not _COMPARED.isdisjoint(examination.statuses.values())
        if examination.failures or compared == FLOWS:
            return statuses, next(iter(examination.failures), None)
    return statuses, None


class Properties(CorpusFile):
    def collect(self) -> Iterator[ScoredTest]:
        self.ledger()  # so that a bad one is one error of collection
        for name in (*strategies.NODE_TYPES, PROGRAMS):
            yield PropertyTest.from_parent(self, name=name, case=f"{GENERATED}/{name}", side="property")


class PropertyTest(ScoredTest):
    parent: Properties

    def runtest(self) -> None:
        if (row := self.row_on_the_head()) and row.status == "passed":
            return self.record(row)
        worker, ledger = shared_worker(), self.parent.ledger()
        if ledger.is_newer_than(worker.about.version):
            self._skip("this release is older than the ledger's, so nothing on it is a regression")
        checker = Checker(worker, ledger.for_worker(worker))
        statuses, failure = check_property(checker, self._cases())
        if failure:
            self._fail(checker, failure)
        if not statuses & _COMPARED:
            self._skip("nothing could be compared on the flows that were drawn")
        self._record("passed", Verdict.MATCH)

    def _cases(self) -> Iterator[Case]:
        strategy = self._strategy()
        for number in range(MAX_DRAWS):
            try:
                yield example(strategy, f"{self.name} {number}")
            except KilledError:
                continue

    def _strategy(self) -> SearchStrategy[Case]:
        if self.name == PROGRAMS:
            return strategies.programs()
        worker = shared_worker()
        weights = weights_for(worker.about)
        if self.name not in weights:
            self._skip("this node type cannot be generated here")
        # Side by side on one table: in a chain, a later node often hides a wrong result.
        return flows(Recipe(worker.peek, weights), Aim(fan=self.name, width=NODES))

    def _fail(self, checker: Checker, failure: FailingCase) -> NoReturn:
        cause = failure.cause
        if accepted.has_row(self.parent.ledger().folders, self.case_name, self.side, cause.verdict):
            self._record("skipped", cause.verdict, signature=cause.signature, reason=cause.message)
            pytest.skip(f"{cause.signature}, which has been accepted")
        details = {"signature": cause.signature, "reason": cause.message, "judgement": failure.judgement}
        self._record("failed", cause.verdict, **details)
        shrunk = shrink(checker, failure)
        flow = to_yaml(shrunk.case.to_flow(checker.worker.about.version))
        pytest.fail(
            f"{cause.side.label}: {failure.judgement if failure.blocks else 'not in the ledger'}, "
            f"{shrunk.cause.describe()}\n"
            f"To see more, save this flow and give it to `parity check`:\n\n{flow}",
            pytrace=False,
        )

    def _skip(self, reason: str) -> NoReturn:
        self._record("skipped", Verdict.UNSUPPORTED, reason=reason, compared=False)
        pytest.skip(reason)

    def _record(self, status: RowStatus, verdict: Verdict, **details: Any) -> None:
        self.record(self.row(status, verdict, **details), shared_worker().about)
