"""Hypothesis strategies for Flowfile. See docs/strategies.md."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from parity.flow.case import Case, Settings
from parity.flow.loading import case_from_program
from parity.outcome import Column, Profile
from parity.runner.shared_worker import shared_worker
from parity.strategies import frames, grammar
from parity.strategies.api_calls import draw_program
from parity.strategies.choices import Drawn
from parity.strategies.draw import FEATURES, NODE_KINDS, Draw
from parity.strategies.graphs import Recipe, draw_case, weights_for

if TYPE_CHECKING:  # `parity fuzz` imports the generators, and starts half a second sooner without Hypothesis
    from hypothesis.strategies import DrawFn, SearchStrategy

__all__ = ["FEATURES", "NODE_TYPES", "cases", "formulas", "programs", "tables"]

NODE_TYPES = tuple(sorted(NODE_KINDS))
T = TypeVar("T")


def _strategy(make: Callable[[Draw], T | None], features: Iterable[str] | None) -> SearchStrategy[T]:
    from hypothesis import reject
    from hypothesis.strategies import composite, sampled_from

    below = cache(lambda limit: sampled_from(range(limit)))
    chosen = None if features is None else frozenset(features)
    if chosen and not chosen <= FEATURES.keys():
        raise ValueError(f"unknown features {sorted(chosen - FEATURES.keys())}; choose from {', '.join(FEATURES)}")

    @composite
    def drawn(draw: DrawFn) -> T:
        made = make(Draw(Drawn(lambda limit: draw(below(limit))), chosen))
        return reject() if made is None else made

    return drawn()


def cases(node_types: Iterable[str] = (), features: Iterable[str] | None = None) -> SearchStrategy[Case]:
    """Flows over the given node types (all by default), with the given features (a varying mix by default)."""
    worker = shared_worker()  # started here, so that Hypothesis does not time Flowfile's import
    recipe = Recipe(worker.peek, weights_for(worker.about, tuple(node_types)))
    return _strategy(lambda g: draw_case(g, recipe), features)


def programs(features: Iterable[str] | None = None) -> SearchStrategy[Case]:
    """Flows built with Flowfile's Python API. `case.program` holds the statements."""
    worker = shared_worker()

    def make(g: Draw) -> Case | None:
        program = draw_program(g)
        return case_from_program(program, worker.build(program))

    return _strategy(make, features)


def tables(features: Iterable[str] | None = None) -> SearchStrategy[Settings]:
    """Tables in the shape of a manual input's `raw_data_format`."""
    return _strategy(frames.table, features)


def formulas(schema: dict[str, str], result: str | None = None) -> SearchStrategy[str]:
    """Formulas over columns given as name to type. `result` is int, text, float, bool, date or datetime."""
    table = Profile(tuple(Column(name, dtype) for name, dtype in schema.items()), None)
    return _strategy(lambda g: grammar.formula(g, table, result), None)
