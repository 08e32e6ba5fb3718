"""What the text of a FlowFrame program says: which statements need which, and what they call.

A program is a list of statements that name the library `ff`. Each one assigns a frame, such as `df2`.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from parity.flow.program_syntax import is_selector, operator_method
from parity.flow.signatures import EXPRESSION, FRAME, GROUPS, MODULE, SELECTOR, Api

STANDARD_MODULES = ("datetime", "decimal", "zoneinfo")  # that a statement can name without importing them
_FRAME_NAME = re.compile(r"df\d+")


def assigned_name(statement: str) -> str:
    return statement.partition("=")[0].strip()


def _assigns_a_frame(statement: str) -> bool:
    return bool(_FRAME_NAME.fullmatch(assigned_name(statement)))


@lru_cache(maxsize=256)
def _syntax_nodes(statement: str) -> tuple[ast.AST, ...]:
    try:
        return tuple(ast.walk(ast.parse(statement)))
    except SyntaxError:  # running it will say so
        return ()


@lru_cache(maxsize=256)
def frames_read(statement: str) -> tuple[str, ...]:
    names = [node for node in _syntax_nodes(statement) if isinstance(node, ast.Name)]
    read = [name.id for name in names if isinstance(name.ctx, ast.Load) and _FRAME_NAME.fullmatch(name.id)]
    return tuple(dict.fromkeys(read))


def modules_named(program: list[str]) -> list[str]:
    return [name for name in STANDARD_MODULES if any(f"{name}." in statement for statement in program)]


def needs(statement: str, earlier: str) -> bool:
    """One that assigns no frame, such as an import, may be needed by all that follow it."""
    return assigned_name(earlier) in frames_read(statement) or not _assigns_a_frame(earlier)


def branch(program: list[str], place: int) -> list[str]:
    """One statement, after those that it needs."""
    kept = [program[place]]
    for earlier in reversed(program[:place]):
        if any(needs(statement, earlier) for statement in kept):
            kept.append(earlier)
    return kept[::-1]


def final_places(program: list[str]) -> list[int]:
    """Of the last statement, and of each other one whose frame no statement reads."""
    read = {name for statement in program for name in frames_read(statement)}
    is_unread = [_assigns_a_frame(statement) and assigned_name(statement) not in read for statement in program]
    return [place for place in range(len(program)) if is_unread[place] or place == len(program) - 1]


@dataclass(frozen=True)
class MethodCall:
    key: str  # as `Method.key`
    positional: int = 0  # how many arguments it gives without a name
    keywords: tuple[str, ...] = ()


def calls_in(program: list[str]) -> Iterator[MethodCall]:
    for node in chain.from_iterable(map(_syntax_nodes, program)):
        match node:
            case ast.Call(func=ast.Attribute(value=receiver, attr=name)):
                keywords = tuple(keyword.arg for keyword in node.keywords if keyword.arg)
                yield MethodCall(f"{_owner(receiver)}.{name}", len(node.args), keywords)
            case ast.Call(func=ast.Name(id="repr"), args=[ast.Attribute(value=receiver, attr=name)]):
                yield MethodCall(f"{_owner(receiver)}.{name}")
            case ast.Call(func=ast.Name(id="repr"), args=[ast.Name() as receiver]):
                yield MethodCall(f"{_owner(receiver)}.__repr__")
            case _ if operator := operator_method(node):
                yield MethodCall(f"{SELECTOR if is_selector(node) else EXPRESSION}.{operator}")


def keys_used(program: list[str], api: Api) -> set[str]:
    """The keys of the methods that a program calls, and of the keywords that it gives them."""
    used = set()
    for call in calls_in(program):
        if method := api.get(call.key):
            by_position = [parameter.name for parameter in method.parameters[: call.positional]]
            used.update([method.key, *map(method.keyword_key, (*by_position, *call.keywords))])
    return used


def _owner(receiver: ast.expr) -> str:
    match receiver:
        case ast.Name(id=name):
            return FRAME if _FRAME_NAME.fullmatch(name) else name
        case ast.Attribute(attr=namespace):
            return namespace
        case ast.Call(func=ast.Attribute(value=ast.Name(id=name))) if name != MODULE:
            return GROUPS  # a statement makes one call on a frame, unless that call gives groups
    return SELECTOR if is_selector(receiver) else EXPRESSION
