"""One job of a proof: a worker on the baseline and one on the patched copy."""

from dataclasses import dataclass, field

from parity.errors import InputError
from parity.fix.gaps import Gap
from parity.fix.judging import Distance, Pair
from parity.flow.case import Case
from parity.ledger.checker import Checker
from parity.outcome import Request, Result, Verdict
from parity.runner.client import Worker
from parity.sides import Side


@dataclass
class WorkerPair:
    base: Worker
    patched: Worker
    gaps: list[Gap] = field(default_factory=list)  # that experiment on these two workers

    def pair(self, case: Case, distance: Distance, sides: tuple[Side, ...]) -> Pair | None:
        """None if the baseline does not take the case for a flow."""
        try:
            before = self.base.check(case, Request(sides)).outcomes if sides else {}
        except InputError:
            return None
        if any(outcome.verdict is Verdict.KILLED for outcome in before.values()):
            return None
        with_engine = (*sides, Side.ENGINE) if case.nodes else sides
        try:
            after = Checker(self.patched, base=self.base, guard=False).check(case, Request(with_engine))
        except InputError as error:
            after = Result.all(sides, Verdict.BOTH_ERROR, f"the flow no longer opens: {error}")
        return Pair(case, distance, self.gaps, before, after.outcomes)
