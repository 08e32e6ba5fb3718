"""Putting a run together: its search, and its empty scoreboard."""

from pathlib import Path

from parity.findings.scoreboard import RunSummary, Scoreboard
from parity.fuzz.aim.against import Against
from parity.fuzz.aim.aimer import Aimer
from parity.fuzz.aim.changes import Changes
from parity.fuzz.guide import Guide
from parity.fuzz.loop import Budget
from parity.fuzz.plan import Plan
from parity.fuzz.search import Search
from parity.fuzz.state import SearchState
from parity.runner.client import Worker


def choose_search(
    plan: Plan, budget: Budget, state: SearchState, base: Worker | None = None, changes: Changes | None = None
) -> Search:
    """Only a run by time may let one case depend on another."""
    by_time = budget.cases is None
    if base is None or changes is None:
        return Guide(plan, state) if by_time else Search(plan, state)
    if by_time and changes.can_be_aimed_at:
        return Aimer(plan, state, base.about, changes)
    return Against(plan, state, base.about, changes)


def new_board(worker: Worker, run: RunSummary) -> Scoreboard:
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
