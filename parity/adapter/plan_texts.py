"""The oracle reads Polars' query plans as text, and would promise too much if that text changed unnoticed."""

import polars as pl

from parity.adapter.names import missing, spellings
from parity.oracle.experiment import PLAN_TEXTS


def check_plan_texts() -> None:
    for keeps_order, text in PLAN_TEXTS.items():
        plan = pl.LazyFrame({"a": [1]}).unique(maintain_order=keeps_order).explain()
        printed = [spelling for spelling in spellings(text) if spelling in plan]
        if not printed:
            raise missing(text, f"A query plan of Polars {pl.__version__}")
        PLAN_TEXTS[keeps_order] = printed[0]
