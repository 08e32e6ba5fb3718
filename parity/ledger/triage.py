"""Checking a case, and sorting what diverges into known and new by experiment."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from parity.errors import InputError
from parity.flow import edits
from parity.flow.case import Case, Node
from parity.ledger.deriving import complete
from parity.ledger.entries import Entry, Ledger
from parity.ledger.lab import Lab, Scene, Trial, site_in
from parity.ledger.references import fails_alike, is_release, reference_for
from parity.ledger.rules import Rule
from parity.outcome import Divergence, Outcome, Request, Result, Verdict
from parity.runner.client import KilledError, Worker
from parity.sides import Side

MAX_TRIALS = 24  # for one failure; one is usual, and four causes in one node need about ten


@dataclass
class Failure(Scene):
    """One that is not excused. Its case has the known causes taken out."""

    known: str | None = field(default=None, kw_only=True)  # its entry, where the triage excuses nothing
    regression: bool | None = field(default=None, kw_only=True)  # False if it is old but unlisted; None if unknown
    # The same failure with every undoing made that did not help. Shrinking it cannot end in one of those causes.
    undone: Scene | None = field(default=None, kw_only=True)


@dataclass
class Known:
    """A failure that went away when an entry's cause was undone."""

    entry: Entry
    rule: Rule
    node: int  # where the edit was made
    trial: Trial

    @property
    def cause(self) -> Divergence:
        return self.trial.before.cause

    @property
    def change(self) -> str:
        """What avoids the bug in this flow; empty if nothing that a user could do does."""
        return self.trial.change.words


@dataclass
class Examination:
    result: Result
    explained: dict[Side, list[Known]] = field(default_factory=dict)  # in the order met
    failures: list[Failure] = field(default_factory=list)

    @property
    def known(self) -> dict[Side, list[str]]:
        return {side: [known.entry.id for known in found] for side, found in self.explained.items()}

    @property
    def new(self) -> dict[Side, Failure]:
        """The first failure of each side, a divergence before a remark."""
        first: dict[Side, Failure] = {}
        for failure in sorted(self.failures, key=lambda failure: failure.cause.is_remark):
            first.setdefault(failure.cause.side, failure)
        return first

    def known_id(self, side: Side) -> str | None:
        """The entry that explains a side's verdict, unless something new hides behind it."""
        new = self.new.get(side)
        if new and not (new.cause.is_remark and self.result.outcomes[side].verdict.diverges):
            return None
        return next(iter(self.known.get(side, [])), None)


