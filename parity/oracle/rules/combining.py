"""The promises of nodes with several inputs."""

import re

from parity.oracle.promise import ROWS_FREE, UNORDERED, Promise
from parity.oracle.rules.step import Step, rule
from parity.oracle.tolerance import SIGN_OF_ZERO, UNBOUNDED, Tolerance


@rule("union")
def _union(step: Step) -> Promise:
    promises = [flow.promise for flow in step.inputs]
    loose = frozenset().union(*(promise.loose for promise in promises))
    inexact: dict[str, Tolerance] = {}
    for promise in promises:
        for name, bound in promise.inexact.items():
            if name not in loose:
                inexact[name] = bound | inexact.get(name, SIGN_OF_ZERO)
    ordered = all(flow.ordered for flow in step.inputs) and not _has_other_rows(step)
    return Promise(total=ordered, loose=loose, inexact=inexact)


def _has_other_rows(step: Step) -> bool:
    """The engine lets rows through from the else output of a gate that it skipped. Nothing is known of their order."""
    return step.output.frame.height != sum(flow.frame.height for flow in step.inputs)


@rule("join", "cross_join", "fuzzy_match")
def _join(step: Step) -> Promise:
    settings = step.settings.get("join_input") or step.settings["cross_join_input"]
    promise = UNORDERED
    for side, flow in zip(("left", "right"), step.inputs, strict=True):
        if not flow.promise.unstable:
            continue
        if flow.unstable(pair.get(f"{side}_col") or pair["left_col"] for pair in settings.get("join_mapping", [])):
            return ROWS_FREE
        rows = settings[f"{side}_select"]["renames"]
        renames = {row["old_name"]: row.get("new_name") or row["old_name"] for row in rows}
        for old in flow.promise.unstable:
            # Flowfile settles a clash of names with a prefix or a suffix.
            clash = re.compile(rf"(right_)*({re.escape(renames.get(old, old))}|{re.escape(old)})(_right|_\d+)*")
            for name in filter(clash.fullmatch, step.output.frame.columns):
                known = UNBOUNDED if name in promise.loose else promise.inexact.get(name, SIGN_OF_ZERO)
                promise = promise.overwriting(name, tolerance=known | flow.promise.inexact.get(old, UNBOUNDED))
    return promise
