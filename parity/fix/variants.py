"""Flows near a repro: the same shape with other names, values and rows.

A variant need not keep the bug. The baseline says which ones do, and only those count as evidence.
"""

import ast
import random
import re
import string
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from parity.findings.shrink.attempt import tables
from parity.flow.case import Case, Edge, Node, Port, Settings, map_text, places
from parity.flow.vocabulary import FORMULA_SETTINGS, NEW_COLUMN_SETTINGS, TEXT_SETTINGS

SHARE = 0.6  # of the variants that make each kind of change, and of the texts that one changes
MAX_NEW_ROWS = 6
_SMALL = 10**6  # a larger number is probably a boundary, and is what the flow is about
_ALPHABETS = (string.ascii_lowercase, string.ascii_uppercase, "123456789")  # 0 stays, so a leading zero does
_LITERAL = re.compile(r"""\"([^"]*)"|'([^']*)'|\b(\d+)\b""")
_PLAIN_CELLS: dict[str, tuple[Any, ...]] = {"String": ("m", "n"), "Int64": (4, 7), "Float64": (2.5,)}
_Respell = Callable[[str], str]


def variant(case: Case, key: str) -> Case:
    rng = random.Random(key)
    case, respell = replace(case.copy(), program=[]), _respeller(rng)
    for change in (_other_values, _other_names, _other_counts, _more_rows, _extra_column, _other_ids):
        if rng.random() < SHARE:
            case = change(case, rng, respell)
    return case


def program_variant(program: list[str], key: str) -> list[str]:
    """With other names and values in its tables, and wherever the statements repeat them."""
    respell, tree = _respeller(random.Random(key)), ast.parse("\n".join(program))
    data = (part for table in ast.walk(tree) if isinstance(table, ast.Dict) for part in ast.walk(table))
    held = [part.value for part in data if isinstance(part, ast.Constant)]
    for part in ast.walk(tree):
        if isinstance(part, ast.Constant) and part.value in held:
            part.value = respell(part.value) if isinstance(part.value, str) else _number(part.value, respell)
    return [ast.unparse(statement) for statement in tree.body]


def _respeller(rng: random.Random) -> _Respell:
    """Letters for letters and digits for digits. Equal texts stay equal, and punctuation stays where it is."""
    shuffled = "".join("".join(rng.sample(alphabet, len(alphabet))) for alphabet in _ALPHABETS)
    swaps = str.maketrans("".join(_ALPHABETS), shuffled)

    @cache
    def respell(text: str) -> str:
        if rng.random() > SHARE:
            return text
        longer = rng.choices(_ALPHABETS[2 if text[-1:].isdigit() else 0], k=rng.choice((0, 0, 1, 2)))
        # Only lengthening keeps a word that matters, such as the `pl.` in a literal.
        return (text.translate(swaps) if rng.random() < 0.75 else text) + "".join(longer)

    return respell


def _number(value: Any, respell: _Respell) -> Any:
    if type(value) not in (int, float) or not abs(value) < _SMALL or "e" in str(value):
        return value
    return type(value)(respell(str(value)))


def _substituted(case: Case, texts: set[str], respell: _Respell) -> Case:
    """Each text replaced wherever it stands alone: as a setting, in a list, in quotes or in brackets."""
    words = "|".join(map(re.escape, sorted(filter(None, texts), key=lambda text: (-len(text), text))))
    if not words:
        return case
    alone = re.compile(rf"""(?<![^\s\["',({{])(?:{words})(?![^\s\]"',)}}])""")

    def change(value: Any) -> Any:
        return map_text(value, lambda text: alone.sub(lambda found: respell(found[0]), text))

    nodes = [replace(node, settings=change(node.settings), extra=change(node.extra)) for node in case.nodes]
    arguments = {change(name): change(value) for name, value in case.arguments.items()}
    files = {
        path: spec | {"table": change(spec["table"])} if "table" in spec else spec for path, spec in case.files.items()
    }
    return replace(case, nodes=nodes, settings=change(case.settings), arguments=arguments, files=files)


