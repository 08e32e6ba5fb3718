"""Goes as soon as nothing imports it: see seeded.py."""

from dataclasses import dataclass
from typing import Any


@dataclass
class Seeded:
    seed: Any
    turn: int | None = None


Choices = Sweep = Seeded
