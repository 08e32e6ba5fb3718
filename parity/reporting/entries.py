"""The entries of a report: findings, named cases that need attention, and known bugs."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from parity.check.judgement import Judgement
from parity.errors import InputError
from parity.findings.finding import RECORD, Finding, SideResult
from parity.findings.labels import LOUD, REGRESSION, SILENT, by_importance, label
from parity.findings.scoreboard import CaseResult, FindingSummary
from parity.flow.case import Case, Node, Settings
from parity.flow.loading import load_case
from parity.outcome import Verdict
from parity.rendering import command_line
from parity.reporting import drawing, evidence
from parity.reporting.comment import Source
from parity.reporting.repros import case_file, clipped, flow_text, run_file
from parity.reporting.tables import Table, input_tables
from parity.sides import EXPORTERS, Side
from parity.storage import to_yaml

NEW_AND_WRONG = Judgement.NEW_AND_WRONG.value
MAX_SETTINGS = 6  # nodes whose settings are shown; a shrunk flow has two or three
_PROPERTIES = "corpus/generated/"  # the seeded property tests beside the corpus, which have no file
_NOTES = ("node_reference", "description", "group_id")
_CASE_STATUSES = {"failed": "new", "xpassed": "stale", "xfailed": "known", "intended": "intended"}
_CASE_LABELS = {verdict.value: LOUD for verdict in Verdict if verdict.diverges}
_CASE_LABELS |= {Verdict.MISMATCH.value: SILENT, Verdict.DEPRECATED.value: "deprecation"}


@dataclass
class PageEntry:
    name: str  # what a link to it says
    title: str
    label: str  # silent, loud, or the kind of a finding that is no divergence
    status: str  # new, known, intended, stale or flaky
    sides: list[str]
    node_types: list[str]
    regression: bool | None = None
    is_new_and_wrong: bool = False  # the base cannot run it, so it is neither old nor a regression
    known: str | None = None
    family: str = ""
    change: str = ""  # to Flowfile, that would clear it
    functions: list[str] = field(default_factory=list)  # of Flowfile, that must be mended
    # Each node type with each side on which it fails. By default, every node type fails on every side.
    failing_at: list[tuple[str, str]] | None = None
    signature: str | None = None
    facts: dict[str, str] = field(default_factory=dict)
    commands: dict[str, str] = field(default_factory=dict)  # by what each one does
    node: int | None = None
    graph: drawing.Graph | None = None
    inputs: list[Table] = field(default_factory=list)
    settings: dict[str, str] = field(default_factory=dict)  # as YAML, by whose they are
    views: list[evidence.SideEvidence] = field(default_factory=list)
    other_sides: dict[str, SideResult] = field(default_factory=dict)  # they agree, decline the flow, or fail elsewhere
    listed_as: dict[str, str] = field(default_factory=dict)  # the entry that lists what such a side does
    nearest: list[str] = field(default_factory=list)
    program: list[str] = field(default_factory=list)
    listings: dict[str, str] = field(default_factory=dict)  # by file name
    problem: str = ""  # why some of this is absent

    @property
    def kinds(self) -> list[str]:
        if self.is_new_and_wrong:
            return [NEW_AND_WRONG, self.label]
        return [REGRESSION, self.label] if self.regression else [self.label]

    @property
    def cells(self) -> list[tuple[str, str]]:
        return self.failing_at or [(name, side) for name in self.node_types for side in self.sides]

    def show_finding(self, finding: Finding) -> None:
        self.node, self.nearest, self.program = finding.node, finding.nearest, finding.program
        self.views = evidence.views(finding)
        shown = {view.side for view in self.views}
        self.other_sides = {side: result for side, result in finding.sides.items() if side not in shown}
        facts = {"What to do": finding.workaround, "Where to look": finding.source, "The engine": finding.engine_fault}
        self.facts |= {name: fact for name, fact in facts.items() if fact}

    def show_flow(self, path: Path | None) -> None:
        """After `show_finding`, which says which node matters."""
        if path is None:
            raise InputError("Its flow file was not found.")
        case = load_case(path)
        self.graph = drawing.draw_flow(case) if case.nodes else None
        self.inputs = input_tables(case)
        self.settings = _settings(case, self.node)
        self.listings[path.name] = clipped(flow_text(path))


def run_entries(source: Source) -> list[PageEntry]:
    """Findings by importance, then named cases, then what did not reproduce."""
    board = source.board
    entries = [_finding_entry(finding, source) for finding in by_importance(board.findings)]
    entries += _case_entries(source)
    entries += [replace(_finding_entry(finding, source), status="flaky") for finding in board.flaky]
    _link_other_failures(entries)
    return entries


def _link_other_failures(entries: list[PageEntry]) -> None:
    """A side may fail on a finding's flow for another cause, which has an entry of its own."""
    names = {(entry.signature, side): entry.name for entry in reversed(entries) for side in entry.sides}
    for entry in entries:
        for side, result in entry.other_sides.items():
            if result.signature and (result.signature, side) in names:
                entry.listed_as[side] = names[result.signature, side]


