"""The word under which a finding is listed, and the order in which findings matter."""

from collections.abc import Iterable

from parity.findings.scoreboard import FindingSummary

REGRESSION = "regression"
SILENT = "silent"
LOUD = "loud"
# From the most to the least pressing.
MEANINGS = {
    REGRESSION: "An earlier Flowfile gets this flow right.",
    "engine-change": "The engine's own result differs from the base's.",
    SILENT: "Both sides run, and their results differ. Nothing warns the user.",
    LOUD: "One side raises an error where the other runs.",
    "api": "A FlowFrame program differs from the same calls on plain Polars.",
    "saving": "The flow gives another result once it has been saved and opened again.",
    "notebook-push": "The flow gives another result once its unedited notebook has been pushed back into it.",
    "schema": "Flowfile predicts another schema than it collects.",
    "column-order": "The results agree, but their columns stand in another order.",
    "deprecation": "The results agree, but the script uses a deprecated call.",
}


def label(kind: str, silent: bool) -> str:
    if kind != "divergence" and not (kind == "api" and silent):
        return kind
    return SILENT if silent else LOUD


def label_order(name: str) -> int:
    return list(MEANINGS).index(name) if name in MEANINGS else len(MEANINGS)


def by_importance(findings: Iterable[FindingSummary]) -> list[FindingSummary]:
    """Regressions, then what the ledger does not know, each with the silent ones first."""

    def importance(finding: FindingSummary) -> tuple[bool, bool, int]:
        is_known = finding.known is not None
        return not finding.regression, is_known, label_order(label(finding.kind, finding.silent))

    return sorted(findings, key=importance)
