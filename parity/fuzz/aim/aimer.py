"""A run by time against a base that differs: it finds the cases that execute the change, and stays near them."""

import itertools
import random
import threading
from collections import Counter, deque
from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from parity.errors import InputError
from parity.flow.case import Case, Node
from parity.flow.node_types import node_type
from parity.fuzz.aim.against import Against
from parity.fuzz.aim.changes import Area, Changes, Function, Line
from parity.fuzz.aim.hints import COLUMN_TYPES
from parity.fuzz.aim.pool import Depth, Pool, Seed, parts_of
from parity.fuzz.aim.replays import Replays
from parity.fuzz.aim.resemblance import Resemblance
from parity.fuzz.aim.screen import screen
from parity.fuzz.plan import Drawn, Order, Plan, is_slow
from parity.fuzz.state import SearchState
from parity.ledger.checker import Checker, Examination
from parity.outcome import About, Arc, Profile, Request
from parity.runner.support import lacking
from parity.sides import CARRIED, Side
from parity.strategies.api.conventions import left_out
from parity.strategies.recipes import Aim, Recipe

FIRST_TRIES = 3  # for each changed function that no case has reached, before anything else
FIRST_SHARE = 0.75  # of the cases, while there are such tries to make
# Where the others come from: before any has come near the change, while the first round of the sweep lasts, and after.
_LOOKING = {"replay": 0.2, "survey": 0.4, "lead": 0.4}
_SURVEYING = {"replay": 0.08, "survey": 0.27, "lead": 0.05, "near": 0.6}
_CLOSING_IN = {"replay": 0.03, "survey": 0.09, "lead": 0.08, "near": 0.8}
SURVEY_CASES = 60
TYPED_SHARE = 0.15  # of the cases near a seed, until its node type has met every column type
# Of the cases near a seed: the first where every fresh case like the seed gets as close, the second where none does.
MUTANT_SHARES = (0.4, 0.75)
RESEMBLING_SHARE = 0.7  # of the fans that are drawn after a seed share its rare options
MAX_FAILING = 10  # cases that showed something new, handed on to the next run
MAX_PIECES = 6  # of a seed that is split
# Some small cases are checked on every side whatever the change, since a package that Flowfile uses can differ too.
FULL_SHARE, SMALL = 0.04, 8
PROGRAM_SHARE = 0.3  # of the survey, where the Python API changed
PROGRAM_SIBLING_SHARE = 0.7  # of the cases after a program; the others are flows of the nodes that it built
CALLED_SHARE = 0.4  # of the cases near a seed give way to the lead, where that names methods
ANY_CALLS_SHARE = 0.3  # of those: the change may lie in an operator, which is no method
CHANGED_BRANCH = 8  # the weight of a branch to or from a changed line, beside the others in its function
MAX_BLIND_EDITS = 3
LEAST_SUSPICION = 0.005  # so that every node of a seed has a chance, and an equal one while nothing is known
_SCAFFOLD = ("manual_input", "read", "explore_data")  # these stand around a node of any type
SCAFFOLD_FACTOR = 1 / 8


@dataclass
class _Aimed(Drawn):
    parent: Seed | None = None  # of a mutant
    whole: Seed | None = None  # of a piece
    like: Seed | None = None  # of a fresh case that was drawn to be like a seed
    arcs: set[Arc] = field(default_factory=set)  # taken while it was screened
    differs: bool = False


