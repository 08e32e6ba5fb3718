import json
import re

import pytest
from click.testing import CliRunner
from helpers import chain, parity, save, source
from scoreboards import COMMENT_LIMIT, HOSTILE, Rendered, result, write_board

from parity.cli.diff import diff
from parity.reporting.comment import Source, run_summary


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def compare(tmp_path):
    def run(old, new, *options, **more):
        files = write_board(tmp_path / "old.json", old), write_board(tmp_path / "new.json", new, **more)
        done = CliRunner().invoke(diff, [*map(str, files), *options], standalone_mode=False, catch_exceptions=False)
        return done.return_value, done.output

    return run


def headings(text):
    return re.findall(r"^### (.*)", text, re.MULTILINE)


@pytest.mark.parametrize(
    ("before", "after", "section", "status"),
    [
        ("passed", "failed", "Regressions", 1),
        ("passed", "xfailed", "Regressions", 1),
        ("passed", "skipped", "Regressions", 1),
        ("xpassed", "xfailed", "Regressions", 1),
        ("skipped", "failed", "New and wrong", 1),
        (None, "failed", "New and wrong", 1),
        ("xfailed", "failed", "Changed failures", 1),
        ("xfailed", "xpassed", "Stale xfails", 1),
        (None, "xpassed", "Stale xfails", 1),
        ("xfailed", "passed", "Improved", 0),
        ("xpassed", "passed", "Improved", 0),
        ("failed", "passed", "Improved", 0),
        ("skipped", "passed", "Improved", 0),
        (None, "passed", "Cases added", 0),
        (None, "xfailed", "Cases added", 0),
        ("passed", None, "Cases removed", 1),
        ("xfailed", None, "Cases removed", 0),
        ("failed", "xfailed", "Other changes", 0),
        ("xfailed", "skipped", "Improved", 0),
    ],
)
def test_each_change_has_its_section_and_exit_status(compare, before, after, section, status):
    got, text = compare(*([result("a.yaml", side)] if side else [] for side in (before, after)))
    assert (got, headings(text)) == (status, [f"{section} (1)"])
    assert text.startswith("**Parity: worse.**" if status else "**Parity: no worse.**")


@pytest.mark.parametrize(
    ("before", "after", "sections", "status"),
    [
        ("mismatch/order", "mismatch/rows", ["Changed failures (1)"], 0),
        ("mismatch/order", "code-error/KeyError", ["Improved (1)"], 0),
        ("code-error/KeyError", "mismatch/order", ["Regressions (1)"], 1),
        ("code-error/TypeError one wording", "code-error/TypeError another", [], 0),
    ],
)
@pytest.mark.parametrize("state", ["failed", "xfailed"])
def test_a_failure_that_changes_is_judged(compare, state, before, after, sections, status):
    old, new = (
        result("a.yaml", state, signature=f"sort/{symptom}", verdict=symptom.partition("/")[0])
        for symptom in (before, after)
    )
    got, text = compare([old], [new])
    assert (got, headings(text)) == (status, sections)


def test_a_second_node_that_breaks_is_not_hidden_by_the_first(compare):
    old = result("a.yaml", "failed", signature="sort/mismatch/order", causes=[[2, "mismatch/order"]])
    status, text = compare([old], [old | {"causes": [[2, "mismatch/order"], [3, "mismatch/rows"]]}])
    assert (status, headings(text)) == (1, ["Regressions (1)"])


def test_an_acceptance_holds_only_for_the_pull_request_that_adds_it(compare, tmp_path):
    rows, accepted = ([result("a.yaml", "passed")], [result("a.yaml", "skipped")]), ["a.yaml on polars: refused"]
    assert "parity ledger accept" in compare(*rows)[1]
    status, text = compare(*rows, accepted=accepted)
    assert (status, headings(text)) == (0, ["Accepted changes (1)"])
    write_board(tmp_path / "old.json", rows[0], accepted=accepted)
    assert parity("diff", "old.json", "new.json", cwd=tmp_path).returncode == 1


@pytest.mark.parametrize(
    ("before", "after"), [("failed", "failed"), ("xpassed", "xpassed"), ("xfailed", "failed"), ("failed", "xfailed")]
)
def test_what_fails_in_the_same_way_on_the_base_is_never_worse(compare, before, after):
    old, new = (result("a.yaml", status, signature="sort/mismatch/order") for status in (before, after))
    assert compare([old], [new])[0] == 0


def test_regressions_stand_before_other_findings(compare):
    findings = [
        {"id": "loud", "flow": "a"},
        {"id": "silent", "flow": "b", "silent": True},
        {"id": "broken-today", "flow": "c", "regression": True},
    ]
    _, text = compare([], [], findings=findings)
    assert headings(text) == ["Regressions (1)", "New findings (2)"]
    assert re.findall("^- `(.*?)`", text, re.MULTILINE) == ["broken-today", "silent", "loud"]


