"""parity fuzz FLOW..."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from parity.sides import Side

if TYPE_CHECKING:
    from parity.flow.setup import Setup
    from parity.runner.target import Target

SECONDS_PER_CASE = 60  # taking rows from a large workbook is the slowest step
MEMORY_MIB = 4_096


def fuzz_flows(
    names: tuple[str, ...],
    setup: "Setup",
    target: "Target",
    exporters: tuple[Side, ...],
    seed: int,
    seconds: float | None,
    cases: int | None,
    max_findings: int | None,
    jobs: int,
    out: Path,
    started: float,
) -> int:
    """Returns the exit status. Known bugs count, as they do in `check`."""
    from parity.flow.loading import flow_files, load_case
    from parity.runner.client import Limits
    from parity.runner.parallel import started_workers
    from parity.storage import output_folder

    flows: list[str] = []
    for name in dict.fromkeys(names):
        inside = flow_files(Path(name)) if Path(name).is_dir() else []
        flows += [str(path) for path in inside if not _is_repro(path, out)] or [name]
    with ExitStack() as stack:
        stack.enter_context(output_folder(out, map(Path, flows)))
        limits = Limits(SECONDS_PER_CASE, MEMORY_MIB)
        workers = stack.enter_context(started_workers(min(jobs, cases or jobs), target, limits))

        # Only now, so that the workers import Flowfile in the meantime.
        from parity.cli.fuzz_running import run_and_report
        from parity.findings.scoreboard import RunSummary
        from parity.fuzz import assembly
        from parity.fuzz.flows.run import FlowsRun
        from parity.fuzz.loop import Budget
        from parity.fuzz.record import RunRecord
        from parity.ledger.checker import Checker
        from parity.ledger.entries import Ledger

        ledger = Ledger.load().for_worker(workers[0])
        checkers = [Checker(worker, ledger, excuse=False) for worker in workers]
        board = assembly.new_board(workers[0], RunSummary(seed=seed, cases=cases, flows=flows))
        record = RunRecord(board, out, started, max_findings)
        run = FlowsRun(lambda name: load_case(name, setup), exporters, Budget(seconds, cases), checkers, record)
        status = run_and_report(run)
    return 2 if board.gaps and not status else status


def _is_repro(flow: Path, out: Path) -> bool:
    """A folder of flows may also hold what an earlier run left."""
    from parity.storage import RUN_FOLDERS

    return any(flow.resolve().is_relative_to(out.resolve() / name) for name in RUN_FOLDERS)
