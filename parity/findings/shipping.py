"""What is handed over with a checked export: its requirements and its two tests."""

import dis
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import metadata
from itertools import islice
from pathlib import Path
from types import CodeType

from packaging.utils import canonicalize_name

from parity.adapter.layout import MAIN
from parity.errors import InputError
from parity.findings.embedding import Embedding
from parity.findings.inventing import held_values, listed, parts_of
from parity.findings.recording import Recordings, recordings, spelled_parts
from parity.findings.repro_test import literal
from parity.flow import mirror
from parity.flow.case import Case
from parity.flow.code_reads import reading_calls
from parity.flow.setup import Setup
from parity.flow.user_script import compiled, named_inputs, read_script
from parity.flow.waiver_file import flow_digests
from parity.rendering import render
from parity.runner.client import KilledError, Worker, outcome_of
from parity.sides import Side
from parity.storage import read_data

ENTRY = "pipeline.py"
REQUIREMENTS = "requirements.txt"
TEST = "test_pipeline.py"
STANDALONE = "test_standalone.py"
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


def companions(
    flow: Path, out: Path, setup: Setup, case: Case, as_handed_over: Callable[[str], Case], worker: Worker
) -> tuple[dict[str, str], list[str]]:
    """The files that go beside an export, once its own are in the folder `out`, and what to say of them."""
    packages = requirements(out, worker)
    files = {REQUIREMENTS: "".join(f"{package}\n" for package in packages)}
    lines = list(_needs_in_production(case, packages))
    path = os.path.relpath(flow.resolve(), out.resolve())
    real = list(_handed_over(case))
    try:
        found = recordings(worker.admit(lambda: as_handed_over(str(flow))), worker)
    except (InputError, KilledError) as error:
        lines.append(f"There is no {STANDALONE}: {error}.")
    else:
        samples = [one.case for one in found.samples]
        assert samples[0].script
        values = {"flow": path, "digests": flow_digests(flow), "program": Path(samples[0].script.file).name}
        values["sets"] = literal([one.inputs for one in (*found.samples, *found.edges)])
        files[STANDALONE] = render("test_standalone.py.j2", embed=Embedding().of, **values)
        lines += _limits_of_the_test(found, worker)
        if spelled := sorted(spelled_parts(samples[0]) & {part for one in samples for part in _in_files(one)}):
            real.append(listed("cells that the flow spells out", spelled))
    files[TEST] = render(
        "test_script.py.j2", arguments=_arguments(flow, path, setup), has_a_standalone=STANDALONE in files
    )
    return files, [*lines, *(f"Of your real values, {out} holds {line}" for line in real)]


def _limits_of_the_test(found: Recordings, worker: Worker) -> Iterator[str]:
    if gaps := sorted(set.intersection(*(one.gaps for one in (*found.samples, *found.edges)))):
        yield f"On its invented rows, {STANDALONE} cannot compare {', '.join(gaps)}."
    outcomes = (outcome_of(worker.compare, one.case, Side.SCRIPT) for one in found.samples)
    if cause := next((outcome.cause for outcome in outcomes if outcome.verdict.diverges), None):
        yield f"{STANDALONE} fails on its invented rows: {cause.describe()}"
    if found.differs:
        yield f"The script differs from the engine on edge cases that {STANDALONE} leaves out: see `parity fuzz`."


def _handed_over(case: Case) -> Iterator[str]:
    """The script holds manual inputs and defaults, and the live test the arguments."""
    for held in held_values(case):
        if (held.is_in_script or held.holder is case.arguments) and any(map(parts_of, texts := held.texts)):
            yield listed(held.name, texts)


def _in_files(case: Case) -> list[str]:
    return parts_of(*(text for held in held_values(case) if not held.is_in_script for text in held.texts))


def _arguments(flow: Path, path: str, setup: Setup) -> str:
    """Those of `assert_parity` in the live test."""
    folder = str(flow.parent.resolve())
    names_its_folder = folder in str([read_data(flow), setup.params])
    options = {"params": dict(setup.params), "engine": setup.engine, "saved_in": names_its_folder and folder}
    given = [f"{name}={value!r}" for name, value in options.items() if value]
    return ", ".join([f"HERE / {path!r}", f"script=HERE / {ENTRY!r}", *given])


def requirements(folder: Path, worker: Worker) -> list[str]:
    """The installed packages that the script and its own modules import, each with the version that was tried."""
    elsewhere = worker.target.polars
    path = sys.path if elsewhere is None else [elsewhere.folder] if elsewhere.folder else []
    providers = metadata.packages_distributions()
    modules = _foreign_modules(folder) - sys.stdlib_module_names
    names = {module: str(canonicalize_name(providers.get(module, [module])[0])) for module in modules}
    found = [one for name in names.values() for one in islice(metadata.distributions(name=name, path=path), 1)]
    tried = {str(canonicalize_name(one.name)): one.version for one in found}
    # pip would fetch a stranger's package for a module that is not installed, or is installed from a checkout.
    own = {canonicalize_name(one.name) for one in found if '"dir_info"' in (one.read_text("direct_url.json") or "")}
    pins = {name: "" for module, name in names.items() if module in providers or module in _BEHIND_A_CALL.values()}
    pins = {name: version for name, version in (pins | tried).items() if name not in own}
    pins |= {"polars": worker.about.script_polars} | (
        {"flowfile": worker.about.version} if "flowfile" in modules else {}
    )
    return [f"{name}=={version}" if version else name for name, version in sorted(pins.items())]


def _foreign_modules(folder: Path) -> set[str]:
    modules, files = set(), [folder / ENTRY, *folder.glob(MAIN)]
    for file in files:
        for module in _imported(file):
            own = [one for place in {folder, file.parent} for one in _files_of(module, place)]
            files += [one for one in own if one not in files]
            modules |= set() if own else {module}
    return modules


def _files_of(module: str, folder: Path) -> list[Path]:
    return [*folder.glob(f"{module}.py"), *folder.glob(f"{module}/**/*.py")]


def _imported(file: Path) -> Iterator[str]:
    pending = []
    with suppress(InputError):  # the check has reported it
        script = read_script(file, file.parent)
        pending.append(compiled(script.text, script.file))
    for code in pending:
        pending += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
        imported = (step.argval for step in dis.get_instructions(code) if step.opname == "IMPORT_NAME")
        yield from (name.partition(".")[0] for name in imported if name)
        yield from (_BEHIND_A_CALL[name] for name in code.co_names if name in _BEHIND_A_CALL)
        yield from (engine for engine in _EXCEL_ENGINES if engine in code.co_consts)


def _needs_in_production(case: Case, packages: list[str]) -> Iterator[str]:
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
