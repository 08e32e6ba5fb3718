"""Checking a user's flows, and what is said about each."""

import os
import signal
import sys
import threading
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path

import click
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from parity.errors import HarnessError, InputError
from parity.findings.scoreboard import Scoreboard, case_result
from parity.flow.case import Case
from parity.flow.setup import stand_in_notes
from parity.ledger.checker import Checker, Examination
from parity.ledger.entries import Entry
from parity.ledger.explaining import explain
from parity.outcome import Outcome, Request, Verdict, why_uncompared
from parity.rendering import command_line, counted, one_line, printable
from parity.runner.parallel import in_parallel
from parity.sides import Side, sides_for
from parity.storage import to_yaml


class Standing(Enum):
    """What became of one flow, in the words of the summary."""

    MATCHES = "match"
    UNDETERMINED = "undetermined"
    DIVERGES = "diverge"
    UNCHECKED = "could not be checked"
    BROKE_THE_HARNESS = "made flowfile-parity fail"


# The first of these that any flow has gives the exit status.
_EXIT_STATUSES = {Standing.DIVERGES: 1, Standing.BROKE_THE_HARNESS: 3, Standing.UNCHECKED: 2}


@dataclass
class _Flow:
    """One name on the command line, and all that is to be said about it."""

    name: str
    case: Case | None = None  # None for the id of a ledger entry
    examination: Examination | None = None
    standing: Standing | None = None
    lines: list[str] = field(default_factory=list)
    error: str = ""

    @contextmanager
    def noting_errors(self) -> Iterator[None]:
        """No flow, however bad, keeps the others from being checked."""
        try:
            yield
        except InputError as error:
            problem = str(error) if str(error).startswith(self.name) else f"{self.name}: {error}"
            self.error, self.standing = f"error: {one_line(problem)}", Standing.UNCHECKED
        except Exception as error:
            details = str(error) if isinstance(error, HarnessError) else traceback.format_exc()
            self.error = f"flowfile-parity failed on {one_line(self.name)}: {details}"
            self.standing = Standing.BROKE_THE_HARNESS


