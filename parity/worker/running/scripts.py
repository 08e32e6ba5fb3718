"""Running exported code. Imports nothing of Flowfile, so that a script can be run without it."""

import atexit
import copy
import inspect
import io
import linecache
import re
import sys
import threading
import traceback
import types
import warnings
from collections import UserDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from typing import Any, NoReturn

import polars as pl

from parity.adapter.layout import ENTRY, FUNCTION, MAIN
from parity.failure import CAUGHT, Failure
from parity.oracle.frames import sortable, without_objects

UNNAMED = -1  # in place of a node, for a frame that a user's script returns without a node's name
_IMPORT_OF_FLOWFILE = re.compile(r"^\s*(import|from) flowfile", re.MULTILINE)
_PASSED_THROUGH = ("polars", "warnings", "_py_warnings", "typing_extensions")

Contents = dict[int, tuple[bytes, dict[str, pl.DataType]]]  # by node: its frame, and the types to cast it back to


@dataclass
class Script:
    files: dict[str, str]
    arguments: dict[str, Any]
    outputs: list[int]  # the nodes whose frames are wanted
    variables: dict[int, str] | None = None  # a notebook has no function, and leaves each node's frame in a variable
    function: str = FUNCTION
    origin: str | None = None  # the file of a user's own script


@dataclass
class Returned:
    frames: dict[int, pl.DataFrame | Failure | None] = field(default_factory=dict)
    failure: Failure | None = None
    deprecation: str | None = None


def packed(returned: Returned) -> tuple[Returned, Contents]:
    """For another process, with the frames apart and as Arrow. A pickled frame opens only in the same Polars."""
    contents = {}
    for node, frame in list(returned.frames.items()):
        if isinstance(frame, pl.DataFrame):
            # Polars cannot read an Array of width zero back, so that travels as a List.
            arrays = {name: dtype for name, dtype in frame.schema.items() if "shape=(0" in str(dtype)}
            plain = _cast(without_objects(frame), {name: sortable(dtype) for name, dtype in arrays.items()})
            plain.write_ipc_stream(content := io.BytesIO())
            contents[node] = content.getvalue(), arrays
            del returned.frames[node]
    return returned, contents


def unpacked(returned: Returned, contents: Contents) -> Returned:
    for node, (content, arrays) in contents.items():
        returned.frames[node] = _cast(pl.read_ipc_stream(content, rechunk=False), arrays)
    return returned


def _cast(frame: pl.DataFrame, types: dict[str, pl.DataType]) -> pl.DataFrame:
    return frame.cast(pl.Schema(types)) if types else frame


def imports_flowfile(code: str) -> bool:
    return _IMPORT_OF_FLOWFILE.search(code) is not None


def run_script(script: Script, program: str | None = ENTRY) -> Returned:
    """Run one of its files as a program, and collect the frames that the program's own call of the pipeline gives.

    With no `program`, the pipeline is called directly.
    """
    path = Path(script.origin or Path("export", ENTRY)).absolute()
    run = _ScriptRun(script, path)
    name = "__main__" if program == ENTRY else path.stem
    with _module(name, path, script.files) as module, _as_a_program(path), warnings.catch_warnings():
        warnings.simplefilter("always")
        warnings.showwarning = lambda message, category, *_, **__: _note(run.returned, str(path), message, category)
        with suppress(_PipelineFailed):
            run.start(module, program)
    return run.returned


class _PipelineFailed(BaseException):
    """Ends the program, whatever exceptions it catches."""


