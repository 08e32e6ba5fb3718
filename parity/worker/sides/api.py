"""A FlowFrame program's calls, made on plain Polars."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import flowfile
import polars as pl

from parity.flow.case import Case, Port
from parity.oracle.compare import agrees, compare
from parity.oracle.experiment import BEFORE_AN_ALARM, Frame, settle
from parity.oracle.model import NoFrameError
from parity.oracle.promise import EXACT, FREE, Flow, Promise
from parity.outcome import WHOLE_FLOW, Outcome, Unchecked, Verdict
from parity.sides import Side
from parity.worker.judging.looking import divergence
from parity.worker.judging.side_judge import SideJudge
from parity.worker.open_case import OpenCase
from parity.worker.running.failure import Failure
from parity.worker.running.programs import assigned_name, collected, result_of


class Judge(SideJudge):
    def __init__(self, side: Side, opened: OpenCase) -> None:
        super().__init__(side, opened)
        self._program = opened.asked.program

    def outcome(self) -> Outcome:
        ours, theirs = collected(self._program, flowfile), collected(self._program, pl)
        if isinstance(theirs, Failure):  # Flowfile may well accept more than Polars does
            verdict = Verdict.BOTH_ERROR if isinstance(ours, Failure) else Verdict.REFUSED
            return Outcome(self.side, verdict, str(theirs), compared=False)
        if isinstance(ours, Failure):
            return self._on_flowfiles_error(ours)
        if agrees(ours, theirs, EXACT):
            return Outcome(self.side, Verdict.MATCH)
        return self._by_promise(ours, theirs)

    def _on_flowfiles_error(self, failure: Failure) -> Outcome:
        # Flowfile checks each statement as it is made. Polars checks only those that are collected.
        heads = (self._program[:count] for count in range(1, len(self._program)))
        if any(isinstance(collected(head, pl), Failure) for head in heads):
            return Outcome(self.side, Verdict.BOTH_ERROR, str(failure), compared=False)
        cause = divergence(self.side, Verdict.ENGINE_ERROR, failure, Case([], program=self._program))
        return Outcome(self.side, cause.verdict, cause.message, [cause])

    def _by_promise(self, ours: pl.DataFrame, theirs: pl.DataFrame) -> Outcome:
        promises = _promises(self._program)
        difference = compare(ours, theirs, promises[-1])
        if difference is None and promises[-1].determined:
            return Outcome(self.side, Verdict.MATCH)
        for count, promise in enumerate(promises[:-1], start=1):  # chance excuses none of the statements above it
            a, b = collected(self._program[:count], flowfile), collected(self._program[:count], pl)
            if difference is None and isinstance(a, pl.DataFrame) and isinstance(b, pl.DataFrame):
                difference = compare(a, b, promise)
        if difference:
            cause = divergence(self.side, Verdict.MISMATCH, difference, Case([], program=self._program))
            return Outcome(self.side, cause.verdict, cause.message, [cause])
        first = next(place for place, promise in enumerate(promises, start=1) if not promise.determined)
        compared = [] if promises[-1].rows_free else [name for name in ours.columns if name not in promises[-1].loose]
        rest = [name for name in ours.columns if name not in compared]
        reason = f"statement {first} can give another result on each run"
        note = Unchecked(Verdict.UNDETERMINED, None, WHOLE_FLOW, reason, compared, rest)
        return Outcome(self.side, Verdict.UNDETERMINED, reason, unchecked=[note])


def _promises(program: list[str]) -> list[Promise]:
    """Each statement assigns one frame, made from earlier ones."""
    flows: dict[str, Flow] = {}
    promises = []
    for place, statement in enumerate(program):
        try:
            promise = _promise(statement, flows)
        except NoFrameError:  # a statement on the way fails, though the optimiser spares the last one
            promise = FREE
        promises.append(promise)
        flows[assigned_name(statement)] = Flow(Port(place), promise, partial(_frame, program[: place + 1]))
    return promises


def _frame(program: list[str]) -> pl.DataFrame:
    frame = collected(program, pl)
    if isinstance(frame, Failure):
        raise NoFrameError
    return frame


def _promise(statement: str, flows: dict[str, Flow]) -> Promise:
    parts = list(ast.walk(ast.parse(statement)))
    read = [part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load)]
    inputs = {name: flows[name] for name in read if name in flows}
    if any(flow.promise.columns_free for flow in inputs.values()):
        return FREE

    def run(frames: Sequence[Frame]) -> pl.LazyFrame:
        given = {name: frame.lazy() for name, frame in zip(inputs, frames, strict=True)}
        result: pl.LazyFrame = result_of([statement], pl, given)
        return result

    # Here the two sides run different code, so ties in a sort promise nothing, though Polars keeps them.
    calls = {part.attr for part in parts if isinstance(part, ast.Attribute)}
    if "sort" in calls:
        inputs = {name: flow.under(flow.promise.unordered()) for name, flow in inputs.items()}
    return replace(settle(run, list(inputs.values()), BEFORE_AN_ALARM), pool=None)
