"""The pytest plugin's entry point. It loads in every pytest run, so it does nothing until our corpus is collected."""

import os
from collections.abc import Generator
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from pathlib import Path

import pytest

from parity.errors import InputError
from parity.testing.scoring import Scorer

# Each is --parity-NAME, and also --NAME where the project has no such option of its own.
_OPTIONS = {
    "flowfile": ("FLOWFILE", "the Flowfile to test, as for `parity check`"),
    "polars": ("VERSION|PYTHON", "where to run the Polars script, as for `parity check`"),
    "scoreboard": ("FILE", "where to write the corpus results (default: reports/scoreboard.json)"),
}
_FLOW_SUFFIXES = (".yaml", ".yml", ".json")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("parity", "Flowfile parity")
    for name, (metavar, text) in _OPTIONS.items():
        group.addoption(f"--parity-{name}", metavar=metavar, help=f"{text}; --{name} for short")
    text = "a scoreboard of the head; a row that is there as this ledger expects it is taken over, and not run"
    group.addoption("--parity-after", metavar="FILE", type=Path, help=text)


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(parser: pytest.Parser, args: list[str]) -> Generator[None, None, None]:
    """A short name is added only if it is given and no one else knows it, when pytest would otherwise refuse to run."""
    yield
    if not any(word.startswith(f"--{name}") for word in args for name in _OPTIONS):
        return
    unknown = {word.partition("=")[0] for word in parser.parse_known_and_unknown_args(args)[1]}
    for name, (metavar, _) in _OPTIONS.items():
        if f"--{name}" in unknown:
            parser.getgroup("parity").addoption(f"--{name}", dest=f"parity_{name}", metavar=metavar)


def pytest_configure(config: pytest.Config) -> None:
    flowfile, polars = config.getoption("parity_flowfile"), config.getoption("parity_polars")
    if flowfile or polars:
        _choose_target(config, flowfile, polars)
    if not hasattr(config, "workerinput"):  # under xdist, the controller alone keeps the score
        config.pluginmanager.register(Scorer(config))


def _choose_target(config: pytest.Config, flowfile: str | None, polars: str | None) -> None:
    from parity.runner.shared_worker import FLOWFILE_VARIABLE, POLARS_VARIABLE
    from parity.runner.target import find_target

    for value in filter(None, (flowfile, polars)):
        if option := _taken_for_a_test_path(config, value):
            raise pytest.UsageError(f"write {option}={value}: pytest takes a separate word for a path to test")
    with _as_usage_error():
        find_target(flowfile, polars)
    for variable, name in ((FLOWFILE_VARIABLE, flowfile), (POLARS_VARIABLE, polars)):
        if name:
            # Not resolved: a virtual environment's Python is a link to one that has other packages.
            os.environ[variable] = os.path.abspath(name) if os.path.exists(name) else name


def _taken_for_a_test_path(config: pytest.Config, value: str) -> str | None:
    """The option whose value led pytest astray: it looks for its configuration before it knows our options."""
    here, words = config.invocation_params.dir, config.invocation_params.args
    configured_here = config.inipath is not None and here.is_relative_to(config.inipath.parent)
    if configured_here or not os.path.exists(value) or here.samefile(value):
        return None
    ours = [f"--{prefix}{name}" for name in _OPTIONS for prefix in ("", "parity-")]
    return next((word for word, following in pairwise(words) if word in ours and following == value), None)


@contextmanager
def _as_usage_error() -> Generator[None, None, None]:
    try:
        yield
    except InputError as error:
        raise pytest.UsageError(str(error)) from error


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    is_flow = file_path.suffix.lower() in _FLOW_SUFFIXES
    if not is_flow and file_path.name != "__init__.py":
        return None
    from parity.check.accepted import FOLDER as ACCEPTED
    from parity.ledger.corpus_folders import LEDGER, bundled_corpus

    folders, path = _corpus_folders(parent.config), file_path.resolve()
    if path == bundled_corpus() / "__init__.py":  # so the properties come with the bundled corpus as a whole
        from parity.testing.properties import GENERATED, Properties

        return Properties.from_parent(parent, path=file_path, name="generated", nodeid=GENERATED, folders=folders)
    folder = next((folder for folder in folders if path.is_relative_to(folder)), None)
    if folder is None or not is_flow or file_path.name == LEDGER or path.parent.name == ACCEPTED:
        return None
    from parity.testing.corpus_tests import FlowFile

    flow = path.relative_to(folder).as_posix()
    name = _case_name(file_path, flow, parent.config.rootpath)
    return FlowFile.from_parent(parent, path=file_path, nodeid=name, flow=flow, folders=folders)


@cache
def _corpus_folders(config: pytest.Config) -> list[Path]:
    from parity.ledger.corpus_folders import corpus_folders

    with _as_usage_error():
        return corpus_folders(config.rootpath)


def _case_name(path: Path, flow: str, root: Path) -> str:
    """The same on every machine, wherever the package is installed."""
    if path.is_relative_to(root) and "site-packages" not in path.parts:
        return path.relative_to(root).as_posix()
    return f"corpus/{flow}"
