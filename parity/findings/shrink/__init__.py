"""One structural shrinker for every source of cases."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import islice

from parity.errors import InputError
from parity.findings.shrink import data, graph, program, settings
from parity.findings.shrink.attempt import Attempt, Pass, State
from parity.flow.case import Case, map_text
from parity.ledger.features import cause_features
from parity.ledger.triage import Failure, Triage
from parity.outcome import Divergence, Request, Verdict
from parity.runner.client import KilledError
from parity.sides import Side

MAX_RUNS = 1_500  # a generated case needs about a hundred
MAX_NEIGHBOURS = 40
# Big cuts first, because every later run is then cheaper.
PASSES: tuple[Pass, ...] = (
    graph.cut_to_cause,
    graph.drop_surroundings,
    graph.freeze_inputs,
    graph.drop_nodes,
    data.carry_inputs,
    data.drop_rows,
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
# A step that brings one of these in would swap the bug at hand for another with the same signature.
_ODDITIES = (
    ":missing",
    ":unfit",
    ":other-type",
    "~empty",
    ":empty",
    ":no-columns",
    "#0",
    ":keeps-none",
    ":no-keys",
    ":only-keys",
    ":all-null",
)


@dataclass
class Shrunk(Failure):
    nearest: list[Attempt] = field(default_factory=list)  # single changes with which it agrees
    others: list[Failure] = field(default_factory=list)  # failures with another signature, met on the way
    program: list[str] = field(default_factory=list)  # the shrunk program, if the flow was built by one
    runs: int = 0


Keep = Callable[[Case, Divergence], bool]


def shrink(
    triage: Triage, failure: Failure, stop: Callable[[], bool] = lambda: False, keep: Keep | None = None
) -> Shrunk:
    """Reduce a failure while its signature stays the same and `keep` holds, which by default is that it stays new."""
    shrinker = _Shrinker(triage, failure, stop, keep or triage.is_new)
    if failure.case.program:
        shrinker.reduce((program.drop_statements, program.drop_parts))
        shrinker.best.program = shrinker.best.case.program
    if failure.cause.side != Side.API:
        shrinker.best.case = _unshared(shrinker.best.case)
        shrinker.reduce(PASSES)
        shrinker.find_neighbour()
    return shrinker.best


def _unshared(case: Case) -> Case:
    """Without its program, and with no list standing in two places, as a YAML alias does. Passes edit in place."""
    nodes = [replace(node, settings=map_text(node.settings, str)) for node in case.nodes]
    return replace(case, nodes=nodes, files=map_text(case.files, str), program=[])


class _Shrinker:
    def __init__(self, triage: Triage, failure: Failure, stop: Callable[[], bool], keep: Keep) -> None:
        self.triage, self.stop, self.keep = triage, stop, keep
        self.best = Shrunk(failure.case, failure.cause)
        self.tried: dict[str, bool] = {}  # whether the case agreed

    @property
    def state(self) -> State:
        return State(self.best.case, self.best.cause, self.triage.worker)

    def reduce(self, passes: tuple[Pass, ...]) -> None:
        self.tried[repr(self.best.case)] = False
        while any([self.run_pass(shrink_pass) for shrink_pass in passes]):  # noqa: C419 - every pass runs
            pass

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
            except KilledError:
                return improved

    def accepts(self, attempt: Attempt) -> bool:
        cause = self.run(attempt)
        if cause is None or not self.keep(attempt.case, cause):
            return False
        added = cause_features(attempt.case, cause).words - cause_features(self.best.case, self.best.cause).words
        if any(word.endswith(_ODDITIES) for word in added):
            return False
        if cause.signature != self.best.cause.signature:
            # Where the engine rejects an attempt, the shrinker has most likely just made a setting that no user would.
            valid = cause.verdict != Verdict.ENGINE_ERROR and cause.side != Side.API
            if valid and all(cause.signature != other.cause.signature for other in self.best.others):
                self.best.others.append(Failure(attempt.case, cause))
            return False
        self.best.case, self.best.cause, self.best.nearest = attempt.case, cause, []
        return True

    def run(self, attempt: Attempt) -> Divergence | None:
        key, side, cause = repr(attempt.case), self.best.cause.side, None
        if not _well_wired(attempt.case):
            return None
        if key not in self.tried:
            self.best.runs += 1
            try:
                outcome = self.triage.check(attempt.case, Request((side,))).outcomes[side]
                cause = outcome.cause
                if outcome.verdict == Verdict.DEPRECATED != self.best.cause.verdict:
                    cause = None
                self.tried[key] = outcome.verdict.agrees and cause is None
            except InputError:  # Flowfile does not accept the settings
                self.tried[key] = False
        if self.tried[key] and attempt.change and attempt not in self.best.nearest:
            self.best.nearest.append(attempt)
        return cause

    def find_neighbour(self) -> None:
        """Where no simpler setting agrees, a default may be at fault: try the other options."""
        for attempt in islice(settings.other_options(self.state), MAX_NEIGHBOURS):
            if self.stop() or any(near.setting for near in self.best.nearest):
                break
            self.run(attempt)
        self.best.nearest.sort(key=lambda attempt: not attempt.setting)


def _well_wired(case: Case) -> bool:
    """Each edge leaves from an output that exists, and no node reads two outputs of another, which cannot be saved."""
    for node in case.nodes:
        ports = {edge.source for edge in node.inputs}
        if any(port.handle >= case.node(port.node).handles for port in ports) or len({p.node for p in ports}) < len(
            ports
        ):
            return False
    return True
