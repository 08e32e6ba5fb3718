"""`parity fuzz FLOW --script` and the standalone test, on the realistic flows and the mutants of their scripts.

\b
hidden      each mutant that does not show on the flow's own rows, for 20 s. It needs the whole machine.
right       each right script, on five seeds
standalone  each mutant, under the test that `export` hands over
time        how long the systematic part takes, on the local and on the remote engine
"""

import itertools
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import yaml
from money import LAST_DIGITS
from mutants import Mutant, Tables, are_the_same, mutants_of, outputs_of
from realistic import TEMPLATES, right_script, write_flows
from realistic_fourth import FOURTH_FLOWS
from realistic_more import MORE_FLOWS, write_each
from realistic_third import THIRD_FLOWS

from parity.cli.options import jobs_option

NOTES = yaml.safe_load(Path(__file__).with_name("edges.yaml").read_text())


def with_facts(flow: Path) -> Path:
    flow.with_suffix(".parity.toml").write_text("\n".join([*NOTES["every_flow"], NOTES["one_flow"].get(flow.stem, "")]))
    return flow


def is_equivalent(flow: Path, mutant: Mutant) -> bool:
    return mutant.change.startswith(tuple(NOTES["equivalent"].get(flow.stem, ())))


def fuzzed(flow: Path, script: str, *words: object, python: str = sys.executable) -> tuple[int, dict]:
    """The exit status and the scoreboard."""
    with tempfile.TemporaryDirectory(dir=flow.parent) as out:
        Path(out, "mine.py").write_text(script)
        command = [python, "-m", "parity", "fuzz", flow.name, "--script", f"{out}/mine.py", "--out", f"{out}/run"]
        done = subprocess.run([*command, *map(str, words)], cwd=flow.parent, capture_output=True)
        return done.returncode, json.loads(Path(out, "run/scoreboard.json").read_text())


def causes(board: dict) -> list[str]:
    return [finding["until"] or finding["title"] for finding in board["findings"]]


def hidden_mutants(flow: Path, pool: ThreadPoolExecutor) -> list[Mutant]:
    right, *again = (outputs_of(right_script(flow), flow.parent) for _ in range(3))
    assert right, f"the right script of {flow.name} fails"

    def has_the_table(outputs: Tables | None, name: str, unordered: bool) -> bool:
        return are_the_same({name: right[name]}, {name: outputs[name]}, unordered, LAST_DIGITS)

    def is_hidden(mutant: Mutant) -> bool:
        outputs = outputs_of(mutant.text, flow.parent)
        has_its_tables = outputs is not None and outputs.keys() == right.keys()
        return has_its_tables and all(has_the_table(outputs, name, name not in in_order) for name in right)

    in_order = [name for name in right if all(has_the_table(outputs, name, False) for outputs in again)]
    in_order = [] if flow.stem in TEMPLATES else in_order
    mutants = mutants_of(right_script(flow))
    return list(itertools.compress(mutants, pool.map(is_hidden, mutants)))


def hidden(flows: list[Path], pool: ThreadPoolExecutor, other: str | None) -> None:
    """One core gets through the first part of what all cores do. So only a mutant that it misses needs the machine."""
    words = ("--time", 20, "--seed", 1, *(() if other else ("--max-findings", 1)))

    def causes_of(flow: Path, script: str, *more: object) -> list[str]:
        return causes(fuzzed(flow, script, *words, *more, python=other or sys.executable)[1])

    def on_one_core(job: tuple[Path, Mutant]) -> list[str]:
        found = [] if other else causes_of(job[0], job[1].text, "--jobs", 1)
        return found and report(*job, found, "caught on one core")

    def report(flow: Path, mutant: Mutant, found: list[str], result: str) -> list[str]:
        results.append(result)
        click.echo(f"{flow.stem}, {mutant.change}: {result} {found[:1]}")
        return found

    every = [(flow, mutant) for flow in flows for mutant in hidden_mutants(flow, pool)]
    jobs = [job for job in every if not is_equivalent(*job)]
    results = ["equivalent"] * (len(every) - len(jobs))
    # A release without facts finds fault with right scripts too, so there only a further finding counts.
    anyway = {flow: causes_of(flow, right_script(flow)) for flow in flows if other}
    for (flow, mutant), is_caught in zip(jobs, list(pool.map(on_one_core, jobs)), strict=True):
        if not is_caught:
            found = [cause for cause in causes_of(flow, mutant.text) if cause not in anyway.get(flow, ())]
            report(flow, mutant, found, "caught" if found else "missed")
    click.echo(dict(Counter(results)))


