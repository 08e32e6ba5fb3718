"""A run by time against a base that differs: it finds the cases that execute the change, and stays near them."""

import itertools
import random
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace

from parity.check.checker import Checker
from parity.check.examination import Examination
from parity.errors import InputError
from parity.flow import freezing
from parity.flow.case import Case, Node, places
from parity.flow.node_types import node_type
from parity.flow.program_text import calls_in
from parity.flow.signatures import Api
from parity.fuzz.aim.against import KEPT_SHARE, Against
from parity.fuzz.aim.changes import Area, Changes, Line
from parity.fuzz.aim.goals import Goal, Goals
from parity.fuzz.aim.hints import COLUMN_TYPES
from parity.fuzz.aim.pins import Pins
from parity.fuzz.aim.pool import Depth, Seed
from parity.fuzz.aim.screen import Screened, screen
from parity.fuzz.plan import Drawn, Order, Plan, is_slow
from parity.fuzz.state import SearchState
from parity.outcome import About, Arc, Profile, Request
from parity.runner.support import lacking
from parity.sides import ROUND_TRIPS, Side
from parity.strategies.api.conventions import left_out
from parity.strategies.recipes import Aim, Preference, Recipe

FIRST_TRIES = 3  # of the lead to a function with changed lines that no case has reached, before anything else
TRIES_OF_A_TYPE = 6  # that is new or changed, and that no case has got compared
FIRST_SHARE = 0.75  # of the cases, while there are such tries to make
# Where the others come from: before any has come near the change, while the first round of the sweep lasts, and after.
_SEARCHING = {"survey": 0.55, "lead": 0.45}
_SURVEYING = {"survey": 0.35, "lead": 0.05, "near": 0.6}
_CLOSING_IN = {"survey": 0.12, "lead": 0.08, "near": 0.8}
SURVEY_CASES = 60
TYPED_SHARE = 0.15  # of the cases near a seed, until its node type has met every column type
PIN_SHARE = 0.15  # of the cases near a seed, until the corpus has no more flows with its node type
ALIKE_SHARE = 0.7  # of the fans after a seed prefer one of its options
ALIKE_CANDIDATES = 12
MUTANT_SHARE = 0.55  # of the cases near a seed; the others are fresh ones like it
# Of the cases near a seed: a line that ran may show its effect only in some later nodes.
CONSUMERS_SHARES = {Depth.NEAR: 0, Depth.EXECUTED: 0.2, Depth.DIFFERS: 0.15, Depth.INSIDE: 0.7}
MAX_FAILING = 10  # cases that showed something new, handed on to the next run
MAX_PIECES = 8  # of a seed that is split
# Some small cases are checked on every side whatever the change, since a package that Flowfile uses can differ too.
FULL_SHARE, SMALL = 0.04, 8
PROGRAM_SHARE = 0.6  # of the survey for a function of the Python API
PROGRAM_SIBLING_SHARE = 0.7  # of the cases after a program; the others are flows of the nodes that it built
CALLED_SHARE = 0.4  # of the cases near a seed give way to the lead, where that names methods
ANY_CALLS_SHARE = 0.3  # of those: the change may lie in what joins the calls, such as a condition
_SCAFFOLD = ("manual_input", "read", "explore_data")  # these stand around a node of any type
SCAFFOLD_FACTOR = 1 / 8
LAST_NODE_FACTOR = 3  # a seed is cut off below the first node that reaches the change


@dataclass(kw_only=True)
class _Aimed(Drawn):
    goal: Goal
    drawn_at: float = 0  # on the aimer's clock
    whole: Seed | None = None  # of a piece
    screened: Screened = field(default_factory=Screened)


