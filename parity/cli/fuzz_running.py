"""Seeing a fuzz run through to its report and its exit status."""

import signal

from parity.findings.wording import compared_nothing
from parity.fuzz.progress import Progress, summarise
from parity.fuzz.record import RunRecord
from parity.fuzz.run import RecordedRun
from parity.reporting.comment import Source
from parity.reporting.page import write_page


def run_and_report(run: RecordedRun) -> int:
    """Returns the exit status."""
    board = run.record.board
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: run.loop.interrupt())
    try:
        with Progress(board, run.budget.seconds, run.budget.cases, len(run.loop.checkers)) as progress:
            run.run(progress.update)
    finally:
        summarise(board, write_page(Source(board, run.record.out / "scoreboard.json")))
    return exit_status(run.record)


def exit_status(record: RunRecord) -> int:
    if record.board.broken:
        return 3
    # Whoever ships a flow must not be told that it agrees, when it was seen not to.
    if record.board.findings or (record.run.flows and record.board.flaky):
        return 1
    if record.run.interrupted:
        return 130
    return 0 if record.has_compared and not compared_nothing(record.board) else 2
