"""What `parity export` hands over, and what a finding gives away, for the flows of exports.py.

`standalone` runs each exported test in a fresh environment of requirements.txt and pytest, with the real inputs taken
away. It then spoils the script. A spoiled script counts only if `parity check` finds it wrong on the flow's own rows.

`markers` puts a marker into every cell and argument, and looks for those that `export`, `shrink` and `fuzz` leave in
their folders without listing them.
"""

import csv
import random
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path

import click
import yaml
from exports import SHIPPED, all_flows, standing
from mutants import mutants_of

from parity.cli.options import jobs_option

MARKER = re.compile(r"zqx[a-z]+|7357\d{4}|1871-\d\d-\d\d", re.IGNORECASE)
SCRIPT = f"{SHIPPED}/pipeline.py"
_INSTALLING = threading.Lock()


def run(*command: object, cwd: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(list(map(str, command)), cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def parity(*words: object, cwd: Path) -> subprocess.CompletedProcess[str]:
    return run(sys.executable, "-m", "parity", *words, cwd=cwd)


def with_flows(command: Callable[..., None]) -> click.Command:
    templates = click.Path(exists=True, path_type=Path)
    command = click.option("--templates", type=templates, help="Flowfile's folder data/templates.")(command)
    command = click.option("--flow", "names", multiple=True, help="Only these flows. Repeatable.")(command)
    command = jobs_option(command)
    return main.command()(click.argument("folder", type=click.Path(file_okay=False, path_type=Path))(command))


def chosen(folder: Path, templates: Path | None, names: tuple[str, ...]) -> list[Path]:
    if folder.exists() and any(folder.iterdir()):
        raise click.UsageError(f"{folder} is not empty")
    return [flow for flow in all_flows(folder.resolve(), templates) if not names or flow.stem in names]


@click.group(help=__doc__)
def main() -> None:
    pass


def fresh_python(requirements: Path, folder: Path, made: dict[str, Path]) -> Path:
    """Exports with the same requirements share one."""
    with _INSTALLING:
        if (text := requirements.read_text()) not in made:
            environment = folder / f"environment-{len(made)}"
            subprocess.run([sys.executable, "-m", "venv", environment], check=True)
            made[text] = environment / "bin/python"
            subprocess.run([made[text], "-m", "pip", "install", "-q", "pytest", "-r", requirements], check=True)
    return made[text]


def spoiled_scripts(flow: Path) -> Iterator[str]:
    mutants = mutants_of((flow.parent / SCRIPT).read_text())
    for mutant in random.Random(1).sample(mutants, len(mutants)):
        flow.with_name("spoiled.py").write_text(mutant.text)
        if parity("check", flow.name, "--script", "spoiled.py", cwd=flow.parent).returncode == 1:
            yield mutant.text


@with_flows
@click.option("--spoiled", default=3, show_default=True, help="Scripts for each flow.")
def standalone(folder: Path, templates: Path | None, names: tuple[str, ...], jobs: int, spoiled: int) -> None:
    environments: dict[str, Path] = {}
    passed, caught = [], []

    def measure(flow: Path) -> None:
        if (words := standing(flow, ())) != "proved":
            click.echo(f"{flow.stem}: {words}")
            return
        python = fresh_python(flow.parent / SHIPPED / "requirements.txt", folder.resolve(), environments)
        shutil.copytree(flow.parent / SHIPPED, (clone := flow.parent / "clone") / SHIPPED)
        shutil.copy(flow, clone)
        done = run(python, "-m", "pytest", "-q", "--basetemp", "../temporary", SHIPPED, cwd=clone)
        flow.with_name("standalone.log").write_text(done.stdout)
        passes = done.returncode == 0 and (clone / SHIPPED / "test_standalone.py").exists()
        passed.append(passes)
        own = []
        for text in islice(spoiled_scripts(flow), spoiled if passes else 0):
            (clone / SCRIPT).write_text(text)
            own.append(
                run(python, "-m", "pytest", "-q", "--basetemp", "../temporary", SHIPPED, cwd=clone).returncode == 1
            )
        caught.extend(own)
        click.echo(f"{flow.stem}: {'passes' if passes else 'FAILS'}, and catches {sum(own)} of {len(own)}")

    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(measure, chosen(folder, templates, names)))
    click.echo(f"{sum(passed)} of {len(passed)} tests pass, and catch {sum(caught)} of {len(caught)} spoiled scripts")


def mark_cells(folder: Path) -> None:
    """Each cell keeps its type, and equal ones stay equal. A Boolean can hold no marker."""
    numbers, serial = {}, count()

    def marked(cell: str) -> str:
        number = numbers.setdefault(cell, next(serial)) % 10_000
        if cell.lower() in ("", "true", "false"):
            return cell
        if re.match(r"\d{4}-\d\d-\d\d", cell):
            return f"1871-{cell[5:].replace('02-29', '02-28')}"
        if number_in := re.fullmatch(r"-?\d+(\.\d+)?", cell):
            return f"7357{number:04}{number_in[1] or ''}"
        return f"{cell} zqx{''.join(chr(ord('a') + int(digit)) for digit in str(number))}"

    for table in folder.glob("*.csv"):
        with table.open(newline="") as file:
            header, *rows = csv.reader(file)
        with table.open("w", newline="") as file:
            csv.writer(file).writerows([header, *(map(marked, row) for row in rows)])


def mark_an_argument(flow: Path) -> list[str]:
    data = yaml.safe_load(flow.read_text())
    parameters = data["flowfile_settings"]["parameters"] = data["flowfile_settings"].get("parameters") or []
    parameters.append({"name": "token", "type": "string", "default_value": "none"})
    flow.write_text(yaml.safe_dump(data))
    return ["--param", "token=zqxtoken"]


def markers_in(folder: Path) -> set[str]:
    texts = (path.read_text(errors="replace") for path in folder.rglob("*") if path.is_file())
    return {marker.lower() for text in texts for marker in MARKER.findall(text)}


@with_flows
@click.option("--cases", default=10, show_default=True, help="Of each `fuzz`.")
def markers(folder: Path, templates: Path | None, names: tuple[str, ...], jobs: int, cases: int) -> None:
    leaks, crashes = [], []

    def measure(flow: Path) -> None:
        if "train_model" in flow.read_text():  # on marked labels, Flowfile's training does not end
            return
        mark_cells(flow.parent)
        given = [flow.name, *mark_an_argument(flow)]
        fuzz = ["fuzz", *given, "--cases", cases, "--seed", 1, "--jobs", 1]
        commands = {
            SHIPPED: ["export", *given],
            "shrunk": ["shrink", *given, "--exporter", "polars"],
            "fuzzed": [*fuzz, "--exporter", "polars"],
            "script-shrunk": ["shrink", *given, "--script", "spoiled.py"],
            "script-fuzzed": [*fuzz, "--script", "spoiled.py"],
        }
        for out, words in commands.items():
            if out == "script-shrunk" and not ((flow.parent / SCRIPT).exists() and next(spoiled_scripts(flow), None)):
                break
            done = parity(*words, "--out", out, cwd=flow.parent)
            flow.with_name(f"{out}.log").write_text(done.stdout)
            held = markers_in(flow.parent / out)
            unlisted = sorted(marker for marker in held if marker not in done.stdout.lower())
            leaks.extend(unlisted)
            crashes.append(done.returncode > 2)
            findings = len(list(flow.parent.glob(f"{out}/*/*/finding.json")))
            counts = f"exit status {done.returncode}, {findings} findings, {len(held)} markers"
            click.echo(f"{flow.stem} {out}: {counts}, not listed: {unlisted[:5]}")

    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(measure, chosen(folder, templates, names)))
    click.echo(f"{len(leaks)} markers were left without being listed, and {sum(crashes)} commands crashed")
    sys.exit(bool(leaks) or any(crashes))


if __name__ == "__main__":
    main()
