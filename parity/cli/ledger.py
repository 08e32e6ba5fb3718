"""parity show, and parity ledger with its subcommands."""

from pathlib import Path

import click

from parity.cli.options import DEFAULT_OUT, flowfile_option
from parity.errors import InputError
from parity.sides import Side

out_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=DEFAULT_OUT,
    show_default=True,
    help="The run in which to look for an id.",
)


def _finding_folder(name: str, out: Path) -> Path | None:
    given = Path(name).parent if Path(name).is_file() else Path(name)
    places = (given, out / "findings" / name, out / "flaky" / name, Path("reports/shrink/findings", name))
    return next((folder for folder in places if (folder / "finding.json").is_file()), None)


@click.command()
@click.argument("name", metavar="ID")
@out_option
@flowfile_option
def show(name: str, out: Path, flowfile: str | None) -> int:
    """Print a finding or a ledger entry as a bug report.

    Name a finding by its id or its folder.
    """
    from parity.findings import finding, upkeep
    from parity.flow.loading import load_case
    from parity.ledger.entries import Ledger
    from parity.runner.client import Worker
    from parity.runner.target import find_target

    if folder := _finding_folder(name, out):
        click.echo(finding.report(finding.Finding.read(folder), load_case(folder / "flow.yaml")))
        return 0
    known = Ledger.load()
    if not any(entry.id == name for entry in known.entries):
        raise InputError(f"{name}: neither a finding below {out} nor an entry of the ledger")
    with Worker(find_target(flowfile)) as worker:
        evidence = upkeep.explain_entry(worker, known, known.entry(name))
    click.echo(finding.report(evidence.finding, evidence.case))
    return 0


@click.group()
def ledger() -> None:
    """List, add to and prune the known divergences."""


@ledger.command("list")
@click.option("--markdown", is_flag=True, help="Print a docs page.")
def list_entries(markdown: bool) -> int:
    """List the entries, silent wrong results first."""
    from parity.ledger.entries import Ledger
    from parity.rendering import grid, render

    entries = sorted(Ledger.load().entries, key=lambda e: (e.kind in ("schema", "deprecation"), not e.silent, e.id))
    rows = [
        (e.id, "silent" if e.silent else "loud" if e.kind == "divergence" else e.kind, e.releases, e.title)
        for e in entries
    ]
    click.echo(render("ledger.md.j2", entries=entries) if markdown else grid(rows) + "\n", nl=False)
    return 0


@ledger.command()
@click.argument("name", metavar="FINDING")
@click.option("--id", "new_id", help="The id of a new entry. By default the finding's.")
@click.option(
    "--into", metavar="ID", help="Add it to this entry instead: another symptom or trigger of the same cause."
)
@click.option("--title", help="One line that says what goes wrong.")
@click.option(
    "--when",
    multiple=True,
    metavar="TERM",
    help="A term of the trigger. Repeatable; by default all the repro's features.",
)
@click.option(
    "--wrong-side", type=click.Choice(["export", "engine"]), help="By default the side that fails, or else the export."
)
@click.option("--issue", metavar="URL", help="A link to the tracker.")
@out_option
@flowfile_option
def adopt(
    name: str,
    new_id: str | None,
    into: str | None,
    title: str | None,
    when: tuple[str, ...],
    wrong_side: Side | None,
    issue: str | None,
    out: Path,
    flowfile: str | None,
) -> int:
    """Pin a finding in your corpus, as a known divergence.

    Name it by its id or its folder.
    """
    from parity.findings import upkeep
    from parity.runner.client import Worker
    from parity.runner.target import find_target

    folder = _finding_folder(name, out)
    if folder is None:
        raise InputError(f"{name}: no such finding below {out}")
    if into and new_id:
        raise click.UsageError("give --id or --into, not both")
    details = {key: value for key, value in {"title": title, "wrong_side": wrong_side, "issue": issue}.items() if value}
    with Worker(find_target(flowfile)) as worker:
        entry = upkeep.adopt(worker, folder, into or new_id, existing=bool(into), when=list(when), details=details)
    click.echo(f"{entry.id} now pins {', '.join(entry.flows)}\ntrigger: {' '.join(entry.rules[-1].when)}")
    return 0


@ledger.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@flowfile_option
def retire(ids: tuple[str, ...], flowfile: str | None) -> int:
    """Drop the entries whose pinned flows now pass. The flows stay, as regression cases."""
    from parity.findings import upkeep
    from parity.runner.client import Worker
    from parity.runner.target import find_target

    with Worker(find_target(flowfile)) as worker:
        changes = upkeep.retire(worker, ids)
    click.echo("\n".join(changes) or "Every pinned flow still fails, so nothing was retired")
    return 0
