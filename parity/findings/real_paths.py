"""An export with the paths of the user's own files, in place of those in scratch."""

import re
from dataclasses import replace

from parity.findings.shipping import REQUIREMENTS
from parity.flow.carried import all_nodes
from parity.flow.case import SCRATCH, Case, CodeChange
from parity.flow.mirror import DISK
from parity.runner.client import Worker
from parity.sides import Side

_PLAIN_PATH = re.compile(r"[^\"'\\\n]*")  # which can stand in any Python string
_START_OF_FIRST_TEXT = r"""\A([^"']*["'])"""


def export_with_real_paths(worker: Worker, case: Case, side: Side) -> dict[str, str]:
    """A file beside the flow gets a relative path, so both can move. No text but a node's own path is changed."""
    starts = {re.escape(f"{case.folder}/") + r"""(?=[^"'/])""": r"\1", f"{DISK}/": rf"\1{SCRATCH}/{DISK}/"}
    # Without a change, the worker can give the export that it has just checked.
    readers = sorted({node.type for _, node in all_nodes(case)} & {"read", "list_files"})
    relative = [
        CodeChange(_START_OF_FIRST_TEXT + start, replacement, node_type)
        for start, replacement in starts.items()
        for node_type in readers
    ]
    files = worker.exported(replace(case, export_changes=(*relative, *case.export_changes)), side)
    return {name: _out_of_scratch(case, text) for name, text in files.items() if name != REQUIREMENTS}


def _out_of_scratch(case: Case, text: str) -> str:
    for path, spec in case.files.items():
        if _PLAIN_PATH.fullmatch(source := spec.get("source", "\n")):
            text = text.replace(f"{SCRATCH}/{path}", source.removeprefix(f"{case.folder}/"))
    text = re.sub(rf"{SCRATCH}/{DISK}/([A-Za-z])/", r"\1:/", text)
    text = re.sub(rf"{SCRATCH}/{DISK}/(?=\$?\{{)", "", text)  # a parameter holds the whole folder
    text = re.sub(rf"{SCRATCH}/{DISK}/+", "/", text)
    return text.replace(f"{SCRATCH}/", "")
