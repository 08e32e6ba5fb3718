"""What differs between two Flowfiles, and which node types run that code."""

import ast
import filecmp
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

MAX_FILES = 40  # past this, as between two releases, everything has changed and nothing is worth steering toward
FOCUS_SHARE = 0.6  # of a node type's traced cases must run changed code
PULL = 12


class Changes:
    def __init__(self, head: Path, base: Path) -> None:
        """Each is the folder of a flowfile_core package."""
        twins = {file: base / file.relative_to(head) for file in sorted(head.rglob("*.py"))}
        changed = {
            file: twin for file, twin in twins.items() if not (twin.is_file() and filecmp.cmp(file, twin, False))
        }
        self.exporters_only = bool(changed) and all(
            "code_generator" in file.relative_to(head).parts for file in changed
        )
        few = changed if len(changed) <= MAX_FILES else {}
        self._lines = {str(file): set(_changed_functions(file, twin)) for file, twin in few.items()}
        self._seen: Counter[str] = Counter()
        self._hits: Counter[str] = Counter()

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(file for file, lines in self._lines.items() if lines)

    def learn(self, node_types: Iterable[str], arcs: Iterable[tuple[str, int, int]]) -> None:
        types = set(node_types)
        self._seen.update(types)
        if any(line in self._lines.get(file, ()) for file, _, line in arcs):
            self._hits.update(types)

    def shares(self) -> dict[str, float]:
        """For each node type, how often its cases ran changed code."""
        return {name: hits / self._seen[name] for name, hits in self._hits.items()}

    def pull(self, name: str) -> float:
        return 1 + PULL * self.shares().get(name, 0) ** 3

    def focus(self) -> list[str]:
        return sorted(name for name, share in self.shares().items() if share >= FOCUS_SHARE)


def _functions(file: Path) -> dict[str, range]:
    """The lines of each function, by its syntax: moving it or changing a comment changes nothing."""
    try:
        tree = ast.parse(file.read_bytes())
    except (OSError, SyntaxError):
        return {}
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    return {ast.dump(node): range(node.lineno, (node.end_lineno or 0) + 1) for node in functions}


def _changed_functions(file: Path, twin: Path) -> Iterator[int]:
    old = _functions(twin)
    return (line for syntax, lines in _functions(file).items() if syntax not in old for line in lines)
