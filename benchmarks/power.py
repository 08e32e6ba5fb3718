"""The share of the seeded faults that each kind of search catches, how soon, and with how small a repro.

\b
These modes check the witnesses, and exit 1 if any fails:
verify   each witness agrees on the unmodified release, and shows its fault
known    the bundled ledger does not call the fault known on its witness

\b
These modes search, and stop as soon as the fault is caught:
against  parity fuzz --against the unmodified release
ledger   parity fuzz with the ledger and no base
corpus   the pinned corpus alone, which needs no seed
given    a plain Hypothesis test over the same strategies

A measurement that was cut short goes on when the same command is given again. After a change to the harness, name a
new file with --results.
"""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click
from faults import Fault, FaultyCopy, load_faults
from power_results import Result, Run, append_result, read_results, summary
from power_searches import Searches
from power_witnesses import WITNESS_CHECKS

from parity.cli import run_command
from parity.errors import HarnessError, InputError
from parity.runner.client import GENERATED, Worker

LIMITS = {"against": 60, "ledger": 120, "corpus": 600, "given": 120}  # seconds; the corpus runs to its end
_NO_SEED = 0


def _choose(faults: list[Fault], names: set[str]) -> list[Fault]:
    if not names:
        return faults
    unknown = names.difference(*(fault.names for fault in faults))
    if unknown:
        raise InputError(f"faults.yaml has no fault, level or tag {min(unknown)!r}")
    return [fault for fault in faults if fault.names & names]


def _plan(modes: Sequence[str], faults: list[Fault], seeds: Sequence[int], limit: float | None, jobs: int) -> list[Run]:
    """Every fault gets its first seed before any gets a second, so that half a measurement is a whole one."""
    runs = []
    for mode in dict.fromkeys(modes):
        own_seeds = [_NO_SEED] if mode == "corpus" else dict.fromkeys(seeds)
        for seed in own_seeds:
            runs += [Run(mode, fault.id, seed, limit or LIMITS[mode], jobs) for fault in faults]
    return runs


@contextmanager
def _bench() -> Iterator[tuple[FaultyCopy, Worker]]:
    """The one copy that holds each fault in turn, and a worker on the unmodified release."""
    with tempfile.TemporaryDirectory(prefix="parity-faulty-") as folder, Worker(limits=GENERATED) as unmodified:
        _ = unmodified.about  # started before anything is timed
        yield FaultyCopy(Path(folder)), unmodified


def _check_witnesses(modes: Sequence[str], faults: list[Fault]) -> bool:
    """Print what is wrong with each witness, and say whether all are sound."""
    sound = dict.fromkeys(modes, 0)
    with _bench() as (copy, unmodified):
        for fault in faults:
            with copy.holding(fault) as target, Worker(target, GENERATED) as faulty:
                for mode in sound:
                    problem = WITNESS_CHECKS[mode](fault, faulty, unmodified)
                    if problem:
                        click.echo(f"{mode} {fault.id}: {problem}")
                    else:
                        sound[mode] += 1
    for mode, count in sound.items():
        click.echo(f"{mode}: {count} of {len(faults)} witnesses pass")
    return all(count == len(faults) for count in sound.values())


def _measure(runs: list[Run], faults: list[Fault]) -> Iterator[Result]:
    """A search that breaks is no miss. It gives no result, and does not keep the others from running."""
    by_id = {fault.id: fault for fault in faults}
    broken = 0
    with _bench() as (copy, unmodified):
        searches = Searches(unmodified)
        for run in runs:
            try:
                with copy.holding(by_id[run.fault]) as target:
                    result = searches.measure(run, target)
            except HarnessError as error:
                broken += 1
                click.echo(f"{run.mode} {run.fault}, seed {run.seed}: {error}", err=True)
                continue
            yield result
    if broken:
        raise HarnessError(f"{broken} of {len(runs)} searches broke. The same command tries them again.")


@click.command(help=__doc__)
@click.argument("modes", nargs=-1, required=True, type=click.Choice([*WITNESS_CHECKS, *LIMITS]))
@click.option("--fault", "names", multiple=True, help="Only these faults: a level, a tag or an id. Repeatable.")
@click.option("--seed", "seeds", multiple=True, type=int, default=(1, 2), show_default=True, help="Repeatable.")
@click.option("--jobs", type=click.IntRange(min=1), default=2, show_default=True, help="For parity fuzz.")
@click.option("--limit", type=click.FloatRange(min=1), help="Seconds for each run, in place of the mode's own.")
@click.option(
    "--results",
    "results_file",
    type=click.Path(dir_okay=False, path_type=Path),
    default=Path("reports/power.jsonl"),
    show_default=True,
    help="Each run is added to this file as it ends, and the runs in it are not made again.",
)
@click.option("--so-far", is_flag=True, help="Search for nothing, and print the table of the runs in that file.")
def main(
    modes: tuple[str, ...],
    names: tuple[str, ...],
    seeds: tuple[int, ...],
    jobs: int,
    limit: float | None,
    results_file: Path,
    so_far: bool,
) -> None:
    faults = _choose(load_faults(), set(names))
    checks = [mode for mode in modes if mode in WITNESS_CHECKS]
    if checks and not _check_witnesses(checks, faults):
        sys.exit(1)

    planned = _plan([mode for mode in modes if mode in LIMITS], faults, seeds, limit, jobs)
    if not planned:
        return
    results = read_results(results_file)
    pending = [run for run in planned if run not in results]
    try:
        if pending and not so_far:
            for result in _measure(pending, faults):
                append_result(results_file, result)
                results[result.run] = result
                click.echo(result.describe(), err=True)
    finally:  # what was measured before an interruption still counts
        click.echo("\n".join(summary(planned, results, faults)))


if __name__ == "__main__":
    run_command(main)
