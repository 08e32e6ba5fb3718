"""Findings on a user's flow that can be shared: with only what the failure needs, and on invented values."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from parity.check.checker import Checker
from parity.check.examination import FailingCase
from parity.findings.finding import Evidence, confirm
from parity.findings.inventing import Held, Inventor, held_values, listed, parts_of, real_parts, texts_of
from parity.findings.reducing import reduce, spans, without
from parity.findings.shrink import Shrunk, shrink
from parity.findings.shrink.data import column_names, without_columns
from parity.flow import edits
from parity.flow.case import Case
from parity.flow.inputs import flow_words, words_in
from parity.flow.user_script import named_inputs
from parity.fuzz.flows.shrinking import Breakage, breaks_unchanged, if_alike, if_it_still_breaks
from parity.outcome import Verdict
from parity.sides import Side
from parity.storage import to_yaml
from parity.strategies.nearby.changes import Added, Change

ROUNDS = 4  # each with other invented values, since a failure may need its values in a certain order
MAX_RUNS = 300  # of one search for what a failure needs. One that hangs gets a single run


class _Attempt(NamedTuple):
    breakage: Breakage
    kept: list[str]  # the real parts, or the columns, that it still has


def private_evidence(
    checker: Checker, breakage: Breakage, own: Case, sides: tuple[Side, ...]
) -> tuple[Breakage, Evidence]:
    """Also gives the breakage on invented values. `own` is the flow with all the rows that it was varied from.

    The finding is confirmed on the engine of `own`.
    """
    earlier = texts_of([vars(change).get("table", {}).get("data") for change in breakage.changes])
    # A new key and a row on a limit are worked out from real values.
    added = [change for change in breakage.changes if isinstance(change, Added)]
    derived = {part for change in added for part in parts_of(*texts_of(list(change.rows.values())))}
    derived -= set(parts_of(*texts_of([change.value for change in added])))
    real = [*real_parts(own), *parts_of(*earlier), *sorted(derived)]
    invented, kept = _with_invented_values(checker, breakage, real, own)
    failing, drop = _without_what_it_does_not_need(checker, Breakage(invented.case, [], invented.cause))
    evidence = confirm(checker, Shrunk(failing.own.on_engine(own.engine), failing.cause), sides)
    cases = [failing.own]
    if invented.changes:
        cases.append(drop(invented.own))
        evidence.files["passing.yaml"] = to_yaml(cases[-1].to_flow(evidence.finding.flowfile))
    evidence.finding.real_data = list(dict.fromkeys(line for case in cases for line in _real_data(case, kept, own)))
    return invented, evidence


def shrunk_evidence(checker: Checker, failure: FailingCase, sides: tuple[Side, ...]) -> Evidence:
    """For a flow whose graph shrinks too."""
    shrunk = shrink(checker, failure)
    real = [*real_parts(shrunk.case), *parts_of(*texts_of(failure.flow.arguments))]
    invented, kept = _with_invented_values(checker, Breakage(shrunk.case, [], shrunk.cause), real, failure.flow)
    if invented.own != shrunk.case:  # the nearest flows that agree hold the real values still
        shrunk = shrink(checker, replace(failure, cause=replace(invented.cause, case=invented.own), undone=None))
    evidence = confirm(checker, shrunk, sides)
    evidence.finding.real_data = list(_real_data(shrunk.case, kept, failure.flow))
    return evidence


def _fewest(checker: Checker, start: _Attempt, keeping: Callable[[list[str]], Breakage]) -> _Attempt:
    def fewer(best: _Attempt) -> Iterator[list[str]]:
        yield from (
            without(best.kept, span) for span in [slice(0, len(best.kept)), *spans(len(best.kept))] if best.kept
        )

    def accept(_: _Attempt, kept: list[str]) -> _Attempt | None:
        breakage = check(checker, keeping(kept))
        return _Attempt(breakage, kept) if breakage else None

    check = if_alike if start.kept and breaks_unchanged(checker, start.breakage) else if_it_still_breaks
    runs, most = count(), 1 if start.breakage.cause.verdict is Verdict.KILLED else MAX_RUNS
    return reduce(start, [fewer], accept, lambda: next(runs) >= most)


def _with_invented_values(checker: Checker, breakage: Breakage, real: list[str], own: Case) -> _Attempt:
    def keeping(before: Breakage, inventor: Inventor, kept: list[str]) -> Breakage:
        changes = [_with_values(change, lambda value: inventor.value(value, kept)) for change in before.changes]
        return replace(before, own=inventor.case(before.own, kept, held), changes=changes)

    held = partial(_held_with_arguments, own=own)
    present = parts_of(*(text for case in (breakage.own, breakage.case) for one in held(case) for text in one.texts))
    best = _Attempt(breakage, sorted(set(present).intersection(real)))
    # Mostly the rows need only what the flow itself spells out, to get through its filters.
    inventor = Inventor(own, best.kept)
    for kept in ([], [part for part in best.kept if part in inventor.spelled]):
        if kept != best.kept and (invented := if_it_still_breaks(checker, keeping(breakage, inventor, kept))):
            return _fewest(checker, _Attempt(invented, kept), partial(keeping, breakage, inventor))
    for seed in range(ROUNDS if breakage.cause.verdict is not Verdict.KILLED else 0):
        best = _fewest(checker, best, partial(keeping, best.breakage, Inventor(own, best.kept, seed)))
    return best


def _held_with_arguments(case: Case, own: Case) -> Iterator[Held]:
    """Shrinking writes an argument into the settings that refer to it."""
    yield from held_values(case)
    written_out = texts_of([value for name, value in own.arguments.items() if name not in case.arguments])
    for node, place in case.free_settings():
        if isinstance(place.value, str) and any(text in place.value for text in written_out if text):
            yield Held(f"a setting of node {node.id}", place.holder, place.key)


def _with_values(change: Any, invented: Callable[[Any], Any]) -> Change:
    if "table" in vars(change):  # what an earlier run wrote
        change = replace(change, table=change.table | {"data": invented(change.table["data"])})
    if isinstance(change, Added):
        change = replace(change, rows=invented(change.rows), plain=None)
    changed: Change = replace(change, value=invented(change.value)) if "value" in vars(change) else change
    return changed


def _without_what_it_does_not_need(checker: Checker, failing: Breakage) -> tuple[Breakage, Callable[[Case], Case]]:
    """Also gives the edit that was made, for the flow that passes."""
    cause, whole = failing.cause, failing.own

    def cut(case: Case) -> Case:
        return case if case.script or cause.node is None else edits.tidy(case.upstream([cause.node]))

    if len(cut(whole).nodes) < len(whole.nodes):
        failing = if_it_still_breaks(checker, replace(failing, own=cut(whole))) or failing
    # A column that the flow or its script names stays, or the repro would go on failing once the bug is mended.
    named = {*flow_words(failing.own), *words_in(whole.script.text if whole.script else "")}
    named.update(texts_of([[*spec.get("unique", {}).values()] for spec in whole.files.values()]))  # as does a key
    names = [name for name in column_names(failing.own) if name not in named]

    def drop(case: Case, kept: list[str]) -> Case:
        return without_columns(case if failing.own is whole else cut(case), [*{*names}.difference(kept)])

    best = _fewest(checker, _Attempt(failing, names), lambda kept: replace(failing, own=drop(whole, kept)))
    return best.breakage, lambda case: drop(case, best.kept)


def _real_data(case: Case, kept: list[str], own: Case) -> Iterator[str]:
    """All that a saved case holds of its user's, or shows of it."""
    code = [str(node.id) for node in case.nodes if node.traits.holds_code]
    yield "the flow's settings, with the names in them" + (f" and the code of node {', '.join(code)}" if code else "")
    for held in _held_with_arguments(case, own):
        is_untouched = held.is_in_script and case.script
        if real := [text for text in held.texts if any(is_untouched or part in kept for part in parts_of(text))]:
            yield listed(held.name, real)
    in_paths = "\n".join([*case.files, *(case.script.places if case.script else ())])
    for name, value in own.arguments.items():
        if isinstance(value, str) and parts_of(value) and value in in_paths:
            yield listed(f"the argument `{name}`, in a path", [value])
    for path, spec in case.files.items():
        if "source" in spec or spec["format"] in ("bytes", "custom_node", "flow", "catalog"):
            yield f"all of `{spec.get('source', path)}`"
    yield from (f"rows of `{path}`" for path in named_inputs(case).values() if path.startswith("/"))
