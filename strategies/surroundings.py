"""What surrounds a node: its reference, description and group, and the configuration of its output fields."""

from parity.flow.case import Node, Settings
from parity.flow.vocabulary import SCALARS
from parity.outcome import Profile
from parity.strategies.draw import Draw
from parity.strategies.parameters import CLASHING_NAMES
from parity.strategies.texts import ANY_TEXT

# The later ones are names that an export gives to other nodes.
_REFERENCES = ("orders", "clean", "step_1", "result", "orders_2", "source_1", "selected", "joined", "ordered", "df_2")
_DESCRIPTIONS = ("Clean up", "two\nlines", 'a "quote"', "back\\slash", "é {x}", '"""', "df_1 (all)", "日本 🙂")
_GROUP_NAMES = ("Prepare", "1st step", "class", "Source", "é", 'q"t', "prepare", "Orders")


def annotate(g: Draw, node: Node) -> None:
    """Nothing here is meant to change a result."""
    if g.sometimes("references"):
        taken = [other.extra.get("node_reference") for other in g.case.nodes]
        name = g.pick(CLASHING_NAMES if g.chance(0.25) else _REFERENCES)
        node.extra["node_reference"] = f"{name}_{node.id}" if name in taken else name
    if g.sometimes("descriptions"):
        node.extra["description"] = g.draw(ANY_TEXT) if g.chance(0.3) else g.pick(_DESCRIPTIONS)
    if g.sometimes("groups"):
        if not g.case.groups or g.chance(0.4):
            _add_group(g)
        node.extra["group_id"] = g.pick(g.case.groups)["id"]
    if node.settings is not None and g.sometimes("development-mode", 0.1):
        node.settings["cache_results"] = True


def _add_group(g: Draw) -> None:
    groups = g.case.groups
    last_id = max((group["id"] for group in groups), default=0)
    group: Settings = {"id": last_id + 1, "name": g.pick(_GROUP_NAMES), "color": g.pick((None, "blue"))}
    if groups and g.chance(0.5):
        group["parent_group_id"] = g.pick(groups)["id"]
    groups.append(group)


def field_config(g: Draw, output: Profile) -> Settings:
    mode = g.option(("select_only", "add_missing", "add_missing_keep_extra", "raise_on_missing"))
    fields = []
    for column in g.some(output.columns, 1, len(output.columns)):
        fields.append({"name": column.name, "data_type": column.base if column.base in SCALARS else "String"})
    if mode != "raise_on_missing" and g.chance(0.5):
        fields.append({"name": g.new_name(output.names), "data_type": "Int64", "default_value": "1"})
    return {
        "enabled": g.chance(0.8),
        "validation_mode_behavior": mode,
        "fields": fields,
        "validate_data_types": g.chance(0.2),
    }
