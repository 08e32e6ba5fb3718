"""What differs between two Flowfiles: the lines, the functions to watch, and the constants worth trying."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from functools import cache, cached_property

from more_itertools import take, unique_everseen

from parity.adapter.layout import PACKAGES, PYTHON_API, REMOTE_ENGINE, is_exporter_source
from parity.findings.scoreboard import ChangedLines
from parity.fuzz.aim.callers import MAX_FILES_OF_A_NAME, CallerSearch, Definition
from parity.fuzz.aim.constants import compared_constants, constants_on_own_lines, limits_in, turning_values, usable
from parity.fuzz.aim.packages import (
    Folders,
    SourceFile,
    compiled_sizes,
    importers,
    names_imported,
    package_folders,
    source_files,
)
from parity.fuzz.aim.statements import Scope, Statement, differing, names_read, scopes
from parity.outcome import Arc
from parity.runner.target import Target
from parity.strategies.draw import Word

Line = tuple[str, int]

MAX_FILES = 150  # past this, as between distant releases, comparing them would take longer than a run
MAX_DEPENDENCY_FILES = 20  # Flowfile uses only a part of a dependency, so most of a larger change is out of reach
MAX_FUNCTIONS = 200  # past this, nearly every case executes the change
MAX_READING_FILES = 12  # a name that more files hold is a common word, and is followed only in its own file
MAX_FOLLOWED_NAMES = 40  # between two releases, following every constant would take longer than the run
DECIDING = 4  # the weight of a name that a changed statement reads, or a condition above it
MAX_PLACES = 3
MAX_WORDS = 40


class Area(Enum):
    """Where a change lies decides on which sides it can show."""

    EXPORTER = "exporter"
    FRAME = "frame"
    ENGINE = "engine"

    @classmethod
    def of(cls, name: str) -> "Area":
        if is_exporter_source(name):
            return cls.EXPORTER
        return cls.FRAME if name.startswith((f"{PYTHON_API}/", "flowfile/")) else cls.ENGINE


@dataclass
class _Change:
    """A changed statement. It has been executed once one of the proofs has."""

    file: str
    line: int
    proofs: dict[Line, Definition]  # empty if importing Flowfile runs all there is to run
    is_import: bool


class Changes:
    def __init__(self, head: Folders, base: Folders) -> None:
        """Each gives the folder of every package of one Flowfile, and perhaps of some dependencies."""
        self.areas: set[Area] = set()
        self.is_traceable = True  # whether every case that the change can affect executes a line that shows it
        self.names_read: Counter[str] = Counter()  # near the change, weighted; many of them are settings
        # Added or taken away, in it or in a table that it reads.
        self.words_of: dict[Definition, set[Word]] = defaultdict(set)
        # Read by a changed statement, by a condition above one, or by a function of the same file that those call.
        self.names_of: dict[Definition, set[str]] = defaultdict(set)
        self.turning_values: set[tuple[str, float]] = set()  # of attributes that a changed statement compares
        self._changes: list[_Change] = []
        self._functions: dict[tuple[str, range], Definition] = {}  # to watch
        self._new_words: list[object] = []
        self._old_words: list[object] = []
        self._nearby_words: list[object] = []
        self._executed: set[Line] = set()
        self._followed = 0
        self._scopes = cache(scopes)
        self.imported: list[Definition] = []  # what Flowfile takes from the dependencies that differ
        self._files = [file for name in sorted(head) if name in PACKAGES for file in source_files(name, head[name])]
        before = {f.name: f.source for name in base if name in PACKAGES for f in source_files(name, base[name])}
        changed = [file for file in self._files if file.source != before.get(file.name)]
        self.is_read = len(changed) <= MAX_FILES
        for file in changed if self.is_read else []:
            self._compare(file, before.get(file.name, b""))
        own = list(self._files)
        for name in sorted(head.keys() - PACKAGES):
            if users := importers(name, own):
                self._compare_dependency(name, head[name], base[name], users)
        self._scopes.cache_clear()
        self.callers = cache(CallerSearch({file.name: file.source for file in self._files}).callers)

    @classmethod
    def between(cls, head: Target, base: Target) -> "Changes":
        return cls(*package_folders(head, base))

    @property
    def can_be_aimed_at(self) -> bool:
        return self.areas == {Area.EXPORTER} or (bool(self.areas) and len(self._functions) <= MAX_FUNCTIONS)

    @cached_property
    def watched(self) -> tuple[str, ...]:
        """For `Request.trace`."""
        return tuple(f"{path}:{lines[0]}-{lines[-1]}" for path, lines in self._functions)

    @property
    def watched_functions(self) -> set[Definition]:
        """Those that changed or that read a changed constant."""
        return set(self._functions.values())

    @cached_property
    def functions(self) -> list[Definition]:
        """The watched ones, each as often as it has such statements."""
        counted = [change for change in self._changes if not change.is_import] or self._changes
        return [function for change in counted for function in sorted(set(change.proofs.values()))]

    @cached_property
    def words(self) -> tuple[Word, ...]:
        """The constants in and near the change. Those that it adds or takes away are listed several times."""
        added, removed = usable(self._new_words), usable(self._old_words)
        telling = [word for word in (*added, *removed) if (word in added) != (word in removed)]
        distinct = list(dict.fromkeys([*telling, *added, *removed, *usable(self._nearby_words)]))[:MAX_WORDS]
        # Whoever draws from them gives each place the same chance.
        return (*distinct, *(word for word in distinct if word in telling for _ in range(DECIDING)))

    @cached_property
    def _changed_lines(self) -> set[Line]:
        return {line for change in self._changes for line in change.proofs}

    @cached_property
    def _function_at(self) -> dict[Line, Definition]:
        return {(path, line): function for (path, lines), function in self._functions.items() for line in lines}

    def may_need_the_remote_engine(self, function: Definition) -> bool:
        """Whether that engine holds or imports it, or a condition above its change asks which engine is in use."""
        if function.is_of_the_remote_engine or "execution_location" in self.names_of[function]:
            return True
        module = function.file.removesuffix(".py").replace("/", ".").encode()
        return any(module in file.source for file in self._files if file.name.startswith(REMOTE_ENGINE))

    def by_function(self, arcs: Iterable[Arc]) -> dict[Definition, set[Arc]]:
        found = defaultdict(set)
        for arc in arcs:
            path, start, end = arc
            if function := self._function_at.get((path, max(start, end))):  # a negative line lies outside
                found[function].add(arc)
        return found

    def touches(self, arc: Arc) -> bool:
        """Whether a step leads to a changed line or away from one."""
        path, start, end = arc
        return (path, start) in self._changed_lines or (path, end) in self._changed_lines

    def executed_by(self, arcs: Iterable[Arc]) -> set[Line]:
        return {(path, end) for path, _, end in arcs} & self._changed_lines

    def place_of(self, arcs: Iterable[Arc]) -> str:
        """The first few changed statements that ran, as `file:line`."""
        executed = self.executed_by(arcs)
        ran = [f"{change.file}:{change.line}" for change in self._changes if not executed.isdisjoint(change.proofs)]
        return ", ".join(take(MAX_PLACES, unique_everseen(ran)))

    def note(self, arcs: Iterable[Arc]) -> None:
        self._executed.update((path, end) for path, _, end in arcs)

    def _missed(self) -> list[_Change]:
        return [change for change in self._changes if change.proofs.keys().isdisjoint(self._executed)]

    def unreached(self) -> Counter[Definition]:
        """How many changed statements have yet to be executed in each function."""
        missed = [change for change in self._missed() if not change.is_import]
        return Counter(function for change in missed for function in set(change.proofs.values()))

    def lines(self) -> ChangedLines:
        """Each changed statement counts once, by its first line. Those that no flow can run are only counted."""
        every = {(change.file, change.line) for change in self._changes}
        missed = {(change.file, change.line): change for change in self._missed()}
        unexecuted: dict[str, list[int]] = defaultdict(list)
        unreachable: Counter[str] = Counter()
        for (file, line), change in sorted(missed.items()):
            callers = map(self.callers, set(change.proofs.values()))
            if not change.is_import and any(found.is_reachable for found in callers):
                unexecuted[file].append(line)
            else:
                unreachable[file] += 1
        return ChangedLines(total=len(every) - unreachable.total(), unexecuted=unexecuted, unreachable=unreachable)

    def _compare_dependency(self, package: str, folder: str, old_folder: str, users: list[SourceFile]) -> None:
        """A small change in pure Python is read like Flowfile's own. Any other only leads to the code that uses it."""
        files = list(source_files(package, folder))
        before = {file.name: file.source for file in source_files(package, old_folder)}
        changed = [file for file in files if file.source != before.get(file.name)]
        if not changed and compiled_sizes(folder) == compiled_sizes(old_folder):
            return
        self.areas.add(Area.ENGINE)
        if len(users) <= MAX_FILES_OF_A_NAME:  # or else every node uses it
            names = {name for file in users for name in names_imported(package, file)}
            self.imported += [Definition(f"{package}/__init__.py", name) for name in sorted(names)]
        self._files += files if len(changed) <= MAX_DEPENDENCY_FILES else []
        for file in changed if len(changed) <= MAX_DEPENDENCY_FILES else []:
            self._compare(file, before.get(file.name, b""))
        self.is_traceable = False  # Flowfile may keep its answers, and compiled code leaves no trace

    def _compare(self, file: SourceFile, old_source: bytes) -> None:
        new, old = self._scopes(file.source), scopes(old_source)
        if old.keys() - new.keys():  # a method that is gone may have overridden another
            self.areas.add(Area.of(file.name))
            self.is_traceable = False
        for key, scope in new.items():
            changed = differing(scope, old.get(key))
            removed = differing(old[key], scope) if key in old else []
            if not (changed or removed):
                continue
            self.areas.add(Area.of(file.name))
            new_words = constants_on_own_lines(changed, file.source, old_source)
            old_words = constants_on_own_lines(removed, old_source, file.source)
            self._new_words += new_words
            self._old_words += old_words
            self.turning_values |= turning_values([*changed, *removed])
            lost = names_read(removed) - names_read(changed)
            self.names_read |= Counter(dict.fromkeys(lost, DECIDING))
            self.is_traceable &= _runs_for_each_case(scope, new.values())
            affected: set[Definition] = set()
            for statement in changed:
                proofs = self._watch(file, scope, statement) if scope.lines else self._readers(file, statement)
                is_import = not scope.lines and isinstance(statement.node, ast.Import | ast.ImportFrom)
                self._changes.append(_Change(file.name, statement.lines[0], proofs, is_import))
                affected.update(proofs.values())
            for function in affected:
                self.words_of[function] |= set(usable(new_words)) ^ set(usable(old_words))

    def _watch(self, file: SourceFile, function: Scope, statement: Statement) -> dict[Line, Definition]:
        """Trace a function, and return the lines which show that one of its statements ran."""
        assert function.lines is not None
        watched = Definition(file.name, function.name)
        if (file.path, function.lines) not in self._functions:
            self._functions[file.path, function.lines] = watched
            self._nearby_words += limits_in(function, _on_import(self._scopes(file.source).values()))
            self._nearby_words += compared_constants(function)
            self.names_read |= Counter(names_read(function.statements))
        deciding = names_read(_with_conditions(function, statement))
        self.names_read |= Counter(dict.fromkeys(deciding, DECIDING))
        called = [scope for name, scope in self._scopes(file.source).items() if name.rpartition(".")[2] in deciding]
        self.names_of[watched] |= deciding.union(*(names_read(scope.statements) for scope in called))
        # A function's head runs on import, and some statements compile to nothing.
        leaves_no_trace = statement is function.statements[0] or _compiles_to_nothing(statement.node)
        return {(file.path, line): watched for line in (function.lines if leaves_no_trace else statement.lines)}

    def _readers(self, file: SourceFile, statement: Statement) -> dict[Line, Definition]:
        """A constant, or a setting's default, takes effect where a function reads it."""
        names = statement.defines()
        for later in _on_import(self._scopes(file.source).values()):
            if later.lines[0] > statement.lines[0] and names & later.reads():
                names |= later.defines()
        self._followed += 1
        if not names:
            return {}
        mention = re.compile(rf"\b({'|'.join(map(re.escape, names))})\b")
        is_import = isinstance(statement.node, ast.Import | ast.ImportFrom)
        files = [file] if is_import or self._followed > MAX_FOLLOWED_NAMES else self._holding(names, mention, file)
        proofs: dict[Line, Definition] = {}
        for other in files:
            for function in self._scopes(other.source).values():
                if mention.search(function.text):
                    for reader in function.statements[1:]:
                        if names & reader.reads():
                            proofs |= self._watch(other, function, reader)
        return proofs

    def _holding(self, names: set[str], mention: re.Pattern[str], own: SourceFile) -> list[SourceFile]:
        likely = [file for file in self._files if any(name.encode() in file.source for name in names)]
        files = [file for file in likely if mention.search(file.source.decode(errors="replace"))]
        return files if len(files) <= MAX_READING_FILES else [own]


def _runs_for_each_case(scope: Scope, in_its_file: Iterable[Scope]) -> bool:
    """What runs on import, or keeps its answers, affects cases that never execute it."""
    if scope.lines is None or any("cache" in name for name in scope.statements[0].reads()):
        return False
    return scope.name.rpartition(".")[2] not in names_read(_on_import(in_its_file))


def _on_import(in_a_file: Iterable[Scope]) -> list[Statement]:
    return [statement for scope in in_a_file if scope.lines is None for statement in scope.statements]


def _with_conditions(function: Scope, statement: Statement) -> list[Statement]:
    """A statement, and the heads of the blocks that it stands in."""
    line = statement.lines[0]
    earlier = [other for other in function.statements[1:] if other.lines[0] < line]
    return [statement, *(other for other in earlier if getattr(other.node, "end_lineno", 0) >= line)]


def _compiles_to_nothing(node: ast.AST) -> bool:
    is_bare_annotation = isinstance(node, ast.AnnAssign) and node.value is None
    return is_bare_annotation or isinstance(node, ast.Global | ast.Nonlocal)
