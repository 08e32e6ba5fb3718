"""Gives more of a timed run to the node types that still reach new branches of the exporter."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from pydantic import BaseModel, ValidationError

from parity.errors import InputError, first_problem
from parity.storage import read_data, refuse_newer, write_json

STATE_FORMAT = 1
TRACE_EVERY = 8  # tracing about doubles the cost of a case
MAX_BOOST = 4.0
DECAY = 0.9  # for each traced case of that type that reaches nothing new


class Guide(BaseModel):
    """Also the content of a --state file."""

    format: int = STATE_FORMAT
    boosts: dict[str, float] = {}
    reached: set[str] = set()

    def weights(self, base: Mapping[str, float]) -> dict[str, float]:
        return {name: weight * (1 + self.boosts.get(name, 0)) for name, weight in base.items()}

    def learn(self, node_types: Iterable[str], arcs: Iterable[tuple[str, int, int]]) -> None:
        fresh = {f"{Path(file).name}:{start}:{end}" for file, start, end in arcs} - self.reached
        self.reached |= fresh
        for name in set(node_types):
            boost = self.boosts.get(name, 0)
            self.boosts[name] = min(MAX_BOOST, boost + 1) if fresh else boost * DECAY

    @classmethod
    def read(cls, path: Path | None) -> "Guide":
        """A file that is not there yet is a first night."""
        if path is None or not path.exists():
            return cls()
        data = read_data(path, json_only=True)
        refuse_newer(path, data, "state", STATE_FORMAT)
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise InputError(f"{path}: not a search state: {first_problem(error)}") from error

    def write(self, path: Path) -> None:
        write_json(path, self.model_dump() | {"reached": sorted(self.reached)})
