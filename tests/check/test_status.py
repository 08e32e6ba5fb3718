"""From statuses to an exit status, and the cases in tests/cases/verdict."""

import pytest
from case_folders import assert_gives_its_result, each_case_in
from hypothesis import given
from hypothesis import strategies as st

from parity.check.status import FOR_MAINTAINERS, FOR_SHIPPING, Status, exit_status


@given(st.lists(st.sampled_from(Status)), st.sampled_from([FOR_SHIPPING, FOR_MAINTAINERS]))
def test_a_pass_needs_a_comparison_and_nothing_against_it(statuses, tolerated):
    passing = {Status.PASSED, *tolerated}
    is_earned = bool(passing & set(statuses)) and set(statuses) <= {*passing, Status.NO_EXPORT}
    assert (exit_status(statuses, tolerated) == 0) == is_earned


@pytest.mark.parametrize(
    ("statuses", "expected"),
    [([Status.BROKEN, Status.FAILED], 1), ([Status.BROKEN, Status.INCOMPLETE], 3), ([Status.NO_EXPORT], 2), ([], 2)],
)
def test_the_most_pressing_status_decides(statuses, expected):
    assert exit_status(statuses, FOR_MAINTAINERS) == expected


@pytest.mark.nightly
@each_case_in("verdict")
def test_a_listed_case(folder, tmp_path):
    assert_gives_its_result(folder, tmp_path)
