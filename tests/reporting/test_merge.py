import pytest
from click.testing import CliRunner
from helpers import parity
from scoreboards import result, write_board

from parity.cli import parity as command_line
from parity.errors import InputError
from parity.findings.scoreboard import Scoreboard
from parity.reporting.comment import Source, run_summary
from parity.reporting.merging import merge_shards
from parity.reporting.page import page


@pytest.fixture
def shard(tmp_path):
    def write(number, *findings, flowfile="0.23.3", killed=(), folder=None, more=None, **run):
        folder = tmp_path / (folder or f"shard-{number}")
        findings = [{"known": None, "flow": f"findings/{found['id']}/flow.yaml"} | found for found in findings]
        for name in [*(f"findings/{f['id']}/{file}" for f in findings for file in ("flow.yaml", "report.md")), *killed]:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(f"from shard {number}")
        return write_board(
            folder / "scoreboard.json",
            flowfile=flowfile,
            counts={"passed": number},
            stats={"cases": 10, "verdicts": {"match": number}},
            findings=findings,
            killed=list(killed),
            run={"seed": 7, "shard": number, "shards": 3} | run,
            **(more or {}),
        )

    return write


def merge(*shards, out):
    """The command's exit status, and what it wrote."""
    words = ["merge", *map(str, shards), "--out", str(out)]
    ended = CliRunner().invoke(command_line, words, standalone_mode=False, catch_exceptions=False)
    return ended.return_value, Scoreboard.read(out / "scoreboard.json")


def test_counts_add_up_and_the_smallest_repro_is_kept(shard, tmp_path):
    paths = [
        shard(1, {"id": "both", "nodes": 5, "seconds": 2}),
        shard(2, {"id": "both", "nodes": 2, "seconds": 8}, {"id": "one"}),
        shard(3, killed=["killed/7-2.yaml"]),
    ]
    done = parity("merge", *(path.parent for path in paths), "--out", "out", cwd=tmp_path)
    board = Scoreboard.read(tmp_path / "out/scoreboard.json")
    assert (done.returncode, done.stderr, board.gaps) == (1, "", [])
    assert (board.counts.passed, board.stats.cases, board.stats.verdicts) == (6, 30, {"match": 6})
    assert [(found.id, found.nodes, found.seconds) for found in board.findings] == [("both", 2, 2), ("one", 0, 0)]
    assert (tmp_path / "out/findings/both/report.md").read_text() == "from shard 2"
    assert (tmp_path / "out" / board.killed[0]).read_text() == "from shard 3"


def test_the_order_of_the_shards_does_not_matter(shard, tmp_path):
    paths = [shard(number, {"id": "same", "title": str(number)}) for number in (1, 2, 3)]
    assert merge_shards(paths, tmp_path / "a") == merge_shards(paths[::-1], tmp_path / "b")


