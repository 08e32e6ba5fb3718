"""What a fuzz run prints: how far it is while it runs, and one screen when it ends."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from more_itertools import map_reduce, partition
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from parity.findings.labels import LOUD, REGRESSION, SILENT, by_importance, label
from parity.findings.scoreboard import FindingSummary, Scoreboard
from parity.findings.wording import (
    SIGHTINGS,
    changed_sentence,
    checks_sentence,
    compared_nothing,
    gaps,
    real_data_lines,
    undated_sentence,
    unexecuted_lines,
)
from parity.flow.waiver_file import ENGINE_FAILURES
from parity.fuzz.run import RecordedRun
from parity.outcome import Verdict
from parity.rendering import command_line, counted, one_line
from parity.reporting.comment import Source
from parity.reporting.page import write_page
from parity.terminal import on_interrupt, progress_bar

PLAIN_EVERY_SECONDS = 15
MAX_PLAIN_LINES = 40  # of a long run's progress, where there is no terminal
SCREEN_LINES = 24
LEAST_LISTED = 5  # findings, however much else the last screen has to say
FILES_LISTED = 3  # with changed lines that no case executed
TITLE_WIDTH = 300
_COLOURS = {REGRESSION: "bold reverse red", SILENT: "bold red", LOUD: "yellow"}


def _console() -> Console:
    return Console(markup=False, highlight=False, emoji=False)


def run_and_report(run: RecordedRun) -> int:
    """Returns the exit status."""
    board = run.record.board
    with on_interrupt(run.loop.interrupt):
        try:
            _run_with_progress(run)
        finally:
            summarise(board, write_page(Source(board, run.record.out / "scoreboard.json")))
    return run.record.exit_status()


def _run_with_progress(run: RecordedRun) -> None:
    """A live line on a terminal, and elsewhere a plain line now and then."""
    board, budget, jobs = run.record.board, run.budget, len(run.loop.checkers)
    next_line = float(PLAIN_EVERY_SECONDS)

    def update(elapsed: float) -> None:
        nonlocal next_line
        state = f"{counted(board.stats.cases, 'flow')}, {counted(len(board.findings), 'finding')}"
        share_of_time = elapsed / budget.seconds if budget.seconds else 0
        share_of_cases = board.stats.cases / budget.cases if budget.cases else 0
        bar.update(task, completed=max(share_of_time, share_of_cases), description=state)
        if bar.disable and elapsed >= next_line:
            next_line += max(PLAIN_EVERY_SECONDS, (budget.seconds or 0) / MAX_PLAIN_LINES)
            print(f"{elapsed:4.0f} s: {state}", flush=True)

    print(f"Fuzzing Flowfile {board.flowfile} with seed {run.record.run.seed}, {jobs} at a time", flush=True)
    with progress_bar(console=_console(), refresh_per_second=4) as bar:
        task = bar.add_task("", total=1)
        run.run(update)


def summarise(board: Scoreboard, page: Path, console: Console | None = None) -> None:
    """The totals, the most important findings and the next command. `page` is the report, in the run's folder."""
    console = console or _console()
    findings = by_importance(board.findings)
    above = [Text(), *_totals(board)]
    below = [*_how_to_accept(findings), *_notes(board, page.parent), Text(), Text(f"Report: {one_line(page)}")]
    if findings:
        below.append(Text.assemble("Next:   ", (_next_command(board, findings[0], page.parent), "bold")))
    if board.run and board.run.against and findings:
        accepting = command_line("ledger", "accept", page.parent, *board.options)
        below.append(Text(f"If this is meant: {one_line(accepting)}"))
    taken = sum(len(line.wrap(console, console.width)) for line in (*above, *below))
    frame = 5  # the table's head and the line below it, and the prompt
    room = max(LEAST_LISTED, SCREEN_LINES - taken - frame)
    of_own_flows = bool(board.run and board.run.flows)
    listed = findings if of_own_flows else findings[:room]  # whoever ships a flow must hear of each
    for line in above:
        console.print(line, soft_wrap=True)
    wrong, in_the_engine = map(list, partition(_is_an_engine_failure, listed))
    for heading, group in (("", wrong), ("\nInputs on which the engine itself fails:", in_the_engine)):
        if group:
            console.print(heading)
            _list(group, console, whole_titles=of_own_flows or len(findings) <= LEAST_LISTED)
    if len(listed) < len(findings):
        console.print(f"  … and {len(findings) - len(listed):,} more in the report", style="dim")
    for line in below:
        console.print(line, soft_wrap=True)


def _is_an_engine_failure(finding: FindingSummary) -> bool:
    return bool(finding.until) and f"/{Verdict.ENGINE_ERROR}/" in finding.signature


def _how_to_accept(findings: list[FindingSummary]) -> Iterator[Text]:
    for file, own in map_reduce(findings, lambda finding: finding.waiver_file).items():
        names = dict.fromkeys(ENGINE_FAILURES if _is_an_engine_failure(one) else one.id for one in own)
        if file:
            yield Text(one_line(f"To accept a finding, put its line at the top of {file}:"))
            yield from (Text(f"  accept.{name} = true") for name in names)


