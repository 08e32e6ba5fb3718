"""The ledger as a list of functions to mend."""

from click.testing import CliRunner
from ledgers import entry, ledger_of, rule

from parity.cli.ledger import list_entries
from parity.ledger.grouping import by_source

ON_THREE_SIDES = rule(flows={"known/own-pivot.yaml": ["polars", "flowframe", "project"]})


def grouped(*entries):
    groups = by_source(ledger_of(*entries).ranked())
    return {group.function: {bug.id: sides for bug, sides in group.members} for group in groups}


def test_the_function_whose_fix_clears_the_most_comes_first():
    groups = grouped(
        entry(id="big", reach=10, source="a.one"),
        entry(id="left", reach=6, source="a.two (word)"),
        entry(id="right", reach=6, source="a.two"),
        entry(id="odd", reach=90, source="a.three", needs="odd-names"),
        entry(id="meant", reach=90, source="a.four", intended="It is."),
    )
    assert [(name, list(members)) for name, members in groups.items()] == [
        ("a.two", ["left", "right"]),
        ("a.one", ["big"]),
        ("a.three", ["odd"]),
    ]


def test_an_entry_is_listed_under_the_place_of_each_side():
    groups = grouped(entry(ON_THREE_SIDES, source="a.one", source_on={"flowframe": "a.two"}))
    assert groups == {"a.two": {"own-pivot": ["flowframe", "project"]}, "a.one": {"own-pivot": ["polars"]}}


def test_the_list_by_source_names_the_wrong_side():
    text = CliRunner().invoke(list_entries, ["--by", "source", "--node", "pivot"], catch_exceptions=False).output
    assert text.startswith("1. TransformHandlersMixin._handle_pivot: ")
    assert "bugs in the engine" in next(line for line in text.splitlines() if "FlowDataEngine.do_pivot:" in line)
