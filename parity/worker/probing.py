"""How far the rows of a case get, and how they stand to its conditions. Only the engine runs."""

from contextlib import suppress
from functools import lru_cache

import polars as pl

from parity.adapter.graphs import as_expression
from parity.failure import CAUGHT
from parity.flow.case import Port
from parity.oracle.frames import as_numbers, row_hashes
from parity.outcome import Condition, Probe
from parity.worker.running.engine import EngineRun

_DIGITS = 10  # of a float. The later ones can change from run to run


def probe(engine: EngineRun, conditions: list[Condition]) -> Probe:
    found, finals = Probe(), engine.case.finals()
    for node in engine.case.nodes:
        if node in finals or node.kind in ("filter", "join") or node.traits.holds_code:
            with suppress(*CAUGHT):
                frame = engine.frame(Port(node.id)).with_columns(pl.selectors.float().round_sig_figs(_DIGITS))
                found.digests[node.id] = int(row_hashes(frame, frame.columns).sum())
    for condition in conditions:
        with suppress(*CAUGHT):  # as where its node fails, or lies behind a closed gate
            frame = engine.frame(engine.case.node(condition.node).inputs[0].source)
            if condition.kind != "rounding":
                met = _rows_that_meet(condition, frame, engine)
                found.truths.update({(condition, True): met, (condition, False): frame.height - met})
            sides = frame.select(left=_expression(condition.left), right=_expression(condition.right))
            found.margins[condition] = _margins(*sides)
    return found


_expression = lru_cache(maxsize=1_024)(as_expression)


def _rows_that_meet(condition: Condition, frame: pl.DataFrame, engine: EngineRun) -> int:
    if condition.kind == "filter":
        return engine.frame(Port(condition.node)).height
    return frame.filter(_expression(condition.text)).height


def _margins(left: pl.Series, right: pl.Series) -> list[float]:
    if left.dtype.is_temporal() or right.dtype.is_temporal():
        left, right = (one.str.to_datetime() if one.dtype == pl.String else one for one in (left, right))
        left, right = (one.dt.replace_time_zone(None) if one.dtype == pl.Datetime else one for one in (left, right))
        left, right = left.dt.epoch("ms"), right.dt.epoch("ms")
    margins = as_numbers(left) - as_numbers(right)
    return margins.filter(margins.is_finite()).round_sig_figs(_DIGITS).to_list()
