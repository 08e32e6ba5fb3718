"""The pytest plugin's entry point. It loads in every pytest run, so it imports nothing until a corpus is collected."""

import os
from pathlib import Path

import pytest

from parity.errors import InputError
from parity.ledger.corpus_folders import LEDGER, corpus_folders
from parity.testing.scoring import Scorer

_FOLDERS = pytest.StashKey[list[Path]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("parity", "Flowfile parity")
    group.addoption("--flowfile", metavar="FLOWFILE", help="the Flowfile to test, as for `parity check`")
    group.addoption(
        "--scoreboard", metavar="FILE", help="where to write the corpus results (default: reports/scoreboard.json)"
    )


def pytest_configure(config: pytest.Config) -> None:
    if flowfile := config.getoption("flowfile"):
        from parity.runner.shared_worker import FLOWFILE_VARIABLE
        from parity.runner.target import find_target

        if _taken_for_a_test_path(config, flowfile):
            raise pytest.UsageError(f"write --flowfile={flowfile}: pytest takes a separate word for a path to test")
        try:
            find_target(flowfile)
        except InputError as error:
            raise pytest.UsageError(str(error)) from error
        os.environ[FLOWFILE_VARIABLE] = str(Path(flowfile).resolve()) if Path(flowfile).is_dir() else flowfile
    if not hasattr(config, "workerinput"):  # under xdist, the controller alone keeps the score
        config.pluginmanager.register(Scorer(config))


def _taken_for_a_test_path(config: pytest.Config, flowfile: str) -> bool:
    """pytest looks for its configuration before it knows this option, and so may have looked in that folder."""
    here, arguments = config.invocation_params.dir, config.invocation_params.args
    configured_here = config.inipath is not None and here.is_relative_to(config.inipath.parent)
    elsewhere = Path(flowfile).is_dir() and not Path(flowfile).samefile(here)
    return "--flowfile" in arguments and elsewhere and not configured_here


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() not in (".yaml", ".yml", ".json") or file_path.name == LEDGER:
        return None
    stash = parent.config.stash
    if _FOLDERS not in stash:
        stash[_FOLDERS] = corpus_folders(parent.config.rootpath)
    folder = next((folder for folder in stash[_FOLDERS] if file_path.resolve().is_relative_to(folder)), None)
    if folder is None:
        return None
    from parity.testing.corpus_tests import FlowFile

    flow = file_path.resolve().relative_to(folder).as_posix()
    inside = file_path.is_relative_to(parent.config.rootpath) and "site-packages" not in file_path.parts
    name = file_path.relative_to(parent.config.rootpath).as_posix() if inside else f"corpus/{flow}"
    return FlowFile.from_parent(parent, path=file_path, nodeid=name, flow=flow, folders=stash[_FOLDERS])
