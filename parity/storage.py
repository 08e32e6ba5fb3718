"""Reading YAML and JSON within limits, and writing output without harm to what is already there."""

import hashlib
import json
import os
import shutil
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from functools import partial
from pathlib import Path
from typing import Any

import tomli
import yaml

from parity.errors import InputError

MAX_FILE_BYTES = 64 * 2**20  # holds a manual input of a million rows
MAX_ALIAS_VALUES = 1_000_000  # values that YAML aliases may add; Flowfile's own files add next to none
MAX_DEPTH = 100  # real flows nest about ten deep, and pickling a case overflows the stack at a few hundred

LOCK = ".parity.lock"
WRITTEN = ".written.json"  # in a finding's folder: the hash of each file as we wrote it
WRITTEN_FORMAT = 1
RUN_FOLDERS = ("findings", "flaky", "killed", "broken", "changed")

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_swapping = threading.Lock()


def read_data(path: Path, json_only: bool = False) -> Any:
    """The content of a YAML or JSON file."""
    is_json = json_only or path.suffix.lower() == ".json"
    try:
        content = _read_within_limit(path)
        if not content.strip():
            raise InputError(f"{path}: the file is empty")
        return _load_json(path, content) if is_json else _load_yaml(path, content)
    except RecursionError as error:
        raise _too_deep(path) from error
    except (yaml.YAMLError, ValueError) as error:
        cause = " ".join(str(error).replace('in "<byte string>", ', "at ").split())
        raise InputError(f"{path}: not valid {'JSON' if is_json else 'YAML'}: {cause}") from error


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomli.loads(_read_within_limit(path).decode("utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{path}: not valid TOML: {error}") from error


def _read_within_limit(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)  # a pipe or a device does not tell its size
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
    return content


def _too_deep(path: Path) -> InputError:
    return InputError(f"{path}: nested deeper than the limit of {MAX_DEPTH} levels")


def _load_json(path: Path, content: bytes) -> Any:
    data = json.loads(content)
    level: list[Any] = [[data]]
    for _ in range(MAX_DEPTH + 1):
        contents = (holder.values() if isinstance(holder, dict) else holder for holder in level)
        level = [item for items in contents for item in items if isinstance(item, (dict, list))]
        if not level:
            return data
    raise _too_deep(path)


def _load_yaml(path: Path, content: bytes) -> Any:
    _check_expansion(path, content)
    return yaml.load(content, _Loader)


def refuse_newer(path: Path, data: Any, what: str, newest: int) -> None:
    """Before validating, which would blame some field instead."""
    if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > newest:
        raise InputError(f"{path}: {what} format {data['format']} is newer than this flowfile-parity reads; upgrade it")


def _check_expansion(path: Path, content: bytes) -> None:
    values = added = 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(content, _Loader):
        if isinstance(event, yaml.AliasEvent):
            endless = any(anchor == event.anchor for anchor, _ in opened)
            size = MAX_ALIAS_VALUES + 1 if endless else sizes.get(event.anchor, 1)
            values, added = values + size, added + size
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            values += 1
            sizes[anchor] = values - before
        else:
            values += 1
        if added > MAX_ALIAS_VALUES:
            raise InputError(f"{path}: its YAML aliases expand past the limit of {MAX_ALIAS_VALUES:,} values")
        if len(opened) > MAX_DEPTH:
            raise _too_deep(path)


class OneLine(dict[str, Any]):
    """A mapping that `to_yaml` writes in braces, with all that it holds."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def _list(self, data: list[Any]) -> yaml.Node:
        flat = not any(isinstance(item, dict | list) for item in data)
        return self.represent_sequence("tag:yaml.org,2002:seq", data, flow_style=flat)

    def _one_line(self, data: OneLine) -> yaml.Node:
        return self.represent_mapping("tag:yaml.org,2002:map", data, flow_style=True)

    def _text(self, data: str) -> yaml.Node:
        # Only double quotes carry every kind of line break through a round trip.
        return self.represent_scalar("tag:yaml.org,2002:str", data, style=None if data.isprintable() else '"')


_Dumper.add_representer(list, _Dumper._list)
_Dumper.add_representer(OneLine, _Dumper._one_line)
_Dumper.add_representer(str, _Dumper._text)
_Dumper.add_multi_representer(Enum, lambda dumper, member: dumper.represent_data(member.value))


def to_yaml(data: Any) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=116)


def write_json(path: Path, data: Any) -> None:
    write_text(path, json.dumps(data, indent=2) + "\n")


def write_text(path: Path, text: str) -> None:
    """Replace the file in one step, so that no reader and no interruption sees half of it."""
    real = path.resolve()  # a link stays a link
    draft = real.with_name(f".{real.name}.{uuid.uuid4().hex}")
    with writing_to(path):
        real.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")
            os.replace(draft, real)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from error


@dataclass(frozen=True)
class OutputKind:
    """A kind of file that we write, and how to tell an earlier one from a file of the user's."""

    name: str
    recognises: Callable[[bytes], bool]


def _is_json_with(keys: set[str], content: bytes) -> bool:
    data = _json_or_none(content)
    return isinstance(data, dict) and keys <= data.keys()


def _json_or_none(content: bytes) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        return None


def _is_report(content: bytes) -> bool:
    """A page, a job summary in Markdown, or a list of issues."""
    if content.lower().startswith(b"<!doctype html>"):
        head = content.partition(b"</head>")[0]
        return b'content="flowfile-parity"' in head or b"<title>Parity of Flowfile " in head
    if content.startswith((b"**Parity: ", b"<!-- flowfile-parity")):
        return True
    issues = _json_or_none(content)
    if not isinstance(issues, list):
        return False
    return all(isinstance(issue, dict) and {"key", "title", "body"} <= issue.keys() for issue in issues)


SCOREBOARD_FILE = OutputKind("a scoreboard", partial(_is_json_with, {"format", "flowfile", "counts"}))
STATE_FILE = OutputKind("a search state", partial(_is_json_with, {"format", "reached"}))
COVERAGE_FILE = OutputKind("a coverage report", partial(_is_json_with, {"format", "flowfile", "branches"}))
REPORT_FILE = OutputKind("a report", _is_report)


def check_output(path: Path, kind: OutputKind, option: str) -> None:
    """Raise InputError unless the file is new, empty or an earlier output of this kind, and can be written."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{option}: {path} is not a regular file; choose another name")
        content = path.read_bytes() if path.exists() else b""
    except OSError as error:
        raise InputError(f"{option}: {path}: {error.strerror}") from error
    if content.strip() and not kind.recognises(content):
        raise InputError(f"{option}: {path} is not {kind.name} of flowfile-parity, so it stays; choose another name")
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"{option}: {path} cannot be written in {folder}")


@contextmanager
def output_folder(folder: Path, inputs: Iterable[Path] = (), option: str = "--out") -> Iterator[None]:
    """Hold a run's folder for this run alone, having made sure that the run will replace nothing but our output."""
    check_output(folder / "scoreboard.json", SCOREBOARD_FILE, option)
    check_output(folder / "report.html", REPORT_FILE, option)
    for path in inputs:
        if any(path.resolve().is_relative_to((folder / name).resolve()) for name in RUN_FOLDERS):
            raise InputError(f"{option}: a run into {folder} could replace its own input {path}; choose another folder")
    with locked(folder):
        for name in RUN_FOLDERS:
            for old in (folder / name).glob(".*.old"):
                recover(old.with_name(old.stem.removeprefix(".")))
        yield


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs out of a folder. The system frees the lock when the process ends, however it ends."""
    from filelock import FileLock, Timeout  # it adds an audit hook, which would slow every worker down

    try:
        folder.mkdir(parents=True, exist_ok=True)
        held = FileLock(folder / LOCK).acquire(timeout=0)
    except Timeout as error:
        raise InputError(f"{folder}: another run is at work here; wait for it, or choose another folder") from error
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}") from error
    with held:
        yield


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """A draft to fill, which then takes the place of the folder. Until then the earlier folder stays whole."""
    draft = folder.with_name(f".{folder.name}.{uuid.uuid4().hex}.draft")
    draft.mkdir(parents=True)
    try:
        yield draft
        with _swapping:
            shutil.rmtree(_set_aside(folder), ignore_errors=True)
            if folder.exists():
                folder.rename(_set_aside(folder))
            draft.rename(folder)
            shutil.rmtree(_set_aside(folder), ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def recover(folder: Path) -> None:
    """Clean up after a process that was killed inside `replacing`. Call it only while no other can be in there."""
    if _set_aside(folder).is_dir() and not folder.exists():
        _set_aside(folder).rename(folder)
    for draft in folder.parent.glob(f".{folder.name}.*.draft"):
        shutil.rmtree(draft, ignore_errors=True)


def _set_aside(folder: Path) -> Path:
    return folder.with_name(f".{folder.name}.old")


@contextmanager
def replacing_output(folder: Path) -> Iterator[Path]:
    """Like `replacing`, but what a user added or edited is kept, as NAME.kept if the name is taken."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: is a file, where a folder is to be written")
    with writing_to(folder), replacing(folder) as draft:
        yield draft
        fresh = _hashes(draft)
        write_json(draft / WRITTEN, {"format": WRITTEN_FORMAT, "files": fresh})
        ours = _as_written(folder)
        for name, digest in _hashes(folder).items():
            if digest not in (ours.get(name), fresh.get(name)):
                _keep_copy(folder / name, draft / name)


