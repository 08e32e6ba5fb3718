"""Proving a patched Flowfile against the baseline, quickest check first."""

import math
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from parity.errors import HarnessError
from parity.findings.corpus_scoring import corpus_flows, score
from parity.findings.finding import digest
from parity.findings.scoreboard import Scoreboard
from parity.findings.upkeep import unpinned
from parity.fix.gaps import Gap, load_gap
from parity.fix.judging import PatchJudge, ShownGaps, Sign
from parity.fix.records import Observation, Proof
from parity.fix.samples import Samples
from parity.fix.workspace import BASELINE, SCOREBOARD, Workspace, corpus_copies
from parity.flow.case import Case
from parity.flow.loading import load_case
from parity.ledger.checker import Checker
from parity.ledger.entries import Ledger, LedgerFile
from parity.reporting.changes import RowChange, changes
from parity.runner.client import Worker
from parity.runner.parallel import in_parallel
from parity.sides import EXPORTERS, Side, sides_for
from parity.storage import to_yaml, write_text

NAME_DIGITS = 6  # of the hash in an observation's name


class _Sample(NamedTuple):
    case: Case
    is_pinned: bool = False
    is_renamed: bool = False  # a pinned flow with a name from the changed lines
    corpus_name: str = ""  # such a flow is only asked whether the engine's result changed; the scoreboard has the rest


