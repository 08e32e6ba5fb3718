"""A FlowFrame program's calls, made on plain Polars. Each final statement is judged on its own."""

from collections.abc import Iterator

import polars as pl

from parity.adapter.introspection import public_api, python_api
from parity.failure import Failure
from parity.flow.case import Case
from parity.flow.program_text import branch, keys_used
from parity.flow.signatures import is_in_polars
from parity.oracle.compare import Difference, agrees, compare
from parity.oracle.experiment import BEFORE_AN_ALARM
from parity.oracle.promise import EXACT
from parity.outcome import WHOLE_FLOW, Outcome, Unchecked, Verdict
from parity.sides import Side
from parity.worker.judging.outputs import divergence
from parity.worker.judging.side_judge import SideJudge
from parity.worker.program_promises import GLANCE, promise_of
from parity.worker.running.programs import collected, results

Value = pl.DataFrame | Failure
_TELLS_MOST = (Verdict.UNDETERMINED, Verdict.MATCH, Verdict.BOTH_ERROR, Verdict.REFUSED)


class Judge(SideJudge):
    def diagnose(self) -> Outcome:
        program = self.opened.asked.program
        if not program:
            return Outcome(self.side, Verdict.UNSUPPORTED, "the flow was not built by a program")
        ours, theirs = results(program, python_api.value), results(program, pl)
        outcomes = [_of_final(program, place, ours[place], theirs[place]) for place in ours]
        by_case = {repr(cause.case.program): cause for outcome in outcomes for cause in outcome.causes}
        if causes := list(by_case.values()):
            return Outcome(self.side, causes[0].verdict, causes[0].message, causes, compared=True)
        return min(outcomes, key=lambda outcome: _TELLS_MOST.index(outcome.verdict))


def _of_final(program: list[str], place: int, ours: Value, theirs: Value) -> Outcome:
    """A divergence is put down to the first call that shows one, with only the statements that it needs."""
    if isinstance(ours, pl.DataFrame) and isinstance(theirs, pl.DataFrame) and agrees(ours, theirs, EXACT):
        return Outcome(Side.API, Verdict.MATCH, compared=True)
    needed = branch(program, place)
    if lacking := sorted(key for key in keys_used(needed, public_api()) if not is_in_polars(key, public_api())):
        if isinstance(ours, Failure):  # which is a regression if a base takes the call
            return _diverging(needed, Verdict.ENGINE_ERROR, ours)
        return Outcome(Side.API, Verdict.REFUSED, f"Polars has no {lacking[0]}")
    outcome = _of_last(needed, ours, theirs)
    if outcome.cause or outcome.verdict is Verdict.UNDETERMINED:  # chance excuses none of the statements above it
        calls_above = (head for head in _heads(needed[:-1]) if len(head) > 1)
        if earlier := next((found for found in map(_of_alone, calls_above) if found.cause), None):
            return earlier
    if outcome.cause and len(needed) <= place and not _of_alone(needed).cause:
        outcome.cause.case = Case([], program=program[: place + 1])  # it needs others, with which it shares a graph
    return outcome


def _of_alone(program: list[str]) -> Outcome:
    return _of_last(program, collected(program, python_api.value), collected(program, pl))


def _heads(program: list[str]) -> Iterator[list[str]]:
    return (branch(program, place) for place in range(len(program)))


def _of_last(program: list[str], ours: Value, theirs: Value) -> Outcome:
    if isinstance(theirs, Failure):  # Flowfile may well accept more than Polars does
        verdict = Verdict.BOTH_ERROR if isinstance(ours, Failure) else Verdict.REFUSED
        return Outcome(Side.API, verdict, str(theirs))
    if isinstance(ours, Failure):
        # Flowfile checks each statement as it is made. Polars checks only those that are collected.
        if any(isinstance(collected(head, pl), Failure) for head in _heads(program[:-1])):
            return Outcome(Side.API, Verdict.BOTH_ERROR, str(ours))
        return _diverging(program, Verdict.ENGINE_ERROR, ours)
    promise = promise_of(tuple(program), GLANCE)
    if compare(ours, theirs, promise):  # a longer experiment can only take back what a short one promised
        promise = promise_of(tuple(program), BEFORE_AN_ALARM)
        if difference := compare(ours, theirs, promise):
            return _diverging(program, Verdict.MISMATCH, difference)
    if promise.determined:
        return Outcome(Side.API, Verdict.MATCH, compared=True)
    compared = [] if promise.rows_free else [name for name in ours.columns if name not in promise.loose]
    rest = [name for name in ours.columns if name not in compared]
    reason = "the program can give another result on each run"
    note = Unchecked(Verdict.UNDETERMINED, None, WHOLE_FLOW, reason, compared, rest)
    return Outcome(Side.API, Verdict.UNDETERMINED, reason, unchecked=[note], compared=bool(compared))


def _diverging(program: list[str], verdict: Verdict, problem: Failure | Difference) -> Outcome:
    cause = divergence(Side.API, verdict, problem, Case([], program=program))
    return Outcome(Side.API, verdict, cause.message, [cause], compared=True)
