"""What the writers of a case have left in scratch."""

from pathlib import Path

import polars as pl

from parity.flow.case import Case, Node
from parity.worker import files
from parity.worker.scratch import database_file

Tables = dict[str, pl.DataFrame]


def read_written(case: Case) -> dict[int, Tables]:
    return {node.id: _written_by(case, node) for node in case.nodes if node.traits.writes and node.settings}


def _written_by(case: Case, node: Node) -> Tables:
    if node.traits.has_folder:
        return files.read_output(Path("out", str(node.id)), case.resolve(node.settings)["output_settings"])
    return files.read_database(Path(database_file(case, node) or ""))
