"""The node that runs another flow, and the flows that it runs."""

from typing import NamedTuple

from parity.flow.case import Case, Edge, Node, Port, Settings
from parity.flow.shapes import InlineTable, Parameter
from parity.outcome import Profile
from parity.strategies.draw import Draw, generates
from parity.strategies.parameters import PARAMETER_VALUES

MAX_RUNS = 4  # of a subflow that runs once for each row; each run costs as much as a whole case
_PARAMETERS: list[Parameter] = [
    {"name": "n", "type": "integer", "default_value": "1"},
    {"name": "s", "type": "string", "default_value": "x"},
    {"name": "f", "type": "float", "default_value": "1.5"},
    {"name": "b", "type": "boolean", "default_value": "true"},
    {"name": "e", "type": "enum", "default_value": "a", "enum_values": ["a", "b"]},
]
_COLUMN_TYPES = {"integer": "Int64", "string": "String", "float": "Float64", "boolean": "Boolean"}
_SAMPLE: InlineTable = {"columns": [{"name": "a", "data_type": "Int64"}], "data": [[1, 2]]}


class _Subflow(NamedTuple):
    inputs: list[str]
    outputs: list[str]
    parameters: list[Parameter]
    name: str | None = None  # under which it is registered; a project makes a module's name of it
    optional: int = 0  # of its last inputs, which may be left to their samples

    def takes(self, count: int) -> bool:
        """With parameters, it may have one more input, whose rows give their values."""
        most = len(self.inputs) + 1 if self.parameters else len(self.inputs)
        return len(self.inputs) - self.optional <= count <= most


_SUBFLOWS = {
    "plain": _Subflow(["rows"], ["result"], []),
    "tuned": _Subflow(["rows"], ["result"], _PARAMETERS[:2]),
    "twin": _Subflow(["rows", "class"], ["first", "second"], _PARAMETERS[:1]),
    "sampled": _Subflow([], ["result"], _PARAMETERS),
    "silent": _Subflow(["rows"], [], _PARAMETERS[:1]),
    "typed": _Subflow(["rows"], ["result"], _PARAMETERS, name="2024 Report"),
    "namesake": _Subflow(["rows", "more"], ["second", "first"], _PARAMETERS[:1], name="2024 report", optional=1),
    "foreign": _Subflow(["rows"], ["result"], _PARAMETERS[2:3], name="日本"),
}


def _content(subflow: _Subflow) -> Settings:
    """Each input passes through a step of its own to its own output."""
    nodes = []
    for place, name in enumerate(subflow.inputs or [""]):
        source, step, end = range(3 * place + 1, 3 * place + 4)
        sample = _SAMPLE if place == 0 or subflow.optional else None
        source_type = "flow_input" if name else "manual_input"
        nodes.append(Node(source, source_type, {"input_name": name, "raw_data_format": sample}))
        nodes.append(Node(step, "formula", {"functions": _marks(subflow, place)}, [Edge(Port(source))]))
        if subflow.outputs:
            nodes.append(Node(end, "flow_output", {"output_name": subflow.outputs[place]}, [Edge(Port(step))]))
    return Case(nodes, {"parameters": subflow.parameters}).to_flow() | {"flowfile_name": subflow.name or "flow"}


def _marks(subflow: _Subflow, branch: int) -> list[Settings]:
    """Formulas that show in each row which branch it took, and which numbers the parameters held."""
    marks = [{"field": {"name": "mark", "data_type": "Int64"}, "function": str(7 + branch)}]
    for parameter in subflow.parameters:
        if parameter["type"] in ("integer", "float"):
            field = {"name": f"saw_{parameter['name']}", "data_type": _COLUMN_TYPES[parameter["type"]]}
            marks.append({"field": field, "function": "0 + ${" + parameter["name"] + "}"})
    return marks


def _binding(g: Draw, parameter: Parameter, rows: Profile | None) -> Settings:
    name, kind = parameter["name"], parameter["type"]
    full = [column for column in rows.columns if "null" not in column.traits and column.values] if rows else []
    if rows and name == "n":
        return {"parameter_name": name, "source": "column", "column_name": g.full_column(rows, "Int64").name}
    fitting = [column.name for column in full if column.base == _COLUMN_TYPES.get(kind)]
    if fitting and g.chance(0.4):
        return {"parameter_name": name, "source": "column", "column_name": g.pick(fitting)}
    value = g.text() if kind == "string" else g.pick(PARAMETER_VALUES[kind])
    if kind == "integer" and g.sometimes("old-spellings"):
        value = "05"
    return {"parameter_name": name, "source": g.option(("constant", "default")), "constant_value": value}


@generates("run_flow", inputs=[2, 1, 2, 3, 1], weight=0.3, needs=["Int64"], likes=["short-frames", "parameters"])
def run_flow(g: Draw, *tables: Profile) -> Settings:
    name = g.option([name for name, subflow in _SUBFLOWS.items() if subflow.takes(len(tables))])
    subflow = _SUBFLOWS[name]
    rows = tables[0] if len(tables) > len(subflow.inputs) else None
    first_slot = 0 if rows else 1
    g.slots = [f"input-{first_slot + place}" for place in range(len(tables))]
    bindings = [_binding(g, parameter, rows) for parameter in subflow.parameters]
    if g.sometimes("stale-settings"):
        bindings.append({"parameter_name": "gone", "source": "constant", "constant_value": "1"})
    path = g.carry(f"files/{name}.json", {"format": "flow", "flow": _content(subflow), "name": subflow.name or name})
    iterate = g.chance(0.75 if rows else 0.1)
    if rows and (rows.rows or 0) > MAX_RUNS:
        iterate = False
    return {
        "flow_reference": {"registration_id": 0, "flow_uuid": name, "flow_path": path},
        "input_slots": list(subflow.inputs),
        "output_slots": list(subflow.outputs),
        "parameter_specs": [dict(parameter) for parameter in subflow.parameters],
        "parameter_bindings": bindings,
        "iteration_mode": "iterate" if iterate else "first_value",
        "append_run_metadata": g.flag(),
    }
