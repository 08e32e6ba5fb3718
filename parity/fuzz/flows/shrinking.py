"""Shrinking a variation: the fewest and mildest changes, and then the fewest rows. The graph stays as it is."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from parity.errors import InputError
from parity.findings.shrink.attempt import spans, without
from parity.flow.case import Case
from parity.flow.inputs import Input, height, input_tables, keep_rows
from parity.outcome import Divergence, Request
from parity.runner.client import Worker
from parity.strategies.changes import Change, changed


@dataclass(frozen=True)
class Breakage:
    """A flow on its own rows, the changes with which it diverges, and how it does."""

    own: Case
    changes: list[Change]
    cause: Divergence

    @property
    def case(self) -> Case:
        return changed(self.own, self.changes)


def symptom(cause: Divergence) -> str:
    """Whether wrong rows are also another number of rows depends on the data, and not on the bug."""
    return "mismatch/values" if cause.symptom == "mismatch/rows" else cause.symptom


@dataclass
class Shrinker:
    worker: Worker
    request: Request  # the one under which the divergence was seen
    stop: Callable[[], bool]

    def mildest(self, breakage: Breakage) -> Breakage:
        while smaller := self._first_alike(_milder(breakage)):
            breakage = smaller
        return breakage

    def fewest_rows(self, breakage: Breakage) -> Breakage:
        for source in input_tables(breakage.own):
            while smaller := self._first_alike(_fewer_rows(breakage, source), must_need_changes=True):
                breakage = smaller
        return breakage

    def _first_alike(self, attempts: Iterator[Breakage], must_need_changes: bool = False) -> Breakage | None:
        for attempt in attempts:
            if self.stop():
                break
            wanted = attempt.cause
            cause = self._cause_at(attempt.case, wanted)
            if cause is None or symptom(cause) != symptom(wanted):
                continue
            # Or the repro would show a bug of having few rows, which the changes have nothing to do with.
            if must_need_changes and attempt.changes and self._cause_at(attempt.own, wanted):
                continue
            return replace(attempt, cause=cause)
        return None

    def _cause_at(self, case: Case, wanted: Divergence) -> Divergence | None:
        try:
            result = self.worker.check(case, replace(self.request, sides=(wanted.side,)))
        except InputError:
            return None
        causes = result.outcomes[wanted.side].causes
        return next((cause for cause in causes if cause.node == wanted.node and not cause.is_remark), None)


def _milder(breakage: Breakage) -> Iterator[Breakage]:
    changes = breakage.changes
    if len(changes) > 1:
        for place in range(len(changes)):
            yield replace(breakage, changes=without(changes, slice(place, place + 1)))
    for place, change in enumerate(changes):
        for milder in change.milder(breakage.own):
            yield replace(breakage, changes=[*changes[:place], milder, *changes[place + 1 :]])


def _fewer_rows(breakage: Breakage, source: Input) -> Iterator[Breakage]:
    rows = range(height(input_tables(breakage.own)[source]))
    for span in spans(len(rows)):
        own = breakage.own.copy()
        keep_rows(input_tables(own)[source], without(rows, span))
        yield replace(breakage, own=own)
