"""What a fuzz run prints: a live line on a terminal, plain lines elsewhere, and a summary."""

import os
import sys
from collections import Counter

import click
from rich.console import Console
from rich.progress import BarColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bar

from parity.findings.scoreboard import FindingSummary
from parity.fuzz.run import FuzzRun
from parity.rendering import command_line, one_line

PLAIN_EVERY_SECONDS = 15
TITLE_WIDTH = 110
MOST_MET = 5


class Progress:
    def __init__(self, run: FuzzRun) -> None:
        self._run, self._next_line = run, float(PLAIN_EVERY_SECONDS)
        self._live = sys.stdout.isatty() and not os.environ.get("CI")
        columns = (BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
        self._bar = Bar(*columns, console=Console(), transient=True, disable=not self._live, refresh_per_second=4)
        self._task = self._bar.add_task("", total=1)

    def __enter__(self) -> "Progress":
        run = self._run
        click.echo(f"Fuzzing Flowfile {run.board.flowfile} with seed {run.plan.seed}, {len(run.jobs)} at a time")
        if self._live:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._bar.stop()

    def _state(self) -> str:
        board = self._run.board
        hits = sum(board.stats.known.values())
        return f"{board.stats.cases} cases, {len(board.findings)} new findings, {hits} known hits"

    def update(self) -> None:
        run = self._run
        shares = (
            run.elapsed / (run.budget.seconds or float("inf")),
            run.board.stats.cases / (run.budget.cases or float("inf")),
        )
        self._bar.update(self._task, completed=max(shares), description=self._state())
        if not self._live and run.elapsed >= self._next_line:
            self._next_line += max(PLAIN_EVERY_SECONDS, (run.budget.seconds or 0) / 40)
            click.echo(f"{run.elapsed:4.0f} s: {self._state()}")

    def announce(self, finding: FindingSummary) -> None:
        print(f"{self._run.elapsed:4.0f} s: found {finding.id}", flush=True)  # print goes above the live line

    def summarise(self, flowfile: str | None) -> None:
        run, board = self._run, self._run.board
        click.echo(
            f"\n{'Interrupted after' if run.about.interrupted else 'Done in'} {run.elapsed:.0f} s: {self._state()}"
        )
        click.echo(
            "Verdicts: " + ", ".join(f"{count} {name}" for name, count in Counter(board.stats.verdicts).most_common())
        )
        if board.stats.known:
            most = ", ".join(f"{name} ({count})" for name, count in Counter(board.stats.known).most_common(MOST_MET))
            click.echo(f"{len(board.stats.known)} ledger entries were met, most often {most}")
        for finding in board.findings:
            label = "silent" if finding.silent else "loud" if finding.kind == "divergence" else finding.kind
            click.echo(
                f"\n{finding.id} [{label}; {', '.join(finding.exporters)}]\n  {one_line(finding.title)[:TITLE_WIDTH]}"
            )
            flow = run.out / finding.flow
            words = ("show", flow.parent) if finding.kind == "engine-change" else ("check", flow)
            click.echo(f"  {command_line(*words, flowfile=flowfile)}")
        for flaky in board.flaky:
            click.echo(f"\nDid not reproduce, kept apart: {run.out / flaky.flow}")
        for name in board.killed:
            click.echo(f"\nPassed a limit or killed its worker: {run.out / name}")
        click.echo(f"\nScoreboard: {run.out / 'scoreboard.json'}")
