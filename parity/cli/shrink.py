"""parity shrink"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from parity.cli.flow_options import flow_options
from parity.cli.options import exporter_option, out_option, target_options, worker_for
from parity.errors import InputError
from parity.outcome import Request
from parity.sides import Side, sides_for

if TYPE_CHECKING:
    from parity.check.checker import Checker
    from parity.check.examination import FailingCase
    from parity.findings.scoreboard import Scoreboard
    from parity.flow.setup import Setup


@click.command()
@click.argument("flow", type=click.Path(path_type=Path))
@exporter_option
@target_options
@flow_options
@out_option(Path("reports/shrink"))
def shrink(
    flow: Path, exporters: tuple[Side, ...], flowfile: str | None, polars: str | None, setup: "Setup", out: Path
) -> int:
    """Reduce a flow that diverges to a minimal repro. The flow itself is not changed."""
    from parity.check.checker import Checker
    from parity.check.explaining import why_not_compared
    from parity.check.status import FOR_SHIPPING, exit_status
    from parity.findings.scoreboard import Scoreboard, case_result
    from parity.flow.loading import load_case
    from parity.ledger.entries import Ledger
    from parity.rendering import one_line
    from parity.storage import output_folder

    with output_folder(out, inputs=[flow]), worker_for(flowfile, polars) as worker:
        case = worker.admit(lambda: load_case(flow, setup))
        checker, sides = Checker(worker, Ledger.load().for_worker(worker)), sides_for(case, exporters)
        try:
            examination = checker.check(case, Request(sides)).with_known_as_new()
        except InputError as error:
            raise InputError(f"{flow}: {error}") from error
        diverging = [failure for failure in examination.failures if not failure.cause.is_warning]
        if not diverging and exit_status(examination.statuses.values(), FOR_SHIPPING):
            raise InputError(f"{flow}: {why_not_compared(examination, sides)}")
        if not diverging:
            click.echo(f"{one_line(flow)} does not diverge, so there is nothing to shrink")
            return 0
        board = Scoreboard.on(worker.about)
        for failure in {failure.cause.signature: failure for failure in reversed(diverging)}.values():
            _shrink_and_save(checker, failure, exporters, board, out)
        for side in sides:  # without the messages, which quote real rows
            result = case_result(str(flow), case, examination, side)
            board.add(result.model_copy(update={"reason": "", "remarks": [], "unchecked": []}))
        board.write(out / "scoreboard.json")
    return 1


def _shrink_and_save(
    checker: "Checker", failure: "FailingCase", exporters: tuple[Side, ...], board: "Scoreboard", out: Path
) -> None:
    from parity.findings import finding as findings
    from parity.findings.wording import real_data_lines
    from parity.fuzz.flows.privacy import private_evidence, shrunk_evidence
    from parity.fuzz.flows.shrinking import on_fewest_rows
    from parity.rendering import command_line, one_line

    if failure.flow.script:
        small = on_fewest_rows(checker, failure)
        small, evidence = private_evidence(checker, small, small.own, exporters)
        evidence.finding.title = replace(small.cause, message=evidence.finding.message).describe()
    else:
        evidence = shrunk_evidence(checker, failure, exporters)
    finding = evidence.finding
    listed = board.findings if evidence.confirmed else board.flaky
    if any(other.id == finding.id for other in listed):  # the same cause, with another symptom on another side
        return
    folder = f"{'findings' if evidence.confirmed else 'flaky'}/{finding.id}"
    findings.save(checker, evidence, out / folder)
    listed.append(finding.summary(f"{folder}/flow.yaml"))
    note = "" if evidence.confirmed else ", which did not reproduce from its file"
    click.echo(f"{finding.id}: {finding.nodes} nodes and {finding.rows} rows{note}\n  {one_line(finding.title)}")
    for line in real_data_lines(listed[-1:]):
        click.echo(f"  {one_line(line)}")
    click.echo(f"  {command_line('show', out / folder)}")
