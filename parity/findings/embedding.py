"""The harness's own definitions as source text, so that a standalone test runs and compares exactly as a check does."""

import ast
from functools import cache
from pathlib import Path

import parity

_ROOT = Path(parity.__file__).parents[1]


class Embedding:
    """The definitions of one file. Source files are read, and never imported."""

    def __init__(self) -> None:
        self._homes: dict[str, str] = {}  # the module that each name comes from
        self._imports: list[str] = []
        self._definitions: list[tuple[int, str, int, str]] = []  # the module's depth and name, the line, the text

    def of(self, *dotted_names: str) -> str:
        """These definitions, after all that they use. What an earlier call gave is not repeated."""
        imports_before, definitions_before = len(self._imports), len(self._definitions)
        for dotted in dotted_names:
            self._add(*dotted.rsplit(".", 1))
        imports = sorted(self._imports[imports_before:], key=lambda line: ("=" in line, line))
        definitions = [text for *_, text in sorted(self._definitions[definitions_before:])]
        return "\n\n\n".join(["\n".join(imports), *definitions])

    def _add(self, module: str, name: str) -> None:
        source, statements = _module(module)
        statement = statements.get(name)
        if isinstance(statement, ast.Import | ast.ImportFrom):
            self._add_import(statement, name)
        elif statement and self._homes.get(name) != module:
            for bound in _names_bound_by(statement):
                assert self._homes.setdefault(bound, module) == module, f"two embedded definitions are named {bound}"
            for part in ast.walk(statement):
                self._add_what_is_read(module, part)
            first_line = min(part.lineno for part in (statement, *getattr(statement, "decorator_list", ())))
            text = "\n".join(source[first_line - 1 : statement.end_lineno])
            self._definitions.append((_depth(module), module, first_line, text))

    def _add_what_is_read(self, module: str, part: ast.AST) -> None:
        match part:
            case ast.Name(id=name):
                self._add(module, name)
            case ast.Attribute(value=ast.Name(id=name), attr=attribute):
                if other := _own_module(_module(module)[1].get(name), name):
                    self._add(other, attribute)

    def _add_import(self, statement: ast.Import | ast.ImportFrom, name: str) -> None:
        if _own_module(statement, name):
            lines = ["import sys", f"{name} = sys.modules[__name__]  # that module's definitions stand in this file"]
        elif isinstance(statement, ast.Import):
            lines = [ast.unparse(statement)]
        elif str(statement.module).startswith("parity"):
            return self._add(str(statement.module), name)
        else:
            lines = [f"from {statement.module} import {name}"]
        self._imports += [line for line in lines if line not in self._imports]


def _file_of(module: str) -> Path:
    return _ROOT.joinpath(*module.split(".")).with_suffix(".py")


def _own_module(statement: ast.stmt | None, name: str) -> str | None:
    """The module of ours that an import binds to this name."""
    if not isinstance(statement, ast.ImportFrom) or not str(statement.module).startswith("parity"):
        return None
    (module,) = (f"{statement.module}.{one.name}" for one in statement.names if name == (one.asname or one.name))
    return module if _file_of(module).is_file() else None


@cache
def _depth(module: str) -> int:
    """More than that of any module of ours that it imports."""
    imported = [
        _own_module(statement, name) or str(statement.module)
        for name, statement in _module(module)[1].items()
        if isinstance(statement, ast.ImportFrom) and str(statement.module).startswith("parity")
    ]
    return 1 + max(map(_depth, imported), default=0)


@cache
def _module(module: str) -> tuple[list[str], dict[str, ast.stmt]]:
    """Its lines, and the statement that binds each of its names."""
    text = _file_of(module).read_text(encoding="utf-8")
    statements = {name: statement for statement in ast.parse(text).body for name in _names_bound_by(statement)}
    return text.split("\n"), statements


def _names_bound_by(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.Import() | ast.ImportFrom():
            return [alias.asname or alias.name.partition(".")[0] for alias in statement.names]
        case ast.FunctionDef() | ast.ClassDef():
            return [statement.name]
        case ast.Assign(targets=[target]) | ast.AnnAssign(target=target):
            return [part.id for part in ast.walk(target) if isinstance(part, ast.Name)]
    return []
