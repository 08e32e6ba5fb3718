"""The manual shows what the commands really print, and its links lead somewhere."""

import doctest
import re
import shlex
import shutil

import pytest
from helpers import ROOT, parity

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
# The others search for a minute, need another release or a checkout, or read an earlier command's output.
QUICK_COMMAND = re.compile(r"parity (check (?!reports/)(?!.*--polars)|ledger list)")


def transcripts():
    for page in PAGES:
        for command, output in re.findall(r"```console\n\$ (.*?)\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
            if QUICK_COMMAND.match(command):
                yield pytest.param(command, output, id=f"{page.name}: {command}")


@pytest.mark.slow
@pytest.mark.parametrize(("command", "output"), list(transcripts()))
def test_a_command_prints_what_its_page_shows(tmp_path, command, output):
    shutil.copytree(ROOT / "docs/example", tmp_path, dirs_exist_ok=True)
    (tmp_path / "corpus").symlink_to(ROOT / "corpus")
    done = parity(*shlex.split(command)[1:], cwd=tmp_path)
    printed = done.stdout + done.stderr
    assert doctest.OutputChecker().check_output(output, printed, doctest.ELLIPSIS), printed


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
