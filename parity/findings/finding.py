"""A finding: a shrunk divergence, confirmed from its saved file, with all that explains it."""

import base64
import hashlib
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from parity.check.checker import CANNOT_OPEN, Checker
from parity.check.examination import Excuse, FailingCase
from parity.check.judgement import Judgement
from parity.check.stops import STOPPING, Stop, is_steady, patience_for, shown_again
from parity.errors import validating
from parity.findings.repro_test import repro_test
from parity.findings.scoreboard import FindingSummary
from parity.findings.shrink import Shrunk
from parity.findings.source_lines import place_to_mend
from parity.flow.case import Case
from parity.flow.edits import Edit
from parity.flow.loading import load_case
from parity.flow.program_text import modules_named
from parity.ledger.deriving import derive
from parity.ledger.entries import Entry
from parity.ledger.mending import what_to_do
from parity.ledger.naming import cause_id, cause_title, conditions_of
from parity.ledger.rules import Rule
from parity.ledger.undo.context import Underived
from parity.outcome import Divergence, Excerpt, Likeness, Outcome, Request, Verdict
from parity.rendering import render
from parity.reruns import EVEN, UNSUSPECTED, only_on_the_side, runs_against
from parity.runner.client import KilledError, outcome_of
from parity.sides import EXPORTERS, Side
from parity.storage import read_data, refuse_newer, replacing_output, to_yaml, write_json, write_text

FINDING_FORMAT = 2
RECORD = "finding.json"
NEAREST_SHOWN = 3
MAX_PASTED_BYTES = 20_000  # of one file in a bug report; a tracker takes some 65,000 characters in all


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

    model_config = ConfigDict(extra="allow")  # format 1 has keys that nothing reads any more
    format: int = FINDING_FORMAT
    id: str
    title: str
    kind: str
    flowfile: str
    polars: str = ""  # under the engine
    script_polars: str = ""  # under the Polars script
    side: Side  # on which it was shrunk
    signature: str
    symptom: str
    message: str
    node: int | None
    node_type: str
    sides: dict[str, SideResult]
    exporters: list[Side]  # the sides that fail at the same node
    rule: Rule | None = None  # that undoes its cause; None if that is a known one
    setting: str = ""
    nearest: list[str] = []
    handler: str = ""
    emitted: list[str] = []
    engine: Excerpt | None = None
    other: Excerpt | None = None
    program: list[str] = []
    nodes: int
    rows: int
    known: str | None = None  # its ledger entry
    regression: bool | None = None  # False if it is old; None if no other Flowfile was there to tell
    judgement: Judgement | None = None  # against that other Flowfile
    source: str = ""  # the line to look at: a changed one that the flow runs, or the one that its entry names
    engine_fault: str = ""  # how the engine is wrong, where its entry says that it is
    workaround: str = ""
    real_data: list[str] = []  # what it still holds of a user's own flow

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
        with validating(folder / RECORD):
            return cls.model_validate(data)


def digest(text: str, length: int) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:length]


def rank(finding: FindingSummary) -> tuple[object, ...]:
    """Regressions first, then silent wrong results."""
    is_minor = finding.kind in ("schema", "deprecation", "column-order")
    return not finding.regression, is_minor, not finding.silent, finding.id


def repeat_of(checker: Checker, failure: FailingCase, found: Iterable[Finding]) -> str | None:
    """The id of the finding whose undoing makes this failure go away too, if there is one."""
    experiments, cause = checker.experiments(), failure.undone or failure.cause
    for finding in found:
        if isinstance(cause, Stop):  # it has no undoing
            return finding.id
        rule = finding.rule
        is_comparable = rule and rule.has_symptom(cause) and bool(finding.regression) == bool(failure.regression)
        if rule and is_comparable and any(result.had_effect for result in experiments.of_rule(cause, rule)):
            return finding.id
    return None


@dataclass
class Evidence:
    finding: Finding
    case: Case
    files: dict[str, str | bytes]  # the rest of its folder
    confirmed: bool
    excuse: Excuse | None = None


