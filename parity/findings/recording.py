"""Invented inputs for a user's script, with what the engine gives for them."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from more_itertools import divide

from parity.errors import InputError
from parity.findings.inventing import Inventor, held_values, parts_of, real_parts
from parity.flow import carried, mirror
from parity.flow.case import Case, Node
from parity.flow.inputs import INLINE, height, input_tables, keep_rows
from parity.flow.instants import names_the_clock, run_time
from parity.flow.setup import FILE_TYPES
from parity.flow.shapes import EngineOutputs, InputSet, Recorded
from parity.flow.waiver_file import WaiverFile
from parity.oracle.promise import UNORDERED
from parity.outcome import Outcome, Verdict
from parity.runner.client import Worker, outcome_of
from parity.sides import Side
from parity.strategies.edges.columns import input_columns
from parity.strategies.edges.facts import Facts
from parity.strategies.edges.tables import EdgeTables
from parity.strategies.nearby.changes import Added, changed

LENGTHS = (120, 120, 300, 1_000)  # of each input. The next is tried while an output has no rows, or is left to chance
HALVINGS = 3  # of a table of edge cases on which the script differs
MAX_CHARACTERS = 150_000  # of one such table with its outputs. A pivot makes a column of each text
MAX_INLINE_ROWS = 10_000  # the script holds such a table, so no shorter one can take its place
STRIDES = (1, 3, 9)  # by which a larger one is thinned out
_UNSEEN_READ = re.compile(r"\b(read_\w+|open)\s*\(")
_MADE_AS_FILES = {*FILE_TYPES.values(), "flow", "custom_node"}


class Recording(NamedTuple):
    case: Case
    inputs: InputSet
    gaps: set[str]  # what it says little or nothing about


class Recordings(NamedTuple):
    samples: list[Recording]  # one of a few telling rows, and a longer one
    edges: list[Recording]  # the edge cases on which the script agrees with the engine
    differs: bool  # on other edge cases


def recordings(case: Case, worker: Worker) -> Recordings:
    """Raises InputError if the engine would read anything real, or the test would be huge."""
    if any(source.format == INLINE and height(table) > MAX_INLINE_ROWS for source, table in input_tables(case).items()):
        raise InputError(f"it would hold all the results of a manual input with over {MAX_INLINE_ROWS:,} rows")
    few, left_alone = worker.sample(case)
    left_alone += [f"node {one.id} reads files of its own" for _, one in carried.all_nodes(few) if _reads_unseen(one)]
    if any(spec["format"] not in _MADE_AS_FILES for spec in few.files.values()):
        left_alone.append("the script needs a database, the catalog or a file that cannot be replaced")
    if left_alone:
        raise InputError(left_alone[0])
    many, longer = worker.sample(case, few_rows=False)[0], []
    for seed, rows in enumerate(LENGTHS, 1):
        longer += _recordings(_invented(many, case, rows, seed), worker)
        if longer and not longer[-1].gaps:
            break
    found = _recordings(few := _invented(few, case, LENGTHS[0], seed=0), worker)
    found += sorted(longer, key=lambda one: len(one.gaps))[:1]
    if case.engine != "local":  # which is too slow to try several
        found = [again for one in found for again in _recordings(replace(one.case, settings=case.settings), worker)]
    if not found:
        raise InputError("the engine fails on invented rows")
    of_edges, outcomes = [], list[Outcome]()
    for edges in _edge_tables(few, worker):
        for stride in STRIDES:
            agreeing = _agreeing(few, edges[::stride], worker, outcomes)
            recorded = _recordings(changed(few, agreeing), worker) if agreeing else []
            if len(repr([one.inputs for one in recorded])) <= MAX_CHARACTERS:
                of_edges += recorded
                break
    differs = any(one.verdict.diverges and one.verdict is not Verdict.ENGINE_ERROR for one in outcomes)
    return Recordings(found, of_edges, differs)


def _edge_tables(case: Case, worker: Worker) -> list[list[Added]]:
    columns = input_columns(case)
    # A range or a set of values is about real rows, and need not hold of invented ones.
    given = WaiverFile.read(case.waiver_file).input
    facts = Facts({name: one.model_copy(update={"range": {}, "values": {}}) for name, one in given.items()}, columns)
    return EdgeTables(case, [worker], columns, facts).tables


def _agreeing(case: Case, edges: list[Added], worker: Worker, outcomes: list[Outcome]) -> list[Added]:
    """Each part is tried with those kept so far, since rows of two parts can meet in a join. Adds to `outcomes`."""
    kept: list[Added] = []
    pending = [(edges, HALVINGS)]
    while pending:
        part, halvings = pending.pop()
        outcomes.append(outcome := outcome_of(worker.compare, changed(case, kept + part), Side.SCRIPT))
        if outcome.verdict.agrees and not outcome.leaves_a_gap:
            kept += part
        elif halvings and len(part) > 1:
            pending += [(list(half), halvings - 1) for half in reversed(divide(2, part))]
    return kept


def _reads_unseen(node: Node) -> bool:
    """Sampling knows what read nodes and Polars code read."""
    is_other_code = node.traits.holds_code and node.type != "polars_code"
    return node.type == "list_files" or bool(is_other_code and _UNSEEN_READ.search(str(node.settings)))


def _invented(sample: Case, whole: Case, rows: int, seed: int) -> Case:
    """On the local engine, and with no folder in which it could find a real file."""
    sample, tables = sample.copy(), input_tables(whole)
    for source, table in input_tables(sample).items():
        keep_rows(table, range(rows))
        if source.format == INLINE:  # the script holds all of it
            table.update(tables[source])
    invented = Inventor(sample, real_parts(sample), seed).case(sample, spelled_parts(sample))
    return replace(invented, settings=invented.settings | {"execution_location": "local"}, folder=None)


def spelled_parts(case: Case) -> set[str]:
    """Those that the flow or its paths spell out. They stay, so that rows pass its filters and meet its own tables."""
    assert case.script
    in_script = [text for held in held_values(case) if held.is_in_script for text in held.texts]
    in_paths = [text for text in map(str, case.arguments.values()) if text in "\n".join(case.script.places)]
    return {*Inventor(case, ()).spelled, *parts_of(*in_script, *in_paths)}


def _recordings(case: Case, worker: Worker) -> list[Recording]:
    """None if the engine fails."""
    assert case.script
    if (outputs := worker.outputs(case)) is None:
        return []
    folder, places = case.script.folder, {}
    in_scratch = {real: place for real, place in case.script.places.items() if not place.startswith("/")}
    for real, place in in_scratch.items():
        # As seen from the flow, it is found in a clone too.
        places[os.path.relpath(real, folder) if real.startswith("/") else real] = place
        if not real.startswith(f"{folder}/") or folder in case.script.text:
            places[real] = place
    files = {path: spec for path, spec in case.files.items() if "table" in spec}
    inputs = InputSet(
        arguments=case.arguments,
        now=run_time(case.today).isoformat() if names_the_clock([case.nodes, case.files]) else None,
        places=places,
        files=worker.contents(Case([], files=files)),
        outputs=list(_recorded(case, outputs, worker)),
    )
    gaps = {f"the values of {one['name']}" for one in inputs["outputs"] if outputs.heights.get(one["nodes"][0]) == 0}
    for one in inputs["outputs"]:
        free = one["promise"].rows_free or one["promise"].columns_free
        gaps |= {f"{part} of {one['name']}" for part in (["the values"] if free else map(repr, one["promise"].loose))}
    return [Recording(case, inputs, gaps)]


def _recorded(case: Case, outputs: EngineOutputs, worker: Worker) -> Iterator[Recorded]:
    terms = worker.promises(case.upstream(node.id for node in case.finals() if node.settings))

    def recorded(node: Node, file: str | None, file_type: str, delimiter: str = ",") -> Recorded:
        is_own = node.id in outputs.frames and (node.traits.writes or not file)
        return Recorded(
            name=Path(file).name if file else f"node {node.id}",
            nodes=[node.id, marks.get(node.id, node.id)],
            file=file,
            format=(file_type, delimiter),
            content=outputs.files.get(file or ""),
            frame=outputs.frames[node.id] if is_own else None,
            promise=replace(terms[node.id].promise, pool=None) if is_own else UNORDERED,
            waivers=node.waivers,
        )

    marks, by_file = case.returned(), {}
    yield from (recorded(case.node(node), None, "") for node in marks if node in outputs.frames)
    for top in case.nodes:
        for flow, node in [(case, top), *carried.nodes_inside(case, top)]:
            output = flow.resolve(node.settings or {}).get("output_settings") or {}
            for file in mirror.written_files(flow, node):
                file_type = output.get("file_type") or FILE_TYPES.get(Path(file).suffix.lower(), "")
                by_file[file] = top, file_type, (output.get("table_settings") or {}).get("delimiter", ",")
    yield from (recorded(node, file, *rest) for file, (node, *rest) in by_file.items() if not node.is_waived)
