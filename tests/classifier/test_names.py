import numpy as np
import pytest

from fsgraph import GraphClassifier, LabelGraph
from fsgraph.basics.vectors import unit


def fitted(catalogue, names, train=None, graph=None):
    train = catalogue.train if train is None else train
    classifier = GraphClassifier(graph, classes=catalogue.classes, name_vectors=names)
    return classifier.fit(train.features, train.labels)


def accuracy(classifier, catalogue):
    is_right = classifier.predict(catalogue.test.features) == catalogue.test.labels
    _, codes, counts = np.unique(catalogue.test.labels, return_inverse=True, return_counts=True)
    return np.average(is_right, weights=1 / counts[codes])


@pytest.fixture(scope="module")
def nameless(catalogue):
    return fitted(catalogue, None)


@pytest.mark.parametrize("nothing", [([], []), (None, None), (np.zeros((0, 48)), np.zeros(0))])
def test_with_no_examples_the_nearest_name_wins(catalogue, nothing):
    classifier = GraphClassifier(classes=catalogue.classes, name_vectors=catalogue.name_vectors)
    classifier.fit(*nothing)
    names = unit(np.stack([catalogue.name_vectors[label] for label in classifier.classes_]))
    nearest = (catalogue.test.features.numpy() @ names.T).argmax(1)
    assert np.array_equal(classifier.predict(catalogue.test.features), classifier.classes_[nearest])
    assert classifier.estimated_accuracy_ is None


def test_no_examples_and_no_names_is_refused(catalogue):
    with pytest.raises(ValueError, match="needs the names of two or more classes"):
        GraphClassifier(catalogue.graph, classes="leaves").fit([], [])


def test_examples_of_one_class_are_enough_beside_names(catalogue):
    one_class = catalogue.train[catalogue.train.labels == catalogue.train.labels[0]]
    assert accuracy(fitted(catalogue, catalogue.name_vectors, one_class), catalogue) > 0.4


def test_names_help_and_random_ones_change_nothing(catalogue, nameless):
    named = fitted(catalogue, catalogue.name_vectors)
    assert accuracy(named, catalogue) > accuracy(nameless, catalogue) + 0.05

    rng = np.random.default_rng(0)
    coded = fitted(catalogue, {node: rng.normal(size=48) for node in catalogue.name_vectors})
    assert coded.report_["names"] == "ignored"
    x = catalogue.test.features
    assert np.array_equal(coded.predict_proba(x), nameless.predict_proba(x))


def test_classes_with_no_name_are_not_crowded_out(catalogue, nameless):
    half = {label: catalogue.name_vectors[label] for label in catalogue.classes[::2]}
    unnamed = catalogue.test[~np.isin(catalogue.test.labels, list(half))]
    with_names, without = (
        classifier.score(unnamed.features, unnamed.labels)
        for classifier in (fitted(catalogue, half), nameless)
    )
    assert with_names > without - 0.05


def test_the_families_names_serve_where_the_classes_have_none(catalogue):
    of_families = {node: catalogue.name_vectors[node] for node in catalogue.graph.roots}
    classifier = fitted(catalogue, of_families, graph=catalogue.graph)
    (ancestors,) = [one for one in classifier.model_.ensemble.families if one.name == "ancestors"]
    assert ancestors.name_numbers["trust"] > 0.5


@pytest.mark.parametrize("classes_with_an_example", [1, 4, 36])
def test_names_that_lie_apart_from_the_examples_are_as_good(catalogue, classes_with_an_example):
    """As from an image-text encoder: each side has a long offset of its own, and its own scale."""

    def as_pictures(features):
        return np.pad(features, [(0, 0), (0, 2)]) + np.eye(50)[48] * 15

    captions = {
        node: np.append(unit(vector), [0, 1.5]) for node, vector in catalogue.name_vectors.items()
    }
    classifier = GraphClassifier(classes=catalogue.classes, name_vectors=captions)
    x = as_pictures(catalogue.test.features[300:])
    y = catalogue.test.labels[300:]
    alone = classifier.fit([], []).score(x, y)

    _, first = np.unique(catalogue.test.labels[:300], return_index=True)
    train = catalogue.test[first[:classes_with_an_example]]
    assert classifier.fit(as_pictures(train.features), train.labels).score(x, y) > alone - 0.035


def test_leaves_take_the_type_of_the_examples_labels():
    graph = LabelGraph.from_edges([("all", 7), ("all", 8), ("all", 10)])
    classifier = GraphClassifier(graph, classes="leaves").fit(np.eye(2), [7, 8])
    assert classifier.classes_.tolist() == [7, 8, 10]
    with pytest.raises(ValueError, match="ids are not: all"):
        classifier.set_params(classes="all").fit(np.eye(2), [7, 8])


def test_a_label_that_is_spelt_otherwise_gets_no_rival():
    graph = LabelGraph.from_edges([("pets", "Guinea pig"), ("pets", "Cat"), ("pets", "Dog")])
    classifier = GraphClassifier(graph, classes="leaves").fit(np.eye(2), ["guinea_pig", "cat"])
    assert classifier.classes_.tolist() == ["Dog", "cat", "guinea_pig"]
