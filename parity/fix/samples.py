"""The flows on which a patch is tried. They are made on the baseline, so that a patch has no say in them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, cycle, islice

from parity.findings.shrink.settings import drop_items
from parity.findings.shrink.state import ShrinkState
from parity.fix.gaps import Gap
from parity.fix.records import Effort
from parity.flow.case import Case
from parity.flow.loading import case_from_program
from parity.fuzz.plan import DrawKilledError, Plan
from parity.ledger.entries import Ledger
from parity.outcome import Request
from parity.runner.client import KilledError, Worker
from parity.runner.parallel import in_parallel
from parity.sides import EXPORTERS, Side
from parity.strategies.api_calls import statements
from parity.strategies.other.options import other_options
from parity.strategies.other.respelling import program_variant, variant
from parity.strategies.recipes import weights_for
from parity.strategies.seeded import example


@dataclass
class Samples:
    bases: Sequence[Worker]
    effort: Effort

    @property
    def base(self) -> Worker:
        return self.bases[0]

    def variants(self, gap: Gap) -> Iterator[Case]:
        """The gap's own flows with other values, names and rows."""
        for number, case in enumerate(islice(cycle(gap.flows), self.effort.variants)):
            key = f"{self.effort.seed} {number}"
            if gap.entry.kind == Side.API:
                yield from self._built(program_variant(case.program, key))
            else:
                yield variant(case, key)

    def other_settings(self, gap: Gap, side: Side) -> Iterator[Case]:
        """The repro with each of its options changed, and with each item of its lists left out."""
        if side is Side.API:
            return
        if cause := self.base.check(gap.repro, Request((side,))).outcomes[side].cause:
            node = gap.repro.nodes[-1] if cause.node is None else gap.repro.node(cause.node)
            shorter = drop_items(ShrinkState(gap.repro, cause, self.base))
            edits = chain(shorter, other_options(gap.repro, node, self.base.about))
            yield from (edit.case for edit in islice(edits, self.effort.variants))

    def focused(self, gap: Gap) -> Iterator[Case]:
        """Not steered by the ledger, which would steer away from the gap itself."""
        if gap.entry.kind == Side.API:
            for number in range(self.effort.focused):
                yield from self._built(example(statements(), f"{self.effort.seed} {number}"))
            return
        drawable = weights_for(self.base.about)
        named = {*gap.entry.nodes, *(node.kind for node in gap.repro.nodes if node.inputs)}
        focus = {name: weight for name, weight in drawable.items() if name in named} or drawable
        plan = Plan(self.effort.seed, focus, EXPORTERS, Ledger(), [self.base.about], programs=False)
        yield from self._drawn(plan, self.effort.focused)

    def of_any_kind(self, steering: Ledger) -> Iterator[Case]:
        plan = Plan(self.effort.seed, weights_for(self.base.about), EXPORTERS, steering, [self.base.about])
        return self._drawn(plan, self.effort.cases)

    def _drawn(self, plan: Plan, count: int) -> Iterator[Case]:
        def draw(base: Worker, number: int) -> Case | None:
            try:
                return plan.draw(number, base)[0]
            except (DrawKilledError, KilledError):
                return None

        return filter(None, in_parallel(draw, self.bases, range(count)))

    def _built(self, program: list[str]) -> Iterator[Case]:
        with suppress(KilledError):
            if case := case_from_program(program, self.base.build(program)):
                yield case
