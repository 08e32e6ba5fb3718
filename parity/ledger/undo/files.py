"""Edits of the files that a node uses: a workbook, a folder, a subflow or a custom node's code."""

import base64
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar, Literal

from parity.flow import edits
from parity.flow.edits import Edit
from parity.ledger.node_view import NodeView
from parity.ledger.undo.base import FrameSource, TextUndoing, Undoing, Wording


def file_type_read(view: NodeView) -> str | None:
    return (view.settings.get("received_file") or {}).get("file_type")


def contents_read(draft: NodeView, engine: FrameSource) -> dict[str, bytes]:
    """The files that a reader reads. One of the user's is taken into the draft, and never changed itself."""
    source = draft.settings["received_file"]
    path = Path(draft.case.resolve(source["path"]))
    if not path.is_absolute():
        return engine.contents(edits.tidy(draft.case.upstream([draft.node.id])))
    if path.is_dir() and source.get("name"):
        path /= draft.case.resolve(source["name"])
    if not path.is_file():
        return {}
    source["path"] = f"files/{draft.node.id}/{path.name}"
    return {source["path"]: path.read_bytes()}


def carry(draft: NodeView, path: str, content: bytes) -> None:
    draft.case.files[path] = {"format": "bytes", "base64": base64.b64encode(content).decode()}


_SHEET_ODDITIES = {
    "blank-top": "blank rows above the header",
    "blank-header": "a column without a header",
    "repeated-header": "two columns with one header",
    "number-header": "a header that is no text",
    "error-cell": "a cell with an error such as #DIV/0!",
    "huge-number": "a number past 64 bits",
}


class Sheet(Undoing):
    """Take one oddity out of the workbook that a node reads."""

    family: ClassVar[str] = "edge-values"
    edit: Literal["sheet"] = "sheet"
    what: Literal["blank-top", "blank-header", "repeated-header", "number-header", "error-cell", "huge-number"]

    def applies(self, view: NodeView) -> bool:
        return file_type_read(view) == "excel"  # only `edits` opens the file

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        import openpyxl

        draft, is_changed = view.draft(), False
        for path, content in contents_read(draft, engine).items():
            if not path.lower().endswith((".xlsx", ".xlsm")):
                return
            book, saved = openpyxl.load_workbook(io.BytesIO(content), data_only=True), io.BytesIO()
            for sheet in book.worksheets:
                before = list(sheet.values)
                self._make_plain(sheet)
                is_changed |= list(sheet.values) != before
            book.save(saved)
            carry(draft, path, saved.getvalue())
        if is_changed:
            yield Edit(draft.finished(), f"the sheet of node {view.node.id} does without {_SHEET_ODDITIES[self.what]}")

    def _make_plain(self, sheet: Any) -> None:
        filled = [cell for row in sheet.iter_rows() for cell in row if cell.value is not None]
        if not filled:
            return
        top, columns = filled[0].row, sorted({cell.column for cell in filled})
        if self.what == "blank-top" and top > 1:
            sheet.delete_rows(1, top - 1)
        elif self.what == "error-cell":
            for cell in (cell for cell in filled if cell.data_type == "e"):
                cell.value = None
        elif self.what == "huge-number":
            for cell in (cell for cell in filled if cell.data_type == "n" and abs(cell.value) >= 2**63):
                cell.value = 1
        else:
            self._name_headers([sheet.cell(top, column) for column in columns])

    def _name_headers(self, headers: list[Any]) -> None:
        names = [cell.value for cell in headers]
        for place, name in enumerate(names):
            oddities = {
                "blank-header": name is None,
                "repeated-header": name is not None and name in names[:place],
                "number-header": not isinstance(name, str | None),
            }
            if oddities.get(self.what):
                headers[place].value = f"plain_{place}"

    def wording(self) -> Wording:
        return Wording(f"its sheet has {_SHEET_ODDITIES[self.what]}", self.what)


