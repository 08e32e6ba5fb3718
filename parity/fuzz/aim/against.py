"""A search against a base. It goes where the text of the change leads, and compares the two engines as well."""

import random
from collections import deque
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

from parity.adapter.layout import BUILDER, HANDLER
from parity.check.checker import Checker
from parity.check.examination import Examination
from parity.errors import InputError
from parity.findings.scoreboard import ChangedLines
from parity.flow.case import Case, Node, places
from parity.flow.signatures import FRAME, Api
from parity.flow.vocabulary import COLUMN_SETTINGS
from parity.fuzz.aim.callers import Definition
from parity.fuzz.aim.changes import Changes
from parity.fuzz.aim.hints import COLUMN_TYPES, Hints
from parity.fuzz.aim.mutations import Mutator
from parity.fuzz.plan import Drawn, Order, Plan, is_slow
from parity.fuzz.search import Search
from parity.fuzz.state import SearchState
from parity.outcome import About, Outcome, Profile, Request
from parity.runner.support import lacking
from parity.sides import Side
from parity.strategies.api.conventions import callable_methods
from parity.strategies.features import AWKWARD_FEATURES
from parity.strategies.novel import Novelty, settings_taking, uses
from parity.strategies.recipes import Recipe
from parity.strategies.values import COMMON_TYPES, base_of

NEW_TYPE_PULL = 12  # for a node type that the base lacks, or that has a setting which the base lacks
KEPT_SHARE = 0.3  # of the cases: mutants of those that the state holds
# In a run by count, of the other cases in turn: one follows a lead, one is then mutated too, one tries the next column
# type, and one is the plain search's, since a lead can be wrong.
_LED, _MUTATED, _TYPED, _PLAIN = _TURNS = range(4)
REMOTE_LAPS = 6  # of those turns, after which no case runs on the remote engine: each such case takes seconds
PROGRAM_SHARE = 0.6  # of the cases that follow a lead into the Python API; the others run it through their exports
CALLS = 5  # in such a program
NODE_FIRST_SHARE = 0.3  # of those programs
BUILT_SHARE = 0.25  # of the programs are also checked as the flow that they build
GUARDED_SHARE = 0.5  # the change may lie behind a known bug's trigger
INHERITED_SHARE = 0.6  # of a seed's features in the cases drawn after it, and of those that the change hints at
MAX_HINTED_FEATURES = 3  # in one case
HINTED_TYPE_SHARE = 0.6  # of the cases get a column of a type that the changed code names
LEAST_FAN = 3  # a counter in the changed code may go wrong only from the third node of a type on
CANDIDATES = 6  # versions of each node, of which one that names a column of the wanted type is tried first


