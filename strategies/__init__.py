"""Hypothesis strategies for Flowfile. See docs/reference.md."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from hypothesis.strategies import SearchStrategy

from parity.flow.case import Case
from parity.flow.loading import case_from_program, load_case
from parity.flow.setup import Setup
from parity.flow.shapes import InlineTable
from parity.outcome import Column, Profile
from parity.runner.shared_worker import shared_worker
from parity.strategies import frames, grammar
from parity.strategies.api.statements import ProgramRecipe, statements
from parity.strategies.draw import NODE_KINDS, generates, strategy_of
from parity.strategies.features import FEATURES, check_features
from parity.strategies.graphs import flows
from parity.strategies.novel import novelties
from parity.strategies.recipes import Aim, Recipe, weights_for
from parity.strategies.seeded import example
from parity.strategies.values import cells
from parity.strategies.varying import Variations

__all__ = [
    "FEATURES",
    "NODE_TYPES",
    "cases",
    "cells",
    "example",
    "formulas",
    "generates",
    "programs",
    "tables",
    "variations",
]

NODE_TYPES = tuple(sorted(NODE_KINDS))


def cases(
    node_types: Iterable[str] = (),
    features: Iterable[str] | None = None,
    tables: SearchStrategy[InlineTable] | None = None,
) -> SearchStrategy[Case]:
    """Flows over the given node types (all by default), with the given features (a varying mix by default).

    With `tables`, a strategy of your own gives the data of each source.
    """
    worker = shared_worker()  # started here, so that Hypothesis does not time Flowfile's import
    weights = weights_for(worker.about, tuple(node_types))
    recipe = Recipe(worker.peek, weights, novelties=novelties(worker.about), tables=tables)
    return flows(recipe, Aim(features=None if features is None else check_features(features)))


def variations(
    flow: str | Path | Case,
    *,
    params: Mapping[str, str] | None = None,
    inputs: Mapping[str, str | Path] | None = None,
    home: str | Path | None = None,
) -> SearchStrategy[Case]:
    """Your own flow on other rows, with other arguments, and over outputs that exist already.

    For a saved flow, the keywords are those of `parity check`: --param, --input and --flowfile-home.
    """
    if isinstance(flow, Case) and (params or inputs or home):
        raise TypeError("params, inputs and home go with the path of a flow, not with a Case")
    stand_ins = {str(node): Path(file) for node, file in (inputs or {}).items()}
    setup = Setup(Path(home) if home else None, stand_ins, params or {})
    worker = shared_worker()
    case = worker.admit(lambda: flow if isinstance(flow, Case) else load_case(flow, setup))
    return Variations(case, worker).cases()


def programs(features: Iterable[str] | None = None) -> SearchStrategy[Case]:
    """Flows built with Flowfile's Python API. `case.program` holds the statements."""
    worker = shared_worker()
    drawn = statements(ProgramRecipe(worker.api, worker.peek_program, abilities=worker.about.abilities), features)
    built = drawn.map(lambda program: case_from_program(program, worker.build(program)))
    return built.filter(lambda case: case is not None)  # type: ignore[return-value]


def tables(features: Iterable[str] | None = None) -> SearchStrategy[InlineTable]:
    """Tables in the shape of a manual input's `raw_data_format`."""
    return strategy_of(frames.table, features)


def formulas(schema: dict[str, str], result: str | None = None) -> SearchStrategy[str]:
    """Formulas over columns given as name to type. `result` is int, text, float, bool, date or datetime."""
    table = Profile(tuple(Column(name, dtype) for name, dtype in schema.items()), None)
    return strategy_of(lambda g: grammar.formula(g, table, result))