@dataclass
class Prover:
    """Fills in `proof`, and writes the flows that it names, the revised corpus and its scoreboard to `folder`."""

    workspace: Workspace
    judges: list[PatchJudge]  # one for each job
    resolved: list[str]
    deferred: dict[str, str]  # ledger id -> the link to its issue
    proof: Proof
    folder: Path
    say: Callable[[str], None]
    _seen: dict[tuple[str, Side | None], Observation] = field(default_factory=dict)  # by name and side

    @property
    def base(self) -> Worker:
        return self.judges[0].base

    @property
    def patched(self) -> Worker:
        return self.judges[0].patched

    @property
    def _gaps(self) -> list[Gap]:
        return self.judges[0].gaps

    def run(self) -> None:
        try:
            _ = self.patched.about
        except HarnessError as error:
            cause = str(error).strip().rpartition("\n")[2]
            # It gets no name, so it cannot be waived.
            self.proof.observations.append(Observation(kind="lost", message=f"Flowfile no longer starts: {cause}"))
            return
        if not self.resolved:
            return self._corpus_scores()
        for judge in self.judges:
            for name in self.resolved:
                judge.gaps.append(load_gap(self.workspace, name, self.resolved, judge.base, judge.patched))
        self.proof.witnesses = dict.fromkeys(self.resolved, 0)
        checks = (self._own_flows, self._variants, self._focused, self._corpus_engine, self._corpus_scores)
        for check in (*checks, self._generated):
            check()
            if self.proof.problems:
                return

    @property
    def _samples(self) -> Samples:
        return Samples([judge.base for judge in self.judges], self.proof.effort)

    def _own_flows(self) -> None:
        self.say("Checking the gaps' own flows")
        self._try(_Sample(case, is_pinned=True) for gap in self._gaps for case in gap.flows)

    def _variants(self) -> None:
        for gap in self._gaps:
            self.say(f"Varying the values, names, rows and options of {gap.entry.id}")
            effort = self.proof.effort
            share = math.ceil(effort.variants / len(gap.searches))
            near = [
                found
                for search in gap.searches
                for found in search.flows(respellings=share, changes=effort.variants, seed=effort.seed)
            ]
            self._try(_Sample(edit.case, is_renamed=is_renamed) for edit, is_renamed in near)

    def _focused(self) -> None:
        for gap in self._gaps:
            self.say(f"Fuzzing around {gap.entry.id}")
            self._try(_Sample(case) for case in self._samples.focused(gap))

    def _generated(self) -> None:
        self.say(f"Comparing {self.proof.effort.cases} generated flows with the baseline")
        self._try(_Sample(case) for case in self._samples.of_any_kind(self.workspace.ledger))

    def _corpus_engine(self) -> None:
        cases = {flow: load_case(path) for flow, path in corpus_flows(self.workspace.ledger).items()}
        self.say(f"Comparing the engine's results on {len(cases)} corpus flows")
        self._try(_Sample(case, corpus_name=f"corpus/{flow}") for flow, case in cases.items() if case.nodes)

    def _corpus_scores(self) -> None:
        self.say("Scoring the corpus")
        before = Scoreboard.read(self.workspace.folder / BASELINE / SCOREBOARD)
        failing = {row.known for row in before.results if row.status == "xfailed" and row.known}
        revised = self._revised_ledger(sorted(failing))
        after = score([judge.patched for judge in self.judges], revised, [judge.base for judge in self.judges])
        after.write(self.folder / SCOREBOARD)
        for change in changes(before, after):
            if sign := _sign_of(change):
                flow = revised.flow_path(change.latest.case.removeprefix("corpus/"))
                self._observe(sign, flow.relative_to(self.folder).as_posix())
        for name in sorted(self.deferred.keys() - {entry.id for entry in revised.entries}):
            message = "it is deferred, but the accepted patches fix it; stage it as resolved, or leave it out"
            self._observe(Sign("new", "deferred", message, gap=name), None)

    def _revised_ledger(self, failing: list[str]) -> Ledger:
        """Without the pins that now pass, and with the links of what is deferred."""
        copies = corpus_copies(self.folder, len(self.workspace.corpus))
        for frozen, copy in zip(self.workspace.corpus, copies, strict=True):
            shutil.copytree(frozen, copy)
        ledger = Ledger.load(copies)
        changed = {}
        if self.resolved:
            checker = Checker(self.patched, ledger.for_worker(self.base), release=self.base)
            changed = {entry.id: entry for entry in unpinned(checker, ledger, failing, fixed=self.resolved)}
        for name, issue in self.deferred.items():
            changed.setdefault(name, ledger.entry(name)).issue = issue
        file = LedgerFile.read(copies[-1])
        inherited = [entry.id for below in copies[:-1] for entry in LedgerFile.read(below).entries]
        file.revise(list(changed.values()), inherited)
        file.write(copies[-1])
        return Ledger.load(copies).for_worker(self.base)

    def _try(self, samples: Iterable[_Sample]) -> None:
        """The results are recorded in order, so the proof is the same for any number of jobs."""
        samples = list(samples)
        results = in_parallel(self._look, self.judges, samples)
        for sample, shown in zip(samples, results, strict=True):
            if shown is not None:
                self._record(sample, shown)

    def _look(self, judge: PatchJudge, sample: _Sample) -> ShownGaps | None:
        case, is_pinned, is_renamed, corpus_name = sample
        sides = () if corpus_name else sides_for(case, (*EXPORTERS, Side.SCHEMA))
        shown = judge.shown_by(case, sides, is_pinned, is_renamed)
        if shown and corpus_name:
            shown.signs[:] = [
                sign._replace(key=f"{corpus_name} {sign.key}", message=f"{corpus_name}: {sign.message}")
                for sign in shown.signs
            ]
        return shown

    def _record(self, sample: _Sample, shown: ShownGaps) -> None:
        self.proof.compared += 1
        for name in shown.gaps:
            self.proof.witnesses[name] += 1
        signs = _by_name(shown)
        if signs.keys() - self._seen.keys():
            # Something new is believed only if it shows again.
            again = self._look(self.judges[0], sample)
            signs = {key: sign for key, sign in _by_name(again).items() if key in signs} if again else {}
        flow = f"flows/{self.proof.compared}.yaml"
        if signs.keys() - self._seen.keys():
            write_text(self.folder / flow, to_yaml(sample.case.to_flow(self.workspace.baseline.flowfile)))
        for sign in signs.values():
            self._observe(sign, flow)

    def _observe(self, sign: Sign, flow: str | None) -> None:
        name = _name(sign)
        if (name, sign.side) in self._seen:
            self._seen[name, sign.side].count += 1
            return
        observation = Observation(
            name=name, kind=sign.kind, message=sign.message, gap=sign.gap, side=sign.side, flow=flow
        )
        self._seen[name, sign.side] = observation
        self.proof.observations.append(observation)


def _name(sign: Sign) -> str:
    """The same in a replay, and on each exporter that shows the same thing."""
    return f"{sign.kind}-{digest(f'{sign.gap} {sign.key}', NAME_DIGITS)}"


def _by_name(shown: ShownGaps) -> dict[tuple[str, Side | None], Sign]:
    return {(_name(sign), sign.side): sign for sign in shown.signs}


def _sign_of(change: RowChange) -> Sign | None:
    new = change.latest
    old = change.old or new
    message = f"{new.case} was {old.status} ({old.verdict}) and is now {new.status} ({new.verdict}): {new.reason}"
    key = f"{new.case} {new.signature or new.verdict}"
    return Sign("lost", key, message, Side(new.exporter)) if change.worse else None
