"""What a search hands on to the next one, in the file that --state names."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from parity.errors import blaming, validating
from parity.flow.case import Case
from parity.flow.loading import case_from_flow
from parity.storage import read_data, refuse_newer, write_json

STATE_FORMAT = 2  # format 1 lacks `kept`
MAX_KEPT = 100
MAX_KEPT_CHARACTERS = 20_000  # of one flow


class SearchState(BaseModel):
    model_config = ConfigDict(extra="allow")  # earlier releases stored keys that nothing reads any more
    format: int = STATE_FORMAT
    reached: list[str] = []  # by this key, every release knows the file for a search state
    kept: list[dict[str, Any]] = []  # flows that executed changed lines in a run with --against

    def kept_cases(self) -> list[Case]:
        return [case_from_flow(flow, Path()) for flow in self.kept]

    def keeping(self, cases: list[Case], version: str) -> "SearchState":
        # A date that YAML read becomes text, which is near enough for a case that is only there to be mutated.
        texts = [json.dumps(case.to_flow(version), default=str) for case in cases]
        small = [json.loads(text) for text in texts if len(text) <= MAX_KEPT_CHARACTERS]
        return self.model_copy(update={"kept": small[:MAX_KEPT]})

    @classmethod
    def read(cls, path: Path | None) -> "SearchState":
        """A file that is not there yet is a first night."""
        if path is None or not path.exists() or not path.stat().st_size:
            return cls()
        data = read_data(path, json_only=True)
        refuse_newer(path, data, "state", STATE_FORMAT)
        with validating(f"{path}: not a search state"), blaming(f"{path}: a kept flow is damaged"):
            state = cls.model_validate(data)
            state.kept_cases()
        state.format = STATE_FORMAT
        return state

    def write(self, path: Path) -> None:
        write_json(path, self.model_dump())
