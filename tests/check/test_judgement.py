"""The table by which a head is judged against its base."""

import pytest

from parity.check.judgement import NodeState, judge
from parity.outcome import Verdict


def state(symptom):
    verdict, _, kind = symptom.partition("/")
    return NodeState(Verdict(verdict), frozenset([kind] if kind else []))


@pytest.mark.parametrize(
    ("base", "head", "judgement"),
    [
        *(("match", head, "regression") for head in ("mismatch/rows", "refused", "both-error", "killed")),
        ("match", "deprecated/count", "regression"),
        ("deprecated/count", "match/column-order", "regression"),
        ("code-error/KeyError", "mismatch/values", "regression"),
        *((base, "mismatch/rows", "new-and-wrong") for base in ("refused", "unsupported", "both-error")),
        ("refused", "killed", "new-and-wrong"),
        ("mismatch/rows", "killed", "regression"),
        ("killed", "killed", "same"),
        ("refused", "deprecated/count", "improved"),
        *(("mismatch/rows", head, "improved") for head in ("match", "match/column-order", "code-error/KeyError")),
        ("deprecated/count", "match", "improved"),
        ("engine-error/no such", "both-error", "improved"),
        ("mismatch/rows", "mismatch/types", "changed"),
        ("code-error/KeyError", "code-error/SyntaxError", "changed"),
        ("code-error/KeyError", "refused", "changed"),
        ("code-error/NameError name is", "code-error/NameError no such", "same"),
        ("deprecated/count", "deprecated/count", "same"),
        ("refused", "refused", "same"),
    ],
)
def test_each_pair_has_its_judgement(base, head, judgement):
    assert judge(state(base), state(head)) == judgement
