"""From a seed and a case's number to the case. No other case, and no timing, has a say in it."""

import random
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from parity.errors import InputError
from parity.flow.case import Case, Node
from parity.flow.loading import case_from_program
from parity.flow.node_types import node_type
from parity.flow.program_text import keys_used
from parity.flow.signatures import is_in_polars
from parity.ledger.entries import Ledger
from parity.ledger.node_view import NodeView
from parity.outcome import About, Profile
from parity.runner.client import KilledError, Worker
from parity.runner.support import lacking_for_node
from parity.sides import ROUND_TRIPS, Side
from parity.strategies.api.statements import ProgramRecipe, statements
from parity.strategies.draw import NODE_KINDS
from parity.strategies.graphs import QUIET_STEP, flows
from parity.strategies.novel import Novelty, novelties
from parity.strategies.recipes import Aim, Recipe
from parity.strategies.seeded import NoExampleError, example

OPENING = 450  # cases, of which two in three sweep one node type
SWEEP_EVERY = 3  # after the opening
MAX_TURNS = 4  # of one node type in a round of the sweep
SLOW_WEIGHT = 0.12  # a lower one marks a type whose cases cost several times as much, or that has little to show
SLOW_TURNS = 3  # in a round of the sweep, for all those together
FAN = 8  # nodes in a case of the sweep; a wider one too often holds a node that fails on both sides
NARROW_FAN = 2  # for the node types that have a low weight, being slow or having few settings
CHAIN = 3  # node types in a row
FIRST_TURNS = 100_000  # among which a seed chooses, so that each seed meets the options in other company
PROGRAM_SHARE = 0.06  # of the cases outside the sweep
CHAIN_SHARE = 0.25  # likewise
QUIET_SHARE = 0.25  # of the chains: with a node that emits no code between two others
SCHEMA_SHARE = 0.25
ROUND_TRIP_SHARE = 0.03  # for saving, and for the push: each costs as much as all the rest of a case
GUARDED_SHARE = 0.85  # steered away from the ledger's triggers; the rest finds what hides near them
ONE_SIDED_SHARE = 0.25  # of those, guarded for one script only: a bug of the other must not put a node off limits
SCRIPTS = (Side.POLARS, Side.FLOWFRAME)
# The other exports hold much the same code as the FlowFrame script, cost as much, and seldom fail where it does not.
SAMPLED_SHARE = 0.2
_OWN_MODULES = ("run_flow", "custom_node")  # with these, a project is more than the FlowFrame script


class DrawKilledError(Exception):
    def __init__(self, case: Case, reason: str) -> None:
        super().__init__(reason)
        self.case = case


@dataclass(frozen=True)
class Order:
    """What kind of case to draw."""

    aim: Aim = field(default_factory=Aim)
    guarded: tuple[Side, ...] = ()  # steered away from the known bugs of these exporters
    program: bool = False
    calls: tuple[str, ...] = ()  # the keys of the methods and keywords that a program is to use
    builds: bool = True  # a program is also checked as the flow that it builds, which costs several times as much
    is_remote: bool = False  # it is to run on the remote engine, unless the user has chosen one


@dataclass
class Drawn:
    number: int
    case: Case
    order: Order
    inputs: dict[int, list[Profile]] = field(default_factory=dict)  # of each node that was drawn
    extra_sides: tuple[Side, ...] = ()  # that are checked for this case, though the plan only samples them


