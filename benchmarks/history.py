"""Real history: fuzz an old release against a new one with the ledger off, and count the fixed causes found.

A finding's id names its cause, but one fix can mend several. So each finding's flow is also bisected to the release
from which it agrees, and the count by release and node type is given as the cautious one.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import click
from watching import fuzz

from parity.bisect.points import Release, releases_between
from parity.cli import run_command
from parity.errors import InputError
from parity.findings.finding import Finding
from parity.flow.case import Case, places
from parity.flow.loading import load_case
from parity.outcome import Request, Verdict
from parity.runner.client import GENERATED, Worker
from parity.runner.target import find_target
from parity.storage import write_json

HISTORY_FORMAT = 1
PARITY_KINDS = ("divergence", "deprecation")  # a change of the engine alone, say, is no bug of an export


@dataclass
class Found:
    seconds: float
    finding: Finding
    case: Case
    fixed_in: str = ""

    @property
    def place(self) -> tuple[str, str]:
        # A reference that is left unresolved is one bug, whatever node holds it.
        return self.fixed_in, "parameters" if self.case.parameters else self.finding.node_type

    def shows(self, node_type: str, verdict: str, setting: str, test: Callable[[object], bool]) -> bool:
        finding = self.finding
        if finding.node is None or finding.node_type != node_type or not finding.symptom.startswith(verdict):
            return False
        settings = self.case.node(finding.node).settings
        return any(place.key == setting and test(place.value) for place in places(settings))


# The rows of the maintainer's own table of parity bugs that were fixed in this span.
NAMED: dict[str, Callable[[Found], bool]] = {
    "#544": lambda found: found.shows("sort", "mismatch", "how", lambda how: str(how).lower() == "descending"),
    "X1": lambda found: found.shows("unique", "engine-error", "columns", lambda columns: columns == []),
    "X2": lambda found: found.shows("group_by", "mismatch", "agg", lambda agg: agg == "concat"),
}


def date_fixes(found: list[Found], releases: Sequence[Release]) -> None:
    """Bisect all flows together, so that each release starts once. They fail on the first and agree on the last."""
    if not found or len(releases) == 2:
        for item in found:
            item.fixed_in = str(releases[-1].number)
        return
    middle = len(releases) // 2
    with releases[middle].target() as target, Worker(target, GENERATED) as worker:
        agrees = [_agrees(worker, item) for item in found]
    date_fixes([item for item, fixed in zip(found, agrees, strict=True) if fixed], releases[: middle + 1])
    date_fixes([item for item, fixed in zip(found, agrees, strict=True) if not fixed], releases[middle:])


def _agrees(worker: Worker, item: Found) -> bool:
    side = item.finding.side
    try:
        verdict = worker.diagnose(item.case, Request((side,))).outcomes[side].verdict
    except InputError:
        return False
    return verdict.agrees and not (verdict == Verdict.DEPRECATED and item.finding.kind == "deprecation")


def _report(found: list[Found], named: dict[str, float | None], others: int) -> Iterator[str]:
    yield "| seconds | fixed in | node type | finding |"
    yield "|---|---|---|---|"
    for item in found:
        yield f"| {item.seconds:.0f} | {' | '.join(item.place)} | {item.finding.id} |"
    yield ""
    yield f"{len(found)} distinct fixed causes"
    yield f"{len({item.place for item in found})} by release and node type alone"
    yield f"{others} findings of other kinds are not counted: changes of the engine, of predicted schemas or of the API"
    for name, seconds in named.items():
        yield f"{name}: {'not found' if seconds is None else f'{seconds:.1f} s'}"


@click.command(help=__doc__)
@click.option("--old", default="0.12.2", show_default=True)
@click.option("--new", default="0.23.3", show_default=True)
@click.option("--time", "limit", type=click.FloatRange(min=1), default=600, show_default=True, help="Seconds to fuzz.")
@click.option("--seed", type=int, default=1, show_default=True)
@click.option("--jobs", type=click.IntRange(min=1), default=2, show_default=True)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default="reports/history", show_default=True)
def main(old: str, new: str, limit: float, seed: int, jobs: int, out: Path) -> None:
    releases = releases_between(old, new)
    for end in (old, new):
        find_target(end)  # fetched before the clock starts
    options = ["--flowfile", old, "--against", new, "--no-ledger", "--seed", seed, "--jobs", jobs]
    everything = [
        Found(seconds, Finding.read(folder), load_case(folder / "flow.yaml"))
        for seconds, folder in fuzz(options, out.resolve(), limit)
    ]
    found = [item for item in everything if item.finding.kind in PARITY_KINDS]
    date_fixes(found, releases)
    named = {name: next((item.seconds for item in found if is_it(item)), None) for name, is_it in NAMED.items()}
    rows = [
        {"seconds": round(item.seconds, 1), "fixed_in": item.fixed_in, "findings": [item.finding.id]} for item in found
    ]
    run = {"old": old, "new": new, "time": limit, "seed": seed, "jobs": jobs}
    write_json(out / "history.json", {"format": HISTORY_FORMAT, **run, "named": named, "causes": rows})
    click.echo("\n".join(_report(found, named, len(everything) - len(found))))


if __name__ == "__main__":
    run_command(main)
