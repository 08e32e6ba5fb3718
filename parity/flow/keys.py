"""The columns by which a flow joins and groups its rows. They are followed by name, which errs towards too many."""

from typing import TypeVar

from parity.flow.case import Case, places
from parity.flow.formula_text import parse, walk

T = TypeVar("T")
_GROUPING = ("partition_by", "index_columns", "group_by_columns")


def key_groups(case: Case, joins_only: bool = False) -> list[set[str]]:
    """The names in each group stand for one key."""
    keys: set[str] = set()
    groups: list[set[str]] = []
    for node in case.nodes:
        for place in places(case.resolve(node.settings)):
            row = place.value if isinstance(place.value, dict) else {}
            if row.get("left_col"):
                keys.add(row["left_col"])
            elif not joins_only and row.get("agg") == "groupby":
                keys.add(row.get("old_name", ""))
            elif not joins_only and isinstance(place.value, str) and _is_grouping(node.kind, place.name):
                keys.add(place.value)
            groups = merged(groups, _aliases(row))
    for key in sorted(filter(None, keys)):
        groups = merged(groups, {key})
    return [group for group in groups if group & keys]


def _is_grouping(node_type: str, setting: str) -> bool:
    return setting in _GROUPING or (node_type, setting) == ("unique", "columns")


def _aliases(row: dict[str, object]) -> set[str]:
    """The names that one row of settings gives to the same values: by a join, a renaming or a change of spelling."""
    names = [row.get("left_col"), row.get("right_col")]
    if row.get("agg") in (None, "groupby"):
        names += [row.get("old_name"), row.get("new_name")]
    if isinstance(formula := row.get("function"), str) and isinstance(field := row.get("field"), dict):
        read = {term.token[1:-1] for term in walk(parse(formula)) if term.kind == "column"}
        names += [field.get("name"), *read] if len(read) == 1 else []
    return {name for name in names if name and isinstance(name, str)}


def merged(groups: list[set[T]], members: set[T]) -> list[set[T]]:
    """With all the groups that hold one of the members made into one."""
    touched = [group for group in groups if group & members]
    return [*(group for group in groups if group not in touched), members.union(*touched)] if members else groups
