"""Edits of the data that a node is given: its names, types, cells and rows."""

import ast
import gzip
import re
from collections.abc import Callable, Iterator
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from parity.flow import edits, formula_text
from parity.flow.case import Place
from parity.flow.edits import Edit
from parity.flow.program_syntax import CONSTRUCTORS
from parity.flow.shapes import GZIP_START, InlineColumn
from parity.flow.vocabulary import COLUMN_SETTINGS, NEW_COLUMN_SETTINGS, SCALARS, holds_formula
from parity.ledger.node_view import PROGRAM, NodeView
from parity.ledger.undo.base import FrameSource, TextUndoing, Undoing, Wording, Words, all_among, either
from parity.ledger.undo.files import carry, contents_read, file_type_read
from parity.outcome import Column

TYPES = (*SCALARS, "Categorical", "Enum", "List", "Array", "Struct", "Null", "Object")
_NAME_SETTINGS = sorted(COLUMN_SETTINGS | NEW_COLUMN_SETTINGS)
_SUFFIX = re.compile(r"(_right)+\Z|\Aright_")


Types = Annotated[Words, all_among(TYPES, "type")]


def _cells(draft: NodeView, wanted: list[Column]) -> Iterator[tuple[InlineColumn, list[Any]]]:
    names = {(column.name, column.base) for column in wanted}
    for column, cells in edits.columns_in(draft.tables()):
        if (column["name"], edits.base_type(column)) in names:
            yield column, cells


def _listed(columns: list[Column]) -> str:
    return " and ".join(dict.fromkeys(repr(column.name) for column in columns))


def names_in(view: NodeView) -> list[str]:
    """The columns that a node's settings read or make, or for a source those that it holds."""
    if not view.node.inputs:
        return [column.name for column in view.columns([])]
    return list(dict.fromkeys(_names(view, [] if view.node.traits.writes else _NAME_SETTINGS)))


def columns_read(view: NodeView) -> set[str]:
    """Those that the node needs from its inputs."""
    made = {view.value(place) for place in view.find(sorted(NEW_COLUMN_SETTINGS))}
    return {name for name in _names(view, sorted(COLUMN_SETTINGS)) if name and name not in made}


def _names(view: NodeView, settings: list[str]) -> Iterator[str]:
    yield from (view.value(place) for place in view.find(settings) if isinstance(place.value, str))
    for place in view.places:
        if isinstance(place.value, str) and holds_formula(view.node.type, place.name):
            terms = formula_text.walk(formula_text.parse(place.value))
            yield from (term.token[1:-1] for term in terms if term.kind == "column")


class PlainNames(TextUndoing):
    """Rename the odd columns that the node names. With `unnamed`, any others in its input too."""

    on_tables: ClassVar[bool] = True
    edit: Literal["plain-names"] = "plain-names"
    unnamed: bool = False

    def targets(self, view: NodeView) -> list[str]:
        given = [column.name for column in view.columns([])]
        # A formula misreads some names, so they are also looked for as text.
        texts = [place.value for place in view.places if isinstance(place.value, str)]
        quoted = [name for name in given if self.unnamed or any(f"[{name}]" in text for text in texts)]
        # A blank setting is one that was not filled in, unless the input has such a column.
        named = [name for name in names_in(view) if name or name in given]
        return [name for name in dict.fromkeys([*quoted, *named]) if self.is_odd(name)]

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        draft, odd = view.draft(), self.targets(view)
        for number, name in enumerate(odd, start=1):
            edits.rename_column(draft.case, [draft.node], draft.tables(), name, f"plain_{number}")
        yield Edit(draft.finished(), f"the column {either([repr(name) for name in odd])} has a plain name")

    def wording(self) -> Wording:
        return Wording(f"a column's name holds {self.oddity()}", f"name {self.oddity_key()}")


