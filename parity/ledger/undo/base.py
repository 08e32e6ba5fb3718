"""What every edit has, and the odd things in a text that an edit can make plain."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from typing import Annotated, Any, ClassVar, NamedTuple, Protocol

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainSerializer,
    SerializerFunctionWrapHandler,
    model_serializer,
)

from parity.flow.case import Case, Port
from parity.flow.edits import Edit
from parity.flow.freezing import Frames
from parity.ledger.node_view import NodeView

MAX_LISTED = 4  # alternatives in a sentence


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _bare_if_single(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 and not isinstance(values[0], list | dict) else values


# In a ledger, a list of one item may be written as the item.
Words = Annotated[list[str], BeforeValidator(_as_list), PlainSerializer(_bare_if_single)]
Values = Annotated[list[Any], BeforeValidator(_as_list), PlainSerializer(_bare_if_single)]


def _compiles(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}") from error
    return pattern


Pattern = Annotated[str, AfterValidator(_compiles)]


class Oddity(NamedTuple):
    pattern: str
    plain: str  # what takes its place
    phrase: str


# The narrow ones come first, because the first that explains a repro names its cause.
ODDITIES = {
    "blank": Oddity(r"\A\Z", "a", "nothing"),
    "reference": Oddity(r"\$\{(\w+)\}", r"\1", "a text such as ${name}"),
    "module": Oddity(r"\b(pl|ff)\.", r"\1_", '"pl." or "ff."'),
    "dunder": Oddity(r"__+", "x", "a double underscore"),
    "leading-zero": Oddity(r"(?<![\w.:-])(-?)0+(?=\d+(\.\d*)?\s*(,|\Z))", r"\1", "a number with a leading zero"),
    "odd-number": Oddity(r"(?i)(?<![\w.:])(\+\d[\d.]*|[\d.]+e[-+]?\d+|nan|inf(inity)?)\b", "1", "a number such as 5e4"),
    "huge": Oddity(r"\d{19,}", "1", "a number past 64 bits"),
    "date": Oddity(r"(?<![\w.:/-])\d+([-/:.])\d+\1\d+", r"x\g<0>", "a date or a time"),
    "fraction": Oddity(r"(?<=\d)\.\d*", "", "a fraction"),
    "quote": Oddity('"', "q", "a quote"),
    "apostrophe": Oddity("'", "p", "an apostrophe"),
    "backslash": Oddity(r"\\", "s", "a backslash"),
    "control": Oddity(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", "n", "a tab or a line break"),
    "bracket": Oddity(r"[\[\]]", "b", "a bracket"),
    "brace": Oddity(r"[{}]", "c", "a brace"),
    "comment": Oddity(r"#|//", "h", "# or //"),
    "padding": Oddity(r"(\A|(?<=,))\s+|\s+(\Z|(?=,))", "", "a space at either end"),
    "spaces": Oddity(r"\s\s+|[^\S ]", "_", "white space other than one space"),
    "non-ascii": Oddity(r"[^\x00-\x7f]", "u", "a character outside ASCII"),
    "comma": Oddity(",", "m", "a comma"),
    "number": Oddity(r"(?i)(\A|(?<=,))\s*([-+]?[\d.]+(e[-+]?\d+)?)\s*(\Z|(?=,))", r"n\2", "a number"),
    "punctuation": Oddity(r"[^\w\s]", "x", "punctuation"),
    "space": Oddity(" ", "_", "a space"),
    "annotation": Oddity(r"\s*->\s*[\w.]+(?=:)|(?<=\w): *[\w.]*Frame(?=[,)])", "", "a type annotation"),
    "docstring": Oddity(r'''(?ms)^ *("""|\'{3}).*?\1 *\n''', "", "a docstring"),
    "long-text": Oddity(r'''(?s)("""|\'{3})(?:(?!\1).)*\n.*?\1''', "'a'", "a text of several lines"),
    "code-comment": Oddity(r"""(?m) *(#|--)[^"'\n]*$""", "", "a comment"),
    "indentation": Oddity(r"(?m)\A +(?=.*\Z)", "", "an indented line"),
    "capital": Oddity("[A-Z]", "k", "a capital letter"),
}
CODE_FORMS = ["annotation", "docstring", "long-text", "code-comment", "indentation"]  # only for code
# Text that is pasted into code unescaped breaks on any of these, so they are one cause.
UNESCAPED = ["quote", "apostrophe", "backslash", "control"]


