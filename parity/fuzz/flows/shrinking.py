"""Shrinking a variation: the fewest and mildest changes, and then the fewest rows. The graph stays as it is."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from parity.check.checker import Checker
from parity.check.examination import FailingCase
from parity.check.stops import Stop, patience_for, shown_again
from parity.errors import InputError
from parity.findings.reducing import reduce, spans, without
from parity.flow.case import Case
from parity.flow.inputs import Input, height, input_tables, keep_rows
from parity.outcome import Divergence, Likeness, Request
from parity.strategies.nearby.changes import Added, Change, changed
from parity.strategies.varying import MAX_CHANGES


@dataclass(frozen=True)
class Breakage:
    """A flow on its own rows, the changes with which it diverges, and how it does."""

    own: Case
    changes: list[Change]
    cause: Divergence
    known: str | None = None  # the ledger's entry for it

    @property
    def case(self) -> Case:
        return changed(self.own, self.changes)


def mildest(checker: Checker, breakage: Breakage, stop: Callable[[], bool]) -> Breakage:
    return reduce(breakage, [_milder], lambda _, attempt: if_alike(checker, attempt), stop)


def fewest_rows(checker: Checker, breakage: Breakage, stop: Callable[[], bool]) -> Breakage:
    passes = [partial(_fewer_rows, source=source) for source in input_tables(breakage.own)]
    return (
        reduce(breakage, passes, lambda _, attempt: if_it_still_breaks(checker, attempt), stop) if passes else breakage
    )


def if_it_still_breaks(checker: Checker, attempt: Breakage) -> Breakage | None:
    """And needs its changes for that, or the repro would show a bug that they have nothing to do with."""
    alike = if_alike(checker, attempt)
    return None if alike and breaks_unchanged(checker, attempt) else alike


def breaks_unchanged(checker: Checker, breakage: Breakage) -> bool:
    return bool(breakage.changes and _cause_in(checker, breakage.own, breakage.cause))


def on_fewest_rows(checker: Checker, failure: FailingCase) -> Breakage:
    """For a user's own script, which stands for the whole graph, so that only the rows can shrink."""
    for few_rows in (True, False):
        sampled, _ = checker.worker.sample(failure.flow, few_rows)
        if breakage := if_alike(checker, Breakage(sampled, [], failure.cause)):
            return fewest_rows(checker, breakage, lambda: False)
    return Breakage(failure.flow, [], failure.cause)


def if_alike(checker: Checker, attempt: Breakage) -> Breakage | None:
    cause = _cause_in(checker, attempt.case, attempt.cause)
    return replace(attempt, cause=cause) if cause and cause.same_as(attempt.cause, Likeness.WORDING) else None


def _cause_in(checker: Checker, case: Case, wanted: Divergence) -> Divergence | None:
    """The graph stays whole, so only a diagnosis can tell whether the same node is at fault. A script has no nodes."""
    ask = checker.compare if case.script else checker.diagnose
    try:
        with patience_for(checker.worker, wanted):
            outcome = ask(case, Request((wanted.side,), quick=True, warnings=False)).outcomes[wanted.side]
    except InputError:
        return None
    if isinstance(wanted, Stop):
        return shown_again(wanted, outcome, case, Likeness.PLACE)
    return outcome.find(wanted, Likeness.PLACE)


def _milder(breakage: Breakage) -> Iterator[Breakage]:
    changes = breakage.changes
    yield from (replace(breakage, changes=without(changes, span)) for span in spans(len(changes)))
    for place, change in enumerate(changes[:MAX_CHANGES]):
        for milder in change.milder(breakage.own):
            yield replace(breakage, changes=[*changes[:place], milder, *changes[place + 1 :]])


def _fewer_rows(breakage: Breakage, source: Input) -> Iterator[Breakage]:
    rows = range(height(input_tables(breakage.own)[source]))
    has_added_rows = any(isinstance(change, Added) and source in change.rows for change in breakage.changes)
    for span in [*([slice(0, len(rows))] if rows and has_added_rows else []), *spans(len(rows))]:
        own = breakage.own.copy()
        keep_rows(input_tables(own)[source], without(rows, span))
        yield replace(breakage, own=own)
