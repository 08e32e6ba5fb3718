"""What only further runs of a side can show: a seed or a draw that was lost, and a result that no order gives."""

import math
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice

import polars as pl

from parity.flow.case import Node, Port
from parity.flow.formula_text import draws_at_random
from parity.oracle.compare import Difference
from parity.oracle.draws import DRAWS, Aspect, aspects, runs_that_prove, seeded_draws
from parity.oracle.experiment import Code
from parity.oracle.frames import count_distinct
from parity.reruns import EVEN, UNSUSPECTED, always, runs_against
from parity.worker.judging.comparing import difference_at, is_identical, plain_difference
from parity.worker.judging.orders import Observed, other_orders
from parity.worker.judging.splits import overlap_at
from parity.worker.open_case import OpenCase
from parity.worker.running.engine import EngineRun
from parity.worker.running.runs import Run, summary

NOT_RANDOM = "not-random"

_RUNS_BELOW_A_SEED = 4  # at least, since a later node can give one result for many picks
_ENOUGH_ROWS = 8  # picked, to count the picks without numbers of a million digits
_MANY_ROWS = 10_000  # beyond which further runs cost more than they can show
_REPEATS_IN_DOUBT = 3  # a side that gives one result this often is worth the engine's draws


def reruns(run: Run) -> Iterator[Run]:
    """Without end, unless the side is a snapshot."""
    while run.again:
        yield run.again()


def runs_for_seeds(engine: EngineRun, run: Run, ports: list[Port]) -> Iterator[Run]:
    """Further runs, if a side that has lost a seed could give the engine's rows by luck."""
    above = engine.case.upstream(port.node for port in ports).nodes
    runs = max((_runs_against_luck(engine, node, ports) for node in above), default=1)
    return islice(reruns(run), runs - 1)


def _picks_at_random(node: Node) -> bool:
    method = (node.settings or {}).get("sample_method", "first")
    return node.kind == "random_split" or (node.kind == "sample" and method != "first")


def _runs_against_luck(engine: EngineRun, node: Node, ports: list[Port]) -> int:
    if not (_picks_at_random(node) and node.inputs and (node.settings or {}).get("seed") is not None):
        return 1
    source, picked = engine.value(node.inputs[0].source), engine.value(Port(node.id))
    if not (isinstance(source, pl.DataFrame) and isinstance(picked, pl.DataFrame)):
        return 1
    if not 0 < picked.height < source.height < _MANY_ROWS:
        return 1
    different_rows = count_distinct(source, source.columns)
    picks = max(2, math.comb(different_rows, min(picked.height, source.height - picked.height, _ENOUGH_ROWS)))
    runs = runs_against(1 / picks)
    return runs if Port(node.id) in ports else max(runs, _RUNS_BELOW_A_SEED)


def lost_draws(engine: EngineRun, run: Run, ports: list[Port]) -> dict[Port, Difference]:
    """The outputs at which the engine draws at random, and this side gives the same on every run."""
    steady = {port: _aspects(engine, run, port) for port in ports if _may_draw(engine, port)}
    needed: dict[Port, dict[Aspect, int]] = {}
    later_runs = reruns(run)
    for count in range(2, DRAWS + 1):
        if not any(steady.values()) or (later := next(later_runs, None)) is None:
            break
        for port, first in steady.items():
            now = _aspects(engine, later, port) if first else {}
            steady[port] = {aspect: value for aspect, value in first.items() if now.get(aspect) == value}
            if count == _REPEATS_IN_DOUBT:
                needed[port] = _runs_needed(engine, port, steady[port])
                steady[port] = {aspect: first[aspect] for aspect in needed[port]}
        proven = [(port, aspect) for port in needed for aspect in steady[port] if needed[port][aspect] <= count]
        if proven:
            return {port: _not_random(engine, run, port, aspect) for port, aspect in reversed(proven)}
    return {}


