"""Differential tests of Flowfile's engine against the Python that it exports."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from parity.flow.case import Case
    from parity.flow.loading import load_case
    from parity.testing.assertion import ParityError, assert_parity

__all__ = ["Case", "ParityError", "assert_parity", "load_case"]

_HOMES = {
    "Case": "flow.case",
    "ParityError": "testing.assertion",
    "assert_parity": "testing.assertion",
    "load_case": "flow.loading",
}


def __getattr__(name: str) -> Any:
    # Lazy, because the command line, the pytest plugin and the worker all import this package first.
    if name not in _HOMES:
        raise AttributeError(f"module 'parity' has no attribute {name!r}")
    return getattr(import_module(f"parity.{_HOMES[name]}"), name)
