"""`parity check --script` on realistic flows: with their right scripts, and with every mutant of those.

\b
right     each right script, again and again
mutants   each mutant that changes an output on the flow's own rows, as a run without the harness tells
rewrites  one flow in pandas and in DuckDB, with waivers, and with an error of one cent. It needs pandas.
cost      the command's time beside that of another release, which --other names
"""

import subprocess
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

import click
from mutants import Mutant, are_the_same, mutants_of, outputs_of
from realistic import SCRIPTS, TEMPLATES, right_script, write_flows

from parity.check.checker import Checker
from parity.check.status import FOR_SHIPPING, exit_status
from parity.cli.options import jobs_option
from parity.flow.loading import load_case
from parity.flow.setup import Setup
from parity.outcome import Outcome, Request
from parity.runner.parallel import in_parallel, started_workers
from parity.runner.target import Target
from parity.sides import Side

LAST_DIGITS = 1e-11
WAIVERS = "by_value = true\nrelative_tolerance = 1e-12\n"
ONE_CENT = {
    "pandas": ("months.round(2)", "months.round(2).assign(ytd=lambda m: (m.ytd + 0.01 * (m.index == 7)).round(2))"),
    "duckdb": ("order by month), 2)", "order by month) + 0.01 * (region = 'East' and month = 8)::int, 2)"),
}


def checked(checker: Checker, flow: Path, text: str) -> tuple[int, Outcome]:
    """The exit status of `parity check FLOW --script`, and its outcome."""
    with tempfile.NamedTemporaryFile("w", suffix=".py", dir=flow.parent) as script:
        script.write(text)
        script.flush()
        case = load_case(flow, Setup(script=Path(script.name)))
    checker.worker.renew()
    examination = checker.check(case, Request((Side.SCRIPT,)))
    return exit_status(examination.statuses.values(), FOR_SHIPPING), examination.result.outcomes[Side.SCRIPT]


def right(checkers: list[Checker], flows: list[Path], runs: int) -> None:
    for flow in flows:
        results = in_parallel(lambda checker, flow: checked(checker, flow, right_script(flow)), checkers, [flow] * runs)
        tally = Counter(f"{one.verdict} {one.cause.describe() if one.cause else one.reason}" for _, one in results)
        click.echo(f"{flow.stem}: {dict(tally)}")


def mutants(checkers: list[Checker], flows: list[Path]) -> None:
    expected = {flow: outputs_of(right_script(flow), flow.parent) for flow in flows}

    def standing(checker: Checker, job: tuple[Path, Mutant]) -> str:
        flow, mutant = job
        given = outputs_of(mutant.text, flow.parent)
        status, outcome = checked(checker, flow, mutant.text)
        is_the_same = partial(are_the_same, expected[flow], given, flow.stem in TEMPLATES)
        if is_the_same():
            words, is_right = "change nothing", status == 0
        elif is_the_same(LAST_DIGITS):  # as another order of summation does, and so does a lost rounding
            words, is_right = "change only last digits", status in (0, 1)
        else:
            words, is_right = "fail" if given is None else "change an output", status == 1
        if not is_right:
            click.echo(f"{flow.stem}, {mutant.change}: such mutants {words}, but {outcome.verdict}: {outcome.reason}")
        return f"{words}, and exit with {status}"

    jobs = [(flow, mutant) for flow in flows for mutant in mutants_of(right_script(flow))]
    for words, count in sorted(Counter(in_parallel(standing, checkers, jobs)).items()):
        click.echo(f"{count:>4} of {len(jobs)} mutants {words}")


def rewrites(checker: Checker, flow: Path) -> None:
    for library, (old, new) in ONE_CENT.items():
        text, waivers = (SCRIPTS / f"revenue_in_{library}.py").read_text(), flow.with_suffix(".parity.toml")
        strict, _ = checked(checker, flow, text)
        waivers.write_text(WAIVERS)
        waived, spoiled = (checked(checker, flow, script)[0] for script in (text, text.replace(old, new)))
        waivers.unlink()
        click.echo(f"{library} exits with {strict} as it is, {waived} with waivers, and {spoiled} with a cent too much")


def cost(flows: list[Path], other_python: str) -> None:
    def seconds(python: str, flow: Path, *options: str) -> float:
        began = time.monotonic()
        subprocess.run([python, "-m", "parity", "check", flow.name, *options], cwd=flow.parent, capture_output=True)
        return time.monotonic() - began

    for flow in flows:
        flow.with_name("mine.py").write_text(right_script(flow))
        for options in (["--script", "mine.py"], ["--exporter", "flowframe"]):
            theirs, ours = (seconds(python, flow, *options) for python in (other_python, sys.executable))
            click.echo(f"{flow.stem} {' '.join(options)}: {ours:.1f} against {theirs:.1f} s ({ours / theirs:.2f})")


@click.command(help=__doc__)
@click.argument("modes", nargs=-1, required=True, type=click.Choice(["right", "mutants", "rewrites", "cost"]))
@click.option("--templates", type=click.Path(exists=True, path_type=Path), help="Flowfile's folder data/templates.")
@click.option("--flow", "names", multiple=True, help="Only these flows. Repeatable.")
@click.option("--runs", default=20, help="Of each right script.")
@click.option("--orders", default=900, help="The rows of the largest input.")
@click.option("--seed", default=1, help="Of the inputs.")
@click.option("--other", default=sys.executable, help="A Python that holds another release of flowfile-parity.")
@jobs_option
def main(
    modes: tuple[str, ...],
    templates: Path | None,
    names: tuple[str, ...],
    runs: int,
    orders: int,
    seed: int,
    other: str,
    jobs: int,
) -> None:
    with tempfile.TemporaryDirectory() as folder, started_workers(jobs, Target()) as workers:
        every = write_flows(Path(folder), templates and templates.resolve(), orders, seed)
        flows, checkers = [flow for flow in every if not names or flow.stem in names], list(map(Checker, workers))
        if "right" in modes:
            right(checkers, flows, runs)
        if "mutants" in modes:
            mutants(checkers, flows)
        if "rewrites" in modes:
            rewrites(checkers[0], every[0])
        if "cost" in modes:
            cost(flows, other)


if __name__ == "__main__":
    main()
