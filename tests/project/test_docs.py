"""The manual is short, shows what the commands really print, and its links lead somewhere."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys

import click
import pytest
from flows import run_pytest
from helpers import REVERSED_SORT, ROOT, copy_flowfile, edit_file, parity
from workflows import FIXED_PIVOT, start_repository

from parity.cli import parity as commands

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
MANUAL = [ROOT / "README.md", *(page for page in sorted(ROOT.glob("docs/*.md")) if page.stem != "known-divergences")]
MAX_WORDS = 10_000
# The others search, need another release or a checkout, or read an earlier command's output. They run at night.
QUICK_COMMAND = re.compile(r"parity (check (?!.*--(polars|flowfile))|ledger list)")


def text_of(page):
    return page.read_text("utf-8")


def transcripts(page):
    blocks = re.findall(r"```console\n(.*?)```", text_of(page), re.DOTALL)
    return [step for block in blocks for step in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE)]


def with_the_examples(folder):
    for copy in (folder, folder / "docs/example"):
        shutil.copytree(ROOT / "docs/example", copy, dirs_exist_ok=True)
    return folder


def as_a_checkout(folder):
    """Its branch mends the pivot and breaks the sort, as the maintainers' page supposes."""
    copy_flowfile(folder)
    (folder / "pyproject.toml").write_text(
        re.search(r"```toml\n(.*?)```", text_of(ROOT / "docs/maintainers.md"), re.S)[1]
    )
    start_repository(folder)
    for edit in (REVERSED_SORT, *FIXED_PIVOT):
        edit_file(folder, *edit)
    return folder


def assert_prints(command, output, folder):
    program, *words = shlex.split(command)
    if program == "parity":
        done = parity(*words, cwd=folder)
    else:
        done = subprocess.run([sys.executable, "-m", program, *words], cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout
    printed = done.stdout + done.stderr
    assert done.returncode in (0, 1, 2), printed
    assert doctest.OutputChecker().check_output(output, printed, doctest.ELLIPSIS), printed


def test_the_manual_stays_short():
    assert sum(len(text_of(page).split()) for page in MANUAL) <= MAX_WORDS


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "output"),
    [pytest.param(*step, id=step[0]) for page in MANUAL for step in transcripts(page) if QUICK_COMMAND.match(step[0])],
)
def test_a_command_prints_what_its_page_shows(tmp_path, command, output):
    assert_prints(command, output, with_the_examples(tmp_path))


@pytest.mark.nightly
@pytest.mark.parametrize("page", list(filter(transcripts, MANUAL)), ids=lambda page: page.name)
def test_a_page_can_be_followed_from_top_to_bottom(tmp_path, page):
    folder = as_a_checkout(tmp_path) if page.stem == "maintainers" else with_the_examples(tmp_path)
    for command, output in transcripts(page):
        assert_prints(command, output, folder)


@pytest.mark.nightly
def test_the_property_test_of_the_manual_passes(tmp_path):
    """In a process of its own, since the examples of a seed depend on the modules that Hypothesis finds loaded."""
    test = re.findall(r"```python\n(.*?)```", text_of(ROOT / "docs/maintainers.md"), re.DOTALL)[-1]
    (tmp_path / "test_own.py").write_text(test)
    done = run_pytest("--hypothesis-seed=1", cwd=tmp_path)
    assert "1 passed" in done.stdout, done.stdout


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_each_command_in_a_sentence_has_the_options_that_it_is_given(page):
    for line in re.findall(r"`parity ([a-z][^`]*)`", text_of(page)):
        command, words = commands, line.split()
        while isinstance(command, click.Group) and words:
            command = command.get_command(click.Context(command), words.pop(0))
            assert command, line
        options = {name for parameter in command.params for name in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= options, line


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_and_each_named_source_file_exists(page):
    text = page.read_text("utf-8")
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
    for name in re.findall(r"`((?:parity|strategies|tests|benchmarks|\.ci)/[\w/.-]+\.(?:py|json|yaml))`", text):
        assert (ROOT / name).exists()
