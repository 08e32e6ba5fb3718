"""What a piece of code promises, settled by running it: again and again, and on every input that chance allows.

Whatever varies between the runs is certainly left to chance. What does not vary may only have been lucky, so an alarm
that rests on it is first put to a longer experiment.
"""

import random
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import polars as pl

from parity.oracle.compare import agrees
from parity.oracle.frames import count_distinct, plain, row_hashes, rows_at, take, without_objects
from parity.oracle.pools import strangers_to
from parity.oracle.promise import EXACT, FREE, ROWS_FREE, UNORDERED, Flow, Promise
from parity.oracle.rounding import float_type, with_exact_sums
from parity.oracle.tolerance import Tolerance

Frame = pl.DataFrame | pl.LazyFrame
Code = Callable[[Sequence[Frame]], Frame]  # from the inputs' frames to the result

_RAISED = (Exception, pl.exceptions.PanicException, SystemExit)
_FURTHER_COLLECTS = 2  # of each lazy result: Polars draws a new order of groups each time, for a tenth of a run's cost
# How Polars prints `unique` in a query plan, by its `maintain_order`. adapter/plan_texts.py tests both at the start.
PLAN_TEXTS = {True: "maintain_order: true", False: "UNIQUE[maintain_order: false"}
_SORTED_COLLECTS = 16
_BY_A_COLUMN_EVERY = 4  # of the arrangements of rows, one in so many is no shuffle
_LEAST_SOUND_SHARE = 0.25  # of the runs; where more of them raise, the rest are too few to tell what is fixed
_MARGIN = 32  # a few runs do not show how far rounding can go, so their spread is widened by this factor
ROUNDING = {"Float64": 1e-9, "Float32": 1e-4, "Float16": 1e-2}  # a larger relative spread is no rounding


@dataclass(frozen=True)
class Thoroughness:
    runs: int
    cpu_seconds: float  # past this, no further run is started: large inputs get fewer
    least_runs: int = 1  # however long they take
    other_plans: bool = False  # also run the query in the other ways in which Polars may choose to


QUICK = Thoroughness(runs=8, cpu_seconds=0.3)
FOR_A_SUBFLOW = Thoroughness(runs=2, cpu_seconds=0.3)  # each run opens a whole flow
BEFORE_AN_ALARM = Thoroughness(runs=48, cpu_seconds=1, least_runs=6, other_plans=True)


def settle(
    code: Code,
    inputs: Sequence[Flow],
    effort: Thoroughness,
    seen: pl.DataFrame | None = None,
    has_readers: bool = False,
) -> Promise:
    """`seen` is a result that the code gave earlier, which shows whether it reads a clock that cannot be stopped.

    With `has_readers`, nodes stand below the code, and Polars optimises them together with it.
    """
    if not all(flow.promise.determined for flow in inputs):
        return _on_unknown_rows(code, inputs)
    runs = list(_runs(code, inputs, effort))
    sound = [(query, result) for query, result in runs if query is not None and result is not None]
    if len(sound) < len(runs) * _LEAST_SOUND_SHARE:
        return replace(ROWS_FREE if sound else FREE, may_fail=True)
    first = sound[0][0]
    results = list(_distinct(result for _, result in sound))
    if seen is not None and dict(seen.schema) == dict(results[0].schema):
        results.insert(0, seen)
    promise = replace(common_promise(results, inputs), may_fail=len(sound) < len(runs))
    may_lose_its_order = has_readers and effort.other_plans and promise.determined
    if may_lose_its_order and any(map(_sort_changes_its_rows, (first.lazy(), first.lazy().head(1)))):
        return ROWS_FREE  # the flow is then cut below the code, so that its rows and their order are still compared
    return promise.unordered() if _has_no_order(first) else replace(promise, may_have_an_order=not promise.total)


def varies_only_by_rounding(code: Code, inputs: Sequence[Flow], effort: Thoroughness) -> bool:
    """For code whose result varies: whether it no longer does on floats whose sums are exact in every order."""
    exact = [Flow(flow.port, flow.promise, partial(with_exact_sums, flow.frame)) for flow in inputs]
    if not any(
        not flow.promise.total and not flow.frame.equals(other.frame) for flow, other in zip(inputs, exact, strict=True)
    ):
        return False
    return all(flow.promise.determined for flow in inputs) and settle(code, exact, effort).determined


