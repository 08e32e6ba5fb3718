"""Checking a case, and sorting what diverges into known and new."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from parity.errors import InputError
from parity.flow import edits
from parity.flow.case import Case
from parity.ledger.entries import Entry, Ledger
from parity.outcome import Divergence, Outcome, Request, Result, Verdict
from parity.runner.client import KilledError, Worker
from parity.sides import Side

_SURROUNDINGS = re.compile(r"(^|[|& ])flow\.(?!has=)")
_FROM_ABOVE = re.compile(r"(^|[|& ])(below:|from:|input:(skipped|mispredicted)|inputs:(diamond|merged|two-handles))")


@dataclass
class Failure:
    case: Case  # with the known causes taken out
    cause: Divergence
    known: str | None = field(default=None, kw_only=True)
    regression: bool | None = field(default=None, kw_only=True)


@dataclass
class Known:
    entry: Entry
    cause: Divergence
    change: str = ""


@dataclass
class Examination:
    result: Result
    known: dict[Side, list[str]] = field(default_factory=dict)  # side -> ledger ids, in the order met
    new: dict[Side, Failure] = field(default_factory=dict)  # by side
    explained: dict[Side, list[Known]] = field(default_factory=dict)

    @property
    def failures(self) -> list[Failure]:
        return list(self.new.values())

    def known_id(self, side: Side) -> str | None:
        """The entry that explains a side's verdict, unless something new hides behind it."""
        return self.known[side][0] if side in self.known and side not in self.new else None


@dataclass
class Triage:
    worker: Worker
    ledger: Ledger = field(default_factory=Ledger)
    base: Worker | None = None  # what diverges there as well is not new
    excuse: bool = True
    guard: bool = True

    def known_as(self, case: Case, cause: Divergence) -> list[str]:
        found = self.ledger.explain(case, cause)
        return [found[0].id] if found else []

    def alters_result(self, known: Known) -> bool | None:
        return None

    def check(self, case: Case, request: Request) -> Result:
        if Side.ENGINE not in request.sides:
            return self.worker.check(case, request)
        try:
            return self.worker.check(case, replace(request, reference=(self.base or self.worker).snapshot(case)))
        except (InputError, KilledError) as error:
            others = tuple(side for side in request.sides if side != Side.ENGINE)
            result = self.worker.check(case, replace(request, sides=others))
            result.outcomes[Side.ENGINE] = Outcome(Side.ENGINE, Verdict.UNSUPPORTED, f"the base cannot run it: {error}")
            return result

    def examine(self, case: Case, request: Request) -> Examination:
        examination = Examination(self.check(case, request))
        pending = [(case, examination.result)]
        for _ in range(len(request.sides) * (len(case.nodes) + 2)):  # each round takes nodes or the surroundings out
            if not pending:
                break
            current, result = pending.pop()
            for rest, sides in self._sort(current, result, examination):
                try:
                    pending.append((rest, self.check(rest, replace(request, sides=sides, trace=()))))
                except InputError:
                    continue  # what is left cannot be opened on its own
        return examination

    def is_new(self, case: Case, cause: Divergence) -> bool:
        return not (self.excuse and self.ledger.explain(case, cause)) and not self._old_sides(case, [cause])

    def _sort(self, case: Case, result: Result, into: Examination) -> Iterator[tuple[Case, tuple[Side, ...]]]:
        """Record each cause, and yield what must still be checked behind those that are not new."""
        causes = {side: outcome.cause for side, outcome in result.outcomes.items() if outcome.cause}
        explained = {side: self.ledger.explain(case, cause) for side, cause in causes.items()}
        old = self._old_sides(case, [cause for side, cause in causes.items() if not explained[side]])
        removals: dict[tuple[int | None, bool], list[Side]] = {}
        for side, cause in causes.items():
            known, node, above = explained[side], cause.node, False
            if known and not self.excuse:
                into.new[side] = Failure(case, cause, known=known[0].id)
                continue
            if known:
                into.explained.setdefault(side, []).append(Known(known[0], cause))
                into.known.setdefault(side, []).append(known[0].id)
                node = None if any(map(_SURROUNDINGS.search, known[1].when)) else node
                above = any(map(_FROM_ABOVE.search, known[1].when))
            elif side in old:
                node = old[side]
            else:
                into.new[side] = Failure(case, cause)
                continue
            if side != Side.API and cause.verdict != Verdict.DEPRECATED:
                removals.setdefault((node, above), []).append(side)
        for (node, above), sides in removals.items():
            with suppress(KilledError):
                rest = self._on_plain_inputs(case, node) if above and node is not None else None
                if rest := rest or self._without(case, node, causes[sides[0]]):
                    yield rest, tuple(sides)

    def _old_sides(self, case: Case, causes: list[Divergence]) -> dict[Side, int | None]:
        """The sides that do not agree on the base either, each with the node to blame there."""
        asked = tuple(cause.side for cause in causes if cause.side != Side.ENGINE)
        if self.base is None or not asked:
            return {}
        try:
            outcomes = self.base.check(case, Request(asked)).outcomes
        except InputError:
            return dict.fromkeys(asked)
        deprecated = {cause.side for cause in causes if cause.verdict == Verdict.DEPRECATED}
        return {
            side: outcome.cause.node if outcome.cause else None
            for side, outcome in outcomes.items()
            if not outcome.verdict.agrees or (outcome.verdict == Verdict.DEPRECATED and side in deprecated)
        }

    def _on_plain_inputs(self, case: Case, node_id: int) -> Case | None:
        """Where the cause lies above a node, the node itself is still to be checked."""
        parents = dict.fromkeys(edge.source.node for edge in case.node(node_id).inputs)
        ports = {p: edits.consumed_ports(case, p) for p in parents if case.node(p).type != "manual_input"}
        wanted = [port for own in ports.values() for port in own]
        tables = self.worker.tables(case, wanted) if wanted else {}
        if not wanted or len(tables) < len(wanted):
            return None
        for parent, own in ports.items():
            case = edits.freeze(case, parent, {port: tables[port] for port in own})
        return case

    def _without(self, case: Case, node_id: int | None, cause: Divergence) -> Case | None:
        """The case with one cause taken out, or None if nothing would be left to check."""
        if node_id is None:
            plain = edits.bare(case)
            if repr(plain) != repr(case):
                return plain
            if cause.node is None:
                return None
            node_id = cause.node
        # A manual input in the place of a manual input would take nothing out.
        ports = [] if case.node(node_id).type == "manual_input" else edits.consumed_ports(case, node_id)
        rest = edits.freeze(case, node_id, self.worker.tables(case, ports) if ports else {})
        return rest if any(node.inputs for node in rest.nodes) else None
