"""A script of the user's own, which is held against a flow in place of a fresh export."""

import ast
import os
import posixpath
import tokenize
import warnings
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from types import CodeType

from parity.errors import InputError
from parity.flow import carried, paths
from parity.flow.case import Case, UserScript

FUNCTION = "run_etl_pipeline"  # as the manual asks of a user's script, whatever Flowfile comes to call its own


def read_script(file: Path, folder: Path) -> UserScript:
    """`folder` is that of the flow."""
    try:
        with tokenize.open(file) as opened:
            text = opened.read()
        compiled(text, str(file.resolve()))
    except OSError as error:
        raise InputError(f"the script {file}: {error.strerror}") from error
    except (SyntaxError, ValueError) as error:
        raise InputError(f"the script {file} is not valid Python: {error}") from error
    return UserScript(text, str(file.resolve()), str(folder))


@lru_cache(maxsize=2)
def compiled(text: str, file: str) -> CodeType:
    """A script with a million rows in it takes seconds, and its syntax tree would take more."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)
        return compile(text, file, "exec", dont_inherit=True)


def named_inputs(case: Case) -> dict[int, str]:
    """For each read node, the file or the folder that it names."""
    named = {}
    for node in case.nodes:
        source = case.resolve((node.settings or {}).get("received_file")) if node.type == "read" else None
        if isinstance(source, dict) and source.get("path"):
            path = _with_slashes(os.path.expanduser(str(source["path"])))
            name = "" if source.get("scan_mode") == "directory" else str(source.get("name") or "")
            named[node.id] = str(paths.with_name(Path(path), name))
    return named


def attach(case: Case, script: UserScript, as_saved: dict[int, str]) -> None:
    """To a gathered case. `as_saved` are its named inputs from before any was moved or replaced."""
    for spec in case.files.values():
        if "replaces" in spec:
            raise InputError(
                f"a file cannot stand in for {spec['replaces']} in a script of your own, which has no such node. "
                "It can only replace a file of the same type"
            )
    for name in case.arguments:
        if not takes(script, name):
            raise InputError(f"--param {name}: the script has no function {FUNCTION} that takes this argument")
    for path in [path for path, spec in case.files.items() if "connection" in spec and "source" in spec]:
        carried.make_writable(case, path)
    now = named_inputs(case)
    saved = {_absolute(path, script.folder): now[node] for node, path in as_saved.items() if node in now}
    # A script may name an input as the flow does, or by the file that was found for it here.
    script.places = {place: place for place in now.values() if os.path.isabs(place)}
    for path, place in saved.items():
        if not os.path.exists(path) and (here := paths.on_this_computer(path, "", Path(script.folder), is_file=True)):
            script.places[str(here)] = place
    script.places |= saved
    script.places |= {spec["source"]: path for path, spec in case.files.items() if "source" in spec}
    script.places |= case.mirrored
    case.script = script


def takes(script: UserScript, parameter: str) -> bool:
    for function in ast.walk(ast.parse(script.text)):
        if isinstance(function, ast.FunctionDef) and function.name == FUNCTION:
            names = [argument.arg for argument in (*function.args.args, *function.args.kwonlyargs)]
            return parameter in names or function.args.kwarg is not None
    return False


def _has_drive(path: str) -> bool:
    return path[1:2] == ":" and PureWindowsPath(path).is_absolute()


def _with_slashes(path: str) -> str:
    return path.replace("\\", "/") if _has_drive(path) else path


def _absolute(path: str, folder: str) -> str:
    return path if _has_drive(path) else posixpath.normpath(posixpath.join(folder, path))
