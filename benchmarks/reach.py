"""How many of 1,000 plain generated flows meet each entry of the bundled ledger. Writes each entry's `reach`.

    python benchmarks/reach.py [--flows 3000] [--jobs 2]

A plain flow has ordinary names, values and settings. Nothing steers it away from the known bugs.
Each is checked on the data that it was built on, and again on other rows and on other columns, as in production.
"""

import argparse
import math
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import compress

from parity.check.checker import Checker
from parity.errors import InputError
from parity.flow.case import Case
from parity.ledger.corpus_folders import bundled_corpus
from parity.ledger.entries import Ledger, LedgerFile
from parity.outcome import Profile, Request
from parity.runner.client import GENERATED, KilledError, Worker
from parity.sides import EXPORTERS
from parity.strategies.graphs import flows
from parity.strategies.recipes import Aim, Recipe, weights_for
from parity.strategies.seeded import example

PLAIN = ("nulls", "everyday-names", "messy-text")
PARAMETERS_EVERY = 5  # flows
PER = 1_000


def with_other_rows(case: Case, draw: random.Random) -> Case:
    """The same flow, after one table has lost the rows with some value, has no rows at all, or has a gap."""
    case = case.copy()
    tables = [table["data"] for table in case.tables() if table["data"] and table["data"][0]]
    if not tables:
        return case
    columns = draw.choice(tables)
    column = draw.choice(columns)
    row = draw.randrange(len(column))
    change = draw.choice(["value is absent", "value is absent", "no rows", "gap"])
    if change == "gap":
        column[row] = None
        return case
    kept = [change != "no rows" and cell != column[row] for cell in column]
    for cells in columns:
        cells[:] = compress(cells, kept)
    return case


def with_other_columns(case: Case, draw: random.Random) -> Case:
    """The same flow, after one table has lost a column or gained one, as a pivot's does from month to month."""
    case = case.copy()
    for table in draw.sample(case.tables(), min(1, len(case.tables()))):
        if len(table["columns"]) > 1 and draw.random() < 0.5:
            place = draw.randrange(len(table["columns"]))
            del table["columns"][place], table["data"][place]
        elif table["columns"]:
            table["columns"].append({"name": "added", "data_type": table["columns"][0]["data_type"]})
            table["data"].append(list(table["data"][0]))
    return case


def entries_met(numbers: range) -> Counter[str]:
    met: Counter[str] = Counter()
    with Worker(limits=GENERATED) as worker:

        def peek(case: Case) -> list[Profile] | None:
            try:
                return worker.peek(case)
            except InputError:
                return None

        checker = Checker(worker, Ledger.load([bundled_corpus()]).for_worker(worker))
        recipe = Recipe(peek, weights_for(worker.about))
        for number in numbers:
            features = PLAIN if number % PARAMETERS_EVERY else (*PLAIN, "parameters")
            with suppress(InputError, KilledError):
                case = example(flows(recipe, Aim(features=features)), f"reach {number}")
                days = (
                    case,
                    *(change(case, random.Random(number)) for change in (with_other_rows, with_other_columns)),
                )
                known = (ids for day in days for ids in checker.check(day, Request(EXPORTERS)).known.values())
                met.update({entry_id for ids in known for entry_id in ids})
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--flows", type=int, default=3_000)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    with ThreadPoolExecutor(options.jobs) as pool:
        shares = [range(job, options.flows, options.jobs) for job in range(options.jobs)]
        met = sum(pool.map(entries_met, shares), Counter())
    file = LedgerFile.read(bundled_corpus())
    for entry in file.entries:
        # The others show only on a side, or on a Polars, that these flows were not checked on.
        measured = any(side.is_exporter for side in entry.exporters) and not (entry.polars or "").startswith(">")
        entry.reach = math.ceil(met[entry.id] * PER / options.flows) if measured else None
    file.write(bundled_corpus())
    print(f"{len(met)} of {len(file.entries)} entries were met by {options.flows} plain flows")


if __name__ == "__main__":
    main()
