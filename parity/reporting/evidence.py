"""What each side did with a finding's flow, as the report shows it."""

from dataclasses import dataclass, field, replace

from parity.findings.finding import Finding, SideResult
from parity.outcome import Verdict
from parity.reporting.tables import Table, results
from parity.sides import Side

_SIDES = {side.value: side for side in Side}
_WHAT_HAPPENS = {
    Verdict.MISMATCH.value: "The engine and {side} give different results.",
    Verdict.CODE_ERROR.value: "The engine runs, and {side} raises this error.",
    Verdict.EXPORT_ERROR.value: "The engine runs, and the exporter raises this error while it writes {side}.",
    Verdict.ENGINE_ERROR.value: "The engine raises this error, and {side} runs.",
    Verdict.DEPRECATED.value: "The results agree, and {side} raises this warning.",
    Verdict.MATCH.value: "The engine and {side} give the same values.",
}


@dataclass
class SideEvidence:
    """The evidence of one side."""

    side: str
    verdict: str
    message: str
    results: list[Table] = field(default_factory=list)
    handler: str = ""
    emitted: list[str] = field(default_factory=list)
    note: str = ""

    @property
    def headline(self) -> str:
        sentence = _WHAT_HAPPENS.get(self.verdict, "The verdict on {side} is {verdict}.")
        return sentence.format(side=side_label(self.side), verdict=self.verdict)


def side_label(name: str) -> str:
    """A scoreboard from a later release may name a side that this one lacks."""
    return _SIDES[name].label if name in _SIDES else name


def views(finding: Finding) -> list[SideEvidence]:
    """One for each side that fails, and first the one on which the flow was shrunk."""
    # That side has its evidence at the top of the finding, even if it did not fail again.
    at_the_top = finding.model_dump(include={"signature", "message", "engine", "other", "handler", "emitted"})
    first = _view(finding.side, SideResult(verdict=finding.symptom.partition("/")[0], **at_the_top))
    others = [side for side in finding.exporters if side != finding.side and side in finding.sides]
    return [first, *(_view(side, finding.sides[side]) for side in others)]


def _view(side: str, result: SideResult) -> SideEvidence:
    view = SideEvidence(side, result.verdict, result.message or result.reason, [], result.handler, result.emitted)
    if result.engine and result.other:
        kind = (result.signature or "").rpartition("/")[2]
        label = side_label(side)
        engine, other = results(result.engine, result.other, label[0].upper() + label[1:], kind)
        view.results = [engine, replace(other, height=None) if side == Side.SCHEMA else other]
    return view
