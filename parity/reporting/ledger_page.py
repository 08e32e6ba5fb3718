"""The ledger as the same page that a run gets. The evidence comes from running each entry's pinned flows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from parity.check.checker import Checker
from parity.check.examination import Examination
from parity.errors import InputError
from parity.findings.finding import finding_for
from parity.findings.labels import LOUD, SILENT
from parity.findings.scoreboard import Stats
from parity.findings.source_lines import place_to_mend
from parity.flow.case import Case
from parity.ledger.classifying import KnownCause
from parity.ledger.entries import EXPORTS, Entry, Ledger
from parity.ledger.grouping import apart, by_change, by_source, change_for
from parity.ledger.mending import what_to_do
from parity.ledger.rules import ANY_NODE
from parity.outcome import Divergence, Request, Verdict
from parity.rendering import command_line
from parity.reporting import evidence, overview
from parity.reporting.entries import PageEntry
from parity.reporting.page import render_page
from parity.reporting.repros import clipped
from parity.runner.client import Worker
from parity.runner.parallel import in_parallel
from parity.sides import Side

LEADING_FUNCTIONS = 10


def ledger_page(workers: Sequence[Worker], ledger: Ledger, bugs: Iterable[Entry], options: list[str]) -> str:
    """`bugs` are in the order of their rank. `options` choose the workers' Flowfile in a command."""
    checkers = [Checker(worker, ledger.of_entries()) for worker in workers]
    shown = in_parallel(lambda checker, bug: _entry(checker, bug, options), checkers, bugs, "Running flows")
    entries = {entry.name: entry for entry in shown}
    groups = by_source(map(ledger.entry, entries))
    for group in groups:
        for bug, _ in group.members:
            entries[bug.id].functions.append(group.function)
    listed = list(entries.values())
    return render_page(
        "report.ledger.html.j2",
        listed,
        Stats(),
        about=workers[0].about,
        totals=overview.totals(listed, always=(SILENT, LOUD)),
        groups=groups[:LEADING_FUNCTIONS],
        changes=by_change(map(ledger.entry, entries)),
        apart=apart(map(ledger.entry, entries)),
    )


@dataclass
class PinnedEvidence:
    """An entry's bug, as one pinned flow shows it on one side."""

    flow: str
    case: Case
    examination: Examination
    cause: Divergence
    steps: list[KnownCause]  # all the known causes of that divergence


def _entry(checker: Checker, bug: Entry, options: list[str]) -> PageEntry:
    cells = [(node, side) for rule in bug.rules for node in rule.nodes for side in sorted(rule.sides)]
    cells += [(node, side) for node in bug.node_types if node not in bug.nodes for side in bug.exporters]
    entry = PageEntry(
        name=bug.id,
        title=bug.title,
        label=bug.label,
        status="intended" if bug.intended else "known",
        sides=[str(side) for side in bug.exporters],
        node_types=list(map(_node_label, bug.node_types)),
        failing_at=list(dict.fromkeys((_node_label(node), str(side)) for node, side in cells)),
        family=bug.family,
        change=change_for(bug) if bug.scope == EXPORTS else f"Counted apart: {bug.scope}",
        facts=_facts(checker.worker, bug),
        commands={"Print a bug report": command_line("show", bug.id, *options)},
    )
    try:
        _show_evidence(entry, checker, _best_evidence(checker, bug))
    except InputError as error:
        entry.problem = str(error)
    return entry


def _node_label(name: str) -> str:
    return overview.ANY_NODE if name == ANY_NODE else name


def _evidence_in(checker: Checker, bug: Entry, flow: str) -> Iterator[PinnedEvidence]:
    case = checker.ledger.load_flow(flow)
    examination = checker.check(case, Request(tuple(bug.flows[flow])))
    for steps in (failure.explained for failure in examination.assessed):
        yield from (
            PinnedEvidence(flow, case, examination, known.cause, steps) for known in steps if known.entry is bug
        )


def _fits_badge(bug: Entry, cause: Divergence) -> bool:
    if bug.label not in (SILENT, LOUD):
        return True
    is_silent = cause.verdict is Verdict.MISMATCH and cause.side is not Side.SCHEMA
    return is_silent if bug.silent else cause.verdict.is_an_error


def _best_evidence(checker: Checker, bug: Entry) -> list[PinnedEvidence]:
    """One for each side, and first those that show what the entry's badge says."""
    best: dict[Side, PinnedEvidence] = {}

    def is_settled(side: Side) -> bool:
        return side in best and _fits_badge(bug, best[side].cause)

    for flow, sides in bug.flows.items():
        for shown in [] if all(map(is_settled, sides)) else _evidence_in(checker, bug, flow):
            side = shown.cause.side
            if side not in best or (not is_settled(side) and _fits_badge(bug, shown.cause)):
                best[side] = shown
    return sorted(best.values(), key=lambda shown: not is_settled(shown.cause.side))


def _show_evidence(entry: PageEntry, checker: Checker, found: list[PinnedEvidence]) -> None:
    if not found:
        raise InputError("Its pinned flows do not show it on this Flowfile.")
    first = found[0]
    entry.node, entry.program = first.cause.node, first.case.program
    entry.facts = {"What to do": what_to_do(first.steps, checker.experiments()), **entry.facts}
    for shown in found:
        outcome = shown.examination.result.outcomes[shown.cause.side]
        view = evidence.views(finding_for(checker, shown.case, shown.cause, {outcome.side: outcome}))[0]
        if shown.flow != first.flow:
            view.note = f"This side shows it on another pinned flow than the one below: {shown.flow}."
        entry.views.append(view)
    entry.show_flow(checker.ledger.flow_path(first.flow))
    outcomes = first.examination.result.outcomes
    entry.listings |= {f"export_{side}.py": clipped(run.code) for side, run in outcomes.items() if run.code}


def _facts(worker: Worker, bug: Entry) -> dict[str, str]:
    places = {}
    for source, sides in bug.sources.items():
        whose = "" if sides == bug.exporters else f" for {', '.join(sides)}"
        places[f"Where to mend it{whose}"] = place_to_mend(worker, source)
    facts = {
        "Why it is intended": bug.intended,
        "Reach": ""
        if bug.reach is None
        else f"{bug.reach:g} of 1,000 generated flows with ordinary names and settings meet it",
        "It needs": (bug.needs or "").replace("-", " "),
        "The wrong side": f"the {bug.wrong_side}",
        "The engine is wrong too": bug.engine_too,
        **places,
        "Flowfile releases": bug.releases,
        "Polars releases": bug.polars,
        "Issue": bug.issue,
    }
    return {name: fact for name, fact in facts.items() if fact}
