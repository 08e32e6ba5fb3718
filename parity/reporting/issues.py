"""A run's new findings as GitHub issues."""

from parity.errors import InputError
from parity.findings.finding import rank, saved_report
from parity.findings.scoreboard import FindingSummary
from parity.rendering import block, code, one_line
from parity.reporting.changes import new_findings
from parity.reporting.comment import Source
from parity.reporting.fitting import MAX_BYTES
from parity.reporting.repros import flow_text, run_file

MAX_TITLE = 200  # characters; GitHub takes 256


def issues(source: Source) -> list[dict[str, str]]:
    """One for each finding, regressions first. A finding's id names its cause, and so is the same on every night."""
    found = sorted(new_findings(source.board), key=rank)
    return [{"key": finding.id, "title": _title(finding), "body": _body(finding, source)} for finding in found]


def _title(finding: FindingSummary) -> str:
    prefix = "Parity regression" if finding.regression else "Parity"
    return f"{prefix}: {one_line(finding.title or finding.id)[:MAX_TITLE]}"


def _body(finding: FindingSummary, source: Source) -> str:
    content = _report(finding, source).encode("utf-8", "backslashreplace")
    if len(content) <= MAX_BYTES:
        return content.decode()
    whole_lines = content[:MAX_BYTES].rpartition(b"\n")[0]  # half of a code span would be markup
    return f"This report is cut short; the run's artifact has all of it.\n\n{whole_lines.decode()}\n"


def _report(finding: FindingSummary, source: Source) -> str:
    flow = run_file(finding.flow, source.path)
    try:
        if flow:
            return saved_report(flow.parent)
    except InputError:
        pass  # an issue with little in it is better than none
    repro = flow_text(flow)
    evidence = block(repro, "yaml") if repro else "Its repro was not found."
    return f"{code(finding.title or finding.id)}\n\n{evidence}\n"
