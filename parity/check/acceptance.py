"""Which failures an accepted witness covers."""

from dataclasses import dataclass
from functools import cached_property

from parity.check.stops import Stop
from parity.ledger.deriving import derive
from parity.ledger.experiments import Experiments
from parity.ledger.rules import Rule
from parity.outcome import Divergence, Likeness


@dataclass
class Acceptance:
    """One failure that a witness shows."""

    shown: Divergence
    experiments: Experiments

    @cached_property
    def _rule(self) -> Rule:
        return derive(self.experiments, self.shown)

    def covers(self, cause: Divergence) -> bool:
        """Another seed shows it on other rows, and then often as another sort of difference. So its cause decides."""
        is_of_its_kind = self.shown.side.finding_kind == cause.side.finding_kind
        if not (is_of_its_kind and self.shown.same_as(cause, Likeness.VERDICT, by_type=True)):
            return False
        if isinstance(cause, Stop):  # it has no undoing
            from parity.failure import Failure  # it needs Polars, which the job that merges reports lacks

            return Failure("", cause.message).kind == Failure("", self.shown.message).kind
        if self._rule.undo.coarse and not self.shown.same_as(cause, Likeness.WORDING, by_type=True):
            return False
        return any(experiment.had_effect for experiment in self.experiments.of_rule(cause, self._rule))
