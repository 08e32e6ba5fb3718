"""Importing the Flowfile under test, and making sure that it has every name which the harness needs."""

import logging
import os
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

from packaging.version import Version

from parity import adapter
from parity.adapter import about, catalog, names, plan_texts

_SKIP_FILLING = "FLOWFILE_SKIP_INIT_DB"


def declared_names() -> list[names.Name]:
    for module in pkgutil.iter_modules(adapter.__path__):
        import_module(f"{adapter.__name__}.{module.name}")
    return names.DECLARED


def import_flowfile(packages: list[str], plugin: str | None) -> None:
    """`packages` are the folders at the front of `sys.path`, which take precedence over the installed release."""
    if packages:
        sys.dont_write_bytecode = True  # leave the user's checkout as it is
    logging.disable(logging.CRITICAL)

    os.environ[_SKIP_FILLING] = "1"
    import flowfile  # noqa: F401 - FlowFrame exports import it
    import flowfile_core

    del os.environ[_SKIP_FILLING]
    if packages and not any(Path(flowfile_core.__file__).is_relative_to(folder) for folder in packages):
        raise ImportError(f"flowfile_core came from {flowfile_core.__file__}, not from {packages}")
    names.load_plugin(plugin)
    plan_texts.rename_plan_texts()
    release = Version(about.version())
    for name in declared_names():
        if not name.optional and release >= Version(name.since):
            _ = name.value
    catalog.fill_new_catalog()
