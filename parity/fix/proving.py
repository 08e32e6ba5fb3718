"""Taking a patched Flowfile through the pull request check, and noting what a reviewer must know."""

import shutil
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from parity.check.checker import Checker
from parity.check.references import use_as_reference
from parity.check.status import Status
from parity.errors import HarnessError
from parity.findings.corpus_scoring import corpus_flows, score
from parity.findings.finding import digest
from parity.findings.scoreboard import RunSummary, Scoreboard
from parity.findings.survival import Pin, check_entries
from parity.findings.upkeep import store, unpin
from parity.fix.records import Deferred, Kind, Observation, Proof, Resolved, Staged
from parity.fix.workspace import BASELINE, SCOREBOARD, Workspace, corpus_copies
from parity.flow.case import Case
from parity.flow.loading import load_case
from parity.fuzz.assembly import generated_run, new_board
from parity.fuzz.loop import Budget
from parity.fuzz.record import RunRecord
from parity.ledger.entries import Ledger
from parity.outcome import Request, Verdict
from parity.rendering import last_line
from parity.reporting.changes import changes
from parity.runner.client import Worker, outcome_of
from parity.runner.parallel import in_parallel
from parity.sides import Side
from parity.storage import to_yaml, write_text
from parity.strategies.recipes import weights_for
from parity.terminal import say

NAME_DIGITS = 6  # of the hash in an observation's name
_KINDS_OF_SURVIVOR: dict[str, Kind] = {"regression": "lost", "hidden": "hidden", "survivor": "survivor"}


def kind_of(pin: Pin) -> Kind | None:
    """What the status of a gap's pin means for the patch."""
    if pin.survivor:
        return _KINDS_OF_SURVIVOR[pin.survivor.kind]
    if pin.status is Status.STALE:
        return None
    return "hidden" if pin.status in (Status.INCOMPLETE, Status.NO_EXPORT) else "unfixed"


