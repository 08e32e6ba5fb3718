"""An export with the paths of the user's own files, in place of those in scratch."""

import re

from parity.findings.shipping import REQUIREMENTS
from parity.flow import mirror
from parity.flow.case import Case

_PLAIN_PATH = re.compile(r"[^\"'\\\n]*")  # which can stand in any Python string


def with_real_paths(case: Case, files: dict[str, str]) -> dict[str, str]:
    """An export names the files in scratch. One beside the flow gets a relative path, so both can move."""
    sources = {
        path: spec["source"]
        for path, spec in case.files.items()
        if path.startswith(("files/", "out/")) and _PLAIN_PATH.fullmatch(spec.get("source", "\n"))
    }

    def restored(text: str) -> str:
        for path, source in sources.items():
            text = text.replace(path, source)
        text = re.sub(rf"(?<=[\"']){mirror.DISK}/([A-Za-z])/", r"\1:/", text)
        text = re.sub(rf"(?<=[\"']){mirror.DISK}/(?=\$?\{{)", "", text)  # a parameter holds the whole folder
        text = re.sub(rf"(?<=[\"']){mirror.DISK}/+", "/", text)
        return re.sub(rf"(?<=[\"']){re.escape(str(case.folder))}/(?=[^\"'/])", "", text)

    return {name: restored(text) for name, text in files.items() if name != REQUIREMENTS}
