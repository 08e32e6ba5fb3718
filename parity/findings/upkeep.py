"""Changes to the user's ledger: adopting findings, retiring what is fixed, and moving to another release."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from packaging.version import Version
from pydantic import ValidationError

from parity.errors import InputError, first_problem
from parity.findings.adopting import Adopter, Adoption, AdoptionOptions
from parity.findings.corpus_scoring import corpus_flows
from parity.findings.finding import Evidence, Finding, confirm, digest, name_after
from parity.findings.scoreboard import CaseResult
from parity.findings.shrink import Shrunk
from parity.findings.survival import Survivor, survivors
from parity.flow.loading import load_case
from parity.ledger import accepted
from parity.ledger.checker import Checker, Examination
from parity.ledger.corpus_folders import bundled_corpus, own_corpus
from parity.ledger.deriving import complete
from parity.ledger.entries import Entry, Ledger, LedgerFile, newer, release_of
from parity.ledger.pins import passes
from parity.ledger.stops import STOPPING
from parity.ledger.undo.context import Drop
from parity.outcome import Request
from parity.rendering import counted
from parity.runner.client import Worker
from parity.runner.releases import release_number
from parity.sides import Side
from parity.storage import to_yaml, write_text

Say = Callable[[str], None]
_ACCEPT = "if it is meant, `parity ledger accept` lets it pass"


class Pin(NamedTuple):
    entry: Entry
    flow: str
    side: Side


@contextmanager
def _editing(worker: Worker, release: str | None = None) -> Iterator[Adopter]:
    """What was changed is stored even if the work is interrupted, since its flows are already written."""
    folder = own_corpus()
    if folder is None:
        raise InputError('no corpus of your own is set: add [tool.parity] with corpus = "a folder" to pyproject.toml')
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".ledger.lock"):
        adopter = Adopter(worker, Ledger.load(), folder)
        finished = False
        try:
            yield adopter
            finished = True
        finally:
            if adopter.changed or (release and finished):
                _store(folder, list(adopter.changed.values()), release if finished else None)
            (folder / ".ledger.lock").unlink(missing_ok=True)


def _store(folder: Path, changed: Sequence[Entry], release: str | None) -> None:
    file = LedgerFile.read(folder)
    bundled = [] if folder == bundled_corpus() else LedgerFile.read(bundled_corpus()).entries
    file.revise(changed, [entry.id for entry in bundled])
    file.pinned_on = release or file.pinned_on
    file.write(folder)


def adopt(worker: Worker, folders: Sequence[Path], options: AdoptionOptions, say: Say) -> None:
    """Of several findings, those that cannot be adopted are passed over. For a single one that is an error."""
    with _editing(worker) as adopter:
        if options.id and any(entry.id == options.id for entry in adopter.ledger.entries):
            raise InputError(f"the ledger already has {options.id!r}; use --into to add to it, or another --id")
        for folder in folders:
            told = len(adopter.adoptions)
            try:
                if known := _adopt_one(adopter, folder, options, one_of_many=len(folders) > 1):
                    say(f"{folder.name}: has the same cause as {known}")
            except InputError as error:
                if len(folders) == 1:
                    raise
                say(f"passed over {error}")
            for adoption in adopter.adoptions[told:]:
                say(f"{folder.name}: {_in_words(adoption)}")


def _adopt_one(adopter: Adopter, folder: Path, options: AdoptionOptions, one_of_many: bool) -> str | None:
    """Returns the entry that explains the finding already, if one does."""
    worker, finding = adopter.worker, Finding.read(folder)
    if not _is_divergence(finding):
        what = "a change of the engine's result" if finding.side == Side.ENGINE else "a side that gives no result"
        raise InputError(f"{folder}: {what} is no divergence, and has no place in the ledger; {_ACCEPT}")
    if finding.regression and one_of_many:
        raise InputError(f"{folder}: it is a regression; {_ACCEPT}")
    case = worker.admit(lambda: load_case(folder / "flow.yaml"))
    causes = worker.check(case, Request((finding.side,))).outcomes[finding.side].causes
    cause = next(
        (cause for cause in causes if cause.signature == finding.signature),
        None,
    )
    if cause is None:
        raise InputError(f"{folder}: does not reproduce on Flowfile {worker.about.version}")
    known = [] if options.id or options.into or finding.regression else adopter.checker.explain(cause)
    if known:
        return known[0].entry.id
    try:
        adopter.adopt(case, cause, options)
    except ValidationError as error:
        raise InputError(f"{folder}: {first_problem(error)}") from error
    if finding.regression:
        accepted.add_witness(adopter.corpus, finding.id, case, worker.about.version)
    return None


def _is_divergence(finding: Finding) -> bool:
    return finding.side != Side.ENGINE and not finding.symptom.startswith(STOPPING)


def accept(worker: Worker, findings: Sequence[Path], results: Sequence[CaseResult], rows: list[str], say: Say) -> None:
    """Let what blocks a pull request pass: these findings, and the corpus's results, whose changes `rows` names.

    What diverges also gets a ledger entry, so that it stays known once the base has it too.
    """
    with _editing(worker) as adopter:
        flows = corpus_flows(adopter.ledger)
        for row in (row for row in results if row.status == "failed" and row.signature):
            for flow in [flow for flow in flows if row.case.endswith(f"/{flow}")][-1:]:
                adopter.pin_all(flow, worker.admit(partial(load_case, flows[flow])), [Side(row.exporter)], adopt=True)
        for folder in findings:
            finding, case = Finding.read(folder), worker.admit(partial(load_case, folder / "flow.yaml"))
            if _is_divergence(finding) and adopter.checker.examine(case, Request((finding.side,))).failures:
                _adopt_one(adopter, folder, AdoptionOptions(), one_of_many=False)
            accepted.add_witness(adopter.corpus, finding.id, case, worker.about.version)
            say(f"accepted {finding.id}")
        for adoption in adopter.adoptions:
            say(_in_words(adoption))
        if rows:
            accepted.add_rows(adopter.corpus, rows)
            say(f"accepted {counted(len(rows), 'changed result')} of the corpus")
    stale = {row.known for row in results if row.status == "xpassed"}
    if ids := [entry.id for entry in Ledger.load().entries if entry.id in stale]:
        retire(worker, say, ids)


def _in_words(adoption: Adoption) -> str:
    entry, edit = adoption.entry, adoption.rule.undo
    if not adoption.is_new:
        return f"joins {entry.id}, whose undoing cures it too"
    if edit is None or isinstance(edit, Drop):
        return (
            f"new entry {entry.id}: {entry.title}\n  No edit undoes it, so the entry holds for all with this symptom."
        )
    return f"new entry {entry.id}: {entry.title}\n  {entry.workaround}"


def retire(worker: Worker, say: Say, ids: Sequence[str] = ()) -> bool:
    """An entry goes with its last pin. Returns whether a bug survives near a pin that passes."""
    with _editing(worker) as adopter:
        gone, adopter.changed = _lost_pins(worker, adopter.ledger, ids)
        survives = _pin_survivors(adopter, gone, say)
        adopter.changed |= _unpin(gone)
        for entry in adopter.changed.values():
            say(_what_is_left(entry))
        if not adopter.changed and not survives:
            say("Every pinned flow still fails, so nothing was retired")
    return survives


def _what_is_left(entry: Entry) -> str:
    return f"{entry.id} now holds for {', '.join(entry.exporters)}" if entry.rules else f"retired {entry.id}"


def unpinned(checker: Checker, ledger: Ledger, ids: Sequence[str], fixed: Collection[str]) -> list[Entry]:
    """Unpin each flow from the sides on which the bug is gone, in memory. Returns the entries that changed.

    An entry in `fixed` loses every pin that it no longer explains, whatever the verdict is now.
    """
    gone, changed = _lost_pins(checker.worker, ledger, ids, fixed)
    searched = [pin for pin in gone if pin.entry.id not in fixed]
    kept = [(entry.id, found.pin, found.cause.side) for entry, found in _survivors_near(checker, searched)]
    return list((changed | _unpin([pin for pin in gone if (pin.entry.id, pin.flow, pin.side) not in kept])).values())


def _lost_pins(
    worker: Worker, ledger: Ledger, ids: Sequence[str], fixed: Collection[str] = ()
) -> tuple[list[Pin], dict[str, Entry]]:
    """Those that no longer show their bug, and the entries that take some of them over."""
    live = ledger.for_worker(worker)
    checker, changed = Checker(worker, live, guard=False), {}
    gone: list[Pin] = []
    for entry in [ledger.entry(name) for name in ids] or live.entries:
        for flow, sides in entry.flows.items() if entry in live.entries else ():
            examination = checker.examine(load_case(ledger.flow_path(flow)), Request(tuple(sides)))
            for side in (side for side in sides if _no_longer_shows(entry, side, examination, entry.id in fixed)):
                gone.append(Pin(entry, flow, side))
                for known in examination.explained.get(side, [])[:1]:  # another bug shows from behind
                    known.rule.flows[flow] = list(dict.fromkeys([*known.rule.flows.get(flow, []), side]))
                    changed[known.entry.id] = known.entry
    return gone, changed


def _survivors_near(checker: Checker, gone: list[Pin]) -> Iterator[tuple[Entry, Survivor]]:
    for (_, flow), pins in groupby(gone, lambda pin: (pin.entry.id, pin.flow)):
        first, *others = pins
        found = survivors(checker, first.entry, flow, [pin.side for pin in (first, *others)])
        yield from ((first.entry, survivor) for survivor in found.values())


def _pin_survivors(adopter: Adopter, gone: list[Pin], say: Say) -> bool:
    """Where a bug lives on near a pin that passes, that flow is pinned, and so the entry stays.

    A pin with a regression near it stays as it is: it is taken out of `gone`. Returns whether there was either.
    """
    worker, written, lost = adopter.worker, {}, len(gone)
    for entry, survivor in list(_survivors_near(Checker(worker, adopter.ledger.for_worker(worker)), gone)):
        case, side = survivor.edit.case, survivor.cause.side
        if survivor.is_regression:
            gone.remove(Pin(entry, survivor.pin, side))
            say(f"{entry.id} stays on {side}: {survivor.describe()}")
            continue
        text = to_yaml(case.to_flow(worker.about.version))
        flow = f"known/{entry.id}-{digest(text, 4)}.yaml"
        rule = survivor.rule or next(rule for rule in entry.rules if side in rule.flows.get(survivor.pin, ()))
        rule.flows[flow] = list(dict.fromkeys([*rule.flows.get(flow, []), side]))
        adopter.changed[entry.id] = entry
        if flow not in written:
            written[flow] = case
            write_text(adopter.corpus / flow, text)
            say(f"{entry.id} is not fixed: {survivor.describe()}\n  That flow is now pinned: {adopter.corpus / flow}")
    for flow, case in written.items():
        adopter.pin_all(flow, case, [], adopt=False)
    return bool(written) or len(gone) < lost


def _no_longer_shows(entry: Entry, side: Side, examination: Examination, is_fixed: bool) -> bool:
    if entry.id in examination.known.get(side, []):
        return False
    explained_by_another = examination.known_id(side) is not None
    return is_fixed or explained_by_another or passes(entry, examination.result.outcomes[side], examination)


def _unpin(gone: list[Pin]) -> dict[str, Entry]:
    """Only once all is examined: the pins say on which sides an entry is tried."""
    for entry, flow, side in gone:
        for rule in entry.rules:
            rule.flows = {name: [s for s in sides if (name, s) != (flow, side)] for name, sides in rule.flows.items()}
            rule.flows = {name: sides for name, sides in rule.flows.items() if sides}
        entry.rules = [rule for rule in entry.rules if rule.flows]
    return {entry.id: entry for entry, _, _ in gone}


def update(worker: Worker, say: Say, adopt_new: bool = False, only: Sequence[str] = ()) -> int:
    """Run the corpus, and bring the ledger in line with it. Returns how many failures no entry explains."""
    ledger, about = Ledger.load(), worker.about
    if ledger.is_newer_than(about.version):
        raise InputError(f"the ledger describes a later Flowfile than {about.version}, and cannot be moved back")
    # Only a published release can be fetched again, to tell a regression from a known bug.
    is_published = worker.target.name is None or release_number(worker.target.name) is not None
    is_newer = newer(ledger.pinned_on, release_of(about)) != ledger.pinned_on
    on_own_polars = about.script_polars == about.polars
    moving = is_published and is_newer and on_own_polars and not only
    with _editing(worker, release_of(about) if moving else None) as adopter:
        live = adopter.ledger.for_worker(worker)
        for entry in (entry for entry in live.entries if any(rule.undo is None for rule in entry.rules)):
            complete(entry, live, worker)
            adopter.changed[entry.id] = entry
        gone, unexplained = _run_corpus(adopter, say, adopt_new, only)
        if on_own_polars:
            _pin_survivors(adopter, gone, say)
            _retire_or_date(adopter, gone, moving, say)
        else:
            _limit_to_own_polars(adopter, gone, say)
        if moving:
            _move(adopter, say)
    return unexplained


def _run_corpus(adopter: Adopter, say: Say, adopt_new: bool, only: Sequence[str]) -> tuple[list[Pin], int]:
    ledger, gone, unexplained = adopter.ledger, [], 0
    flows = corpus_flows(ledger)
    wanted = {flow for name in only for flow in ledger.entry(name).flows}
    for flow in sorted(wanted or flows):
        pinning = [entry for entry in adopter.checker.ledger.entries if flow in entry.flows]
        pins = [(entry, side) for entry in pinning for side in entry.flows[flow]]
        if adopter.worker.about.script_polars != adopter.worker.about.polars:
            pins = [(entry, side) for entry, side in pins if side == Side.POLARS]
        told = len(adopter.adoptions)
        examination = adopter.pin_all(flow, load_case(flows[flow]), [side for _, side in pins], adopt_new)
        for adoption in adopter.adoptions[told:]:
            say(f"{flow}: {_in_words(adoption)}")
        gone += [Pin(entry, flow, side) for entry, side in pins if _no_longer_shows(entry, side, examination, False)]
        for side, failure in examination.new.items():
            unexplained += 1
            say(f"new: {flow} on {side}: {failure.cause.signature}: {failure.cause.message}")
    return gone, unexplained


def _loses_every_pin(entry: Entry, gone: list[Pin]) -> bool:
    lost = {(flow, side) for other, flow, side in gone if other is entry}
    return all((flow, side) in lost for flow, sides in entry.flows.items() for side in sides)


def _retire_or_date(adopter: Adopter, gone: list[Pin], moving: bool, say: Say) -> None:
    """A bug that a new release has fixed is still in the releases before it, so its entry is only dated."""
    version = Version(adopter.worker.about.version).public
    fixed = {entry.id: entry for entry, _, _ in gone if moving and _loses_every_pin(entry, gone)}
    for entry in fixed.values():
        entry.releases = f"{entry.releases},<{version}"
        say(f"fixed in {version}: {entry.id}")
    changed = _unpin([pin for pin in gone if pin[0].id not in fixed])
    for entry in changed.values():
        say(_what_is_left(entry))
    adopter.changed |= fixed | changed


def _limit_to_own_polars(adopter: Adopter, gone: list[Pin], say: Say) -> None:
    """What another Polars does says nothing about the pins on Flowfile's own."""
    theirs, own = map(Version, (adopter.worker.about.script_polars, adopter.worker.about.polars))
    for entry in {entry.id: entry for entry, _, _ in gone}.values():
        if entry.polars is None and theirs > own and _loses_every_pin(entry, gone):
            entry.polars = f"<{theirs.major}" if theirs.major > own.major else f"<{theirs}"
            adopter.changed[entry.id] = entry
            say(f"{entry.id} holds only for Polars {entry.polars}")


def _move(adopter: Adopter, say: Say) -> None:
    release, own = release_of(adopter.worker.about), {entry.id for entry in LedgerFile.read(adopter.corpus).entries}
    for entry in adopter.ledger.for_release(adopter.worker.about.version).entries:
        entry.pinned_on = release
        if entry.id in own:
            adopter.changed[entry.id] = entry
    say(f"The ledger now describes Flowfile {Version(release).public}")


def explain_entry(worker: Worker, ledger: Ledger, entry: Entry) -> Evidence:
    """Reproduce an entry's first pinned flow, and gather the same evidence as for a finding."""
    flow, (side, *_) = next(iter(entry.flows.items()))
    case, checker = load_case(ledger.flow_path(flow)), Checker(worker, Ledger([entry], ledger.folders), guard=False)
    examination = checker.examine(case, Request((side,)))
    if side not in examination.explained:
        raise InputError(f"{entry.id} does not reproduce on Flowfile {worker.about.version}")
    known = examination.explained[side][0]
    cause, nearest = known.cause, [known.experiment.edit] if known.change else []
    evidence = confirm(checker, Shrunk(case, cause, nearest, program=case.program), name_it=False)
    name_after(checker, evidence.finding, entry)
    return evidence
