"""What can be different in production from the day on which a flow was checked."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

from parity.flow.case import Case
from parity.flow.catalog import add_record
from parity.flow.inputs import Input, height, input_tables, keep_rows
from parity.flow.shapes import FileSpec, InlineTable, Row

LATE_ROWS = (100, 1_000, 10_000)  # how many rows readers look at to infer a type
MAX_CHARACTERS_TRIED = 8  # of a text that breaks a flow, each on its own
MAX_TOLD = 4  # changes
MAX_QUOTED = 40  # characters of a value


class Change(ABC):
    @abstractmethod
    def apply(self, case: Case) -> None:
        """In place."""

    @abstractmethod
    def words(self, case: Case) -> str:
        """What follows "agrees until"."""

    def milder(self, case: Case) -> Iterator["Change"]:
        """Smaller changes that this one includes. If one of them is enough, it is the better explanation."""
        yield from ()

    @property
    def sort(self) -> str:
        """The same for changes that most likely break a node for the same reason."""
        return type(self).__name__

    @property
    def subject(self) -> str:
        """The same for changes to one input, one column or one key."""
        return ""


def changed(case: Case, changes: Iterable[Change]) -> Case:
    case = case.copy()
    for change in changes:
        change.apply(case)
    return case


def in_words(case: Case, changes: Iterable[Change]) -> str:
    words = list(dict.fromkeys(change.words(case) for change in changes))
    if len(words) > MAX_TOLD:
        words[MAX_TOLD - 1 :] = [f"there are {len(words) - MAX_TOLD + 1:,} more edge cases"]
    return " and ".join(words)


def subject_of_column(source: Input, place: int) -> str:
    return f"{source.name} {place}"


def _holds(column: str, value: Any) -> str:
    return f"{column} holds {'a null' if value is None else _quoted(value)}"


def _quoted(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    text = repr(value)
    return text if len(text) <= MAX_QUOTED else f"{text[:MAX_QUOTED]}…"


@dataclass(frozen=True)
class Argument(Change):
    name: str
    value: Any

    def apply(self, case: Case) -> None:
        case.arguments[self.name] = self.value

    def words(self, case: Case) -> str:
        return f"the parameter `{self.name}` is {_quoted(self.value)}"

    @property
    def sort(self) -> str:
        return f"parameter {self.name}"


@dataclass(frozen=True)
class Added(Change):
    """An edge case, as a few more rows in some of the inputs."""

    rows: dict[Input, list[list[Any]]]
    kind: str = ""  # those of one kind share a table
    subject: str = ""
    sentence: str = ""  # what it is, unless it is a `value` in the column with that `label`
    label: str = ""
    value: Any = None
    plain: "Added | None" = None  # the same rows without the edge case

    def apply(self, case: Case) -> None:
        tables = input_tables(case)
        for source, rows in self.rows.items():
            for cells, more in zip(tables[source]["data"], zip(*rows, strict=True), strict=True):
                cells.extend(more)

    def words(self, case: Case) -> str:
        return self.sentence or _holds(self.label, self.value)

    def milder(self, case: Case) -> Iterator[Change]:
        yield from filter(None, [self.plain])

    @property
    def sort(self) -> str:
        if self.kind == "key":
            return self.subject.split()[0]
        return "null" if self.kind == "null" else "value"


@dataclass(frozen=True)
class _Exists(Change):
    table: InlineTable  # what an earlier run wrote

    def milder(self, case: Case) -> Iterator[Change]:
        if height(self.table) > 1:
            first_row = self.table.copy()
            keep_rows(first_row, [0])
            yield replace(self, table=first_row)


@dataclass(frozen=True)
class FileExists(_Exists):
    path: str
    spec: FileSpec

    def apply(self, case: Case) -> None:
        case.files[self.path] = {**self.spec, "table": deepcopy(self.table)}

    def words(self, case: Case) -> str:
        return f"`{PurePosixPath(self.path).name}` already exists"


@dataclass(frozen=True)
class TableExists(_Exists):
    database: str  # the path of a carried file
    name: str

    def apply(self, case: Case) -> None:
        case.files[self.database].setdefault("tables", {})[self.name] = deepcopy(self.table)

    def words(self, case: Case) -> str:
        return f"table `{self.name}` already exists"


@dataclass(frozen=True)
class CatalogTableExists(_Exists):
    record: Row  # of the catalog's own database

    def apply(self, case: Case) -> None:
        case.files[self.record["file_path"]] = {"format": "delta", "table": deepcopy(self.table)}
        add_record(case, "catalog_tables", self.record)

    def words(self, case: Case) -> str:
        return f"catalog table `{self.record['name']}` already exists"


@dataclass(frozen=True)
class _OfRows(Change):
    input: Input

    def table(self, case: Case) -> InlineTable:
        return input_tables(case)[self.input]

    def height(self, case: Case) -> int:
        return height(self.table(case))

    @property
    def subject(self) -> str:
        return self.input.name


@dataclass(frozen=True)
class NoRows(_OfRows):
    def apply(self, case: Case) -> None:
        keep_rows(self.table(case), [])

    def words(self, case: Case) -> str:
        return f"{self.input.name} has no rows"


@dataclass(frozen=True)
class OneRow(_OfRows):
    row: int = 0

    def apply(self, case: Case) -> None:
        keep_rows(self.table(case), [self.row % max(self.height(case), 1)])

    def words(self, case: Case) -> str:
        return f"{self.input.name} has a single row"


@dataclass(frozen=True)
class Duplicates(_OfRows):
    row: int | None = None  # None for every row

    def apply(self, case: Case) -> None:
        rows = range(self.height(case))
        again = rows if self.row is None or not rows else [self.row % len(rows)]
        keep_rows(self.table(case), [*rows, *again])

    def words(self, case: Case) -> str:
        return f"a row of {self.input.name} occurs twice"

    def milder(self, case: Case) -> Iterator[Change]:
        if self.row is None:
            yield from (replace(self, row=row) for row in range(self.height(case)))


@dataclass(frozen=True)
class Reversed(_OfRows):
    def apply(self, case: Case) -> None:
        keep_rows(self.table(case), range(self.height(case))[::-1])

    def words(self, case: Case) -> str:
        return f"the rows of {self.input.name} come in another order"


@dataclass(frozen=True)
class _OfColumn(_OfRows):
    column: int

    def cells(self, case: Case) -> list[Any]:
        return self.table(case)["data"][self.column]

    def dtype(self, case: Case) -> str:
        return self.table(case)["columns"][self.column].get("data_type", "String")

    def name(self, case: Case) -> str:
        name = f"`{self.table(case)['columns'][self.column]['name']}`"
        return name if len(input_tables(case)) == 1 else f"{name} in {self.input.name}"

    @property
    def subject(self) -> str:
        return subject_of_column(self.input, self.column)


@dataclass(frozen=True)
class Holds(_OfColumn):
    """A value in one row, or in every `step`-th from there on. Rows are counted round, so any number names one."""

    value: Any
    row: int = 0
    step: int | None = None

    def apply(self, case: Case) -> None:
        cells = self.cells(case)
        if cells:
            for row in range(self.row % len(cells), len(cells), self.step or len(cells)):
                cells[row] = self.value

    def words(self, case: Case) -> str:
        if (self.row, self.step) == (0, 1):
            return f"{self.name(case)} holds only {'nulls' if self.value is None else _quoted(self.value)}"
        return _holds(self.name(case), self.value)

    def milder(self, case: Case) -> Iterator[Change]:
        if self.step:
            yield from (replace(self, row=row, step=None) for row in range(self.row, self.height(case), self.step))
        elif isinstance(self.value, str) and len(self.value) > 1 and self.dtype(case) == "String":
            characters = list(dict.fromkeys(self.value))[:MAX_CHARACTERS_TRIED]
            yield from (replace(self, value=character) for character in characters)

    @property
    def sort(self) -> str:
        if (self.row, self.step, self.value) == (0, 1, None):
            return "only nulls"
        return "null" if self.value is None else "value"


@dataclass(frozen=True)
class _Late(_OfColumn):
    """The table's rows are repeated until one lies past those from which a reader infers types."""

    after: int

    def lengthen(self, case: Case) -> None:
        if rows := self.height(case):
            keep_rows(self.table(case), [row % rows for row in range(self.after + 1)])

    def milder(self, case: Case) -> Iterator[Change]:
        yield Duplicates(self.input)
        yield from (replace(self, after=after) for after in LATE_ROWS if after < self.after)


@dataclass(frozen=True)
class LateValue(_Late):
    value: Any  # of another type than the column's

    def apply(self, case: Case) -> None:
        self.lengthen(case)
        if cells := self.cells(case):
            cells[-1] = self.value

    def words(self, case: Case) -> str:
        return f"{self.name(case)} holds {_quoted(self.value)} after {self.after:,} rows of another type"


@dataclass(frozen=True)
class LateStart(_Late):
    def apply(self, case: Case) -> None:
        value = next((cell for cell in self.cells(case) if cell is not None), None)
        self.lengthen(case)
        if cells := self.cells(case):
            cells[:] = [None] * self.after + [value]

    def words(self, case: Case) -> str:
        return f"{self.name(case)} is null in the first {self.after:,} rows"

    def milder(self, case: Case) -> Iterator[Change]:
        yield Holds(self.input, self.column, None, step=2)
        yield Holds(self.input, self.column, None, step=1)
        yield from super().milder(case)
