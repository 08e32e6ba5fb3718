"""Ready-made cases with which an aimed search starts: those that the state holds, then the corpus."""

import re
import threading
from collections.abc import Callable
from pathlib import Path

from parity.flow.case import Case
from parity.flow.loading import flow_files, load_case

_NODE_TYPE = re.compile(r'\btype"?: "?(\w+)')


class Replays:
    def __init__(self, kept: list[Case], folders: list[Path]) -> None:
        self._kept = kept[::-1]
        # Loading them all would take the first seconds of the run.
        files = [file for folder in folders for file in flow_files(folder)]
        self._types = {file: set(_NODE_TYPE.findall(file.read_text(errors="replace"))) for file in files}
        self._lock = threading.Lock()

    def take(self, promise: Callable[[str], float]) -> Case | None:
        """Each case is given once, those with the most promising node types first."""
        with self._lock:
            if self._kept:
                return self._kept.pop()
            if not self._types:
                return None
            promises = {name: promise(name) for name in set().union(*self._types.values())}
            file = max(self._types, key=lambda file: sorted(map(promises.__getitem__, self._types[file]), reverse=True))
            del self._types[file]
        return load_case(file)
