"""From a function of Flowfile up to the places at which a flow or a program enters it.

A caller is any definition that mentions the name, so the answer errs towards too many. The files are searched as
text, because parsing them all would take the first seconds of a run.
"""

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache
from keyword import iskeyword
from pathlib import PurePosixPath

from parity.adapter.layout import ENTRY_POINTS, PUSHING, PYTHON_API, REMOTE_ENGINE, SERVER_FILES

MAX_FILES_OF_A_NAME = 25  # one that more files hold is a common word, and says nothing about who calls whom
MAX_CALLERS = 80

_HEAD = re.compile(
    rb"^(?P<decorators>(?:(?: {4})?@.*\n)*)"
    rb"(?:(?P<indent> {4})?(?:async )?def (?P<function>\w+)|class (?P<type>\w+)|(?P<other>[A-Za-z_]\w*))",
    re.MULTILINE,
)


@dataclass(frozen=True, order=True)
class Definition:
    file: str  # from its package on
    name: str  # as `Converter._handle_sort`; of a statement outside any function, its first word
    is_implicit: bool = field(default=False, compare=False)  # Python or pydantic calls it, wherever its class is used

    @property
    def last_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def module(self) -> str:
        return PurePosixPath(self.file).stem

    @property
    def is_of_the_remote_engine(self) -> bool:
        return self.file.startswith(REMOTE_ENGINE)

    @property
    def is_outside(self) -> bool:
        if iskeyword(self.name):  # a block that runs on import
            return True
        if self.file == f"{REMOTE_ENGINE}/routes.py":  # the engine calls these, and they call its tasks by name
            return False
        return self.last_name not in PUSHING and any(fnmatchcase(self.file, pattern) for pattern in SERVER_FILES)

    @property
    def is_entry(self) -> bool:
        is_public_api = self.file.startswith(PYTHON_API) and not re.match(r"_[^_]", self.last_name)
        is_called = is_public_api or self.is_of_the_remote_engine
        return not self.is_outside and (is_called or any(fnmatchcase(self.last_name, name) for name in ENTRY_POINTS))

    def leads_to(self, caller: "Definition", start: "Definition") -> bool:
        """The search ends at an entry. But a function of the Python API may just be a helper with a public name."""
        if not self.is_entry:
            return True
        if not self.file.startswith(PYTHON_API):
            return False
        is_method = "." in self.name
        return self is start or (not is_method and caller.file.startswith(PYTHON_API))


@dataclass
class Callers:
    levels: list[list[Definition]]  # the function itself, those that mention it, and so on
    is_reachable: bool  # False only if every way up ends in a web route or in start-up code


class CallerSearch:
    def __init__(self, sources: Mapping[str, bytes]) -> None:
        self._sources = sources
        self._definitions = cache(self._read_definitions)
        self._mentions = cache(self._find_mentions)

    def callers(self, function: Definition) -> Callers:
        start = next((found for found in self._definitions(function.file)[1] if found == function), function)
        levels, seen = [[start]], {start}
        is_reachable = False
        while levels[-1] and len(seen) <= MAX_CALLERS:
            above = []
            for definition in (found for found in levels[-1] if not found.is_outside):
                mentions = self._of(definition)
                # What nothing mentions may be called by a name that is put together.
                is_reachable |= definition.is_entry or mentions is None or (definition is start and not mentions)
                above += [found for found in mentions or () if found not in seen and definition.leads_to(found, start)]
                seen.update(above)
            levels.append(above)
        return Callers(levels, is_reachable or bool(levels[-1]))

    def _of(self, definition: Definition) -> list[Definition] | None:
        name = definition.name.partition(".")[0] if definition.is_implicit else definition.last_name
        mentions = self._mentions(name)
        return mentions and [found for found in mentions if found != definition]

    def _find_mentions(self, name: str) -> list[Definition] | None:
        """None for a common word."""
        word = re.compile(re.escape(name).encode() + rb"\b(?<=\b" + re.escape(name).encode() + rb")")
        files = [file for file, source in self._sources.items() if name.encode() in source and word.search(source)]
        if len(files) > MAX_FILES_OF_A_NAME:
            return None
        found = []
        for file in files:
            starts, definitions = self._definitions(file)
            found += [definitions[bisect_right(starts, at.start()) - 1] for at in word.finditer(self._sources[file])]
        return [one for one in dict.fromkeys(found) if one.name not in ("", "from", "import", "__all__")]

    def _read_definitions(self, file: str) -> tuple[list[int], list[Definition]]:
        """With the offset at which each one starts."""
        starts, definitions = [0], [Definition(file, "")]
        class_name = ""
        for head in _HEAD.finditer(self._sources.get(file, b"")):
            name = (head["function"] or head["type"] or head["other"]).decode()
            if not head["indent"]:
                class_name = name if head["type"] else ""
            elif class_name:
                name = f"{class_name}.{name}"
            else:  # a function within a function
                continue
            is_implicit = ".__" in name or bool(re.search(rb"validator|serializer|computed", head["decorators"]))
            starts.append(head.start())
            definitions.append(Definition(file, name, is_implicit or name.endswith(".model_post_init")))
        return starts, definitions
