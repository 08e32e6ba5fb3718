"""The harness's own definitions as source text, so that a standalone test compares exactly as a check does."""

import ast
from functools import cache
from pathlib import Path

import parity

_PACKAGE = Path(parity.__file__).parent


def embedded(*names: str) -> str:
    """The definitions with these dotted names, after all that they use. Files are read, and never imported."""
    imports: dict[str, None] = {}
    definitions: dict[tuple[str, str], str] = {}
    started: set[tuple[str, str]] = set()

    def add(module: str, name: str) -> None:
        source, statements = _module(module)
        if (module, name) in started or name not in statements:
            return
        started.add((module, name))
        statement = statements[name]
        if isinstance(statement, ast.ImportFrom) and str(statement.module).startswith("parity."):
            add(str(statement.module), name)
        elif isinstance(statement, ast.ImportFrom):
            imports[f"from {statement.module} import {name}"] = None
        elif isinstance(statement, ast.Import):
            imports[ast.unparse(statement)] = None
        else:
            for used in (part.id for part in ast.walk(statement) if isinstance(part, ast.Name)):
                add(module, used)
            first_line = min(part.lineno for part in (statement, *getattr(statement, "decorator_list", ())))
            definitions[module, name] = "\n".join(source[first_line - 1 : statement.end_lineno])

    for dotted in names:
        module, _, name = dotted.rpartition(".")
        add(module, name)
    assert len({name for _, name in definitions}) == len(definitions), "two embedded definitions have one name"
    return "\n\n\n".join(["\n".join(sorted(imports)), *definitions.values()])


@cache
def _module(module: str) -> tuple[list[str], dict[str, ast.stmt]]:
    """Its lines, and the statement that binds each of its names."""
    text = _PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py").read_text(encoding="utf-8")
    statements: dict[str, ast.stmt] = {}
    for statement in ast.parse(text).body:
        statements |= dict.fromkeys(_names_bound_by(statement), statement)
    return text.split("\n"), statements


def _names_bound_by(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.Import() | ast.ImportFrom():
            return [alias.asname or alias.name for alias in statement.names]
        case ast.FunctionDef() | ast.ClassDef():
            return [statement.name]
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return [name]
    return []
