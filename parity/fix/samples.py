"""The generated flows on which a patch is tried. They are made on the baseline, so that a patch has no say in them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from parity.fix.gaps import Gap
from parity.fix.records import Effort
from parity.flow.case import Case
from parity.flow.loading import case_from_program
from parity.flow.program_text import calls_in
from parity.fuzz.plan import DrawKilledError, Plan
from parity.ledger.entries import Ledger
from parity.runner.client import KilledError, Worker
from parity.runner.parallel import in_parallel
from parity.sides import EXPORTERS, Side
from parity.strategies.api.statements import ProgramRecipe, statements
from parity.strategies.recipes import weights_for
from parity.strategies.seeded import example


@dataclass
class Samples:
    bases: Sequence[Worker]
    effort: Effort

    @property
    def base(self) -> Worker:
        return self.bases[0]

    def focused(self, gap: Gap) -> Iterator[Case]:
        """Not steered by the ledger, which would steer away from the gap itself."""
        if gap.entry.kind == Side.API:
            wanted = [call.key for call in calls_in(gap.repro.program) if call.key in self.base.api]
            programs = statements(ProgramRecipe(self.base.api, self.base.peek_program), wanted=wanted)
            for number in range(self.effort.focused):
                yield from self._built(example(programs, f"{self.effort.seed} {number}"))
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
