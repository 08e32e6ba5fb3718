"""Names that a change to Flowfile replaces. A flow that clashed with the old name now clashes with the new one."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import islice
from pathlib import Path

from parity.flow.case import Case
from parity.flow.edits import Edit, with_texts
from parity.outcome import About

MAX_RENAMES = 16  # that are tried on one flow
_QUOTED = re.compile(r""""[^"]*"|'[^']*'""")
_NAME = re.compile(r"[A-Za-z_]\w*")
_DEFINED = re.compile(r"def (\w+)")


def with_replaced_names(case: Case, before: About, after: About) -> Iterator[Edit]:
    """The flow with a name that only `before` has in its changed lines given one that only `after` has there."""
    names = sorted(_names_in(case))
    edits = (
        _renamed(case, name, name.replace(old, new))
        for gone, added in _changed_names(before, after)
        for old in gone
        for name in names
        if f"_{old.strip('_')}_" in f"_{name}_" and old in name
        for new in added
    )
    return islice(edits, MAX_RENAMES)


def _names_in(case: Case) -> set[str]:
    names = {parameter["name"] for parameter in case.parameters}
    names.update(node.extra.get("node_reference") or "" for node in case.nodes)
    names.update(column["name"] for table in case.tables() for column in table["columns"])
    names.update(name for node in case.nodes if node.traits.holds_code for name in _DEFINED.findall(str(node.settings)))
    return names - {""}


def _renamed(case: Case, old: str, new: str) -> Edit:
    whole_word = re.compile(rf"(?<!\w){re.escape(old)}(?!\w)")
    return Edit(with_texts(case, lambda text: whole_word.sub(lambda _: new, text)), f"{old!r} is called {new!r}")


@lru_cache(maxsize=64)
def _changed_names(old_flowfile: About, new_flowfile: About) -> list[tuple[list[str], list[str]]]:
    """The quoted names that go and those that come: for each run of changed lines, and then for the whole change."""
    before, after, runs = old_flowfile.root, new_flowfile.root, []
    for name in sorted({path.relative_to(root) for root in (before, after) for path in Path(root).rglob("*.py")}):
        old, new = _lines(Path(before, name)), _lines(Path(after, name))
        for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes() if old != new else ():
            if tag != "equal":
                runs.append((_quoted_names(old[start:end]), _quoted_names(new[new_start:new_end])))
    runs.append((set().union(*(old for old, _ in runs)), set().union(*(new for _, new in runs))))
    return [(sorted(old - new), sorted(new - old)) for old, new in runs]


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8", errors="replace").splitlines() if path.is_file() else []


def _quoted_names(lines: list[str]) -> set[str]:
    return {name for line in lines for text in _QUOTED.findall(line) for name in _NAME.findall(text)}
