"""The one JSON format that check, fuzz and pytest write."""

from collections import Counter
from collections.abc import Mapping
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from parity.check.examination import Examination
from parity.check.judgement import Judgement
from parity.check.status import Status
from parity.errors import InputError, validating
from parity.flow.case import Case
from parity.outcome import About, Unchecked, Verdict
from parity.sides import EXPORTERS, Side
from parity.storage import read_data, refuse_newer, write_json

SCOREBOARD_FORMAT = 1
RowStatus = Literal["passed", "failed", "xfailed", "xpassed", "skipped", "intended"]
_ROW_STATUSES: dict[Status, RowStatus] = {
    Status.PASSED: "passed",
    Status.WARNED: "passed",
    Status.KNOWN: "xfailed",
    Status.CHANGED: "failed",
    Status.FAILED: "failed",
    Status.STALE: "xpassed",
    Status.INCOMPLETE: "skipped",
    Status.NO_EXPORT: "skipped",
}
WhyNoFinding = Literal["improved", "changed", "accepted", "unconfirmed"]


class _Open(BaseModel):
    model_config = ConfigDict(extra="allow")  # a later release may add keys without a new format


class Counts(_Open):
    passed: int = 0
    failed: int = 0
    xfailed: int = 0
    xpassed: int = 0
    skipped: int = 0
    intended: int = 0  # differences that the ledger lists as meant

    def add(self, status: RowStatus, count: int = 1) -> None:
        setattr(self, status, getattr(self, status) + count)


class CaseResult(_Open):
    case: str
    exporter: str
    verdict: str
    status: RowStatus
    known: str | None = None
    signature: str | None = None
    node: int | None = None
    reason: str = ""
    node_types: list[str] = []
    engine: str = "local"  # which of Flowfile's engines ran the flow
    compared: bool = True  # false if the verdict rests on no value at all
    unchecked: list[str] = []  # what was not compared, and why
    remarks: list[str] = []  # deprecations, and columns in another order
    causes: list[tuple[int | None, str]] | None = None  # each node that diverges or has a warning, with its symptom
    judgement: Judgement | None = None  # against the release that the ledger describes, unless that was under test
    witness: str = ""  # a flow near this one, where that decides the status


class FindingSummary(_Open):
    id: str
    known: str | None = None  # its ledger entry, in a run with --no-ledger
    regression: bool | None = None  # None if no other Flowfile was there to tell
    judgement: Judgement | None = None  # against that other Flowfile
    flow: str  # relative to the scoreboard
    kind: str = "divergence"  # or deprecation, schema, api, engine-change
    title: str = ""
    signature: str = ""
    exporters: list[str] = []
    silent: bool = False
    node: int | None = None  # of its flow
    node_type: str = ""
    source: str = ""  # the line to look at: a changed one that the flow runs, or the one that its entry names
    handler: str = ""  # that exported the node
    nodes: int = 0
    rows: int = 0
    until: str = ""  # for a user's own flow: the data or the argument on which it stops agreeing
    real_data: list[str] = []  # and what it still holds of that flow
    waiver_file: str = ""  # in which its user can accept it
    seconds: float = 0  # into the run

    @property
    def blocks(self) -> bool:
        return bool(self.regression) or self.judgement is Judgement.NEW_AND_WRONG


class Sighting(_Open):
    """Failures of one signature that a run met, and that are no finding."""

    signature: str
    why: WhyNoFinding
    message: str = ""
    exporters: list[str] = []
    flow: str  # relative to the scoreboard
    count: int = 1


class Stats(_Open):
    cases: int = 0
    verdicts: dict[str, int] = {}  # one per case and exporter
    node_types: dict[str, int] = {}
    empty: int = 0  # cases whose outputs all have no rows
    uncompared: int = 0  # of the verdicts, those that rest on no value at all
    screened: int = 0  # further cases that were not judged, because the change did not show in them
    known: dict[str, int] = {}  # cases that met each ledger entry
    grid: dict[str, dict[str, dict[str, int]]] = {}  # node type -> exporter -> agreed or diverged -> cases

    def count(self, case: Case, examination: Examination) -> None:
        types = [node.kind for node in case.nodes]
        self._count_case(types, {name for names in examination.known.values() for name in names})
        self.empty += examination.result.empty
        for outcome in examination.result.outcomes.values():
            if outcome.side in (*EXPORTERS, Side.SCRIPT):
                blamed = outcome.cause.node_type if outcome.cause else ""
                self._count_check(types, str(outcome.side), outcome.verdict, outcome.compared, blamed)

    def count_results(self, results: list[CaseResult]) -> None:
        """For named cases that were checked one exporter at a time, in the order of their names."""
        for _, group in groupby(results, lambda result: result.case):
            rows = list(group)
            types = max(row.node_types for row in rows)
            self._count_case(types, {row.known for row in rows if row.known})
            for row in rows:
                if row.exporter in EXPORTERS:
                    blamed = (row.signature or "").partition("/")[0]
                    self._count_check(types, str(row.exporter), Verdict(row.verdict), row.compared, blamed)

    def _count_case(self, types: list[str], known: set[str]) -> None:
        self.cases += 1
        _add(self.node_types, Counter(types))
        _add(self.known, Counter(known))

    def _count_check(self, types: list[str], exporter: str, verdict: Verdict, compared: bool, blamed: str) -> None:
        """One case on one exporter. `blamed` is the node type, if it diverges."""
        _add(self.verdicts, {str(verdict): 1})
        if verdict.diverges:
            _add(self.grid, {blamed: {exporter: {"diverged": 1}}})
        elif verdict.agrees and compared:
            _add(self.grid, {node_type: {exporter: {"agreed": 1}} for node_type in types})
        else:
            self.uncompared += 1

    def merge(self, other: "Stats") -> None:
        _add(vars(self), vars(other))


