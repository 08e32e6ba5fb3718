"""What a worker reports about a case. Plain data, shared by both ends of the pipe."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from parity.sides import EXPORTERS, Side, TextEnum

if TYPE_CHECKING:
    from parity.flow.case import Case

Arc = tuple[str, int, int]  # a step in traced code: the file, from which line, and to which


class Verdict(TextEnum):
    """docs/reference.md says what each one means."""

    MATCH = "match"
    MISMATCH = "mismatch"
    CODE_ERROR = "code-error"
    EXPORT_ERROR = "export-error"
    ENGINE_ERROR = "engine-error"
    DEPRECATED = "deprecated"
    UNDETERMINED = "undetermined"
    REFUSED = "refused"
    BOTH_ERROR = "both-error"
    NEEDS_SERVICE = "needs-service"
    UNSUPPORTED = "unsupported"
    KILLED = "killed"

    @property
    def diverges(self) -> bool:
        return self in (Verdict.MISMATCH, Verdict.CODE_ERROR, Verdict.EXPORT_ERROR, Verdict.ENGINE_ERROR)

    @property
    def is_an_error(self) -> bool:
        """On one side alone."""
        return self.diverges and self is not Verdict.MISMATCH

    @property
    def agrees(self) -> bool:
        """Whether all that the flow promises is the same on both sides."""
        return self in (Verdict.MATCH, Verdict.UNDETERMINED, Verdict.DEPRECATED)


WHOLE_FLOW = "flow"  # stands for the node type where no single node is to blame


def node_name(node_id: int, node_type: str, title: str) -> str:
    return f"node {node_id} ({node_type}) {title!r}" if title else f"node {node_id} ({node_type})"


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


class Condition(NamedTuple):
    """A place at which a flow's result turns. Its sides are formulas over the input of its node."""

    node: int
    text: str
    left: str
    right: str
    kind: Literal["comparison", "filter", "rounding", "code"]  # only the text of a comparison is a formula


@dataclass
class Probe:
    """What the engine makes of a case's rows."""

    digests: dict[int, int] = field(default_factory=dict)  # of the rows of each node that can drop one, or is final
    truths: Counter[tuple[Condition, bool]] = field(default_factory=Counter)  # of rows
    margins: dict[Condition, list[float]] = field(default_factory=dict)  # for each row, its left side less its right


@dataclass
class Excerpt:
    """One side of a difference, as text: the schema and a few rows that the other side lacks."""

    schema: dict[str, str]
    rows: list[list[str]]
    height: int


class Likeness(IntEnum):
    """How much two divergences share. Each level includes those before it."""

    PLACE = 1  # the same node, and both are warnings or neither is
    VERDICT = 2
    KIND = 3  # the same sort of difference, with other rows and other values as one; an error's wording does not count
    WORDING = 4  # the same class and first words of an error
    SYMPTOM = 5
    VALUES = 6  # the same wrong values, or the same error


@dataclass
class Divergence:
    """A place at which one side leaves the engine."""

    side: Side
    verdict: Verdict
    kind: str  # columns, types, rows, values, order, file, gate; or an error without its particulars
    message: str
    case: "Case" = field(repr=False)  # as little of the flow as shows it at an output
    node: int | None = None  # None if it shows only in composition
    node_type: str = WHOLE_FLOW
    engine: Excerpt | None = None
    other: Excerpt | None = None
    inputs: list[Profile] = field(default_factory=list)
    inputs_by_node: dict[int, list[Profile]] = field(default_factory=dict)  # where no single node is to blame
    digest: str = ""  # of both sides' wrong values, or of the error: equal wherever it fails in just the same way

    def same_as(self, other: "Divergence", level: Likeness, by_type: bool = False) -> bool:
        """Their sides may differ. Nodes of one flow go by their ids, and those of different flows `by_type`."""
        at_one_node = self.node == other.node or None in (self.node, other.node)
        same_place = self.node_type == other.node_type if by_type else at_one_node
        same_sort = self.kind == other.kind or {self.kind, other.kind} == {"rows", "values"}
        shared = (
            same_place and self.is_warning == other.is_warning,
            self.verdict == other.verdict,
            same_sort or self.verdict.is_an_error,
            same_sort,
            self.kind == other.kind,
            self.digest == other.digest,
        )
        return all(shared[:level])

    @property
    def place(self) -> str:
        if self.node is None:
            return "the flow"
        titles = (node.title for node in self.case.nodes if node.id == self.node)
        return node_name(self.node, self.node_type, next(titles, ""))

    def describe(self) -> str:
        """What goes wrong and where, in the words that every message uses."""
        raisers = {
            Verdict.CODE_ERROR: self.side.label,
            Verdict.EXPORT_ERROR: "the exporter",
            Verdict.ENGINE_ERROR: "the engine",
        }
        what = f"{raisers[self.verdict]} fails: {self.message}" if self.verdict in raisers else self.message
        if self.node is not None:
            return f"at {self.place}: {what}"
        return what if self.is_warning or self.side in (Side.API, Side.SCRIPT) else f"only in composition: {what}"

    @property
    def is_warning(self) -> bool:
        """A deprecation or another order of a frame's columns: the ledger tracks it, but the sides agree."""
        return self.verdict.agrees

    @property
    def symptom(self) -> str:
        return f"{self.verdict}/{self.kind}"

    @property
    def signature(self) -> str:
        """What stays the same while a case shrinks."""
        family = "" if self.side.is_exporter else f"{self.side}:"
        return f"{family}{self.node_type}/{self.symptom}"