def _attempt(work: Callable[[], pl.DataFrame]) -> pl.DataFrame | None:
    """None if the code under experiment raises."""
    try:
        return without_objects(work())
    except _RAISED:
        return None


def result_of(code: Code, frames: Sequence[Frame]) -> pl.DataFrame | None:
    return _attempt(lambda: code(frames).lazy().collect())


def _has_no_order(query: Frame) -> bool:
    """A join gives the same order on every run, yet promises none, and Polars makes use of that in the nodes below.

    Its optimiser tells: below such a query, it drops a request to maintain the order.
    """
    try:
        plan = query.lazy().unique(maintain_order=True).explain()
    except _RAISED:  # such as for Python objects, which cannot be made unique
        return False
    return PLAN_TEXTS[False] in plan.partition("\n")[0]


def ignores_order(code: Code, inputs: Sequence[Flow], place: int) -> bool:
    """Whether Polars thinks that the order of one input is of no use to the code. It then leaves out a sort above it.

    The order can show all the same, as in the ties of a sort below a join. The rows then come as they were unsorted.
    """
    try:
        frames: list[Frame] = [flow.frame for flow in inputs]
        plain_plan = code(frames).lazy().explain()
        frames[place] = frames[place].lazy().unique(maintain_order=True)
        return code(frames).lazy().explain().count(PLAN_TEXTS[False]) > plain_plan.count(PLAN_TEXTS[False])
    except _RAISED:  # such as for code that needs an eager frame
        return False


def _sort_changes_its_rows(query: pl.LazyFrame) -> bool:
    """Above a sort, Polars drops a request to maintain the order, even where a limit in between depends on it."""
    resorted = query.sort(pl.first().is_null())
    try:
        if resorted.explain().count(PLAN_TEXTS[True]) >= query.explain().count(PLAN_TEXTS[True]):
            return False
        rows = without_objects(query.collect())
        results = [without_objects(resorted.collect()) for _ in range(_SORTED_COLLECTS)]
    except _RAISED:  # such as for a frame without columns
        return False
    return not all(agrees(rows, result, UNORDERED) for result in results)


def _on_unknown_rows(code: Code, inputs: Sequence[Flow]) -> Promise:
    """No experiment can try every input. The schema still holds if it does not come from the rows."""
    frames = [flow.frame for flow in inputs]
    with_rows, without_rows = result_of(code, frames), result_of(code, [frame.clear() for frame in frames])
    if with_rows is None or without_rows is None:
        return FREE
    return ROWS_FREE if with_rows.schema == without_rows.schema else FREE


def _runs(
    code: Code, inputs: Sequence[Flow], effort: Thoroughness
) -> Iterator[tuple[Frame | None, pl.DataFrame | None]]:
    """Each result with its query. A run that raises has no result, and says nothing about the others."""
    deadline = time.process_time() + effort.cpu_seconds
    wants_other_plans = effort.other_plans
    for run in range(1, effort.runs + 1):
        frames = [arranged(flow, run) for flow in inputs]
        if effort.other_plans and run % 2 == 0:
            frames = [_in_two_chunks(frame) for frame in frames]
        try:
            query = code(frames)
            result = without_objects(query.lazy().collect())
        except _RAISED:
            yield None, None
        else:
            yield query, result
            if wants_other_plans:
                wants_other_plans = False
                yield from ((query, other) for other in _by_other_plans(query.lazy(), result.height))
            if isinstance(query, pl.LazyFrame) and time.process_time() <= deadline:
                yield from ((query, _attempt(query.collect)) for _ in range(_FURTHER_COLLECTS))
        if time.process_time() > deadline and run >= effort.least_runs:
            return


def _by_other_plans(query: pl.LazyFrame, height: int) -> Iterator[pl.DataFrame]:
    """Which plan Polars takes depends on the nodes below. Sort ties and joins keep their order only within one plan."""
    streamed = _attempt(lambda: query.collect(engine="streaming"))
    limited = _attempt(query.head(height).collect) if height > 1 else None  # a sort below a limit becomes a top-k
    return (result for result in (streamed, limited) if result is not None)


