import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from fsgraph import GraphClassifier, LabelGraph
from fsgraph.analysis.metrics import calibration_error
from fsgraph.classifier.predictor import verdict


@pytest.fixture(scope="module")
def tail(planted):
    """Twenty examples of base classes and one of the others, and twenty more of each to test on."""
    rank = np.arange(len(planted)) % 40
    return planted[rank < np.where(planted.split == "base", 20, 1)], planted[rank >= 20]


@pytest.fixture
def model(tail, tree):
    return GraphClassifier(tree).fit(tail[0].features, tail[0].labels)


@parametrize_with_checks([GraphClassifier()])
def test_scikit_learns_conventions(estimator, check):
    check(estimator)


def test_in_a_pipeline(planted, tree):
    pipeline = make_pipeline(StandardScaler(), GraphClassifier(tree))
    assert cross_val_score(pipeline, planted.features.numpy(), planted.labels, cv=2).min() > 0.35


def test_the_graph_helps_rare_classes_and_probabilities_are_calibrated(model, tail):
    train, test = tail
    rare, twin = test[test.split != "base"], GraphClassifier().fit(train.features, train.labels)
    assert model.score(rare.features, rare.labels) > twin.score(rare.features, rare.labels) + 0.03
    p = model.predict_proba(test.features)
    assert calibration_error(p.max(1), model.classes_[p.argmax(1)] == test.labels) < 0.06
    assert "Related classes look alike" in verdict(model)


def test_relatives_are_siblings(model):
    assert set(model.relatives("c07", top=5).index) == {"c00", "c01", "c02", "c03", "c04"}


def test_an_ancestor_is_as_sure_as_it_says(model, tail):
    answers = model.predict_ancestor(tail[1].features, confidence=0.8)
    right = [n in ("root", f"f{int(y[1:]) // 8}", y) for n, y in zip(answers.node, tail[1].labels)]
    assert np.mean(right) > 0.8 and answers.probability.min() >= 0.8 - 1e-6
    assert {name[0] for name in answers.name} == {"r", "f", "c"}


def test_a_class_with_no_example_is_placed_in_its_family(tail, tree):
    train, test = tail[0][tail[0].labels != "c07"], tail[1]
    model = GraphClassifier(tree, classes=["c07"]).fit(train.features, train.labels)
    p = model.predict_proba(test.features)[:, 7]
    assert (
        model.counts_[7] == 0 and p[test.labels == "c07"].mean() > 5 * p[test.labels > "c07"].mean()
    )


def test_adding_in_steps_or_after_loading_is_adding_at_once(tail, tree, tmp_path):
    train, test = tail
    old, new = train[train.labels < "c40"], train[train.labels >= "c40"]
    at_once = GraphClassifier(tree).fit(old.features, old.labels)
    at_once.save(tmp_path / "m")
    at_once.partial_fit(new.features, new.labels)
    in_steps = GraphClassifier.load(tmp_path / "m")
    for rows in np.array_split(np.arange(len(new)), 2):
        in_steps.partial_fit(new.features[rows], new.labels[rows])
    assert in_steps.counts_.sum() == len(train) and len(in_steps.classes_) == 48
    assert np.allclose(
        in_steps.predict_proba(test.features), at_once.predict_proba(test.features), atol=1e-3
    )


def test_a_refused_addition_loses_nothing(model, tail):
    before = model.predict_proba(tail[1].features)
    with pytest.raises(ValueError, match="zebra"):
        model.partial_fit(tail[1].features[:1], ["zebra"])
    assert np.array_equal(before, model.predict_proba(tail[1].features))


def test_ten_classes_of_one_example(planted, tree):
    ten = planted[np.isin(planted.labels, planted.classes[::5])]
    model = GraphClassifier(tree).fit(ten.features[::40], ten.labels[::40])
    assert model.score(ten.features, ten.labels) > 0.35


def test_a_flat_taxonomy_changes_nothing(tail):
    train, test = tail
    flat = LabelGraph.from_edges([("all", label) for label in train.classes])
    a, b = (GraphClassifier(graph).fit(train.features, train.labels) for graph in (flat, None))
    assert np.allclose(a.predict_proba(test.features), b.predict_proba(test.features), atol=1e-4)
    assert "does not help" in verdict(a) and a.relatives("c07").empty


def test_unlabelled_examples_help_however_they_are_given(planted, tree):
    rank, apart = np.arange(len(planted)) % 40, np.isin(planted.labels, planted.classes[::8])
    train, pool, test = (
        planted[apart & keep] for keep in (rank < 2, (rank >= 2) & (rank < 25), rank >= 25)
    )
    alone = GraphClassifier(tree).fit(train.features, train.labels)
    helped = GraphClassifier(tree).fit(train.features, train.labels, unlabelled=pool.features)
    mixed = GraphClassifier(tree).fit(
        torch.cat([train.features, pool.features]), [*train.labels, *[None] * len(pool)]
    )
    assert helped.score(test.features, test.labels) > alone.score(test.features, test.labels)
    assert np.allclose(mixed.predict_proba(test.features), helped.predict_proba(test.features))


def test_integer_labels_and_column_names_survive_saving(tail, tmp_path):
    graph = LabelGraph.from_edges([(f"f{c // 8}", c) for c in range(48)])
    x, y = (
        pd.DataFrame(tail[0].features.numpy()).add_prefix("x"),
        [int(label[1:]) for label in tail[0].labels],
    )
    (model := GraphClassifier(graph).fit(x, y)).save(tmp_path / "m")
    again = GraphClassifier.load(tmp_path / "m")
    assert again.predict(x).dtype.kind == "i" and np.allclose(
        again.predict_proba(x), model.predict_proba(x)
    )


def test_thousands_of_classes_take_the_sparse_path():
    rng, graph = (
        np.random.default_rng(0),
        LabelGraph.from_edges([(f"f{c // 20}", c) for c in range(1600)]),
    )
    means = rng.normal(size=(80, 48)).repeat(20, 0) + 0.6 * rng.normal(size=(1600, 48))
    x, test = (means + 0.9 * rng.normal(size=means.shape) for _ in range(2))
    scores = [
        GraphClassifier(g).fit(x, np.arange(1600)).score(test, np.arange(1600))
        for g in (graph, None)
    ]
    assert scores[0] > scores[1] + 0.02
