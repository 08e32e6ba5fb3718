"""What a case can hold beyond plain nodes on plain data. docs/strategies.md describes each feature.

Each case switches on only a few (swarm testing): a case with all of them trips over the first bug that it meets.
"""

from collections.abc import Iterable

FEATURES = {  # each with the share of cases that have it
    # Data
    "nulls": 0.65,
    "boundaries": 0.12,
    "rare-types": 0.14,
    "nested-types": 0.04,
    "awkward-text": 0.15,
    "foreign-text": 0.12,
    "messy-text": 0.12,
    "values-as-text": 0.1,
    "hierarchies": 0.02,
    # Names
    "awkward-names": 0.1,
    "everyday-names": 0.15,
    "similar-names": 0.15,
    # Size
    "empty-frames": 0.04,
    "short-frames": 0.03,
    "long-frames": 0.04,
    "huge-frames": 0.01,
    "wide-frames": 0.015,
    "long-lists": 0.12,
    "many-inputs": 0.02,
    "large-graphs": 0.007,
    # Settings
    "stale-settings": 0.1,
    "old-spellings": 0.12,
    "invalid-settings": 0.03,
    "chance": 0.15,
    # What surrounds a node
    "parameters": 0.15,
    "arguments": 0.4,
    "references": 0.1,
    "descriptions": 0.08,
    "groups": 0.06,
    "field-config": 0.03,
    "detours": 0.06,
    "shuffled-ids": 0.2,
    "development-mode": 0.25,
}

# Each of these brings values of one awkward kind into settings or tables.
AWKWARD_FEATURES = (
    *("awkward-text", "foreign-text", "messy-text", "awkward-names", "similar-names", "parameters", "boundaries"),
    *("values-as-text", "rare-types", "old-spellings", "empty-frames", "long-frames"),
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
