"""A pytest file for one divergence that needs nothing but Flowfile.

Every value from the flow goes in through `repr`, so none can become code.
"""

import json
import pprint
from typing import Any

from parity.findings import repro_calls
from parity.findings.embedding import embedded
from parity.flow import carried, catalog, freezing, mirror
from parity.flow.case import EXTRAS_KEY, Case, Port
from parity.flow.inputs import height
from parity.flow.instants import EXPORT_TIME, names_the_clock, run_time
from parity.flow.needs import needed_service
from parity.flow.program_text import modules_named
from parity.flow.vocabulary import SYNONYMS
from parity.ledger.checker import Checker
from parity.outcome import Request, Verdict
from parity.rendering import render
from parity.sides import CARRIED, Side

_READABLE_ROWS = 100  # a longer frame stays a Parquet file
FRAME_COMPARISON = (
    "parity.oracle.compare.first_breach",
    "parity.oracle.compare.strangers_to",
    "parity.oracle.frames.without_objects",
)
_FILE_COMPARISON = (
    "parity.worker.stores.written_files.read_folder",
    "parity.worker.stores.left_files.files_below",
    "parity.worker.stores.left_files.tables_in",
    "parity.worker.judging.written_tables.as_compared",
    "parity.worker.judging.written_tables.with_unsigned_zeros",
)
_DRAW_COMPARISON = ("parity.oracle.draws.aspects", "parity.oracle.draws.runs_that_prove")
_WIDTH = 100  # of a literal, which stands behind its name


def repro_test(checker: Checker, case: Case, side: Side, symptom: str, contents: dict[str, bytes] | None = None) -> str:
    """`contents` are the case's carried files, if the caller has them."""
    if side is Side.SCRIPT:  # the flow beside the test carries the script
        return render("test_script.py.j2", arguments='HERE / "flow.yaml"')
    common: dict[str, Any] = {"side": side, "symptom": symptom, "column_order": symptom.endswith("/column-order")}
    common["remote"] = case.engine == "remote" and side is not Side.API
    if side is Side.API:
        # The order of the rows is held against it only where the oracle has found it to be defined.
        values: dict[str, Any] = {
            "program": _literal(case.program),
            "modules": _literal(modules_named(case.program)),
            "in_order": symptom.endswith("/order"),
            "servers": {},
        }
        comparison = embedded(*FRAME_COMPARISON, "parity.flow.program_syntax.respell_for_polars")
        return render("test_api.py.j2", comparison=comparison, **values, **common)
    focused = _focused(checker, case, side, symptom)
    if contents is None or focused.files != case.files:
        contents = checker.worker.contents(focused)
    flow_values = _flow_values(checker, focused, side, symptom)
    return render("test_flow.py.j2", files=_literal(contents), **flow_values, **common)


def _literal(value: Any) -> str:
    return pprint.pformat(value, width=_WIDTH, sort_dicts=False)


def _focused(checker: Checker, case: Case, side: Side, symptom: str) -> Case:
    """The test compares final nodes alone, so the node at fault becomes one, with no chance above it if that can be."""
    # No sandbox will be there to stop a node that reaches for a service, or for a file of the user's.
    unsafe = [node for node in case.nodes if needed_service(case, node) or repro_calls.writes_elsewhere(case, node)]
    case = case.without(node.id for node in unsafe)
    if not case.holds_code and sum(not freezing.is_table(node) for node in case.nodes) <= 1:
        return case
    outcome = checker.check(case, Request((side,))).outcomes[side]
    case = case.without(part.node for part in outcome.unchecked if part.node and part.verdict is Verdict.NEEDS_SERVICE)
    cause = next((cause for cause in outcome.causes if cause.symptom == symptom), outcome.cause)
    if cause is None or cause.node is None or len(cause.case.nodes) == len(case.nodes):
        return case
    editable = freezing.with_editable_frames(cause.case)
    return freezing.with_manual_inputs(editable) if editable and _is_short(editable) else cause.case


def _is_short(case: Case) -> bool:
    return all(height(table) <= _READABLE_ROWS for table in case.tables())


def _flow_values(checker: Checker, case: Case, side: Side, symptom: str) -> dict[str, Any]:
    worker, about = checker.worker, checker.worker.about
    flow = {key: value for key, value in case.to_flow(about.version).items() if key != EXTRAS_KEY}
    live = case.without(node.id for node in case.nodes if node.settings is None)  # neither side runs the others
    returned = live.returned()
    expected = (checker.base or worker).tables(case, list(map(Port, returned))) if side is Side.ENGINE else {}
    gates = {node.id: tuple(node.inputs[0].source) for node in live.finals() if node.traits.can_close and node.inputs}
    registrations, writers = repro_calls.registrations(case), repro_calls.writers(live)
    calls = [*registrations, *(call for _, call in writers)]
    terms = worker.promises(live)
    outputs = [mirror.output_file(flow, node) for flow, node in carried.all_nodes(live)]
    leaves_files = bool(writers) or live.holds_code or any(outputs)
    literals = {
        "flow": json.dumps(flow, default=str),
        "arguments": case.arguments,
        "parameters": case.parameter_texts(),
        "returned": returned,
        "promises": {node: own.promise for node, own in terms.items()},
        "pools": {node: own.pool_columns for node, own in terms.items() if own.pool_columns is not None},
        "floats": {node: own.float_columns for node, own in terms.items()},
        "expected": json.dumps({port.node: table for port, table in expected.items()}),
        "folders": repro_calls.output_folders(case),
        "in_folders": [node.id for node in live.nodes if node.traits.has_folder],
        "not_left": repro_calls.not_left(live),
        "run_time": run_time(case.today).isoformat(),
        "export_time": EXPORT_TIME.isoformat(),
        "may_read_clock": names_the_clock([flow, case.files]),
        "synonyms": SYNONYMS,
    }
    carrying = [f"parity.worker.running.carrying.{side}"] if side in CARRIED else []
    return {
        **{name: _literal(value) for name, value in literals.items()},
        "gates": gates,
        "is_carried": side in CARRIED,
        "comparison": embedded(
            *FRAME_COMPARISON,
            *(_FILE_COMPARISON if leaves_files else ()),
            *(_DRAW_COMPARISON if symptom.endswith("/not-random") else ()),
            *carrying,
        ),
        "has_seed": any((node.settings or {}).get("seed") is not None for node in live.nodes),
        "registrations": registrations,
        "writers": writers,
        "leaves_files": leaves_files,
        "helpers": {call.function for call in calls},
        "owned": bool(registrations),
        "uses_catalog": any(catalog.uses_catalog(node) for _, node in carried.all_nodes(case)),
        "servers": {name: _literal(source) for name, source in repro_calls.server_sources(case).items()},
        "bucket_folder": carried.BUCKET_FOLDER,
        "script_polars": about.script_polars if about.script_polars != about.polars else None,
    }