def right(flows: list[Path], pool: ThreadPoolExecutor, seeds: range, cases: int) -> None:
    def standing(job: tuple[Path, int]) -> bool:
        flow, seed = job
        status, board = fuzzed(flow, right_script(flow), "--cases", cases, "--seed", seed, "--jobs", 1)
        systematic = re.search(r"\d+ of \d+ systematic runs", str(board["run"]["varied"]))
        click.echo(
            f"{flow.stem}, seed {seed}: {status}, {systematic and systematic[0]} {causes(board)} {board['gaps']}"
        )
        return status == 0

    passed = list(pool.map(standing, [(flow, seed) for flow in flows for seed in seeds]))
    click.echo(f"{sum(passed)} of {len(passed)} runs exit with 0")


def standalone(flows: list[Path], pool: ThreadPoolExecutor) -> None:
    def fails(flow: Path, script: str) -> bool:
        with tempfile.TemporaryDirectory() as clone:
            for name in (flow.name, flow.with_suffix(".parity.toml").name):
                shutil.copy(flow.with_name(name), clone)
            shipped = shutil.copytree(flow.with_name("shipped"), Path(clone, "shipped"))
            (shipped / "pipeline.py").write_text(script)
            command = [sys.executable, "-m", "pytest", "-qx", "--tb=no", "test_standalone.py"]
            done = subprocess.run(
                command, cwd=shipped, capture_output=True, env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
            )
            return done.returncode == 1

    def export(flow: Path) -> None:
        flow.with_name("shipped").mkdir()
        (flow.parent / "shipped/pipeline.py").write_text(right_script(flow))
        command = [sys.executable, "-m", "parity", "export", flow.name, "--out", "shipped"]
        subprocess.run(command, cwd=flow.parent, capture_output=True, check=True)
        assert (flow.parent / "shipped/test_standalone.py").exists(), f"{flow.name} gets no standalone test"
        assert not fails(flow, right_script(flow)), flow

    list(pool.map(export, flows))
    jobs = [(flow, one) for flow in flows for one in mutants_of(right_script(flow)) if not is_equivalent(flow, one)]
    killed = list(pool.map(lambda job: fails(job[0], job[1].text), jobs))
    for (flow, mutant), is_killed in zip(jobs, killed, strict=True):
        if not is_killed:
            click.echo(f"{flow.stem}, {mutant.change}: SURVIVES")
    click.echo(f"The standalone test kills {sum(killed)} of {len(killed)} mutants")


def systematic_seconds(flow: Path) -> None:
    runs = re.search(r"of (\d+) systematic", str(fuzzed(flow, right_script(flow), "--cases", 2)[1]["run"]["varied"]))
    for engine in ("local", "remote"):
        began = time.monotonic()
        status, _ = fuzzed(flow, right_script(flow), "--cases", int(runs[1]) + 1, "--engine", engine)
        click.echo(f"{flow.stem}, {engine}: {runs[1]} runs in {time.monotonic() - began:.1f} s, exit status {status}")


@click.command(help=__doc__)
@click.argument("modes", nargs=-1, required=True, type=click.Choice(["hidden", "right", "standalone", "time"]))
@click.option("--templates", type=click.Path(exists=True, path_type=Path), help="Flowfile's folder data/templates.")
@click.option("--flow", "names", multiple=True, help="Only these flows. Repeatable.")
@click.option("--other", help="For `hidden`, a Python that holds a release of flowfile-parity without facts.")
@click.option("--seeds", default=5, help="For `right`.")
@click.option("--cases", default=90, help="For `right`.")
@jobs_option
def main(
    modes: tuple[str, ...],
    templates: Path | None,
    names: tuple[str, ...],
    other: str | None,
    seeds: int,
    cases: int,
    jobs: int,
) -> None:
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(jobs) as pool:
        every = write_flows(Path(folder), templates and templates.resolve())
        every += write_each(MORE_FLOWS | THIRD_FLOWS | FOURTH_FLOWS, Path(folder))
        flows = [with_facts(flow) for flow in every if not names or flow.stem in names]
        if "right" in modes:
            right(flows, pool, range(1, seeds + 1), cases)
        if "hidden" in modes:
            hidden(flows, pool, other)
        if "standalone" in modes:
            standalone(flows, pool)
        for flow in flows if "time" in modes else ():
            systematic_seconds(flow)


if __name__ == "__main__":
    main()
