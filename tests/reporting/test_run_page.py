"""The page of a run is made from real findings, and read in headless Chromium."""

import json
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from helpers import ROOT, chain, parity, save, source
from pages import find, listed, press, tab_to, texts, wait_until
from scoreboards import COMMENT_LIMIT, HOSTILE, Rendered, result, write_board
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from parity.check.checker import Checker
from parity.cli.report import report
from parity.errors import InputError
from parity.findings import finding as findings
from parity.findings.scoreboard import ChangedLines, RunSummary, Scoreboard, case_result
from parity.findings.shrink import Shrunk
from parity.outcome import Excerpt, Request
from parity.reporting.comment import Source, diff_comment, run_summary
from parity.reporting.issues import issues
from parity.reporting.page import write_page
from parity.sides import Side

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>\"'&amp;"
SIDES = (Side.POLARS, Side.FLOWFRAME, Side.PROJECT)
# For each piece of text, its contrast with what lies behind it, as WCAG defines it.
CONTRASTS = """
const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((part) => part / 255)
  .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4))
  .reduce((sum, part, place) => sum + part * [0.2126, 0.7152, 0.0722][place], 0.05);
const behind = (element) => getComputedStyle(element).backgroundColor.replace("rgba(0, 0, 0, 0)", "")
  || behind(element.parentElement);
return [...document.querySelectorAll("body *:not(svg *, script, option)")]
  .filter((element) => [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim()))
  .map((element) => light(getComputedStyle(element).color) / light(behind(element)))
  .map((ratio) => Math.max(ratio, 1 / ratio));
"""
# The text of each marked cell that the window, or any box around the cell, cuts off.
CLIPPED = """
const cuts = (box, mark) => mark.left < box.left - 1 || mark.right > box.right + 1;
const place = (element) => element.getBoundingClientRect();
const around = (element) => (element ? [element, ...around(element.parentElement)] : []);
return [...document.querySelectorAll("mark")]
  .filter((mark) => mark.checkVisibility())
  .filter((mark) => around(mark.parentElement).some((box) => cuts(place(box), place(mark))))
  .map((mark) => mark.textContent);
"""


def pivot(aggregation):
    settings = {"index_columns": [HOSTILE], "pivot_column": "b", "value_col": "c", "aggregations": [aggregation]}
    return chain(source(b=[1, 1], c=[None, 1], **{HOSTILE: [MARKUP, MARKUP]}), ("pivot", {"pivot_input": settings}))


@pytest.fixture(scope="module")
def run(tmp_path_factory, worker):
    """Two live bugs of the pivot, unshrunk to keep their names, and a named case. One is marked a regression."""
    folder = tmp_path_factory.mktemp("project") / "reports" / "run"
    checker, board = Checker(worker), Scoreboard(flowfile=worker.about.version, run=RunSummary(seed=7, seconds=10))
    for seconds, name in enumerate(["count", "concat"], 4):
        case = pivot(name)
        examination = checker.check(case, Request(SIDES))
        evidence = findings.confirm(checker, Shrunk(case, examination.new["polars"].cause), SIDES)
        evidence.finding.id, evidence.finding.regression = name, name == "concat"
        findings.save(checker, evidence, folder / "findings" / name)
        board.findings.append(evidence.finding.summary(f"findings/{name}/flow.yaml", seconds))
        board.stats.count(case, examination)
    save(case, folder.parents[1] / "flows" / "it's named.yaml")
    known = {"status": "xfailed", "known": "an-entry"}
    board.add(case_result("flows/it's named.yaml", case, examination, Side.POLARS).model_copy(update=known))
    board.stats.grid["sort"] = {"polars": {"diverged": 3}}  # for a cause that the ledger knows
    board.polars, board.script_polars = "1.43.2", "2.2.0"
    board.changed = ChangedLines(total=9, unexecuted={"flowfile_core/a.py": [3, 4, 5, 9]})
    board.write(folder / "scoreboard.json")
    write_page(Source.read(folder / "scoreboard.json"))
    return folder


