"""A pytest file for one divergence that needs nothing but Flowfile.

Every value from the flow goes in through `repr`, so none can become code.
"""

import json
import pprint
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from parity.errors import InputError
from parity.findings import repro_calls
from parity.flow import carried, catalog, edits
from parity.flow.case import EXTRAS_KEY, Case, Port
from parity.flow.needs import needed_service
from parity.flow.vocabulary import SYNONYMS
from parity.ledger.triage import Triage
from parity.outcome import Outcome, Request, Verdict
from parity.rendering import render
from parity.runner.client import KilledError
from parity.sides import Side

_WIDTH = 100  # of a literal, which stands behind its name


def repro_test(triage: Triage, case: Case, side: Side, symptom: str, contents: dict[str, bytes] | None = None) -> str:
    """`contents` are the case's carried files, if the caller has them."""
    common = {"side": side, "symptom": symptom, "column_order": symptom.endswith("/column-order"), **tolerances()}
    if side is Side.API:
        # The order of the rows is held against it only where the oracle has found it to be defined.
        order: bool | list[str] = True if symptom.endswith("/order") else []
        promise: dict[str, Any] = {"chance": [], "inexact": {}, "order": order}
        return render("test_api.py.j2", program=_literal(case.program), promise=_literal(promise), servers={}, **common)
    focused = _focused(triage, case, side, symptom)
    if contents is None or focused.files != case.files:
        contents = triage.worker.contents(focused)
    return render("test_flow.py.j2", files=_literal(contents), **_flow_values(triage, focused, side), **common)


def tolerances() -> dict[str, Any]:
    """The oracle's own, for the comparison in the test."""
    from parity.oracle.compare import EPSILON, ROUNDINGS  # here, since it imports Polars

    return {"epsilon": EPSILON, "roundings": ROUNDINGS}


def _literal(value: Any) -> str:
    return pprint.pformat(value, width=_WIDTH, sort_dicts=False)


def _focused(triage: Triage, case: Case, side: Side, symptom: str) -> Case:
    """The test compares final nodes alone, so the node at fault becomes one, with no chance above it if that can be."""
    # No sandbox will be there to stop a node that reaches for a service, or for a file of the user's.
    case = case.without([node.id for node in case.nodes if needed_service(case, node)])
    outcome = _outcome(triage, case, side)
    case = case.without(part.node for part in outcome.unchecked if part.node and part.verdict is Verdict.NEEDS_SERVICE)
    blamed = next((cause.node for cause in outcome.causes if cause.symptom == symptom), None)
    blamed = blamed or next((cause.node for cause in outcome.causes), None)
    if blamed in [node.id for node in case.nodes]:
        with suppress(InputError, KilledError):
            for smaller in _cuts(triage, case, blamed):
                if smaller == case or _outcome(triage, smaller, side).causes:
                    return smaller
    return case


def _cuts(triage: Triage, case: Case, node_id: int) -> Iterator[Case]:
    cut = case.upstream([node_id])
    if triage.worker.promises(cut)[node_id]["chance"]:
        sources = list(dict.fromkeys(edge.source for edge in cut.node(node_id).inputs))
        tables = triage.worker.tables(cut, sources)
        if sources and len(tables) == len(sources):
            frozen = cut
            for parent in dict.fromkeys(port.node for port in sources):
                frozen = edits.freeze(frozen, parent, {port: tables[port] for port in sources if port.node == parent})
            yield frozen.upstream([node_id])
    yield cut


def _outcome(triage: Triage, case: Case, side: Side) -> Outcome:
    return triage.check(case, Request((side,), strict=True)).outcomes[side]


def _flow_values(triage: Triage, case: Case, side: Side) -> dict[str, Any]:
    worker, about = triage.worker, triage.worker.about
    flow = {key: value for key, value in case.to_flow(about.version).items() if key != EXTRAS_KEY}
    live = case.without(node.id for node in case.nodes if node.settings is None)  # neither side runs the others
    returned = live.returned()
    expected = (triage.base or worker).tables(case, list(map(Port, returned))) if side is Side.ENGINE else {}
    gates = {node.id: tuple(node.inputs[0].source) for node in live.finals() if node.traits.can_close and node.inputs}
    registrations, writers = repro_calls.registrations(case), repro_calls.writers(live)
    calls = [*registrations, *(call for _, call in writers)]
    literals = {
        "flow": json.dumps(flow, default=str),
        "arguments": case.arguments,
        "parameters": case.parameter_texts(),
        "returned": returned,
        "promises": worker.promises(live),
        "expected": json.dumps({port.node: table for port, table in expected.items()}),
        "folders": repro_calls.output_folders(case),
        "in_folders": [node.id for node in live.nodes if node.traits.has_folder],
        "synonyms": SYNONYMS,
    }
    return {
        **{name: _literal(value) for name, value in literals.items()},
        "gates": gates,
        "registrations": registrations,
        "writers": writers,
        "helpers": {call.function for call in calls},
        "owned": bool(registrations),
        "uses_catalog": any(catalog.uses_catalog(node) for _, node in carried.all_nodes(case)),
        "servers": {name: _literal(source) for name, source in repro_calls.server_sources(case).items()},
        "bucket_folder": carried.BUCKET_FOLDER,
        "script_polars": about.script_polars if about.script_polars != about.polars else None,
    }
