"""Checking a user's flows, and what is said about each."""

import os
import threading
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import click
from rich.progress import MofNCompleteColumn, Progress

from parity.check.checker import Checker
from parity.check.examination import Examination
from parity.check.explaining import explain, why_not_compared
from parity.check.status import FOR_SHIPPING, INTERRUPTED, Status, exit_status
from parity.errors import HarnessError, InputError
from parity.findings.scoreboard import Scoreboard, case_result
from parity.flow.case import Case
from parity.flow.setup import stand_in_notes
from parity.ledger.entries import Entry
from parity.outcome import Request, Verdict
from parity.rendering import command_line, counted, one_line, printable
from parity.runner.parallel import in_parallel
from parity.sides import Side, sides_for
from parity.storage import to_yaml
from parity.terminal import on_interrupt, progress_bar

# What became of a flow in the words of the summary, by its own exit status.
_STANDINGS = {0: "match", 1: "diverge", 2: "could not be checked", 3: "made flowfile-parity fail"}
_UNDETERMINED = "undetermined"


@dataclass
class _NamedFlow:
    """One name on the command line, and all that is to be said about it."""

    name: str
    case: Case | None = None  # None for the id of a ledger entry
    examination: Examination | None = None
    statuses: list[Status] = field(default_factory=list)  # empty until it is checked
    lines: list[str] = field(default_factory=list)
    error: str = ""

    @contextmanager
    def noting_errors(self) -> Iterator[None]:
        """No flow, however bad, keeps the others from being checked."""
        try:
            yield
        except InputError as error:
            problem = str(error) if str(error).startswith(self.name) else f"{self.name}: {error}"
            self.error, self.statuses = f"error: {one_line(problem)}", [Status.INCOMPLETE]
        except Exception as error:
            details = str(error) if isinstance(error, HarnessError) else traceback.format_exc()
            self.error = f"flowfile-parity failed on {one_line(self.name)}: {details}"
            self.statuses = [Status.BROKEN]

    @property
    def exit_status(self) -> int:
        return exit_status(self.statuses, FOR_SHIPPING)


@dataclass
class Batch:
    checkers: list[Checker]  # one for each job
    exporters: tuple[Side, ...]
    load: Callable[[str], Case]
    known_as_new: bool = False
    is_interrupted: bool = False
    _standings: Counter[str] = field(default_factory=Counter)
    _statuses: list[Status] = field(default_factory=list)
    _agreeing: dict[str, Case] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.board = Scoreboard.on(self.checkers[0].worker.about)

    def check_all(self, names: list[str]) -> None:
        """The flows are reported in their order, whichever is done first."""
        flows = list(map(self._loaded, names))  # here, since only the main thread can be held to the limits
        done: dict[int, _NamedFlow] = {}
        reporting = threading.Lock()

        def check_and_report(checker: Checker, place: int) -> None:
            flow = flows[place]
            if not flow.statuses and not self.is_interrupted:
                bar.update(task, description=one_line(flow.name))
                with flow.noting_errors():
                    self._check(checker, flow)
            with reporting:
                if self.is_interrupted:
                    return
                done[place] = flow
                bar.advance(task)
                with _paused(bar):
                    while self._standings.total() in done:
                        self._report(done.pop(self._standings.total()))

        showing = progress_bar(MofNCompleteColumn(), redirect_stdout=False, redirect_stderr=False)
        with on_interrupt(self._interrupt), showing as bar:
            task = bar.add_task("", total=len(flows))
            in_parallel(check_and_report, self.checkers, range(len(flows)))
        for place in sorted(done):
            self._report(done[place])
        if self.is_interrupted:
            click.echo(f"Interrupted after {self._standings.total()} of {counted(len(flows), 'flow')}.", err=True)

    def _interrupt(self) -> None:
        self.is_interrupted = True
        for checker in self.checkers:
            checker.worker.limits = replace(checker.worker.limits, seconds=0)

    def _loaded(self, name: str) -> _NamedFlow:
        flow, checker = _NamedFlow(name), self.checkers[0]
        with flow.noting_errors():
            if Path(name).is_dir():
                raise InputError("the folder holds no flow files")
            if Path(name).exists() or all(entry.id != name for entry in checker.ledger.entries):
                flow.case = checker.worker.admit(lambda: self.load(name))
        return flow

    def _check(self, checker: Checker, flow: _NamedFlow) -> None:
        checker.worker.renew()  # an earlier flow's code can leave globals and Polars settings behind
        if (case := flow.case) is None:
            flow.statuses = _check_entry(checker, checker.ledger.entry(flow.name), flow.lines)
            return
        examination = checker.check(case, Request(sides_for(case, (*self.exporters, Side.SCHEMA))))
        examination = flow.examination = examination.with_known_as_new() if self.known_as_new else examination
        title = f"{flow.name} and {Path(case.script.file).name}" if case.script else flow.name
        flow.lines += [one_line(title), explain(case, examination, checker)]
        flow.lines += [f"  engine: {case.engine}", *(f"  note: {one_line(note)}" for note in case.notes)]
        sides = sides_for(case, self.exporters)
        flow.statuses = list(map(examination.status, sides))
        if flow.exit_status == 2:
            raise InputError(why_not_compared(examination, sides))

    def _report(self, flow: _NamedFlow) -> None:
        standing = _STANDINGS[flow.exit_status]
        if flow.case and flow.examination:
            self.board.stats.count(flow.case, flow.examination)
            sides = sides_for(flow.case, self.exporters)
            rows = [case_result(flow.name, flow.case, flow.examination, side) for side in sides]
            for row in rows:
                self.board.add(row)
            if flow.exit_status == 0:
                self._agreeing[flow.name] = flow.case
                standing = _UNDETERMINED if any(row.verdict == Verdict.UNDETERMINED for row in rows) else standing
        self._standings[standing] += 1
        self._statuses += flow.statuses
        for line in flow.lines:
            click.echo(line)
        if flow.error:
            click.echo(flow.error, err=True)

    def summarise(self) -> None:
        if self._standings.total() > 1:
            shown = dict.fromkeys([_STANDINGS[0], _UNDETERMINED, _STANDINGS[1], _STANDINGS[2], *self._standings])
            click.echo(", ".join(f"{self._standings[standing]} {standing}" for standing in shown))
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
        return INTERRUPTED if self.is_interrupted else exit_status(self._statuses, FOR_SHIPPING)


@contextmanager
def _paused(bar: Progress) -> Iterator[None]:
    if not bar.disable:
        bar.stop()
    yield
    bar.start()


def _check_entry(checker: Checker, entry: Entry, lines: list[str]) -> list[Status]:
    """Whether a known bug is gone: from its pinned flows, and from the flows near them."""
    from parity.findings.survival import check_entries, fix_state

    pins = check_entries([checker], [entry])
    lines.append(f"{entry.id}: {fix_state(pins)}")
    lines += [f"  on {pin.side}: {one_line(pin.describe())}" for pin in pins if pin.status is not Status.STALE]
    if survivors := [pin.survivor for pin in pins if pin.survivor]:
        lines.append(printable(f"The first of these flows:\n{to_yaml(survivors[0].edit.case.to_flow())}"))
    return [Status.PASSED if pin.status is Status.STALE else Status.FAILED for pin in pins]
