"""Putting a run together, and seeing it through to its report and its exit status."""

import signal
from pathlib import Path

from parity.findings.scoreboard import Run, Scoreboard
from parity.fuzz.aim.against import Against
from parity.fuzz.aim.aimer import Aimer
from parity.fuzz.aim.changes import Changes
from parity.fuzz.flows.run import FlowsRun
from parity.fuzz.guide import Guide
from parity.fuzz.plan import Plan
from parity.fuzz.progress import Progress, summarise
from parity.fuzz.record import Record
from parity.fuzz.run import Budget, FuzzRun
from parity.fuzz.search import Search
from parity.fuzz.state import State
from parity.reporting.comment import Source
from parity.reporting.page import write_page
from parity.runner.client import Worker


def choose_search(
    plan: Plan, budget: Budget, state: State, base: Worker | None = None, changes: Changes | None = None
) -> Search:
    """Only a run by time may let one case depend on another."""
    by_time = budget.cases is None
    if base is None or changes is None:
        return Guide(plan, state) if by_time else Search(plan, state)
    if by_time and changes.can_be_aimed_at:
        return Aimer(plan, state, base.about, changes)
    return Against(plan, state, base.about, changes)


def new_board(worker: Worker, run: Run) -> Scoreboard:
    about, target = worker.about, worker.target
    options = []
    if target.name:
        options += ["--flowfile", _from_anywhere(target.name)]
    if target.polars:
        options += ["--polars", target.polars.name if target.polars.folder else target.polars.python]
    return Scoreboard(
        flowfile=about.version, polars=about.polars, script_polars=about.script_polars, options=options, run=run
    )


def _from_anywhere(name: str) -> str:
    folder = Path(name).expanduser()
    return str(folder.resolve()) if folder.is_dir() else name


def run_and_report(run: FuzzRun | FlowsRun) -> int:
    """Returns the exit status."""
    board = run.record.board
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: run.interrupt())
    try:
        with Progress(board, run.budget.seconds, run.budget.cases, len(run.jobs)) as progress:
            run.run(progress.update)
    finally:
        summarise(board, write_page(Source(board, run.record.out / "scoreboard.json")))
    return exit_status(run.record)


def exit_status(record: Record) -> int:
    if record.board.broken:
        return 3
    if record.board.findings:
        return 1
    return 130 if record.run.interrupted else 0
