"""Which lines count as changed, and when they count as executed."""

from textwrap import dedent

import pytest

from parity.fuzz.aim.changes import Area, Changes
from parity.fuzz.aim.statements import differing, scopes
from parity.strategies.draw import strategy_of
from parity.strategies.novel import settings_taking
from parity.strategies.seeded import example

EXPORTER = "flowfile/code_generator/handlers.py"
BASE = '''\
NAMES = {
    "mean": "mean",
    "count": "len",
}
KNOWN = set(NAMES)

def handle(settings):
    """Old words."""
    if settings.how == "left":
        first(settings)
        second(settings)
    elif settings.how == "outer":
        third(settings)
    return NAMES[settings.agg]

def is_known(name):
    return name in KNOWN

def apart():
    return 1
'''


def changes_for(folder, head, name=EXPORTER, package="flowfile_core", others=()):
    for side, text in (("base", BASE), ("head", head)):
        for file, content in ((name, text), *others):
            (folder / side / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / side / file).write_bytes(dedent(content).encode())
    return Changes({package: str(folder / "head")}, {package: str(folder / "base")})


def unexecuted(changes):
    return [line for lines in changes.lines().unexecuted.values() for line in lines]


@pytest.mark.parametrize(
    "head",
    [
        "# moved down\n" + BASE,
        BASE.replace("Old words", "New words"),
        BASE.replace("\n", "\r\n"),
        BASE.replace("first(settings)", "first(\n            settings,\n        )"),
    ],
)
def test_what_leaves_the_syntax_alone_is_no_change(tmp_path, head):
    changes = changes_for(tmp_path, head)
    assert (changes.areas, changes.watched, changes.lines().total) == (set(), (), 0)


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("third(settings)", "third(None)", [13]),
        ("        first(settings)\n", "", [10]),
        ("        second(settings)\n", "", [10]),
        ("    elif", "    elif settings.how == 'anti':\n        fourth()\n    elif", [12, 13]),
        ("def apart()", "def apart(limit=2)", [19]),
        ("        second(settings)\n    elif", "    second(settings)\n    if", [11]),
    ],
)
def test_only_the_statements_that_differ_are_changed(tmp_path, old, new, lines):
    assert unexecuted(changes_for(tmp_path, BASE.replace(old, new))) == lines


def test_a_line_is_executed_only_when_a_case_runs_that_line(tmp_path):
    changes = changes_for(tmp_path, BASE.replace("third(settings)", "third(None)"))
    path = str(tmp_path / "head" / EXPORTER)
    assert changes.watched == (f"{path}:7-14",)
    changes.note([(path, -7, 9), (path, 9, 10), (path, 11, 14)])
    assert changes.lines().unexecuted == {f"flowfile_core/{EXPORTER}": [13]}
    changes.note([(path, 12, 13)])
    assert (changes.lines().total, changes.lines().unexecuted) == (1, {})
    assert changes.names_read["how"] > changes.names_read["agg"] > 0


@pytest.mark.parametrize(
    ("old", "new", "traceable"),
    [
        ("return 1", "return 2", True),
        ("def apart", "@functools.cache\ndef apart", False),
        ("return 1", "return 2\nONCE = apart()", False),
        ('"len"', '"size"', False),
    ],
)
def test_a_change_that_runs_only_once_affects_cases_that_never_execute_it(tmp_path, old, new, traceable):
    assert changes_for(tmp_path, BASE.replace(old, new)).is_traceable == traceable


def test_another_base_class_is_a_change():
    old, new = (scopes(f"class Converter({base}):\n    pass\n".encode())["Converter"] for base in "AB")
    assert [statement.reads() for statement in differing(new, old)] == [{"B"}]


def test_a_table_of_constants_is_executed_where_a_function_reads_it(tmp_path):
    user = ("other.py", "from handlers import NAMES\ndef use():\n    pass\n    return NAMES\n")
    changes = changes_for(tmp_path, BASE.replace('"len"', '"n_unique"'), others=[user])
    assert {function.name for function in changes.watched_functions} == {"handle", "is_known", "use"}
    assert changes.words[:3] == ("n_unique", "len", "count")
    assert unexecuted(changes) == [1]
    changes.note([(str(tmp_path / "head/other.py"), 3, 4)])
    assert unexecuted(changes) == []


@pytest.mark.parametrize(
    ("package", "name", "area"),
    [
        ("flowfile_core", EXPORTER, Area.EXPORTER),
        ("flowfile_core", "schemas/schemas.py", Area.ENGINE),
        ("shared", "dtype_utils.py", Area.ENGINE),
        ("flowfile_frame", "expr.py", Area.FRAME),
    ],
)
def test_a_removal_alone_is_a_change_of_its_area(tmp_path, package, name, area):
    assert changes_for(tmp_path, BASE.partition("def apart")[0], name, package).areas == {area}


ROUTE = ("routes/files.py", "@router.get('/')\ndef list_them():\n    return apart()\n")
HANDLER = ("other.py", "def helper():\n    return apart()\n\ndef _handle_sort():\n    return helper()\n")


def test_a_line_that_only_a_web_route_reaches_is_counted_apart(tmp_path):
    head = "import os\n" + BASE.replace("return 1", "return 2")
    lines = changes_for(tmp_path, head, others=[ROUTE]).lines()
    assert (lines.total, lines.unexecuted, lines.unreachable) == (0, {}, {f"flowfile_core/{EXPORTER}": 2})
    assert unexecuted(changes_for(tmp_path, head, others=[ROUTE, HANDLER])) == [21]


def test_the_callers_of_a_changed_function_lead_to_its_handler(tmp_path):
    changes = changes_for(tmp_path, BASE.replace("return 1", "return 2"), others=[HANDLER])
    levels = changes.callers(*changes.functions).levels
    assert [found.name for level in levels for found in level] == ["apart", "helper", "_handle_sort"]


def test_cells_are_drawn_at_which_a_changed_condition_turns(tmp_path):
    changes = changes_for(tmp_path, BASE.replace("return 1", "return -7.5 < limit < 2**31"))
    assert {-7.5, 2**31} <= set(changes.words)
    cells = example(strategy_of(lambda g: [g.cell("UInt32") for _ in range(900)], (), words=changes.words), 0)
    assert {2**31 - 1, 2**31, 2**31 + 1} <= set(cells)
    assert min(cells) >= 0


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("given.page_size == 77", {("rest_api_reader", "page_size"): (76, 77, 78, 770)}),
        ("0 < given.window_size", {("window_functions", "window_size"): (-1, 0, 1)}),
        ("given.sample_size in (10, 20)", {("sample", "sample_size"): (9, 10, 11, 19, 20, 21, 100, 200)}),
        ("given.sample_size > 10**9 or given.offset is True", {}),
        ("given.depending_on_id == 5 or given.delimiter == 5 or given.path == '/'", {}),
    ],
)
def test_a_setting_gets_the_numbers_at_which_a_changed_condition_turns(worker, tmp_path, condition, expected):
    changes = changes_for(tmp_path, BASE.replace("return 1", f"return {condition}"))
    found = settings_taking(worker.about, changes.turning_values)
    assert {(one.node_type, one.path.rpartition(".")[2]): one.options for one in found} == expected
