"""Which of the ledger's changes an export needs."""

from parity.check.checker import Checker
from parity.check.examination import Examination
from parity.check.status import FOR_SHIPPING, exit_status
from parity.flow.case import Case
from parity.ledger.mending import Mend, cure, mended, precautions
from parity.ledger.rules import ScriptChange
from parity.outcome import Request
from parity.sides import Side

_MAKE_FOLDER = ScriptChange(
    advice="The script creates the folders of its outputs",
    replace={
        r"\A(?=\w+\W)": "<% if path.count('/') > 1 %>from pathlib import Path\n"
        "Path($path).parent.mkdir(parents=True, exist_ok=True)\n<% endif %>"
    },
)


def needed_mends(checker: Checker, case: Case, side: Side) -> tuple[list[Mend], bool]:
    """Also says whether the export then passes its check."""
    folders = [Mend("output-folders", _MAKE_FOLDER, node.id) for node in case.nodes if node.traits.has_folder]

    def examined(mends: list[Mend]) -> Examination:
        return checker.check(mended(case, [*mends, *folders]), Request((side,)))

    mends = precautions(checker.ledger, case, side)
    examination = examined(mends)
    for mend in list(mends):  # a precaution for other rows can be wrong on these
        if {mend.node, None} & (failing := _failing_nodes(examination)):
            trial = examined(rest := [other for other in mends if other is not mend])
            if _failing_nodes(trial) < failing:
                mends, examination = rest, trial
    while needed := [mend for mend in _cures(checker, examination) if mend not in mends]:
        mends += needed
        examination = examined(mends)
    return [*mends, *folders], exit_status([examination.status(side)], FOR_SHIPPING) == 0


def _failing_nodes(examination: Examination) -> set[int | None]:
    return {one.cause.node for one in examination.assessed if not one.cause.is_warning}


def _cures(checker: Checker, examination: Examination) -> list[Mend]:
    return [mend for one in examination.assessed if one.known for mend in cure(one.explained, checker.experiments())]