def error_class(kind: str) -> str:
    """Of an error with this kind. Empty for many of the engine's errors, of which Flowfile keeps only the text."""
    first_word = kind.partition(" ")[0]
    return first_word if first_word.endswith(("Error", "Exception")) else ""


@dataclass
class Unchecked:
    """Something at one node that was not compared, or only in part."""

    verdict: Verdict  # undetermined, both-error or needs-service; match where something equivalent was compared
    node: int | None
    node_type: str
    reason: str  # words that follow the node's name
    compared: list[str] = field(default_factory=list)  # the node's columns whose values were compared
    not_compared: list[str] = field(default_factory=list)
    title: str = ""  # of the node
    is_the_draw: bool = False  # only what chance itself decides was left out, and nothing that is computed from it

    @property
    def is_a_gap(self) -> bool:
        return self.verdict is not Verdict.MATCH and not self.is_the_draw

    @property
    def sentence(self) -> str:
        return self.reason if self.node is None else f"{node_name(self.node, self.node_type, self.title)} {self.reason}"


@dataclass
class Outcome:
    side: Side
    verdict: Verdict
    reason: str = ""
    causes: list[Divergence] = field(default_factory=list)  # the divergences that reach an output, then the warnings
    unchecked: list[Unchecked] = field(default_factory=list)
    compared: bool = False  # whether the verdict rests on any value
    code: str = ""
    waived: list[str] = field(default_factory=list)  # the lines of the user's waivers on which the verdict rests
    would_waive: list[str] = field(default_factory=list)  # further lines, with which an output would pass

    @property
    def cause(self) -> Divergence | None:
        return self.causes[0] if self.causes else None

    def find(self, wanted: Divergence, level: Likeness) -> Divergence | None:
        return next((cause for cause in self.causes if cause.same_as(wanted, level)), None)

    @property
    def is_in_doubt(self) -> bool:
        """After a comparison of the outputs: whether only a diagnosis can give the verdict."""
        return self.verdict.diverges or self.verdict in (Verdict.UNDETERMINED, Verdict.BOTH_ERROR)

    @property
    def leaves_a_gap(self) -> bool:
        """Whether there is code that a user could ship, with some output of it not checked."""
        if self.verdict is Verdict.UNSUPPORTED:
            return bool(self.code)  # otherwise this release has no such export
        if self.verdict is Verdict.UNDETERMINED:
            return any(note.is_a_gap for note in self.unchecked)
        return self.verdict in (Verdict.BOTH_ERROR, Verdict.NEEDS_SERVICE, Verdict.KILLED)


def why_uncompared(outcomes: Iterable[Outcome]) -> str:
    """The reason of one side. A refusal comes last, since it does not tell what is wrong on the other sides."""
    return min(outcomes, key=lambda outcome: outcome.verdict is Verdict.REFUSED).reason


@dataclass(frozen=True)
class Request:
    """What a case is to be checked on."""

    sides: tuple[Side, ...] = EXPORTERS
    trace: tuple[str, ...] = ()  # record the branches taken in files that start with these paths
    reference: bytes | None = None  # a snapshot, for the side "engine"
    quick: bool = False  # a side whose outputs are the engine's matches at once, whatever the flow leaves to chance
    warnings: bool = True  # whether a quick diagnosis traces a warning to its node

    def __post_init__(self) -> None:
        # Scoreboards and callers name sides by their strings.
        object.__setattr__(self, "sides", tuple(map(Side, self.sides)))


@dataclass
class Result:
    """One case on every side that was asked for."""

    outcomes: dict[Side, Outcome]
    empty: bool = False  # the engine ran, and no output has a row
    arcs: set[Arc] = field(default_factory=set)  # only when traced

    @classmethod
    def all(cls, sides: tuple[Side, ...], verdict: Verdict, reason: str) -> "Result":
        return cls({side: Outcome(side, verdict, reason) for side in sides})


@dataclass(frozen=True)
class Behaviour:
    """What one side does with a case, as texts that are equal on two Flowfiles where it does the same."""

    code: str = ""  # as exported, or the predicted schemas
    result: str = ""  # empty if the side was not run
    handed_on: dict[int, str] = field(default_factory=dict, compare=False)  # by each node of the engine, besides rows


@dataclass(eq=False)  # hashed by identity, so that what follows from it can be cached
class About:
    """What the Flowfile under test says of itself."""

    version: str
    root: str  # the folder of its flowfile_core package
    settings: dict[str, dict[str, list[Any]]]  # node type -> setting name -> its options, if it has a fixed set
    functions: list[str]
    # Node type, or "flow" -> the dotted path of a setting -> its "default" and its "options", where it has them.
    paths: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    inputs: dict[str, int | None] = field(default_factory=dict)  # of each node type; None for any number
    abilities: frozenset[str] = frozenset()  # what no setting shows: arguments, custom_node, frame_parameters
    polars: str = ""  # the release on which the engine runs
    script_polars: str = ""  # the release on which the Polars script runs
    source_hash: str = ""  # of its Python files: a patched copy still gives the same version
    renamed: dict[str, str] = field(default_factory=dict)  # the names that its plugin supplies
    is_tidy: bool = True  # false if each case leaves a log file open
    confined: bool = True  # whether the operating system confines the worker