@dataclass
class Plan:
    seed: int
    weights: Mapping[str, float]  # by node type
    exporters: tuple[Side, ...]
    steering: Ledger
    flowfile: About  # under test: nothing is drawn that it lacks
    extra_sides: bool = True  # predicted schemas, saving, the push, and programs against plain Polars
    programs: bool = True
    exempt: Collection[str] = ()  # node types that need not be compared, though they are new or changed

    @cached_property
    def novelties(self) -> tuple[Novelty, ...]:
        return tuple(novelties(self.flowfile))

    @cached_property
    def steps(self) -> list[str]:
        """The node types that take an input."""
        return [name for name in self.weights if not NODE_KINDS[name].is_source]

    @cached_property
    def _round(self) -> list[tuple[str, int, int]]:
        """One round of the sweep: a node type, its turn within the round, and how many turns it has."""
        turns = {name: max(1, min(MAX_TURNS, round(weight))) for name, weight in self.weights.items()}
        common = [name for name in turns if not is_slow(name)] or list(turns)
        return [(name, turn, turns[name]) for turn in range(MAX_TURNS) for name in common if turn < turns[name]]

    @cached_property
    def _first_turn(self) -> int:
        return self.rng(0, "turn").randrange(FIRST_TURNS)

    def rng(self, number: int, purpose: str) -> random.Random:
        return random.Random(f"{self.seed} {number} {purpose}")

    def draw(self, number: int, worker: Worker) -> tuple[Case, tuple[Side, ...]]:
        """The case, and the sides on which to check it."""
        drawn = self.fill(number, self.order(number), worker)
        return drawn.case, self.sides(drawn)

    def order(self, number: int) -> Order:
        rng = self.rng(number, "order")
        guarded = self.guarded(rng, GUARDED_SHARE)
        if (place := _sweep_place(number)) is not None:
            return Order(self._sweeping(place), guarded)
        if self.programs and rng.random() < PROGRAM_SHARE:
            return Order(guarded=guarded, program=True)
        if self.steps and rng.random() < CHAIN_SHARE:
            return Order(self.chain([self.neighbour(rng) for _ in range(CHAIN)], rng), guarded)
        return Order(guarded=guarded)

    def _sweeping(self, place: int) -> Aim:
        """Each round ends with a few of the slow types, so that no first finding waits for one."""
        slow = sorted(filter(is_slow, self.weights), key=lambda name: -self.weights[name])
        slow_turns = min(SLOW_TURNS, len(slow))
        lap, step = divmod(place, len(self._round) + slow_turns)
        if step >= len(self._round):
            turn, which = divmod(lap * slow_turns + step - len(self._round), len(slow))
            return self.fan(slow[which], turn)
        name, turn, turns = self._round[step]
        return self.fan(name, lap * turns + turn)

    def guarded(self, rng: random.Random, share: float) -> tuple[Side, ...]:
        if rng.random() >= share:
            return ()
        if rng.random() < ONE_SIDED_SHARE:
            return (rng.choice(self.exporters[:2]),)
        return self.exporters

    def fan(self, name: str, turn: int) -> Aim:
        """Nodes of one type side by side. From turn to turn, each of their options takes all its values."""
        width = FAN if NODE_KINDS[name].weight >= 1 else NARROW_FAN
        return Aim(fan=name, width=width, turn=self._first_turn + width * turn)

    def neighbour(self, rng: random.Random) -> str:
        """Any type that takes an input, the slow ones less often."""
        return rng.choices(self.steps, [min(1, self.weights[name]) for name in self.steps])[0]

    def chain(self, names: list[str], rng: random.Random) -> Aim:
        """These types one below the other, up to the first that ends a flow."""
        length = next((place + 1 for place, name in enumerate(names) if node_type(name).ends_flow), len(names))
        links = names[:length]
        if length > 1 and {"select", "explore_data"} <= self.weights.keys() and rng.random() < QUIET_SHARE:
            links.insert(rng.randrange(1, length), QUIET_STEP)
        return Aim(chain=tuple(links))

    def sides(self, drawn: Drawn) -> tuple[Side, ...]:
        case, rng = drawn.case, self.rng(drawn.number, "sides")
        if not case.nodes:
            return (Side.API,)
        sides, asked_for = list(self.exporters), drawn.extra_sides
        has_own_modules = any(node.kind in _OWN_MODULES for node in case.nodes)
        if Side.FLOWFRAME in sides and not has_own_modules:
            sides = [side for side in sides if side in SCRIPTS or rng.random() < SAMPLED_SHARE or side in asked_for]
        if drawn.order.guarded and Side.FLOWFRAME in sides:
            sides = [side for side in sides if side in SCRIPTS or not self._is_known_to_break(case, side)]
        if len(drawn.order.guarded) == 1:  # the other script is checked too, unless it would only meet a known bug
            sides = [side for side in sides if side in drawn.order.guarded or not self._meets_a_known_bug(drawn, side)]
        if not self.extra_sides:
            return tuple(sides)
        # The schema of a program's code is the one that Polars predicts, and a wrong one is no fault of Flowfile's.
        polars_predicts = case.program and any(node.type == "polars_code" for node in case.nodes)
        if rng.random() < SCHEMA_SHARE and not polars_predicts:
            sides.append(Side.SCHEMA)
        sampled = [side for side in (Side.SAVED, Side.PUSHED) if rng.random() < ROUND_TRIP_SHARE]
        sides += [side for side in ROUND_TRIPS if side in sampled or side in asked_for]
        if case.program:
            sides.append(Side.API)
        return tuple(sides)

    def _meets_a_known_bug(self, drawn: Drawn, side: Side) -> bool:
        drawn_nodes = [node for node in drawn.case.nodes if node.id in drawn.inputs]
        return any(self.steering.triggered(drawn.case, node, drawn.inputs[node.id], (side,)) for node in drawn_nodes)

    def _is_known_to_break(self, case: Case, side: Side) -> bool:
        """Whether a bug of this side alone lies in the flow as a whole, so that no node can be steered around it."""
        view = NodeView(case, case.nodes[0], [])
        rules = (rule for entry in self.steering.entries if list(entry.exporters) == [side] for rule in entry.rules)
        return any(rule.undo.whole_flow and rule.fits(view) for rule in rules)

    def recipe(self, worker: Worker, base: Worker | None = None) -> Recipe:
        """With a base, a node or a call is kept that only the base accepts: the head may be what is broken."""

        def peek(case: Case) -> list[Profile] | None:
            profiles = _peek(worker, case)
            return _peek(base, case) if profiles is None and base else profiles

        def peek_program(program: list[str], on_polars: bool) -> Profile | None:
            profile = _peek_program(worker, program, on_polars)
            return _peek_program(base, program, on_polars) if profile is None and base and not on_polars else profile

        return Recipe(peek, self.weights, novelties=self.novelties, peek_program=peek_program)

    def fill(self, number: int, order: Order, worker: Worker, recipe: Recipe | None = None) -> Drawn:
        """Draw a case of the kind that was ordered, or any flow if all such cases are too large."""
        recipe = recipe or self.recipe(worker)
        try:
            return self._filled(number, order, worker, recipe)
        except NoExampleError:  # as with wide tables, long lists and several candidates for each node at once
            return self._filled(number, Order(guarded=order.guarded), worker, recipe)

    def _filled(self, number: int, order: Order, worker: Worker, recipe: Recipe) -> Drawn:
        if order.program:
            return Drawn(number, self._program(number, order, worker, recipe), order)
        inputs: dict[int, list[Profile]] = {}

        def avoid(case: Case, node: Node, profiles: list[Profile]) -> bool:
            inputs[node.id] = profiles
            if lacking_for_node(self.flowfile, case, node):
                return True
            return bool(order.guarded) and self.steering.triggered(case, node, profiles, order.guarded)

        peek = partial(_peek_for_remote, recipe.peek) if order.is_remote else recipe.peek
        strategy = flows(replace(recipe, peek=peek, avoid=avoid), order.aim)
        return Drawn(number, example(strategy, f"{self.seed} {number}"), order, inputs)

    def _program(self, number: int, order: Order, worker: Worker, recipe: Recipe) -> Case:
        def avoid(statement: str) -> bool:
            view = NodeView.of_program(Case([], program=[statement]))
            return bool(order.guarded) and self.steering.triggered(view.case, view.node, [], (Side.API,))

        assert recipe.peek_program
        programs = ProgramRecipe(worker.api, recipe.peek_program, avoid, recipe.words, self.flowfile.abilities)
        program = example(statements(programs, also=order.aim.also, wanted=order.calls), f"{self.seed} {number}")
        has_polars_as_oracle = all(is_in_polars(key, worker.api) for key in keys_used(program, worker.api))
        if has_polars_as_oracle and not order.builds:
            return Case([], program=program)
        try:
            return case_from_program(program, worker.build(program)) or Case([], program=program)
        except KilledError as error:
            raise DrawKilledError(Case([], program=program), str(error)) from error


