"""Programs that some tests need, and that .ci/tools installs."""

import os
import shutil

import pytest


def require(*names):
    """The path of the first that is installed. A user may lack it; CI may not."""
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed; .ci/tools installs it")
    return path
