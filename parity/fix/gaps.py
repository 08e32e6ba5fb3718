"""A ledger entry that is being fixed, and whether a failure is that entry's."""

from dataclasses import dataclass

from parity.fix.workspace import Workspace
from parity.flow.case import Case
from parity.flow.loading import load_case
from parity.ledger.checker import Checker
from parity.ledger.entries import Entry, Ledger
from parity.outcome import Divergence, Outcome, Request
from parity.runner.client import Worker


@dataclass
class Gap:
    entry: Entry
    repro: Case  # the envelope's
    flows: list[Case]  # the repro, and the other pinned flows
    on_baseline: Checker  # these two know this entry alone
    on_patched: Checker
    rivals: Checker  # knows the entries that a failure on the patched copy can be put down to instead

    def shown_in(self, before: Outcome) -> Divergence | None:
        return next((cause for cause in before.causes if self.on_baseline.explain(cause)), None)

    def surviving_in(self, after: Outcome) -> Divergence | None:
        return next((cause for cause in after.causes if self.on_patched.explain(cause)), None)

    def has_rival_for(self, cause: Divergence) -> bool:
        return bool(self.rivals.explain(cause))


def load_gap(workspace: Workspace, name: str, resolved: list[str], base: Worker, patched: Worker) -> Gap:
    ledger = workspace.ledger

    def knowing(worker: Worker, entries: list[Entry]) -> Checker:
        # Without the guard: what matters here is the baseline, whatever release the ledger describes.
        return Checker(worker, Ledger(entries, ledger.folders), guard=False)

    entry = ledger.entry(name)
    repro = load_case(workspace.envelope_path(name, ".yaml"))
    pinned = [load_case(ledger.flow_path(flow)) for flow in entry.flows]
    flows = [repro, *(case for case in pinned if case != repro)]
    on_baseline = knowing(base, [entry])
    outcomes = base.check(repro, Request(tuple(workspace.envelope(name).finding.exporters))).outcomes
    own = [cause for outcome in outcomes.values() for cause in outcome.causes if on_baseline.explain(cause)]

    def explains_the_repro(other: Entry) -> bool:
        return any(knowing(base, [other]).explain(cause) for cause in own)

    # An entry so wide that it also explains this repro would excuse every survivor.
    rivals = [other for other in ledger.entries if other.id not in resolved and not explains_the_repro(other)]
    return Gap(entry, repro, flows, on_baseline, knowing(patched, [entry]), knowing(patched, rivals))
