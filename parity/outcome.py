"""What a worker reports about a case. Plain data, shared by both ends of the pipe."""

from dataclasses import dataclass, field
from typing import Any, Literal

EXPORTERS = ("polars", "flowframe", "project")
# The engine is compared with a "side": an exporter, or one of these.
SCHEMA = "schema"  # the schema that Flowfile predicts before any data runs
API = "api"  # a FlowFrame program's calls on plain Polars
ENGINE = "engine"  # another run of an engine: the base of --against, or itself
SIDES = (*EXPORTERS, SCHEMA, API, ENGINE)

Verdict = Literal[
    "match",
    "mismatch",
    "code-error",
    "export-error",
    "engine-error",
    "deprecated",
    "undetermined",
    "refused",
    "both-error",
    "needs-service",
    "unsupported",
    "killed",
]
DIVERGENT = frozenset({"mismatch", "code-error", "export-error", "engine-error"})
AGREEING = frozenset({"match", "undetermined", "deprecated"})
WHOLE_FLOW = "flow"  # stands for the node type where no single node is to blame


@dataclass(frozen=True)
class Column:
    name: str
    dtype: str  # as Polars prints it
    values: tuple[Any, ...] = ()  # a few distinct ones, sorted, in the form of a flow file; none if left to chance
    traits: frozenset[str] = frozenset()  # null, all-null, nan, huge, duplicates, chance

    @property
    def base(self) -> str:
        return self.dtype.partition("(")[0]


@dataclass(frozen=True)
class Profile:
    """What is fixed about a node's output: enough to draw the next node, and to match a trigger."""

    columns: tuple[Column, ...]
    rows: int | None  # None if left to chance
    ordered: bool = True
    mispredicted: bool = False
    skipped: bool = False  # behind a closed gate

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]


@dataclass
class Excerpt:
    """One side of a difference, as text: the schema and a few rows that the other side lacks."""

    schema: dict[str, str]
    rows: list[list[str]]
    height: int


@dataclass
class Divergence:
    """The first place at which one side leaves the engine."""

    side: str
    verdict: Verdict
    kind: str  # columns, types, rows, values, order, file, gate; or an error without its particulars
    message: str
    node: int | None = None  # None if it shows only in composition
    node_type: str = WHOLE_FLOW
    engine: Excerpt | None = None
    other: Excerpt | None = None
    inputs: list[Profile] = field(default_factory=list)

    @property
    def symptom(self) -> str:
        return f"{self.verdict}/{self.kind}"

    @property
    def signature(self) -> str:
        """What stays the same while a case shrinks."""
        family = "" if self.side in EXPORTERS else f"{self.side}:"
        return f"{family}{self.node_type}/{self.symptom}"


@dataclass
class Outcome:
    side: str
    verdict: Verdict
    reason: str = ""
    cause: Divergence | None = None  # set for a divergence and for a deprecation
    code: str = ""


@dataclass(frozen=True)
class Request:
    """How a worker is to check a case."""

    sides: tuple[str, ...] = EXPORTERS
    strict: bool = False  # a graph per side, the Polars script without Flowfile, and the engine rerun on a mismatch
    share_graph: bool = False  # quicker: the engine runs the graph that was exported
    trace: tuple[str, ...] = ()  # record the branches taken in files that start with these paths
    reference: bytes | None = None  # a snapshot, for the side "engine"


@dataclass
class Result:
    """One case on every side that was asked for."""

    outcomes: dict[str, Outcome]
    empty: bool = False  # the engine ran, and no output has a row
    arcs: set[tuple[str, int, int]] = field(default_factory=set)  # file, from line, to line; only when traced

    @classmethod
    def all(cls, sides: tuple[str, ...], verdict: Verdict, reason: str) -> "Result":
        return cls({side: Outcome(side, verdict, reason) for side in sides})


@dataclass(eq=False)  # hashed by identity, so that what follows from it can be cached
class About:
    """What the Flowfile under test says of itself."""

    version: str
    root: str  # the folder of its flowfile_core package
    settings: dict[str, dict[str, list[Any]]]  # node type -> setting name -> its options, if it has a fixed set
    functions: list[str]
    # Node type, or "flow" -> the dotted path of a setting -> its "default" and its "options", where it has them.
    paths: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    abilities: frozenset[str] = frozenset()  # what no setting shows: arguments, custom_node
