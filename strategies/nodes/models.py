"""Nodes that train a model, apply it and evaluate it."""

import json

from parity.flow import catalog
from parity.flow.case import Settings
from parity.outcome import Profile
from parity.strategies.draw import Draw, UnfitError, generates
from parity.strategies.nodes.catalog import carry_catalog, draw_namespace
from parity.strategies.values import PLAIN_NUMBERS

_NEEDS = ("Float64", "Int64", "Int64", "Boolean")  # the last for a classifier to learn
_PARAMS: dict[str, tuple[Settings, ...]] = {
    "ridge_regression": ({"l2_reg": 2.5}, {}, {"add_bias": False}),
    "linear_regression": ({}, {"add_bias": False}),
    "lasso_regression": ({"l1_reg": 0.5, "max_iter": 3}, {}),
    "logistic_regression": ({"l2_reg": 1.0, "max_iter": 5}, {}),
    "knn_classifier": ({"k": 1}, {"k": 3, "distance": "l1"}),
}
_CLASSIFIERS = ("logistic_regression", "knn_classifier")
_STORED_VERSIONS = (1, 2)


@generates("train_model", weight=0.05, needs=_NEEDS)
def train_model(g: Draw, table: Profile) -> Settings:
    model_type = g.option(list(_PARAMS))
    labels = [column for column in table.columns if column.values and set(column.values) <= {0, 1}]
    if model_type in _CLASSIFIERS and not labels:
        model_type = "ridge_regression"
    target = g.pick(labels) if model_type in _CLASSIFIERS else g.full_column(table, *PLAIN_NUMBERS)
    numbers = [column for column in table.columns if column != target and column.base in PLAIN_NUMBERS]
    if model_type == "logistic_regression":  # on such values its solver never ends, on any side
        numbers = [column for column in numbers if column.traits.isdisjoint(("huge", "nan"))]
    others = [column.name for column in numbers]
    if not others:
        raise UnfitError
    settings: Settings = {
        "target_column": target.name,
        "feature_columns": g.some(others, 1, 2),
        "model_type": model_type,
        "params": dict(g.option(_PARAMS[model_type])),
    }
    if g.option((False, False, False, True)):
        settings |= {"publish_to_catalog": True, "model_name": "trained", "catalog_tags": g.pick(([], ["daily"]))}
        settings |= {"catalog_description": g.pick((None, "Nightly")), **draw_namespace(g)[1]}
    return {"train_input": settings}


@generates("apply_model", weight=0.15, needs=_NEEDS, below="train_model")
def apply_model(g: Draw, table: Profile) -> Settings:
    trainers = g.above("train_model", g.inputs)
    source = g.option(("upstream", "upstream", "catalog"))
    if trainers and source == "upstream":
        settings: Settings = {"source": "upstream", "upstream_node_id": g.pick(trainers).id}
    else:
        settings = {"source": "catalog", **_stored_model(g, table)}
    if g.flag():
        settings["output_column"] = g.target_name(table)
    return {"apply_input": settings}


def _stored_model(g: Draw, table: Profile) -> Settings:
    """Two versions of one model in each of two namespaces, and no two of them alike."""
    features = g.names(table, 1, 2, *PLAIN_NUMBERS)
    name = f"model{g.node_id}"
    namespace, settings = draw_namespace(g)
    for namespace_id in (namespace, carry_catalog(g)[-1]):
        for version in _STORED_VERSIONS:
            model: Settings = {"model_type": "linear_regression", "features": features}
            model |= {"coefficients": [version for _ in features], "intercept": namespace_id}
            path = f"files/models/{name}-{namespace_id}-{version}.json"
            g.carry(path, {"format": "text", "text": json.dumps(model)})
            row = {"name": name, "namespace_id": namespace_id, "version": version, "storage_key": path}
            catalog.add_record(g.case, "global_artifacts", row | {"status": "active", "serialization_format": "json"})
    return {"model_name": name, "model_version": g.option((None, *_STORED_VERSIONS)), **settings}


@generates("evaluate_model", weight=0.1, needs=_NEEDS, below="train_model")
def evaluate_model(g: Draw, table: Profile) -> Settings:
    task = g.option(("auto", "classification", "regression"))
    actual, predicted = g.names(table, 2, 2, *PLAIN_NUMBERS)
    if "prediction" in table.names and actual != "prediction" and g.chance(0.8):
        predicted = "prediction"
    settings: Settings = {"actual_column": actual, "predicted_column": predicted, "task_type": task}
    if trainers := g.above("train_model", g.inputs):
        settings["upstream_train_node_id"] = g.pick(trainers).id
    return {"evaluate_input": settings}
