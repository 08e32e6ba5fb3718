"""parity shrink"""

from pathlib import Path

import click

from parity.cli.options import exporter_option, flowfile_option
from parity.errors import InputError
from parity.outcome import Request
from parity.sides import Side, sides_for


@click.command()
@click.argument("flow", type=click.Path(path_type=Path))
@exporter_option
@flowfile_option
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=Path("reports/shrink"),
    show_default=True,
    help="Where the scoreboard and the findings go.",
)
def shrink(flow: Path, exporters: tuple[Side, ...], flowfile: str | None, out: Path) -> int:
    """Reduce a flow that diverges to a minimal repro. The flow itself is not changed."""
    from parity.findings import finding as findings
    from parity.findings import shrink as shrinker
    from parity.findings.scoreboard import Scoreboard, case_result
    from parity.flow.loading import load_case
    from parity.ledger.triage import Triage
    from parity.rendering import command_line, one_line
    from parity.runner.client import Worker
    from parity.runner.target import find_target

    case = load_case(flow)
    with Worker(find_target(flowfile)) as worker:
        triage, board = Triage(worker), Scoreboard(flowfile=worker.about.version)
        sides = sides_for(case, exporters)
        try:
            examination = triage.examine(case, Request(sides, strict=True))
        except InputError as error:
            raise InputError(f"{flow}: {error}") from error
        outcomes = examination.result.outcomes
        diverging = [examination.new[side] for side in reversed(sides) if outcomes[side].verdict.diverges]
        if not diverging and not any(outcome.verdict.agrees for outcome in outcomes.values()):
            raise InputError(f"{flow}: nothing could be compared: {outcomes[sides[0]].reason}")
        for failure in {failure.cause.signature: failure for failure in diverging}.values():
            evidence = findings.confirm(triage, shrinker.shrink(triage, failure), exporters)
            finding, folder = evidence.finding, f"{'findings' if evidence.confirmed else 'flaky'}/{evidence.finding.id}"
            findings.save(triage, evidence, out / folder)
            (board.findings if evidence.confirmed else board.flaky).append(finding.summary(f"{folder}/flow.yaml"))
            note = "" if evidence.confirmed else ", which did not reproduce from its file"
            click.echo(
                f"{finding.id}: {finding.nodes} nodes and {finding.rows} rows{note}\n  {one_line(finding.title)}"
            )
            click.echo(f"  {command_line('show', out / folder)}")
    if not diverging:
        click.echo(f"{one_line(flow)} does not diverge, so there is nothing to shrink")
        return 0
    for side in sides:
        board.add(case_result(str(flow), case, examination, side))
    board.write(out / "scoreboard.json")
    return 1
