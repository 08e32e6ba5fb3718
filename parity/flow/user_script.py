"""A script of the user's own, which is held against a flow in place of a fresh export."""

import ast
import os
import posixpath
import re
import tokenize
from functools import cached_property
from pathlib import Path, PureWindowsPath
from symtable import symtable
from typing import Any

from parity.errors import InputError
from parity.flow import mirror, paths
from parity.flow.case import Case, UserScript

FUNCTION = "run_etl_pipeline"  # as the manual asks of a user's script, whatever Flowfile comes to call its own
_START_OF_A_PATH = re.compile(r"""["'}]([/\\]|\.\.|[A-Za-z]:)""")


def read_script(file: Path, folder: Path) -> UserScript:
    """`folder` is that of the flow."""
    try:
        with tokenize.open(file) as opened:
            text = opened.read()
        symtable(text, str(file), "exec")  # which builds no tree of a script with a million rows in it
    except OSError as error:
        raise InputError(f"the script {file}: {error.strerror}") from error
    except (SyntaxError, ValueError) as error:
        raise InputError(f"the script {file} is not valid Python: {error}") from error
    return UserScript(text, str(file.resolve()), str(folder))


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
    now = named_inputs(case)
    script.places = {_absolute(path, script.folder): now[node] for node, path in as_saved.items() if node in now}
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


class ScriptView:
    """The disk as the script sees it: each file that the flow has moved, and each folder above one, is in scratch."""

    def __init__(self, script: UserScript) -> None:
        self._script = script
        self.moved = {real: place for real, place in script.places.items() if place != real}
        self._folders = {script.folder: "."}
        for real, place in self.moved.items():
            if place.startswith(mirror.DISK):
                self._folders.setdefault(posixpath.dirname(real), posixpath.dirname(place))
        for real in (*self.moved, script.file):
            for folder in map(str, Path(real).parents[:-1]):
                self._folders.setdefault(folder, self._in_mirror(folder))

    def _in_mirror(self, real: str) -> str:
        if _has_drive(f"{real}/"):
            return f"{mirror.DISK}/{real.replace(':', '', 1)}"
        return mirror.scratch_path(real, Path(self._script.folder))

    def place_of(self, real: str) -> str:
        """Where the script finds a file, once its folder is mirrored."""
        folder, name = posixpath.split(real)
        return posixpath.normpath(posixpath.join(self._folders.get(folder) or self._in_mirror(folder), name))

    @property
    def folders(self) -> dict[str, str]:
        """The scratch folder for each real one that the script can come to."""
        named = {self._script.folder, *filter(None, map(self._real, self._texts))}
        holding = {
            posixpath.dirname(path) for path in (*self.moved, *named, self._script.file) if path != self._script.folder
        }
        return {real: place for real, place in self._folders.items() if real in named | holding}

    @cached_property
    def _texts(self) -> list[str]:
        """None of them matters unless one may be a path."""
        if not _START_OF_A_PATH.search(self._script.text):
            return []
        constants = (node for node in ast.walk(ast.parse(self._script.text)) if isinstance(node, ast.Constant))
        return [constant.value for constant in constants if isinstance(constant.value, str)]

    def redirections(self, arguments: dict[str, Any]) -> dict[str, str]:
        """For each text in the script or among its arguments that is a mirrored path, its path in scratch."""
        texts = [*self._texts, *(value for value in arguments.values() if isinstance(value, str))]
        return {text: place for text in texts if (place := self._redirected(text))}

    def unspelled(self, arguments: dict[str, Any]) -> dict[str, str]:
        """Those of the moved files to which no redirection leads. The script may have their paths from elsewhere."""
        led_to = {place.rstrip("/") for place in self.redirections(arguments).values()}
        return {
            real: place
            for real, place in self.moved.items()
            if led_to.isdisjoint((place, posixpath.dirname(self.place_of(real))))
        }

    def _real(self, text: str) -> str | None:
        """None for a text that is no path, or one that stays in the flow's folder as it is."""
        path = _with_slashes(text)
        leaves_the_folder = path.startswith(("/", "../")) or _has_drive(path)
        if not leaves_the_folder or not path.strip("/"):
            return None
        return _absolute(path, self._script.folder).rstrip("/")

    def _redirected(self, text: str) -> str | None:
        real, end = self._real(text), "/" if text.endswith(("/", "\\")) else ""
        if real is None:
            return None
        if real in self.moved:
            return self.moved[real] + end
        if real in self._folders:
            return self._folders[real] + end
        if posixpath.dirname(real) in self._folders or _has_drive(real):
            return self.place_of(real) + end
        return real + end if text.startswith("../") else None
