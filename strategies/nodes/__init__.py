"""One small generator per node type. Importing a module registers its generators."""

from parity.strategies.nodes import code, columns, combine, control, files, reshape, rows

__all__ = ["code", "columns", "combine", "control", "files", "reshape", "rows"]