def write_unless_edited(folder: Path, files: dict[str, str]) -> list[str]:
    """Returns the names of the files that stay, since they are not as we last wrote them."""
    ours, kept = _as_written(folder), []
    for name, text in files.items():
        path, fresh = folder / name, hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()
        is_file = path.is_file() and os.access(path, os.R_OK)
        present = hashlib.sha256(path.read_bytes()).hexdigest() if is_file else "not a file"
        if os.path.lexists(path) and present not in (ours.get(name), fresh):
            kept.append(name)
        else:
            write_text(path, text)
            ours[name] = fresh
    write_json(folder / WRITTEN, {"format": WRITTEN_FORMAT, "files": ours})
    return kept


def _hashes(folder: Path) -> dict[str, str]:
    hashes = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if path.is_symlink():
            hashes[name] = f"link to {path.readlink()}"
        elif path.is_file() and name != WRITTEN and path.parent.name != "__pycache__":
            hashes[name] = hashlib.sha256(path.read_bytes()).hexdigest()
    return hashes


def _as_written(folder: Path) -> dict[str, str]:
    """Without a readable record, no file can be shown to be ours."""
    try:
        return dict(read_data(folder / WRITTEN)["files"])
    except (InputError, KeyError, TypeError, ValueError):
        return {}


def _keep_copy(source: Path, target: Path) -> None:
    while os.path.lexists(target):
        target = target.with_name(f"{target.name}.kept")
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(source, target, follow_symlinks=False)
