"""From a seed and a case's number to the case. No other case, and no timing, has a say in it."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from parity.errors import InputError
from parity.flow.case import Case, Node
from parity.flow.loading import case_from_program
from parity.ledger.entries import Ledger
from parity.outcome import About, Profile
from parity.runner.client import KilledError, Worker
from parity.runner.support import lacking_for_node
from parity.sides import Side
from parity.strategies.api_calls import draw_program
from parity.strategies.choices import Choices, Seeded, Sweep
from parity.strategies.draw import NODE_KINDS, Draw
from parity.strategies.graphs import Recipe, draw_case

OPENING = 450  # cases, of which two in three sweep one node type
SWEEP_EVERY = 3  # after the opening
FAN = 5  # nodes in a case of the sweep; a wider one too often holds a node that fails on both sides
NARROW_FAN = 2  # for the node types that have a low weight, being slow or having few settings
FOCUSED_SHARE = 0.8  # of the sweep, where some node types are known to matter most
PROGRAM_SHARE = 0.06
SCHEMA_SHARE = 0.25
GUARDED_SHARE = 0.85  # steered away from the ledger's triggers; the rest finds what hides near them
ONE_SIDED_SHARE = 0.25  # of those, guarded for one exporter only: a bug of the other must not put a node off limits


class DrawKilledError(Exception):
    def __init__(self, case: Case, reason: str) -> None:
        super().__init__(reason)
        self.case = case


@dataclass
class Plan:
    seed: int
    weights: Mapping[str, float]  # by node type
    exporters: tuple[Side, ...]
    steering: Ledger
    releases: list[About]  # under test: nothing is drawn that one of them lacks
    extra_sides: bool = True  # predicted schemas, and programs against plain Polars
    programs: bool = True

    @cached_property
    def _round(self) -> list[tuple[str, int, int]]:
        """One round of the sweep: a node type, its turn within the round, and how many turns it has."""
        turns = {name: max(1, min(4, round(NODE_KINDS[name].weight))) for name in self.weights}
        return [(name, turn, turns[name]) for turn in range(4) for name in turns if turn < turns[name]]

    def draw(
        self, number: int, worker: Worker, weights: Mapping[str, float] | None = None, focus: Sequence[str] = ()
    ) -> tuple[Case, tuple[Side, ...]]:
        """The case, and the sides on which to check it. `weights` and `focus` adapt a timed run."""
        key = f"{self.seed} {number}"
        roll = random.Random(f"{key} kind").random
        sides = (*self.exporters, *[Side.SCHEMA] * (self.extra_sides and roll() < SCHEMA_SHARE))
        guarded = self.exporters if roll() < GUARDED_SHARE else ()
        if roll() < ONE_SIDED_SHARE:
            guarded = guarded[:1] if roll() < 0.5 else guarded[-1:]

        def avoid(case: Case, node: Node, inputs: list[Profile]) -> bool:
            if any(lacking_for_node(release, case, node) for release in self.releases):
                return True
            return self.steering.triggered(case, node, inputs, guarded)

        def peek(case: Case) -> list[Profile] | None:
            try:
                return worker.peek(case)
            except InputError:  # such as a file that its format cannot hold
                return None
            except KilledError as error:
                raise DrawKilledError(case, str(error)) from error

        choices: Choices = Seeded(key)
        only, width = None, 1
        if (place := _sweep_place(number)) is not None:
            lap, step = divmod(place, len(self._round))
            only, turn, turns = self._round[step]
            if focus and roll() < (FOCUSED_SHARE if lap else FOCUSED_SHARE / 4):  # the first round is a survey too
                only, turns = focus[int(roll() * len(focus))], 0
            width = FAN if NODE_KINDS[only].weight >= 1 else NARROW_FAN
            choices = Sweep(key, self.seed % 997 * 64 + width * (lap * turns + turn if turns else place))
        elif self.programs and roll() < PROGRAM_SHARE:
            program = draw_program(Draw(choices))
            if case := case_from_program(program, worker.build(program)):
                return case, (*(sides if case.nodes else ()), *[Side.API] * (self.extra_sides or not case.nodes))
        return draw_case(Draw(choices), Recipe(peek, weights or self.weights, avoid), only, width), sides


def _sweep_place(number: int) -> int | None:
    if number < OPENING:
        return None if number % 3 == 2 else number - number // 3
    later, rest = divmod(number - OPENING, SWEEP_EVERY)
    return None if rest else OPENING - OPENING // 3 + later
