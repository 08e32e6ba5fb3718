"""On which sides a change can show in a case. The time that the others would take goes to further cases."""

import random

from parity.errors import InputError
from parity.flow.case import Case
from parity.fuzz.aim.changes import Arc, Area, Changes
from parity.runner.client import KilledError, Worker
from parity.sides import Side

# A change of the engine nearly always shows in the engine's results. Exports cost more, and meet the known bugs.
EXPORTED_SHARE = 0.2
SCHEMA_EXPORTED_SHARE = 0.7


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


def sides_that_can_show(changes: Changes, sides: tuple[Side, ...], dice: random.Random) -> tuple[Side, ...]:
    if changes.areas == {Area.FRAME}:
        return tuple(side for side in sides if side not in (Side.POLARS, Side.ENGINE, Side.SCHEMA)) or sides
    # A predicted schema is no result of the engine's, but exporters rely on it.
    is_about_schemas = any("schema" in name.lower() or "predict" in name for name in changes.names)
    exported_share = SCHEMA_EXPORTED_SHARE if is_about_schemas else EXPORTED_SHARE
    if changes.areas == {Area.ENGINE} and Side.ENGINE in sides and dice.random() >= exported_share:
        return tuple(side for side in sides if side in (Side.ENGINE, Side.API))
    return sides