@dataclass
class Triage:
    worker: Worker
    ledger: Ledger = field(default_factory=Ledger)
    base: Worker | None = None  # what fails there in the same way is not new
    excuse: bool = True  # if false, a known failure is reported like any other, with the id of its entry
    guard: bool = True  # on another Flowfile than an entry's own, that one must fail in the same way

    def check(self, case: Case, request: Request) -> Result:
        if Side.ENGINE not in request.sides:
            return self.worker.check(case, request)
        others = tuple(side for side in request.sides if side != Side.ENGINE)
        try:
            reference = (self.base or self.worker).snapshot(case)
        except (InputError, KilledError) as error:
            result = self.worker.check(case, replace(request, sides=others))
            result.outcomes[Side.ENGINE] = Outcome(Side.ENGINE, Verdict.UNSUPPORTED, f"the base cannot run it: {error}")
            return result
        try:
            return self.worker.check(case, replace(request, reference=reference))
        except InputError as error:
            if self.base is None:
                raise
            result = Result.all(others, Verdict.BOTH_ERROR, str(error))
            cause = Divergence(Side.ENGINE, Verdict.ENGINE_ERROR, "cannot open", f"the base opens this flow: {error}")
            result.outcomes[Side.ENGINE] = Outcome(Side.ENGINE, cause.verdict, cause.message, [cause])
            return result

    def examine(self, case: Case, request: Request) -> Examination:
        """A known or old cause is taken out, and the rest is checked again, so that it hides nothing."""
        examination = Examination(self.check(case, request))
        pending = [(case, examination.result)]
        for _ in range(len(request.sides) * (len(case.nodes) + 2)):  # each round takes a node or a name out
            if not pending:
                break
            for rest, sides in self._sort(*pending.pop(), request.strict, examination):
                with suppress(InputError):  # what is left cannot be opened on its own
                    pending.append((rest, self.check(rest, replace(request, sides=sides, trace=()))))
        return examination

    def explain(self, case: Case, cause: Divergence) -> list[Known]:
        """The known causes whose undoing together makes a failure go away; none if something is left."""
        found, left = _Inquiry(self).undo(Scene(case, cause))
        return [] if left else found

    def known_as(self, case: Case, cause: Divergence) -> list[str]:
        return [known.entry.id for known in self.explain(case, cause)]

    def is_regression(self, case: Case, cause: Divergence) -> bool | None:
        """Whether the base, or else the release that the ledger describes, does not fail in the same way."""
        return _Inquiry(self).is_regression(Scene(case, cause))

    def alters_result(self, known: Known) -> bool | None:
        """Whether the workaround changes what the engine gives at that node. None if the engine gives nothing."""
        try:
            before = self.worker.snapshot(known.trial.before.case)
            request = Request((Side.ENGINE,), reference=before)
            verdict = self.worker.check(known.trial.change.case, request).outcomes[Side.ENGINE].verdict
        except (InputError, KilledError):
            return None
        return verdict.diverges if verdict.diverges or verdict.agrees else None

    def _sort(
        self, case: Case, result: Result, strict: bool, into: Examination
    ) -> Iterator[tuple[Case, tuple[Side, ...]]]:
        """Record what each side shows, and yield what must still be checked behind it."""
        rests: dict[str, tuple[Case, list[Side]]] = {}
        for alike in _failing_alike(result):
            inquiry = _Inquiry(self, tuple(outcome.side for outcome in alike), strict)
            if not strict:  # a strict request finds failures that a plain one, and so an experiment, would miss
                inquiry.lab.remember(case, result)
            for outcome in alike:
                if rest := self._sort_side(inquiry, case, outcome, into):
                    rests.setdefault(repr(rest), (rest, []))[1].append(outcome.side)
        yield from ((rest, tuple(sides)) for rest, sides in rests.values())

    def _sort_side(self, inquiry: "_Inquiry", case: Case, outcome: Outcome, into: Examination) -> Case | None:
        divergences = [cause for cause in outcome.causes if not cause.is_remark]
        found: list[Known] = []
        if divergences:
            scene = Scene(case, divergences[0])
            found, failure = self._record(inquiry, scene, into)
            nothing_hidden = inquiry.strict and len(divergences) == 1 and outcome.verdict == Verdict.MISMATCH
            if failure and not (inquiry.strict and len(divergences) > 1):
                return None
            if not nothing_hidden:
                return inquiry.behind(scene, found)
        for remark in outcome.causes[len(divergences) :]:
            self._record(inquiry, Scene(case, remark), into)
        return None

    def _record(self, inquiry: "_Inquiry", scene: Scene, into: Examination) -> tuple[list[Known], Failure | None]:
        found, failure = inquiry.settle(scene)
        if found:
            into.explained.setdefault(scene.cause.side, []).extend(found)
        if failure:
            into.failures.append(failure)
        return found, failure


def _failing_alike(result: Result) -> list[list[Outcome]]:
    groups: dict[tuple[int | None, str], list[Outcome]] = {}
    for outcome in result.outcomes.values():
        if outcome.cause:
            groups.setdefault((outcome.cause.node, outcome.cause.signature), []).append(outcome)
    return list(groups.values())