class DistinctNames(Undoing):
    """Rename a join's columns, or a node's new ones, so that none clash. With `suffixed`, one must end in _right."""

    family: ClassVar[str] = "name-clashes"
    on_tables: ClassVar[bool] = True
    edit: Literal["distinct-names"] = "distinct-names"
    suffixed: bool = False

    def applies(self, view: NodeView) -> bool:
        if not _is_join(view):
            return not self.suffixed and bool(_overwriting(view))
        names = [name for table in view.inputs for name in table.names]
        names += [view.value(place) for place in view.find(["new_name"]) if view.row_has(place, {"renamed": True})]
        stems = [_SUFFIX.sub("", name) for name in names]
        return len(set(stems)) < len(stems) and (stems != names or not self.suffixed)

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        draft = view.draft()
        if _is_join(draft):
            self._rename_both_sides(draft)
        for number, place in enumerate(_overwriting(draft)):
            place.holder[place.key] = f"new{number}"
        yield Edit(draft.finished(), f"no two columns that meet in node {view.node.id} have the same name")

    def _rename_both_sides(self, draft: NodeView) -> None:
        names: list[dict[str, str]] = []
        for side, table in zip(("left", "other"), draft.tables(), strict=False):
            names.append({column["name"]: f"{side}{number}" for number, column in enumerate(table["columns"])})
            for column in table["columns"]:
                column["name"] = names[-1][column["name"]]
        for number, place in enumerate(draft.find(["new_name"])):
            place.holder[place.key] = f"new{number}" if draft.row_has(place, {"renamed": True}) else None
        for place in draft.find(["old_name", "left_col", "right_col"]):
            place.holder[place.key] = names[draft.input_of(place)].get(draft.value(place), place.value)

    def wording(self) -> Wording:
        if self.suffixed:
            return Wording("two of its columns have the same name, and one ends in _right", "suffix-clash")
        return Wording("two of its columns have the same name", "name-clash")


def _is_join(view: NodeView) -> bool:
    return len(view.inputs) == 2 and bool(view.find(["select"], lists=True))


def _overwriting(view: NodeView) -> list[Place]:
    """The settings that give a new column a name which is taken."""
    if _is_join(view) or view.node.traits.writes:
        return []
    taken, found = {column.name for column in view.columns([])}, []
    for place in view.find(sorted(NEW_COLUMN_SETTINGS)):
        keeps_its_name = isinstance(place.holder, dict) and place.holder.get("old_name") == place.value
        if view.value(place) in taken and not keeps_its_name and "output_field_config" not in place.path:
            found.append(place)
        elif place.value:
            taken.add(view.value(place))
    return found


class Fill(Undoing):
    """Put an ordinary value in the place of each such cell: in the columns that `setting` names, or in all."""

    family: ClassVar[str] = "edge-values"
    on_tables: ClassVar[bool] = True
    edit: Literal["fill"] = "fill"
    cells: Literal["null", "nan", "huge", "falsy"] = "null"
    setting: Words = Field(default=[])

    def targets(self, view: NodeView) -> list[Column]:
        # The profile of a column that is left to chance says nothing about its cells.
        return [column for column in view.columns(self.setting) if {self.cells, "chance"} & column.traits]

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        draft, columns, is_odd = view.draft(), self.targets(view), edits.CELL_TRAITS[self.cells]
        for column, cells in _cells(draft, columns):
            ordinary = (cell for cell in cells if cell is not None and not is_odd(cell))
            filler = next(ordinary, edits.plain_cell(column))
            cells[:] = [filler if is_odd(cell) else cell for cell in cells]
        yield Edit(draft.finished(), f"{_listed(columns)} holds no {self._noun()} when it reaches node {view.node.id}")

    def _noun(self) -> str:
        return {"null": "null", "nan": "NaN or infinity", "huge": "huge number", "falsy": "zero or blank"}[self.cells]

    def wording(self) -> Wording:
        cause = f"its {either(self.setting or ['input'])} holds a {self._noun()}"
        return Wording(cause, " ".join([self.cells, *self.setting[:1]]))


class Cast(Undoing):
    """Make columns of some types whole numbers, or else text, with the same ties and nulls."""

    family: ClassVar[str] = "types"
    on_tables: ClassVar[bool] = True
    edit: Literal["cast"] = "cast"
    types: Types
    setting: Words = Field(default=[])

    def targets(self, view: NodeView) -> list[Column]:
        return [column for column in view.columns(self.setting) if column.base in self.types]

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        columns = self.targets(view)
        for plain in (dtype for dtype in ("Int64", "String") if dtype not in self.types):
            draft = view.draft()
            edits.retype(list(_cells(draft, columns)), plain)
            for place in self._compared_values(draft):
                place.holder[place.key] = "1" if plain == "Int64" else "a"
            yield Edit(draft.finished(), f"{_listed(columns)} is of type {plain} when it reaches node {view.node.id}")

    def _compared_values(self, draft: NodeView) -> list[Place]:
        compares = any(column.base in self.types for column in draft.columns(["field"]))
        return [place for place in draft.find(["value", "value2"]) if compares and place.value]

    def wording(self) -> Wording:
        cause = f"its {either(self.setting or ['input'])} is of type {either(self.types)}"
        return Wording(cause, f"{self.types[0]} column")


