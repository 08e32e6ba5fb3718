"""parity fix, with its four steps."""

import functools
import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from parity.cli.options import FOLDER, jobs_option
from parity.errors import HarnessError, InputError
from parity.rendering import command_line, printable

if TYPE_CHECKING:
    from parity.fix.views import View

DEFAULT_FOLDER = Path("reports/fix")
_SEED_DIGITS = 7  # of the patched source's hash
_count = click.IntRange(min=1)


@click.group()
def fix() -> None:
    """Take ledger entries from a repro to a proved patch.

    The steps are prepare, stage, apply and package. The checkout is never modified.
    """


def _show(view: "View", folder: Path) -> None:
    click.echo(printable("\n".join(view.lines)))
    if view.next:
        where = [] if folder == DEFAULT_FOLDER else ["--dir", folder]
        click.echo(printable(f"\nNext: {command_line(*view.next, *where)}"))


def _waivers(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    waivers = {}
    for text in given:
        name, _, reason = (part.strip() for part in text.partition("="))
        if not (name and reason):
            raise click.BadParameter("give the name of an observation and your reason, as in 'lost-1a2b3c=THE REASON'")
        waivers[name] = reason
    return waivers


def step(function: Callable[..., "View"]) -> Callable[..., int]:
    """The options that every step has, and its output."""

    @click.option(
        "--dir",
        "folder",
        type=FOLDER,
        default=DEFAULT_FOLDER,
        show_default=True,
        help="The folder that holds this fix's evidence.",
    )
    @click.option("--json", "as_json", is_flag=True, help="Print the result, or the error, as JSON.")
    @functools.wraps(function)
    def run(folder: Path, as_json: bool, **options: Any) -> int:
        from parity.fix.records import FIX_FORMAT

        try:
            view = function(folder, **options)
        except (InputError, HarnessError, click.UsageError) as error:
            if as_json:
                click.echo(json.dumps({"format": FIX_FORMAT, "error": str(error)}))
            raise
        if as_json:
            click.echo(json.dumps({"format": FIX_FORMAT, **view.data}, indent=2))
        else:
            _show(view, folder)
        return view.status

    return run


@fix.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@click.option(
    "--flowfile",
    metavar="FLOWFILE",
    required=True,
    help="The Flowfile to fix: a source checkout or a folder that holds the packages.",
)
@click.option(
    "--corpus",
    "corpora",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="Use this folder's ledger and flows, in place of the bundled corpus and your own. Repeatable.",
)
@click.option("--replace", is_flag=True, help="Freeze a new baseline where there is one.")
@jobs_option
@step
def prepare(
    folder: Path, ids: tuple[str, ...], flowfile: str, corpora: tuple[Path, ...], replace: bool, jobs: int
) -> "View":
    """Freeze a baseline, and write an envelope for each ledger entry."""
    from parity.fix import prepare, views, workspace
    from parity.ledger.corpus_folders import corpus_folders
    from parity.ledger.entries import Ledger
    from parity.runner.target import package_folders

    checkout = Path(flowfile).expanduser().resolve()
    corpus = list(dict.fromkeys(corpora)) or corpus_folders()
    if not package_folders(checkout):
        raise InputError(f"--flowfile {flowfile}: not a folder that holds a flowfile_core package")
    gaps = [entry.id for entry in map(Ledger.load(corpus).entry, dict.fromkeys(ids))]
    prepare.require_apart(folder, checkout, corpus)
    with workspace.opened(folder, create=True) as space:
        prepare.prepare(space, checkout, gaps, corpus, replace, jobs)
        return views.prepared(space)


@fix.command()
@click.argument("candidates", metavar="[CANDIDATE]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("--replace", is_flag=True, help="Take a candidate where another is staged for the same gap.")
@step
def stage(folder: Path, candidates: tuple[Path, ...], replace: bool) -> "View":
    """Check and stage candidates (JSON files), and show the staged set for review."""
    from parity.fix import stage, views, workspace

    with workspace.opened(folder) as space:
        return views.staged(space, stage.stage(space, candidates, replace))


@fix.command()
@click.option("--accept", multiple=True, metavar="FINGERPRINT", help="Apply this envelope's candidate. Repeatable.")
@click.option("--accept-all", is_flag=True, help="Apply every staged candidate. Needs --manifest.")
@click.option("--decline-all", is_flag=True, help="Apply none of them. Needs --manifest.")
@click.option("--manifest", metavar="HASH", help="The staged set that you reviewed: its manifest's hash or file.")
@click.option("--reset", is_flag=True, help="Return the copy to the baseline. The candidates stay staged.")
@click.option(
    "--waive",
    "waivers",
    multiple=True,
    metavar="NAME=REASON",
    callback=_waivers,
    help="Let one observation of the proof pass. The pull request shows the reason. Repeatable.",
)
@click.option("--variants", type=_count, default=60, show_default=True, metavar="N", help="Variants of each repro.")
@click.option(
    "--focused", type=_count, default=300, show_default=True, metavar="N", help="Flows drawn around each gap."
)
@click.option("--cases", type=_count, default=600, show_default=True, metavar="N", help="Flows drawn of any kind.")
@click.option("--seed", type=int, metavar="N", help="By default it comes from the patched source's hash.")
@jobs_option
@step
def apply(
    folder: Path,
    accept: tuple[str, ...],
    accept_all: bool,
    decline_all: bool,
    manifest: str | None,
    reset: bool,
    waivers: dict[str, str],
    seed: int | None,
    jobs: int,
    **budgets: int,
) -> "View":
    """Apply candidates to a copy of the baseline, and prove them. Exits 1 if the proof fails."""
    from parity.fix import apply, views, workspace
    from parity.fix.records import Effort

    if [bool(accept), accept_all, decline_all, reset].count(True) != 1:
        raise click.UsageError("give one of --accept, --accept-all, --decline-all and --reset")
    if (accept_all or decline_all) and not manifest:
        raise click.UsageError("accepting or declining all needs --manifest, which `parity fix stage` prints")
    with workspace.opened(folder) as space:
        if not reset:
            space.require_unedited_checkout()
        if manifest:
            apply.require_manifest(space, manifest)
        accepted = apply.choose(space, None if accept_all else accept)
        if seed is None:  # the same for the same patch, yet nothing that a patch could be fitted to
            seed = int(apply.patched_tree(space, accepted)[:_SEED_DIGITS], 16)
        proof = apply.apply(space, accepted, Effort(seed=seed, **budgets), waivers, jobs)
        return views.applied(space, proof)


@fix.command()
@jobs_option
@step
def package(folder: Path, jobs: int) -> "View":
    """Replay the proof, and write the patch, tests, ledger update and text of a pull request."""
    from parity.fix import package, views, workspace

    with workspace.opened(folder) as space:
        return views.packaged(space, package.package(space, jobs))