def _columns(case: Case) -> Iterator[tuple[Settings, list[Any]]]:
    for table in tables(case):
        yield from zip(table["columns"], table["data"], strict=False)


def _typed(case: Case, settings: frozenset[str]) -> set[str]:
    found = (place for node in case.nodes for place in places(node.settings))
    return {place.value for place in found if place.name in settings and isinstance(place.value, str)}


def _other_values(case: Case, _: random.Random, respell: _Respell) -> Case:
    texts = {part.strip() for text in _typed(case, TEXT_SETTINGS - {"path", "directory"}) for part in text.split(",")}
    texts |= {"".join(parts) for formula in _typed(case, FORMULA_SETTINGS) for parts in _LITERAL.findall(formula)}
    texts |= {str(p.get("default_value", "")) for p in case.parameters if p.get("type") != "boolean"}
    texts |= {node.extra.get("description") or "" for node in case.nodes}
    for column, cells in _columns(case):
        if column.get("data_type", "String") == "String":
            texts.update(cell for cell in cells if isinstance(cell, str))
        elif column["data_type"] in ("Int64", "Float64"):
            cells[:] = [_number(cell, respell) for cell in cells]
    return _substituted(case, {text for text in texts if "${" not in text}, respell)


def _other_names(case: Case, _: random.Random, respell: _Respell) -> Case:
    names = {column["name"] for column, _ in _columns(case)} | {parameter["name"] for parameter in case.parameters}
    names |= {node.extra.get("node_reference") or "" for node in case.nodes}
    made = _typed(replace(case, nodes=[node for node in case.nodes if node.inputs]), NEW_COLUMN_SETTINGS)
    return _substituted(case, names | made, respell)


def _other_counts(case: Case, rng: random.Random, _: _Respell) -> Case:
    for place in (place for node in case.nodes for place in places(node.settings)):
        if type(place.value) is int and not place.name.endswith(("_id", "_ids", "position")):
            place.holder[place.key] += rng.randrange(4)
    return case


def _more_rows(case: Case, rng: random.Random, respell: _Respell) -> Case:
    """New rows mix the cells of the old ones with cells like them. The order of all is shuffled."""
    for table in tables(case):
        height, added = min(map(len, table["data"]), default=0), rng.randint(1, MAX_NEW_ROWS)
        order = rng.sample(range(height + added), height + added)
        for column, cells in zip(table["columns"], table["data"], strict=False) if height else ():
            dtype, pool = column.get("data_type", "String"), list(cells)
            pool += [respell(cell) for cell in cells if dtype == "String" and isinstance(cell, str)]
            pool += [_number(cell, respell) for cell in cells if dtype in ("Int64", "Float64")]
            pool += _PLAIN_CELLS.get(dtype, ())
            grown = [*cells, *rng.choices(pool, k=added)]
            cells[:] = [grown[row] for row in order]
    return case


def _extra_column(case: Case, rng: random.Random, _: _Respell) -> Case:
    for number, table in enumerate(tables(case)):
        place, height = rng.randint(0, len(table["columns"])), max(map(len, table["data"]), default=0)
        table["columns"].insert(place, {"name": f"{rng.choice('pqrs')}_{number}", "data_type": "Int64"})
        table["data"].insert(place, [rng.randrange(100) for _ in range(height)])
    return case


def _other_ids(case: Case, rng: random.Random, _: _Respell) -> Case:
    if any(node.traits.has_folder for node in case.nodes):  # its folder is named after its id
        return case
    shift = rng.randint(1, 50)
    nodes = [
        Node(n.id + shift, n.type, n.settings, [Edge(Port(s + shift, h), slot) for (s, h), slot in n.inputs], n.extra)
        for n in case.nodes
    ]
    return replace(case, nodes=nodes)
