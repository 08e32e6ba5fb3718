"""A wheel holds only what pyproject.toml lists, and an editable install hides what the list lacks."""

import subprocess
import sys

import tomli
from helpers import ROOT

SETUP = tomli.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]


def test_every_module_and_data_file_is_shipped():
    for package, folder in SETUP["package-dir"].items():
        root = ROOT / folder
        data = set()
        for owner, patterns in SETUP["package-data"].items():
            inside = root.joinpath(*owner.removeprefix(package).split("."))
            data.update(path for pattern in patterns for path in inside.glob(pattern))
        for path in root.rglob("*"):
            if path.suffix == ".py":
                assert ".".join([package, *path.parent.relative_to(root).parts]) in SETUP["packages"]
            elif path.is_file() and "__pycache__" not in path.parts and not path.name.startswith("."):
                assert path in data


def test_the_command_line_and_the_plugin_load_nothing_heavy():
    probe = "import sys, parity.cli, parity.testing.plugin; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True).stdout.split()
    assert {"flowfile", "flowfile_core", "hypothesis", "polars", "pydantic"}.isdisjoint(loaded)