class Batch:
    def __init__(self, checkers: list[Checker], exporters: tuple[Side, ...], load: Callable[[str], Case]) -> None:
        """There is one checker for each job."""
        about = checkers[0].worker.about
        self.board = Scoreboard(flowfile=about.version, polars=about.polars, script_polars=about.script_polars)
        self.is_interrupted = False
        self._checkers = checkers
        self._exporters = exporters
        self._load = load
        self._standings: Counter[Standing] = Counter()
        self._agreeing: dict[str, Case] = {}

    def check_all(self, names: list[str]) -> None:
        """The flows are reported in their order, whichever is done first."""
        flows = list(map(self._loaded, names))  # here, since only the main thread can be held to the limits
        done: dict[int, _Flow] = {}
        reporting = threading.Lock()
        bar = _progress_bar()
        task = bar.add_task("", total=len(flows))

        def check_and_report(checker: Checker, place: int) -> None:
            flow = flows[place]
            if flow.standing is None and not self.is_interrupted:
                bar.update(task, description=one_line(flow.name))
                with flow.noting_errors():
                    flow.standing = self._check(checker, flow)
            with reporting:
                if self.is_interrupted:
                    return
                done[place] = flow
                bar.advance(task)
                with _paused(bar):
                    while self._standings.total() in done:
                        self._report(done.pop(self._standings.total()))

        with self._stopping_on_a_signal(), bar if not bar.disable else nullcontext():
            in_parallel(check_and_report, self._checkers, range(len(flows)))
        for place in sorted(done):
            self._report(done[place])
        if self.is_interrupted:
            click.echo(f"Interrupted after {self._standings.total()} of {counted(len(flows), 'flow')}.", err=True)

    @contextmanager
    def _stopping_on_a_signal(self) -> Iterator[None]:
        def interrupt(*_: object) -> None:
            self.is_interrupted = True
            for checker in self._checkers:
                checker.worker.limits = replace(checker.worker.limits, seconds=0)

        earlier = {number: signal.signal(number, interrupt) for number in (signal.SIGINT, signal.SIGTERM)}
        try:
            yield
        finally:
            for number, handler in earlier.items():
                signal.signal(number, handler)

    def _loaded(self, name: str) -> _Flow:
        flow, checker = _Flow(name), self._checkers[0]
        with flow.noting_errors():
            if Path(name).is_dir():
                raise InputError("the folder holds no flow files")
            if Path(name).exists() or all(entry.id != name for entry in checker.ledger.entries):
                flow.case = checker.worker.admit(lambda: self._load(name))
        return flow

    def _check(self, checker: Checker, flow: _Flow) -> Standing:
        checker.worker.renew()  # an earlier flow's code can leave globals and Polars settings behind
        if (case := flow.case) is None:
            return _check_entry(checker, checker.ledger.entry(flow.name), flow.lines)
        examination = checker.examine(case, Request(sides_for(case, (*self._exporters, Side.SCHEMA))))
        flow.examination = examination
        title = f"{flow.name} and {Path(case.script.file).name}" if case.script else flow.name
        flow.lines += [one_line(title), explain(examination, checker.ledger, checker.alters_result)]
        flow.lines += [f"  engine: {case.engine}", *(f"  note: {one_line(note)}" for note in case.notes)]
        return _standing([examination.result.outcomes[side] for side in sides_for(case, self._exporters)])

    def _report(self, flow: _Flow) -> None:
        assert flow.standing
        self._standings[flow.standing] += 1
        if flow.case and flow.examination:
            self.board.stats.count(flow.case, flow.examination)
            for side in sides_for(flow.case, self._exporters):
                self.board.add(case_result(flow.name, flow.case, flow.examination, side))
            if flow.standing in (Standing.MATCHES, Standing.UNDETERMINED):
                self._agreeing[flow.name] = flow.case
        for line in flow.lines:
            click.echo(line)
        if flow.error:
            click.echo(flow.error, err=True)

    def summarise(self) -> None:
        if self._standings.total() > 1:
            usual = [standing for standing in Standing if standing is not Standing.BROKE_THE_HARNESS]
            shown = [standing for standing in Standing if standing in usual or self._standings[standing]]
            click.echo(", ".join(f"{self._standings[standing]} {standing.value}" for standing in shown))
        if self._agreeing:
            click.echo("\n".join(map(one_line, self._scope())))

    def _scope(self) -> Iterator[str]:
        """An agreement is only as wide as what was tried."""
        (name, case), *others = self._agreeing.items()
        covered = ["the rows that the inputs hold today"]
        if others and any(flow.parameters for flow in self._agreeing.values()):
            covered.append("one value of each parameter")
        elif case.parameters:
            covered.append(", ".join(f"{key}={text}" for key, text in case.parameter_texts().items()))
        covered.append(f"Flowfile {self.board.flowfile} and Polars {self.board.script_polars}")
        yield f"This covers {'; '.join(covered)}."
        yield from dict.fromkeys(note for flow in self._agreeing.values() for note in stand_in_notes(flow))
        script = ["--script", os.path.relpath(case.script.file)] if case.script and not others else []
        fuzz = command_line("fuzz", "FLOW" if others else name, *script)
        yield f"For other rows and arguments, run `{fuzz}` with the same options. For another Polars, add --polars."

    def exit_status(self) -> int:
        if self.is_interrupted:
            return 130
        return next((status for standing, status in _EXIT_STATUSES.items() if self._standings[standing]), 0)


def _progress_bar() -> Progress:
    """Only a terminal shows it."""
    columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    is_live = sys.stdout.isatty() and not os.environ.get("CI")
    return Progress(*columns, transient=True, disable=not is_live, redirect_stdout=False, redirect_stderr=False)


@contextmanager
def _paused(bar: Progress) -> Iterator[None]:
    if not bar.disable:
        bar.stop()
    yield
    bar.start()


def _check_entry(checker: Checker, entry: Entry, lines: list[str]) -> Standing:
    """Whether a known bug is gone: from its pinned flows, and from the flows near them."""
    from parity.findings.survival import FixState, check_entry

    found = check_entry(checker, entry)
    lines.append(f"{entry.id}: {found.state.value}")
    for flow, outcome in found.failing:
        lines.append(f"  {one_line(f'{flow} on {outcome.side}: {outcome.verdict}: {outcome.reason}')}")
    for survivor in found.survivors:
        lines.append(f"  on {survivor.cause.side}: {one_line(survivor.describe())}")
    if found.survivors:
        lines.append(printable(f"The first of these flows:\n{to_yaml(found.survivors[0].edit.case.to_flow())}"))
    return Standing.MATCHES if found.state is FixState.FIXED else Standing.DIVERGES


def _standing(outcomes: list[Outcome]) -> Standing:
    """Raises InputError if the flow, or a part of it, was not checked."""
    if any(outcome.verdict.diverges for outcome in outcomes):
        return Standing.DIVERGES
    if not any(outcome.compared for outcome in outcomes):
        raise InputError(f"nothing could be compared: {why_uncompared(outcomes)}")
    for outcome in outcomes:
        if outcome.leaves_a_gap:
            raise InputError(f"only a part could be compared: {outcome.side}: {outcome.reason}")
    if any(outcome.verdict is Verdict.UNDETERMINED for outcome in outcomes):
        return Standing.UNDETERMINED
    return Standing.MATCHES
