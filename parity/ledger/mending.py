"""The ledger's changes to a script. One is made or advised only where it has been tried."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from parity.flow.case import Case
from parity.flow.edits import Edit
from parity.ledger.advice import advice_on
from parity.ledger.classifying import KnownCause, classify
from parity.ledger.entries import Ledger
from parity.ledger.experiments import Experiment, Experiments
from parity.ledger.node_view import NodeView
from parity.ledger.rules import Rule, ScriptChange
from parity.ledger.undo.script import with_changed_code
from parity.outcome import Divergence, Likeness, Profile, Verdict
from parity.sides import Side


@dataclass
class Mend:
    """One change, at one node."""

    reason: str  # the id of its entry
    change: ScriptChange
    node: int
    inputs: list[Profile] = field(default_factory=list)


def mended(case: Case, mends: Iterable[Mend]) -> Case:
    for mend in mends:
        for node in [node for node in case.nodes if node.id == mend.node]:
            case = with_changed_code(NodeView(case, node, mend.inputs), mend.change.replace, mend.change.scope)
    return case


def precautions(ledger: Ledger, case: Case, side: Side) -> list[Mend]:
    """For the bugs that the flow's settings would meet on some rows, whether or not today's are among them."""
    views = [NodeView(case, node, []) for node in case.nodes if node.settings]
    return [
        Mend(entry.id, change, view.node.id)
        for entry in ledger.entries
        for rule in entry.rules
        for change in rule.script_changes(side)
        if change.always and entry.may_show_on(side)
        for view in filter(rule.has_settings, views)
    ]


def cure(steps: Sequence[KnownCause], experiments: Experiments) -> list[Mend]:
    """The changes for the known causes of one divergence, if together they make it go away."""
    mends = _mends_for(steps)
    return mends if mends and experiments.cures(steps[0].cause, mended(steps[0].cause.case, mends)) else []


def _mends_for(steps: Sequence[KnownCause]) -> list[Mend]:
    return [
        Mend(step.entry.id, change, step.node, steps[0].cause.inputs)
        for step in steps
        for change in step.rule.script_changes(_exporter(step.cause))
    ]


def _exporter(cause: Divergence) -> Side:
    """A user's script is taken for an edited export."""
    if cause.case.script is None:
        return cause.side
    return Side.FLOWFRAME if "import flowfile" in cause.case.script.text else Side.POLARS


def causes_in_script(cause: Divergence, ledger: Ledger, experiments: Experiments) -> list[KnownCause]:
    """The bugs of a fresh export that a user's script still has: their changes cure it, and each is needed."""
    if cause.case.script is None or not cause.verdict.diverges or not ledger.entries:
        return []
    steps, trial = [], Experiment(cause, Edit(cause.case), cured=True)
    fresh = experiments.diagnosis(replace(cause.case, script=None), _exporter(cause))
    for found in fresh.causes:
        steps += [replace(step, experiment=trial) for step in classify(found, ledger.suspects, experiments)[0]]
    listed, steps = steps, [step for step in steps if mended(cause.case, _mends_for([step])) != cause.case]
    if not cure(steps, experiments):
        # A script that was written by hand has no such text to change, but may give the very same wrong result.
        outputs = experiments.comparison(replace(cause.case, script=None), _exporter(cause))
        is_alike = cause.verdict is Verdict.MISMATCH and outputs.find(cause, Likeness.VALUES)
        return next(([step] for step in steps if cure([step], experiments)), listed if is_alike else [])
    for step in list(steps):
        if cure(rest := [other for other in steps if other is not step], experiments):
            steps = rest
    return steps


def tried_rules(steps: Sequence[KnownCause], experiments: Experiments) -> list[Rule]:
    """The rule of each known cause of one divergence, with only the advice that cures that divergence."""
    is_mended = bool(cure(steps, experiments))
    avoids = steps[-1].experiment.cured and all(
        step.rule.workaround and step.change and experiments.keeps_result(step.experiment) for step in steps
    )
    return [
        step.rule.model_copy(
            update={
                "workaround": step.rule.workaround if avoids else "",
                "in_script": step.rule.script_changes(_exporter(step.cause)) if is_mended else [],
            }
        )
        for step in steps
    ]


def what_to_do(steps: Sequence[KnownCause], experiments: Experiments) -> str:
    return " ".join(advice_on(tried_rules(steps, experiments), [_exporter(steps[0].cause)]))
