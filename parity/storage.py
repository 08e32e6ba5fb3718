"""Reading YAML and JSON within limits, and writing files atomically."""

import json
import os
import uuid
from enum import Enum
from pathlib import Path
from typing import Any

import yaml

from parity.errors import InputError

MAX_FILE_BYTES = 64 * 2**20  # holds a manual input of a million rows
MAX_ALIAS_VALUES = 1_000_000  # values that YAML aliases may add; Flowfile's own files add next to none
MAX_DEPTH = 100  # real flows nest about ten deep, and the C loader overflows its stack near 30,000

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def read_data(path: Path, json_only: bool = False) -> Any:
    """The content of a YAML or JSON file."""
    is_json = json_only or path.suffix.lower() == ".json"
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
        content = path.read_bytes()
        if not content.strip():
            raise InputError(f"{path}: the file is empty")
        if is_json:
            return json.loads(content)
        _check_expansion(path, content)
        return yaml.load(content, _Loader)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        cause = " ".join(str(error).replace('in "<byte string>", ', "at ").split())
        raise InputError(f"{path}: not valid {'JSON' if is_json else 'YAML'}: {cause}") from error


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
            raise InputError(f"{path}: nested deeper than the limit of {MAX_DEPTH} levels")


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def _list(self, data: list[Any]) -> yaml.Node:
        flat = not any(isinstance(item, dict | list) for item in data)
        return self.represent_sequence("tag:yaml.org,2002:seq", data, flow_style=flat)

    def _text(self, data: str) -> yaml.Node:
        # Only double quotes carry every kind of line break through a round trip.
        return self.represent_scalar("tag:yaml.org,2002:str", data, style=None if data.isprintable() else '"')


_Dumper.add_representer(list, _Dumper._list)
_Dumper.add_representer(str, _Dumper._text)
_Dumper.add_multi_representer(Enum, lambda dumper, member: dumper.represent_data(member.value))


def to_yaml(data: Any) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=116)


def write_json(path: Path, data: Any) -> None:
    write_text(path, json.dumps(data, indent=2) + "\n")


def write_text(path: Path, text: str) -> None:
    """Replace the file in one step, so that no reader and no interruption sees half of it."""
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")
            os.replace(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from error
