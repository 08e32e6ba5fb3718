"""Where a flow's inputs are found."""

import pytest
from flows import code, read_csv, verdicts
from helpers import chain, save, source

from parity.errors import InputError
from parity.flow.case import Case, Edge, Node, Port
from parity.flow.loading import flow_files, load_case
from parity.sides import Side


def test_a_missing_file_is_named_as_flowfile_would_try_it(tmp_path):
    (tmp_path / "one.csv").write_text("a\n1\n")
    flow = chain(read_csv("one.csv"))
    flow.nodes[0].settings["received_file"]["name"] = "old.csv"
    with pytest.raises(InputError, match=r"node 1 reads one\.csv/old\.csv, which does not exist"):
        load_case(save(flow, tmp_path / "flow.yaml"))


def test_a_pattern_is_found_in_a_folder_whose_name_looks_like_one(tmp_path):
    save(chain(read_csv("*.csv")), tmp_path / "q[1]/flow.yaml")
    (tmp_path / "q[1]/one.csv").write_text("a\n1\n")
    assert load_case(tmp_path / "q[1]/flow.yaml").nodes


@pytest.mark.parametrize("path", ["in.csv", "data/in.csv", "files/in.csv", "../in.csv"])
def test_code_reads_files_beside_the_flow(worker, tmp_path, path):
    flow = save(chain(source(a=[1]), code(f"pl.concat([input_df, pl.scan_csv({path!r})])")), tmp_path / "f/flow.yaml")
    (flow.parent / path).parent.mkdir(exist_ok=True)
    (flow.parent / path).write_text("a\n2\n")
    assert verdicts(worker, load_case(flow), (Side.POLARS,)) == {Side.POLARS: "match"}
    assert (flow.parent / path).read_text() == "a\n2\n"

    elsewhere = save(load_case(flow), tmp_path / "far/away/flow.yaml")
    assert verdicts(worker, load_case(elsewhere), (Side.POLARS,)) == {Side.POLARS: "both-error"}


@pytest.mark.parametrize("path", ["in.csv", "data/in.csv", "data/new.csv", "new.csv", "flow.yaml"])
def test_code_changes_nothing_beside_the_flow(worker, tmp_path, path):
    writes = code(f"input_df.collect().write_csv({path!r})\noutput_df = input_df")
    flow = save(chain(source(a=[1]), writes), tmp_path / "flow.yaml")
    (tmp_path / "data").mkdir()
    for name in ("in.csv", "data/in.csv"):
        (tmp_path / name).write_text("a\n2\n")
    before = {file: file.read_bytes() for file in tmp_path.rglob("*.*")}
    verdicts(worker, load_case(flow), (Side.POLARS,))
    assert {file: file.read_bytes() for file in tmp_path.rglob("*.*")} == before


def test_each_side_finds_a_file_beside_the_flow_though_the_last_removed_it(worker, tmp_path):
    steps = "output_df = pl.read_csv('in.csv').lazy()\npl.io.csv.functions.Path('in.csv').unlink()"
    flow = save(chain(source(a=[1]), code(steps)), tmp_path / "flow.yaml")
    (tmp_path / "in.csv").write_text("a\n2\n")
    # Neither side fails. The code is undetermined, since it cannot be run twice in a row.
    assert verdicts(worker, load_case(flow), (Side.POLARS,)) == {Side.POLARS: "undetermined"}
    assert (tmp_path / "in.csv").read_text() == "a\n2\n"


def test_the_files_that_a_repro_carries_are_not_flows(tmp_path):
    for name in ("flow.yaml", "files/catalog.json", "files/3/api.json", "out/catalog/1/_delta_log/0.json"):
        save(chain(source(a=[1])), tmp_path / "repro" / name)
    assert flow_files(tmp_path) == [tmp_path / "repro/flow.yaml"]


def test_a_model_stays_with_its_trainer_when_a_flow_is_cut_or_renumbered():
    apply = Node(30, "apply_model", {"apply_input": {"upstream_node_id": 40}}, [Edge(Port(10))])
    case = Case([source(10, a=[1]), source(20, a=[1]), apply, Node(40, "train_model", {}, [Edge(Port(20))])])
    assert [node.id for node in case.upstream([30]).nodes] == [10, 20, 30, 40]
    assert [node.id for node in case.without([20]).nodes] == [10]
    assert case.renumbered().node(3).settings == {"apply_input": {"upstream_node_id": 4}}
