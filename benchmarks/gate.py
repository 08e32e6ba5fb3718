"""Whether the pull request check passes good changes to Flowfile, and refuses half and harmful fixes.

    python benchmarks/gate.py [ID...] [--time 120 | --cases N] [--seed 1 2 3] [--flows N] [--together]

Each patch in patches.yaml goes the way of a pull request: `ledger retire`, `fuzz --against` the installed release,
and the corpus. For a quick run, --cases draws only the patch's node type, and --flows takes only a part of the corpus.

| kind | is right if |
|---|---|
| fix, refactor | the search and the corpus are both green |
| half | its entry still holds for the first exporter that it held for |
| harmful | the search or the corpus is red |
"""

import argparse
import os
import random
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from faults import FaultyCopy
from faults import _replace as replace_source
from pydantic import BaseModel, ConfigDict

from parity.adapter.layout import EXPORTER_FOLDER
from parity.check.checker import Checker
from parity.findings import upkeep
from parity.findings.corpus_scoring import ScoredFlow, corpus_flows, sides_of
from parity.findings.scoreboard import RunSummary, Scoreboard
from parity.flow.loading import load_case
from parity.fuzz.aim.changes import Changes
from parity.fuzz.assembly import choose_search, new_board
from parity.fuzz.loop import Budget
from parity.fuzz.plan import Plan
from parity.fuzz.record import RunRecord
from parity.fuzz.run import FuzzRun
from parity.fuzz.state import SearchState
from parity.ledger.entries import Ledger
from parity.runner.client import GENERATED, Worker
from parity.runner.target import find_target
from parity.sides import EXPORTERS
from parity.storage import read_data
from parity.strategies.recipes import weights_for

PATCHES = Path(__file__).with_name("patches.yaml")


class Patch(BaseModel):
    model_config = ConfigDict(extra="forbid")
    id: str
    kind: Literal["fix", "refactor", "half", "harmful"]
    node: str
    entry: str | None = None
    edits: list[tuple[str, str, str]]

    def sources(self, folder: Path) -> dict[Path, str]:
        """The new text of each file that it changes."""
        texts: dict[Path, str] = {}
        for name, old, new in self.edits:
            path = folder / EXPORTER_FOLDER / name
            text = texts.get(path) or path.read_text(encoding="utf-8")
            if old not in text:
                raise ValueError(f"{self.id}: {name} does not hold {old!r}")
            texts[path] = text.replace(old, new)
        return texts


@dataclass
class PatchResult:
    patch: Patch
    search_status: int
    searched: Scoreboard
    red_rows: list[str]
    is_retired: bool

    @property
    def is_right(self) -> bool:
        if self.patch.kind == "half":
            return not self.is_retired
        if self.patch.kind == "harmful":
            return self.search_status == 1 or bool(self.red_rows)
        return self.search_status == 0 and not self.red_rows

    def lines(self) -> Iterator[str]:
        flows = self.searched.stats.cases + self.searched.stats.screened
        entry = "" if self.patch.entry is None else ", entry retired" if self.is_retired else ", entry kept"
        yield (
            f"{'right' if self.is_right else 'WRONG'}  {self.patch.kind} {self.patch.id}: "
            f"search exits {self.search_status} after {flows} flows, {len(self.red_rows)} red in the corpus{entry}"
        )
        yield from (f"    {finding.judgement}: {finding.title}" for finding in self.searched.findings)
        yield from (f"    {row}" for row in self.red_rows[:3])


def load_patches() -> list[Patch]:
    return [Patch.model_validate(patch) for patch in read_data(PATCHES)["patches"]]


def together(patches: list[Patch]) -> Patch:
    edits = [edit for patch in patches if patch.kind == "fix" for edit in patch.edits]
    return Patch(id="together", kind="fix", node="filter", edits=edits)


@contextmanager
def patched(copy: FaultyCopy, patch: Patch) -> Iterator[None]:
    sources = patch.sources(copy.folder)
    before = {path: path.read_text(encoding="utf-8") for path in sources}
    try:
        for path, text in sources.items():
            replace_source(path, text)
        yield
    finally:
        for path, text in before.items():
            replace_source(path, text)


