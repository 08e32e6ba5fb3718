"""What is written can be read back: YAML, flow files and inline tables."""

import json
from dataclasses import replace

import polars as pl
import pytest
from flows import counted_nulls
from helpers import save
from hypothesis import given, settings
from hypothesis import strategies as st

from parity.errors import InputError
from parity.flow.loading import load_case
from parity.flow.tables import to_frame, to_table
from parity.storage import read_data, to_yaml, write_text
from parity.strategies import cases, cells, tables

LOOKALIKES = "yes No null ~ 1e3 0x1f 007 1_000 1:30 .inf 2024-01-05 = << - ? #".split()
texts = st.text() | st.sampled_from([*LOOKALIKES, "a\r\nb", "\x85", "\u2028", "\ufeff", " a  b " * 40])
scalars = st.none() | st.booleans() | st.integers() | st.floats() | texts
documents = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(texts, inner), max_leaves=12)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("codecs")


@settings(max_examples=200)
@given(documents)
def test_yaml_keeps_every_value(folder, document):
    write_text(folder / "data.yaml", to_yaml([document]))
    assert repr(read_data(folder / "data.yaml")) == repr([document])


def essence(case):
    drawn = ("x_position", "is_start_node")
    nodes = [replace(n, extra={k: v for k, v in n.extra.items() if k not in drawn}) for n in case.nodes]
    flow_settings = {key: value for key, value in case.settings.items() if key != "execution_location"}
    return repr(replace(case, nodes=nodes, settings=flow_settings))


@settings(max_examples=80)
@given(st.data())
@pytest.mark.nightly
def test_a_generated_case_survives_its_flow_file(folder, data):
    case = data.draw(cases())
    assert essence(load_case(save(case, folder / "flow.yaml"))) == essence(case)
    (folder / "flow.json").write_text(json.dumps(case.to_flow()))
    assert essence(load_case(folder / "flow.json")) == essence(case)


@settings(max_examples=100)
@given(tables(["nulls", "boundaries", "rare-types", "awkward-text", "awkward-names", "empty-frames"]))
def test_a_frame_survives_an_inline_table_in_yaml(folder, table):
    frame = to_frame(table)
    write_text(folder / "table.yaml", to_yaml(to_table(frame)))
    again = to_frame(read_data(folder / "table.yaml"))
    assert again.schema == frame.schema
    assert again.equals(frame)
    assert [column.null_count() for column in frame] == [values.count(None) for values in table["data"]]


@pytest.mark.parametrize("zone", ["Europe/Amsterdam", "America/New_York", "Asia/Kolkata"])
@given(data=st.data())
def test_a_zoned_time_of_any_year_survives_an_inline_table(zone, data):
    dtype = f"Datetime(time_unit='us', time_zone='{zone}')"
    values = ["1892-01-01T00:00:00", *data.draw(st.lists(cells(dtype, boundaries=True), min_size=8))]
    frame = to_frame({"columns": [{"name": "t", "data_type": dtype}], "data": [values]})
    assert frame["t"].null_count() == 0
    assert to_frame(to_table(frame)).equals(frame)


@pytest.mark.parametrize("values", [[[1]], [{"x": 1}], [b"\xff"]])
def test_a_frame_that_no_table_can_hold_is_not_bent_into_one(values):
    assert to_table(pl.DataFrame({"a": values})) is None


@pytest.mark.parametrize("suffix", [".yaml", ".json"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_the_same_flow(tmp_path, suffix, encoding):
    case, path = counted_nulls(), tmp_path / f"flow{suffix.upper()}"
    text = to_yaml(case.to_flow()) if suffix == ".yaml" else json.dumps(case.to_flow(), indent=1)
    path.write_bytes(f"\n{text}\n\n".replace("\n", "\r\n").encode(encoding))
    assert essence(load_case(path)) == essence(case)


def test_nodes_may_be_saved_in_any_order(tmp_path):
    flow = counted_nulls().to_flow()
    write_text(tmp_path / "flow.yaml", to_yaml({**flow, "nodes": flow["nodes"][::-1]}))
    assert essence(load_case(tmp_path / "flow.yaml")) == essence(counted_nulls())


def test_a_write_replaces_the_file_in_one_step(tmp_path):
    path = tmp_path / "out.txt"
    write_text(path, "old")
    with path.open() as reader:
        write_text(path, "new")
        assert (reader.read(), path.read_text()) == ("old", "new")


def test_a_failed_write_names_the_file_and_leaves_no_draft(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(InputError, match="taken: cannot be written"):
        write_text(tmp_path / "taken", "text")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]
