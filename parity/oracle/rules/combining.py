"""The promises of nodes with several inputs."""

import re

from parity.oracle.promise import ROWS_FREE, UNORDERED, Promise
from parity.oracle.rules.step import Step, rule


@rule("union")
def _union(step: Step) -> Promise:
    loose = frozenset().union(*(flow.promise.loose for flow in step.inputs))
    ordered = all(flow.ordered for flow in step.inputs) and not _has_other_rows(step)
    return Promise(total=ordered, loose=loose)


def _has_other_rows(step: Step) -> bool:
    """The engine lets rows through from the else output of a gate that it skipped. Nothing is known of their order."""
    return step.output.frame.height != sum(flow.frame.height for flow in step.inputs)


@rule("join", "cross_join", "fuzzy_match")
def _join(step: Step) -> Promise:
    settings = step.settings.get("join_input") or step.settings["cross_join_input"]
    promise = UNORDERED
    for side, flow in zip(("left", "right"), step.inputs, strict=True):
        if not flow.promise.loose:
            continue
        if flow.unstable(pair.get(f"{side}_col") or pair["left_col"] for pair in settings.get("join_mapping", [])):
            return ROWS_FREE
        rows = settings[f"{side}_select"]["renames"]
        renames = {row["old_name"]: row.get("new_name") or row["old_name"] for row in rows}
        for old in flow.promise.loose:
            # Flowfile settles a clash of names with a prefix or a suffix.
            clash = re.compile(rf"(right_)*({re.escape(renames.get(old, old))}|{re.escape(old)})(_right|_\d+)*")
            for name in filter(clash.fullmatch, step.output.frame.columns):
                promise = promise.overwriting(name, loose=True)
    return promise
