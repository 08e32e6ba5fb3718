"""The corpus as seeds of an aimed search. Its flows have shapes that broke before, which the generators seldom draw."""

import random
import re
from collections import defaultdict
from pathlib import Path

from parity.flow.case import Case
from parity.flow.loading import flow_files
from parity.ledger.corpus_folders import load_corpus_flow

_NODE_TYPE = re.compile(r'\btype"?: "?(\w+)')  # loading every flow would take the first seconds of the run


class Pins:
    def __init__(self, folders: list[Path], rng: random.Random) -> None:
        self._left: dict[str, list[Path]] = defaultdict(list)
        files = [file for folder in folders for file in flow_files(folder)]
        for file in rng.sample(files, len(files)):
            for name in set(_NODE_TYPE.findall(file.read_text(errors="replace"))):
                self._left[name].append(file)

    def take(self, node_type: str) -> Case | None:
        """The next flow with a node of this type, while there is one."""
        files = self._left[node_type]
        return load_corpus_flow(files.pop()) if files else None
