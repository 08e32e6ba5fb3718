"""Which failures an accepted witness covers."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from parity.check.stops import Stop
from parity.flow.vocabulary import without_arguments
from parity.ledger.deriving import derive
from parity.ledger.experiments import Experiments
from parity.ledger.rules import Rule, views_of
from parity.ledger.undo.settings import Set
from parity.outcome import Divergence, Likeness


@dataclass
class Acceptance:
    """One failure that a witness shows."""

    shown: Divergence
    experiments: Experiments

    @cached_property
    def _rule(self) -> Rule:
        """A derived rule lists every option that fails. Another than the witness's may fail for a cause of its own."""
        rule, views = derive(self.experiments, self.shown), views_of(self.shown)
        held = {without_arguments(str(view.value(place))) for view in views for place in view.places}

        def only_held(options: Any) -> Any:
            if not isinstance(options, list):
                return options
            return [option for option in options if str(option) in held] or options

        rule.when = {setting: only_held(options) for setting, options in rule.when.items()}
        if isinstance(rule.undo, Set):
            rule.undo.was = only_held(rule.undo.was)
        return rule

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