def confirm(checker: Checker, shrunk: Shrunk, sides: tuple[Side, ...] = EXPORTERS, name_it: bool = True) -> Evidence:
    """Run the saved flow in a fresh process, on every side, and gather what explains it."""
    worker, side = checker.worker, shrunk.cause.side
    flow = to_yaml(shrunk.case.to_flow(worker.about.version))
    with tempfile.TemporaryDirectory(prefix="parity-") as folder:
        write_text(Path(folder, "flow.yaml"), flow)
        case = load_case(Path(folder, "flow.yaml"))
    worker.renew()
    is_killed = shrunk.cause.verdict is Verdict.KILLED  # then each further run would take seconds
    with patience_for(worker, shrunk.cause):
        outcomes = checker.diagnose(case, Request(sides if side.is_exporter and not is_killed else (side,))).outcomes
        shown = _shown_in(outcomes[side], case, shrunk.cause)
        luck = UNSUSPECTED
        if not is_killed and not (shown and is_steady(checker.compare, shown)):
            shown, luck = _shown_now_and_then(checker, case, shrunk.cause), EVEN
    finding = finding_for(checker, case, shown or shrunk.cause, outcomes)
    nearest, excuse = shrunk.nearest, None
    if shown:
        finding.judgement = _lasting_judgement(checker, shown, luck)
        finding.regression = checker.is_regression(finding.judgement)
    if shown and name_it:
        assessed = checker.assess(shown, case, finding.judgement)
        nearest, excuse = [*_name(checker, shown, assessed, finding), *nearest], assessed.excuse
        causes = {side: outcomes[side].find(shown, Likeness.PLACE) for side in finding.exporters if side in outcomes}
        others = [
            side for side, cause in causes.items() if cause and _has_another_cause(checker, cause, shown, finding)
        ]
        finding.exporters = [side for side in finding.exporters if side not in others]
    finding.program = shrunk.program
    finding.nearest = list(dict.fromkeys(edit.words for edit in nearest))[:NEAREST_SHOWN]
    finding.setting = next((edit.setting for edit in nearest if edit.setting), "")
    if finding.rule and finding.setting and not conditions_of(finding.rule):
        finding.title += f", depending on its {finding.setting}"
    files: dict[str, str | bytes] = {"flow.yaml": flow}
    files |= {f"export_{name}.py": outcome.code for name, outcome in outcomes.items() if outcome.code}
    files.pop(f"export_{Side.SCRIPT}.py", None)  # the user's own, to which the flow refers
    if nearest:
        files["passing.yaml"] = to_yaml(nearest[0].case.to_flow(worker.about.version))
    if shrunk.program:
        files["program.py"] = program_text(shrunk.program)
    return Evidence(finding, case, files, shown is not None, excuse)


def _has_another_cause(checker: Checker, cause: Divergence, shown: Divergence, finding: Finding) -> bool:
    """For what another side does at the finding's node."""
    if cause.same_as(shown, Likeness.VALUES):
        return False
    known = checker.assess(cause, cause.case, checker.judgement(cause)).explained
    return finding.known != next((step.entry.id for step in known if step.experiment.had_effect), None)


def program_text(program: list[str]) -> str:
    imports = [*(f"import {name}" for name in modules_named(program)), "import flowfile as ff"]
    if any("pl." in statement for statement in program):
        imports.append("import polars as pl")
    return "\n".join([*imports, "", *program, ""])


def _shown_in(outcome: Outcome, case: Case, wanted: Divergence) -> Divergence | None:
    """Wrong values that vary can be another sort of difference on each run. The sides still do not agree."""
    return shown_again(wanted, outcome, case, Likeness.SYMPTOM) or shown_again(wanted, outcome, case, Likeness.PLACE)


def _shown_now_and_then(checker: Checker, case: Case, wanted: Divergence) -> Divergence | None:
    """A side that is right only by luck is wrong, provided that the engine gives one result."""
    shown: list[Divergence] = []

    def side_is_wrong() -> Divergence | None:
        found = _shown_in(outcome_of(checker.diagnose, case, wanted.side), case, wanted)
        shown.extend(filter(None, [found]))
        return found

    def engine_varies() -> bool:
        return outcome_of(checker.worker.compare, shown[0].case, Side.ENGINE).verdict is not Verdict.MATCH

    return shown[0] if wanted.case.nodes and only_on_the_side(side_is_wrong, engine_varies) else None


def _lasting_judgement(checker: Checker, cause: Divergence, luck: float) -> Judgement | None:
    """A base that is right only by luck is no witness."""
    judgements = (checker.judgement(cause) for _ in range(runs_against(luck) + 1))
    return next((one for one in judgements if one is not Judgement.REGRESSION), Judgement.REGRESSION)


def _name(checker: Checker, cause: Divergence, assessed: FailingCase, finding: Finding) -> list[Edit]:
    """Give a finding the id and the title of its cause. Returns the flow with that cause undone, if that agrees."""
    if isinstance(cause, Stop):  # it has no undoing
        return []
    if assessed.known:
        finding.regression, known = False, assessed.explained
        shown = next((step for step in known if step.experiment.had_effect), known[0])  # whose symptom it has
        name_after(checker, finding, shown.entry)
        finding.workaround = what_to_do(known, checker.experiments())
        changes = [step.change for step in known]
        return [Edit(known[-1].experiment.edit.case, " and ".join(changes))] if all(changes) else []
    if cause.case.script:  # no change to the flow would change the script
        return []
    experiments = checker.experiments()
    rule = finding.rule = derive(experiments, cause)
    finding.id, finding.title = cause_id(rule, cause), cause_title(rule, cause)
    if any(entry.id == finding.id for entry in checker.ledger.entries):
        finding.id += "-new"
    finding.workaround = rule.workaround
    return [result.edit for result in experiments.of_rule(cause, rule) if result.cured and result.edit.words][:1]


