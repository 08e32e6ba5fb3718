"""parity check"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from parity.cli.options import exporter_option, flowfile_option, no_ledger_option, seconds
from parity.errors import InputError
from parity.outcome import Request
from parity.sides import Side, sides_for

if TYPE_CHECKING:
    from parity.findings.scoreboard import Scoreboard
    from parity.ledger.triage import Triage


@click.command()
@click.argument("flows", metavar="FLOW...", nargs=-1, required=True)
@exporter_option
@flowfile_option
@no_ledger_option
@click.option("--json", "json_file", type=click.Path(dir_okay=False, path_type=Path), help="Write a scoreboard here.")
@click.option("--timeout", type=seconds, metavar="SECONDS", default=600, show_default=True, help="For one flow.")
@click.option("--memory", type=click.IntRange(1), metavar="MIB", default=8192, show_default=True, help="For one flow.")
def check(
    flows: tuple[str, ...],
    exporters: tuple[Side, ...],
    flowfile: str | None,
    no_ledger: bool,
    json_file: Path | None,
    timeout: float,
    memory: int,
) -> int:
    """Check saved flows (files or folders) on each exporter."""
    from parity.runner.client import Limits, Worker
    from parity.runner.target import find_target

    with Worker(find_target(flowfile), Limits(timeout, memory)) as worker:  # starts while the rest is imported
        from parity.findings.scoreboard import Scoreboard
        from parity.ledger.entries import Ledger
        from parity.ledger.triage import Triage
        from parity.rendering import one_line

        ledger = Ledger() if no_ledger else Ledger.load()
        board = Scoreboard(flowfile=worker.about.version)
        triage = Triage(worker, ledger.for_release(board.flowfile))
        statuses = []
        for name in _expanded(flows):
            try:
                statuses.append(_check_flow(triage, name, exporters, board))
            except InputError as error:
                click.echo(f"error: {one_line(error)}", err=True)
                statuses.append(2)
    if json_file:
        board.write(json_file)
    if len(statuses) > 1:
        click.echo(f"{statuses.count(0)} agree, {statuses.count(1)} diverge, {statuses.count(2)} could not be checked")
    return max(statuses)


def _expanded(names: tuple[str, ...]) -> Iterator[str]:
    from parity.flow.loading import flow_files

    for name in dict.fromkeys(names):
        yield from [str(path) for path in flow_files(Path(name))] or [name] if Path(name).is_dir() else [name]


def _check_flow(triage: "Triage", name: str, exporters: tuple[Side, ...], board: "Scoreboard") -> int:
    from parity.findings.scoreboard import case_result
    from parity.flow.loading import load_case
    from parity.ledger.explaining import explain
    from parity.rendering import one_line

    if Path(name).is_dir():
        raise InputError(f"{name}: the folder holds no flow files")
    case = load_case(name)
    triage.worker.renew()  # a flow's own code can leave globals and Polars settings behind
    compared = sides_for(case, exporters)
    try:
        examination = triage.examine(case, Request(sides_for(case, (*exporters, Side.SCHEMA)), strict=True))
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    board.stats.count(case, examination)
    for side in compared:
        board.add(case_result(name, case, examination, side))
    click.echo(f"{one_line(name)}\n{explain(examination, triage.ledger)}")
    verdicts = {examination.result.outcomes[side].verdict for side in compared}
    if not any(verdict.agrees or verdict.diverges for verdict in verdicts):
        raise InputError(f"{name}: nothing could be compared: {examination.result.outcomes[compared[0]].reason}")
    return 1 if any(verdict.diverges for verdict in verdicts) else 2 * ("killed" in verdicts)
