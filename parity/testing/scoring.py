"""The scoreboard of a pytest run."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from parity.findings.scoreboard import Scoreboard

PROPERTY = "parity"  # under this name, a test's report carries its row


class Scorer:
    """Builds the scoreboard from test reports, which are all that an xdist controller sees."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._rows: dict[str, dict[str, object]] = {}
        self._path: Path | None = None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        case, _, side = report.nodeid.partition("::")
        row = dict(report.user_properties).get(PROPERTY)
        if isinstance(row, dict):
            self._rows[report.nodeid] = row
        elif report.failed and case.lower().endswith((".yaml", ".yml", ".json")):
            # A crashed pytest worker, or a flow that cannot be read, leaves no row of its own.
            verdict = "killed" if report.when == "???" else "both-error"  # type: ignore[comparison-overlap]
            result = {
                "case": case,
                "exporter": side,
                "verdict": verdict,
                "status": "failed",
                "reason": report.longreprtext[-300:],
            }
            self._rows[report.nodeid] = {"result": result}

    def pytest_sessionfinish(self) -> None:
        if self._rows:
            given = self._config.getoption("scoreboard")
            self._path = (
                self._config.invocation_params.dir / given
                if given
                else self._config.rootpath / "reports/scoreboard.json"
            )
            scoreboard(self._rows.values()).write(self._path)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._path:
            terminalreporter.write_line(f"parity scoreboard: {self._path}")


def scoreboard(rows: Iterable[dict[str, Any]]) -> "Scoreboard":
    """In a fixed order and without timings, so that it is the same however the tests were spread."""
    from parity.findings.scoreboard import CaseResult, Scoreboard

    rows = list(rows)
    board = Scoreboard(flowfile=next((row["flowfile"] for row in rows if "flowfile" in row), "unknown"))
    for result in sorted(
        (CaseResult(**row["result"]) for row in rows), key=lambda result: (result.case, result.exporter)
    ):
        board.add(result)
    board.stats.count_results(board.results)
    return board
