"""Finding the release or the commit at which a divergence began or ended."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from parity.bisect.points import Point
from parity.errors import HarnessError, InputError
from parity.flow.case import Case
from parity.outcome import Divergence, Outcome, Request, Result, Verdict
from parity.runner.client import Worker
from parity.sides import Side


def _tells(verdict: Verdict) -> bool:
    """Whether a verdict shows if the divergence is there. A refusal is one way to end a divergence."""
    return verdict.agrees or verdict.diverges or verdict is Verdict.REFUSED


@dataclass
class Boundary:
    cause: Divergence
    began: bool  # otherwise it ended
    before: Point | None  # None if no earlier point that was tried can run the flow
    after: Point
    untested: Sequence[Point] = ()  # between the two: any of these may be the place


@dataclass
class Bisection:
    """Like any bisection, it takes the divergence to change once between the two ends."""

    case: Case
    sides: tuple[Side, ...]
    points: Sequence[Point]
    on_result: Callable[[Point, Result], None] = lambda point, result: None
    _results: dict[int, Result] = field(default_factory=dict)

    def boundary(self) -> Boundary:
        new = len(self.points) - 1
        if not self._runs(new):
            reason = self._outcomes(new)[self.sides[0]].reason
            raise InputError(f"nothing could be compared on {self.points[new]}: {reason}")
        old = 0 if self._runs(0) else self._earliest(new)
        changes = [
            (cause, end == new)
            for end, other in ((new, old), (old, new))
            for cause in self._causes(end)
            if self._shows(other, cause) is False
        ]
        if changes:
            cause, began = min(changes, key=lambda change: self._rank(change[0], old if change[1] else new))
            return self._narrow(cause, began, old, new)
        if old and (causes := self._causes(old)):
            return Boundary(causes[0], True, None, self.points[old])
        state = "diverges in the same way" if self._causes(new) else "does not diverge"
        raise InputError(f"nothing to bisect: it {state} on {self.points[old]} and on {self.points[new]}")

    def _earliest(self, running: int) -> int:
        """Early points may lack what the flow uses. A broken commit looks the same, so look behind it as well."""
        first = bisect_left(range(running), True, 1, key=self._runs)
        behind = (first - 2**power for power in range(1, (first - 1).bit_length()))
        earlier = next(filter(self._runs, behind), None)
        return first if earlier is None else self._earliest(earlier)

    def _rank(self, cause: Divergence, other_end: int) -> tuple[bool, bool]:
        """A wrong result before a warning, and a side that agrees at the other end before one that fails there too."""
        return cause.verdict == Verdict.DEPRECATED, not self._outcomes(other_end)[cause.side].verdict.agrees

    def _narrow(self, cause: Divergence, began: bool, old: int, new: int) -> Boundary:
        open_places = list(range(old + 1, new))
        while open_places:
            middle = open_places.pop(len(open_places) // 2)
            if (shows := self._shows(middle, cause)) is not None:
                old, new = (old, middle) if shows == began else (middle, new)
                open_places = [place for place in open_places if old < place < new]
        return Boundary(cause, began, self.points[old], self.points[new], self.points[old + 1 : new])

    def _runs(self, place: int) -> bool:
        return any(_tells(outcome.verdict) for outcome in self._outcomes(place).values())

    def _causes(self, place: int) -> list[Divergence]:
        return [outcome.cause for outcome in self._outcomes(place).values() if outcome.cause]

    def _shows(self, place: int, cause: Divergence) -> bool | None:
        """None if that cannot be told."""
        outcome = self._outcomes(place)[cause.side]
        if not _tells(outcome.verdict):
            return None
        # An error's wording drifts between releases, so only its verdict and its node count.
        seen = outcome.cause
        same_kind = seen and (seen.verdict != Verdict.MISMATCH or seen.kind == cause.kind)
        return bool(seen and same_kind and (seen.verdict, seen.node) == (cause.verdict, cause.node))

    def _outcomes(self, place: int) -> dict[Side, Outcome]:
        if place not in self._results:
            self._results[place] = self._check(self.points[place])
            self.on_result(self.points[place], self._results[place])
        return self._results[place].outcomes

    def _check(self, point: Point) -> Result:
        with point.target() as target:
            if target is None:
                return Result.all(self.sides, Verdict.UNSUPPORTED, "it holds no flowfile_core package")
            try:
                with Worker(target) as worker:
                    return worker.check(self.case, Request(self.sides, strict=True))
            except InputError as error:
                return Result.all(self.sides, Verdict.UNSUPPORTED, str(error))
            except HarnessError as error:  # such as a commit that cannot be imported
                return Result.all(self.sides, Verdict.UNSUPPORTED, str(error).strip().rpartition("\n")[2])
