"""Changes to a pinned flow that leave its cause as it is."""

import re
from dataclasses import replace

from parity.flow import edits
from parity.flow.case import Edge, Node, Port, map_text
from parity.flow.vocabulary import OPERATOR_SYMBOLS
from parity.ledger.canonical import canonical

HARMLESS = ("sample", {"sample_size": 10_000})


def renamed_columns(case, salt):
    """Only the columns of one letter: a longer name is there because it matters."""
    case = case.copy()
    text = repr([node.settings for node in case.nodes])
    for name in sorted({column["name"] for table in case.tables() for column in table["columns"]}):
        if re.fullmatch("[a-z]", name) and f"{name}_right" not in text:
            edits.rename_column(case, case.nodes, case.tables(), name, f"{name}{salt}col")
    return case


def other_values(case, salt):
    case = case.copy()
    for table in case.tables():
        for column, cells in zip(table["columns"], table["data"], strict=False):
            if column.get("data_type") == "Int64":
                cells[:] = [cell + salt if cell else cell for cell in cells]
    return case


def other_spelling(case, salt):
    """With every default written out, and the older spellings of filters, joins and formulas."""
    case = case.copy()
    for node in (node for node in case.nodes if node.settings is not None):
        settings = node.settings = map_text(canonical(node), str)
        if basic := (settings.get("filter_input") or {}).get("basic_filter"):
            symbols = [symbol for symbol, name in OPERATOR_SYMBOLS.items() if name == basic["operator"]]
            operator = basic.pop("operator")
            basic.update(filter_type=next(iter(symbols), operator), filter_value=basic.pop("value"))
        if node.type == "join":
            for side in ("left_select", "right_select"):
                rows = settings["join_input"][side]["select"]
                settings["join_input"][side] = rows if salt % 2 else {"renames": rows}
        if node.type == "formula" and settings.get("function"):
            settings["functions"] = [settings.pop("function")]
    return case


def node_above(case, salt):
    """Between each manual input and the nodes that read it."""
    nodes, moved = [], {}
    for node in case.nodes:
        nodes.append(replace(node, inputs=[Edge(moved.get(source, source), slot) for source, slot in node.inputs]))
        if node.type == "manual_input" and edits.consumed_ports(case, node.id):
            moved[Port(node.id)] = Port(edits.free_id(case) + len(moved))
            nodes.append(Node(moved[Port(node.id)].node, *HARMLESS, [Edge(Port(node.id))]))
    return replace(case, nodes=nodes)


def node_below(case, salt):
    finals = [node for node in case.finals() if not node.traits.ends_flow]
    below = [Node(number, *HARMLESS, [Edge(Port(node.id))]) for number, node in enumerate(finals, edits.free_id(case))]
    return replace(case, nodes=[*case.nodes, *below])


VARIATIONS = (renamed_columns, other_values, other_spelling, node_above, node_below)