@pytest.fixture
def visit(open_page, run):
    return lambda view="", file=run / "report.html", width=1280: open_page(file, view, width)


def test_the_page_leads_with_regressions_silent_and_loud_and_says_what_they_mean(visit):
    page = visit()
    assert texts(page, "h1") == ["3 findings 2 new, 1 known to the ledger"]
    assert texts(page, ".totals b") == ["1", "1", "2"]
    assert texts(page, ".totals strong") == ["regression", "silent", "loud"]
    assert texts(page, ".totals .minor")[1].startswith("Both sides run, and their results differ.")
    assert listed(page) == ["concat", "count", "flows/it's named.yaml"]
    (scope,) = texts(page, "#scope")
    assert scope.startswith("2 flows gave 6 checks of an export: 2 agreed, 4 diverged.")
    assert "The engine ran on Polars 1.43.2, and the Polars script on 2.2.0." in scope
    find(page, "#unexecuted summary").click()
    assert "No case executed 4 of the 9 changed lines" in texts(page, "#unexecuted")[0]
    assert texts(page, "#unexecuted li") == ["flowfile_core/a.py: 3-5, 9"]


def test_each_number_is_the_length_of_the_list_that_it_opens(visit):
    page = visit()
    links = page.find_elements("css selector", ".totals a[href], h1 a, #grid a")
    assert len(links) == 9
    for link in links:
        link.click()
        assert len(listed(page)) == int(link.text.split()[0]) > 0
    assert texts(page, "#grid .met") == ["○"]  # the sort has no finding, so it has no link either


def test_a_filtered_view_survives_a_reload_and_back_returns_to_the_one_before(visit):
    page = visit("#kind=loud")
    assert listed(page) == ["concat", "flows/it's named.yaml"]
    Select(find(page, "[name=status]")).select_by_value("known")
    press(page, "/", "named")
    page.refresh()
    assert listed(page) == ["flows/it's named.yaml"]
    assert [find(page, f"[name={name}]").get_attribute("value") for name in ("search", "status")] == ["named", "known"]
    page.back()
    page.back()
    wait_until(page, lambda: len(listed(page)) == 2)
    assert [find(page, f"[name={name}]").get_attribute("value") for name in ("search", "status")] == ["", ""]
    find(page, "#clear").click()
    assert texts(page, "#shown") == ["3 of 3"]


def test_a_link_opens_one_finding_and_brings_it_into_sight(visit):
    page = visit(width=360)
    page.find_elements("css selector", ".entry > summary")[2].click()
    wait_until(page, lambda: "open=" in page.current_url)
    link = find(page, ".entry[open] .permalink").get_attribute("href")
    assert link == page.current_url
    page = visit("#" + link.partition("#")[2], width=360)
    assert texts(page, ".entry[open] .about > code") == ["flows/it's named.yaml"]
    assert 0 <= page.execute_script("return document.querySelector('.entry[open]').getBoundingClientRect().top") < 400


def test_a_finding_shows_its_results_code_graph_input_and_settings(visit):
    page = visit("#open=count")
    assert texts(page, ".results mark") == ["1", "2"]
    assert "aggregate_function='count'" in texts(page, ".emitted")[0]
    assert texts(page, ".flow .blamed text") == ["pivot", "node 2 diverges"]
    assert texts(page, ".inputs td:nth-child(2)") == ["Int64", "null", "1"]
    assert "aggregations: [count]" in texts(page, ".settings")[0]
    assert texts(page, ".sides .minor") == ["flowframe: match", "project: match"]
    engine, export = (table.rect for table in page.find_elements("css selector", ".results table"))
    assert engine["y"] == export["y"]
    assert engine["x"] + engine["width"] <= export["x"]


