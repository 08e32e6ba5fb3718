"""Changes to a case that triage and shrinking both make. Each returns a new case."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from parity.flow.case import PARAMETER, Case, Edge, Node, Port, Settings, places
from parity.flow.vocabulary import holds_formula

_NOTES = ("node_reference", "description", "group_id")


def freeze(case: Case, node_id: int, tables: Mapping[Port, Settings]) -> Case:
    """Put the engine's frames in the place of a node. What only fed that node goes, as does what has no frame."""
    finals = {node.id for node in case.finals()} - {node_id}
    first_id = max(node.id for node in case.nodes) + 1
    sources = {port: Port(first_id + place) for place, port in enumerate(tables)}
    nodes = [Node(sources[port].node, "manual_input", {"raw_data_format": table}) for port, table in tables.items()]
    for node in case.nodes:
        nodes.append(replace(node, inputs=[Edge(sources.get(source, source), slot) for source, slot in node.inputs]))
    rest = replace(case, nodes=nodes, program=[]).without([node_id])
    consumers = {node.id for node in nodes if any(edge.source in sources.values() for edge in node.inputs)}
    return tidy(rest.upstream(finals | consumers))


def consumed_ports(case: Case, node_id: int) -> list[Port]:
    return sorted({edge.source for node in case.nodes for edge in node.inputs if edge.source.node == node_id})


def tidy(case: Case) -> Case:
    """Without the files and groups that no node refers to."""
    text = json.dumps([case.resolve(_without_table(node)) for node in case.nodes], default=str, ensure_ascii=False)
    mentioned = {
        *re.findall(r'"((?:files|out)/\d+)\b', text),
        *re.findall(r'"([^"/]+)"', text),
        *(n.type for n in case.nodes),
    }

    def used(path: str) -> bool:
        return (
            bool({"/".join(path.split("/")[:2]), path.rpartition("/")[2].partition(".")[0]} & mentioned)
            or f'"{path}"' in text
        )

    grouped = any(node.extra.get("group_id") for node in case.nodes)
    return replace(
        case,
        files={path: spec for path, spec in case.files.items() if used(path)},
        groups=case.groups if grouped else [],
    )


def _without_table(node: Node) -> Settings:
    return {key: value for key, value in (node.settings or {}).items() if key != "raw_data_format"}


def inline_parameters(case: Case, names: Iterable[str]) -> Case:
    """Write the parameters' values where they are referred to. One that a gate reads stays, under a plain name."""
    case, texts = case.with_arguments_as_defaults().copy() if case.arguments else case.copy(), case.parameter_texts()
    for parameter in [parameter for parameter in case.parameters if parameter["name"] in names]:
        name, read_by_gate = parameter["name"], False
        if not texts[name] and parameter.get("type", "string") != "string":
            texts[name] = "1"  # a number that was never filled in
        plain = name if re.fullmatch(r"p\d+", name) else next(f"p{n}" for n in range(1, 10_000) if f"p{n}" not in texts)
        for node in case.nodes:
            for place in places(node.settings):
                if place.key == "parameter" and place.value == name:
                    place.holder[place.key], read_by_gate = plain, True
                elif isinstance(place.value, str) and PARAMETER.search(place.value):
                    quoted = holds_formula(node.type, place.name) and parameter.get("type", "string") in (
                        "string",
                        "enum",
                    )
                    place.holder[place.key] = place.value.replace(
                        f"${{{name}}}", json.dumps(texts[name]) if quoted else texts[name]
                    )
        if read_by_gate:
            parameter["name"], texts[plain] = plain, texts[name]
        else:
            case.settings["parameters"].remove(parameter)
    if not case.parameters:
        case.settings.pop("parameters", None)
    return case


def bare(case: Case) -> Case:
    """The same nodes doing the same, with nothing around them."""
    inlined = inline_parameters(case, [parameter["name"] for parameter in case.parameters])
    nodes = [replace(node, extra={k: v for k, v in node.extra.items() if k not in _NOTES}) for node in inlined.nodes]
    settings = {"parameters": inlined.parameters} if inlined.parameters else {}
    return replace(inlined, nodes=nodes, settings=settings, groups=[])