def _blamed(signature: str | None) -> list[str]:
    node_type = (signature or "").partition("/")[0].rpartition(":")[2]
    return [node_type] if node_type else []


def _finding_entry(summary: FindingSummary, source: Source) -> PageEntry:
    entry = PageEntry(
        name=summary.id,
        title=summary.title,
        label=label(summary.kind, summary.silent),
        status="known" if summary.known else "new",
        sides=summary.exporters,
        node_types=_blamed(summary.signature),
        signature=summary.signature,
        regression=summary.regression,
        is_new_and_wrong=summary.judgement is Judgement.NEW_AND_WRONG,
        known=summary.known,
    )
    folder = Path(summary.flow).parent
    if summary.kind != Side.ENGINE.finding_kind:  # which `check` cannot show, having only one engine
        entry.commands["Reproduce it"] = command_line("check", summary.flow, *source.board.options)
    flow = run_file(summary.flow, source.path)
    try:
        if flow and flow.with_name(RECORD).is_file():
            entry.show_finding(Finding.read(flow.parent))
            entry.commands["Print a bug report"] = command_line("show", folder)
        entry.show_flow(flow)
    except InputError as error:
        entry.problem = str(error)
    for name in (f"export_{side}.py" for side in EXPORTERS if side in entry.sides):
        if script := run_file(str(folder / name), source.path):
            entry.listings[name] = clipped(script.read_text("utf-8", "replace"))
    return entry


def _case_entries(source: Source) -> list[PageEntry]:
    """The exporters on which a case fails alike share an entry."""
    entries: dict[tuple[object, ...], PageEntry] = {}
    for status in _CASE_STATUSES:
        for result in (result for result in source.board.results if result.status == status):
            key = (result.case, status, result.verdict, result.signature, result.known)
            if key not in entries:
                entries[key] = _case_entry(result, source)
            entries[key].sides.append(result.exporter)
            entries[key].views.append(evidence.SideEvidence(result.exporter, result.verdict, result.reason))
    return list(entries.values())


def _case_entry(result: CaseResult, source: Source) -> PageEntry:
    entry = PageEntry(
        name=result.case,
        title=result.reason or result.verdict,
        label=_case_label(result),
        status=_CASE_STATUSES[result.status],
        sides=[],
        node_types=_blamed(result.signature),
        signature=result.signature,
        known=result.known,
        node=result.node,
    )
    if result.case.startswith(_PROPERTIES):
        return entry
    flow = case_file(result.case, source.path)
    try:
        entry.show_flow(flow)
    except InputError as error:
        entry.problem = str(error)
    if flow:
        from_the_run = os.path.relpath(flow.resolve(), source.path.resolve().parent)
        entry.commands["Reproduce it"] = command_line("check", from_the_run, *source.board.options)
    return entry


def _case_label(result: CaseResult) -> str:
    side = next((side for side in Side if side == result.exporter), None)
    if side and not side.is_exporter:
        return label(side.finding_kind, silent=result.verdict == Verdict.MISMATCH)
    return _CASE_LABELS.get(result.verdict, result.verdict)


def _settings(case: Case, blamed: int | None) -> dict[str, str]:
    """The diverging node's first. Those of a long flow's other nodes are left to the flow file."""
    nodes = sorted(case.nodes, key=lambda node: node.id != blamed)
    if len(nodes) > MAX_SETTINGS:
        nodes = nodes[:1] if blamed is not None else nodes[-MAX_SETTINGS:]
    found: dict[str, Settings] = {}
    for node in nodes:
        if (own := _own_settings(node)) or node.id == blamed:
            found[f"node {node.id} ({node.kind})"] = own
    around = {"parameters": case.settings.get("parameters"), "arguments": case.arguments, "groups": case.groups}
    if any(around.values()):
        found["the flow"] = {name: value for name, value in around.items() if value}
    return {whose: clipped(to_yaml(settings)) if settings else "# none" for whose, settings in found.items()}


def _own_settings(node: Node) -> Settings:
    """All but an inline table, which is shown as the input."""
    settings = {key: value for key, value in (node.settings or {}).items() if key != "raw_data_format"}
    return settings | {key: node.extra[key] for key in _NOTES if node.extra.get(key)}