class _Inquiry:
    """The experiments for one failure, on the Flowfile under test and on those that it is held against."""

    def __init__(self, triage: Triage, sides: tuple[Side, ...] = (), strict: bool = False) -> None:
        self.triage, self.strict = triage, strict
        self.lab = Lab(triage.worker, sides)
        self._other_labs: dict[Worker, Lab] = {}

    def settle(self, scene: Scene) -> tuple[list[Known], Failure | None]:
        """The known causes in a failure, and what is new in it. Neither, if the base has it too."""
        if scene.cause.side == Side.ENGINE:
            return [], Failure(scene.case, scene.cause, regression=self.triage.base is not None or None)
        on_base = self._fails_alike(self.triage.base, scene) if self.triage.base else None
        if on_base is not None:
            return [], None if on_base else Failure(scene.case, scene.cause, regression=True)
        found, left = self.undo(scene)
        if found and not self.triage.excuse:
            return [], Failure(scene.case, scene.cause, known=found[0].entry.id, regression=False)
        if left is None:
            return found, None
        new = left if found else scene
        return found, Failure(new.case, new.cause, regression=self.is_regression(new), undone=left)

    def undo(self, scene: Scene) -> tuple[list[Known], Scene | None]:
        """Breadth first, so that no entry is named whose undoing was not needed. Also returns what is left."""
        queue: deque[tuple[list[Known], Scene]] = deque([([], scene)])
        furthest = queue[0]
        tried: set[frozenset[tuple[int, int]]] = set()
        while queue and len(tried) < MAX_TRIALS:
            steps, current = queue.popleft()
            done = frozenset((id(step.rule), step.node) for step in steps)
            for entry, rule, node_id in self._suspects(current):
                combination = done | {(id(rule), node_id)}
                if combination in tried or rule.undo is None:
                    continue
                tried.add(combination)
                self._use_strict_if_needed(current)
                trial = self.lab.trial(current, node_id, rule.undo)
                if trial is None:
                    continue
                path = [*steps, Known(entry, rule, node_id, trial)]
                if trial.left is None or _now_located(current, trial.left):
                    return path, None
                if _progress(path) > _progress(furthest[0]):
                    furthest = path, trial.left
                (queue.appendleft if trial.had_effect else queue.append)((path, trial.left))
        return [step for step in furthest[0] if step.trial.had_effect], furthest[1]

    def _suspects(self, scene: Scene) -> Iterator[tuple[Entry, Rule, int]]:
        ledger = self.triage.ledger
        suspects = list(ledger.suspects(scene.case, scene.cause))
        if migrated := {entry.id: entry for entry, rule, _ in suspects if rule.undo is None}:
            for entry in migrated.values():
                complete(entry, ledger, self._reference(entry.pinned_on) or self.triage.worker)
            suspects = list(ledger.suspects(scene.case, scene.cause))
        for entry, rule, site in suspects:
            reference = self._reference(entry.pinned_on)
            if reference is None or self._fails_alike(reference, scene) is not False:
                yield entry, rule, site.node.id

    def _use_strict_if_needed(self, scene: Scene) -> None:
        if self.strict and not self.lab.strict and self.lab.isolated(scene) is None:
            self.lab = Lab(self.lab.worker, self.lab.together, strict=True)
            self._other_labs = {}

    def _reference(self, release: str | None) -> Worker | None:
        """None where no other Flowfile is needed, or none can be had."""
        triage = self.triage
        if not triage.guard or release is None or is_release(triage.worker, release):
            return None
        if triage.base and is_release(triage.base, release):
            return triage.base
        return reference_for(triage.worker, release)

    def _fails_alike(self, other: Worker, scene: Scene) -> bool | None:
        self._use_strict_if_needed(scene)
        there = self._other_labs.setdefault(other, Lab(other, self.lab.together, self.lab.strict))
        return fails_alike(self.lab, there, scene)

    def is_regression(self, scene: Scene) -> bool | None:
        triage, release = self.triage, self.triage.ledger.pinned_on
        if triage.base:
            return scene.cause.side == Side.ENGINE or not self._fails_alike(triage.base, scene)
        if release is None or triage.ledger.is_newer_than(triage.worker.about.version):
            return None
        if is_release(triage.worker, release):
            return False
        reference = self._reference(release)
        return None if reference is None else not self._fails_alike(reference, scene)

    def behind(self, scene: Scene, found: list[Known]) -> Case | None:
        """The case with a failure taken out, or None if nothing would be left to check."""
        case, node_id = scene.case, scene.cause.node
        if scene.cause.side == Side.API:
            return None
        if node_id is None:
            # The edits were made in the whole flow. What is old and in no node may lie in its names or parameters.
            rest = found[-1].trial.change.case if found else edits.bare(case)
            return rest if rest != case and rest.nodes else None
        whole_flow = [known.rule.undo for known in found if known.rule.undo and known.rule.undo.whole_flow]
        for edit in whole_flow:
            if site := site_in(Scene(case, scene.cause), node_id):
                case = next(edit.changes(site, self.triage.worker)).case
        if found and len(whole_flow) == len(found) and case != scene.case:
            return case
        if not found and not case.node(node_id).inputs and (plain := edits.bare(case)) != case:
            return plain  # a script that a name breaks as a whole is blamed on its first node
        return self._without(case, node_id)

    def _without(self, case: Case, node_id: int) -> Case | None:
        ports = edits.consumed_ports(case, node_id)
        try:
            tables = self.triage.worker.tables(case, ports) if ports else {}
        except (InputError, KilledError):
            tables = {}
        rest = edits.freeze(case, node_id, tables)
        if edits.is_table(case.node(node_id)) and any(self._same_source(case, node_id, node) for node in rest.nodes):
            rest = edits.freeze(case, node_id, {})
        return rest if any(not edits.is_table(node) for node in rest.nodes) else None

    @staticmethod
    def _same_source(case: Case, node_id: int, new: Node) -> bool:
        """A manual input in the place of a manual input would take nothing out."""
        return new.id >= edits.free_id(case) and new.type == case.node(node_id).type


def _progress(path: list[Known]) -> tuple[int, int]:
    return sum(step.trial.had_effect for step in path), len(path)


def _now_located(before: Scene, after: Scene) -> bool:
    """A failure in composition has given way to one in a node, which the next round takes up in the whole flow."""
    return before.cause.node is None and after.cause.node is not None
