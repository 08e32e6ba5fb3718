"""The one short search near a flow: other options, types, names and values. It depends on nothing but the flow."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

from more_itertools import roundrobin

from parity.check.checker import Checker
from parity.check.examination import FailingCase
from parity.errors import InputError
from parity.flow import freezing
from parity.flow.case import Case, Node
from parity.flow.edits import Edit
from parity.flow.loading import case_from_program
from parity.flow.shapes import InlineTable
from parity.ledger.node_view import NodeView
from parity.ledger.rules import Rule
from parity.ledger.undo.data import Cast
from parity.ledger.undo.settings import Set
from parity.outcome import Divergence, Request, Verdict
from parity.runner.client import KilledError, Worker, outcome_of
from parity.sides import Side
from parity.strategies.nearby.changes import FileExists, changed
from parity.strategies.nearby.earlier_outputs import existing_outputs
from parity.strategies.nearby.options import other_options, other_types, shorter_lists
from parity.strategies.nearby.respelling import program_variant, variant

NEARBY_FLOWS = 60  # with other options, lists and types. Trying them all takes a few seconds
RESPELLINGS = 8  # with other names and values, which come on top
_OTHER_ROWS: InlineTable = {"columns": [{"name": "old", "data_type": "Int64"}], "data": [[1]]}


def flows_near(
    worker: Worker,
    case: Case,
    nodes: list[Node],
    rules: Sequence[Rule] = (),
    count: int = NEARBY_FLOWS,
    seed: int = 0,
) -> Iterator[Edit]:
    """The nodes are those at fault. What the rules name comes first, and each such flow gets its other options too."""
    case = freezing.with_editable_frames(case) or case
    seen = {case.fingerprint()}
    of_nodes = [_changed(worker, replace(case, program=[]), node, rules) for node in nodes]
    edits = chain(
        islice(roundrobin(*of_nodes), count),
        (_respelled(worker, case, bool(nodes), f"{seed} {number}") for number in range(RESPELLINGS)),
    )
    for edit in filter(None, edits):
        if (key := edit.case.fingerprint()) not in seen:
            seen.add(key)
            yield edit


def _changed(worker: Worker, case: Case, node: Node, rules: Sequence[Rule]) -> Iterator[Edit]:
    starts = [Edit(case)]
    starts += [edit for rule in rules if rule.concerns(node.kind) for edit in named_variants(case, node, rule)]
    if node.traits.writes:  # most of a writer's options matter only where its output exists
        starts += [edit for start in starts for edit in _with_existing_output(worker, start)]
    yield from starts[1:]
    options = [_on_top_of(start, _other_options(worker, start.case, node)) for start in starts]
    yield from roundrobin(*options, shorter_lists(case, node), other_types(case, node))


def named_variants(case: Case, node: Node, rule: Rule) -> Iterator[Edit]:
    """The flow with each option and each type that a rule lists."""
    view = NodeView(case, case.node(node.id), [])
    options = [([setting], wanted) for setting, wanted in rule.when.items() if isinstance(wanted, list)]
    if isinstance(rule.undo, Set):
        options.append((rule.undo.setting, rule.undo.was))
    for settings, values in options:
        for value in (value for value in values if isinstance(value, str | int)):
            if (edit := Set(setting=settings, was=values, to=value)).applies(view) and len(values) > 1:
                yield from edit.edits(view, None)  # type: ignore[arg-type]  # it asks nothing of the engine
    types = [*chain(*rule.types.values()), *(rule.undo.types if isinstance(rule.undo, Cast) else ())]
    if len(types) > 1:
        yield from other_types(case, node, types)


def _other_options(worker: Worker, case: Case, node: Node) -> Iterator[Edit]:
    """Those that the flow leaves at their defaults too."""
    spelled_out = NodeView(case, case.node(node.id), []).draft()
    return other_options(spelled_out.case, spelled_out.node, worker.about)


def _with_existing_output(worker: Worker, start: Edit) -> Iterator[Edit]:
    with suppress(InputError, KilledError):
        # A file that holds the very rows which are to be written would not show whether it was replaced.
        changes = [
            replace(one, table=_OTHER_ROWS) if isinstance(one, FileExists) else one
            for one in existing_outputs(start.case, worker)
        ]
        yield from _on_top_of(start, (Edit(changed(start.case, [one]), one.words(start.case)) for one in changes))


def _on_top_of(start: Edit, edits: Iterable[Edit]) -> Iterator[Edit]:
    return (replace(edit, words=" and ".join(filter(None, [start.words, edit.words]))) for edit in edits)


def _respelled(worker: Worker, case: Case, has_nodes_at_fault: bool, key: str) -> Edit | None:
    words = "it has other names and values"
    if has_nodes_at_fault or not case.program:
        return Edit(variant(case, key), words)
    program = program_variant(case.program, key)
    with suppress(KilledError):
        if built := case_from_program(program, worker.build(program)):
            return Edit(built, words)
    return None


def regression_near(checker: Checker, cause: Divergence) -> FailingCase | None:
    """For a failure that has changed: one near it on a flow that the other Flowfile does better with."""
    nodes = cause.case.finals() if cause.node is None else [cause.case.node(cause.node)]
    request = Request((cause.side,), quick=True, warnings=cause.is_warning)
    for edit in flows_near(checker.worker, cause.case, [] if cause.side is Side.API else nodes):
        if not _may_be_worse(checker, edit.case, cause.side):
            continue
        with suppress(InputError):
            for failure in checker.check(edit.case, request).failures:
                if failure.regression:
                    return failure
    return None


def _may_be_worse(checker: Checker, case: Case, side: Side) -> bool:
    """Most of these flows still fail on the reference, as its outputs tell for a tenth of the cost of a check."""
    if side is Side.ENGINE or checker.reference is None:
        return True
    theirs = outcome_of(checker.reference.compare, case, side).verdict
    if theirs.is_an_error:
        return outcome_of(checker.worker.compare, case, side).verdict is Verdict.MISMATCH
    return theirs.agrees
