"""Flows near a repro: the same shape with other names, values and rows.

A variant need not keep the bug. The baseline says which ones do, and only those count as evidence.
"""

import ast
import random
import re
import string
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

from parity.flow.case import Case, Edge, Port, places
from parity.flow.edits import columns_in, with_texts
from parity.flow.vocabulary import FORMULA_SETTINGS, NEW_COLUMN_SETTINGS, TEXT_SETTINGS

SHARE = 0.6  # of the variants that make each kind of change, and of the texts that one changes
MAX_NEW_ROWS = 6
_SMALL = 10**6  # a larger number is probably a boundary, and is what the flow is about
_DIGITS = "123456789"  # 0 stays, so a leading zero does
_ALPHABETS = (string.ascii_lowercase, string.ascii_uppercase, _DIGITS)
_SWAPPED_SHARE = 0.75  # the other texts only grow, which keeps a word that matters, such as the `pl.` in a literal
_ADDED_CHARACTERS = (0, 0, 1, 2)
_MAX_COUNT_STEP = 3
_MAX_ID_SHIFT = 50
_LITERAL = re.compile(r"""\"([^"]*)"|'([^']*)'|\b(\d+)\b""")
_PLAIN_CELLS: dict[str, tuple[Any, ...]] = {"String": ("m", "n"), "Int64": (4, 7), "Float64": (2.5,)}
_Respell = Callable[[str], str]


def variant(case: Case, key: str) -> Case:
    rng = random.Random(key)
    respell = _respeller(rng)
    case = replace(case.copy(), program=[])
    for change in (_other_values, _other_names, _other_counts, _more_rows, _extra_column, _other_ids):
        if rng.random() < SHARE:
            case = change(case, rng, respell)
    return case


def program_variant(program: list[str], key: str) -> list[str]:
    """With other names and values in its tables, and wherever the statements repeat them."""
    respell = _respeller(random.Random(key))
    tree = ast.parse("\n".join(program))
    dicts = [part for part in ast.walk(tree) if isinstance(part, ast.Dict)]
    held = [part.value for table in dicts for part in ast.walk(table) if isinstance(part, ast.Constant)]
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
        alphabet = _DIGITS if text[-1:].isdigit() else string.ascii_lowercase
        ending = "".join(rng.choices(alphabet, k=rng.choice(_ADDED_CHARACTERS)))
        if rng.random() < _SWAPPED_SHARE:
            text = text.translate(swaps)
        return text + ending

    return respell


def _number(value: Any, respell: _Respell) -> Any:
    is_ordinary = type(value) in (int, float) and abs(value) < _SMALL and "e" not in str(value)
    return type(value)(respell(str(value))) if is_ordinary else value


def _substituted(case: Case, texts: set[str], respell: _Respell) -> Case:
    """Each text replaced wherever it stands alone: as a setting, in a list, in quotes or in brackets."""
    longest_first = sorted(filter(None, texts), key=lambda text: (-len(text), text))
    words = "|".join(map(re.escape, longest_first))
    if not words:
        return case
    alone = re.compile(rf"""(?<![^\s\["',({{])(?:{words})(?![^\s\]"',)}}])""")
    return with_texts(case, lambda text: alone.sub(lambda found: respell(found[0]), text))


def _typed(case: Case, settings: frozenset[str]) -> set[str]:
    found = (place for node in case.nodes for place in places(node.settings))
    return {place.value for place in found if place.name in settings and isinstance(place.value, str)}


def _other_values(case: Case, _: random.Random, respell: _Respell) -> Case:
    texts = {part.strip() for text in _typed(case, TEXT_SETTINGS - {"path", "directory"}) for part in text.split(",")}
    texts |= {"".join(parts) for formula in _typed(case, FORMULA_SETTINGS) for parts in _LITERAL.findall(formula)}
    texts |= {str(p.get("default_value", "")) for p in case.parameters if p.get("type") != "boolean"}
    texts |= {node.extra.get("description") or "" for node in case.nodes}
    for column, cells in columns_in(case.tables()):
        if column.get("data_type", "String") == "String":
            texts.update(cell for cell in cells if isinstance(cell, str))
        elif column["data_type"] in ("Int64", "Float64"):
            cells[:] = [_number(cell, respell) for cell in cells]
    return _substituted(case, {text for text in texts if "${" not in text}, respell)


def _other_names(case: Case, _: random.Random, respell: _Respell) -> Case:
    names = {column["name"] for column, _ in columns_in(case.tables())} | case.parameter_texts().keys()
    names |= {node.extra.get("node_reference") or "" for node in case.nodes}
    made = _typed(replace(case, nodes=[node for node in case.nodes if node.inputs]), NEW_COLUMN_SETTINGS)
    return _substituted(case, names | made, respell)


def _other_counts(case: Case, rng: random.Random, _: _Respell) -> Case:
    for place in (place for node in case.nodes for place in places(node.settings)):
        if type(place.value) is int and not place.name.endswith(("_id", "_ids", "position")):
            place.holder[place.key] += rng.randint(0, _MAX_COUNT_STEP)
    return case


def _more_rows(case: Case, rng: random.Random, respell: _Respell) -> Case:
    """New rows mix the cells of the old ones with cells like them. The order of all is shuffled."""
    for table in case.tables():
        height = min(map(len, table["data"]), default=0)
        if not height:
            continue
        added = rng.randint(1, MAX_NEW_ROWS)
        order = rng.sample(range(height + added), height + added)
        for column, cells in columns_in([table]):
            pool = _cells_like(cells, column.get("data_type", "String"), respell)
            grown = [*cells, *rng.choices(pool, k=added)]
            cells[:] = [grown[row] for row in order]
    return case


def _cells_like(cells: list[Any], dtype: str, respell: _Respell) -> list[Any]:
    alike = []
    if dtype == "String":
        alike = [respell(cell) for cell in cells if isinstance(cell, str)]
    elif dtype in ("Int64", "Float64"):
        alike = [_number(cell, respell) for cell in cells]
    return [*cells, *alike, *_PLAIN_CELLS.get(dtype, ())]


def _extra_column(case: Case, rng: random.Random, _: _Respell) -> Case:
    for number, table in enumerate(case.tables()):
        place = rng.randint(0, len(table["columns"]))
        height = max(map(len, table["data"]), default=0)
        table["columns"].insert(place, {"name": f"{rng.choice('pqrs')}_{number}", "data_type": "Int64"})
        table["data"].insert(place, [rng.randrange(100) for _ in range(height)])
    return case


def _other_ids(case: Case, rng: random.Random, _: _Respell) -> Case:
    if any(node.traits.has_folder for node in case.nodes):  # its folder is named after its id
        return case
    shift = rng.randint(1, _MAX_ID_SHIFT)
    nodes = []
    for node in case.nodes:
        inputs = [Edge(Port(source + shift, handle), slot) for (source, handle), slot in node.inputs]
        nodes.append(replace(node, id=node.id + shift, inputs=inputs))
    return replace(case, nodes=nodes)
