"""The promises of nodes that keep, drop or order rows."""

from dataclasses import replace

from parity.oracle.frames import count_distinct
from parity.oracle.promise import ROWS_FREE, Flow, Promise
from parity.oracle.rules.step import Step, by_chance, rule
from parity.oracle.tolerance import SIGN_OF_ZERO


@rule("filter")
def _filter(step: Step) -> Promise:
    promise, settings = step.source.promise, step.settings["filter_input"]
    formula = settings.get("advanced_filter", "")
    if settings["mode"] != "advanced":
        formula = f"[{(settings.get('basic_filter') or {}).get('field', '')}]"
    if by_chance(formula, promise):
        return replace(ROWS_FREE, pool=promise.pool or step.source.port)
    return promise.on_other_rows()


@rule("sort")
def _sort(step: Step) -> Promise:
    keys = [row["column"] for row in step.settings.get("sort_input") or []]
    return step.source.sorted_by(keys) if keys else step.source.promise


def _some_rows(source: Flow, fixed: frozenset[str] = frozenset()) -> Promise:
    """A fixed number of the source's rows, of which only the `fixed` columns are certain."""
    loose = source.promise.loose | (source.varying([]) - fixed)
    return Promise(
        total=False,
        keys=source.promise.keys if fixed.issuperset(source.promise.keys) else (),
        loose=loose,
        drawn=source.promise.drawn | (loose - source.promise.loose),
        pool=source.promise.pool or source.port,
    )


@rule("sample")
def _sample(step: Step) -> Promise:
    source, settings = step.source, step.settings
    method, size = settings.get("sample_method", "first"), int(settings.get("sample_size", 1000))
    if (method == "first" or settings.get("seed") is not None) and source.ordered:
        return replace(source.promise.on_other_rows(), total=True)
    if step.output.frame.height in (0, source.frame.height):
        return source.promise.on_other_rows()
    if method != "first":
        return _some_rows(source)
    keys = source.promise.keys
    if keys and count_distinct(source.frame.slice(size - 1, 2), keys) == 2:
        return source.promise.on_other_rows()  # the cut falls between two groups of ties
    return _some_rows(source, frozenset(source.frame.columns) - source.order_dependent())


@rule("random_split")
def _random_split(step: Step) -> Promise:
    if step.settings.get("seed") is not None and step.source.ordered:
        return replace(step.source.promise.on_other_rows(), total=True, keys=())
    return _some_rows(step.source).unordered()


@rule("unique")
def _unique(step: Step) -> Promise:
    source, settings = step.source, step.settings["unique_input"]
    keys, keep = settings.get("columns") or source.frame.columns, settings.get("strategy", "any")
    pool = source.promise.pool or source.port
    if source.unstable(keys):
        return replace(ROWS_FREE, pool=pool)
    chance: set[str] = set()
    if keep == "any":
        chance = source.varying(keys)
    elif keep != "none":
        chance = source.order_dependent(keys)
    promise = source.promise.unordered().on_other_rows()
    for name in chance:
        promise = promise.overwriting(name, loose=name not in keys, tolerance=SIGN_OF_ZERO)
    picked = promise.loose - source.promise.loose
    return replace(promise, drawn=promise.drawn | picked, pool=pool if promise.loose else None)


@rule("text_to_rows")
def _text_to_rows(step: Step) -> Promise:
    settings = step.settings["text_to_rows_input"]
    if step.source.unstable([settings["column_to_split"], settings.get("split_by_column") or ""]):
        return ROWS_FREE
    return step.source.promise.on_other_rows().overwriting(
        settings.get("output_column_name") or settings["column_to_split"]
    )
