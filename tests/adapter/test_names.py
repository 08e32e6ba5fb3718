"""A name that Flowfile has changed is said once, and a plugin can supply it."""

import pytest
from flows import sorted_rows
from helpers import copy_flowfile, parity, save

from parity.adapter import names, plan_texts
from parity.errors import InputError, MissingNameError
from parity.oracle.experiment import PLAN_TEXTS


@pytest.mark.slow
@pytest.mark.nightly
def test_a_missing_name_is_said_once_and_a_plugin_supplies_it(tmp_path):
    head = copy_flowfile(tmp_path / "head", ("*", "latest_run_info", "last_run"))
    flows = [save(sorted_rows(), tmp_path / f"{name}.yaml") for name in "ab"]
    done = parity("check", *flows, "--flowfile", head, "--jobs", 1, cwd=tmp_path)
    (sentence,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (3, "")
    assert "RENAMED = {'latest_run_info': 'its new name'}" in sentence

    (head / "pyproject.toml").write_text('[tool.parity]\nplugin = "parity_plugin"\n')
    (head / "parity_plugin.py").write_text('RENAMED = {"latest_run_info": "last_run"}\n')
    assert parity("check", *flows, "--flowfile", head, "--jobs", 1, cwd=tmp_path).returncode == 0


@pytest.fixture
def renamed(monkeypatch):
    monkeypatch.setattr(names, "DECLARED", [])
    monkeypatch.setattr(names, "RENAMED", {})
    return names.RENAMED


def test_a_name_may_have_moved_to_another_module(renamed):
    renamed["parse"] = "json.loads"
    assert names.Name("json.decoder.parse")("[1]") == [1]


def test_a_member_that_only_a_constructor_sets_is_found_and_no_other(renamed):
    decoder = names.Name("json.JSONDecoder")
    assert (decoder.member("strict").exists, decoder.member("lenient").exists) == (True, False)


def test_a_plugin_that_is_no_mapping_of_texts_is_refused(renamed, tmp_path):
    (tmp_path / "plugin.py").write_text("RENAMED = {'a': 1}")
    with pytest.raises(InputError, match="RENAMED must be a dict"):
        names.load_plugin(str(tmp_path / "plugin.py"))


def test_a_text_that_polars_no_longer_prints_in_a_plan_is_missed_and_can_be_supplied(renamed, monkeypatch):
    printed = PLAN_TEXTS[True]
    monkeypatch.setitem(PLAN_TEXTS, True, "keeps the order")
    with pytest.raises(MissingNameError, match="keeps the order"):
        plan_texts.check_plan_texts()
    renamed["keeps the order"] = printed
    plan_texts.rename_plan_texts()
    plan_texts.check_plan_texts()
    assert PLAN_TEXTS[True] == printed
