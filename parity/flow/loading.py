"""From a flow file to a case that is safe to run."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from parity.errors import InputError, blaming
from parity.flow import user_script
from parity.flow.case import Case
from parity.flow.gathering import gather
from parity.flow.home import Home
from parity.flow.instants import names_the_clock
from parity.flow.parsing import parse_flow
from parity.flow.paths import files_read, in_a_clone
from parity.flow.setup import Setup
from parity.flow.waiver_file import add_waivers, waiver_file_of
from parity.storage import read_data

FLOW_SUFFIXES = (".yaml", ".yml", ".json")
_NOT_FLOWS = ("ledger.yaml", "scoreboard.json", "finding.json", "passing.yaml")


def load_case(path: str | Path, setup: Setup | None = None) -> Case:
    """Read a flow that Flowfile saved as YAML or JSON. Raises InputError, which names the file and the cause."""
    path = Path(path)
    if path.suffix.lower() == ".flowfile":
        raise InputError(f"{path}: a .flowfile is a pickle, and opening it would run code; save the flow as YAML")
    data = read_data(path)
    with blaming(path):
        case = case_from_flow(data, path.parent, setup)
    if setup:  # so it is a user's own flow, and none of a corpus
        add_waivers(case, waiver_file_of(path))
    return case


def case_from_flow(data: Any, folder: Path, setup: Setup | None = None) -> Case:
    """Validate the content of a flow file. Relative input paths are looked up in `folder` first."""
    setup = setup or Setup()
    case = parse_flow(data)
    case.folder = folder.resolve()
    as_saved = case.copy() if setup.script else case
    setup.apply(case)
    gather(case, Home(setup.home), [case.folder, Path.cwd()])
    if setup.script and case.script:  # a finding knows where its script looks for the files that it carries
        case.script = replace(
            user_script.read_script(setup.script, Path(case.script.folder)), places=case.script.places
        )
    elif setup.script:
        user_script.attach(
            case,
            user_script.read_script(setup.script, case.folder),
            user_script.named_inputs(replace(as_saved, arguments=case.arguments)),
        )
        assert case.script
        case.script.places = in_a_clone(case.script.places, case.script.folder, setup.saved_in)
    elif case.script and not case.script.text:  # a finding refers to its script
        case.script.text = user_script.read_script(Path(case.script.file), case.folder).text
    if case.today is None and _reads_the_users_data(case) and names_the_clock([case.nodes, case.files]):
        case.today = date.today()  # on another day, a filter for recent rows would leave nothing to compare
    return case


def _reads_the_users_data(case: Case) -> bool:
    readers = [node for node in case.nodes if node.type == "read" and not files_read(case, node)]
    return bool(readers) or any("source" in spec for spec in case.files.values())


def case_from_program(program: list[str], flow: dict[str, Any] | None) -> Case | None:
    """`flow` is what a worker built from the program. The case has no nodes if Flowfile failed to build any."""
    if flow is None:
        return None
    case = case_from_flow(flow, Path.cwd()) if flow else Case([])
    settings = {"parameters": case.parameters} if case.parameters else {}
    return replace(case.renumbered(), settings=settings, program=program, folder=None)


def named_flows(names: Iterable[str]) -> list[str]:
    """With each folder that holds flows replaced by them."""
    flows = []
    for name in dict.fromkeys(names):
        inside = flow_files(Path(name)) if Path(name).is_dir() else []
        flows += [str(path) for path in inside] or [name]
    return flows


def flow_files(folder: Path) -> list[Path]:
    """The flow files below a folder. Ledgers, scoreboards and a repro's own input files are not flows."""
    return [path for path in sorted(folder.rglob("*")) if _is_flow_file(path, folder)]


def _is_flow_file(path: Path, folder: Path) -> bool:
    if path.suffix.lower() not in (*FLOW_SUFFIXES, ".flowfile") or path.name in _NOT_FLOWS:
        return False
    if any(part.startswith(".") for part in path.relative_to(folder).parts):
        return False
    carried = any(above.name in ("files", "out") and (above.parent / "flow.yaml").exists() for above in path.parents)
    return path.is_file() and not carried
