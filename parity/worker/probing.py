"""How far the rows of a case get, and how they stand to its conditions. Only the engine runs."""

from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache

import polars as pl

from parity.adapter.graphs import as_expression
from parity.failure import CAUGHT
from parity.flow.case import Case, Port
from parity.oracle.experiment import result_of
from parity.oracle.frames import as_numbers, row_hashes
from parity.outcome import Condition, Probe
from parity.worker.running.engine import EngineRun, all_ports

_DIGITS = 10  # of a float. The later ones can change from run to run

Frames = dict[Port, pl.DataFrame]


class Prober:
    """Opening and running a flow cost most, so the nodes of one run are called again on other rows."""

    def __init__(self, engine: EngineRun) -> None:
        self._engine, self._code = engine, cache(engine.code)

    def can_run(self, case: Case) -> bool:
        """Whether the case differs in nothing but the files that its readers read, and each node can run alone."""
        own = self._engine.case
        has_plain_sources = all(node.inputs or node.kind in ("read", "manual_input") for node in own.nodes)
        needs_the_engine = any(node.traits.needs_the_engine for node in own.nodes)
        return has_plain_sources and not needs_the_engine and replace(case, files={}) == replace(own, files={})

    def frames(self, case: Case) -> Frames:
        frames: Frames = {}
        for port in all_ports(case):
            if case is self._engine.case:
                frame = self._engine.value(port)
            else:
                sources = [edge.source for edge in case.node(port.node).inputs]
                inputs = [frames[source] for source in sources if source in frames]
                frame = result_of(self._code(port), inputs) if len(inputs) == len(sources) else None
            frames |= {port: frame} if isinstance(frame, pl.DataFrame) else {}
        return frames


def probe(case: Case, frames: Frames, conditions: list[Condition]) -> Probe:
    found, finals = Probe(), case.finals()
    for node in case.nodes:
        if node in finals or node.kind in ("filter", "join") or node.traits.holds_code:
            with suppress(*CAUGHT):
                frame = frames[Port(node.id)].with_columns(pl.selectors.float().round_sig_figs(_DIGITS))
                found.digests[node.id] = int(row_hashes(frame, frame.columns).sum())
    for condition in conditions:
        with suppress(*CAUGHT):  # as where its node fails, or lies behind a closed gate
            frame = frames[case.node(condition.node).inputs[0].source]
            if condition.kind in ("comparison", "filter"):
                is_basic = condition.kind == "filter"
                met = (frames[Port(condition.node)] if is_basic else frame.filter(_expression(condition.text))).height
                found.truths.update({(condition, True): met, (condition, False): frame.height - met})
            sides = frame.select(left=_expression(condition.left), right=_expression(condition.right))
            found.margins[condition] = _margins(*sides)
    return found


_expression = lru_cache(maxsize=1_024)(as_expression)


def _margins(left: pl.Series, right: pl.Series) -> list[float]:
    if left.dtype.is_temporal() or right.dtype.is_temporal():
        left, right = (one.str.to_datetime() if one.dtype == pl.String else one for one in (left, right))
        left, right = (one.dt.replace_time_zone(None) if one.dtype == pl.Datetime else one for one in (left, right))
        left, right = left.dt.epoch("ms"), right.dt.epoch("ms")
    margins = as_numbers(left) - as_numbers(right)
    return margins.filter(margins.is_finite()).round_sig_figs(_DIGITS).to_list()
