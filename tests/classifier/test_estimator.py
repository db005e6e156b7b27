from copy import deepcopy

import numpy as np
import pytest
import torch
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from fsgraph import GraphClassifier, LabelGraph
from fsgraph.classifier.scoring import verdict


def accuracy(classifier, data):
    return classifier.score(data.features, data.labels)


@parametrize_with_checks([GraphClassifier()])
def test_scikit_learns_conventions(estimator, check):
    check(estimator)


def test_in_a_pipeline(planted, tree):
    pipeline = make_pipeline(StandardScaler(), GraphClassifier(tree))
    assert cross_val_score(pipeline, planted.features.numpy(), planted.labels, cv=2).min() > 0.35


def test_the_graph_helps_rare_classes(classifier, twin, held_out):
    rare = held_out[held_out.split != "base"]
    assert accuracy(classifier, rare) > accuracy(twin, rare) + 0.03


def test_relatives_are_siblings(classifier):
    assert set(classifier.relatives("c07", top=5).index) == {"c00", "c01", "c02", "c03", "c04"}


def test_a_class_with_no_example_is_placed_in_its_family(train, held_out, tree):
    others = train[train.labels != "c07"]
    classifier = GraphClassifier(tree, classes=["c07"]).fit(others.features, others.labels)
    chances = classifier.predict_proba(held_out.features)[:, 7]
    for_its_own = chances[held_out.labels == "c07"].mean()
    for_other_families = chances[held_out.labels > "c07"].mean()
    assert classifier.counts_[7] == 0
    assert for_its_own > 5 * for_other_families


def test_adding_in_steps_or_after_loading_is_adding_at_once(train, held_out, tree, tmp_path):
    old = train[train.labels < "c40"]
    new = train[train.labels >= "c40"]
    at_once = GraphClassifier(tree).fit(old.features, old.labels)
    at_once.save(tmp_path / "model")
    at_once.partial_fit(new.features, new.labels)

    in_steps = GraphClassifier.load(tmp_path / "model")
    for rows in np.array_split(np.arange(len(new)), 2):
        in_steps.partial_fit(new.features[rows], new.labels[rows])

    assert in_steps.counts_.sum() == len(train)
    assert len(in_steps.classes_) == 48
    expected = at_once.predict_proba(held_out.features)
    assert np.allclose(in_steps.predict_proba(held_out.features), expected, atol=1e-3)


def test_a_first_partial_fit_counts_its_examples_once():
    classifier = GraphClassifier().partial_fit(np.eye(3), ["a", "a", "c"], classes=["b"])
    assert classifier.classes_.tolist() == ["a", "b", "c"]
    assert classifier.counts_.tolist() == [2, 0, 1]


def test_a_refused_addition_loses_nothing(classifier, held_out):
    copy = deepcopy(classifier)
    with pytest.raises(ValueError, match="zebra"):
        copy.partial_fit(held_out.features[:1], ["zebra"])
    expected = classifier.predict_proba(held_out.features)
    assert np.array_equal(copy.predict_proba(held_out.features), expected)
    assert np.array_equal(copy.classes_, classifier.classes_)


def test_ten_classes_of_one_example(planted, tree):
    ten = planted[np.isin(planted.labels, planted.classes[::5])]
    classifier = GraphClassifier(tree).fit(ten.features[::40], ten.labels[::40])
    assert accuracy(classifier, ten) > 0.35


def test_a_flat_taxonomy_changes_nothing(train, held_out, twin):
    flat = LabelGraph.from_edges([("all", label) for label in train.classes])
    classifier = GraphClassifier(flat).fit(train.features, train.labels)
    expected = twin.predict_proba(held_out.features)
    assert np.allclose(classifier.predict_proba(held_out.features), expected, atol=1e-4)
    assert "does not help" in verdict(classifier)
    assert classifier.relatives("c07").empty


def test_unlabelled_examples_help_however_they_are_given(planted, rank, tree):
    one_per_family = np.isin(planted.labels, planted.classes[::8])
    train = planted[one_per_family & (rank < 2)]
    pool = planted[one_per_family & (rank >= 2) & (rank < 25)]
    test = planted[one_per_family & (rank >= 25)]

    alone = GraphClassifier(tree).fit(train.features, train.labels)
    helped = GraphClassifier(tree).fit(train.features, train.labels, unlabelled=pool.features)
    assert accuracy(helped, test) > accuracy(alone, test)
    assert helped.counts_.tolist() == [2] * 6

    all_features = torch.cat([train.features, pool.features])
    mixed = GraphClassifier(tree).fit(all_features, list(train.labels) + [None] * len(pool))
    assert np.allclose(mixed.predict_proba(test.features), helped.predict_proba(test.features))


def test_the_graph_helps_with_too_many_classes_for_the_dense_kernels():
    rng = np.random.default_rng(0)
    labels = np.arange(1600)
    graph = LabelGraph.from_edges([(f"f{label // 20}", label) for label in labels])
    means = rng.normal(size=(80, 48)).repeat(20, 0) + 0.6 * rng.normal(size=(1600, 48))
    train = means + 0.9 * rng.normal(size=means.shape)
    test = means + 0.9 * rng.normal(size=means.shape)

    with_graph = GraphClassifier(graph).fit(train, labels)
    without_graph = GraphClassifier(None).fit(train, labels)
    assert set(with_graph.model_.mix.weights) == {"identity", "shared", "rare"}
    assert with_graph.score(test, labels) > without_graph.score(test, labels) + 0.02
