"""A side that gives nothing to compare: it refuses, fails as the engine does, hangs or dies."""

import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace

from parity.errors import InputError
from parity.flow import edits, freezing
from parity.flow.case import Case
from parity.outcome import Divergence, Likeness, Outcome, Verdict
from parity.reruns import UNSUSPECTED, always
from parity.runner.client import Ask, KilledError, Worker, outcome_of
from parity.sides import Side

# Once a flow has passed the full time limit, the runs that look for the node at fault wait only so long.
HANG_SECONDS = 10
HANG_FACTOR = 10  # times what the engine takes, if that is more
ENGINE_SHARE = 0.25  # of the time limit. If the engine takes more, a killed flow may just be heavy

_EFFECTS = {
    Verdict.REFUSED: "is refused by the export to {side}",
    Verdict.BOTH_ERROR: "fails in the engine and in {side}",
    Verdict.KILLED: "hangs or dies with {side}",
    Verdict.UNSUPPORTED: "cannot be run with {side}",
    Verdict.NEEDS_SERVICE: "reaches for a service in {side}",
}
STOPPING = tuple(_EFFECTS)


@dataclass
class Stop(Divergence):
    """It is shrunk and reported like a divergence, wherever a base or the engine does better."""

    engine_takes: float = 0  # seconds, for one that was killed
    on_base: Verdict | None = None  # of the whole flow

    @property
    def name(self) -> str:
        return f"{self.node_type}-{self.verdict}".replace("_", "-")

    @property
    def title(self) -> str:
        subject = "A flow" if self.node is None else f"The {self.node_type.replace('_', ' ')} node"
        return f"{subject} {_EFFECTS[self.verdict].format(side=self.side.label)}"

    def describe(self) -> str:
        return f"{self.place} {_EFFECTS[self.verdict].format(side=self.side.label)}: {self.message}"


def stop_in(outcome: Outcome, case: Case, engine_takes: float = 0) -> Stop | None:
    """It is put down to the flow's final node, if there is just one."""
    if outcome.verdict not in STOPPING:
        return None
    stop = Stop(outcome.side, outcome.verdict, "no-result", outcome.reason, case, engine_takes=engine_takes)
    if len(finals := case.finals()) == 1:
        stop.node, stop.node_type = finals[0].id, finals[0].kind
    return stop


def stoppage(outcome: Outcome) -> frozenset[object]:
    """Empty if every node gave a result. Where two Flowfiles have the same, no node needs to be tried alone."""
    if failing := frozenset(note.node for note in outcome.unchecked if note.verdict is Verdict.BOTH_ERROR):
        return failing
    if outcome.verdict is Verdict.REFUSED:
        return frozenset([outcome.reason])  # which names the nodes
    return frozenset([outcome.verdict] if outcome.verdict in STOPPING else [])


def shown_again(wanted: Divergence, outcome: Outcome, case: Case, level: Likeness) -> Divergence | None:
    """The same failure in another flow, such as a shrunk one. One that no node is to blame for may show at any."""
    causes = outcome.causes
    if isinstance(wanted, Stop):
        causes = list(filter(None, [stop_in(outcome, case, wanted.engine_takes)]))
    return next((found for found in causes if found.same_as(wanted, level, by_type=wanted.node is not None)), None)


def is_steady(ask: Ask, cause: Divergence) -> bool:
    """Whether its small case shows a divergence on every further run."""

    def shows() -> Divergence | None:
        outcome = outcome_of(ask, cause.case, cause.side)
        return outcome.find(cause, Likeness.PLACE) or shown_again(cause, outcome, cause.case, Likeness.PLACE)

    return always(shows, UNSUSPECTED)


def nodes_alone(worker: Worker, case: Case) -> Iterator[Case]:
    """Each node on that engine's frames of its inputs, and at last the whole flow."""
    with suppress(InputError, KilledError):
        frames = worker.frames(case, sorted({edge.source for node in case.nodes for edge in node.inputs}))
        for node in case.nodes if len(case.nodes) > 1 else ():
            above = edits.tidy(replace(case.upstream([node.id]), program=[]))
            alone = freezing.freeze_inputs(above, node.id, frames, edits.free_id(case)) if node.inputs else above
            if alone:
                yield alone
    yield case


def engine_seconds(worker: Worker, case: Case) -> float | None:
    """What it takes to run the engine twice and compare the results. None unless that lies well within the limit."""
    with suppress(InputError, KilledError):
        worker.contents(Case([]))  # a worker that was killed starts again, which is not the flow's time
    began = time.monotonic()
    with _waiting_at_most(worker, ENGINE_SHARE * worker.limits.seconds):
        is_killed = outcome_of(worker.compare, case, Side.ENGINE).verdict is Verdict.KILLED
    return None if is_killed else time.monotonic() - began


def waiting_less(worker: Worker, engine_takes: float) -> AbstractContextManager[None]:
    return _waiting_at_most(worker, max(HANG_SECONDS, HANG_FACTOR * engine_takes))


@contextmanager
def _waiting_at_most(worker: Worker, seconds: float) -> Iterator[None]:
    limits = worker.limits
    worker.limits = shorter = replace(limits, seconds=min(limits.seconds, seconds))
    try:
        yield
    finally:
        if worker.limits is shorter:  # unless an interrupt has shortened it further
            worker.limits = limits


def patience_for(worker: Worker, cause: Divergence) -> AbstractContextManager[None]:
    """For running a failure again."""
    if isinstance(cause, Stop) and cause.verdict is Verdict.KILLED:
        return waiting_less(worker, cause.engine_takes)
    return nullcontext()


def killed_side(worker: Worker, case: Case, sides: Sequence[Side]) -> Stop | None:
    """For a flow that was killed: the first node and side that are killed alone, if the engine finishes with ease."""
    seconds = engine_seconds(worker, case)
    if seconds is None:
        return None
    with waiting_less(worker, seconds):
        for part in [case] if case.script else nodes_alone(worker, case):
            for side in sides:
                if (outcome := outcome_of(worker.compare, part, side)).verdict is Verdict.KILLED:
                    return stop_in(outcome, part, seconds)
    return None
