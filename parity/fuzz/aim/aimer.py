"""A run by time against a base that differs: it finds the cases that execute the change, and stays near them."""

import itertools
import random
import threading
from collections import Counter, deque
from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from parity.flow.case import Case, Node
from parity.flow.node_types import node_type
from parity.fuzz.aim.against import Against
from parity.fuzz.aim.changes import Area, Changes
from parity.fuzz.aim.hints import Hints
from parity.fuzz.aim.mutations import Mutator
from parity.fuzz.aim.pool import Depth, Pool, Seed, parts_of
from parity.fuzz.aim.replays import Replays
from parity.fuzz.aim.resemblance import Resemblance
from parity.fuzz.aim.screen import screen
from parity.fuzz.plan import Drawn, Order, Plan, is_slow
from parity.fuzz.state import SearchState
from parity.ledger.checker import Checker, Examination
from parity.outcome import About, Arc, Profile, Request
from parity.runner.support import lacking, lacking_for_node
from parity.strategies.api.conventions import left_out
from parity.strategies.features import FEATURES
from parity.strategies.recipes import Aim, Recipe

# Where a case comes from: before any has come near the change, while the first round of the sweep lasts, and after.
_LOOKING = {"replay": 0.2, "survey": 0.4, "hinted": 0.4}
_SURVEYING = {"replay": 0.08, "survey": 0.3, "near": 0.62}
_CLOSING_IN = {"replay": 0.03, "survey": 0.1, "near": 0.87}
SURVEY_CASES = 60
# Of the cases near a seed: the first where every fresh case like the seed gets as close, the second where none does.
MUTANT_SHARES = (0.4, 0.75)
RESEMBLING_SHARE = 0.7  # of the fans that are drawn after a seed share its rare options
MAX_FAILING = 10  # cases that showed something new, handed on to the next run
MAX_PIECES = 6  # of a seed that is split
# Some small cases are checked on every side whatever the change, since a package that Flowfile uses can differ too.
FULL_SHARE, SMALL = 0.04, 8
GUARDED_SHARE = 0.5  # the change may lie behind a known bug's trigger
PROGRAM_SHARE = 0.3  # of the survey, where the Python API changed
PROGRAM_SIBLING_SHARE = 0.7  # of the cases after a program; the others are flows of the nodes that it built
FEATURE_PULL, MAX_FEATURE_SHARE = 3, 0.15  # rare features are switched on this much more often, up to that share
RICHNESS = (0.3, 0.7, 1.6)  # factors on those shares: some faults need a plain case, and some several features at once
INHERITED_SHARE = 0.6  # of a seed's features, in the cases drawn after it
CHANGED_BRANCH = 8  # the weight of a branch to or from a changed line, beside the others in its function
HINTED_TYPE_SHARE = 0.6  # of the cases get a column of a type that the changed code names
MAX_BLIND_EDITS = 3
BUILT_SHARE = 0.25  # of the programs are also checked as the flow that they build, which costs several times as much
_SCAFFOLD = ("manual_input", "read", "explore_data")  # these stand around a node of any type
CANDIDATES = 3  # versions of each node, of which the one that best fits the change is tried first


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
        self._hints = Hints(changes, plan.releases[0], plan.weights)
        self._hinted = [*self.new_types, *self._hints.node_types]
        self._same_polars = base.polars == plan.releases[0].polars

    def draw(self, number: int, checker: Checker) -> Drawn:
        dice = self.plan.dice(number, "aim")
        with self._lock:
            if self._pieces:
                return replace(self._pieces.pop(), number=number)
            seed = self._pool.pick(dice) if self._pool else None
        source = self._source(dice)
        if source == "replay" and (case := self._replay()):
            return _Aimed(number, case, Order())
        if source == "near" and seed and not seed.case.program and dice.random() < self._mutant_share(seed):
            return self._mutant(seed, number, checker, dice)
        like = seed if source == "near" else None
        if like:
            order = self._sibling(like, number, dice)
        elif self._hinted and source == "hinted":
            order = Order(self.plan.fan(dice.choice(self._hinted), number))
        else:
            order = self._surveying(dice)
        aim = replace(order.aim, also=self._features(dice, seed), candidates=dice.choice((1, CANDIDATES)))
        if self._hints.column_types and dice.random() < HINTED_TYPE_SHARE:
            aim = replace(aim, types=(dice.choice(self._hints.column_types),))
        recipe = self._recipe_for(order, checker)
        if like and aim.fan and not like.is_wide and dice.random() < RESEMBLING_SHARE:
            aim, recipe = self._resemblance.asked_for(like.case, aim, recipe, dice)
        order = replace(order, aim=aim, guarded=self.plan.guarded(dice, GUARDED_SHARE))
        if order.program:
            callable_keys = {key for key, method in checker.worker.api.items() if not left_out(method)}
            calls = [key for key in sorted(callable_keys) if key in order.calls or key.split(".")[1] in order.calls]
            builds = self.changes.areas != {Area.FRAME} or dice.random() < BUILT_SHARE
            order = replace(order, calls=tuple(dice.choices(calls, k=4) if calls else ()), builds=builds)
        return _Aimed(number, self.plan.fill(number, order, checker.worker, recipe).case, order, like=like)

    def _source(self, dice: random.Random) -> str:
        if not self._pool:
            shares = _LOOKING
        elif self._surveyed < SURVEY_CASES and not self._hints.names_its_node_type:
            shares = _SURVEYING
        else:
            shares = _CLOSING_IN
        return dice.choices(list(shares), list(shares.values()))[0]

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
        mutator = Mutator(self.plan, self.recipe(checker), number, self.changes.names_read)
        rows_matter = seed.depth == Depth.DIFFERS or self.changes.areas != {Area.EXPORTER}
        mutant = mutator.mutant(seed.case, self._target(seed.case, dice), self._features(dice, seed), rows_matter)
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
        return replace(
            recipe,
            weights=weights or recipe.weights,
            words=self.changes.words,
            functions=self._hints.functions,
            score=self._fit,
        )

    def _is_worth_its_time(self, name: str) -> bool:
        return not is_slow(name) or name in self._hinted or not self._pool

    def _replay(self) -> Case | None:
        case = self._replays.take(lambda name: self._pool.affinity(name) + (name in self._hinted))
        if case is None or lacking(self.plan.releases[0], case):
            return None
        is_wanted = all(node.kind in self.plan.weights or not node.inputs for node in case.nodes)  # --node
        return case if is_wanted else None

    def _surveying(self, dice: random.Random) -> Order:
        if Area.FRAME in self.changes.areas and self.plan.programs and dice.random() < PROGRAM_SHARE:
            return Order(program=True, calls=tuple(self._hints.public_calls))
        self._surveyed = next(self._survey)
        order = self.plan.order(self._surveyed)
        named = filter(None, (order.aim.fan, *order.aim.chain))
        # A changed line that no case has executed yet may well belong to a slow type.
        if all(map(self._is_worth_its_time, named)) or self.changes.lines().unexecuted:
            return order
        return Order()

    def _sibling(self, seed: Seed, number: int, dice: random.Random) -> Order:
        """A fresh case that is like the seed: around the same node type, or ordered in the same way."""
        if seed.case.program and (not seed.case.nodes or dice.random() < PROGRAM_SIBLING_SHARE):
            parts = sorted(parts_of(seed.case))
            (part,) = dice.choices(parts, [self._pool.suspicion(part) for part in parts])
            return Order(program=True, calls=(part,))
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
            weight = self._pool.suspicion(node.kind)
            is_scaffold = node.type in _SCAFFOLD and node.type not in self._hinted
            weights.append(weight / 8 if is_scaffold else weight)
        return dice.choices(case.nodes, weights)[0]

    def _features(self, dice: random.Random, seed: Seed | None) -> tuple[str, ...]:
        inherited = seed.order.aim.also if seed else ()
        chosen = []
        richness = dice.choice(RICHNESS)
        for name, share in FEATURES.items():
            chance = INHERITED_SHARE if name in inherited else richness * min(MAX_FEATURE_SHARE, FEATURE_PULL * share)
            if dice.random() < chance:
                chosen.append(name)
        return tuple(chosen)

    def _fit(self, case: Case, node: Node, inputs: list[Profile]) -> float:
        """How much a node holds of what the changed code speaks of, or of what the base lacks."""
        return self._hints.held_by(node) + bool(lacking_for_node(self.base, case, node))

    def request(self, drawn: Drawn, checker: Checker) -> Request | None:
        assert isinstance(drawn, _Aimed)
        assert checker.base is not None
        full = super().request(drawn, checker)
        assert full is not None
        dice = self.plan.dice(drawn.number, "screen")
        is_sample = len(drawn.case.nodes) <= SMALL and dice.random() < FULL_SHARE
        if is_sample or not self._same_polars:
            return full
        screened = screen(checker.worker, checker.base, drawn.case, full.sides, self.changes, dice)
        drawn.arcs, drawn.differs = screened.arcs, screened.code_differs
        return Request(screened.differing) if screened.differing else None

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
