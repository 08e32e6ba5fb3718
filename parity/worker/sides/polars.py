"""The Polars script."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from parity.adapter.exporters import Export
from parity.flow.case import Case, Node, Port
from parity.outcome import Outcome, Unchecked, Verdict
from parity.worker.judging.exporting import ExportJudge
from parity.worker.running import script_runner
from parity.worker.running.exports import run_export
from parity.worker.running.runs import Run, summary
from parity.worker.running.scripts import imports_flowfile


class Judge(ExportJudge):
    _has_engines_seed = False

    def judged(self, compare: Callable[[Run], Outcome]) -> Outcome:
        try:
            outcome = super().judged(compare)
            if outcome.causes and self._hash_seed_matters() and (node := self._code_that_orders_by_a_set()):
                return self._on_the_engines_seed(compare, node, outcome)
        except script_runner.LackingPackageError as error:
            code = self.whole.code if self.whole else ""
            return Outcome(self.side, Verdict.UNSUPPORTED, str(error), code=code)
        return outcome

    def execute(self, case: Case, made: Export) -> Run:
        """A script that does not import Flowfile is meant to run without it, and so it does here."""
        if script_runner.chosen or not imports_flowfile(made.code):
            return run_export(case, made, partial(script_runner.run, engines_seed=self._has_engines_seed))
        return run_export(case, made)

    def _hash_seed_matters(self) -> bool:
        if self.whole is None or not any(node.type == "polars_code" for node in self.opened.live.nodes):
            return False
        with self._engines_seed():
            return summary(self.run_of(self.opened.case, self.whole)) != summary(self._whole_run)

    def _code_that_orders_by_a_set(self) -> Node | None:
        """The first code of the user's that gives another result under the engine's hash seed."""
        for node in [node for node in self.opened.live.nodes if node.type == "polars_code"]:
            above, ports = self.opened.live.upstream([node.id]), [Port(node.id)]
            theirs = summary(self.run(above, ports))
            with self._engines_seed():
                if summary(self.run(above, ports)) != theirs:
                    return node
        return None

    def _on_the_engines_seed(self, compare: Callable[[Run], Outcome], node: Node, first: Outcome) -> Outcome:
        """The engine would give another result in another process too, so only this comparison is fair."""
        assert self.whole is not None
        with self._engines_seed():
            outcome = replace(compare(self.run_of(self.opened.case, self.whole)), code=first.code)
        if len(outcome.causes) == len(first.causes) and outcome.verdict is first.verdict:
            return first
        reason = "gives its result in the order of a Python set, which differs from one process to the next"
        note = Unchecked(Verdict.UNDETERMINED, node.id, node.kind, reason)
        outcome.unchecked.append(note)
        return replace(outcome, verdict=note.verdict, reason=note.sentence) if outcome.verdict.agrees else outcome

    @contextmanager
    def _engines_seed(self) -> Iterator[None]:
        self._has_engines_seed = True
        try:
            yield
        finally:
            self._has_engines_seed = False