def test_the_evidence_is_that_of_the_chosen_exporter_and_an_error_names_its_side(visit):
    page = visit("#open=concat")
    assert texts(page, ".headline") == ["The engine runs, and the Polars script raises this error."]
    on_polars = texts(page, ".message, .emitted")
    Select(find(page, "[name=side]")).select_by_value("flowframe")
    assert texts(page, ".headline") == ["The engine runs, and the FlowFrame script raises this error."]
    assert all(ours != theirs for ours, theirs in zip(texts(page, ".message, .emitted"), on_polars, strict=True))
    find(page, ".entry[open] button[data-side=project]").click()
    page.refresh()
    assert texts(page, "[aria-pressed=true]") == ["project"]
    assert "the exported project" in texts(page, ".headline")[0]


@pytest.mark.parametrize("width", [1280, 360])
def test_no_differing_cell_is_clipped_however_wide_the_frame(visit, run, tmp_path, width):
    folder = Path(shutil.copytree(run, tmp_path / "run"))
    finding = findings.Finding.read(folder / "findings/count")
    schema = {f"a_rather_long_column_name_{number}": "String" for number in range(30)}
    finding.engine = Excerpt(schema, [["same"] * 24 + ["x" * 119 + "1"] * 6], 50)
    finding.other = Excerpt(schema, [["same"] * 24 + ["x" * 119 + "2"] * 6], 50)
    (folder / "findings/count/finding.json").write_text(finding.model_dump_json())
    page = visit("#open=count", write_page(Source.read(folder / "scoreboard.json")), width)
    assert len(texts(page, "mark")) == 12
    assert page.execute_script(CLIPPED) == []
    assert page.execute_script("return document.documentElement.scrollWidth") <= width
    notes = ["Shown: 1 row that the other side lacks.", "Left out: 23 columns with no difference here."]
    assert texts(page, ".results .note") == notes * 2


def test_search_looks_at_settings_and_data_but_not_at_boilerplate(visit):
    assert "run_etl_pipeline" in visit().page_source
    for words, found in [("run_etl_pipeline", 0), ("flowfile_version", 0), ("PIVOT_COLUMN+null", 3), ("[count]", 1)]:
        assert len(listed(visit(f"#search={words}"))) == found
    assert texts(visit("#search=no-such-word"), "#nothing") == ["Nothing matches these filters."]


def test_the_grid_is_one_early_stop_for_tab_and_arrows_move_in_it(visit):
    page = visit()
    assert tab_to(page, "#grid a") <= 10
    press(page, Keys.RIGHT, Keys.ENTER)
    assert page.current_url.endswith("#node=pivot&side=flowframe")
    assert listed(page) == ["concat"]
    assert tab_to(page, "[name=search]") == 1
    page = visit()
    tab_to(page, "#grid a")
    assert tab_to(page, "[name=search]") == 3  # past the headings of the legend and the chart


def test_a_command_is_copied_by_keyboard(visit):
    page = visit("#search=[count]")
    tab_to(page, ".entry > summary")
    press(page, Keys.ENTER)
    tab_to(page, ".command button")
    press(page, Keys.ENTER)
    wait_until(page, lambda: texts(page, ".command button")[0] == "Copied")
    find(page, "[name=search]").clear()
    find(page, "[name=search]").send_keys(Keys.CONTROL, "v")
    assert find(page, "[name=search]").get_attribute("value") == "parity check findings/count/flow.yaml"


def test_each_printed_command_runs_from_the_folder_of_the_run(visit, run):
    commands = [pre.get_attribute("textContent") for pre in visit().find_elements("css selector", ".command pre")]
    assert len(commands) == 5
    for command in commands:
        program, *words = shlex.split(command)
        done = parity(*words, cwd=run)
        assert (program, done.returncode) == ("parity", {"check": 1, "show": 0}[words[0]]), done.stderr
        assert "pivot" in done.stdout


