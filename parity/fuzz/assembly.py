"""Putting a run together: its search, its plan and its empty scoreboard."""

import runpy
import sys
from collections.abc import Sequence
from pathlib import Path

from parity.adapter.layout import PACKAGES
from parity.check.checker import Checker
from parity.errors import InputError
from parity.findings.scoreboard import RunSummary, Scoreboard
from parity.fuzz.aim.against import Against
from parity.fuzz.aim.aimer import Aimer
from parity.fuzz.aim.changes import Changes
from parity.fuzz.guide import Guide
from parity.fuzz.loop import Budget
from parity.fuzz.plan import Plan
from parity.fuzz.record import RunRecord
from parity.fuzz.run import FuzzRun
from parity.fuzz.search import Search
from parity.fuzz.state import SearchState
from parity.ledger.entries import Ledger
from parity.runner.client import Worker
from parity.sides import EXPORTERS, Side
from parity.strategies.recipes import weights_for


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


def generated_run(
    checkers: list[Checker],
    budget: Budget,
    record: RunRecord,
    exporters: tuple[Side, ...] = EXPORTERS,
    nodes: Sequence[str] = (),
    state: SearchState | None = None,
    known_as_new: bool = False,
) -> FuzzRun:
    """With one checker for each job. `nodes` are the types to focus on."""
    head, base, ledger = checkers[0].worker, checkers[0].base, checkers[0].ledger
    changes = Changes.between(head.target, base.target) if base else None
    # By the base's bugs: one that the base lacks is what the run is after.
    steering = Ledger([], ledger.folders) if known_as_new else ledger.for_worker(base or head)
    exempt = [*_load_plugin(head.target.plugin), *(name for name in head.about.inputs if nodes and name not in nodes)]
    weights, has_all_sides = weights_for(head.about, nodes), exporters == EXPORTERS
    plan = Plan(record.run.seed, weights, exporters, steering, head.about, has_all_sides, not nodes, exempt)
    search = choose_search(plan, budget, state or SearchState(), base, changes)
    return FuzzRun(search, budget, checkers, record, known_as_new)


def _load_plugin(file: str | None) -> list[str]:
    """Running it registers its generators. Returns the node types that it says no case can compare."""
    absent = dict.fromkeys(set(PACKAGES).difference(sys.modules))
    sys.modules.update(absent)  # type: ignore[arg-type]  # here, importing Flowfile would migrate the user's home
    try:
        return list(runpy.run_path(file).get("UNCOMPARED", ())) if file else []
    except ImportError as error:
        raise InputError(f"{file}: a plugin may not import Flowfile: {error}") from error
    finally:
        for name in absent:
            del sys.modules[name]


def new_board(worker: Worker, run: RunSummary) -> Scoreboard:
    target = worker.target
    options = []
    if target.name:
        folder = Path(target.name).expanduser()
        options += ["--flowfile", str(folder.resolve()) if folder.is_dir() else target.name]
    if target.polars:
        options += ["--polars", target.polars.name if target.polars.folder else target.polars.python]
    return Scoreboard.on(worker.about, options=options, run=run)
