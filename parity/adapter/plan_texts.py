"""The oracle reads Polars' query plans as text, and would promise too much if that text changed unnoticed."""

import polars as pl

from parity.adapter.names import missing, spellings
from parity.oracle.experiment import PLAN_TEXTS


def rename_plan_texts() -> None:
    """Before any fork, so that the plugin's texts hold in all of them."""
    PLAN_TEXTS.update({keeps_order: spellings(text)[0] for keeps_order, text in PLAN_TEXTS.items()})


def check_plan_texts() -> None:
    for keeps_order, text in PLAN_TEXTS.items():
        if text not in pl.LazyFrame({"a": [1]}).unique(maintain_order=keeps_order).explain():
            raise missing(text, f"A query plan of Polars {pl.__version__}")
