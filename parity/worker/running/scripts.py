"""Running exported code. Imports nothing of Flowfile, so that a script can be run without it."""

import inspect
import io
import linecache
import re
import sys
import traceback
import types
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from parity.worker.running.failure import CAUGHT, Failure

ENTRY = "pipeline.py"
MAIN = "main.py"
_IMPORT_OF_FLOWFILE = re.compile(r"^\s*(import|from) flowfile", re.MULTILINE)
_PASSED_THROUGH = ("polars", "warnings", "_py_warnings", "typing_extensions")


@dataclass
class Script:
    files: dict[str, str]
    arguments: dict[str, Any]
    outputs: list[int]  # the nodes whose frames are wanted
    variables: dict[int, str] | None = None  # a notebook has no function, and leaves each node's frame in a variable


@dataclass
class Returned:
    frames: dict[int, pl.DataFrame | Failure | None] = field(default_factory=dict)
    failure: Failure | None = None
    deprecation: str | None = None


def imports_flowfile(code: str) -> bool:
    return _IMPORT_OF_FLOWFILE.search(code) is not None


def run_script(script: Script, with_main: bool = False) -> Returned:
    """Run it in a fresh module, and collect the frames of the nodes that it gives."""
    returned, path = Returned(), Path("export", ENTRY).absolute()
    with _module(path, script.files) as module, warnings.catch_warnings():
        warnings.simplefilter("always")
        warnings.showwarning = lambda message, category, *_, **__: _note(returned, str(path), message, category)
        try:
            exec(compile(script.files[ENTRY], path, "exec", dont_inherit=True), module.__dict__)
            result = module.run_etl_pipeline(**script.arguments) if script.variables is None else None
        except CAUGHT as error:
            returned.failure = Failure.of(error, _line_of(error, str(path)))
            return returned
        for node in script.outputs:
            try:
                returned.frames[node] = _collected(_frame_of(node, script, module, result))
            except CAUGHT as error:
                returned.frames[node] = Failure.of(error)
        if with_main and not any(isinstance(frame, Failure) for frame in returned.frames.values()):
            returned.failure = _run_main(script, module, _not_to_be_computed_again(result, returned))
    return returned


def _run_main(script: Script, pipeline: types.ModuleType, result: Any) -> Failure | None:
    """Run a project's main.py as the program. Its call of the pipeline gets the result that is already there."""
    signature = inspect.signature(pipeline.run_etl_pipeline)
    calls = []

    def run_etl_pipeline(*arguments: Any, **named: Any) -> Any:
        calls.append(signature.bind(*arguments, **named))
        return result

    pipeline.__dict__["run_etl_pipeline"] = run_etl_pipeline
    path, import_path = Path("export", MAIN).absolute(), list(sys.path)
    try:
        with redirect_stdout(io.TextIOWrapper(io.BytesIO())):
            program = compile(script.files[MAIN], path, "exec", dont_inherit=True)
            exec(program, {"__name__": "__main__", "__file__": str(path)})
    except CAUGHT as error:
        succeeded = isinstance(error, SystemExit) and not error.code
        if not succeeded:
            return Failure(type(error).__name__, f"in {MAIN}: {error}")
    finally:
        sys.path[:] = import_path
        del pipeline.run_etl_pipeline  # frees the rows now; a module is freed only by the collector
    if len(calls) != 1:
        return Failure("", f"{MAIN} runs the pipeline {len(calls)} times")
    return None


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


def _frame_of(node: int, script: Script, module: types.ModuleType, result: Any) -> Any:
    if script.variables is not None:
        return eval(script.variables[node], module.__dict__)  # a name, or one exit of a node, such as `gate.then`
    if len(script.outputs) > 1:
        return result[f"node_{node}"]
    return result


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
def _module(path: Path, files: dict[str, str]) -> Iterator[types.ModuleType]:
    source = files[ENTRY]
    module = sys.modules[path.stem] = types.ModuleType(path.stem)
    module.__file__ = str(path)
    # FlowFrame reads its own source.
    linecache.cache[str(path)] = (len(source), None, source.splitlines(keepends=True), str(path))
    others = {name: text for name, text in files.items() if name.endswith(".py") and name not in (ENTRY, MAIN)}
    try:
        with _importable(path.parent, others):
            yield module
    finally:
        del sys.modules[path.stem]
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
