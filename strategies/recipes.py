"""What a caller can ask of a generated flow."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from hypothesis.strategies import SearchStrategy

from parity.errors import InputError
from parity.flow.case import Case, Node
from parity.flow.shapes import InlineTable
from parity.outcome import About, Profile
from parity.strategies import nodes  # noqa: F401 - registers the generators
from parity.strategies.draw import NODE_KINDS, Word
from parity.strategies.novel import Novelty, register_new_node_types

Preference = Callable[[Node, list[Profile]], bool]  # gets a new node and its inputs


@dataclass
class Recipe:
    """What holds for all the cases of a run. `avoid` gets the flow with a new node, that node, and its inputs."""

    peek: Callable[[Case], list[Profile] | None]  # the engine's outputs for the last node; None if it rejects that
    weights: Mapping[str, float]  # by node type
    avoid: Callable[[Case, Node, list[Profile]], bool] | None = None
    prefers: Preference | None = None  # such a one of `Aim.candidates` is tried first
    novelties: Sequence[Novelty] = ()
    words: Sequence[Word] = ()  # mixed into names, texts and numbers
    functions: Collection[str] = ()  # that formulas are to call more often than the others
    tables: SearchStrategy[InlineTable] | None = None  # the user's own
    peek_program: Callable[[list[str], bool], Profile | None] | None = None  # as `Worker.peek_program`


@dataclass(frozen=True)
class Aim:
    """What one case is to hold. Without `fan`, `chain` or `start`, it is a flow of any shape."""

    fan: str | None = None  # `width` nodes of this type side by side, and the sources that they share
    width: int = 1
    turn: int | None = None  # of the sweep: turn after turn, each option takes all its values
    chain: Sequence[str] = ()  # these types, each directly below the one before
    start: Case | None = None  # this flow, with the nodes in `redraw` drawn anew and `grow` nodes added
    redraw: Collection[int] = ()
    grow: int = 0
    consumers: Sequence[str] = ()  # these types are added too, each directly below the last node of `start`
    features: Collection[str] | None = None  # in the place of a drawn mix
    also: Collection[str] = ()  # features on top of the mix
    types: Sequence[str] = ()  # of columns that the sources must have
    candidates: int = 1


def weights_for(flowfile: About, focus: Sequence[str] = ()) -> dict[str, float]:
    """The node types that can be drawn for this Flowfile, or those of them that a run is to focus on."""
    register_new_node_types(flowfile)
    offered = {*flowfile.settings, "custom_node"}
    kinds = [kind for name, kind in sorted(NODE_KINDS.items()) if name in offered]
    known = {kind.type: kind.weight for kind in kinds if kind.available is None or kind.available()}
    if unknown := [name for name in focus if name not in known]:
        raise InputError(f"cannot generate the node type {unknown[0]!r}; choose from {', '.join(sorted(known))}")
    return {name: weight for name, weight in known.items() if not focus or name in focus}
