"""Edits of a node's own settings."""

import ast
import copy
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar, Literal

from pydantic import Field

from parity.flow import freezing
from parity.flow.case import Place, map_text
from parity.flow.edits import PYTHON_TEXT, Edit, base_type, columns_in
from parity.flow.formula_text import TEXT_OR_COLUMN
from parity.flow.vocabulary import holds_formula, without_arguments
from parity.ledger.canonical import respelled
from parity.ledger.node_view import PROGRAM, NodeView
from parity.ledger.undo.base import FrameSource, TextUndoing, Undoing, Values, Wording, Words, either

FIRST_COLUMN = "$column"  # in the value that `set` gives, the first column of the node's input


def put(draft: NodeView, values: list[tuple[Place, Any]]) -> Edit:
    """Give some places of a draft new values."""
    said = []
    for place, value in values:
        said.append(f"{place.name} is {_shown(value)} rather than {_shown(place.value)}")
        place.holder[place.key] = value
    return Edit(draft.finished(), f"in node {draft.node.id}, {' and '.join(dict.fromkeys(said))}")


def _shown(value: Any) -> str:
    return "left out" if value is None else repr(value)


class Set(Undoing):
    """Give a setting the value `to`, or else its default: where it has one of the values in `from`, or any other."""

    edit: Literal["set"] = "set"
    setting: Words
    was: Values = Field(default=[], validation_alias="from", serialization_alias="from")
    to: Any = None
    row: dict[str, Any] = Field(default={})  # only in the rows of a list that have these values

    def targets(self, view: NodeView) -> list[Place]:
        found = view.find(self.setting, lists=isinstance(self.to, list))
        return [place for place in found if self._concerns(view, place) and view.row_has(place, self.row)]

    def _concerns(self, view: NodeView, place: Place) -> bool:
        value = view.value(place)
        if self.was:
            # A type goes by its name, whatever its unit.
            return value in self.was or (isinstance(value, str) and without_arguments(value) in self.was)
        return not view.is_default(place) if self.to is None else bool(value != self.to)

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        draft = view.draft()
        column = next((column.name for column in view.columns([])), "")
        value = map_text(self.to, lambda text: text.replace(FIRST_COLUMN, column))
        values = []
        for place in self.targets(draft):
            values.append((place, copy.deepcopy(draft.described(place).get("default") if value is None else value)))
        yield put(draft, values)

    def wording(self) -> Wording:
        subject, name = f"its {either(self.setting)}", self.setting[0]
        if not self.was:
            return Wording(f"{subject} is {'set' if self.to is None else f'not {self.to!r}'}", name)
        first = "blank" if self.was[0] in ("", [], None) else self.was[0]
        return Wording(f"{subject} is {first if len(self.was) == 1 else either(self.was)}", f"{name} {first}")

    def settings_named(self) -> list[str]:
        return [*self.setting, *self.row]


class KeepFirst(Undoing):
    """Keep only the first item of a list."""

    edit: Literal["keep-first"] = "keep-first"
    setting: Words

    def targets(self, view: NodeView) -> list[Place]:
        return [place for place in view.find(self.setting, lists=True) if len(place.value) > 1]

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        draft = view.draft()
        yield put(draft, [(place, place.value[:1]) for place in self.targets(draft)])

    def wording(self) -> Wording:
        return Wording(f"it has several {either(self.setting)}", f"several {self.setting[0]}")


