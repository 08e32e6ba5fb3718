"""What an exported test does with one set of inputs. It embeds this, and has only the script's own packages."""

import ctypes
import datetime
import io
import os
import shutil
import sys
import tokenize
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from xml.etree import ElementTree

import polars as pl

from parity.adapter.layout import ENTRY
from parity.failure import Failure
from parity.flow.shapes import InputSet, Recorded
from parity.flow.tables import to_frame
from parity.oracle.compare import first_breach
from parity.oracle.frames import CELLS, without_objects
from parity.oracle.waivers import by_value, with_waivers
from parity.worker.judging.written_tables import promise_for, with_unsigned_zeros
from parity.worker.running.overlay import Overlay
from parity.worker.running.redirection import begin
from parity.worker.running.scripts import UNNAMED, Script, run_script
from parity.worker.stores.written_files import SETTINGS, Tables, read_file


def problems_on(inputs: InputSet, script: Path, folder: Path, home: Path) -> list[str] | None:
    """For a process of its own. The script runs in `folder`, and each file that it changes is one below `home`.

    None if it cannot be kept from the real files here.
    """
    scratch = home / "work"
    overlay = Overlay(str(folder), str(scratch), str(home / "disk"), ("files",), str(home / "tmp"), home=str(home))
    scratch.mkdir()
    for real, place in inputs["places"].items():
        (scratch / place).parent.mkdir(parents=True, exist_ok=True)
        overlay.add(str(folder / real), str(scratch / place))
    for place, content in inputs["files"].items():
        (scratch / place).parent.mkdir(parents=True, exist_ok=True)
        (scratch / place).write_bytes(content)
    with tokenize.open(script) as file:
        text = file.read()
    with suppress(OSError):
        sys.modules["pyseccomp"] = _seccomp()
    if not begin(overlay):
        if any(Path(real).is_absolute() or ":" in real or ".." in Path(real).parts for real in inputs["places"]):
            return None
        for real, place in inputs["places"].items():
            if real != place and (scratch / place).is_dir():
                shutil.copytree(scratch / place, scratch / real, dirs_exist_ok=True)
            elif real != place and place in inputs["files"]:
                (scratch / real).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(scratch / place, scratch / real)
        within = script.relative_to(folder) if script.is_relative_to(folder) else script.name
        script, folder = scratch / within, scratch
    os.chdir(folder)
    sys.addaudithook(_refuse_to_connect)
    if inputs["now"]:
        _stop_the_clock(datetime.datetime.fromisoformat(inputs["now"]))
    returned = run_script(Script({ENTRY: text}, inputs["arguments"], [], origin=str(script)))
    if returned.failure:
        return [f"the script fails: {returned.failure}"]
    outputs = inputs["outputs"]
    return [f"{one['name']}: {problem}" for one in outputs for problem in _problems_at(one, returned.frames, scratch)]


def _seccomp() -> Any:
    """As much of the package pyseccomp as the redirection uses."""
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(library.seccomp_init(allow := 0x7FFF0000))
    calls = SimpleNamespace(ALLOW=allow, TRACE=0x7FF00000.__or__, ERRNO=0x50000.__or__, Arch=SimpleNamespace(NATIVE=0))
    calls.resolve_syscall = lambda _, name: library.seccomp_syscall_resolve_name(name.encode())
    calls.add_rule = lambda action, name: library.seccomp_rule_add(rules, action, calls.resolve_syscall(0, name), 0)
    calls.load = lambda: library.seccomp_load(rules) and sys.exit("the script's paths cannot be redirected")
    calls.SyscallFilter = lambda _: calls
    return calls


def _refuse_to_connect(event: str, _: object) -> None:
    if event == "socket.connect":
        raise ConnectionRefusedError("this test contacts no service")


