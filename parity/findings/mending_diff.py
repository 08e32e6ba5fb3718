"""What each entry of the ledger has changed in an export."""

from collections.abc import Iterator
from difflib import unified_diff
from itertools import groupby

from parity.adapter.layout import ENTRY
from parity.check.checker import Checker
from parity.findings.real_paths import export_with_real_paths
from parity.flow.case import Case
from parity.flow.inputs import keep_rows
from parity.ledger.mending import Mend, mended
from parity.rendering import one_line
from parity.sides import Side

MAX_ROWS = 1_000  # of an inline table. Each entry costs an export, which spends most of its time on a long one


def mending_diff(checker: Checker, case: Case, side: Side, mends: list[Mend]) -> Iterator[str]:
    def lines_of(case: Case) -> list[str]:
        return export_with_real_paths(checker.worker, case, side).get(ENTRY, "").split("\n")

    case = case.copy()
    for table in case.tables():
        keep_rows(table, range(MAX_ROWS))
    titles = {entry.id: entry.title for entry in checker.ledger.entries}
    before = lines_of(case) if mends else []
    for reason, group in groupby(mends, lambda mend: mend.reason):
        after = lines_of(case := mended(case, of_one_entry := list(group)))
        if hunks := list(unified_diff(before, after, n=1, lineterm=""))[2:]:
            heading = f"mended: {reason}: {titles.get(reason, of_one_entry[0].change.advice)}"
            yield from (f"{one_line(line)}\n" for line in (heading, *(f"  {line}" for line in hunks)))
        before = after
