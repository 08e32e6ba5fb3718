"""Exits with 1 if a pull request fails a test, unless the base fails it alike or `parity diff` will judge it.

The one argument is the folder of results that compare.sh fills.
"""

import sys
from pathlib import Path
from xml.etree.ElementTree import Element, parse


def has_property(test: Element, name: str) -> bool:
    return test.find(f"properties/property[@name='{name}']") is not None


def failed_tests(report: Path) -> list[Element]:
    tests = parse(report).iter("testcase")
    return [test for test in tests if test.find("failure") is not None or test.find("error") is not None]


def own_failure(test: Element) -> tuple[str | None, ...] | None:
    """Which of the repository's tests failed, and how. None for a test of ours, and for one that did not start."""
    failure = test.find("failure")
    if failure is None or has_property(test, "parity-test"):
        return None
    first_line = failure.get("message", "").partition("\n")[0]
    return test.get("classname"), test.get("name"), first_line


def new_failures(results: Path) -> list[Element]:
    failed = failed_tests(results / "scoreboard.xml")
    if (results / "baseline.json").is_file():  # a test of ours that came to a verdict is a row of the scoreboard
        failed = [test for test in failed if not has_property(test, "parity")]
    if (results / "baseline.xml").is_file():  # it is absent if the baseline is a committed file
        on_base = {own_failure(test) for test in failed_tests(results / "baseline.xml")} - {None}
        failed = [test for test in failed if own_failure(test) not in on_base]
    return failed


if __name__ == "__main__":
    sys.exit(1 if new_failures(Path(sys.argv[1])) else 0)