def test_text_from_a_flow_stays_text_and_nothing_is_fetched(visit):
    page = visit("#open=count")
    assert texts(page, ".results th:first-child") == [HOSTILE, HOSTILE]
    assert texts(page, ".results tbody td:first-child") == [repr(MARKUP)] * 2
    assert len(page.find_elements("css selector", "script, img, [src], [href]:not([href^='#']), [onerror]")) == 1
    assert page.execute_script("return performance.getEntriesByType('resource')") == []
    press(page, "/", HOSTILE)
    assert texts(page, "#shown") == ["3 of 3"]


def test_light_and_dark_are_both_readable(visit):
    page, backgrounds = visit("#open=count&open=concat"), []
    for scheme in ("dark", "light"):
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        page.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        assert min(page.execute_script(CONTRASTS)) >= 4.5
        backgrounds.append(page.execute_script("return getComputedStyle(document.body).backgroundColor"))
    assert backgrounds[0] != backgrounds[1]


def test_a_scoreboard_with_only_the_fixed_keys_and_no_files(visit, tmp_path):
    gone = {"id": MARKUP, "known": None, "flow": "findings/gone/flow.yaml"}
    board = write_board(tmp_path / "b.json", [result(HOSTILE, "failed", MARKUP)], findings=[gone], flowfile=HOSTILE)
    page = visit(file=write_page(Source.read(board)))
    assert page.title == f"Parity of Flowfile {HOSTILE}"
    assert listed(page) == [MARKUP, HOSTILE]
    find(page, ".entry > summary").click()
    assert texts(page, ".warning") == ["Its flow file was not found."]
    Select(find(page, "[name=side]")).select_by_index(1)
    assert listed(page) == [HOSTILE]


def test_a_finding_of_the_first_format_still_shows_its_evidence(visit, tmp_path):
    shutil.copytree(ROOT / "tests/fixtures/format1/finding", tmp_path / "old")
    board = write_board(tmp_path / "b.json", findings=[{"id": "old", "known": None, "flow": "old/flow.yaml"}])
    page = visit("#open=old", write_page(Source.read(board)))
    assert texts(page, ".headline") == ["The engine and the Polars script give different results."]
    assert len(texts(page, ".results mark")) == 2
    assert "pivot" in texts(page, ".emitted")[0]


def test_a_link_keeps_the_chosen_side_and_takes_the_focus(visit):
    page = visit("#side=project&open=concat")
    link = find(page, ".entry[open] .permalink").get_attribute("href")
    page = visit("#" + link.partition("#")[2])
    assert texts(page, "[aria-pressed=true]") == ["project"]
    assert len(listed(page)) == 3
    assert page.switch_to.active_element == find(page, ".entry[open] > summary")


def test_a_link_to_an_absent_finding_says_so(visit):
    assert texts(visit(), "#absent") == []
    page = visit("#open=%3Cb%3Egone")
    assert texts(page, "#absent") == ["This page has no finding called <b>gone."]
    assert page.switch_to.active_element == find(page, "#absent")


def test_a_mismatch_that_is_listed_elsewhere_links_there(visit, run, tmp_path):
    folder = Path(shutil.copytree(run, tmp_path / "run"))
    finding, other = (findings.Finding.read(folder / "findings" / name) for name in ("count", "concat"))
    finding.sides["flowframe"] = findings.SideResult(verdict="code-error", signature=other.signature)
    (folder / "findings/count/finding.json").write_text(finding.model_dump_json())
    page = visit("#open=count", write_page(Source.read(folder / "scoreboard.json")))
    page.find_element("link text", "flowframe: code-error, listed as concat").click()
    assert texts(page, ".entry[open] .about > code") == ["concat"]
    assert texts(page, "[aria-pressed=true]") == ["flowframe"]


def test_a_run_without_findings_says_so_and_offers_no_filter(visit, tmp_path):
    page = visit(file=write_page(Source.read(write_board(tmp_path / "b.json", [result("a.yaml", "passed")]))))
    assert texts(page, "h1") == ["No findings"]
    assert texts(page, ".totals b") == ["0", "0", "0"]
    assert texts(page, "#nothing") == ["There is nothing to list."]
    assert texts(page, "#filters, .warning, a[href]") == []