def _peek_program(worker: Worker, program: list[str], on_polars: bool) -> Profile | None:
    try:
        return worker.peek_program(program, on_polars)
    except KilledError as error:
        if on_polars:  # which says nothing about Flowfile
            return None
        raise DrawKilledError(Case([], program=program), str(error)) from error


def is_slow(name: str) -> bool:
    return name in NODE_KINDS and NODE_KINDS[name].weight < SLOW_WEIGHT


def _peek(worker: Worker, case: Case) -> list[Profile] | None:
    try:
        return worker.peek(case)
    except InputError:  # such as a file that its format cannot hold
        return None
    except KilledError as error:
        raise DrawKilledError(case, str(error)) from error


def _peek_for_remote(peek: Callable[[Case], list[Profile] | None], case: Case) -> list[Profile] | None:
    """The local engine may lack a node that the remote one has. Such a node is taken to hand on what it gets."""
    heads = (replace(case, nodes=case.nodes[:length]) for length in range(len(case.nodes), 0, -1))
    return next(filter(None, map(peek, heads)), None)


def _sweep_place(number: int) -> int | None:
    """How many cases of the sweep come before this one; None if it is not one of them."""
    if number < OPENING:
        return None if number % 3 == 2 else number - number // 3
    later, rest = divmod(number - OPENING, SWEEP_EVERY)
    return None if rest else OPENING - OPENING // 3 + later
