"""The edit that leaves the flow alone, and mends what Flowfile makes of it."""

from collections.abc import Iterator
from dataclasses import replace
from string import Template
from typing import ClassVar, Literal

from pydantic import Field

from parity.flow.edits import Edit
from parity.ledger.node_view import NodeView
from parity.ledger.undo.base import FrameSource, Pattern, Undoing


class ExportText(Undoing):
    """Replace text in the exported script, or in the name of a predicted type.

    In a replacement, $name stands for the node's setting of that name, as a Python literal.
    """

    family: ClassVar[str] = "other"
    coarse: ClassVar[bool] = True  # it fits every node of its type, whatever the settings
    edit: Literal["export"] = "export"
    replace: dict[Pattern, str] = Field(min_length=1)

    def applies(self, view: NodeView) -> bool:
        return True

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        # A replacement is read by re.sub, to which a backslash is special.
        literals = {place.name: repr(view.value(place)).replace("\\", r"\\") for place in reversed(view.places)}
        changes = tuple((pattern, Template(by).safe_substitute(literals)) for pattern, by in self.replace.items())
        yield Edit(replace(view.case, export_changes=(*view.case.export_changes, *changes)))

    def cause(self) -> str:
        return ""

    def key(self) -> list[str]:
        return []
