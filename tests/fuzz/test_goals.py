"""An aimed search shares its time among the changed functions."""

from collections import Counter

import pytest

from parity.fuzz.aim.changes import Changes
from parity.fuzz.aim.goals import Goals
from parity.fuzz.aim.pool import Depth

SOURCE = "def _handle_a():\n    return {0}\n\n\ndef _handle_b(x):\n    if x:\n        return {0}\n"


@pytest.fixture
def file(tmp_path):
    for side, result in (("head", 1), ("base", 2)):
        (tmp_path / side).mkdir()
        (tmp_path / side / "handlers.py").write_text(SOURCE.format(result))
    return tmp_path / "head/handlers.py"


@pytest.fixture
def goals(file):
    return Goals(Changes({"flowfile_core": str(file.parent)}, {"flowfile_core": str(file.parents[1] / "base")}))


def seconds_by_name(goals, cases, cost):
    spent = Counter()
    for _ in range(cases):
        goal = goals.next()
        goal.seconds += cost[goal.function.name]
        spent[goal.function.name] += cost[goal.function.name]
    return spent


def test_other_code_counts_only_for_the_functions_whose_changed_lines_ran(goals, file):
    arcs = {(str(file), -1, 2), (str(file), -5, 6), (str(file), 6, -5)}
    reached = goals.note(arcs, code_differs=True)
    depths = {goal.function.name: reach.depth for goal, reach in reached.items() if goal.function}
    assert depths == {"_handle_a": Depth.DIFFERS, "_handle_b": Depth.NEAR}


def test_an_unreached_line_goes_first_but_does_not_keep_the_search(goals, file):
    goals.note({(str(file), -1, 2)}, code_differs=False)
    cost = {"_handle_a": 0.1, "_handle_b": 0.5}
    assert seconds_by_name(goals, 3, cost) == {"_handle_b": 1.5}
    spent = seconds_by_name(goals, 600, cost)
    assert spent["_handle_a"] == pytest.approx(spent["_handle_b"], rel=0.1)
