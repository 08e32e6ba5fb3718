"""An existing flow with some of its nodes drawn anew: a mutation that stays close to what the flow reached."""

import copy
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from parity.flow.carried import used_files
from parity.flow.case import Case, Node, Place, Port, Settings, places
from parity.flow.node_types import node_type
from parity.flow.shapes import InlineTable
from parity.outcome import Profile
from parity.strategies import frames
from parity.strategies.builder import Builder, Output
from parity.strategies.draw import NODE_KINDS, Draw, NodeKind


def rebuild(builder: Builder, start: Case, redraw: Collection[int], see_all: bool) -> None:
    """With `see_all`, the builder ends up knowing every output, so that the flow can grow."""
    start = start.copy()
    builder.g.case = replace(start, nodes=[], program=[])
    needed = start.nodes if see_all else start.upstream(redraw).nodes
    needed_ids = {node.id for node in needed}
    for node in start.nodes:
        known: dict[Port, Output] = {output.port: output for output in builder.outputs}
        inputs = [known[edge.source] for edge in node.inputs if edge.source in known]
        runs = node.settings is not None and len(inputs) == len(node.inputs)
        if runs and node.id in redraw and node.kind in NODE_KINDS and _redrawn(builder, node, inputs):
            continue
        builder.adopt(node, inputs, seen=runs and node.id in needed_ids and not node_type(node.type).ends_flow)


def _redrawn(builder: Builder, node: Node, inputs: list[Output]) -> bool:
    kind = NODE_KINDS[node.kind]
    if len(inputs) not in kind.inputs:
        return False

    def draw(g: Draw, *tables: Profile) -> Settings:
        settings = _changed(g, node, kind, tables)
        if Node(node.id, node.type, settings).handles < node.handles:
            return copy.deepcopy(node.settings or {})  # the nodes below would lose their input
        return settings

    return builder.add(replace(kind, draw=draw), inputs, node_id=node.id) is not None


def _changed(g: Draw, node: Node, kind: NodeKind, tables: tuple[Profile, ...]) -> Settings:
    settings: Settings = copy.deepcopy(g.case.resolve(node.settings))
    if settings.get("raw_data_format"):
        return settings | {"raw_data_format": _other_rows(g, settings["raw_data_format"])}
    if not tables:
        carried = used_files(replace(g.case, nodes=[node]))
        tables_read = {path: spec for path, spec in carried.items() if "table" in spec}
        for path, spec in tables_read.items():
            g.carry(path, {**spec, "table": _other_rows(g, spec["table"])})
        return settings if tables_read else kind.draw(g)
    fresh = kind.draw(g, *tables)
    if node.type != kind.type or node.type == "run_flow" or g.chance(0.3):  # their settings only make sense together
        return fresh
    _take_one_setting(g, settings, fresh)
    return settings


def _other_rows(g: Draw, table: InlineTable) -> InlineTable:
    rows = frames.row_count(g)
    return {**table, "data": [frames.cells(g, column.get("data_type", "String"), rows) for column in table["columns"]]}


def _take_one_setting(g: Draw, settings: Settings, fresh: Settings) -> None:
    """Replace one value by that of the fresh settings, or add one that is missing, such as a further list item."""
    holders: dict[tuple[Any, ...], Any] = {(): settings}
    holders |= {place.path: place.value for place in places(settings)}
    differing: list[tuple[Any, Place]] = []
    for place in places(fresh):
        holder = holders.get(place.path[:-1])
        same_shape = type(holder) is type(place.holder)
        is_group = isinstance(place.value, dict) and place.path in holders
        if same_shape and not is_group and holders.get(place.path) != place.value:
            differing.append((holder, place))
    holder, place = g.pick(differing)
    if isinstance(holder, list) and place.key >= len(holder):
        holder.append(place.value)
    else:
        holder[place.key] = place.value