class _ScriptRun:
    def __init__(self, script: Script, path: Path) -> None:
        self.returned = Returned()
        self._script = script
        self._path = path
        self._calls = 0

    def start(self, module: types.ModuleType, program: str | None) -> None:
        if self._script.origin:
            self._start_users(module.__dict__)
            return
        self._execute(ENTRY, module.__dict__, self._definitions(module.__dict__))
        if (variables := self._script.variables) is not None:
            # A name, or one exit of a node, such as `gate.then`.
            self._collect(lambda node: eval(variables[node], module.__dict__))
            return
        if program is None and self._script.function in module.__dict__:
            module.__dict__[self._script.function]()
        elif program == MAIN:
            self._execute(MAIN, {"__name__": "__main__", "__file__": str(self._path.with_name(MAIN))})
        if self._calls != 1:
            self.returned.failure = Failure("", f"{program or ENTRY} runs the pipeline {self._calls} times")

    def _start_users(self, names: dict[str, Any]) -> None:
        """It needs no pipeline function. One that has nothing else is meant to be imported and called."""
        sys.path.insert(0, str(self._path.parent))
        source = self._script.files[ENTRY]
        atexit._clear()  # the process is the script's alone
        try:
            exec(compile(source, self._path, "exec", dont_inherit=True), names, self._definitions(names))
            if FUNCTION in names and not self._calls and "__main__" not in source:
                names[FUNCTION]()
        except CAUGHT as error:
            if not isinstance(error, SystemExit) or error.code:
                self._fail(Failure.of(error, _line_of(error, str(self._path))))
        threading._shutdown()  # type: ignore[attr-defined]  # as Python does at a program's end
        atexit._run_exitfuncs()

    def _execute(self, file: str, names: dict[str, Any], top_level: "_Definitions | None" = None) -> None:
        path = self._path.with_name(file)
        try:
            exec(compile(self._script.files[file], path, "exec", dont_inherit=True), names, top_level)
        except CAUGHT as error:
            if isinstance(error, SystemExit) and not error.code and self._calls:
                return
            if file == MAIN:
                self._fail(Failure(type(error).__name__, f"in {MAIN}: {error}"))
            self._fail(Failure.of(error, _line_of(error, str(path))))

    def _definitions(self, names: dict[str, Any]) -> "_Definitions":
        return _Definitions(names, self._script.function, self._watched)

    def _watched(self, pipeline: Callable[..., Any]) -> Callable[..., Any]:
        """The case's arguments are added to those of the call, as its user would add them."""

        @wraps(pipeline)
        def watched(*arguments: Any, **named: Any) -> Any:
            self._calls += 1
            added = dict(self._script.arguments)
            try:
                places = zip(inspect.signature(pipeline).parameters, arguments, strict=False) if added else ()
                given = [added.pop(name, value) for name, value in places]
                result = pipeline(*given, *arguments[len(given) :], **(named | added))
                if self._script.origin:
                    return self._noting_frames(result)
            except CAUGHT as error:
                if self._script.origin and isinstance(error, SystemExit):
                    raise
                self._fail(Failure.of(error, _line_of(error, str(self._path))))
            self._collect(lambda node: result[f"node_{node}"] if len(self._script.outputs) > 1 else result)
            return _not_to_be_computed_again(result, self.returned)

        return watched

    def _noting_frames(self, result: Any) -> Any:
        """What a user's own pipeline returns, in whichever library. Anything that is no frame is left out."""
        named = result if isinstance(result, dict) else {f"node_{UNNAMED}": result}
        for name, given in named.items():
            if not (node := re.fullmatch(r"node_(-?\d+)", str(name))):
                continue
            if hasattr(type(given), "read_all"):  # Arrow's reader can be read only once, so the caller gets its like
                given = given.read_all()
                named[name] = given.to_reader()
            if isinstance(given, pl.DataFrame) or hasattr(type(given), "collect"):
                self.returned.frames[int(node[1])] = copy.copy(_collected(given))  # the caller may change it in place
            elif hasattr(type(given), "__arrow_c_stream__"):
                self.returned.frames[int(node[1])] = pl.DataFrame(given)
        return result if named is result else named.popitem()[1]

    def _collect(self, frame_of: Callable[[int], Any]) -> None:
        for node in self._script.outputs:
            try:
                self.returned.frames[node] = _collected(frame_of(node))
            except CAUGHT as error:
                self.returned.frames[node] = Failure.of(error)
        if any(isinstance(frame, Failure) for frame in self.returned.frames.values()):
            raise _PipelineFailed

    def _fail(self, failure: Failure) -> NoReturn:
        self.returned.failure = failure
        raise _PipelineFailed


