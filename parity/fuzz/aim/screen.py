"""On which sides a change can show in a case. The time that the others would take goes to further cases."""

import random

from parity.errors import InputError
from parity.flow.case import Case
from parity.fuzz.aim.changes import Arc, Area, Changes
from parity.runner.client import KilledError, Worker
from parity.sides import Side

# These sides run on the engine, so a change of the engine shows there mostly where it shows in the engine's results.
ON_THE_ENGINE_SHARE = 0.3


def differing_exports(
    worker: Worker, base: Worker, case: Case, exporters: tuple[Side, ...], changes: Changes
) -> tuple[tuple[Side, ...], set[Arc]]:
    """The exporters whose code is not the base's, and the watched branches that they took."""
    arcs: set[Arc] = set()
    if not exporters:
        return (), arcs
    try:
        ours, arcs = worker.exported(case, exporters, changes.watched)
    except InputError:  # so neither opens it: they differ only in their exporters
        return (), arcs
    if changes.is_traceable and not any(map(changes.touches, arcs)):
        return (), arcs
    try:
        theirs, _ = base.exported(case, exporters, ())
    except (InputError, KilledError):
        return exporters, arcs
    return tuple(side for side in exporters if ours.get(side) != theirs.get(side)), arcs


def sides_that_can_show(areas: set[Area], sides: tuple[Side, ...], dice: random.Random) -> tuple[Side, ...]:
    if areas == {Area.FRAME}:
        wanted = [side for side in sides if side not in (Side.POLARS, Side.ENGINE, Side.SCHEMA)]
    elif areas == {Area.ENGINE} and Side.ENGINE in sides and dice.random() >= ON_THE_ENGINE_SHARE:
        wanted = [side for side in sides if side in (Side.POLARS, Side.ENGINE, Side.SCHEMA, Side.API)]
    else:
        wanted = []
    return tuple(wanted) or sides
