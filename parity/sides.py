"""What the engine is compared with. parity/worker/sides has the judge of each."""

from collections.abc import Iterable
from enum import Enum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from parity.flow.case import Case


class TextEnum(str, Enum):
    """A member is also the string that stands for it in JSON, and is printed as that string."""

    def __str__(self) -> str:
        return str(self.value)

    def __repr__(self) -> str:
        return repr(self.value)


class Side(TextEnum):
    label: str  # as a sentence names it
    is_exporter: bool
    finding_kind: str

    def __new__(cls, name: str, label: str = "", is_exporter: bool = True, finding_kind: str = "divergence") -> "Side":
        side = str.__new__(cls, name)
        side._value_ = name
        side.label = label
        side.is_exporter = is_exporter
        side.finding_kind = finding_kind
        return side

    POLARS = "polars", "the Polars script"
    FLOWFRAME = "flowframe", "the FlowFrame script"
    PROJECT = "project", "the exported project"
    NOTEBOOK = "notebook", "the notebook"
    # A file of the user's own, in place of every export.
    SCRIPT = "script", "your script", False
    # The schema that Flowfile predicts before any data runs.
    SCHEMA = "schema", "the predicted schema", False, "schema"
    # A FlowFrame program's calls, made on plain Polars.
    API = "api", "plain Polars", False, "api"
    # The engine's own results, after Flowfile has saved the flow, or has taken its notebook back.
    SAVED = "saved", "the saved flow", False, "saving"
    PUSHED = "pushed", "the flow with its notebook pushed back", False, "notebook-push"
    # Flowfile builds each edited node anew from its code, which loses much. Only a search against a base asks for this.
    TOUCHED = "touched", "the flow with its cells pushed back as edited", False, "notebook-push"
    # Another run of an engine: the base of --against, or the same one again.
    ENGINE = "engine", "the base's engine", False, "engine-change"


EXPORTERS = tuple(side for side in Side if side.is_exporter)
ROUND_TRIPS = (Side.SAVED, Side.PUSHED, Side.TOUCHED)


def sides_for(case: "Case", of_nodes: Iterable[Side] = EXPORTERS) -> tuple[Side, ...]:
    """The given sides if the case has nodes, and plain Polars if it has a program. A script stands alone."""
    if case.script:
        return (Side.SCRIPT,)
    sides = [side for side in of_nodes if side is not Side.SCRIPT] if case.nodes else []
    if case.program:
        sides.append(Side.API)
    return tuple(sides)
