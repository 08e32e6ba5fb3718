"""The methods and keywords of the Python API under test, against those that programs have used."""

import random
from collections import Counter, defaultdict

from pydantic import BaseModel

from parity.flow.case import Case
from parity.flow.program_text import keys_used
from parity.flow.signatures import Api, is_in_polars
from parity.fuzz.coverage.generated import Share
from parity.strategies.api import conventions

MAX_ASKED = 4  # for one method; by then, what is still missing of it probably cannot be drawn
_ON_POLARS, _ON_FLOWFILE = 24, 6  # methods in one program; the flow that the others build costs more to check


class CallCoverage(BaseModel):
    methods: Share
    keywords: Share
    left_out: dict[str, list[str]]  # the methods that neither share counts, by the reason


class Calls:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._methods = conventions.callable_methods(api)
        self._used: set[str] = set()
        self._asked: Counter[str] = Counter()

    def add(self, case: Case) -> None:
        self._used = self._used | keys_used(case.program, self._api)  # other threads may be reading the old set

    def ask_for_missing(self, rng: random.Random) -> tuple[str, ...]:
        """The keys of what the next program is to use: either all in Polars, or none. Empty when nothing is left."""
        missing = {
            method.key: keys
            for method in self._methods
            if self._asked[method.key] < MAX_ASKED
            and (keys := [key for key in (method.key, *method.keyword_keys) if key not in self._used])
        }
        in_turn = sorted(rng.sample(list(missing), len(missing)), key=self._asked.__getitem__)
        in_polars = {name: all(is_in_polars(key, self._api) for key in missing[name]) for name in in_turn}
        alike = [name for name in in_turn if in_polars[name] == in_polars[in_turn[0]]]
        chosen = alike[: _ON_POLARS if alike and in_polars[alike[0]] else _ON_FLOWFILE]
        self._asked.update(chosen)
        return tuple(key for name in chosen for key in dict.fromkeys((name, *missing[name])))

    def coverage(self) -> CallCoverage:
        left_out = defaultdict(list)
        for method in self._api.values():
            if reason := conventions.left_out(method):
                left_out[reason].append(method.key)
        return CallCoverage(
            methods=Share.of([method.key for method in self._methods], self._used),
            keywords=Share.of([key for method in self._methods for key in method.keyword_keys], self._used),
            left_out=left_out,
        )
