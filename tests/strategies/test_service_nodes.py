"""The nodes that use a model, the catalog, a web API or S3 run here, and their settings reach the result."""

import pytest
from flows import sort, verdicts
from helpers import chain, source

from parity.flow.carried import API_URL, used_files
from parity.flow.case import Case, Node, Port
from parity.flow.needs import needed_service
from parity.sides import Side
from parity.strategies.graphs import flows
from parity.strategies.recipes import Aim, Recipe, weights_for
from parity.strategies.seeded import example

TYPES = ("train_model", "apply_model", "evaluate_model", "catalog_reader", "catalog_writer", "rest_api_reader")
CLOUD_TYPES = ("cloud_storage_reader", "cloud_storage_writer")
TRIES = 12
ROWS = source(x=[1.0, 2.0, 3.0, 5.0], y=[2.0, 4.5, 6.0, 9.0])
TABLE = ROWS.settings["raw_data_format"]


def flowframe(worker, case):
    return verdicts(worker, case, (Side.FLOWFRAME,))[Side.FLOWFRAME]


@pytest.mark.slow
@pytest.mark.parametrize("node_type", [*TYPES, *CLOUD_TYPES])
def test_a_generated_node_needs_no_service_and_can_match(worker, node_type):
    recipe = Recipe(worker.peek, weights_for(worker.about))
    for turn in range(TRIES):
        case = example(flows(recipe, Aim(fan=node_type, turn=turn, features=())), turn)
        assert not any(needed_service(case, node) for node in case.nodes)
        assert used_files(case).keys() >= {path for path in case.files if "models" not in path}
        if any(node.type == node_type for node in case.nodes) and flowframe(worker, case) == "match":
            return
    pytest.fail("no case matched")


def modelled(*between):
    train = "train_model", {"train_input": {"target_column": "y", "feature_columns": ["x"]}}
    apply = "apply_model", {"apply_input": {"upstream_node_id": len(between) + 2}}
    return chain(ROWS, *between, train, apply, ("evaluate_model", {"evaluate_input": {"actual_column": "y"}}))


def test_a_flow_that_trains_applies_and_evaluates_gets_a_real_verdict(worker, edited_worker):
    case = modelled(sort("x"), ("sample", {"sample_size": 3}))
    assert flowframe(worker, case) == "match"
    assert flowframe(edited_worker, case) == "mismatch"


def test_a_model_from_rows_in_a_free_order_is_left_to_chance(worker):
    assert flowframe(worker, modelled(("unique", {"unique_input": {"strategy": "any"}}))) == "undetermined"


def test_the_web_api_pages_and_repeats_what_it_was_asked(worker):
    api = {"record_path": "a.b", "pagination": {"pagination_type": "page", "page_param": "p", "start_page": 0}}
    settings = {"url": f"{API_URL}files/1/api.json", "headers": {"X-Team": "sales"}, **api}
    case = Case([Node(1, "rest_api_reader", {"rest_api_settings": settings})])
    case.files["files/1/api.json"] = {"format": "api", "table": TABLE, "api": api}
    *data, requests = worker.tables(case, [Port(1)])[Port(1)]["data"]
    assert data == TABLE["data"]
    assert requests[-1] == '["GET", {"p": "1"}, {"x-team": "sales"}, ""]'


@pytest.mark.parametrize(
    ("node_type", "settings"),
    [
        ("rest_api_reader", {"rest_api_settings": {"url": "https://api.invalid/files/1/api.json"}}),
        ("rest_api_reader", {"rest_api_settings": {"url": f"{API_URL}files/2/api.json"}}),
        ("cloud_storage_reader", {"cloud_storage_settings": {"resource_path": "s3://parity/1/a.csv"}}),
        ("cloud_storage_reader", {"cloud_storage_settings": {"connection_name": "s3", "resource_path": "s3://b/1/a"}}),
    ],
)
def test_any_other_address_needs_its_service(node_type, settings):
    case = Case([Node(1, node_type, settings)])
    case.files = {"files/1/api.json": {"format": "api"}, "files/s3.json": {"format": "s3"}}
    assert needed_service(case, case.nodes[0])
