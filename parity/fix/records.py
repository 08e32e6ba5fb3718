"""The files of a fix: what the harness writes and seals, and the candidate that a fixer hands in."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, TypeAdapter

from parity.errors import InputError, validating
from parity.findings.finding import Finding, digest
from parity.ledger.entries import Entry
from parity.sides import Side
from parity.storage import read_data, refuse_newer, write_json

FIX_FORMAT = 1  # of a candidate, of what --json prints, and of each record that names no other
FINGERPRINT_LENGTH = 16
S = TypeVar("S", bound="Sealed")
_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


def read_versioned(path: Path, newest: int = FIX_FORMAT) -> dict[str, Any]:
    data = read_data(path, json_only=True)
    if not isinstance(data, dict) or not isinstance(data.get("format"), int):
        raise InputError(f'{path}: must be a JSON object with "format": {newest}')
    refuse_newer(path, data, "fix", newest)
    return data


def _fingerprint(data: dict[str, Any]) -> str:
    return digest(json.dumps(data | {"fingerprint": ""}, sort_keys=True), FINGERPRINT_LENGTH)


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Sealed(_Strict):
    """A record that carries the hash of its own content."""

    format: int = FIX_FORMAT
    fingerprint: str = ""

    def seal(self: S) -> S:
        self.fingerprint = _fingerprint(self.model_dump(mode="json"))
        return self

    def write(self, path: Path) -> None:
        write_json(path, self.seal().model_dump(mode="json"))

    @classmethod
    def read(cls: type[S], path: Path, remedy: str, expected: str | None = None) -> S:
        try:
            data = read_versioned(path, cls.model_fields["format"].default)
            if data.get("fingerprint") != _fingerprint(data) or expected not in (None, data["fingerprint"]):
                raise InputError(f"{path}: edited since it was written")
            with validating(path):
                return cls.model_validate(data)
        except InputError as error:
            raise InputError(f"{error}; {remedy}") from error


class Baseline(Sealed):
    checkout: str
    flowfile: str
    tree: str  # git's hash of the source
    gaps: dict[str, str]  # ledger id -> its envelope's fingerprint
    corpora: int  # how many corpus folders were frozen
    files: dict[str, str]  # the SHA-256 of each other file of the baseline


class Code(_Strict):
    """One function of Flowfile."""

    path: str  # relative to the checkout
    line: int
    name: str
    text: str


class Handler(_Strict):
    code: Code | None
    emitted: list[str]


class Envelope(Sealed):
    format: int = 2  # in format 1, `gap` is an entry of a format 1 ledger
    gap: Entry
    tree: str
    task: str
    repro: str  # a flow file
    explanation: str  # Markdown
    finding: Finding
    handlers: dict[str, Handler]  # by exporter
    engine: list[Code]
    exports: dict[str, str]  # the whole script, by exporter


class _Answer(_Strict):
    format: int
    fingerprint: str  # of the envelope that it answers


class Resolved(_Answer):
    status: Literal["resolved"]
    side: Literal["exporter", "engine"]
    why: _Text
    patch: str = ""
    patch_file: str | None = None  # relative to the candidate; staging reads it into `patch`


class NeedsInput(_Answer):
    status: Literal["needs_input"]
    question: _Text


class Deferred(_Answer):
    status: Literal["deferred"]
    issue: str = Field(pattern=r"^https?://[^\s<>]+$")


Candidate = Annotated[Resolved | NeedsInput | Deferred, Field(discriminator="status")]
CANDIDATE: TypeAdapter[Candidate] = TypeAdapter(Candidate)


class Staged(Sealed):
    gap: str
    candidate: Candidate
    files: list[str] = []  # that its patch changes


class Manifest(Sealed):
    tree: str
    candidates: dict[str, str]  # the fingerprint of an envelope -> that of what is staged for it


class Staging(Sealed):
    """What is staged now, by the envelopes' fingerprints. Replacing this one file is what stages a set."""

    candidates: dict[str, str] = {}
    origins: dict[str, str] = {}  # the files that were handed in


class Effort(_Strict):
    seed: int
    variants: int  # of each gap's flows
    focused: int  # generated flows for each gap
    cases: int  # generated flows of any kind


Kind = Literal["unfixed", "survivor", "hidden", "lost", "new", "engine", "changed", "uncovered"]
NOTES = ("changed", "uncovered")  # for the reviewer to weigh; every other kind refuses the patch


class Observation(_Strict):
    name: str = ""  # by which a reviewer can waive it
    kind: Kind
    message: str
    gap: str | None = None
    side: Side | None = None
    flow: str | None = None  # relative to the proof
    count: int = 1  # flows on which it showed


class Proof(Sealed):
    format: int = 2  # format 1 has no names and no waivers
    baseline: str
    manifest: str
    accepted: dict[str, str] = {}  # as in a manifest
    tree: str
    effort: Effort
    witnesses: dict[str, int] = {}  # by gap: flows that showed it on the baseline
    compared: int = 0  # flows that ran on both copies
    observations: list[Observation] = []
    waivers: dict[str, str] = {}  # the name of an observation -> why the reviewer lets it pass

    @property
    def problems(self) -> list[Observation]:
        return [seen for seen in self.observations if seen.kind not in NOTES and seen.name not in self.waivers]

    @property
    def waived(self) -> list[Observation]:
        return [seen for seen in self.observations if seen.name in self.waivers]

    def noted(self, kind: Kind) -> list[Observation]:
        return [seen for seen in self.observations if seen.kind == kind]
