"""parity show, and parity ledger with its subcommands."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from parity.cli.options import DEFAULT_OUT, flowfile_option, jobs_option, out_option, target_options, worker_for
from parity.errors import InputError
from parity.rendering import grid, printable, render
from parity.sides import Side

if TYPE_CHECKING:
    from parity.ledger.entries import Entry

LEADING = 20  # entries, with which a listing starts
_RECORD = "finding.json"

run_option = out_option(DEFAULT_OUT, "The run in which to look for an id.")


def _finding_folder(name: str, out: Path) -> Path | None:
    given = Path(name).parent if Path(name).is_file() else Path(name)
    places = (given, out / "findings" / name, out / "flaky" / name, Path("reports/shrink/findings", name))
    return next((folder for folder in places if (folder / _RECORD).is_file()), None)


def _say(text: str) -> None:
    click.echo(printable(text))


@click.command()
@click.argument("name", metavar="ID")
@run_option
@target_options
def show(name: str, out: Path, flowfile: str | None, polars: str | None) -> int:
    """Print a finding or a ledger entry as a bug report.

    Name a finding by its id or its folder. The report holds the flow and its files, and can be pasted as it is.
    """
    from parity.findings import finding, upkeep
    from parity.ledger.entries import Ledger

    if folder := _finding_folder(name, out):
        click.echo(finding.saved_report(folder))
        return 0
    known = Ledger.load()
    if not any(entry.id == name for entry in known.entries):
        raise InputError(f"{name}: neither a finding below {out} nor an entry of the ledger")
    entry = known.entry(name)
    with worker_for(flowfile, polars) as worker:
        if not entry.affects(worker.about.version, worker.about.script_polars):
            needed = f"Flowfile {entry.releases}" + (f" with Polars {entry.polars}" if entry.polars else "")
            raise InputError(f"{name} is about {needed}; choose that with --flowfile or --polars")
        evidence = upkeep.explain_entry(worker, known, entry)
        click.echo(finding.report(evidence.finding, evidence.case, worker.contents(evidence.case)))
    return 0


@click.group()
def ledger() -> None:
    """List, add to and update the known divergences."""


@ledger.command("list")
@click.option("--node", metavar="TYPE", help="Only the entries about this node type.")
@click.option("--side", type=click.Choice([side.value for side in Side if side != Side.ENGINE], case_sensitive=False))
@click.option("--family", metavar="NAME", help="Only the entries of this family.")
@click.option("--all", "everything", is_flag=True, help=f"Not only the first {LEADING}, and not only the exports.")
@click.option("--markdown", is_flag=True, help="Print a docs page.")
@click.option(
    "--by",
    type=click.Choice(["entry", "change", "source"]),
    default="entry",
    show_default=True,
    help="Group the entries by the change that would clear them, or by the function to mend.",
)
def list_entries(
    node: str | None, side: str | None, family: str | None, everything: bool, markdown: bool, by: str
) -> int:
    """List where the engine and the exports still diverge, with what to fix first at the top."""
    from parity.ledger.entries import EXPORTS, FAMILIES, Ledger
    from parity.ledger.grouping import apart, by_change, listing_by_source
    from parity.runner.support import newest_release

    known = Ledger.load().live()
    ranks = {entry.id: rank for rank, entry in enumerate(known.ranked(), start=1)}
    node_types = {*newest_release()["paths"], *(name for entry in known.entries for name in entry.nodes)} - {
        "*",
        "flow",
    }
    node, family = _chosen("--node", node, sorted(node_types)), _chosen("--family", family, list(FAMILIES))
    chosen = [
        entry
        for entry in known.ranked()
        if node in (None, *entry.node_types) and side in (None, *entry.exporters) and family in (None, entry.family)
    ]
    of_exports = [entry for entry in chosen if entry.scope == EXPORTS]
    listed = chosen if everything or side or family else of_exports
    values: dict[str, object] = {
        "ranks": ranks,
        "changes": by_change(chosen),
        "apart": apart(chosen),
        "of_exports": of_exports,
    }
    values["release"] = (known.pinned_on or "").partition("+")[0]
    if markdown:
        click.echo(render("ledger.md.j2", **values, leading=LEADING), nl=False)
        return 0

    def table(entries: "list[Entry]") -> str:
        rows = [(str(ranks[e.id]), e.id, e.label, "" if e.reach is None else str(e.reach), e.title) for e in entries]
        return grid([("rank", "id", "kind", "reach", "title"), *rows]) if rows else "No entry matches."

    limit = None if everything else LEADING
    if by == "source":
        _say("\n".join(listing_by_source(listed, limit)))
    elif by == "change":
        _say("\n\n".join(f"{change} ({len(its)}):\n{table(its[:limit])}" for change, its in by_change(chosen).items()))
    else:
        _say(table(listed[:limit]))
        if len(listed[:limit]) < len(listed):
            click.echo(f"\nThese are the first {limit} of {len(listed)}; --all lists the rest.")
    _say(render("ledger_totals.j2", **values))
    return 0


def _chosen(option: str, given: str | None, valid: list[str]) -> str | None:
    if given is not None and given.strip().lower() not in valid:
        raise InputError(f"{option}: unknown name {given!r}; choose from {', '.join(valid)}")
    return given and given.strip().lower()


@ledger.command()
@click.argument("names", metavar="[FINDING|RUN]...", nargs=-1)
@click.option("--id", "new_id", help="Make a new entry with this id.")
@click.option("--into", metavar="ID", help="Add it to this entry: another form of the same cause.")
@click.option("--title", help="One line that says what goes wrong.")
@click.option(
    "--wrong-side", type=click.Choice(["export", "engine"]), help="By default the side that fails, or else the export."
)
@click.option("--issue", metavar="URL", help="A link to the tracker.")
@run_option
@target_options
def adopt(
    names: tuple[str, ...],
    new_id: str | None,
    into: str | None,
    out: Path,
    flowfile: str | None,
    polars: str | None,
    **given: str | None,
) -> int:
    """Pin findings in your corpus, as known divergences.

    Name a finding by its id or its folder, or a whole run by its folder. By default it is the run in --out.
    """
    from parity.findings import upkeep
    from parity.findings.adopting import AdoptionOptions

    folders = [folder for name in names or [str(out)] for folder in _finding_folders(name, out)]
    options = AdoptionOptions(new_id, into, {key: value for key, value in given.items() if value})
    if into and new_id:
        raise click.UsageError("give --id or --into, not both")
    if len(folders) > 1 and (new_id or options.details):
        raise click.UsageError("--id, --title, --wrong-side and --issue describe a single finding")
    if not folders:
        click.echo("There is no finding to adopt")
        return 0
    with worker_for(flowfile, polars) as worker:
        upkeep.adopt(worker, folders, options, _say)
    return 0


def _finding_folders(name: str, out: Path) -> list[Path]:
    if folder := _finding_folder(name, out):
        return [folder]
    run = Path(name).parent if Path(name).is_file() else Path(name)
    if not (run / "scoreboard.json").is_file():
        raise InputError(f"{name}: neither the folder of a run, nor a finding below {out}")
    return sorted(record.parent for record in run.glob(f"findings/[!.]*/{_RECORD}"))


@ledger.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--adopt", "adopt_new", is_flag=True, help="Also adopt what no entry explains.")
@target_options
def update(ids: tuple[str, ...], adopt_new: bool, flowfile: str | None, polars: str | None) -> int:
    """Run the corpus, and bring the ledger in line with this Flowfile.

    It retires what is fixed, pins what an entry explains, moves the ledger to a newer release, and lists what is new.
    With ids, it runs only the flows of those entries.
    """
    from parity.findings import upkeep

    with worker_for(flowfile, polars) as worker:
        unexplained = upkeep.update(worker, _say, adopt_new, ids)
    if unexplained:
        click.echo(
            f"No entry explains {unexplained} of the corpus's failures; `parity ledger update --adopt` adds them"
        )
        return 1
    click.echo("The ledger explains every failure in the corpus")
    return 0


@ledger.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@flowfile_option
@jobs_option
def retire(ids: tuple[str, ...], flowfile: str | None, jobs: int) -> int:
    """Drop the entries whose cause is gone. Their flows stay, as regression cases.

    A short search near each pin that passes decides. If the bug survives there, that flow is pinned and the entry
    stays; the exit status is then 1 for an entry that you named.
    """
    from parity.check.status import Status, exit_status
    from parity.findings import upkeep
    from parity.runner.parallel import started_workers
    from parity.runner.target import find_target

    with started_workers(min(jobs, len(ids) or jobs), find_target(flowfile)) as workers:
        pins = upkeep.retire(workers, _say, ids)
    # Entries that simply stay are no news. One that was named, and only seemed to be fixed, is.
    statuses = [pin.status for pin in pins if pin.is_gone and ids]
    return exit_status([Status.PASSED, *statuses], tolerated={Status.STALE})


@ledger.command()
@click.argument("results", metavar="RUN|SCOREBOARD...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--baseline", metavar="OLD.json", type=click.Path(path_type=Path), help="The base's scoreboard, as for `diff`."
)
@target_options
def accept(results: tuple[Path, ...], baseline: Path | None, flowfile: str | None, polars: str | None) -> int:
    """Accept all that blocks a pull request, by changing your corpus. Commit that change with it.

    Give the run of `fuzz --against`, the corpus's scoreboard, or both. It holds for this pull request alone.
    """
    from parity.findings import upkeep
    from parity.findings.scoreboard import Scoreboard
    from parity.reporting.changes import Kind, changes, new_findings
    from parity.reporting.repros import run_file, scoreboard_path

    folders, worse = [], []
    for path in map(scoreboard_path, results):
        board = Scoreboard.read(path)
        for finding in new_findings(board):
            if (flow := run_file(finding.flow, path)) is None:
                raise InputError(f"{path}: its {finding.flow} is missing")
            folders.append(flow.parent)
        if board.results:
            old = Scoreboard.read(scoreboard_path(baseline)) if baseline else Scoreboard(flowfile=board.flowfile)
            worse += [change for change in changes(old, board) if change.worse]
    if not folders and not worse:
        click.echo("Nothing blocks, so there is nothing to accept")
        return 0
    rows = [change.name for change in worse if change.kind is not Kind.STALE]
    with worker_for(flowfile, polars) as worker:
        upkeep.accept(worker, folders, [change.new for change in worse if change.new], rows, _say)
    return 0
