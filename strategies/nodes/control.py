"""Nodes that route data: gates, viewers, the ports of a flow, and subflows."""

from parity.flow.case import Case, Edge, Node, Port, Settings
from parity.outcome import Profile
from parity.strategies import frames
from parity.strategies.draw import Draw, generates
from parity.strategies.grammar import formula
from parity.strategies.surroundings import PARAMETER_VALUES, declare_parameter

_GATE_OPERATORS = ("equals", "not_equals", "in", "not_in", "is_true", "is_false", "is_set")


@generates("gate", inputs=[1, 1, 1, 2], sides=True, weight=1.5)
def gate(g: Draw, *tables: Profile) -> Settings:
    on_formula = len(tables) == 2 or g.chance(0.3)
    settings: Settings = {
        "condition_source": "formula" if on_formula and not g.sometimes("stale-settings", 0.2) else "parameter"
    }
    if on_formula or g.sometimes("stale-settings"):
        settings["formula"] = formula(g, tables[-1], "bool")
    if settings["condition_source"] == "parameter":
        operator = g.option(_GATE_OPERATORS)
        kind = (
            g.pick(("boolean", "string")) if operator in ("is_true", "is_false") else g.option(list(PARAMETER_VALUES))
        )
        pool = ("true", "0", "Yes", "off") if operator in ("is_true", "is_false") else PARAMETER_VALUES[kind]
        value = "" if operator == "is_set" and kind == "string" and g.chance(0.5) else g.pick(pool)
        compared = ", ".join(g.some(pool, 1, 2)) if operator.endswith("in") else g.pick(pool)
        settings |= {"parameter": declare_parameter(g, kind, value, pool), "operator": operator, "value": compared}
        if g.sometimes("parameters", 0.2):
            settings["value"] = "${" + declare_parameter(g, kind, g.pick(pool), pool) + "}"
    elif g.sometimes("parameters", 0.2):
        settings["formula"] = "${" + declare_parameter(g, "boolean", g.pick(("true", "false")), ("true", "false")) + "}"
    if g.sometimes("stale-settings", 0.1):  # the parameter was deleted, or the formula never written
        settings |= {"parameter": "gone", "formula": ""}
    return {"gate_input": settings, "else_output": g.flag()}


@generates("explore_data", weight=0.5)
def explore_data(g: Draw, table: Profile) -> Settings:
    return {}


@generates("api_response", weight=0.05)
def api_response(g: Draw, table: Profile) -> Settings:
    return {"orientation": g.option(("records", "columns")), "max_rows": g.option((None, 1))}


def _port_name(g: Draw) -> str:
    return f"{g.pick(('class', 'é', 'Df')) if g.sometimes('awkward-names') else 'port'}{g.node_id}"


@generates("flow_input", inputs=[0], weight=0.6)
def flow_input(g: Draw) -> Settings:
    return {"input_name": _port_name(g), "raw_data_format": frames.table(g) if g.chance(0.95) else None}


@generates("flow_output", weight=0.5)
def flow_output(g: Draw, table: Profile) -> Settings:
    return {"output_name": _port_name(g)}


_SPECS: list[Settings] = [
    {"name": "n", "type": "integer", "default_value": "1"},
    {"name": "s", "type": "string", "default_value": "x"},
    {"name": "f", "type": "float", "default_value": "1.5"},
    {"name": "b", "type": "boolean", "default_value": "true"},
    {"name": "e", "type": "enum", "default_value": "a", "enum_values": ["a", "b"]},
]
_SAMPLE: Settings = {"columns": [{"name": "a", "data_type": "Int64"}], "data": [[1, 2]]}
_SUBFLOWS = {  # name -> input names, output names, parameters
    "plain": (["rows"], ["result"], []),
    "tuned": (["rows"], ["result"], _SPECS[:2]),
    "twin": (["rows", "class"], ["first", "second"], _SPECS[:1]),
    "sampled": ([], ["result"], _SPECS),
    "silent": (["rows"], [], _SPECS[:1]),
}


def _subflow(inputs: list[str], outputs: list[str], parameters: list[Settings]) -> Settings:
    """Each input passes through a formula to its own output."""
    nodes = []
    for place, name in enumerate(inputs or [""]):
        first = 3 * place + 1
        nodes.append(
            Node(
                first,
                "flow_input" if name else "manual_input",
                {"input_name": name, "raw_data_format": None if place else _SAMPLE},
            )
        )
        mark = {"field": {"name": "mark", "data_type": "Int64"}, "function": "0 + ${n}" if parameters else "7"}
        nodes.append(Node(first + 1, "formula", {"function": mark}, [Edge(Port(first))]))
        nodes += [
            Node(first + 2, "flow_output", {"output_name": out}, [Edge(Port(first + 1))])
            for out in outputs[place : place + 1]
        ]
    return Case(nodes, {"parameters": parameters}).to_flow()


@generates("run_flow", inputs=[1, 2, 1, 3], weight=0.5, needs=["Int64"])
def run_flow(g: Draw, *tables: Profile) -> Settings:
    name = g.option(
        [
            name
            for name, (inputs, _, specs) in _SUBFLOWS.items()
            if len(tables) in (len(inputs), len(inputs) + bool(specs))
        ]
    )
    inputs, outputs, specs = _SUBFLOWS[name]
    from_rows = len(tables) > len(inputs)
    g.slots = [f"input-{place + (not from_rows)}" for place in range(len(tables))]
    bindings: list[Settings] = []
    for spec in specs:
        if from_rows and spec["name"] == "n":
            bindings.append(
                {
                    "parameter_name": "n",
                    "source": "column",
                    "column_name": g.column(tables[0], "Int64", fixed=True).name,
                }
            )
        else:
            value = g.text() if spec["type"] == "string" else g.pick(PARAMETER_VALUES[spec["type"]])
            value = "05" if spec["type"] == "integer" and g.sometimes("awkward-text") else value
            bindings.append(
                {"parameter_name": spec["name"], "source": g.option(("constant", "default")), "constant_value": value}
            )
    if g.sometimes("stale-settings"):
        bindings.append({"parameter_name": "gone", "source": "constant", "constant_value": "1"})
    path = g.carry(f"files/{name}.json", {"format": "flow", "flow": _subflow(inputs, outputs, specs)})
    iterate = g.flag() and (tables[0].rows or 0) <= 8 if from_rows else g.chance(0.3)
    return {
        "flow_reference": {"registration_id": 0, "flow_uuid": name, "flow_path": path},
        "input_slots": inputs,
        "output_slots": outputs,
        "parameter_specs": specs,
        "parameter_bindings": bindings,
        "iteration_mode": "iterate" if iterate else "first_value",
        "append_run_metadata": g.flag(),
    }
