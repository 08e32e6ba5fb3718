"""A frozen corpus on one copy of Flowfile, judged as its pytest run judges it."""

from collections.abc import Sequence
from pathlib import Path

from parity.errors import InputError
from parity.findings.scoreboard import CaseResult, Scoreboard
from parity.flow.loading import flow_files, load_case
from parity.ledger.entries import Ledger
from parity.ledger.triage import Triage
from parity.runner.client import Worker
from parity.runner.parallel import in_parallel
from parity.testing.corpus_tests import examined, judged, sides_of


def corpus_flows(ledger: Ledger) -> dict[str, Path]:
    """By their names in a ledger. A later folder's flow takes the place of an earlier one's."""
    found = {path.relative_to(folder).as_posix(): path for folder in ledger.folders for path in flow_files(folder)}
    return dict(sorted(found.items()))


def score(workers: Sequence[Worker], ledger: Ledger) -> Scoreboard:
    about = workers[0].about
    board = Scoreboard(flowfile=about.version, polars=about.polars, script_polars=about.script_polars)
    jobs = [Triage(worker, ledger, guard=False) for worker in workers]
    for rows in in_parallel(lambda job, flow: _rows(job, *flow), jobs, corpus_flows(ledger).items()):
        for row in rows:
            board.add(row)
    board.stats.count_results(board.results)
    return board


def _rows(triage: Triage, flow: str, path: Path) -> list[CaseResult]:
    case = load_case(path)
    sides = sorted(sides_of(case, flow, triage.ledger))
    try:
        examination = examined(triage, case, tuple(sides))
    except InputError as error:
        raise InputError(f"corpus/{flow}: {error}") from error
    return [judged(f"corpus/{flow}", flow, case, examination, side, triage)[0] for side in sides]
