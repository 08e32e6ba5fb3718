"""Importing the Flowfile under test."""

import logging
import os
import sys
from pathlib import Path

_SKIP_FILLING = "FLOWFILE_SKIP_INIT_DB"


def import_flowfile(packages: list[str]) -> None:
    """`packages` are the folders at the front of `sys.path`, which take precedence over the installed release."""
    if packages:
        sys.dont_write_bytecode = True  # leave the user's checkout as it is
    logging.disable(logging.CRITICAL)

    os.environ[_SKIP_FILLING] = "1"
    import flowfile  # noqa: F401 - FlowFrame exports import it
    import flowfile_core
    from flowfile_core.database.connection import engine

    del os.environ[_SKIP_FILLING]
    if packages and not any(Path(flowfile_core.__file__).is_relative_to(folder) for folder in packages):
        raise ImportError(f"flowfile_core came from {flowfile_core.__file__}, not from {packages}")
    _fill_catalog()
    engine.dispose()  # an SQLite connection must not cross a fork


def _fill_catalog() -> None:
    """As the import would. The user is made first, since hashing a password for it takes a sixth of the start."""
    from flowfile_core.database.connection import get_db_context
    from flowfile_core.database.init_db import init_db
    from flowfile_core.database.models import User

    with get_db_context() as session:
        if session.query(User).first() is None:  # an older release cannot skip the filling
            session.add(User(username="local_user", hashed_password="", must_change_password=False))
            session.commit()
    init_db()
