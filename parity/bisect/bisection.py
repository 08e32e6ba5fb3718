"""Finding the release or the commit at which a divergence began or ended."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from parity.bisect.points import Point
from parity.errors import HarnessError, InputError
from parity.flow.case import Case
from parity.outcome import Divergence, Likeness, Outcome, Request, Result, Verdict, why_uncompared
from parity.rendering import last_line
from parity.runner.client import Worker
from parity.sides import Side


def _tells(outcome: Outcome) -> bool:
    """Whether an outcome shows if the divergence is there. A refusal is one way to end a divergence."""
    if outcome.verdict.agrees:
        return outcome.compared
    return outcome.verdict.diverges or outcome.verdict is Verdict.REFUSED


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
            reason = why_uncompared(self._outcomes(new).values())
            raise InputError(f"nothing could be compared on {self.points[new]}: {reason}")
        old = 0 if self._runs(0) else self._earliest(new)
        began = [(cause, True) for cause in self._causes(new) if self._shows(old, cause) is False]
        ended = [(cause, False) for cause in self._causes(old) if self._shows(new, cause) is False]
        if began or ended:
            cause, has_begun = min([*began, *ended], key=lambda change: self._rank(change, old, new))
            return self._narrow(cause, has_begun, old, new)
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

    def _rank(self, change: tuple[Divergence, bool], old: int, new: int) -> tuple[bool, bool]:
        """A wrong result before a warning, and a side that agrees at the other end before one that fails there too."""
        cause, began = change
        other_end = self._outcomes(old if began else new)[cause.side]
        return cause.is_warning, not other_end.verdict.agrees

    def _narrow(self, cause: Divergence, began: bool, old: int, new: int) -> Boundary:
        open_places = list(range(old + 1, new))
        while open_places:
            middle = open_places.pop(len(open_places) // 2)
            shows = self._shows(middle, cause)
            if shows is None:
                continue
            if shows == began:
                new = middle
            else:
                old = middle
            open_places = [place for place in open_places if old < place < new]
        return Boundary(cause, began, self.points[old], self.points[new], self.points[old + 1 : new])

    def _runs(self, place: int) -> bool:
        return any(map(_tells, self._outcomes(place).values()))

    def _causes(self, place: int) -> list[Divergence]:
        return [cause for outcome in self._outcomes(place).values() for cause in outcome.causes]

    def _shows(self, place: int, cause: Divergence) -> bool | None:
        """None if that cannot be told."""
        outcome = self._outcomes(place)[cause.side]
        if not _tells(outcome):
            return None
        return outcome.find(cause, Likeness.KIND) is not None  # an error's wording drifts between releases

    def _outcomes(self, place: int) -> dict[Side, Outcome]:
        if place not in self._results:
            self._results[place] = self._check(self.points[place])
            self.on_result(self.points[place], self._results[place])
        return self._results[place].outcomes

    def _check(self, point: Point) -> Result:
        if (target := point.target()) is None:
            return Result.all(self.sides, Verdict.UNSUPPORTED, "it holds no flowfile_core package")
        try:
            with Worker(target) as worker:
                case = worker.admit(lambda: self.case)
                return worker.diagnose(case, Request(self.sides))
        except InputError as error:
            return Result.all(self.sides, Verdict.UNSUPPORTED, str(error))
        except HarnessError as error:  # such as a commit that cannot be imported
            return Result.all(self.sides, Verdict.UNSUPPORTED, last_line(error))
