"""A finding: a shrunk divergence, confirmed from its saved file, with all that explains it."""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from parity.errors import InputError, first_problem
from parity.findings.repro_test import repro_test
from parity.findings.scoreboard import FindingSummary
from parity.findings.shrink import Shrunk
from parity.findings.shrink.attempt import tables
from parity.flow.case import Case
from parity.flow.loading import load_case
from parity.ledger.features import cause_features
from parity.ledger.triage import Failure, Triage
from parity.outcome import Divergence, Excerpt, Outcome, Request, Verdict
from parity.rendering import render
from parity.runner.client import KilledError
from parity.sides import EXPORTERS, Side
from parity.storage import read_data, refuse_newer, to_yaml, write_json, write_text

FINDING_FORMAT = 1
RECORD = "finding.json"
CONFIRMATIONS = 2


class SideResult(BaseModel):
    verdict: str
    signature: str | None = None
    reason: str = ""
    node: int | None = None
    message: str = ""
    engine: Excerpt | None = None
    other: Excerpt | None = None
    handler: str = ""
    emitted: list[str] = []


class Finding(BaseModel):
    """The content of finding.json."""

    format: int = FINDING_FORMAT
    id: str
    title: str
    kind: str
    flowfile: str
    side: Side  # on which it was shrunk
    signature: str
    symptom: str
    message: str
    node: int | None
    node_type: str
    sides: dict[str, SideResult]
    exporters: list[Side]  # the sides that fail at the same node
    trigger: list[str]
    setting: str = ""
    nearest: list[str] = []
    handler: str = ""
    emitted: list[str] = []
    engine: Excerpt | None = None
    other: Excerpt | None = None
    program: list[str] = []
    nodes: int
    rows: int
    variant_of: str | None = None
    known: str | None = None
    regression: bool | None = None

    @property
    def silent(self) -> bool:
        return self.symptom.startswith("mismatch") and self.kind != "schema"

    def summary(self, flow: str, seconds: float = 0) -> FindingSummary:
        shared = self.model_dump(include=set(FindingSummary.model_fields))
        return FindingSummary(**shared, flow=flow, silent=self.silent, seconds=round(seconds, 1))

    @classmethod
    def read(cls, folder: Path) -> "Finding":
        data = read_data(folder / RECORD)
        refuse_newer(folder, data, "finding", FINDING_FORMAT)
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise InputError(f"{folder / RECORD}: {first_problem(error)}") from error


def digest(text: str, length: int) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:length]


def finding_id(signature: str) -> str:
    """Readable, and the same for every seed."""
    words = re.findall(r"[a-z0-9]+", signature.lower().replace("mismatch/", "").replace("code-error/", ""))
    return "-".join([*words[:4], digest(signature, 4)])


def rank(finding: FindingSummary) -> tuple[object, ...]:
    """Silent wrong results first."""
    return finding.kind in ("schema", "deprecation"), not finding.silent, finding.id


def repeat_of(triage: Triage, failure: Failure, found: Iterable[Finding]) -> str | None:
    """The id of the finding whose cause this failure has too, if there is one."""
    return next((finding.id for finding in found if finding.signature == failure.cause.signature), None)


@dataclass
class Evidence:
    finding: Finding
    case: Case
    files: dict[str, str | bytes]  # the rest of its folder
    confirmed: bool


def confirm(triage: Triage, shrunk: Shrunk, sides: tuple[Side, ...] = EXPORTERS) -> Evidence:
    """Run the saved flow in a fresh process, on every side, and gather what explains it."""
    worker, side = triage.worker, shrunk.cause.side
    flow = to_yaml(shrunk.case.to_flow(worker.about.version))
    with tempfile.TemporaryDirectory(prefix="parity-") as folder:
        write_text(Path(folder, "flow.yaml"), flow)
        case = load_case(Path(folder, "flow.yaml"))
    worker.renew()
    outcomes = triage.check(case, Request(sides if side in EXPORTERS else (side,), strict=True)).outcomes
    again = [triage.check(case, Request((side,))).outcomes[side] for _ in range(CONFIRMATIONS)]
    confirmed = all(run.cause and run.cause.signature == shrunk.cause.signature for run in (outcomes[side], *again))
    cause = (outcomes[side].cause if confirmed else None) or shrunk.cause
    finding = describe(triage, case, cause, outcomes)
    finding.program = shrunk.program
    finding.nearest = [attempt.change for attempt in shrunk.nearest[:3]]
    finding.setting = shrunk.nearest[0].setting if shrunk.nearest else ""
    files: dict[str, str | bytes] = {"flow.yaml": flow}
    files |= {f"export_{name}.py": outcome.code for name, outcome in outcomes.items() if outcome.code}
    if shrunk.nearest:
        files["passing.yaml"] = to_yaml(shrunk.nearest[0].case.to_flow(worker.about.version))
    if shrunk.program:
        files["program.py"] = "\n".join(["import flowfile as ff", "", *shrunk.program, ""])
    return Evidence(finding, case, files, confirmed)


def describe(triage: Triage, case: Case, cause: Divergence, outcomes: dict[Side, Outcome]) -> Finding:
    causes = {side: outcome.cause for side, outcome in outcomes.items() if outcome.cause}
    alike = [
        s
        for s, c in causes.items()
        if c.node == cause.node and (c.verdict == Verdict.DEPRECATED) == (cause.verdict == Verdict.DEPRECATED)
    ]
    handler = ""
    emitted: list[str] = []
    if cause.side in EXPORTERS and cause.node is not None:
        with suppress(KilledError):
            handler, emitted = triage.worker.emitted(case, cause.side, cause.node)
    return Finding(
        id=finding_id(cause.signature),
        title=f"{cause.node_type}: {cause.message}"[:200],
        kind="deprecation" if cause.verdict == Verdict.DEPRECATED else cause.side.finding_kind,
        flowfile=triage.worker.about.version,
        side=cause.side,
        signature=cause.signature,
        symptom=cause.symptom,
        message=cause.message,
        node=cause.node,
        node_type=cause.node_type,
        sides={
            s: SideResult(verdict=o.verdict, signature=o.cause.signature if o.cause else None, reason=o.reason)
            for s, o in outcomes.items()
        },
        exporters=alike or [cause.side],
        trigger=cause_features(case, cause).essential(),
        handler=handler,
        emitted=emitted,
        engine=cause.engine,
        other=cause.other,
        nodes=len(case.nodes),
        rows=sum(max(map(len, table["data"]), default=0) for table in tables(case)),
    )


def report(finding: Finding, case: Case) -> str:
    """A bug report in Markdown."""
    return render("finding.md.j2", finding=finding, flow=to_yaml(case.to_flow(finding.flowfile)))


def save(triage: Triage, evidence: Evidence, folder: Path) -> None:
    """The folder appears whole or not at all, and replaces an earlier one of the same finding."""
    finding, case = evidence.finding, evidence.case
    contents = triage.worker.contents(case)
    files = evidence.files | contents | {"report.md": report(finding, case)}
    files[f"test_{finding.id.replace('-', '_')}.py"] = repro_test(triage, case, finding.side, finding.symptom, contents)
    draft = folder.with_name(f".{folder.name}.{os.getpid()}")
    shutil.rmtree(draft, ignore_errors=True)
    write_json(draft / RECORD, finding.model_dump(mode="json"))
    for name, content in files.items():
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).write_bytes(
            content if isinstance(content, bytes) else content.encode("utf-8", "backslashreplace")
        )
    shutil.rmtree(folder, ignore_errors=True)
    draft.rename(folder)
