"""The ledger as the same page that a run gets. The evidence comes from running each entry's first pinned flow."""

from collections import Counter
from collections.abc import Iterable

from parity.errors import InputError
from parity.findings.finding import finding_for
from parity.findings.labels import LOUD, SILENT, label
from parity.findings.scoreboard import Stats
from parity.flow.loading import load_case
from parity.ledger import entries as known
from parity.ledger.checker import Checker
from parity.outcome import Request
from parity.rendering import command_line
from parity.reporting import overview
from parity.reporting.entries import PageEntry, clipped
from parity.reporting.page import render_page
from parity.runner.client import Worker

_ANY_NODE = "*"


def ledger_page(worker: Worker, ledger: known.Ledger, bugs: Iterable[known.Entry], options: list[str]) -> str:
    """`bugs` are in the order of their rank. `options` choose the worker's Flowfile in a command."""
    entries = [_entry(worker, ledger, bug, options) for bug in bugs]
    families = Counter(entry.family for entry in entries)  # in the order of each one's highest entry
    return render_page(
        "report.ledger.html.j2",
        entries,
        Stats(),
        about=worker.about,
        totals=overview.totals(entries, always=(SILENT, LOUD)),
        families=families,
        meanings=known.FAMILIES,
    )


def _entry(worker: Worker, ledger: known.Ledger, bug: known.Entry, options: list[str]) -> PageEntry:
    entry = PageEntry(
        name=bug.id,
        title=bug.title,
        label=label(str(bug.kind), bug.silent),
        status="known",
        sides=[str(side) for side in bug.exporters],
        node_types=["any node" if name == _ANY_NODE else name for name in bug.nodes],
        family=bug.family,
        facts=_facts(bug),
        commands={"Print a bug report": command_line("show", bug.id, *options)},
    )
    flow, sides = next(iter(bug.flows.items()))
    path = ledger.flow_path(flow)
    try:
        case = load_case(path)
        outcomes = worker.check(case, Request(tuple(sides))).outcomes
        if cause := outcomes[sides[0]].cause:
            entry.show_finding(finding_for(Checker(worker, guard=False), case, cause, outcomes))
        else:
            entry.problem = f"Its pinned flow gives {outcomes[sides[0]].verdict} on this Flowfile."
        entry.show_flow(path)
        entry.program = case.program
        entry.listings |= {f"export_{side}.py": clipped(run.code) for side, run in outcomes.items() if run.code}
    except InputError as error:
        entry.problem = str(error)
    return entry


def _facts(bug: known.Entry) -> dict[str, str]:
    facts = {
        "Workaround": bug.workaround,
        "Reach": "" if bug.reach is None else f"{bug.reach:g} of 1,000 plain generated flows meet it",
        "It needs": (bug.needs or "").replace("-", " "),
        "The wrong side": f"the {bug.wrong_side}",
        "Where to mend it": bug.source,
        "Flowfile releases": bug.releases,
        "Polars releases": bug.polars,
        "Issue": bug.issue,
    }
    return {name: fact for name, fact in facts.items() if fact}
