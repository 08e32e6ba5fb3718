"""What is handed over with a checked export: its requirements and its test."""

import dis
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from types import CodeType

from packaging.utils import canonicalize_name

from parity.flow import mirror
from parity.flow.case import Case
from parity.flow.code_reads import reading_calls
from parity.flow.setup import Setup
from parity.flow.user_script import named_inputs
from parity.rendering import render
from parity.runner.client import Worker

ENTRY = "pipeline.py"
REQUIREMENTS = "requirements.txt"
TEST = "test_pipeline.py"
# What Polars imports only once one of these is called.
_BEHIND_A_CALL = {
    "read_excel": "fastexcel",
    "write_excel": "xlsxwriter",
    "read_delta": "deltalake",
    "scan_delta": "deltalake",
    "write_delta": "deltalake",
    "to_arrow": "pyarrow",
    "to_pandas": "pandas",
}
_EXCEL_ENGINES = ("openpyxl", "xlsx2csv")


def companions(flow: Path, out: Path, setup: Setup, files: Iterable[str], worker: Worker) -> dict[str, str]:
    """The files that go beside an export, once its own `files` are in the folder `out`."""
    sources = [(out / name).read_bytes() for name in files if name.endswith(".py")]
    own_modules = {Path(name).parts[0].removesuffix(".py") for name in files}
    packages = requirements(sources, own_modules, worker)
    return {REQUIREMENTS: "".join(f"{package}\n" for package in packages), TEST: holding_test(flow, out, setup)}


def requirements(sources: Iterable[bytes], own_modules: set[str], worker: Worker) -> list[str]:
    """The packages that the sources import, each with the version that was tried wherever that is known."""
    modules = {module for source in sources for module in _imported(source)} - own_modules - sys.stdlib_module_names
    providers = metadata.packages_distributions()
    names = {canonicalize_name(providers.get(module, [module])[0]) for module in modules}
    elsewhere = worker.target.polars
    path = sys.path if elsewhere is None else [elsewhere.folder] if elsewhere.folder else []
    found = [metadata.distributions(name=name, path=path) for name in names]
    tried = {str(canonicalize_name(one.name)): one.version for several in found for one in reversed(list(several))}
    tried |= {"polars": worker.about.script_polars, "flowfile": worker.about.version}
    return [f"{name}=={tried[name]}" if name in tried else name for name in sorted(names)]


def _imported(source: bytes) -> Iterator[str]:
    """From the compiled code, since the syntax tree of a long inline table takes seconds to build."""
    pending = []
    with suppress(SyntaxError, ValueError):  # the check has reported it
        pending.append(compile(source, ENTRY, "exec", dont_inherit=True))
    for code in pending:
        pending += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
        imported = (step.argval for step in dis.get_instructions(code) if step.opname == "IMPORT_NAME")
        yield from (name.partition(".")[0] for name in imported if name)
        yield from (_BEHIND_A_CALL[name] for name in code.co_names if name in _BEHIND_A_CALL)
        yield from (engine for engine in _EXCEL_ENGINES if engine in code.co_consts)


def holding_test(flow: Path, out: Path, setup: Setup) -> str:
    """A pytest file that holds the script beside it against the flow."""
    arguments = [f"HERE / {os.path.relpath(flow.resolve(), out.resolve())!r}", f"script=HERE / {ENTRY!r}"]
    if setup.params:
        arguments.append(f"params={dict(setup.params)!r}")
    if setup.engine:
        arguments.append(f"engine={setup.engine!r}")
    return render("test_script.py.j2", arguments=", ".join(arguments))


def needs_in_production(case: Case, packages: list[str]) -> Iterator[str]:
    if others := [package for package in packages if package.partition("==")[0] != "polars"]:
        yield f"Besides Polars, the script needs {', '.join(others)}."
    read = [call.path for node in case.nodes for call in reading_calls(mirror.code_of(case, node)) if call.path]
    read += named_inputs(case).values()
    read = [path.removeprefix(f"{case.folder}/") for path in read]
    relative = [path for path in (*read, *case.mirrored.values()) if not path.startswith(("/", "~", mirror.DISK))]
    if relative:
        yield f"Run it in {case.folder}, since it names {relative[0]} by a relative path."
    if any(spec["format"] in ("catalog", "api", "s3") or "connection" in spec for spec in case.files.values()):
        yield "It needs the catalog and the connections of your Flowfile home."
