"""FLOW.parity.toml, in which a user says what holds of the inputs of FLOW.yaml, and what counts as equal."""

import hashlib
import json
import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from parity.errors import InputError, first_problem
from parity.flow.case import WAIVERS_KEY, Case, Node
from parity.flow.shapes import Waiver
from parity.storage import read_toml

ENGINE_FAILURES = "engine-failures"

Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class _ForAColumn(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)
    ignore: bool = False
    by_value: bool = False
    tolerance: Amount | None = None
    relative_tolerance: Amount | None = None


class _ForAnOutput(_ForAColumn):
    column: dict[str, _ForAColumn] = {}


class InputFacts(BaseModel):
    """`true` in place of a list stands for all the columns of which it holds today."""

    model_config = ConfigDict(extra="forbid", strict=True)

    never_empty: bool = False
    never_null: list[str] | bool = False
    typed: list[str] | bool = False  # always a number, or always a date
    unique: list[str] = []
    range: dict[str, Annotated[list[float | date], Field(min_length=2, max_length=2)]] = {}
    values: dict[str, list[str | int | float | bool | date]] = {}

    def column_names(self) -> set[str]:
        lists = (names for names in (self.never_null, self.typed, self.unique) if isinstance(names, list))
        return {*self.range, *self.values}.union(*lists)


class WaiverFile(_ForAnOutput):
    output: dict[str, _ForAnOutput] = {}
    input: dict[str, InputFacts] = {}
    accept: dict[str, Literal[True]] = {}  # the ids of findings, or ENGINE_FAILURES

    @classmethod
    def read(cls, file: Path | None) -> "WaiverFile":
        try:
            return cls.model_validate(read_toml(file)) if file and file.exists() else cls()
        except ValidationError as error:
            raise InputError(f"{file}: {first_problem(error)}. The keys are {', '.join(cls.model_fields)}.") from error


def waiver_file_of(flow: Path) -> Path:
    return flow.with_suffix(".parity.toml")


def flow_digests(flow: Path) -> list[str]:
    """Of a flow and its waivers, whichever line ends a checkout gives them."""
    contents = [file.read_bytes() if file.exists() else b"" for file in (flow, waiver_file_of(flow))]
    return [hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16] for content in contents]


def add_waivers(case: Case, file: Path) -> None:
    """Each final node gets those that hold for it, with the most specific last."""
    case.waiver_file = file
    if not file.exists():
        return
    given = WaiverFile.read(file)
    finals = case.finals()
    for name in given.output:
        if not any(name in _names_of(node) for node in finals):
            known = ", ".join(repr(_name_in(case, node)) for node in finals)
            raise InputError(f"{file}: the flow has no output {name!r}. Its outputs are {known}.")
    for node in finals:
        waivers = list(_waivers_in(given, None))
        waivers += [
            one for name, own in given.output.items() if name in _names_of(node) for one in _waivers_in(own, name)
        ]
        node.extra[WAIVERS_KEY] = sorted(waivers, key=lambda waiver: waiver["column"] is not None)


def _waivers_in(part: _ForAnOutput, output: str | None) -> Iterator[Waiver]:
    for column, own in ((None, part), *part.column.items()):
        for kind in _ForAColumn.model_fields:
            if (value := getattr(own, kind)) is not None and value is not False:
                yield _waiver(kind, value, column, output)


def waiver_for(case: Case, node: Node, kind: str, value: float = True, column: str | None = None) -> Waiver:
    """One that the user could add for an output."""
    return _waiver(kind, value, column, _name_in(case, node))


def _waiver(kind: str, value: float, column: str | None, output: str | None) -> Waiver:
    places = [f"{word}.{_as_key(name)}" for word, name in (("output", output), ("column", column)) if name is not None]
    return Waiver(kind=kind, value=value, column=column, line=f"{'.'.join([*places, kind])} = {json.dumps(value)}")


def _as_key(name: str) -> str:
    return name if re.fullmatch(r"[\w-]+", name, re.ASCII) else json.dumps(name, ensure_ascii=not name.isprintable())


def _names_of(node: Node) -> list[str]:
    names = [node.written_name, node.extra.get("node_reference"), node.extra.get("description"), node.id]
    return [str(name) for name in names if name not in (None, "")]


def _name_in(case: Case, node: Node) -> str:
    """The first that no other output has."""
    taken = {name for other in case.finals() if other.id != node.id for name in _names_of(other)}
    return next((name for name in _names_of(node) if name not in taken), str(node.id))
