"""A frozen corpus on one copy of Flowfile, judged as its pytest run judges it."""

from pathlib import Path

from parity.errors import InputError
from parity.findings.scoreboard import Scoreboard
from parity.flow.loading import flow_files, load_case
from parity.ledger.entries import Ledger
from parity.ledger.triage import Triage
from parity.outcome import Request
from parity.runner.client import Worker
from parity.testing.corpus_tests import judged, sides_of


def corpus_flows(ledger: Ledger) -> dict[str, Path]:
    """By their names in a ledger. A later folder's flow takes the place of an earlier one's."""
    found = {path.relative_to(folder).as_posix(): path for folder in ledger.folders for path in flow_files(folder)}
    return dict(sorted(found.items()))


def score(worker: Worker, ledger: Ledger) -> Scoreboard:
    about, triage = worker.about, Triage(worker, ledger, guard=False)
    board = Scoreboard(flowfile=about.version, polars=about.polars, script_polars=about.script_polars)
    for flow, path in corpus_flows(ledger).items():
        case = load_case(path)
        sides = sorted(sides_of(case, flow, ledger))
        try:
            examination = triage.examine(case, Request(tuple(sides), strict=True))
        except InputError as error:
            raise InputError(f"corpus/{flow}: {error}") from error
        for side in sides:
            row, _ = judged(f"corpus/{flow}", flow, case, examination, side, triage)
            board.add(row)
    board.stats.count_results(board.results)
    return board
