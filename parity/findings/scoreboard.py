"""The one JSON format that check, fuzz and pytest write."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from parity.errors import InputError, first_problem
from parity.flow.case import Case
from parity.ledger.triage import Examination
from parity.outcome import Verdict
from parity.sides import EXPORTERS, Side
from parity.storage import read_data, refuse_newer, write_json

SCOREBOARD_FORMAT = 1
Status = Literal["passed", "failed", "xfailed", "xpassed", "skipped"]


class _Open(BaseModel):
    model_config = ConfigDict(extra="allow")  # a later release may add keys without a new format


class Counts(_Open):
    passed: int = 0
    failed: int = 0
    xfailed: int = 0
    xpassed: int = 0
    skipped: int = 0

    def add(self, status: Status, count: int = 1) -> None:
        setattr(self, status, getattr(self, status) + count)


class CaseResult(_Open):
    case: str
    exporter: str
    verdict: str
    status: Status
    known: str | None = None
    signature: str | None = None
    node: int | None = None
    reason: str = ""
    node_types: list[str] = []


class FindingSummary(_Open):
    id: str
    known: str | None = None
    flow: str  # relative to the scoreboard
    kind: str = "divergence"  # or deprecation, schema, api, engine-change
    title: str = ""
    signature: str = ""
    exporters: list[str] = []
    silent: bool = False
    nodes: int = 0
    rows: int = 0
    variant_of: str | None = None  # a finding with the same signature and, it seems, another cause
    seconds: float = 0  # into the run


class Stats(_Open):
    cases: int = 0
    verdicts: dict[str, int] = {}  # one per case and exporter
    node_types: dict[str, int] = {}
    empty: int = 0  # cases whose outputs all have no rows
    known: dict[str, int] = {}  # cases that met each ledger entry
    grid: dict[str, dict[str, dict[str, int]]] = {}  # node type -> exporter -> agreed or diverged -> cases

    def count(self, case: Case, examination: Examination) -> None:
        outcomes = [outcome for outcome in examination.result.outcomes.values() if outcome.side in EXPORTERS]
        verdicts = [(o.side, o.verdict, o.cause.node_type if o.cause else "") for o in outcomes]
        self.empty += examination.result.empty
        self._count(
            [node.kind for node in case.nodes], verdicts, {name for ids in examination.known.values() for name in ids}
        )

    def count_results(self, results: list[CaseResult]) -> None:
        """For named cases that were checked one exporter at a time, in the order of their names."""
        for _, group in groupby(results, lambda result: result.case):
            rows = list(group)
            verdicts = [
                (r.exporter, Verdict(r.verdict), (r.signature or "").partition("/")[0])
                for r in rows
                if r.exporter in EXPORTERS
            ]
            self._count(max(row.node_types for row in rows), verdicts, {row.known for row in rows if row.known})

    def _count(self, types: list[str], verdicts: Iterable[tuple[str, Verdict, str]], known: set[str]) -> None:
        self.cases += 1
        _add(self.node_types, Counter(types))
        _add(self.known, Counter(known))
        for exporter, verdict, blamed in verdicts:
            _add(self.verdicts, {verdict: 1})
            for node_type in set(types) if verdict.agrees else [blamed] * (verdict.diverges):
                cell = self.grid.setdefault(node_type, {}).setdefault(exporter, {})
                _add(cell, {"agreed" if verdict.agrees else "diverged": 1})

    def merge(self, other: "Stats") -> None:
        self.cases += other.cases
        self.empty += other.empty
        for ours, theirs in (
            (self.verdicts, other.verdicts),
            (self.node_types, other.node_types),
            (self.known, other.known),
        ):
            _add(ours, theirs)
        for node_type, cells in other.grid.items():
            for exporter, cell in cells.items():
                _add(self.grid.setdefault(node_type, {}).setdefault(exporter, {}), cell)


def _add(totals: dict[str, int], counts: Mapping[str, int]) -> None:
    for name, count in counts.items():
        totals[name] = totals.get(name, 0) + count


class Run(_Open):
    """How a fuzz run was made, and how far it got."""

    seed: int
    cases: int | None = None  # as asked for, over all shards
    shard: int = 1
    shards: int = 1
    against: str | None = None
    seconds: float = 0
    interrupted: bool = False


class Scoreboard(_Open):
    format: int = SCOREBOARD_FORMAT
    flowfile: str
    counts: Counts = Counts()
    results: list[CaseResult] = []
    findings: list[FindingSummary] = []
    stats: Stats = Stats()
    flaky: list[FindingSummary] = []  # seen once, and not again from the saved file
    killed: list[str] = []  # flows that passed a limit or killed their worker
    gaps: list[str] = []  # what a merged run lacks, such as a shard that never arrived
    run: Run | None = None

    def add(self, result: CaseResult) -> None:
        self.results.append(result)
        self.counts.add(result.status)

    def write(self, path: Path) -> None:
        data = self.model_dump()
        data["stats"] = _sorted(data["stats"])
        write_json(path, data)

    @classmethod
    def read(cls, path: Path) -> "Scoreboard":
        data = read_data(path, json_only=True)
        if not isinstance(data, dict) or not isinstance(data.get("format"), int) or "counts" not in data:
            raise InputError(f"{path}: not a scoreboard")
        refuse_newer(path, data, "scoreboard", SCOREBOARD_FORMAT)
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise InputError(f"{path}: not a valid scoreboard: {first_problem(error)}") from error


def _sorted(data: Any) -> Any:
    return {key: _sorted(data[key]) for key in sorted(data)} if isinstance(data, dict) else data


def status_of(examination: Examination, side: Side) -> Status:
    verdict = examination.result.outcomes[side].verdict
    if side in examination.new and verdict != Verdict.DEPRECATED:
        return "failed"
    if examination.known_id(side) or verdict.diverges:  # or it diverges on the base as well
        return "xfailed"
    return "passed" if verdict.agrees else "skipped"


def case_result(name: str, case: Case, examination: Examination, side: Side) -> CaseResult:
    outcome = examination.result.outcomes[side]
    cause = examination.new[side].cause if side in examination.new else outcome.cause
    return CaseResult(
        case=name,
        exporter=side,
        verdict=outcome.verdict,
        status=status_of(examination, side),
        known=examination.known_id(side),
        signature=cause.signature if cause else None,
        node=cause.node if cause else None,
        reason=cause.message if cause else outcome.reason,
        node_types=[node.kind for node in case.nodes],
    )
