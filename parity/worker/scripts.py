"""Running exported code. Imports nothing of Flowfile, so that a script can be run without it."""

import linecache
import sys
import traceback
import types
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from parity.worker.failure import CAUGHT, Failure

ENTRY = "pipeline.py"
_PASSED_THROUGH = ("polars", "warnings", "_py_warnings", "typing_extensions", "parity.worker.sandbox")


@dataclass
class Returned:
    frames: dict[int, pl.DataFrame | Failure | None] = field(default_factory=dict)
    failure: Failure | None = None
    deprecation: str | None = None


def run_script(files: dict[str, str], arguments: dict[str, Any], outputs: list[int]) -> Returned:
    """Call `run_etl_pipeline` in a fresh module, and collect the frames of the nodes that it returns."""
    returned, folder = Returned(), Path("export").absolute()
    script = str(folder / ENTRY)
    with _module(folder, files) as module, warnings.catch_warnings():
        warnings.simplefilter("always")
        warnings.showwarning = lambda message, category, *_, **__: _note(returned, script, message, category)
        try:
            exec(compile(files[ENTRY], script, "exec", dont_inherit=True), module.__dict__)
            result = module.run_etl_pipeline(**arguments)
        except CAUGHT as error:
            lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == script]
            returned.failure = Failure.of(error, lines[-1] if lines else getattr(error, "lineno", None))
            return returned
        for node in outputs:
            try:
                frame = result[f"node_{node}"] if len(outputs) > 1 else result
                returned.frames[node] = frame if frame is None or isinstance(frame, pl.DataFrame) else frame.collect()
            except CAUGHT as error:
                returned.frames[node] = Failure.of(error)
    return returned


def _note(returned: Returned, script: str, message: object, category: type) -> None:
    """Keep a deprecation only if the script's own call raised it, not Flowfile's code below."""
    if not issubclass(category, DeprecationWarning | FutureWarning):
        return
    for frame, _ in traceback.walk_stack(sys._getframe(2)):
        if not frame.f_globals.get("__name__", "").startswith(_PASSED_THROUGH):
            if frame.f_code.co_filename == script:
                returned.deprecation = returned.deprecation or " ".join(str(message).split())
            return


@contextmanager
def _module(folder: Path, files: dict[str, str]) -> Iterator[types.ModuleType]:
    script, source = str(folder / ENTRY), files[ENTRY]
    module = sys.modules["pipeline"] = types.ModuleType("pipeline")
    module.__file__ = script
    linecache.cache[script] = (len(source), None, source.splitlines(True), script)  # FlowFrame reads its own source
    imported = {name: text for name, text in files.items() if name.endswith(".py") and name not in (ENTRY, "main.py")}
    for name, text in imported.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    if imported:
        sys.path.insert(0, str(folder))
    try:
        yield module
    finally:
        del sys.modules["pipeline"]
        linecache.cache.pop(script, None)
        if imported:
            sys.path.remove(str(folder))
            packages = {Path(name).parts[0].removesuffix(".py") for name in imported}
            for name in [name for name in sys.modules if name.partition(".")[0] in packages]:
                del sys.modules[name]
            for cache in (sys.path_importer_cache, linecache.cache):
                for path in [path for path in cache if path.startswith(str(folder))]:
                    del cache[path]