def test_a_missing_shard_is_reported_everywhere_and_the_rest_is_merged(shard, tmp_path):
    done = parity("merge", shard(1), shard(3), "--out", "out", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (2, "error: shard 2/3 is missing\n")
    merged = Source.read(tmp_path / "out/scoreboard.json")
    assert merged.board.stats.cases == 20
    assert "shard 2/3 is missing" in run_summary(merged).markdown()
    assert "shard 2/3 is missing" in page(merged)
    compared = parity("diff", "out", "out", cwd=tmp_path)
    assert (compared.returncode, "shard 2/3 is missing" in compared.stdout) == (2, True)


def test_damaged_and_unfinished_shards_are_gaps(shard, tmp_path):
    paths = [shard(1), shard(2), shard(3, interrupted=True)]
    paths[1].write_text(paths[1].read_text()[:50])
    unreadable, *others = merge_shards(paths, tmp_path / "out").gaps
    assert unreadable.startswith(f"{paths[1]}: not valid JSON")
    assert others == ["shard 2/3 is missing", "shard 3/3 did not finish"]


def test_a_crashed_shard_is_a_gap(shard, tmp_path):
    crashed = shard(2, {"id": "found-before"}, interrupted=True, crashed="Traceback\nOSError: Directory not empty\n")
    status, board = merge(shard(1), crashed, shard(3), out=tmp_path / "out")
    assert (status, board.gaps) == (2, ["shard 2/3 crashed: OSError: Directory not empty"])
    assert board.run.interrupted
    assert [found.id for found in board.findings] == ["found-before"]


def test_what_the_shards_did_not_check_is_merged(shard, tmp_path):
    def board(unexecuted, **more):
        same = {"polars": "1.43.2", "script_polars": "2.2.0", "options": ["--polars", "2.2.0"]}
        return same | {"changed": {"total": 9, "unexecuted": unexecuted}} | more

    paths = [
        shard(1, more=board({"a.py": [1, 2], "b.py": [5]})),
        shard(2, more=board({"a.py": [2, 3]}, broken=["broken/7-1.yaml"])),
        shard(3, more=board({"a.py": [1, 2], "b.py": [5]})),
    ]
    (paths[1].parent / "broken").mkdir()
    (paths[1].parent / "broken/7-1.yaml").write_text("a flow")
    status, merged = merge(*paths, out=tmp_path / "out")
    assert (merged.polars, merged.script_polars, merged.options) == ("1.43.2", "2.2.0", ["--polars", "2.2.0"])
    assert (merged.changed.total, merged.changed.unexecuted) == (9, {"a.py": [2]})
    assert (status, merged.broken) == (3, ["broken/7-1.yaml"])
    assert (tmp_path / "out/broken/7-1.yaml").read_text() == "a flow"


def test_no_field_of_a_scoreboard_is_forgotten(shard, tmp_path):
    """One shard that is the whole run merges into itself. A new field must be given a value here."""
    more = {"polars": "1", "script_polars": "2", "options": ["x"], "changed": {"total": 1}, "gaps": ["a gap"]}
    more |= {"results": [result("x", "passed")], "flaky": [{"id": "y", "flow": "k.yaml"}], "broken": ["k.yaml"]}
    more |= {"accepted": ["x"], "sightings": [{"signature": "s", "why": "changed", "flow": "k.yaml"}]}
    path = shard(1, {"id": "x"}, killed=["k.yaml"], shards=1, more=more)
    board = Scoreboard.read(path)
    assert board.model_fields_set == set(Scoreboard.model_fields)
    assert merge_shards([path], tmp_path / "out").model_dump() == board.model_dump()


def test_regressions_come_first_and_keep_their_repro(shard, tmp_path):
    paths = [
        shard(1, {"id": "a", "silent": True}, {"id": "z", "nodes": 2}),
        shard(2, {"id": "z", "nodes": 5, "regression": True}),
    ]
    merged = merge_shards(paths, tmp_path / "out")
    assert [(found.id, found.regression) for found in merged.findings] == [("z", True), ("a", None)]


def test_a_users_files_in_the_folder_are_kept(shard, tmp_path):
    paths, out = [shard(1, {"id": "x"}, shards=1)], tmp_path / "out"
    merge_shards(paths, out)
    (out / "findings/x/notes.txt").write_text("mine")
    merge_shards(paths, out)
    assert (out / "findings/x/notes.txt").read_text() == "mine"
    (out / "scoreboard.json").write_text('{"home": 2, "away": 1}')
    with pytest.raises(InputError, match="is not a scoreboard"):
        merge_shards(paths, out)


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"number": 2, "seed": 8}, "seed is 8, not 7"),
        ({"number": 2, "shards": 2}, "shards is 2, not 3"),
        ({"number": 2, "flowfile": "0.17.3"}, "Flowfile is 0.17.3, not 0.23.3"),
        ({"number": 2, "more": {"script_polars": "2.2.0"}}, "the script's Polars is 2.2.0, not None"),
        ({"number": 1, "folder": "copy"}, "holds shard 1/3, and so does"),
    ],
)
def test_shards_of_another_run_and_repeats_are_refused(shard, tmp_path, other, message):
    with pytest.raises(InputError, match=message):
        merge_shards([shard(1), shard(**other)], tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_shard_is_never_overwritten(shard):
    path = shard(1)
    with pytest.raises(InputError, match="holds one of the shards"):
        merge_shards([path], path.parent)


def test_nothing_outside_a_shard_is_copied(shard, tmp_path):
    (tmp_path / "private.yaml").write_text("mine")
    board = merge_shards([shard(1, {"id": "x", "flow": "../private.yaml"}, shards=1)], tmp_path / "deep/out")
    assert "../private.yaml is not in the shard's folder" in board.gaps[0]
    assert [path.name for path in (tmp_path / "deep").rglob("[!.]*.*")] == ["scoreboard.json"]


def test_named_cases_are_joined_unless_they_overlap(tmp_path):
    a, b, c = (write_board(tmp_path / f"{n}.json", [result(case, "passed")]) for n, case in enumerate("yxx"))
    assert [row.case for row in merge_shards([a, b], tmp_path / "out").results] == ["x", "y"]
    with pytest.raises(InputError, match="holds x on polars, and so does"):
        merge_shards([b, c], tmp_path / "out")
