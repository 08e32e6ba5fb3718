"""The last screen of a fuzz run."""

import io
import re
from pathlib import Path

import pytest
from rich.console import Console

from parity.findings.scoreboard import ChangedLines, FindingSummary, RunSummary, Scoreboard, Stats
from parity.fuzz.progress import summarise


def finding(name, **more):
    return FindingSummary(
        id=name, flow=f"findings/{name}/flow.yaml", **{"title": f"The title of {name}.", "regression": False} | more
    )


def screen(findings, terminal=False, **more):
    stats = Stats(cases=10, verdicts={"match": 20, "mismatch": 6, "undetermined": 1, "both-error": 3})
    board = Scoreboard(flowfile="0.23.3", run=RunSummary(seed=1, seconds=60), findings=findings, stats=stats, **more)
    text = io.StringIO()
    console = Console(file=text, width=80, force_terminal=terminal, color_system="standard" if terminal else None)
    summarise(board, Path("run/report.html"), console)
    return text.getvalue()


def without_colour(text):
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def test_the_totals_the_findings_by_importance_and_the_next_command():
    findings = [
        finding("old", silent=True, known="an-entry"),
        finding("loud"),
        finding("silent", silent=True),
        finding("worst", regression=True),
    ]
    assert screen(findings).splitlines() == [
        "",
        "Done in 60 s. 10 flows gave 30 checks of an export: "
        "20 agreed, 6 diverged, 1 partly left to chance, 3 not compared.",
        "4 findings: 2 silent (a wrong result), 2 loud (an error).",
        "1 regression, 2 not in the ledger, 1 known.",
        "",
        "  regression  The title of worst. (new)",
        "  silent      The title of silent. (new)",
        "  loud        The title of loud. (new)",
        "  silent      The title of old. (known: an-entry)",
        "",
        "Report: run/report.html",
        "Next:   parity show run/findings/worst",
    ]


@pytest.mark.parametrize("terminal", [False, True])
def test_a_hundred_findings_fit_on_one_screen_and_none_stands_twice(terminal):
    printed = screen([finding(f"n{number}", silent=True) for number in range(100)], terminal)
    assert ("\x1b[" in printed) == terminal
    assert ("───" in printed) == terminal
    text = without_colour(printed)
    assert sum(max(len(line) - 1, 0) // 80 + 1 for line in text.splitlines()) < 24
    titles = re.findall(r"The title of (\w+)", text)
    assert len(titles) == len(set(titles)) >= 10
    assert f"and {100 - len(titles)} more in the report" in text


@pytest.mark.parametrize("terminal", [False, True])
def test_a_title_stays_text(terminal):
    text = without_colour(screen([finding("a", title="[bold]x[/] :smile: \x1b[2J")], terminal))
    assert "[bold]x[/] :smile: \\x1b[2J" in text


def test_a_quiet_run_says_what_it_cannot_vouch_for():
    changed = ChangedLines(total=9, unexecuted={"core/a.py": [3, 4, 9]})
    text = screen([], killed=["killed/1-2.yaml"], changed=changed, gaps=["flow.yaml: nothing could be compared"])
    assert "No findings." in text
    assert "1 flow passed a limit or killed a worker, such as run/killed/1-2.yaml" in text
    assert "No case executed 3 of the 9 changed lines" in text
    assert "core/a.py: 3-4, 9" in text
    assert "flow.yaml: nothing could be compared" in text
    assert "Next:" not in text


def test_no_regressions_is_not_claimed_of_findings_that_were_not_tried():
    assert "1 finding could not be tried on an earlier Flowfile" in screen([finding("a", regression=None)])