@dataclass
class Prover:
    """Fills in `proof`, and writes the flows that it names, the revised corpus and its scoreboard to `folder`."""

    workspace: Workspace
    patched: Sequence[Worker]  # one for each job
    bases: Sequence[Worker]
    accepted: list[Staged]
    proof: Proof
    folder: Path

    def run(self) -> None:
        """The quickest step comes first, and the first that finds a problem is the last."""
        try:
            _ = self.patched[0].about
        except HarnessError as error:
            message = f"Flowfile no longer starts: {last_line(error)}"
            self.proof.observations.append(Observation(kind="lost", message=message))  # with no name to waive it by
            return
        for frozen, copy in zip(self.workspace.corpus, self.corpus, strict=True):
            shutil.copytree(frozen, copy)
        steps = [self._retire, self._score_corpus]
        if self.resolved:
            steps += [self._compare_engines, self._search]
        for step in steps:
            if not self.proof.problems:
                step()

    @property
    def resolved(self) -> dict[str, Resolved]:
        return {staged.gap: staged.candidate for staged in self.accepted if isinstance(staged.candidate, Resolved)}

    @property
    def may_change_the_engine(self) -> bool:
        return any(candidate.side == "engine" for candidate in self.resolved.values())

    @property
    def corpus(self) -> list[Path]:
        return corpus_copies(self.folder, len(self.workspace.corpus))

    def _checkers(self) -> list[Checker]:
        """With the corpus as it now is. The baseline stands for the release that its ledger describes."""
        ledger = Ledger.load(self.corpus).for_worker(self.bases[0])
        for worker, base in zip(self.patched, self.bases, strict=True):
            ledger.pinned_on = use_as_reference(worker, base)
        return [Checker(worker, ledger) for worker in self.patched]

    def _against_the_baseline(self) -> list[Checker]:
        return [replace(checker, base=base) for checker, base in zip(self._checkers(), self.bases, strict=True)]

    def _retire(self) -> None:
        """As `ledger retire` does. The gaps must go, and any other entry that the patch has fixed goes with them."""
        checkers, effort = self._checkers(), self.proof.effort
        ledger, checked = checkers[0].ledger, partial(check_entries, checkers, count=effort.variants, seed=effort.seed)
        say("Checking the gaps' pinned flows, and flows near them")
        gaps = checked(list(map(ledger.entry, self.resolved)))
        for pin in gaps:
            self._observe_pin(pin, ledger.load_flow(pin.flow))
        if self.proof.problems:
            return
        others = checked([entry for entry in ledger.entries if self.resolved and entry.id not in self.resolved])
        changed = unpin([*gaps, *(pin for pin in others if pin.status is Status.STALE)])
        issues = {one.gap: one.candidate.issue for one in self.accepted if isinstance(one.candidate, Deferred)}
        for name, issue in issues.items():
            changed.setdefault(name, ledger.entry(name)).issue = issue
            if not changed[name].rules:
                message = "it is deferred, but the accepted patches fix it; stage it as resolved, or leave it out"
                self._observe("new", "deferred", message, gap=name)
        store(self.corpus, list(changed.values()))

    def _observe_pin(self, pin: Pin, case: Case) -> None:
        gap, tried = pin.entry.id, [case, *pin.nearby]
        witnesses = sum(bool(outcome_of(self.bases[0].compare, one, pin.side).causes) for one in tried)
        self.proof.witnesses[gap] = max(self.proof.witnesses.get(gap, 0), witnesses)
        self.proof.compared += len(tried)
        outcome = pin.examination.result.outcomes[pin.side]
        if kind := kind_of(pin):
            cause = pin.survivor.cause if pin.survivor else outcome.cause
            shown_by = pin.survivor.edit.case if pin.survivor else case
            self._observe(kind, cause.signature if cause else outcome.verdict, pin.describe(), pin.side, shown_by, gap)
        elif outcome.cause and pin.side not in pin.examination.explained:
            self._observe("uncovered", outcome.cause.signature, outcome.cause.describe(), pin.side, case)

    def _score_corpus(self) -> None:
        """As pytest and `diff` do."""
        say("Scoring the corpus")
        checkers = self._checkers()
        after = score(checkers)
        after.write(self.folder / SCOREBOARD)
        for change in changes(Scoreboard.read(self.workspace.folder / BASELINE / SCOREBOARD), after):
            old, new = change.old or change.latest, change.latest
            if change.worse:
                case = checkers[0].ledger.load_flow(new.case.removeprefix("corpus/"))
                was = f"{new.case} was {old.status} ({old.verdict})"
                now = f"{was} and is now {new.status} ({new.verdict}): {new.reason}"
                self._observe("lost", f"{new.case} {new.signature or new.verdict}", now, Side(new.exporter), case)

    def _compare_engines(self) -> None:
        """A scoreboard does not show it when the engine and its exports change alike."""
        checkers = self._against_the_baseline()
        cases = [case for case in map(checkers[0].ledger.load_flow, corpus_flows(checkers[0].ledger)) if case.nodes]
        say(f"Comparing the engine's results on {len(cases)} corpus flows")
        request = Request((Side.ENGINE,), quick=True)
        for examination in in_parallel(partial(Checker.check, request=request), checkers, cases, "Comparing"):
            for one in examination.assessed:
                message = one.cause.describe()
                if one.cause.verdict is Verdict.CODE_ERROR:  # it was the baseline's engine that failed
                    message = f"at node {one.cause.node} ({one.cause.node_type}), which now runs"
                self._observe_engine(one.cause.signature, message, not one.excuse, one.flow)

    def _observe_engine(self, signature: str, message: str, blocks: bool, case: Case) -> None:
        kind: Kind = "engine"
        if not self.may_change_the_engine:
            start = "every patch claims the exporter, but the engine"
        elif blocks:
            start = "no export disagreed with the engine, which"
        else:
            kind, start = "changed", "the engine"
        self._observe(kind, signature, f"{start} changed {message}", None, case)

    def _search(self) -> None:
        """As `fuzz --against` does: first on the gaps' node types, and then on any."""
        effort, drawable = self.proof.effort, weights_for(self.patched[0].about)
        types = [name for gap in self.resolved for name in self.workspace.ledger.entry(gap).nodes if name in drawable]
        for name, nodes, count in (("focused", types, effort.focused * len(self.resolved)), ("any", [], effort.cases)):
            if self.proof.problems:
                return
            say(f"Comparing {count} generated flows with the baseline")
            board = new_board(self.patched[0], RunSummary(seed=effort.seed, cases=count, against=BASELINE))
            record = RunRecord(board, self.folder / f"search-{name}", time.monotonic())
            generated_run(self._against_the_baseline(), Budget(cases=count), record, nodes=nodes).run()
            if board.broken:
                raise HarnessError(f"the harness failed on a generated flow, with seed {effort.seed}")
            self.proof.compared += board.stats.cases
            self._observe_run(record)

    def _observe_run(self, record: RunRecord) -> None:
        for finding in record.board.findings:
            side, case = Side(finding.exporters[0]), load_case(record.out / finding.flow)
            if side is Side.ENGINE:
                self._observe_engine(finding.signature, f"in that {finding.title}", True, case)
            else:
                self._observe("lost" if finding.regression else "new", finding.signature, finding.title, side, case)
        by_the_ledger = Checker(self.patched[0], self._checkers()[0].ledger.of_entries())
        for sighting in (one for one in record.board.sightings if one.why in ("changed", "improved")):
            side, case = Side(sighting.exporters[0]), load_case(record.out / sighting.flow)
            if side is Side.ENGINE:
                self._observe_engine(sighting.signature, sighting.message, False, case)
            elif by_the_ledger.check(case, Request((side,))).failures:
                self._observe("uncovered", sighting.signature, sighting.message, side, case)

    def _observe(
        self,
        kind: Kind,
        key: str,
        message: str,
        side: Side | None = None,
        case: Case | None = None,
        gap: str | None = None,
    ) -> None:
        """The name is the same in a replay, and on each exporter that shows the same thing."""
        name, observations = f"{kind}-{digest(f'{gap} {key}', NAME_DIGITS)}", self.proof.observations
        if earlier := next((seen for seen in observations if (seen.name, seen.side) == (name, side)), None):
            earlier.count += 1
            return
        flow = f"flows/{len(observations) + 1}.yaml" if case else None
        if flow and case:
            write_text(self.folder / flow, to_yaml(case.to_flow(self.workspace.baseline.flowfile)))
        observations.append(Observation(name=name, kind=kind, message=message, gap=gap, side=side, flow=flow))
