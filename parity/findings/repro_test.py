"""A pytest file for one divergence that needs nothing but Flowfile."""

import json
import pprint
from pathlib import PurePosixPath

from parity.flow.case import EXTRAS_KEY, Case, Port
from parity.ledger.triage import Triage
from parity.rendering import render
from parity.sides import Side


def repro_test(triage: Triage, case: Case, side: Side, symptom: str, contents: dict[str, bytes] | None = None) -> str:
    """Every value from the flow goes in through `repr`, so none can become code."""
    if side == Side.API:
        return render("test_api.py.j2", program=pprint.pformat(case.program, width=116))
    worker = triage.worker
    flow = {key: value for key, value in case.to_flow(worker.about.version).items() if key != EXTRAS_KEY}
    live = case.without(node.id for node in case.nodes if node.settings is None)  # neither side runs the others
    finals = live.returned()
    expected = (triage.base or worker).tables(case, list(map(Port, finals))) if side == Side.ENGINE else {}
    stems = {
        form: [(PurePosixPath(path).stem, path) for path, spec in case.files.items() if spec["format"] == form]
        for form in ("sqlite", "flow", "custom_node")
    }
    values = {
        "flow": json.dumps(flow, default=str),
        "files": worker.contents(case) if contents is None else contents,
        "arguments": case.arguments,
        "defaults": case.parameter_texts(),
        "returned": finals,
        "promises": worker.promises(live),
        "expected": json.dumps({port.node: table for port, table in expected.items()}),
    }
    literals = {name: pprint.pformat(value, width=116, sort_dicts=False) for name, value in values.items()}
    writes = any(node.traits.writes for node in case.nodes)
    gates = [node for node in finals if case.node(node).traits.can_close]
    return render("test_flow.py.j2", **literals, side=side, symptom=symptom, gates=gates, stems=stems, writes=writes)
