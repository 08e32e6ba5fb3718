"""Importing the Flowfile under test."""

import logging
import sys
from pathlib import Path


def import_flowfile(packages: list[str]) -> None:
    """`packages` are the folders at the front of `sys.path`, which take precedence over the installed release."""
    if packages:
        sys.dont_write_bytecode = True  # leave the user's checkout as it is
    logging.disable(logging.CRITICAL)

    import flowfile  # noqa: F401 - FlowFrame exports import it
    import flowfile_core
    from flowfile_core.database.connection import engine

    if packages and not any(Path(flowfile_core.__file__).is_relative_to(folder) for folder in packages):
        raise ImportError(f"flowfile_core came from {flowfile_core.__file__}, not from {packages}")
    engine.dispose()  # an SQLite connection must not cross a fork