def _in_two_chunks(frame: pl.DataFrame) -> pl.DataFrame:
    middle = frame.height // 2
    return frame.slice(0, middle).vstack(frame.slice(middle)) if middle else frame


def _distinct(frames: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    met: list[pl.DataFrame] = []
    for frame in frames:
        if not any(frame.equals(other) and frame.schema == other.schema for other in met):
            met.append(frame)
            yield frame


def arranged(flow: Flow, number: int) -> pl.DataFrame:
    """One of the frames that this output could have been. The first is the engine's own, and the second its reverse."""
    frame, promise = flow.frame, flow.promise
    if number == 0 or frame.height == 0:
        return frame
    if not promise.total:
        frame = rows_at(frame, _free_order(frame, promise.keys, number))
    if promise.inexact:
        frame = rounded_otherwise(frame, promise.inexact, number)
    return frame


def _free_order(frame: pl.DataFrame, keys: Sequence[str], number: int) -> pl.Series:
    """Places of rows, in an order that keeps them sorted by the keys."""
    places = pl.int_range(frame.height, eager=True)
    places = places.reverse() if number == 1 else places.shuffle(seed=number)
    if frame.width and number % _BY_A_COLUMN_EVERY == 0:  # as a rewrite may break ties, with a rare value first
        dice = random.Random(number)
        by_column = plain(frame, [dice.choice(frame.columns)]).with_row_index()
        places = by_column.sort("c0", descending=dice.random() < 0.5)["index"]
    if not keys:
        return places
    ties = plain(frame, keys).to_struct().rle_id()
    moved = pl.DataFrame({"place": places, "tie": ties.gather(places)})
    return moved.sort("tie", maintain_order=True)["place"]


def rounded_otherwise(frame: pl.DataFrame, inexact: Mapping[str, Tolerance], number: int) -> pl.DataFrame:
    """With each inexact float at another point of its range. `Tolerance.moved` says what the number of a run means."""
    columns = {column.name: column for column in frame}
    for place, (name, tolerance) in enumerate(inexact.items()):
        if name not in columns:
            continue
        groups = pl.int_range(frame.height, eager=True)
        if tolerance.groups is not None and columns.keys() >= set(tolerance.groups):
            groups = row_hashes(frame, tolerance.groups)
        columns[name] = tolerance.moved(columns[name], groups.hash(seed=place), number)
    return pl.DataFrame(columns)


def common_promise(results: list[pl.DataFrame], inputs: Sequence[Flow] = ()) -> Promise:
    """The most that all the results keep."""
    first = results[0]
    if any(dict(result.schema) != dict(first.schema) for result in results):
        return FREE
    if any(result.height != first.height for result in results):
        promise = replace(ROWS_FREE, some_rows=all(result.height for result in results))
    elif _kept(EXACT, results):
        promise = EXACT
    else:
        promise = _with_order(_fixed_columns(results), results)
    if not promise.determined and len(inputs) == 1 and _picks_rows(results, inputs[0]):
        promise = replace(promise, pool=inputs[0].port, drawn=promise.loose.intersection(inputs[0].frame.columns))
    return replace(promise, columns_in_any_order=any(result.columns != first.columns for result in results))


def _kept(promise: Promise, results: list[pl.DataFrame]) -> bool:
    return all(agrees(results[0], result, promise) for result in results[1:])


def _fixed_columns(results: list[pl.DataFrame]) -> Promise:
    if _kept(UNORDERED, results):
        return UNORDERED
    # A row number is fixed on its own, and so are the rows that it numbers. Trying both ends finds the larger set.
    names = results[0].columns
    candidates = [_fixed_in_turn(names, results), _fixed_in_turn(names[::-1], results)]
    promise = min(candidates, key=lambda candidate: len(candidate.loose))
    shuffled = [name for name in promise.loose if _kept(UNORDERED, _only([name], results))]
    return replace(promise, shuffled=frozenset(shuffled), drawn=frozenset(shuffled))


def _only(names: list[str], results: list[pl.DataFrame]) -> list[pl.DataFrame]:
    return [take(result, names) for result in results]


def _fixed_together(names: list[str], fixed: list[str], results: list[pl.DataFrame]) -> list[str]:
    """`fixed`, and each of these columns in turn that keeps its rows with them. Halving keeps a wide frame cheap."""
    if _kept(UNORDERED, _only([*fixed, *names], results[:2])) and _kept(UNORDERED, _only([*fixed, *names], results)):
        return [*fixed, *names]
    if len(names) == 1:
        return fixed
    middle = len(names) // 2
    return _fixed_together(names[middle:], _fixed_together(names[:middle], fixed, results), results)


def _fixed_in_turn(names: list[str], results: list[pl.DataFrame]) -> Promise:
    fixed = _fixed_together(names, [], results)
    promise = replace(UNORDERED, loose=frozenset(names).difference(fixed))
    floats = [name for name, dtype in results[0].schema.items() if name in promise.loose and dtype.is_float()]
    groups = [_row_groups(result, fixed) for result in results] if floats else []
    for name in floats:
        # An inexact column is compared beside the fixed ones alone, for which their groups can stand.
        pairs = [
            pl.DataFrame({"group": own, "value": result.get_column(name)})
            for own, result in zip(groups, results, strict=True)
        ]
        tolerance = _rounding(pairs)
        if tolerance and _kept(UNORDERED.overwriting("value", tolerance=tolerance), pairs):
            promise = promise.overwriting(name, tolerance=tolerance)
    return promise


def _row_groups(frame: pl.DataFrame, names: list[str]) -> pl.Series:
    """The rank of each row by the named columns. Rows that are equal in them share one."""
    if not names:
        return pl.zeros(frame.height, pl.UInt32, eager=True)
    rows = plain(frame, names)
    in_order = rows.with_row_index("place").sort(rows.columns)
    ranks = in_order.drop("place").to_struct().rle_id()
    return ranks.gather(in_order["place"].arg_sort())


def _rounding(pairs: list[pl.DataFrame]) -> Tolerance | None:
    """How far each value can move within its group, if they only move in their last digits."""
    columns = [pair.cast({"value": pl.Float64}).sort("group", "value")["value"] for pair in pairs]
    values, dtype = columns[0], pairs[0].schema["value"]
    spreads = pl.select(pl.max_horizontal((column - values).abs() for column in columns)).to_series()
    if _largest(spreads) > ROUNDING[str(dtype)] * _largest(values):
        return None
    # A float that has not moved yet may move by as large a share of itself as the others have.
    share = min(_MARGIN * max(_largest(spreads / values), float_type(dtype).epsilon), ROUNDING[str(dtype)])
    errors = _MARGIN * spreads + share * values.abs()
    return Tolerance.between(values - errors, values + errors)


def _largest(column: pl.Series) -> float:
    size = column.filter(column.is_finite()).abs().max()
    return size if isinstance(size, float) else 0.0


def _with_order(promise: Promise, results: list[pl.DataFrame]) -> Promise:
    if _kept(replace(promise, total=True), results):
        return replace(promise, total=True)
    first = results[0]
    in_place = [name for name in first.columns if name not in promise.unstable and _stays_in_place(name, results)]
    keys: list[str] = []
    while key := next(([name] for name in in_place if name not in keys and _in_runs(first, [*keys, name])), None):
        keys += key
    return replace(promise, keys=tuple(keys))


def _stays_in_place(name: str, results: list[pl.DataFrame]) -> bool:
    return all(plain(result, [name]).equals(plain(results[0], [name])) for result in results[1:])


def _in_runs(frame: pl.DataFrame, keys: list[str]) -> bool:
    """Whether rows with equal keys stand together, as they do after a sort."""
    return plain(frame, keys).to_struct().rle_id().n_unique() == count_distinct(frame, keys)


def _picks_rows(results: list[pl.DataFrame], source: Flow) -> bool:
    """Whether each result holds only rows of the input."""
    shared = [name for name in source.frame.columns if name in results[0].columns and not source.unstable([name])]
    if not shared or any(source.frame.schema[name] != results[0].schema[name] for name in shared):
        return False
    return all(strangers_to(take(source.frame, shared), result).is_empty() for result in results)
