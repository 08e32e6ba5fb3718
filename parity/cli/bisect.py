"""parity bisect"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from parity.cli.options import FILE, exporter_option
from parity.errors import InputError, blaming
from parity.outcome import Result, Verdict
from parity.rendering import one_line
from parity.sides import Side, sides_for

if TYPE_CHECKING:
    from parity.bisect.bisection import Boundary
    from parity.bisect.points import Point


@click.command()
@click.argument("flow", type=FILE)
@click.option("--from", "first", metavar="OLD", help="A release or a commit. By default the oldest.")
@click.option("--to", "last", metavar="NEW", help="A release or a commit. By default the newest, or HEAD.")
@click.option(
    "--flowfile",
    metavar="FLOWFILE",
    help="A git checkout, to bisect its commits in place of the releases. A release number acts as --to.",
)
@exporter_option
def bisect(flow: Path, first: str | None, last: str | None, flowfile: str | None, exporters: tuple[Side, ...]) -> int:
    """Name the release or commit where a divergence began or ended."""
    from parity.bisect.bisection import Bisection
    from parity.flow.loading import load_case

    case = load_case(flow)
    sides = sides_for(case, exporters)
    bisection = Bisection(case, sides, _points(flowfile, first, last), _announce)
    with blaming(flow):
        boundary = bisection.boundary()
    click.echo("\n".join(map(one_line, _conclusion(boundary))))
    return 0


def _points(flowfile: str | None, first: str | None, last: str | None) -> Sequence["Point"]:
    from parity.bisect.points import commits_between, releases_between
    from parity.runner.releases import release_number

    if flowfile and (checkout := Path(flowfile).expanduser()).is_dir():
        return commits_between(checkout, first, last)
    if flowfile and not release_number(flowfile):
        raise InputError(f"--flowfile {flowfile}: no such folder, and not a release number")
    if flowfile and last:
        raise click.UsageError("give the newest release with --to or with --flowfile, not with both")
    return releases_between(first, last or flowfile)


def _announce(point: "Point", result: Result) -> None:
    outcomes = list(result.outcomes.values())
    if all(outcome.verdict == Verdict.UNSUPPORTED for outcome in outcomes):
        click.echo(one_line(f"{point}: skipped: {outcomes[0].reason}"), err=True)
    else:
        verdicts = ", ".join(f"{outcome.side} {outcome.verdict}" for outcome in outcomes)
        click.echo(one_line(f"{point}: {verdicts}"), err=True)


def _conclusion(boundary: "Boundary") -> Iterator[str]:
    cause = boundary.cause
    change = "began" if boundary.began else "ended"
    place = "in composition" if cause.node is None else f"at node {cause.node} ({cause.node_type})"
    yield f"{cause.side} {cause.verdict} {place}: {cause.message}"
    if boundary.before is None:
        yield f"It is there from {boundary.after}. No earlier one that was tried can run the flow."
        return
    if boundary.untested:
        yield f"It {change} with {boundary.after}, or with one of these, on which nothing could be compared:"
        yield from (f"- {point}" for point in boundary.untested)
    else:
        yield f"It {change} with {boundary.after}."
    yield f"The last {'without' if boundary.began else 'with'} it is {boundary.before}."
