"""The statements of a Python file, and which of them differ from those of another.

They are compared by syntax, so moving a function or changing a comment or a docstring changes nothing.
"""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property

_BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")
_Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(eq=False)
class Statement:
    """A simple statement, or the head of a compound one, such as `if x:`."""

    node: ast.AST
    place: tuple[str, ...]  # the kinds of block that it stands in, outermost first

    @cached_property
    def parts(self) -> list[ast.AST]:
        """Its own syntax, without the statements below it."""
        nested = {id(child) for block in _BLOCKS for child in getattr(self.node, block, ())}
        return [child for child in ast.iter_child_nodes(self.node) if id(child) not in nested]

    @cached_property
    def syntax(self) -> tuple[object, ...]:
        own = (type(self.node), getattr(self.node, "name", None), getattr(self.node, "module", None))
        return (*self.place, *own, *map(ast.dump, self.parts))

    @cached_property
    def lines(self) -> range:
        placed = [node for node in self.walk() if hasattr(node, "lineno")]
        first = min(node.lineno for node in placed)
        ends = [getattr(node, "end_lineno", first) for node in placed if node is not self.node]
        return range(first, max(ends, default=first) + 1)

    def walk(self) -> Iterator[ast.AST]:
        yield self.node
        for part in self.parts:
            yield from ast.walk(part)

    def reads(self) -> set[str]:
        nodes = [node for node in self.walk() if isinstance(getattr(node, "ctx", None), ast.Load)]
        names = {node.id for node in nodes if isinstance(node, ast.Name)}
        return names | {node.attr for node in nodes if isinstance(node, ast.Attribute)}

    def defines(self) -> set[str]:
        """The names that it binds. A statement such as `TABLE["key"] = 1` counts as binding its first name."""
        if isinstance(self.node, ast.Import | ast.ImportFrom):
            return {alias.asname or alias.name for alias in self.node.names}
        names = [node for node in self.walk() if isinstance(node, ast.Name)]
        bound = [name for name in names if isinstance(name.ctx, ast.Store)]
        return {name.id for name in bound or names[:1]}


@dataclass(eq=False)
class Scope:
    """A function with all that is nested in it, or what a class or the module runs when it is imported."""

    name: str  # such as `Converter._handle_sort`; empty for the module
    body: list[ast.stmt] = field(default_factory=list)
    lines: range | None = None  # only of a function
    text: str = ""  # only of a function

    @cached_property
    def statements(self) -> list[Statement]:
        return [statement for node in self.body for statement in _flatten(node, ())]


def names_read(statements: Iterable[Statement]) -> set[str]:
    return {name for statement in statements for name in statement.reads()}


def scopes(source: bytes) -> dict[str, Scope]:
    try:
        module = ast.parse(source)
    except (SyntaxError, ValueError):  # no Flowfile that starts imports such a file
        return {}
    found: dict[str, Scope] = {}
    _collect(module.body, "", source.decode(errors="replace").split("\n"), found)
    return found


def _collect(body: list[ast.stmt], name: str, lines: list[str], found: dict[str, Scope]) -> None:
    own = found.setdefault(name, Scope(name))
    for node in body:
        if isinstance(node, ast.ClassDef):
            head = [ast.copy_location(ast.Expr(part), part) for part in (*node.decorator_list, *node.bases)]
            _collect([*head, *node.body], f"{name}.{node.name}".lstrip("."), lines, found)
        elif isinstance(node, _Function):
            inner = f"{name}.{node.name}".lstrip(".")
            first = min(part.lineno for part in (node, *node.decorator_list))
            last = node.end_lineno or first
            key = inner
            while key in found:  # a property's setter, or an overload
                key += "'"
            found[key] = Scope(inner, [node], range(first, last + 1), "\n".join(lines[first - 1 : last]))
        else:
            own.body.append(node)


def _flatten(node: ast.AST, place: tuple[str, ...]) -> Iterator[Statement]:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return  # a docstring
    yield Statement(node, place)
    for block in _BLOCKS:
        children = getattr(node, block, [])
        is_elif = block == "orelse" and len(children) == 1 and isinstance(children[0], ast.If)
        for child in children:
            # Or one more `elif` would change all that follow it.
            yield from _flatten(child, place if is_elif else (*place, block))


def differing(new: Scope, old: Scope | None) -> list[Statement]:
    """The statements that are new or changed, and for each removal the statement beside it."""
    if old is None:
        return new.statements
    if new.text and new.text == old.text:
        return []
    before = [statement.syntax for statement in old.statements]
    after = [statement.syntax for statement in new.statements]
    found: list[Statement] = []
    for kind, removed, _, start, end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if kind in ("replace", "insert"):
            found += new.statements[start:end]
        elif kind == "delete" and new.lines:
            found.append(_beside(new.statements, start, old.statements[removed].place))
    return list(dict.fromkeys(found))


def _beside(statements: list[Statement], gap: int, place: tuple[str, ...]) -> Statement:
    """One that runs whenever the removed statement would have run, as far as its place tells."""
    if gap < len(statements) and statements[gap].place == place:
        return statements[gap]
    earlier = [statement for statement in statements[:gap] if len(statement.place) <= len(place)]
    return earlier[-1] if earlier else statements[0]
