"""A ledger entry that is being fixed."""

from dataclasses import dataclass

from parity.findings.survival import SurvivorSearch
from parity.fix.workspace import Workspace
from parity.flow.case import Case
from parity.flow.loading import load_case
from parity.ledger.checker import Checker
from parity.ledger.entries import Entry, Ledger
from parity.outcome import Divergence, Outcome
from parity.runner.client import Worker


@dataclass
class Gap:
    entry: Entry
    repro: Case  # the envelope's
    flows: list[Case]  # the repro, and the other pinned flows
    on_baseline: Checker  # knows this entry alone
    searches: list[SurvivorSearch]  # on the patched copy, one for each pinned flow

    def shown_in(self, before: Outcome) -> Divergence | None:
        return next((cause for cause in before.causes if self.on_baseline.explain(cause)), None)


def load_gap(workspace: Workspace, name: str, resolved: list[str], base: Worker, patched: Worker) -> Gap:
    ledger = workspace.ledger
    entry = ledger.entry(name)
    repro = load_case(workspace.envelope_path(name, ".yaml"))
    pinned = [load_case(ledger.flow_path(flow)) for flow in entry.flows]
    flows = [repro, *(case for case in pinned if case != repro)]
    left = Ledger([other for other in ledger.for_worker(base).entries if other.id not in resolved], ledger.folders)
    searches = [SurvivorSearch(Checker(patched, left, base), entry, flow) for flow in entry.flows]
    # Without the guard: what matters here is the baseline, whatever release the ledger describes.
    return Gap(entry, repro, flows, Checker(base, Ledger([entry], ledger.folders), guard=False), searches)