def tried(patch: Patch, head: Worker, options: argparse.Namespace) -> PatchResult:
    """In the current folder, which becomes a project with a corpus of its own."""
    Path("pyproject.toml").write_text('[tool.parity]\ncorpus = "corpus"\n')
    before = Ledger.load().for_worker(head)
    chosen = flows_for(patch, before, options.flows)
    upkeep.retire([head], lambda _: None, [entry.id for entry in before.entries if chosen.keys() & entry.flows])
    ledger = Ledger.load().for_worker(head)
    print(f"{patch.id}: {len(before.entries) - len(ledger.entries)} entries are retired", flush=True)
    record = max((searched(patch, head, ledger, seed, options) for seed in options.seed), key=RunRecord.exit_status)
    chosen |= {name: path for name, path in corpus_flows(ledger).items() if path.is_relative_to(Path.cwd())}
    red = [row for name, path in chosen.items() for row in red_rows(Checker(head, ledger), name, path)]
    left = [entry.exporters for entry in ledger.entries if entry.id == patch.entry]
    is_retired = not left or before.entry(str(patch.entry)).exporters[0] not in left[0]
    return PatchResult(patch, record.exit_status(), record.board, red, is_retired)


def searched(patch: Patch, head: Worker, ledger: Ledger, seed: int, options: argparse.Namespace) -> RunRecord:
    base = Checker(head, ledger).reference
    assert base, "the installed Flowfile must be the release that the ledger describes"
    budget = Budget(cases=options.cases) if options.cases else Budget(seconds=options.time)
    weights = weights_for(head.about, [patch.node] if options.cases else [])
    plan = Plan(seed, weights, EXPORTERS, ledger, head.about, programs=not options.cases)
    search = choose_search(plan, budget, SearchState(), base, Changes.between(head.target, base.target))
    record = RunRecord(new_board(head, RunSummary(seed=seed, against="base")), Path(f"run-{seed}"), time.monotonic())
    FuzzRun(search, budget, [Checker(head, ledger, base)], record).run()
    return record


def flows_for(patch: Patch, ledger: Ledger, count: int | None) -> dict[str, Path]:
    """All, or the entry's pins and so many more that hold the node type."""
    every = corpus_flows(ledger)
    if count is None:
        return every
    near = [name for name, path in every.items() if f"type: {patch.node}\n" in path.read_text("utf-8")]
    pins = list(ledger.entry(patch.entry).flows) if patch.entry else []
    return {name: every[name] for name in [*pins, *random.Random(patch.id).sample(near, min(count, len(near)))]}


def red_rows(checker: Checker, flow: str, path: Path) -> Iterator[str]:
    case = load_case(path)
    sides = sides_of(case, flow, checker.ledger)
    scored = ScoredFlow.of(checker, flow, case, sides)
    for row, why in (scored.row(flow, side) for side in sides):
        if row.status in ("failed", "xpassed"):
            yield f"{flow} on {row.exporter}: {row.status}, {row.signature}: {why.splitlines()[0]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ids", nargs="*", metavar="ID")
    parser.add_argument("--time", type=float, default=120, help="seconds for each search")
    parser.add_argument("--seed", type=int, nargs="+", default=[1])
    parser.add_argument("--together", action="store_true", help="take all the correct fixes as one pull request")
    parser.add_argument("--cases", type=int, help="for each search, in the place of --time")
    parser.add_argument("--flows", type=int, help="of the corpus, beside the pins of the patch's entry")
    parser.add_argument("--out", type=Path, help="keep each patch's run and corpus in this new folder")
    options = parser.parse_args()
    trials = []
    with tempfile.TemporaryDirectory(prefix="parity-") as scratch:
        copy, out = FaultyCopy(Path(scratch, "head")), (options.out or Path(scratch)).resolve()
        head = Worker(find_target(str(copy.folder)), GENERATED)  # one for all, since its base ends with it
        patches = [patch for patch in load_patches() if patch.id in options.ids or not options.ids]
        for patch in [together(patches)] if options.together else patches:
            (out / patch.id).mkdir(parents=True)
            os.chdir(out / patch.id)
            with patched(copy, patch):
                head.close()  # its next request starts it again, on the patched source
                vars(head).pop("about", None)
                trials.append(tried(patch, head, options))
            print(*trials[-1].lines(), sep="\n", flush=True)
    for kinds in (("fix", "refactor"), ("half",), ("harmful",)):
        results = [trial.is_right for trial in trials if trial.patch.kind in kinds]
        print(f"{' and '.join(kinds)}: {sum(results)} of {len(results)} right")


if __name__ == "__main__":
    main()
