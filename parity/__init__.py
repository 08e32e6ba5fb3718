"""Differential tests of Flowfile's engine against the Python that it exports."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from parity.assertion import ParityError, assert_parity
    from parity.case import Case
    from parity.loading import load_case

__all__ = ["Case", "ParityError", "assert_parity", "load_case"]

_HOMES = {"Case": "case", "ParityError": "assertion", "assert_parity": "assertion", "load_case": "loading"}


def __getattr__(name: str) -> Any:
    # Lazy, because the command line, the pytest plugin and the worker all import this package first.
    if name not in _HOMES:
        raise AttributeError(f"module 'parity' has no attribute {name!r}")
    return getattr(import_module(f"parity.{_HOMES[name]}"), name)
