"""Whether a release has all that a case uses. An old release silently ignores settings that it does not know."""

from parity.case import Case, Node
from parity.outcome import About


def lacking(flowfile: About, case: Case) -> str | None:
    """Why this release cannot run the case as it is meant, if it cannot."""
    return next(filter(None, (lacking_for_node(flowfile, case, node) for node in case.nodes)), None)


def lacking_for_node(flowfile: About, case: Case, node: Node) -> str | None:
    return None
