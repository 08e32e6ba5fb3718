"""Passes over a FlowFrame program. Where an export fails, the flow is built anew from each attempt."""

import ast
import copy
import re
from collections.abc import Iterator, Mapping

from parity.findings.shrink.state import ShrinkState
from parity.flow.case import Case
from parity.flow.edits import Edit
from parity.flow.loading import case_from_program
from parity.sides import Side

_FRAME = re.compile(r"\bdf\d+\b")


def _built(state: ShrinkState, program: list[str], change: str = "") -> Iterator[Edit]:
    if state.cause.side is Side.API:  # which runs the program, and never looks at its flow
        yield Edit(Case([], program=program), change)
    elif case := case_from_program(program, state.worker.build(program)):
        yield Edit(case, change)


def drop_statements(state: ShrinkState) -> Iterator[Edit]:
    program = state.case.program
    for count in range(1, len(program)):
        yield from _built(state, program[:count])
    for place, statement in enumerate(program[:-1]):
        name, *sources = _FRAME.findall(statement) or [""]
        for source in dict.fromkeys(sources or [name]):
            later = [re.sub(rf"\b{name}\b", source, line) for line in program[place + 1 :]]
            yield from _built(state, [*program[:place], *later])


def drop_parts(state: ShrinkState) -> Iterator[Edit]:
    program = state.case.program
    for place, statement in enumerate(program):
        tree = ast.parse(statement)
        for number, node in enumerate(ast.walk(tree)):
            for fields in _simpler(node):
                changed = copy.deepcopy(tree)
                vars(list(ast.walk(changed))[number]).update(fields)
                text = ast.unparse(changed)
                yield from _built(state, [*program[:place], text, *program[place + 1 :]], f"the statement is {text}")


def _simpler(node: ast.AST) -> Iterator[Mapping[str, object]]:
    """New values for some of a syntax node's fields."""
    if isinstance(node, ast.Dict):
        for place in range(len(node.keys) if len(node.keys) > 1 else 0):
            yield {
                "keys": node.keys[:place] + node.keys[place + 1 :],
                "values": node.values[:place] + node.values[place + 1 :],
            }
        lists = [value.elts for value in node.values if isinstance(value, ast.List)]
        for row in range(len(lists[0]) if lists and len(lists[0]) > 1 else 0):
            yield {"values": [ast.List(cells[:row] + cells[row + 1 :], ast.Load()) for cells in lists]}
        return
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and not node.value.isalpha():
        yield {"value": "a"}
    for name, value in ast.iter_fields(node):
        items = value if isinstance(value, list) and name in ("args", "keywords", "elts") else []
        for place, item in enumerate(items):
            yield {name: items[:place] + items[place + 1 :]}
            yield from ({name: [*items[:place], part, *items[place + 1 :]]} for part in _operands(item))
        if isinstance(value, ast.expr) and not isinstance(node, ast.Assign):
            yield from ({name: part} for part in _operands(value))


def _operands(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.BinOp):
        return [node.left, node.right]
    if isinstance(node, ast.UnaryOp):
        return [node.operand]
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and ast.unparse(node.func.value) != "ff":
        return [node.func.value]
    return []
