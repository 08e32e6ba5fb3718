"""A run's new findings as GitHub issues."""

from parity.errors import InputError
from parity.findings.finding import Finding, report
from parity.findings.scoreboard import FindingSummary
from parity.flow.loading import load_case
from parity.rendering import block, code
from parity.reporting.changes import new_findings
from parity.reporting.comment import MAX_BYTES, Source
from parity.reporting.repros import flow_text, run_file


def issues(source: Source) -> list[dict[str, str]]:
    """One for each signature. Its key is the same on every night, while a variant's id depends on what came first."""
    by_key: dict[str, list[FindingSummary]] = {}
    for finding in new_findings(source.board):
        by_key.setdefault(finding.variant_of or finding.id, []).append(finding)
    return [{"key": key, "title": f"Parity: {key}", "body": _body(found, source)} for key, found in by_key.items()]


def _body(found: list[FindingSummary], source: Source) -> str:
    first, *variants = sorted(found, key=lambda finding: (finding.variant_of is not None, finding.id))
    text = _report(first, source)
    if variants:
        text += "\n## Other repros with this signature\n\n"
        text += "".join(f"- {code(variant.id)}: {code(variant.title)}\n" for variant in variants)
    content = text.encode("utf-8", "backslashreplace")
    if len(content) > MAX_BYTES:  # at the end of a line, since half of a code span would be markup
        return "This report is cut short; the run's artifact has all of it.\n\n" + (
            content[:MAX_BYTES].rpartition(b"\n")[0].decode() + "\n"
        )
    return content.decode()


def _report(finding: FindingSummary, source: Source) -> str:
    flow = run_file(finding.flow, source.path)
    try:
        if flow:
            return report(Finding.read(flow.parent), load_case(flow))
    except InputError:
        pass  # an issue with little in it is better than none
    repro = flow_text(flow)
    return f"{code(finding.title or finding.id)}\n\n{block(repro, 'yaml') if repro else 'Its repro was not found.'}\n"
