"""Shrinking a divergence to a repro, by the passes in this package."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache

from parity.check.checker import Checker
from parity.check.examination import FailingCase
from parity.check.stops import Stop, is_steady, shown_again
from parity.findings.reducing import reduce
from parity.findings.shrink import data, files, graph, program, settings
from parity.findings.shrink.state import Pass, ShrinkState
from parity.flow import freezing
from parity.flow.case import Case, map_text
from parity.flow.edits import Edit
from parity.ledger.corpus_folders import bundled_corpus
from parity.ledger.entries import Ledger
from parity.ledger.node_view import table_profile
from parity.ledger.rules import views_of
from parity.ledger.undo.context import Drop
from parity.ledger.undo.data import columns_read
from parity.ledger.undo.script import ExportText
from parity.outcome import WHOLE_FLOW, Divergence, Likeness, Outcome, Verdict
from parity.runner.client import Ask, outcome_of
from parity.sides import Side

MAX_RUNS = 1_500  # a generated case needs about forty
# Big cuts first, because every later run is then cheaper.
PASSES: tuple[Pass, ...] = (
    graph.cut_to_cause,
    graph.drop_surroundings,
    graph.freeze_inputs,
    graph.drop_nodes,
    files.carry_inputs,
    data.drop_rows,
    graph.use_manual_inputs,
    files.drop_files,
    data.drop_columns,
    settings.drop_items,
    settings.simplify_code,
    settings.drop_keys,
    data.plain_names,
    data.plain_types,
    settings.simplify_values,
    data.plain_cells,
    graph.renumber,
)
PROGRAM_PASSES: tuple[Pass, ...] = (program.drop_statements, program.drop_parts)


@dataclass
class Shrunk:
    case: Case
    cause: Divergence
    nearest: list[Edit] = field(default_factory=list)  # single changes with which it agrees
    others: list[Case] = field(default_factory=list)  # met on the way, and failing with another signature
    program: list[str] = field(default_factory=list)  # the shrunk program, if the flow was built by one


def shrink(checker: Checker, failure: FailingCase, stop: Callable[[], bool] = lambda: False) -> Shrunk:
    """Reduce a failure while its signature stays the same, and it neither takes up a known cause nor stops blocking."""
    if failure.cause.verdict is Verdict.KILLED:  # each step would take seconds, and it is down to one node already
        return Shrunk(failure.cause.case, failure.cause)
    shrinker = _Shrinker(checker, failure, stop)
    cause = failure.undone or failure.cause
    if cause.side is Side.API:
        best = shrinker.reduced(cause.case, cause, PROGRAM_PASSES)
        return shrinker.result(best, best.case.program)
    statements: list[str] = []
    if failure.flow.program and cause is failure.cause and not isinstance(cause, Stop):
        built = shrinker.reduced_by_diagnoses(ShrinkState(failure.flow, cause, checker.worker), PROGRAM_PASSES)
        cause, statements = built.cause, built.case.program
    case = freezing.with_editable_frames(cause.case) or cause.case  # the passes cannot see into a frozen frame
    return shrinker.result(shrinker.reduced(_unshared(case), cause, PASSES), statements)


def _unshared(case: Case) -> Case:
    """Without its program, and with no list standing in two places, as a YAML alias does. Passes edit in place."""
    nodes = [replace(node, settings=map_text(node.settings, str)) for node in case.nodes]
    return replace(case, nodes=nodes, files=map_text(case.files, str), program=[])


class _Shrinker:
    def __init__(self, checker: Checker, failure: FailingCase, stop: Callable[[], bool]) -> None:
        self._checker, self._judgement = checker, failure.judgement if failure.blocks else None
        self._ledger = checker.ledger if checker.ledger.entries else _bundled_ledger().for_worker(checker.worker)
        self._runs: int = 0
        self._stop = lambda: stop() or self._runs >= MAX_RUNS
        self._agreed: dict[bytes, bool] = {}  # for each case that was tried
        self._nearest: list[Edit] = []
        self._others: dict[str, Case] = {}  # by signature

    def result(self, best: ShrinkState, statements: list[str]) -> Shrunk:
        nearest = sorted(self._nearest, key=lambda edit: not edit.setting)
        return Shrunk(best.case, best.cause, nearest, list(self._others.values()), statements)

    def reduced(self, case: Case, cause: Divergence, passes: tuple[Pass, ...]) -> ShrinkState:
        """The outputs alone decide each step, so a diagnosis must confirm the end."""
        start = ShrinkState(case, cause, self._checker.worker)
        self._agreed = {case.fingerprint(): False}
        best = reduce(replace(start, cause=_as_seen_in(case, cause)), passes, self._by_its_outputs, self._stop)
        outcome = outcome_of(self._checker.diagnose, best.case, cause.side)
        confirmed = self._next_state(start, best.case, outcome, lambda found: found)
        if confirmed and (best.case is not case or is_steady(self._checker.compare, cause)):
            return confirmed
        return self.reduced_by_diagnoses(start, passes)

    def reduced_by_diagnoses(self, start: ShrinkState, passes: tuple[Pass, ...]) -> ShrinkState:
        self._agreed, self._nearest = {start.case.fingerprint(): False}, []
        return reduce(start, passes, self._by_a_diagnosis, self._stop)

    def _by_its_outputs(self, best: ShrinkState, edit: Edit) -> ShrinkState | None:
        def as_seen(found: Divergence) -> Divergence:
            return _as_seen_in(edit.case, replace(found, node=None) if best.cause.node is None else found)

        return self._step(best, edit, self._checker.compare, as_seen)

    def _by_a_diagnosis(self, best: ShrinkState, edit: Edit) -> ShrinkState | None:
        return self._step(best, edit, self._checker.diagnose, lambda found: found)

    def _step(
        self, best: ShrinkState, edit: Edit, ask: Ask, completed: Callable[[Divergence], Divergence]
    ) -> ShrinkState | None:
        key, smaller = edit.case.fingerprint(), None
        if key not in self._agreed and _well_wired(edit.case) and _holds_the_node(edit.case, best.cause):
            self._runs += 1
            outcome = outcome_of(ask, edit.case, best.cause.side)
            is_warning = best.cause.is_warning
            self._agreed[key] = outcome.verdict.agrees and not (is_warning and outcome.causes)
            smaller = self._next_state(best, edit.case, outcome, completed)
        if smaller:
            self._nearest = []
        elif self._agreed.get(key) and edit.words and edit not in self._nearest:
            self._nearest.append(edit)
        return smaller

    def _next_state(
        self, best: ShrinkState, case: Case, outcome: Outcome, completed: Callable[[Divergence], Divergence]
    ) -> ShrinkState | None:
        found = shown_again(best.cause, outcome, case, Likeness.SYMPTOM)
        if found is None:
            self._note_other(case, outcome)
            return None
        cause = completed(found)
        if not self._traps(cause) <= self._traps(best.cause):
            return None
        if self._judgement and self._checker.judgement(found) is not self._judgement:
            return None
        return replace(best, case=case, cause=cause)

    def _traps(self, cause: Divergence) -> set[object]:
        """What could give this signature for another reason. A step that brings one in would swap the bug at hand."""
        suspects = self._ledger.suspects(cause)
        traps: set[object] = {id(rule) for _, rule, _ in suspects if not isinstance(rule.undo, Drop | ExportText)}
        for view in views_of(cause) if cause.inputs else []:
            if any(table.rows == 0 or not table.columns for table in view.inputs):
                traps.add("an empty input")
            if not columns_read(view) <= {name for table in view.inputs for name in table.names}:
                traps.add("a column that is not there")
        return traps

    def _note_other(self, case: Case, outcome: Outcome) -> None:
        # Where the engine rejects an attempt, the shrinker has most likely just made a setting that no user would.
        if outcome.cause and outcome.verdict.diverges and outcome.verdict is not Verdict.ENGINE_ERROR:
            self._others.setdefault(outcome.cause.signature, case)


def _as_seen_in(case: Case, cause: Divergence) -> Divergence:
    """A comparison gives no profiles. Where a node reads tables that the case holds, they are there for the taking."""
    if cause.node is None:
        return replace(cause, case=case, node_type=WHOLE_FLOW, inputs=[], inputs_by_node={})
    node = case.node(cause.node)
    sources = [case.node(edge.source.node) for edge in node.inputs]
    tables = [table for source in sources if freezing.is_table(source) for table in freezing.tables_of(case, source)]
    if len(tables) == len(sources):
        return replace(cause, case=case, inputs=[table_profile(table) for table in tables])
    return replace(cause, case=case, inputs=cause.inputs if freezing.has_own_tables(case, node) else [])


@cache
def _bundled_ledger() -> Ledger:
    return Ledger.load([bundled_corpus()])


def _holds_the_node(case: Case, cause: Divergence) -> bool:
    return cause.node is None or cause.side is Side.API or any(node.kind == cause.node_type for node in case.nodes)


def _well_wired(case: Case) -> bool:
    """Each edge leaves from an output that exists, and no node reads two outputs of another, which cannot be saved."""
    for node in case.nodes:
        ports = {edge.source for edge in node.inputs}
        if any(port.handle >= case.node(port.node).handles for port in ports):
            return False
        if len({port.node for port in ports}) < len(ports):
            return False
    return True
