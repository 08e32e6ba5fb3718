"""On which sides a case does something else than on the base. Only those are judged, which leaves time for more."""

import random
from dataclasses import dataclass, field

from parity.errors import InputError
from parity.flow.case import Case
from parity.fuzz.aim.changes import Area, Changes
from parity.outcome import Arc, Behaviour, Request
from parity.runner.client import KilledError, Worker
from parity.runner.support import lacking
from parity.sides import ROUND_TRIPS, Side

# A change of the engine nearly always shows in the engine's own results, and running the exports costs more.
EXPORTS_RUN_SHARE = 0.2


@dataclass
class Screened:
    differing: tuple[Side, ...] = ()
    arcs: set[Arc] = field(default_factory=set)  # the watched branches that the case took
    code_differs: bool = False  # unlike another result, other code is never due to chance
    differs_inside: int | None = None  # the first node that hands on something else, though it has the same rows


def screen(
    worker: Worker, base: Worker, case: Case, sides: tuple[Side, ...], changes: Changes, rng: random.Random
) -> Screened:
    """`sides` are those on which the case would be checked without a base."""
    engine_changed = Area.ENGINE in changes.areas
    run_exports = Area.FRAME in changes.areas or (engine_changed and rng.random() < EXPORTS_RUN_SHARE)
    sides = tuple(side for side in sides if side not in ROUND_TRIPS)
    watched = sides if engine_changed else tuple(side for side in sides if _can_show(side, changes))
    if engine_changed and case.nodes and Side.ENGINE not in watched:
        watched += (Side.ENGINE,)
    if lacking(worker.about, case) or not watched:
        return Screened()
    try:
        ours, arcs = worker.behaviours(case, Request(watched, trace=changes.watched), run_exports)
    except InputError:  # the base may open it all the same, unless only the exporters differ
        return Screened(sides if engine_changed else ())
    if changes.is_traceable and not any(map(changes.touches, arcs)):
        return Screened((), arcs)
    try:
        theirs, _ = base.behaviours(case, Request(watched), run_exports)
    except (InputError, KilledError):
        return Screened(sides, arcs, code_differs=True)

    differing = {side for side in watched if ours[side] != theirs[side]}
    # An export that is as it was may no longer agree with the engine.
    if Side.ENGINE in differing and (run_exports or Side.ENGINE not in sides):
        differing = set(sides)
    code_differs = any(ours[side].code != theirs[side].code for side in watched)
    mine, other = (found.get(Side.ENGINE, Behaviour()).handed_on for found in (ours, theirs))
    inside = next((node for node in mine if mine[node] != other.get(node, mine[node])), None)
    return Screened(tuple(side for side in sides if side in differing), arcs, code_differs, inside)


def _can_show(side: Side, changes: Changes) -> bool:
    """A change that leaves the engine alone."""
    return Area.FRAME in changes.areas if side is Side.API else side.is_exporter