class FirstFile(Undoing):
    """Keep only the first file of the folder that a node reads."""

    family: ClassVar[str] = "edge-values"
    edit: Literal["first-file"] = "first-file"

    def targets(self, view: NodeView) -> list[str]:
        pattern = view.case.resolve((view.settings.get("received_file") or {}).get("path") or "")
        folder = re.sub(r"/[^/]*\*.*", "", pattern)
        return sorted(path for path in view.case.files if path.startswith(f"{folder}/"))[1:]

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        draft = view.draft()
        for path in self.targets(view):
            del draft.case.files[path]
        yield Edit(draft.finished(), f"the folder of node {view.node.id} holds one file")

    def wording(self) -> Wording:
        return Wording("its folder holds several files", "several-files")


class NodeCode(TextUndoing):
    """Make the code of the custom nodes plain."""

    family: ClassVar[str] = "user-code"
    edit: Literal["node-code"] = "node-code"

    def targets(self, view: NodeView) -> list[str]:
        files = view.case.files.items()
        return [path for path, spec in files if spec["format"] == "custom_node" and self.is_odd(spec.get("text"))]

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        draft = view.draft()
        for path in self.targets(view):
            draft.case.files[path]["text"] = self.plain(view.case.files[path]["text"])
        yield Edit(draft.finished(), f"the code of node {view.node.id} does without {self.oddity()}")

    def wording(self) -> Wording:
        return Wording(f"its code holds {self.oddity()}", f"code {self.oddity_key()}")


class Subflow(Undoing):
    """Give a subflow an `output` where it has none, or its real inputs as its `sample` data."""

    family: ClassVar[str] = "gates-and-subflows"
    edit: Literal["subflow"] = "subflow"
    give: Literal["output", "sample"]

    def _nodes(self, view: NodeView) -> list[dict[str, Any]]:
        path = (view.settings.get("flow_reference") or {}).get("flow_path", "")
        nodes: list[dict[str, Any]] = view.case.files.get(path, {"format": ""}).get("flow", {}).get("nodes", [])
        return nodes

    def applies(self, view: NodeView) -> bool:
        has_outputs = bool(view.settings.get("output_slots"))
        return bool(self._nodes(view)) and has_outputs == (self.give == "sample")

    def edits(self, view: NodeView, engine: FrameSource) -> Iterator[Edit]:
        draft = view.draft()
        if self.give == "output":
            self._add_output(draft)
        else:
            self._replace_samples(draft, engine)
        given = "has an output" if self.give == "output" else "has its real input as its sample data"
        yield Edit(draft.finished(), f"the subflow of node {view.node.id} {given}")

    def _add_output(self, draft: NodeView) -> None:
        nodes = self._nodes(draft)
        last, free = nodes[-1], max(node["id"] for node in nodes) + 1
        last["outputs"] = [free]
        settings = {"output_name": "result"}
        nodes.append({"id": free, "type": "flow_output", "input_ids": [last["id"]], "setting_input": settings})
        draft.settings["output_slots"] = ["result"]

    def _replace_samples(self, draft: NodeView, engine: FrameSource) -> None:
        from parity.flow.tables import frozen_table

        frames = engine.frames(draft.case.copy(), [edge.source for edge in draft.node.inputs])
        tables = {slot: frozen_table(frames[port].spec) for port, slot in draft.node.inputs if port in frames}
        # The handle input-0 is that of the parameters.
        slots = {name: f"input-{place}" for place, name in enumerate(draft.settings.get("input_slots") or [], start=1)}
        for settings in (node["setting_input"] for node in self._nodes(draft) if node["type"] == "flow_input"):
            if table := tables.get(slots.get(settings.get("input_name"), "")):
                settings["raw_data_format"] = table

    def wording(self) -> Wording:
        if self.give == "output":
            return Wording("its subflow has no output", "no-output")
        return Wording("its input is unlike the subflow's sample", "other-sample")
