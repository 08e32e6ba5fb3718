"""Checking a user's flows one after another, and what is said about each."""

import traceback
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from pathlib import Path

import click

from parity.errors import HarnessError, InputError
from parity.findings.scoreboard import Scoreboard, case_result
from parity.flow.case import Case
from parity.flow.loading import flow_files
from parity.flow.setup import stand_in_notes
from parity.ledger.checker import Checker
from parity.ledger.entries import Entry
from parity.ledger.explaining import explain
from parity.outcome import Outcome, Request, Verdict
from parity.rendering import command_line, one_line, printable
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


class Batch:
    def __init__(self, checker: Checker, exporters: tuple[Side, ...], load: Callable[[str], Case]) -> None:
        about = checker.worker.about
        self.board = Scoreboard(flowfile=about.version, polars=about.polars, script_polars=about.script_polars)
        self._checker = checker
        self._exporters = exporters
        self._load = load
        self._standings: Counter[Standing] = Counter()
        self._agreeing: dict[str, Case] = {}

    def check_all(self, names: Iterable[str]) -> None:
        """No flow, however bad, keeps the later ones from being checked."""
        for name in _expanded(names):
            try:
                standing = self._check(name)
            except InputError as error:
                problem = str(error) if str(error).startswith(name) else f"{name}: {error}"
                click.echo(f"error: {one_line(problem)}", err=True)
                standing = Standing.UNCHECKED
            except Exception as error:
                details = str(error) if isinstance(error, HarnessError) else traceback.format_exc()
                click.echo(f"flowfile-parity failed on {one_line(name)}: {details}", err=True)
                standing = Standing.BROKE_THE_HARNESS
            self._standings[standing] += 1

    def _check(self, name: str) -> Standing:
        if Path(name).is_dir():
            raise InputError("the folder holds no flow files")
        if not Path(name).exists() and any(entry.id == name for entry in self._checker.ledger.entries):
            return self._check_entry(self._checker.ledger.entry(name))
        worker = self._checker.worker
        case = worker.admit(lambda: self._load(name))
        request = Request(sides_for(case, (*self._exporters, Side.SCHEMA)))
        examination = self._checker.examine(case, request)

        sides = sides_for(case, self._exporters)
        self.board.stats.count(case, examination)
        for side in sides:
            self.board.add(case_result(name, case, examination, side))
        click.echo(one_line(name))
        click.echo(explain(examination, self._checker.ledger, self._checker.alters_result))
        click.echo(f"  engine: {case.engine}")
        for note in case.notes:
            click.echo(f"  note: {one_line(note)}")

        standing = _standing([examination.result.outcomes[side] for side in sides])
        if standing is not Standing.DIVERGES:
            self._agreeing[name] = case
        return standing

    def _check_entry(self, entry: Entry) -> Standing:
        """Whether a known bug is gone: from its pinned flows, and from the flows near them."""
        from parity.findings.survival import FixState, check_entry

        found = check_entry(self._checker, entry)
        click.echo(f"{entry.id}: {found.state.value}")
        for flow, outcome in found.failing:
            click.echo(f"  {one_line(f'{flow} on {outcome.side}: {outcome.verdict}: {outcome.reason}')}")
        for survivor in found.survivors:
            click.echo(f"  on {survivor.cause.side}: {one_line(survivor.describe())}")
        if found.survivors:
            click.echo(printable(f"The first of these flows:\n{to_yaml(found.survivors[0].edit.case.to_flow())}"))
        return Standing.MATCHES if found.state is FixState.FIXED else Standing.DIVERGES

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
        fuzz = command_line("fuzz", "FLOW" if others else name)
        yield f"For other rows and arguments, run `{fuzz}` with the same options. For another Polars, add --polars."

    def exit_status(self) -> int:
        return next((status for standing, status in _EXIT_STATUSES.items() if self._standings[standing]), 0)


def _expanded(names: Iterable[str]) -> Iterator[str]:
    for name in dict.fromkeys(names):
        inside = flow_files(Path(name)) if Path(name).is_dir() else []
        yield from [str(path) for path in inside] or [name]


def _standing(outcomes: list[Outcome]) -> Standing:
    """Raises InputError if the flow, or a part of it, was not checked."""
    if any(outcome.verdict.diverges for outcome in outcomes):
        return Standing.DIVERGES
    if not any(outcome.compared for outcome in outcomes):
        raise InputError(f"nothing could be compared: {outcomes[0].reason}")
    for outcome in outcomes:
        if outcome.leaves_a_gap:
            raise InputError(f"only a part could be compared: {outcome.side}: {outcome.reason}")
    if any(outcome.verdict is Verdict.UNDETERMINED for outcome in outcomes):
        return Standing.UNDETERMINED
    return Standing.MATCHES