class Aimer(Against):
    mutates_changed_cases = True

    def __init__(
        self, plan: Plan, state: SearchState, base: About, changes: Changes, clock: Callable[[], float] = time.monotonic
    ) -> None:
        """The `clock` gives the seconds that the goals share, so the cases depend on it as well as on the seed."""
        super().__init__(plan, state, base, changes)
        self._clock = clock
        self._goals = Goals(changes)
        self._lock = threading.Lock()
        self._replays = deque(case for case in self.kept if self._is_wanted(case))
        self._pins = Pins(plan.steering.folders, plan.rng(0, "pins"))
        self._untried = deque([name for name in sorted(self.uncompared) if name in plan.weights] * TRIES_OF_A_TYPE)
        self._survey = itertools.count()
        self._surveyed = 0
        self._failing: deque[Case] = deque(maxlen=MAX_FAILING)
        self._pieces: list[_Aimed] = []  # of seeds, each with one final node
        self._typed: Counter[str] = Counter()  # how many column types each node type has met
        self._column_types = plan.rng(0, "types").sample(COLUMN_TYPES, len(COLUMN_TYPES))
        self._screened_lines: set[Line] = set()
        self._lines_of: dict[Side, set[Line]] = {side: set() for side in ROUND_TRIPS}
        self._same_polars = base.polars == plan.flowfile.polars

    def draw(self, number: int, checker: Checker) -> Drawn:
        began = self._clock()
        with self._lock:
            piece = self._pieces.pop() if self._pieces else None
            goal = piece.goal if piece else self._goals.next()
        try:
            drawn = replace(piece, number=number) if piece else self._towards(goal, number, checker)
        finally:  # a case that hangs while it is drawn is never learnt from
            goal.seconds += self._clock() - began
        drawn.drawn_at = self._clock()
        return drawn

    def _towards(self, goal: Goal, number: int, checker: Checker) -> _Aimed:
        rng, api = self.plan.rng(number, "aim"), checker.worker.api
        with self._lock:
            if self._replays and rng.random() < KEPT_SHARE:
                return _Aimed(number, self._replays.popleft(), Order(), goal=goal)
            seed = goal.pool.pick(rng) if goal.pool else None
            untried = self._untried.popleft() if self._untried and number % 2 else None
        if untried and untried in self.uncompared:
            return self._fresh(goal, Order(self.plan.fan(untried, number), self.plan.exporters), number, checker)
        source = self._source(goal, rng)
        if source == "near" and self._is_called_by_name(goal, api) and rng.random() < CALLED_SHARE:
            source = "lead"
        elif seed and (source == "near" or (source == "lead" and self._has_followed_its_lead(goal, api))):
            return self._near(goal, seed, number, checker, rng)
        order = None
        if source == "lead":
            order = self._another_way(goal, number, api, rng)
            order = order or self.following(goal.function, number, api, rng, self.changes.unreached())
            goal.leads_followed += 1
        order = self.varied(order or self._surveying(goal, api, rng), rng, seed.order.aim.also if seed else ())
        return self._fresh(goal, order, number, checker)

    def _another_way(self, goal: Goal, number: int, api: Api, rng: random.Random) -> Order | None:
        """A case for code that the plain lead cannot reach, or has not reached. None if it is that lead's turn."""
        function = goal.function
        if function is None:
            return None
        if function.is_of_the_remote_engine:
            return self.on_remote_engine(function, number, api, rng)
        if not (goal.unreached_lines and goal.leads_followed):
            return None
        this_try = goal.leads_followed + 1
        if this_try % FIRST_TRIES == 0 and self.changes.may_need_the_remote_engine(function):
            return self.on_remote_engine(function, number, api, rng)
        if this_try % 2 == 0:  # the other tries stay with the plain lead
            return self.below_a_mentioned_type(function, api, rng)
        return None

    def _has_followed_its_lead(self, goal: Goal, api: Api) -> bool:
        """A helper that many node types share may be wrong for only one of them."""
        callers = self.hints.lead(goal.function, api).node_types if goal.function else ()
        return not goal.unreached_lines and len(callers) <= 1

    def _is_called_by_name(self, goal: Goal, api: Api) -> bool:
        """Whether known methods run it. No seed then comes closer to it than a fresh call."""
        return bool(goal.function and self.plan.programs and self.hints.lead(goal.function, api).calls)

    def _source(self, goal: Goal, rng: random.Random) -> str:
        if goal.unreached_lines and goal.leads_followed < FIRST_TRIES and rng.random() < FIRST_SHARE:
            return "lead"
        if not goal.pool:
            shares = _SEARCHING
        elif self._surveyed < SURVEY_CASES and not self.hints.names_its_node_type:
            shares = _SURVEYING
        else:
            shares = _CLOSING_IN
        return rng.choices(list(shares), list(shares.values()))[0]

    def _near(self, goal: Goal, seed: Seed, number: int, checker: Checker, rng: random.Random) -> _Aimed:
        """A pin or the next column type for the seed's node type, a mutant of the seed, or a fresh case like it."""
        if seed.case.nodes and rng.random() < PIN_SHARE and (pin := self._pin(self._target(seed.case, rng).kind)):
            return _Aimed(number, pin, Order(), goal=goal)
        if seed.case.nodes and rng.random() < CONSUMERS_SHARES[seed.depth]:
            target = seed.case.nodes[-1] if seed.depth is Depth.INSIDE else self._target(seed.case, rng)
            return _Aimed(number, self.mutator(number, checker).consumed(seed.case, target), seed.order, goal=goal)
        if not seed.case.program:
            kind = self._target(seed.case, rng).kind
            if kind in self.plan.weights and self._typed[kind] < len(COLUMN_TYPES) and rng.random() < TYPED_SHARE:
                dtype = self._column_types[self._typed[kind] % len(COLUMN_TYPES)]
                self._typed[kind] += 1
                typed = self.on_column_type(dtype, Order(self.plan.fan(kind, number)), number, checker)
                return _Aimed(number, typed.case, typed.order, goal=goal)
            if rng.random() < MUTANT_SHARE:
                return self._mutant(goal, seed, number, checker, rng)
        order = self.varied(self._sibling(seed, number, checker.worker.api, rng), rng, seed.order.aim.also)
        models = [node for node in seed.case.nodes if node.kind == order.aim.fan]
        is_alike = models and not seed.is_wide and rng.random() < ALIKE_SHARE
        prefers = self._shares_an_option(rng.choice(models), rng) if is_alike else None
        if prefers:
            order = replace(order, aim=replace(order.aim, turn=None, candidates=ALIKE_CANDIDATES))
        return self._fresh(goal, order, number, checker, prefers)

    def _pin(self, kind: str) -> Case | None:
        with self._lock:
            pin = self._pins.take(kind)
        return pin if pin and self._is_wanted(pin) and not lacking(self.plan.flowfile, pin) else None

    def _shares_an_option(self, model: Node, rng: random.Random) -> Preference | None:
        """The more options a setting has, as an operator does, the less likely a fresh node is to meet the model's."""
        options = self.plan.flowfile.settings.get(model.type, {})
        choices = [(place.name, place.value) for place in places(model.settings) if options.get(place.name)]
        if not choices:
            return None
        (wanted,) = rng.choices(choices, [len(options[name]) for name, _ in choices])
        return lambda node, _: any((place.name, place.value) == wanted for place in places(node.settings))

    def _mutant(self, goal: Goal, seed: Seed, number: int, checker: Checker, rng: random.Random) -> _Aimed:
        if not seed.is_split and (heads := seed.heads()):
            seed.is_split = True
            first, *others = (_Aimed(number, head, seed.order, goal=goal, whole=seed) for head in heads[:MAX_PIECES])
            with self._lock:
                self._pieces += reversed(others)
            return first
        target, features = self._target(seed.case, rng), self.features(rng, seed.order.aim.also)
        rows_matter = seed.depth == Depth.DIFFERS or self.changes.areas != {Area.EXPORTER}
        mutant = self.mutator(number, checker).mutant(seed.case, target, features, rows_matter)
        return _Aimed(number, mutant, seed.order, goal=goal)

    def _fresh(
        self, goal: Goal, order: Order, number: int, checker: Checker, prefers: Preference | None = None
    ) -> _Aimed:
        """The engine need not be asked whether it accepts the nodes of a fan, unless one could end a whole script."""
        recipe = self.recipe(checker)

        def peek(case: Case) -> list[Profile] | None:
            last = case.nodes[-1]
            is_familiar = last.kind == order.aim.fan and last.kind not in self.new_types
            goes_unseen = is_familiar and not last.routes and Area.FRAME not in self.changes.areas
            return [] if goes_unseen else recipe.peek(case)

        drawn = self.plan.fill(number, order, checker.worker, replace(recipe, peek=peek, prefers=prefers))
        return _Aimed(number, drawn.case, order, goal=goal)

    def recipe(self, checker: Checker) -> Recipe:
        recipe = super().recipe(checker)
        weights = {name: weight for name, weight in recipe.weights.items() if self._is_worth_its_time(name)}
        return replace(recipe, weights=weights or recipe.weights)

    def _is_worth_its_time(self, name: str) -> bool:
        return not is_slow(name) or name in self.hinted_types or not self._goals.has_seeds

    def _is_wanted(self, case: Case) -> bool:
        """Whether it keeps to the node types of --node."""
        return all(node.kind in self.plan.weights or not node.inputs for node in case.nodes)

    def _surveying(self, goal: Goal, api: Api, rng: random.Random) -> Order:
        areas = {Area.of(goal.function.file)} if goal.function else self.changes.areas
        if Area.FRAME in areas and self.plan.programs and rng.random() < PROGRAM_SHARE:
            return self.calling((), api, rng)
        self._surveyed = next(self._survey)
        order = self.plan.order(self._surveyed)
        named = filter(None, (order.aim.fan, *order.aim.chain))
        # A changed line that no case has executed yet may well belong to a slow type.
        if all(map(self._is_worth_its_time, named)) or self.changes.unreached():
            return order
        return Order()

    def _sibling(self, seed: Seed, number: int, api: Api, rng: random.Random) -> Order:
        """A fresh case that is like the seed: around the same node type, or ordered in the same way."""
        if seed.case.program and (not seed.case.nodes or rng.random() < PROGRAM_SIBLING_SHARE):
            keys = [call.key for call in calls_in(seed.case.program) if call.key in api and not left_out(api[call.key])]
            if not keys or rng.random() < ANY_CALLS_SHARE:
                return self.calling((), api, rng)
            return self.calling(rng.choices(keys, k=2), api, rng)
        target = self._target(seed.case, rng)
        shape = rng.choices(("fan", "again", "above", "below"), (5, 3, 1, 1))[0]
        if target.kind not in self.plan.weights or (shape == "again" and not seed.order.aim.fan):
            return replace(seed.order, aim=Aim(chain=seed.order.aim.chain))
        links = [name for name in self.plan.steps if not node_type(name).ends_flow]
        if shape == "above" and target.kind in self.plan.steps and links:
            return Order(self.plan.chain([rng.choice(links), target.kind], rng))
        if shape == "below" and self.plan.steps:
            return Order(self.plan.chain([target.kind, self.plan.neighbour(rng)], rng))
        return Order(self.plan.fan(target.kind, number))

    def _target(self, case: Case, rng: random.Random) -> Node:
        """A node of a case that may be what brings it near the change."""
        scaffold = set(_SCAFFOLD).difference(self.hinted_types)
        weights = [SCAFFOLD_FACTOR if node.type in scaffold else 1.0 for node in case.nodes]
        weights[-1] *= LAST_NODE_FACTOR
        return rng.choices(case.nodes, weights)[0]

    def request(self, drawn: Drawn, checker: Checker) -> Request | None:
        assert isinstance(drawn, _Aimed)
        assert checker.base is not None
        rng = self.plan.rng(drawn.number, "screen")
        if drawn.goal.function:
            drawn.extra_sides += self.hints.lead(drawn.goal.function, checker.worker.api).sides
        drawn.extra_sides += tuple(side for side in ROUND_TRIPS if self._has_lines_of_its_own(side))
        full = super().request(drawn, checker)
        assert full is not None
        is_sample = len(drawn.case.nodes) <= SMALL and rng.random() < FULL_SHARE
        # A screen runs both engines, which is nearly all that a remote case costs.
        if is_sample or drawn.case.engine == "remote" or not self._same_polars:
            return full
        screened = drawn.screened = screen(checker.worker, checker.base, drawn.case, full.sides, self.changes, rng)
        self._screened_lines |= self.changes.executed_by(screened.arcs)
        round_trips = [side for side in full.sides if side in ROUND_TRIPS]
        differing = [side for side in round_trips if self._differs_after_a_round_trip(drawn, side, checker)]
        sides = (*screened.differing, *differing)
        return Request(sides) if sides else None

    def _has_lines_of_its_own(self, side: Side) -> bool:
        """Whether it has executed a changed line that no export and no run of the engine has."""
        return not self._lines_of[side] <= self._screened_lines

    def _differs_after_a_round_trip(self, drawn: _Aimed, side: Side, checker: Checker) -> bool:
        """These sides need no screen, since they rarely differ from the engine at all."""
        try:
            result = checker.compare(drawn.case, Request((side,), trace=self.changes.watched))
        except InputError:
            return False
        drawn.screened.arcs |= result.arcs
        self._lines_of[side] = self._lines_of[side] | self.changes.executed_by(result.arcs)
        return bool(result.outcomes[side].causes)

    def learn(self, drawn: Drawn, examination: Examination | None) -> None:
        assert isinstance(drawn, _Aimed)
        super().learn(drawn, examination)
        arcs = drawn.screened.arcs | (examination.result.arcs if examination else set())
        has_failed = examination is not None and any(not one.cause.is_warning for one in examination.failures)
        with self._lock:
            drawn.goal.seconds += self._clock() - drawn.drawn_at
            reached = self._goals.note(arcs, drawn.screened.code_differs)
            depth = reached[drawn.goal].depth if drawn.goal in reached else 0
            if drawn.whole and depth >= drawn.whole.depth > Depth.NEAR:
                self._pieces = [piece for piece in self._pieces if piece.whole is not drawn.whole]
            if has_failed:
                self._failing.append(drawn.case)  # its mutants would only find the same again
                return
            if drawn.order.is_remote:  # its mutants would take seconds each
                return
            seeds = {
                depth: Seed(drawn.case, drawn.order, depth, _is_sound(examination), is_split=bool(drawn.whole))
                for depth in Depth
            }
            for goal, reach in reached.items():
                goal.pool.add(seeds[reach.depth], self._marks(seeds[reach.depth], reach.arcs))
            if (node := drawn.screened.differs_inside) is not None:
                head = replace(drawn.case.upstream([node]), program=[])
                drawn.goal.pool.add(Seed(head, drawn.order, Depth.INSIDE), [head.node(node).kind])
            for changed in examination.changed if examination else ():
                small = freezing.with_editable_frames(changed.cause.case) or changed.cause.case
                drawn.goal.pool.add(Seed(small, Order(), Depth.DIFFERS), [changed.cause.signature])

    def _marks(self, seed: Seed, arcs: set[Arc]) -> list[Hashable]:
        # In a wide case, the other branches may be those of nodes that came nowhere near a changed line.
        changed = sorted(filter(self.changes.touches, arcs)) if seed.is_wide else []
        # A helper that many node types share may be wrong for only one of them.
        return [*(changed or sorted(arcs)), seed.order.aim.fan or seed.order.program]

    def handed_on(self) -> SearchState:
        cases = [*self._failing, *self._goals.best_cases()] or self.kept
        return self.state.keeping(cases, self.plan.flowfile.version)


def _is_sound(examination: Examination | None) -> bool:
    """A case that the screen has let pass is taken to be."""
    if examination is None:
        return True
    verdicts = [outcome.verdict for outcome in examination.result.outcomes.values()]
    return any(verdict.agrees for verdict in verdicts) and not any(verdict.diverges for verdict in verdicts)