def test_changed_lines_that_never_ran_and_both_polars_versions_are_shown(compare, tmp_path):
    changed = {"total": 9, "unexecuted": {"core/a.py": [3, 4, 5, 9], HOSTILE: [1]}}
    about = {"run": {"seed": 1, "against": "base"}, "polars": "1.43.2", "script_polars": "2.2.0"}
    board = write_board(tmp_path / "run/scoreboard.json", changed=changed, **about)
    status, comment = compare([], [], "--fuzz", "run")
    assert (status, comment.startswith("**Parity: incomplete.**")) == (0, True)
    assert "5 changed lines never ran" in comment.splitlines()[0]
    for text in (comment, run_summary(Source.read(board)).markdown()):
        assert "No case executed 5 of the 9 changed lines" in text
        assert "- `core/a.py`: 3-5, 9" in text
        assert "Polars: `1.43.2` in the engine, `2.2.0` for the script." in text
        assert "@" not in Rendered(text).prose
    write_board(board, changed={"total": 9, "unexecuted": {}}, **about)
    _, comment = compare([], [], "--fuzz", "run")
    assert comment.startswith("**Parity: no change.**")
    assert "Cases executed every changed line, 9 in all." in comment


def test_a_run_that_crashed_is_no_pass(compare, tmp_path):
    write_board(tmp_path / "run/scoreboard.json", run={"seed": 1, "interrupted": True, "crashed": "OSError: full"})
    _, text = compare([], [], "--fuzz", "run")
    assert text.startswith("**Parity: incomplete.**")
    assert "it crashed with OSError: full" in text


def test_nothing_changed_is_one_line_whatever_the_timings_order_and_wording(compare):
    old = [result("a.yaml", "passed", seconds=1), result("b.yaml", "xfailed", reason="in /tmp/1", signature="x/y")]
    new = [result("b.yaml", "xfailed", reason="in /tmp/2"), result("a.yaml", "passed", seconds=9)]
    assert compare(old, new) == (0, "**Parity: no change.** 1 passed, 1 xfailed.\n")


def test_a_swap_that_keeps_the_totals_is_still_a_regression(compare):
    status, text = compare(
        [result("a.yaml", "passed"), result("b.yaml", "failed")],
        [result("a.yaml", "failed"), result("b.yaml", "passed")],
    )
    assert (status, headings(text)) == (1, ["Regressions (1)", "Improved (1)"])


def test_the_table_is_by_exporter_and_one_repro_is_folded_under_each_case(compare, tmp_path):
    save(chain(source(price=[1])), tmp_path / "flows/a.yaml")
    old = [result("flows/a.yaml", "passed", exporter) for exporter in ("polars", "flowframe", "project")]
    new = [result("flows/a.yaml", "failed", exporter) for exporter in ("polars", "flowframe")] + old[2:]
    _, text = compare(old, new)
    assert [line for line in text.splitlines() if line.startswith("| ")][1:] == [
        "| polars | 1 → **0** | 0 → **1** | 0 | 0 | 0 |",
        "| flowframe | 1 → **0** | 0 → **1** | 0 | 0 | 0 |",
        "| project | 1 | 0 | 0 | 0 | 0 |",
        "| **total** | 3 → **1** | 0 → **2** | 0 | 0 | 0 |",
    ]
    page = Rendered(text)
    assert (page.tags["li"], page.tags["details"]) == (1, 1)
    assert (tmp_path / "flows/a.yaml").read_text() in page.code


def test_a_file_that_is_no_flow_is_never_quoted(compare, tmp_path):
    (tmp_path / "notes.yaml").write_text("private: words\n")
    _, text = compare([], [result("notes.yaml", "failed")])
    assert "notes.yaml" in text
    assert "private" not in text


def test_only_findings_that_are_new_count(compare, tmp_path):
    save(chain(source(price=[1])), tmp_path / "run/findings/fresh/flow.yaml")
    known = {"id": "old-one", "known": "an-entry", "flow": "findings/old-one/flow.yaml"}
    write_board(tmp_path / "run/scoreboard.json", findings=[known])
    assert compare([], [], "--fuzz", "run")[0] == 0
    fresh = {"id": "fresh", "known": None, "flow": "findings/fresh/flow.yaml"}
    write_board(tmp_path / "run/scoreboard.json", findings=[known, fresh])
    status, text = compare([], [], "--fuzz", "run")
    assert (status, headings(text)) == (1, ["New findings (1)"])
    assert "name: price" in text
    assert parity("diff", "run", "run", cwd=tmp_path).returncode == 0


