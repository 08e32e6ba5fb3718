"""The options that several subcommands share."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from parity.sides import EXPORTERS, Side

if TYPE_CHECKING:
    from parity.runner.client import Worker

FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
DEFAULT_SECONDS = 60
DEFAULT_OUT = Path("reports/fuzz")
Option = Callable[[Any], Any]


def _both(first: Option, second: Option) -> Option:
    return lambda command: first(second(command))


def _in_order(_context: click.Context, _option: click.Parameter, chosen: Sequence[str]) -> tuple[Side, ...]:
    if not chosen:
        return EXPORTERS
    return tuple(side for side in EXPORTERS if side in chosen)


exporter_option = click.option(
    "--exporter",
    "exporters",
    multiple=True,
    type=click.Choice([side.value for side in EXPORTERS], case_sensitive=False),
    callback=_in_order,
    help="Check only this export. Repeatable; all by default.",
)
flowfile_option = click.option(
    "--flowfile",
    metavar="FLOWFILE",
    help="The Flowfile to test: a release number, a source checkout or a folder that holds the packages. "
    "By default the installed one.",
)
_polars = click.option(
    "--polars",
    metavar="VERSION|PYTHON",
    help="Run the Polars script on this release of Polars, or in the environment of this Python. "
    "By default on the Polars that Flowfile uses.",
)
target_options = _both(flowfile_option, _polars)
no_ledger_option = click.option("--no-ledger", is_flag=True, help="Treat known divergences as new.")
seconds = click.FloatRange(min=0, min_open=True)
limit_options = _both(
    click.option("--timeout", type=seconds, metavar="SECONDS", default=600, show_default=True, help="For one flow."),
    click.option(
        "--memory", type=click.IntRange(1), metavar="MIB", default=8192, show_default=True, help="For one flow."
    ),
)


def worker_for(flowfile: str | None, polars: str | None = None) -> "Worker":
    """On what --flowfile and --polars name."""
    from parity.runner.client import Worker
    from parity.runner.target import find_target

    return Worker(find_target(flowfile, polars))


def out_option(default: Path, text: str = "Where the scoreboard and the findings go.") -> Option:
    return click.option("--out", type=FOLDER, default=default, show_default=True, help=text)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


_time = click.option(
    "--time", "time_limit", type=seconds, metavar="SECONDS", help=f"Stop after this long. [default: {DEFAULT_SECONDS}]"
)
_cases = click.option(
    "--cases", type=click.IntRange(min=1), metavar="N", help="Stop after this many cases, the same for any --jobs."
)
budget_options = _both(_time, _cases)
jobs_option = click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", default=_cores, help="Workers. By default one per core."
)
