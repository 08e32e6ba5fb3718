"""The page is made from real findings, and read in headless Chromium."""

import json
import os

import pytest
from helpers import chain, parity, save, source
from programs import require
from scoreboards import COMMENT_LIMIT, HOSTILE, Rendered, result, write_board
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from parity.findings import finding as findings
from parity.findings.scoreboard import Run, Scoreboard, case_result
from parity.findings.shrink import Shrunk
from parity.flow.case import Case, Edge, Node, Port
from parity.ledger.triage import Triage
from parity.outcome import Excerpt, Request
from parity.reporting.comment import Source
from parity.reporting.drawing import BOX_HEIGHT, BOX_WIDTH, discoveries, draw_flow
from parity.reporting.issues import issues
from parity.reporting.tables import marked
from parity.runner.client import Worker

MARKUP = "<img src=x onerror=alert(1)>\"'&amp;"
OFFLINE = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"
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


def pivot(aggregation):
    settings = {"index_columns": [HOSTILE], "pivot_column": "b", "value_col": "c", "aggregations": [aggregation]}
    return chain(source(b=[1, 1], c=[None, 1], **{HOSTILE: [MARKUP, MARKUP]}), ("pivot", {"pivot_input": settings}))


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Two live bugs of the pivot, one silent and one loud, and a known named case. Unshrunk, to keep their names."""
    folder = tmp_path_factory.mktemp("run")
    with Worker() as worker:
        triage, board = Triage(worker), Scoreboard(flowfile=worker.about.version, run=Run(seed=7, seconds=10))
        for seconds, case in enumerate([pivot("count"), pivot("concat")], 4):
            examination = triage.examine(case, Request())
            evidence = findings.confirm(triage, Shrunk(case, examination.new["polars"].cause))
            findings.save(triage, evidence, folder / "findings" / evidence.finding.id)
            board.findings.append(evidence.finding.summary(f"findings/{evidence.finding.id}/flow.yaml", seconds))
            board.stats.count(case, examination)
    save(case, folder / "named.yaml")
    known = {"status": "xfailed", "known": "an-entry"}
    board.add(case_result("named.yaml", case, examination, "polars").model_copy(update=known))
    board.write(folder / "scoreboard.json")
    assert parity("report", folder, cwd=folder.parent).returncode == 0
    return folder


@pytest.fixture(scope="module")
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = require("chromium", "google-chrome")
    flags = [*OFFLINE.split(), "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"]
    for flag in [*flags, "--window-size=1400,1000", *["--no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(require("chromedriver"))) as browser:
        yield browser


@pytest.fixture
def page(chromium, run):
    chromium.get((run / "report.html").as_uri())
    yield chromium
    assert chromium.get_log("browser") == []  # an error of the script, or a fetch that the policy refused


def texts(page, selector):
    return [element.text for element in page.find_elements("css selector", selector) if element.is_displayed()]


def press(page, *keys):
    ActionChains(page).send_keys(*keys).perform()


def tab_to(page, selector):
    for _ in range(40):
        press(page, Keys.TAB)
        if page.execute_script("return document.activeElement.matches(arguments[0])", selector):
            return
    pytest.fail(f"the keyboard does not reach {selector}")


def test_a_finding_shows_its_graph_input_results_and_code(page):
    assert texts(page, ".flow g") == ["manual_input\nnode 1", "pivot\nnode 2 diverges"]
    assert texts(page, ".flow .blamed") == ["pivot\nnode 2 diverges"]
    assert texts(page, ".pair .data td:nth-child(2)") == ["Int64", "null", "1"]
    assert texts(page, ".results mark") == ["1", "2"]
    assert "aggregate_function='count'" in texts(page, ".emitted")[0]
    engine, export = (table.rect for table in page.find_elements("css selector", ".results table"))
    assert engine["y"] == export["y"]
    assert engine["x"] + engine["width"] <= export["x"]


def test_totals_grid_and_discoveries(page):
    assert texts(page, ".totals div")[:2] == ["cases\n2", "findings\n2"]
    assert texts(page, "#grid tbody th") == ["manual_input", "pivot"]
    assert texts(page, "#grid tbody tr:last-child td")[0] == "✗ 2 ✓ 0"
    assert page.find_element("css selector", ".chart .steps").get_attribute("d") == "M0 90H120.0V45.0H150.0V0.0H300"


def test_text_from_a_flow_stays_text_and_nothing_is_fetched(page):
    assert texts(page, ".results th:first-child") == [HOSTILE, HOSTILE]
    assert texts(page, ".results tbody td:first-child") == [repr(MARKUP)] * 2
    assert len(page.find_elements("css selector", "script, img, [src], [href], [onerror]")) == 1
    assert page.execute_script("return performance.getEntriesByType('resource')") == []
    press(page, "/", HOSTILE)
    assert texts(page, "#shown") == ["3 of 3"]


def test_search_filters_and_findings_work_by_keyboard(page):
    press(page, "/", "CONCAT pivot", Keys.ENTER)
    assert texts(page, ".badge") == ["loud", "loud"]
    tab_to(page, "[name=status]")
    press(page, "k")
    assert texts(page, ".about") == ["named.yaml · known as an-entry · polars"]
    assert texts(page, ".flow .blamed") == []
    tab_to(page, ".entry > summary")
    press(page, Keys.ENTER)
    assert texts(page, ".flow .blamed") == ["pivot\nnode 2 diverges"]
    press(page, "/", " no-such-word")
    assert texts(page, "#nothing") == ["Nothing matches these filters."]
    tab_to(page, "[type=reset]")
    press(page, Keys.ENTER)
    WebDriverWait(page, 30, 0.05).until(lambda _: texts(page, "#shown") == ["3 of 3"])


def test_a_cell_of_the_grid_filters_the_findings(page):
    tab_to(page, "#grid [data-node=pivot][data-sides=flowframe]")
    press(page, Keys.SPACE)
    assert texts(page, ".badge") == ["loud"]  # the silent finding and the named case are on polars alone


def test_light_and_dark_are_both_readable(page):
    backgrounds = []
    for scheme in ("dark", "light"):
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        page.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        assert min(page.execute_script(CONTRASTS)) >= 4.5
        backgrounds.append(page.execute_script("return getComputedStyle(document.body).backgroundColor"))
    assert backgrounds[0] != backgrounds[1]


def test_a_scoreboard_with_only_the_fixed_keys_and_no_files(chromium, tmp_path):
    gone = {"id": MARKUP, "known": None, "flow": "findings/gone/flow.yaml"}
    write_board(tmp_path / "board.json", [result(HOSTILE, "failed", MARKUP)], findings=[gone], flowfile=HOSTILE)
    assert parity("report", "board.json", "--out", "page.html", cwd=tmp_path).returncode == 0
    chromium.get((tmp_path / "page.html").as_uri())
    assert chromium.title == f"Parity of Flowfile {HOSTILE}"
    assert texts(chromium, ".about") == [f"{MARKUP} · new", f"{HOSTILE} · new · {MARKUP}"]
    assert texts(chromium, ".warning") == ["Its flow file was not found."]
    assert chromium.get_log("browser") == []


def test_the_comment_summary_and_issues_of_real_findings_hold_no_mention(run):
    write_board(run / "empty.json")
    bodies = [issue["body"] for issue in json.loads(parity("report", run, "--format", "issues", cwd=run).stdout)]
    assert len(bodies) == 2
    bodies += [
        parity(*words, cwd=run).stdout
        for words in (["report", ".", "--format", "markdown"], ["diff", "empty.json", "."])
    ]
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


@pytest.mark.parametrize(
    ("kind", "schema", "rows", "expected"),
    [
        ("values", {"a": "Int64", "b": "String"}, [["2", "y"], ["1", "z"]], ["x"]),
        ("order", {"a": "Int64", "b": "String"}, [["2", "y"], ["1", "x"]], ["1", "x", "2", "y"]),
        ("rows", {"b": "String", "a": "Int64"}, [["x", "1"]], ["2", "y"]),
        ("types", {"a": "Int32", "b": "String"}, [["2", "y"], ["1", "x"]], ["Int64", "1", "2"]),
        ("columns", {"a": "Int64"}, [["2"], ["1"]], ["b", "String", "x", "y"]),
    ],
)
def test_exactly_the_differing_cells_are_marked(kind, schema, rows, expected):
    ours = Excerpt({"a": "Int64", "b": "String"}, [["1", "x"], ["2", "y"]], 2)
    table = marked("", ours, Excerpt(schema, rows, len(rows)), kind)
    assert [cell.text for row in (table.names, table.types, *table.rows) for cell in row if cell.differs] == expected


def test_a_drawn_flow_runs_left_to_right_and_no_boxes_overlap():
    inputs = {1: [], 2: [], 3: [1], 4: [1], 5: [3, 4, 2], 6: [5, 1]}
    graph = draw_flow(Case([Node(n, "union", {}, [Edge(Port(i)) for i in ids]) for n, ids in inputs.items()]))
    boxes = {box.id: box for box in graph.boxes}
    assert len(graph.arrows) == 7
    assert all(boxes[source].x + BOX_WIDTH < boxes[n].x for n, ids in inputs.items() for source in ids)
    assert len({(box.x // BOX_WIDTH, box.y // BOX_HEIGHT) for box in graph.boxes}) == 6
    assert all(box.x + BOX_WIDTH <= graph.width and box.y + BOX_HEIGHT <= graph.height for box in graph.boxes)


def test_discoveries_are_drawn_in_order_of_time():
    assert discoveries([8, 2], 10) == "M0 90H60.0V45.0H240.0V0.0H300"
