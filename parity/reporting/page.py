"""One HTML page for a scoreboard. It runs no flow: all that it shows is read from the run's files."""

import hashlib
from base64 import b64encode
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

from parity.errors import InputError
from parity.findings.finding import RECORD, Finding
from parity.findings.scoreboard import CaseResult, FindingSummary
from parity.flow.loading import load_case
from parity.outcome import Verdict
from parity.rendering import command_line, one_line, printable, render
from parity.reporting import drawing
from parity.reporting.comment import Source
from parity.reporting.repros import case_file, flow_text, run_file
from parity.reporting.tables import Table, input_tables, marked
from parity.sides import EXPORTERS, Side

MAX_LISTING = 20_000  # characters of one flow or script
_OTHER_SIDE = {Side.SCHEMA: "Predicted", Side.API: "Plain Polars", Side.ENGINE: "The base's engine"}


@dataclass
class Entry:
    """A finding, or a named case that needs a look."""

    name: str
    title: str
    label: str  # silent, loud, or the kind of a finding that is no divergence
    status: str  # new, known, stale or flaky
    sides: list[str]
    node_type: str
    node: int | None = None
    known: str | None = None
    command: str = ""
    finding: Finding | None = None
    graph: drawing.Graph | None = None
    inputs: list[Table] = field(default_factory=list)
    results: list[Table] = field(default_factory=list)
    listings: dict[str, str] = field(default_factory=dict)  # by file name
    problem: str = ""  # why some of this is absent


def page(source: Source) -> str:
    board = source.board
    entries = [_finding_entry(f, "known" if f.known else "new", source.path) for f in board.findings]
    entries += _case_entries(board.results, source.path)
    entries += [_finding_entry(finding, "flaky", source.path) for finding in board.flaky]
    style, script = (files("parity").joinpath(f"templates/report.{end}").read_text("utf-8") for end in ("css", "js"))
    times = [finding.seconds for finding in board.findings]
    seconds = max([board.run.seconds, *times]) if board.run else 0
    return render(
        "report.html.j2",
        board=board,
        entries=entries,
        exporters=EXPORTERS,
        sides=[side for side in Side if any(side in entry.sides for entry in entries)],
        seconds=seconds,
        discoveries=drawing.discoveries(times, seconds) if seconds and times else "",
        drawing=drawing,
        line=one_line,
        text=printable,
        style=style,
        script=script,
        # A second defence behind escaping: the browser runs this one script, and fetches nothing.
        policy=f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}",
    )


def _allowed(content: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(content.encode()).digest()).decode()}'"


def _blamed(signature: str | None) -> str:
    return (signature or "").partition("/")[0].rpartition(":")[2]


def _finding_entry(summary: FindingSummary, status: str, scoreboard: Path) -> Entry:
    label = summary.kind if summary.kind != "divergence" else "silent" if summary.silent else "loud"
    entry = Entry(summary.id, summary.title, label, status, summary.exporters, _blamed(summary.signature))
    entry.known = summary.known
    entry.command = command_line("check", summary.flow)
    if summary.kind == "engine-change":
        entry.command = command_line("show", Path(summary.flow).parent)
    flow = run_file(summary.flow, scoreboard)
    try:
        _add_flow(entry, flow)
        if flow and flow.with_name(RECORD).is_file():
            _add_evidence(entry, Finding.read(flow.parent))
        for name in (f"export_{side}.py" for side in EXPORTERS if side in entry.sides):
            if script := run_file(str(Path(summary.flow).with_name(name)), scoreboard):
                entry.listings[name] = _clipped(script.read_text("utf-8", "replace"))
    except InputError as error:
        entry.problem = str(error)
    return entry


def _add_flow(entry: Entry, path: Path | None) -> None:
    if path is None:
        raise InputError("Its flow file was not found.")
    case = load_case(path)
    entry.graph = drawing.draw_flow(case) if case.nodes else None
    entry.inputs = input_tables(case)
    entry.listings[path.name] = _clipped(flow_text(path))


def _add_evidence(entry: Entry, finding: Finding) -> None:
    entry.finding, entry.node = finding, finding.node
    if finding.engine and finding.other:
        kind = finding.symptom.partition("/")[2]
        other = _OTHER_SIDE.get(finding.side, f"The {finding.side} export")
        entry.results = [
            marked("The engine", finding.engine, finding.other, kind),
            marked(other, finding.other, finding.engine, kind),
        ]
        if finding.side == Side.SCHEMA:
            entry.results[1].height = None


def _case_entries(results: list[CaseResult], scoreboard: Path) -> list[Entry]:
    """The exporters on which a case fails alike share an entry."""
    statuses = {"failed": "new", "xpassed": "stale", "xfailed": "known"}
    entries: dict[tuple[object, ...], Entry] = {}
    for result in (result for status in statuses for result in results if result.status == status):
        key = (result.case, result.status, result.verdict, result.signature, result.known)
        if key not in entries:
            title, status = result.reason or result.verdict, statuses[result.status]
            entry = Entry(result.case, title, _case_label(result), status, [], _blamed(result.signature), result.node)
            entry.known, entry.command = result.known, command_line("check", result.case)
            try:
                _add_flow(entry, case_file(result.case, scoreboard))
            except InputError as error:
                entry.problem = str(error)
            entries[key] = entry
        entries[key].sides.append(result.exporter)
    return list(entries.values())


def _case_label(result: CaseResult) -> str:
    if result.exporter in (Side.SCHEMA, Side.API):
        return result.exporter
    labels = {verdict.value: "loud" for verdict in Verdict if verdict.diverges} | {
        "mismatch": "silent",
        "deprecated": "deprecation",
    }
    return labels.get(result.verdict, result.verdict)


def _clipped(text: str) -> str:
    return text if len(text) <= MAX_LISTING else f"{text[:MAX_LISTING]}\n# cut here: the file has the rest"