class Against(Search):
    """Its cases depend on the change, but as in the plain search, none depends on another."""

    def __init__(self, plan: Plan, state: SearchState, base: About, changes: Changes) -> None:
        super().__init__(plan, state)
        self.base, self.changes = base, changes
        self.kept = [case for case in state.kept_cases() if case.nodes and not lacking(plan.flowfile, case)]
        self.new_types = [name for name in plan.weights if self._is_new(name)]
        self.hints = Hints(changes, plan.flowfile, plan.weights)
        self.hinted_types = [*self.new_types, *self.hints.node_types]
        changed = {name for name in plan.flowfile.inputs if self._is_new(name) or self._has_other_code(name)}
        # The node types that are new or changed, until a case gets them compared.
        self.uncompared = changed.difference(plan.exempt)
        self._turning_settings = settings_taking(plan.flowfile, changes.turning_values)

    def _has_other_code(self, name: str) -> bool:
        return any(function.last_name in (HANDLER + name, BUILDER + name) for function in self.changes.functions)

    def _is_new(self, name: str) -> bool:
        paths, old = self.plan.flowfile.paths.get(name, {}), self.base.paths.get(name, {})
        return any(path not in old or _options(paths[path]) - _options(old[path]) for path in paths)

    def draw(self, number: int, checker: Checker) -> Drawn:
        rng = self.plan.rng(number, "against")
        if self.kept and rng.random() < KEPT_SHARE:
            case = rng.choice(self.kept)
            return Drawn(number, self.mutator(number, checker).mutant(case, rng.choice(case.nodes)), Order())
        lap, turn = divmod(number, len(_TURNS))
        function = self._function_of(number - lap)
        if turn == _PLAIN or not (function or self.new_types):
            order = self.plan.order(lap if function else number)
            return self.plan.fill(number, order, checker.worker, super().recipe(checker))
        api = checker.worker.api
        if turn == _LED and lap < REMOTE_LAPS and (remote := self._remote_functions):
            order = self.on_remote_engine(remote[lap % len(remote)], number, api, rng)
            return self.plan.fill(number, order, checker.worker, self.recipe(checker))
        order = self.following(function, number, api, rng) or self.plan.order(number)
        if turn == _TYPED and order.aim.fan:
            drawn = self.on_column_type(COLUMN_TYPES[lap % len(COLUMN_TYPES)], order, number, checker)
        else:
            drawn = self.plan.fill(number, self.varied(order, rng), checker.worker, self.recipe(checker))
        targets = [node for node in drawn.case.nodes if node.kind == order.aim.fan]
        if turn == _MUTATED and targets:
            drawn = Drawn(number, self.mutator(number, checker).mutant(drawn.case, rng.choice(targets)), order)
        drawn.extra_sides = self.hints.lead(function, api).sides if function else ()
        return drawn

    def _function_of(self, turn: int) -> Definition | None:
        """The changed functions that a flow can reach take turns."""
        in_turn = deque(dict.fromkeys(self.changes.functions))
        in_turn.rotate(-turn)
        return next((function for function in in_turn if self.changes.callers(function).is_reachable), None)

    @cached_property
    def _remote_functions(self) -> list[Definition]:
        return list(filter(self.changes.may_need_the_remote_engine, dict.fromkeys(self.changes.functions)))

    # What both searches against a base draw

    def following(
        self,
        function: Definition | None,
        number: int,
        api: Api,
        rng: random.Random,
        others: Collection[Definition] = (),
    ) -> Order | None:
        """A case that is likely to run a changed function, or else one of a node type that the change hints at.

        A program also calls those of the `others` that are methods.
        """
        lead = self.hints.lead(function, api) if function else None
        node_types = [*self.new_types, *(lead.node_types if lead and lead.node_types else self.hints.node_types)]
        if lead and lead.needs_a_program and self.plan.programs and (not node_types or rng.random() < PROGRAM_SHARE):
            order = self.calling(lead.calls, api, rng)
            names = {other.name for other in others}
            further = [method.key for method in callable_methods(api) if method.function in names]
            further = rng.sample(further, min(len(further), 2 * CALLS)) if order.calls else []
            # The change may turn on a node type that it names, and most have a method of their name.
            adding = [key for name in dict.fromkeys(node_types) if (key := f"{FRAME}.{name}") in api]
            first = [rng.choice(adding)] if adding and order.calls and rng.random() < NODE_FIRST_SHARE else []
            return replace(order, calls=(*first, *order.calls, *further))
        return Order(self.plan.fan(rng.choice(node_types), number)) if node_types else None

    def on_remote_engine(self, function: Definition, number: int, api: Api, rng: random.Random) -> Order:
        """One node on a plain table. In the Designer's default mode, that engine starts a process for each node."""
        node_types = self.hints.lead(function, api).node_types or self.hints.node_types or list(self.plan.weights)
        fan = self.plan.fan(rng.choice(node_types), number)
        return Order(replace(fan, width=1, features=("development-mode",)), is_remote=True)

    def below_a_mentioned_type(self, function: Definition, api: Api, rng: random.Random) -> Order | None:
        """The changed statements may turn on a node that stands above the one which runs them, as on a gate."""
        lead = self.hints.lead(function, api)
        if not (lead.mentioned_types and self.plan.steps):
            return None
        below = [name for name in lead.node_types if name in self.plan.steps] or [self.plan.neighbour(rng)]
        return Order(self.plan.chain([rng.choice(lead.mentioned_types), rng.choice(below)], rng))

    def calling(self, keys: Sequence[str], api: Api, rng: random.Random) -> Order:
        """A program that calls some of these methods, or any if there are none."""
        methods = rng.choices(keys, k=CALLS) if keys else []
        keywords = [keyword for key in dict.fromkeys(methods) for keyword in self.hints.keywords(api[key])]
        calls = (*methods, *(keyword for keyword in keywords if rng.random() < 0.5))
        return Order(program=True, calls=calls, builds=rng.random() < BUILT_SHARE)

    def varied(self, order: Order, rng: random.Random, inherited: Collection[str] = ()) -> Order:
        """With more of the features and the column types that the change hints at."""
        if order.is_remote:  # many features add nodes
            return order
        aim = replace(order.aim, also=self.features(rng, inherited))
        if aim.fan and not is_slow(aim.fan):
            aim = replace(aim, width=max(aim.width, LEAST_FAN))
        if self.hints.column_types and rng.random() < HINTED_TYPE_SHARE:
            aim = replace(aim, types=(rng.choice(self.hints.column_types),))
        return replace(order, aim=aim, guarded=self.plan.guarded(rng, GUARDED_SHARE))

    def features(self, rng: random.Random, inherited: Collection[str]) -> tuple[str, ...]:
        # A wide change hints at most features, and a case with all of them trips over the first known bug.
        hinted = rng.sample(self.hints.features, min(MAX_HINTED_FEATURES, len(self.hints.features)))
        awkward = rng.choice(AWKWARD_FEATURES)  # the names in a shared helper seldom tell which values it gets wrong
        likely = (name for name in dict.fromkeys((*hinted, *inherited)) if rng.random() < INHERITED_SHARE)
        return (*likely, awkward)

    def on_column_type(self, dtype: str, order: Order, number: int, checker: Checker) -> Drawn:
        """The fan that was ordered, on columns of one type."""

        features = ("nulls",) if dtype in COMMON_TYPES else ("nulls", "rare-types")
        aim = replace(order.aim, types=(dtype, dtype), features=features, candidates=CANDIDATES)
        recipe = replace(self.recipe(checker), prefers=partial(works_on, dtype))
        return self.plan.fill(number, Order(aim), checker.worker, recipe)

    def mutator(self, number: int, checker: Checker) -> Mutator:
        return Mutator(self.plan, self.recipe(checker), number)

    def recipe(self, checker: Checker) -> Recipe:
        recipe = super().recipe(checker)
        pulled = {name: recipe.weights[name] * NEW_TYPE_PULL for name in self.new_types}
        return replace(
            recipe,
            weights={**recipe.weights, **pulled},
            novelties=[*recipe.novelties, *self._turning_settings],
            words=self.changes.words,
            functions=self.hints.functions,
        )

    # How they check it

    def request(self, drawn: Drawn, checker: Checker) -> Request | None:
        sides = self.plan.sides(drawn)
        if self.engines_are_comparable(drawn):
            sides += (Side.ENGINE,)
        return Request(sides, trace=self.changes.watched)

    def wants_warnings(self, drawn: Drawn) -> bool:
        return True  # a new one is a regression

    def engines_are_comparable(self, drawn: Drawn) -> bool:
        """A Flowfile silently ignores a setting that it does not know, so its other result would be no fault."""
        if not drawn.case.nodes or lacking(self.base, drawn.case):
            return False
        unknown = [novelty for novelty in self.plan.novelties if self._base_lacks(novelty)]
        return not uses(unknown, drawn.case)

    def _base_lacks(self, novelty: Novelty) -> bool:
        if novelty.function:
            return novelty.function not in self.base.functions
        return novelty.node_type in self.new_types

    def learn(self, drawn: Drawn, examination: Examination | None) -> None:
        kinds = {node.kind for node in drawn.case.nodes}
        if examination is None:  # it does what it does on the base
            self.uncompared -= kinds.difference(self.new_types)
            return
        self.changes.note(examination.result.arcs)
        for outcome in examination.result.outcomes.values():
            if outcome.side.is_exporter:
                self.uncompared -= _compared_types(drawn.case, outcome)

    def changed_line_in(self, case: Case, side: Side, checker: Checker) -> str:
        with suppress(InputError):
            return self.changes.place_of(checker.compare(case, Request((side,), trace=self.changes.watched)).arcs)
        return ""

    def gaps(self) -> list[str]:
        return [
            f"no case got the new or changed node type {name} compared; the plugin can give it a generator, "
            "or list it in UNCOMPARED"
            for name in sorted(self.uncompared)
        ]

    def changed_lines(self) -> ChangedLines | None:
        return self.changes.lines() if self.changes.is_read else None


def works_on(dtype: str, node: Node, inputs: list[Profile]) -> bool:
    """Whether a node names a column of this type, or names none and gets one."""
    named = [place.value for place in places(node.settings) if place.name in COLUMN_SETTINGS]
    columns = [column for table in inputs for column in table.columns if column.name in named or not named]
    return any(column.base == base_of(dtype) for column in columns)


def _compared_types(case: Case, outcome: Outcome) -> set[str]:
    if outcome.verdict.diverges:
        return {cause.node_type for cause in outcome.causes}
    left_out = {note.node for note in outcome.unchecked if note.is_a_gap and note.node is not None}
    return {node.kind for node in case.without(left_out).nodes if outcome.compared and node.settings is not None}


def _options(setting: dict[str, list[object]]) -> set[object]:
    return set(setting.get("options", ()))
