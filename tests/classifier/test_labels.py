import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_predict

from fsgraph import FeatureSet, GraphClassifier, LabelGraph

X = np.random.default_rng(0).normal(size=(6, 4))
PETS = ["cat", "cat", "dog", "dog", "dog"]
NUMBERS = [7, 7, 10, 10, 10]


@pytest.mark.parametrize(
    "y",
    [
        [*PETS, float("nan")],
        [*PETS, " "],
        pd.Series([*PETS, None]).tolist(),
        pd.Series([*PETS, None], dtype="string"),
        pd.Categorical([*PETS, None]),
    ],
    ids=["nan", "blank", "from a series", "string", "categorical"],
)
def test_a_missing_label_is_no_class(y):
    with pytest.warns(UserWarning, match="1 rows have a missing label"):
        classifier = GraphClassifier(classes=list(y)).fit(X, y)
        assert classifier.classes_.tolist() == ["cat", "dog"]
        assert classifier.score(X, y) == classifier.score(X[:5], PETS)
    assert FeatureSet(X, y).labels.tolist() == [*PETS, ""]


@pytest.mark.filterwarnings("ignore:1 rows have")
@pytest.mark.parametrize(
    "y",
    [
        pd.Series([*NUMBERS, 7], dtype="Int64"),
        pd.Series([*NUMBERS, None], dtype="Int64"),
        pd.Series([*NUMBERS, None]),
        np.array([*NUMBERS, 7], dtype=object),
    ],
    ids=["Int64", "Int64 with a gap", "floats with a gap", "objects"],
)
def test_integers_come_back_as_integers(y):
    graph = LabelGraph.from_edges([("pet", 7), ("pet", 10)])
    predicted = GraphClassifier(graph).fit(X, y).predict(X)
    assert predicted.dtype.kind == "i"
    assert set(predicted) == {7, 10}


def test_the_integers_of_a_feature_set_come_back_from_the_commands(cli, write, tmp_path):
    features = tmp_path / "f.npz"
    model = tmp_path / "m"
    np.savez(features, features=X, labels=[*NUMBERS, 7])
    cli("fit", features, "--classes", write("more.txt", "8"), "-o", model)
    assert GraphClassifier.load(model).classes_.tolist() == [7, 8, 10]
    assert cli("predict", model, features, "--json")[2]["predictions"][0]["label"] == 10
    np.savez(tmp_path / "test.npz", features=X + 0.5, labels=[*NUMBERS, 7])
    assert cli("score", model, tmp_path / "test.npz", "--json")["examples"] == 6
    assert cli("update", model, features, "--remove", "8", "-o", model, "--json")["classes"] == 2

    cli("fit", features, "--classes", write("more.txt", "007"), "-o", model)
    assert GraphClassifier.load(model).classes_.tolist() == ["007", "10", "7"]


@pytest.mark.parametrize(
    ("y", "warning"),
    [
        ([*PETS, "dog."], "different classes: 'dog' and 'dog.'"),
        ([*PETS, "nan"], "'nan' is read as a class"),
        ([*NUMBERS, -1], "-1 is a class here"),
    ],
)
def test_a_label_that_is_hardly_meant_stays_a_class_and_is_named(y, warning):
    with pytest.warns(UserWarning, match=warning):
        assert y[-1] in GraphClassifier().fit(X, y).classes_
    classifier = GraphClassifier().fit(X[:5], y[:5])
    with pytest.warns(UserWarning, match=warning):
        classifier.partial_fit(X[5:], y[5:])


def test_labels_that_cross_validation_recodes_are_not_silently_numbers():
    y = ["dog.n.01", "wolf.n.01", "cat.n.01"] * 2
    options = {"cv": 2, "method": "predict_proba"}
    with pytest.raises(ValueError, match=r"WordNet's nouns for those numbers.*mapping=dict"):
        cross_val_predict(GraphClassifier("wordnet"), X, y, **options)
    with pytest.raises(ValueError, match=r"(?s)not in the graph.*recodes labels"):
        cross_val_predict(GraphClassifier(LabelGraph.wordnet(y)), X, y, **options)

    numbered = LabelGraph.from_edges([(0, 1), (0, 2), (0, 3)])
    with pytest.raises(ValueError, match="not all leaves"):
        cross_val_predict(GraphClassifier(numbered), X, [1, 2, 3] * 2, **options)

    as_advised = GraphClassifier("wordnet", mapping=dict(enumerate(sorted(set(y)))))
    with warnings.catch_warnings(action="error"):
        chances = cross_val_predict(as_advised, X, y, **options)
    of_second_fold = GraphClassifier("wordnet").fit(X[:3], y[:3]).predict_proba(X[3:])
    assert np.allclose(chances[3:], of_second_fold)


def test_a_graph_with_no_edges_is_blamed_and_not_the_examples(cli, write, tmp_path):
    FeatureSet(X, [*PETS, "cat"]).save(tmp_path / "f.npz")
    flat = write("flat.json", '["cat", "dog"]')
    printed = cli("fit", tmp_path / "f.npz", "--graph", flat, "-o", tmp_path / "m")
    assert "The taxonomy has no edges" in printed
    assert "look alike" not in printed
    with pytest.warns(UserWarning, match="has no edges"):
        GraphClassifier.load(tmp_path / "m")