def _stop_the_clock(instant: datetime.datetime) -> None:
    class LikeItsBase(type):
        def __instancecheck__(cls, value: object) -> bool:
            return isinstance(value, cls.__mro__[1])

    def now(zone: datetime.tzinfo | None = None) -> datetime.datetime:
        return instant.astimezone(zone) if zone else instant

    pl.select(pl.lit(instant), day=instant.date()).rows()  # Polars looks up the real types once, on first use
    readings: dict[type, dict[str, Any]] = {
        datetime.datetime: {"now": now, "today": now},
        datetime.date: {"today": instant.date},
    }
    for kind, own in readings.items():
        stopped = LikeItsBase(kind.__name__, (kind,), {name: staticmethod(read) for name, read in own.items()})
        setattr(datetime, kind.__name__, stopped)


def _problems_at(output: Recorded, frames: dict[int, pl.DataFrame | Failure | None], scratch: Path) -> Iterator[str]:
    given, waivers = output["frame"], output["waivers"]
    frame = pl.read_ipc_stream(given) if isinstance(given, bytes) else to_frame(given or {"columns": [], "data": []})
    if file := output["file"]:
        floats = [name for name, dtype in frame.schema.items() if dtype.is_float()]
        contents = output["content"], (scratch / file).read_bytes() if (scratch / file).is_file() else None
        ours, theirs = (with_unsigned_zeros(_tables_in(content, *output["format"]), floats) for content in contents)
    else:
        other = next((frames[node] for node in (*output["nodes"], UNNAMED) if node in frames), None)
        ours = {"": frame} if frame.width else {}  # behind a closed gate, a script may also return an empty frame
        theirs = {"": without_objects(other)} if isinstance(other, pl.DataFrame) and (ours or other.height) else {}
    if ours.keys() != theirs.keys():
        yield f"the engine gives the tables {list(ours)}, and the script {list(theirs)}"
        return
    for name, table in ours.items():
        own = [] if table.columns == [SETTINGS] else waivers
        is_text = output["format"][0] in ("csv", "excel")
        promise = promise_for(table, output["promise"])
        (left, right), held = with_waivers([table, theirs[name]], promise, own, frame.schema, is_text)
        if breach := first_breach(left, right, held):
            yield f"{breach.message}. The engine gives {table}, and the script {theirs[name]}"
        elif file and not (promise.columns_in_any_order or by_value(own)) and left.columns != right.columns:
            yield f"the engine writes the columns {left.columns}, and the script {right.columns}"


def _tables_in(content: bytes | None, file_type: str, delimiter: str) -> Tables:
    """A check reads Parquet with PyArrow too, and workbooks with openpyxl. A script needs neither."""
    if content is None:
        return {}
    if file_type == "parquet":
        return {"": pl.read_parquet(content)}
    return (
        _sheets(zipfile.ZipFile(io.BytesIO(content)))
        if file_type == "excel"
        else read_file(content, file_type, delimiter)
    )


def _sheets(book: zipfile.ZipFile) -> Tables:
    def elements(part: str, tag: str) -> list[ElementTree.Element]:
        return ElementTree.fromstring(book.read(part)).findall(f".//{{*}}{tag}") if part in book.namelist() else []

    def shown(cell: ElementTree.Element) -> str | None:
        text, kind = "".join(cell.itertext()), cell.get("t", "n")
        if kind == "n":
            return f"{float(text):.15g}" if text else None
        return repr(texts[int(text)] if kind == "s" else text)

    texts, sheets = ["".join(text.itertext()) for text in elements("xl/sharedStrings.xml", "si")], {}
    for number, sheet in enumerate(elements("xl/workbook.xml", "sheet"), 1):
        rows = elements(f"xl/worksheets/sheet{number}.xml", "row")
        head, *body = [{cell.attrib["r"].rstrip("0123456789"): shown(cell) for cell in row} for row in rows] or [{}]
        columns = {str(name)[1:-1]: [{"cell": row.get(letter)} for row in body] for letter, name in head.items()}
        sheets[sheet.attrib["name"]] = pl.DataFrame(columns, dict.fromkeys(columns, CELLS))
    return sheets