def all_among(choices: Collection[str], noun: str) -> AfterValidator:
    def check(names: list[str]) -> list[str]:
        for name in names:
            if name not in choices:
                raise ValueError(f"unknown {noun} {name!r}; choose from {', '.join(choices)}")
        return names

    return AfterValidator(check)


def either(words: Sequence[object]) -> str:
    """As a sentence lists alternatives."""
    *first, last = map(str, words)
    if len(words) > MAX_LISTED:
        first, last = first[: MAX_LISTED - 1], "the like"
    return f"{', '.join(first)} or {last}" if first else last


class FrameSource(Protocol):
    """What an undoing may ask of the engine."""

    def frames(self, case: Case, ports: list[Port]) -> Frames: ...

    def contents(self, case: Case) -> dict[str, bytes]: ...


class Wording(NamedTuple):
    """How an entry speaks of the cause that an edit undoes."""

    cause: str = ""  # the end of a sentence: "... when its value holds a quote"
    key: str = ""  # the words that name the cause in an id
    # The edit as a workaround. Only an edit that leaves the flow's meaning alone has one, and it is not printed
    # before an experiment has shown that it keeps the engine's result.
    advice: str = ""


class Undoing(BaseModel, ABC):
    """A change that takes one cause out of a flow. Each kind is told apart by its field `edit`."""

    model_config = ConfigDict(extra="forbid", populate_by_name=True)
    family: ClassVar[str] = "settings"  # of a cause that this edit undoes, unless a person knows better
    on_tables: ClassVar[bool] = False  # it changes the node's input, which must be frozen first
    whole_flow: ClassVar[bool] = False  # the cause lies in no single node
    coarse: ClassVar[bool] = False  # it takes much with it, so only narrow symptoms may go with it

    @model_serializer(mode="wrap")
    def _with_its_kind(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """`edit` has a default in each kind, and must be written all the same."""
        return {"edit": vars(self)["edit"], **serialize(self)}

    def targets(self, view: NodeView) -> Sequence[object]:
        """The settings, columns or files to change, for a kind of edit that can list them."""
        return ()

    def applies(self, view: NodeView) -> bool:
        """Whether there is anything to change. This runs nothing, and so is cheap."""
        return bool(self.targets(view))

    @abstractmethod
    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        """The changed case. Further ones are tried if the sides cannot be compared on the first."""

    def wording(self) -> Wording:
        return Wording()

    def settings_named(self) -> list[str]:
        return list(getattr(self, "setting", []))


class TextUndoing(Undoing):
    """An edit that makes text plain: the oddities in `holding`, or what `pattern` matches, which becomes `by`."""

    family: ClassVar[str] = "unescaped-text"
    holding: Annotated[Words, all_among(ODDITIES, "word")] = []
    pattern: Pattern | None = None
    by: str = "x"
    called: str = ""  # what the pattern matches, in words

    def plain(self, text: str) -> str:
        for oddity in map(ODDITIES.__getitem__, self.holding):
            text = re.sub(oddity.pattern, oddity.plain, text)
        return re.sub(self.pattern, self.by, text) if self.pattern else text

    def is_odd(self, text: object) -> bool:
        return isinstance(text, str) and self.plain(text) != text

    def oddity(self) -> str:
        return either([ODDITIES[name].phrase for name in self.holding] or [self.called or "a certain text"])

    def oddity_key(self) -> str:
        if self.holding == UNESCAPED:
            return "unescaped"
        return " ".join(self.holding or re.findall("[a-z_]{2,}", self.pattern or ""))