class _Definitions(UserDict[str, Any]):
    """A module's names. The pipeline is watched from the moment that it is defined, so the script needs no change."""

    def __init__(self, names: dict[str, Any], function: str, watched: Callable[[Any], Any]) -> None:
        self.data = names
        self._function, self._watched = function, watched

    def __setitem__(self, name: str, value: Any) -> None:
        self.data[name] = self._watched(value) if name == self._function else value


@contextmanager
def _as_a_program(path: Path) -> Iterator[None]:
    """With no arguments, and with nobody to read what it prints."""
    before = sys.argv, list(sys.path)
    sys.argv = [str(path)]
    try:
        with redirect_stdout(io.TextIOWrapper(io.BytesIO())):
            yield
    finally:
        sys.argv, sys.path[:] = before


def _not_to_be_computed_again(result: Any, returned: Returned) -> Any:
    """The result, with each lazy frame that was collected standing on its rows."""

    def stand_in(given: Any, collected: object) -> Any:
        if isinstance(collected, pl.DataFrame) and collected is not given:
            return collected.lazy()
        return given

    if isinstance(result, dict):
        frames = {f"node_{node}": frame for node, frame in returned.frames.items()}
        return {name: stand_in(given, frames.get(name)) for name, given in result.items()}
    return stand_in(result, next(iter(returned.frames.values()), None))


def _collected(frame: Any) -> pl.DataFrame | None:
    if frame is None or isinstance(frame, pl.DataFrame):
        return frame
    collected: pl.DataFrame = frame.collect()
    return collected


def _line_of(error: BaseException, path: str) -> int | None:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
    return lines[-1] if lines else getattr(error, "lineno", None)


def _note(returned: Returned, path: str, message: object, category: type) -> None:
    """Keep a deprecation only if the script's own call raised it, not Flowfile's code below."""
    if not issubclass(category, DeprecationWarning | FutureWarning):
        return
    for frame, _ in traceback.walk_stack(sys._getframe(2)):
        if not frame.f_globals.get("__name__", "").startswith(_PASSED_THROUGH):
            if frame.f_code.co_filename == path:
                returned.deprecation = returned.deprecation or " ".join(str(message).split())
            return


@contextmanager
def _module(name: str, path: Path, files: dict[str, str]) -> Iterator[types.ModuleType]:
    source = files[ENTRY]
    displaced = sys.modules.get(name)
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = str(path)
    # FlowFrame reads its own source.
    linecache.cache[str(path)] = (len(source), None, source.splitlines(keepends=True), str(path))
    others = {file: text for file, text in files.items() if file.endswith(".py") and file not in (ENTRY, MAIN)}
    try:
        with _importable(path.parent, others):
            yield module
    finally:
        module.__dict__.clear()  # frees the rows now; a module is freed only by the collector
        del sys.modules[name]
        if displaced:
            sys.modules[name] = displaced
        linecache.cache.pop(str(path), None)


@contextmanager
def _importable(folder: Path, modules: dict[str, str]) -> Iterator[None]:
    """A project's further modules. Python forgets them afterwards, since the next project's have the same names."""
    if not modules:
        yield
        return
    for name, text in modules.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        packages = {Path(name).parts[0].removesuffix(".py") for name in modules}
        for name in [name for name in sys.modules if name.partition(".")[0] in packages]:
            del sys.modules[name]
        for cache in (sys.path_importer_cache, linecache.cache):
            for path in [path for path in cache if path.startswith(str(folder))]:
                del cache[path]
