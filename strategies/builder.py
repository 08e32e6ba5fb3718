"""Adds one node at a time to a flow, and asks the engine what comes out of it."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace

from parity.flow.case import Case, Edge, Node, Port
from parity.flow.node_types import node_type
from parity.outcome import Profile
from parity.strategies import mistakes, parameters, surroundings
from parity.strategies.draw import NODE_KINDS, Draw, NodeKind, UnfitError
from parity.strategies.features import RISKY
from parity.strategies.novel import add_novelty
from parity.strategies.recipes import Recipe

ROUNDS = 6  # of candidates for one node, before the flow goes on without it
PEEKS = 3  # for one node, apart from guesses. A peek costs ten times what a candidate does.
KEEP_REJECTED = 0.04  # the engine may be the side that is wrong, but mostly both sides fail
KEEP_STALE = 0.25  # of the rejected nodes: an export must refuse these, or fail as the engine does
KEEP_EMPTY = 0.1
KEEP_CHANCE = 0.25
_SHUFFLED_IDS = 24  # past 10 and 20, so that one id can be the start of another


@dataclass
class Output:
    port: Port
    profile: Profile
    gated: bool
    used: bool = False
    feeds_an_error: bool = False  # a node that the engine rejects reads it


@dataclass
class _Candidate:
    case: Case  # with the node as its last
    plain: Node  # the same node without parameter references, which the engine's draft runs
    guessed: bool = False  # it holds a guess at a setting
    spoiled: bool = False  # it holds a mistake on purpose


class Builder:
    def __init__(self, g: Draw, recipe: Recipe, candidates: int = 1) -> None:
        self.g = g
        self.recipe = recipe
        self.outputs: list[Output] = []
        self._candidates = candidates
        self._draft: list[Node] = []

    def free_id(self) -> int:
        taken = {node.id for node in self.g.case.nodes}
        free = [number for number in range(1, _SHUFFLED_IDS + 1) if number not in taken]
        if free and "shuffled-ids" in self.g.features:
            return self.g.pick(free)
        return max(taken, default=0) + 1

    def add(
        self, kind: NodeKind, inputs: Sequence[Output], leaf: bool = False, node_id: int | None = None
    ) -> list[Output] | None:
        """The new node's outputs, or None if no node of this kind fits. Nothing will stand below a `leaf`."""
        if kind.below and not self.g.above(kind.below, [inputs[0].port]):
            between = self.add(NODE_KINDS[kind.below], inputs[:1])
            if not between:
                return None
            inputs = [between[0], *inputs[1:]]
        profiles = [output.profile for output in inputs]
        peeks = 0
        for _ in range(ROUNDS):
            for candidate in self._ranked(kind, inputs, node_id or self.free_id()):
                if self._goes_unseen(kind, candidate, profiles, leaf):
                    return self._keep(candidate, inputs, None)
                results = self._peek(candidate)
                if self._worth_keeping(candidate, results, profiles):
                    if results is None:
                        return self._keep_rejected(candidate, inputs)
                    return self._keep(candidate, inputs, results)
                peeks += not candidate.guessed
                if peeks == PEEKS:
                    return None
        return None

    def adopt(self, node: Node, inputs: Sequence[Output], seen: bool) -> list[Output]:
        """Add a node as it is. Its outputs are known only if it is `seen` and the engine accepts it."""
        case = replace(self.g.case, nodes=[*self.g.case.nodes, node])
        candidate = _Candidate(case, replace(node, settings=case.resolve(node.settings), extra={}))
        return self._keep(candidate, inputs, self._peek(candidate) if seen else None)

    def _ranked(self, kind: NodeKind, inputs: Sequence[Output], node_id: int) -> list[_Candidate]:
        profiles = [output.profile for output in inputs]
        avoid, prefers = self.recipe.avoid, self.recipe.prefers
        candidates = []
        for _ in range(self._candidates if inputs else 1):
            candidate = self._propose(kind, inputs, node_id)
            if candidate and not (avoid and avoid(candidate.case, candidate.case.nodes[-1], profiles)):
                candidates.append(candidate)
        if prefers and len(candidates) > 1:
            candidates.sort(key=lambda candidate: not prefers(candidate.case.nodes[-1], profiles))
        return candidates

    def _propose(self, kind: NodeKind, inputs: Sequence[Output], node_id: int) -> _Candidate | None:
        """A generator also adds files and parameters, so it works on a copy of the flow."""
        g = self.g
        before = g.case
        g.case = replace(before, settings=dict(before.settings), groups=list(before.groups))
        g.case.files, g.case.arguments = dict(before.files), dict(before.arguments)
        g.node_id, g.node_type = node_id, kind.type
        try:
            return self._draw_node(kind, inputs)
        except UnfitError:
            return None
        finally:
            g.case = before

    def _draw_node(self, kind: NodeKind, inputs: Sequence[Output]) -> _Candidate:
        g = self.g
        profiles = [output.profile for output in inputs]
        first = profiles[0] if profiles else Profile((), None)
        g.inputs = [output.port for output in inputs]
        g.slots = ["right" if place and kind.sides else "main" for place in range(len(inputs))]
        settings = kind.draw(g, *profiles)
        novelties = [novelty for novelty in self.recipe.novelties if novelty.node_type == kind.type]
        guessed = kind.is_guessed
        if novelties and g.chance(0.5):
            guessed = True
            for novelty in g.some(novelties, 1, 2):
                add_novelty(g, novelty, settings, profiles)
        spoiled = bool(profiles) and g.sometimes("invalid-settings", 0.4) and mistakes.spoil(g, settings, first)
        if profiles and not node_type(kind.type).ends_flow and g.sometimes("field-config"):
            settings["output_field_config"] = surroundings.field_config(g, first)
        edges = [Edge(output.port, slot) for output, slot in zip(inputs, g.slots, strict=True)]
        plain = Node(g.node_id, g.node_type, settings, edges)
        node = replace(plain, extra={})
        if g.sometimes("parameters"):
            node.settings = copy.deepcopy(settings)
            parameters.parameterise(g, node)
        surroundings.annotate(g, node)
        return _Candidate(replace(g.case, nodes=[*g.case.nodes, node]), plain, guessed, spoiled)

    def _goes_unseen(self, kind: NodeKind, candidate: _Candidate, inputs: list[Profile], leaf: bool) -> bool:
        """Whether asking the engine would tell nothing that is needed."""
        if candidate.guessed:
            return False
        if leaf and kind.sure and not self.g.features & RISKY and not any(_has_chance(table) for table in inputs):
            return True
        return node_type(kind.type).ends_flow and not kind.passes_through

    def _peek(self, candidate: _Candidate) -> list[Profile] | None:
        case = candidate.case.with_arguments_as_defaults()
        return self.recipe.peek(replace(case, nodes=[*self._draft, candidate.plain]))

    def _worth_keeping(self, candidate: _Candidate, results: list[Profile] | None, inputs: list[Profile]) -> bool:
        """Errors, empty frames and chance all end what can be compared further down."""
        if results is None:
            if candidate.spoiled or candidate.guessed:
                return candidate.spoiled
            return self.g.sometimes("stale-settings", KEEP_STALE) or self.g.chance(KEEP_REJECTED)
        if results and all(result.rows == 0 for result in results) and any(table.rows for table in inputs):
            return self.g.chance(KEEP_EMPTY)
        if any(_has_chance(result) for result in results) and not any(_has_chance(table) for table in inputs):
            return "chance" in self.g.features or self.g.chance(KEEP_CHANCE)
        return True

    def _keep_rejected(self, candidate: _Candidate, inputs: Sequence[Output]) -> list[Output]:
        """It ends its own branch, and the flow goes on beside it."""
        self.g.case = candidate.case
        for output in inputs:
            output.feeds_an_error = True
        return []

    def _keep(self, candidate: _Candidate, inputs: Sequence[Output], results: list[Profile] | None) -> list[Output]:
        self.g.case = candidate.case
        node = candidate.plain
        for output in inputs:
            output.used = True
        if results is None:  # the engine's draft does not hold it
            return []
        self._draft.append(node)
        gated = node_type(node.type).can_close or any(output.gated for output in inputs)
        if node.type == "union" and gated:
            gated = all(output.gated for output in inputs)
            results = [_without_gated_columns(result, inputs) for result in results]
        made = [Output(Port(node.id, handle), result, gated) for handle, result in enumerate(results) if result.columns]
        self.outputs += made
        return made


def _has_chance(table: Profile) -> bool:
    return table.rows is None or any("chance" in column.traits for column in table.columns)


def _without_gated_columns(union: Profile, inputs: Sequence[Output]) -> Profile:
    """A closed branch brings no columns."""
    certain = [output for output in inputs if not output.gated] or inputs
    shared = set.intersection(*(set(output.profile.names) for output in certain))
    return replace(union, columns=tuple(column for column in union.columns if column.name in shared))
