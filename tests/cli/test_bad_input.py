"""A bad file gets one message that names it and the cause."""

import json
import pickle
from pathlib import Path

import pytest
from flows import read_csv, sort, sorted_rows, write_csv
from helpers import chain, parity, save, source

from parity.errors import InputError
from parity.flow.loading import load_case
from parity.flow.parsing import MAX_NODES
from parity.storage import MAX_FILE_BYTES, to_yaml

DEEP_LIST = "[" * 600 + "]" * 600
# The Polars script refuses it, and the other sides fail as the engine does.
UNTRAINABLE = ("train_model", {"train_input": {"target_column": "gone", "feature_columns": ["a"]}})
NESTED_ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


def flow(**changes):
    return to_yaml(sorted_rows().to_flow() | changes)


def node(place, **changes):
    content = sorted_rows().to_flow()
    content["nodes"][place] |= changes
    return to_yaml(content)


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("unpickled"),)


BAD = {
    "missing.yaml": (None, "No such file"),
    "empty.yaml": (" \n", "empty"),
    "comment.yaml": ("# nothing\n", "not a Flowfile flow"),
    "broken.yaml": ("nodes: [1,\n  b: : c", "not valid YAML"),
    "broken.json": ('{"nodes": [', "not valid JSON"),
    "binary.yaml": (b"\x89PNG\x00\xff", "not valid YAML"),
    "tagged.yaml": ("nodes: !!python/name:os.getcwd ''", "not valid YAML"),
    "bad-date.yaml": ("nodes: [2024-13-45]", "not valid YAML"),
    "other.yaml": ("services: {web: {image: x}}", "not a Flowfile flow"),
    "list.json": ("[1, 2]", "not a Flowfile flow"),
    "no-nodes.yaml": (flow(nodes=[]), "no nodes"),
    "text-node.yaml": (flow(nodes=["sort"]), "nodes.0"),
    "cycle.yaml": (node(0, input_ids=[2]), "cycle"),
    "self-loop.yaml": (node(1, input_ids=[2]), "cycle"),
    "dangling-input.yaml": (node(1, input_ids=[9]), "node 9, which does not exist"),
    "dangling-output.yaml": (node(1, outputs=[9]), "node 9, which does not exist"),
    "same-id.yaml": (node(1, id=1), "two nodes have the id 1"),
    "unknown-type.yaml": (node(1, type="teleport"), "unknown type 'teleport'"),
    "wrong-settings.yaml": (node(1, setting_input={"sort_input": 3}), "sort_input"),
    "wrong-reader.yaml": (node(0, type="read", setting_input={"received_file": "a.csv"}), "malformed settings"),
    "wrong-splits.yaml": (node(1, type="random_split", setting_input={"splits": 2}), "splits"),
    "wrong-database.yaml": (node(0, type="database_reader", setting_input={"database_settings": "x"}), "database"),
    "not-set-up.yaml": (node(0, setting_input=None), "nothing to run"),
    "no-input.yaml": (to_yaml(chain(read_csv("gone.csv"), sort("a")).to_flow()), "gone.csv, which does not exist"),
    "other-user.yaml": (to_yaml(chain(read_csv("~no-such-user/a.csv")).to_flow()), "a.csv, which does not exist"),
    "both-fail.yaml": (to_yaml(chain(source(a=[1]), sort("b")).to_flow()), "nothing could be compared"),
    "refused-and-both-fail.yaml": (to_yaml(chain(source(a=[1]), UNTRAINABLE).to_flow()), "fails in the engine"),
    "old.flowfile": (pickle.dumps(Trap()), "pickle"),
    "renamed-pickle.yaml": (pickle.dumps(Trap()), "not valid YAML"),
    "newer.yaml": (flow(_parity={"format": 99}), "newer"),
    "escaping.yaml": (flow(_parity={"files": {"files/../../x": {"format": "text", "text": ""}}}), "must lie below"),
    "formless-file.yaml": (flow(_parity={"files": {"files/1/a.csv": {}}}), "a.csv"),
    "aliases.yaml": (NESTED_ALIASES, "aliases"),
    "endless.yaml": ("nodes: &n [*n]", "aliases"),
    "deep.yaml": ("- " * 50_000 + "x", "nested deeper"),
    "deep.json": ("[" * 50_000 + "]" * 50_000, "nested deeper"),
    "deep-settings.json": (
        json.dumps(sorted_rows().to_flow() | {"groups": "?"}).replace('"?"', DEEP_LIST),
        "nested deeper",
    ),
    "many.json": (json.dumps({"nodes": [{"id": n, "type": "sort"} for n in range(MAX_NODES + 1)]}), "limit"),
}


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    """One run over all the bad files, and then a good one."""
    folder = tmp_path_factory.mktemp("bad")
    for name, (content, _) in BAD.items():
        if content is not None:
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    (folder / "no-flows").mkdir()
    save(sorted_rows(), folder / "good.yaml")
    return folder, parity("check", *BAD, "no-flows", "good.yaml", "--no-ledger", cwd=folder)


@pytest.mark.parametrize("name", BAD)
def test_one_message_names_the_file_and_the_cause(checked, name):
    (message,) = (line for line in checked[1].stderr.splitlines() if line.startswith(f"error: {name}: "))
    assert BAD[name][1] in message.removeprefix(f"error: {name}: ")


def test_the_other_files_are_still_checked(checked):
    folder, done = checked
    assert done.returncode == 2
    assert len(done.stderr.splitlines()) == len(BAD) + 1
    assert "no-flows: the folder holds no flow files" in done.stderr
    assert "good.yaml\n  polars     match" in done.stdout
    assert not (folder / "unpickled").exists()


def test_a_huge_file_is_not_read(tmp_path):
    with (tmp_path / "huge.yaml").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match=r"huge\.yaml: larger than the limit of 64 MiB"):
        load_case(tmp_path / "huge.yaml")


def test_null_settings_are_no_settings(tmp_path):
    case = chain(source(a=[1]), write_csv(tmp_path / "a.csv"))
    (tmp_path / "flow.yaml").write_text(to_yaml(case.to_flow() | {"flowfile_settings": {"parameters": None}}))
    assert load_case(tmp_path / "flow.yaml").parameters == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["check"], "FLOW"),
        (["check", "a.yaml", "--exporter", "pandas"], "'polars', 'flowframe', 'project'"),
        (["check", "a.yaml", "--flowfile", "."], "flowfile_core"),
        (["fuzz", "--time", "0"], "--time"),
        (["fuzz", "--shard", "3/2"], "K/N"),
        (["shrink", "gone.yaml"], "gone.yaml"),
        (["show", "no-such-id"], "no-such-id"),
        (["ledger", "adopt", "no-such-id"], "no-such-id"),
    ],
    ids=str,
)
def test_bad_usage_exits_with_2(tmp_path, words, cause):
    done = parity(*words, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
