"""The scoreboard of a pytest run. It loads in every run, so it imports nothing heavy until there is a row."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from parity.errors import InputError, MissingNameError

if TYPE_CHECKING:
    from parity.findings.scoreboard import CaseResult, RowStatus, Scoreboard
    from parity.outcome import About, Verdict

# The names under which the reports of our tests carry data. No other test's report is looked at.
NAME_PROPERTY = "parity-test"  # from the start: its case and its side
ROW_PROPERTY = "parity"  # once it is judged: its row
BROKEN_PROPERTY = "parity-broken"  # if no test at all can run
DEFAULT_SCOREBOARD = "reports/scoreboard.json"
REASON_CHARACTERS = 300


@cache
def _head_of(config: pytest.Config) -> "Scoreboard":
    """The scoreboard that --parity-after names. It is empty if the head's run left none."""
    from parity.findings.scoreboard import Scoreboard

    path = config.getoption("parity_after")
    return Scoreboard.read(path) if path and path.exists() else Scoreboard(flowfile="unknown")


@cache
def _rows_on_the_head(config: pytest.Config) -> "dict[tuple[str, str], CaseResult]":
    return {(row.case, row.exporter): row for row in _head_of(config).results if not row.judgement}


class ScoredTest(pytest.Item):
    """A test that has a row in the scoreboard, however it ends."""

    def __init__(self, *, case: str, side: str, **options: Any) -> None:
        super().__init__(**options)
        self.case_name, self.side = case, side
        self.user_properties.append((NAME_PROPERTY, {"case": case, "exporter": side}))

    def row(self, status: "RowStatus", verdict: "Verdict", **details: Any) -> "CaseResult":
        from parity.findings.scoreboard import CaseResult

        return CaseResult(case=self.case_name, exporter=self.side, verdict=verdict.value, status=status, **details)

    def record(self, row: "CaseResult", about: "About | None" = None) -> None:
        versions = {}
        if about:
            versions = {"flowfile": about.version, "polars": about.polars, "script_polars": about.script_polars}
        self.user_properties.append((ROW_PROPERTY, {"versions": versions, "result": row.model_dump(mode="json")}))

    def row_on_the_head(self) -> "CaseResult | None":
        """This test's row in --parity-after, unless it differs from what the ledger's release gives."""
        return _rows_on_the_head(self.config).get((self.case_name, self.side))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, MissingNameError):  # every other test would only say the same
            self.user_properties.append((BROKEN_PROPERTY, True))
            self.session.shouldfail = "flowfile-parity cannot run on this Flowfile"
        # Formatting a traceback for an expected failure would take longer than checking its flow.
        if isinstance(excinfo.value, InputError | MissingNameError | pytest.xfail.Exception):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.nodeid.partition('::')[0]} on {self.name}"


class Scorer:
    """Builds the scoreboard from test reports, which are all that an xdist controller sees."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._names: dict[str, Any] = {}  # both by pytest's id of the test
        self._rows: dict[str, Any] = {}
        self._versions: dict[str, Any] = {}
        self._last_word = ""
        self._is_broken = False

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        attached: dict[str, Any] = dict(report.user_properties)
        self._is_broken |= BROKEN_PROPERTY in attached
        if NAME_PROPERTY in attached:
            self._names[report.nodeid] = attached[NAME_PROPERTY]
        if report.nodeid not in self._names:
            return
        if ROW_PROPERTY in attached:
            self._rows[report.nodeid] = attached[ROW_PROPERTY]["result"]
            self._versions |= attached[ROW_PROPERTY]["versions"]
        elif report.failed:  # the harness failed, or pytest's own worker crashed
            reason = report.longreprtext[-REASON_CHARACTERS:]
            ending = {"verdict": "killed", "status": "failed", "reason": reason, "compared": False}
            self._rows[report.nodeid] = self._names[report.nodeid] | ending

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._is_broken:
            session.exitstatus = pytest.ExitCode.INTERNAL_ERROR  # which is 3, as for the commands
        if self._is_broken or not self._rows:
            return
        from parity.storage import SCOREBOARD_FILE, check_output

        given = self._config.getoption("parity_scoreboard")
        path = self._config.invocation_params.dir / given if given else self._config.rootpath / DEFAULT_SCOREBOARD
        try:
            check_output(path, SCOREBOARD_FILE, "--parity-scoreboard")
            self._scoreboard().write(path)
            self._last_word = f"parity scoreboard: {path}"
        except InputError as error:
            self._last_word = f"parity scoreboard not written: {error}"
            if given:
                session.exitstatus = pytest.ExitCode.USAGE_ERROR

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._last_word:
            terminalreporter.write_line(self._last_word)

    def _scoreboard(self) -> "Scoreboard":
        """In a fixed order and without timings, so that it is the same however the tests were spread."""
        from parity.check import accepted
        from parity.findings.scoreboard import CaseResult, Scoreboard
        from parity.ledger.corpus_folders import corpus_folders

        versions = self._versions or _head_of(self._config).model_dump(include={"flowfile", "polars", "script_polars"})
        board = Scoreboard(**versions, accepted=accepted.rows(corpus_folders(self._config.rootpath)))
        for name in ("flowfile", "polars"):
            if value := self._config.getoption(f"parity_{name}"):
                board.options += [f"--{name}", value]
        for row in sorted(self._rows.values(), key=lambda row: (row["case"], row["exporter"])):
            board.add(CaseResult(**row))
        board.stats.count_results([row for row in board.results if row.node_types])
        return board
