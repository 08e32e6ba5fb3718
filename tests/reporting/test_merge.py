import pytest
from helpers import parity
from scoreboards import result, write_board

from parity.errors import InputError
from parity.findings.scoreboard import Scoreboard
from parity.reporting.comment import Source, run_summary
from parity.reporting.merging import merge_shards
from parity.reporting.page import page


@pytest.fixture
def shard(tmp_path):
    def write(number, *findings, flowfile="0.23.3", killed=(), folder=None, **run):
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
        )

    return write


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
    assert "shard 2/3 is missing" in parity("diff", "out", "out", cwd=tmp_path).stdout


def test_damaged_and_unfinished_shards_are_gaps(shard, tmp_path):
    paths = [shard(1), shard(2), shard(3, interrupted=True)]
    paths[1].write_text(paths[1].read_text()[:50])
    unreadable, *others = merge_shards(paths, tmp_path / "out").gaps
    assert unreadable.startswith(f"{paths[1]}: not valid JSON")
    assert others == ["shard 2/3 is missing", "shard 3/3 did not finish"]


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"number": 2, "seed": 8}, "seed is 8, not 7"),
        ({"number": 2, "shards": 2}, "shards is 2, not 3"),
        ({"number": 2, "flowfile": "0.17.3"}, "Flowfile is 0.17.3, not 0.23.3"),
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
    assert [path.name for path in (tmp_path / "deep").rglob("*.*")] == ["scoreboard.json"]


def test_named_cases_are_joined_unless_they_overlap(tmp_path):
    a, b, c = (write_board(tmp_path / f"{n}.json", [result(case, "passed")]) for n, case in enumerate("yxx"))
    assert [row.case for row in merge_shards([a, b], tmp_path / "out").results] == ["x", "y"]
    with pytest.raises(InputError, match="holds x on polars, and so does"):
        merge_shards([b, c], tmp_path / "out")
