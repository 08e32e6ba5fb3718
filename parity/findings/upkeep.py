"""Changes to the user's ledger: adopting findings and retiring what is fixed."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import ValidationError

from parity.errors import InputError, first_problem
from parity.findings.finding import Evidence, Finding, confirm, digest
from parity.findings.shrink import shrink
from parity.flow.case import Case
from parity.flow.loading import load_case
from parity.ledger.corpus_folders import bundled_corpus, own_corpus
from parity.ledger.entries import Entry, Ledger, LedgerFile, Rule
from parity.ledger.features import cause_features
from parity.ledger.triage import Failure, Triage
from parity.outcome import Divergence, Outcome, Request
from parity.runner.client import Worker
from parity.sides import EXPORTERS, Side
from parity.storage import to_yaml, write_text


def _own_corpus() -> Path:
    folder = own_corpus()
    if folder is None:
        raise InputError('no corpus of your own is set: add [tool.parity] with corpus = "a folder" to pyproject.toml')
    return folder


def _store(folder: Path, changed: Sequence[Entry]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".ledger.lock"):
        file = LedgerFile.read(folder)
        bundled = (
            [] if folder == bundled_corpus() else [entry.id for entry in LedgerFile.read(bundled_corpus()).entries]
        )
        file.revise(changed, bundled)
        file.write(folder)
    (folder / ".ledger.lock").unlink(missing_ok=True)


def adopt(
    worker: Worker, folder: Path, entry_id: str | None, existing: bool, when: list[str], details: dict[str, Any]
) -> Entry:
    corpus, ledger = _own_corpus(), Ledger.load()
    finding, case = Finding.read(folder), load_case(folder / "flow.yaml")
    entry_id = entry_id or finding.id
    if finding.side == Side.ENGINE:
        raise InputError(f"{folder}: a change of the engine's result is no divergence, and has no place in the ledger")
    if not existing and any(entry.id == entry_id for entry in ledger.entries):
        raise InputError(f"the ledger already has {entry_id!r}; use --into to add to it, or --id to name a new entry")
    asked = tuple(dict.fromkeys([*(EXPORTERS if case.nodes else ()), finding.side]))
    found = [
        outcome.cause for outcome in worker.check(case, Request(asked, strict=True)).outcomes.values() if outcome.cause
    ]
    if not any(cause.signature == finding.signature for cause in found):
        raise InputError(f"{folder}: does not reproduce on Flowfile {worker.about.version}")
    # The repro may show other known bugs on other sides. It is pinned to those too, or its tests would fail.
    live = ledger.for_release(worker.about.version)
    others = {c.side: known[0] for c in found if c.signature != finding.signature and (known := live.explain(case, c))}
    causes = [cause for cause in found if cause.side in finding.exporters and cause.side not in others]
    flow = to_yaml(case.to_flow(worker.about.version))
    name = f"known/{entry_id}-{digest(flow, 4)}.yaml" if existing else f"known/{entry_id}.yaml"
    for side, other in others.items():
        other.flows.setdefault(name, []).append(side)
    fields = ledger.entry(entry_id).model_dump() if existing else _new_entry(entry_id, finding, worker.about.version)
    sides = [cause.side for cause in causes]
    fields["exporters"] = list(dict.fromkeys([*fields["exporters"], *sides]))
    fields["flows"][name] = list(dict.fromkeys([*fields["flows"].get(name, []), *sides]))
    trigger = when or finding.trigger or sorted(cause_features(case, causes[0]).words)
    fields["rules"].append(
        {"nodes": [finding.node_type], "symptoms": sorted({c.symptom for c in causes}), "when": trigger}
    )
    try:
        entry = Entry.model_validate(fields | details | {"silent": fields["silent"] or finding.silent})
    except ValidationError as error:
        raise InputError(f"entry {entry_id!r}: {first_problem(error)}") from error
    _require_match(entry.rules[-1], entry, case, causes)
    write_text(corpus / name, flow)
    _store(corpus, list({changed.id: changed for changed in (*others.values(), entry)}.values()))
    return entry


def _new_entry(entry_id: str, finding: Finding, version: str) -> dict[str, Any]:
    engine_at_fault = finding.symptom.startswith("engine-error") or finding.side not in EXPORTERS
    return {
        "id": entry_id,
        "title": " ".join(finding.title.split()),
        "releases": f">={version}",
        "wrong_side": "engine" if engine_at_fault else "export",
        "source": finding.handler.partition("(")[2].rstrip(")") or None,
        "silent": False,
        "exporters": [],
        "flows": {},
        "rules": [],
    }


def _require_match(rule: Rule, entry: Entry, case: Case, causes: list[Divergence]) -> None:
    for cause in causes:
        features = cause_features(case, cause)
        if not entry.model_copy(update={"rules": [rule]}).rule_for(cause, features):
            raise InputError(
                f"the trigger does not hold for the repro, whose features are: {' '.join(sorted(features.words))}"
            )


def retire(worker: Worker, ids: Sequence[str] = ()) -> list[str]:
    """An entry goes with its last pin. Returns what changed."""
    corpus = _own_corpus()
    if changed := unpinned(worker, Ledger.load(), ids):
        _store(corpus, changed)
    return [f"{e.id} now holds for {', '.join(e.exporters)}" if e.flows else f"retired {e.id}" for e in changed]


def unpinned(worker: Worker, ledger: Ledger, ids: Sequence[str] = ()) -> list[Entry]:
    """Unpin each flow from the sides on which it passes, in memory. Returns the entries that changed."""
    live = ledger.for_release(worker.about.version)
    changed: dict[str, Entry] = {}
    for entry in [ledger.entry(name) for name in ids] or live.entries:
        for flow, sides in list(entry.flows.items()) if entry in live.entries else []:
            case = load_case(ledger.flow_path(flow))
            for side, outcome in worker.check(case, Request(tuple(sides))).outcomes.items():
                if passes(entry, outcome):
                    entry.flows[flow] = [other for other in entry.flows[flow] if other != side]
                    changed[entry.id] = entry
                    if outcome.cause and (known := live.explain(case, outcome.cause)):  # a deprecation shows through
                        known[0].flows.setdefault(flow, []).append(side)
                        changed[known[0].id] = known[0]
    for entry in changed.values():
        entry.flows = {flow: sides for flow, sides in entry.flows.items() if sides}
        entry.exporters = [side for side in entry.exporters if any(side in sides for sides in entry.flows.values())]
    return list(changed.values())


def passes(entry: Entry, outcome: Outcome) -> bool:
    """Whether a pinned flow no longer shows its entry's bug."""
    still_deprecated = outcome.cause and any(rule.owns(outcome.cause) for rule in entry.rules)
    return outcome.verdict.agrees and not still_deprecated


def explain_entry(worker: Worker, ledger: Ledger, entry: Entry) -> Evidence:
    """Reproduce an entry's first pinned flow, and gather the same evidence as for a finding."""
    flow, sides = next(iter(entry.flows.items()))
    case, triage = load_case(ledger.flow_path(flow)), Triage(worker)
    cause = worker.check(case, Request((sides[0],))).outcomes[sides[0]].cause
    if cause is None or not entry.rule_for(cause, cause_features(case, cause)):
        raise InputError(f"{entry.id} does not reproduce on Flowfile {worker.about.version}")
    shrunk = shrink(
        triage, Failure(case, cause), keep=lambda case, cause: bool(entry.rule_for(cause, cause_features(case, cause)))
    )
    evidence = confirm(triage, shrunk)
    evidence.finding.id, evidence.finding.title = entry.id, entry.title
    return evidence
