"""Proving a patched Flowfile against the baseline, quickest check first."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, cycle, islice
from pathlib import Path

from parity.errors import HarnessError, InputError
from parity.findings.scoreboard import Scoreboard
from parity.findings.shrink.attempt import State
from parity.findings.shrink.settings import drop_items, other_options
from parity.findings.upkeep import unpinned
from parity.fix.judging import Distance, Gap, Pair, observe
from parity.fix.records import Observation, Proof
from parity.fix.scoring import corpus_flows, score
from parity.fix.variants import program_variant, variant
from parity.fix.workspace import BASELINE, Workspace, corpus_copies
from parity.flow.case import Case
from parity.flow.loading import case_from_program, load_case
from parity.fuzz.plan import DrawKilledError, Plan
from parity.ledger.entries import Ledger, LedgerFile
from parity.ledger.triage import Triage
from parity.outcome import Request, Result, Verdict
from parity.reporting.changes import changes
from parity.runner.client import KilledError, Worker
from parity.sides import EXPORTERS, Side, sides_for
from parity.storage import to_yaml, write_text
from parity.strategies.api_calls import draw_program
from parity.strategies.choices import Seeded
from parity.strategies.draw import Draw
from parity.strategies.graphs import weights_for

_SIDES = (*EXPORTERS, Side.SCHEMA)


@dataclass
class Trial:
    """Fills in `proof`, and writes the flows that it names, the revised corpus and its scoreboard to `folder`."""

    workspace: Workspace
    base: Worker
    patched: Worker
    resolved: list[str]
    deferred: dict[str, str]  # ledger id -> the link to its issue
    engine_may_change: bool
    proof: Proof
    folder: Path
    say: Callable[[str], None]
    _gaps: list[Gap] = field(default_factory=list)
    _seen: dict[tuple[object, ...], Observation] = field(default_factory=dict)

    def run(self) -> None:
        try:
            _ = self.patched.about
        except HarnessError as error:
            cause = str(error).strip().rpartition("\n")[2]
            self.proof.observations.append(Observation(kind="lost", message=f"Flowfile no longer starts: {cause}"))
            return
        self._gaps = list(map(self._gap, self.resolved))
        self.proof.witnesses = dict.fromkeys(self.resolved, 0)
        checks = (self._repros, self._variants, self._focused, self._corpus, self._generated)
        for check in checks if self.resolved else (self._corpus,):
            check()
            if self.proof.problems:
                return

    def _gap(self, name: str) -> Gap:
        ledger = self.workspace.ledger
        entry = ledger.entry(name)
        paths = [self.workspace.envelope_path(name, ".yaml"), *map(ledger.flow_path, entry.flows)]
        flows = list(map(load_case, paths))
        causes = [outcome.cause for outcome in self.base.check(flows[0], Request(_sides(flows[0]))).outcomes.values()]
        own = [cause for cause in causes if Gap(entry, flows).explains(flows[0], cause)]
        # An entry so wide that it also explains this repro would excuse every survivor.
        others = [other for other in ledger.entries if other.id not in self.resolved]
        rivals = [other for other in others if not any(Gap(other, []).explains(flows[0], cause) for cause in own)]
        return Gap(entry, flows, Ledger(rivals))

    def _repros(self) -> None:
        self.say("Checking the gaps' own flows")
        for case in (case for gap in self._gaps for case in gap.flows):
            self._try(case, Distance.PINNED, strict=True)

    def _variants(self) -> None:
        effort = self.proof.effort
        for gap in self._gaps:
            self.say(f"Varying the values, names, rows and options of {gap.entry.id}")
            for number, case in enumerate(islice(cycle(gap.flows), effort.variants)):
                key = f"{effort.seed} {number}"
                varied = (
                    self._built(program_variant(case.program, key))
                    if gap.entry.kind == Side.API
                    else variant(case, key)
                )
                self._try(varied, Distance.VARIANT)
            repro, side = gap.flows[0], self.workspace.envelope(gap.entry.id).finding.side
            if side != Side.API and (cause := self.base.check(repro, Request((side,))).outcomes[side].cause):
                state = State(repro, cause, self.base)
                for attempt in islice(chain(drop_items(state), other_options(state)), effort.variants):
                    self._try(attempt.case, Distance.GENERATED)

    def _focused(self) -> None:
        """Not steered by the ledger, which would steer away from the gap itself."""
        effort, drawable = self.proof.effort, weights_for(self.base.about)
        for gap in self._gaps:
            self.say(f"Fuzzing around {gap.entry.id}")
            if gap.entry.kind == Side.API:
                for number in range(effort.focused):
                    self._try(self._built(draw_program(Draw(Seeded(f"{effort.seed} {number}")))), Distance.GENERATED)
                continue
            named = {node for rule in gap.entry.rules for node in rule.nodes}
            named |= {node.kind for node in gap.flows[0].nodes if node.inputs}
            focus = {name: weight for name, weight in drawable.items() if name in named} or drawable
            plan = Plan(effort.seed, focus, EXPORTERS, Ledger(), [self.base.about], programs=False)
            for case in self._drawn(plan, effort.focused):
                self._try(case, Distance.GENERATED)

    def _corpus(self) -> None:
        flows = corpus_flows(self.workspace.ledger)
        self.say(f"Scoring {len(flows)} corpus flows")
        for flow, path in flows.items():
            if (case := load_case(path)).nodes and self.resolved:
                self._try(case, Distance.GENERATED, name=f"corpus/{flow}")
        if self.proof.problems:
            return
        before = Scoreboard.read(self.workspace.folder / BASELINE / "scoreboard.json")
        failing = {row.known for row in before.results if row.status == "xfailed" and row.known}
        revised = self._revised_ledger(sorted(failing))
        after = score(self.patched, revised)
        after.write(self.folder / "scoreboard.json")
        for change in filter(lambda change: change.worse, changes(before, after)):
            old, new = change.old or change.latest, change.latest
            message = (
                f"{new.case} was {old.status} ({old.verdict}) and is now {new.status} ({new.verdict}): {new.reason}"
            )
            flow = revised.flow_path(new.case.removeprefix("corpus/")).relative_to(self.folder).as_posix()
            self.proof.observations.append(
                Observation(kind="lost", message=message, side=Side(new.exporter), flow=flow)
            )
        for name in self.deferred.keys() - {entry.id for entry in revised.entries}:
            message = "it is deferred, but the accepted patches fix it; stage it as resolved, or leave it out"
            self.proof.observations.append(Observation(kind="new", message=message, gap=name))

    def _revised_ledger(self, failing: list[str]) -> Ledger:
        """Without the pins that now pass, and with the links of what is deferred."""
        copies = corpus_copies(self.folder, len(self.workspace.corpus))
        for frozen, copy in zip(self.workspace.corpus, copies, strict=True):
            shutil.copytree(frozen, copy)
        ledger = Ledger.load(copies)
        changed = {entry.id: entry for entry in unpinned(self.patched, ledger, failing)} if self.resolved else {}
        for name, issue in self.deferred.items():
            changed.setdefault(name, ledger.entry(name)).issue = issue
        file = LedgerFile.read(copies[-1])
        inherited = [entry.id for below in copies[:-1] for entry in LedgerFile.read(below).entries]
        file.revise(list(changed.values()), inherited)
        file.write(copies[-1])
        return Ledger.load(copies).for_release(self.workspace.baseline.flowfile)

    def _generated(self) -> None:
        effort = self.proof.effort
        self.say(f"Comparing {effort.cases} generated flows with the baseline")
        plan = Plan(effort.seed, weights_for(self.base.about), EXPORTERS, self.workspace.ledger, [self.base.about])
        for case in self._drawn(plan, effort.cases):
            self._try(case, Distance.GENERATED)

    def _drawn(self, plan: Plan, count: int) -> Iterator[Case]:
        """On the baseline, so that a patch has no say in what it is tried on."""
        for number in range(count):
            with suppress(DrawKilledError, KilledError):
                yield plan.draw(number, self.base)[0]

    def _built(self, program: list[str]) -> Case | None:
        with suppress(KilledError):
            return case_from_program(program, self.base.build(program))
        return None

    def _try(self, case: Case | None, distance: Distance, strict: bool = False, name: str = "") -> None:
        """A corpus flow has a `name`, and is only asked whether the engine's result changed."""
        sides = () if name or case is None else _sides(case)
        if case is None or (pair := self._pair(case, distance, sides, strict)) is None:
            return
        self.proof.compared += 1
        for gap in self._gaps:
            self.proof.witnesses[gap.entry.id] += pair.shows(gap)
        found = self._observed(pair, name)
        if found.keys() - self._seen.keys() and not strict:  # believed only if it shows again, with a graph per side
            again = self._pair(case, distance, sides, strict=True)
            found = {key: seen for key, seen in self._observed(again, name).items() if key in found} if again else {}
        flow = f"flows/{self.proof.compared}.yaml"
        for key, seen in found.items():
            if key in self._seen:
                self._seen[key].count += 1
                continue
            write_text(self.folder / flow, to_yaml(case.to_flow(self.workspace.baseline.flowfile)))
            seen.flow, seen.message = flow, f"{name}: " * bool(name) + seen.message
            self._seen[key] = seen
            self.proof.observations.append(seen)

    def _observed(self, pair: Pair, name: str) -> dict[tuple[object, ...], Observation]:
        found = observe(pair, self._gaps, self.engine_may_change)
        return {(name, seen.kind, seen.gap, seen.side, key): seen for key, seen in found}

    def _pair(self, case: Case, distance: Distance, sides: tuple[Side, ...], strict: bool) -> Pair | None:
        """None if the baseline does not take the case for a flow."""
        try:
            before = self.base.check(case, Request(sides, strict)).outcomes if sides else {}
        except InputError:
            return None
        if any(outcome.verdict == Verdict.KILLED for outcome in before.values()):
            return None
        try:
            request = Request((*sides, *[Side.ENGINE] * bool(case.nodes)), strict)
            after = Triage(self.patched, base=self.base).check(case, request)
        except InputError as error:
            after = Result.all(sides, Verdict.BOTH_ERROR, f"the flow no longer opens: {error}")
        return Pair(case, distance, before, after.outcomes)


def _sides(case: Case) -> tuple[Side, ...]:
    return sides_for(case, _SIDES)