def _may_draw(engine: EngineRun, port: Port) -> bool:
    """Whether a node at or above this output draws at random."""
    model = engine.model
    if model.promise(port).determined or model.promise(port).columns_free or not model.has_frame(port):
        return False

    def draws(node: Node) -> bool:
        has_exact_inputs = all(model.is_exact(edge.source) for edge in node.inputs)
        return _picks_at_random(node) or draws_at_random(node.settings) or (node.traits.holds_code and has_exact_inputs)

    return any(draws(engine.case.node(at.node)) for at in model.left_to_chance(port))


def _drawn_again(engine: EngineRun, port: Port) -> Code:
    """The work of all the nodes that leave this output to chance. It takes no inputs."""
    steps = {at: engine.code(at) for at in engine.model.left_to_chance(port)}

    def run(_: object) -> pl.DataFrame:
        frames: dict[Port, pl.DataFrame] = {}
        for at, code in steps.items():
            node = engine.case.node(at.node)
            sources = [edge.source for edge in node.inputs]
            inputs = [frames[source] if source in frames else engine.frame(source) for source in sources]
            frames[at] = inputs[0] if node.traits.writes else code(inputs).lazy().collect()
        return frames[port]

    return run


def _aspects(engine: EngineRun, run: Run, port: Port) -> dict[Aspect, object]:
    table = run.table_at(port)
    return {} if table is None else aspects(table, engine.model.promise(port))


def _runs_needed(engine: EngineRun, port: Port, steady: Collection[Aspect]) -> dict[Aspect, int]:
    """The side is taken to repeat the engine's most frequent result, since a file need not hold the engine's types."""
    draws = seeded_draws(_drawn_again(engine, port), engine.model.promise(port)) if steady else []
    needed = {}
    for aspect in steady if draws else ():
        counts = Counter(draw[aspect] for draw in draws if aspect in draw)
        if runs := runs_that_prove(max(counts.values(), default=0)):
            needed[aspect] = runs
    return needed


def _not_random(engine: EngineRun, run: Run, port: Port, aspect: Aspect) -> Difference:
    if aspect.column is None or engine.model.promise(port).pool:
        message = "the engine draws other rows on each run, and this side always gives the same"
    elif aspect.is_uniform:
        message = f"the engine draws {aspect.column!r} for each row, and this side gives all rows one value"
    else:
        message = f"the engine draws {aspect.column!r} anew on each run, and this side always gives the same values"
    theirs = run.table_at(port)
    assert theirs is not None
    return plain_difference(NOT_RANDOM, message, engine.frame(port), theirs)


def fixed_anyway(opened: OpenCase, engine: EngineRun, run: Run, port: Port) -> Difference | None:
    """How the side departs from what the engine gives for every order and every draw."""
    if overlap := overlap_at(engine, run, port, [output for output in opened.finals if not engine.fails_at(output)]):
        return overlap
    if run.again is None or is_identical(engine, run, port):
        return None
    orders = other_orders(engine, port, engine.model.revision)
    observed = orders and orders.broken_by(lambda observed: _keeps(engine, run, port, observed))
    if not observed:
        return None

    def engine_keeps_it() -> bool:
        later = opened.run_engine(engine.case).as_run([port])
        return not later.failure_at(port) and _keeps(engine, later, port, observed)

    repeats_itself = always(lambda: summary(next(reruns(run))) == summary(run), UNSUSPECTED)
    if not (repeats_itself or always(lambda: not _keeps(engine, next(reruns(run)), port, observed), EVEN, seen=1)):
        return None  # so it met a rare order
    if not always(engine_keeps_it, EVEN, seen=1):
        return None  # a lazy frame that two nodes read can be drawn twice
    return difference_at(engine, run, port, observed=observed)


def _keeps(engine: EngineRun, run: Run, port: Port, observed: Observed) -> bool:
    """A run that fails shows no other result."""
    return bool(run.failure_at(port)) or difference_at(engine, run, port, observed=observed) is None
