"""The page of the ledger is made by running its pinned flows, and read in headless Chromium."""

import re

import pytest
from pages import listed, texts

from parity.ledger.entries import Ledger
from parity.reporting.ledger_page import ledger_page

pytestmark = pytest.mark.slow


@pytest.mark.nightly
def test_the_ledger_has_the_same_page_ranked_and_by_change(open_page, worker, tmp_path):
    ledger = Ledger.load().for_worker(worker)
    bugs = ledger.ranked()[:8]
    (tmp_path / "ledger.html").write_text(ledger_page([worker], ledger, bugs, []), encoding="utf-8")
    page = open_page(tmp_path / "ledger.html", f"#open={bugs[0].id}")
    assert texts(page, ".title") == [bug.title for bug in bugs]
    assert len(texts(page, ".headline")) == 1
    assert texts(page, ".command pre") == [f"parity show {bugs[0].id}"]
    assert page.find_elements("css selector", ".entry .warning") == []
    grouped = []
    for link, count in zip(page.find_elements("css selector", "#changes a"), texts(page, "#changes td"), strict=True):
        link.click()
        assert len(listed(page)) == int(count)
        grouped += listed(page)
    assert sorted(grouped) == sorted(bug.id for bug in bugs)


@pytest.fixture(scope="module")
def chosen_bugs(worker, tmp_path_factory):
    ledger = Ledger.load().for_worker(worker)
    names = [
        "api-floor-division",
        "adjacent-parameters",
        "flowframe-dunder-name",
        "excel-header-ignored",
        "pivot-null-key",
    ]
    ledger.entry("pivot-null-key").intended = "A null names no column."
    path = tmp_path_factory.mktemp("ledger") / "ledger.html"
    path.write_text(ledger_page([worker], ledger, map(ledger.entry, names), []), encoding="utf-8")
    return path


def test_a_known_bug_opens_on_the_evidence_that_its_badge_and_the_filter_name(open_page, chosen_bugs):
    page = open_page(chosen_bugs, "#kind=silent&open=adjacent-parameters")  # its first pin raises an error
    assert listed(page) == ["api-floor-division", "adjacent-parameters", "excel-header-ignored"]
    assert texts(page, ".headline") == ["The engine and the Polars script give different results."]
    page = open_page(chosen_bugs, "#side=polars&open=flowframe-dunder-name")  # its first pin agrees on that side
    assert texts(page, ".headline") == ["The engine raises this error, and the Polars script runs."]


def test_the_ledgers_grid_crosses_a_node_only_with_the_sides_on_which_it_fails(open_page, chosen_bugs):
    page = open_page(chosen_bugs)
    rows = {row.split()[0]: row.split()[1:] for row in texts(page, "#grid tbody tr")}
    assert rows["polars_code"] == ["1", "*", "*", "*", "1"]
    assert rows["join"] == ["*", "1", "1", "1", "1"]
    for link in page.find_elements("css selector", "#grid a"):
        link.click()
        assert texts(page, "#shown")[0].startswith(f"{link.text} of 5")
    assert "adjacent-parameters" in listed(open_page(chosen_bugs, "#node=polars_code"))


def test_the_ledgers_page_groups_by_function_and_gives_a_line_for_each_side(open_page, chosen_bugs):
    page = open_page(chosen_bugs, "#open=excel-header-ignored")
    assert texts(page, "h1") == ["3 divergences of the exports with what to fix first at the top, and 2 counted apart"]
    facts = dict(zip(texts(page, ".facts dt"), texts(page, ".facts dd"), strict=True))
    places = [facts[f"Where to mend it for {sides}"] for sides in ("polars", "flowframe, project, notebook")]
    assert len({re.match(r"flowfile_core/\S+\.py:(\d+) ", place)[1] for place in places}) == 2
    page.find_element("link text", "FlowGraphToPolarsConverter._handle_excel_read").click()
    assert listed(page) == ["excel-header-ignored"]
