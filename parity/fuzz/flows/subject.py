"""One flow that is being varied: which variation comes next, and what is known to break it already."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from hypothesis.strategies import SearchStrategy

from parity.check.explaining import unused_waivers
from parity.findings.finding import Finding, digest
from parity.flow.case import Case
from parity.flow.waiver_file import ENGINE_FAILURES
from parity.fuzz.flows.shrinking import Breakage
from parity.outcome import Divergence, Likeness, Verdict
from parity.rendering import counted
from parity.sides import Side
from parity.strategies.nearby.changes import LATE_ROWS, Change, FileExists, LateStart, LateValue, in_words
from parity.strategies.seeded import example
from parity.strategies.varying import Variations

MAX_ALIKE = 3  # ways of breaking one node with one symptom; further ones nearly always have the same cause
_OF_TYPES = {"only nulls", LateStart.__name__, LateValue.__name__}


@dataclass
class Subject:
    name: str
    variations: Variations
    engine: str  # that it was saved for
    engines_differ: bool = False  # on its own rows
    has_a_gap: bool = False  # on its own rows, not all was compared
    tried: set[int] = field(default_factory=set)  # the numbers of its variations
    accepted: set[str] = field(default_factory=set)  # the names under `accept` that some variation needed
    diverging: set[tuple[Side, int | None]] = field(default_factory=set)  # on its own rows: a side and a node
    left_out: dict[Side, Verdict] = field(default_factory=dict)  # the exports that give no result on its own rows
    on_the_sample: list[Divergence] = field(default_factory=list)  # of its rows, with nothing changed
    seen: list[Breakage] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    waived: list[str] = field(default_factory=list)  # the lines of its waivers that some variation needed

    def variation(self, seed: int, turn: int) -> list[Change]:
        """No other variation, and no timing, has a say in it."""
        systematic = self.variations.systematic
        return systematic[turn] if turn < len(systematic) else example(self._invented, f"{seed} {turn}")

    @property
    def runs_left(self) -> int:
        """Of the systematic part."""
        return len(set(range(len(self.variations.systematic))) - self.tried)

    def case_for(self, changes: list[Change]) -> Case:
        """The sample, on the local engine unless the two engines are known to differ on these changes."""
        case, is_developing = self.variations.case, self.variations.case.settings.get("execution_mode") != "Performance"
        is_late = any(isinstance(change, LateValue) and change.after == LATE_ROWS[-1] for change in changes)
        creates = any(place.value == "create" for _, place in case.free_settings() if place.name == "write_mode")
        exists = any(isinstance(change, FileExists) for change in changes)
        needs_its_own = self.engines_differ or (is_late and is_developing) or (creates and exists)
        return case.on_engine(self.engine) if needs_its_own else case

    def is_news(self, cause: Divergence) -> bool:
        """For a variation: whether the flow on its own rows does not fail so already."""
        is_old = any(cause.same_as(known, Likeness.SYMPTOM) for known in self.on_the_sample)
        return not (cause.is_warning or is_old or (cause.side, cause.node) in self.diverging)

    def is_accepted(self, breakage: Breakage) -> bool:
        """A difference without any change cannot be, since it hides all others."""
        names = {self.finding_id(breakage)} if breakage.changes else set()
        if names and breakage.cause.verdict is Verdict.ENGINE_ERROR:
            names.add(ENGINE_FAILURES)
        used = names.intersection(self.variations.given.accept)
        self.accepted |= used
        return bool(used)

    @cached_property
    def _invented(self) -> SearchStrategy[list[Change]]:
        return self.variations.changes(at_least=1)

    def is_repeat(self, breakage: Breakage) -> bool:
        cause = breakage.cause
        if breakage.changes and not self.is_news(cause):
            return True
        at_node = [seen for seen in self.seen if seen.cause.node == cause.node]
        if not breakage.changes:
            return bool(at_node)
        at_node = [seen for seen in at_node if seen.changes and seen.known == breakage.known]
        if any(all(change in breakage.changes for change in seen.changes) for seen in at_node):
            return True
        # A column of another type breaks each later step in words of its own.
        likeness = Likeness.VERDICT if _sorts(breakage) <= _OF_TYPES else Likeness.WORDING
        alike = [_sorts(seen) for seen in at_node if seen.cause.same_as(cause, likeness)]
        return len(set(alike)) >= MAX_ALIKE or any(sorts <= _sorts(breakage) for sorts in alike)

    def has_reported(self, finding: Finding) -> bool:
        """One known bug at one node is told once, however many ways lead to it."""
        return finding.known is not None and any(
            (earlier.known, earlier.node) == (finding.known, finding.node) for earlier in self.findings
        )

    def until(self, breakage: Breakage) -> str:
        return in_words(self.variations.case, breakage.changes)

    def finding_id(self, breakage: Breakage) -> str:
        """The same for every seed and from every folder, so that a user can accept it."""
        cause = breakage.cause
        words = re.findall(r"[a-z0-9]+", f"{Path(self.name).stem[:40]} {cause.node_type}".lower())
        changes = sorted({(change.subject, change.sort) for change in breakage.changes})
        return "-".join([*words, digest(f"{Path(self.name).name} {cause.node} {cause.verdict} {changes}", 6)])

    def title(self, breakage: Breakage) -> str:
        name, result = Path(self.name).name, _result(breakage.cause)
        if not breakage.changes and (breakage.cause.side, breakage.cause.node) not in self.diverging:
            outputs = " and its outputs do not exist yet" if self.variations.existing_outputs else ""
            return f"{name} agrees until its inputs have only a few rows{outputs}: then {result}"
        if not breakage.changes:
            return f"{name} diverges on its own rows: {result}"
        return f"{name} agrees until {self.until(breakage)}: then {result}"

    def coverage(self) -> list[str]:
        """What a quiet run does and does not say about this flow."""
        variations = self.variations
        varied = [f"the rows of {source.name}" for source in variations.inputs]
        varied += [f"the parameter `{parameter['name']}`" for parameter in variations.parameters]
        varied += [f"whether {change.words(variations.case)}" for change in variations.existing_outputs]
        lines = [f"{self.name}: {counted(len(self.tried), 'variation')} of {'; '.join(dict.fromkeys(varied))}"]
        edge_cases, runs = sum(map(len, variations.edges.tables)), len(variations.systematic)
        lines.append(f"  {runs - self.runs_left} of {runs} systematic runs, with {counted(edge_cases, 'edge case')}")
        lines += [f"  {sentence}" for sentence in variations.edges.one_sided_conditions]
        for name in variations.given.accept:
            lines.append(f"  accepted{'' if name in self.accepted else ', but not met'}: {name}")
        lines += [f"  not varied: {reason}" for reason in variations.left_alone]
        unvaried = [parameter for parameter in variations.case.parameters if parameter not in variations.parameters]
        lines += [f"  not varied: the parameter `{parameter['name']}`" for parameter in unvaried]
        lines += [f"  left out: {side.label} ({verdict} as it is)" for side, verdict in self.left_out.items()]
        lines += [f"  waived: {line}" for line in self.waived]
        lines += [f"  {sentence}" for sentence in unused_waivers(variations.case, self.waived)]
        if any(side not in self.left_out for side, _ in self.diverging):
            lines.append("  what diverges on its own rows can hide more in the nodes below")
        return lines


def _sorts(breakage: Breakage) -> frozenset[str]:
    return frozenset(change.sort for change in breakage.changes)


def _result(cause: Divergence) -> str:
    if cause.verdict == Verdict.KILLED:
        return f"{cause.side.label} hangs or dies, though the engine finishes"
    if cause.verdict == Verdict.MISMATCH:
        return f"{cause.place} gives another result in {cause.side.label}"
    if cause.verdict == Verdict.ENGINE_ERROR:
        return f"{cause.place} fails in the engine alone"
    if cause.side is Side.SCRIPT:
        return f"{cause.side.label} fails"
    return f"{cause.place} fails in {cause.side.label}"
