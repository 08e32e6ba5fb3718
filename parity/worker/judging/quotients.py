"""The two results that Polars has for one division.

It divides a single row exactly, and multiplies several by the reciprocal of a constant divisor. So the last digit of a
quotient depends on how the rows fall into batches, which changes with the plan and with the number of cores.
"""

from functools import partial

import polars as pl

from parity.flow.case import Port
from parity.flow.formula_text import divisors, draws_at_random
from parity.oracle.experiment import Code, result_of
from parity.worker.running.engine import EngineRun

_ROW_BY_ROW = ("formula", "multi_field_formula", "filter")  # no row's result depends on another row


def batchings(engine: EngineRun, port: Port) -> list[Code]:
    """A node's code for small batches and for large ones. Empty if both give the same on the engine's rows."""
    node = engine.case.node(port.node)
    if node.kind not in _ROW_BY_ROW or draws_at_random(node.settings) or not (texts := divisors(node.settings)):
        return []
    if not (engine.model.has_frame(port) and engine.model.has_frame(node.inputs[0].source)):
        return []
    code = engine.code(port)
    both: list[Code] = [partial(_one_row_at_a_time, code), partial(_in_one_batch, code, " ".join(texts))]
    small, large = (result_of(one, [engine.frame(node.inputs[0].source)]) for one in both)
    return [] if small is None or large is None or small.equals(large) else both


def _one_row_at_a_time(code: Code, frames: list[pl.DataFrame]) -> pl.DataFrame:
    with pl.Config(streaming_chunk_size=1):
        return code([frames[0].lazy()]).lazy().collect(engine="streaming")


def _in_one_batch(code: Code, divisor_text: str, frames: list[pl.DataFrame]) -> pl.DataFrame:
    """Each row comes twice, so that none is alone. A divisor with one value is a constant, as a join can leave it."""
    twice = pl.concat([frames[0], frames[0]], rechunk=True)
    constants = [
        pl.lit(column[0], column.dtype).alias(column.name)
        for column in twice
        if f"[{column.name}]" in divisor_text and column.dtype.is_numeric() and column.n_unique() == 1
    ]
    result = code([twice.with_columns(constants)]).lazy().collect()
    return result.head(result.height // 2)
