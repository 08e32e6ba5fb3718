"""An error from Flowfile or from exported code, as data."""

import re
from dataclasses import dataclass

import polars as pl

# A Polars panic is a BaseException, and exported code may call exit().
CAUGHT = (Exception, pl.exceptions.PanicException, SystemExit)
MESSAGE_LENGTH = 400
STEM_WORDS = 4

_OF_THIS_RUN = re.compile(r"(?<= at )0x[0-9A-Fa-f]+|(?<=Flow id: )\d+")  # would make two scoreboards differ
_OF_THIS_PLACE = re.compile(r"/[\w./-]+|\bline \d+|\b[Nn]ode \d+|\bdf_\d+")
_QUOTED = re.compile(r"""(?<!\w)(["'`]).*?\1(?!\w)""")
_PARTICULARS = re.compile(r"(?<=^Series )\S+|[\[{].*|\S*[\d/_=]\S*")


@dataclass
class Failure:
    error: str  # the class of the exception; empty where Flowfile kept only the text
    message: str
    line: int | None = None  # of the exported script

    @classmethod
    def of(cls, error: BaseException, line: int | None = None) -> "Failure":
        message = error.msg if isinstance(error, SyntaxError) else str(error)
        return cls(type(error).__name__, message, line)

    @property
    def kind(self) -> str:
        """The class and the first fixed words, which stay the same whatever the names and values are."""
        if self.error in ("SyntaxError", "IndentationError", "KeyError", "ColumnNotFoundError"):
            return self.error  # their wording depends on the data or on the Python release
        first_line = self.message.strip().partition("\n")[0]
        words = re.findall(r"[A-Za-z]+", _PARTICULARS.sub(" ", _QUOTED.sub("0", first_line).replace("(", " ")))
        return " ".join(filter(None, [self.error, *words[:STEM_WORDS]]))

    @property
    def essence(self) -> str:
        """The error without what depends on where it was raised: paths, lines and the exporter's variables."""
        return _OF_THIS_PLACE.sub("", str(self))

    @property
    def is_from_polars(self) -> bool:
        return hasattr(pl.exceptions, self.error)

    def __str__(self) -> str:
        text = " ".join(_OF_THIS_RUN.sub("...", self.message).strip().partition("\n\n")[0].split())[:MESSAGE_LENGTH]
        return f"{self.error}: {text}" if self.error else text
