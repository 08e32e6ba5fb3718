"""One `parity export` on each realistic flow, and on each of Flowfile's templates. It counts the proved scripts.

FOLDER gets a folder for each flow, which holds the flow, its inputs, the export in shipped/ and what the command said.
OPTIONS, after `--`, are passed to the command.
"""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
from realistic import write_flows, write_template

from parity.cli.options import jobs_option

SHIPPED = "shipped"
LOG = "export.log"


def all_flows(folder: Path, templates: Path | None) -> list[Path]:
    names = sorted(flow.stem for flow in templates.rglob("*.yaml")) if templates else []
    return [*write_flows(folder), *(write_template(folder, templates, name) for name in names)]


def standing(flow: Path, options: tuple[str, ...]) -> str:
    command = [sys.executable, "-m", "parity", "export", flow.name, "--out", SHIPPED, *options]
    done = subprocess.run(command, cwd=flow.parent, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    flow.with_name(LOG).write_text(done.stdout)
    if done.returncode == 0:
        return "proved"
    is_refused = done.returncode == 2 and not flow.with_name(SHIPPED).exists() and " refused\n" in done.stdout
    return "refused" if is_refused else f"not proved (exit status {done.returncode})"


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("options", nargs=-1)
@click.option("--templates", type=click.Path(exists=True, path_type=Path), help="Flowfile's folder data/templates.")
@click.option("--flow", "names", multiple=True, help="Only these flows. Repeatable.")
@jobs_option
def main(folder: Path, options: tuple[str, ...], templates: Path | None, names: tuple[str, ...], jobs: int) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise click.UsageError(f"{folder} is not empty")
    flows = all_flows(folder.resolve(), templates)
    for flow in [flow for flow in flows if names and flow.stem not in names]:
        shutil.rmtree(flow.parent)
        flows.remove(flow)
    standings = []
    with ThreadPoolExecutor(jobs) as pool:
        for flow, words in zip(flows, pool.map(lambda flow: standing(flow, options), flows), strict=True):
            click.echo(f"{flow.stem}: {words}")
            standings.append(words)
    accepted = len(standings) - standings.count("refused")
    click.echo(f"{standings.count('proved')} of {accepted} flows that the exporter accepts have a proved script")


if __name__ == "__main__":
    main()
