"""Whether the id of a finding names its cause, over the findings of several runs.

    for seed in 1 2 3 4; do parity fuzz --no-ledger --seed $seed --time 120 --out reports/ids/$seed; done
    python benchmarks/ids.py reports/ids/*

A finding's cause is taken to be the ledger entry that explains it, so findings that none explains are left out.
`--no-ledger` gives such a finding the id of that entry, which makes the first figure true by construction. The second
is that of the ids which are derived from each repro alone, as they are for a bug that nobody has listed.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

from parity.check.checker import Checker
from parity.findings.finding import RECORD, Finding
from parity.flow.loading import load_case
from parity.ledger.deriving import derive
from parity.ledger.naming import cause_id
from parity.outcome import Request
from parity.runner.client import Worker


def derived_id(worker: Worker, folder: Path, finding: Finding) -> str:
    case = load_case(folder / "flow.yaml")
    causes = worker.diagnose(case, Request((finding.side,))).outcomes[finding.side].causes
    cause = next(cause for cause in causes if cause.signature == finding.signature)
    return cause_id(derive(Checker(worker).experiments(), cause), cause)


def summary(ids_and_causes: list[tuple[str, str]]) -> str:
    causes_by_id: dict[str, Counter[str]] = defaultdict(Counter)
    for finding_id, cause in ids_and_causes:
        causes_by_id[finding_id][cause] += 1
    sharing = sum(causes.total() for causes in causes_by_id.values() if len(causes) > 1)
    count, causes = len(ids_and_causes), len({cause for _, cause in ids_and_causes})
    return (
        f"{sharing} of {count} findings ({sharing / count:.1%}) share an id with another cause; "
        f"{len(causes_by_id)} ids for {causes} causes ({len(causes_by_id) / causes:.2f} times)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runs", nargs="+", type=Path)
    parser.add_argument("--verbose", action="store_true", help="print each cause with its derived ids")
    options = parser.parse_args()
    folders = [record.parent for run in options.runs for record in sorted(run.glob(f"findings/*/{RECORD}"))]
    findings = {folder: Finding.read(folder) for folder in folders}
    causes = {folder: finding.known for folder, finding in findings.items() if finding.known}
    print(f"{len(findings)} findings, of which the ledger explains {len(causes)}")
    if not causes:
        return
    with Worker() as worker:
        derived = [(derived_id(worker, folder, findings[folder]), cause) for folder, cause in causes.items()]
    print("As reported:", summary([(findings[folder].id, cause) for folder, cause in causes.items()]))
    print("Derived from the repro alone:", summary(derived))
    for finding_id, cause in sorted(set(derived), key=lambda pair: pair[::-1]) if options.verbose else ():
        print(f"{cause}: {finding_id}")


if __name__ == "__main__":
    main()