def name_after(checker: Checker, finding: Finding, entry: Entry) -> None:
    finding.id = finding.known = entry.id
    finding.title, finding.engine_fault = entry.title, entry.engine_fault
    if source := entry.source_for(finding.side):
        finding.source = place_to_mend(checker.worker, source)


def finding_for(checker: Checker, case: Case, cause: Divergence, outcomes: dict[Side, Outcome]) -> Finding:
    """Until its cause is known, a finding is named after its signature."""
    sides = {str(side): _side_result(checker, case, cause, outcome) for side, outcome in outcomes.items()}
    alike = [side for side, outcome in outcomes.items() if outcome.find(cause, Likeness.PLACE)]
    own = sides.get(cause.side, SideResult(verdict=cause.verdict))
    unexplained = Rule(nodes=[cause.node_type], undo=Underived(), flows={"flow.yaml": []})
    about = checker.worker.about
    name, title = cause_id(unexplained, cause), cause_title(unexplained, cause)
    if isinstance(cause, Stop):
        name, title = cause.name, cause.title
        alike = [side for side, outcome in outcomes.items() if outcome.verdict is cause.verdict]
    return Finding(
        id=name,
        title=title,
        kind=_kind(cause),
        flowfile=about.version,
        polars=about.polars,
        script_polars=about.script_polars,
        side=cause.side,
        signature=cause.signature,
        symptom=cause.symptom,
        message=cause.message,
        node=cause.node,
        node_type=cause.node_type,
        sides=sides,
        exporters=alike or [cause.side],
        handler=own.handler,
        emitted=own.emitted,
        engine=cause.engine,
        other=cause.other,
        nodes=len(case.nodes),
        rows=sum(max(map(len, table["data"]), default=0) for table in case.tables()),
    )


def _kind(cause: Divergence) -> str:
    if cause.is_warning:
        return "deprecation" if cause.verdict == Verdict.DEPRECATED else "column-order"
    return cause.side.finding_kind


def _side_result(checker: Checker, case: Case, cause: Divergence, outcome: Outcome) -> SideResult:
    result = SideResult(verdict=outcome.verdict, reason=outcome.reason)
    own = outcome.find(cause, Likeness.PLACE) or outcome.cause
    if own is None:
        return result
    result.signature, result.node, result.message = own.signature, own.node, own.message
    result.engine, result.other = own.engine, own.other
    if own.side.is_exporter and own.node is not None:
        with suppress(KilledError):
            result.handler, result.emitted = checker.worker.emitted(case, own.side, own.node)
    return result


def report(finding: Finding, case: Case, contents: Mapping[str, bytes] | None = None) -> str:
    """A bug report in Markdown, to be pasted into a tracker as it is. `contents` are the files that the flow reads."""
    files = [_pasted(name, content) for name, content in (contents or {}).items()]
    flow, program = to_yaml(case.to_flow(finding.flowfile)), program_text(finding.program).rstrip("\n")
    return render("finding.md.j2", finding=finding, flow=flow, program=program, files=files)


def saved_report(folder: Path) -> str:
    case = load_case(folder / "flow.yaml")
    paths = sorted(path for top in ("files", "out") for path in (folder / top).rglob("*") if path.is_file())
    return report(
        Finding.read(folder), case, {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    )


def _pasted(name: str, content: bytes) -> tuple[str, str, str]:
    """A file's name, the form in which it is given, and its text."""
    if len(content) > MAX_PASTED_BYTES:
        return name, "too large", ""
    with suppress(UnicodeDecodeError):
        text = content.decode()
        # A code block keeps neither carriage returns nor the lack of a last line break.
        if (
            text.replace("\n", "").replace("\t", "").isprintable()
            and text == text.rstrip("\n") + "\n"
            and "```" not in text
        ):
            return name, "text", text
    return name, "base64", base64.encodebytes(content).decode()


def save(checker: Checker, evidence: Evidence, folder: Path) -> None:
    """The folder appears whole or not at all. It replaces an earlier one, but keeps what a user has added there."""
    finding, case = evidence.finding, evidence.case
    contents = dict(sorted(checker.worker.contents(case).items()))
    files = evidence.files | contents | {"report.md": report(finding, case, contents)}
    if not finding.symptom.startswith(STOPPING) and CANNOT_OPEN not in finding.symptom:  # a test compares two results
        test = repro_test(checker.worker, case, finding.side, finding.symptom, contents, checker.base)
        files[f"test_{finding.id.replace('-', '_')}.py"] = test
    with replacing_output(folder) as draft:
        write_json(draft / RECORD, finding.model_dump(mode="json", by_alias=True))
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(
                content if isinstance(content, bytes) else content.encode(errors="backslashreplace")
            )