@pytest.mark.parametrize("name", ["flow", "\N{PILE OF POO}" * 500], ids=["short", "long"])
def test_five_thousand_changes_fit_and_keep_every_total(compare, name):
    moves = [("passed", "failed"), ("xfailed", "xpassed"), ("failed", "passed"), (None, "passed"), ("passed", None)]
    cases = [(f"{number}-{name}.yaml", moves[number % 5]) for number in range(5_000)]
    status, text = compare(*([result(case, move[side]) for case, move in cases if move[side]] for side in (0, 1)))
    assert status == 1
    assert len(text.encode()) < COMMENT_LIMIT
    titles = ["Regressions", "Cases removed", "Improved", "Stale xfails", "Cases added"]
    assert headings(text) == [f"{title} (1,000)" for title in titles]
    assert "| **total** | 2,000 | 1,000 | 1,000 → **0** | 0 → **1,000** | 0 |" in text
    left_out = [int(count) for count in re.findall(r"and (\d+) more", text)]
    assert len(re.findall("^- `", text, re.MULTILINE)) + sum(left_out) == 5_000


def test_each_case_is_listed_and_only_the_first_few_have_a_repro(compare, tmp_path):
    names = [f"{number}.yaml" for number in range(40)]
    for name in names:
        save(chain(source(a=list(range(3_000)))), tmp_path / name)
    _, text = compare([], [result(name, "failed") for name in names])
    page = Rendered(text)
    assert len(text.encode()) < COMMENT_LIMIT
    assert page.tags["li"] == 40
    assert page.tags["details"] == 3


def test_one_regression_among_forty_improvements_leads_a_short_comment(compare, tmp_path):
    pins = [f"known/a-pinned-flow-with-a-long-name-{number}.yaml" for number in range(40)]
    (tmp_path / "known").mkdir()
    for name in [*pins, "broken.yaml"]:
        save(chain(source(a=list(range(20))), ("sort", {"sort_input": [{"column": "a"}]})), tmp_path / name)
    sides = ("polars", "flowframe", "project", "notebook")

    def rows(of_pins, of_the_other, **more):
        pinned = [result(name, of_pins, side) for name in pins for side in sides]
        return [*pinned, result("broken.yaml", of_the_other, **more)]

    _, text = compare(rows("xfailed", "passed"), rows("passed", "failed", node=2, reason="the rows differ"))
    assert len(text.encode()) < 6_000
    assert headings(text) == ["Regressions (1)", "Improved (160)"]
    assert text.count("Repro") == 1
    assert text.index("at node 2") < text.index("Improved (160)") < text.index("ledger accept")


@pytest.mark.parametrize(
    "text", [HOSTILE, "`@all`", "\n\n```\n</details>\n@all <img src=x>", "\r@all\\|[a](b)", "@all \ud800"], ids=ascii
)
def test_text_from_a_flow_stays_text(compare, tmp_path, text):
    def render(words):
        save(chain(source(**{words: [words]})), tmp_path / "a.yaml")
        with (tmp_path / "a.yaml").open("a", errors="replace") as file:
            file.write("# " + " ".join(words.split()))
        fields = dict.fromkeys(["reason", "known", "signature", "verdict", "exporter"], words)
        finding = {"id": words, "known": None, "flow": "a.yaml", "title": words, "exporters": [words]}
        rows = [result("a.yaml", "failed", **fields), result(words, "failed")]
        return Rendered(compare([], rows, flowfile=words, findings=[finding], gaps=[words])[1])

    plain, page = render("word"), render(text)
    assert "@" not in page.prose
    assert page.tags["td"] == plain.tags["td"]
    assert set(page.tags) <= set(plain.tags)
    if text == HOSTILE:
        assert page.tags == plain.tags
        assert HOSTILE in page.code
        assert any(f"name: {HOSTILE}" in code for code in page.code)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "new.json: not valid JSON"),
        (lambda text: json.dumps(json.loads(text) | {"format": 2}), "new.json: scoreboard format 2 is newer"),
        (lambda text: text.replace('"status": "passed"', '"status": 1'), "new.json: not a valid scoreboard"),
    ],
)
def test_a_damaged_scoreboard_gets_one_clear_error(tmp_path, damage, message):
    old = write_board(tmp_path / "old.json", [result("a.yaml", "passed")])
    (tmp_path / "new.json").write_text(damage(old.read_text()))
    done = parity("diff", "old.json", "new.json", cwd=tmp_path)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert message in done.stderr


def test_a_missing_baseline_is_said_to_be_missing(tmp_path):
    write_board(tmp_path / "new.json", [result("a.yaml", "passed")])
    done = parity("diff", "old.json", "new.json", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (2, "error: old.json: the baseline is missing\n")
    assert done.stdout.startswith("**Parity: the baseline is missing.**")
    assert "| polars | 1 | 0 | 0 | 0 | 0 |" in done.stdout