class Aimer(Against):
    def __init__(self, plan: Plan, state: SearchState, base: About, changes: Changes) -> None:
        super().__init__(plan, state, base, changes)
        self._pool = Pool()
        self._lock = threading.Lock()
        self._replays = Replays(self.kept, plan.steering.folders)
        self._survey = itertools.count()
        self._surveyed = 0
        self._failing: deque[Case] = deque(maxlen=MAX_FAILING)
        self._resemblance = Resemblance()
        self._pieces: list[_Aimed] = []  # of wide seeds, each with one final node
        self._siblings: Counter[Depth] = Counter()  # by the depth of their seed
        self._siblings_as_close: Counter[Depth] = Counter()
        self._tries: Counter[Function] = Counter()  # of the lead to each one
        self._typed: Counter[str] = Counter()  # how many column types each node type has met
        self._column_types = plan.dice(0, "types").sample(COLUMN_TYPES, len(COLUMN_TYPES))
        self._screened_lines: set[Line] = set()
        self._lines_of: dict[Side, set[Line]] = {side: set() for side in CARRIED}
        self._same_polars = base.polars == plan.releases[0].polars

    def draw(self, number: int, checker: Checker) -> Drawn:
        dice = self.plan.dice(number, "aim")
        with self._lock:
            if self._pieces:
                return replace(self._pieces.pop(), number=number)
            seed = self._pool.pick(dice) if self._pool else None
            function = self._least_tried()
        source = self._source(function, dice)
        if source == "replay" and (case := self._replay()):
            return _Aimed(number, case, Order())
        if source == "near" and (called := self._called_by_name(checker, dice)):
            source, function = "lead", called
        if seed and (source == "near" or (source == "lead" and function is None)):
            return self._near(seed, number, checker, dice)
        order: Order | None = None
        sides: tuple[Side, ...] = ()
        if source == "lead":
            order = self.following(function, number, checker.worker.api, dice, self.changes.unreached())
            if function:
                self._tries[function] += 1
                sides = self.hints.lead(function, checker.worker.api).sides
        order = self.varied(order or self._surveying(checker, dice), dice, seed.order.aim.also if seed else ())
        case = self.plan.fill(number, order, checker.worker, self._recipe_for(order, checker)).case
        return _Aimed(number, case, order, extra_sides=sides)

    def _least_tried(self) -> Function | None:
        """Of the reachable functions with changed lines that no case has executed. Those with the most go first."""
        missed = self.changes.unreached()
        in_turn = sorted(missed, key=lambda function: (self._tries[function], -missed[function], function))
        return next((function for function in in_turn if self.changes.callers(function).is_reachable), None)

    def _called_by_name(self, checker: Checker, dice: random.Random) -> Function | None:
        """Now and then, a changed function that known methods run. No seed comes closer to it than a fresh call."""
        function = dice.choice(self.changes.functions) if self.changes.functions else None
        has_calls = function and self.plan.programs and self.hints.lead(function, checker.worker.api).calls
        return function if has_calls and dice.random() < CALLED_SHARE else None

    def _source(self, unreached: Function | None, dice: random.Random) -> str:
        if unreached and self._tries[unreached] < FIRST_TRIES and dice.random() < FIRST_SHARE:
            return "lead"
        if not self._pool:
            shares = _LOOKING
        elif self._surveyed < SURVEY_CASES and not self.hints.names_its_node_type:
            shares = _SURVEYING
        else:
            shares = _CLOSING_IN
        return dice.choices(list(shares), list(shares.values()))[0]

    def _near(self, seed: Seed, number: int, checker: Checker, dice: random.Random) -> Drawn:
        """The next column type for the seed's node type, a mutant of the seed, or a fresh case that is like it."""
        if not seed.case.program:
            kind = self._target(seed.case, dice).kind
            if kind in self.plan.weights and self._typed[kind] < len(COLUMN_TYPES) and dice.random() < TYPED_SHARE:
                dtype = self._column_types[self._typed[kind] % len(COLUMN_TYPES)]
                self._typed[kind] += 1
                typed = self.on_column_type(dtype, Order(self.plan.fan(kind, number)), number, checker)
                return _Aimed(number, typed.case, typed.order)
            if dice.random() < self._mutant_share(seed):
                return self._mutant(seed, number, checker, dice)
        order = self.varied(self._sibling(seed, number, checker, dice), dice, seed.order.aim.also)
        recipe = self._recipe_for(order, checker)
        if order.aim.fan and not seed.is_wide and dice.random() < RESEMBLING_SHARE:
            aim, recipe = self._resemblance.asked_for(seed.case, order.aim, recipe, dice)
            order = replace(order, aim=aim)
        return _Aimed(number, self.plan.fill(number, order, checker.worker, recipe).case, order, like=seed)

    def _mutant_share(self, seed: Seed) -> float:
        reached = (self._siblings_as_close[seed.depth] + 1) / (self._siblings[seed.depth] + 2)
        least, most = MUTANT_SHARES
        return most - reached * (most - least)

    def _mutant(self, seed: Seed, number: int, checker: Checker, dice: random.Random) -> Drawn:
        if seed.is_wide and not seed.is_split:
            seed.is_split = True
            pieces = [seed.case.upstream([node.id]) for node in seed.case.finals()[-MAX_PIECES:]]
            first, *others = (_Aimed(number, piece, seed.order, whole=seed) for piece in pieces)
            with self._lock:
                self._pieces += others
            return first
        target, features = self._target(seed.case, dice), self.features(dice, seed.order.aim.also)
        rows_matter = seed.depth == Depth.DIFFERS or self.changes.areas != {Area.EXPORTER}
        mutant = self.mutator(number, checker).mutant(seed.case, target, features, rows_matter)
        return _Aimed(number, mutant, seed.order, parent=seed)

    def _recipe_for(self, order: Order, checker: Checker) -> Recipe:
        """The engine need not be asked whether it accepts the nodes of a fan, unless one could end a whole script."""
        recipe = self.recipe(checker)
        if Area.FRAME in self.changes.areas:
            return recipe

        def peek(case: Case) -> list[Profile] | None:
            last = case.nodes[-1]
            return [] if last.kind == order.aim.fan and not last.routes else recipe.peek(case)

        return replace(recipe, peek=peek)

    def recipe(self, checker: Checker) -> Recipe:
        recipe = super().recipe(checker)
        weights = {name: weight for name, weight in recipe.weights.items() if self._is_worth_its_time(name)}
        return replace(recipe, weights=weights or recipe.weights)

    def _is_worth_its_time(self, name: str) -> bool:
        return not is_slow(name) or name in self.hinted_types or not self._pool

    def _replay(self) -> Case | None:
        case = self._replays.take(lambda name: self._pool.affinity(name) + (name in self.hinted_types))
        if case is None or lacking(self.plan.releases[0], case):
            return None
        is_wanted = all(node.kind in self.plan.weights or not node.inputs for node in case.nodes)  # --node
        return case if is_wanted else None

    def _surveying(self, checker: Checker, dice: random.Random) -> Order:
        if Area.FRAME in self.changes.areas and self.plan.programs and dice.random() < PROGRAM_SHARE:
            return self.calling((), checker.worker.api, dice)
        self._surveyed = next(self._survey)
        order = self.plan.order(self._surveyed)
        named = filter(None, (order.aim.fan, *order.aim.chain))
        # A changed line that no case has executed yet may well belong to a slow type.
        if all(map(self._is_worth_its_time, named)) or self.changes.unreached():
            return order
        return Order()

    def _sibling(self, seed: Seed, number: int, checker: Checker, dice: random.Random) -> Order:
        """A fresh case that is like the seed: around the same node type, or ordered in the same way."""
        if seed.case.program and (not seed.case.nodes or dice.random() < PROGRAM_SIBLING_SHARE):
            api = checker.worker.api
            keys = [key for key in sorted(parts_of(seed.case)) if key in api and not left_out(api[key])]
            if not keys or dice.random() < ANY_CALLS_SHARE:
                return self.calling((), api, dice)
            weights = [self._pool.suspicion(key) + LEAST_SUSPICION for key in keys]
            return self.calling(dice.choices(keys, weights, k=2), api, dice)
        target = self._target(seed.case, dice)
        shape = dice.choices(("fan", "again", "above", "below"), (5, 3, 1, 1))[0]
        if target.kind not in self.plan.weights or (shape == "again" and not seed.order.aim.fan):
            return replace(seed.order, aim=Aim(chain=seed.order.aim.chain))
        if shape == "above" and target.kind in self.plan.steps:
            steps = [name for name in self.plan.steps if not node_type(name).ends_flow]
            if steps:
                return Order(self.plan.chain([dice.choice(steps), target.kind], dice))
        if shape == "below" and self.plan.steps:
            return Order(self.plan.chain([target.kind, self.plan.neighbour(dice)], dice))
        return Order(self.plan.fan(target.kind, number))

    def _target(self, case: Case, dice: random.Random) -> Node:
        """The node of a case that is most likely to be what brings it near the change."""
        weights = []
        for node in case.nodes:
            weight = self._pool.suspicion(node.kind) + LEAST_SUSPICION
            is_scaffold = node.type in _SCAFFOLD and node.type not in self.hinted_types
            weights.append(weight * SCAFFOLD_FACTOR if is_scaffold else weight)
        return dice.choices(case.nodes, weights)[0]

    def request(self, drawn: Drawn, checker: Checker) -> Request | None:
        assert isinstance(drawn, _Aimed)
        assert checker.base is not None
        dice = self.plan.dice(drawn.number, "screen")
        if self.changes.functions:  # so that a side is checked as often as the change lies in its code
            drawn.extra_sides += self.hints.lead(dice.choice(self.changes.functions), checker.worker.api).sides
        drawn.extra_sides += tuple(side for side in CARRIED if self._has_lines_of_its_own(side))
        full = super().request(drawn, checker)
        assert full is not None
        is_sample = len(drawn.case.nodes) <= SMALL and dice.random() < FULL_SHARE
        if is_sample or not self._same_polars:
            return full
        screened = screen(checker.worker, checker.base, drawn.case, full.sides, self.changes, dice)
        drawn.arcs, drawn.differs = screened.arcs, screened.code_differs
        self._screened_lines |= self.changes.executed_by(screened.arcs)
        carried = [side for side in full.sides if side in CARRIED and self._differs_when_carried(drawn, side, checker)]
        sides = tuple(dict.fromkeys((*screened.differing, *carried)))
        return Request(sides) if sides else None

    def _has_lines_of_its_own(self, side: Side) -> bool:
        """Whether it has executed a changed line that no export and no run of the engine has."""
        return not self._lines_of[side] <= self._screened_lines

    def _differs_when_carried(self, drawn: _Aimed, side: Side, checker: Checker) -> bool:
        """These sides need no screen, since they rarely differ from the engine at all."""
        try:
            result = checker.look(drawn.case, Request((side,), trace=self.changes.watched))
        except InputError:
            return False
        drawn.arcs = drawn.arcs | result.arcs
        self._lines_of[side] = self._lines_of[side] | self.changes.executed_by(result.arcs)
        return bool(result.outcomes[side].causes)

    def learn(self, drawn: Drawn, examination: Examination | None) -> None:
        assert isinstance(drawn, _Aimed)
        arcs = drawn.arcs | (examination.result.arcs if examination else set())
        self.changes.note(arcs)
        depth = Depth.NEAR if arcs else None
        if drawn.differs:
            depth = Depth.DIFFERS
        elif any(map(self.changes.touches, arcs)):
            depth = Depth.EXECUTED
        with self._lock:
            self._pool.count(drawn.case, depth)
            if drawn.like:
                self._siblings[drawn.like.depth] += 1
                self._siblings_as_close[drawn.like.depth] += (depth or 0) >= drawn.like.depth
            if drawn.whole and (depth or 0) >= drawn.whole.depth > Depth.NEAR:
                self._pieces = [piece for piece in self._pieces if piece.whole is not drawn.whole]
            if examination and any(not failure.cause.is_remark for failure in examination.failures):
                self._failing.append(drawn.case)  # its mutants would only find the same again
            elif depth:
                seed = _seed(drawn, depth, examination)
                self._pool.add(seed, self._marks(seed, arcs))

    def _marks(self, seed: Seed, arcs: set[Arc]) -> dict[Hashable, float]:
        marks: dict[Hashable, float] = {arc: CHANGED_BRANCH for arc in sorted(arcs) if self.changes.touches(arc)}
        # In a wide case, the other branches may be those of nodes that came nowhere near a changed line.
        if not marks or not seed.is_wide:
            marks = dict.fromkeys(sorted(arcs), 1) | marks
        # A helper that many node types share may be wrong for only one of them.
        marks[seed.order.aim.fan or seed.order.program] = 2
        return marks

    def handed_on(self) -> SearchState:
        cases = [*self._failing, *self._pool.best()] or self.kept
        return self.state.keeping(cases, self.plan.releases[0].version)


def _seed(drawn: _Aimed, depth: Depth, examination: Examination | None) -> Seed:
    if examination is None:
        blind_edits = drawn.parent.blind_edits + 1 if drawn.parent else 0
        return Seed(drawn.case, drawn.order, depth, blind_edits <= MAX_BLIND_EDITS, blind_edits)
    verdicts = [outcome.verdict for outcome in examination.result.outcomes.values()]
    sound = any(verdict.agrees for verdict in verdicts) and not any(verdict.diverges for verdict in verdicts)
    return Seed(drawn.case, drawn.order, depth, sound)