def _add(totals: dict[str, Any], counts: Mapping[str, Any]) -> None:
    """Both hold numbers by name, or further such mappings."""
    for name, count in counts.items():
        if isinstance(count, Mapping):
            _add(totals.setdefault(name, {}), count)
        else:
            totals[name] = totals.get(name, 0) + count


class RunSummary(_Open):
    """How a fuzz run was made, and how far it got."""

    seed: int
    cases: int | None = None  # as asked for, over all shards
    shard: int = 1
    shards: int = 1
    against: str | None = None
    engine: str | None = None  # what --engine named
    flows: list[str] = []  # the user's own, if the run varied those
    script: str | None = None  # what --script named
    varied: list[str] = []  # lines that say what was varied in them, and what was not
    seconds: float = 0
    interrupted: bool = False  # it did not use up its budget: it was stopped, killed, or it crashed
    crashed: str | None = None  # the error that ended it


class ChangedLines(_Open):
    """The statements that differ from those of the base, each by its first line."""

    total: int = 0
    unexecuted: dict[str, list[int]] = {}  # by file, as in flowfile_core/schemas/schemas.py
    unreachable: dict[str, int] = {}  # by file: how many more lie where no flow or program can run them

    def merge(self, other: "ChangedLines") -> None:
        """A line is unexecuted only if no shard executed it."""
        missed = {file: set(lines) & set(other.unexecuted.get(file, ())) for file, lines in self.unexecuted.items()}
        self.unexecuted = {file: sorted(lines) for file, lines in missed.items() if lines}
        shared = sorted(self.unreachable.keys() & other.unreachable.keys())
        self.unreachable = {file: min(self.unreachable[file], other.unreachable[file]) for file in shared}


class Scoreboard(_Open):
    format: int = SCOREBOARD_FORMAT
    flowfile: str
    polars: str = ""  # the engine's
    script_polars: str = ""  # where the Polars script ran
    options: list[str] = []  # what a command needs, from any folder, to meet the same Flowfile and Polars
    counts: Counts = Counts()
    results: list[CaseResult] = []
    findings: list[FindingSummary] = []
    stats: Stats = Stats()
    flaky: list[FindingSummary] = []  # seen once, and not again from the saved file
    sightings: list[Sighting] = []
    accepted: list[str] = []  # changes of corpus results that pull requests have accepted
    killed: list[str] = []  # flows that passed a limit or killed their worker
    broken: list[str] = []  # what was kept of cases on which our own code failed
    changed: ChangedLines | None = None  # in a run with --against
    gaps: list[str] = []  # what a merged run lacks, such as a shard that never arrived
    run: RunSummary | None = None

    @classmethod
    def on(cls, flowfile: About, **more: Any) -> "Scoreboard":
        return cls(flowfile=flowfile.version, polars=flowfile.polars, script_polars=flowfile.script_polars, **more)

    def add(self, result: CaseResult) -> None:
        self.results.append(result)
        self.counts.add(result.status)

    def add_sighting(self, sighting: Sighting) -> bool:
        """Returns whether it is the first of its sort."""
        for earlier in self.sightings:
            if (earlier.signature, earlier.why) == (sighting.signature, sighting.why):
                earlier.count += sighting.count
                earlier.exporters = list(dict.fromkeys([*earlier.exporters, *sighting.exporters]))
                return False
        self.sightings.append(sighting)
        return True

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
        with validating(f"{path}: not a valid scoreboard"):
            return cls.model_validate(data)


def _sorted(data: Any) -> Any:
    return {key: _sorted(data[key]) for key in sorted(data)} if isinstance(data, dict) else data


def row_status(examination: Examination, side: Side, status: Status | None = None) -> RowStatus:
    """A status in pytest's words, in which a known warning is an expected failure too. By default the side's own."""
    status = status or examination.status(side)
    if status in (Status.PASSED, Status.KNOWN) and examination.known_id(side):
        return "intended" if all(known.entry.intended for known in examination.explained[side]) else "xfailed"
    return _ROW_STATUSES[status]


def case_result(
    name: str, case: Case, examination: Examination, side: Side, status: Status | None = None
) -> CaseResult:
    outcome = examination.result.outcomes[side]
    cause = examination.new[side].cause if side in examination.new else outcome.cause
    return CaseResult(
        case=name,
        exporter=side,
        verdict=outcome.verdict,
        status=row_status(examination, side, status),
        known=examination.known_id(side),
        signature=cause.signature if cause else None,
        node=cause.node if cause else None,
        reason=cause.message if cause else outcome.reason,
        node_types=[node.kind for node in case.nodes],
        engine=case.engine,
        compared=outcome.compared,
        unchecked=[_in_words(gap) for gap in outcome.unchecked],
        remarks=[found.message for found in outcome.causes if found.is_warning],
        causes=[(found.node, found.symptom) for found in outcome.causes],
        judgement=examination.judgement(side),
    )


def _in_words(gap: Unchecked) -> str:
    if not gap.not_compared:
        return gap.sentence
    return f"{gap.sentence}; not compared: {', '.join(gap.not_compared)}"
