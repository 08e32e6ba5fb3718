"""A pytest file for one divergence that needs nothing but Flowfile.

Every value from the flow goes in through `repr`, so none can become code.
"""

import json
import pprint
from dataclasses import replace
from typing import Any

from parity.errors import HarnessError
from parity.findings.embedding import Embedding
from parity.flow import carried, catalog, freezing, mirror
from parity.flow.case import Case, Node, Port
from parity.flow.inputs import height
from parity.flow.instants import EXPORT_TIME, names_the_clock, run_time
from parity.flow.needs import needed_service
from parity.flow.vocabulary import SYNONYMS
from parity.outcome import Request, Verdict
from parity.rendering import render
from parity.runner.client import Worker
from parity.sides import ROUND_TRIPS, Side

_READABLE_ROWS = 100  # a longer frame stays a Parquet file
_WIDTH = 100  # of a literal, which stands behind its name
_STORED_FORMATS = {*carried.DATABASE_FORMATS, "custom_node", "flow", "api", "s3"}  # Flowfile must be told of these
_CONTENT_KEYS = ("table", "tables", "earlier", "base64", "source")  # of a carried file, whose bytes the test holds


def repro_test(
    worker: Worker,
    case: Case,
    side: Side,
    symptom: str,
    contents: dict[str, bytes] | None = None,
    base: Worker | None = None,
) -> str:
    """`contents` are the case's carried files, if the caller has them. `base` gives what the engine used to give."""
    if side is Side.SCRIPT:  # the flow beside the test refers to the script
        return render("test_script.py.j2", arguments='HERE / "flow.yaml"', has_a_standalone=False)
    common = {"side": side, "symptom": symptom, "renamed": literal(worker.about.renamed), "embed": Embedding().of}
    if side is Side.API:
        return render("test_api.py.j2", program=literal(case.program), **common)
    focused = _focused(worker, case, side, symptom)
    if contents is None or focused.files != case.files:
        contents = worker.contents(focused)
    expected = (base or worker).tables(focused, list(map(Port, focused.returned()))) if side is Side.ENGINE else {}
    common["expected"] = literal(json.dumps({port.node: table for port, table in expected.items()}))
    return render("test_flow.py.j2", files=literal(contents), **_flow_values(worker, focused, side), **common)


def literal(value: Any) -> str:
    return pprint.pformat(value, width=_WIDTH, sort_dicts=False)


def _focused(worker: Worker, case: Case, side: Side, symptom: str) -> Case:
    """The test compares final nodes alone, so the node at fault becomes one, with no chance above it if that can be."""
    # No sandbox will be there to stop a node that reaches for a service, or for a file of the user's.
    unsafe = [node for node in case.nodes if needed_service(case, node) or _writes_elsewhere(case, node)]
    case = case.without(node.id for node in unsafe)
    if not case.holds_code and sum(not freezing.is_table(node) for node in case.nodes) <= 1:
        return case
    outcome = worker.diagnose(case, Request((side,))).outcomes[side]
    case = case.without(part.node for part in outcome.unchecked if part.node and part.verdict is Verdict.NEEDS_SERVICE)
    cause = next((cause for cause in outcome.causes if cause.symptom == symptom), outcome.cause)
    if cause is None or cause.node is None or len(cause.case.nodes) == len(case.nodes):
        return case
    editable = freezing.with_editable_frames(cause.case)
    return freezing.with_manual_inputs(editable) if editable and _is_short(editable) else cause.case


def _is_short(case: Case) -> bool:
    return all(height(table) <= _READABLE_ROWS for table in case.tables())


def _writes_elsewhere(flow: Case, node: Node) -> bool:
    return node.traits.has_folder and bool(node.settings) and mirror.output_file(flow, node) is None


def _flow_values(worker: Worker, case: Case, side: Side) -> dict[str, Any]:
    about, all_nodes = worker.about, list(carried.all_nodes(case))
    if stray := next((node for flow, node in all_nodes if _writes_elsewhere(flow, node)), None):
        raise HarnessError(f"node {stray.id} would make a standalone test write outside its own folder")
    described: dict[str, Any] = {
        path: {key: value for key, value in spec.items() if key not in _CONTENT_KEYS}
        for path, spec in case.files.items()
    }
    flow = replace(case, files=described, program=[]).to_flow(about.version)
    live = case.without(node.id for node in case.nodes if node.settings is None)  # neither side runs the others
    terms = worker.promises(live)
    formats = {spec["format"] for spec in case.files.values()}
    may_write = live.holds_code or any(node.traits.writes or catalog.uses_catalog(node) for _, node in all_nodes)
    gates = [node for node in live.finals() if node.traits.can_close and node.inputs]
    literals = {
        "flow": json.dumps(flow, default=str),
        "arguments": case.arguments,
        "parameters": case.parameter_texts(),
        "returned": live.returned(),
        "promises": {node: own.promise for node, own in terms.items()},
        "pools": {node: own.pool_columns for node, own in terms.items() if own.pool_columns is not None},
        "floats": {node: own.float_columns for node, own in terms.items()},
        "run_time": run_time(case.today).isoformat(),
        "export_time": EXPORT_TIME.isoformat(),
        "may_read_clock": names_the_clock([flow, case.files]),
        "synonyms": SYNONYMS,
    }
    return {name: literal(value) for name, value in literals.items()} | {
        "gates": {node.id: tuple(node.inputs[0].source) for node in gates},
        "remote": case.engine == "remote",
        "is_round_trip": side in ROUND_TRIPS,
        "has_seed": any((node.settings or {}).get("seed") is not None for node in live.nodes),
        "uses_stores": may_write or bool(formats & _STORED_FORMATS),
        "serves_s3": "s3" in formats,
        "script_polars": about.script_polars if about.script_polars != about.polars else None,
    }
