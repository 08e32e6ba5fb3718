"""Changes to the user's ledger: adopting findings, retiring what is fixed, and moving to another release."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path

from filelock import FileLock
from packaging.version import Version

from parity.check import accepted
from parity.check.checker import Checker
from parity.check.stops import STOPPING
from parity.errors import InputError, validating
from parity.findings.adopting import Adopter, Adoption, AdoptionOptions, unexplained
from parity.findings.corpus_scoring import corpus_flows
from parity.findings.finding import Evidence, Finding, confirm, digest, name_after
from parity.findings.scoreboard import CaseResult
from parity.findings.shrink import Shrunk
from parity.findings.survival import Pin, check_entries, search_near
from parity.flow.loading import load_case
from parity.ledger.classifying import known_causes
from parity.ledger.corpus_folders import own_corpus
from parity.ledger.deriving import underived
from parity.ledger.entries import Entry, Ledger, LedgerFile, newer, release_of
from parity.ledger.mending import what_to_do
from parity.ledger.undo.context import Drop
from parity.outcome import Request
from parity.rendering import counted
from parity.runner.client import Worker
from parity.runner.releases import release_number
from parity.sides import Side
from parity.storage import to_yaml, write_text

Say = Callable[[str], None]
_ACCEPT = "if it is meant, `parity ledger accept` lets it pass"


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
                store(adopter.ledger.folders, list(adopter.changed.values()), release if finished else None)
            (folder / ".ledger.lock").unlink(missing_ok=True)


def store(folders: Sequence[Path], changed: Sequence[Entry], release: str | None = None) -> None:
    """In the last of these corpora, which lies over the others."""
    *below, own = folders
    file = LedgerFile.read(own)
    file.revise(changed, [entry.id for folder in below for entry in LedgerFile.read(folder).entries])
    file.pinned_on = release or file.pinned_on
    file.write(own)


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
    causes = worker.diagnose(case, Request((finding.side,))).outcomes[finding.side].causes
    cause = next((cause for cause in causes if cause.signature == finding.signature), None)
    if cause is None:
        raise InputError(f"{folder}: does not reproduce on Flowfile {worker.about.version}")
    may_be_known = not (options.id or options.into or finding.regression)
    if may_be_known and (known := known_causes(worker, adopter.checker.ledger, cause)):
        return known[0].entry.id
    with validating(folder):
        adopter.adopt(case, cause, options)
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
            if _is_divergence(finding) and adopter.checker.check(case, Request((finding.side,))).failures:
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
        retire([worker], say, ids)


def _in_words(adoption: Adoption) -> str:
    entry, edit = adoption.entry, adoption.rule.undo
    if not adoption.is_new:
        return f"joins {entry.id}, whose undoing cures it too"
    if isinstance(edit, Drop):
        return (
            f"new entry {entry.id}: {entry.title}\n  No edit undoes it, so the entry holds for all with this symptom."
        )
    return f"new entry {entry.id}: {entry.title}\n  {entry.workaround}"


def retire(workers: Sequence[Worker], say: Say, ids: Sequence[str] = ()) -> list[Pin]:
    """An entry goes with its last pin. Returns the pins that were checked."""
    with _editing(workers[0]) as adopter:
        ledger = adopter.ledger.for_worker(workers[0])
        entries = [entry for entry in map(adopter.ledger.entry, ids) if entry in ledger.entries]
        pins = check_entries([Checker(worker, ledger) for worker in workers], entries if ids else ledger.entries)
        adopter.changed |= unpin(_pin_survivors(adopter, pins, say))
        for entry in adopter.changed.values():
            say(_what_is_left(entry))
        if not any(pin.is_gone for pin in pins):
            say("Nothing is fixed: every pinned flow still fails.")
    return pins


def _what_is_left(entry: Entry) -> str:
    if not entry.rules:
        return f"{entry.id} is fixed, and retired: neither its pinned flows nor those near them show it."
    return f"{entry.id} stays: it still shows on {', '.join(entry.exporters)}, in {counted(len(entry.flows), 'flow')}."


def _pin_survivors(adopter: Adopter, pins: list[Pin], say: Say) -> list[Pin]:
    """Where a bug lives on near a pin that passes, that flow is pinned in its place. Returns the pins that can go."""
    gone, written = [], {}
    for pin in (pin for pin in pins if pin.is_gone):
        entry, survivor = pin.entry, pin.survivor
        if survivor and survivor.kind != "survivor":  # a refusal or a regression cannot be pinned
            say(f"{entry.id} is not fixed on {pin.side}: {pin.describe()}")
            continue
        gone.append(pin)
        if survivor is None:
            continue
        text = to_yaml(survivor.edit.case.to_flow(adopter.worker.about.version))
        flow = f"known/{entry.id}-{digest(text, 4)}.yaml"
        rule = survivor.rule or next(rule for rule in entry.rules if pin.side in rule.flows.get(pin.flow, ()))
        rule.pin(flow, pin.side)
        if flow not in written:
            written[flow] = survivor.edit.case
            write_text(adopter.corpus / flow, text)
            say(f"{entry.id} is fixed only in part: {pin.describe()}\n  That flow is pinned: {adopter.corpus / flow}")
    for flow, case in written.items():
        adopter.pin_all(flow, case, [], adopt=False)
    return gone


def unpin(gone: list[Pin]) -> dict[str, Entry]:
    """Only once all is checked: the pins say on which sides an entry is tried. Returns the entries that changed."""
    changed = {}
    for pin in gone:
        for known in pin.examination.explained.get(pin.side, [])[:1]:  # another bug shows from behind
            known.rule.pin(pin.flow, pin.side)
            changed[known.entry.id] = known.entry
    for pin in gone:
        for rule in pin.entry.rules:
            rule.unpin(pin.flow, pin.side)
        pin.entry.rules = [rule for rule in pin.entry.rules if rule.flows]
        changed[pin.entry.id] = pin.entry
    return changed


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
        adopter.changed = {entry.id: entry for entry in underived(adopter.ledger.for_worker(worker))}
        by_entry_and_flow, new = _run_corpus(adopter, say, adopt_new, only)
        pins = list(chain(*by_entry_and_flow))
        if on_own_polars:
            checker = Checker(worker, adopter.ledger.for_worker(worker))
            for some in by_entry_and_flow:
                search_near(checker, some)
            _retire_or_date(adopter, _pin_survivors(adopter, pins, say), moving, say)
        else:
            _limit_to_own_polars(adopter, [pin for pin in pins if pin.is_gone], say)
        if moving:
            _move(adopter, say)
    return new


def _run_corpus(adopter: Adopter, say: Say, adopt_new: bool, only: Sequence[str]) -> tuple[list[list[Pin]], int]:
    """Returns the pins of each entry on each flow, and how many failures no entry explains."""
    about, flows = adopter.worker.about, corpus_flows(adopter.ledger)
    wanted = {flow for name in only for flow in adopter.ledger.entry(name).flows}
    checked_sides = list(Side) if about.script_polars == about.polars else [Side.POLARS]
    pins, new = [], 0
    for flow in sorted(wanted or flows):
        pinning = [entry for entry in adopter.checker.ledger.entries if flow in entry.flows]
        sides = {entry.id: [side for side in entry.flows[flow] if side in checked_sides] for entry in pinning}
        told = len(adopter.adoptions)
        examination = adopter.pin_all(flow, adopter.ledger.load_flow(flow), list(chain(*sides.values())), adopt_new)
        for adoption in adopter.adoptions[told:]:
            say(f"{flow}: {_in_words(adoption)}")
        pins += [[Pin(entry, flow, side, examination) for side in sides[entry.id]] for entry in pinning]
        for cause in (failure.cause for failure in unexplained(examination)):
            new += 1
            say(f"new: {flow} on {cause.side}: {cause.signature}: {cause.message}")
    return pins, new


def _loses_every_pin(entry: Entry, gone: list[Pin]) -> bool:
    lost = {(pin.flow, pin.side) for pin in gone if pin.entry is entry}
    return all((flow, side) in lost for flow, sides in entry.flows.items() for side in sides)


def _retire_or_date(adopter: Adopter, gone: list[Pin], moving: bool, say: Say) -> None:
    """A bug that a new release has fixed is still in the releases before it, so its entry is only dated."""
    version = Version(adopter.worker.about.version).public
    fixed = {pin.entry.id: pin.entry for pin in gone if moving and _loses_every_pin(pin.entry, gone)}
    for entry in fixed.values():
        entry.releases = f"{entry.releases},<{version}"
        say(f"fixed in {version}: {entry.id}")
    changed = unpin([pin for pin in gone if pin.entry.id not in fixed])
    for entry in changed.values():
        say(_what_is_left(entry))
    adopter.changed |= fixed | changed


def _limit_to_own_polars(adopter: Adopter, gone: list[Pin], say: Say) -> None:
    """What another Polars does says nothing about the pins on Flowfile's own."""
    theirs, own = map(Version, (adopter.worker.about.script_polars, adopter.worker.about.polars))
    for entry in {pin.entry.id: pin.entry for pin in gone}.values():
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
    case, checker = ledger.load_flow(flow), Checker(worker, ledger.of_entries([entry]))
    examination = checker.check(case, Request((side,)))
    if side not in examination.explained:
        raise InputError(f"{entry.id} does not reproduce on Flowfile {worker.about.version}")
    known = examination.explained[side][0]
    cause, nearest = known.cause, [known.experiment.edit] if known.change else []
    evidence = confirm(checker, Shrunk(case, cause, nearest, program=case.program), name_it=False)
    name_after(checker, evidence.finding, entry)
    evidence.finding.workaround = what_to_do(examination.explained[side], checker.experiments())
    return evidence