class Text(TextUndoing):
    """Make the text of a setting plain. With `literals`, only the quoted texts in a formula or a program."""

    edit: Literal["text"] = "text"
    setting: Words
    literals: bool = False

    def targets(self, view: NodeView) -> list[tuple[Place, str]]:
        values = []
        for place in view.find(self.setting):
            # A parameter in a formula is an operand, whatever its value.
            text = place.value if holds_formula(view.node.type, place.name) else view.value(place)
            if isinstance(text, str) and (plain := self._plain_setting(view, text)) != text:
                values.append((place, plain))
        return values

    def _plain_setting(self, view: NodeView, text: str) -> str:
        if not self.literals:
            return self.plain(text)
        if view.node.type == PROGRAM:
            return PYTHON_TEXT.sub(self._plain_python, text)
        return re.sub(TEXT_OR_COLUMN, self._plain_literal, text)

    def _plain_python(self, found: re.Match[str]) -> str:
        text = ast.literal_eval(found[0].removeprefix(found["prefix"]))
        return found["prefix"] + repr(self.plain(text)) if self.is_odd(text) else found[0]

    def _plain_literal(self, found: re.Match[str]) -> str:
        quote, text = found[0][0], found[0][1:-1]
        return found[0] if quote == "[" else f"{quote}{self.plain(text)}{quote}"

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        is_compared = any(place.name in ("value", "value2") for place, _ in self.targets(view))
        meets_text = is_compared and any(column.base == "String" for column in view.columns(["field"]))
        if meets_text and (editable := freezing.with_editable_frames(view.case)):
            view = NodeView(editable, view.node, view.inputs)
        draft = view.draft()
        values = self.targets(draft)
        for place, new in values:
            _follow(draft, place, new)
        if self.holding and meets_text:
            self._plain_compared_cells(draft)
        yield put(draft, values)

    def _plain_compared_cells(self, draft: NodeView) -> None:
        """A filter whose value no longer meets any cell would agree whatever else is wrong with it."""
        names = [column.name for column in draft.columns(["field"]) if column.base == "String"]
        for column, cells in columns_in(draft.case.tables()):
            if column["name"] in names and base_type(column) == "String":
                cells[:] = [self.plain(cell) if cell and isinstance(cell, str) else cell for cell in cells]

    def wording(self) -> Wording:
        if self.literals:
            return Wording(f"a quoted text holds {self.oddity()}", f"text {self.oddity_key()}")
        return Wording(f"its {either(self.setting)} holds {self.oddity()}", f"{self.setting[0]} {self.oddity_key()}")


def _follow(draft: NodeView, place: Place, new: str) -> None:
    """A carried file, or a sheet in it, takes the new name that a setting gives it."""
    old, files = draft.value(place), draft.case.files
    for path in list(files):
        if place.name == "sheet_name" and files[path].get("sheet") == old:
            files[path]["sheet"] = new
        elif place.name in ("path", "name", "directory") and old and old in path:
            files[path.replace(old, new)] = files.pop(path)


class ListColumns(Undoing):
    """Bring the column lists of a select or a join up to date.

    That adds the `unlisted` columns, drops the `stale` rows, or puts the `reordered` ones in the input's order.
    """

    family: ClassVar[str] = "stale-settings"
    edit: Literal["list-columns"] = "list-columns"
    which: Literal["unlisted", "stale", "reordered"]

    def targets(self, view: NodeView) -> list[tuple[Place, list[Any]]]:
        values = []
        for place in view.find(["select", "select_input"], lists=True) if view.inputs else []:
            names = view.inputs[view.input_of(place)].names
            listed = [view.case.resolve(row.get("old_name")) for row in place.value]
            if self.which == "stale":
                rows = [row for row, name in zip(place.value, listed, strict=True) if name in names]
            elif self.which == "unlisted":
                rows = [*place.value, *({"old_name": name} for name in names if name not in listed)]
            else:
                by_name = dict(zip(listed, place.value, strict=True))
                rows = [by_name.get(name, {"old_name": name}) for name in names]
                rows = [row | {"position": None} if row.get("position") is not None else row for row in rows]
            if rows != place.value:
                values.append((place, rows))
        return values

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        draft = view.draft()
        put(draft, self.targets(draft))
        lists = {
            "stale": "no column that is gone",
            "unlisted": "every column of its input",
            "reordered": "every column of its input, in the same order",
        }[self.which]
        yield Edit(draft.finished(), f"node {view.node.id} lists {lists}")

    def wording(self) -> Wording:
        if self.which == "reordered":
            return Wording("it does not list the columns in its input's order", "reordered column")
        cause = "it lists a column that is gone" if self.which == "stale" else "it does not list every column"
        advice = "Open the node and save it again, so that it lists the columns of its input."
        return Wording(cause, f"{self.which} column", advice)


class Respell(Undoing):
    """Spell the settings as the newest Flowfile saves them."""

    edit: Literal["respell"] = "respell"

    def applies(self, view: NodeView) -> bool:
        return respelled(view.node) != view.node.settings

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        case = replace(view.case, program=[]).copy()
        case.node(view.node.id).settings = respelled(view.node)
        yield Edit(case, f"node {view.node.id} is saved again in the Designer")

    def wording(self) -> Wording:
        return Wording("its settings are in an older spelling", "old-spelling", "Open the node and save it again.")