class Cells(TextUndoing):
    """Make the text in the cells plain. For a CSV file, that is the text of the file."""

    on_tables: ClassVar[bool] = True
    edit: Literal["cells"] = "cells"
    setting: Words = Field(default=[])

    def applies(self, view: NodeView) -> bool:
        if _reads_csv(view) and not view.data:
            return True  # the user's own file, which only `edits` reads
        columns = [column for column in view.columns(self.setting) if column.base == "String" or _reads_csv(view)]
        return any(self.is_odd(value) for column in columns for value in column.values)

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        draft = view.draft()
        if _reads_csv(view):
            _rewrite_csv(draft, engine, self.plain)
        else:
            for _, cells in _cells(draft, [column for column in view.columns(self.setting) if column.base == "String"]):
                cells[:] = [cell and self.plain(cell) for cell in cells]
        yield Edit(draft.finished(), f"no cell that node {view.node.id} reads holds {self.oddity()}")

    def wording(self) -> Wording:
        return Wording(f"a cell holds {self.oddity()}", f"cell {self.oddity_key()}")


def _reads_csv(view: NodeView) -> bool:
    return file_type_read(view) == "csv"


def _rewrite_csv(draft: NodeView, engine: FrameSource, change: Callable[[str], str]) -> None:
    # Latin-1 takes any bytes there and back.
    encoding = "utf-16" if any("16" in str(place.value) for place in draft.find(["encoding"])) else "latin-1"
    for path, content in contents_read(draft, engine).items():
        is_compressed = content.startswith(GZIP_START)
        text = (gzip.decompress(content) if is_compressed else content).decode(encoding, "replace")
        changed = change(text).encode(encoding)
        carry(draft, path, gzip.compress(changed, mtime=0) if is_compressed else changed)


class Rows(Undoing):
    """Give each input `at_least` or `at_most` so many rows."""

    family: ClassVar[str] = "edge-values"
    on_tables: ClassVar[bool] = True
    edit: Literal["rows"] = "rows"
    at_least: int = 0
    at_most: int | None = None

    def _fits(self, rows: int) -> bool:
        return self.at_least <= rows and (self.at_most is None or rows <= self.at_most)

    def _cuts_a_file(self, view: NodeView) -> bool:
        """The user's own, or one that is carried as text, whose length only `edits` reads."""
        return self.at_most is not None and _reads_csv(view) and not view.data

    def _fitted(self, cells: list[Any], filler: Any) -> list[Any]:
        missing = range(self.at_least - len(cells))
        return [*cells[: self.at_most], *(filler for _ in missing)]

    def applies(self, view: NodeView) -> bool:
        if view.node.type == PROGRAM:
            return any(self._fitted_statement(line) != line for line in view.settings[PROGRAM])
        if self._cuts_a_file(view):
            return True
        return any(table.rows is not None and not self._fits(table.rows) for table in view.data)

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        draft = view.draft()
        if view.node.type == PROGRAM:
            draft.settings[PROGRAM] = list(map(self._fitted_statement, draft.settings[PROGRAM]))
        if self._cuts_a_file(view):
            _rewrite_csv(draft, engine, lambda text: "".join(text.splitlines(keepends=True)[: self.at_most]))
        for column, cells in edits.columns_in(draft.tables()):
            cells[:] = self._fitted(cells, edits.plain_cell(column))
        yield Edit(draft.finished(), f"each input of node {view.node.id} has {self._wanted()}")

    def _fitted_statement(self, statement: str) -> str:
        if not any(name in statement for name in CONSTRUCTORS):
            return statement
        tree = ast.parse(statement)
        columns = [value for node in ast.walk(tree) if isinstance(node, ast.Dict) for value in node.values]
        unfit = [cells for cells in columns if isinstance(cells, ast.List) and not self._fits(len(cells.elts))]
        for cells in unfit:
            cells.elts = self._fitted(cells.elts, cells.elts[0] if cells.elts else ast.Constant(1))
        return ast.unparse(tree) if unfit else statement

    def _wanted(self) -> str:
        if self.at_most is not None:
            return f"at most {self.at_most} rows"
        return "a row" if self.at_least == 1 else f"at least {self.at_least} rows"

    def wording(self) -> Wording:
        if self.at_most is not None:
            return Wording(f"its input has more than {self.at_most} rows", "long-input")
        too_few = "no rows" if self.at_least == 1 else f"fewer than {self.at_least} rows"
        return Wording(f"its input has {too_few}", "empty-input")
