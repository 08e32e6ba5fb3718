"""How each node type turns the promises of its inputs into its own. Importing a module registers its rules."""

from parity.oracle.rules import columns, combining, groups, rows, services, sources
from parity.oracle.rules.step import RULES, Step

__all__ = ["RULES", "Step", "columns", "combining", "groups", "rows", "services", "sources"]
