"""Nodes that route data: gates, viewers and the ports of a flow."""

from parity.flow.case import Settings
from parity.outcome import Profile
from parity.strategies import frames
from parity.strategies.draw import Draw, generates
from parity.strategies.grammar import formula
from parity.strategies.parameters import PARAMETER_VALUES, declare_parameter

_GATE_OPERATORS = ("equals", "not_equals", "in", "not_in", "is_true", "is_false", "is_set")
_TRUTH_WORDS = ("true", "0", "Yes", "off", "1", "on", " TRUE ", "false")


@generates(
    "gate",
    inputs=[1, 1, 1, 2],
    sides=True,
    weight=2,
    likes=["parameters", "arguments"],
    company=["gate", "union", "record_id"],
)
def gate(g: Draw, *tables: Profile) -> Settings:
    has_formula = len(tables) == 2 or g.chance(0.3)
    on_formula = has_formula and not g.sometimes("stale-settings", 0.2)
    settings: Settings = {"condition_source": "formula" if on_formula else "parameter"}
    if has_formula or g.sometimes("stale-settings"):
        settings["formula"] = formula(g, tables[-1], "bool")
    if not on_formula:
        settings |= _parameter_condition(g)
    elif g.sometimes("parameters", 0.2):
        truths = PARAMETER_VALUES["boolean"]
        settings["formula"] = "${" + declare_parameter(g, "boolean", g.pick(truths), truths) + "}"
    if g.sometimes("old-spellings"):
        settings |= {"condition_source": "control_input"} if on_formula else {"invert": True}
    if g.sometimes("stale-settings", 0.2):  # the parameter was deleted, or the formula never written
        settings |= {"parameter": "gone", "formula": ""}
    return {"gate_input": settings, "else_output": g.flag()}


def _parameter_condition(g: Draw) -> Settings:
    operator = g.option(_GATE_OPERATORS)
    values: tuple[str, ...]
    if operator in ("is_true", "is_false"):
        kind = g.pick(("boolean", "string"))
        values = _TRUTH_WORDS if kind == "string" else ("true", "0", "Yes", "off")
    else:
        kind = g.option(list(PARAMETER_VALUES))
        values = PARAMETER_VALUES[kind]
        if kind == "string":
            values = (g.text(), *values[:2])
    value = g.pick(("", " ")) if operator == "is_set" and kind == "string" and g.chance(0.5) else g.pick(values)
    if operator in ("in", "not_in"):
        compared = g.pick((", ", ",")).join(g.some(values, 1, 3)) + g.pick(("", "", ","))
    else:
        compared = value if g.chance(0.3) else g.pick(values)
    if g.sometimes("parameters", 0.2):
        compared = "${" + declare_parameter(g, kind, g.pick(values), values) + "}"
    elif g.sometimes("invalid-settings"):
        compared = "many"
    return {"parameter": declare_parameter(g, kind, value, values), "operator": operator, "value": compared}


@generates("explore_data", weight=0.5)
def explore_data(g: Draw, table: Profile) -> Settings:
    return {}


@generates("api_response", weight=0.05)
def api_response(g: Draw, table: Profile) -> Settings:
    return {"orientation": g.option(("records", "columns")), "max_rows": g.option((None, 1))}


def _port_name(g: Draw) -> str:
    stem = g.pick(("class", "é", "Df")) if g.sometimes("awkward-names") else "port"
    return f"{stem}{g.node_id}"


@generates("flow_input", inputs=[0], weight=0.6)
def flow_input(g: Draw) -> Settings:
    return {"input_name": _port_name(g), "raw_data_format": None if g.chance(0.05) else frames.table(g)}


@generates("flow_output", weight=0.5)
def flow_output(g: Draw, table: Profile) -> Settings:
    return {"output_name": _port_name(g)}