def test_regressions_come_first_and_flaky_cases_last(visit, run, tmp_path):
    folder = Path(shutil.copytree(run, tmp_path / "run"))
    board = Scoreboard.read(folder / "scoreboard.json")
    board.flaky.append(board.findings.pop(0))
    board.write(folder / "scoreboard.json")
    page = visit(file=write_page(Source.read(folder / "scoreboard.json")))
    assert listed(page) == ["concat", "flows/it's named.yaml", "count"]
    find(page, ".totals [data-kind=regression] a").click()
    assert listed(page) == ["concat"]
    page.find_element("link text", "1 not reproduced").click()
    assert listed(page) == ["count"]
    assert "did not reproduce" in texts(page, ".about")[0]


def test_what_is_new_and_wrong_is_not_called_old_and_other_failures_are_listed_beside_it(visit, tmp_path):
    wrong = {"id": "new", "flow": "new/flow.yaml", "regression": False, "judgement": "new-and-wrong"}
    changed = {"signature": "sort/mismatch/rows", "why": "changed", "exporters": ["polars"], "flow": "a.yaml"}
    page = visit(file=write_page(Source.read(write_board(tmp_path / "b.json", findings=[wrong], sightings=[changed]))))
    assert texts(page, ".totals strong")[:2] == ["regressions", "new-and-wrong"]
    assert "old" not in texts(page, ".about")[0]
    assert "sort/mismatch/rows on polars, 1 time. It failed on the base too" in texts(page, "#sightings p")[0]


def test_an_unfinished_run_warns_before_its_totals(visit, tmp_path):
    board = write_board(tmp_path / "b.json", run={"seed": 1, "seconds": 3, "interrupted": True})
    page = visit(file=write_page(Source.read(board)))
    assert texts(page, ".warning") == ["The run is incomplete: it was interrupted"]
    assert find(page, "header .warning").rect["y"] < find(page, ".totals").rect["y"]


def test_the_report_replaces_its_own_page_and_nothing_else(run, tmp_path):
    def write(out):
        return CliRunner().invoke(report, [str(run), "--out", str(out)], catch_exceptions=False)

    assert write(tmp_path / "page.html").output == write(tmp_path / "page.html").output
    flow = save(pivot("count"), tmp_path / "flow.yaml")
    for precious in (flow, run / "scoreboard.json"):
        before = precious.read_bytes()
        with pytest.raises(InputError, match="--out"):
            write(precious)
        assert precious.read_bytes() == before


def test_the_comment_summary_and_issues_of_real_findings_hold_no_mention(run, tmp_path):
    printed = CliRunner().invoke(report, [str(run), "--format", "issues"], catch_exceptions=False).output
    bodies = [issue["body"] for issue in json.loads(printed)]
    assert len(bodies) == 2
    found, empty = Source.read(run / "scoreboard.json"), Source.read(write_board(tmp_path / "empty.json"))
    bodies += [run_summary(found).markdown(), diff_comment(empty, found).markdown()]
    for body in map(Rendered, bodies):
        assert any(HOSTILE in code for code in body.code)
        assert "@" not in body.prose
        assert not {"img", "script"} & body.tags.keys()


def test_an_issue_that_is_too_long_is_cut(tmp_path):
    save(chain(source(a=["@all " * 40] * 1_000)), tmp_path / "flow.yaml")
    board = write_board(tmp_path / "board.json", findings=[{"id": "big", "known": None, "flow": "flow.yaml"}])
    (issue,) = issues(Source.read(board))
    assert len(issue["body"]) < COMMENT_LIMIT
    assert "cut short" in Rendered(issue["body"]).prose
    assert "@" not in Rendered(issue["body"]).prose
