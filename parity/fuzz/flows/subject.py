"""One flow that is being varied: which variation comes next, and what is known to break it already."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from hypothesis.strategies import SearchStrategy

from parity.check.explaining import unused_waivers
from parity.findings.finding import Finding, digest
from parity.fuzz.flows.shrinking import Breakage
from parity.outcome import Divergence, Likeness, Verdict
from parity.rendering import counted
from parity.sides import Side
from parity.strategies.nearby.changes import Change, in_words
from parity.strategies.seeded import example
from parity.strategies.varying import Variations

INVENTED_EVERY = 4  # variations, as long as single changes are left
MAX_ALIKE = 3  # ways of breaking one node with one symptom; further ones nearly always have the same cause


@dataclass
class Subject:
    name: str
    variations: Variations
    tried: int = 0  # variations, the flow on its own rows aside
    diverging: set[tuple[Side, int | None]] = field(default_factory=set)  # on its own rows: a side and a node
    left_out: dict[Side, Verdict] = field(default_factory=dict)  # the exports that give no result on its own rows
    on_the_sample: list[Divergence] = field(default_factory=list)  # of its rows, with nothing changed
    seen: list[Breakage] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    waived: list[str] = field(default_factory=list)  # the lines of its waivers that some variation needed

    def variation(self, seed: int, turn: int) -> list[Change]:
        """No other variation, and no timing, has a say in it."""
        plain = self.variations.single_changes
        invented_before, place_in_round = divmod(turn, INVENTED_EVERY)
        place = turn - invented_before
        if place_in_round < INVENTED_EVERY - 1 and place < len(plain):
            return [plain[place]]
        return example(self._invented, f"{seed} {turn}")

    @cached_property
    def _invented(self) -> SearchStrategy[list[Change]]:
        return self.variations.changes(at_least=1)

    def is_repeat(self, breakage: Breakage) -> bool:
        cause = breakage.cause
        if breakage.changes and (cause.side, cause.node) in self.diverging:
            return True
        if breakage.changes and any(cause.same_as(known, Likeness.SYMPTOM) for known in self.on_the_sample):
            return True
        at_node = [seen for seen in self.seen if seen.cause.node == cause.node]
        if not breakage.changes:
            return bool(at_node)
        at_node = [seen for seen in at_node if seen.changes]
        if any(all(change in breakage.changes for change in seen.changes) for seen in at_node):
            return True
        alike = [_sorts(seen) for seen in at_node if seen.cause.same_as(cause, Likeness.WORDING)]
        return len(set(alike)) >= MAX_ALIKE or any(sorts <= _sorts(breakage) for sorts in alike)

    def has_reported(self, finding: Finding) -> bool:
        """One known bug at one node is told once, however many ways lead to it."""
        return finding.known is not None and any(
            (earlier.known, earlier.node) == (finding.known, finding.node) for earlier in self.findings
        )

    def until(self, breakage: Breakage) -> str:
        return in_words(self.variations.case, breakage.changes)

    def finding_id(self, breakage: Breakage) -> str:
        cause = breakage.cause
        words = re.findall(r"[a-z0-9]+", f"{Path(self.name).stem[:40]} {cause.node_type}".lower())
        return "-".join([*words, digest(f"{self.name} {cause.node} {self.until(breakage)}", 6)])

    def title(self, breakage: Breakage) -> str:
        name, result = Path(self.name).name, _result(breakage.cause)
        if not breakage.changes and (breakage.cause.side, breakage.cause.node) not in self.diverging:
            return f"{name} agrees on all its rows, but not on a sample of them: there {result}"
        if not breakage.changes:
            return f"{name} diverges on its own rows: {result}"
        return f"{name} agrees until {self.until(breakage)}: then {result}"

    def coverage(self) -> list[str]:
        """What a quiet run does and does not say about this flow."""
        variations = self.variations
        varied = [f"the rows of {source.name}" for source in variations.inputs]
        varied += [f"the parameter `{parameter['name']}`" for parameter in variations.parameters]
        varied += [f"whether {change.words(variations.case)}" for change in variations.existing_outputs]
        lines = [f"{self.name}: {counted(self.tried, 'variation')} of {'; '.join(varied)}"]
        lines += [f"  not varied: {reason}" for reason in variations.left_alone]
        unvaried = [parameter for parameter in variations.case.parameters if parameter not in variations.parameters]
        lines += [f"  not varied: the parameter `{parameter['name']}`" for parameter in unvaried]
        lines += [f"  left out: {side.label} ({verdict} as it is)" for side, verdict in self.left_out.items()]
        lines += [f"  waived: {line}" for line in self.waived]
        lines += [f"  {sentence}" for sentence in unused_waivers(variations.case, self.waived)]
        plain_tried = self.tried - self.tried // INVENTED_EVERY
        if plain_tried < len(variations.single_changes):
            lines.append(f"  {len(variations.single_changes) - plain_tried:,} single changes are left for a longer run")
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
