"""Where in a checkout a node is exported, and where the engine runs it. The source is read, never imported."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from parity.adapter import layout
from parity.fix.records import Code

_HANDLER = re.compile(r"(.+):(\d+) \((\w+)\)")
_PROPERTY = re.compile(r"\s*@(property|\w+\.setter)")


def _imported_from(checkout: Path) -> Path:
    """A checkout keeps the core one level down."""
    return checkout / layout.CORE if (checkout / layout.CORE / layout.CORE).is_dir() else checkout


def _functions(checkout: Path, path: Path) -> Iterator[Code]:
    """With their decorators, on whose line Python says that a function starts."""
    source = path.read_text(encoding="utf-8-sig")
    lines = source.split("\n")
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef):
            first = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
            text = "\n".join(lines[first - 1 : node.end_lineno])
            yield Code(path=path.relative_to(checkout).as_posix(), line=first, name=node.name, text=text)


def handler_code(checkout: Path, handler: str) -> Code | None:
    """`handler` is as a worker names it."""
    if not (found := _HANDLER.fullmatch(handler)):
        return None
    functions = _functions(checkout, _imported_from(checkout) / found[1])
    return next((code for code in functions if code.line == int(found[2])), None)


def engine_code(checkout: Path, node_types: list[str]) -> list[Code]:
    """The methods that add these nodes to a graph, and the methods of the data engine that they call."""
    folder = _imported_from(checkout)
    wanted = {layout.BUILDER + node_type for node_type in node_types}
    files = [path for pattern in layout.GRAPH_FILES for path in sorted(folder.glob(pattern))]
    builders = [code for path in files for code in _functions(checkout, path) if code.name in wanted]
    called = {name for code in builders for name in re.findall(r"\.(\w+)\(", code.text)}
    methods = (code for path in folder.glob(layout.DATA_ENGINE_FILE) for code in _functions(checkout, path))
    return [*builders, *(code for code in methods if code.name in called and not _PROPERTY.match(code.text))]