def _totals(board: Scoreboard) -> list[Text]:
    assert board.run
    ending = "Interrupted after" if board.run.interrupted else "Done in"
    if board.run.crashed:
        ending = "Crashed after"
    lines = [Text(one_line(line)) for line in board.run.varied]
    lines.append(Text(f"{ending} {board.run.seconds:.0f} s. {checks_sentence(board)}"))
    if board.findings:
        lines += _finding_totals(board.findings)
    elif compared_nothing(board):
        lines.append(Text("Nothing was compared, so the run says nothing about this Flowfile.", "bold red"))
    elif board.run.flows and board.flaky:
        lines.append(Text("The sides were seen to differ, but not again from the saved flow.", "bold red"))
    else:
        lines.append(Text("No findings.", "bold" if gaps(board) or board.broken else "bold green"))
    if undated := undated_sentence(board):
        lines.append(Text(undated))
    if board.stats.known and not board.run.flows:
        known = counted(len(board.stats.known), "known bug")
        lines.append(Text(f"The run also met {known}; `parity ledger list` has them."))
    return lines


def _finding_totals(findings: list[FindingSummary]) -> list[Text]:
    labels = Counter(label(finding.kind, finding.silent) for finding in findings)
    kinds = f"{labels[SILENT]:,} silent (a wrong result), {labels[LOUD]:,} loud (an error)"
    if others := len(findings) - labels[SILENT] - labels[LOUD]:
        kinds += f", {others:,} other"
    regressions = sum(bool(finding.regression) for finding in findings)
    known = sum(finding.known is not None and not finding.blocks for finding in findings)
    new_and_wrong = sum(finding.blocks for finding in findings) - regressions
    origins = Text(counted(regressions, "regression"), "bold red" if regressions else "")
    if new_and_wrong:
        origins.append(f", {new_and_wrong:,} new and wrong", "bold red")
    origins.append(f", {len(findings) - regressions - new_and_wrong - known:,} not in the ledger, {known:,} known.")
    return [Text.assemble((counted(len(findings), "finding"), "bold"), f": {kinds}."), origins]


def _list(findings: list[FindingSummary], console: Console, whole_titles: bool) -> None:
    if not console.is_terminal:
        for finding in findings:
            known = f" (known: {one_line(finding.known)})" if finding.known else " (new)"
            console.print(Text(f"  {_kind(finding):<11} {_title(finding)}{known}"), soft_wrap=True)
        return
    table = Table("kind", "finding", "ledger", box=box.SIMPLE_HEAD, show_edge=False, expand=True)
    kinds, titles, ledger = table.columns
    kinds.no_wrap = True
    titles.ratio, titles.no_wrap = 1, not whole_titles
    ledger.no_wrap = True
    for finding in findings:
        kind = Text(_kind(finding), _COLOURS.get(_kind(finding), ""))
        table.add_row(kind, Text(_title(finding)), Text("known", "dim") if finding.known else "new")
    console.print(table)


def _kind(finding: FindingSummary) -> str:
    return REGRESSION if finding.regression else label(finding.kind, finding.silent)


def _title(finding: FindingSummary) -> str:
    return one_line(finding.title or finding.id)[:TITLE_WIDTH]


def _notes(board: Scoreboard, out: Path) -> list[Text]:
    """What the run cannot vouch for."""
    notes = [*real_data_lines([*board.findings, *board.flaky]), *(f"Incomplete: {gap}" for gap in board.gaps)]
    kept_apart = {
        "did not reproduce": [finding.flow for finding in board.flaky],
        "passed a limit or killed a worker": board.killed,
        "made the harness itself fail": board.broken,
    }
    for why, words in SIGHTINGS.items():
        kept_apart[words] = [sighting.flow for sighting in board.sightings if sighting.why == why]
    for reason, flows in kept_apart.items():
        if flows:
            notes.append(f"{counted(len(flows), 'flow')} {reason}, such as {out / flows[0]}")
    if unexecuted := list(unexecuted_lines(board).items()):
        notes.append(changed_sentence(board))
        notes += [f"  {file}: {lines}" for file, lines in unexecuted[:FILES_LISTED]]
    if len(unexecuted) > FILES_LISTED:
        notes.append(f"  … and {counted(len(unexecuted) - FILES_LISTED, 'more file')} in the report")
    lines = [Text(one_line(note), "yellow") for note in notes]
    if changed_sentence(board) and not unexecuted:
        lines.append(Text(changed_sentence(board)))
    return lines


def _next_command(board: Scoreboard, finding: FindingSummary, out: Path) -> str:
    """A maintainer wants the bug report. Whoever fuzzed a flow of their own wants what `check` says of it."""
    flow = out / finding.flow
    if board.run and board.run.flows:
        script = ["--script", board.run.script] if board.run.script else []
        return one_line(command_line("check", flow, *script, *board.options))
    return one_line(command_line("show", flow.parent))
