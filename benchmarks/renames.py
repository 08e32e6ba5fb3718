"""Renames each name of Flowfile that the adapter uses, one at a time, and sees what the harness makes of it.

Right are the same verdicts as before, or the error that gives exit status 3 and names it. A plugin must then restore
the verdicts. A word that Python, a dependency, a flow file or a custom node uses too, such as `path`, cannot be
replaced harmlessly. For such a word, the adapter is made to expect another one, which comes to the same lookup.

python benchmarks/renames.py [WORD]...
"""

import compileall
import py_compile
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

import click
from faults import FaultyCopy

import parity
from parity.adapter.layout import DEPENDENCIES, FUNCTION
from parity.adapter.startup import declared_names
from parity.cli.options import jobs_option
from parity.errors import MissingNameError
from parity.outcome import Request
from parity.runner.client import Worker
from parity.runner.parallel import in_parallel
from parity.runner.target import Target, find_target
from parity.sides import EXPORTERS, ROUND_TRIPS, Side
from parity.strategies.graphs import flows
from parity.strategies.nodes import custom
from parity.strategies.recipes import Aim, Recipe, weights_for
from parity.strategies.seeded import example

SOURCE = Path(parity.__file__).parent
SAME, RESTORED = "the same verdicts", "exit 3, and the plugin restores the verdicts"
# For the words in each module of the adapter: the node types whose flows make use of them.
_NODE_TYPES = {
    "graphs": ["gate", "polars_code"],
    "drafts": ["custom_node"],
    "catalog": ["catalog_writer", "database_reader", "custom_node", "apply_model", "rest_api_reader"],
}
_OF_THE_CLOUD = re.compile("cloud|aws|storage_type|auth_method|endpoint|connection_name", re.IGNORECASE)
_EXPECTING = """
from parity.adapter.startup import declared_names

for name in declared_names():
    package, *words = name.path.split(".")
    name.path = ".".join([package, *({old!r} if word == {new!r} else word for word in words)])
"""


def adapter_words() -> list[str]:
    return sorted({FUNCTION, *(word for name in declared_names() for word in name.path.split(".")[1:])})


def _is_in(word: str, *files: Path) -> bool:
    return any(re.search(rf"\b{word}\b", file.read_text()) for file in files)


def is_flowfiles_own(word: str) -> bool:
    if word == FUNCTION:
        return True
    is_compound = re.search("[a-z]_[a-z]|[a-z][A-Z]|[A-Z]_[A-Z]", word)
    stored = [*SOURCE.glob("flow/*.py"), SOURCE / "runner/newest_release.json", Path(custom.__file__)]
    of_a_dependency = any(name.path.startswith(DEPENDENCIES) and word in name.path for name in declared_names())
    return bool(is_compound) and not (word.startswith("aws_") or of_a_dependency) and not _is_in(word, *stored)


def verdicts(target: Target, word: str) -> dict[object, object]:
    """On flows that are drawn with this very Flowfile, and that make use of the word."""
    modules = [file.stem for file in SOURCE.glob("adapter/*.py") if _is_in(word, file)]
    types = ["pivot", *(name for module in modules for name in _NODE_TYPES.get(module, []))]
    types += ["cloud_storage_reader"] if _OF_THE_CLOUD.search(word) else []
    found: dict[object, object] = {}
    with Worker(target) as worker:
        recipe = Recipe(worker.peek, weights_for(worker.about))
        cases = {name: example(flows(recipe, Aim(fan=name, features=["nulls"])), 1) for name in dict.fromkeys(types)}
        checks = [(name, case, (Side.POLARS, Side.FLOWFRAME)) for name, case in cases.items()]
        checks.append(("pivot", cases["pivot"], (*EXPORTERS, Side.SCHEMA)))
        if "round_trips" in modules:
            checks.append(("pivot", cases["pivot"], ROUND_TRIPS))
        if "remote_engine" in modules:
            checks.append(("remote", replace(cases["pivot"], settings={"execution_location": "remote"}), EXPORTERS))
        if "introspection" in modules:
            found["methods"] = len(worker.api)
        for name, case, sides in checks:
            for side, outcome in worker.compare(case, Request(sides)).outcomes.items():
                found[name, str(side)] = str(outcome.verdict), outcome.compared
    return found


@contextmanager
def renamed_in(folder: Path, old: str, new: str) -> Iterator[None]:
    """In every Python file, and in the names of modules and packages."""

    def rename(before: str, after: str) -> None:
        for file in folder.rglob("*.py"):
            if before in (text := file.read_text(encoding="utf-8")):
                file.write_text(re.sub(rf"\b{before}\b", after, text), encoding="utf-8")
        for path in sorted([*folder.rglob(before), *folder.rglob(f"{before}.py")], reverse=True):
            path.rename(path.with_name(path.name.replace(before, after)))
        compileall.compile_dir(folder, quiet=2, invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)

    rename(old, new)
    try:
        yield
    finally:
        rename(new, old)


def outcome_of_renaming(folder: Path, word: str, before: dict[object, object]) -> str:
    is_real = is_flowfiles_own(word)
    old, new = (word, f"{word}_now") if is_real else (f"{word}_once", word)
    expecting = "" if is_real else _EXPECTING.format(old=old, new=new)

    def differences(plugin_text: str) -> dict[object, object]:
        (plugin := folder / "plugin.txt").write_text(plugin_text)
        now = verdicts(replace(find_target(str(folder)), plugin=str(plugin)), word)
        return {key: value for key, value in now.items() if before[key] != value}

    with renamed_in(folder, old, new) if is_real else nullcontext():
        try:
            return f"WRONG: {wrong}" if (wrong := differences(expecting)) else SAME
        except MissingNameError as error:
            if repr(old) not in str(error):
                return f"WRONG: the error does not name it: {error}"
        wrong = differences(f"{expecting}\nRENAMED = {{{old!r}: {new!r}}}\n")
        return f"WRONG with the plugin: {wrong}" if wrong else RESTORED


@click.command(help=__doc__)
@click.argument("words", nargs=-1)
@jobs_option
def main(words: tuple[str, ...], jobs: int) -> None:
    before: dict[object, object] = {}
    for word in (
        "FlowGraph",
        "aws_region",
        "push_notebook",
        "OFFLOAD_TO_WORKER",
        "GroupByFrame",
    ):  # one for each module
        before |= verdicts(Target(), word)

    def measure(copy: FaultyCopy, word: str) -> tuple[str, str]:
        try:
            outcome = outcome_of_renaming(copy.folder, word, before)
        except Exception as error:
            outcome = f"WRONG: {error!r:.300}"
        how = "renamed in Flowfile" if is_flowfiles_own(word) else "expected otherwise"
        click.echo(f"{word} ({how}): {outcome}")
        return how, outcome

    with tempfile.TemporaryDirectory() as scratch:
        copies = [FaultyCopy(Path(scratch, str(job))) for job in range(jobs)]
        counts = Counter(in_parallel(measure, copies, words or adapter_words()))
    for (how, outcome), count in sorted(counts.items()):
        click.echo(f"{count:>4} {how}: {outcome}")
    raise SystemExit(any(outcome not in (SAME, RESTORED) for _, outcome in counts))


if __name__ == "__main__":
    main()
