"""What a case can hold beyond plain nodes on plain data.

Each case switches on only a few (swarm testing): a case with all of them trips over the first bug that it meets.
"""

from collections.abc import Iterable

FEATURES = {  # each with the share of cases that have it
    # Data
    "nulls": 0.65,  # also rows and columns that hold nothing else
    "boundaries": 0.12,  # NaN, infinities, each type's limits, far dates, fractions of a second
    "rare-types": 0.14,  # every scalar type, and other time units and zones
    "nested-types": 0.04,  # List, Array and Struct
    "awkward-text": 0.15,  # quotes, backslashes, line breaks, and text that looks like a number or like code
    "foreign-text": 0.12,  # outside ASCII
    "messy-text": 0.12,  # runs of spaces, delimiters, digits and punctuation
    "values-as-text": 0.1,  # numbers and dates, stored as text
    "hierarchies": 0.02,  # two columns of parents and children
    # Names
    "awkward-names": 0.1,  # that need escaping, Python's keywords, and the exporter's own
    "everyday-names": 0.15,  # such as `order date`
    "similar-names": 0.15,  # that hold another, or differ from it only in case or by a suffix
    # Size
    "empty-frames": 0.04,
    "short-frames": 0.03,  # at most three rows
    "long-frames": 0.04,  # up to 260 rows
    "huge-frames": 0.01,  # 1,100 rows, or a CSV file whose type changes after row 10,000
    "wide-frames": 0.015,  # up to 40 columns
    "long-lists": 0.12,  # of keys, aggregates or formulas
    "many-inputs": 0.02,  # 11 or 12 to one node
    "large-graphs": 0.007,  # 30 to 40 nodes
    # Settings
    "stale-settings": 0.1,  # columns that are gone, leftovers of another mode, nodes that were never set up
    "old-spellings": 0.12,  # as older releases saved them, or as people write them
    "invalid-settings": 0.03,  # a missing column, an unknown operator, broken code
    "chance": 0.15,  # samples without a seed, and code whose result Polars does not fix
    # What surrounds a node
    "parameters": 0.15,  # references in the place of values
    "arguments": 0.4,  # other than the defaults
    "references": 0.1,
    "descriptions": 0.08,
    "groups": 0.06,
    "field-config": 0.03,
    "detours": 0.06,  # viewers, empty selects and split filters between a node and its inputs
    "shuffled-ids": 0.2,
    "development-mode": 0.25,  # with cached results
}

# Each of these brings values of one awkward kind into settings or tables.
AWKWARD_FEATURES = (
    *("awkward-text", "foreign-text", "messy-text", "awkward-names", "similar-names", "parameters", "boundaries"),
    *("values-as-text", "rare-types", "old-spellings", "empty-frames", "long-frames", "awkward-text"),
)

# With one of these, the engine may reject even a node whose generator is sure of it.
RISKY = frozenset(
    {"boundaries", "rare-types", "nested-types", "awkward-names", "stale-settings", "invalid-settings", "field-config"}
)


def check_features(names: Iterable[str]) -> frozenset[str]:
    chosen = frozenset(names)
    if unknown := sorted(chosen - FEATURES.keys()):
        raise ValueError(f"unknown features {unknown}; choose from {', '.join(FEATURES)}")
    return chosen
