"""One structural shrinker for every source of cases."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice

from parity.errors import InputError
from parity.findings.shrink import data, files, graph, program, settings
from parity.findings.shrink.attempt import Attempt, Pass, State
from parity.flow.case import Case, map_text
from parity.ledger.corpus_folders import bundled_corpus
from parity.ledger.entries import Ledger
from parity.ledger.rules import sites_of
from parity.ledger.triage import Failure, Triage
from parity.ledger.undo.around import Drop
from parity.ledger.undo.data import columns_read
from parity.outcome import Divergence, Request, Verdict
from parity.runner.client import KilledError
from parity.sides import Side

MAX_RUNS = 1_500  # a generated case needs about a hundred
# Big cuts first, because every later run is then cheaper.
PASSES: tuple[Pass, ...] = (
    graph.cut_to_cause,
    graph.drop_surroundings,
    graph.freeze_inputs,
    graph.drop_nodes,
    files.carry_inputs,
    data.drop_rows,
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


@dataclass
class Shrunk(Failure):
    nearest: list[Attempt] = field(default_factory=list)  # single changes with which it agrees
    others: list[Failure] = field(default_factory=list)  # failures with another signature, met on the way
    program: list[str] = field(default_factory=list)  # the shrunk program, if the flow was built by one
    runs: int = 0


def shrink(triage: Triage, failure: Failure, stop: Callable[[], bool] = lambda: False) -> Shrunk:
    """Reduce a failure while its signature stays the same, and it neither takes up a known cause nor becomes old."""
    start = failure.undone if failure.undone and failure.undone.case.program == failure.case.program else failure
    shrinker = _Shrinker(triage, Shrunk(start.case, start.cause, regression=failure.regression), stop)
    if start.case.program:
        shrinker.reduce((program.drop_statements, program.drop_parts))
        shrinker.best.program = shrinker.best.case.program
    if start.cause.side != Side.API:
        shrinker.best.case = _unshared(shrinker.best.case)
        shrinker.reduce(PASSES)
    shrinker.best.nearest.sort(key=lambda attempt: not attempt.setting)
    return shrinker.best


def _unshared(case: Case) -> Case:
    """Without its program, and with no list standing in two places, as a YAML alias does. Passes edit in place."""
    nodes = [replace(node, settings=map_text(node.settings, str)) for node in case.nodes]
    return replace(case, nodes=nodes, files=map_text(case.files, str), program=[])


class _Shrinker:
    def __init__(self, triage: Triage, best: Shrunk, stop: Callable[[], bool]) -> None:
        self.triage, self.best, self.stop = triage, best, stop
        self.ledger = triage.ledger if triage.ledger.entries else _bundled_ledger().for_worker(triage.worker)
        self.tried: dict[str, bool] = {}  # whether the case agreed

    @property
    def state(self) -> State:
        return State(self.best.case, self.best.cause, self.triage.worker)

    def reduce(self, passes: tuple[Pass, ...]) -> None:
        self.tried[repr(self.best.case)] = False
        improved = True
        while improved:
            improved = False
            for shrink_pass in passes:
                improved |= self.run_pass(shrink_pass)

    def run_pass(self, shrink_pass: Pass) -> bool:
        """After a success, go on from the same place in the pass rather than from its start."""
        done, improved = 0, False
        while True:
            try:
                for attempt in islice(shrink_pass(self.state), done, None):
                    if self.stop() or self.best.runs >= MAX_RUNS:
                        return False
                    if self.accepts(attempt):
                        improved = True
                        break
                    done += 1
                else:
                    return improved
            except (KilledError, InputError):
                return improved

    def accepts(self, attempt: Attempt) -> bool:
        cause, best = self.run(attempt), self.best
        if cause is None or not self._traps(attempt.case, cause) <= self._traps(best.case, best.cause):
            return False
        if cause.signature != best.cause.signature:
            self._note_other(attempt.case, cause)
            return False
        if best.regression and not self.triage.is_regression(attempt.case, cause):
            return False
        best.case, best.cause, best.nearest = attempt.case, cause, []
        return True

    def _traps(self, case: Case, cause: Divergence) -> set[object]:
        """What could give this signature for another reason. A step that brings one in would swap the bug at hand."""
        suspects = self.ledger.suspects(case, cause)
        traps: set[object] = {id(rule) for _, rule, _ in suspects if not isinstance(rule.undo, Drop)}
        for site in sites_of(case, cause) if cause.inputs else []:
            if any(table.rows == 0 or not table.columns for table in site.inputs):
                traps.add("an empty input")
            if not columns_read(site) <= {name for table in site.inputs for name in table.names}:
                traps.add("a column that is not there")
        return traps

    def _note_other(self, case: Case, cause: Divergence) -> None:
        # Where the engine rejects an attempt, the shrinker has most likely just made a setting that no user would.
        if cause.verdict == Verdict.ENGINE_ERROR or cause.side == Side.API:
            return
        met_before = any(other.cause.signature == cause.signature for other in self.best.others)
        if met_before or any(self.ledger.suspects(case, cause)):
            return
        regression = self.triage.is_regression(case, cause)
        if regression or self.triage.base is None:
            self.best.others.append(Failure(case, cause, regression=regression))

    def run(self, attempt: Attempt) -> Divergence | None:
        key, wanted, cause = repr(attempt.case), self.best.cause, None
        if not _well_wired(attempt.case):
            return None
        if key not in self.tried:
            self.best.runs += 1
            try:
                outcome = self.triage.check(attempt.case, Request((wanted.side,))).outcomes[wanted.side]
                causes = [found for found in outcome.causes if wanted.is_remark or not found.is_remark]
                cause = min(causes, key=lambda found: found.signature != wanted.signature, default=None)
                self.tried[key] = outcome.verdict.agrees and cause is None
            except InputError:  # Flowfile does not accept the settings
                self.tried[key] = False
        if self.tried[key] and attempt.change and attempt not in self.best.nearest:
            self.best.nearest.append(attempt)
        return cause


@cache
def _bundled_ledger() -> Ledger:
    return Ledger.load([bundled_corpus()])


def _well_wired(case: Case) -> bool:
    """Each edge leaves from an output that exists, and no node reads two outputs of another, which cannot be saved."""
    for node in case.nodes:
        ports = {edge.source for edge in node.inputs}
        if any(port.handle >= case.node(port.node).handles for port in ports):
            return False
        if len({port.node for port in ports}) < len(ports):
            return False
    return True
