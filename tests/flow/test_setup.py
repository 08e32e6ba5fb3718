"""--input and --param."""

import polars as pl
import pytest
from flows import read_csv, sort, verdicts, where
from helpers import chain, parity, save, source

from parity.errors import InputError
from parity.flow.case import Edge, Node, Port
from parity.flow.loading import load_case
from parity.flow.needs import needed_service
from parity.flow.setup import Setup, stand_in_notes
from parity.sides import Side

FIELDS = [{"name": "zip", "data_type": "String"}, {"name": "n", "data_type": "Int32"}]
PARAMETERS = [
    {"name": "count", "type": "integer", "default_value": "1"},
    {"name": "share", "type": "float", "default_value": "0.5"},
    {"name": "paid", "type": "boolean", "default_value": "false"},
    {"name": "size", "type": "enum", "default_value": "s", "enum_values": ["s", "m"]},
    {"name": "text", "default_value": "x"},
]


def from_kafka():
    return chain(Node(1, "kafka_source", {"fields": FIELDS}, extra={"description": "New orders"}), sort("n"))


def load(case, folder, **setup):
    return load_case(save(case, folder / "flow.yaml"), Setup(**setup))


def engine_table(worker, case, node):
    return worker.tables(case, [Port(node)])[Port(node)]


def test_a_source_that_needs_a_service_names_the_option(tmp_path):
    case = load(from_kafka(), tmp_path)
    assert needed_service(case, case.node(1)) == "a Kafka broker; give its rows with --input 1=FILE"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("rows.csv", b"zip,n\n007,2\n010,1\n"),
        ("ROWS.CSV", b"\xef\xbb\xbfzip;n\r\n007;2\r\n010;1\r\n"),
        ("rows[1].tsv", b"zip\tn\n007\t2\n010\t1\n"),
        ("rows.json", b'[{"zip": "007", "n": 2}, {"zip": "010", "n": 1}]'),
        ("rows.jsonl", b'{"zip": "007", "n": 2}\n{"zip": "010", "n": 1}\n'),
    ],
)
def test_a_text_file_stands_in_with_the_types_of_the_source(worker, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    case = load(from_kafka(), tmp_path, inputs={"new orders": tmp_path / name})
    assert engine_table(worker, case, 2) == {"columns": FIELDS, "data": [["010", "007"], [1, 2]]}
    assert stand_in_notes(case) == [f"{name} stood in for node 1 (kafka_source), whose own export was not checked."]


def test_dates_in_a_stand_in_do_not_meet_the_bugs_of_the_csv_reader(worker, tmp_path):
    (tmp_path / "rows.csv").write_text("day,n\n2024-01-05,2\n2024-01-06,1\n")
    case = load(chain(Node(1, "kafka_source", {}), sort("n")), tmp_path, inputs={"1": tmp_path / "rows.csv"})
    assert verdicts(worker, case, (Side.POLARS,)) == {Side.POLARS: "match"}


def test_a_file_stands_in_for_a_kernel_and_what_fed_it_is_still_checked(worker, tmp_path):
    pl.DataFrame({"n": [2, 1]}).write_parquet(tmp_path / "rows.parquet")
    flow = chain(source(a=[1]), ("python_script", {}), sort("n"))
    case = load(flow, tmp_path, inputs={"2": tmp_path / "rows.parquet"})
    assert [node.id for node in case.finals()] == [1, 3]
    assert verdicts(worker, case, (Side.POLARS,)) == {Side.POLARS: "match"}


def test_a_read_node_keeps_its_options_and_its_own_file_need_not_exist(worker, tmp_path):
    (tmp_path / "rows.csv").write_text("1\n2\n")
    flow = chain(read_csv("/on/the/server.csv"))
    flow.nodes[0].settings["received_file"]["table_settings"]["has_headers"] = False
    case = load(flow, tmp_path, inputs={"1": tmp_path / "rows.csv"})
    assert engine_table(worker, case, 1)["data"] == [[1, 2]]


def test_a_stand_in_that_cannot_be_read_is_named(worker, tmp_path):
    (tmp_path / "rows.parquet").write_text("no parquet")
    case = load(from_kafka(), tmp_path, inputs={"1": tmp_path / "rows.parquet"})
    with pytest.raises(InputError, match=r"rows\.parquet cannot be read"):
        worker.diagnose(case)


@pytest.mark.parametrize(
    ("node", "name", "message"),
    [
        ("9", "rows.csv", r"no such node; its sources are 1 \(kafka_source\)"),
        ("1", "gone.csv", "there is no such file"),
        ("1", "flow.yaml", r"a stand-in ends in one of \.csv"),
        ("2", "rows.csv", "several outputs"),
        ("3", "rows.csv", "gives no rows"),
    ],
)
def test_a_wrong_input_is_explained(tmp_path, node, name, message):
    (tmp_path / "rows.csv").write_text("n\n1\n")
    flow = chain(from_kafka().nodes[0], ("python_script", {"output_names": ["a", "b"]}))
    flow.nodes.append(Node(3, "explore_data", {}, [Edge(Port(2, 1))]))
    with pytest.raises(InputError, match=message):
        load(flow, tmp_path, inputs={node: tmp_path / name})


def with_parameters():
    case = chain(source(paid=[True, False]), where("paid", "equals", "${paid}"))
    case.settings["parameters"] = PARAMETERS
    return case


def test_an_argument_has_the_type_of_its_parameter(tmp_path):
    params = {"count": "07", "share": "2", "paid": "Yes", "size": "m", "text": "007"}
    arguments = load(with_parameters(), tmp_path, params=params).arguments
    assert repr(arguments) == repr({"count": 7, "share": 2.0, "paid": True, "size": "m", "text": "007"})


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"cuont": "1"}, "no such parameter; it has count, share"),
        ({"count": "1.5"}, "of type integer"),
        ({"paid": "maybe"}, "of type boolean"),
        ({"size": "xl"}, "choose from s, m"),
    ],
)
def test_a_wrong_argument_is_explained(tmp_path, params, message):
    with pytest.raises(InputError, match=message):
        load(with_parameters(), tmp_path, params=params)


def test_an_argument_chooses_the_file_that_is_read(tmp_path):
    (tmp_path / "may.csv").write_text("n\n1\n")
    flow = chain(read_csv("${text}.csv"))
    flow.settings["parameters"] = PARAMETERS
    case = load(flow, tmp_path, params={"text": "may"})
    assert case.resolve(case.nodes[0].settings)["received_file"]["path"] == str(tmp_path / "may.csv")


@pytest.mark.slow
def test_check_runs_with_a_stand_in_and_an_argument(tmp_path):
    (tmp_path / "rows.csv").write_text("paid\ntrue\nfalse\n")
    flow = with_parameters()
    flow.nodes[0] = Node(1, "kafka_source", {})
    save(flow, tmp_path / "flow.yaml")
    done = parity("check", "flow.yaml", "--input", "1=rows.csv", "--param", "paid=true", cwd=tmp_path)
    assert done.returncode == 1, done.stderr  # a live bug: the export compares with False whatever is passed
    assert "node 2 (filter)" in done.stdout
