"""One spelling for a node's settings. Flowfile reads several, and a rule is written for one."""

import copy
from functools import cache
from typing import Any

from parity.flow.case import Node, Settings, holders
from parity.flow.vocabulary import OPERATOR_SYMBOLS
from parity.runner.support import newest_release

_TABLE = "raw_data_format"


def respelled(node: Node) -> Settings:
    """A copy of the settings, spelled as the newest Flowfile saves them. It shares the inline table."""
    given = node.settings or {}
    settings = {key: value if key == _TABLE else copy.deepcopy(value) for key, value in given.items()}
    if isinstance(settings.get("filter_input"), dict):
        _respell_filter(settings["filter_input"])
    for key in ("join_input", "cross_join_input"):
        if isinstance(settings.get(key), dict):
            _respell_join(settings[key])
    if node.type == "formula":
        _respell_formula(settings)
    return settings


def _respell_filter(given: Settings) -> None:
    _move(given, "filter_type", "mode")
    basic = given.get("basic_filter") or {}
    _move(basic, "filter_type", "operator")
    _move(basic, "filter_value", "value")
    if basic.get("operator") in OPERATOR_SYMBOLS:
        basic["operator"] = OPERATOR_SYMBOLS[basic["operator"]]


def _move(holder: Settings, old: str, new: str) -> None:
    if holder.get(old) is not None:
        value = holder.pop(old)
        if holder.get(new) is None:
            holder[new] = value


def _respell_join(given: Settings) -> None:
    if "join_mapping" in given:
        pairs = given["join_mapping"]
        given["join_mapping"] = [_key_pair(pair) for pair in (pairs if isinstance(pairs, list) else [pairs])]
    for side in ("left_select", "right_select"):
        rows: Any = given.get(side) or []
        if isinstance(rows, dict):
            rows = rows.get("select") or rows.get("renames") or []
        given[side] = {"select": [{"old_name": row} if isinstance(row, str) else row for row in rows]}


def _key_pair(pair: Any) -> Any:
    if isinstance(pair, str):
        return {"left_col": pair, "right_col": pair}
    if isinstance(pair, list):
        return dict(zip(("left_col", "right_col"), pair, strict=False))
    return pair


def _respell_formula(settings: Settings) -> None:
    """A single formula stands under `function`, which every release reads, and several under `functions`."""
    formulas = settings.get("functions")
    if not formulas or not isinstance(formulas, list):  # a generator's guess may be anything
        return
    settings.pop("function", None)
    if len(formulas) == 1:
        settings["function"] = settings.pop("functions")[0]


def canonical(node: Node) -> Settings:
    """The respelled settings, with all that they leave out filled in as Flowfile would."""
    settings = respelled(node)
    if node.type == "filter" and isinstance(settings.get("filter_input"), dict):
        settings["filter_input"]["basic_filter"] = settings["filter_input"].get("basic_filter") or {}
    for file in filter(None, map(settings.get, ("received_file", "output_settings"))):
        file["table_settings"] = {"file_type": file.get("file_type"), **(file.get("table_settings") or {})}
    for steps in (["select_input"], *_JOIN_ROWS):
        for row in holders(settings, steps):
            row.setdefault("data_type_change", row.get("data_type") is not None)
    for pair in holders(settings, ["join_input", "join_mapping"]):
        pair["right_col"] = pair.get("right_col") or pair.get("left_col")
    for path, described in setting_paths(node.type).items():
        *steps, name = path.split(".")
        for holder in holders(settings, steps) if "default" in described else ():
            if name not in holder:
                holder[name] = copy.deepcopy(described["default"])
    return settings


_JOIN_ROWS = [
    [join, side, "select"] for join in ("join_input", "cross_join_input") for side in ("left_select", "right_select")
]


@cache
def setting_paths(node_type: str) -> dict[str, dict[str, Any]]:
    """What the newest release says of a type's own settings, by their dotted paths in the canonical form."""
    paths = newest_release()["paths"].get(node_type, {})
    return {
        path.replace("_select.renames", "_select.select"): described
        for path, described in paths.items()
        if not path.startswith((_TABLE, "depending_on"))
    }


def described(node_type: str, settings: Settings, path: tuple[Any, ...]) -> dict[str, Any]:
    """The `default` and the `options` of the setting at a place, where it has them."""
    dotted = ".".join(part for part in path if isinstance(part, str))
    file = settings.get("received_file") or settings.get("output_settings") or {}
    dotted = dotted.replace("table_settings.", f"table_settings.file_type={file.get('file_type')}.")
    return setting_paths(node_type).get(dotted) or setting_paths("*").get(dotted, {})
